//! What two titles share, token by token and code by code.

use super::{
    alignment::{Alignment, ITEM, Matches, ROW},
    codes::{self, Code, CodeMatch},
    positions::Positions,
    shape::Shape,
    tuning::codes::LONG_CODE,
};
use crate::product::title::{TitleRef, Token};
use smallvec::SmallVec;

pub(crate) struct Overlap<'a> {
    pub titles: [TitleRef<'a>; 2],
    pub alignment: Alignment,
    pub codes: [SmallVec<Code, 4>; 2],
    shapes: [Shape; 2],
}

impl<'a> Overlap<'a> {
    pub(super) fn of(titles: [TitleRef<'a>; 2]) -> Overlap<'a> {
        let shapes = [Shape::of(titles[ROW]), Shape::of(titles[ITEM])];
        let alignment = Alignment::of(titles, &shapes);
        let codes = |side: usize| {
            let sides = [side, 1 - side].map(|side| (titles[side], &shapes[side], alignment.sides[side]));
            codes::compare(sides[0], sides[1])
        };
        Overlap { titles, alignment, codes: [codes(ROW), codes(ITEM)], shapes }
    }

    pub(super) fn shape(&self, side: usize) -> &Shape {
        &self.shapes[side]
    }

    /// The tokens of a side that the other lacks, leaving aside what only a column adds.
    pub fn own(&self, side: usize) -> Positions {
        self.side(side).missing.without(self.shapes[side].appended)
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

    pub fn shares_a_long_code(&self) -> bool {
        self.codes
            .iter()
            .all(|codes| codes.iter().any(|code| code.outcome == CodeMatch::Found && code.length >= LONG_CODE))
    }

    /// Whether both have, whole, a code that names a model and not a standard such as "E27" or "2700K".
    pub fn shares_a_model_code(&self) -> bool {
        let names_model = |side: usize, code: &Code| {
            let opens_with_letters = { code.tokens }.next().is_some_and(|at| !self.token(side, at).kind().is_numeric());
            code.outcome == CodeMatch::Found && code.length + usize::from(opens_with_letters) >= LONG_CODE
        };
        [ROW, ITEM].into_iter().any(|side| self.codes[side].iter().any(|code| names_model(side, code)))
    }

    pub fn shares_a_part_number(&self) -> bool {
        [ROW, ITEM].into_iter().all(|side| {
            let part_number = self.shapes[side].part_number;
            !part_number.and(self.shapes[side].code).is_empty() && part_number.without(self.side(side).exact).is_empty()
        })
    }

    /// Whether one title is the other, in its order, with something added.
    pub fn is_extension(&self) -> bool {
        let [row, item] = [ROW, ITEM].map(|side| self.own(side).size());
        let shared = self.side(ROW).exact.size();
        row.min(item) == 0 && usize::from(self.alignment.kept_neighbours) + 1 + row + item >= shared
    }

    /// The share of a side's words that the other has, leaving aside what only a column adds.
    pub fn coverage(&self, side: usize) -> f32 {
        let (found, missing) = (self.side(side).found().size(), self.own(side).size());
        found as f32 / (found + missing).max(1) as f32
    }
}
