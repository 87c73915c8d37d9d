//! The rows of a feed that are like each other. Where a product is listed more than once, a plain listing speaks for
//! an obscure one.

use super::votes::Vote;
use crate::{
    identity::Positions,
    index::{Accumulator, ItemNo},
    matching::{
        Ranking,
        evidence::{OfFeed, raise},
        tuning::habits::{FULL_WEIGHT, NEIGHBOUR_BUDGET, NEIGHBOUR_SHARE, NEIGHBOURS, RARE_WORD_ROWS},
        weigh::Pair,
    },
};
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

pub(super) struct Neighbours {
    rare_words: FxHashMap<u32, WordVotes>,
    /// For each row the most similar others, with the cosine of their words.
    nearest: Vec<SmallVec<(u32, f32), NEIGHBOURS>>,
}

/// What the rows with one word are matched to.
pub(super) struct WordVotes {
    rows: u32,
    total: u32,
    by_item: SmallVec<(ItemNo, u32), 2>,
}

impl WordVotes {
    fn of(rows: &[u32], votes: &[Option<Vote>]) -> WordVotes {
        let mut word = WordVotes { rows: rows.len() as u32, total: 0, by_item: SmallVec::new() };
        for vote in rows.iter().filter_map(|row| votes[*row as usize].as_ref()).filter(|vote| vote.weight > 0) {
            word.total += vote.weight;
            match word.by_item.binary_search_by_key(&vote.item, |(item, _)| *item) {
                Ok(at) => word.by_item[at].1 += vote.weight,
                Err(at) => word.by_item.insert(at, (vote.item, vote.weight)),
            }
        }
        word
    }

    /// The shares of the rows that are matched to another item and to this one, without the `own` vote of one of them.
    pub fn shares(&self, item: ItemNo, own: Option<&Vote>) -> [f32; 2] {
        let this = self.by_item.binary_search_by_key(&item, |(item, _)| *item).map_or(0, |at| self.by_item[at].1);
        let mut sums = [self.total - this, this];
        if let Some(own) = own {
            let sum = &mut sums[usize::from(own.item == item)];
            *sum = sum.saturating_sub(own.weight);
        }
        sums.map(|sum| sum as f32 / (FULL_WEIGHT * self.rows) as f32)
    }
}

impl Neighbours {
    pub fn of(rankings: &[Ranking], votes: &[Option<Vote>]) -> Neighbours {
        let ids = |ranking: &Ranking| {
            let content = Positions::of(ranking.title.tokens, |token| !token.kind().is_connective());
            ranking.title.distinct(content).map(|(_, token)| token.id).collect()
        };
        let mut words: Vec<SmallVec<u32, 14>> = rankings.par_iter().map(ids).collect();
        // From here on, a row's words are places in `rows_with`.
        let (mut places, mut rows_with) = (FxHashMap::<u32, u32>::default(), Vec::<SmallVec<u32, 4>>::new());
        for (row, ids) in (0..).zip(&mut words) {
            for id in ids {
                *id = *places.entry(*id).or_insert(rows_with.len() as u32);
                if *id as usize == rows_with.len() {
                    rows_with.push(SmallVec::new());
                }
                rows_with[*id as usize].push(row);
            }
        }
        let weight = |rows: &SmallVec<_, _>| ((rankings.len() + 10) as f32 / rows.len() as f32).ln().powi(2);
        let weights: Vec<f32> = rows_with.iter().map(weight).collect();
        let scale = |words: &SmallVec<u32, 14>| {
            words.iter().map(|word| weights[*word as usize]).sum::<f32>().max(1.0).sqrt().recip()
        };
        let scales: Vec<f32> = words.par_iter().map(scale).collect();
        let nearest = |accumulator: &mut Accumulator, row: usize| {
            if !rankings[row].is_fuzzy() {
                return SmallVec::new();
            }
            let (mut words, mut read) = (words[row].clone(), 0);
            words.sort_by_key(|word| rows_with[*word as usize].len());
            for word in words.into_iter().map(|word| word as usize) {
                read += rows_with[word].len();
                if read <= NEIGHBOUR_BUDGET {
                    accumulator.add(&rows_with[word], weights[word]);
                }
            }
            let cosine = |others: &[u32], sums: &mut [f32]| {
                for (&other, sum) in others.iter().zip(sums) {
                    *sum *= if other as usize == row { 0.0 } else { scales[other as usize] * scales[row] };
                }
            };
            // Rows that tie on this too are alike in all that is asked of a neighbour.
            let tie = |other: u32| {
                let ranking = &rankings[other as usize];
                (
                    ranking.title.name_key,
                    ranking.price.to_bits(),
                    ranking.pairs.first().map(|best| (best.item, best.logit.to_bits())),
                )
            };
            accumulator.take_best(NEIGHBOURS, NEIGHBOUR_SHARE, cosine, tie).into_iter().collect()
        };
        let nearest = (0..rankings.len())
            .into_par_iter()
            .map(|row| Accumulator::with(rankings.len(), |accumulator| nearest(accumulator, row)))
            .collect();
        let rare_word = |(id, word): (&u32, &u32)| {
            let rows = &rows_with[*word as usize];
            (rows.len() <= RARE_WORD_ROWS).then(|| (*id, WordVotes::of(rows, votes)))
        };
        Neighbours { rare_words: places.par_iter().filter_map(rare_word).collect(), nearest }
    }

    pub fn of_row(&self, row: usize) -> &[(u32, f32)] {
        &self.nearest[row]
    }

    pub fn weigh(&self, row: usize, pair: &mut Pair, votes: &[Option<Vote>]) {
        use OfFeed::*;
        let (mut total, mut sums, mut nearest_for) = (0.1, [0.0; 2], 0.0);
        for &(other, cosine) in self.of_row(row) {
            total += cosine * cosine;
            let Some(vote) = &votes[other as usize] else { continue };
            sums[usize::from(vote.item == pair.item)] += cosine * cosine * vote.probability();
            if vote.item == pair.item {
                raise(&mut nearest_for, cosine * vote.probability());
            }
        }
        pair.evidence.set(NearestNeighbour, self.of_row(row).first().map_or(0.0, |(_, cosine)| *cosine));
        pair.evidence.set(NearestNeighbourFor, nearest_for);
        pair.evidence.set(NeighboursAgainst, sums[0] / total);
        pair.evidence.set(NeighboursFor, sums[1] / total);
    }

    /// `None` for a word that no row has, or so many that it points to no one item.
    pub fn with_word(&self, id: u32) -> Option<&WordVotes> {
        self.rare_words.get(&id)
    }
}
