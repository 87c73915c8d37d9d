//! Titles that state different values for the same thing.

use super::{ConflictKind, Finder};
use crate::{
    identity::{
        alignment::{ITEM, ROW, is_near},
        codes::CodeMatch,
        positions::Positions,
    },
    product::{lexicon::Kind, title::Token},
};

impl Finder<'_> {
    /// The quantities and attributes of a side that the other does not state. A quantity whose bare number the other
    /// side has is among them, since that may be the number of something else.
    fn own_values(&self, side: usize) -> Positions {
        let (titles, matches) = (self.overlap.titles, self.overlap.side(side));
        let is_converted = |token: Token| {
            titles[1 - side]
                .tokens
                .iter()
                .any(|other| other.kind() == token.kind() && is_near([titles[side], titles[1 - side]], [token, *other]))
        };
        let is_own = |at: &usize| match self.overlap.token(side, *at) {
            token if token.kind().is_quantity() => matches.missing.has(*at) || !is_converted(token),
            token => token.kind().is_attribute() && matches.missing.has(*at),
        };
        matches.missing.or(matches.near).without(self.overlap.shape(side).plain).filter(is_own).collect()
    }

    pub(super) fn values(&mut self) {
        let (overlap, row) = (self.overlap, self.own_values(ROW));
        if row.is_empty() {
            return;
        }
        let item = self.own_values(ITEM);
        let first_of =
            |side: usize, mut values: Positions, kind| values.find(|at| overlap.token(side, *at).kind() == kind);
        for ours in row {
            let kind = overlap.token(ROW, ours).kind();
            if first_of(ROW, row, kind) == Some(ours)
                && let Some(theirs) = first_of(ITEM, item, kind)
            {
                self.add(
                    if kind.is_quantity() { ConflictKind::Quantity } else { ConflictKind::Attribute },
                    [Some(ours), Some(theirs)],
                );
            }
        }
        let is_amount = |token: Token| token.kind().is_amount();
        if let Some(at) = self.on_both_sides(is_amount)
            && !self.has_found(ROW, is_amount)
            && self.found.iter().all(|conflict| conflict.kind != ConflictKind::Quantity)
        {
            self.add(ConflictKind::Quantity, at);
        }
    }

    /// 40 x 40 has no number that 40 x 60 lacks, so dimensions are compared as wholes.
    pub(super) fn dimensions(&mut self) {
        let [row, item] =
            self.overlap.titles.map(|title| Positions::of(title.tokens, |token| token.has(Token::DIMENSION)));
        let missing = |side, of: Positions| of.and(self.overlap.side(side).missing).size();
        if row.size() == item.size() && missing(ROW, row) + missing(ITEM, item) > 0 {
            self.add(ConflictKind::Dimensions, [{ row }.next(), { item }.next()]);
        }
    }

    pub(super) fn codes(&mut self) {
        for side in [ROW, ITEM] {
            for code in &self.overlap.codes[side] {
                let ours = code.tokens.and(self.overlap.side(side).missing).next();
                match (code.outcome, ours) {
                    (CodeMatch::OtherNumber, _) if side == ROW => {
                        self.add(ConflictKind::ModelNumber, [ours, code.rival])
                    }
                    (CodeMatch::OtherLetters, _) if side == ROW => {
                        self.add(ConflictKind::ModelLetters, [ours, code.rival])
                    }
                    (CodeMatch::Longer, Some(at)) if !self.is_anchored => {
                        self.add_on(ConflictKind::ModelSuffix, side, at)
                    }
                    _ => {}
                }
            }
        }
    }

    pub(super) fn numbers(&mut self) {
        let numbers = |side: usize| {
            let numbers = self.overlap.side(side).missing.and(self.overlap.shape(side).numeric);
            if self.overlap.shape(side).has(Kind::Size) {
                numbers.or(self.overlap.missing(side, |token| token.kind() == Kind::Size))
            } else {
                numbers
            }
        };
        let (row, item) = (numbers(ROW), numbers(ITEM));
        let is_bare = |side, at| self.overlap.token(side, at).kind() == Kind::Number;
        let differing = row.pairs_with(item).find(|&(ours, theirs)| {
            (is_bare(ROW, ours) || is_bare(ITEM, theirs))
                && (self.is_nearly_alike || self.overlap.share_a_neighbour(ours, theirs))
        });
        if let Some((ours, theirs)) = differing {
            self.add(ConflictKind::Number, [Some(ours), Some(theirs)]);
        }
    }

    pub(super) fn brands(&mut self) {
        let is_brand = |token: Token| token.has(Token::BRAND) && !token.kind().is_connective();
        if !self.has_found(ROW, is_brand)
            && !self.has_found(ITEM, is_brand)
            && let Some(at) = self.on_both_sides(is_brand)
        {
            self.add(ConflictKind::Brand, at);
        }
    }

    /// Two codes must be equal. The column also holds words ("Model B"), which may be left out.
    pub(super) fn part_numbers(&mut self) {
        let is_code = |token: Token| token.has(Token::MPN) && token.has(Token::CODE);
        let are_codes = self.overlap.titles.iter().all(|title| title.tokens.iter().copied().any(is_code));
        let codes_differ =
            are_codes && [ROW, ITEM].into_iter().any(|side| !self.overlap.missing(side, is_code).is_empty());
        if codes_differ || self.on_both_sides(|token| token.has(Token::MPN)).is_some() {
            self.add(
                ConflictKind::PartNumber,
                self.overlap.titles.map(|title| title.tokens.iter().position(|token| token.has(Token::MPN))),
            );
        }
    }
}
