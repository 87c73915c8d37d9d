//! What waits for a person, and what keeps each row from being ready to order.

use super::Supplier;
use crate::{
    identity::{Comparison, ConflictKind, ROW},
    product::{Status, lexicon::Kind, title::Title},
};
use rayon::prelude::*;
use serde::Serialize;
use std::fmt;

/// The first thing that keeps a row from being ready.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
pub(super) enum Blocker {
    #[strum(to_string = "unknown product")]
    UnknownProduct,
    #[strum(to_string = "no stock count")]
    NoStockCount,
    #[strum(to_string = "no cost")]
    NoCost,
    #[strum(to_string = "unsettled pack")]
    UnsettledPack,
}

/// The rows that are not ignored, each counted under the first thing that blocks it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Blockers {
    /// No confirmed mapping.
    pub unknown_product: usize,
    /// No number in stock.
    pub no_stock_count: usize,
    /// No cost.
    pub no_cost: usize,
    /// The row and its item state different packs, and nobody has given the factor.
    pub unsettled_pack: usize,
    /// Nothing blocks it.
    pub ready: usize,
}

impl fmt::Display for Blockers {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Blockers { unknown_product, no_stock_count, no_cost, unsettled_pack, ready } = self;
        write!(
            f,
            "{unknown_product} unknown product, {no_stock_count} no stock count, {no_cost} no cost, {unsettled_pack} unsettled pack, {ready} ready"
        )
    }
}

/// A supplier's rows, by where they stand.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Progress {
    /// The supplier.
    pub supplier: String,
    /// The file of its newest list.
    pub file: Option<String>,
    /// When that was recorded.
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
}

impl Progress {
    /// The rows that wait for a person.
    pub fn waiting(&self) -> usize {
        self.to_approve + self.review + self.incomplete
    }
}

impl Supplier {
    /// Counts the rows by where they stand.
    pub fn progress(&self) -> Progress {
        let (file, recorded_at) = self.list.as_ref().map(|list| (list.file.clone(), list.recorded_at.clone())).unzip();
        let mut progress = Progress {
            supplier: self.name().to_owned(),
            file,
            recorded_at,
            rows: self.run.rows.len(),
            ..Progress::default()
        };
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

    /// Counts the rows by what blocks them.
    pub fn blockers(&self) -> Blockers {
        let counted =
            (0..self.run.rows.len()).into_par_iter().filter(|at| self.run.verdicts[*at].status != Status::Ignored);
        let mut blockers = Blockers::default();
        for blocker in counted.map(|at| self.blocker(at)).collect::<Vec<_>>() {
            *match blocker {
                Some(Blocker::UnknownProduct) => &mut blockers.unknown_product,
                Some(Blocker::NoStockCount) => &mut blockers.no_stock_count,
                Some(Blocker::NoCost) => &mut blockers.no_cost,
                Some(Blocker::UnsettledPack) => &mut blockers.unsettled_pack,
                None => &mut blockers.ready,
            } += 1;
        }
        blockers
    }

    pub(super) fn blocker(&self, at: usize) -> Option<Blocker> {
        let (row, verdict) = (&self.run.rows[at], &self.run.verdicts[at]);
        if !verdict.confirmed || verdict.item().is_none() {
            Some(Blocker::UnknownProduct)
        } else if row.stock.and_then(|stock| stock.count()).is_none() {
            Some(Blocker::NoStockCount)
        } else if row.charged().is_none() {
            Some(Blocker::NoCost)
        } else {
            self.pack(at).is_none().then_some(Blocker::UnsettledPack)
        }
    }

    /// How many of its item a row is. `None` where their names state different packs and nobody has said.
    pub(super) fn pack(&self, at: usize) -> Option<u32> {
        self.confirmations[at].as_ref().and_then(|confirmation| confirmation.pack).or_else(|| {
            let (row, item) = (Title::of(&self.run.rows[at]), Title::of_text(&self.run.verdicts[at].item()?.name));
            let comparison = Comparison::of(row.view(), item.view());
            let is_of_packs = |clash, at: Option<u8>| match (clash, at) {
                (ConflictKind::Quantity, Some(at)) => row.tokens[usize::from(at)].kind() == Kind::Pack,
                (clash, _) => clash == ConflictKind::Pack,
            };
            (!comparison.conflicts.iter().any(|conflict| is_of_packs(conflict.kind, conflict.at[ROW]))).then_some(1)
        })
    }
}
