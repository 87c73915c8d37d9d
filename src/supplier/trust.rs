//! The doubts about a supplier's list, and a person's word on the supplier as a whole.

use super::Supplier;
use crate::{
    error::{Error, Fix, Result},
    product::{MatchType, Money, Pack, Record, Stock, fold_sku},
    store::{Batch, Cause, Decision, Doubt},
};
use jiff::Timestamp;
use rayon::prelude::*;

/// Of more rows with one SKU, only so many are compared with each.
const MOST_COMPARED: usize = 64;

/// A row that rests on a doubt. Each value stands as it was last trusted, and then as it is read now.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct DoubtedRow {
    /// Its key.
    pub key: String,
    /// Its name.
    pub name: String,
    /// The list lacks it now.
    pub is_gone: bool,
    /// What one piece costs.
    pub cost: [Option<Money>; 2],
    /// The stock.
    pub stock: [Option<Stock>; 2],
}

impl Supplier {
    /// The rows that rest on a doubt: first those that read differently now or are gone.
    pub fn doubted_rows(&self) -> Vec<DoubtedRow> {
        let listed = |at: usize| {
            let offers = [&self.trusted_row(at), &self.run.rows[at]].map(|row| self.terms.offer(row, None));
            let (key, name) = (self.run.keys[at].clone(), self.run.rows[at].full_name().into_owned());
            let (cost, stock) = (offers.each_ref().map(|offer| offer.cost), offers.each_ref().map(|offer| offer.stock));
            DoubtedRow { key, name, is_gone: false, cost, stock }
        };
        let mut rows: Vec<DoubtedRow> =
            self.positions().filter(|at| self.doubts_cost(*at) || self.doubts_stock(*at)).map(listed).collect();
        rows.extend(self.missing.iter().map(|(key, row)| {
            let (offer, name) = (self.terms.offer(row, None), row.full_name().into_owned());
            let key = if row.sku.is_empty() { key } else { &row.sku }.clone();
            DoubtedRow { key, name, is_gone: true, cost: [offer.cost, None], stock: [offer.stock, None] }
        }));
        rows.sort_by_key(|row| row.cost[0] == row.cost[1] && row.stock[0] == row.stock[1]);
        rows
    }

    /// What keeps its list from being acted on, until a person clears it or a later file disproves it.
    pub fn doubts(&self) -> Vec<Doubt> {
        if self.is_retired() {
            return Vec::new();
        }
        let several: Vec<usize> = self.positions().filter(|at| self.has_several_costs(*at)).collect();
        let mut skus: Vec<&str> = several.iter().map(|at| self.run.rows[*at].sku.as_str()).collect();
        skus.sort_unstable();
        skus.dedup();
        let causes = [
            skus.first().map(|sku| Cause::SeveralCosts(skus.len(), (*sku).to_owned())),
            self.has_lost_settings().then_some(Cause::SettingsGone),
        ];
        let todays = causes.into_iter().flatten().map(|cause| Doubt { file: self.state.file.clone(), cause });
        self.state.doubts.iter().cloned().chain(todays).collect()
    }

    /// Says that its newest files are right, which clears the doubts about them.
    pub fn trust(mut self, by: &str) -> Result<Batch> {
        let doubts = self.doubts();
        let (Some(newest), Some(doubt)) =
            (&self.newest, doubts.iter().find(|doubt| doubt.cause != Cause::SettingsGone))
        else {
            return Err(match doubts.first() {
                Some(doubt) => Error::refused(doubt, doubt.fix(self.name())),
                None => Error::refused(format!("nothing about {} is in doubt", self.name()), "Nothing was changed"),
            });
        };
        let decision = (String::new(), Decision::Trust(newest.id));
        self.commit(by, &format!("trusted {}", doubt.file), vec![decision])
    }

    /// Says that its offers count no more. Its lists and decisions stay.
    pub fn retire(mut self, by: &str) -> Result<Batch> {
        if self.is_retired() {
            return Err(Error::refused(format!("{} is retired already", self.name()), Fix::SeeHistory));
        }
        self.commit(by, &format!("retired {}", self.name()), vec![(String::new(), Decision::Retire)])
    }

    /// Whether its offers count no more.
    pub fn is_retired(&self) -> bool {
        self.info.is_retired
    }

    /// Whether its newest file could not be recorded.
    pub(crate) fn has_failed(&self) -> bool {
        self.info.has_failed && !self.is_retired()
    }

    /// The date of the older of its costs and its stock.
    pub(crate) fn date(&self) -> Option<Timestamp> {
        if self.is_retired() { None } else { self.state.date() }
    }

    /// The date of the file that gave the count of the row at a position.
    pub(super) fn counted_at(&self, at: usize) -> Timestamp {
        self.sources[at].counted_at.or(self.state.whole_at).unwrap_or_default()
    }

    pub(super) fn doubts_cost(&self, at: usize) -> bool {
        self.sources[at].trusted_cost.is_some() || self.has_lost_settings() || self.has_several_costs(at)
    }

    pub(super) fn doubts_stock(&self, at: usize) -> bool {
        self.sources[at].trusted_stock.is_some() || self.has_lost_settings()
    }

    /// The row at a position with the amounts and the stock that were last trusted.
    pub(super) fn trusted_row(&self, at: usize) -> Record {
        self.sources[at].with_trusted_values(&self.run.rows[at])
    }

    fn has_lost_settings(&self) -> bool {
        self.info.had_terms && !self.has_settings
    }

    /// Whether another row has this confirmed row's SKU and another cost, and nothing says why.
    fn has_several_costs(&self, at: usize) -> bool {
        let (row, key) = (&self.run.rows[at], &self.run.keys[at]);
        if row.sku.is_empty() || row.sku.trim() == key || self.log.trusted_through >= self.state.listed_by {
            return false;
        }
        let (Some(mapping), Some(cost)) = (self.states[at].mapping(), self.terms.net_cost(row)) else { return false };
        let is_rival = |other: &&usize| {
            let (state, other) = (&self.states[**other], &self.run.rows[**other]);
            let is_same_product = match state.mapping() {
                Some(theirs) => {
                    theirs.item == mapping.item && theirs.pack.unwrap_or(Pack::ONE) == mapping.pack.unwrap_or(Pack::ONE)
                }
                // A person who chose this one of two twins has said which applies.
                None => {
                    state.settled.is_none()
                        && mapping.match_type != MatchType::Manual
                        && other.full_name() == row.full_name()
                }
            };
            is_same_product
                && other.terms.unit_of_sale == row.terms.unit_of_sale
                && self.terms.net_cost(other).is_some_and(|other| other != cost)
        };
        self.places().get(&fold_sku(&row.sku)).into_iter().flatten().take(MOST_COMPARED).any(|other| is_rival(&other))
    }
}
