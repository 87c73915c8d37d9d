//! What matching says about a row.

use serde::{Deserialize, Serialize};

/// A candidate with less of a chance is kept in results, but not put before a person.
pub(crate) const WORTH_SHOWING: f32 = 0.02;
/// After a rejection, the other candidates need this probability to be asked about.
pub(crate) const WORTH_A_LOOK: f32 = 0.15;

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
    /// A language model's sure opinion.
    Opinion,
    /// A person's choice.
    Manual,
}

/// What keeps a row from being matched to its first candidate, whatever the score.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, strum::IntoStaticStr)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
#[non_exhaustive]
pub enum Veto {
    /// The row says too little to name any item.
    Vague,
    /// The row is a case of the item.
    Case,
    /// The two state different amounts, colours, model codes or the like.
    Difference,
    /// Both have barcodes, and share none.
    Barcode,
    /// Another item fits the row as well, or has another of its identifiers.
    Tie,
    /// Only one of the two has a word, and nothing shows that it is harmless.
    Word,
    /// The price is far from this supplier's usual ratio to the shop's.
    Price,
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
    /// What speaks against the first candidate, plainest first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub vetoes: Vec<Veto>,
    /// How much an answer to this row would teach about the other open rows of its list. It only puts them in order.
    #[serde(default)]
    pub teaches: f32,
}

impl Verdict {
    /// An unconfirmed verdict with no candidates.
    pub fn new(status: Status, reason: impl Into<String>) -> Verdict {
        Verdict {
            status,
            match_type: None,
            confirmed: false,
            reason: reason.into(),
            candidates: Vec::new(),
            pack: None,
            vetoes: Vec::new(),
            teaches: 0.0,
        }
    }

    /// Whether the row waits for a person's answer.
    pub fn is_open(&self) -> bool {
        matches!(self.status, Status::Review | Status::Incomplete)
    }

    /// The score of the first candidate, or zero.
    pub fn score(&self) -> f32 {
        self.candidates.first().map_or(0.0, |best| best.score)
    }

    /// The first candidate, unless the row is new or that has no chance.
    pub(crate) fn suggestion(&self) -> Option<&Candidate> {
        if self.status == Status::New || self.score() < WORTH_SHOWING { None } else { self.candidates.first() }
    }

    /// Whether the row is open, and a candidate is likely enough to ask about next.
    pub(crate) fn has_likely_item(&self) -> bool {
        self.is_open() && self.score() >= WORTH_A_LOOK
    }

    /// The pack, which is one of the first candidate and of no other item.
    pub(crate) fn pack_of(&self, item: &str) -> Option<u32> {
        if self.candidates.first()?.id == item { self.pack } else { None }
    }

    /// The item that the row is matched to, and never a guess.
    pub fn item(&self) -> Option<&Candidate> {
        if self.status == Status::Matched { self.candidates.first() } else { None }
    }
}
