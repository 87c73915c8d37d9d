//! A slower search for rows that are worded unlike the catalog. It sums whole postings, weighs each word by how
//! often this supplier's matches share it, and reads abbreviations.

use super::{
    Index, ItemNo, Vocabulary,
    postings::{Term, TermField},
    terms,
};
use crate::product::title::{TitleRef, Token};
use std::cell::RefCell;

/// How many items a search gives.
const MOST_FOUND: usize = 12;
/// What is left of a word's weight for another word that it may stand for, and for a join.
const READING_SHARE: f32 = 0.6;
const JOIN_SHARE: f32 = 0.35;

/// Scores by key, summed in room that is used again and again.
#[derive(Default)]
pub(crate) struct Tally {
    scores: Vec<f32>,
    touched: Vec<u32>,
}

impl Tally {
    /// Lends this thread's tally. `work` must leave it empty.
    pub fn with<T>(work: impl FnOnce(&mut Tally) -> T) -> T {
        thread_local!(static TALLY: RefCell<Tally> = RefCell::default());
        TALLY.with_borrow_mut(work)
    }

    /// `weight` is above zero, and `keys` are below `len`.
    pub fn add(&mut self, len: usize, keys: &[u32], weight: f32) {
        if self.scores.len() < len {
            self.scores = vec![0.0; len];
        }
        let mut count = self.touched.len();
        self.touched.resize(count + keys.len(), 0);
        for &key in keys {
            let Some(score) = self.scores.get_mut(key as usize) else { continue };
            self.touched[count] = key;
            count += usize::from(*score == 0.0);
            *score += weight;
        }
        self.touched.truncate(count);
    }

    /// The `most` best keys, best first, once each sum is multiplied by its key's `factor`. Of equals, the lower `tie`
    /// wins. The tally is empty afterwards.
    pub fn take_best<T: Ord>(
        &mut self,
        most: usize,
        factor: impl Fn(u32) -> f32,
        tie: impl Fn(u32) -> T,
    ) -> Vec<(u32, f32)> {
        let (mut best, mut least) = (Vec::<(u32, f32)>::with_capacity(most + 1), 0.0);
        for key in self.touched.drain(..) {
            let score = std::mem::take(&mut self.scores[key as usize]) * factor(key);
            if score >= least {
                let place =
                    best.partition_point(|other| other.1 > score || (other.1 == score && tie(other.0) < tie(key)));
                best.insert(place, (key, score));
                best.truncate(most);
                least = best.get(most - 1).map_or(0.0, |last| last.1);
            }
        }
        best
    }
}

impl Index {
    /// The items that are most like a title, best first. The commonest words are left out beyond a `budget` of postings. `chance_shared` gives the chance that a right
    /// match has a token of the row.
    pub(crate) fn search_thoroughly(
        &self,
        title: TitleRef,
        vocabulary: &Vocabulary,
        chance_shared: impl Fn(Token) -> f32,
        budget: usize,
    ) -> Vec<ItemNo> {
        let rarity = |term: &Term| ((self.len() as f32 + 1.0) / (term.items as f32 + 0.5)).ln();
        let joins: Vec<Term> = terms::joins(title).filter_map(|join| self.term(TermField::Gram, join)).collect();
        let mut clauses: Vec<(&Term, f32)> = joins.iter().map(|term| (term, JOIN_SHARE * rarity(term))).collect();
        for &token in title.tokens {
            let Some(word) = vocabulary.word(token.id) else { continue };
            // Fellegi and Sunter's weight: what having the word says for an item, and what lacking it says against.
            let chance = chance_shared(token);
            let weight = |term: &Term| (rarity(term) + chance.ln()).max(0.0) * chance.sqrt() - (1.0 - chance).ln();
            let terms = word.terms.iter().flatten();
            clauses.extend(terms.map(|(share, term)| (term, weight(term) * share / self.idf(term.items as f32))));
            clauses.extend(word.readings(self).iter().map(|term| (term, READING_SHARE * weight(term))));
        }
        clauses.sort_unstable_by(|a, b| (a.0.items, a.0.id).cmp(&(b.0.items, b.0.id)).then(b.1.total_cmp(&a.1)));
        clauses.dedup_by_key(|(term, _)| term.id);
        let (sketches, mut read) = (self.sketches(), 0);
        let is_in_budget = |(term, _): &(&Term, f32)| {
            read += term.items as usize;
            read <= budget
        };
        let length_factor = |item: u32| sketches.get(item as usize).map_or(0.0, |sketch| 2.0 + sketch.length_factor);
        Tally::with(|tally| {
            for (term, weight) in clauses.into_iter().filter(|(_, weight)| *weight > 0.0).take_while(is_in_budget) {
                self.postings.read(term, |items| {
                    tally.add(self.len(), items, weight);
                    true
                });
            }
            tally.take_best(MOST_FOUND, length_factor, |item| item).into_iter().map(|(item, _)| item).collect()
        })
    }
}
