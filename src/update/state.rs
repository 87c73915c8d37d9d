//! What is known of the shop beyond what it last showed.
//!
//! An update is pending until a newer export shows its fate, or a person says it. Meanwhile the shop may have either
//! value of each of its changes, and nothing here picks one.

use super::line::Line;
use crate::{
    shop::{Change, ShopField, ShopItems},
};
use jiff::Timestamp;
use rust_decimal::Decimal;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use std::path::PathBuf;

/// Items are named by their ids.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct ShopState {
    /// Where the last plan went.
    pub folder: PathBuf,
    pub fingerprint: String,
    /// The updates that the export is too old to show, the oldest first.
    updates: Vec<SentUpdate>,
    /// The costs, where the shop shows none.
    costs: FxHashMap<String, Decimal>,
    /// Names the supplier's count that was last applied.
    counts: FxHashMap<String, u64>,
    /// The id of the release that an update has used, and whether it is spent.
    releases: FxHashMap<String, (i64, bool)>,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct SentUpdate {
    made_at: Timestamp,
    /// The dates of the export that it was made from, which shows nothing of it even if it is dated ahead.
    made_from: [Timestamp; 2],
    /// When a person said that it is in the shop.
    imported_at: Option<Timestamp>,
    changes: FxHashMap<String, Vec<Change>>,
    counts: FxHashMap<String, u64>,
}

/// The share of one item.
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
        for update in &mut self.updates {
            let dates = shop.dates;
            let is_newer = [0, 1].map(|at| dates[at] >= update.made_at && dates[at] != update.made_from[at]);
            if is_newer[1] {
                let applied = update.applied_counts(shop);
                self.counts.extend(update.counts.drain().filter(|(id, _)| applied.contains(id)));
            }
            update.changes.retain(|id, changes| {
                let Some(item) = shop.index.with_id(id) else { return false };
                let item = &mut shop.items[item as usize];
                changes.retain(|change| {
                    let at = usize::from(change.field == ShopField::Stock);
                    // An export from between an update and the word of its import may still show the old value.
                    let is_early = update.imported_at > Some(dates[at]) && item.get(change.field) == change.old;
                    !is_newer[at] || is_early
                });
                if update.imported_at.is_some() {
                    changes.iter().for_each(|change| item.set(change.field, change.new));
                }
                !changes.is_empty()
            });
        }
        self.updates.retain(|update| !update.changes.is_empty());
    }

    pub(super) fn pending(&self, id: &str) -> impl Iterator<Item = Change> {
        let pending = self.updates.iter().filter(|update| update.imported_at.is_none());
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

    /// Notes a plan's changes as pending.
    pub(super) fn note_update<'a>(
        &mut self,
        lines: impl Iterator<Item = (&'a str, &'a Line)>,
        made_at: Timestamp,
        made_from: [Timestamp; 2],
    ) {
        let mut update = SentUpdate { made_at, made_from, ..SentUpdate::default() };
        for (id, line) in lines.filter(|(_, line)| !line.changes.is_empty()) {
            update.changes.insert(id.to_owned(), line.changes.clone());
            if let (Some(count), Some(_)) = (line.count, line.written.stock) {
                update.counts.insert(id.to_owned(), count);
            }
        }
        if !update.changes.is_empty() {
            for earlier in self.updates.iter_mut().filter(|earlier| earlier.imported_at.is_none()) {
                earlier.give_way_to(&update, |old, new| (old.field, old.new) == (new.field, new.new));
            }
            self.updates.retain(|update| !update.changes.is_empty());
            self.updates.push(update);
        }
    }

    /// When the last update was made, if its fate is not known.
    pub fn pending_since(&self) -> Option<Timestamp> {
        self.updates.last().filter(|update| update.imported_at.is_none()).map(|update| update.made_at)
    }

    /// Takes the last update to be in the shop. Returns the number of its items.
    pub fn note_imported(&mut self, now: Timestamp) -> usize {
        let Some(mut last) = self.updates.pop_if(|update| update.imported_at.is_none()) else { return 0 };
        for earlier in self.updates.iter_mut().filter(|earlier| earlier.imported_at.is_none()) {
            earlier.give_way_to(&last, |old, new| old.field == new.field);
        }
        self.counts.extend(last.counts.drain());
        last.changes.keys().for_each(|id| self.spend_release(id));
        last.imported_at = Some(now);
        let items = last.changes.len();
        self.updates.push(last);
        items
    }

    /// Takes the shop to be as its export shows it. Returns the number of updates that are not in it.
    pub fn note_not_imported(&mut self) -> usize {
        let updates = std::mem::take(&mut self.updates);
        for (id, changes) in updates.iter().filter(|update| update.imported_at.is_some()).flat_map(|update| &update.changes) {
            if changes.iter().any(|change| change.field == ShopField::Stock) {
                self.counts.remove(id);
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

impl SentUpdate {
    fn give_way_to(&mut self, later: &SentUpdate, is_replaced: fn(&Change, &Change) -> bool) {
        self.changes.retain(|id, changes| {
            let later = later.changes.get(id).map_or(&[][..], Vec::as_slice);
            changes.retain(|old| !later.iter().any(|new| is_replaced(old, new)));
            if changes.iter().all(|change| change.field != ShopField::Stock) {
                self.counts.remove(id);
            }
            !changes.is_empty()
        });
    }

    /// The items whose counts a newer export shows to have arrived.
    ///
    /// Sales only lower a count. One that has fallen below both its old and its new value says nothing by itself, so it
    /// goes with the others of its file. Failing that it counts as arrived, since sold units must not come back.
    fn applied_counts(&self, shop: &ShopItems) -> rustc_hash::FxHashSet<String> {
        let counts = |id: &String| {
            let change = self.changes.get(id)?.iter().find(|change| change.field == ShopField::Stock)?;
            let now = shop.get(shop.index.with_id(id)?).get(ShopField::Stock);
            Some([change.old.count()?, change.new.count()?, now.count()?])
        };
        let evidence = |[old, new, now]: [i64; 3]| match now {
            _ if now > new => -2,
            _ if now > old => 2,
            _ if old == new => 0,
            _ if now == new => 1,
            _ if now == old => -1,
            _ => 0,
        };
        let items: Vec<(&String, [i64; 3])> = self.counts.keys().filter_map(|id| Some((id, counts(id)?))).collect();
        let of_file: i64 = items.iter().map(|(_, counts)| evidence(*counts)).sum();
        let is_applied = |counts: [i64; 3]| match evidence(counts) {
            -1 => of_file > 0,
            0 => of_file >= 0,
            own => own > 0,
        };
        items.into_iter().filter(|(_, counts)| is_applied(*counts)).map(|(id, _)| id.clone()).collect()
    }
}
