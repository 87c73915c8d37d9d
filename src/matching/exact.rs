//! The exact levels: SKU, barcode and normalized name. At each, a count decides.

use super::{
    alignment::{ITEM, ROW},
    barcodes_differ,
    comparison::Comparison,
    conflict::Conflict,
    conflict_despite_identifier,
};
use crate::{
    index::{Index, ItemNo, Items},
    product::{Gtin, MatchType, Record, title::TitleRef},
};

use rayon::prelude::*;
use rustc_hash::FxHashSet;

/// What an exact level says.
#[derive(Debug)]
pub(super) struct Finding {
    pub level: MatchType,
    /// Best first.
    pub items: Items,
    pub doubt: Option<Doubt>,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Doubt {
    /// Several items have the key.
    Tie,
    /// The first item has the row's key, and the second one its key of this level.
    Split(MatchType),
    Conflict(Conflict),
    OtherBarcode,
}

pub(super) struct Exact<'a, 't> {
    pub index: &'a Index,
    pub row: &'a Record,
    pub title: TitleRef<'t>,
    pub shared_skus: bool,
    /// The barcodes that this feed uses as fillers.
    pub overused: &'a FxHashSet<Gtin>,
}

/// A barcode on this many different names was typed to fill a column, and identifies nothing.
const FILLER_FROM: usize = 5;

/// The fillers among barcodes, each given with the key of a name that has it.
pub(super) fn overused_barcodes(mut uses: Vec<(Gtin, u64)>) -> FxHashSet<Gtin> {
    uses.par_sort_unstable();
    uses.dedup();
    uses.chunk_by(|a, b| a.0 == b.0).filter(|names| names.len() >= FILLER_FROM).map(|names| names[0].0).collect()
}

impl Exact<'_, '_> {
    pub fn find(&self) -> Option<Finding> {
        let mut gtins = self.row.gtins();
        gtins.retain(|gtin| !self.overused.contains(gtin));
        let (by_sku, mut by_barcode) = (self.index.with_sku(&self.row.sku), self.index.with_barcodes(&gtins));
        if by_barcode.len() >= FILLER_FROM {
            let fillers =
                overused_barcodes(by_barcode.iter().map(|item| (gtins[0], self.index.title(*item).name_key)).collect());
            by_barcode.retain(|_| fillers.is_empty());
        }
        let by_name = self.index.with_name(self.title.name_key);
        let only = |items: &Items, passes: &dyn Fn(ItemNo) -> bool| {
            items.iter().copied().filter(|item| passes(*item)).collect::<Items>()
        };
        let has_other_barcode = |item| !gtins.is_empty() && barcodes_differ(&gtins, &self.index.item(item).gtins());
        let by_both = only(&by_sku, &|item| by_barcode.contains(&item));
        let split = |level, first: &Items, other_level, second: &Items| Finding {
            level,
            items: first.iter().take(1).chain(second).copied().collect(),
            doubt: Some(Doubt::Split(other_level)),
        };
        if !by_sku.is_empty() && !by_barcode.is_empty() && by_both.is_empty() {
            return Some(split(MatchType::Barcode, &by_barcode, MatchType::Sku, &by_sku));
        }
        let named = only(&by_sku, &|item| self.name_agrees(item));
        let by_sku = [by_both, named, if self.shared_skus { by_sku } else { Items::new() }]
            .into_iter()
            .find(|items| !items.is_empty());
        let (level, items) = match by_sku {
            Some(items) => (MatchType::Sku, items),
            None if !by_barcode.is_empty() => (MatchType::Barcode, by_barcode),
            None => return self.by_name(by_name, has_other_barcode),
        };
        let is_also_named =
            by_name.is_empty() || items.iter().any(|item| self.index.title(*item).name_key == self.title.name_key);
        let doubt = match items[..] {
            [_] if !is_also_named => return Some(split(level, &items, MatchType::Name, &by_name)),
            [item] if has_other_barcode(item) => Some(Doubt::OtherBarcode),
            [item] => conflict_despite_identifier(&self.compare(item)).map(Doubt::Conflict),
            _ => Some(Doubt::Tie),
        };
        Some(Finding { level, items: self.likeliest_first(items), doubt })
    }

    fn by_name(&self, mut items: Items, has_other_barcode: impl Fn(ItemNo) -> bool) -> Option<Finding> {
        items.retain(|item| !self.compare(*item).columns_disagree());
        let doubt = match items[..] {
            [] => return None,
            [item] => has_other_barcode(item).then_some(Doubt::OtherBarcode),
            _ => Some(Doubt::Tie),
        };
        Some(Finding { level: MatchType::Name, items: self.likeliest_first(items), doubt })
    }

    fn compare(&self, item: ItemNo) -> Comparison<'_> {
        Comparison::of(self.title, self.index.title(item))
    }

    /// Suppliers' own numbers clash with the shop's, so a SKU needs a name that says nothing else.
    fn name_agrees(&self, item: ItemNo) -> bool {
        let comparison = self.compare(item);
        let [row, item] = [ROW, ITEM].map(|side| comparison.coverage(side));
        row.max(item) >= 0.7 && row.min(item) >= 0.4 && comparison.conflicts.is_empty()
    }

    fn likeliest_first(&self, mut items: Items) -> Items {
        let missing = |item| self.compare(item).side(ROW).missing.size();
        items.sort_by_cached_key(|item| (missing(*item), self.index.item(*item).id));
        items
    }
}
