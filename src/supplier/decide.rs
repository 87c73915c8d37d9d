//! Making decisions and taking them back. The command line and the review page both come through here.

use super::Supplier;
use crate::{
    error::{Error, Fix, Result, excerpt},
    index::{Index, ItemNo},
    product::{MatchType, Pack, fold_sku},
    store::{Batch, Decision, Logged, Outcome, Snapshot, Store},
};
use rayon::prelude::*;
use serde::Deserialize;

/// What a person says about a row.
///
/// An item is given by its id or its SKU, where that names just one. `id:` or `sku:` before it says which it is.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[serde(tag = "choice", rename_all = "lowercase")]
pub enum Choice {
    /// The row is this item.
    Accept {
        /// The item.
        item: String,
        /// How many of the item the row is: 12 for a case of 12.
        pack: Option<Pack>,
    },
    /// The row, which is confirmed, supplies this item too.
    Also {
        /// The item.
        item: String,
        /// How many of the item the row is: 1/2 for a pair.
        pack: Option<Pack>,
    },
    /// The row is not this item, for good.
    Reject {
        /// The item.
        item: String,
    },
    /// The shop does not sell it yet.
    New,
    /// Leave it out of everything.
    Ignore,
}

pub(crate) fn find_item(index: &Index, typed: &str) -> Result<ItemNo> {
    const SHOWN: usize = 5;
    let by_id = |id| index.with_id(id).into_iter().collect();
    let mut items = match typed.split_once(':') {
        Some(("id", id)) => by_id(id),
        Some(("sku", sku)) => index.with_sku(sku),
        _ => Default::default(),
    };
    if items.is_empty() {
        items = index.with_sku(typed);
        match index.with_id(typed) {
            Some(item) if items.contains(&item) => return Ok(item),
            other => items.extend(other),
        }
    }
    match items[..] {
        [item] => Ok(item),
        [] => Err(Error::refused(format!("the catalog has no item {}", excerpt(typed)), Fix::SearchCatalog)),
        _ => {
            let items = items.iter().take(SHOWN).map(|item| index.item(*item));
            let ids: Vec<String> = items.map(|item| format!("id:{} for {}", item.id, excerpt(item.name))).collect();
            Err(Error::refused(
                format!("several items have the SKU or id {}", excerpt(typed)),
                format!("Write {}", ids.join(", ")),
            ))
        }
    }
}

impl Supplier {
    /// Stores a decision on the row with this key, or with this SKU if only one row has it.
    pub fn decide(&mut self, key: &str, choice: &Choice, by: &str) -> Result<Batch> {
        let at = self.find(key)?;
        let (outcome, key) = (self.outcome(at, choice)?, &self.run.keys[at]);
        let summary = match &outcome {
            Outcome::Accept { item, pack: Some(pack), .. } if *pack != Pack::ONE => {
                format!("accepted {key} as {pack} of {}", item.label())
            }
            Outcome::Accept { item, .. } => format!("accepted {key} as {}", item.label()),
            Outcome::Also { item, pack } => {
                format!("accepted {key} also as {} of {}", pack.unwrap_or(Pack::ONE), item.label())
            }
            Outcome::Reject { item } => format!("rejected {} for {key}", item.label()),
            Outcome::New { .. } => format!("marked {key} new"),
            _ => format!("ignored {key}"),
        };
        self.commit(by, &summary, vec![self.on_row(at, outcome)])
    }

    pub(super) fn decide_rows(&mut self, rows: &[usize], choice: &Choice, by: &str) -> Result<Batch> {
        let summary = match choice {
            _ if rows.is_empty() || rows.iter().any(|at| *at >= self.run.rows.len()) => {
                return Err(look_again("there are no such rows"));
            }
            Choice::New => format!("marked new: {} rows", rows.len()),
            Choice::Ignore => format!("ignored: {} rows", rows.len()),
            _ => return Err(Error::refused("several rows cannot be given one item at once", "Decide them one by one")),
        };
        let decisions =
            rows.par_iter().map(|at| Ok(self.on_row(*at, self.outcome(*at, choice)?))).collect::<Result<_>>()?;
        self.commit(by, &summary, decisions)
    }

    pub(super) fn outcome(&self, at: usize, choice: &Choice) -> Result<Outcome> {
        let index = self.index();
        Ok(match choice {
            Choice::Accept { item, pack } => {
                self.acceptance(at, find_item(index, item)?, *pack, MatchType::Manual, 1.0)
            }
            Choice::Also { item, pack } => self.addition(at, find_item(index, item)?, *pack)?,
            Choice::Reject { item } => Outcome::Reject { item: Snapshot::of_item(index, find_item(index, item)?) },
            Choice::New => {
                Outcome::New { seen: self.check(at).exact_items().map(|item| index.item(item).id.to_owned()).collect() }
            }
            Choice::Ignore => Outcome::Ignore,
        })
    }

    /// A renamed row that gets its old item again gets its old pack too.
    pub(crate) fn acceptance(
        &self,
        at: usize,
        item: ItemNo,
        pack: Option<Pack>,
        match_type: MatchType,
        score: f32,
    ) -> Outcome {
        let inherited = self.states[at].earlier.filter(|earlier| earlier.item == item).and_then(|earlier| earlier.pack);
        let pack = pack.or(inherited);
        Outcome::Accept { item: Snapshot::of_item(self.index(), item), pack, match_type, score }
    }

    pub(crate) fn on_row(&self, at: usize, outcome: Outcome) -> (String, Decision) {
        let pack = if let Outcome::Accept { pack, .. } | Outcome::Also { pack, .. } = outcome { pack } else { None };
        let row = Snapshot::of_row(&self.run.rows[at], self.twins.get(&at).copied(), pack);
        (self.run.keys[at].clone(), Decision::Row { row, outcome })
    }

    pub(crate) fn has_rejected(&self, at: usize, item: ItemNo) -> bool {
        self.states[at].rejected.contains(&item)
    }

    pub(super) fn rows_to_approve(&self) -> Vec<usize> {
        let proposed = self.run.verdicts.iter().zip(0..).filter(|(verdict, _)| !verdict.confirmed);
        let mut rows: Vec<(f32, usize)> =
            proposed.filter_map(|(verdict, at)| Some((verdict.item()?.score, at))).collect();
        rows.sort_by(|a, b| a.0.total_cmp(&b.0));
        rows.into_iter().map(|(_, at)| at).collect()
    }

    pub(super) fn renamed_rows(&self) -> Vec<usize> {
        (0..self.states.len()).filter(|at| self.states[*at].earlier.is_some_and(|earlier| earlier.is_renamed)).collect()
    }

    pub(super) fn reworded_rows(&self) -> Vec<usize> {
        let is_offered = |at: &usize| {
            let earlier = self.states[*at].earlier.filter(|earlier| !earlier.is_renamed);
            earlier.is_some_and(|earlier| self.states[*at].offered.first() == Some(&earlier.item))
        };
        (0..self.states.len()).filter(is_offered).collect()
    }

    pub(super) fn approve_rows(&mut self, rows: &[usize], doubted: &[usize], by: &str) -> Result<Batch> {
        let confirm = |&at: &usize| {
            let verdict = self.run.verdicts.get(at).filter(|verdict| !verdict.confirmed)?;
            let (first, match_type) = (verdict.candidates.first()?, verdict.match_type.unwrap_or(MatchType::Manual));
            let (item, pack) = (self.index().with_id(&first.id)?, verdict.pack.and_then(Pack::of));
            Some(self.on_row(at, self.acceptance(at, item, pack, match_type, first.score)))
        };
        let doubt = |&at: &usize| {
            let question = Outcome::Question { reason: format!("{by} left it out of an approval"), items: Vec::new() };
            (at < self.run.rows.len()).then(|| self.on_row(at, question))
        };
        let decisions: Option<Vec<_>> = rows.par_iter().map(confirm).chain(doubted.par_iter().map(doubt)).collect();
        let decisions = decisions.filter(|decisions| !decisions.is_empty());
        let decisions = decisions.ok_or_else(|| look_again("only open rows that have a candidate can be approved"))?;
        self.commit(by, &format!("approved matches: {}", rows.len()), decisions)
    }

    /// Confirms the matches that rest on a barcode, except where a person has taken a decision back.
    pub(crate) fn confirm_barcodes(&mut self, store: &Store) -> Result<Option<Batch>> {
        let undone = store.undone_keys(self.info.id)?;
        let shares_barcode = |at: &usize| {
            let item = self.run.verdicts[*at].item().and_then(|item| self.index().get(&item.id));
            item.is_some_and(|item| self.run.rows[*at].gtins().iter().any(|gtin| item.gtins().contains(gtin)))
        };
        let mut rows = self.rows_to_approve();
        rows.retain(|at| shares_barcode(at) && !undone.contains(&fold_sku(&self.run.keys[*at])));
        (!rows.is_empty()).then(|| self.approve_rows(&rows, &[], "confirm_barcodes")).transpose()
    }

    /// Stores a batch, unless a row that it is about has changed since this supplier was loaded.
    pub(crate) fn commit(&mut self, by: &str, summary: &str, decisions: Vec<(String, Decision)>) -> Result<Batch> {
        self.commit_in(&Store::open(&self.shop.store)?, by, summary, decisions)
    }

    pub(super) fn commit_in(
        &mut self,
        store: &Store,
        by: &str,
        summary: &str,
        decisions: Vec<(String, Decision)>,
    ) -> Result<Batch> {
        let (batch, logged, info) = store.write(|| {
            if self.is_stale(&self.shop, store)? {
                self.catch_up(store, &decisions)?;
            }
            if decisions.iter().any(|(key, _)| self.log.mapping(&fold_sku(key)).is_some()) {
                store.note_withdrawal(Some(self.info.id))?;
            }
            let (batch, logged) = store.add_batch(Some(self.info.id), by, summary, decisions)?;
            Ok((batch, logged, store.supplier(self.name())?))
        })?;
        self.info = info;
        self.remember(logged);
        Ok(batch)
    }

    fn catch_up(&mut self, store: &Store, decisions: &[(String, Decision)]) -> Result<()> {
        let seen = std::mem::replace(self, Supplier::load(&self.shop, store, self.name())?);
        let view = |supplier: &Supplier, key: &String| {
            let fingerprint =
                |at| if decisions.len() == 1 { supplier.row_fingerprint(at) } else { supplier.fingerprint(&[at]) };
            let row = supplier.position(key).ok().flatten().map(fingerprint);
            (row, supplier.log.categories.get(key).cloned())
        };
        // Trust is for the files that the person saw.
        let newest = |supplier: &Supplier| supplier.newest.as_ref().map(|newest| newest.id);
        if decisions.iter().any(|(_, decision)| matches!(decision, Decision::Trust(_))) && newest(&seen) != newest(self)
        {
            return Err(look_again("another file has been recorded meanwhile, so nothing was saved"));
        }
        match decisions.iter().find(|(key, _)| view(&seen, key) != view(self, key)) {
            Some((key, _)) => Err(look_again(&format!(
                "{} was changed meanwhile by someone else, so nothing was saved",
                excerpt(key)
            ))),
            None => Ok(()),
        }
    }

    /// Applies decisions to this view alone, and stores nothing.
    pub(crate) fn pretend(&mut self, decisions: Vec<(String, Decision)>) {
        let batch = std::sync::Arc::new(Batch::default());
        let log = |(subject, decision)| Logged { id: i64::MAX, subject, decision, batch: batch.clone() };
        self.remember(decisions.into_iter().map(log).collect());
    }

    fn remember(&mut self, logged: Vec<Logged>) {
        let keys = logged.iter().map(|logged| fold_sku(&logged.subject)).collect();
        logged.into_iter().for_each(|logged| self.log.add(logged));
        self.rejudge(&keys);
    }

    /// Takes back one of its batches. It follows that at once if the batch was on rows, and else is stale.
    pub(crate) fn undo(&mut self, batch: i64, by: &str) -> Result<Batch> {
        let store = Store::open(&self.shop.store)?;
        let undone = store.undo(batch, None, by)?;
        let (keys, info) = (self.log.forget(batch), store.supplier(self.name())?);
        if !keys.is_empty() && info.revision == self.info.revision + 1 {
            self.info = info;
            self.rejudge(&keys);
        }
        Ok(undone)
    }

    /// Takes back the last decision on one row, even if it was part of a batch.
    pub fn undo_row(self, key: &str, by: &str) -> Result<Batch> {
        let last = match self.position(key)? {
            Some(at) => self.check(at).decisions().first().copied(),
            None => self.log.on(&fold_sku(key)).next(),
        };
        let last = last.ok_or_else(|| {
            Error::refused(format!("{} has no decision on {}", self.name(), excerpt(key)), Fix::SeeHistory)
        })?;
        Store::open(&self.shop.store)?.undo(last.logged.batch.id, Some((last.logged.id, key)), by)
    }
}

fn look_again(cause: &str) -> Error {
    Error::refused(cause, "Look at the list again")
}
