//! Sets of a title's tokens.

use crate::product::title::Token;

/// A set of a title's tokens, by position.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Positions(pub u64);

impl Positions {
    pub fn of(tokens: &[Token], passes: impl Fn(Token) -> bool) -> Positions {
        Positions(tokens.iter().enumerate().fold(0, |set, (at, token)| set | u64::from(passes(*token)) << at))
    }

    pub fn span(first: usize, count: usize) -> Positions {
        Positions(u64::MAX.unbounded_shr(64 - count as u32) << first)
    }

    pub fn has(self, at: usize) -> bool {
        self.0.unbounded_shr(at as u32) & 1 == 1
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub fn without(self, other: Positions) -> Positions {
        Positions(self.0 & !other.0)
    }

    pub fn and(self, other: Positions) -> Positions {
        Positions(self.0 & other.0)
    }

    pub fn or(self, other: Positions) -> Positions {
        Positions(self.0 | other.0)
    }

    pub fn pairs_with(self, other: Positions) -> impl Iterator<Item = (usize, usize)> {
        self.flat_map(move |ours| other.map(move |theirs| (ours, theirs)))
    }

    pub fn size(self) -> usize {
        self.0.count_ones() as usize
    }
}

impl FromIterator<usize> for Positions {
    fn from_iter<T: IntoIterator<Item = usize>>(positions: T) -> Positions {
        Positions(positions.into_iter().fold(0, |set, at| set | 1 << at))
    }
}

impl Iterator for Positions {
    type Item = usize;

    fn next(&mut self) -> Option<usize> {
        let first = (self.0 != 0).then(|| self.0.trailing_zeros() as usize)?;
        self.0 &= self.0 - 1;
        Some(first)
    }
}
