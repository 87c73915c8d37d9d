//! Which other rows want the same item. That speaks against a row only in a feed that lists each item once.

use super::votes::Vote;
use crate::{
    identity::{ITEM, Positions},
    index::ItemNo,
    matching::{
        Answer, Ranking,
        evidence::{OfFeed, saturate},
        tuning::habits::CONFIDENT,
        weigh::Pair,
    },
};
use rustc_hash::FxHashMap;

/// The log-odds that stand for an exact match or a person's answer.
const CERTAIN: f32 = 8.0;

#[derive(Clone, Copy, Default, PartialEq, PartialOrd)]
struct Claim {
    probability: f32,
    logit: f32,
    item_coverage: f32,
    /// The item's tokens that the row has.
    found: u64,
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
    pub fn of(rankings: &[Ranking], votes: &[Option<Vote>], answers: &[Option<Answer>]) -> Claims {
        let mut best: FxHashMap<ItemNo, [Claim; 2]> = FxHashMap::default();
        best.reserve(rankings.len());
        let mut add = |item, claim: Claim| {
            let best = best.entry(item).or_default();
            if claim > best[1] {
                *best = if claim > best[0] { [claim, best[0]] } else { [best[0], claim] };
            }
        };
        for (row, (ranking, vote)) in rankings.iter().zip(votes).enumerate() {
            if ranking.is_fuzzy() && answers.get(row).is_none_or(Option::is_none) {
                for pair in &ranking.pairs {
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
        self.best.get(&item).map(|best| best[usize::from(best[0].row == row)]).unwrap_or_default()
    }

    /// The probability of the item's best other row, and the item's tokens that it has.
    pub fn rival(&self, row: usize, item: ItemNo) -> (f32, Positions) {
        let rival = self.best_other(row, item);
        (rival.probability, Positions(rival.found))
    }

    pub fn weigh(&self, row: usize, pair: &mut Pair) {
        use OfFeed::*;
        let (rival, evidence) = (self.best_other(row, pair.item), &mut pair.evidence);
        evidence[RivalRow] = rival.probability;
        evidence[RivalRowLead] = (rival.probability - pair.probability).max(0.0);
        evidence[RivalRowWhereSingle] = evidence[RivalRowLead] * self.single_share;
        evidence[UnclaimedWhereSingle] = (1.0 - rival.probability) * self.single_share;
        evidence[RivalRowCoverageLead] = rival.probability * (rival.item_coverage - pair.facts.coverage[ITEM]);
        if rival.probability > 0.0 {
            evidence[RivalRowLogitLead] = saturate(rival.logit - pair.logit, 4.0);
        }
    }
}
