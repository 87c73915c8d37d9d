//! Whether a row or an item is still the product that was decided on.

use crate::{
    identity::{Comparison, ITEM, ROW, barcodes_differ, conflict_despite_identifier, describe},
    index::{Index, ItemNo, Items},
    product::{Gtin, title::Title},
    store::Likeness,
};

/// Whether two descriptions are plainly of different products. One without a name contradicts nothing.
pub(crate) fn difference(names: [&str; 2], barcodes: [&str; 2]) -> bool {
    if names[0] == names[1] || names.contains(&"") {
        return false;
    }
    let [then, now] = names.map(Title::of_text);
    let comparison = Comparison::of(now.view(), then.view());
    let [old_gtins, new_gtins] = barcodes.map(Gtin::parse_all);
    if then.view().name_key == now.view().name_key {
        false
    } else if old_gtins.iter().any(|gtin| new_gtins.contains(gtin)) {
        conflict_despite_identifier(&comparison).is_some()
    } else {
        let [ours, theirs] = [ROW, ITEM].map(|side| comparison.coverage(side));
        !comparison.conflicts.is_empty() || ours.max(theirs) < 0.7 || (!old_gtins.is_empty() && !new_gtins.is_empty())
    }
}

/// What speaks against a row and its item now that did not when they were confirmed. Each pair is of their names.
pub(super) fn new_conflict(then: [&str; 2], now: [&str; 2]) -> Option<String> {
    if then == now || then[0].is_empty() {
        return None;
    }
    let ([old_row, old_item], [row, item]) = (then.map(Title::of_text), now.map(Title::of_text));
    let (known, comparison) =
        (Comparison::of(old_row.view(), old_item.view()).conflicts, Comparison::of(row.view(), item.view()));
    let new = comparison
        .conflicts
        .iter()
        .find(|conflict| !conflict.is_tentative() && known.iter().all(|known| known.kind != conflict.kind))?;
    Some(describe(*new, comparison.titles, now))
}

/// Finds an item again by its id, else by its SKU, its barcodes or its name, where just one item fits.
pub(super) fn relink(item: &Likeness, index: &Index) -> Option<ItemNo> {
    let fits = |found: &ItemNo| {
        let found = index.item(*found);
        found.name == item.name || !difference([&item.name, found.name], [&item.barcode, &found.to_record().barcode])
    };
    let the_one = |found: Items| match found.into_iter().filter(fits).collect::<Items>()[..] {
        [one] => Some(one),
        _ => None,
    };
    let gtins = || Gtin::parse_all(&item.barcode);
    let by_name = || {
        let found = the_one(index.with_name(Title::of_text(&item.name).view().name_key))?;
        (!barcodes_differ(&gtins(), &index.item(found).gtins())).then_some(found)
    };
    index
        .with_id(&item.id)
        .filter(fits)
        .or_else(|| the_one(index.with_sku(&item.sku)))
        .or_else(|| the_one(index.with_barcodes(&gtins())))
        .or_else(by_name)
}

impl Likeness {
    /// What a person calls it.
    pub(super) fn label(&self) -> &str {
        if self.sku.is_empty() { &self.id } else { &self.sku }
    }
}
