//! Lays a file that is less than a whole list over the list before: changes only, stock only, or no names.

use crate::{
    identity::Change,
    input::{Field, Source},
    product::{Record, Terms, fold_sku, row_keys, title::plain_words},
    store::{Details, List, Snapshot},
};
use jiff::Timestamp;
use rustc_hash::{FxHashMap, FxHashSet};

/// One file from a supplier.
#[derive(Clone, Copy)]
pub(crate) struct Delivery<'a> {
    pub source: &'a Source,
    /// When the file was last modified.
    pub date: Timestamp,
    /// It holds only changes, so the rows that it lacks stay as they were.
    pub is_partial: bool,
    /// It is known to be for its stock alone. Otherwise its columns tell.
    pub is_stock: bool,
}

/// A whole list.
pub(super) struct Combined {
    pub rows: Vec<Record>,
    /// For each row of the file, its position in `rows`. `None` where the file is the whole list.
    pub places: Option<Vec<Option<usize>>>,
}

impl Delivery<'_> {
    /// Whether the file only updates the stock of a list that has more than the file does.
    pub fn updates_stock_of(&self, rows: &[Record]) -> bool {
        let has = |field| self.source.has(field);
        let has_amounts = [Field::Cost, Field::Price, Field::Retail].into_iter().any(has);
        let says_more = |row: &Record| row.cost.or(row.price).is_some() || !(has(Field::Name) || row.name.is_empty());
        self.is_stock || (has(Field::Stock) && !has_amounts && rows.iter().any(says_more))
    }

    /// Also sets the dates in `details`, which are those of the list `before`.
    pub(super) fn lay_over(&self, before: &List, details: &mut Details) -> Combined {
        let mut rows = self.source.records();
        if self.updates_stock_of(&before.rows) {
            details.stock_at = Some(self.date);
            return self.update_stock(&rows, before);
        }
        details.listed_at = Some(self.date);
        details.path = self.source.path().canonicalize().ok().filter(|path| path.is_file() && path.to_str().is_some());
        let keeps_stock = !self.source.has(Field::Stock) && (details.stock_at.is_some() || self.is_partial);
        details.stock_at = details.stock_at.filter(|_| keeps_stock || self.is_partial);
        let lacks_amounts = self.is_partial && rows.iter().all(|row| row.cost.or(row.price).is_none());
        if keeps_stock || lacks_amounts || !self.source.has(Field::Name) {
            for (place, row) in earlier_selves(&rows, before).into_iter().zip(&mut rows) {
                let Some(old) = place.map(|at| &before.rows[at]) else { continue };
                if row.name.is_empty() {
                    let Record { row: number, price, price_is_retail, cost, stock, .. } = *row;
                    let unit_of_sale = row.terms.unit_of_sale.or(old.terms.unit_of_sale);
                    let price_unit = row.terms.price_unit.or(old.terms.price_unit);
                    let terms = Terms { unit_of_sale, price_unit, condition: old.terms.condition, ..row.terms };
                    *row = Record { row: number, price, price_is_retail, cost, stock, terms, ..old.clone() };
                }
                row.stock = if keeps_stock { old.stock } else { row.stock };
                if lacks_amounts {
                    (row.cost, row.price, row.price_is_retail) = (old.cost, old.price, old.price_is_retail);
                    row.terms = Terms { is_discontinued: row.terms.is_discontinued, ..old.terms };
                }
            }
        }
        if self.is_partial { replace_rows(rows, before) } else { Combined { rows, places: None } }
    }

    /// A row that a whole stock file lacks has no known stock any more.
    fn update_stock(&self, stock: &[Record], before: &List) -> Combined {
        let (mut rows, places) = (before.rows.clone(), earlier_selves(stock, before));
        rows.iter_mut().filter(|_| !self.is_partial).for_each(|row| row.stock = None);
        for (new, at) in stock.iter().zip(&places).filter_map(|(new, at)| Some((new, (*at)?))) {
            rows[at].stock = new.stock;
            rows[at].terms.is_discontinued |= new.terms.is_discontinued;
        }
        Combined { rows, places: Some(places) }
    }
}

/// For each row, the one with its key in the list before, unless that is plainly another product. A row without a
/// SKU is found by its barcode.
fn earlier_selves(rows: &[Record], before: &List) -> Vec<Option<usize>> {
    let mut places: FxHashMap<String, Option<usize>> =
        before.keys.iter().map(|key| fold_sku(key)).zip((0..).map(Some)).collect();
    if rows.iter().any(|row| row.sku.is_empty()) {
        for (at, gtin) in
            (0..).zip(&before.rows).flat_map(|(at, row)| row.gtins().into_iter().map(move |gtin| (at, gtin)))
        {
            places
                .entry(gtin.to_string())
                .and_modify(|place| *place = place.filter(|other| *other == at))
                .or_insert(Some(at));
        }
    }
    let place = |(key, row): (String, &Record)| {
        let change = |at: &usize| {
            Snapshot::of_row(&before.rows[*at], None, None).change_to(&row.full_name(), &row.barcode, None)
        };
        (*places.get(&fold_sku(&key))?).filter(|at| change(at) != Change::Other)
    };
    row_keys(rows).into_iter().zip(rows).map(place).collect()
}

/// A changed row takes the place of the one with its key. Of several with one SKU, only those of its name go.
fn replace_rows(changed: Vec<Record>, before: &List) -> Combined {
    let named = |row: &Record| (fold_sku(&row.sku), plain_words(&row.full_name()));
    let keys: FxHashSet<String> =
        row_keys(&changed).iter().chain(changed.iter().map(|row| &row.sku)).map(|key| fold_sku(key)).collect();
    let names: FxHashSet<_> = changed.iter().map(named).collect();
    let stays = |(key, row): &(&String, &Record)| {
        !(keys.contains(&fold_sku(key)) || key.contains('~') && names.contains(&named(row)))
    };
    let mut rows: Vec<Record> =
        before.keys.iter().zip(&before.rows).filter(stays).map(|(_, row)| row.clone()).collect();
    let places = (rows.len()..rows.len() + changed.len()).map(Some).collect();
    rows.extend(changed);
    Combined { rows, places: Some(places) }
}
