//! What speaks against two titles being one product, whatever their score.

mod sense;
mod values;
mod words;

use super::{
    alignment::{ITEM, ROW},
    overlap::Overlap,
    tuning::conflicts::NEARLY_ALIKE,
};
use crate::product::{lexicon::Kind, title::Token};
use smallvec::SmallVec;

/// The kinds of conflict, from the plainest to the most tentative.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum ConflictKind {
    /// Different amounts of the same thing.
    Quantity,
    /// Different values of one attribute.
    Attribute,
    Dimensions,
    ModelNumber,
    Number,
    /// One is a pack, and the other does not say so.
    Pack,
    /// A word such as "Pro" on one side.
    Edition,
    /// A word such as "refurbished" on one side.
    Condition,
    /// "No Sugar" against "Sugar".
    Negation,
    /// "HDMI to VGA" against "VGA to HDMI", and "W34 L32" against "W32 L34".
    Order,
    /// One is something for the other.
    Accessory,
    /// A word such as "kit", "refill" or "lid" on one side.
    Extra,
    Brand,
    PartNumber,
    ModelLetters,
    /// A title was too long to compare whole.
    Unread,
    // From here on, a conflict is no stated difference. The ranker weighs it, and a habit can explain it.
    /// One model code has a part that the other lacks.
    ModelSuffix,
    /// A further colour, a version, a word such as "case" or "without" on one side.
    Qualifier,
    /// A plural, a zero after the point or a preposition differs: "Alien" and "Aliens", "6.1" and "6.10".
    Spelling,
    /// Two neighbours have changed places: "Table Lamp" and "Lamp Table".
    WordOrder,
    /// Alike but for a word on each side.
    OtherWord,
    /// One side lacks a word that tells this catalog's siblings apart.
    TellingWord,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Conflict {
    pub kind: ConflictKind,
    /// The token at fault on each side, if that side has one.
    pub at: [Option<u8>; 2],
}

pub(crate) type Conflicts = SmallVec<Conflict, 4>;

impl Conflict {
    pub fn on_side(kind: ConflictKind, side: usize, at: usize) -> Conflict {
        Conflict { kind, at: [ROW, ITEM].map(|this| (this == side).then_some(at as u8)) }
    }

    pub fn is_tentative(self) -> bool {
        self.kind >= ConflictKind::ModelSuffix
    }
}

/// All conflicts, plainest first.
pub(super) fn find(overlap: &Overlap) -> Conflicts {
    let is_nearly_alike = overlap.side(ROW).missing.size() + overlap.side(ITEM).missing.size() <= NEARLY_ALIKE;
    let mut finder =
        Finder { overlap, is_anchored: overlap.shares_a_long_code(), is_nearly_alike, found: Conflicts::new() };
    // Each check is made only where it can find something, since most candidates are near copies.
    let is_found_whole = |side: usize| overlap.side(side).missing.or(overlap.side(side).near).is_empty();
    let both_have = |flag: u16| overlap.shape(ROW).flags & overlap.shape(ITEM).flags & flag != 0;
    if !is_found_whole(ROW) && !is_found_whole(ITEM) {
        finder.values();
        finder.numbers();
        if both_have(Token::BRAND) {
            finder.brands();
        }
        finder.other_words();
        finder.near_words();
    }
    if !is_found_whole(ROW) || !is_found_whole(ITEM) {
        if both_have(Token::DIMENSION) {
            finder.dimensions();
        }
        finder.codes();
        if both_have(Token::MPN) {
            finder.part_numbers();
        }
    }
    finder.spellings();
    if usize::from(overlap.alignment.kept_neighbours) + 1 < overlap.side(ROW).exact.size() {
        if overlap.shape(ROW).has(Kind::Direction) {
            finder.direction();
        }
        if overlap.alignment.has_swapped_neighbours {
            finder.compounds();
            finder.word_order();
        }
        finder.labels();
    }
    for side in [ROW, ITEM] {
        finder.one_sided(side);
        if overlap.side(side).found().or(overlap.side(side).missing).size() < overlap.titles[side].tokens.len() {
            if overlap.shape(side).has(Kind::Purpose) {
                finder.purpose(side);
            }
            if overlap.shape(side).has(Kind::Company) && overlap.side(1 - side).missing.is_empty() {
                finder.company(side);
            }
        }
    }
    let [row, item] = overlap.titles;
    if (row.is_cut || item.is_cut) && row.name_key != item.name_key {
        finder.add(ConflictKind::Unread, [None, None]);
    }
    finder.found.sort_by_key(|conflict| conflict.kind);
    finder.found
}

struct Finder<'a> {
    overlap: &'a Overlap<'a>,
    /// Both have one long code, whole, so small differences elsewhere are wording.
    is_anchored: bool,
    /// So few tokens differ that each of them matters.
    is_nearly_alike: bool,
    found: Conflicts,
}

impl Finder<'_> {
    fn add(&mut self, kind: ConflictKind, at: [Option<usize>; 2]) {
        self.found.push(Conflict { kind, at: at.map(|at| at.map(|at| at as u8)) });
    }

    fn add_on(&mut self, kind: ConflictKind, side: usize, at: usize) {
        self.found.push(Conflict::on_side(kind, side, at));
    }

    /// Whether each side has a token that passes and that the other lacks; if so, the first of each.
    fn on_both_sides(&self, passes: impl Fn(Token) -> bool + Copy) -> Option<[Option<usize>; 2]> {
        let row = self.overlap.missing(ROW, passes).next()?;
        Some([Some(row), Some(self.overlap.missing(ITEM, passes).next()?)])
    }

    fn has_found(&self, side: usize, passes: impl Fn(Token) -> bool) -> bool {
        self.overlap.side(side).found().any(|at| passes(self.overlap.token(side, at)))
    }
}
