//! A feed and an index in, verdicts out. No files and no database.
//!
//! The `exact` levels settle what they can. Each other row gets candidates from the index, a `comparison` with
//! each, and a first look by the `ranker`. The confident rows then show the supplier's `habits`, a second look
//! weighs those too, and the `judge` applies cut-offs and vetoes.

mod case;
mod duplicates;
mod evidence;
mod exact;
mod habits;
mod judge;
pub(crate) mod ranker;
mod rivalry;
mod weigh;

pub(crate) use case::Case;
pub(crate) use duplicates::{Group, close_pairs, group_duplicates};
pub(crate) use evidence::Evidence;
pub use ranker::Model;

use crate::{
    identity::{
        Comparison, ITEM, ROW, alignment, barcodes_differ, codes, comparison, conflict, conflict_despite_identifier,
        describe, reason,
    },
    index::{Hits, Index, ItemNo, Vocabulary},
    product::{
        Candidate, Record, Verdict,
        title::{Title, TitleRef},
        without_fillers,
    },
};
use exact::{Doubt, Exact};
use habits::Habits;
use judge::Judge;
use rayon::prelude::*;
use rust_decimal::prelude::ToPrimitive;
use weigh::Scales;

const MOST_COMPARED: usize = 10;
/// Retrieval goes on while an item not yet seen could reach this share of the best score.
const DOUBT: f32 = 0.85;
/// The same for an item's twins, where the best score is the item's own.
const TWIN_DOUBT: f32 = 0.6;
/// Candidates less likely than this get no second look.
const LONG_SHOT: f32 = 0.01;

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
    /// Exact levels, retrieval and the first look.
    Candidates,
    /// The supplier's habits and the second look.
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
    model: &'a Model,
    settings: Settings,
    on_progress: &'a (dyn Fn(Stage, usize) + Sync),
    /// The rows are the index's own items, in its order, and none is a candidate for itself.
    is_self_match: bool,
}

impl<'a> Matcher<'a> {
    /// A matcher with the built-in model and the default settings.
    pub fn new(index: &'a Index) -> Matcher<'a> {
        Matcher {
            index,
            model: Model::built_in(),
            settings: Settings::default(),
            on_progress: &|_, _| {},
            is_self_match: false,
        }
    }

    /// Ranks with other weights.
    pub fn with_model(self, model: &'a Model) -> Matcher<'a> {
        Matcher { model, ..self }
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

    /// One verdict for each row, in their order. Pass a whole feed: the rows teach the ranker about each other.
    pub fn match_rows(&self, rows: &[Record]) -> Vec<Verdict> {
        self.match_knowing(&without_fillers(rows), Experience::default()).0
    }

    /// Also returns what this list and the earlier ones show of the supplier's wording, to be stored with it.
    pub(crate) fn match_knowing(&self, rows: &[Record], experience: Experience) -> (Vec<Verdict>, Vec<u8>) {
        self.study(rows, Look::Second, |mut cases, habits| {
            ranker::adapt(&mut cases, experience.answers);
            let judge =
                |(case, row)| Judge { index: self.index, habits, settings: &self.settings, row, case: &case }.verdict();
            let verdicts = cases.into_par_iter().zip(rows).map(judge).collect();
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
        self.study(std::slice::from_ref(row), Look::SecondAtAll, |cases, habits| {
            let case = &cases[0];
            let verdict = Judge { index: self.index, habits, settings: &self.settings, row, case }.verdict();
            let explain = |(pair, candidate): (&weigh::Pair, &Candidate)| {
                let (titles, names) = ([case.title, self.index.title(pair.item)], [&*row.full_name(), &candidate.name]);
                Explanation {
                    candidate: candidate.clone(),
                    conflicts: pair.conflicts.iter().map(|conflict| describe(*conflict, titles, names)).collect(),
                    evidence: if case.is_fuzzy() { self.model.effects(&pair.evidence) } else { Vec::new() },
                }
            };
            let explanations = case.pairs.iter().zip(&verdict.candidates).map(explain).collect();
            (verdict, explanations)
        })
    }

    /// Takes the rows as far as `look`, and hands over their cases. Training sees what matching sees through this.
    pub(crate) fn study<T>(&self, rows: &[Record], look: Look, then: impl FnOnce(Vec<Case>, &Habits) -> T) -> T {
        const BATCH: usize = 256;
        let mut titles: Vec<Title> = rows.par_iter().map(Title::of).collect();
        let vocabulary = Vocabulary::of(&mut titles, self.index);
        let scales = Scales::new(self.index, &vocabulary);
        (self.on_progress)(Stage::Analysis, rows.len());
        let uses = rows
            .par_iter()
            .zip(&titles)
            .flat_map_iter(|(row, title)| row.gtins().into_iter().map(|gtin| (gtin, title.view().name_key)));
        let overused = exact::overused_barcodes(uses.collect());
        let open = |at: usize| {
            let exact = Exact {
                index: self.index,
                row: &rows[at],
                title: titles[at].view(),
                shared_skus: self.settings.shared_skus,
                overused: &overused,
            };
            let case = self.first_look(at, &exact, &scales, look);
            if at.is_multiple_of(BATCH) {
                (self.on_progress)(Stage::Candidates, BATCH.min(rows.len() - at));
            }
            case
        };
        let mut cases: Vec<Case> = (0..rows.len()).into_par_iter().with_max_len(BATCH).map(open).collect();
        let habits = if look == Look::First { Habits::default() } else { Habits::of(&cases, self.index) };
        if look != Look::First {
            cases.par_iter_mut().enumerate().filter(|(_, case)| case.is_fuzzy()).for_each(|(at, case)| {
                habits.weigh(at, case, &scales);
                case.pairs.iter_mut().for_each(|pair| pair.logit = self.model.second_look(&pair.evidence));
                case.rank();
            });
        }
        (self.on_progress)(Stage::Ranking, rows.len());
        then(cases, &habits)
    }

    /// The items that are worth comparing with the row.
    fn hits(&self, at: usize, title: TitleRef, vocabulary: &Vocabulary, look: Look) -> Hits {
        let mut hits = self.index.search(title, vocabulary, if self.is_self_match { TWIN_DOUBT } else { DOUBT });
        let best = hits.first().map_or(0.0, |hit| hit.score);
        if self.is_self_match {
            hits.retain(|hit| hit.item as usize != at && hit.score >= TWIN_DOUBT * best);
        } else if look != Look::SecondAtAll {
            // The better the best, the less the others matter.
            hits.retain(|hit| hit.score >= (0.3 + 0.42 * best.min(1.0)) * best);
        }
        hits.truncate(MOST_COMPARED);
        hits
    }

    fn first_look<'t>(&self, at: usize, exact: &Exact<'_, 't>, scales: &Scales, look: Look) -> Case<'t> {
        let Exact { row, title, .. } = *exact;
        let price = row.charged().or(row.price).and_then(|price| price.amount.to_f32()).unwrap_or(0.0);

        let finding = if self.is_self_match { None } else { exact.find() };
        let mut case =
            Case { title, finding, pairs: Vec::new(), long_shots: Default::default(), containing: 0, runner_up: 0.0 };
        if let Some(finding) = &case.finding {
            let probability = match finding.doubt {
                None => 1.0,
                Some(Doubt::Tie | Doubt::Split(_)) => 1.0 / finding.items.len() as f32,
                Some(_) => 0.5,
            };
            case.pairs = finding
                .items
                .iter()
                .take(5)
                .map(|item| weigh::Pair { probability, ..scales.pair(title, price, *item) })
                .collect();
            return case;
        }
        let hits = self.hits(at, title, scales.vocabulary, look);
        // Touched in one tight loop, so that the cache misses overlap.
        std::hint::black_box(
            hits.iter().filter_map(|hit| self.index.tokens(hit.item).last()).fold(0, |all, token| all ^ token.id),
        );
        case.pairs = hits.iter().map(|hit| scales.pair(title, price, hit.item)).collect();
        rivalry::weigh(title, &hits, &mut case.pairs, scales);
        case.containing = case.pairs.iter().filter(|pair| pair.alignment.sides[ROW].missing.is_empty()).count();
        case.pairs.iter_mut().for_each(|pair| pair.logit = self.model.first_look(&pair.evidence));
        case.rank();
        if look == Look::Second {
            let contenders =
                case.pairs.partition_point(|pair| pair.probability >= LONG_SHOT).max(1).min(case.pairs.len());
            case.long_shots =
                case.pairs.drain(contenders..).take(4).map(|pair| (pair.item, pair.probability)).collect();
            case.pairs.shrink_to_fit();
        }
        case
    }
}

/// How far the ranker goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Look {
    First,
    Second,
    /// The second look, at long shots too.
    SecondAtAll,
}
