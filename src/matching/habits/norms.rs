//! What is usual in a feed: its price ratio, how closely its matches are worded, and how sure the first pass was.

use super::best_if_confident;
use crate::{
    identity::{ITEM, ROW},
    matching::{
        evidence::{OfFeed, OfSide, saturate},
        ranking::Ranking,
        weigh::Pair,
    },
};

#[derive(Default)]
pub(super) struct Norms {
    coverage: [f32; 2],
    /// The median of the logarithm of the price ratio, and the median distance from it.
    price: Option<(f32, f32)>,
    size: f32,
    /// Means over the rows that the ranker decides. A supplier with wording of its own gets low scores and clear
    /// margins; one with a range of its own gets low scores and none.
    probability: f32,
    margin: f32,
    runner_up: f32,
    logit: f32,
}

/// A mean that starts from `prior`, as if that had been seen `times`. Summed in thousandths, in which order is no matter.
fn mean(values: impl Iterator<Item = f32>, prior: f32, times: f32) -> f32 {
    let (sum, count) = values.fold((0, 0), |(sum, count), value| (sum + (value * 1000.0) as i64, count + 1));
    (sum as f32 / 1000.0 + prior * times) / (count as f32 + times)
}

fn median(values: &mut [f32]) -> Option<f32> {
    (!values.is_empty()).then(|| *values.select_nth_unstable_by(values.len() / 2, f32::total_cmp).1)
}

impl Norms {
    pub fn of(rankings: &[Ranking]) -> Norms {
        const FEWEST_PRICES: usize = 5;
        let examples = || rankings.iter().filter_map(best_if_confident);
        let ranked = || {
            rankings
                .iter()
                .filter(|ranking| ranking.is_fuzzy())
                .filter_map(|ranking| Some((ranking.pairs.first()?, ranking.runner_up)))
        };
        let mut ratios: Vec<f32> = examples().filter_map(|pair| pair.price_ratio).collect();
        let price = median(&mut ratios).filter(|_| ratios.len() >= FEWEST_PRICES).and_then(|usual| {
            ratios.iter_mut().for_each(|ratio| *ratio = (*ratio - usual).abs());
            Some((usual, median(&mut ratios)?))
        });
        Norms {
            coverage: [ROW, ITEM]
                .map(|side| mean(examples().map(|pair| pair.evidence[(side, OfSide::Coverage)]), 0.75, 5.0)),
            price,
            size: saturate(ranked().count() as f32, 100.0),
            probability: mean(ranked().map(|(best, _)| best.probability), 0.5, 20.0),
            margin: mean(ranked().map(|(best, runner_up)| saturate(best.logit - runner_up, 3.0)), 0.5, 20.0),
            runner_up: mean(ranked().map(|(_, runner_up)| saturate(runner_up + 3.0, 3.0)), 0.0, 20.0),
            logit: mean(ranked().map(|(best, _)| saturate(best.logit, 3.0)), 0.0, 20.0),
        }
    }

    /// The logarithm of how many times dearer than usual the row is.
    pub fn price_gap(&self, pair: &Pair) -> Option<f32> {
        Some(pair.price_ratio? - self.price?.0)
    }

    /// Whether a gap is too much for one product: always at threefold, and from 40% where the ratio is steady.
    pub fn is_unusual(&self, price_gap: f32) -> bool {
        self.price.is_some_and(|(_, spread)| price_gap.abs() > (0.1 + 3.0 * spread).clamp(0.35, 1.1))
    }

    pub fn weigh(&self, pair: &mut Pair) {
        use OfFeed::*;
        let (gap, evidence) = (self.price_gap(pair), &mut pair.evidence);
        evidence[RowCoverageVsUsual] = evidence[(ROW, OfSide::Coverage)] - self.coverage[ROW];
        evidence[ItemCoverageVsUsual] = evidence[(ITEM, OfSide::Coverage)] - self.coverage[ITEM];
        evidence[FeedSize] = self.size;
        evidence[UsualProbability] = self.probability - 0.5;
        evidence[UsualMargin] = self.margin - 0.5;
        evidence[UsualRunnerUp] = self.runner_up;
        evidence[LogitVsUsual] = saturate(pair.logit, 3.0) - self.logit;
        if let Some((gap, (_, spread))) = gap.zip(self.price) {
            evidence[UsualPriceKnown] = 1.0;
            evidence[PriceGapVsUsual] = saturate(gap.abs(), 0.4);
            evidence[PriceDeviations] = saturate(gap.abs() / (spread + 0.02), 4.0);
        }
    }
}
