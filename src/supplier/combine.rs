//! Lays a file that is less than a whole list over the list before: changes only, stock only, or no names.

use crate::{
    identity::Change,
    input::{Field, Source},
    product::{Record, Stock, Terms, fold_sku, row_keys, title::plain_words},
    store::{Details, List, Snapshot},
};
use jiff::{SignedDuration, Timestamp};
use rust_decimal::Decimal;
use rustc_hash::{FxHashMap, FxHashSet};

const STATUS: [Field; 2] = [Field::Status, Field::Discontinued];
/// A stock file that is older than its list by more than this gives way to the list's own stock.
const SAME_DELIVERY: SignedDuration = SignedDuration::from_hours(24);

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
        let has_amounts = Field::AMOUNTS.into_iter().any(has);
        let says_more = |row: &Record| row.cost.or(row.price).is_some() || !(has(Field::Name) || row.name.is_empty());
        self.is_stock || (has(Field::Stock) && !has_amounts && rows.iter().any(says_more))
    }

    /// Also sets the dates in `details`, which are those of the list `before`.
    pub(super) fn lay_over(&self, before: &List, details: &mut Details) -> Combined {
        let mut rows = self.source.records();
        if self.updates_stock_of(&before.rows) {
            return self.update_stock(&rows, before, details);
        }
        if !self.is_partial || before.rows.is_empty() {
            details.whole_at = Some(self.date);
        }
        details.listed_at = Some(self.date);
        details.path = self.source.path().canonicalize().ok().filter(|path| path.is_file() && path.to_str().is_some());
        let keeps_stock = !self.source.has(Field::Stock) && (details.stock_at.is_some() || self.is_partial);
        details.stock_at = details.stock_at.filter(|_| keeps_stock || self.is_partial);
        let lacks_amounts = self.is_partial && rows.iter().all(|row| row.cost.or(row.price).is_none());
        let is_abridged = self.is_partial || !self.source.has(Field::Name);
        if keeps_stock || is_abridged {
            for (place, row) in earlier_selves(&rows, before).into_iter().zip(&mut rows) {
                let Some(old) = place.map(|at| &before.rows[at]) else { continue };
                if lacks_amounts {
                    (row.cost, row.price, row.price_is_retail) = (old.cost, old.price, old.price_is_retail);
                }
                if is_abridged || row.name.is_empty() {
                    self.fill_in(row, old);
                }
                row.stock = if keeps_stock { old.stock } else { row.stock };
            }
        }
        if self.is_partial { replace_rows(rows, before) } else { Combined { rows, places: None } }
    }

    /// What a shorter file has no column for stays as it was.
    fn fill_in(&self, row: &mut Record, old: &Record) {
        let lacks = |fields: &[Field]| !fields.iter().any(|field| self.source.has(*field));
        let (new, kept) = (row.terms, |fields| if lacks(fields) { old.terms } else { Terms::default() });
        // An amount near the old net cost has had its discount.
        let is_gross = |percent: &Decimal| {
            let Some((then, now)) = old.charged().zip(row.charged()) else { return false };
            then.amount.checked_mul(Decimal::ONE - percent / Decimal::from(200)).is_some_and(|mid| now.amount >= mid)
        };
        let discount = kept(&[Field::Discount]).discount.map(|old| if is_gross(&old) { old } else { Decimal::ZERO });
        let is_restocked = old.stock == Some(Stock::Count(0)) && row.stock.is_some();
        row.terms = Terms {
            unit_of_sale: new.unit_of_sale.or(kept(&[Field::Unit, Field::Multipack]).unit_of_sale),
            price_unit: new.price_unit.or(kept(&[Field::PriceUnit]).price_unit),
            discount: new.discount.or(discount),
            includes_tax: new.includes_tax.or(old.terms.includes_tax),
            condition: new.condition.or(kept(&[Field::Condition]).condition),
            is_discontinued: new.is_discontinued || (kept(&STATUS).is_discontinued && !is_restocked),
            ..new
        };
        for money in [&mut row.cost, &mut row.price].into_iter().flatten() {
            money.currency = money.currency.or(old.charged().and_then(|cost| cost.currency).or(old.currency()));
        }
        if row.name.is_empty() {
            let Record { row: number, price, price_is_retail, cost, stock, terms, .. } = *row;
            *row = Record { row: number, price, price_is_retail, cost, stock, terms, ..old.clone() };
        }
        for (cell, old) in [(&mut row.brand, &old.brand), (&mut row.mpn, &old.mpn), (&mut row.category, &old.category)]
        {
            if cell.is_empty() {
                cell.clone_from(old);
            }
        }
    }

    /// A row that a whole stock file lacks has no known stock any more.
    fn update_stock(&self, stock: &[Record], before: &List, details: &mut Details) -> Combined {
        let (mut rows, mut places) = (before.rows.clone(), earlier_selves(stock, before));
        rows.iter_mut().filter(|_| !self.is_partial).for_each(|row| row.stock = None);
        let has_status = STATUS.iter().any(|field| self.source.has(*field));
        for (new, at) in stock.iter().zip(&places).filter_map(|(new, at)| Some((new, (*at)?))) {
            rows[at].stock = new.stock;
            rows[at].terms.is_discontinued = if has_status { new } else { &rows[at] }.terms.is_discontinued;
        }
        update_repeated_skus(stock, &mut places, &mut rows);
        let lists_stock = details.stock_at.is_none() && before.rows.iter().any(|row| row.stock.is_some());
        if lists_stock && details.listed_at.is_some_and(|listed| listed.duration_since(self.date) > SAME_DELIVERY) {
            rows.clone_from(&before.rows);
        } else {
            details.stock_at = Some(self.date);
        }
        Combined { rows, places: Some(places) }
    }
}

/// A SKU that the stock file repeats, as for each warehouse, takes its largest count, since a line may as well stand
/// twice. Where the list repeats it, only a count of 0 is known to hold for each of those rows.
fn update_repeated_skus(stock: &[Record], places: &mut [Option<usize>], rows: &mut [Record]) {
    let mut lines: FxHashMap<String, (Vec<usize>, Vec<usize>)> = FxHashMap::default();
    for at in (0..stock.len()).filter(|at| places[*at].is_none() && !stock[*at].sku.is_empty()) {
        lines.entry(fold_sku(&stock[at].sku)).or_default().0.push(at);
    }
    if lines.is_empty() {
        return;
    }
    for (at, row) in rows.iter().enumerate() {
        lines.entry(fold_sku(&row.sku)).and_modify(|(_, listed)| listed.push(at));
    }
    for (mut lines, listed) in lines.into_values().filter(|(_, listed)| !listed.is_empty()) {
        let listed_as = Snapshot::of_row(&rows[listed[0]], None, None);
        lines.retain(|line| listed_as.change_to(&stock[*line], None) != Change::Other);
        // An unknown stock ranks between none and one.
        let count =
            |stock: &Option<Stock>| stock.map_or(1, |stock| stock.count().map_or(2, |count| count.saturating_mul(2)));
        let Some(most) = lines.iter().map(|line| stock[*line].stock).max_by_key(count) else { continue };
        if listed.len() == 1 || count(&most) <= 0 {
            listed.iter().for_each(|at| rows[*at].stock = most);
            lines.iter().for_each(|line| places[*line] = Some(listed[0]));
        }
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
        let change = |at: &usize| Snapshot::of_row(&before.rows[*at], None, None).change_to(row, None);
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
