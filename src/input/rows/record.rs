//! A table's row as a record.

use super::{layout::ProductRow, table::Table};
use crate::{
    input::{
        Field,
        cells::{
            grid::Row,
            terms::says_discontinued,
            values::{self, identifier, text},
        },
        columns::{
            Axis,
            dialect::{Link, ShopColumn, attributes},
            export::Export,
        },
    },
    product::{DecimalMark, ProductOption, Record, Stock, WrittenAmount},
};
use std::borrow::Cow;

impl Table {
    pub fn record(&self, product: ProductRow) -> Record {
        match self.layout.repeats.get(&product.at) {
            Some(rows) => self.record_of_rows(rows),
            None => self.record_of_row(product),
        }
    }

    pub fn record_of_row(&self, product: ProductRow) -> Record {
        let (row, parent) = self.rows_of(product);
        let own = |field| identifier(self.cell(row, field)).to_owned();
        let shared = |field| self.either(row, parent, field);
        let [price, cost] = self.price_and_cost_in(row);
        let mut record = Record {
            row: row.number,
            id: own(Field::Id),
            sku: own(Field::Sku),
            name: self.name(row, parent),
            barcode: self.barcodes.of(row),
            brand: text(identifier(shared(Field::Brand))).into_owned(),
            mpn: own(Field::Mpn),
            category: self.category(row, parent),
            family: text(shared(Field::Family)).into_owned(),
            handle: String::new(),
            options: self.options(row, parent),
            price: price.and_then(|field| self.money(row, field).ok()?),
            price_is_retail: price == Some(Field::Retail)
                || self.export.is_some()
                || self.columns.is_ambiguous(Field::Cost),
            cost: cost.and_then(|field| self.money(row, field).ok()?),
            stock: self.stock(row).ok().flatten(),
            terms: Default::default(),
            other_costs: Vec::new(),
            grams: self.grams(row).ok().flatten(),
            image: values::first_address(shared(Field::Image)).to_owned(),
            tags: text(shared(Field::Tags)).into_owned(),
            description: shared(Field::Description).to_owned(),
        };
        match &self.export {
            Some(export) => self.add_shop_values(export, row, parent, &mut record),
            None => {
                if record.category.is_empty() {
                    record.category.clone_from(&self.layout.headings[product.heading as usize]);
                }
                if self.terms.may_be_stated {
                    self.add_terms(row, &mut record);
                }
                record.terms.is_discontinued |=
                    record.stock == Some(Stock::Count(0)) && says_discontinued(self.cell(row, Field::Stock));
            }
        }
        record.options.iter_mut().for_each(|option| replace(&mut option.value, text));
        record
    }

    fn either<'a>(&self, first: Row<'a>, second: Row<'a>, field: Field) -> &'a str {
        Some(self.cell(first, field)).filter(|cell| !cell.is_empty()).unwrap_or_else(|| self.cell(second, field))
    }

    fn name(&self, row: Row, parent: Row) -> String {
        let is_own = self.export.as_ref().is_some_and(|export| export.dialect.variants.have_own_names);
        let start = if is_own { self.either(row, parent, Field::Name) } else { self.either(parent, row, Field::Name) };
        let rest = self.columns.all(Field::Name).skip(1).map(|column| text(row.cell(column)));
        rest.filter(|part| !part.is_empty()).fold(text(start).into_owned(), |name, part| name + " " + &part)
    }

    fn category(&self, row: Row, parent: Row) -> String {
        let [top, below] = [Field::Category, Field::Subcategory].map(|field| self.either(row, parent, field));
        match &self.export {
            Some(export) => values::category_path([&export.dialect.categories.first(&text(top)), below]),
            None => values::category_path([top, below]),
        }
    }

    fn options(&self, row: Row, parent: Row) -> Vec<ProductOption> {
        let options = self.columns.options.iter().filter_map(|option| {
            let value =
                Some(identifier(row.cell(option.value))).filter(|value| !matches!(*value, "" | "Default Title"))?;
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

    fn add_shop_values(&self, export: &Export, row: Row, parent: Row, record: &mut Record) {
        let variants = &export.dialect.variants;
        let references = [Field::Id, Field::Sku, Field::Name].map(|field| self.cell(parent, field));
        record.handle = match variants.link {
            Link::None => String::new(),
            Link::Handle => self.cell(row, Field::Handle).to_owned(),
            _ => references.into_iter().find(|cell| !cell.is_empty()).unwrap_or_default().to_owned(),
        };
        if variants.link == Link::Handle {
            // The images on a product's rows are its gallery, and belong to no variant.
            let of_variant = export.cell(row, ShopColumn::VariantImage).filter(|image| !image.is_empty());
            of_variant.unwrap_or_else(|| self.either(parent, row, Field::Image)).clone_into(&mut record.image);
        }
        if variants.inherit_prices {
            let [price, cost] = self.price_and_cost().map(|field| self.money(parent, field?).ok()?);
            (record.price, record.cost) = (record.price.or(price), record.cost.or(cost));
        }
        if let Some(column) = export.attributes {
            let cost = |cell| WrittenAmount::find(cell)?.money(DecimalMark::Point);
            record.cost =
                record.cost.or_else(|| attributes(row.cell(column), &export.dialect.attributes.cost).find_map(cost));
        }
        let flag = || match Stock::parse(export.cell(row, ShopColumn::InStock)?, DecimalMark::Point)? {
            Stock::Count(1..) => Some(Stock::Available),
            stock => Some(stock),
        };
        record.stock = if export.is_tracked(row, parent) { record.stock.or_else(flag) } else { flag() };
        if record.options.is_empty() && !variants.packed.is_empty() {
            let packed = export.packed_options(row, parent).into_iter();
            record.options.extend(packed.map(|(name, value)| ProductOption { name: name.into(), value: value.into() }));
        }
        if let Some(name) =
            export.cell(row, ShopColumn::VariantName).filter(|name| record.options.is_empty() && !name.is_empty())
        {
            record.options.push(ProductOption { name: String::new(), value: name.to_owned() });
        }
        record.options.retain(|option| !variants.no_option.contains(&option.value));
        // An id that is made of the options takes them as the shop spells them.
        let is_respelled = |value: &str| (variants.escape_commas && value.contains(',')) || text(value) != value;
        if record.options.iter().any(|option| is_respelled(&option.value)) {
            record.id = record.natural_id().into_owned();
        }
        if variants.escape_commas {
            // "Red, Blue" describes a product, and tells no variant of it from another.
            record
                .options
                .retain(|option| row.number != parent.number || !option.value.replace("\\,", "").contains(','));
            record.options.iter_mut().for_each(|option| option.value = option.value.replace("\\,", ","));
        }
    }
}

fn replace(value: &mut String, change: impl Fn(&str) -> Cow<'_, str>) {
    if let Cow::Owned(changed) = change(value) {
        *value = changed;
    }
}
