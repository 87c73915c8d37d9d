//! Which items are compared with a row, and their first scores.

use super::{
    Matcher, Pass, Ranking, barcodes, cases,
    habits::Habits,
    rivalry, scores, screening,
    tuning::candidates::*,
    weigh::{Pair, Weights},
};
use crate::{identity::ROW, index::ItemNo};
use smallvec::SmallVec;

type Items = SmallVec<ItemNo, 24>;

impl Matcher<'_> {
    /// The search that finds near copies. Compares the row with those hits that have a chance.
    pub(super) fn search_quickly(&self, ranking: &mut Ranking, weights: &Weights, pass: Pass) {
        if !ranking.is_fuzzy() {
            return;
        }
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
            if ranking.best_logit() < SURE_LOGIT {
                ranking.list_as_unlikely(others.iter().map(|hit| hit.item));
            }
        }
    }

    /// The search that goes by the supplier's wording, for a row that is not settled yet.
    pub(super) fn search_thoroughly(&self, at: usize, ranking: &mut Ranking, habits: &Habits, pass: Pass) {
        if !ranking.is_fuzzy() {
            return;
        }
        let (title, weights) = (ranking.title, habits.weights);
        let lent = weights.loans.with_title(title);
        if is_settled(ranking, habits) {
            return self.add_candidates(ranking, lent, weights, pass);
        }
        let others = habits.others(at, title);
        let chances_shared: SmallVec<f32, 32> =
            title.tokens.iter().map(|token| 1.0 - others.chance_missing(ROW, *token)).collect();
        let hits = self.index.search_thoroughly(title, weights.vocabulary, &chances_shared, THOROUGH_BUDGET);
        if hits.is_empty() && ranking.pairs.is_empty() {
            self.search_quickly(ranking, weights, pass);
        }
        let screened = screening::screen(title, hits, weights);
        let least = screened.first().map_or(0.0, |best| best.score - SCREENED_WITHIN);
        let (compared, others) =
            screened.split_at(screened.partition_point(|hit| hit.score >= least).min(MOST_COMPARED));
        self.add_candidates(ranking, compared.iter().map(|hit| hit.item).chain(lent), weights, pass);
        ranking.list_as_unlikely(others.iter().map(|hit| hit.item));
    }

    /// Gives an unsettled row the items of the rows that are most like it.
    pub(super) fn add_items_of_neighbours(&self, at: usize, ranking: &mut Ranking, habits: &Habits, pass: Pass) {
        if ranking.is_fuzzy() && !is_settled(ranking, habits) {
            self.add_candidates(ranking, habits.items_of_neighbours(at), habits.weights, pass);
        }
    }

    /// Compares the row with those of the items that it has not met, and keeps the candidates that have a chance.
    fn add_candidates(
        &self,
        ranking: &mut Ranking,
        items: impl Iterator<Item = ItemNo>,
        weights: &Weights,
        pass: Pass,
    ) {
        let mut items: Items = items.filter(|item| !ranking.has_compared(*item)).collect();
        items.sort_unstable();
        items.dedup();
        if items.is_empty() {
            return;
        }
        self.compare(ranking, &items, weights);
        let title = ranking.title;
        ranking.narrow(|place, pair, best| {
            let is_close = pass == Pass::SecondOfAll || best.logit - pair.logit <= KEPT_WITHIN;
            (place < MOST_KEPT && is_close) || cases::size(title, pair).is_some()
        });
    }

    /// Adds these items to the row's candidates, and ranks all by the first pass.
    pub(super) fn compare(&self, ranking: &mut Ranking, items: &[ItemNo], weights: &Weights) {
        self.index.prefetch(items.iter().copied());
        ranking.pairs.reserve_exact(items.len());
        ranking.pairs.extend(items.iter().map(|item| weights.pair(ranking.title, ranking.price, *item)));
        rivalry::weigh(ranking.title, &mut ranking.pairs, weights);
        barcodes::mark_others(ranking, self.index);
        let has_whole_row = |pair: &&Pair| pair.missing(ROW).is_empty() && !pair.facts.has_other_barcode;
        ranking.containing = ranking.pairs.iter().filter(has_whole_row).count();
        ranking.pairs.iter_mut().for_each(|pair| pair.logit = self.model().first_pass(&pair.evidence));
        ranking.rank();
    }
}

/// Whether no further search is likely to find a better candidate.
fn is_settled(ranking: &Ranking, habits: &Habits) -> bool {
    ranking.pairs.first().is_some_and(|best| {
        best.probability >= SETTLED || (habits.copies_titles() && best.facts.coverage[ROW] >= POOR_COVERAGE)
    })
}
