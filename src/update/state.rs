//! What is known of the shop beyond what it last showed.
//!
//! An update is pending until a newer export shows its fate, or a person says it. Meanwhile the shop may have either
//! value of each of its changes, and nothing here picks one.

use super::{
    history::{Fate, PastUpdate},
    line::Line,
    push::{ItemChange, Rollback},
};
use crate::shop::{Change, Outcome, ShopField, ShopItems};
use jiff::Timestamp;
use rust_decimal::Decimal;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};
use std::path::{Path, PathBuf};

/// So many updates are listed with their fates. Their folders stay longer.
const LISTED: usize = 500;

/// Items are named by their ids.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct ShopState {
    /// Where the last plan went.
    pub folder: PathBuf,
    pub fingerprint: String,
    /// Nothing has been pushed since a rollback.
    pub follows_rollback: bool,
    /// The updates that the export is too old to show, the oldest first.
    updates: Vec<SentUpdate>,
    /// The oldest first. While one is among `updates`, its fate is only what is known so far.
    history: Vec<PastUpdate>,
    /// The costs, where the shop shows none.
    costs: FxHashMap<String, Decimal>,
    /// Names the supplier's count that was last applied.
    counts: FxHashMap<String, u64>,
    /// The id of the release that an update has used, and whether it is spent.
    releases: FxHashMap<String, (i64, bool)>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
struct SentUpdate {
    made_at: Timestamp,
    /// The dates of the export that it was made from, which shows nothing of it even if it is dated ahead.
    made_from: [Timestamp; 2],
    /// When a person said that it is in the shop.
    imported_at: Option<Timestamp>,
    push: Option<i64>,
    changes: FxHashMap<String, Vec<Change>>,
    counts: FxHashMap<String, u64>,
}

/// The share of one item.
#[derive(Default)]
pub(super) struct ItemState {
    /// The changes that the shop may or may not have.
    pub pending: Vec<Change>,
    pub cost: Option<Decimal>,
    pub applied_count: Option<u64>,
    pub spent_release: Option<i64>,
}

impl ShopState {
    /// Drops what `shop` is new enough to show, and gives it the values that a person has said are imported.
    pub(super) fn reconcile(&mut self, shop: &mut ShopItems) {
        let mut updates = std::mem::take(&mut self.updates);
        // Each is judged by what the shop shows, before any is laid over that.
        for update in &mut updates {
            let counted = update.arrived_counts(shop);
            for (id, change) in update.take_shown(shop) {
                let now = shop.index.with_id(&id).map(|item| shop.get(item).get(change.field));
                let is_count = change.field == ShopField::Stock && counted.contains(&id);
                self.settle(update, &id, change.field, is_count || now == Some(change.new));
            }
        }
        for (id, changes) in updates.iter().filter(|update| update.is_imported()).flat_map(|update| &update.changes) {
            if let Some(item) = shop.index.with_id(id) {
                changes.iter().for_each(|change| shop.items[item as usize].set(change.field, change.new));
            }
        }
        updates.retain(|update| !update.changes.is_empty());
        self.updates = updates;
    }

    /// Notes what became of one change.
    fn settle(&mut self, update: &mut SentUpdate, id: &str, field: ShopField, has_arrived: bool) {
        if update.is_imported() {
            return;
        }
        if field == ShopField::Stock
            && let Some(count) = update.counts.remove(id)
            && has_arrived
        {
            put(&mut self.counts, id, count);
        }
        if let Some(past) = self.past(update.made_at) {
            past.fate = past.fate.with(has_arrived);
        }
    }

    fn past(&mut self, made_at: Timestamp) -> Option<&mut PastUpdate> {
        self.history.iter_mut().rfind(|past| past.made_at == made_at)
    }

    /// The newest first.
    pub fn past_updates(&self) -> Vec<PastUpdate> {
        let with_fate = |past: &PastUpdate| {
            let is_pending = self.updates.iter().any(|update| update.made_at == past.made_at && !update.is_imported());
            let fate = match past.fate {
                _ if is_pending => Fate::Pending,
                Fate::Pending => Fate::Replaced,
                fate => fate,
            };
            PastUpdate { fate, ..past.clone() }
        };
        self.history.iter().rev().map(with_fate).collect()
    }

    pub(super) fn pending(&self, id: &str) -> impl Iterator<Item = Change> {
        let pending = self.updates.iter().filter(|update| !update.is_imported());
        pending.filter_map(move |update| update.changes.get(id)).flatten().copied()
    }

    pub(super) fn of(&self, id: &str) -> ItemState {
        ItemState {
            pending: self.pending(id).collect(),
            cost: self.costs.get(id).copied(),
            applied_count: self.counts.get(id).copied(),
            spent_release: self.releases.get(id).filter(|(_, is_spent)| *is_spent).map(|(release, _)| *release),
        }
    }

    /// Notes what a plan found, whether or not it is carried out.
    pub(super) fn note_plan<'a>(&mut self, lines: impl Iterator<Item = (&'a str, &'a Line)>) {
        for (id, line) in lines {
            if let Some(cost) = line.unshown_cost {
                put(&mut self.costs, id, cost);
            }
            if let (Some(count), None) = (line.count, line.written.stock) {
                put(&mut self.counts, id, count);
            }
            // A release that was used and is needed no more has done its work.
            match (line.release_use, self.releases.get_mut(id)) {
                (Some((release, false)), Some((used, is_spent))) if *used == release => *is_spent = true,
                (Some((release, true)), _) => put(&mut self.releases, id, (release, false)),
                _ => {}
            }
        }
    }

    /// Notes a plan's changes as pending, unless they are just those of the last update, which still is.
    pub(super) fn note_update<'a>(
        &mut self,
        lines: impl Iterator<Item = (&'a str, &'a Line)>,
        (made_at, made_from): (Timestamp, [Timestamp; 2]),
        folder: &Path,
        push: Option<i64>,
    ) {
        let mut update = SentUpdate { made_at, made_from, push, ..SentUpdate::default() };
        for (id, line) in lines.filter(|(_, line)| !line.changes.is_empty()) {
            update.changes.insert(id.to_owned(), line.changes.clone());
            if let (Some(count), Some(_)) = (line.count, line.written.stock) {
                update.counts.insert(id.to_owned(), count);
            }
        }
        if update.changes.is_empty() {
            return;
        }
        if let Some(last) = self.updates.last_mut().filter(|last| last.is_repeated_by(&update)) {
            last.counts = update.counts;
            let made_at = last.made_at;
            if let Some(past) = self.past(made_at) {
                folder.clone_into(&mut past.folder);
            }
            return;
        }
        for earlier in self.updates.iter_mut().filter(|earlier| !earlier.is_imported()) {
            earlier.give_way_to(&update, |old, new| (old.field, old.new) == (new.field, new.new));
        }
        self.updates.retain(|update| !update.changes.is_empty());
        let items = update.changes.len();
        self.history.push(PastUpdate { made_at, folder: folder.to_owned(), items, push, fate: Fate::Pending });
        self.history.drain(..self.history.len().saturating_sub(LISTED));
        self.updates.push(update);
    }

    pub fn pending_pushes(&self) -> Vec<i64> {
        self.updates.iter().filter_map(|update| update.push).collect()
    }

    /// Settles the changes of a push, but for those that got no answer.
    pub fn note_outcomes(&mut self, push: i64, results: &[(ItemChange, Outcome)]) {
        let mut updates = std::mem::take(&mut self.updates);
        for update in updates.iter_mut().filter(|update| update.push == Some(push)) {
            for (ItemChange { id, change, .. }, outcome) in results {
                let Some(changes) = update.changes.get_mut(id) else { continue };
                if *outcome != Outcome::Unanswered && changes.contains(change) {
                    changes.retain(|own| own != change);
                    self.settle(update, id, change.field, *outcome == Outcome::Done);
                    if *outcome == Outcome::Done && change.field == ShopField::Price {
                        self.spend_release(id);
                    }
                }
            }
            update.changes.retain(|_, changes| !changes.is_empty());
        }
        updates.retain(|update| !update.changes.is_empty());
        self.updates = updates;
    }

    /// The counts that it restores are no longer applied.
    pub fn note_rollback(&mut self, rollback: &Rollback) {
        self.follows_rollback = true;
        self.updates.retain(|update| update.push != Some(rollback.push));
        for (ItemChange { id, change, .. }, outcome) in &rollback.changes {
            if change.field == ShopField::Stock && *outcome == Outcome::Unsent {
                self.counts.remove(id);
            }
        }
        if let Some(past) = self.history.iter_mut().rfind(|past| past.push == Some(rollback.push)) {
            past.fate = Fate::RolledBack;
        }
    }

    /// Notes that the files in a folder have gone to another.
    pub fn note_moved(&mut self, from: &Path, to: &Path) {
        self.history.iter_mut().filter(|past| past.folder == from).for_each(|past| to.clone_into(&mut past.folder));
    }

    /// When the last update was made, if its fate is not known.
    pub fn pending_since(&self) -> Option<Timestamp> {
        self.updates.last().filter(|update| !update.is_imported()).map(|update| update.made_at)
    }

    /// Takes the last update to be in the shop. Returns the number of its items.
    pub fn note_imported(&mut self, now: Timestamp) -> usize {
        let Some(mut last) = self.updates.pop_if(|update| !update.is_imported() && update.push.is_none()) else {
            return 0;
        };
        for earlier in self.updates.iter_mut().filter(|earlier| !earlier.is_imported()) {
            earlier.give_way_to(&last, |old, new| old.field == new.field);
        }
        self.updates.retain(|update| !update.changes.is_empty());
        self.counts.extend(last.counts.drain());
        last.changes.keys().for_each(|id| self.spend_release(id));
        last.imported_at = Some(now);
        if let Some(past) = self.past(last.made_at) {
            past.fate = Fate::Applied;
        }
        let items = last.changes.len();
        self.updates.push(last);
        items
    }

    /// Takes the shop to be as its export shows it. Returns the number of updates that are not in it.
    pub fn note_not_imported(&mut self) -> usize {
        let updates: Vec<SentUpdate> = self.updates.extract_if(.., |update| update.push.is_none()).collect();
        for update in &updates {
            if update.is_imported() {
                let counted = update.changes.iter().filter(|(_, changes)| stock_change(changes).is_some());
                counted.for_each(|(id, _)| _ = self.counts.remove(id));
            }
            if let Some(past) = self.past(update.made_at) {
                past.fate = if update.is_imported() { Fate::RolledBack } else { past.fate.with(false) };
            }
        }
        updates.len()
    }

    fn spend_release(&mut self, id: &str) {
        if let Some((_, is_spent)) = self.releases.get_mut(id) {
            *is_spent = true;
        }
    }
}

/// Spares the copy of an id that is there already.
fn put<T>(map: &mut FxHashMap<String, T>, id: &str, value: T) {
    match map.get_mut(id) {
        Some(known) => *known = value,
        None => drop(map.insert(id.to_owned(), value)),
    }
}

fn stock_change(changes: &[Change]) -> Option<&Change> {
    changes.iter().find(|change| change.field == ShopField::Stock)
}

impl SentUpdate {
    fn is_imported(&self) -> bool {
        self.imported_at.is_some()
    }

    fn is_repeated_by(&self, later: &SentUpdate) -> bool {
        !self.is_imported()
            && later.push.is_none()
            && (self.made_from, &self.changes) == (later.made_from, &later.changes)
    }

    fn give_way_to(&mut self, later: &SentUpdate, is_replaced: fn(&Change, &Change) -> bool) {
        self.changes.retain(|id, changes| {
            let later = later.changes.get(id).map_or(&[][..], Vec::as_slice);
            changes.retain(|old| !later.iter().any(|new| is_replaced(old, new)));
            if stock_change(changes).is_none() {
                self.counts.remove(id);
            }
            !changes.is_empty()
        });
    }

    /// Removes the changes whose fate `shop` shows, and returns them.
    fn take_shown(&mut self, shop: &ShopItems) -> Vec<(String, Change)> {
        let is_newer = [0, 1].map(|at| shop.dates[at] >= self.made_at && shop.dates[at] != self.made_from[at]);
        let mut shown = Vec::new();
        self.changes.retain(|id, changes| {
            let item = shop.index.with_id(id).map(|item| shop.get(item));
            let is_shown = |change: &mut Change| {
                let at = if change.field == ShopField::Stock { 1 } else { 0 };
                // An export from between an update and the word of its import may still show the old value.
                let may_be_early = self.imported_at > Some(shop.dates[at]);
                item.is_none_or(|item| is_newer[at] && !(may_be_early && item.get(change.field) == change.old))
            };
            shown.extend(changes.extract_if(.., is_shown).map(|change| (id.clone(), change)));
            !changes.is_empty()
        });
        shown
    }

    /// The items whose counts have arrived, if `shop` is newer than the update.
    ///
    /// Sales only lower a count. One that is at its old value, or below both, says little by itself, so it goes with the
    /// others of its file. Where those say nothing, one below both has arrived, since sold units must not come back.
    fn arrived_counts(&self, shop: &ShopItems) -> FxHashSet<String> {
        let evidence = |id: &String| {
            let change = stock_change(self.changes.get(id)?)?;
            let now = shop.get(shop.index.with_id(id)?).get(ShopField::Stock).count()?;
            let (old, new) = (change.old.count()?, change.new.count()?);
            Some(match now {
                _ if now > new => -2,
                _ if now > old => 2,
                _ if old == new => 0,
                _ if now == new => 1,
                _ if now == old => -1,
                _ => 0,
            })
        };
        let items: Vec<(&String, i64)> = self.counts.keys().filter_map(|id| Some((id, evidence(id)?))).collect();
        // A push arrives change by change.
        let of_file: i64 = if self.push.is_some() { 0 } else { items.iter().map(|(_, own)| own).sum() };
        let has_arrived = |own: i64| match own {
            -1 => of_file > 0,
            0 => of_file >= 0,
            _ => own > 0,
        };
        items.into_iter().filter(|(_, own)| has_arrived(*own)).map(|(id, _)| id.clone()).collect()
    }
}
