//! Who decided what, and taking it back.

use super::Project;
use crate::{
    error::{Error, Fix, Result},
    product::title::fold,
    store::{Batch, Decision, Fact, ItemRule, Outcome, Snapshot},
};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use std::ops::Range;

/// One decision of a batch, in words.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Decided {
    /// The key of the row, the id of the item, or the category.
    pub subject: String,
    /// The name that the row or the item had.
    pub name: String,
    /// What was decided.
    pub what: String,
    /// The item that a row was accepted or rejected as.
    pub item: String,
    /// Who took it back.
    pub undone_by: Option<String>,
}

/// Names a batch so that the one with its number in any other store is not taken for it.
#[derive(Serialize, Deserialize)]
pub(crate) struct Undo {
    batch: i64,
    fingerprint: String,
}

impl Decided {
    fn of(subject: String, decision: Decision, undone_by: Option<String>) -> Decided {
        let label = |item: &Snapshot| format!("{} ({})", item.name, item.label());
        let (name, what, item) = match decision {
            Decision::Row { row, outcome } => match &outcome {
                Outcome::Accept { item, pack: Some(pack), .. } => {
                    (row.name, format!("accepted as {pack} of"), label(item))
                }
                Outcome::Accept { item, .. } => (row.name, "accepted as".to_owned(), label(item)),
                Outcome::Also { item, .. } => (row.name, "also supplies".to_owned(), label(item)),
                Outcome::Reject { item } => (row.name, "is not".to_owned(), label(item)),
                Outcome::New { .. } => (row.name, "marked new".to_owned(), String::new()),
                Outcome::Ignore => (row.name, "ignored".to_owned(), String::new()),
                Outcome::Question { .. } => (row.name, "sent to review".to_owned(), String::new()),
            },
            Decision::Item { item, rule } => (item.name, rule.done(), String::new()),
            Decision::Category(ours) if ours.is_empty() => (String::new(), "unmapped".to_owned(), ours),
            Decision::Category(ours) => (String::new(), "mapped to".to_owned(), ours),
            Decision::Apart(other) => (String::new(), "is no duplicate of".to_owned(), other),
            Decision::Trust(_) => (String::new(), "trusted".to_owned(), String::new()),
            Decision::Retire => (String::new(), "retired".to_owned(), String::new()),
        };
        Decided { subject, name, what, item, undone_by }
    }
}

impl ItemRule {
    pub(crate) fn done(self) -> String {
        match self {
            ItemRule::Pin(Some(price)) => format!("pinned at {price}"),
            ItemRule::Pin(None) => "pinned".to_owned(),
            ItemRule::LeaveAlone => "left alone".to_owned(),
            ItemRule::PriceOnly => "follows its offers in price only".to_owned(),
            ItemRule::Follow => "follows its offers".to_owned(),
            ItemRule::Release { .. } => "released".to_owned(),
        }
    }
}

impl Project {
    /// Every batch, or one supplier's, the newest first.
    pub fn history(&self, supplier: Option<&str>) -> Result<Vec<Batch>> {
        self.store()?.history(supplier)
    }

    /// The batches that have each word of `text` in their summary, their author, their supplier, or one of their
    /// decisions. An undo is not among them: it shows in the batch that it took back.
    pub fn search_history(&self, text: &str) -> Result<Vec<Batch>> {
        let (Some(store), text) = (self.store_if_there()?, fold(text)) else { return Ok(Vec::new()) };
        let has_words = |parts: &[&str]| {
            let own = fold(&parts.join(" "));
            text.split_whitespace().all(|word| own.contains(word))
        };
        let (undos, mut found) = (store.undo_batches()?, Vec::new());
        for batch in store.history(None)?.into_iter().filter(|batch| !undos.contains(&batch.id)) {
            let Batch { summary, made_by, supplier, .. } = &batch;
            let head = [summary, made_by, supplier.as_deref().unwrap_or_default()].join(" ");
            let fits = |one: Decided| has_words(&[&head, &one.subject, &one.name, &one.item]);
            let decided = || store.decisions_of(batch.id, 0..batch.decisions as usize);
            let describe = |(subject, decision, undone_by)| Decided::of(subject, decision, undone_by);
            if has_words(&[&head]) || decided()?.into_par_iter().map(describe).any(fits) {
                found.push(batch);
            }
        }
        Ok(found)
    }

    /// The batch with this number.
    pub fn batch(&self, id: i64) -> Result<Batch> {
        self.store()?.batch(id)
    }

    /// Some of a batch's decisions, in the order in which they were made.
    pub fn decided(&self, batch: i64, range: Range<usize>) -> Result<Vec<Decided>> {
        let decisions = self.store()?.decisions_of(batch, range)?.into_iter();
        Ok(decisions.map(|(subject, decision, undone_by)| Decided::of(subject, decision, undone_by)).collect())
    }

    /// Takes back a batch, and returns it. What it overruled holds again.
    pub fn undo(&self, batch: i64, by: &str) -> Result<Batch> {
        self.store()?.undo(batch, None, by)
    }

    /// Takes back the newest batch that is in force, of one supplier or of all.
    pub fn undo_newest(&self, supplier: Option<&str>, by: &str) -> Result<Batch> {
        let store = self.store()?;
        store.write(|| {
            let newest = store.history(supplier)?.into_iter().find(Batch::is_in_force);
            store.undo(newest.ok_or_else(|| Error::refused("there is nothing to undo", Fix::SeeHistory))?.id, None, by)
        })
    }

    pub(crate) fn undo_of(&self, batch: &Batch) -> Result<Undo> {
        let own = (self.store()?.fact::<String>(Fact::Id)?, batch.id, &batch.made_at, &batch.made_by, &batch.summary);
        Ok(Undo {
            batch: batch.id,
            fingerprint: format!("{:016x}", xxhash_rust::xxh3::xxh3_64(format!("{own:?}").as_bytes())),
        })
    }

    pub(crate) fn batch_of(&self, undo: &Undo) -> Result<Batch> {
        match self.batch(undo.batch) {
            Ok(batch) if self.undo_of(&batch)?.fingerprint == undo.fingerprint => Ok(batch),
            _ => Err(Error::refused("Nothing was undone: this store has no such batch", Fix::SeeHistory)),
        }
    }

    /// Changes with the catalog, and with every decision about it.
    pub(crate) fn catalog_revision(&self) -> Result<(String, i64)> {
        let revision = self.store_if_there()?.map(|store| store.catalog_revision()).transpose()?;
        Ok((self.index()?.build_id().to_owned(), revision.unwrap_or(0)))
    }

    /// Changes with the catalog, the settings, and any supplier's lists or decisions.
    pub(crate) fn suppliers_revision(&self) -> Result<(String, i64)> {
        let revision = self.store()?.suppliers()?.iter().map(|supplier| supplier.revision).sum();
        Ok(([self.index()?.build_id(), &self.config.text].concat(), revision))
    }
}
