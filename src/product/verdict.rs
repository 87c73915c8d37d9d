//! What matching says about a row.

use serde::{Deserialize, Serialize};

/// What should happen to a row.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Serialize,
    Deserialize,
    strum::Display,
    strum::EnumString,
    strum::IntoStaticStr,
    strum::VariantArray,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Status {
    /// Exactly one item, and nothing speaks against it.
    Matched,
    /// A tie, a conflict or a near match: a person decides.
    Review,
    /// Nothing in the catalog is this product.
    New,
    /// The row says too little to tell.
    Incomplete,
    /// A person said to leave the row out.
    Ignored,
}

/// The evidence that led to a row's first candidate, in the order in which it is tried.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Serialize,
    Deserialize,
    strum::Display,
    strum::EnumString,
    strum::IntoStaticStr,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum MatchType {
    /// The same SKU.
    Sku,
    /// The same barcode.
    Barcode,
    /// The same normalized name.
    Name,
    /// A similar name.
    Fuzzy,
    /// A person's choice.
    Manual,
}

/// A catalog item that a row may be.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Candidate {
    /// The item's id, which outlives a rebuild of the index.
    pub id: String,
    /// The item's SKU. Empty if it has none.
    pub sku: String,
    /// The item's name with its options.
    pub name: String,
    /// The probability that the item is this very product.
    pub score: f32,
}

/// The result for one row.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Verdict {
    /// What should happen to the row.
    pub status: Status,
    /// What led to the first candidate. `None` unless the row is matched or in review.
    pub match_type: Option<MatchType>,
    /// Whether a person stands behind the status.
    pub confirmed: bool,
    /// The deciding evidence, in plain words.
    pub reason: String,
    /// Up to five items, best first.
    pub candidates: Vec<Candidate>,
    /// How many of the first candidate the row is: as a person confirmed, or as the title of a case suggests.
    pub pack: Option<u32>,
}

impl Verdict {
    /// The item that the row is matched to, and never a guess.
    pub fn item(&self) -> Option<&Candidate> {
        self.candidates.first().filter(|_| self.status == Status::Matched)
    }
}
