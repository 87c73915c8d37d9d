//! What one row tells the others: the item that it most likely is, and how likely.

use crate::{
    identity::{Alignment, Conflict},
    index::ItemNo,
    matching::{
        Answer, Ranking,
        tuning::habits::{CONFIDENT, FULL_WEIGHT, PLAUSIBLE},
        weigh::{Pair, Weights},
    },
};

pub(crate) struct Vote {
    pub item: ItemNo,
    /// The probability, of [`FULL_WEIGHT`].
    pub weight: u32,
    pub alignment: Alignment,
    /// A bit for each kind of conflict.
    pub conflicts: u32,
    pub coverage: [f32; 2],
    pub price_ratio: Option<f32>,
}

pub(super) fn kinds(conflicts: &[Conflict]) -> u32 {
    conflicts.iter().fold(0, |kinds, conflict| kinds | 1 << conflict.kind as u32)
}

impl Vote {
    /// A person's answer outranks the ranker's.
    pub(super) fn of(ranking: &Ranking, answer: Option<Answer>, weights: &Weights) -> Option<Vote> {
        let vote = |pair: &Pair, probability: f32| Vote {
            item: pair.item,
            weight: (probability * FULL_WEIGHT as f32).round() as u32,
            alignment: pair.alignment,
            conflicts: kinds(&pair.conflicts),
            coverage: pair.facts.coverage,
            price_ratio: pair.price_ratio,
        };
        match answer {
            Some(Answer::Item(item)) => Some(vote(&weights.pair(ranking.title, ranking.price, item), 1.0)),
            Some(Answer::New) => None,
            None => ranking.pairs.first().map(|best| vote(best, best.probability)),
        }
    }

    pub fn probability(&self) -> f32 {
        self.weight as f32 / FULL_WEIGHT as f32
    }

    pub fn teaches(&self) -> bool {
        self.probability() >= PLAUSIBLE
    }

    pub fn is_confident(&self) -> bool {
        self.probability() >= CONFIDENT
    }
}
