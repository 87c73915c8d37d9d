//! What differs between a supplier's last two lists.

use super::{log::Log, next_list::Pairing};
use crate::{
    config::Config,
    error::Result,
    pricing::SupplierTerms,
    product::{Money, Record, fold_sku},
    store::{List, Store},
};
use rust_decimal::Decimal;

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
    /// What the supplier charges for one unit of sale, after discount and tax.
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
    pub(crate) fn of_supplier(config: &Config, store: &Store, supplier: &str) -> Result<Option<Vec<Change>>> {
        let Some([now, before]) = store.read(|| last_two_lists(store, supplier))? else { return Ok(None) };
        let (terms, log) = (SupplierTerms::new(config, supplier), Log::default());
        let pairing = Pairing::of_lists(&before, &now.rows, &now.keys, &log);
        let mut changes = Vec::new();
        for (at, (row, key)) in now.rows.iter().zip(&now.keys).enumerate() {
            match pairing.all(at).next() {
                Some(old) => {
                    changes.extend(Change::between((&before.keys[old], &before.rows[old]), (key, row), &terms))
                }
                None => changes.push(Change::plain(ChangeKind::New, key, row)),
            }
        }
        let gone = pairing.gone().into_iter();
        changes.extend(gone.map(|at| Change::plain(ChangeKind::Gone, &before.keys[at], &before.rows[at])));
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

    fn between((old_key, old): (&str, &Record), (key, row): (&str, &Record), terms: &SupplierTerms) -> Vec<Change> {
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
            (ChangeKind::Cost, terms.net_cost(old), terms.net_cost(row)),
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
    after?.ratio_to(before?)
}

/// The newest list, and the last that differs from it.
fn last_two_lists(store: &Store, supplier: &str) -> Result<Option<[List; 2]>> {
    let recent = store.recent_deliveries(store.supplier(supplier)?.id)?;
    let mut lists = recent.iter().map(|recent| store.list(recent.id, &recent.state));
    let Some(now) = lists.next().transpose()? else { return Ok(None) };
    let before = lists.find(|list| !list.as_ref().is_ok_and(|list| list.rows == now.rows)).transpose()?;
    Ok(before.map(|before| [now, before]))
}
