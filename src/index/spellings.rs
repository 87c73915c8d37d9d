//! The catalog's words in alphabetical order, to find those that a row abbreviates or spells out.

use crate::product::{
    lexicon::Kind,
    title::{TitleRef, Token, is_abbreviation, spelling},
};
use bytemuck::{Pod, Zeroable};
use smallvec::SmallVec;

/// Longer words are known by their start.
const LONGEST: usize = 15;
const SHORTEST: usize = 3;
/// The most words that one word is taken to stand for.
const MOST_READINGS: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Spelling {
    letters: [u8; LONGEST],
    len: u8,
    /// A bit for each letter that it has.
    set: u32,
    id: u32,
}

impl Spelling {
    /// `None` for a token that is no word, or too short to tell anything by.
    pub fn of(title: TitleRef, token: Token) -> Option<Spelling> {
        let word = spelling(title.bytes(token));
        let (mut letters, len) = ([0; LONGEST], word.len().min(LONGEST));
        letters[..len].copy_from_slice(&word[..len]);
        let set = word[..len].iter().fold(0, |set, letter| set | 1 << (letter & 31));
        let is_word = !token.kind().is_numeric() && token.kind() != Kind::Stop && !token.has(Token::BIGRAM);
        (is_word && len >= SHORTEST).then_some(Spelling { letters, len: len as u8, set, id: token.id })
    }

    fn letters(&self) -> &[u8] {
        &self.letters[..usize::from(self.len).min(LONGEST)]
    }

    /// How much of the longer of the two the shorter keeps, if it is an abbreviation of it.
    fn likeness(&self, other: &Spelling) -> Option<f32> {
        let (short, long) = if self.len <= other.len { (self, other) } else { (other, self) };
        if short.set & !long.set != 0 || !is_abbreviation(short.letters(), long.letters()) {
            return None;
        }
        let keeps_an_end =
            long.letters().starts_with(short.letters()) || short.letters().last() == long.letters().last();
        keeps_an_end.then(|| f32::from(short.len) / f32::from(long.len))
    }

    /// The ids of the words in the sorted `table` that this one may stand for, likeliest first.
    pub fn readings(&self, table: &[Spelling]) -> SmallVec<u32, MOST_READINGS> {
        let from = &table[table.partition_point(|word| word.letters[0] < self.letters[0])..];
        let same_initial = &from[..from.partition_point(|word| word.letters[0] == self.letters[0])];
        // One of the two has all of the other's letters, which rules out most words without a second branch.
        let others = same_initial
            .iter()
            .filter(|word| (word.set & !self.set).min(self.set & !word.set) == 0 && word.id != self.id);
        let mut found: Vec<(f32, u32)> = others.filter_map(|word| Some((self.likeness(word)?, word.id))).collect();
        found.sort_by(|a, b| b.0.total_cmp(&a.0));
        found.iter().take(MOST_READINGS).map(|(_, id)| *id).collect()
    }
}
