//! One row on its way to a verdict.

use super::{
    Answer,
    exact::{Finding, Objection},
    tuning::{
        candidates::{CERTAIN, FAR_BEHIND, IN_DOUBT},
        verdicts::MOST_CANDIDATES,
    },
    weigh::{Pair, Weights},
};
use crate::{
    index::ItemNo,
    product::{Gtin, Record, title::TitleRef},
};
use rust_decimal::prelude::ToPrimitive;
use smallvec::SmallVec;

pub(crate) struct Ranking<'a> {
    pub(super) title: TitleRef<'a>,
    /// What the supplier charges, or zero.
    pub(super) price: f32,
    /// What the exact levels found, if they settled anything.
    pub(super) finding: Option<Box<Finding>>,
    /// A finding that is kept from the ranker until it has had its say, so that the row is an example to learn from.
    pub(super) withheld: Option<Box<Finding>>,
    /// What a person, or the withheld finding, says that the row is.
    pub(super) answer: Option<Answer>,
    pub(super) barcodes: Vec<Gtin>,
    /// The candidates still in the running, best first.
    pub pairs: Vec<Pair>,
    /// Candidates that the first pass ruled out, with their probabilities. Zero for one that was not compared.
    pub(super) unlikely: SmallVec<(ItemNo, f32), 4>,
    /// How many candidates have every word of the row.
    pub(super) containing: usize,
    /// The log-odds of the second candidate.
    pub(super) runner_up: f32,
    /// The probability that no item is the row counts as this much at most.
    pub(super) most_absence: f32,
}

impl<'a> Ranking<'a> {
    pub(super) fn new(title: TitleRef<'a>) -> Ranking<'a> {
        Ranking {
            title,
            price: 0.0,
            finding: None,
            withheld: None,
            answer: None,
            barcodes: Vec::new(),
            pairs: Vec::new(),
            unlikely: SmallVec::new(),
            containing: 0,
            runner_up: -CERTAIN - FAR_BEHIND,
            most_absence: 1.0,
        }
    }

    pub(super) fn take_in(&mut self, row: &Record, answer: Option<Answer>) {
        self.price = row.charged().or(row.price).and_then(|price| price.amount.to_f32()).unwrap_or(0.0);
        (self.answer, self.barcodes) = (answer, row.gtins());
    }

    /// Whether it is in a sample of about `size` of so many `rows`. Their order is no matter.
    pub(super) fn is_among(&self, size: usize, rows: usize) -> bool {
        self.title.name_key % (rows as u64) < size as u64
    }

    /// Makes the finding's items the row's only candidates.
    pub(super) fn settle(&mut self, finding: Finding, weights: &Weights) {
        let probability = match finding.objection {
            None => 1.0,
            Some(Objection::Tie | Objection::Split(_)) => 1.0 / finding.items.len() as f32,
            Some(_) => IN_DOUBT,
        };
        let pair = |item: &ItemNo| Pair { probability, ..weights.pair(self.title, self.price, *item) };
        self.pairs = finding.items.iter().take(MOST_CANDIDATES).map(pair).collect();
        self.unlikely.clear();
        self.finding = Some(Box::new(finding));
    }

    pub(super) fn withhold(&mut self, finding: Finding) {
        (self.answer, self.withheld) = (Some(Answer::Item(finding.items[0])), Some(Box::new(finding)));
    }

    pub(super) fn has_compared(&self, item: ItemNo) -> bool {
        self.pairs.iter().any(|pair| pair.item == item)
            || self.unlikely.iter().any(|other| other.0 == item && other.1 > 0.0)
    }

    /// Lists items that were not compared, as far as there is room.
    pub(super) fn list_as_unlikely(&mut self, items: impl Iterator<Item = ItemNo>) {
        for item in items {
            let is_listed = self.has_compared(item) || self.unlikely.contains(&(item, 0.0));
            if !is_listed && self.pairs.len() + self.unlikely.len() < MOST_CANDIDATES {
                self.unlikely.push((item, 0.0));
            }
        }
    }

    /// Whether the ranker has the say.
    pub fn is_fuzzy(&self) -> bool {
        self.finding.is_none()
    }

    /// The probability that no item is the row's product.
    pub(super) fn absence(&self) -> f32 {
        (1.0 - self.pairs.iter().map(|pair| pair.probability).sum::<f32>()).min(self.most_absence)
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
        self.unlikely.retain(|other| self.pairs.iter().all(|pair| pair.item != other.0));
        if stays.count_ones() as usize == self.pairs.capacity() {
            return;
        }
        // A new vector, since an allocator may not give back the end of an old one.
        let (mut kept, mut unlikely) = (Vec::with_capacity(stays.count_ones() as usize), SmallVec::<_, 16>::new());
        for (at, pair) in self.pairs.drain(..).enumerate() {
            if stays >> at & 1 == 1 {
                kept.push(pair);
            } else {
                unlikely.push((pair.item, pair.probability));
            }
        }
        unlikely.append(&mut self.unlikely);
        unlikely.sort_by(|a, b| b.1.total_cmp(&a.1));
        self.unlikely.extend(unlikely.into_iter().take(MOST_CANDIDATES - 1));
        self.pairs = kept;
    }
}
