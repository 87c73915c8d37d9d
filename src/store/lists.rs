//! The rows that a supplier sent, with what the matcher proposed for each.

use super::{Store, from_json, now, to_json};
use crate::{
    error::Result,
    product::{MatchType, Record, Status, Verdict},
};
use rayon::prelude::*;
use rusqlite::params;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::{Xxh3, xxh3_64};

/// A verdict without the names of its candidates, which the index has.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Proposal {
    pub status: Status,
    #[serde(rename = "type")]
    pub match_type: Option<MatchType>,
    pub reason: String,
    /// Ids with their scores.
    pub items: Vec<(String, f32)>,
    /// A hash of the matched item's name, which shows if the catalog has since given its id to something else.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub name: Option<u32>,
}

impl Proposal {
    pub fn name_hash(name: &str) -> u32 {
        xxh3_64(name.as_bytes()) as u32
    }
}

impl From<&Verdict> for Proposal {
    fn from(verdict: &Verdict) -> Proposal {
        let items = verdict.candidates.iter().map(|candidate| (candidate.id.clone(), candidate.score)).collect();
        let name = verdict.item().map(|item| Proposal::name_hash(&item.name));
        Proposal { status: verdict.status, match_type: verdict.match_type, reason: verdict.reason.clone(), items, name }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct ListInfo {
    pub id: i64,
    pub file: String,
    pub recorded_at: String,
    fingerprint: String,
}

#[derive(Debug, Default)]
pub(crate) struct List {
    pub rows: Vec<Record>,
    pub keys: Vec<String>,
    pub proposals: Vec<Proposal>,
}

/// A list in the form in which it is stored.
pub(crate) struct Encoded<'a> {
    keys: &'a [String],
    rows: Vec<(String, String)>,
    fingerprint: String,
}

impl<'a> Encoded<'a> {
    pub fn new(rows: &[Record], keys: &'a [String], proposals: &[Verdict]) -> Result<Encoded<'a>> {
        let encode = |(row, proposal)| Ok((to_json(row)?, to_json(&Proposal::from(proposal))?));
        let rows: Vec<(String, String)> = rows.par_iter().zip(proposals).map(encode).collect::<Result<_>>()?;
        let mut hasher = Xxh3::new();
        rows.iter().for_each(|(record, _)| hasher.update(record.as_bytes()));
        Ok(Encoded { keys, rows, fingerprint: format!("{:032x}", hasher.digest128()) })
    }
    pub fn has_rows_of(&self, list: &ListInfo) -> bool {
        self.fingerprint == list.fingerprint
    }
}

impl Store {
    /// A supplier's lists, the newest first.
    pub(crate) fn lists(&self, supplier: i64) -> Result<Vec<ListInfo>> {
        let mut query = self.0.prepare_cached(
            "SELECT id, file, recorded_at, fingerprint FROM lists WHERE supplier = ? ORDER BY id DESC",
        )?;
        let lists = query.query_map([supplier], |row| {
            Ok(ListInfo { id: row.get(0)?, file: row.get(1)?, recorded_at: row.get(2)?, fingerprint: row.get(3)? })
        })?;
        Ok(lists.collect::<Result<_, _>>()?)
    }

    pub(crate) fn list(&self, list: &ListInfo) -> Result<List> {
        let mut query = self.0.prepare_cached(
            "SELECT key, record, proposal FROM rows WHERE id >= ?1 << 32 AND id < (?1 + 1) << 32 ORDER BY id",
        )?;
        let stored = query.query_map([list.id], |row| Ok((row.get(0)?, (row.get(1)?, row.get(2)?))))?;
        let (keys, encoded): (Vec<String>, Vec<(String, String)>) = stored.collect::<Result<_, _>>()?;
        let rows = encoded.par_iter().map(|(record, _)| from_json(record)).collect::<Result<_>>()?;
        let proposals = encoded.par_iter().map(|(_, proposal)| from_json(proposal)).collect::<Result<_>>()?;
        Ok(List { rows, keys, proposals })
    }

    /// Makes this the supplier's newest list. The same rows again take the place of the newest, so that a rerun
    /// does not push out the list before it.
    pub(crate) fn record_list(&self, supplier: i64, file: &str, list: &Encoded) -> Result<()> {
        let earlier = self.lists(supplier)?;
        let kept = earlier.iter().find(|earlier| !list.has_rows_of(earlier)).map(|kept| kept.id);
        for dropped in earlier.iter().filter(|earlier| Some(earlier.id) != kept) {
            self.0.execute("DELETE FROM rows WHERE id >= ?1 << 32 AND id < (?1 + 1) << 32", [dropped.id])?;
            self.0.execute("DELETE FROM lists WHERE id = ?", [dropped.id])?;
        }
        self.0.execute(
            "INSERT INTO lists (supplier, file, fingerprint, recorded_at) VALUES (?, ?, ?, ?)",
            params![supplier, file, list.fingerprint, now()],
        )?;
        let mut insert = self.0.prepare_cached("INSERT INTO rows VALUES (?, ?, ?, ?)")?;
        for ((id, key), (record, proposal)) in (self.0.last_insert_rowid() << 32..).zip(list.keys).zip(&list.rows) {
            insert.execute(params![id, key, record, proposal])?;
        }
        self.touch(Some(supplier))
    }
}
