//! The files that a shop's importer takes. Each holds only the columns and the rows that it needs, since an importer
//! writes all that it is given, and each has a rollback with the export's own values.

use super::{
    Line, ShopExport, Values,
    export::{Importer, Row},
};
use crate::{
    index::{Index, ItemNo},
    input::ShopColumn::{self, *},
    output::{LARGEST_FILE, csv_lines, part_path, split_into_files},
};
use rayon::prelude::*;
use rust_decimal::Decimal;
use rustc_hash::FxHashMap;
use std::{borrow::Cow, io};

/// What a pair of files is about, as their names say.
pub(super) const SUBJECTS: [&str; 3] = ["prices", "stock", "availability"];

pub(crate) struct ShopFile {
    pub name: String,
    pub content: Vec<u8>,
}

impl ShopFile {
    pub fn is_rollback(&self) -> bool {
        self.name.starts_with("rollback")
    }
}

type Cells<'a> = Vec<Cow<'a, str>>;

/// One item in a file.
#[derive(Clone, Copy)]
struct Entry<'a> {
    item: ItemNo,
    row: Row<'a>,
    /// What the export has.
    old: Values,
    new: Values,
    is_first_of_product: bool,
}

/// A column, with its cell in the update or else in the rollback.
struct Column<'a> {
    header: Cow<'static, str>,
    cell: Box<dyn Fn(Entry<'a>, bool) -> Cow<'a, str> + Sync + 'a>,
    is_for_rollback_only: bool,
}

fn column<'a>(
    header: impl Into<Cow<'static, str>>,
    cell: impl Fn(Entry<'a>, bool) -> Cow<'a, str> + Sync + 'a,
) -> Column<'a> {
    Column { header: header.into(), cell: Box::new(cell), is_for_rollback_only: false }
}

fn number<'a>(value: Option<impl ToString>) -> Cow<'a, str> {
    value.map(|value| value.to_string()).unwrap_or_default().into()
}

/// A value that changes. Where it does not, the cell repeats the export's, since a blank one would erase it.
fn value<'a, T: ToString + 'a>(header: &'static str, of: fn(Values) -> Option<T>) -> Column<'a> {
    column(header, move |entry, is_update| number(of(entry.new).filter(|_| is_update).or(of(entry.old))))
}

fn copied<'a>(header: impl Into<Cow<'static, str>>, from: ShopColumn) -> Column<'a> {
    column(header, move |entry, _| entry.row.text(from).into())
}

/// A product's own fields stand on its first row only.
fn of_product<'a>(header: impl Into<Cow<'static, str>>, from: ShopColumn) -> Column<'a> {
    column(header, move |entry, _| if entry.is_first_of_product { entry.row.text(from) } else { "" }.into())
}

pub(super) fn render(export: &ShopExport, index: &Index, lines: &[Line]) -> io::Result<Vec<ShopFile>> {
    let entry = |item, new| {
        let now = export.item(item, index);
        Entry {
            item,
            row: export.row(item),
            old: Values { cost: now.cost, price: now.price, stock: None },
            new,
            is_first_of_product: true,
        }
    };
    let prices: Vec<Vec<Entry>> = match export.importer {
        Importer::Shopify => whole_products(export, lines, entry),
        _ => lines
            .par_iter()
            .filter(|line| has_amounts(line))
            .map(|line| vec![entry(line.item, line.written.or(line.repeated))])
            .collect(),
    };
    let stock = |has_flag_only| {
        let lines = lines.iter().filter(|line| line.written.stock.is_some() && line.has_flag_only == has_flag_only);
        let row = |item| export.inventory_row(item).unwrap_or(export.row(item));
        lines
            .map(|line| {
                vec![Entry {
                    item: line.item,
                    row: row(line.item),
                    old: line.old,
                    new: line.written,
                    is_first_of_product: true,
                }]
            })
            .collect()
    };
    let writes = |of: fn(Values) -> Option<Decimal>| lines.iter().any(|line| of(line.written).is_some());
    let layout = Layout {
        export,
        index,
        writes_prices: writes(|values| values.price),
        writes_costs: writes(|values| values.cost),
    };
    let tables = [(layout.prices(), prices), (layout.stock(), stock(false)), (layout.availability(), stock(true))];
    let largest = if export.importer == Importer::Shopify { LARGEST_FILE } else { usize::MAX };
    let mut files = Vec::new();
    for (subject, (columns, products)) in
        SUBJECTS.into_iter().zip(tables).filter(|(_, (_, products))| !products.is_empty())
    {
        for (kind, is_update) in [("update", true), ("rollback", false)] {
            let columns: Vec<&Column> =
                columns.iter().filter(|column| !(is_update && column.is_for_rollback_only)).collect();
            let cells = |entry: &_| columns.iter().map(|column| (column.cell)(*entry, is_update)).collect::<Cells>();
            // So few products at a time are far below any limit on a file.
            let parts = products.par_chunks(64).map(|products| csv_lines(products.iter().flatten().map(cells)));
            let header = csv_lines([columns.iter().map(|column| column.header.clone())])?;
            let name =
                |number| part_path(format!("{kind}-{subject}.csv").as_ref(), number).to_string_lossy().into_owned();
            let contents = split_into_files(&header, parts.collect::<io::Result<_>>()?, largest);
            files.extend((1..).zip(contents).map(|(number, content)| ShopFile { name: name(number), content }));
        }
    }
    Ok(files)
}

fn has_amounts(line: &Line) -> bool {
    line.written.price.or(line.written.cost).is_some()
}

/// Shopify may delete the variants that a file leaves out, so a product that changes is written with all of them.
fn whole_products<'a>(
    export: &'a ShopExport,
    lines: &[Line],
    entry: impl Fn(ItemNo, Values) -> Entry<'a> + Sync,
) -> Vec<Vec<Entry<'a>>> {
    let lines: FxHashMap<ItemNo, &Line> = lines.iter().map(|line| (line.item, line)).collect();
    let (mut places, mut products) = (FxHashMap::default(), Vec::<Vec<ItemNo>>::new());
    for &item in export.items() {
        let place = *places.entry(export.row(item).text(Handle)).or_insert(products.len());
        products.resize_with(products.len().max(place + 1), Vec::new);
        products[place].push(item);
    }
    products.retain(|variants| variants.iter().any(|item| lines.get(item).is_some_and(|line| has_amounts(line))));
    let variant = |(at, item)| Entry {
        is_first_of_product: at == 0,
        ..entry(item, lines.get(&item).map(|line| line.written.or(line.repeated)).unwrap_or_default())
    };
    products.into_par_iter().map(|variants| variants.into_iter().enumerate().map(variant).collect()).collect()
}

/// The columns that each importer needs.
struct Layout<'a> {
    export: &'a ShopExport,
    index: &'a Index,
    writes_prices: bool,
    writes_costs: bool,
}

impl<'a> Layout<'a> {
    fn has(&self, column: ShopColumn) -> bool {
        self.export.items().first().is_some_and(|item| self.export.row(*item).cell(column).is_some())
    }

    /// What finds the item, for the importers that go by one row.
    fn key(&self) -> Vec<Column<'a>> {
        let index = self.index;
        if self.export.importer != Importer::WooCommerce {
            return vec![column("sku", move |entry, _| index.item(entry.item).sku.into())];
        }
        // The export guards some SKUs with an apostrophe, which older importers would store.
        let unguarded =
            |sku: &'a str| sku.strip_prefix('\'').filter(|rest| rest.starts_with(['=', '+', '-', '@'])).unwrap_or(sku);
        vec![copied("ID", Id), column("SKU", move |entry, _| unguarded(entry.row.text(Sku)).into())]
    }

    fn options(
        &self,
        name: fn(String, ShopColumn) -> Column<'a>,
        with_links: bool,
    ) -> impl Iterator<Item = Column<'a>> {
        (1..=3).filter(|number| self.has(OptionValue(*number))).flat_map(move |number| {
            let link = (with_links && self.has(OptionLinkedTo(number)))
                .then(|| name(format!("Option{number} Linked To"), OptionLinkedTo(number)));
            [
                name(format!("Option{number} Name"), OptionName(number)),
                copied(format!("Option{number} Value"), OptionValue(number)),
            ]
            .into_iter()
            .chain(link)
        })
    }

    fn prices(&self) -> Vec<Column<'a>> {
        let (mut columns, [price, cost]) = match self.export.importer {
            Importer::Shopify => {
                let mut columns = vec![copied("Handle", Handle), of_product("Title", Title)];
                // Without its status a draft would become active.
                columns.extend(
                    self.has(Status)
                        .then(|| of_product("Status", Status))
                        .into_iter()
                        .chain(self.options(of_product, true)),
                );
                (columns, ["Variant Price", "Cost per item"])
            }
            Importer::WooCommerce => (self.key(), ["Regular price", "Cost of goods"]),
            _ => (self.key(), ["price", "cost"]),
        };
        columns.extend(self.writes_prices.then(|| value(price, |values| values.price)));
        columns.extend(self.writes_costs.then(|| value(cost, |values| values.cost)));
        if self.export.importer == Importer::WooCommerce && self.writes_prices && self.has(SalePrice) {
            // A new regular price can delete the sale price.
            columns.push(Column {
                is_for_rollback_only: true,
                ..column("Sale price", |entry, _| number(entry.row.amount(SalePrice)))
            });
        }
        columns
    }

    fn stock(&self) -> Vec<Column<'a>> {
        let count = |header| value(header, |values| values.stock);
        let rest = match self.export.importer {
            Importer::Shopify => {
                // A current count would make the importer refuse every item that has sold since the export.
                let rest = [
                    copied("Location", Location),
                    column("On hand (current)", |_, _| "".into()),
                    count("On hand (new)"),
                ];
                return [copied("Handle", Handle), copied("Title", Title)]
                    .into_iter()
                    .chain(self.options(copied, false))
                    .chain(rest)
                    .collect();
            }
            Importer::Magento => {
                let status = |entry: Entry<'a>, is_update| match (is_update, entry.row.text(InStock)) {
                    (false, flag @ ("0" | "1")) => flag.into(),
                    _ => number(if is_update { entry.new } else { entry.old }.stock.map(|count| u8::from(count > 0))),
                };
                return [column("source_code", |_, _| "default".into())]
                    .into_iter()
                    .chain(self.key())
                    .chain([count("quantity"), column("status", status)])
                    .collect();
            }
            Importer::WooCommerce => count("Stock"),
            Importer::Plain => count("stock"),
        };
        self.key().into_iter().chain([rest]).collect()
    }

    /// A number under `Stock` would switch tracking on, so these have a file of their own.
    fn availability(&self) -> Vec<Column<'a>> {
        let flag = |entry: Entry<'a>, is_update| {
            if is_update { number(entry.new.stock) } else { entry.row.text(InStock).into() }
        };
        self.key().into_iter().chain([column("In stock?", flag)]).collect()
    }
}
