//! What a feed's likely matches reveal about its supplier. Nothing here depends on the order of the rows, and no row is
//! evidence for itself.

mod accepted;
mod claims;
mod neighbours;
mod norms;
mod range;
mod votes;
mod word_evidence;
mod words;

pub(super) use accepted::Accepted;
pub(super) use words::OtherRows;

use super::{
    evidence::{OfFeed, saturate},
    leftovers,
    ranking::Ranking,
    tuning::{
        candidates::{CLEAR_COPY, COPIED_COVERAGE},
        habits::{REWORDED_PRIOR, REWORDED_SHARE},
    },
    weigh::{Pair, Weights},
};
use crate::{identity::ROW, index::ItemNo, product::title::TitleRef};
use claims::Claims;
use neighbours::Neighbours;
use norms::Norms;
use range::Range;
use rayon::prelude::*;
use smallvec::SmallVec;
use votes::Vote;
use word_evidence::WordWeigher;
use words::WordHabits;

pub(crate) struct Habits<'a> {
    pub(super) weights: &'a Weights<'a>,
    accepted: &'a Accepted,
    /// One for each row.
    votes: Vec<Option<Vote>>,
    words: WordHabits,
    norms: Norms,
    claims: Claims,
    range: Range,
    /// Only where titles are no near copies.
    neighbours: Option<Neighbours>,
    copies_titles: bool,
    rewording: f32,
}

impl<'a> Habits<'a> {
    pub(super) fn new(weights: &'a Weights, accepted: &'a Accepted) -> Habits<'a> {
        let (votes, words, norms, claims, range, neighbours, copies_titles, rewording) = Default::default();
        Habits { weights, accepted, votes, words, norms, claims, range, neighbours, copies_titles, rewording }
    }

    /// Learns what the search needs, from those rows that have candidates so far.
    pub(super) fn learn_from_sample(&mut self, rankings: &[Ranking]) {
        self.votes = rankings.par_iter().map(|ranking| Vote::of(ranking, self.weights)).collect();
        self.words = WordHabits::of(rankings, &self.votes, self.accepted, self.weights.index);
        self.copies_titles = Norms::of(&self.votes).coverage.iter().all(|share| *share >= COPIED_COVERAGE);
    }

    /// Replaces what is known by what all rows show.
    pub(super) fn learn(&mut self, rankings: &[Ranking]) {
        let (index, weights) = (self.weights.index, self.weights);
        self.votes.par_iter_mut().zip(rankings).for_each(|(vote, ranking)| *vote = Vote::of(ranking, weights));
        let votes = &self.votes;
        ((self.words, self.neighbours), (self.norms, self.claims, self.range)) = rayon::join(
            || {
                rayon::join(
                    || WordHabits::of(rankings, votes, self.accepted, index),
                    || (!self.copies_titles).then(|| Neighbours::of(rankings, votes)),
                )
            },
            || (Norms::of(votes), Claims::of(rankings, votes), Range::of(rankings, index.len())),
        );
        self.rewording = self.measure_rewording(rankings);
    }

    /// Frees what only the second pass reads.
    pub(super) fn forget_rivals(&mut self) {
        (self.claims, self.neighbours) = Default::default();
    }

    fn measure_rewording(&self, rankings: &[Ranking]) -> f32 {
        let is_reworded = |(at, vote): (usize, &Option<Vote>)| {
            let vote = vote.as_ref().filter(|vote| vote.is_confident())?;
            let titles = [rankings[at].title, self.weights.index.title(vote.item)];
            Some(leftovers::is_reworded(titles, &vote.alignment, &self.others(at, titles[ROW])))
        };
        let matches: Vec<bool> = self.votes.par_iter().enumerate().filter_map(is_reworded).collect();
        let ([by_chance, assumed], [low, high]) = (REWORDED_PRIOR, REWORDED_SHARE);
        let share =
            (matches.iter().filter(|is_so| **is_so).count() as f32 - by_chance) / (matches.len() as f32 + assumed);
        ((share - low) / (high - low)).clamp(0.0, 1.0)
    }

    /// Whether the supplier's titles are near copies of the shop's, so that the quick search finds all there is.
    pub(super) fn copies_titles(&self) -> bool {
        self.copies_titles
    }

    /// Whether the second pass has anything to add. It has not where a near copy has one sure candidate.
    pub(super) fn bear_on(&self, ranking: &Ranking) -> bool {
        let is_clear =
            matches!(&ranking.pairs[..], [only] if only.conflicts.is_empty() && only.probability >= CLEAR_COPY);
        ranking.is_fuzzy() && !(is_clear && self.copies_titles())
    }

    /// How far the supplier words its titles itself, so that leftover words are to be expected. From 0 to 1.
    pub(super) fn rewording(&self) -> f32 {
        self.rewording
    }

    /// How many times the usual price the row's is, if that is too far for one product.
    pub(super) fn unusual_price(&self, pair: &Pair) -> Option<f32> {
        self.norms.price_gap(pair).filter(|gap| self.norms.is_unusual(*gap)).map(f32::exp)
    }

    pub(super) fn others<'b>(&'b self, row: usize, title: TitleRef<'b>) -> OtherRows<'b> {
        let own = self.votes.get(row).and_then(Option::as_ref).filter(|vote| vote.teaches());
        OtherRows {
            habits: &self.words,
            rewording: self.rewording,
            accepted: self.accepted,
            row: title,
            own: own.map(|vote| (self.weights.index.title(vote.item), vote)),
        }
    }

    pub(super) fn items_of_neighbours(&self, row: usize) -> impl Iterator<Item = ItemNo> {
        let neighbours = self.neighbours.iter().flat_map(move |neighbours| neighbours.of_row(row));
        neighbours
            .filter_map(|(other, _)| self.votes[*other as usize].as_ref().filter(|vote| vote.teaches()))
            .map(|vote| vote.item)
    }

    /// Adds what the feed as a whole says to the evidence of a row's candidates.
    pub(super) fn weigh(&self, row: usize, ranking: &mut Ranking) {
        let (others, title) = (self.others(row, ranking.title), ranking.title);
        let price_fit = |pair: &Pair| self.norms.price_gap(pair).map_or(f32::NAN, |gap| -gap.abs());
        let standings: SmallVec<[f32; 2], 8> =
            ranking.pairs.iter().map(|pair| [pair.probability, price_fit(pair)]).collect();
        for (at, pair) in ranking.pairs.iter_mut().enumerate() {
            if !pair.conflicts.is_empty() {
                others.weigh_conflicts([title, self.weights.index.title(pair.item)], pair);
            }
            self.norms.weigh(pair);
            self.range.weigh(pair);
            self.claims.weigh(row, pair);
            self.neighbours.iter().for_each(|neighbours| neighbours.weigh(row, pair, &self.votes));
            let lead = |of: usize| {
                let others = standings.iter().enumerate().filter(|(other, _)| *other != at);
                Some(standings[at][of] - others.map(|(_, other)| other[of]).fold(f32::NAN, f32::max))
                    .filter(|lead| !lead.is_nan())
            };
            pair.evidence.set(OfFeed::FirstProbability, pair.probability);
            pair.evidence.set(OfFeed::FirstLead, lead(0).unwrap_or(pair.probability));
            pair.evidence.set(OfFeed::PriceFitLead, lead(1).map_or(0.0, |lead| saturate(lead, 0.3)));
        }
    }

    /// Gives the evidence about each word of a row and its candidates.
    pub(super) fn words<'b>(&'b self, row: usize, title: TitleRef<'b>) -> WordWeigher<'b> {
        WordWeigher::new(self, row, title)
    }
}
