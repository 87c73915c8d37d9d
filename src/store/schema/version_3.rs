//! The step to version 3: lists become deliveries, and what version 1 did not keep of a list is worked out.

use crate::{
    error::Result,
    input::ReadOptions,
    product::{Gtin, fold_sku, title::plain_words, twins},
    store::{
        Cause, Decision, Delivery, Doubt, FormerKeys, List, ListState, Logged, Outcome, Store, from_json,
        parts::encode, to_json,
    },
};
use jiff::Timestamp;
use rusqlite::params;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Deserialize;
use std::path::PathBuf;

/// What version 2 kept of a list.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Details {
    path: Option<PathBuf>,
    is_later: bool,
    listed_at: Option<Timestamp>,
    stock_at: Option<Timestamp>,
    lost_many: bool,
}

pub(super) fn migrate(store: &Store) -> Result<()> {
    store.0.execute_batch(include_str!("3.sql"))?;
    let mut query = store.0.prepare("SELECT id, reading, stock_reading FROM suppliers")?;
    let suppliers: Vec<(i64, String, String)> = query.query_map([], |row| row.try_into())?.collect::<Result<_, _>>()?;
    drop(query);
    for (supplier, reading, stock_reading) in suppliers {
        lists_to_deliveries(store, supplier, [from_json(reading)?, from_json(stock_reading)?])?;
    }
    store.0.execute_batch(include_str!("3-shop.sql"))?;
    store.0.execute_batch(include_str!("3-opinions.sql"))?;
    Ok(store.0.execute_batch(include_str!("3-after.sql"))?)
}

fn lists_to_deliveries(store: &Store, supplier: i64, readings: [ReadOptions; 2]) -> Result<()> {
    let mut query =
        store.0.prepare("SELECT id, file, recorded_at, details FROM deliveries WHERE supplier = ? ORDER BY id")?;
    let lists: Vec<(i64, String, String, String)> =
        query.query_map([supplier], |row| row.try_into())?.collect::<Result<_, _>>()?;
    let mut decisions = store.decisions(Some(supplier))?;
    let mut before = List::default();
    for (nth, (id, file, recorded_at, details)) in lists.iter().enumerate() {
        let details: Details = from_json(details)?;
        let date = details.listed_at.or(recorded_at.parse().ok()).unwrap_or_default();
        let [reading, stock_reading] = readings.clone();
        let state = ListState {
            file: file.clone(),
            listed_by: *id,
            path: details.path.clone(),
            listed_at: Some(date),
            whole_at: Some(date),
            stock_at: details.stock_at,
            whole_stock_at: details.stock_at,
            reading,
            stock_reading,
            ..ListState::default()
        };
        let mut list = store.list(*id, &state)?;
        let absent = absent_keys(&list, &decisions);
        if store.parts(*id, "former keys")?.is_empty() {
            if nth + 1 == lists.len() {
                complete(store, &list, &mut decisions)?;
            }
            store.set_parts(*id, "former keys", encode(&[former_keys(&list, &before, &absent, &decisions)])?)?;
            list = store.list(*id, &state)?;
        }
        for (source, row) in list.sources.iter_mut().zip(&list.rows) {
            if details.stock_at.is_some() && row.stock.is_some() {
                (source.counted_at, source.is_from_stock_file) = (details.stock_at, true);
            }
        }
        if details.lost_many {
            let cause = Cause::Vanished(absent.len(), absent.len() + list.rows.len());
            list.state.doubts.push(Doubt { file: file.clone(), cause });
            list.missing = absent.into_iter().map(|key| (key, Default::default())).collect();
        }
        store.set_list(*id, &list.rows, &list)?;
        let delivery = Delivery { path: details.path, modified: date, date, ..Delivery::default() };
        store.0.execute("UPDATE deliveries SET details = ? WHERE id = ?", params![to_json(&delivery)?, id])?;
        if nth == 0 && details.is_later {
            let statement = "INSERT INTO deliveries (supplier, file, recorded_at, fate) VALUES (?, '', ?, 'past')";
            store.0.execute(statement, params![supplier, recorded_at])?;
        }
        before = list;
    }
    Ok(())
}

/// The folded keys that have decisions and no row.
fn absent_keys(list: &List, decisions: &[Logged]) -> FxHashSet<String> {
    let listed: FxHashSet<String> = list.keys.iter().map(|key| fold_sku(key)).collect();
    let on_rows = decisions.iter().filter(|logged| matches!(logged.decision, Decision::Row { .. }));
    on_rows.map(|logged| fold_sku(&logged.subject)).filter(|key| !listed.contains(key)).collect()
}

/// Version 1 kept no twins, brands, part numbers or units of sale in a decision.
fn complete(store: &Store, list: &List, decisions: &mut [Logged]) -> Result<()> {
    let places: FxHashMap<String, usize> = list.keys.iter().map(|key| fold_sku(key)).zip(0..).collect();
    let twins = twins(&list.rows, &list.keys);
    for logged in decisions {
        let Some(&at) = places.get(&fold_sku(&logged.subject)) else { continue };
        let (Decision::Row { row: then, outcome }, now) = (&mut logged.decision, &list.rows[at]) else { continue };
        if then.name != now.full_name() {
            continue;
        }
        if let Some(count) = twins.get(&at) {
            then.twins.get_or_insert(*count);
            then.category.get_or_insert(now.category.clone());
        }
        if matches!(outcome, Outcome::Accept { pack: Some(_), .. }) {
            then.unit_of_sale = then.unit_of_sale.or(now.terms.unit_of_sale);
        }
        (then.brand, then.mpn) = (now.brand.clone(), now.mpn.clone());
        store.complete(logged)?;
    }
    Ok(())
}

/// Version 1 kept no former keys. A row takes those of absent rows with its barcode or name, unless the two stood side
/// by side in the list before. Each decision is checked against the row when it is read.
fn former_keys(list: &List, before: &List, absent: &FxHashSet<String>, decisions: &[Logged]) -> FormerKeys {
    let clues = |barcode: &str, name: &str| {
        let barcodes = Gtin::parse_all(barcode).into_iter().map(|gtin| format!("#{gtin}"));
        barcodes.chain([plain_words(name)]).filter(|clue| !clue.is_empty()).collect::<Vec<_>>()
    };
    let mut by_clue = FxHashMap::default();
    for logged in decisions {
        let key = fold_sku(&logged.subject);
        if let (Decision::Row { row, .. }, true) = (&logged.decision, absent.contains(&key)) {
            by_clue.extend(clues(&row.barcode, &row.name).into_iter().map(|clue| (clue, key.clone())));
        }
    }
    let was_listed: FxHashSet<String> = before.keys.iter().map(|key| fold_sku(key)).collect();
    let former = |(key, row): (&String, &crate::product::Record)| {
        let old = clues(&row.barcode, &row.full_name()).iter().find_map(|clue| by_clue.get(clue))?;
        let stood_beside = was_listed.contains(old) && was_listed.contains(&fold_sku(key));
        (!stood_beside).then(|| (key.clone(), vec![old.clone()]))
    };
    list.keys.iter().zip(&list.rows).filter_map(former).collect()
}
