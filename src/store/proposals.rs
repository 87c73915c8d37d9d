//! What the matcher proposed for each row of a supplier's newest list.

use super::{
    Lenders, Store, damaged,
    parts::{compress, decode, decompress, encode},
    to_json,
};
use crate::{
    error::Result,
    product::{MatchType, Status, Verdict, Veto},
};
use rusqlite::params;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

/// A verdict without the names of its candidates, which the index has.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Proposal {
    pub status: Status,
    #[serde(rename = "type")]
    pub match_type: Option<MatchType>,
    pub reason: String,
    /// Ids with their scores.
    pub items: Vec<(String, f32)>,
    /// A hash of the first item's name, which shows if the catalog has since given its id to something else.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub name: Option<u32>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub pack: Option<u32>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub vetoes: Vec<Veto>,
    #[serde(default)]
    pub teaches: f32,
}

impl Proposal {
    pub fn name_hash(name: &str) -> u32 {
        xxh3_64(name.as_bytes()) as u32
    }
}

impl From<&Verdict> for Proposal {
    fn from(verdict: &Verdict) -> Proposal {
        let Verdict { status, match_type, pack, teaches, .. } = *verdict;
        let first = if status == Status::Matched || pack.is_some() { verdict.candidates.first() } else { None };
        let items = verdict.candidates.iter().map(|candidate| (candidate.id.clone(), candidate.score)).collect();
        let name = first.map(|item| Proposal::name_hash(&item.name));
        Proposal {
            status,
            match_type,
            reason: verdict.reason.clone(),
            items,
            name,
            pack,
            vetoes: verdict.vetoes.clone(),
            teaches,
        }
    }
}

/// What proposals rest on.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Matched {
    /// The build of the index.
    pub index: String,
    /// The supplier's revision when they were stored.
    pub revision: i64,
    /// What the settings file said about matching.
    pub by_settings: MatchChoices,
    /// What a person chose for this list alone.
    pub by_hand: MatchChoices,
    pub lenders: Lenders,
    /// Whether a row was matched to an item that had a loan.
    pub has_borrowed: bool,
    /// How many answers there were when the list came, and when they were last learned from.
    pub answers: [usize; 2],
    /// How many open rows of the list have been settled by learning from answers.
    pub settled: usize,
}

/// Departures from the matcher's defaults.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct MatchChoices {
    pub shared_skus: bool,
    pub matched_from: Option<f32>,
    pub new_from: Option<f32>,
}

/// What the matcher knew of the supplier's wording before a list, and after it.
pub(crate) type KeptWording = [Vec<u8>; 2];

impl Store {
    /// Only the newest delivery keeps its proposals. Its list has `rows` of them.
    pub fn proposals(&self, delivery: i64, rows: usize) -> Result<Vec<Proposal>> {
        let proposals = decode(self.parts(delivery, "proposals")?)?;
        if proposals.len() == rows { Ok(proposals) } else { Err(damaged("a list has lost proposals")) }
    }

    pub fn wording(&self, delivery: i64) -> Result<KeptWording> {
        let parts = self.parts(delivery, "wording")?.iter().map(|part| decompress(part)).collect::<Result<Vec<_>>>()?;
        Ok(parts.try_into().unwrap_or_default())
    }

    /// Stores them with the supplier's newest delivery. Decisions since `matched.revision` stay to be learned from.
    pub fn set_proposals(
        &self,
        (supplier, delivery): (i64, i64),
        proposals: &[Proposal],
        wording: &KeptWording,
        matched: &Matched,
    ) -> Result<()> {
        self.0.execute(
            "DELETE FROM list_parts WHERE kind = 'proposals'
             AND delivery IN (SELECT id FROM deliveries WHERE supplier = ? AND fate = 'recent')",
            [supplier],
        )?;
        self.set_parts(delivery, "proposals", encode(proposals)?)?;
        self.set_parts(delivery, "wording", wording.iter().map(|bytes| compress(bytes)).collect::<Result<_>>()?)?;
        self.0.execute(
            "UPDATE suppliers SET revision = revision + 1,
                 matched = json_set(?1, '$.revision', iif(revision = ?2, revision + 1, ?2)) WHERE id = ?3",
            params![to_json(matched)?, matched.revision, supplier],
        )?;
        Ok(())
    }
}
