//! What waits for a person, and what keeps each row from being ready to order.

use super::{ItemRules, Shop, Supplier};
use crate::{
    error::Result,
    pricing::{Blocker, Offer},
    product::{Status, today},
    store::{Doubt, Store, SupplierInfo, from_json},
};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use std::fmt;

/// A catalog that lacks more than this share of the items that a supplier's rows name is another shop's.
const MOST_MISSING: f32 = 0.8;

/// The rows that are not ignored, each counted under the first thing that blocks it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Blockers {
    /// No confirmed mapping.
    pub unknown_product: usize,
    /// No number in stock.
    pub no_stock_count: usize,
    /// No cost.
    pub no_cost: usize,
    /// The row and its item state different packs, and nobody has given the factor.
    pub unsettled_pack: usize,
    /// The supplier has stopped selling it.
    pub discontinued: usize,
    /// No rate for its currency.
    pub no_rate: usize,
    /// It costs more than the shop sells it for.
    pub cost_above_price: usize,
    /// Its cost or its stock rests on a doubt about the list.
    pub in_doubt: usize,
    /// Nothing blocks it.
    pub ready: usize,
}

impl fmt::Display for Blockers {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        use Blocker::*;
        let usual = [
            (self.unknown_product, UnknownProduct),
            (self.no_stock_count, NoStockCount),
            (self.no_cost, NoCost),
            (self.unsettled_pack, UnsettledPack),
        ];
        let rare = [
            (self.discontinued, Discontinued),
            (self.no_rate, NoRate),
            (self.cost_above_price, CostAbovePrice),
            (self.in_doubt, InDoubt),
        ];
        for (count, blocker) in usual.into_iter().chain(rare.into_iter().filter(|(count, _)| *count > 0)) {
            write!(f, "{count} {blocker}, ")?;
        }
        write!(f, "{} ready", self.ready)
    }
}

/// A supplier's rows, by where they stand.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Progress {
    /// The supplier.
    pub supplier: String,
    /// The file of its newest list.
    pub file: Option<String>,
    /// When its newest file was recorded.
    pub recorded_at: Option<String>,
    /// All rows.
    pub rows: usize,
    /// Matched, and confirmed.
    pub confirmed: usize,
    /// Matched, and waiting for approval.
    pub to_approve: usize,
    /// Waiting for a decision.
    pub review: usize,
    /// Saying too little.
    pub incomplete: usize,
    /// Not in the catalog.
    pub new: usize,
    /// Left out.
    pub ignored: usize,
    /// Of those that wait, the rows that have only a new SKU.
    pub renamed: usize,
}

impl Progress {
    /// The rows that wait for a person.
    pub fn waiting(&self) -> usize {
        self.to_approve + self.review + self.incomplete
    }
}

/// All that `status` says about a supplier.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Summary {
    /// Its rows by where they stand.
    #[serde(flatten)]
    pub progress: Progress,
    /// The rows that wait for a decision or an approval.
    pub waiting: usize,
    /// Its rows by what blocks them.
    pub blockers: Blockers,
    /// Whether the catalog lacks nearly all the items that its rows were matched to, as another shop's would.
    pub catalog_is_foreign: bool,
    /// What is at stake in the rows that need a person.
    pub worth: Worth,
    /// What keeps its list from being acted on.
    pub doubts: Vec<Doubt>,
    /// Whether its offers count no more, so that nothing of it waits.
    pub is_retired: bool,
    /// Whether its newest file could not be recorded, which holds the items that it is chosen for.
    pub has_failed: bool,
}

/// For each kind of row that needs a person, the shop's prices of their items added up.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Worth {
    /// The rows to review.
    pub review: f64,
    /// The rows to approve.
    pub to_approve: f64,
    /// The rows that have only a new SKU.
    pub renamed: f64,
    /// The confirmed rows that rest on a doubt.
    pub in_doubt: f64,
    /// The rows without a settled pack.
    pub unsettled_pack: f64,
    /// The rows that cost more than the shop's price.
    pub cost_above_price: f64,
}

impl Summary {
    /// Whether anything needs a person.
    pub fn needs_a_person(&self) -> bool {
        self.has_failed || (!self.is_retired && self.waiting + self.blockers.cost_above_price + self.doubts.len() > 0)
    }

    /// The summary that was last kept, if nothing that it rests on has changed.
    pub(crate) fn kept(shop: &Shop, store: &Store, info: &SupplierInfo, rules: &ItemRules) -> Result<Option<Summary>> {
        let (basis, kept) = (basis(shop, store, info, rules)?, from_json::<(u64, Summary)>(&info.summary).ok());
        Ok(kept.filter(|(made_from, _)| *made_from == basis).map(|(_, summary)| summary))
    }
}

fn basis(shop: &Shop, store: &Store, info: &SupplierInfo, rules: &ItemRules) -> Result<u64> {
    let basis = (info.revision, store.catalog_revision()?, rules.releases(), shop.index.build_id(), &shop.config.text);
    let basis = (basis, info.may_have_lost_a_loan(), info.has_failed, info.had_terms);
    Ok(xxhash_rust::xxh3::xxh3_64(format!("{} {basis:?} {}", env!("CARGO_PKG_VERSION"), today()).as_bytes()))
}

impl Offer {
    /// The first thing that keeps it from being ordered.
    pub(super) fn first_blocker(&self) -> Option<Blocker> {
        let lacks_count = self.stock.and_then(|stock| stock.count()).is_none();
        match self.blocker {
            None | Some(Blocker::NoCost) if lacks_count && self.pack.is_some() => Some(Blocker::NoStockCount),
            blocker => blocker,
        }
    }
}

impl Supplier {
    /// Counts the rows by where they stand.
    pub fn progress(&self) -> Progress {
        let (file, recorded_at) =
            self.newest.as_ref().map(|newest| (self.state.file.clone(), newest.recorded_at.clone())).unzip();
        let (supplier, rows, renamed) = (self.name().to_owned(), self.run.rows.len(), self.renamed_rows().len());
        let mut progress = Progress { supplier, file, recorded_at, rows, renamed, ..Progress::default() };
        for verdict in &self.run.verdicts {
            *match verdict.status {
                Status::Matched if verdict.confirmed => &mut progress.confirmed,
                Status::Matched => &mut progress.to_approve,
                Status::Review => &mut progress.review,
                Status::Incomplete => &mut progress.incomplete,
                Status::New => &mut progress.new,
                Status::Ignored => &mut progress.ignored,
            } += 1;
        }
        progress
    }

    /// The first thing that blocks the row at a position.
    pub(super) fn blocker(&self, at: usize) -> Option<Blocker> {
        let Some(mapping) = self.states[at].mapping() else { return Some(Blocker::UnknownProduct) };
        self.blocker_of(at, &self.offer_of(at, Some(mapping.item), mapping.pack))
    }

    pub(super) fn blocker_of(&self, at: usize, offer: &Offer) -> Option<Blocker> {
        if self.doubts_stock(at) { Some(Blocker::InDoubt) } else { offer.first_blocker() }
    }

    /// Counts the rows by what blocks them.
    pub fn blockers(&self) -> Blockers {
        self.count_blockers(&self.all_blockers())
    }

    /// Whether the row at a position is confirmed, and blocked until a person looks.
    pub(crate) fn needs_a_look(&self, at: usize) -> bool {
        self.blocker(at).is_some_and(|blocker| blocker.needs_a_look())
    }

    fn all_blockers(&self) -> Vec<Option<Blocker>> {
        self.positions().map(|at| self.blocker(at)).collect()
    }

    fn worth(&self, blockers: &[Option<Blocker>]) -> Worth {
        let mut worth = Worth::default();
        for ((verdict, state), blocker) in self.run.verdicts.iter().zip(&self.states).zip(blockers) {
            let sum = match (verdict.status, blocker) {
                (_, Some(Blocker::CostAbovePrice)) => &mut worth.cost_above_price,
                (_, Some(Blocker::InDoubt)) => &mut worth.in_doubt,
                (_, Some(Blocker::UnsettledPack)) => &mut worth.unsettled_pack,
                (Status::Review, _) => &mut worth.review,
                (Status::Matched, _) if !verdict.confirmed => &mut worth.to_approve,
                _ => continue,
            };
            let item = verdict.candidates.first().and_then(|first| self.index().with_id(&first.id));
            let price = item.map_or(0.0, |item| f64::from(self.index().price(item)).round());
            *sum += price;
            worth.renamed += if state.earlier.is_some_and(|earlier| earlier.is_renamed) { price } else { 0.0 };
        }
        worth
    }

    fn count_blockers(&self, all: &[Option<Blocker>]) -> Blockers {
        let mut blockers = Blockers::default();
        for (blocker, _) in all.iter().zip(&self.run.verdicts).filter(|(_, verdict)| verdict.status != Status::Ignored)
        {
            *match blocker {
                Some(Blocker::UnknownProduct) => &mut blockers.unknown_product,
                Some(Blocker::NoStockCount) => &mut blockers.no_stock_count,
                Some(Blocker::NoCost) => &mut blockers.no_cost,
                Some(Blocker::UnsettledPack) => &mut blockers.unsettled_pack,
                Some(Blocker::Discontinued) => &mut blockers.discontinued,
                Some(Blocker::NoRate) => &mut blockers.no_rate,
                Some(Blocker::CostAbovePrice) => &mut blockers.cost_above_price,
                Some(Blocker::InDoubt) => &mut blockers.in_doubt,
                None => &mut blockers.ready,
            } += 1;
        }
        blockers
    }

    /// Whether the catalog lacks nearly all the items that its rows were confirmed as, or else matched to.
    pub(crate) fn has_foreign_catalog(&self) -> bool {
        let count = |passes: &dyn Fn(usize) -> bool| (0..self.states.len()).filter(|at| passes(*at)).count();
        let (mut missing, mut all) =
            (count(&|at| self.states[at].has_lost_item), count(&|at| self.states[at].mapping().is_some()));
        all += missing;
        if all == 0 {
            all = count(&|at| self.proposals[at].status == Status::Matched && self.check(at).decisions().is_empty());
            missing = all.saturating_sub(count(&|at| self.run.verdicts[at].item().is_some()));
        }
        missing > 1 && missing as f32 > MOST_MISSING * all as f32
    }

    /// Counts everything, and keeps the counts so that `status` need not load the list.
    pub(crate) fn summarize(&self, store: &Store) -> Result<Summary> {
        if let Some(kept) = Summary::kept(&self.shop, store, &self.info, &self.item_rules)? {
            return Ok(kept);
        }
        let (progress, all) = (self.progress(), self.all_blockers());
        let summary = Summary {
            waiting: if self.is_retired() { 0 } else { progress.waiting() },
            doubts: self.doubts(),
            is_retired: self.is_retired(),
            has_failed: self.has_failed(),
            progress,
            blockers: self.count_blockers(&all),
            worth: self.worth(&all),
            catalog_is_foreign: self.has_foreign_catalog(),
        };
        store.keep_summary(self.info.id, &(basis(&self.shop, store, &self.info, &self.item_rules)?, &summary));
        Ok(summary)
    }
}
