//! One understood sheet, and the numbers in its cells.

use super::{
    barcodes::{Barcodes, Place},
    layout::{self, Layout, ProductRow, Skip},
};
use crate::{
    error::{Fix, Problem, excerpt},
    input::{
        Fault, Field, ReadOptions,
        cells::{
            grid::{Grid, Row},
            header::Header,
            label::{Label, Qualifier},
            looks::is_amount,
            values::{self, BadValue},
        },
        columns::{Columns, dialect::is_among, export::Export, hints::TermHints, sample::Sample},
    },
    product::{Currency, DecimalMark, Fillers, Money, Stock, WrittenAmount, title::unit_named},
};
use rayon::prelude::*;
use rust_decimal::Decimal;
use std::collections::BTreeMap;

/// The terms, other than amounts, whose cells are reported where they cannot be read.
const CHECKED_TERMS: [Field; 10] = [
    Field::Unit,
    Field::PriceUnit,
    Field::Discount,
    Field::Condition,
    Field::TaxRate,
    Field::MinQuantity,
    Field::ValidFrom,
    Field::ValidTo,
    Field::PromoFrom,
    Field::PromoTo,
];

#[derive(Debug)]
pub struct Table {
    pub grid: Grid,
    pub header: Header,
    pub columns: Columns,
    pub layout: Layout,
    pub export: Option<Export>,
    pub barcodes: Barcodes,
    pub marks: BTreeMap<Field, DecimalMark>,
    pub terms: TermHints,
}

impl Table {
    /// A sheet's table, or its tables where several stand side by side.
    pub fn all_in(grid: Grid, options: &ReadOptions) -> Result<Vec<Table>, Problem> {
        let header = |grid: &Grid| Header::find(grid, options).unwrap_or_else(|| Header::unknown(grid));
        let whole = header(&grid);
        let parts = whole.tables_side_by_side();
        if parts.is_empty() || options.columns.iter().any(|(_, typed)| typed.starts_with('#')) {
            return Ok(vec![Table::understand(whole, grid, options)?]);
        }
        let understand = |part: Grid| Table::understand(header(&part), part, options);
        parts.into_iter().map(|columns| understand(grid.part(columns)?)).collect()
    }

    /// A sheet for which this fails holds no products.
    fn understand(header: Header, grid: Grid, options: &ReadOptions) -> Result<Table, Problem> {
        let labels = &header.labels;
        let sample = Sample::of(&grid, header.data, labels.len());
        let export = Export::recognize(labels, &sample);
        if let Some([cause, fix]) = export.as_ref().and_then(|export| export.dialect.refusal.as_ref()) {
            return Err(Problem::new(cause, fix));
        }
        let columns = Columns::assign(labels, &sample, export.as_ref(), options)?;
        let layout = match &export {
            Some(export) => export.layout(&grid, &header, &columns),
            None => Layout::of_plain_table(&grid, &header, &columns)?,
        };
        layout.check_alignment(&grid, &header)?;
        let terms = TermHints::of(&columns, labels, &sample);
        let (barcodes, marks) = Default::default();
        let mut table = Table { grid, header, columns, layout, export, barcodes, marks, terms };
        table.settle_marks(options.decimal_mark);
        table.join_repeats();
        table.screen_barcodes();
        Ok(table)
    }

    /// A column's own cells decide its decimal mark; else the user, the file's other prices, or its format.
    fn settle_marks(&mut self, chosen: Option<DecimalMark>) {
        let own = |field| Some((field, values::column_mark(self.rows(), self.columns.get(field)?)?));
        let own: BTreeMap<Field, DecimalMark> = self.numeric_fields().filter_map(own).collect();
        let is_point =
            self.grid.has_decimal_point || self.export.as_ref().is_some_and(|export| export.dialect.has_decimal_point);
        let of_prices = Field::AMOUNTS.iter().find_map(|field| own.get(field).copied());
        let otherwise = chosen.or(of_prices).or(is_point.then_some(DecimalMark::Point));
        self.marks =
            self.numeric_fields().filter_map(|field| Some((field, own.get(&field).copied().or(otherwise)?))).collect();
    }

    fn screen_barcodes(&mut self) {
        let mut places: Vec<Place> =
            self.columns.all(Field::Barcode).map(|column| Place { column, names: None }).collect();
        if let Some(Export { dialect, attributes: Some(column), .. }) = self.export {
            places.push(Place { column, names: Some(&dialect.attributes.barcode) });
        }
        self.barcodes = Barcodes::survey(self.rows(), &places, &self.header.labels);
        if !self.barcodes.is_empty() {
            let add = |mut uses: Vec<_>, (at, row)| {
                self.barcodes.visit(row, |code| uses.extend(code.gtins().map(|gtin| (gtin, at))));
                uses
            };
            let uses = self.rows().enumerate().fold(Vec::new, add).flatten_iter().collect();
            let name = |at: usize| self.record(self.layout.products[at]).full_name().into_owned();
            self.barcodes.fillers = Fillers::among(uses, name);
        }
    }

    /// The last row's number, if that row is short and has no line end.
    pub fn cut_off_row(&self) -> Option<u32> {
        let (width, last) = (self.grid.unended_width?, self.grid.len() - 1);
        let is_total = layout::frame(&self.grid, &self.header, &self.columns, last) == Some(Skip::Total);
        // Files that are typed by hand leave out the empty cells at the end of any row.
        let is_usual =
            self.layout.products.iter().any(|product| self.grid.short_rows.binary_search(&product.at).is_ok());
        (width < self.header.labels.len() && !is_total && !is_usual).then(|| self.grid.row(last).number)
    }

    fn numeric_fields(&self) -> impl Iterator<Item = Field> {
        let fields = Field::AMOUNTS.into_iter().chain([Field::Stock, Field::Weight, Field::PromoCost, Field::MinPrice]);
        fields.filter(|field| self.columns.get(*field).is_some())
    }

    fn rows(&self) -> impl IndexedParallelIterator<Item = Row<'_>> + Clone {
        self.layout.products.par_iter().map(|product| self.grid.row(product.at as usize))
    }

    /// A product's own row, and that of its parent.
    pub fn rows_of(&self, product: ProductRow) -> (Row<'_>, Row<'_>) {
        (self.grid.row(product.at as usize), self.grid.row(product.parent as usize))
    }

    pub fn cell<'a>(&self, row: Row<'a>, field: Field) -> &'a str {
        self.columns.get(field).map_or("", |column| row.cell(column))
    }

    pub fn label(&self, field: Field) -> Option<&Label> {
        self.columns.get(field).map(|column| &self.header.labels[column])
    }

    fn number<T: PartialEq>(
        &self,
        row: Row,
        (field, column): (Field, usize),
        parse: impl Fn(&str, DecimalMark, &Label) -> Option<T>,
    ) -> Result<Option<T>, BadValue> {
        let label = &self.header.labels[column];
        let is_no_number =
            || self.export.as_ref().is_some_and(|export| is_among(row.cell(column), &export.dialect.no_number));
        values::number(row, column, self.marks.get(&field).copied(), |cell, mark| parse(cell, mark, label))
            .or_else(|bad| if is_no_number() { Ok(None) } else { Err(bad) })
    }

    pub fn money(&self, row: Row, field: Field) -> Result<Option<Money>, BadValue> {
        let Some(column) = self.columns.get(field) else { return Ok(None) };
        let in_column = || {
            let (_, column) = self.columns.currencies.iter().find(|(amount, _)| *amount == field)?;
            Currency::parse(row.cell(*column))
        };
        let in_format = || if row.is_typed(column) { self.grid.shown_currency(row.number, column) } else { None };
        let read = |cell: &str, mark, label: &Label| {
            let money = WrittenAmount::find(cell)?.money(mark)?;
            Some(Money { currency: money.currency.or(label.currency).or_else(in_column).or_else(in_format), ..money })
        };
        let is_in_cents = self.label(field).is_some_and(|label| label.says(Qualifier::Cents));
        // Yen and cents have no fractions and dinars three, so their "24.000" can be read in only one way.
        let read_as_usual = |cell: &str, mark, label: &Label| {
            read(cell, mark, label).filter(|money| match money.amount.scale() {
                0 => is_in_cents || money.currency.is_some_and(Currency::has_no_cents),
                decimals => mark == DecimalMark::Point && money.currency.map(Currency::decimals) == Some(decimals),
            })
        };
        let money = self.number(row, (field, column), read).or_else(|bad| match bad {
            BadValue::Undecidable => self.number(row, (field, column), read_as_usual).or(Err(bad)),
            BadValue::Unreadable => Err(bad),
        })?;
        let zero_is_none = self.export.as_ref().is_some_and(|export| export.dialect.zero_is_no_price);
        let money = money.filter(|money| !(zero_is_none && money.amount.is_zero()));
        Ok(if is_in_cents { money.and_then(Money::of_cents) } else { money })
    }

    pub fn stock(&self, row: Row) -> Result<Option<Stock>, BadValue> {
        let total = Stock::total(self.stocks(row).filter_map(Result::transpose).map(Result::ok));
        if total.is_none() && self.stocks(row).any(|stock| stock.is_err()) {
            Err(BadValue::Unreadable)
        } else {
            Ok(total)
        }
    }

    /// The stock in each warehouse's column.
    fn stocks(&self, row: Row) -> impl Iterator<Item = Result<Option<Stock>, BadValue>> {
        let parse = |cell: &str, mark, label: &Label| match Stock::parse(cell, mark)? {
            // Under "In stock?", 1 is a yes.
            Stock::Count(1..) if label.text.ends_with('?') => Some(Stock::Available),
            stock => Some(stock),
        };
        self.columns.all(Field::Stock).map(move |column| self.number(row, (Field::Stock, column), parse))
    }

    pub fn grams(&self, row: Row) -> Result<Option<Decimal>, BadValue> {
        let Some(column) = self.columns.get(Field::Weight) else { return Ok(None) };
        self.number(row, (Field::Weight, column), |cell, mark, label| {
            values::grams(cell, mark, label.unit.as_ref().map(|(unit, _)| *unit).or_else(|| unit_named(&label.text)))
        })
    }

    /// The cells that cannot be read. A price that could be read two ways stops the reading.
    pub fn faults(&self) -> Result<Vec<Fault>, Problem> {
        let mut faults = Vec::new();
        let repeats = self.layout.repeats.par_iter().flat_map_iter(|(_, rows)| &rows[1..]);
        let rows = self.rows().chain(repeats.map(|product| self.rows_of(*product).0));
        for field in
            self.numeric_fields().chain(CHECKED_TERMS.into_iter().filter(|field| self.columns.get(*field).is_some()))
        {
            let check = |row| match field {
                Field::Stock => self.stocks(row).find_map(Result::err),
                Field::Weight => self.grams(row).err(),
                _ if field.is_money() => self.money(row, field).err(),
                _ => self.check_term(row, field),
            };
            let bad: Vec<(Row, BadValue)> = rows.clone().filter_map(|row| Some((row, check(row)?))).collect();
            for (row, why) in bad {
                let at_fault =
                    if field == Field::Stock { self.stocks(row).position(|stock| stock.is_err()) } else { None };
                let mut cells = self.columns.all(field).map(|column| row.cell(column)).skip(at_fault.unwrap_or(0));
                let cause = describe(why, field, cells.find(|cell| !cell.is_empty()).unwrap_or_default());
                if why == BadValue::Undecidable && field.is_money() {
                    return Err(Problem::new(cause, Fix::ChooseDecimalMark).at(row.number));
                }
                faults.push(Fault { sheet: self.grid.sheet.clone(), row: row.number, field, cause });
            }
        }
        faults.sort_by_key(|fault| fault.row);
        Ok(faults)
    }

    /// The columns that become the record's price and cost. Beside a retail price, a plain one is what the shop pays.
    pub fn price_and_cost(&self) -> [Option<Field>; 2] {
        let first = |fields: &[Field]| fields.iter().copied().find(|field| self.columns.get(*field).is_some());
        let price = match self.export {
            // Only a person gives a shop's export a plain price, and then it is the one to read.
            Some(_) => first(&[Field::Price, Field::Retail]),
            None => first(&[Field::Retail, Field::Price]),
        };
        let may_be_plain = price == Some(Field::Retail) && !self.columns.is_ambiguous(Field::Cost);
        [price, if may_be_plain { first(&[Field::Cost, Field::Price]) } else { first(&[Field::Cost]) }]
    }

    /// The same for one row. In one without a cost of its own, a list price is charged.
    pub fn price_and_cost_in(&self, row: Row) -> [Option<Field>; 2] {
        match self.price_and_cost() {
            [Some(Field::Retail), Some(Field::Cost)]
                if self.columns.all(Field::Cost).all(|column| row.cell(column).is_empty())
                    && self.label(Field::Price).is_some_and(|label| label.says(Qualifier::List)) =>
            {
                [Some(Field::Retail), Some(Field::Price)]
            }
            usual => usual,
        }
    }
}

fn describe(why: BadValue, field: Field, cell: &str) -> String {
    let value = excerpt(cell);
    match (why, field) {
        (BadValue::Undecidable, _) => format!("the {field} {value} may have a decimal mark or a thousands separator"),
        (_, Field::Weight) if is_amount(cell) => "the weight has no unit, in the cell or the header".to_owned(),
        (_, Field::Weight) => format!("the weight {value} is not a number with a unit in the cell or the header"),
        (_, Field::Stock) => format!("{value} is not a stock level that can be read"),
        (_, Field::Discount) => format!("{value} is not a discount in percent, so the cost is unknown"),
        (_, Field::PriceUnit) => format!("{value} is not a price unit such as 1 or 100, so the cost is unknown"),
        (_, Field::ValidFrom | Field::ValidTo) => format!("{value} is not a date, so the cost is unknown"),
        (_, Field::PromoFrom | Field::PromoTo) => format!("{value} is not a date, so the promotion is left out"),
        (_, Field::TaxRate) => format!("{value} is not a tax rate"),
        (_, Field::MinQuantity) => format!("{value} is not a quantity"),
        (_, Field::Unit) => format!("{value} is not a known unit of sale"),
        (_, Field::Condition) => format!("{value} is not a known condition"),
        _ => format!("{value} is not a price that can be read"),
    }
}
