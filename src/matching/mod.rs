//! A feed and an index in, verdicts out. No files and no database.
//!
//! The `exact` levels settle what they can. Each other row gets candidates from the index, a `comparison` with
//! each, and a first pass by the `ranker`. The confident rows then show the supplier's `habits`, a second pass
//! weighs those too, and the `judge` applies cut-offs and vetoes.

mod duplicates;
mod evidence;
mod exact;
mod habits;
mod judge;
pub(crate) mod ranker;
mod ranking;
mod rivalry;
mod weigh;

pub(crate) use duplicates::{Group, close_pairs, group_duplicates};
pub(crate) use evidence::Evidence;
pub use ranker::Model;
pub(crate) use ranking::Ranking;

use crate::{
    identity::{ROW, describe},
    index::{Hits, Index, ItemNo, Vocabulary},
    product::{
        Candidate, Record, Verdict,
        title::{Title, TitleRef},
        without_fillers,
    },
};
use exact::{Exact, Objection};
use habits::Habits;
use judge::Judge;
use rayon::prelude::*;
use rust_decimal::prelude::ToPrimitive;
use weigh::Weights;

const MOST_COMPARED: usize = 10;
/// Retrieval goes on while an item not yet seen could reach this share of the best score.
const SEARCH_SHARE: f32 = 0.85;
/// The same for an item's twins, where the best score is the item's own.
const DUPLICATE_SEARCH_SHARE: f32 = 0.6;
/// Candidates less likely than this get no second pass.
const UNLIKELY: f32 = 0.01;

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
        Settings { shared_skus: false, matched_from: 0.9, new_from: 0.81 }
    }
}

/// A person's answer for a row, to which the ranker adapts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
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
    /// The rows are the index's own items, in its order, and none is a candidate for itself.
    is_self_match: bool,
}

impl<'a> Matcher<'a> {
    /// A matcher with the built-in model and the default settings.
    pub fn new(index: &'a Index) -> Matcher<'a> {
        Matcher { index, model: None, settings: Settings::default(), on_progress: &|_, _| {}, is_self_match: false }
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

    /// The index that it matches against.
    pub fn index(&self) -> &'a Index {
        self.index
    }

    fn model(&self) -> &'a Model {
        self.model.unwrap_or_else(|| Model::built_in())
    }

    /// One verdict for each row, in their order. Pass a whole feed: the rows teach the ranker about each other.
    pub fn match_rows(&self, rows: &[Record]) -> Vec<Verdict> {
        self.match_knowing(&without_fillers(rows), Experience::default()).0
    }

    /// Also returns what this list and the earlier ones show of the supplier's wording, to be stored with it.
    pub(crate) fn match_knowing(&self, rows: &[Record], experience: Experience) -> (Vec<Verdict>, Vec<u8>) {
        self.rank_rows(rows, Pass::Second, |mut rankings, habits| {
            ranker::adapt(&mut rankings, experience.answers);
            let judge = |(ranking, row)| {
                Judge { index: self.index, habits, settings: &self.settings, row, ranking: &ranking }.verdict()
            };
            let verdicts = rankings.into_par_iter().zip(rows).map(judge).collect();
            (self.on_progress)(Stage::Verdicts, rows.len());
            (verdicts, experience.wording.to_vec())
        })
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
        self.rank_rows(std::slice::from_ref(row), Pass::SecondOfAll, |rankings, habits| {
            let ranking = &rankings[0];
            let verdict = Judge { index: self.index, habits, settings: &self.settings, row, ranking }.verdict();
            let explain = |(pair, candidate): (&weigh::Pair, &Candidate)| {
                let (titles, names) =
                    ([ranking.title, self.index.title(pair.item)], [&*row.full_name(), &candidate.name]);
                Explanation {
                    candidate: candidate.clone(),
                    conflicts: pair.conflicts.iter().map(|conflict| describe(*conflict, titles, names)).collect(),
                    evidence: if ranking.is_fuzzy() { self.model().effects(&pair.evidence) } else { Vec::new() },
                }
            };
            let explanations = ranking.pairs.iter().zip(&verdict.candidates).map(explain).collect();
            (verdict, explanations)
        })
    }

    /// Takes the rows as far as `pass`, and hands over their rankings. Training sees what matching sees through this.
    pub(crate) fn rank_rows<T>(&self, rows: &[Record], pass: Pass, then: impl FnOnce(Vec<Ranking>, &Habits) -> T) -> T {
        const BATCH: usize = 256;
        let mut titles: Vec<Title> = rows.par_iter().map(Title::of).collect();
        let vocabulary = Vocabulary::of(&mut titles, self.index);
        let weights = Weights::new(self.index, &vocabulary);
        (self.on_progress)(Stage::Analysis, rows.len());
        let open = |at: usize| {
            let exact = Exact {
                index: self.index,
                row: &rows[at],
                title: titles[at].view(),
                shared_skus: self.settings.shared_skus,
            };
            let ranking = self.first_pass(at, &exact, &weights, pass);
            if at.is_multiple_of(BATCH) {
                (self.on_progress)(Stage::Candidates, BATCH.min(rows.len() - at));
            }
            ranking
        };
        let mut rankings: Vec<Ranking> = (0..rows.len()).into_par_iter().with_max_len(BATCH).map(open).collect();
        let habits = if pass == Pass::First { Habits::default() } else { Habits::of(&rankings, self.index) };
        if pass != Pass::First {
            rankings.par_iter_mut().enumerate().filter(|(_, ranking)| ranking.is_fuzzy()).for_each(|(at, ranking)| {
                habits.weigh(at, ranking, &weights);
                ranking.pairs.iter_mut().for_each(|pair| pair.logit = self.model().second_pass(&pair.evidence));
                ranking.rank();
            });
        }
        (self.on_progress)(Stage::Ranking, rows.len());
        then(rankings, &habits)
    }

    /// The items that are worth comparing with the row.
    fn hits(&self, at: usize, title: TitleRef, vocabulary: &Vocabulary, pass: Pass) -> Hits {
        let mut hits = self.index.search(
            title,
            vocabulary,
            if self.is_self_match { DUPLICATE_SEARCH_SHARE } else { SEARCH_SHARE },
        );
        let best = hits.first().map_or(0.0, |hit| hit.score);
        if self.is_self_match {
            hits.retain(|hit| hit.item as usize != at && hit.score >= DUPLICATE_SEARCH_SHARE * best);
        } else if pass != Pass::SecondOfAll {
            // The better the best, the less the others matter.
            hits.retain(|hit| hit.score >= (0.3 + 0.42 * best.min(1.0)) * best);
        }
        hits.truncate(MOST_COMPARED);
        hits
    }

    fn first_pass<'t>(&self, at: usize, exact: &Exact<'_, 't>, weights: &Weights, pass: Pass) -> Ranking<'t> {
        let Exact { row, title, .. } = *exact;
        let price = row.charged().or(row.price).and_then(|price| price.amount.to_f32()).unwrap_or(0.0);

        let finding = if self.is_self_match { None } else { exact.find() };
        let mut ranking =
            Ranking { title, finding, pairs: Vec::new(), unlikely: Default::default(), containing: 0, runner_up: 0.0 };
        if let Some(finding) = &ranking.finding {
            let probability = match finding.objection {
                None => 1.0,
                Some(Objection::Tie | Objection::Split(_)) => 1.0 / finding.items.len() as f32,
                Some(_) => 0.5,
            };
            ranking.pairs = finding
                .items
                .iter()
                .take(5)
                .map(|item| weigh::Pair { probability, ..weights.pair(title, price, *item) })
                .collect();
            return ranking;
        }
        let hits = self.hits(at, title, weights.vocabulary, pass);
        // Touched in one tight loop, so that the cache misses overlap.
        std::hint::black_box(
            hits.iter().filter_map(|hit| self.index.tokens(hit.item).last()).fold(0, |all, token| all ^ token.id),
        );
        ranking.pairs = hits.iter().map(|hit| weights.pair(title, price, hit.item)).collect();
        rivalry::weigh(title, &hits, &mut ranking.pairs, weights);
        ranking.containing = ranking.pairs.iter().filter(|pair| pair.alignment.sides[ROW].missing.is_empty()).count();
        ranking.pairs.iter_mut().for_each(|pair| pair.logit = self.model().first_pass(&pair.evidence));
        ranking.rank();
        if pass == Pass::Second {
            let likely =
                ranking.pairs.partition_point(|pair| pair.probability >= UNLIKELY).max(1).min(ranking.pairs.len());
            ranking.unlikely =
                ranking.pairs.drain(likely..).take(4).map(|pair| (pair.item, pair.probability)).collect();
            ranking.pairs.shrink_to_fit();
        }
        ranking
    }
}

/// How far the ranker goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Pass {
    First,
    Second,
    /// The second pass, at unlikely candidates too.
    SecondOfAll,
}
