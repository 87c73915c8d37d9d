//! A supplier's decisions, arranged so that a row finds its own.

use super::difference;
use crate::{
    product::{Gtin, Record, fold_sku, title::plain_words},
    store::{Decision, Likeness, Ruling, Stamped},
};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;
use std::collections::BTreeMap;

/// One decision on a row.
#[derive(Clone, Copy)]
pub(super) struct Ruled<'a> {
    pub stamp: &'a Stamped,
    pub row: &'a Likeness,
    pub ruling: &'a Ruling,
}

impl Ruled<'_> {
    /// Whether it was made for this product, and not for another under the same key.
    pub fn fits(&self, row: &Record) -> bool {
        !difference([&self.row.name, &row.full_name()], [&self.row.barcode, &row.barcode])
    }
}

/// What identifies a row whose key has changed.
#[derive(PartialEq, Eq, Hash)]
enum Trace {
    /// A SKU that the supplier started or stopped repeating, which changes the key's suffix.
    Sku(String),
    Barcode(Gtin),
    Name(String),
}

#[derive(Default)]
pub(super) struct Memory {
    /// By folded key, the oldest first.
    by_key: FxHashMap<String, SmallVec<[Stamped; 1]>>,
    /// The keys that have decisions and are not in the list.
    vanished: FxHashMap<Trace, String>,
    /// The shop's category for each of the supplier's.
    pub categories: BTreeMap<String, String>,
    /// The keys of rows that are not duplicates of each other.
    pub apart: Vec<[String; 2]>,
}

impl Memory {
    pub fn new(decisions: Vec<Stamped>, keys: &[String]) -> Memory {
        let mut memory = Memory::default();
        memory.by_key.reserve(decisions.len());
        decisions.into_iter().for_each(|stamped| memory.add(stamped));
        let listed: FxHashSet<String> =
            keys.iter().filter(|_| !memory.by_key.is_empty()).map(|key| fold_sku(key)).collect();
        let mut gone: Vec<(&String, Ruled)> = memory
            .by_key
            .keys()
            .filter(|key| !listed.contains(*key))
            .flat_map(|key| memory.on(key).map(move |ruled| (key, ruled)))
            .collect();
        gone.sort_by_key(|(_, ruled)| ruled.stamp.id);
        let traced = gone.iter().flat_map(|(key, Ruled { row, .. })| {
            traces(&row.sku, &row.barcode, &row.name).map(|trace| (trace, (*key).clone()))
        });
        memory.vanished = traced.collect();
        memory
    }

    pub fn add(&mut self, stamped: Stamped) {
        match &stamped.decision {
            Decision::Row { .. } => self.by_key.entry(fold_sku(&stamped.subject)).or_default().push(stamped),
            Decision::Category(ours) => drop(self.categories.insert(stamped.subject.clone(), ours.clone())),
            Decision::Apart(other) => self.apart.push([stamped.subject.clone(), other.clone()]),
        }
    }

    /// Forgets a batch's decisions on rows, and returns their folded keys.
    pub fn forget(&mut self, batch: i64) -> FxHashSet<String> {
        let mut keys = FxHashSet::default();
        for (key, decisions) in
            self.by_key.iter_mut().filter(|(_, decisions)| decisions.iter().any(|stamped| stamped.batch.id == batch))
        {
            decisions.retain(|stamped| stamped.batch.id != batch);
            keys.insert(key.clone());
        }
        keys
    }

    /// The decisions under a folded key, the newest first.
    pub fn on<'a>(&'a self, key: &str) -> impl Iterator<Item = Ruled<'a>> + use<'a> {
        self.by_key.get(key).into_iter().flatten().rev().filter_map(|stamp| match &stamp.decision {
            Decision::Row { row, ruling } => Some(Ruled { stamp, row, ruling }),
            _ => None,
        })
    }

    pub fn keys(&self) -> impl Iterator<Item = &String> {
        self.by_key.keys()
    }

    /// The decisions that count for a row, the newest first: those under its key, and under its SKU's other suffix.
    pub fn of(&self, row: &Record, key: &str) -> SmallVec<[Ruled<'_>; 2]> {
        let mut rulings: SmallVec<[Ruled; 2]> =
            if self.by_key.is_empty() { return SmallVec::new() } else { self.on(&fold_sku(key)).collect() };
        if !self.vanished.is_empty()
            && let Some(old_key) = self.vanished.get(&sku_trace(&row.sku, &row.full_name()))
        {
            rulings.extend(self.on(old_key));
            rulings.sort_by_key(|ruled| -ruled.stamp.id);
        }
        rulings
    }

    /// The decisions, the newest first, on a vanished row that had this row's barcode or name.
    pub fn predecessor(&self, row: &Record) -> impl Iterator<Item = Ruled<'_>> + use<'_> {
        let find = || traces("", &row.barcode, &row.full_name()).find_map(|trace| self.vanished.get(&trace));
        (!self.vanished.is_empty()).then(find).flatten().into_iter().flat_map(|old_key| self.on(old_key))
    }
}

fn sku_trace(sku: &str, name: &str) -> Trace {
    Trace::Sku(format!("{}\n{}", fold_sku(sku), plain_words(name)))
}

fn traces(sku: &str, barcode: &str, name: &str) -> impl Iterator<Item = Trace> + use<> {
    let by_sku = (!sku.is_empty()).then(|| sku_trace(sku, name));
    let by_name = Some(plain_words(name)).filter(|name| !name.is_empty()).map(Trace::Name);
    by_sku.into_iter().chain(Gtin::parse_all(barcode).into_iter().map(Trace::Barcode)).chain(by_name)
}
