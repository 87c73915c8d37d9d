//! The updates so far, and what became of each.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use std::path::PathBuf;

/// An update that was written or pushed.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct PastUpdate {
    /// When it was made.
    pub made_at: Timestamp,
    /// Where its plan and its files are.
    pub folder: PathBuf,
    /// The number of items that it changes.
    pub items: usize,
    /// Its number, if it was pushed through the shop's connection.
    pub push: Option<i64>,
    /// What became of it.
    pub fate: Fate,
}

/// What became of an update.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Fate {
    /// Neither the shop nor a person has said yet.
    #[strum(to_string = "pending")]
    Pending,
    /// A later update has all its changes.
    #[strum(to_string = "replaced by a later one")]
    Replaced,
    /// The shop got it.
    #[strum(to_string = "in the shop")]
    Applied,
    /// The shop got some of it.
    #[strum(to_string = "partly in the shop")]
    PartlyApplied,
    /// The shop did not get it.
    #[strum(to_string = "not in the shop")]
    NotApplied,
    /// It was in the shop, and was rolled back.
    #[strum(to_string = "rolled back")]
    RolledBack,
}

impl Fate {
    /// The fate once it is known of one more change whether it arrived.
    pub(super) fn with(self, has_arrived: bool) -> Fate {
        match (self, has_arrived) {
            (Fate::Pending | Fate::Applied, true) => Fate::Applied,
            (Fate::Pending | Fate::NotApplied, false) => Fate::NotApplied,
            _ => Fate::PartlyApplied,
        }
    }
}
