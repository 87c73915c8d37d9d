//! What people have decided, as a log from which nothing is removed.

use super::{Batch, Store, from_json, to_json};
use crate::{
    error::Result,
    product::{MatchType, Pack, UnitOfSale, fold_sku},
};
use rayon::prelude::*;
use rusqlite::params;
use rust_decimal::Decimal;
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};
use std::{ops::Range, sync::Arc};

/// What a row or an item looked like when it was decided on. Keys and ids change, and get reused.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Snapshot {
    #[serde(skip_serializing_if = "String::is_empty")]
    pub id: String,
    pub sku: String,
    /// Empty in an imported mapping, until its row is first listed.
    pub name: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub barcode: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub brand: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub mpn: String,
    /// Another item had this name, so the name alone cannot find this one again.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub has_namesake: bool,
    /// The row's category, where it may be what tells it from its twin.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub category: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub unit_of_sale: Option<UnitOfSale>,
    /// How many rows had this SKU and this name, where several did.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub twins: Option<u32>,
    /// What the row cost, where only that tells it from its twin or from a single piece.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cost: Option<Decimal>,
    /// The decision came from a table of mappings, so nobody saw the row beside its item.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub is_imported: bool,
}

impl Snapshot {
    /// What a person calls it.
    pub fn label(&self) -> &str {
        if self.sku.is_empty() { &self.id } else { &self.sku }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Decision {
    /// On the row whose key is the subject.
    Row {
        row: Snapshot,
        #[serde(rename = "ruling")]
        outcome: Outcome,
    },
    /// The shop's category for the supplier's category that is the subject. An empty one ends the mapping.
    Category(String),
    /// The subject is not a duplicate of this.
    Apart(String),
    /// On how the item whose id is the subject is updated.
    Item { item: Snapshot, rule: ItemRule },
    /// The supplier's files are right, up to the delivery with this id. It has no subject.
    Trust(i64),
    /// The supplier's offers count no more. It has no subject.
    Retire,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Outcome {
    Accept {
        item: Snapshot,
        pack: Option<Pack>,
        match_type: MatchType,
        score: f32,
    },
    /// The row supplies this item too, beside the one that it is accepted as.
    Also {
        item: Snapshot,
        pack: Option<Pack>,
    },
    Reject {
        item: Snapshot,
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

/// What a person says about the updates of one of the shop's items.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ItemRule {
    /// These held values are right, and may be written.
    Release {
        /// The cost.
        cost: Option<Decimal>,
        /// The price.
        price: Option<Decimal>,
        /// Whether a doubt about its row is lifted too, as when it is really sold out.
        sold_out: bool,
        /// The price that the shop had.
        #[serde(default)]
        old_price: Option<Decimal>,
        /// Whether the item was held for being on sale.
        #[serde(default)]
        on_sale: bool,
    },
    /// The price is this one, or else stays what it is. Cost and stock still follow.
    Pin(Option<Decimal>),
    /// Nothing of it is ever written.
    LeaveAlone,
    /// Its price and cost follow its offers, and its stock is the shop's own.
    PriceOnly,
    /// It follows its offers again.
    Follow,
}

/// A decision in force.
#[derive(Clone, Debug)]
pub(crate) struct Logged {
    pub id: i64,
    pub subject: String,
    pub decision: Decision,
    pub batch: Arc<Batch>,
}

impl Store {
    /// The decisions in force about a supplier, or about the catalog, the oldest first.
    pub fn decisions(&self, supplier: Option<i64>) -> Result<Vec<Logged>> {
        let mut query = self.0.prepare_cached(
            "SELECT id, subject, decision FROM decisions WHERE batch = ? AND undone_by IS NULL ORDER BY id",
        )?;
        let mut stored: Vec<((i64, String, String), Arc<Batch>)> = Vec::new();
        for batch in self.batches("b.supplier IS ?", supplier)?.into_iter().rev().map(Arc::new) {
            for row in query.query_map([batch.id], |row| row.try_into())? {
                stored.push((row?, batch.clone()));
            }
        }
        let decode = |((id, subject, json), batch)| Ok(Logged { id, subject, decision: from_json(json)?, batch });
        stored.into_par_iter().map(decode).collect()
    }

    /// Some of a batch's decisions, each with its subject and with who took it back.
    pub fn decisions_of(&self, batch: i64, range: Range<usize>) -> Result<Vec<(String, Decision, Option<String>)>> {
        let mut query = self.0.prepare_cached(
            "SELECT subject, decision, made_by FROM decisions d LEFT JOIN batches b ON b.id = undone_by
             WHERE batch = ? ORDER BY d.id LIMIT ? OFFSET ?",
        )?;
        let stored = query.query_map([batch, range.len() as i64, range.start as i64], |row| row.try_into())?;
        let stored: Vec<(String, String, Option<String>)> = stored.collect::<Result<_, _>>()?;
        stored.into_par_iter().map(|(subject, json, by)| Ok((subject, from_json(json)?, by))).collect()
    }

    /// The folded keys of a supplier's rows on which a decision was taken back.
    pub fn undone_keys(&self, supplier: i64) -> Result<FxHashSet<String>> {
        let mut query = self.0.prepare_cached(
            "SELECT subject FROM batches b CROSS JOIN decisions d ON d.batch = b.id
             WHERE b.supplier = ? AND undone_by IS NOT NULL",
        )?;
        let keys = query.query_map([supplier], |row| row.get(0).map(|key: String| fold_sku(&key)))?;
        Ok(keys.collect::<Result<_, _>>()?)
    }

    /// Stores decisions, each with its subject, as one batch.
    pub fn add_batch(
        &self,
        supplier: Option<i64>,
        by: &str,
        summary: &str,
        decisions: Vec<(String, Decision)>,
    ) -> Result<(Batch, Vec<Logged>)> {
        let encoded = decisions.par_iter().map(|(_, decision)| to_json(decision)).collect::<Result<Vec<_>>>()?;
        self.write(|| {
            let id = self.open_batch(supplier, by, summary)?;
            let mut insert =
                self.0.prepare_cached("INSERT INTO decisions (batch, subject, decision) VALUES (?, ?, ?)")?;
            let ids =
                decisions.iter().zip(encoded).map(|((subject, _), json)| insert.insert(params![id, subject, json]));
            let ids = ids.collect::<Result<Vec<_>, _>>()?;
            let batch = Arc::new(self.batch(id)?);
            let log = |(id, (subject, decision))| Logged { id, subject, decision, batch: batch.clone() };
            Ok((Batch::clone(&batch), ids.into_iter().zip(decisions).map(log).collect()))
        })
    }

    /// Stores what has been learned since of the row that a decision is about. What was decided stays.
    pub fn complete(&self, logged: &Logged) -> Result<()> {
        let mut update = self.0.prepare_cached("UPDATE decisions SET decision = ? WHERE id = ?")?;
        update.execute(params![to_json(&logged.decision)?, logged.id])?;
        Ok(())
    }
}
