//! One understood sheet, and the records that its rows make.

use super::{
    Fault, Field, ReadOptions,
    columns::{Axis, Columns, missing},
    grid::{Grid, Row},
    header::Header,
    label::Label,
    layout::{Layout, ProductRow},
    shop::{Shop, first_category},
    values::{self, BadValue},
};
use crate::{
    error::{Problem, excerpt},
    product::{Currency, DecimalMark, Money, ProductOption, Record, Stock, WrittenAmount, title::unit_named},
};
use rayon::prelude::*;
use rust_decimal::Decimal;
use std::collections::BTreeMap;

const AMOUNTS: [Field; 3] = [Field::Cost, Field::Retail, Field::Price];

#[derive(Debug)]
pub(super) struct Table {
    pub grid: Grid,
    pub header: Header,
    pub columns: Columns,
    pub layout: Layout,
    pub shop: Option<Shop>,
    marks: BTreeMap<Field, DecimalMark>,
}

impl Table {
    /// Finds the header and the columns. A sheet for which this fails holds no products.
    pub fn understand(grid: Grid, options: &ReadOptions) -> Result<Table, Problem> {
        if grid.len() == 0 {
            return Err(Problem::new("it holds no rows", "Export or download it again"));
        }
        let header = match Header::find(&grid, options) {
            Some(header) => header,
            None if options.columns.iter().any(|(_, typed)| typed.starts_with('#')) => Header::numbered(&grid),
            None => {
                let widest =
                    (0..grid.len().min(10)).rev().map(|at| grid.row(at)).max_by_key(|row| row.filled().count());
                return Err(missing(
                    Field::Name,
                    &widest.into_iter().flat_map(Row::cells).map(Label::read).collect::<Vec<_>>(),
                ));
            }
        };
        let columns = Columns::assign(&grid, &header, options)?;
        let shop = Shop::recognize(&grid, &header, &columns);
        let layout = shop.map_or_else(
            || Layout::of_plain_table(&grid, &header, &columns),
            |shop| Ok(shop.layout(&grid, &header, &columns)),
        )?;
        layout.check_alignment(&grid, &header)?;
        let mut table = Table { grid, header, columns, layout, shop, marks: BTreeMap::new() };
        table.settle_marks(options.decimal_mark);
        Ok(table)
    }

    /// A column's own cells decide its decimal mark; else the user, the file's other prices, or its format.
    fn settle_marks(&mut self, chosen: Option<DecimalMark>) {
        let own = |field| Some((field, values::column_mark(self.rows(), self.columns.get(field)?)?));
        let own: BTreeMap<Field, DecimalMark> = self.numeric_fields().filter_map(own).collect();
        let prescribed = (self.grid.has_decimal_point || matches!(self.shop, Some(Shop::Shopify { .. })))
            .then_some(DecimalMark::Point);
        let of_prices = AMOUNTS.iter().find_map(|field| own.get(field).copied());
        let mark = |field| Some((field, own.get(&field).copied().or(chosen).or(of_prices).or(prescribed)?));
        self.marks = self.numeric_fields().filter_map(mark).collect();
    }

    fn numeric_fields(&self) -> impl Iterator<Item = Field> {
        AMOUNTS.into_iter().chain([Field::Stock, Field::Weight]).filter(|field| self.columns.get(*field).is_some())
    }

    fn rows(&self) -> impl ParallelIterator<Item = Row<'_>> {
        self.layout.products.par_iter().map(|product| self.grid.row(product.at as usize))
    }

    fn cell<'a>(&self, row: Row<'a>, field: Field) -> &'a str {
        self.columns.get(field).map_or("", |column| row.cell(column))
    }

    fn number<T: PartialEq>(
        &self,
        row: Row,
        field: Field,
        parse: impl Fn(&str, DecimalMark, &Label) -> Option<T>,
    ) -> Result<Option<T>, BadValue> {
        let Some(column) = self.columns.get(field) else { return Ok(None) };
        values::number(row, column, self.marks.get(&field).copied(), |cell, mark| {
            parse(cell, mark, &self.header.labels[column])
        })
    }

    fn money(&self, row: Row, field: Field) -> Result<Option<Money>, BadValue> {
        self.number(row, field, |cell, mark, label| {
            let money = WrittenAmount::find(cell)?.money(mark)?;
            let in_column =
                || Some(self.cell(row, Field::Currency)).filter(|cell| !cell.is_empty()).and_then(Currency::parse);
            Some(Money { currency: money.currency.or(label.currency).or_else(in_column), ..money })
        })
    }

    fn stock(&self, row: Row) -> Result<Option<Stock>, BadValue> {
        self.number(row, Field::Stock, |cell, mark, label| match Stock::parse(cell, mark)? {
            // Under "In stock?", 1 is a yes.
            Stock::Count(1..) if label.text.ends_with('?') => Some(Stock::Available),
            stock => Some(stock),
        })
    }

    fn grams(&self, row: Row) -> Result<Option<Decimal>, BadValue> {
        self.number(row, Field::Weight, |cell, mark, label| {
            values::grams(cell, mark, label.unit.as_ref().map(|(unit, _)| *unit).or_else(|| unit_named(&label.text)))
        })
    }

    /// The cells that should hold a number and do not. A price that could be read two ways stops the reading.
    pub fn faults(&self) -> Result<Vec<Fault>, Problem> {
        let mut faults = Vec::new();
        for field in self.numeric_fields() {
            let check = |row| match field {
                Field::Stock => self.stock(row).err(),
                Field::Weight => self.grams(row).err(),
                _ => self.money(row, field).err(),
            };
            let bad: Vec<(Row, BadValue)> = self.rows().filter_map(|row| Some((row, check(row)?))).collect();
            for (row, why) in bad {
                let value = excerpt(self.cell(row, field));
                let cause = match (why, field) {
                    (BadValue::Undecidable, _) => {
                        format!("the {field} {value} may have a decimal mark or a thousands separator")
                    }
                    (BadValue::Unreadable, Field::Weight) => {
                        format!("the weight {value} is not a number with a unit in the cell or the header")
                    }
                    (BadValue::Unreadable, _) => format!(
                        "{value} is not a {} that can be read",
                        if field == Field::Stock { "stock level" } else { "price" }
                    ),
                };
                if why == BadValue::Undecidable && AMOUNTS.contains(&field) {
                    return Err(Problem::new(cause, "Pass --decimal-mark point or --decimal-mark comma").at(row.number));
                }
                faults.push(Fault { sheet: self.grid.sheet.clone(), row: row.number, cause });
            }
        }
        faults.sort_by_key(|fault| fault.row);
        Ok(faults)
    }

    /// The columns that become the record's price and cost. Beside a retail price, a plain one is what the shop pays.
    pub fn price_and_cost(&self) -> [Option<Field>; 2] {
        let first = |fields: &[Field]| fields.iter().copied().find(|field| self.columns.get(*field).is_some());
        let price = first(&[Field::Retail, Field::Price]);
        [
            price,
            if price == Some(Field::Retail) && self.shop.is_none() {
                first(&[Field::Cost, Field::Price])
            } else {
                first(&[Field::Cost])
            },
        ]
    }

    pub fn record(&self, product: ProductRow) -> Record {
        let (row, parent) = (self.grid.row(product.at as usize), self.grid.row(product.parent as usize));
        let own = |field| values::identifier(self.cell(row, field)).to_owned();
        let either = |first, second, field| {
            Some(self.cell(first, field)).filter(|cell| !cell.is_empty()).unwrap_or_else(|| self.cell(second, field))
        };
        let shared = |field| either(row, parent, field);
        let [price, cost] = self.price_and_cost();
        let mut record = Record {
            row: row.number,
            id: own(Field::Id),
            sku: own(Field::Sku),
            name: self
                .columns
                .rest_of_name
                .iter()
                .map(|column| row.cell(*column))
                .filter(|part| !part.is_empty())
                .fold(either(parent, row, Field::Name).to_owned(), |name, part| name + " " + part),
            barcode: values::barcode(self.cell(row, Field::Barcode)),
            brand: values::identifier(shared(Field::Brand)).to_owned(),
            mpn: own(Field::Mpn),
            category: values::category_path([shared(Field::Category), shared(Field::Subcategory)]),
            family: shared(Field::Family).to_owned(),
            handle: String::new(),
            options: self.options(row, parent),
            price: price.and_then(|field| self.money(row, field).ok()?),
            price_is_retail: price == Some(Field::Retail) || self.shop.is_some(),
            cost: cost.and_then(|field| self.money(row, field).ok()?),
            stock: self.stock(row).ok().flatten(),
            terms: Default::default(),
            grams: self.grams(row).ok().flatten(),
            image: values::first_address(shared(Field::Image)).to_owned(),
            tags: shared(Field::Tags).to_owned(),
            description: shared(Field::Description).to_owned(),
        };
        match self.shop {
            None if record.category.is_empty() => {
                record.category.clone_from(&self.layout.headings[product.heading as usize])
            }
            None => {}
            Some(Shop::Shopify { variant_image }) => {
                record.handle = self.cell(row, Field::Handle).to_owned();
                // The images on a product's rows are its gallery, and belong to no variant.
                let of_variant = variant_image.map(|column| row.cell(column)).filter(|image| !image.is_empty());
                of_variant.unwrap_or_else(|| either(parent, row, Field::Image)).clone_into(&mut record.image);
            }
            Some(Shop::WooCommerce { .. }) => {
                record.category = values::category_path([first_category(shared(Field::Category)).as_str()]);
                let reference = [Field::Id, Field::Sku, Field::Name].map(|field| self.cell(parent, field));
                record.handle = reference.into_iter().find(|cell| !cell.is_empty()).unwrap_or_default().to_owned();
            }
        }
        record
    }

    fn options(&self, row: Row, parent: Row) -> Vec<ProductOption> {
        let options = self.columns.options.iter().filter_map(|option| {
            let value = Some(values::identifier(row.cell(option.value)))
                .filter(|value| !matches!(*value, "" | "Default Title"))?;
            let name = match &option.axis {
                Axis::Named(name) => name.as_str(),
                Axis::InColumn(column) => {
                    Some(row.cell(*column)).filter(|name| !name.is_empty()).unwrap_or(parent.cell(*column))
                }
            };
            let value = match &self.header.labels[option.value].unit {
                Some((_, unit))
                    if value.ends_with(|c: char| c.is_ascii_digit()) && matches!(option.axis, Axis::Named(_)) =>
                {
                    format!("{value} {unit}")
                }
                _ => value.to_owned(),
            };
            Some(ProductOption { name: name.to_owned(), value })
        });
        options.collect()
    }
}
