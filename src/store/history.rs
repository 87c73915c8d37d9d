//! The batches in which decisions were made, and taking them back.

use super::{Store, now};
use crate::error::{Error, Fix, Result};
use rusqlite::params;
use rustc_hash::FxHashSet;
use serde::Serialize;

/// Decisions that were made together, and are undone together.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Batch {
    /// The number that `undo` takes.
    pub id: i64,
    /// The supplier, unless it is about the catalog.
    pub supplier: Option<String>,
    /// The time, in RFC 3339.
    pub made_at: String,
    /// Who made it.
    pub made_by: String,
    /// What it did.
    pub summary: String,
    /// How many decisions it made. An undo makes none.
    pub decisions: u32,
    /// How many of those have been taken back.
    pub undone: u32,
}

impl Batch {
    /// Whether any of its decisions has not been taken back.
    pub fn is_in_force(&self) -> bool {
        self.undone < self.decisions
    }
}

impl Store {
    /// Every batch, or one supplier's, the newest first.
    pub fn history(&self, supplier: Option<&str>) -> Result<Vec<Batch>> {
        let id = supplier.map(|name| self.supplier(name)).transpose()?.map(|supplier| supplier.id);
        self.batches("?1 IS NULL OR b.supplier = ?1", id)
    }

    pub(super) fn batches(&self, condition: &str, value: Option<i64>) -> Result<Vec<Batch>> {
        let mut query = self.0.prepare_cached(&format!(
            "SELECT b.id, s.name, made_at, made_by, b.summary, count(d.id), count(d.undone_by)
             FROM batches b LEFT JOIN suppliers s ON s.id = b.supplier LEFT JOIN decisions d ON d.batch = b.id
             WHERE {condition} GROUP BY b.id ORDER BY b.id DESC"
        ))?;
        let batches = query.query_map([value], |row| {
            let (id, supplier, made_at, made_by, summary, decisions, undone) = row.try_into()?;
            Ok(Batch { id, supplier, made_at, made_by, summary, decisions, undone })
        })?;
        Ok(batches.collect::<Result<_, _>>()?)
    }

    pub fn batch(&self, id: i64) -> Result<Batch> {
        let batch = self.batches("b.id = ?", Some(id))?.pop();
        batch.ok_or_else(|| Error::refused(format!("there is no batch {id}"), Fix::SeeHistory))
    }

    /// The batches that took others back.
    pub fn undo_batches(&self) -> Result<FxHashSet<i64>> {
        let mut query =
            self.0.prepare_cached("SELECT DISTINCT undone_by FROM decisions WHERE undone_by IS NOT NULL")?;
        Ok(query.query_map([], |row| row.get(0))?.collect::<Result<_, _>>()?)
    }

    /// Rises with every decision about the catalog, and with every undo of one.
    pub fn catalog_revision(&self) -> Result<i64> {
        Ok(self.0.query_row("SELECT coalesce(max(id), 0) FROM batches WHERE supplier IS NULL", [], |row| row.get(0))?)
    }

    pub(super) fn open_batch(&self, supplier: Option<i64>, by: &str, summary: &str) -> Result<i64> {
        self.touch(supplier)?;
        self.0.execute(
            "INSERT INTO batches (supplier, made_at, made_by, summary) VALUES (?, ?, ?, ?)",
            params![supplier, now(), by, summary],
        )?;
        Ok(self.0.last_insert_rowid())
    }

    /// Takes back one decision of a batch, given by its id and its subject, or else all. What they overruled holds again.
    pub fn undo(&self, batch: i64, decision: Option<(i64, &str)>, by: &str) -> Result<Batch> {
        self.write(|| {
            let batch = self.batch(batch)?;
            if !batch.is_in_force() {
                return Err(Error::refused(format!("batch {} has nothing left to undo", batch.id), Fix::SeeHistory));
            }
            let supplier =
                self.0.query_row("SELECT supplier FROM batches WHERE id = ?", [batch.id], |row| row.get(0))?;
            let part = decision.map(|(_, subject)| format!("{subject} of ")).unwrap_or_default();
            let undo = self.open_batch(supplier, by, &format!("undid {part}batch {}", batch.id))?;
            self.note_withdrawal(supplier)?;
            let statement =
                "UPDATE decisions SET undone_by = ? WHERE batch = ? AND undone_by IS NULL AND id = coalesce(?, id)";
            self.0.execute(statement, params![undo, batch.id, decision.map(|(id, _)| id)])?;
            Ok(batch)
        })
    }
}
