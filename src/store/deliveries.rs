//! The files that a supplier has sent. All are known again by their content, and the recent ones can be taken back.

use super::{Columns, ListState, Store, from_json, now, to_json};
use crate::{
    error::Result,
    input::{Field, ReadOptions},
};
use jiff::Timestamp;
use rusqlite::params;
use serde::{Deserialize, Serialize};
use std::path::PathBuf;

/// So many deliveries can be taken back. One more is kept, for the list that stood before them.
pub(crate) const RECENT: usize = 8;

/// One file from a supplier, and how it was read.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Delivery {
    #[serde(skip)]
    pub file: String,
    /// A hash of its bytes.
    #[serde(skip)]
    pub content: Option<i64>,
    pub path: Option<PathBuf>,
    /// When the file says that it was modified, which may lie ahead.
    pub modified: Timestamp,
    /// That time, or else when it arrived.
    pub date: Timestamp,
    /// It holds only changes, so the rows that it lacks stay as they were.
    pub is_partial: bool,
    /// It is known to be for its stock alone. Otherwise its columns tell.
    pub is_stock: bool,
    /// A person handed it in, so it counts after the others whatever its date.
    pub is_by_hand: bool,
    /// The row in which it breaks off.
    pub cut_off_in: Option<u32>,
    /// Its last row, if no line end follows that.
    pub unended_row: Option<u32>,
    pub reading: ReadOptions,
    /// The part of that which the settings gave.
    pub set_reading: ReadOptions,
    /// `None` for a list from before store version 3.
    pub columns: Option<Columns>,
}

impl Delivery {
    pub fn has(&self, field: Field) -> bool {
        self.columns.as_ref().is_none_or(|columns| match field {
            Field::Stock => columns.has_stock,
            _ => columns.read.iter().any(|column| column.field == field),
        })
    }
}

/// A delivery that can be taken back.
#[derive(Clone, Debug, Default)]
pub(crate) struct Recent {
    pub id: i64,
    pub recorded_at: String,
    pub delivery: Delivery,
    /// Of the list that it made.
    pub state: ListState,
    /// The deliveries that were in force before it, among the recent ones.
    pub earlier: Vec<i64>,
}

impl Recent {
    /// Whether it made the same list as the `other` one.
    pub fn is_as(&self, other: &Recent) -> bool {
        (self.id, &self.delivery, &self.earlier) == (other.id, &other.delivery, &other.earlier)
    }
}

impl Store {
    /// The newest first.
    pub fn recent_deliveries(&self, supplier: i64) -> Result<Vec<Recent>> {
        let mut query = self.0.prepare_cached(
            "SELECT id, recorded_at, file, content, details, state FROM deliveries
             WHERE supplier = ? AND fate = 'recent' ORDER BY id DESC",
        )?;
        let recent = |row: rusqlite::Result<(i64, String, String, Option<i64>, String, String)>| {
            let (id, recorded_at, file, content, details, state) = row?;
            let delivery = Delivery { file, content, ..from_json(details)? };
            Ok(Recent { id, recorded_at, delivery, state: from_json(state)?, earlier: Vec::new() })
        };
        let mut all: Vec<Recent> =
            query.query_map([supplier], |row| row.try_into())?.map(recent).collect::<Result<_>>()?;
        let ids: Vec<i64> = all.iter().map(|recent| recent.id).collect();
        all.iter_mut().zip(1..).for_each(|(recent, at)| recent.earlier = ids[at..].to_vec());
        Ok(all)
    }

    /// Each with whether it was taken back, the oldest first.
    pub fn all_deliveries(&self, supplier: i64) -> Result<Vec<(Delivery, bool)>> {
        let mut query = self.0.prepare_cached(
            "SELECT file, content, details, fate = 'taken back' FROM deliveries WHERE supplier = ? ORDER BY id",
        )?;
        let known = |row: rusqlite::Result<(String, Option<i64>, String, bool)>| {
            let (file, content, details, is_taken_back) = row?;
            Ok((Delivery { file, content, ..from_json(details)? }, is_taken_back))
        };
        query.query_map([supplier], |row| row.try_into())?.map(known).collect()
    }

    /// Whether any delivery in force is no longer kept.
    pub fn has_past_deliveries(&self, supplier: i64) -> Result<bool> {
        Ok(self.0.prepare("SELECT 1 FROM deliveries WHERE supplier = ? AND fate = 'past'")?.exists([supplier])?)
    }

    /// Adds the supplier's newest delivery, and returns its id.
    pub fn add_delivery(&self, supplier: i64, delivery: &Delivery) -> Result<i64> {
        self.0.execute(
            "INSERT INTO deliveries (supplier, file, recorded_at, content, details) VALUES (?, ?, ?, ?, ?)",
            params![supplier, delivery.file, now(), delivery.content, to_json(delivery)?],
        )?;
        let id = self.0.last_insert_rowid();
        let mut surplus = self.0.prepare_cached(
            "SELECT id FROM deliveries WHERE supplier = ? AND fate = 'recent' ORDER BY id DESC LIMIT -1 OFFSET ?",
        )?;
        let surplus = surplus.query_map([supplier, RECENT as i64 + 1], |row| row.get(0))?;
        for old in surplus.collect::<Result<Vec<i64>, _>>()? {
            self.end_delivery(old, "past")?;
        }
        Ok(id)
    }

    /// Notes that a delivery has come again, with another name or date.
    pub fn repeat_delivery(&self, id: i64, delivery: &Delivery) -> Result<()> {
        let statement = "UPDATE deliveries SET file = ?, details = ? WHERE id = ?";
        self.0.execute(statement, params![delivery.file, to_json(delivery)?, id])?;
        Ok(())
    }

    /// Also notes it in the history.
    pub fn take_back_delivery(&self, supplier: i64, id: i64, summary: &str, by: &str) -> Result<()> {
        self.end_delivery(id, "taken back")?;
        self.open_batch(Some(supplier), by, summary).map(drop)
    }

    /// Removes a delivery that a better reading of the same file replaces.
    pub fn remove_delivery(&self, id: i64) -> Result<()> {
        self.0.execute("DELETE FROM deliveries WHERE id = ?", [id])?;
        Ok(())
    }

    /// Keeps only what tells the file again.
    fn end_delivery(&self, id: i64, fate: &str) -> Result<()> {
        self.0.execute("DELETE FROM list_parts WHERE delivery = ?", [id])?;
        self.0.execute(
            "UPDATE deliveries SET fate = ?, state = '{}', details = json_remove(details, '$.columns') WHERE id = ?",
            params![fate, id],
        )?;
        Ok(())
    }
}
