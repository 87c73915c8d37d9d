//! Rows whose key does not tell the whole story: twins under one SKU, and rows that had another key before.

use super::log::Log;
use crate::{
    error::Result,
    identity::Change,
    product::{Gtin, Record, fold_sku, row_keys, title::plain_words},
    store::{FormerKeys, List, Logged, Snapshot},
};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

/// For the position of a row that shares its SKU and its name with others: how many they are in all.
pub(super) type Twins = FxHashMap<usize, u32>;

pub(super) fn twins(list: &List) -> Twins {
    let mut groups: FxHashMap<(String, String), Vec<usize>> = FxHashMap::default();
    for (at, (key, row)) in list.keys.iter().zip(&list.rows).enumerate() {
        if let Some((repeated, _)) = key.rsplit_once('~').filter(|_| key != row.sku.trim()) {
            groups.entry((fold_sku(repeated), plain_words(&row.full_name()))).or_default().push(at);
        }
    }
    let groups = groups.into_values().filter(|rows| rows.len() > 1);
    groups.flat_map(|rows| std::iter::repeat(rows.len() as u32).zip(rows).map(|(count, at)| (at, count))).collect()
}

/// What may lead from a row to its earlier self. [`Change`] has the last word.
#[derive(PartialEq, Eq, Hash)]
pub(super) enum Clue {
    Barcode(Gtin),
    Name(String),
}

pub(super) fn clues(barcode: &str, name: &str) -> impl Iterator<Item = Clue> + use<> {
    let by_name = Some(plain_words(name)).filter(|name| !name.is_empty()).map(Clue::Name);
    Gtin::parse_all(barcode).into_iter().map(Clue::Barcode).chain(by_name)
}

/// Only a row that is new in this list can take over from one that vanished. It then keeps that for good.
fn former_keys(rows: &[Record], keys: &[String], before: &List, log: &Log) -> FormerKeys {
    /// More vanished rows of one name than this cannot be told apart.
    const MOST_ALIKE: usize = 8;
    let vanished: FxHashSet<&str> = log.keys_outside(keys).into_iter().collect();
    if vanished.is_empty() {
        return FormerKeys::new();
    }
    let mut by_clue: FxHashMap<Clue, Vec<&str>> = FxHashMap::default();
    for (key, last) in vanished.iter().filter_map(|key| Some((*key, log.on(key).next()?))) {
        clues(&last.row.barcode, &last.row.name).for_each(|clue| by_clue.entry(clue).or_default().push(key));
    }
    let was_listed: FxHashMap<String, &String> = before.keys.iter().map(|key| (fold_sku(key), key)).collect();
    let search = |row: &Record| {
        let name = row.full_name();
        let found =
            clues(&row.barcode, &name).filter_map(|clue| by_clue.get(&clue)).filter(|keys| keys.len() <= MOST_ALIKE);
        let mut found: Vec<_> = found.flatten().filter_map(|key| Some((*key, log.on(key).next()?))).collect();
        found.retain(|(_, last)| last.row.change_to(row, None) <= Change::Reworded);
        found.sort_by_key(|(_, last)| -last.logged.id);
        found.dedup_by_key(|(key, _)| *key);
        let (mut own, renamed): (Vec<_>, Vec<_>) = found.into_iter().partition(|(_, last)| last.row.has_code_of(row));
        let just_gone: Vec<_> = renamed.iter().filter(|(key, _)| was_listed.contains_key(*key)).collect();
        match just_gone[..] {
            _ if !own.is_empty() => {}
            [] => own.extend(renamed.first()),
            [only] => own.push(*only),
            _ => {}
        }
        own.into_iter().map(|(key, _)| key.to_owned()).collect::<Vec<_>>()
    };
    let former = |(key, row): (&String, &Record)| {
        let mut former = match (was_listed.get(&fold_sku(key)), &before.former_keys) {
            (None, _) => search(row),
            (Some(key), Some(known)) => known.get(*key).cloned().unwrap_or_default(),
            // Store version 1 kept no record, so all that is known is which rows stood side by side.
            (Some(_), None) => search(row).into_iter().filter(|old| !was_listed.contains_key(old)).collect(),
        };
        former.retain(|old| vanished.contains(old.as_str()));
        (!former.is_empty()).then(|| (key.clone(), former))
    };
    keys.par_iter().zip(rows).filter_map(former).collect()
}

impl Snapshot {
    /// Whether the supplier's own code is what it was, and only the key that is made of it has changed: because the
    /// code is now repeated or no longer, or because the file is read better.
    pub(super) fn has_code_of(&self, row: &Record) -> bool {
        self.sku.is_empty() || [&row.sku, &row.mpn].into_iter().any(|code| fold_sku(code) == fold_sku(&self.sku))
    }
}

impl Log {
    /// `rows` as the list that follows `before`.
    pub(super) fn next_list(&self, rows: Vec<Record>, before: &List) -> List {
        let keys = row_keys(&rows);
        List { former_keys: Some(former_keys(&rows, &keys, before, self)), rows, keys }
    }

    /// Works out what store version 1 did not keep of a list, and returns the decisions that this completes.
    pub(super) fn bring_up_to_date(
        &mut self,
        list: &mut List,
        before: impl FnOnce() -> Result<Option<List>>,
    ) -> Result<Vec<Logged>> {
        if list.former_keys.is_some() {
            return Ok(Vec::new());
        }
        let completed = self.complete_from(list, &twins(list));
        list.former_keys = Some(former_keys(&list.rows, &list.keys, &before()?.unwrap_or_default(), self));
        Ok(completed)
    }
}
