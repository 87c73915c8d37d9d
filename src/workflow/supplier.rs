//! A supplier's newest list, with every row's present standing.

use super::{
    Run,
    memory::Memory,
    standing::{Confirmation, Standing},
};
use crate::{
    error::{Error, Result, excerpt},
    index::Index,
    product::{Record, Verdict, fold_sku, row_keys},
    store::{List, ListInfo, Proposal, Store, SupplierInfo},
};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use std::sync::OnceLock;

/// A supplier's newest list and its decisions, as they stood when it was loaded.
pub struct Supplier {
    pub(super) info: SupplierInfo,
    pub(super) list: Option<ListInfo>,
    pub(super) run: Run,
    pub(super) confirmations: Vec<Option<Confirmation>>,
    pub(super) memory: Memory,
    proposals: Vec<Proposal>,
    /// The rows under each folded key and SKU.
    places: OnceLock<FxHashMap<String, smallvec::SmallVec<[usize; 1]>>>,
}

impl Supplier {
    /// Loads a supplier, and checks each of its decisions against the catalog in `index`.
    pub fn load(store: &Store, index: &Index, name: &str) -> Result<Supplier> {
        let (info, list, List { rows, keys, proposals }, decisions) = store.read(|| {
            let info = store.supplier(name)?;
            let list = store.lists(info.id)?.into_iter().next();
            let (content, decisions) =
                (list.as_ref().map(|list| store.list(list)).transpose()?, store.decisions(Some(info.id))?);
            Ok((info, list, content.unwrap_or_default(), decisions))
        })?;
        let (memory, run) = (Memory::new(decisions, &keys), Run { rows, keys, verdicts: Vec::new() });
        let mut supplier =
            Supplier { info, list, run, confirmations: Vec::new(), memory, proposals, places: OnceLock::new() };
        (supplier.run.verdicts, supplier.confirmations) =
            (0..supplier.proposals.len()).into_par_iter().map(|at| supplier.judge(index, at)).unzip();
        Ok(supplier)
    }

    /// Loads the supplier that is named, or else all.
    pub fn load_some(store: &Store, index: &Index, name: Option<&str>) -> Result<Vec<Supplier>> {
        let names = name.map_or_else(|| store.supplier_names(), |name| Ok(vec![name.to_owned()]))?;
        names.iter().map(|name| Supplier::load(store, index, name)).collect()
    }

    /// The name, as it was first written.
    pub fn name(&self) -> &str {
        &self.info.name
    }

    /// The rows of the newest list, with their verdicts.
    pub fn run(&self) -> &Run {
        &self.run
    }

    /// Whether the store has changed for this supplier since it was loaded.
    pub(crate) fn is_stale(&self, store: &Store) -> Result<bool> {
        Ok(store.supplier(&self.info.name)?.revision != self.info.revision)
    }

    pub(super) fn standing<'a>(&'a self, index: &'a Index, at: usize) -> Standing<'a> {
        Standing { index, memory: &self.memory, row: &self.run.rows[at], key: &self.run.keys[at] }
    }

    fn judge(&self, index: &Index, at: usize) -> (Verdict, Option<Confirmation>) {
        let standing = self.standing(index, at);
        standing.verdict(standing.settlement(), || standing.revive(&self.proposals[at]))
    }

    /// Judges again the rows whose folded keys have had a decision made or undone.
    pub(super) fn rejudge(&mut self, index: &Index, keys: &FxHashSet<String>) {
        let rows: Vec<usize> = keys.iter().filter_map(|key| self.places().get(key)).flatten().copied().collect();
        let judged: Vec<_> = rows.par_iter().map(|at| self.judge(index, *at)).collect();
        for (at, standing) in rows.into_iter().zip(judged) {
            (self.run.verdicts[at], self.confirmations[at]) = standing;
        }
    }

    fn places(&self) -> &FxHashMap<String, smallvec::SmallVec<[usize; 1]>> {
        self.places.get_or_init(|| {
            let mut places: FxHashMap<_, smallvec::SmallVec<_>> =
                FxHashMap::with_capacity_and_hasher(self.run.keys.len(), Default::default());
            for (at, (key, row)) in self.run.keys.iter().zip(&self.run.rows).enumerate() {
                let names = [Some(key), Some(&row.sku).filter(|sku| !sku.is_empty() && *sku != key)];
                names.into_iter().flatten().for_each(|name| places.entry(fold_sku(name)).or_default().push(at));
            }
            places
        })
    }

    /// The position of the row with this key, or with this SKU if only one has it. `None` if no row has either.
    pub(crate) fn position(&self, key: &str) -> Result<Option<usize>> {
        match self.places().get(&fold_sku(key)).map(|rows| &rows[..]) {
            Some(&[at]) => Ok(Some(at)),
            Some(rows) => {
                let keys: Vec<String> = rows
                    .iter()
                    .take(5)
                    .map(|at| format!("{} for {}", self.run.keys[*at], excerpt(&self.run.rows[*at].name)))
                    .collect();
                Err(Error::refused(
                    format!("{} rows have the SKU {}", rows.len(), excerpt(key)),
                    format!("Use a key: {}", keys.join(", ")),
                ))
            }
            None => Ok(None),
        }
    }

    pub(crate) fn find(&self, key: &str) -> Result<usize> {
        let missing = || {
            Error::refused(
                format!("{}'s list has no row {}", self.name(), excerpt(key)),
                "Use the key column of the match result",
            )
        };
        self.position(key)?.ok_or_else(missing)
    }

    /// Changes whenever the row, its verdict or its decisions do, so that a decision on an old view can be refused.
    pub(crate) fn stamp(&self, at: usize) -> String {
        let (row, verdict) = (&self.run.rows[at], &self.run.verdicts[at]);
        let last_decision = self.memory.of(row, &self.run.keys[at]).first().map(|ruled| ruled.stamp.id);
        let best = verdict.candidates.first().map(|best| (&best.id, &best.name));
        let seen =
            format!("{:?}", (row.full_name(), &row.barcode, row.price, row.cost, verdict.status, best, last_decision));
        format!("{:016x}", xxhash_rust::xxh3::xxh3_64(seen.as_bytes()))
    }

    pub(crate) fn stamp_of(&self, rows: &[usize]) -> String {
        let stamps: String = rows.par_iter().map(|at| self.run.keys[*at].clone() + &self.stamp(*at)).collect();
        format!("{:016x}", xxhash_rust::xxh3::xxh3_64(stamps.as_bytes()))
    }

    /// Those of `rows` that have no confirmed mapping, with their keys and in the shop's categories.
    pub(crate) fn unconfirmed(
        store: &Store,
        index: &Index,
        name: &str,
        rows: Vec<Record>,
    ) -> Result<Vec<(String, Record)>> {
        let keys = row_keys(&rows);
        let memory = Memory::new(store.decisions(Some(store.supplier(name)?.id))?, &keys);
        let is_open = |(key, row): &(String, Record)| {
            matches!(
                Standing { index, memory: &memory, row, key }.settlement(),
                super::standing::Settlement::Open { .. }
            )
        };
        Ok(keys
            .into_par_iter()
            .zip(rows)
            .filter(is_open)
            .map(|(key, row)| (key, memory.in_shop_category(row)))
            .collect())
    }
}
