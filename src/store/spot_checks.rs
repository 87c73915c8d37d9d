//! The proposals under a spot check, as they were when it began. They belong to a delivery, and end with it.

use super::{
    Store,
    parts::{decode, encode},
};
use crate::error::Result;
use serde::{Deserialize, Serialize};

const KIND: &str = "spot check";

/// What a proposal rests on. Each kind errs in its own way, so each is sampled by itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, strum::Display, strum::VariantArray)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Grounds {
    /// The words of the row and the item.
    #[strum(to_string = "by name")]
    Name,
    /// A language model's answer.
    #[strum(to_string = "by a second opinion")]
    Opinion,
    /// A barcode or a SKU.
    #[strum(to_string = "by barcode or SKU")]
    Identifier,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct UnderCheck {
    pub key: String,
    /// The item's id.
    pub item: String,
    pub score: f32,
    pub grounds: Grounds,
}

impl Store {
    /// In a random order. Empty where no check is under way.
    pub fn under_check(&self, delivery: i64) -> Result<Vec<UnderCheck>> {
        decode(self.parts(delivery, KIND)?)
    }

    pub fn set_under_check(&self, delivery: i64, proposals: &[UnderCheck]) -> Result<()> {
        self.write(|| self.set_parts(delivery, KIND, encode(proposals)?))
    }
}
