//! Decisions that are not about one loaded supplier: tables of them, and rules for items.

use super::Project;
use crate::{
    error::{Error, Result},
    product::Record,
    store::{Batch, Decision, ItemRule, Snapshot, Store},
    supplier::{ItemRules, Sheet, Supplier, find_item},
    update::{Line, Plan},
};
use rust_decimal::Decimal;
use std::path::Path;

impl Project {
    /// Stores the decisions in a table as one batch, or none of them if any line is at fault.
    ///
    /// The table is a match result with its `decision` column filled in, or has the columns `supplier_sku` and
    /// `catalog_sku`. For the latter, a new supplier is added. Returns `None` if the table decides nothing new.
    pub fn decide_from(&self, supplier: &str, table: &Path, by: &str) -> Result<Option<Batch>> {
        let (sheet, shop) = (Sheet::read(table)?, self.shop()?);
        sheet.store(&shop, &Store::open_or_create(&self.store_file)?, supplier, by)
    }

    /// Counts a supplier's rows now, so that [`Project::status`] need not load its list.
    pub fn keep_summary(&self, supplier: &Supplier) -> Result<()> {
        supplier.summarize(&self.store()?).map(drop)
    }

    /// Pins the price of items, has them left alone, or lets them follow their offers again. An item is given as a
    /// [`Choice`](crate::Choice) gives it.
    pub fn set_item_rule(&self, items: &[String], rule: ItemRule, by: &str) -> Result<Batch> {
        const LARGEST_PRICE: u64 = 10_u64.pow(14);
        let index = self.index()?;
        let items = items.iter().map(|typed| Ok((Snapshot::of_item(&index, find_item(&index, typed)?), rule)));
        let done = match rule {
            ItemRule::Pin(Some(price)) if price < Decimal::new(1, 2) || price > LARGEST_PRICE.into() => {
                return Err(Error::refused(format!("{price} cannot be a price"), "Give one above 0"));
            }
            ItemRule::Pin(Some(price)) => &format!("pinned at {price} the price of"),
            ItemRule::Pin(None) => "pinned the price of",
            ItemRule::LeaveAlone => "had updates leave alone",
            ItemRule::PriceOnly => "had updates change only the price of",
            ItemRule::Follow => "let updates change",
            ItemRule::Release { .. } => "released",
        };
        self.store_item_rules(items.collect::<Result<_>>()?, done, by)
    }

    /// The items with these ids, each with the rule that a person has given it.
    pub(crate) fn items_with_rules(&self, ids: &[String]) -> Result<Vec<(Record, Option<ItemRule>)>> {
        let shop = self.shop()?;
        let rules = ItemRules::load(&shop, &self.store()?)?;
        let with_rule = |item| {
            let wishes = rules.of(item);
            (shop.index.item(item).to_record(), wishes.lasting.or(wishes.is_price_only.then_some(ItemRule::PriceOnly)))
        };
        Ok(ids.iter().filter_map(|id| shop.index.with_id(id)).map(with_rule).collect())
    }

    /// Lets the next update write the values that these lines of a plan hold, and no others.
    pub fn release<'a>(&self, plan: &Plan, lines: impl IntoIterator<Item = &'a Line>, by: &str) -> Result<Batch> {
        let release = |line: &Line| {
            let item = plan.snapshot(line);
            let holds: Vec<String> = line.holds.iter().map(|hold| format!(": {hold}")).collect();
            let refusal = || {
                Error::refused(
                    format!("{} has no hold that a person can release{}", item.label(), holds.concat()),
                    "Look at the plan again",
                )
            };
            Ok((item.clone(), line.release().ok_or_else(refusal)?))
        };
        self.store_item_rules(lines.into_iter().map(release).collect::<Result<_>>()?, "released", by)
    }

    fn store_item_rules(&self, rules: Vec<(Snapshot, ItemRule)>, done: &str, by: &str) -> Result<Batch> {
        let summary = match &rules[..] {
            [] => return Err(Error::refused("no item was chosen", "Choose one")),
            [(item, _)] => format!("{done} {}", item.label()),
            _ => format!("{done} {} items", rules.len()),
        };
        let decisions = rules.into_iter().map(|(item, rule)| (item.id.clone(), Decision::Item { item, rule }));
        Ok(Store::open_or_create(&self.store_file)?.add_batch(None, by, &summary, decisions.collect())?.0)
    }
}
