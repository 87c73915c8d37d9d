//! One row on its way to a verdict.

use super::{exact::Finding, weigh::Pair};
use crate::{index::ItemNo, product::title::TitleRef};

/// The log-odds that stand for an exact match, and against a row without candidates.
const CERTAIN: f32 = 9.0;
/// A runner-up that retrieval did not offer would be about this far behind.
const FAR_BEHIND: f32 = 6.5;

pub(crate) struct Ranking<'a> {
    pub(super) title: TitleRef<'a>,
    /// What the supplier charges, or zero.
    pub(super) price: f32,
    /// What the exact levels found, if they settled anything.
    pub(super) finding: Option<Finding>,
    /// The candidates still in the running, best first.
    pub pairs: Vec<Pair>,
    /// Candidates that the first pass ruled out, with their probabilities.
    pub(super) unlikely: smallvec::SmallVec<[(ItemNo, f32); 4]>,
    /// How many candidates have every word of the row.
    pub(super) containing: usize,
    /// The log-odds of the second candidate.
    pub(super) runner_up: f32,
}

impl<'a> Ranking<'a> {
    pub(super) fn new(title: TitleRef<'a>, price: f32) -> Ranking<'a> {
        let unlikely = smallvec::SmallVec::new();
        Ranking {
            title,
            price,
            finding: None,
            pairs: Vec::new(),
            unlikely,
            containing: 0,
            runner_up: -CERTAIN - FAR_BEHIND,
        }
    }

    /// Whether the ranker has the say.
    pub fn is_fuzzy(&self) -> bool {
        self.finding.is_none()
    }

    pub(super) fn best_logit(&self) -> f32 {
        if self.is_fuzzy() { self.pairs.first().map_or(-CERTAIN, |best| best.logit) } else { CERTAIN }
    }

    /// Turns logits into probabilities that leave room for "none of these", and sorts by them.
    pub(super) fn rank(&mut self) {
        let top = self.pairs.iter().map(|pair| pair.logit).fold(0.0, f32::max);
        self.pairs.iter_mut().for_each(|pair| pair.probability = (pair.logit - top).exp());
        let total = self.pairs.iter().map(|pair| pair.probability).sum::<f32>() + (-top).exp();
        self.pairs.iter_mut().for_each(|pair| pair.probability /= total);
        // Pairs are large, so each is moved once at most.
        for place in 1..self.pairs.len() {
            let order = |a: &usize, b: &usize| {
                self.pairs[*b]
                    .logit
                    .total_cmp(&self.pairs[*a].logit)
                    .then(self.pairs[*a].item.cmp(&self.pairs[*b].item))
            };
            if let Some(best) = (place..self.pairs.len()).min_by(order).filter(|best| order(best, &(place - 1)).is_lt())
            {
                self.pairs.swap(place - 1, best);
            }
        }
        self.runner_up = self.pairs.get(1).map_or(self.best_logit() - FAR_BEHIND, |second| second.logit);
    }

    /// Leaves in the running the best candidate and those that pass, given their place and the best.
    pub(super) fn narrow(&mut self, passes: impl Fn(usize, &Pair, &Pair) -> bool) {
        let stays: u64 =
            (0..).zip(&self.pairs).map(|(at, pair)| u64::from(at == 0 || passes(at, pair, &self.pairs[0])) << at).sum();
        self.unlikely.clear();
        if stays.count_ones() as usize == self.pairs.capacity() {
            return;
        }
        // A new vector, since an allocator may not give back the end of an old one.
        let mut kept = Vec::with_capacity(stays.count_ones() as usize);
        for (at, pair) in self.pairs.drain(..).enumerate() {
            if stays >> at & 1 == 1 {
                kept.push(pair);
            } else if self.unlikely.len() < self.unlikely.inline_size() {
                self.unlikely.push((pair.item, pair.probability));
            }
        }
        self.pairs = kept;
    }
}
