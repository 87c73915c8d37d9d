//! A feed and an index in, verdicts out. No files and no database.
//!
//! The `exact` levels settle what they can. Each other row gets candidates from the index and a first score from the
//! `ranker`. The likely matches then show the supplier's `habits`, the second of the `passes` searches and scores again by those, and
//! the `judge` applies cut-offs and vetoes.

mod assessment;
mod barcodes;
mod candidates;
mod cases;
mod duplicates;
mod earlier;
mod evidence;
mod exact;
mod habits;
mod judge;
mod leftovers;
mod lent;
mod passes;
mod questions;
pub(crate) mod ranker;
mod ranking;
mod reasons;
mod rivalry;
mod scores;
mod screening;
#[cfg(test)]
mod tests;
mod tuning;
mod weigh;

pub(crate) use duplicates::{Group, close_pairs, group_duplicates};
pub(crate) use habits::Habits;
pub(crate) use lent::Lent;
pub(crate) use passes::{Batch, Pass};
pub use ranker::Model;
pub(crate) use ranking::Ranking;

use crate::{
    index::{Index, ItemNo},
    product::{Candidate, Record, Verdict, without_fillers},
};
use judge::Judge;
use rayon::prelude::*;
use tuning::verdicts::{MATCHED_FROM, NEW_FROM};

/// The choices that matching leaves to its user.
#[derive(Clone, Debug)]
pub struct Settings {
    /// The supplier uses the shop's SKUs, so an equal SKU settles a row by itself.
    pub shared_skus: bool,
    /// A row is `matched` from this probability of its best candidate.
    pub matched_from: f32,
    /// A row is `new` from this probability that no item is the product.
    pub new_from: f32,
}

impl Default for Settings {
    fn default() -> Settings {
        Settings { shared_skus: false, matched_from: MATCHED_FROM, new_from: NEW_FROM }
    }
}

/// A person's answer for a row, to which the ranker adapts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Answer {
    Item(ItemNo),
    New,
}

/// What is known of a supplier before its list is matched.
#[derive(Clone, Copy, Default)]
pub(crate) struct Experience<'a> {
    /// Empty, or an entry for each row.
    pub answers: &'a [Option<Answer>],
    /// The names of each row and its item that a person chose one by one, in this list or an earlier one.
    pub accepted: &'a [[&'a str; 2]],
    /// What matching returned for the supplier's list before. It may be empty, or from another release.
    pub wording: &'a [u8],
    /// What other suppliers' confirmed rows lend to their items, in any order.
    pub lent: &'a [Lent<'a>],
}

/// The steps of a match, in their order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum Stage {
    /// Analysing titles and looking up their words.
    Analysis,
    /// Exact levels, retrieval and the first pass.
    Candidates,
    /// The supplier's habits and the second pass.
    Ranking,
    /// Vetoes, cut-offs and reasons.
    Verdicts,
}

/// A candidate with all that its score rests on.
#[derive(Clone, Debug)]
pub struct Explanation {
    /// The item and its score.
    pub candidate: Candidate,
    /// What speaks against it, plainest first.
    pub conflicts: Vec<String>,
    /// The evidence that is not zero: its name, its value, and how far it moves the score's log-odds.
    pub evidence: Vec<(String, f32, f32)>,
}

/// Matches rows against an index.
#[derive(Clone)]
pub struct Matcher<'a> {
    index: &'a Index,
    /// `None` for the built-in model.
    model: Option<&'a Model>,
    settings: Settings,
    on_progress: &'a (dyn Fn(Stage, usize) + Sync),
}

impl<'a> Matcher<'a> {
    /// A matcher with the built-in model and the default settings.
    pub fn new(index: &'a Index) -> Matcher<'a> {
        Matcher { index, model: None, settings: Settings::default(), on_progress: &|_, _| {} }
    }

    /// Ranks with other weights.
    pub fn with_model(self, model: &'a Model) -> Matcher<'a> {
        Matcher { model: Some(model), ..self }
    }

    /// Uses other settings.
    pub fn with_settings(self, settings: Settings) -> Matcher<'a> {
        Matcher { settings, ..self }
    }

    /// Calls `on_progress` with a number of rows each time that so many more have passed a stage.
    pub fn with_progress(self, on_progress: &'a (dyn Fn(Stage, usize) + Sync)) -> Matcher<'a> {
        Matcher { on_progress, ..self }
    }

    pub(crate) fn settings(&self) -> &Settings {
        &self.settings
    }

    /// The index that it matches against.
    pub fn index(&self) -> &'a Index {
        self.index
    }

    fn model(&self) -> &'a Model {
        self.model.unwrap_or_else(|| Model::built_in())
    }

    /// One verdict for each row, in their order. Pass a whole feed: the rows teach the ranker about each other.
    pub fn match_rows(&self, rows: &[Record]) -> Vec<Verdict> {
        let rows = without_fillers(rows);
        let verdicts = self.rank_rows(Batch::of(&rows), Pass::Second, |rankings, habits| {
            // These and each ranking make room for the verdicts.
            habits.forget_rivals();
            let judge = |(at, ranking)| Judge::new(self, habits, (at, &rows[at]), &ranking).verdict();
            rankings.into_par_iter().enumerate().map(judge).collect()
        });
        (self.on_progress)(Stage::Verdicts, rows.len());
        verdicts
    }

    /// Also rates each open row as a question, and returns what this list and the earlier ones show of the supplier's
    /// wording, to be stored with it.
    pub(crate) fn match_knowing(&self, rows: &[Record], experience: Experience) -> (Vec<Verdict>, Vec<u8>) {
        let Experience { answers, accepted, wording, lent } = experience;
        let all = earlier::added_to(rows, wording);
        let verdicts =
            self.rank_rows(Batch { rows: &all, answers, accepted, lent }, Pass::Second, |mut rankings, habits| {
                // Last of all, so that a lent barcode has no bearing on any other row.
                rankings.par_iter_mut().for_each(|ranking| {
                    let found = ranking.finding.as_deref();
                    if let Some(finding) = habits.weights.loans.by_barcode(ranking.title, &ranking.barcodes, found) {
                        ranking.settle(finding, habits.weights);
                    }
                });
                let judge = |(at, row)| Judge::new(self, habits, (at, row), &rankings[at]).verdict();
                let mut verdicts: Vec<Verdict> = rows.par_iter().enumerate().map(judge).collect();
                questions::rate(&rankings, &mut verdicts, self.index);
                verdicts
            });
        (self.on_progress)(Stage::Verdicts, rows.len());
        (verdicts, earlier::encode(&all, rows.len()))
    }

    /// [`Matcher::explain`] for what a person types: a title, a SKU or a barcode.
    pub fn search(&self, text: &str) -> (Verdict, Vec<Explanation>) {
        let by_key = Record { sku: text.to_owned(), barcode: text.to_owned(), ..Record::default() };
        if self.index.with_sku(text).is_empty() && self.index.with_barcodes(&by_key.gtins()).is_empty() {
            return self.explain(&Record::named(text));
        }
        self.clone().with_settings(Settings { shared_skus: true, ..self.settings }).explain(&by_key)
    }

    /// The verdict on one row, and the evidence for each of its candidates.
    pub fn explain(&self, row: &Record) -> (Verdict, Vec<Explanation>) {
        self.rank_rows(Batch::of(std::slice::from_ref(row)), Pass::SecondOfAll, |rankings, habits| {
            let judge = Judge::new(self, habits, (0, row), &rankings[0]);
            let verdict = judge.verdict();
            let effects = |pair: &weigh::Pair| {
                let titles = [rankings[0].title, self.index.title(pair.item)];
                self.model().effects(&pair.evidence, habits.words(0, titles[0]).of(pair), titles)
            };
            let explain = |candidate: &Candidate| {
                let pair = rankings[0].pairs.iter().find(|pair| self.index.item(pair.item).id == candidate.id);
                let ranked = if rankings[0].is_fuzzy() { pair } else { None };
                Explanation {
                    candidate: candidate.clone(),
                    conflicts: pair.map(|pair| judge.conflicts(pair)).unwrap_or_default(),
                    evidence: ranked.map(effects).unwrap_or_default(),
                }
            };
            let explanations = verdict.candidates.iter().map(explain).collect();
            (verdict, explanations)
        })
    }
}
