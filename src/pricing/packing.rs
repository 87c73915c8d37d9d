//! How many of the shop's item a supplier sells as one.

use crate::{
    identity::{Comparison, ConflictKind, ROW},
    product::{Pack, Terms, UnitOfSale, lexicon::Kind, title::TitleRef},
};
use rust_decimal::Decimal;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Packing {
    /// The shop's items in one unit of sale.
    pub pack: Pack,
    /// The pieces in one of those items.
    pub pieces: u32,
    is_given: bool,
}

impl Packing {
    /// The unit of sale itself.
    pub const SINGLE: Packing = Packing { pack: Pack::ONE, pieces: 1, is_given: false };

    /// `None` where the row and its item state different packs, and nobody has `given` the factor.
    pub fn of(given: Option<Pack>, unit: Option<UnitOfSale>, row: TitleRef, item: TitleRef) -> Option<Packing> {
        let (in_row, pieces) = (stated_pieces(row), stated_pieces(item));
        let pack = match (given, unit) {
            (Some(given), _) => given,
            (None, Some(UnitOfSale::Case(size))) => Pack::of(match size.get() {
                size if in_row != 1 && in_row != size && in_row != pieces => return None,
                size if size.is_multiple_of(pieces) => size / pieces,
                // Twelve of "60 tablets" are twelve bottles.
                size if in_row == pieces => size,
                _ => return None,
            })?,
            (None, Some(UnitOfSale::CaseOfUnknownSize)) => (in_row == pieces && pieces > 1).then_some(Pack::ONE)?,
            (None, _) => (in_row == pieces || !packs_conflict(row, item)).then_some(Pack::ONE)?,
        };
        // An item that is several of the row holds their pieces, whatever its title says.
        let pieces = if pack.items() < pack.rows() { pieces.max(pack.rows().div_ceil(pack.items())) } else { pieces };
        Some(Packing { pack, pieces, is_given: given.is_some() })
    }

    /// How many of the item a row's amounts are for.
    pub fn items_per_amount(self, terms: &Terms) -> Decimal {
        Decimal::from(self.price_unit(terms)) * Decimal::from(self.pack.items()) / Decimal::from(self.pack.rows())
    }

    /// For how many units of sale a row's amounts are. A person's pack of 100 on a price per 100 says that again.
    pub fn price_unit(self, terms: &Terms) -> u32 {
        match terms.price_unit.map(|units| units.get()) {
            Some(units) if !self.is_given || Some(units) != self.pack.whole() => units,
            _ => 1,
        }
    }
}

/// "2 x 6 pack" states twelve.
fn stated_pieces(title: TitleRef) -> u32 {
    let mut counts: smallvec::SmallVec<u32, 4> = title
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
