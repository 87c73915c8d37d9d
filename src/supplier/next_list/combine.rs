//! Lays a file over the list before. It counts only for what it says, and the newer word on a value wins.

use super::{Arrival, Kind, Pairing, Places};
use crate::{
    input::Field,
    product::{Cost, Currency, Record, Stock, Terms, fold_sku, row_keys},
    store::{Delivery, List, ListState, RowSource},
};
use jiff::Timestamp;
use rustc_hash::{FxHashMap, FxHashSet};

const STATUS: [Field; 2] = [Field::Status, Field::Discontinued];

pub(super) struct Combined {
    /// Without its keys and its doubts.
    pub list: List,
    pub places: Places,
    /// For each row of the list.
    pub restated: Vec<Restated>,
}

/// What the file said of a row.
#[derive(Clone, Copy, Default)]
pub(super) struct Restated {
    /// The position of the row of the file that gave its cost.
    pub cost: Option<usize>,
    pub stock: bool,
    /// The file gave a cost for its SKU, but did not say to which of the rows with that SKU.
    pub is_ambiguous: bool,
}

pub(super) fn lay_over(before: &List, arrival: Arrival, kind: Kind) -> Combined {
    let (keys, date) = (row_keys(arrival.rows), arrival.delivery.date);
    let has_amounts = arrival
        .rows
        .iter()
        .any(|row| row.cost.or(row.price).is_some() || row.terms.discount.is_some() || !row.other_costs.is_empty());
    let currencies = before.rows.iter().filter_map(|row| Some(row.charged()?.currency));
    let currency = if kind.is_whole { None } else { currencies.reduce(|a, b| if a == b { a } else { None }).flatten() };
    let file = File { before, delivery: arrival.delivery, rows: arrival.rows, kind, has_amounts, currency };
    let mut state = before.state.clone();
    let later = |known: Option<Timestamp>| known.max(Some(date));
    if kind.is_stock {
        state.stock_at = if kind.is_whole { Some(date) } else { later(state.stock_at) };
        state.whole_stock_at = if kind.is_whole { Some(date) } else { state.whole_stock_at };
    } else {
        state.listed_at = if kind.is_whole { Some(date) } else { later(state.listed_at) };
        state.whole_at = if kind.is_whole { Some(date) } else { state.whole_at };
        (state.file, state.path) = (arrival.delivery.file.clone(), arrival.delivery.path.clone());
        state.listed_by = arrival.id;
    }
    *if arrival.delivery.is_stock { &mut state.stock_reading } else { &mut state.reading } =
        arrival.delivery.reading.clone();
    let mut combined = match kind {
        Kind { is_stock: true, .. } => file.update_stock(&keys, state),
        Kind { is_whole: true, .. } => file.replace_list(&keys, state),
        _ => file.change_rows(&keys, state),
    };
    // Once the list has all the counts itself, an old stock file does not age it.
    if !kind.is_stock && kind.is_whole && file.delivery.has(Field::Stock) {
        let is_used = combined.list.sources.iter().any(|source| source.is_from_stock_file);
        combined.list.state.stock_at = if is_used { combined.list.state.stock_at } else { None };
    }
    combined
}

struct File<'a> {
    before: &'a List,
    delivery: &'a Delivery,
    rows: &'a [Record],
    kind: Kind,
    has_amounts: bool,
    /// For a file of changes, the one currency that all rows of the list have.
    currency: Option<Currency>,
}

impl File<'_> {
    fn replace_list(&self, keys: &[String], state: ListState) -> Combined {
        let spare_counts = self.before.spare_counts.clone();
        let mut combined = Combined {
            list: List { state, spare_counts, ..List::default() },
            places: Vec::new(),
            restated: Vec::new(),
        };
        let inherits = self.before.state.stock_at.is_some() || !self.delivery.has(Field::Name);
        let pairing = inherits.then(|| Pairing::of_some(self.before, self.rows, keys));
        let repeats = self.repeated_lines(keys);
        for (at, row) in self.rows.iter().enumerate() {
            if let Some(first) = repeats.get(&at) {
                combined.places.push(combined.places[*first]);
                continue;
            }
            let earlier = pairing.as_ref().and_then(|pairing| pairing.same_product(at, row));
            let place = (!row.terms.is_deleted).then(|| self.add(&mut combined, at, &keys[at], earlier));
            combined.places.push(place);
        }
        combined
    }

    /// The lines that only repeat an earlier one, each with that one's position, where the list had the SKU once.
    fn repeated_lines(&self, keys: &[String]) -> FxHashMap<usize, usize> {
        let (mut firsts, mut repeats) = (FxHashMap::<&str, usize>::default(), FxHashMap::default());
        let single = std::cell::LazyCell::new(|| FxHashSet::from_iter(self.before.keys.iter().map(String::as_str)));
        for (at, row) in
            self.rows.iter().enumerate().filter(|(at, row)| !row.sku.is_empty() && row.sku.trim() != keys[*at])
        {
            let first = *firsts.entry(&row.sku).or_insert(at);
            if first != at
                && single.contains(row.sku.trim())
                && (Record { row: row.row, ..self.rows[first].clone() }) == *row
            {
                repeats.insert(at, first);
            }
        }
        repeats
    }

    /// A changed row takes the place of its earlier self.
    fn change_rows(&self, keys: &[String], state: ListState) -> Combined {
        let (mut combined, pairing) = (self.as_before(state), Pairing::of_some(self.before, self.rows, keys));
        let mut stays = vec![true; self.before.rows.len()];
        let mut is_taken = vec![false; self.before.rows.len()];
        for (at, row) in self.rows.iter().enumerate() {
            let (one, is_repeated) = (pairing.one(at), pairing.all(at).nth(1).is_some());
            let place = if row.terms.is_deleted {
                pairing.all(at).for_each(|old| stays[old] = false);
                None
            } else if is_repeated && row.name.is_empty() {
                for old in pairing.all(at) {
                    combined.restated[old].is_ambiguous = row.charged().is_some();
                    self.recount_if_none_left(&mut combined, old, row);
                }
                None
            } else if let Some(old) = one.filter(|old| !is_taken[*old]) {
                is_taken[old] = true;
                (combined.list.rows[old], combined.list.sources[old], combined.restated[old]) =
                    self.merge(at, pairing.same_product(at, row));
                Some(old)
            } else {
                pairing.all(at).for_each(|old| stays[old] = is_taken[old]);
                Some(self.add(&mut combined, at, &keys[at], one))
            };
            combined.places.push(place);
        }
        stays.resize(combined.list.rows.len(), true);
        combined.keep_only(&stays);
        combined
    }

    /// A row that has left a whole stock file is sold out. One that never stood in it keeps the list's own count.
    fn update_stock(&self, keys: &[String], state: ListState) -> Combined {
        let (mut combined, pairing) = (self.as_before(state), Pairing::of_some(self.before, self.rows, keys));
        if self.kind.is_whole {
            combined.list.spare_counts.clear();
        }
        // Of several lines for one row the largest count is taken, since a line may as well stand twice.
        let size = |row: &Record| row.stock.map_or(1, |stock| stock.count().map_or(2, |count| count.saturating_mul(2)));
        let mut largest: FxHashMap<SmallPlaces, &Record> = FxHashMap::default();
        for (at, row) in self.rows.iter().enumerate() {
            let rows: SmallPlaces = match pairing.one(at) {
                Some(_) => pairing.same_product(at, row).into_iter().collect(),
                None => pairing.all(at).collect(),
            };
            combined.places.push(rows.first().copied());
            if rows.is_empty() {
                combined.list.spare_counts.insert(fold_sku(&keys[at]), (row.stock, self.delivery.date));
            } else {
                let known = largest.entry(rows).or_insert(row);
                *known = if size(row) > size(known) { row } else { known };
            }
        }
        let mut is_named = vec![false; self.before.rows.len()];
        for (rows, line) in largest {
            rows.iter().for_each(|at| is_named[*at] = true);
            match rows[..] {
                [at] => self.recount(&mut combined, at, line),
                _ => rows.iter().for_each(|at| self.recount_if_none_left(&mut combined, *at, line)),
            }
        }
        for (at, source) in self.before.sources.iter().enumerate() {
            if self.kind.is_whole && !is_named[at] && source.is_from_stock_file {
                let left =
                    Record { stock: Some(Stock::Count(0)), terms: self.before.rows[at].terms, ..Record::default() };
                self.recount(&mut combined, at, &left);
            }
        }
        combined
    }

    fn as_before(&self, state: ListState) -> Combined {
        let List { rows, sources, spare_counts, .. } = self.before;
        let (rows, sources, spare_counts) = (rows.clone(), sources.clone(), spare_counts.clone());
        let restated = vec![Restated::default(); rows.len()];
        Combined { list: List { rows, sources, spare_counts, state, ..List::default() }, places: Vec::new(), restated }
    }

    /// Adds a row of the file at the end of the list, and returns its position there.
    fn add(&self, combined: &mut Combined, at: usize, key: &str, earlier: Option<usize>) -> usize {
        let (mut row, mut source, restated) = self.merge(at, earlier);
        if !combined.list.spare_counts.is_empty()
            && let Some((stock, date)) = combined.list.spare_counts.remove(&fold_sku(key))
            && (!self.delivery.has(Field::Stock) || date > self.delivery.date)
        {
            (row.stock, source.counted_at, source.is_from_stock_file) = (stock, Some(date), true);
        }
        combined.list.rows.push(row);
        combined.list.sources.push(source);
        combined.restated.push(restated);
        combined.list.rows.len() - 1
    }

    /// Whether the list has a newer word than the file's, given on this date.
    fn is_late_for(&self, date: Option<Timestamp>) -> bool {
        !self.delivery.is_by_hand && date.or(self.before.state.whole_at) > Some(self.delivery.date)
    }

    /// A row of the file, with what stays of its `earlier` self.
    fn merge(&self, at: usize, earlier: Option<usize>) -> (Record, RowSource, Restated) {
        let (mut row, is_whole) = (self.rows[at].clone(), self.kind.is_whole);
        let date = (!is_whole).then_some(self.delivery.date);
        let mut source = RowSource { listed_at: date, counted_at: date, ..RowSource::default() };
        let mut restated = Restated { cost: Some(at), stock: true, is_ambiguous: false };
        let Some(earlier) = earlier else {
            row.assume_currency(self.currency);
            return (row, source, restated);
        };
        let (old, was) = (&self.before.rows[earlier], &self.before.sources[earlier]);
        let is_late = !is_whole && self.is_late_for(was.listed_at);
        if is_late {
            row = Record { stock: row.stock, ..old.clone() };
        } else if !is_whole || !self.delivery.has(Field::Name) || row.name.is_empty() {
            self.fill_in(&mut row, old);
        }
        if is_late || (!is_whole && (!self.has_amounts || costs_a_larger_order(old, &row))) {
            row.take_cost_of(old);
            (source.listed_at, source.trusted_cost, restated.cost) = (was.listed_at, was.trusted_cost.clone(), None);
        } else if !is_whole {
            self.keep_costs_of_other_days(&mut row, old);
        }
        let has_newer_count = match is_whole {
            true => was.counted_at > Some(self.delivery.date),
            false => self.is_late_for(was.counted_at),
        };
        let is_vaguer = row.stock == Some(Stock::Available) && old.stock.and_then(Stock::count) > Some(0);
        let says_less = !self.delivery.has(Field::Stock) || has_newer_count || (was.is_from_stock_file && is_vaguer);
        if says_less && (was.is_from_stock_file || !is_whole) {
            (row.stock, restated.stock) = (old.stock, false);
            source = RowSource { listed_at: source.listed_at, trusted_cost: source.trusted_cost, ..was.clone() };
        }
        (row, source, restated)
    }

    /// What a shorter file has no column for stays as it was.
    fn fill_in(&self, row: &mut Record, old: &Record) {
        let lacks = |fields: &[Field]| !fields.iter().any(|field| self.delivery.has(*field));
        let (new, kept) = (row.terms, |fields| if lacks(fields) { old.terms } else { Terms::default() });
        let is_restocked = old.stock == Some(Stock::Count(0)) && row.stock.and_then(Stock::count) > Some(0);
        row.terms = Terms {
            unit_of_sale: new.unit_of_sale.or(kept(&[Field::Unit, Field::Multipack]).unit_of_sale),
            price_unit: new.price_unit.or(kept(&[Field::PriceUnit]).price_unit),
            discount: new.discount.or(kept(&[Field::Discount]).discount),
            includes_tax: new.includes_tax.or(old.terms.includes_tax),
            tax_rate: new.tax_rate.or(kept(&[Field::TaxRate]).tax_rate),
            min_price: new.min_price.or(kept(&[Field::MinPrice]).min_price),
            condition: new.condition.or(kept(&[Field::Condition]).condition),
            is_discontinued: new.is_discontinued || (kept(&STATUS).is_discontinued && !is_restocked),
            ..new
        };
        for other in &mut row.other_costs {
            let Terms { unit_of_sale, price_unit, includes_tax, tax_rate, .. } = row.terms;
            let discount = other.terms.discount.or(if other.is_promotion { None } else { row.terms.discount });
            other.terms.unit_of_sale = other.terms.unit_of_sale.or(unit_of_sale);
            other.terms.price_unit = other.terms.price_unit.or(price_unit);
            other.terms.includes_tax = other.terms.includes_tax.or(includes_tax);
            other.terms = Terms { discount, tax_rate: other.terms.tax_rate.or(tax_rate), ..other.terms };
        }
        row.assume_currency(old.charged().and_then(|cost| cost.currency).or(old.currency()));
        if let (Some(cost), Some(retail), true) = (row.charged(), old.selling_price(), row.selling_price().is_none())
            && lacks(&[Field::Retail])
        {
            (row.cost, row.price, row.price_is_retail) = (Some(cost), Some(retail), old.price_is_retail);
        } else if row.charged().is_none() && lacks(&[Field::Cost, Field::Price]) && old.charged().is_some() {
            let Terms { min_price, condition, is_discontinued, .. } = row.terms;
            let is_net = old.cost.is_some() && old.terms.discount.is_some_and(|percent| percent.is_zero());
            let discount = if is_net { old.terms.discount } else { new.discount.or(old.terms.discount) };
            let has_promotion = !lacks(&[Field::PromoCost]);
            row.other_costs.extend(old.other_costs.iter().filter(|cost| !(cost.is_promotion && has_promotion)));
            if row.price.is_none() {
                (row.cost, row.price, row.price_is_retail) = (old.cost, old.price, old.price_is_retail);
            } else {
                row.cost = old.charged();
            }
            row.terms = Terms { min_price, condition, is_discontinued, discount, ..old.terms };
        }
        if row.name.is_empty() {
            let mut named = Record { row: row.row, stock: row.stock, ..old.clone() };
            named.take_cost_of(row);
            named.terms = row.terms;
            *row = named;
        }
        let texts = [
            (&mut row.brand, &old.brand),
            (&mut row.mpn, &old.mpn),
            (&mut row.category, &old.category),
            (&mut row.barcode, &old.barcode),
        ];
        for (cell, old) in texts.into_iter().filter(|(cell, _)| cell.is_empty()) {
            cell.clone_from(old);
        }
    }

    /// A cost for some days only, such as one that is announced, leaves the costs that hold on the others.
    fn keep_costs_of_other_days(&self, row: &mut Record, old: &Record) {
        if row.terms.valid.is_always() || row.costs().eq(old.costs()) {
            return;
        }
        let day = jiff::tz::Offset::UTC.to_datetime(self.delivery.date).date();
        let is_left = |cost: &Cost| {
            let is_restated = |new: Cost| (new.terms.valid, new.is_promotion) == (cost.terms.valid, cost.is_promotion);
            cost.terms.valid.to.is_none_or(|last| last >= day) && !row.costs().any(is_restated)
        };
        let has_begun = row.terms.valid.contains(day) && row.terms.valid.to.is_none();
        let left: Vec<Cost> =
            old.costs().filter(|cost| is_left(cost) && !(has_begun && cost.terms.valid.contains(day))).collect();
        row.other_costs.extend(left);
    }

    fn recount(&self, combined: &mut Combined, at: usize, line: &Record) {
        let (row, source) = (&mut combined.list.rows[at], &mut combined.list.sources[at]);
        if row.stock.is_some() && self.is_late_for(source.counted_at) {
            return;
        }
        if STATUS.iter().any(|field| self.delivery.has(*field)) {
            row.terms.is_discontinued = line.terms.is_discontinued;
        }
        (row.stock, source.counted_at) = (line.stock, Some(self.delivery.date));
        (source.is_from_stock_file, source.trusted_stock) = (self.kind.is_stock, None);
        combined.restated[at].stock = true;
    }

    /// Where several rows have a line's SKU, only a count of 0 is known to hold for each.
    fn recount_if_none_left(&self, combined: &mut Combined, at: usize, line: &Record) {
        if line.stock.and_then(Stock::count).is_some_and(|count| count <= 0) {
            self.recount(combined, at, line);
        }
    }
}

/// Whether the cost is less only because it is that of a larger order.
pub(super) fn costs_a_larger_order(then: &Record, now: &Record) -> bool {
    let amount = |row: &Record| row.charged().map(|cost| cost.amount);
    now.terms.min_order > then.terms.min_order && amount(now).is_some() && amount(now) < amount(then)
}

type SmallPlaces = smallvec::SmallVec<usize, 1>;

impl Combined {
    fn keep_only(&mut self, stays: &[bool]) {
        fn keep<T>(values: &mut Vec<T>, stays: &[bool]) {
            *values = values.drain(..).zip(stays).filter(|(_, stays)| **stays).map(|(value, _)| value).collect();
        }
        if stays.iter().all(|stays| *stays) {
            return;
        }
        let kept: Vec<usize> = (0..stays.len()).filter(|at| stays[*at]).collect();
        for place in &mut self.places {
            *place = place.and_then(|at| kept.binary_search(&at).ok());
        }
        keep(&mut self.list.rows, stays);
        keep(&mut self.list.sources, stays);
        keep(&mut self.restated, stays);
    }
}

impl Record {
    fn assume_currency(&mut self, currency: Option<Currency>) {
        let others = self.other_costs.iter_mut().map(|other| &mut other.amount);
        for money in [&mut self.cost, &mut self.price].into_iter().flatten().chain(others) {
            money.currency = money.currency.or(currency);
        }
    }

    /// Takes another row's amounts, and the terms that say what they mean.
    pub(in crate::supplier) fn take_cost_of(&mut self, other: &Record) {
        (self.cost, self.price, self.price_is_retail) = (other.cost, other.price, other.price_is_retail);
        self.other_costs.clone_from(&other.other_costs);
        let Terms { condition, is_discontinued, .. } = self.terms;
        self.terms = Terms { condition, is_discontinued, ..other.terms };
    }

    pub(in crate::supplier) fn take_stock_of(&mut self, other: &Record) {
        (self.stock, self.terms.is_discontinued) = (other.stock, other.terms.is_discontinued);
    }
}
