//! Two titles side by side: the one comparison that matching, duplicates and merging all judge by.

use super::{
    alignment::{Alignment, ITEM, Matches, Positions, ROW},
    codes::{self, Code, Fate},
    conflict::{self, Clash, Conflicts},
};
use crate::product::title::{TitleRef, Token};
use smallvec::SmallVec;

pub(crate) struct Comparison<'a> {
    pub titles: [TitleRef<'a>; 2],
    pub alignment: Alignment,
    pub(crate) codes: [SmallVec<[Code; 4]>; 2],
    pub conflicts: Conflicts,
}

impl<'a> Comparison<'a> {
    pub fn of(row: TitleRef<'a>, item: TitleRef<'a>) -> Comparison<'a> {
        let titles = [row, item];
        let alignment = Alignment::of(titles);
        let codes = [ROW, ITEM].map(|side| {
            codes::compare(titles[side], alignment.sides[side], titles[1 - side], alignment.sides[1 - side])
        });
        let mut comparison = Comparison { titles, alignment, codes, conflicts: Conflicts::new() };
        comparison.conflicts = conflict::find(&comparison);
        comparison
    }

    pub fn side(&self, side: usize) -> Matches {
        self.alignment.sides[side]
    }

    pub(crate) fn token(&self, side: usize, at: usize) -> Token {
        self.titles[side].tokens[at]
    }

    /// The tokens of a side that the other lacks, of those that pass.
    pub(crate) fn missing(&self, side: usize, passes: impl Fn(Token) -> bool) -> Positions {
        self.side(side).missing.filter(|at| passes(self.token(side, *at))).collect()
    }

    /// Whether two tokens follow the same word, or come before it.
    pub(crate) fn share_a_neighbour(&self, row: usize, item: usize) -> bool {
        let id = |side: usize, at: usize| self.titles[side].tokens.get(at).map(|token| token.id);
        [usize::MAX, 1].into_iter().any(|step| {
            id(ROW, row.wrapping_add(step)).is_some_and(|ours| Some(ours) == id(ITEM, item.wrapping_add(step)))
        })
    }

    /// The missing tokens of the two sides that stand in the same place.
    pub(crate) fn swaps(&self) -> impl Iterator<Item = (usize, usize)> {
        let [row, item] =
            self.alignment.sides.map(|side| side.missing.and(Positions(side.exact.0 << 1 | side.exact.0 >> 1)));
        row.pairs_with(item).filter(|&(ours, theirs)| self.share_a_neighbour(ours, theirs))
    }

    pub(crate) fn shares_a_long_code(&self) -> bool {
        self.codes.iter().all(|codes| codes.iter().any(|code| code.fate == Fate::Found && code.length >= 6))
    }

    /// The share of a side's words that the other has, leaving aside what only a column adds.
    pub fn coverage(&self, side: usize) -> f32 {
        let (found, missing) =
            (self.side(side).found().size(), self.missing(side, |token| !token.has(Token::APPENDED)).size());
        found as f32 / (found + missing).max(1) as f32
    }

    /// Whether a conflict stands that no supplier's habit could explain.
    pub fn has_plain_conflict(&self) -> bool {
        self.conflicts.iter().any(|conflict| !conflict.is_tentative())
    }

    /// Titles of one name can still differ in their brand or part number.
    pub(crate) fn columns_disagree(&self) -> bool {
        self.conflicts.iter().any(|conflict| matches!(conflict.clash, Clash::Brand | Clash::PartNumber))
    }

    /// Whether the titles have the same words, in whatever order and whichever column.
    pub fn has_same_words(&self) -> bool {
        let is_whole = |side: usize| {
            self.missing(side, |token| !token.has(Token::APPENDED)).is_empty() && self.side(side).near.is_empty()
        };
        is_whole(ROW) && is_whole(ITEM) && !self.side(ROW).exact.is_empty() && self.conflicts.is_empty()
    }
}
