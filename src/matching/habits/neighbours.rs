//! The rows of a feed that are like each other. Where a product is listed more than once, a plain listing speaks for
//! an obscure one.

use super::votes::Vote;
use crate::{
    identity::Positions,
    index::{ItemNo, Tally},
    matching::{
        Ranking,
        evidence::{OfFeed, raise},
        tuning::habits::{FULL_WEIGHT, NEIGHBOUR_BUDGET, NEIGHBOURS, RARE_WORD_ROWS},
        weigh::Pair,
    },
};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

pub(super) struct Neighbours {
    rows_with: FxHashMap<u32, Vec<u32>>,
    /// For each row the most similar others, with the cosine of their words.
    nearest: Vec<Vec<(u32, f32)>>,
}

impl Neighbours {
    pub fn of(rankings: &[Ranking]) -> Neighbours {
        let ids = |ranking: &Ranking| {
            let content = Positions::of(ranking.title.tokens, |token| !token.kind().is_connective());
            ranking.title.distinct(content).map(|(_, token)| token.id).collect::<Vec<u32>>()
        };
        let words: Vec<Vec<u32>> = rankings.par_iter().map(ids).collect();
        let mut rows_with: FxHashMap<u32, Vec<u32>> = FxHashMap::default();
        for (row, ids) in (0..).zip(&words) {
            ids.iter().for_each(|id| rows_with.entry(*id).or_default().push(row));
        }
        let weight = |rows: &[u32]| ((rankings.len() + 10) as f32 / rows.len() as f32).ln().powi(2);
        let scale = |ids: &Vec<u32>| ids.iter().map(|id| weight(&rows_with[id])).sum::<f32>().max(1.0).sqrt().recip();
        let scales: Vec<f32> = words.par_iter().map(scale).collect();
        let nearest = |tally: &mut Tally, row: usize| {
            let mut lists: Vec<&Vec<u32>> = words[row].iter().map(|id| &rows_with[id]).collect();
            lists.sort_by_key(|rows| rows.len());
            let mut read = 0;
            for rows in lists.into_iter().filter(|_| rankings[row].is_fuzzy()) {
                read += rows.len();
                if read <= NEIGHBOUR_BUDGET {
                    tally.add(rankings.len(), rows, weight(rows));
                }
            }
            let factor = |other: u32| if other as usize == row { 0.0 } else { scales[other as usize] * scales[row] };
            // Rows that tie on this too are alike in all that is asked of a neighbour.
            let tie = |other: u32| {
                let ranking = &rankings[other as usize];
                (
                    ranking.title.name_key,
                    ranking.price.to_bits(),
                    ranking.pairs.first().map(|best| (best.item, best.logit.to_bits())),
                )
            };
            let mut nearest = tally.take_best(NEIGHBOURS, factor, tie);
            nearest.retain(|(_, cosine)| *cosine > 0.0);
            nearest
        };
        let nearest = (0..rankings.len()).into_par_iter().map(|row| Tally::with(|tally| nearest(tally, row))).collect();
        Neighbours { rows_with, nearest }
    }

    pub fn of_row(&self, row: usize) -> &[(u32, f32)] {
        &self.nearest[row]
    }

    pub fn weigh(&self, row: usize, pair: &mut Pair, votes: &[Option<Vote>]) {
        use OfFeed::*;
        let evidence = &mut pair.evidence;
        let (mut total, mut sums) = (0.1, [0.0; 2]);
        for &(other, cosine) in self.of_row(row) {
            total += cosine * cosine;
            raise(&mut evidence[NearestNeighbour], cosine);
            let Some(vote) = &votes[other as usize] else { continue };
            sums[usize::from(vote.item == pair.item)] += cosine * cosine * vote.probability();
            if vote.item == pair.item {
                raise(&mut evidence[NearestNeighbourFor], cosine * vote.probability());
            }
        }
        [evidence[NeighboursAgainst], evidence[NeighboursFor]] = sums.map(|sum| sum / total);
    }

    /// Of the other rows with a word, the shares that are matched to another item and to this one.
    pub fn votes_with_word(&self, row: usize, id: u32, item: ItemNo, votes: &[Option<Vote>]) -> [f32; 2] {
        let Some(rows) = self.rows_with.get(&id).filter(|rows| rows.len() <= RARE_WORD_ROWS) else { return [0.0; 2] };
        let mut sums = [0; 2];
        for vote in
            rows.iter().filter(|other| **other as usize != row).filter_map(|other| votes[*other as usize].as_ref())
        {
            sums[usize::from(vote.item == item)] += vote.weight;
        }
        sums.map(|sum| sum as f32 / (FULL_WEIGHT as usize * rows.len()) as f32)
    }
}
