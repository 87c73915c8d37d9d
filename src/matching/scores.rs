//! The scores that a verdict shows.

use super::{
    tuning::verdicts::{SIBLING_PRICE_GAP, SIBLING_WORDS},
    weigh::Pair,
};
use crate::{
    identity::{ITEM, Positions, ROW},
    index::Index,
};
use smallvec::SmallVec;

/// Whether two items are siblings that differ only in something that the row does not say.
pub(super) fn fit_equally(a: &Pair, b: &Pair, index: &Index) -> bool {
    let fit = |pair: &Pair| {
        (pair.missing(ROW), pair.alignment.sides[ROW].near, pair.missing(ITEM).size(), pair.stated_conflicts().count())
    };
    let own_words = |ours: &Pair, theirs: &Pair| {
        let theirs = index.tokens(theirs.item);
        index.tokens(ours.item).iter().filter(|token| theirs.iter().all(|other| other.id != token.id)).count()
    };
    a.missing(ROW) == b.missing(ROW)
        && fit(a) == fit(b)
        && a.price_ratio.zip(b.price_ratio).is_none_or(|(a, b)| (a - b).abs() <= SIBLING_PRICE_GAP)
        && own_words(a, b).max(own_words(b, a)) <= SIBLING_WORDS
}

/// The pairs, best first, with their probabilities. Siblings that the row fits equally share theirs evenly.
pub(super) fn shared<'a>(pairs: &'a [Pair], index: &Index) -> SmallVec<(&'a Pair, f32), 8> {
    let mut scored: SmallVec<_, 8> = pairs.iter().map(|pair| (pair, pair.probability)).collect();
    let mut rest = Positions::span(0, pairs.len());
    while let Some(first) = rest.next() {
        let others: Positions = rest.filter(|other| fit_equally(&pairs[first], &pairs[*other], index)).collect();
        let siblings = others.or(Positions::span(first, 1));
        let mean = siblings.map(|at| pairs[at].probability).sum::<f32>() / siblings.size() as f32;
        siblings.for_each(|at| scored[at].1 = mean);
        rest = rest.without(others);
    }
    scored.sort_by(|a, b| b.1.total_cmp(&a.1));
    scored
}
