//! The evidence about each word of a row and its candidates. A word's own part in it is worked out once for the row.

use super::{Habits, OtherRows, neighbours::WordVotes};
use crate::{
    identity::{ITEM, ROW},
    matching::{
        evidence::{OfWord, WordEvidence},
        tuning::habits::LEAST_CHANCE,
        weigh::Pair,
    },
    product::title::{TitleRef, Token},
};
use smallvec::SmallVec;

pub(in crate::matching) struct WordWeigher<'a> {
    habits: &'a Habits<'a>,
    others: OtherRows<'a>,
    row: usize,
    /// The words met so far on each side. Siblings share most of theirs.
    known: [Known<'a>; 2],
    words: Vec<WordEvidence>,
}

#[derive(Default)]
struct Known<'a> {
    keys: SmallVec<u32, 48>,
    words: SmallVec<Word<'a>, 48>,
}

/// What the feed says about a word, whichever the candidate.
#[derive(Clone, Copy)]
struct Word<'a> {
    chance: f32,
    surprise: f32,
    votes: Option<&'a WordVotes>,
    is_in_row: bool,
}

impl<'a> WordWeigher<'a> {
    pub(super) fn new(habits: &'a Habits, row: usize, title: TitleRef<'a>) -> WordWeigher<'a> {
        let words = Vec::with_capacity(3 * title.tokens.len());
        WordWeigher { habits, others: habits.others(row, title), row, known: Default::default(), words }
    }

    pub fn of(&mut self, pair: &Pair) -> &[WordEvidence] {
        use OfWord::*;
        let (habits, titles) = (self.habits, [self.others.row, self.habits.weights.index.title(pair.item)]);
        let swapped = self.others.swapped(titles, &pair.alignment);
        let (rival, rival_found) = habits.claims.rival(self.row, pair.item);
        let own_vote = habits.votes.get(self.row).and_then(Option::as_ref);
        self.words.clear();
        for side in [ROW, ITEM] {
            let (matches, mut seen) = (pair.alignment.sides[side], 0_u128);
            for at in matches.found().or(matches.missing) {
                let token = titles[side].tokens[at];
                let (place, word) = self.word(side, token);
                let bit = 1_u128.unbounded_shl(place as u32);
                if seen & bit != 0 {
                    continue;
                }
                seen |= bit;
                // Filled in where it lies: copying bytes that were just written one by one stalls the processor.
                let evidence = self.words.push_mut(WordEvidence::BLANK);
                evidence.describe(side, at, token, matches);
                evidence.set(Rarity, habits.weights.weight(token));
                evidence.set(ChanceMissing, word.chance);
                evidence.set(Surprise, word.surprise);
                evidence.mark(IsInexact, matches.near.or(swapped[side]).has(at));
                evidence.set(RivalHas, if side == ITEM && rival_found.has(at) { rival } else { 0.0 });
                if let Some(votes) = word.votes {
                    let [against, this] = votes.shares(pair.item, if word.is_in_row { own_vote } else { None });
                    evidence.set(RowsAgainst, against);
                    evidence.set(RowsFor, this);
                }
            }
        }
        &self.words
    }

    /// With its place among the known words of its side.
    fn word(&mut self, side: usize, token: Token) -> (usize, Word<'a>) {
        let (known, key) = (&mut self.known[side], token.id);
        if let Some(place) = known.keys.iter().position(|other| *other == key) {
            return (place, known.words[place]);
        }
        let chance = self.others.chance_missing(side, token);
        let votes = self.habits.neighbours.as_ref().and_then(|neighbours| neighbours.with_word(token.id));
        let is_in_row = side == ROW || (votes.is_some() && self.others.row.tokens.iter().any(|own| own.id == token.id));
        let word = Word { chance, surprise: chance.ln() / LEAST_CHANCE.ln(), votes, is_in_row };
        known.keys.push(key);
        known.words.push(word);
        (known.keys.len() - 1, word)
    }
}
