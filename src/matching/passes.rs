//! The ranker's passes over a feed: each row by itself, and then each in the light of the others.

use super::{
    Answer, Lent, Matcher, Ranking, Stage, cases,
    exact::{Exact, Objection},
    habits::{Accepted, Habits},
    lent::Loans,
    rivalry, scores,
    tuning::{candidates::*, verdicts::MOST_CANDIDATES},
    weigh::{Pair, Weights},
};
use crate::{
    identity::ROW,
    index::{ItemNo, Vocabulary},
    product::{
        MatchType, Record,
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
    pub lent: &'a [Lent<'a>],
}

impl<'a> Feed<'a> {
    pub fn of(rows: &'a [Record]) -> Feed<'a> {
        Feed { rows, answers: &[], accepted: &[], lent: &[] }
    }
}

impl Matcher<'_> {
    /// Takes the rows as far as `pass`, and hands over their rankings. Training sees what matching sees through this.
    pub(crate) fn rank_rows<T>(&self, feed: Feed, pass: Pass, then: impl FnOnce(Vec<Ranking>, &Habits) -> T) -> T {
        let (rows, accepted) = (feed.rows, Accepted::of(feed.accepted, self.index));
        let mut titles: Vec<Title> = rows.par_iter().map(|row| accepted.respell(Title::of(row))).collect();
        let vocabulary = Vocabulary::of(&mut titles, self.index);
        let weights = Weights::new(self.index, &vocabulary);
        let loans = Loans::of(feed.lent);
        (self.on_progress)(Stage::Analysis, rows.len());
        let open = |at: usize| {
            let ranking = self.first_pass(&rows[at], titles[at].view(), &weights, &loans, pass);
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

    fn first_pass<'t>(
        &self,
        row: &Record,
        title: TitleRef<'t>,
        weights: &Weights,
        loans: &Loans,
        pass: Pass,
    ) -> Ranking<'t> {
        let price = row.charged().or(row.price).and_then(|price| price.amount.to_f32()).unwrap_or(0.0);
        let mut ranking = Ranking::new(title, price);
        ranking.finding = Exact { index: self.index, row, title, shared_skus: self.settings.shared_skus }.find();
        if ranking.finding.as_ref().is_none_or(|finding| finding.level == MatchType::Name) {
            ranking.finding = loans.by_barcode(row, title, ranking.finding.as_ref()).or(ranking.finding.take());
        }
        if let Some(finding) = &ranking.finding {
            let probability = match finding.objection {
                None => 1.0,
                Some(Objection::Tie | Objection::Split(_)) => 1.0 / finding.items.len() as f32,
                Some(Objection::Differs(_) | Objection::Case(_) | Objection::UnlikeLender) => 0.5,
            };
            let pair = |item: &ItemNo| Pair { probability, ..weights.pair(title, price, *item) };
            ranking.pairs = finding.items.iter().take(MOST_CANDIDATES).map(pair).collect();
            return ranking;
        }
        self.find_candidates(&mut ranking, weights, pass);
        ranking
    }

    /// Searches, and compares the row with those hits that have a chance.
    fn find_candidates(&self, ranking: &mut Ranking, weights: &Weights, pass: Pass) {
        let (title, hits) = (ranking.title, self.index.search(ranking.title, weights.vocabulary, SEARCH_SHARE));
        let Some(first) = hits.first() else { return };
        self.index
            .prefetch(hits.iter().take_while(|hit| hit.score >= NEAR_COPY_SHARE * first.score).map(|hit| hit.item));
        // The better the best, the less the others matter.
        let (first_pair, [low, high]) = (weights.pair(title, ranking.price, first.item), COMPARED_SHARE);
        let is_near_copy = first_pair.stated_conflicts().next().is_none()
            && first_pair.facts.coverage.iter().all(|share| *share >= NEAR_COPY_COVERAGE);
        let share = match pass {
            Pass::SecondOfAll => 0.0,
            _ if is_near_copy => NEAR_COPY_SHARE,
            _ => low + (high - low) * first.score.min(1.0),
        };
        let (compared, others) =
            hits.split_at(hits.partition_point(|hit| hit.score >= share * first.score).clamp(1, MOST_COMPARED));
        ranking.pairs.reserve_exact(compared.len());
        ranking.pairs.push(first_pair);
        self.compare(ranking, &compared[1..].iter().map(|hit| hit.item).collect::<Items>(), weights);
        if pass == Pass::Second {
            ranking.narrow(|_, pair, best| {
                pair.probability >= UNLIKELY
                    || scores::fit_equally(pair, best, self.index)
                    || cases::size(title, pair).is_some()
            });
            let room = (ranking.unlikely.inline_size() - ranking.unlikely.len())
                * usize::from(ranking.best_logit() < SURE_LOGIT);
            ranking.unlikely.extend(others.iter().take(room).map(|hit| (hit.item, 0.0)));
        }
    }

    /// Adds these items to the row's candidates, and ranks all by the first pass.
    pub(super) fn compare(&self, ranking: &mut Ranking, items: &[ItemNo], weights: &Weights) {
        self.index.prefetch(items.iter().copied());
        ranking.pairs.extend(items.iter().map(|item| weights.pair(ranking.title, ranking.price, *item)));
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
        let search = |(at, ranking): (usize, &mut Ranking)| {
            let (others, vocabulary) = (habits.others(at, ranking.title), habits.weights.vocabulary);
            let chance_shared = |token| 1.0 - others.chance_missing(ROW, token);
            let found = self.index.search_thoroughly(
                ranking.title,
                vocabulary,
                chance_shared,
                THOROUGH_BUDGET[usize::from(habits.copies_titles())],
            );
            let mut items: Items = found.into_iter().chain(habits.items_of_neighbours(at)).collect();
            items.sort_unstable();
            items.dedup();
            items.retain(|item| ranking.pairs.iter().all(|pair| pair.item != *item));
            self.compare(ranking, &items, habits.weights);
            let title = ranking.title;
            ranking.narrow(|place, pair, best| {
                let is_close = pass == Pass::SecondOfAll || best.logit - pair.logit <= KEPT_WITHIN;
                (place < MOST_KEPT && is_close) || cases::size(title, pair).is_some()
            });
        };
        let rows = rankings.par_iter_mut().enumerate();
        rows.filter(|(_, ranking)| is_unsettled(ranking)).for_each(search);
        !habits.copies_titles()
    }

    fn second_pass(&self, rankings: &mut [Ranking], habits: &Habits) {
        rankings.par_iter_mut().enumerate().filter(|(_, ranking)| habits.bear_on(ranking)).for_each(|(at, ranking)| {
            self.index.prefetch(ranking.pairs.iter().map(|pair| pair.item));
            habits.weigh(at, ranking);
            for pair in &mut ranking.pairs {
                pair.logit = self.model().second_pass(&pair.evidence, &habits.words(at, ranking.title, pair));
            }
            ranking.rank();
        });
    }
}
