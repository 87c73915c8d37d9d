//! The exact levels: SKU, barcode and normalized name. At each, a count decides.

use super::tuning::candidates::SKU_COVERAGE;
use crate::{
    identity::{Comparison, Conflict, Difference, Ground, ITEM, Identity, ROW},
    index::{Index, ItemNo, Items},
    product::{Gtin, MatchType, Record, Veto, title::TitleRef},
};

/// What an exact level says.
#[derive(Debug)]
pub(super) struct Finding {
    pub level: MatchType,
    /// Best first.
    pub items: Items,
    pub objection: Option<Objection>,
    /// The barcode is not the shop's own, but one that another supplier lent.
    pub is_lent: bool,
}

/// A [`Veto`] with its particulars.
#[derive(Clone, Copy, Debug)]
pub(super) enum Objection {
    Vague(&'static str),
    Case(u32),
    Differs(Conflict),
    /// The row states a difference from the one that lent its barcode.
    UnlikeLender,
    Barcode,
    /// Several items have the key.
    Tie,
    /// The first item has the row's key, and the second one its key of this level.
    Split(MatchType),
    Sibling(ItemNo),
    Word(Conflict),
    /// So many times the usual price.
    Price(f32),
}

impl Objection {
    pub fn veto(&self) -> Veto {
        match self {
            Objection::Vague(_) => Veto::Vague,
            Objection::Case(_) => Veto::Case,
            Objection::Differs(_) | Objection::UnlikeLender => Veto::Difference,
            Objection::Barcode => Veto::Barcode,
            Objection::Tie | Objection::Split(_) | Objection::Sibling(_) => Veto::Tie,
            Objection::Word(_) => Veto::Word,
            Objection::Price(_) => Veto::Price,
        }
    }

    pub fn case(&self) -> Option<u32> {
        if let Objection::Case(size) = self { Some(*size) } else { None }
    }
}

impl From<Difference> for Objection {
    fn from(difference: Difference) -> Objection {
        match difference {
            Difference::Stated(conflict) => Objection::Differs(conflict),
            Difference::Barcode => Objection::Barcode,
        }
    }
}

pub(super) struct Exact<'a, 't> {
    pub index: &'a Index,
    pub row: &'a Record,
    pub title: TitleRef<'t>,
    pub shared_skus: bool,
}

impl Exact<'_, '_> {
    pub fn find(&self, gtins: &[Gtin]) -> Option<Finding> {
        let (by_sku, by_barcode) = (self.index.with_sku(&self.row.sku), self.index.with_barcodes(gtins));
        let by_name = self.index.with_name(self.title.name_key);
        let only = |items: &Items, passes: &dyn Fn(ItemNo) -> bool| {
            items.iter().copied().filter(|item| passes(*item)).collect::<Items>()
        };
        let by_both = only(&by_sku, &|item| by_barcode.contains(&item));
        let split = |level, first: &Items, other_level, second: &Items| Finding {
            level,
            items: first.iter().take(1).chain(second).copied().collect(),
            objection: Some(Objection::Split(other_level)),
            is_lent: false,
        };
        if !by_sku.is_empty() && !by_barcode.is_empty() && by_both.is_empty() {
            return Some(split(MatchType::Barcode, &by_barcode, MatchType::Sku, &by_sku));
        }
        let named = only(&by_sku, &|item| self.name_agrees(item));
        let by_sku = [by_both, named, if self.shared_skus { by_sku } else { Items::new() }]
            .into_iter()
            .find(|items| !items.is_empty());
        let is_named_alike =
            |item| matches!(Identity::of(&self.compare(item), [&[], &[]]), Identity::Same(Ground::Name));
        let (level, items) = match by_sku {
            Some(items) => (MatchType::Sku, items),
            None if !by_barcode.is_empty() => (MatchType::Barcode, by_barcode),
            None => (MatchType::Name, only(&by_name, &is_named_alike)),
        };
        let is_also_named =
            by_name.is_empty() || items.iter().any(|item| self.index.title(*item).name_key == self.title.name_key);
        let objection = match items[..] {
            [] => return None,
            [_] if !is_also_named => return Some(split(level, &items, MatchType::Name, &by_name)),
            [item] => self.difference(level, item, gtins).map(Objection::from),
            _ => Some(Objection::Tie),
        };
        Some(Finding { level, items: self.likeliest_first(items), objection, is_lent: false })
    }

    fn difference(&self, level: MatchType, item: ItemNo, gtins: &[Gtin]) -> Option<Difference> {
        let (comparison, barcodes) = (self.compare(item), [gtins, &self.index.item(item).gtins()]);
        let identity = if level == MatchType::Sku { Identity::with_equal_sku } else { Identity::of };
        identity(&comparison, barcodes).difference()
    }

    fn compare(&self, item: ItemNo) -> Comparison<'_> {
        Comparison::of(self.title, self.index.title(item))
    }

    /// Suppliers' own numbers collide with the shop's, so a SKU needs a name that says nothing else.
    fn name_agrees(&self, item: ItemNo) -> bool {
        let comparison = self.compare(item);
        let [row, item] = [ROW, ITEM].map(|side| comparison.coverage(side));
        row.max(item) >= SKU_COVERAGE[0] && row.min(item) >= SKU_COVERAGE[1] && comparison.conflicts.is_empty()
    }

    fn likeliest_first(&self, mut items: Items) -> Items {
        let missing = |item| self.compare(item).side(ROW).missing.size();
        items.sort_by_cached_key(|item| (missing(*item), self.index.item(*item).id));
        items
    }
}
