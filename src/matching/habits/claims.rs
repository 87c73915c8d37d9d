//! Which other rows want the same item. That speaks against a row only in a feed that lists each item once.

use super::{CONFIDENT, best_if_confident};
use crate::{
    identity::ITEM,
    index::ItemNo,
    matching::{
        evidence::{OfFeed, OfSide},
        ranking::Ranking,
        weigh::Pair,
    },
};
use rustc_hash::FxHashMap;

#[derive(Clone, Copy, Default, PartialEq, PartialOrd)]
struct Claim {
    probability: f32,
    item_coverage: f32,
    row: usize,
}

#[derive(Default)]
pub(super) struct Claims {
    /// The two rows that fit each item best.
    best: FxHashMap<ItemNo, [Claim; 2]>,
    /// The share of confident rows whose item no other confident row has.
    single_share: f32,
}

impl Claims {
    pub fn of(rankings: &[Ranking]) -> Claims {
        let mut best: FxHashMap<ItemNo, [Claim; 2]> = FxHashMap::default();
        for (row, pair) in
            rankings.iter().enumerate().flat_map(|(row, ranking)| ranking.pairs.iter().map(move |pair| (row, pair)))
        {
            let claim =
                Claim { probability: pair.probability, item_coverage: pair.evidence[(ITEM, OfSide::Coverage)], row };
            let best = best.entry(pair.item).or_default();
            if claim > best[1] {
                *best = if claim > best[0] { [claim, best[0]] } else { [best[0], claim] };
            }
        }
        let examples = || rankings.iter().filter_map(best_if_confident);
        let single = examples().filter(|pair| best[&pair.item][1].probability < CONFIDENT).count();
        Claims { single_share: single as f32 / (examples().count() + 10) as f32, best }
    }

    pub fn weigh(&self, row: usize, pair: &mut Pair) {
        use OfFeed::*;
        let rival = self.best.get(&pair.item).map(|best| best[usize::from(best[0].row == row)]).unwrap_or_default();
        let evidence = &mut pair.evidence;
        evidence[RivalRow] = rival.probability;
        evidence[RivalRowLead] = (rival.probability - pair.probability).max(0.0);
        evidence[RivalRowWhereSingle] = evidence[RivalRowLead] * self.single_share;
        evidence[UnclaimedWhereSingle] = (1.0 - rival.probability) * self.single_share;
        evidence[RivalRowCoverageLead] = rival.probability * (rival.item_coverage - evidence[(ITEM, OfSide::Coverage)]);
    }
}
