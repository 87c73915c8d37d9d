//! A supplier's rows by their keys, which is how they are named outside the library. Positions change with each list.

use super::{Choice, Opinion, Rows, Supplier};
use crate::{
    error::Result,
    output::Destination,
    pricing::Offer,
    product::{Record, Verdict},
    store::Batch,
};

impl Supplier {
    /// The row with this key, or with this SKU if only one has it.
    pub fn row(&self, key: &str) -> Option<&Record> {
        self.run.rows.get(self.find(key).ok()?)
    }

    /// That row's verdict.
    pub fn verdict(&self, key: &str) -> Option<&Verdict> {
        self.run.verdicts.get(self.find(key).ok()?)
    }

    /// What that row offers for one of its item, or else of its first candidate.
    pub fn offer(&self, key: &str) -> Option<Offer> {
        self.offer_at(self.find(key).ok()?)
    }

    /// A model's opinion on that row, if it was given on today's row and candidates and no person has decided.
    pub fn opinion(&self, key: &str) -> Option<Opinion> {
        self.opinion_at(self.find(key).ok()?)
    }

    /// The keys of the open rows: first those whose answer teaches most, and of equals the likeliest match.
    pub fn questions(&self) -> Vec<String> {
        self.keys_of(Rows::Waiting)
    }

    /// The keys of the rows that are matched and not yet confirmed, the least sure first.
    pub fn awaiting_approval(&self) -> Vec<String> {
        self.keys_of(Rows::Approve)
    }

    /// The keys of the rows that have only a new SKU, and wait to get their old item back.
    pub fn renamed(&self) -> Vec<String> {
        self.keys_of(Rows::Renamed)
    }

    /// The keys of the rows that are offered their old item again, because they or it are worded differently.
    pub fn reworded(&self) -> Vec<String> {
        self.keys_of(Rows::Reworded)
    }

    /// Confirms the first candidates of these open rows, each with the pack that its verdict shows, and sends the
    /// `doubted` ones to review: all, or none.
    pub fn approve(&mut self, keys: &[String], doubted: &[String], by: &str) -> Result<Batch> {
        self.approve_rows(&self.find_all(keys)?, &self.find_all(doubted)?, by)
    }

    /// Makes one choice for these rows, as one batch. Only `New` and `Ignore` suit several rows.
    pub fn decide_all(&mut self, keys: &[String], choice: &Choice, by: &str) -> Result<Batch> {
        self.decide_rows(&self.find_all(keys)?, choice, by)
    }

    /// Writes the results of these rows, without the supplier's own columns.
    pub fn write_rows(&self, keys: &[String], destination: &Destination) -> Result<()> {
        self.write_rows_at(&self.find_all(keys)?, destination)
    }

    fn keys_of(&self, kind: Rows) -> Vec<String> {
        self.rows_of(kind).into_iter().map(|at| self.run.keys[at].clone()).collect()
    }

    fn find_all(&self, keys: &[String]) -> Result<Vec<usize>> {
        keys.iter().map(|key| self.find(key)).collect()
    }
}
