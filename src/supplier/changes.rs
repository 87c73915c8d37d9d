//! What differs between a supplier's last two lists.

use super::keys::{Clue, clues};
use crate::{
    error::{Fix, Problem, Result},
    identity,
    product::{Money, Record, fold_sku},
    store::{List, Snapshot, Store},
};
use rust_decimal::{Decimal, prelude::ToPrimitive};
use rustc_hash::FxHashMap;

/// What changed about a row.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum ChangeKind {
    /// It was not in the list before.
    New,
    /// It is not in the list now.
    Gone,
    /// The same barcode or name has another key.
    Key,
    /// Its name.
    Name,
    /// What the supplier charges.
    Cost,
    /// The selling price.
    Price,
    /// The stock level.
    Stock,
}

/// One difference between two lists.
#[derive(Clone, Debug)]
pub struct Change {
    /// What changed.
    pub kind: ChangeKind,
    /// The row's key.
    pub key: String,
    /// The row's name.
    pub name: String,
    /// The value in the list before.
    pub before: String,
    /// The value now.
    pub after: String,
    /// How far an amount moved, in percent.
    pub percent: Option<Decimal>,
}

impl Change {
    /// The changes from the supplier's list before to its newest. `None` until two different lists are recorded.
    pub(crate) fn of_supplier(store: &Store, supplier: &str) -> Result<Option<Vec<Change>>> {
        let lists = store.read(|| {
            store.lists(store.supplier(supplier)?.id)?.iter().map(|list| store.list(list)).collect::<Result<Vec<_>>>()
        })?;
        let [now, before] = &lists[..] else { return Ok(None) };
        let pairs = pair_rows(before, now);
        let mut is_gone = vec![true; before.rows.len()];
        let mut changes = Vec::new();
        for ((row, key), earlier) in now.rows.iter().zip(&now.keys).zip(pairs) {
            let Some(earlier) = earlier else {
                changes.push(Change::plain(ChangeKind::New, key, row));
                continue;
            };
            is_gone[earlier] = false;
            changes.extend(Change::between((&before.keys[earlier], &before.rows[earlier]), (key, row)));
        }
        changes.extend(
            (0..is_gone.len())
                .filter(|at| is_gone[*at])
                .map(|at| Change::plain(ChangeKind::Gone, &before.keys[at], &before.rows[at])),
        );
        changes.sort_by_key(|change| (change.kind, std::cmp::Reverse(change.percent.map(|percent| percent.abs()))));
        Ok(Some(changes))
    }

    fn plain(kind: ChangeKind, key: &str, row: &Record) -> Change {
        Change {
            kind,
            key: key.to_owned(),
            name: row.full_name().into_owned(),
            before: String::new(),
            after: String::new(),
            percent: None,
        }
    }

    fn between((old_key, old): (&str, &Record), (key, row): (&str, &Record)) -> Vec<Change> {
        fn text(value: Option<impl ToString>) -> String {
            value.map(|value| value.to_string()).unwrap_or_default()
        }
        let mut changes = Vec::new();
        let mut add = |kind, before, after, percent| {
            changes.push(Change { before, after, percent, ..Change::plain(kind, key, row) })
        };
        if fold_sku(old_key) != fold_sku(key) {
            add(ChangeKind::Key, old_key.to_owned(), key.to_owned(), None);
        }
        if old.full_name() != row.full_name() {
            add(ChangeKind::Name, old.full_name().into_owned(), row.full_name().into_owned(), None);
        }
        for (kind, before, after) in [
            (ChangeKind::Cost, old.charged(), row.charged()),
            (ChangeKind::Price, old.selling_price(), row.selling_price()),
        ] {
            let is_same =
                before.zip(after).map_or(before == after, |(a, b)| a.amount == b.amount && a.is_comparable_to(b));
            if !is_same {
                add(
                    kind,
                    text(before),
                    text(after),
                    ratio(before, after)
                        .and_then(|ratio| (ratio - Decimal::ONE).checked_mul(Decimal::ONE_HUNDRED))
                        .map(|percent| percent.round_dp(1).normalize()),
                );
            }
        }
        if old.stock != row.stock {
            add(ChangeKind::Stock, text(old.stock), text(row.stock), None);
        }
        changes
    }
}

fn ratio(before: Option<Money>, after: Option<Money>) -> Option<Decimal> {
    let (before, after) = before.zip(after).filter(|(before, after)| before.is_comparable_to(*after))?;
    after.amount.checked_div(before.amount)
}

/// For each row, its position in the list before: by its key, else by the barcode or name of a row that is gone.
fn pair_rows(before: &List, now: &List) -> Vec<Option<usize>> {
    if before.keys == now.keys {
        return (0..now.keys.len()).map(Some).collect();
    }
    let mut by_key: FxHashMap<String, usize> = before.keys.iter().map(|key| fold_sku(key)).zip(0..).collect();
    let mut pairs: Vec<Option<usize>> = now.keys.iter().map(|key| by_key.remove(&fold_sku(key))).collect();
    let mut is_gone = vec![false; before.rows.len()];
    by_key.into_values().for_each(|at| is_gone[at] = true);
    let clues = |row: &Record| clues(&row.barcode, &row.full_name());
    let gone = (0..is_gone.len()).filter(|at| is_gone[*at]);
    let by_clue: FxHashMap<Clue, usize> =
        gone.flat_map(|at| clues(&before.rows[at]).map(move |clue| (clue, at))).collect();
    for (pair, row) in pairs.iter_mut().zip(&now.rows).filter(|(pair, _)| pair.is_none() && !by_clue.is_empty()) {
        let change = |at: usize| Snapshot::of_row(&before.rows[at], None, None).change_to(row, None);
        let mut found = clues(row).filter_map(|clue| by_clue.get(&clue).copied());
        *pair = found.find(|at| change(*at) <= identity::Change::Reworded && std::mem::take(&mut is_gone[*at]));
    }
    pairs
}

/// A cut-off download or a misread decimal mark must not quietly become the supplier's list.
pub(super) fn check_plausible(before: &List, now: &List) -> Result<(), Problem> {
    const JUMP: f64 = 50.0;
    let (pairs, rows) = (pair_rows(before, now), &now.rows);
    let lost = before.rows.len() - pairs.iter().flatten().count();
    if lost * 2 > before.rows.len() && lost > 2 {
        return Err(Problem::new(
            format!("it lacks {lost} of the {} rows of the supplier's last list", before.rows.len()),
            Fix::ForceList,
        ));
    }
    for amount in [Record::charged, Record::selling_price] {
        let is_far = |ratio: f64| !(1.0 / JUMP..JUMP).contains(&ratio);
        let units = |row: &Record| f64::from(row.terms.price_unit.map_or(1, |units| units.get()));
        // The same cost may now be stated by the hundred.
        let jumps = pairs.iter().zip(rows).filter_map(|(pair, row)| {
            let old = &before.rows[(*pair)?];
            let ratio = ratio(amount(old), amount(row))?.to_f64()?;
            Some(is_far(ratio) && is_far(ratio * units(old) / units(row)))
        });
        let (jumped, all) = jumps.fold((0, 0), |(jumped, all), jumps| (jumped + usize::from(jumps), all + 1));
        if jumped * 3 > all {
            return Err(Problem::new(
                format!("{jumped} of its {all} prices rose or fell fiftyfold or more since the supplier's last list"),
                Fix::ForceList,
            ));
        }
    }
    Ok(())
}
