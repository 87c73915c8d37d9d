//! What the shop takes away: mappings, offers and drafts.

use super::{Supplier, duplicates::in_records, likeness::relink, memory::Ruled};
use crate::{
    error::Result,
    index::Index,
    output::{Cell, Table},
    product::{Money, Record, Status, Stock, fold_sku},
    store::{Batch, Ruling},
};
use rust_decimal::Decimal;
use rustc_hash::{FxHashMap, FxHashSet};
use std::borrow::Borrow;

/// A table about suppliers' newest lists.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::EnumString, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum Export {
    /// Every row's mapping, and then those of rows that the newest list lacks, with the status `absent`.
    Mappings,
    /// The confirmed rows, with cost, price and stock for one of the shop's item. An unsettled pack leaves those empty.
    Offers,
    /// The new products: see [`drafts`].
    Drafts,
}

impl Export {
    /// The table for these suppliers.
    pub fn table<'a>(self, suppliers: &'a [impl Borrow<Supplier>], index: &'a Index) -> Result<Table<'a>> {
        let suppliers: Vec<&Supplier> = suppliers.iter().map(Borrow::borrow).collect();
        Ok(match self {
            Export::Mappings => mappings(&suppliers, index),
            Export::Offers => offers(&suppliers),
            Export::Drafts => drafts_table(drafts(suppliers)?),
        })
    }
}

fn rows_of<'a>(suppliers: &[&'a Supplier], passes: impl Fn(&Supplier, usize) -> bool) -> Vec<(&'a Supplier, usize)> {
    let all = suppliers.iter().flat_map(|&supplier| (0..supplier.run.rows.len()).map(move |at| (supplier, at)));
    all.filter(|(supplier, at)| passes(supplier, *at)).collect()
}

fn signature(batch: Option<&Batch>) -> [Cell<'_>; 2] {
    [batch.map(|batch| &batch.made_by).into(), batch.map(|batch| &batch.made_at).into()]
}

fn mappings<'a>(suppliers: &[&'a Supplier], index: &'a Index) -> Table<'a> {
    let headers = [
        "supplier",
        "key",
        "supplier_sku",
        "name",
        "status",
        "match_type",
        "score",
        "confirmed",
        "catalog_sku",
        "catalog_id",
        "catalog_name",
        "pack",
        "decided_by",
        "decided_at",
        "reason",
    ];
    let listed = rows_of(suppliers, |_, _| true);
    let absent: Vec<(&Supplier, Ruled)> = suppliers
        .iter()
        .flat_map(|&supplier| supplier.absent().into_iter().map(move |ruled| (supplier, ruled)))
        .collect();
    Table::new(headers, listed.len() + absent.len(), move |line| {
        let Some(&(supplier, at)) = listed.get(line) else { return absent_mapping(absent[line - listed.len()], index) };
        let (row, verdict, confirmation) =
            (&supplier.run.rows[at], &supplier.run.verdicts[at], supplier.confirmations[at].as_ref());
        let item = verdict.item();
        let mut cells = vec![
            supplier.name().into(),
            (&supplier.run.keys[at]).into(),
            (&row.sku).into(),
            Cell::Text(row.full_name()),
            <&str>::from(verdict.status).into(),
        ];
        cells.extend([
            verdict.match_type.map(<&str>::from).into(),
            item.map(|item| Cell::Score(item.score)).into(),
            Cell::Flag(verdict.confirmed),
        ]);
        cells.extend(
            [item.map(|item| &item.sku), item.map(|item| &item.id), item.map(|item| &item.name)].map(Cell::from),
        );
        cells.push(confirmation.and_then(|confirmation| confirmation.pack).map(|pack| Cell::Count(pack.into())).into());
        cells.extend(signature(confirmation.map(|confirmation| &*confirmation.batch)));
        cells.push((&verdict.reason).into());
        cells
    })
}

fn absent_mapping<'a>((supplier, ruled): (&'a Supplier, Ruled<'a>), index: &'a Index) -> Vec<Cell<'a>> {
    let Ruling::Accept { item, pack, match_type, score } = ruled.ruling else { return Vec::new() };
    let item = relink(item, index).map(|item| index.item(item));
    let mut cells = vec![
        supplier.name().into(),
        (&ruled.stamp.subject).into(),
        (&ruled.row.sku).into(),
        (&ruled.row.name).into(),
        "absent".into(),
    ];
    cells.extend([<&str>::from(*match_type).into(), Cell::Score(*score), Cell::Flag(item.is_some())]);
    cells.extend([item.map(|item| item.sku), item.map(|item| item.id), item.map(|item| item.name)].map(Cell::from));
    cells.push(pack.map(|pack| Cell::Count(pack.into())).into());
    cells.extend(signature(Some(&ruled.stamp.batch)));
    cells.push("not in the newest list".into());
    cells
}

impl Supplier {
    fn absent(&self) -> Vec<Ruled<'_>> {
        let listed: FxHashSet<String> = self.run.keys.iter().map(|key| fold_sku(key)).collect();
        let last = self.memory.keys().filter(|key| !listed.contains(*key)).filter_map(|key| self.memory.on(key).next());
        let mut accepted: Vec<Ruled> = last.filter(|ruled| matches!(ruled.ruling, Ruling::Accept { .. })).collect();
        accepted.sort_by_key(|ruled| ruled.stamp.id);
        accepted
    }
}

fn offers<'a>(suppliers: &[&'a Supplier]) -> Table<'a> {
    let headers = [
        "supplier",
        "key",
        "supplier_sku",
        "catalog_id",
        "catalog_sku",
        "catalog_name",
        "pack",
        "unit_cost",
        "price",
        "currency",
        "stock",
        "blocked_by",
    ];
    let confirmed = rows_of(suppliers, |supplier, at| {
        supplier.run.verdicts[at].confirmed && supplier.run.verdicts[at].item().is_some()
    });
    Table::new(headers, confirmed.len(), move |line| {
        let (supplier, at) = confirmed[line];
        let (row, item, pack) = (&supplier.run.rows[at], &supplier.run.verdicts[at].candidates[0], supplier.pack(at));
        let each = |money: Option<Money>| {
            money
                .zip(pack)
                .and_then(|(money, pack)| money.amount.checked_div(Decimal::from(pack)))
                .map(|amount| Cell::Amount(amount.round_dp(4)))
        };
        let stock = row
            .stock
            .zip(pack)
            .map(|(stock, pack)| stock.count().map_or(stock, |count| Stock::Count(count.saturating_mul(pack.into()))));
        let mut cells: Vec<Cell> =
            [supplier.name(), &supplier.run.keys[at], &row.sku, &item.id, &item.sku, &item.name].map(Cell::from).into();
        cells.extend([
            pack.map(|pack| Cell::Count(pack.into())).into(),
            each(row.charged()).into(),
            each(row.selling_price()).into(),
        ]);
        let currency = row.charged().and_then(|cost| cost.currency).or(row.currency());
        cells.extend([
            currency.map(|currency| currency.as_str()).into(),
            stock.into(),
            supplier.blocker(at).map(|blocker| blocker.to_string()).into(),
        ]);
        cells
    })
}

/// The new products, each once, with its supplier. A category that is not mapped yet is left empty.
pub fn drafts<'a>(suppliers: impl IntoIterator<Item = &'a Supplier>) -> Result<Vec<(&'a str, Record)>> {
    let suppliers: Vec<&Supplier> = suppliers.into_iter().collect();
    let new = rows_of(&suppliers, |supplier, at| supplier.run.verdicts[at].status == Status::New);
    let draft = |&(supplier, at): &(&Supplier, usize)| {
        let row = &supplier.run.rows[at];
        let category = supplier.memory.categories.get(&row.category).cloned().unwrap_or_default();
        Record { category, price: row.selling_price(), price_is_retail: true, cost: row.charged(), ..row.clone() }
    };
    let records: Vec<Record> = new.iter().map(draft).collect();
    let id = |supplier: &Supplier, key: &str| format!("{} {key}", supplier.info.id);
    let ids: Vec<String> = new.iter().map(|(supplier, at)| id(supplier, &supplier.run.keys[*at])).collect();
    let apart = suppliers
        .iter()
        .flat_map(|supplier| supplier.memory.apart.iter().map(|keys| keys.each_ref().map(|key| id(supplier, key))));
    let groups = in_records(&records, ids.clone(), apart)?;
    let places: FxHashMap<&String, usize> = ids.iter().zip(0..).collect();
    let mut is_repeat = vec![false; records.len()];
    for group in groups {
        let mut members: Vec<usize> =
            group.members.iter().filter_map(|member| places.get(&member.id).copied()).collect();
        members.sort_by_key(|at| (records[*at].category.is_empty(), *at));
        members.into_iter().skip(1).for_each(|at| is_repeat[at] = true);
    }
    Ok(new
        .iter()
        .zip(records)
        .zip(is_repeat)
        .filter(|(_, is_repeat)| !is_repeat)
        .map(|(((supplier, _), record), _)| (supplier.name(), record))
        .collect())
}

fn drafts_table(drafts: Vec<(&str, Record)>) -> Table<'_> {
    let headers = [
        "supplier",
        "supplier_sku",
        "name",
        "barcode",
        "brand",
        "mpn",
        "category",
        "cost",
        "price",
        "currency",
        "stock",
        "image",
        "description",
    ];
    Table::of(headers, drafts, |(supplier, row)| {
        let [sku, barcode, brand, mpn, category, image, description] =
            [&row.sku, &row.barcode, &row.brand, &row.mpn, &row.category, &row.image, &row.description].map(Cell::from);
        let (name, currency) = (Cell::Text(row.full_name()), row.currency().map(|currency| currency.as_str()).into());
        [
            (*supplier).into(),
            sku,
            name,
            barcode,
            brand,
            mpn,
            category,
            row.cost.into(),
            row.price.into(),
            currency,
            row.stock.into(),
            image,
            description,
        ]
    })
}
