//! What the shop has now, by its own export.

use super::item::{FixedStock, SalePeriod, ShopItem, ShopItems, ShopStock, Tax, Unreachable};
use crate::{
    config::{Config, modified},
    error::{Error, Fix, Result, excerpt},
    index::{Index, ItemNo},
    input::{Field, ShopColumn, Source},
    product::{item_ids, today},
};
use jiff::{Timestamp, civil::Date};
use rayon::prelude::*;
use rust_decimal::{Decimal, prelude::ToPrimitive};
use rustc_hash::FxHashMap;
use std::{collections::BTreeSet, sync::Arc};

/// Whose importer an update is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Importer {
    Shopify,
    WooCommerce,
    Magento,
    /// Any that takes a table by SKU.
    Plain,
}

/// One row of a file.
#[derive(Clone, Copy)]
pub(super) struct Row<'a> {
    source: &'a Source,
    at: usize,
}

impl<'a> Row<'a> {
    pub fn cell(self, column: ShopColumn) -> Option<&'a str> {
        self.source.shop_cell(self.at, column)
    }

    pub fn text(self, column: ShopColumn) -> &'a str {
        self.cell(column).unwrap_or_default()
    }

    pub fn amount(self, column: ShopColumn) -> Option<Decimal> {
        self.source.shop_amount(self.at, column)
    }

    /// The start of a cell such as "simple, virtual".
    pub fn kind(self) -> &'a str {
        self.text(ShopColumn::Kind).split(',').next().unwrap_or_default()
    }

    /// The SKU of `item`, with the ".0" that reading takes for a spreadsheet's doing.
    pub fn sku(self, item: &'a str) -> &'a str {
        let written = self.source.written_sku(self.at);
        if written.strip_suffix(".0") == Some(item) { written } else { item }
    }

    fn of_parent(self, column: ShopColumn) -> &'a str {
        self.source.parent_cell(self.at, column).unwrap_or_default()
    }

    fn count(self, column: ShopColumn) -> Option<ShopStock> {
        self.amount(column)?.to_i64().map(ShopStock::Count)
    }

    /// Magento writes a date in its admin's language, and only its default of month, day and year is taken.
    fn date(self, column: ShopColumn) -> Option<Date> {
        let text = self.text(column).split([' ', ',', 'T']).next()?;
        if let [month, day, year] = text.split('/').collect::<Vec<_>>()[..] {
            let year: i16 = if year.len() == 2 { format!("20{year}").parse() } else { year.parse() }.ok()?;
            return Date::new(year, month.parse().ok()?, day.parse().ok()?).ok();
        }
        text.parse().ok()
    }

    /// What Shopify knows a variant by.
    fn variant(self) -> [&'a str; 4] {
        use ShopColumn::*;
        [Handle, OptionValue(1), OptionValue(2), OptionValue(3)].map(|column| self.text(column))
    }
}

pub(crate) struct ShopExport {
    pub(super) importer: Importer,
    pub(super) index: Arc<Index>,
    sources: Vec<Source>,
    /// For each row of the sources in turn, its item.
    order: Vec<ItemNo>,
    /// For each item, its source and its position there.
    places: Vec<(u32, u32)>,
    inventory: Option<(Source, Vec<Option<u32>>)>,
    /// When the prices and the stock were exported.
    dates: [Timestamp; 2],
}

impl ShopExport {
    /// `sources` are what `index` was built from.
    pub fn new(
        sources: Vec<Source>,
        inventory: Option<Source>,
        index: Arc<Index>,
        config: &Config,
    ) -> Result<ShopExport> {
        let importer = match sources.first().and_then(Source::dialect) {
            Some("shopify") => Importer::Shopify,
            Some("woocommerce") => Importer::WooCommerce,
            Some("magento") => Importer::Magento,
            _ => Importer::Plain,
        };
        if let Some(other) = sources.iter().find(|source| source.dialect() != sources[0].dialect()) {
            return Err(Error::file(
                other.path(),
                "it is not the same kind of export as the catalog's first file",
                "Export them alike",
            ));
        }
        sources.iter().try_for_each(Source::require_clear_prices)?;
        let rows: Vec<(u32, u32)> = (0..)
            .zip(&sources)
            .flat_map(|(number, source)| (0..source.len() as u32).map(move |at| (number, at)))
            .collect();
        let ids = item_ids(rows.len(), &|at| sources[rows[at].0 as usize].record(rows[at].1 as usize));
        let items: Option<Vec<ItemNo>> = ids.par_iter().map(|id| index.with_id(id)).collect();
        let items = items.filter(|items| items.len() == index.len());
        let items = items.ok_or_else(|| Error::refused("the catalog changed while it was being read", "Try again"))?;
        let mut places = vec![(0, 0); index.len()];
        for (item, place) in items.iter().zip(rows) {
            places[*item as usize] = place;
        }
        let date = sources.iter().map(|source| modified(source.path())).min().unwrap_or_default();
        let mut export =
            ShopExport { importer, index, sources, order: items, places, inventory: None, dates: [date; 2] };
        export.check(config)?;
        if let Some(inventory) = inventory {
            export.dates[1] = modified(inventory.path());
            let rows = export.inventory_rows(&inventory, config)?;
            export.inventory = Some((inventory, rows));
        }
        Ok(export)
    }

    pub fn needs_inventory(sources: &[Source], config: &Config) -> bool {
        config.stock.update && sources.first().and_then(Source::dialect) == Some("shopify")
    }

    fn check(&self, config: &Config) -> Result<()> {
        let needed: &[(ShopColumn, &str)] = match self.importer {
            Importer::Shopify => &[
                (ShopColumn::Title, "Title"),
                (ShopColumn::OptionName(1), "Option1 Name"),
                (ShopColumn::OptionValue(1), "Option1 Value"),
            ],
            Importer::WooCommerce => &[(ShopColumn::Id, "ID")],
            _ => &[],
        };
        for (source, (column, header)) in
            self.sources.iter().flat_map(|source| needed.iter().map(move |needed| (source, needed)))
        {
            if source.shop_cell(0, *column).is_none() {
                return Err(Error::file(
                    source.path(),
                    format!("it has no column {header}, which the shop's importer needs"),
                    "Export it with all columns",
                ));
            }
        }
        if self.importer == Importer::Magento
            && config.stock.update
            && config.stock.location.as_ref().is_some_and(|source| source != "default")
        {
            return Err(Error::file(
                &config.path,
                "Magento's product export shows only the default source's stock",
                "Remove location from [stock]",
            ));
        }
        Ok(())
    }

    /// For each item, its row at the chosen location.
    fn inventory_rows(&self, inventory: &Source, config: &Config) -> Result<Vec<Option<u32>>> {
        let rows = || (0..inventory.len()).map(|at| Row { source: inventory, at });
        if inventory.dialect() != Some("shopify-inventory")
            || rows().take(1).any(|row| row.cell(ShopColumn::Location).and(row.cell(ShopColumn::OnHand)).is_none())
        {
            return Err(Error::file(
                inventory.path(),
                "it is not Shopify's inventory export with all states",
                "Export that from Products > Inventory",
            ));
        }
        let locations: BTreeSet<&str> = rows().map(|row| row.text(ShopColumn::Location)).collect();
        let only = if locations.len() == 1 { locations.first().copied() } else { None };
        let chosen = config.stock.location.as_deref().or(only);
        let Some(location) = chosen.filter(|chosen| locations.contains(chosen)) else {
            let known: Vec<String> = locations.iter().map(|location| excerpt(location)).collect();
            return Err(Error::file(
                inventory.path(),
                format!("location under [stock] must be one of {}", known.join(", ")),
                Fix::WriteSettings,
            ));
        };
        let here: FxHashMap<[&str; 4], u32> = rows()
            .filter(|row| row.text(ShopColumn::Location) == location)
            .map(|row| (row.variant(), row.at as u32))
            .collect();
        Ok((0..self.places.len() as ItemNo)
            .into_par_iter()
            .map(|item| here.get(&self.row(item).variant()).copied())
            .collect())
    }

    pub(super) fn row(&self, item: ItemNo) -> Row<'_> {
        let (source, at) = self.places[item as usize];
        Row { source: &self.sources[source as usize], at: at as usize }
    }

    pub(super) fn inventory_row(&self, item: ItemNo) -> Option<Row<'_>> {
        let (source, rows) = self.inventory.as_ref()?;
        Some(Row { source, at: rows[item as usize]? as usize })
    }

    pub fn items(&self) -> ShopItems {
        let index = &*self.index;
        let today = today();
        let mut items: Vec<ShopItem> =
            (0..self.places.len() as ItemNo).into_par_iter().map(|item| self.item(item, today)).collect();
        if self.importer == Importer::Magento {
            for [sku, site, price] in self.sources.iter().flat_map(Source::site_prices) {
                // An export of one site has no other rows.
                let is_other_row = |item: &ItemNo| self.row(*item).text(ShopColumn::StoreView) != site;
                for item in index.with_sku(sku).into_iter().filter(is_other_row) {
                    items[item as usize].site_prices.push((site.to_owned(), price.to_owned()));
                }
            }
        }
        ShopItems {
            index: self.index.clone(),
            items,
            order: self.order.clone(),
            dates: self.dates,
            repeats_values: true,
        }
    }

    pub(super) fn item(&self, item: ItemNo, today: Date) -> ShopItem {
        use ShopColumn::*;
        let (row, index) = (self.row(item), &self.index);
        let record = row.source.record(row.at);
        let has_own_sku = index.with_sku(index.item(item).sku).len() == 1;
        let plain = ShopItem {
            price: record.price.map(|price| price.amount),
            sale_price: row.amount(SalePrice),
            sale_period: SalePeriod::at(today, row.date(SaleFrom), row.date(SaleTo)),
            cost: record.cost.map(|cost| cost.amount),
            stock: record.stock.and_then(|stock| stock.count()).map(ShopStock::Count).unwrap_or_default(),
            tax: Tax::of(row.text(TaxStatus), row.text(TaxClass)),
            shows_price: row.source.has(Field::Price) || row.source.has(Field::Retail),
            takes_cost: row.source.has(Field::Cost),
            takes_backorders: ["1", "2", "notify", "continue", "true"]
                .iter()
                .any(|word| word.eq_ignore_ascii_case(row.text(Backorders))),
            unreachable: if has_own_sku { None } else { Some(Unreachable::Sku) },
            ..ShopItem::default()
        };
        match self.importer {
            Importer::Shopify => shopify_item(row, self.inventory_row(item), plain),
            Importer::WooCommerce => woocommerce_item(row, plain),
            Importer::Magento => magento_item(row, plain),
            Importer::Plain => plain,
        }
    }
}

fn shopify_item(row: Row, inventory: Option<Row>, plain: ShopItem) -> ShopItem {
    use ShopColumn::*;
    let is_untracked = row.cell(Tracker).is_some_and(|tracker| !tracker.eq_ignore_ascii_case("shopify"));
    let stock = if is_untracked {
        ShopStock::Fixed(FixedStock::Untracked)
    } else {
        inventory.and_then(|row| row.count(OnHand)).unwrap_or(ShopStock::Fixed(FixedStock::NotAtLocation))
    };
    let is_found = !row.text(Handle).is_empty() && !row.text(OptionValue(1)).is_empty();
    ShopItem {
        compare_at_price: row.amount(CompareAtPrice),
        stock,
        is_published: row.cell(Status).map(|status| status.eq_ignore_ascii_case("active")),
        // A file without a status makes a product active, which only one that is in the online store surely is.
        lacks_status: row.text(Status).is_empty() && !row.text(Published).eq_ignore_ascii_case("true"),
        unreachable: if is_found { None } else { Some(Unreachable::Handle) },
        product: Some(row.text(Handle).to_owned()),
        ..plain
    }
}

fn woocommerce_item(row: Row, plain: ShopItem) -> ShopItem {
    use ShopColumn::*;
    let stock = match (row.kind(), row.text(Quantity), row.cell(InStock)) {
        ("external", ..) => ShopStock::Fixed(FixedStock::External),
        ("bundle" | "composite", "", _) => ShopStock::Fixed(FixedStock::Bundle),
        (_, "parent", _) => ShopStock::Fixed(FixedStock::KeptByParent),
        (_, "", _) if !row.of_parent(Quantity).is_empty() => ShopStock::Fixed(FixedStock::KeptByParent),
        (_, "", Some("backorder")) => ShopStock::Fixed(FixedStock::OnBackorder),
        (_, "", Some(flag)) => ShopStock::Flag(flag != "0"),
        _ => row.count(Quantity).unwrap_or(ShopStock::Fixed(FixedStock::Untracked)),
    };
    let status = row.source.parent_cell(row.at, TaxStatus).unwrap_or(row.text(TaxStatus));
    let class = if row.text(TaxClass) == "parent" { row.of_parent(TaxClass) } else { row.text(TaxClass) };
    ShopItem {
        stock,
        is_published: row.cell(Published).map(|published| published == "1"),
        tax: Tax::of(status, class),
        may_add_parents_cost: row.of_parent(Cost).contains(|digit| matches!(digit, '1'..='9')),
        unreachable: if row.text(Id).is_empty() { Some(Unreachable::Id) } else { None },
        ..plain
    }
}

fn magento_item(row: Row, plain: ShopItem) -> ShopItem {
    let is_bundle = row.kind() == "bundle";
    ShopItem {
        stock: if is_bundle { ShopStock::Fixed(FixedStock::Bundle) } else { plain.stock },
        is_published: row.cell(ShopColumn::Published).map(|online| online == "1"),
        is_priced_by_parts: is_bundle && plain.price.is_none_or(|price| price.is_zero()),
        takes_cost: false,
        ..plain
    }
}
