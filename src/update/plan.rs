//! An update before it is written: a line for each item, and what they add up to.

use super::{
    Hold, Line, ShopExport, Supplies, Values,
    files::{self, ShopFile},
    line::Situation,
};
use crate::{
    error::{Error, Result, excerpt},
    index::{Index, Item, ItemNo},
    output::{Cell, Table},
    store::Snapshot,
    supplier::{ItemRules, Shop, find_item},
};
use jiff::Timestamp;
use rayon::prelude::*;
use rust_decimal::Decimal;
use serde::{Deserialize, Serialize};
use std::{collections::HashMap, path::PathBuf, sync::Arc};
use xxhash_rust::xxh3::Xxh3;

/// What the store keeps of the last update, since the next may have to work from an export that is older.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct LastUpdate {
    pub made_at: Timestamp,
    pub folder: PathBuf,
    pub fingerprint: String,
    /// By item id: what has been written since the export that it worked from.
    written: HashMap<String, Values>,
    /// By item id: the costs, where the export shows none.
    costs: HashMap<String, Decimal>,
}

/// What an update would do.
pub struct Plan {
    index: Arc<Index>,
    lines: Vec<Line>,
    pub(crate) files: Vec<ShopFile>,
    /// What the store must keep if the plan is carried out.
    pub(crate) record: LastUpdate,
}

/// The counts of a plan.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Figures {
    /// Items that have or had a confirmed offer.
    pub items: usize,
    /// Items whose margin falls by a point or more.
    pub margins_fell: usize,
    /// Items that cost more than the shop sells them for.
    pub above_price: usize,
    /// Items that go out of stock because their suppliers have none.
    pub sold_out: usize,
    /// Items that go out of stock because no supplier lists them.
    pub gone: usize,
    /// Items of which something is held.
    pub held: usize,
    /// Prices that are written.
    pub prices: usize,
    /// Costs that are written.
    pub costs: usize,
    /// Stock levels that are written.
    pub stock: usize,
}

impl Plan {
    pub(crate) fn new(
        shop: &Shop,
        export: &ShopExport,
        supplies: &Supplies,
        rules: &ItemRules,
        last: LastUpdate,
    ) -> Result<Plan> {
        let (index, config) = (&*shop.index, &*shop.config);
        let [prices_are_older, stock_is_older] = export.dates.map(|date| date < last.made_at);
        let since_export = |id: &str| {
            let Values { cost, price, stock } = last.written.get(id).copied().unwrap_or_default();
            Values {
                cost: cost.filter(|_| prices_are_older),
                price: price.filter(|_| prices_are_older),
                stock: stock.filter(|_| stock_is_older),
            }
        };
        let export_too_old = export.dates.map(|date| config.too_old(date, None));
        let line = |&number: &ItemNo| {
            let (supply, item) = (supplies.items.get(&number)?, index.item(number));
            let situation = Situation {
                config,
                suppliers: &supplies.suppliers,
                item,
                supply,
                now: export.item(number, index),
                export_too_old,
                since_export: since_export(item.id),
                last_cost: last.costs.get(item.id).copied(),
                rule: rules.lasting(number),
                release: rules.release(number),
            };
            Some((situation.line(number), situation.now.cost.is_none()))
        };
        let (lines, lacks_cost): (Vec<Line>, Vec<bool>) = export.items().par_iter().filter_map(line).unzip();
        let mut written: HashMap<String, Values> =
            last.written.keys().map(|id| (id.clone(), since_export(id))).collect();
        let mut costs = HashMap::new();
        for (line, lacks_cost) in lines.iter().zip(lacks_cost) {
            let id = index.item(line.item).id;
            written.insert(id.to_owned(), line.written.or(since_export(id)));
            let cost = line.new.cost.filter(|_| line.holds.is_empty()).or(line.old.cost).filter(|_| lacks_cost);
            costs.extend(cost.map(|cost| (id.to_owned(), cost)));
        }
        written.retain(|_, values| *values != Values::default());
        let files = files::render(export, index, &lines);
        let files = files.map_err(|error| Error::unwritable("the update".as_ref(), error))?;
        let mut hasher = Xxh3::new();
        files.iter().for_each(|file| hasher.update(&file.content));
        lines.iter().for_each(|line| hasher.update(format!("{:?}", (line.new, &line.holds, line.rule)).as_bytes()));
        let record =
            LastUpdate { fingerprint: format!("{:032x}", hasher.digest128()), written, costs, ..LastUpdate::default() };
        Ok(Plan { index: shop.index.clone(), lines, files, record })
    }

    /// A line for each item that has or had a confirmed offer, in the order of the shop's export.
    pub fn lines(&self) -> &[Line] {
        &self.lines
    }

    /// The item of one of its lines.
    pub fn item(&self, line: &Line) -> Item<'_> {
        self.index.item(line.item)
    }

    /// The line of an item, given as a [`Choice`](crate::Choice) gives it.
    pub fn line(&self, item: &str) -> Result<&Line> {
        let number = find_item(&self.index, item)?;
        let line = self.lines.iter().find(|line| line.item == number);
        line.ok_or_else(|| {
            Error::refused(format!("{} has no confirmed offer", excerpt(item)), "Look at the plan again")
        })
    }

    pub(crate) fn snapshot(&self, line: &Line) -> Snapshot {
        Snapshot::of_item(&self.index, line.item)
    }

    /// Equal for two plans that write and hold the same.
    pub fn fingerprint(&self) -> &str {
        &self.record.fingerprint
    }

    /// The counts.
    pub fn figures(&self) -> Figures {
        let count = |passes: fn(&Line) -> bool| self.lines.iter().filter(|line| passes(line)).count();
        Figures {
            items: self.lines.len(),
            margins_fell: count(|line| line.margin_lost().is_some()),
            above_price: count(|line| line.holds.contains(&Hold::CostAbovePrice)),
            sold_out: count(|line| line.sells_out() && !line.is_gone),
            gone: count(|line| line.sells_out() && line.is_gone),
            held: count(|line| !line.holds.is_empty()),
            prices: count(|line| line.written.price.is_some()),
            costs: count(|line| line.written.cost.is_some()),
            stock: count(|line| line.written.stock.is_some()),
        }
    }

    /// The lines as a table.
    pub fn table(&self) -> Table<'_> {
        let headers = "catalog_sku,catalog_id,catalog_name,supplier,key,old_cost,new_cost,old_price,new_price,old_margin,new_margin,\
                       old_stock,new_stock,written,held,note";
        Table::new(headers.split(','), self.lines.len(), |at| {
            let Line { supplier, key, old, new, written, margins, holds, notes, .. } = &self.lines[at];
            let item = self.item(&self.lines[at]);
            let amounts = [old.cost, new.cost, old.price, new.price, margins[0], margins[1]]
                .map(|amount| amount.map(Cell::Amount).into());
            let parts = [
                ("cost", written.cost.is_some()),
                ("price", written.price.is_some()),
                ("stock", written.stock.is_some()),
            ];
            let written: Vec<&str> =
                parts.into_iter().filter_map(|(part, is_written)| is_written.then_some(part)).collect();
            let held: Vec<String> = holds.iter().map(ToString::to_string).collect();
            let mut cells: Vec<Cell> = [item.sku, item.id, item.name, supplier, key].map(Cell::from).into();
            cells.extend(amounts.into_iter().chain([old.stock, new.stock].map(|count| count.map(Cell::Count).into())));
            cells.extend([written.join(", "), held.join("; "), notes.join("; ")].map(Cell::from));
            cells
        })
    }
}
