use crate::matching::{Case, Model, Said};
pub(in crate::matching) fn adapt(_model: &Model, _cases: &mut [Case], _said: &[Said]) {}
