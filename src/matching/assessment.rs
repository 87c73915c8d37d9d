//! A row's probability and vetoes, and the status that follows from them.

use super::{Settings, exact::Objection};
use crate::product::Status;
use smallvec::SmallVec;

/// All that a status rests on.
pub(super) struct Assessment {
    /// The probability that the best candidate is the row's product.
    pub probability: f32,
    /// The probability that no item is.
    pub absence: f32,
    /// What speaks against the best candidate, plainest first.
    pub objections: SmallVec<Objection, 2>,
}

impl Assessment {
    pub fn status(&self, settings: &Settings) -> Status {
        match self.objections.first() {
            Some(Objection::Vague(_)) => Status::Incomplete,
            Some(Objection::Case(_)) => Status::Review,
            None if self.probability >= settings.matched_from => Status::Matched,
            _ if self.absence >= settings.new_from => Status::New,
            _ => Status::Review,
        }
    }
}
