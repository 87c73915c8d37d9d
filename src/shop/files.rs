//! Changes as the files that a shop's importer takes. Each holds only the columns and the rows that it needs, since an
//! importer writes all that it is given, and each has a rollback with what the shop had.

use super::{
    change::{Change, ShopField, Value},
    export::{Importer, Row, ShopExport},
    item::{ShopItem, ShopItems, ShopStock},
    platform::{LARGEST_FILE, SHOPIFY_OPTIONS, part_path, split_into_files},
};
use crate::{
    index::{Index, ItemNo},
    input::ShopColumn::{self, *},
    output::csv_lines,
};
use rayon::prelude::*;
use smallvec::SmallVec;
use std::{borrow::Cow, io};
use strum::VariantArray;

/// What a pair of files is about, as their names say.
#[derive(Clone, Copy, PartialEq, Eq, strum::Display, strum::EnumString, VariantArray)]
#[strum(serialize_all = "lowercase")]
enum Subject {
    Prices,
    /// The prices that end a sale. Only their rollback has a sale price, since a blank one would end a later sale.
    Sales,
    Stock,
    /// A number under WooCommerce's `Stock` would switch tracking on.
    Availability,
    Published,
}

pub(crate) struct ShopFile {
    pub name: String,
    pub content: Vec<u8>,
    pub is_rollback: bool,
}

/// Whether an update or its rollback may have this name.
pub(crate) fn is_shop_file(name: &str) -> bool {
    let subject =
        name.strip_prefix("update-").or(name.strip_prefix("rollback-")).and_then(|rest| rest.strip_suffix(".csv"));
    subject.is_some_and(|subject| {
        subject.trim_end_matches(|c: char| c.is_ascii_digit() || c == '-').parse::<Subject>().is_ok()
    })
}

/// One item in a file.
#[derive(Clone, Copy)]
struct Entry<'a> {
    number: ItemNo,
    item: &'a ShopItem,
    row: Row<'a>,
    changes: &'a [Change],
    is_first_of_product: bool,
    is_rollback: bool,
}

impl Entry<'_> {
    fn changes(&self, field: ShopField) -> bool {
        self.changes.iter().any(|change| change.field == field)
    }

    /// What does not change is repeated, since a blank cell would erase it.
    fn value(&self, field: ShopField) -> Value {
        match self.changes.iter().find(|change| change.field == field) {
            Some(change) if !self.is_rollback => change.new,
            _ => self.item.get(field),
        }
    }
}

type Product<'a> = SmallVec<Entry<'a>, 1>;

struct Column<'a> {
    header: String,
    cell: Box<dyn Fn(Entry<'a>) -> Cow<'a, str> + Sync + 'a>,
}

fn column<'a>(header: impl Into<String>, cell: impl Fn(Entry<'a>) -> Cow<'a, str> + Sync + 'a) -> Column<'a> {
    Column { header: header.into(), cell: Box::new(cell) }
}

fn number<'a>(header: &str, field: ShopField) -> Column<'a> {
    column(header, move |entry| match entry.value(field) {
        Value::Blank => "".into(),
        value => value.to_string().into(),
    })
}

fn copied<'a>(header: impl Into<String>, from: ShopColumn) -> Column<'a> {
    column(header, move |entry| entry.row.text(from).into())
}

/// A product's own fields stand on its first row only.
fn of_product<'a>(header: impl Into<String>, from: ShopColumn) -> Column<'a> {
    column(header, move |entry| if entry.is_first_of_product { entry.row.text(from) } else { "" }.into())
}

impl ShopExport {
    /// The files that make the `changes` of each item, and those that take them back.
    pub fn files<'a>(
        &'a self,
        shop: &'a ShopItems,
        changes: &(dyn Fn(ItemNo) -> &'a [Change] + Sync),
    ) -> io::Result<Vec<ShopFile>> {
        let (products, mut files) = (shop.products(), Vec::new());
        for &subject in Subject::VARIANTS {
            let entries = |variants: &SmallVec<ItemNo, 4>| self.entries(subject, variants, shop, changes);
            let products: Vec<Product> =
                products.par_iter().map(entries).filter(|entries| !entries.is_empty()).collect();
            if !products.is_empty() {
                let columns =
                    Layout { importer: self.importer, index: &self.index, products: &products }.columns(subject);
                for is_rollback in [false, true] {
                    files.extend(self.render(subject, &columns, &products, is_rollback)?);
                }
            }
        }
        Ok(files)
    }

    fn subject_of(&self, field: ShopField, entry: &Entry) -> Subject {
        match field {
            ShopField::Stock if matches!(entry.item.stock, ShopStock::Flag(_)) => Subject::Availability,
            ShopField::Stock => Subject::Stock,
            ShopField::Published if self.importer != Importer::Shopify => Subject::Published,
            _ if entry.changes(ShopField::SalePrice) => Subject::Sales,
            _ => Subject::Prices,
        }
    }

    fn entries<'a>(
        &'a self,
        subject: Subject,
        variants: &[ItemNo],
        shop: &'a ShopItems,
        changes: &dyn Fn(ItemNo) -> &'a [Change],
    ) -> Product<'a> {
        let entries = variants.iter().enumerate().map(|(at, &number)| {
            let inventory = if subject == Subject::Stock { self.inventory_row(number) } else { None };
            let (item, row, changes) = (shop.get(number), inventory.unwrap_or(self.row(number)), changes(number));
            Entry { number, item, row, changes, is_first_of_product: at == 0, is_rollback: false }
        });
        let is_changed =
            |entry: &Entry| entry.changes.iter().any(|change| self.subject_of(change.field, entry) == subject);
        // Shopify may delete the variants that a file of products leaves out.
        if subject == Subject::Prices && entries.clone().any(|entry| is_changed(&entry)) {
            entries.collect()
        } else {
            entries.filter(is_changed).collect()
        }
    }

    fn render<'a>(
        &self,
        subject: Subject,
        columns: &[Column<'a>],
        products: &[Product<'a>],
        is_rollback: bool,
    ) -> io::Result<Vec<ShopFile>> {
        let cells =
            |&entry: &Entry<'a>| columns.iter().map(move |column| (column.cell)(Entry { is_rollback, ..entry }));
        // So few products at a time are far below any limit on a file.
        let parts = products.par_chunks(64).map(|products| csv_lines(products.iter().flatten().map(cells)));
        let header = csv_lines([columns.iter().map(|column| column.header.as_str().into())])?;
        let largest = if self.importer == Importer::Shopify { LARGEST_FILE } else { usize::MAX };
        let contents = split_into_files(&header, parts.collect::<io::Result<_>>()?, largest);
        let first = format!("{}-{subject}.csv", if is_rollback { "rollback" } else { "update" });
        let name = |number| part_path(first.as_ref(), number).to_string_lossy().into_owned();
        Ok((1..).zip(contents).map(|(number, content)| ShopFile { name: name(number), content, is_rollback }).collect())
    }
}

/// The columns that each importer needs for these products.
struct Layout<'a, 'p> {
    importer: Importer,
    index: &'a Index,
    products: &'p [Product<'a>],
}

impl<'a> Layout<'a, '_> {
    fn any(&self, holds: impl Fn(&Entry<'a>) -> bool) -> bool {
        self.products.iter().flatten().any(holds)
    }

    fn has(&self, column: ShopColumn) -> bool {
        self.any(|entry| entry.row.cell(column).is_some())
    }

    fn columns(&self, subject: Subject) -> Vec<Column<'a>> {
        use ShopField::{CompareAtPrice, Cost, Price, SalePrice, Stock};
        let changed = |fields: &[(&str, ShopField)]| {
            let fields = fields.iter().filter(|(_, field)| self.any(|entry| entry.changes(*field)));
            fields.map(|(header, field)| number(header, *field)).collect::<Vec<_>>()
        };
        let values = match (self.importer, subject) {
            (Importer::Shopify, Subject::Stock) => {
                // A current count would make the importer refuse every item that has sold since the export.
                vec![
                    copied("Location", Location),
                    column("On hand (current)", |_| "".into()),
                    number("On hand (new)", Stock),
                ]
            }
            // Whether a price that is absent is kept beside a new compare-at price is not established.
            (Importer::Shopify, _) if self.any(|entry| entry.changes(CompareAtPrice)) => {
                let prices = [number("Variant Price", Price), number("Variant Compare At Price", CompareAtPrice)];
                prices.into_iter().chain(changed(&[("Cost per item", Cost)])).collect()
            }
            (Importer::Shopify, _) => changed(&[("Variant Price", Price), ("Cost per item", Cost)]),
            (Importer::WooCommerce, Subject::Stock) => vec![number("Stock", Stock)],
            (_, Subject::Availability) => vec![number("In stock?", Stock)],
            (Importer::WooCommerce, Subject::Published) => vec![column("Published", woocommerce_published)],
            (Importer::WooCommerce, _) => {
                changed(&[("Regular price", Price), ("Sale price", SalePrice), ("Cost of goods", Cost)])
            }
            (Importer::Magento, Subject::Stock) => {
                vec![number("quantity", Stock), column("status", magento_stock_status)]
            }
            (_, Subject::Published) => vec![column("product_online", magento_online)],
            (_, Subject::Stock) => vec![number("stock", Stock)],
            (Importer::Magento, _) => changed(&[("price", Price), ("special_price", SalePrice)]),
            (Importer::Plain, _) => changed(&[("price", Price), ("sale_price", SalePrice), ("cost", Cost)]),
        };
        self.key(subject).into_iter().chain(values).collect()
    }

    /// What finds the item.
    fn key(&self, subject: Subject) -> Vec<Column<'a>> {
        let index = self.index;
        let sku = column("sku", move |entry| entry.row.sku(index.item(entry.number).sku).into());
        match (self.importer, subject) {
            (Importer::Shopify, _) => self.shopify_key(subject),
            (Importer::WooCommerce, _) => {
                // Beside an ID the SKU is written too, and escaped. But with it, an import that is not told to update
                // skips the row, where a bare ID would make a new product.
                let is_rewritten = |entry: &Entry| entry.row.text(Sku).contains(['&', '<', '>', '"', '\'', '\\']);
                let has_skus = self.has(Sku) && !self.any(is_rewritten);
                [copied("ID", Id)].into_iter().chain(has_skus.then(|| copied("SKU", Sku))).collect()
            }
            (Importer::Magento, Subject::Stock) => vec![column("source_code", |_| "default".into()), sku],
            _ => vec![sku],
        }
    }

    fn shopify_key(&self, subject: Subject) -> Vec<Column<'a>> {
        let is_product = subject != Subject::Stock;
        let shared = |header: String, from| if is_product { of_product(header, from) } else { copied(header, from) };
        let mut columns = vec![copied("Handle", Handle), shared("Title".to_owned(), Title)];
        if is_product {
            columns.push(column("Status", shopify_status));
        }
        for number in (1..=SHOPIFY_OPTIONS).filter(|number| self.has(OptionValue(*number))) {
            columns.push(shared(format!("Option{number} Name"), OptionName(number)));
            columns.push(copied(format!("Option{number} Value"), OptionValue(number)));
            if is_product && self.has(OptionLinkedTo(number)) {
                columns.push(of_product(format!("Option{number} Linked To"), OptionLinkedTo(number)));
            }
        }
        columns
    }
}

/// Without its status a draft would become active.
fn shopify_status(entry: Entry<'_>) -> Cow<'_, str> {
    match (entry.value(ShopField::Published), entry.row.text(Status)) {
        _ if !entry.is_first_of_product => "",
        (Value::Flag(false), status) if status.eq_ignore_ascii_case("active") => "draft",
        (Value::Flag(true), _) | (_, "") => "active",
        (_, status) => status,
    }
    .into()
}

fn woocommerce_published(entry: Entry<'_>) -> Cow<'_, str> {
    match entry.value(ShopField::Published) {
        Value::Flag(true) => "1",
        // A variation that is a draft cannot be enabled again in the shop's own screens.
        _ if entry.row.kind() == "variation" => "0",
        _ => "-1",
    }
    .into()
}

fn magento_online(entry: Entry<'_>) -> Cow<'_, str> {
    if entry.value(ShopField::Published) == Value::Flag(true) { "1" } else { "2" }.into()
}

fn magento_stock_status(entry: Entry<'_>) -> Cow<'_, str> {
    let count = entry.value(ShopField::Stock).count();
    let is_as_exported = entry.is_rollback && entry.row.amount(Quantity) == count.map(Into::into);
    match entry.row.text(InStock) {
        flag @ ("0" | "1") if is_as_exported => flag,
        flag if count > Some(0) || (entry.item.takes_backorders && flag != "0") => "1",
        _ => "0",
    }
    .into()
}
