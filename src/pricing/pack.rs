//! How many of the shop's item a supplier sells as one.

use crate::{
    identity::{Comparison, ConflictKind, ROW},
    product::{Terms, UnitOfSale, lexicon::Kind, title::TitleRef},
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Pack {
    /// The shop's items in one unit of sale.
    pub items: u32,
    /// The pieces in one of those items.
    pub pieces: u32,
    is_given: bool,
}

impl Pack {
    /// The unit of sale itself.
    pub const SINGLE: Pack = Pack { items: 1, pieces: 1, is_given: false };

    /// `None` where the row and its item state different packs, and nobody has `given` the factor.
    pub fn of(given: Option<u32>, unit: Option<UnitOfSale>, row: TitleRef, item: TitleRef) -> Option<Pack> {
        let (in_row, pieces) = (stated_pieces(row), stated_pieces(item));
        let items = match (given, unit) {
            (Some(given), _) => given,
            (None, Some(UnitOfSale::Case(size))) => match size.get() {
                size if in_row != 1 && in_row != size && in_row != pieces => return None,
                size if size.is_multiple_of(pieces) => size / pieces,
                // Twelve of "60 tablets" are twelve bottles.
                size if in_row == pieces => size,
                _ => return None,
            },
            (None, Some(UnitOfSale::CaseOfUnknownSize)) => (in_row == pieces && pieces > 1).then_some(1)?,
            (None, _) => (in_row == pieces || !packs_conflict(row, item)).then_some(1)?,
        };
        (items > 0).then_some(Pack { items, pieces, is_given: given.is_some() })
    }

    /// For how many units of sale a row's amounts are. A person's pack of 100 on a price per 100 says that again.
    pub fn price_unit(self, terms: &Terms) -> u32 {
        terms.price_unit.map(|units| units.get()).filter(|units| !self.is_given || *units != self.items).unwrap_or(1)
    }
}

/// "2 x 6 pack" states twelve.
fn stated_pieces(title: TitleRef) -> u32 {
    let mut counts: smallvec::SmallVec<[u32; 4]> = title
        .tokens
        .iter()
        .filter(|token| token.kind() == Kind::Pack)
        .filter_map(|token| Some(token.quantity()?.value as u32))
        .collect();
    counts.dedup();
    counts.into_iter().fold(1, u32::saturating_mul).max(1)
}

/// A count that the other title has as a bare number is no conflict.
fn packs_conflict(row: TitleRef, item: TitleRef) -> bool {
    Comparison::of(row, item).conflicts.iter().any(|conflict| match (conflict.kind, conflict.at[ROW]) {
        (ConflictKind::Quantity, Some(at)) => row.tokens[usize::from(at)].kind() == Kind::Pack,
        (kind, _) => kind == ConflictKind::Pack,
    })
}
