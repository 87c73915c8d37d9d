//! A supplier's list as its deliveries have made it: the rows, where their values came from, and the doubts.

use super::{
    Columns, Doubt, Store, damaged,
    parts::{decode, encode},
    to_json,
};
use crate::{
    error::Result,
    input::ReadOptions,
    product::{Record, Stock},
};
use jiff::Timestamp;
use rusqlite::params;
use serde::{Deserialize, Serialize};
use std::{collections::BTreeMap, path::PathBuf};

/// For a row's key, the folded keys under which decisions on it were made before.
pub(crate) type FormerKeys = BTreeMap<String, Vec<String>>;

/// The rows whose absence is in doubt, as they were last trusted, by their folded keys.
pub(crate) type Missing = BTreeMap<String, Record>;

#[derive(Clone, Debug, Default)]
pub(crate) struct List {
    pub rows: Vec<Record>,
    pub keys: Vec<String>,
    /// One for each row.
    pub sources: Vec<RowSource>,
    pub former_keys: FormerKeys,
    pub missing: Missing,
    /// By folded key, what stock files said of rows that the list lacks so far.
    pub spare_counts: BTreeMap<String, (Option<Stock>, Timestamp)>,
    pub state: ListState,
}

/// Where a row's values came from. Without a date, they are of the last whole list.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct RowSource {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub listed_at: Option<Timestamp>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub counted_at: Option<Timestamp>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub is_from_stock_file: bool,
    /// While the row's cost is in doubt, the row as it was last trusted. A row that is new has no amounts there.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub trusted_cost: Option<Box<Record>>,
    /// The same for its stock.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub trusted_stock: Option<Box<Record>>,
}

/// What holds for a list as a whole.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct ListState {
    /// The name of the newest file that was more than stock, its delivery, and its place if it was a file.
    pub file: String,
    pub listed_by: i64,
    pub path: Option<PathBuf>,
    pub listed_at: Option<Timestamp>,
    /// The date of the last whole list, over which files of changes have been laid since.
    pub whole_at: Option<Timestamp>,
    /// The date of the stock, where that came in a file of its own.
    pub stock_at: Option<Timestamp>,
    pub whole_stock_at: Option<Timestamp>,
    /// How the next list and the next stock file are read.
    pub reading: ReadOptions,
    pub stock_reading: ReadOptions,
    pub trusted_columns: ColumnsByKind,
    /// Those of the newest files, which a person's trust makes the trusted ones.
    pub newest_columns: ColumnsByKind,
    pub doubts: Vec<Doubt>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct ColumnsByKind {
    pub whole: Option<Columns>,
    pub changes: Option<Columns>,
    pub stock: Option<Columns>,
}

impl ListState {
    /// The date of the older of its costs and its stock.
    pub fn date(&self) -> Option<Timestamp> {
        self.listed_at.into_iter().chain(self.stock_at).min()
    }
}

impl Store {
    /// The list that a recent delivery made, and whose `state` it has.
    pub fn list(&self, delivery: i64, state: &ListState) -> Result<List> {
        let mut list = List {
            rows: decode(self.parts(delivery, "rows")?)?,
            keys: decode(self.parts(delivery, "keys")?)?,
            sources: decode(self.parts(delivery, "sources")?)?,
            former_keys: decode(self.parts(delivery, "former keys")?)?.pop().unwrap_or_default(),
            missing: decode(self.parts(delivery, "missing")?)?.pop().unwrap_or_default(),
            spare_counts: decode(self.parts(delivery, "spare counts")?)?.pop().unwrap_or_default(),
            state: state.clone(),
        };
        list.sources.resize(list.rows.len(), RowSource::default());
        if list.rows.len() == list.keys.len() { Ok(list) } else { Err(damaged("a list has lost rows")) }
    }

    /// Stores the list that a delivery made of the rows of its `file`.
    pub fn set_list(&self, delivery: i64, file: &[Record], list: &List) -> Result<()> {
        let said = list.sources.iter().rposition(|source| *source != RowSource::default()).map_or(0, |last| last + 1);
        for (kind, parts) in [
            ("file rows", if file == list.rows { Vec::new() } else { encode(file)? }),
            ("rows", encode(&list.rows)?),
            ("keys", encode(&list.keys)?),
            ("sources", encode(&list.sources[..said])?),
            ("former keys", encode(&[&list.former_keys])?),
            ("missing", encode(&[&list.missing])?),
            ("spare counts", encode(&[&list.spare_counts])?),
        ] {
            self.set_parts(delivery, kind, parts)?;
        }
        self.0.execute("UPDATE deliveries SET state = ? WHERE id = ?", params![to_json(&list.state)?, delivery])?;
        Ok(())
    }

    /// The rows of a recent delivery's own file.
    pub fn file_rows(&self, delivery: i64) -> Result<Vec<Record>> {
        let own = self.parts(delivery, "file rows")?;
        decode(if own.is_empty() { self.parts(delivery, "rows")? } else { own })
    }
}
