//! Rows that repeat a product for another quantity, date, currency or warehouse make one record.

use super::{
    layout::{ProductRow, Skip},
    table::Table,
};
use crate::{
    input::{Field, cells::grid::Row},
    product::{
        Cost, Currency, Period, Record, Stock,
        lexicon::{CellWord, cell_word},
    },
};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;
use std::cmp::Reverse;

/// The columns that say why a product stands twice.
const REASONS: [Field; 6] =
    [Field::MinQuantity, Field::ValidFrom, Field::ValidTo, Field::Warehouse, Field::Arrival, Field::Currency];
/// Rows that differ in one of these, or in an option, are different products.
const IDENTITY: [Field; 7] =
    [Field::Sku, Field::Name, Field::Barcode, Field::Unit, Field::CaseQuantity, Field::Multipack, Field::Condition];

/// The days and the currency that a cost is for.
type Occasion = (Period, Option<&'static str>);

impl Table {
    /// Joins the rows of each product, unless their costs differ for no reason that a column gives.
    pub fn join_repeats(&mut self) {
        let reasons: Vec<usize> = REASONS.iter().filter_map(|field| self.columns.get(*field)).collect();
        let products = &self.layout.products;
        let row = |product: &ProductRow| self.grid.row(product.at as usize);
        let differ = |rows: &[ProductRow]| {
            reasons.iter().any(|at| rows.windows(2).any(|pair| row(&pair[0]).cell(*at) != row(&pair[1]).cell(*at)))
        };
        if self.export.is_some() || !differ(products) {
            return;
        }
        let joined: FxHashMap<u32, Vec<ProductRow>> = (self.repeated_products(&reasons).into_par_iter())
            .filter(|rows| differ(rows) && self.costs_are_explained(rows))
            .map(|rows| (rows[0].at, rows))
            .collect();
        let later: FxHashSet<u32> = joined.values().flat_map(|rows| &rows[1..]).map(|product| product.at).collect();
        later.iter().for_each(|_| self.layout.skip(Skip::Repeat));
        self.layout.products.retain(|product| !later.contains(&product.at));
        self.layout.repeats = joined;
    }

    fn repeated_products(&self, reasons: &[usize]) -> Vec<Vec<ProductRow>> {
        let identity = IDENTITY.iter().filter_map(|field| self.columns.get(*field));
        let identity: Vec<usize> = identity.chain(self.columns.options.iter().map(|option| option.value)).collect();
        let mut groups: Vec<SmallVec<ProductRow, 1>> = Vec::new();
        let mut places: FxHashMap<SmallVec<&str, 3>, usize> = FxHashMap::default();
        let mut above: Option<(usize, Row)> = None;
        for product in &self.layout.products {
            let row = self.grid.row(product.at as usize);
            // Under merged cells, only the first row says which product it is.
            let continues = |(_, first): &(usize, Row)| {
                self.cell(row, Field::Name).is_empty()
                    && reasons.iter().any(|at| !row.cell(*at).is_empty())
                    && identity.iter().all(|at| row.cell(*at).is_empty() || row.cell(*at) == first.cell(*at))
            };
            let (place, first) = above.filter(continues).unwrap_or_else(|| {
                (*places.entry(identity.iter().map(|at| row.cell(*at)).collect()).or_insert(groups.len()), row)
            });
            groups.resize(groups.len().max(place + 1), SmallVec::new());
            groups[place].push(*product);
            above = Some((place, first));
        }
        groups.into_iter().filter(|rows| rows.len() > 1).map(SmallVec::into_vec).collect()
    }

    fn costs_are_explained(&self, rows: &[ProductRow]) -> bool {
        let mut seen = FxHashMap::default();
        rows.iter().zip(self.lines(rows)).all(|(product, line)| {
            let Some(amount) = line.charged() else { return true };
            let warehouse = self.cell(self.rows_of(*product).0, Field::Warehouse);
            let charged = (amount.amount, line.terms.discount, line.terms.price_unit);
            *seen.entry((occasion(&line), line.terms.min_order, warehouse)).or_insert(charged) == charged
        })
    }

    /// Each row's own record. What a later row leaves empty is as in the first.
    fn lines(&self, rows: &[ProductRow]) -> Vec<Record> {
        let mut lines: Vec<Record> = rows.iter().map(|product| self.record_of_row(*product)).collect();
        let (terms, currency) = (lines[0].terms, lines[0].charged().and_then(|amount| amount.currency));
        for line in lines.iter_mut().skip(1).filter(|line| line.name.is_empty()) {
            line.terms.price_unit = line.terms.price_unit.or(terms.price_unit);
            line.terms.tax_rate = line.terms.tax_rate.or(terms.tax_rate);
            for money in [&mut line.cost, &mut line.price].into_iter().flatten() {
                money.currency = money.currency.or(currency);
            }
        }
        lines
    }

    /// The record of a product with several rows. It has today's cost for the smallest order, and keeps the others.
    pub fn record_of_rows(&self, rows: &[ProductRow]) -> Record {
        let lines = self.lines(rows);
        // Stock is added over warehouses, so the cost is that of the dearest one that has any.
        let mut charged: Vec<&Record> =
            lines.iter().filter(|line| line.charged().is_some_and(|cost| !cost.amount.is_zero())).collect();
        // A larger order's cost does not stand in for one that is missing.
        let unread = rows.iter().zip(&lines).filter(|(_, line)| line.charged().is_none());
        let smallest_unread =
            unread.filter_map(|(product, _)| self.order_of_unread_cost(self.rows_of(*product).0)).min();
        charged.retain(|line| smallest_unread.is_none_or(|order| line.terms.min_order.map_or(1, u32::from) <= order));
        charged.sort_by_key(|line| {
            let is_sold_out = line.stock.and_then(Stock::count).is_some_and(|count| count <= 0);
            (occasion(line), line.terms.min_order, is_sold_out, Reverse(line.charged().map(|cost| cost.amount)))
        });
        charged.dedup_by_key(|line| occasion(line));
        charged.sort_by_key(|line| (!line.terms.valid.contains(self.terms.today), line.terms.precedence(), line.row));
        let mut record = Record { stock: self.stock_of_rows(rows, &lines), ..lines[0].clone() };
        if charged.is_empty() && smallest_unread.is_some() {
            (record.price, record.price_is_retail) = (record.selling_price(), record.selling_price().is_some());
            (record.cost, record.other_costs, record.terms.min_order) = (None, Vec::new(), None);
        }
        if let Some(best) = charged.first() {
            let first = lines[0].terms;
            (record.cost, record.terms) = (best.cost, best.terms);
            if best.price.is_some() {
                (record.price, record.price_is_retail) = (best.price, best.price_is_retail);
            }
            (record.terms.unit_of_sale, record.terms.condition) = (first.unit_of_sale, first.condition);
            record.terms.min_price = record.terms.min_price.or(first.min_price);
            let costs: Vec<Cost> = charged.iter().flat_map(|line| line.costs()).skip(1).collect();
            record.other_costs = costs;
        }
        let named = || lines.iter().filter(|line| line.name == lines[0].name);
        record.terms.is_discontinued = named().all(|line| line.terms.is_discontinued);
        record.terms.is_deleted = named().all(|line| line.terms.is_deleted);
        record
    }

    /// Each warehouse counts once, however many quantities it is listed with, and with what it has now.
    fn stock_of_rows(&self, rows: &[ProductRow], lines: &[Record]) -> Option<Stock> {
        let mut stocks: FxHashMap<&str, Option<Stock>> = FxHashMap::default();
        let mut lines: Vec<(Row, &Record)> = rows.iter().map(|product| self.rows_of(*product).0).zip(lines).collect();
        lines.sort_by_key(|(row, _)| self.is_to_come(*row));
        for (row, line) in lines {
            let warehouse = self.cell(row, Field::Warehouse);
            if cell_word(warehouse) == Some(CellWord::Total) {
                return line.stock;
            } else if self.stock(row) != Ok(None) {
                stocks.entry(warehouse).or_insert(line.stock);
            }
        }
        // A row without a warehouse, beside those with one, may be their sum.
        if stocks.len() > 1 {
            stocks.remove("");
        }
        Stock::total(stocks.into_values())
    }
}

fn occasion(line: &Record) -> Occasion {
    (line.terms.valid, line.charged().and_then(|cost| cost.currency).map(Currency::as_str))
}
