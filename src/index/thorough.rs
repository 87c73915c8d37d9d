//! A slower search for rows that are worded unlike the catalog. It sums whole postings, weighs each word by how
//! often this supplier's matches share it, and reads abbreviations.

use super::{
    Accumulator, Hit, Hits, Index, ItemNo, Vocabulary,
    postings::{Term, TermField},
    terms::{self, Probes},
    tuning::{terms::JOIN_SHARE, thorough::*},
};
use crate::product::title::TitleRef;
use smallvec::SmallVec;
use std::cmp::Reverse;

impl Index {
    /// The items that are most like a title, best first. `chances_shared` gives for each token of the row the chance
    /// that a right match has it.
    ///
    /// The postings of the rarest terms are summed, up to a `budget`. The sketches of the best items so far then add
    /// the other terms.
    pub(crate) fn search_thoroughly(
        &self,
        title: TitleRef,
        vocabulary: &Vocabulary,
        chances_shared: &[f32],
        budget: usize,
    ) -> Hits {
        let joins: SmallVec<Term, 8> =
            terms::joins(title).filter_map(|join| self.term(TermField::Gram, join)).collect();
        let mut clauses: SmallVec<(&Term, f32), 48> =
            joins.iter().map(|term| (term, JOIN_SHARE * self.rarity(term))).collect();
        for (token, chance) in title.tokens.iter().zip(chances_shared) {
            let Some(word) = vocabulary.word(token.id) else { continue };
            // Fellegi and Sunter's weight: what having the word says for an item, and what lacking it says against.
            let (if_shared, if_missing, trust) = (chance.ln(), (1.0 - chance).ln(), chance.sqrt());
            let weight = |rarity: f32| (rarity + if_shared).max(0.0) * trust - if_missing;
            for part in word.parts.iter().flatten() {
                clauses.push((&part.term, part.share * weight(part.rarity)));
            }
            for (term, rarity) in word.readings(self) {
                clauses.push((term, READING_SHARE * weight(*rarity)));
            }
        }
        clauses.sort_unstable_by_key(|(term, weight)| (term.items, term.id, Reverse(weight.to_bits())));
        clauses.dedup_by_key(|(term, _)| term.id);
        clauses.retain(|(_, weight)| *weight > 0.0);
        let (summed, probed) = clauses.split_at(within_budget(&clauses, budget));
        let probes = Probes::of(probed.iter().map(|(term, weight)| (term.id, *weight)));
        Accumulator::with(self.len(), |accumulator| {
            for (term, weight) in summed {
                self.postings.read(term, |items| {
                    accumulator.add(items, *weight);
                    true
                });
            }
            let score = |items: &[ItemNo], sums: &mut [f32]| {
                probes.weigh(self.sketches(), items, |at, weight, length_factor| {
                    sums[at] = (sums[at] + weight) * (LENGTH_DAMPING + length_factor)
                });
            };
            let best = accumulator.take_best(MOST_HITS, LEAST_SHARE, score, |item| item);
            best.into_iter().map(|(item, score)| Hit { item, score }).collect()
        })
    }

    pub(super) fn rarity(&self, term: &Term) -> f32 {
        ((self.len() as f32 + 1.0) / (term.items as f32 + 0.5)).ln()
    }
}

/// How many of the clauses are read. A row of common words may overdraw, until some of its weight is read.
fn within_budget(clauses: &[(&Term, f32)], budget: usize) -> usize {
    let wanted = WEIGHT_READ * clauses.iter().map(|(_, weight)| weight).sum::<f32>();
    let (mut postings, mut weight_read) = (0, 0.0);
    for (at, (term, weight)) in clauses.iter().enumerate() {
        postings += term.items as usize;
        if postings > budget * if weight_read < wanted { OVERDRAFT } else { 1 } {
            return at;
        }
        weight_read += weight;
    }
    clauses.len()
}
