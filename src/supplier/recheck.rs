//! Whether a row or an item is still the one that was decided on.

use crate::{
    identity::{Change, Conflict, ConflictKind, Description, ITEM, ROW, describe},
    index::{Index, Item, ItemNo, Items},
    product::{Gtin, Pack, Record, UnitOfSale, fold_sku, lexicon::Kind, title::Title},
    store::Snapshot,
};
use rust_decimal::prelude::ToPrimitive;
use std::borrow::Cow;

/// Twins differ by their pack, so by half at least. A cost that moves less is the same row's.
const TWIN_COST_RATIO: f64 = 1.5;

/// What a row or an item says of its product today.
pub(crate) struct Today<'a> {
    name: Cow<'a, str>,
    barcode: &'a str,
    brand: &'a str,
    mpn: &'a str,
}

impl<'a> From<&'a Record> for Today<'a> {
    fn from(row: &'a Record) -> Today<'a> {
        Today { name: row.full_name(), barcode: &row.barcode, brand: &row.brand, mpn: &row.mpn }
    }
}

impl<'a> From<Item<'a>> for Today<'a> {
    fn from(item: Item<'a>) -> Today<'a> {
        Today { name: item.name.into(), barcode: item.barcode(), brand: item.brand(), mpn: item.mpn() }
    }
}

impl Snapshot {
    pub(crate) fn of_item(index: &Index, number: ItemNo) -> Snapshot {
        let item = index.item(number);
        let [id, sku, name, barcode, brand, mpn] =
            [item.id, item.sku, item.name, item.barcode(), item.brand(), item.mpn()].map(str::to_owned);
        let has_namesake = index.with_name(index.title(number).name_key).len() > 1;
        Snapshot { id, sku, name, barcode, brand, mpn, has_namesake, ..Snapshot::default() }
    }

    pub(super) fn of_row(row: &Record, twins: Option<u32>, pack: Option<Pack>) -> Snapshot {
        Snapshot {
            sku: row.sku.clone(),
            name: row.full_name().into_owned(),
            barcode: row.barcode.clone(),
            brand: row.brand.clone(),
            mpn: row.mpn.clone(),
            category: twins.map(|_| row.category.clone()),
            unit_of_sale: row.terms.unit_of_sale,
            twins,
            cost: if twins.is_some() || pack.is_some_and(Pack::is_several) {
                row.charged().map(|cost| cost.amount)
            } else {
                None
            },
            ..Snapshot::default()
        }
    }

    /// `partner` is the name of what it was confirmed to be. A description without a name contradicts nothing.
    pub(crate) fn change_to<'a>(&self, now: impl Into<Today<'a>>, partner: Option<&str>) -> Change {
        let Today { name, barcode, brand, mpn } = now.into();
        let is_news = |then: &str, now: &str| then != now && !then.is_empty() && !now.is_empty();
        let mut change = Change::None;
        if is_news(&self.name, &name) || is_news(&self.barcode, barcode) {
            let partner = partner.map(|name| Description::new(name, ""));
            let [then, now] = [Description::new(&self.name, &self.barcode), Description::new(&name, barcode)];
            change = then.change_to(&now, partner.as_ref());
        }
        if is_news(&self.brand, brand) || is_news(&self.mpn, mpn) {
            let describe = |[name, barcode, brand, mpn]: [&str; 4]| {
                let [barcode, brand, mpn] = [barcode, brand, mpn].map(str::to_owned);
                Description::of(&Record { barcode, brand, mpn, ..Record::named(name) })
            };
            let then = describe([&self.name, &self.barcode, &self.brand, &self.mpn]);
            change = change.max(then.change_of_maker(&describe([&name, barcode, brand, mpn])));
        }
        change
    }

    /// Whether the supplier's own code is what it was, and only the key that is made of it has changed: because the
    /// code is now repeated or no longer, or because the file is read better.
    pub(super) fn has_code_of(&self, row: &Record) -> bool {
        self.sku.is_empty() || [&row.sku, &row.mpn].into_iter().any(|code| fold_sku(code) == fold_sku(&self.sku))
    }

    /// Its name, with the brand and the part number where the name lacks them.
    pub(super) fn wording(&self) -> String {
        let columns = [&self.brand, &self.mpn].into_iter().filter(|column| !self.name.contains(*column));
        columns.fold(self.name.clone(), |name, column| format!("{name}, {column}"))
    }

    /// Whether the row may be another of several with one SKU and one name.
    pub(super) fn may_be_twin_of(&self, row: &Record, twins: Option<u32>) -> bool {
        let is_far = |ratio: f64| !(1.0 / TWIN_COST_RATIO..TWIN_COST_RATIO).contains(&ratio);
        let is_regrouped = self.category.as_ref().is_some_and(|category| *category != row.category);
        self.twins != twins || is_regrouped || (twins.is_some() && self.cost_ratio(row).is_some_and(is_far))
    }

    /// Why a pack that was given for this row may not fit it any more.
    pub(super) fn outdates_pack(&self, row: &Record, change: Change, pack: Pack) -> Option<&'static str> {
        // Nearer to the cost of one piece than to that of the pack.
        let costs_as_one =
            |ratio: f64| ratio * (f64::from(pack.items()) / f64::from(pack.rows())).sqrt().max(TWIN_COST_RATIO) < 1.0;
        let has_other_unit = match (self.unit_of_sale, row.terms.unit_of_sale) {
            (Some(then), Some(now)) => then != now,
            (None, Some(UnitOfSale::Case(size))) => size.get() != pack.items(),
            (None, Some(UnitOfSale::CaseOfUnknownSize)) => !pack.is_several(),
            _ => false,
        };
        if pack != Pack::ONE && change != Change::None {
            Some("is worded differently")
        } else if has_other_unit {
            Some("has another unit of sale")
        } else {
            (pack.is_several() && self.cost_ratio(row).is_some_and(costs_as_one))
                .then_some("costs as little as a smaller one")
        }
    }

    fn cost_ratio(&self, row: &Record) -> Option<f64> {
        row.charged().filter(|cost| !cost.amount.is_zero())?.amount.checked_div(self.cost?)?.to_f64()
    }

    /// Finds the item by its id, else by its SKU, its barcodes or its name, where just one has changed at `most`.
    pub(crate) fn find(&self, index: &Index, partner: Option<&str>, most: Change) -> Option<(ItemNo, Change)> {
        let fitting = |found: ItemNo| {
            Some((found, self.change_to(index.item(found), partner))).filter(|(_, change)| *change <= most)
        };
        let the_one = |found: Items| {
            let mut found = found.into_iter().filter_map(fitting);
            match (found.next(), found.next()) {
                (only, None) => only,
                _ => None,
            }
        };
        let by_sku = || the_one(index.with_sku(&self.sku));
        // An id that is only a position may now be that of an item with the same name.
        let by_id = index.with_id(&self.id).and_then(fitting);
        by_id
            .filter(|(item, _)| index.item(*item).sku == self.sku)
            .or_else(by_sku)
            .or(by_id)
            .or_else(|| the_one(index.with_barcodes(&Gtin::parse_all(&self.barcode))))
            .or_else(|| {
                if self.has_namesake {
                    None
                } else {
                    the_one(index.with_name(Title::of_text(&self.name).view().name_key))
                }
            })
    }
}

/// What speaks against a row and its item now that did not when they were confirmed. Each pair is of their names.
pub(super) fn new_conflict(then: [&str; 2], now: [&str; 2]) -> Option<String> {
    if then == now || then[0].is_empty() {
        return None;
    }
    let [[old_row, old_item], [row, item]] = [then, now].map(|names| names.map(|name| Description::new(name, "")));
    let (known, comparison) = (old_row.compare(&old_item).conflicts, row.compare(&item));
    let is_new = |kind| known.iter().all(|known| known.kind != kind);
    let new = comparison.conflicts.iter().find(|conflict| !conflict.is_tentative() && is_new(conflict.kind))?;
    Some(describe(*new, comparison.titles, now))
}

/// Another amount that a row states than the item that a table maps it to. A person's table outweighs any other
/// difference, and a pack is a matter for its offer.
pub(super) fn other_amount(names: [&str; 2]) -> Option<String> {
    if names[0] == names[1] {
        return None;
    }
    let [row, item] = names.map(|name| Description::new(name, ""));
    let comparison = row.compare(&item);
    let is_amount = |conflict: &&Conflict| {
        let is_stated = |side: usize| {
            conflict.at[side].is_some_and(|at| comparison.titles[side].tokens[usize::from(at)].kind() != Kind::Pack)
        };
        conflict.kind == ConflictKind::Quantity && is_stated(ROW) && is_stated(ITEM)
    };
    Some(describe(*comparison.conflicts.iter().find(is_amount)?, comparison.titles, names))
}
