//! A supplier's lists and the decisions on them.
//!
//! The store keeps what the matcher proposed and, apart from that, a `log` of what people decided. A [`Supplier`]
//! lays the decisions over the proposals each time it is loaded, and `recheck`s each against today's row and catalog.

mod by_key;
mod categories;
mod changes;
mod decide;
mod further_items;
mod groups;
mod item_rules;
mod loans;
mod log;
mod model_questions;
mod next_list;
mod offers;
mod opinions;
mod propose;
mod queue;
mod recheck;
mod record;
mod row_check;
mod run;
mod sheet;
mod spot_check;
mod state;
mod status;
mod tables;
mod trust;

pub use crate::store::{Batch, Cause, Doubt, Grounds, ItemRule, Term};
pub use categories::CategoryMapping;
pub(crate) use categories::shop_categories;
pub use changes::{Change, ChangeKind};
pub use decide::Choice;
pub(crate) use decide::find_item;
pub(crate) use groups::{ForMany, Rows, Ticked};
pub(crate) use item_rules::{ItemRules, Wishes};
pub(crate) use loans::Loans;
pub(crate) use offers::Supply;
pub use opinions::Opinion;
pub use propose::Learned;
pub(crate) use record::Recorder;
pub use run::Run;
pub(crate) use sheet::Sheet;
pub use spot_check::{CheckedGroup, Estimate, Extent, Sampled, SpotCheck};
pub use status::{Blockers, Progress, Summary, Worth};
pub(crate) use tables::{MAPPING_HEADERS, OFFER_HEADERS};
pub use trust::DoubtedRow;

use crate::{
    config::Config,
    error::{Error, Result, excerpt},
    index::Index,
    pricing::SupplierTerms,
    product::{Record, Twins, Verdict, fold_sku, row_keys, twins},
    store::{FormerKeys, List, ListState, Missing, Opinions, Proposal, Recent, RowSource, Store, SupplierInfo},
};
use log::Log;
use rayon::prelude::*;
use row_check::RowCheck;
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;
use state::RowState;
use std::{
    path::PathBuf,
    sync::{Arc, OnceLock},
};
use xxhash_rust::xxh3::xxh3_64;

/// The shop's side of things, as a supplier needs it.
#[derive(Clone)]
pub(crate) struct Shop {
    pub store: PathBuf,
    pub index: Arc<Index>,
    pub config: Arc<Config>,
}

/// A supplier's newest list and its decisions, as they stood when it was loaded.
pub struct Supplier {
    shop: Shop,
    info: SupplierInfo,
    /// Whether the settings have a table for it.
    has_settings: bool,
    newest: Option<Recent>,
    state: ListState,
    run: Run,
    sources: Vec<RowSource>,
    missing: Missing,
    proposals: Vec<Proposal>,
    states: Vec<RowState>,
    opinions: Opinions,
    log: Log,
    twins: Twins,
    former_keys: FormerKeys,
    terms: SupplierTerms,
    item_rules: ItemRules,
    /// The rows under each folded key and SKU.
    places: OnceLock<FxHashMap<String, SmallVec<usize, 1>>>,
}

impl Supplier {
    /// Loads a supplier, and checks each of its decisions against the catalog.
    pub(crate) fn load(shop: &Shop, store: &Store, name: &str) -> Result<Supplier> {
        let mut supplier = store.read(|| {
            let info = store.supplier(name)?;
            let log = Log::new(store.decisions(Some(info.id))?);
            let newest = store.recent_deliveries(info.id)?.into_iter().next();
            let list = log.list_of(store, newest.as_ref())?;
            let proposals = newest.as_ref().map(|newest| store.proposals(newest.id, list.rows.len())).transpose()?;
            let supplier = Supplier::new(shop, store, info, (newest, list), log)?;
            Ok(Supplier { proposals: proposals.unwrap_or_default(), ..supplier })
        })?;
        supplier.judge_all();
        Ok(supplier)
    }

    /// Its rows have their states, and no verdicts yet.
    fn new(
        shop: &Shop,
        store: &Store,
        info: SupplierInfo,
        (newest, list): (Option<Recent>, List),
        log: Log,
    ) -> Result<Supplier> {
        let mut supplier = Supplier {
            terms: SupplierTerms::new(&shop.config, &info.name),
            item_rules: ItemRules::load(shop, store)?,
            opinions: store.opinions(info.id)?,
            twins: twins(&list.rows, &list.keys),
            former_keys: list.former_keys,
            sources: list.sources,
            missing: list.missing,
            state: list.state,
            has_settings: shop.config.find_supplier(&info.name).is_some(),
            run: Run { rows: list.rows, keys: list.keys, verdicts: Vec::new() },
            shop: shop.clone(),
            info,
            newest,
            proposals: Vec::new(),
            states: Vec::new(),
            log,
            places: OnceLock::new(),
        };
        supplier.states = supplier.positions().map(|at| supplier.check(at).state()).collect();
        Ok(supplier)
    }

    /// Frees it on another core, while this one reads the next supplier from the store.
    pub(crate) fn put_away(self) {
        rayon::spawn(move || drop(self));
    }

    /// The name, as it was first written.
    pub fn name(&self) -> &str {
        &self.info.name
    }

    /// The rows of the newest list, with their verdicts.
    pub fn run(&self) -> &Run {
        &self.run
    }

    /// The catalog that its rows were checked against.
    pub fn index(&self) -> &Index {
        &self.shop.index
    }

    pub(crate) fn id(&self) -> i64 {
        self.info.id
    }

    pub(crate) fn shared_index(&self) -> Arc<Index> {
        self.shop.index.clone()
    }

    pub(crate) fn had_terms(&self) -> bool {
        self.info.had_terms
    }

    /// Whether its lists, its decisions, the catalog or the settings have changed since it was loaded.
    pub(crate) fn is_stale(&self, shop: &Shop, store: &Store) -> Result<bool> {
        let now = store.supplier(&self.info.name)?;
        Ok(now.revision != self.info.revision
            || now.may_have_lost_a_loan() != self.info.may_have_lost_a_loan()
            || shop.index.build_id() != self.index().build_id()
            || shop.config.text != self.shop.config.text)
    }

    fn positions(&self) -> rayon::range::Iter<usize> {
        (0..self.run.rows.len()).into_par_iter()
    }

    fn check(&self, at: usize) -> RowCheck<'_> {
        let key = &self.run.keys[at];
        let (twins, former_keys) =
            (self.twins.get(&at).copied(), self.former_keys.get(key).map_or(&[][..], Vec::as_slice));
        RowCheck { index: self.index(), log: &self.log, row: &self.run.rows[at], key, twins, former_keys }
    }

    fn verdict_at(&self, at: usize, state: &RowState) -> Verdict {
        self.with_opinion(at, state, state.verdict(self.index(), || self.check(at).revive(&self.proposals[at])))
    }

    fn judge_all(&mut self) {
        self.run.verdicts = self.positions().map(|at| self.verdict_at(at, &self.states[at])).collect();
    }

    /// Judges again the rows whose folded keys have had a decision made or undone.
    fn rejudge(&mut self, keys: &FxHashSet<String>) {
        let heirs = self.former_keys.iter().filter(|(_, former)| former.iter().any(|key| keys.contains(key)));
        let keys = keys.iter().cloned().chain(heirs.map(|(key, _)| fold_sku(key)));
        let rows: Vec<usize> = keys.filter_map(|key| self.places().get(&key)).flatten().copied().collect();
        let judge = |&at: &usize| {
            let state = self.check(at).state();
            (self.verdict_at(at, &state), state)
        };
        for (judged, at) in rows.par_iter().map(judge).collect::<Vec<_>>().into_iter().zip(rows) {
            (self.run.verdicts[at], self.states[at]) = judged;
        }
    }

    fn places(&self) -> &FxHashMap<String, SmallVec<usize, 1>> {
        self.places.get_or_init(|| {
            let mut places: FxHashMap<_, SmallVec<_, _>> =
                FxHashMap::with_capacity_and_hasher(self.run.keys.len(), Default::default());
            for (at, (key, row)) in self.run.keys.iter().zip(&self.run.rows).enumerate() {
                let names = [Some(key), Some(&row.sku).filter(|sku| !sku.is_empty() && sku.trim() != key)];
                names.into_iter().flatten().for_each(|name| places.entry(fold_sku(name)).or_default().push(at));
            }
            places
        })
    }

    /// The position of the row with this key, or with this SKU if only one has it. `None` if no row has either.
    pub(crate) fn position(&self, key: &str) -> Result<Option<usize>> {
        const SHOWN: usize = 5;
        match self.places().get(&fold_sku(key)).map(|rows| &rows[..]) {
            Some(&[at]) => Ok(Some(at)),
            Some(rows) => {
                let label = |at: &usize| format!("{} for {}", self.run.keys[*at], excerpt(&self.run.rows[*at].name));
                let keys: Vec<String> = rows.iter().take(SHOWN).map(label).collect();
                let cause = format!("{} rows have the SKU {}", rows.len(), excerpt(key));
                Err(Error::refused(cause, format!("Use a key: {}", keys.join(", "))))
            }
            None => Ok(None),
        }
    }

    pub(crate) fn find(&self, key: &str) -> Result<usize> {
        self.position(key)?.ok_or_else(|| {
            Error::refused(
                format!("{}'s list has no row {}", self.name(), excerpt(key)),
                "Use the key column of the match result",
            )
        })
    }

    /// Changes whenever one of the rows, its verdict or its decisions do, so that a decision on an old view can be refused.
    pub(crate) fn fingerprint(&self, rows: &[usize]) -> String {
        let of_row = |&at: &usize| {
            let (row, verdict) = (&self.run.rows[at], &self.run.verdicts[at]);
            let last = self.check(at).decisions().first().map(|last| last.logged.id);
            let items: Vec<_> = verdict.candidates.iter().map(|item| (&item.id, &item.sku, &item.name)).collect();
            let seen = (&self.run.keys[at], row.full_name(), &row.barcode, row.price, row.cost, row.terms);
            xxh3_64(&serde_json::to_vec(&(seen, verdict.status, verdict.pack, items, last)).unwrap_or_default())
        };
        format!("{:016x}", xxh3_64(bytemuck::cast_slice(&rows.par_iter().map(of_row).collect::<Vec<u64>>())))
    }

    /// The same for a decision on one row, which names its item itself: what the matcher has learned does not change it.
    pub(crate) fn row_fingerprint(&self, at: usize) -> String {
        let (row, last) = (&self.run.rows[at], self.check(at).decisions().first().map(|last| last.logged.id));
        let seen = (&self.run.keys[at], row.full_name(), &row.barcode, row.price, row.cost, row.terms, last);
        format!("{:016x}", xxh3_64(&serde_json::to_vec(&(seen, self.index().build_id())).unwrap_or_default()))
    }

    /// Those of `rows` that no decision settles, with their keys and in the shop's categories.
    pub(crate) fn unsettled(self, rows: Vec<Record>) -> Result<Vec<(String, Record)>> {
        let (Run { rows: old, keys: old_keys, .. }, keys) = (self.run, row_keys(&rows));
        let before = List { rows: old, keys: old_keys, former_keys: self.former_keys, ..List::default() };
        let former_keys = next_list::Pairing::of_lists(&before, &rows, &keys, &self.log).former_keys(&keys, &self.log);
        let list = List { sources: vec![RowSource::default(); rows.len()], rows, keys, former_keys, ..List::default() };
        let next = Supplier::new(&self.shop, &Store::open(&self.shop.store)?, self.info, (None, list), self.log)?;
        let open = next.positions().filter(|at| next.states[*at].settled.is_none());
        Ok(open.map(|at| (next.run.keys[at].clone(), next.in_shop_category(at))).collect())
    }
}
