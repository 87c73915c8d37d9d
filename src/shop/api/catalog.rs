//! What was read of a connected shop. Its names and codes are indexed from a file in the form of the platform's own
//! export, so that an item is matched and named alike whichever way it came, and the index needs no network.

use super::Api;
use crate::{
    error::{Error, Result},
    index::{Index, ItemNo},
    input::Source,
    output::csv_lines,
    product::{Currency, item_ids},
    shop::item::{ShopItem, ShopItems},
};
use jiff::Timestamp;
use rust_decimal::Decimal;
use std::{borrow::Cow, io, sync::Arc};

pub(crate) struct Catalog {
    header: Vec<String>,
    /// Each begins with its id or its handle. A product that only has variants is no item.
    rows: Vec<(Vec<String>, Option<ShopItem>)>,
    read_at: Timestamp,
}

impl Catalog {
    /// `options` are the headers of an option's name and value, with `#` for its number.
    pub(super) fn new(
        (fixed, options): (&[&str], [&str; 2]),
        rows: Vec<(Vec<String>, Option<ShopItem>)>,
        read_at: Timestamp,
    ) -> Catalog {
        let width = rows.iter().map(|(cells, _)| cells.len()).max().unwrap_or(0).max(fixed.len() + options.len());
        let numbered = (1..).flat_map(|number: u32| options.map(|header| header.replace('#', &number.to_string())));
        let header = fixed.iter().map(|header| header.to_string()).chain(numbered).take(width).collect();
        Catalog { header, rows, read_at }
    }

    pub fn to_csv(&self) -> io::Result<Vec<u8>> {
        let lines = [&self.header].into_iter().chain(self.rows.iter().map(|(cells, _)| cells));
        let cell = |cells: &[String], at: usize| {
            cells.get(at).map_or(String::new(), |cell| cell.replace(char::is_control, " "))
        };
        csv_lines(lines.map(|cells| (0..self.header.len()).map(move |at| Cow::from(cell(cells, at)))))
    }
}

/// A price as a cell, with its currency.
pub(super) fn price_cell(price: Option<Decimal>, currency: Option<Currency>) -> String {
    match (price, currency) {
        (Some(price), Some(currency)) => format!("{price} {}", currency.as_str()),
        (Some(price), None) => price.to_string(),
        (None, _) => String::new(),
    }
}

/// A connected shop, as it was read.
pub(crate) struct LiveShop {
    pub api: Box<dyn Api>,
    items: ShopItems,
    /// For each item, its row in the catalog.
    pub(super) rows: Vec<usize>,
}

impl LiveShop {
    /// `source` is the catalog's file, and `index` was built from it.
    pub fn new(api: Box<dyn Api>, mut catalog: Catalog, source: &Source, index: Arc<Index>) -> Result<LiveShop> {
        let changed = || Error::file(source.path(), "it changed while it was being read", "Try again");
        let ids = item_ids(source.len(), &|at| source.record(at));
        if ids.len() != index.len() {
            return Err(changed());
        }
        let (mut items, mut rows, mut order) = (vec![ShopItem::default(); ids.len()], vec![0; ids.len()], Vec::new());
        for (at, id) in ids.iter().enumerate() {
            let (record, item): (_, ItemNo) = (source.record(at), index.with_id(id).ok_or_else(changed)?);
            // Rows are counted from 1, and the header is the first.
            let row = (record.row as usize).checked_sub(2).ok_or_else(changed)?;
            let listed =
                catalog.rows.get_mut(row).filter(|(cells, _)| [&record.id, &record.handle].contains(&&cells[0]));
            items[item as usize] = listed.and_then(|(_, item)| item.take()).ok_or_else(changed)?;
            rows[item as usize] = row;
            order.push(item);
        }
        let items = ShopItems { index, items, order, dates: [catalog.read_at; 2], repeats_values: false };
        Ok(LiveShop { api, items, rows })
    }

    pub fn items(&self) -> &ShopItems {
        &self.items
    }
}
