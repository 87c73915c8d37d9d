//! One row on its way to a verdict.

use super::{exact::Finding, weigh::Pair};
use crate::{index::ItemNo, product::title::TitleRef};

pub(crate) struct Ranking<'a> {
    pub(super) title: TitleRef<'a>,
    /// What the exact levels found, if they settled anything.
    pub(super) finding: Option<Finding>,
    /// The candidates still in the running, best first.
    pub pairs: Vec<Pair>,
    /// Candidates that the first pass ruled out, with their probabilities.
    pub(super) unlikely: smallvec::SmallVec<[(ItemNo, f32); 4]>,
    /// How many candidates have every word of the row.
    pub(super) containing: usize,
    /// The log-odds of the second candidate, or the least that counts.
    pub(super) runner_up: f32,
}

impl Ranking<'_> {
    /// Whether the ranker has the say.
    pub fn is_fuzzy(&self) -> bool {
        self.finding.is_none()
    }

    /// Turns logits into probabilities that leave room for "none of these", and sorts by them.
    pub(super) fn rank(&mut self) {
        let top = self.pairs.iter().map(|pair| pair.logit).fold(0.0, f32::max);
        self.pairs.iter_mut().for_each(|pair| pair.probability = (pair.logit - top).exp());
        let total = self.pairs.iter().map(|pair| pair.probability).sum::<f32>() + (-top).exp();
        self.pairs.iter_mut().for_each(|pair| pair.probability /= total);
        self.pairs.sort_unstable_by(|a, b| b.logit.total_cmp(&a.logit).then(a.item.cmp(&b.item)));
        const LEAST: f32 = -8.0;
        self.runner_up = self.pairs.get(1).map_or(LEAST, |second| second.logit.max(LEAST));
    }
}
