//! What is usual in a feed: its price ratio, and how closely its matches are worded.

use super::votes::Vote;
use crate::{
    identity::{ITEM, ROW},
    matching::{
        evidence::{OfFeed, saturate},
        tuning::habits::*,
        weigh::Pair,
    },
};

#[derive(Default)]
pub(super) struct Norms {
    pub coverage: [f32; 2],
    /// The median of the logarithm of the price ratio, and the median distance from it.
    price: Option<(f32, f32)>,
}

/// A mean that starts from `prior`, as if that had been seen `times`. Summed in thousandths, in which order is no matter.
fn mean(values: impl Iterator<Item = f32>, [prior, times]: [f32; 2]) -> f32 {
    let (sum, count) = values.fold((0, 0), |(sum, count), value| (sum + (value * 1000.0) as i64, count + 1));
    (sum as f32 / 1000.0 + prior * times) / (count as f32 + times)
}

fn median(values: &mut [f32]) -> Option<f32> {
    (!values.is_empty()).then(|| *values.select_nth_unstable_by(values.len() / 2, f32::total_cmp).1)
}

impl Norms {
    pub fn of(votes: &[Option<Vote>]) -> Norms {
        let examples = || votes.iter().flatten().filter(|vote| vote.is_confident());
        let mut ratios: Vec<f32> = examples().filter_map(|vote| vote.price_ratio).collect();
        let price = if ratios.len() >= FEWEST_PRICES
            && let Some(usual) = median(&mut ratios)
        {
            ratios.iter_mut().for_each(|ratio| *ratio = (*ratio - usual).abs());
            median(&mut ratios).map(|spread| (usual, spread))
        } else {
            None
        };
        Norms {
            coverage: [ROW, ITEM].map(|side| mean(examples().map(|vote| vote.coverage[side]), COVERAGE_PRIOR)),
            price,
        }
    }

    /// The logarithm of how many times dearer than usual the row is.
    pub fn price_gap(&self, pair: &Pair) -> Option<f32> {
        Some(pair.price_ratio? - self.price?.0)
    }

    /// Whether a gap is too much for one product: always at threefold, and from 40% where the ratio is steady.
    pub fn is_unusual(&self, price_gap: f32) -> bool {
        self.price.is_some_and(|(_, spread)| {
            price_gap.abs() > (0.1 + PRICE_DEVIATIONS * spread).clamp(PRICE_GAP[0], PRICE_GAP[1])
        })
    }

    pub fn weigh(&self, pair: &mut Pair) {
        use OfFeed::*;
        let (gap, evidence) = (self.price_gap(pair), &mut pair.evidence);
        evidence.set(RowCoverageVsUsual, pair.facts.coverage[ROW] - self.coverage[ROW]);
        evidence.set(ItemCoverageVsUsual, pair.facts.coverage[ITEM] - self.coverage[ITEM]);
        if let Some((gap, (_, spread))) = gap.zip(self.price) {
            evidence.set(UsualPriceKnown, 1.0);
            evidence.set(PriceGapVsUsual, saturate(gap.abs(), 0.4));
            evidence.set(PriceDeviations, saturate(gap.abs() / (spread + 0.02), 4.0));
        }
    }
}
