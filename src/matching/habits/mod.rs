//! What a feed's likely matches reveal about its supplier. Nothing here depends on the order of the rows, and no row is
//! evidence for itself.

mod accepted;
mod claims;
mod neighbours;
mod norms;
mod range;
mod votes;
mod words;

pub(super) use accepted::Accepted;
pub(super) use words::OtherRows;

use super::{
    Answer,
    evidence::{OfFeed, OfWord, WordEvidence, saturate},
    ranking::Ranking,
    tuning::{
        candidates::{COPIED_COVERAGE, SETTLED},
        habits::LEAST_CHANCE,
    },
    weigh::{Pair, Weights},
};
use crate::{
    identity::{ITEM, ROW},
    index::ItemNo,
    product::title::TitleRef,
};
use claims::Claims;
use neighbours::Neighbours;
use norms::Norms;
use range::Range;
use rayon::prelude::*;
use smallvec::SmallVec;
use votes::Vote;
use words::Wording;

pub(crate) struct Habits<'a> {
    pub(super) weights: &'a Weights<'a>,
    accepted: &'a Accepted,
    answers: &'a [Option<Answer>],
    /// One for each row.
    votes: Vec<Option<Vote>>,
    wording: Wording,
    norms: Norms,
    claims: Claims,
    range: Range,
    /// Found once, and only where titles are no near copies.
    neighbours: Option<Neighbours>,
    copies_titles: Option<bool>,
}

impl<'a> Habits<'a> {
    pub(super) fn new(weights: &'a Weights, accepted: &'a Accepted, answers: &'a [Option<Answer>]) -> Habits<'a> {
        let (wording, norms, claims, range) = Default::default();
        Habits {
            weights,
            accepted,
            answers,
            votes: Vec::new(),
            wording,
            norms,
            claims,
            range,
            neighbours: None,
            copies_titles: None,
        }
    }

    /// Replaces what is known by what these rankings show.
    pub(super) fn learn(&mut self, rankings: &[Ranking]) {
        let (answers, weights) = (self.answers, self.weights);
        let vote = |(at, ranking)| Vote::of(ranking, answers.get(at).copied().flatten(), weights);
        let votes: Vec<Option<Vote>> = rankings.par_iter().enumerate().map(vote).collect();
        (self.wording, (self.norms, self.claims)) = rayon::join(
            || Wording::of(rankings, &votes, weights.index),
            || (Norms::of(&votes), Claims::of(rankings, &votes, answers)),
        );
        (self.votes, self.range) = (votes, Range::of(rankings, weights.index.len()));
        let copies_titles = *self
            .copies_titles
            .get_or_insert(self.norms.coverage[ROW].min(self.norms.coverage[ITEM]) >= COPIED_COVERAGE);
        if !copies_titles && self.neighbours.is_none() {
            self.neighbours = Some(Neighbours::of(rankings));
        }
    }

    /// Whether the supplier's titles are near copies of the shop's, so that the first search finds all there is.
    pub(super) fn copies_titles(&self) -> bool {
        self.copies_titles == Some(true)
    }

    /// Whether the second pass has anything to add. It has not where a near copy has one sure candidate.
    pub(super) fn bear_on(&self, ranking: &Ranking) -> bool {
        let is_clear = matches!(&ranking.pairs[..], [only] if only.conflicts.is_empty() && only.probability >= SETTLED);
        ranking.is_fuzzy() && !(is_clear && self.copies_titles())
    }

    /// Whether many matches show that the supplier words its titles itself, so that leftover words are to be expected.
    pub(super) fn has_own_wording(&self) -> bool {
        self.norms.has_own_wording
    }

    /// How many times the usual price the row's is, if that is too far for one product.
    pub(super) fn unusual_price(&self, pair: &Pair) -> Option<f32> {
        self.norms.price_gap(pair).filter(|gap| self.norms.is_unusual(*gap)).map(f32::exp)
    }

    pub(super) fn others<'b>(&'b self, row: usize, title: TitleRef<'b>) -> OtherRows<'b> {
        let own = self.votes.get(row).and_then(Option::as_ref).filter(|vote| vote.teaches());
        OtherRows {
            wording: &self.wording,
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
        let standings: SmallVec<[[f32; 2]; 8]> =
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
            pair.evidence[OfFeed::FirstProbability] = pair.probability;
            pair.evidence[OfFeed::FirstLead] = lead(0).unwrap_or(pair.probability);
            pair.evidence[OfFeed::PriceFitLead] = lead(1).map_or(0.0, |lead| saturate(lead, 0.3));
        }
    }

    /// The evidence about each word of a row and its candidate.
    pub(super) fn words(&self, row: usize, title: TitleRef, pair: &Pair) -> Vec<WordEvidence> {
        use OfWord::*;
        let (others, titles) = (self.others(row, title), [title, self.weights.index.title(pair.item)]);
        let (swapped, (rival, rival_found)) =
            (others.swapped(titles, &pair.alignment), self.claims.rival(row, pair.item));
        let mut words = Vec::with_capacity(titles[ROW].tokens.len() + titles[ITEM].tokens.len());
        for side in [ROW, ITEM] {
            let matches = pair.alignment.sides[side];
            for (at, token) in titles[side].distinct(matches.found().or(matches.missing)) {
                let mut word = WordEvidence::of(side, at, token, matches);
                let chance = others.chance_missing(side, token);
                word.set(Rarity, self.weights.weight(token));
                word.set(ChanceMissing, chance);
                word.set(Surprise, chance.ln() / LEAST_CHANCE.ln());
                word.set(IsInexact, matches.near.or(swapped[side]).has(at));
                word.set(RivalHas, if side == ITEM && rival_found.has(at) { rival } else { 0.0 });
                if let Some(neighbours) = &self.neighbours {
                    let [against, this] = neighbours.votes_with_word(row, token.id, pair.item, &self.votes);
                    word.set(RowsAgainst, against);
                    word.set(RowsFor, this);
                }
                words.push(word);
            }
        }
        words
    }
}
