//! What a feed's confident matches reveal about its supplier. Nothing here depends on the order of the rows.

mod claims;
mod norms;
mod words;

use super::{
    evidence::{OfFeed, saturate},
    ranking::Ranking,
    weigh::{Pair, Weights},
};
use crate::index::Index;
use claims::Claims;
use norms::Norms;
use smallvec::SmallVec;
use words::Wording;

/// A first pass this sure makes a row an example of the supplier's habits.
const CONFIDENT: f32 = 0.6;

#[derive(Default)]
pub(crate) struct Habits {
    wording: Wording,
    norms: Norms,
    claims: Claims,
}

fn best_if_confident<'a>(ranking: &'a Ranking) -> Option<&'a Pair> {
    ranking.pairs.first().filter(|pair| pair.probability >= CONFIDENT)
}

impl Habits {
    pub(super) fn of(rankings: &[Ranking], index: &Index) -> Habits {
        let (wording, (norms, claims)) =
            rayon::join(|| Wording::of(rankings, index), || (Norms::of(rankings), Claims::of(rankings)));
        Habits { wording, norms, claims }
    }

    /// How many times the usual price the row's is, if that is too far for one product.
    pub(super) fn unusual_price(&self, pair: &Pair) -> Option<f32> {
        self.norms.price_gap(pair).filter(|gap| self.norms.is_unusual(*gap)).map(f32::exp)
    }

    /// Adds what the feed as a whole says to the evidence of a row's candidates, and drops the conflicts that it explains.
    pub(super) fn weigh(&self, row: usize, ranking: &mut Ranking, weights: &Weights) {
        let other_rows = self.wording.seen_from(ranking, weights.index);
        let firsts: SmallVec<[_; 8]> =
            ranking.pairs.iter().map(|pair| (pair.probability, self.norms.price_gap(pair).map(f32::abs))).collect();
        for (at, pair) in ranking.pairs.iter_mut().enumerate() {
            let titles = [ranking.title, weights.index.title(pair.item)];
            other_rows.weigh_missing(titles, pair, weights);
            pair.conflicts.retain(|conflict| !other_rows.explains(*conflict, titles));
            self.norms.weigh(pair);
            self.claims.weigh(row, pair);
            let others = || firsts.iter().enumerate().filter(|(other, _)| *other != at).map(|(_, first)| first);
            let closest_other_price = others().filter_map(|(_, gap)| *gap).reduce(f32::min);
            let evidence = &mut pair.evidence;
            evidence[OfFeed::FirstProbability] = pair.probability;
            evidence[OfFeed::FirstLead] =
                pair.probability - others().map(|(probability, _)| *probability).fold(0.0, f32::max);
            evidence[OfFeed::UnexplainedConflict] =
                f32::from(pair.conflicts.iter().any(|conflict| conflict.is_tentative()));
            evidence[OfFeed::PriceFitLead] =
                closest_other_price.zip(firsts[at].1).map_or(0.0, |(theirs, ours)| saturate(theirs - ours, 0.3));
        }
    }
}
