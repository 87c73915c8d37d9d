//! What the shop has now, by its own export.

use crate::{
    config::{Config, modified},
    error::{Error, Fix, Result, excerpt},
    index::{Index, ItemNo},
    input::{Field, ShopColumn, Source},
    product::item_ids,
};
use jiff::Timestamp;
use rayon::prelude::*;
use rust_decimal::{Decimal, prelude::ToPrimitive};
use rustc_hash::FxHashMap;
use std::collections::BTreeSet;

/// Whose importer an update is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Importer {
    Shopify,
    WooCommerce,
    Magento,
    /// Any that takes a table by SKU.
    Plain,
}

/// How an item's stock can be written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum ShopStock {
    Count(i64),
    /// WooCommerce's yes or no, for what it does not count.
    Flag(bool),
    /// It cannot be, for this reason.
    Fixed(&'static str),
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

    /// What Shopify knows a variant by.
    fn variant(self) -> [&'a str; 4] {
        use ShopColumn::*;
        [Handle, OptionValue(1), OptionValue(2), OptionValue(3)].map(|column| self.text(column))
    }
}

/// An item as the shop has it.
pub(super) struct ItemNow {
    pub price: Option<Decimal>,
    pub cost: Option<Decimal>,
    pub has_cost_column: bool,
    pub is_on_sale: bool,
    pub stock: ShopStock,
    /// Why the importer could not find the item, if it could not.
    pub unreachable: Option<&'static str>,
}

pub(crate) struct ShopExport {
    pub(super) importer: Importer,
    sources: Vec<Source>,
    /// For each row of the sources in turn, its item.
    items: Vec<ItemNo>,
    /// For each item, its source and its position there.
    places: Vec<(u32, u32)>,
    inventory: Option<(Source, Vec<Option<u32>>)>,
    /// When the prices and the stock were exported.
    pub(super) dates: [Timestamp; 2],
}

impl ShopExport {
    /// `sources` are what `index` was built from.
    pub fn new(sources: Vec<Source>, inventory: Option<Source>, index: &Index, config: &Config) -> Result<ShopExport> {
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
        items.iter().zip(rows).for_each(|(item, place)| places[*item as usize] = place);
        let date = sources.iter().map(|source| modified(source.path())).min().unwrap_or_default();
        let mut export = ShopExport { importer, sources, items, places, inventory: None, dates: [date; 2] };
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
            Importer::WooCommerce => &[(ShopColumn::Id, "ID"), (ShopColumn::Sku, "SKU")],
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
        let chosen = config.stock.location.as_deref().or(locations.first().copied().filter(|_| locations.len() == 1));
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

    /// In the order of the export.
    pub(super) fn items(&self) -> &[ItemNo] {
        &self.items
    }

    pub(super) fn item(&self, item: ItemNo, index: &Index) -> ItemNow {
        use ShopColumn::*;
        let row = self.row(item);
        let record = row.source.record(row.at);
        let (price, sku) = (record.price.map(|price| price.amount), index.item(item).sku);
        let is_keyed_by_sku = matches!(self.importer, Importer::Magento | Importer::Plain);
        let unreachable = match self.importer {
            Importer::Shopify if row.text(Handle).is_empty() || row.text(OptionValue(1)).is_empty() => {
                Some("it has no handle or no option value")
            }
            Importer::WooCommerce if row.text(Id).is_empty() => Some("it has no ID"),
            _ if is_keyed_by_sku && index.with_sku(sku).len() != 1 => Some("it has no SKU of its own"),
            _ => None,
        };
        let count = |row: Row, column| row.amount(column).and_then(|count| count.to_i64()).map(ShopStock::Count);
        const UNTRACKED: ShopStock = ShopStock::Fixed("the shop does not track its stock");
        let stock = match self.importer {
            Importer::Shopify if row.cell(Tracker).is_some_and(|tracker| !tracker.eq_ignore_ascii_case("shopify")) => {
                UNTRACKED
            }
            Importer::Shopify => self
                .inventory_row(item)
                .and_then(|row| count(row, OnHand))
                .unwrap_or(ShopStock::Fixed("it is not stocked at the location")),
            Importer::WooCommerce => match (row.text(Quantity), row.cell(InStock)) {
                ("", Some(flag)) => ShopStock::Flag(flag != "0"),
                _ => count(row, Quantity).unwrap_or(UNTRACKED),
            },
            _ => record
                .stock
                .and_then(|stock| stock.count())
                .map_or(ShopStock::Fixed("the export shows no count for it"), ShopStock::Count),
        };
        ItemNow {
            price,
            cost: record.cost.map(|cost| cost.amount),
            has_cost_column: self.importer != Importer::Magento && row.source.has(Field::Cost),
            is_on_sale: row.amount(SalePrice).is_some()
                || row.amount(CompareAtPrice).is_some_and(|higher| Some(higher) > price),
            stock,
            unreachable,
        }
    }
}
