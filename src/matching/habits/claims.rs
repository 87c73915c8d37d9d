//! Which other rows want the same item. That speaks against a row only in a feed that lists each item once.

use super::votes::Vote;
use crate::{
    identity::{ITEM, Positions},
    index::ItemNo,
    matching::{
        Ranking,
        evidence::{OfFeed, saturate},
        tuning::{candidates::CERTAIN, habits::CONFIDENT},
        weigh::Pair,
    },
};
use rustc_hash::FxHashMap;

#[derive(Clone, Copy, Default, PartialEq, PartialOrd)]
struct Claim {
    probability: f32,
    logit: f32,
    item_coverage: f32,
    /// The item's tokens that the row has.
    found: u64,
    row: u32,
}

#[derive(Default)]
pub(super) struct Claims {
    /// The two rows that fit each item best.
    best: FxHashMap<ItemNo, [Claim; 2]>,
    /// The share of confident rows whose item no other confident row has.
    single_share: f32,
}

impl Claims {
    pub fn of(rankings: &[Ranking], votes: &[Option<Vote>]) -> Claims {
        let mut best: FxHashMap<ItemNo, [Claim; 2]> = FxHashMap::default();
        best.reserve(rankings.len());
        let mut add = |item, claim: Claim| {
            let best = best.entry(item).or_default();
            if claim > best[1] {
                *best = if claim > best[0] { [claim, best[0]] } else { [best[0], claim] };
            }
        };
        for (row, (ranking, vote)) in (0..).zip(rankings.iter().zip(votes)) {
            if ranking.is_fuzzy() && ranking.answer.is_none() {
                for pair in ranking.pairs.iter().filter(|pair| !pair.facts.has_other_barcode) {
                    let (item_coverage, found) = (pair.facts.coverage[ITEM], pair.alignment.sides[ITEM].found().0);
                    add(
                        pair.item,
                        Claim { probability: pair.probability, logit: pair.logit, item_coverage, found, row },
                    );
                }
            } else if let Some(vote) = vote {
                let (item_coverage, found) = (vote.coverage[ITEM], vote.alignment.sides[ITEM].found().0);
                add(vote.item, Claim { probability: vote.probability(), logit: CERTAIN, item_coverage, found, row });
            }
        }
        let confident = || votes.iter().flatten().filter(|vote| vote.is_confident());
        let single =
            confident().filter(|vote| best.get(&vote.item).is_some_and(|best| best[1].probability < CONFIDENT));
        Claims { single_share: single.count() as f32 / (confident().count() + 10) as f32, best }
    }

    fn best_other(&self, row: usize, item: ItemNo) -> Claim {
        self.best.get(&item).map(|best| best[usize::from(best[0].row as usize == row)]).unwrap_or_default()
    }

    /// The probability of the item's best other row, and the item's tokens that it has.
    pub fn rival(&self, row: usize, item: ItemNo) -> (f32, Positions) {
        let rival = self.best_other(row, item);
        (rival.probability, Positions(rival.found))
    }

    pub fn weigh(&self, row: usize, pair: &mut Pair) {
        use OfFeed::*;
        let (rival, evidence) = (self.best_other(row, pair.item), &mut pair.evidence);
        evidence.set(RivalRow, rival.probability);
        evidence.set(RivalRowLead, (rival.probability - pair.probability).max(0.0));
        evidence.set(RivalRowWhereSingle, (rival.probability - pair.probability).max(0.0) * self.single_share);
        evidence.set(UnclaimedWhereSingle, (1.0 - rival.probability) * self.single_share);
        evidence.set(RivalRowCoverageLead, rival.probability * (rival.item_coverage - pair.facts.coverage[ITEM]));
        if rival.probability > 0.0 {
            evidence.set(RivalRowLogitLead, saturate(rival.logit - pair.logit, 4.0));
        }
    }
}
