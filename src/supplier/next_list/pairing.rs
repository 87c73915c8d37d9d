//! Which of the earlier rows each of today's is.

use crate::{
    identity::Change,
    product::{Gtin, Record, fold_sku, title::plain_words},
    store::{FormerKeys, List, Snapshot},
    supplier::log::Log,
};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

/// More vanished rows of one name than this cannot be told apart.
const MOST_ALIKE: usize = 8;

/// A row is the one with its key. A row with a new key is the vanished one that its SKU, barcode or name leads to.
pub(in crate::supplier) struct Pairing<'a> {
    pub before: &'a List,
    /// For each row. There are several where the supplier's own code stood on several rows.
    earlier: Vec<SmallVec<Earlier<'a>, 1>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Earlier<'a> {
    /// At this position in the list before.
    Listed(usize),
    /// It left an older list, and has decisions under this folded key.
    Decided(&'a str),
}

/// What may lead from a row to its earlier self. [`Change`] has the last word.
#[derive(PartialEq, Eq, Hash)]
enum Clue {
    Sku(String),
    Barcode(Gtin),
    Name(String),
}

fn clues(sku: &str, barcode: &str, name: &str) -> impl Iterator<Item = Clue> + use<> {
    let by_sku = (!sku.trim().is_empty()).then(|| Clue::Sku(fold_sku(sku)));
    let by_name = Some(plain_words(name)).filter(|name| !name.is_empty()).map(Clue::Name);
    Gtin::parse_all(barcode).into_iter().map(Clue::Barcode).chain(by_sku).chain(by_name)
}

impl<'a> Pairing<'a> {
    /// For a whole list, in which a row may have a new code.
    pub fn of_lists(before: &'a List, rows: &[Record], keys: &[String], log: &'a Log) -> Pairing<'a> {
        Pairing::new(before, rows, keys, Some(log))
    }

    /// For a file that names only some rows. A new code there is a new row, since the old one has not vanished.
    pub fn of_some(before: &'a List, rows: &[Record], keys: &[String]) -> Pairing<'a> {
        Pairing::new(before, rows, keys, None)
    }

    fn new(before: &'a List, rows: &[Record], keys: &[String], log: Option<&'a Log>) -> Pairing<'a> {
        if before.keys == keys {
            return Pairing { before, earlier: (0..keys.len()).map(|at| [Earlier::Listed(at)].into()).collect() };
        }
        let mut vanished: FxHashMap<String, usize> = before.keys.iter().map(|key| fold_sku(key)).zip(0..).collect();
        let by_key = |key: &String| vanished.remove(&fold_sku(key)).map(Earlier::Listed).into_iter().collect();
        let mut earlier: Vec<SmallVec<_, _>> = keys.iter().map(by_key).collect();
        if earlier.iter().all(|found| !found.is_empty()) {
            return Pairing { before, earlier };
        }
        let mut long_gone = log.map(|log| log.keys_outside(keys)).unwrap_or_default();
        long_gone.retain(|key| !vanished.contains_key(*key));
        let mut decided: Vec<_> = long_gone.into_iter().filter_map(|key| Some((key, log?.on(key).next()?))).collect();
        decided.sort_by_key(|(_, last)| -last.logged.id);
        let mut listed: Vec<usize> = vanished.into_values().collect();
        listed.sort_unstable();
        let listed =
            listed.into_par_iter().map(|at| (Earlier::Listed(at), Snapshot::of_row(&before.rows[at], None, None)));
        let mut gone: Vec<(Earlier, Snapshot)> = listed.collect();
        gone.extend(decided.into_iter().map(|(key, last)| (Earlier::Decided(key), last.row.clone())));
        let search = Search::among(gone, log.is_some());
        let unpaired = earlier.par_iter_mut().zip(rows).filter(|(found, _)| found.is_empty());
        unpaired.for_each(|(found, row)| *found = search.earlier_selves(row));
        Pairing { before, earlier }
    }

    /// The positions in the list before of what a row was.
    pub fn all(&self, at: usize) -> impl Iterator<Item = usize> {
        self.earlier[at].iter().filter_map(|earlier| if let Earlier::Listed(at) = earlier { Some(*at) } else { None })
    }

    /// That position, if there is just one.
    pub fn one(&self, at: usize) -> Option<usize> {
        let mut all = self.all(at);
        match (all.next(), all.next()) {
            (only, None) => only,
            _ => None,
        }
    }

    /// That position, unless the key now names plainly another product.
    pub fn same_product(&self, at: usize, row: &Record) -> Option<usize> {
        self.one(at).filter(|earlier| {
            let old = &self.before.rows[*earlier];
            (old.name == row.name && old.barcode == row.barcode)
                || Snapshot::of_row(old, None, None).change_to(row, None) != Change::Other
        })
    }

    /// The positions in the list before of the rows that no row is.
    pub fn gone(&self) -> Vec<usize> {
        let mut is_gone = vec![true; self.before.rows.len()];
        (0..self.earlier.len()).flat_map(|at| self.all(at)).for_each(|at| is_gone[at] = false);
        (0..is_gone.len()).filter(|at| is_gone[*at]).collect()
    }

    /// A row keeps the keys of its earlier selves for good, as far as they have decisions and name no row.
    pub fn former_keys(&self, keys: &[String], log: &Log) -> FormerKeys {
        let vanished: FxHashSet<&str> = log.keys_outside(keys).into_iter().collect();
        if vanished.is_empty() {
            return FormerKeys::new();
        }
        let former = |(key, earlier): (&String, &SmallVec<Earlier, 1>)| {
            let mut former = Vec::new();
            for earlier in earlier {
                match *earlier {
                    Earlier::Decided(key) => former.push(key.to_owned()),
                    Earlier::Listed(at) => {
                        let key = &self.before.keys[at];
                        former.push(fold_sku(key));
                        former.extend(self.before.former_keys.get(key).into_iter().flatten().cloned());
                    }
                }
            }
            former.retain(|old| vanished.contains(old.as_str()));
            (!former.is_empty()).then(|| (key.clone(), former))
        };
        keys.par_iter().zip(&self.earlier).filter_map(former).collect()
    }
}

/// The vanished rows, by their clues.
struct Search<'a> {
    gone: Vec<(Earlier<'a>, Snapshot)>,
    by_clue: FxHashMap<Clue, Vec<usize>>,
    codes_may_change: bool,
}

impl<'a> Search<'a> {
    fn among(gone: Vec<(Earlier<'a>, Snapshot)>, codes_may_change: bool) -> Search<'a> {
        let all: Vec<Vec<Clue>> =
            gone.par_iter().map(|(_, row)| clues(&row.sku, &row.barcode, &row.name).collect()).collect();
        let mut by_clue: FxHashMap<Clue, Vec<usize>> = FxHashMap::default();
        for (at, clues) in all.into_iter().enumerate() {
            clues.into_iter().for_each(|clue| by_clue.entry(clue).or_default().push(at));
        }
        Search { gone, by_clue, codes_may_change }
    }

    fn earlier_selves(&self, row: &Record) -> SmallVec<Earlier<'a>, 1> {
        if self.gone.is_empty() {
            return SmallVec::new();
        }
        let found = clues(&row.sku, &row.barcode, &row.full_name()).filter_map(|clue| self.by_clue.get(&clue));
        let mut found: Vec<usize> = found.filter(|rows| rows.len() <= MOST_ALIKE).flatten().copied().collect();
        found.sort_unstable();
        found.dedup();
        let found = found.into_iter().map(|at| &self.gone[at]);
        let (own, renamed): (Vec<_>, Vec<_>) = found
            .filter(|(_, then)| then.change_to(row, None) <= Change::Reworded)
            .partition(|(_, then)| then.has_code_of(row));
        if !own.is_empty() || !(self.codes_may_change || row.sku.is_empty()) {
            return own.into_iter().map(|(earlier, _)| *earlier).collect();
        }
        // Those that have only just vanished come first, and of the others the one that was decided last.
        match renamed[..] {
            [] | [(Earlier::Listed(_), _), (Earlier::Listed(_), _), ..] => SmallVec::new(),
            [(first, _), ..] => [*first].into(),
        }
    }
}
