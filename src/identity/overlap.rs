//! What two titles share, token by token and code by code.

use super::{
    alignment::{Alignment, ITEM, Matches, Positions, ROW},
    codes::{self, Code, CodeMatch},
};
use crate::product::title::{TitleRef, Token};
use smallvec::SmallVec;

pub(crate) struct Overlap<'a> {
    pub titles: [TitleRef<'a>; 2],
    pub alignment: Alignment,
    pub codes: [SmallVec<[Code; 4]>; 2],
}

impl<'a> Overlap<'a> {
    pub(super) fn of(titles: [TitleRef<'a>; 2]) -> Overlap<'a> {
        let alignment = Alignment::of(titles);
        let codes = [ROW, ITEM].map(|side| {
            codes::compare(titles[side], alignment.sides[side], titles[1 - side], alignment.sides[1 - side])
        });
        Overlap { titles, alignment, codes }
    }

    pub fn side(&self, side: usize) -> Matches {
        self.alignment.sides[side]
    }

    pub fn token(&self, side: usize, at: usize) -> Token {
        self.titles[side].tokens[at]
    }

    /// The tokens of a side that the other lacks, of those that pass.
    pub fn missing(&self, side: usize, passes: impl Fn(Token) -> bool) -> Positions {
        self.side(side).missing.filter(|at| passes(self.token(side, *at))).collect()
    }

    /// Whether two tokens follow the same word, or come before it.
    pub fn share_a_neighbour(&self, row: usize, item: usize) -> bool {
        let id = |side: usize, at: usize| self.titles[side].tokens.get(at).map(|token| token.id);
        [usize::MAX, 1].into_iter().any(|step| {
            id(ROW, row.wrapping_add(step)).is_some_and(|ours| Some(ours) == id(ITEM, item.wrapping_add(step)))
        })
    }

    /// The missing tokens of the two sides that stand in the same place.
    pub fn swaps(&self) -> impl Iterator<Item = (usize, usize)> {
        let [row, item] =
            self.alignment.sides.map(|side| side.missing.and(Positions(side.exact.0 << 1 | side.exact.0 >> 1)));
        row.pairs_with(item).filter(|&(ours, theirs)| self.share_a_neighbour(ours, theirs))
    }

    pub fn shares_a_long_code(&self) -> bool {
        self.codes.iter().all(|codes| codes.iter().any(|code| code.outcome == CodeMatch::Found && code.length >= 6))
    }

    /// The share of a side's words that the other has, leaving aside what only a column adds.
    pub fn coverage(&self, side: usize) -> f32 {
        let (found, missing) =
            (self.side(side).found().size(), self.missing(side, |token| !token.has(Token::APPENDED)).size());
        found as f32 / (found + missing).max(1) as f32
    }
}
