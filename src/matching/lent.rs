//! What other suppliers' confirmed rows lend to their items. It proposes an item, and never speaks against one.

use super::exact::{Finding, Objection};
use crate::{
    identity::{Comparison, Identity},
    index::{ItemNo, Items},
    product::{
        Gtin, MatchType, Record,
        title::{Title, TitleRef},
    },
};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

/// Another supplier's row that was confirmed as an item.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Lent<'a> {
    pub item: ItemNo,
    /// The row's name with its options.
    pub title: &'a str,
    /// The row's barcode cell, which may hold several or none.
    pub barcode: &'a str,
    /// How many of the item the row is.
    pub pack: u32,
}

/// All that is lent, by barcode.
pub(super) struct Loans<'a>(FxHashMap<Gtin, SmallVec<[&'a Lent<'a>; 1]>>);

impl<'a> Loans<'a> {
    pub fn of(lent: &'a [Lent<'a>]) -> Loans<'a> {
        let mut by_barcode: FxHashMap<Gtin, SmallVec<_>> = FxHashMap::default();
        for lent in lent.iter().filter(|lent| !lent.barcode.is_empty()) {
            Gtin::parse_all(lent.barcode).into_iter().for_each(|gtin| by_barcode.entry(gtin).or_default().push(lent));
        }
        Loans(by_barcode)
    }

    /// The items to which the row's barcodes were lent. `by_name` is what the row's name found.
    pub fn by_barcode(&self, row: &Record, title: TitleRef, by_name: Option<&Finding>) -> Option<Finding> {
        if self.0.is_empty() {
            return None;
        }
        let gtins = row.gtins();
        let lenders: Vec<&Lent> = gtins.iter().filter_map(|gtin| self.0.get(gtin)).flatten().copied().collect();
        let mut items: Items = lenders.iter().map(|lent| lent.item).collect();
        items.sort_unstable();
        items.dedup();
        let differs = |lent: &&Lent| {
            Identity::of(&Comparison::of(title, Title::of_text(lent.title).view()), [&gtins, &gtins]).is_different()
        };
        let pack = lenders.iter().map(|lent| lent.pack).max()?;
        let objection = match by_name {
            _ if items.len() > 1 => Some(Objection::Tie),
            Some(named) if !named.items.contains(&items[0]) => {
                items.extend_from_slice(&named.items);
                Some(Objection::Split(MatchType::Name))
            }
            _ if lenders.iter().any(differs) => Some(Objection::UnlikeLender),
            _ if pack > 1 => Some(Objection::Case(pack)),
            _ => None,
        };
        Some(Finding { level: MatchType::Barcode, items, objection })
    }
}
