//! What it says about a candidate that it has a barcode, and the row has another.

use super::{Ranking, exact::Objection, tuning::barcodes::*};
use crate::{identity::barcodes_differ, index::Index, product::MatchType};

pub(super) fn mark_others(ranking: &mut Ranking, index: &Index) {
    if ranking.barcodes.is_empty() || ranking.withheld.is_some() {
        return;
    }
    for pair in &mut ranking.pairs {
        pair.facts.has_other_barcode = barcodes_differ(&ranking.barcodes, &index.item(pair.item).gtins());
    }
}

/// The chance that one of this supplier's rows has another barcode than its own item. That is small, unless the
/// supplier labels its goods itself: then many rows are surely an item by their titles, and few by their barcodes.
pub(super) fn chance_of_another(rankings: &[Ranking]) -> f32 {
    let (mut equal, mut other) = (0, 0);
    for ranking in rankings {
        match ranking.finding.as_ref().or(ranking.withheld.as_ref()) {
            Some(finding) if matches!(finding.objection, Some(Objection::Barcode)) => other += 1,
            Some(finding) if finding.level == MatchType::Barcode => equal += 1,
            Some(_) => {}
            None => {
                let best = ranking.pairs.first();
                other += usize::from(
                    best.is_some_and(|best| best.facts.has_other_barcode && best.probability >= SURE_BY_TITLE),
                );
            }
        }
    }
    let [chance, rows] = OTHER_BARCODE_PRIOR;
    (other as f32 + chance * rows) / ((equal + other) as f32 + rows)
}

/// Multiplies the odds of each candidate with another barcode by that `chance`.
pub(super) fn discount(ranking: &mut Ranking, chance: f32) {
    if ranking.is_fuzzy() && ranking.pairs.iter().any(|pair| pair.facts.has_other_barcode) {
        ranking.pairs.iter_mut().filter(|pair| pair.facts.has_other_barcode).for_each(|pair| pair.logit += chance.ln());
        ranking.rank();
    }
}
