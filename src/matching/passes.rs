//! The ranker's passes over a feed: each row by itself, and then each in the light of the others.

use super::{
    Answer, Matcher, Ranking, Stage, cases,
    exact::{Exact, Objection},
    habits::{Accepted, Habits},
    rivalry, scores,
    tuning::{candidates::*, verdicts::MOST_CANDIDATES},
    weigh::{Pair, Weights},
};
use crate::{
    identity::ROW,
    index::{ItemNo, Tally, Vocabulary},
    product::{
        Record,
        title::{Title, TitleRef},
    },
};
use rayon::prelude::*;
use rust_decimal::prelude::ToPrimitive;
use smallvec::SmallVec;

/// Rows are handed to threads, and reported as done, so many at a time.
const BATCH: usize = 256;

type Items = SmallVec<[ItemNo; 24]>;

/// How far the ranker goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Pass {
    First,
    Second,
    /// The same, at unlikely candidates too.
    SecondOfAll,
}

/// The rows to rank, and what people have said about them.
#[derive(Clone, Copy)]
pub(crate) struct Feed<'a> {
    pub rows: &'a [Record],
    /// For the first rows, or for none.
    pub answers: &'a [Option<Answer>],
    pub accepted: &'a [[&'a str; 2]],
}

impl<'a> Feed<'a> {
    pub fn of(rows: &'a [Record]) -> Feed<'a> {
        Feed { rows, answers: &[], accepted: &[] }
    }
}

impl Matcher<'_> {
    /// Takes the rows as far as `pass`, and hands over their rankings. Training sees what matching sees through this.
    pub(crate) fn rank_rows<T>(&self, feed: Feed, pass: Pass, then: impl FnOnce(Vec<Ranking>, &Habits) -> T) -> T {
        let (rows, accepted) = (feed.rows, Accepted::of(feed.accepted, self.index));
        let mut titles: Vec<Title> = rows.par_iter().map(|row| accepted.respell(Title::of(row))).collect();
        let vocabulary = Vocabulary::of(&mut titles, self.index);
        let weights = Weights::new(self.index, &vocabulary);
        (self.on_progress)(Stage::Analysis, rows.len());
        let open = |at: usize| {
            let ranking = self.first_pass(&rows[at], titles[at].view(), &weights, pass);
            if at.is_multiple_of(BATCH) {
                (self.on_progress)(Stage::Candidates, BATCH.min(rows.len() - at));
            }
            ranking
        };
        let mut rankings: Vec<Ranking> = (0..rows.len()).into_par_iter().with_max_len(BATCH).map(open).collect();
        let mut habits = Habits::new(&weights, &accepted, feed.answers);
        if pass != Pass::First {
            habits.learn(&rankings);
            if self.search_again(&mut rankings, &habits, pass) {
                habits.learn(&rankings);
            }
            self.second_pass(&mut rankings, &habits);
        }
        (self.on_progress)(Stage::Ranking, rows.len());
        then(rankings, &habits)
    }

    fn first_pass<'t>(&self, row: &Record, title: TitleRef<'t>, weights: &Weights, pass: Pass) -> Ranking<'t> {
        let price = row.charged().or(row.price).and_then(|price| price.amount.to_f32()).unwrap_or(0.0);
        let mut ranking = Ranking::new(title, price);
        ranking.finding = Exact { index: self.index, row, title, shared_skus: self.settings.shared_skus }.find();
        if let Some(finding) = &ranking.finding {
            let probability = match finding.objection {
                None => 1.0,
                Some(Objection::Tie | Objection::Split(_)) => 1.0 / finding.items.len() as f32,
                Some(Objection::Differs(_)) => 0.5,
            };
            let pair = |item: &ItemNo| Pair { probability, ..weights.pair(title, price, *item) };
            ranking.pairs = finding.items.iter().take(MOST_CANDIDATES).map(pair).collect();
            return ranking;
        }
        self.compare(&mut ranking, &self.retrieve(title, weights, pass), weights);
        if pass == Pass::Second {
            let index = self.index;
            ranking.narrow(|_, pair, best| {
                pair.probability >= UNLIKELY
                    || scores::fit_equally(pair, best, index)
                    || cases::size(title, pair).is_some()
            });
        }
        ranking
    }

    /// The items that are worth comparing with a row.
    pub(super) fn retrieve(&self, title: TitleRef, weights: &Weights, pass: Pass) -> Items {
        let hits = self.index.search(title, weights.vocabulary, SEARCH_SHARE);
        let (best, [low, high]) = (hits.first().map_or(0.0, |hit| hit.score), COMPARED_SHARE);
        // The better the best, the less the others matter.
        let least = if pass == Pass::SecondOfAll { 0.0 } else { (low + (high - low) * best.min(1.0)) * best };
        hits.iter().filter(|hit| hit.score >= least).take(MOST_COMPARED).map(|hit| hit.item).collect()
    }

    /// Makes these items the row's candidates, and ranks them by the first pass.
    pub(super) fn compare(&self, ranking: &mut Ranking, items: &[ItemNo], weights: &Weights) {
        // Touched in one tight loop, so that the cache misses overlap.
        std::hint::black_box(
            items.iter().filter_map(|item| self.index.tokens(*item).last()).fold(0, |all, token| all ^ token.id),
        );
        ranking.pairs = items.iter().map(|item| weights.pair(ranking.title, ranking.price, *item)).collect();
        rivalry::weigh(ranking.title, &mut ranking.pairs, weights);
        ranking.containing = ranking.pairs.iter().filter(|pair| pair.missing(ROW).is_empty()).count();
        ranking.pairs.iter_mut().for_each(|pair| pair.logit = self.model().first_pass(&pair.evidence));
        ranking.rank();
    }

    /// Gives unsettled rows the candidates that the supplier's wording and the similar rows suggest. Returns whether
    /// that may have changed what the feed shows.
    fn search_again(&self, rankings: &mut [Ranking], habits: &Habits, pass: Pass) -> bool {
        let is_unsettled = |ranking: &Ranking| {
            let is_doubtful = |best: &Pair| {
                best.probability < SETTLED && (!habits.copies_titles() || best.facts.coverage[ROW] < POOR_COVERAGE)
            };
            ranking.is_fuzzy() && ranking.pairs.first().is_none_or(is_doubtful)
        };
        let search = |tally: &mut Tally, (at, ranking): (usize, &mut Ranking)| {
            let (others, vocabulary) = (habits.others(at, ranking.title), habits.weights.vocabulary);
            let chance_shared = |token| 1.0 - others.chance_missing(ROW, token);
            let found =
                self.index.search_thoroughly(ranking.title, vocabulary, chance_shared, (MOST_SEARCHED_AGAIN, tally));
            let mut items: Items = ranking.pairs.iter().map(|pair| pair.item).chain(found).collect();
            items.extend(habits.items_of_neighbours(at));
            items.sort_unstable();
            items.dedup();
            self.compare(ranking, &items, habits.weights);
            let title = ranking.title;
            ranking.narrow(|place, pair, best| {
                let is_close = pass == Pass::SecondOfAll || best.logit - pair.logit <= KEPT_WITHIN;
                (place < MOST_KEPT && is_close) || cases::size(title, pair).is_some()
            });
        };
        let rows = rankings.par_iter_mut().enumerate().with_min_len(BATCH / 4);
        rows.filter(|(_, ranking)| is_unsettled(ranking)).for_each_init(Tally::default, search);
        !habits.copies_titles()
    }

    fn second_pass(&self, rankings: &mut [Ranking], habits: &Habits) {
        rankings.par_iter_mut().enumerate().filter(|(_, ranking)| ranking.is_fuzzy()).for_each(|(at, ranking)| {
            habits.weigh(at, ranking);
            for pair in &mut ranking.pairs {
                pair.logit = self.model().second_pass(&pair.evidence, &habits.words(at, ranking.title, pair));
            }
            ranking.rank();
        });
    }
}
