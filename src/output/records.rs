//! Records as they were read.

use super::{Cell, Destination, Table};
use crate::{
    error::Result,
    product::{Record, Stock, Terms},
};

impl From<Stock> for Cell<'_> {
    fn from(stock: Stock) -> Self {
        if let Stock::Count(count) = stock { Cell::Count(count) } else { stock.to_string().into() }
    }
}

/// Writes every field of each record.
pub fn write_records(records: &[Record], destination: &Destination) -> Result<()> {
    let headers = [
        "row",
        "id",
        "sku",
        "name",
        "barcode",
        "brand",
        "mpn",
        "category",
        "family",
        "handle",
        "options",
        "price",
        "cost",
        "currency",
        "stock",
        "grams",
        "image",
        "tags",
        "description",
        "cost_currency",
        "terms",
        "other_costs",
    ];
    Table::new(headers, records.len(), |at| cells(&records[at])).write(destination)
}

fn cells(record: &Record) -> Vec<Cell<'_>> {
    let Record { id, sku, name, barcode, brand, mpn, category, family, handle, image, tags, description, .. } = record;
    let options = record
        .options
        .iter()
        .map(|option| format!("{}: {}", option.name, option.value).trim_start_matches(": ").to_owned());
    let mut cells = vec![Cell::Count(record.row.into())];
    cells.extend([id, sku, name, barcode, brand, mpn, category, family, handle].map(Cell::from));
    cells.extend([
        options.collect::<Vec<_>>().join(" / ").into(),
        record.price.into(),
        record.cost.into(),
        record.currency().map(|currency| currency.as_str()).into(),
        record.stock.into(),
        record.grams.map(Cell::Amount).into(),
    ]);
    cells.extend([image, tags, description].map(Cell::from));
    cells.push(record.charged().and_then(|cost| cost.currency).map(|currency| currency.as_str()).into());
    cells.push((record.terms != Terms::default()).then(|| record.terms.to_string()).into());
    cells.push(record.other_costs.iter().map(ToString::to_string).collect::<Vec<_>>().join("; ").into());
    cells
}
