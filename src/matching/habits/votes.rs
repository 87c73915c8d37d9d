//! What one row tells the others: the item that it most likely is, and how likely.

use crate::{
    identity::{Alignment, Conflict},
    index::ItemNo,
    matching::{
        Answer, Ranking,
        tuning::{
            barcodes::OTHER_BARCODE_PRIOR,
            candidates::IN_DOUBT,
            habits::{CONFIDENT, FULL_WEIGHT, PLAUSIBLE},
        },
        weigh::{Pair, Weights},
    },
    product::MatchType,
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
    /// It rests on a person, a barcode, a SKU or a part number, and not on the wording.
    pub is_proven: bool,
    /// It rests on a model code that no other candidate has.
    pub has_own_code: bool,
}

pub(super) fn kinds(conflicts: &[Conflict]) -> u32 {
    conflicts.iter().fold(0, |kinds, conflict| kinds | 1 << conflict.kind as u32)
}

impl Vote {
    /// A person's answer outranks the ranker's.
    pub(super) fn of(ranking: &Ranking, weights: &Weights) -> Option<Vote> {
        let vote = |pair: &Pair, probability: f32, is_proven| Vote {
            item: pair.item,
            weight: (probability * FULL_WEIGHT as f32).round() as u32,
            alignment: pair.alignment,
            conflicts: kinds(&pair.conflicts),
            coverage: pair.facts.coverage,
            price_ratio: pair.price_ratio,
            is_proven,
            has_own_code: pair.facts.has_own_code && pair.facts.shares_code && pair.conflicts.is_empty(),
        };
        let best = match ranking.answer {
            Some(Answer::Item(item)) => {
                let pair = weights.pair(ranking.title, ranking.price, item);
                let is_in_doubt = ranking.withheld.as_ref().is_some_and(|finding| finding.objection.is_some());
                return Some(if is_in_doubt { vote(&pair, IN_DOUBT, false) } else { vote(&pair, 1.0, true) });
            }
            Some(Answer::New) => return None,
            None => ranking.pairs.first()?,
        };
        let is_proven = match &ranking.finding {
            Some(finding) => finding.objection.is_none() && finding.level != MatchType::Name,
            None => best.facts.shares_part_number && best.stated_conflicts().next().is_none(),
        };
        let odds = if best.facts.has_other_barcode { OTHER_BARCODE_PRIOR[0] } else { 1.0 };
        Some(vote(best, odds * best.probability / (odds * best.probability + 1.0 - best.probability), is_proven))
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
