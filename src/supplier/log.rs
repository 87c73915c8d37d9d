//! A supplier's decisions, arranged so that a row finds its own.

use crate::{
    product::{Twins, fold_sku},
    store::{Decision, List, Logged, Outcome, Snapshot},
};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;
use std::collections::BTreeMap;

/// One decision on a row.
#[derive(Clone, Copy)]
pub(super) struct RowDecision<'a> {
    pub logged: &'a Logged,
    pub row: &'a Snapshot,
    pub outcome: &'a Outcome,
}

impl<'a> RowDecision<'a> {
    /// The item, if the decision accepts one.
    pub fn item(&self) -> Option<&'a Snapshot> {
        if let Outcome::Accept { item, .. } = self.outcome { Some(item) } else { None }
    }
}

/// Of a row's decisions, the newest first: the newest that says what the row is and still `fits` it, after all those
/// that were made since. Older ones are overruled.
pub(super) fn in_force<'a>(
    decisions: impl IntoIterator<Item = RowDecision<'a>>,
    fits: impl Fn(&RowDecision) -> bool,
) -> (SmallVec<RowDecision<'a>, 2>, Option<RowDecision<'a>>) {
    let mut since = SmallVec::new();
    for decision in decisions {
        if matches!(decision.outcome, Outcome::Accept { .. } | Outcome::New { .. } | Outcome::Ignore) && fits(&decision)
        {
            return (since, Some(decision));
        }
        since.push(decision);
    }
    (since, None)
}

#[derive(Default)]
pub(super) struct Log {
    /// By folded key, the oldest first.
    by_key: FxHashMap<String, SmallVec<Logged, 1>>,
    /// The shop's category for each of the supplier's.
    pub categories: BTreeMap<String, String>,
    /// The keys of rows that are not duplicates of each other.
    pub apart: Vec<[String; 2]>,
    /// The id of the newest delivery that a person has trusted.
    pub trusted_through: i64,
    /// Whether any row was said to supply a further item.
    pub has_further_items: bool,
}

impl Log {
    pub fn new(decisions: Vec<Logged>) -> Log {
        let mut log = Log::default();
        log.by_key.reserve(decisions.len());
        decisions.into_iter().for_each(|logged| log.add(logged));
        log
    }

    pub fn add(&mut self, logged: Logged) {
        match &logged.decision {
            Decision::Row { outcome, .. } => {
                self.has_further_items |= matches!(outcome, Outcome::Also { .. });
                self.by_key.entry(fold_sku(&logged.subject)).or_default().push(logged)
            }
            Decision::Category(ours) if ours.is_empty() => drop(self.categories.remove(&logged.subject)),
            Decision::Category(ours) => drop(self.categories.insert(logged.subject.clone(), ours.clone())),
            Decision::Apart(other) => self.apart.push([logged.subject.clone(), other.clone()]),
            Decision::Trust(delivery) => self.trusted_through = self.trusted_through.max(*delivery),
            Decision::Item { .. } | Decision::Retire => {}
        }
    }

    /// Forgets a batch's decisions on rows, and returns their folded keys.
    pub fn forget(&mut self, batch: i64) -> FxHashSet<String> {
        let mut keys = FxHashSet::default();
        for (key, decisions) in &mut self.by_key {
            if decisions.iter().any(|logged| logged.batch.id == batch) {
                decisions.retain(|logged| logged.batch.id != batch);
                keys.insert(key.clone());
            }
        }
        keys
    }

    pub fn is_empty(&self) -> bool {
        self.by_key.is_empty()
    }

    /// The decisions under a folded key, the newest first.
    pub fn on<'a>(&'a self, key: &str) -> impl Iterator<Item = RowDecision<'a>> + use<'a> {
        self.by_key.get(key).into_iter().flatten().rev().filter_map(|logged| match &logged.decision {
            Decision::Row { row, outcome } => Some(RowDecision { logged, row, outcome }),
            _ => None,
        })
    }

    /// The acceptance under a folded key that no later decision overrules, whatever has become of its row.
    pub fn mapping(&self, key: &str) -> Option<RowDecision<'_>> {
        let (since, ruling) = in_force(self.on(key), |_| true);
        let rejects = |later: &RowDecision, accepted: &Snapshot| matches!(later.outcome, Outcome::Reject { item } if item.id == accepted.id);
        ruling.filter(|ruling| ruling.item().is_some_and(|item| !since.iter().any(|later| rejects(later, item))))
    }

    pub fn keys(&self) -> impl Iterator<Item = &String> {
        self.by_key.keys()
    }

    /// The folded keys that have decisions and are not among `keys`.
    pub fn keys_outside(&self, keys: &[String]) -> Vec<&str> {
        if self.is_empty() {
            return Vec::new();
        }
        let listed: FxHashSet<String> = keys.iter().map(|key| fold_sku(key)).collect();
        self.keys().filter(|key| !listed.contains(*key)).map(String::as_str).collect()
    }

    /// An imported mapping holds for its row as that is first listed. Returns the decisions that this list completes.
    pub fn complete_from(&mut self, list: &List, twins: &Twins) -> Vec<Logged> {
        let lacks_row = |logged: &Logged| matches!(&logged.decision, Decision::Row { row, .. } if row.name.is_empty());
        let mut completed = Vec::new();
        if !self.by_key.values().flatten().any(lacks_row) {
            return completed;
        }
        for (at, (key, now)) in
            list.keys.iter().zip(&list.rows).enumerate().filter(|(_, (_, now))| !now.name.is_empty())
        {
            for logged in self.by_key.get_mut(&fold_sku(key)).into_iter().flatten().filter(|logged| lacks_row(logged)) {
                let Decision::Row { row, outcome } = &mut logged.decision else { continue };
                let pack = if let Outcome::Accept { pack, .. } = outcome { *pack } else { None };
                *row = Snapshot { is_imported: true, ..Snapshot::of_row(now, twins.get(&at).copied(), pack) };
                completed.push(logged.clone());
            }
        }
        completed
    }
}
