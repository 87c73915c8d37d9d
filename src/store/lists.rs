//! The rows that a supplier sent, with what the matcher proposed for each.

use super::{Store, damaged, from_json, now, to_json, unstorable};
use crate::{
    error::Result,
    product::{MatchType, Record, Status, Verdict, Veto},
};
use jiff::Timestamp;
use rayon::prelude::*;
use rusqlite::params;
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use std::collections::BTreeMap;
use xxhash_rust::xxh3::xxh3_64;

/// So many values make a part. The parts of a list are encoded and decoded side by side.
const PART: usize = 4096;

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
        let first = verdict.candidates.first().filter(|_| status == Status::Matched || pack.is_some());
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

#[derive(Clone, Debug)]
pub(crate) struct ListInfo {
    pub id: i64,
    pub file: String,
    pub recorded_at: String,
    pub details: Details,
}

impl ListInfo {
    /// When the supplier's file was last modified, if that is known, and else when it was recorded.
    pub fn date(&self) -> Timestamp {
        self.details.listed_at.or_else(|| self.recorded_at.parse().ok()).unwrap_or_default()
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Details {
    /// The file, if it was one.
    pub path: Option<std::path::PathBuf>,
    /// The supplier had another list before this one.
    pub is_later: bool,
    pub listed_at: Option<Timestamp>,
    /// The date of the last whole list, over which files of changes have been laid since.
    pub whole_at: Option<Timestamp>,
    /// The date of the stock, where that came in a file of its own.
    pub stock_at: Option<Timestamp>,
    /// So many confirmed rows vanished with this list that it may be cut off.
    pub lost_many: bool,
    /// Hashes that name the supplier's latest files, so that none is recorded twice unasked.
    pub files: Vec<u64>,
    /// The build of the index that the proposals are about.
    pub index: String,
    /// The supplier's revision when they were made.
    pub revision: i64,
}

/// For a row's key, the folded keys under which decisions on it were made before.
pub(crate) type FormerKeys = BTreeMap<String, Vec<String>>;

#[derive(Debug, Default)]
pub(crate) struct List {
    pub rows: Vec<Record>,
    pub keys: Vec<String>,
    /// `None` for a list that was recorded in store version 1.
    pub former_keys: Option<FormerKeys>,
}

/// What the matcher knew of the supplier's wording before a list, and after it.
pub(crate) type Wording = [Vec<u8>; 2];

pub(super) fn compress(bytes: &[u8]) -> Result<Vec<u8>> {
    let compress = || {
        let mut compressor = zstd::bulk::Compressor::new(1)?;
        compressor.include_checksum(true)?;
        compressor.compress(bytes)
    };
    compress().map_err(unstorable)
}

fn decompress(part: &[u8]) -> Result<Vec<u8>> {
    zstd::decode_all(part).map_err(damaged)
}

fn encode<T: Serialize + Sync>(values: &[T]) -> Result<Vec<Vec<u8>>> {
    values.par_chunks(PART).map(|part| compress(to_json(part)?.as_bytes())).collect()
}

fn decode<T: DeserializeOwned + Send>(parts: Vec<Vec<u8>>) -> Result<Vec<T>> {
    let decode = |part: Vec<u8>| from_json(String::from_utf8(decompress(&part)?).map_err(damaged)?);
    let parts: Vec<Vec<T>> = parts.into_par_iter().map(decode).collect::<Result<_>>()?;
    let mut values = Vec::with_capacity(parts.iter().map(Vec::len).sum());
    parts.into_iter().for_each(|part| values.extend(part));
    Ok(values)
}

impl Store {
    /// A supplier's last two lists, the newest first.
    pub fn lists(&self, supplier: i64) -> Result<Vec<ListInfo>> {
        let mut query = self
            .0
            .prepare_cached("SELECT id, file, recorded_at, details FROM lists WHERE supplier = ? ORDER BY id DESC")?;
        let info = |row: rusqlite::Result<(i64, String, String, String)>| {
            let (id, file, recorded_at, details) = row?;
            Ok(ListInfo { id, file, recorded_at, details: from_json(details)? })
        };
        query.query_map([supplier], |row| row.try_into())?.map(info).collect()
    }

    fn parts(&self, list: &ListInfo, kind: &str) -> Result<Vec<Vec<u8>>> {
        let mut query =
            self.0.prepare_cached("SELECT content FROM list_parts WHERE list = ? AND kind = ? ORDER BY part")?;
        Ok(query.query_map(params![list.id, kind], |row| row.get(0))?.collect::<Result<_, _>>()?)
    }

    pub fn list(&self, info: &ListInfo) -> Result<List> {
        let list = List {
            rows: decode(self.parts(info, "rows")?)?,
            keys: decode(self.parts(info, "keys")?)?,
            former_keys: decode(self.parts(info, "former keys")?)?.pop(),
        };
        if list.rows.len() == list.keys.len() { Ok(list) } else { Err(damaged("a list has lost rows")) }
    }

    /// Only the newest list keeps its proposals. It has `rows` of them.
    pub fn proposals(&self, list: &ListInfo, rows: usize) -> Result<Vec<Proposal>> {
        let proposals = decode(self.parts(list, "proposals")?)?;
        if proposals.len() == rows { Ok(proposals) } else { Err(damaged("a list has lost proposals")) }
    }

    pub fn wording(&self, list: &ListInfo) -> Result<Wording> {
        let parts = self.parts(list, "wording")?.iter().map(|part| decompress(part)).collect::<Result<Vec<_>>>()?;
        Ok(parts.try_into().unwrap_or_default())
    }

    /// Makes this the supplier's newest list. It takes the place of `replaced`, or else pushes out the older of two.
    pub fn record_list(
        &self,
        supplier: i64,
        (file, details): (&str, &Details),
        (rows, keys, former_keys): (&[Record], &[String], &FormerKeys),
        (proposals, wording): (&[Proposal], &Wording),
        replaced: Option<&ListInfo>,
    ) -> Result<()> {
        let kept = self.lists(supplier)?.iter().map(|list| list.id).find(|id| replaced.is_none_or(|old| old.id != *id));
        self.0.execute("DELETE FROM lists WHERE supplier = ? AND id IS NOT ?", params![supplier, kept])?;
        self.0.execute("DELETE FROM list_parts WHERE list = ? AND kind = 'proposals'", [kept])?;
        self.0.execute(
            "INSERT INTO lists (supplier, file, recorded_at, details) VALUES (?, ?, ?, ?)",
            params![supplier, file, replaced.map_or_else(now, |old| old.recorded_at.clone()), to_json(details)?],
        )?;
        let id = self.0.last_insert_rowid();
        let mut insert = self.0.prepare_cached("INSERT INTO list_parts VALUES (?, ?, ?, ?)")?;
        for (kind, parts) in [
            ("rows", encode(rows)?),
            ("keys", encode(keys)?),
            ("former keys", encode(&[former_keys])?),
            ("proposals", encode(proposals)?),
            ("wording", wording.iter().map(|bytes| compress(bytes)).collect::<Result<_>>()?),
        ] {
            (0_i64..)
                .zip(parts)
                .try_for_each(|(part, content)| insert.execute(params![id, kind, part, content]).map(drop))?;
        }
        self.touch(Some(supplier))
    }

    /// Removes a list and notes that in the history. The list before it inherits the record of files.
    pub fn remove_list(&self, supplier: i64, list: &ListInfo, by: &str) -> Result<()> {
        self.0.execute("DELETE FROM lists WHERE id = ?", [list.id])?;
        self.0.execute(
            "UPDATE lists SET details = json_set(details, '$.files', json(?)) WHERE supplier = ?",
            params![to_json(&list.details.files)?, supplier],
        )?;
        let forget = "DELETE FROM suppliers WHERE id = ?1 AND NOT EXISTS (SELECT 1 FROM lists WHERE supplier = ?1)
                      AND NOT EXISTS (SELECT 1 FROM batches WHERE supplier = ?1)";
        let supplier = (self.0.execute(forget, [supplier])? == 0).then_some(supplier);
        self.open_batch(supplier, by, &format!("took back the list {}", list.file)).map(drop)
    }
}
