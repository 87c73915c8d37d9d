//! How much of a supplier's range the catalog holds.
//!
//! Low scores alone do not tell: the supplier may sell other things, or only write otherwise. But a row's runner-up is
//! a wrong item, so the runners-up show how wrong items score in this feed. The further the best candidates stand above
//! them, the more rows are known.

use crate::matching::{
    Ranking,
    evidence::{OfFeed, saturate},
    tuning::habits::HALF_TRUST,
    weigh::Pair,
};

/// Log-odds are counted in steps of an eighth, within this distance of zero.
const REACH: f32 = 16.0;
const STEPS: usize = 256;

/// For each step of log-odds, how many rows reach it.
struct Reached([u32; STEPS + 1]);

fn step(logit: f32) -> usize {
    (((logit + REACH) * (STEPS as f32 / REACH / 2.0)) as usize).min(STEPS - 1)
}

impl Reached {
    fn of(logits: impl Iterator<Item = f32>) -> Reached {
        let mut rows = [0; STEPS + 1];
        logits.for_each(|logit| rows[step(logit)] += 1);
        (0..STEPS).rev().for_each(|at| rows[at] += rows[at + 1]);
        Reached(rows)
    }

    fn from(&self, logit: f32) -> f32 {
        self.0[step(logit)] as f32
    }

    fn around(&self, logit: f32) -> f32 {
        self.from(logit - 1.0) - self.from(logit + 1.0)
    }

    /// The chance of beating three of these rows.
    fn beaten_by(&self, logit: f32) -> f32 {
        ((self.0[0] as f32 - self.from(logit)) / (self.0[0] as f32 + 1.0)).powi(3)
    }
}

/// The evidence at each step of log-odds.
#[derive(Default)]
pub(super) struct Range(Vec<[(OfFeed, f32); 5]>);

impl Range {
    pub fn of(rankings: &[Ranking], items: usize) -> Range {
        use OfFeed::*;
        let best = Reached::of(rankings.iter().map(Ranking::best_logit));
        let runners_up =
            Reached::of(rankings.iter().filter(|ranking| ranking.is_fuzzy()).map(|ranking| ranking.runner_up));
        let rows = rankings.len() as f32;
        let logits = || (0..STEPS).map(|at| (at as f32 + 0.5) * (2.0 * REACH / STEPS as f32) - REACH);
        let beating =
            (0..).zip(logits()).map(|(at, logit)| (best.0[at] - best.0[at + 1]) as f32 * runners_up.beaten_by(logit));
        let (held, trust) = (beating.sum::<f32>() / rows.max(1.0), saturate(rows, HALF_TRUST));
        let evidence = |logit: f32| {
            [
                (AboveRunnersUp, trust * (runners_up.beaten_by(logit) - 0.5)),
                (BestAmongHigher, trust * (best.from(logit) + 2.0) / (best.from(logit) + runners_up.from(logit) + 3.0)),
                (
                    BestAmongEqual,
                    trust * saturate(((best.around(logit) + 3.0) / (runners_up.around(logit) + 3.0)).ln(), 1.5),
                ),
                (HeldShare, trust * (held - 0.6) * 2.0),
                (RowsPerItem, saturate((rows / items as f32).ln().max(0.0), 2.0)),
            ]
        };
        Range(logits().map(evidence).collect())
    }

    pub fn weigh(&self, pair: &mut Pair) {
        self.0
            .get(step(pair.logit))
            .into_iter()
            .flatten()
            .for_each(|&(feature, value)| pair.evidence.set(feature, value));
    }
}
