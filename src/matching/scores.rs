//! The scores that a verdict shows.

use super::{
    tuning::verdicts::{SIBLING_PRICE_GAP, SIBLING_WORDS},
    weigh::Pair,
};
use crate::{
    identity::{ITEM, ROW},
    index::Index,
};

/// Whether two items are siblings that differ only in something that the row does not say.
pub(super) fn fit_equally(a: &Pair, b: &Pair, index: &Index) -> bool {
    let fit = |pair: &Pair| {
        (pair.missing(ROW), pair.alignment.sides[ROW].near, pair.missing(ITEM).size(), pair.stated_conflicts().count())
    };
    let own_words = |ours: &Pair, theirs: &Pair| {
        let theirs = index.tokens(theirs.item);
        index.tokens(ours.item).iter().filter(|token| theirs.iter().all(|other| other.id != token.id)).count()
    };
    fit(a) == fit(b)
        && a.price_ratio.zip(b.price_ratio).is_none_or(|(a, b)| (a - b).abs() <= SIBLING_PRICE_GAP)
        && own_words(a, b).max(own_words(b, a)) <= SIBLING_WORDS
}

/// The pairs, best first, with their probabilities. Siblings that the row fits equally share theirs evenly.
pub(super) fn shared<'a>(pairs: &'a [Pair], index: &Index) -> Vec<(&'a Pair, f32)> {
    let (mut rest, mut scored): (Vec<&Pair>, _) = (pairs.iter().collect(), Vec::with_capacity(pairs.len()));
    while let Some(&first) = rest.first() {
        let start = scored.len();
        let is_sibling = |other: &mut &Pair| other.item == first.item || fit_equally(first, other, index);
        scored.extend(rest.extract_if(.., is_sibling).map(|pair| (pair, pair.probability)));
        let mean = scored[start..].iter().map(|(_, score)| score).sum::<f32>() / (scored.len() - start) as f32;
        scored[start..].iter_mut().for_each(|(_, score)| *score = mean);
    }
    scored.sort_by(|a, b| b.1.total_cmp(&a.1));
    scored
}
