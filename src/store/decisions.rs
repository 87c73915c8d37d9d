//! What people have decided, as a log that is only ever added to.

use super::{Store, from_json, now, to_json};
use crate::{
    error::{Error, Result},
    product::{MatchType, Record},
};
use rayon::prelude::*;
use rusqlite::params;
use serde::{Deserialize, Serialize};
use std::sync::Arc;

/// What a row or an item looked like when it was decided on. Keys and ids change, and get reused.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Likeness {
    #[serde(skip_serializing_if = "String::is_empty")]
    pub id: String,
    pub sku: String,
    pub name: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub barcode: String,
}

impl From<&Record> for Likeness {
    fn from(record: &Record) -> Likeness {
        Likeness {
            id: record.id.clone(),
            sku: record.sku.clone(),
            name: record.full_name().into_owned(),
            barcode: record.barcode.clone(),
        }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Decision {
    /// On the row whose key is the subject.
    Row { row: Likeness, ruling: Ruling },
    /// The shop's category for the supplier's category that is the subject.
    Category(String),
    /// The subject is not a duplicate of this.
    Apart(String),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Ruling {
    Accept {
        item: Likeness,
        pack: Option<u32>,
        match_type: MatchType,
        score: f32,
    },
    Reject {
        item: Likeness,
    },
    /// With the ids of the items that it was known not to be.
    New {
        seen: Vec<String>,
    },
    Ignore,
    /// Sent to review, with the ids of the items to choose from.
    Question {
        reason: String,
        items: Vec<String>,
    },
}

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

/// A decision in force.
#[derive(Clone, Debug)]
pub(crate) struct Stamped {
    pub id: i64,
    pub subject: String,
    pub decision: Decision,
    pub batch: Arc<Batch>,
}

impl Store {
    /// Every batch, or one supplier's, the newest first.
    pub fn history(&self, supplier: Option<&str>) -> Result<Vec<Batch>> {
        let name = supplier.map(|name| self.supplier(name)).transpose()?.map(|supplier| supplier.name);
        Ok(self.batches(0)?.into_iter().filter(|batch| name.is_none() || batch.supplier == name).collect())
    }

    fn batches(&self, from: i64) -> Result<Vec<Batch>> {
        let mut query = self.0.prepare_cached(
            "SELECT b.id, s.name, made_at, made_by, summary, count(d.id), count(d.undone_by)
             FROM batches b LEFT JOIN suppliers s ON s.id = b.supplier LEFT JOIN decisions d ON d.batch = b.id
             WHERE b.id >= ? GROUP BY b.id ORDER BY b.id DESC",
        )?;
        let batch = |row: &rusqlite::Row| {
            Ok(Batch {
                id: row.get(0)?,
                supplier: row.get(1)?,
                made_at: row.get(2)?,
                made_by: row.get(3)?,
                summary: row.get(4)?,
                decisions: row.get(5)?,
                undone: row.get(6)?,
            })
        };
        Ok(query.query_map([from], batch)?.collect::<Result<_, _>>()?)
    }

    /// The decisions in force about a supplier, or about the catalog, the oldest first.
    pub(crate) fn decisions(&self, supplier: Option<i64>) -> Result<Vec<Stamped>> {
        let batches: rustc_hash::FxHashMap<i64, Arc<Batch>> =
            self.batches(0)?.into_iter().map(|batch| (batch.id, Arc::new(batch))).collect();
        let mut query = self.0.prepare_cached(
            "SELECT d.id, batch, subject, decision FROM decisions d CROSS JOIN batches b ON b.id = d.batch
             WHERE b.supplier IS ? AND undone_by IS NULL ORDER BY d.id",
        )?;
        let stored: Vec<(i64, i64, String, String)> =
            query.query_map([supplier], |row| row.try_into())?.collect::<Result<_, _>>()?;
        let decode = |(id, batch, subject, json): (i64, i64, String, String)| {
            let batch = batches.get(&batch)?.clone();
            Some(from_json(&json).map(|decision| Stamped { id, subject, decision, batch }))
        };
        stored.into_par_iter().filter_map(decode).collect()
    }

    fn open_batch(&self, supplier: Option<i64>, by: &str, summary: &str) -> Result<i64> {
        self.touch(supplier)?;
        self.0.execute(
            "INSERT INTO batches (supplier, made_at, made_by, summary) VALUES (?, ?, ?, ?)",
            params![supplier, now(), by, summary],
        )?;
        Ok(self.0.last_insert_rowid())
    }

    /// Stores decisions, each with its subject, as one batch.
    pub(crate) fn add_batch(
        &self,
        supplier: Option<i64>,
        by: &str,
        summary: &str,
        decisions: Vec<(String, Decision)>,
    ) -> Result<(Batch, Vec<Stamped>)> {
        self.write(|| {
            let id = self.open_batch(supplier, by, summary)?;
            let mut insert =
                self.0.prepare_cached("INSERT INTO decisions (batch, subject, decision) VALUES (?, ?, ?)")?;
            let ids = decisions
                .iter()
                .map(|(subject, decision)| Ok(insert.insert(params![id, subject, to_json(decision)?])?))
                .collect::<Result<Vec<_>>>()?;
            let batch = Arc::new(self.batch(id)?);
            let stamped = ids.into_iter().zip(decisions).map(|(id, (subject, decision))| Stamped {
                id,
                subject,
                decision,
                batch: batch.clone(),
            });
            Ok((Batch::clone(&batch), stamped.collect()))
        })
    }

    fn batch(&self, id: i64) -> Result<Batch> {
        let batch = self.batches(id)?.pop().filter(|batch| batch.id == id);
        batch.ok_or_else(|| Error::refused(format!("there is no batch {id}"), "`skumatch history` lists them"))
    }

    /// Takes back a batch, and returns it. What it overruled holds again.
    pub fn undo(&self, batch: i64, by: &str) -> Result<Batch> {
        self.undo_part(batch, None, by)
    }

    /// Takes back one decision of a batch, given by its id and its subject, or else all of them.
    pub(crate) fn undo_part(&self, batch: i64, decision: Option<(i64, &str)>, by: &str) -> Result<Batch> {
        self.write(|| {
            let batch = self.batch(batch)?;
            if batch.undone == batch.decisions {
                return Err(Error::refused(
                    format!("batch {} has nothing left to undo", batch.id),
                    "`skumatch history` shows what is in force",
                ));
            }
            let supplier =
                batch.supplier.as_deref().map(|name| self.supplier(name)).transpose()?.map(|supplier| supplier.id);
            let part = decision.map(|(_, subject)| format!("{subject} of ")).unwrap_or_default();
            let undo = self.open_batch(supplier, by, &format!("undid {part}batch {}", batch.id))?;
            let statement =
                "UPDATE decisions SET undone_by = ? WHERE batch = ? AND undone_by IS NULL AND id = coalesce(?, id)";
            self.0.execute(statement, params![undo, batch.id, decision.map(|(id, _)| id)])?;
            Ok(batch)
        })
    }
}
