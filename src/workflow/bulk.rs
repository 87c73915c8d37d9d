//! Decisions from a table: an edited result, or the mappings that a shop kept before.

use super::{
    Choice, Supplier,
    decide::{acceptance, find_item},
    difference,
};
use crate::{
    error::{Error, Result, excerpt},
    index::Index,
    input::read_columns,
    product::{MatchType, fold_sku},
    store::{Batch, Decision, Likeness, Ruling, Store},
};
use rustc_hash::FxHashMap;
use std::{num::NonZeroU32, path::Path};

const HEADERS: [&[&str]; 9] = [
    &["key", "supplier_sku", "supplier code", "supplier article", "vendor sku", "their sku"],
    &["catalog_sku", "shop_sku", "our sku", "item", "sku"],
    &["decision"],
    &["pack"],
    &["status"],
    &["confirmed"],
    &["catalog_id"],
    &["suggested_id"],
    &["name"],
];

struct Line {
    key: String,
    sku: String,
    decision: String,
    pack: String,
    /// Only a table that skumatch wrote has these.
    status: String,
    confirmed: String,
    id: String,
    suggested_id: String,
    name: String,
}

impl Line {
    /// Whether a person wrote the item's SKU, as opposed to skumatch.
    fn is_edited(&self, index: &Index) -> bool {
        let is_other = |item: crate::Item| fold_sku(item.sku) != fold_sku(&self.sku);
        !self.sku.is_empty() && (self.id.is_empty() || index.get(&self.id).is_some_and(is_other))
    }
    fn choice(&self, index: &Index) -> Result<Option<Choice>> {
        let bad_pack =
            |_| Error::refused(format!("the pack {} is not a whole number from 1", excerpt(&self.pack)), "Correct it");
        let pack = Some(&self.pack)
            .filter(|pack| !pack.is_empty())
            .map(|pack| pack.parse::<NonZeroU32>())
            .transpose()
            .map_err(bad_pack)?;
        let is_edited = self.is_edited(index);
        let shown = || {
            let item = if is_edited {
                Some(&self.sku)
            } else {
                [&self.id, &self.suggested_id].into_iter().find(|id| !id.is_empty())
            };
            item.cloned().ok_or_else(|| Error::refused("the row names no item", "Write the item's SKU as the decision"))
        };
        Ok(Some(match self.decision.to_lowercase().as_str() {
            "" if is_edited || (self.confirmed.eq_ignore_ascii_case("true") && index.get(&self.id).is_some()) => {
                Choice::Accept { item: shown()?, pack }
            }
            "" => return Ok(None),
            "accept" | "yes" | "y" | "ok" | "x" => Choice::Accept { item: shown()?, pack },
            "reject" | "no" | "n" => Choice::Reject { item: shown()? },
            "new" => Choice::New,
            "ignore" => Choice::Ignore,
            _ => Choice::Accept { item: self.decision.clone(), pack },
        }))
    }
}

impl Supplier {
    /// Stores the decisions in a table as one batch, or none of them if any line is at fault.
    ///
    /// The table is a match result with its `decision` column filled in, or has the columns `supplier_sku` and
    /// `catalog_sku`. For the latter, a new supplier is added. Returns `None` if the table decides nothing new.
    pub fn decide_from(store: &Store, index: &Index, name: &str, table: &Path, by: &str) -> Result<Option<Batch>> {
        const SHOWN: usize = 20;
        let lines = read_columns(table, HEADERS, 1)?;
        store.write(|| {
            // Only an old table can come before the supplier's first list. With a result, the name is a slip.
            if lines.iter().all(|(_, [_, _, decision, _, status, ..])| status.is_empty() && decision.is_empty()) {
                store.add_supplier(name)?;
            }
            let mut supplier = Supplier::load(store, index, name)?;
            let (mut decisions, mut faults, mut chosen) = (Vec::new(), Vec::new(), FxHashMap::default());
            for (number, [key, sku, decision, pack, status, confirmed, id, suggested_id, name]) in lines {
                let line = Line { key, sku, decision, pack, status, confirmed, id, suggested_id, name };
                let decided = line.choice(index).and_then(|choice| {
                    let Some(choice) = choice else { return Ok(None) };
                    match chosen.insert(fold_sku(&line.key), choice.clone()) {
                        Some(earlier) if earlier != choice => {
                            Err(Error::refused("an earlier line decides this row differently", "Keep one of them"))
                        }
                        Some(_) => Ok(None),
                        None => supplier.decision_for(index, &line, &choice),
                    }
                });
                match decided {
                    Ok(decision) => decisions.extend(decision),
                    Err(fault) => faults.push(format!("\n  row {number}: {fault}")),
                }
            }
            if !faults.is_empty() {
                let fix =
                    format!("Correct or remove them, and run it again:{}", faults[..faults.len().min(SHOWN)].concat());
                return Err(Error::file(
                    table,
                    format!("nothing was saved, because of faults in {} of its rows", faults.len()),
                    fix,
                ));
            }
            let summary = format!(
                "decisions from {}: {}",
                table.file_name().unwrap_or_default().to_string_lossy(),
                decisions.len()
            );
            (!decisions.is_empty()).then(|| supplier.commit(store, index, by, &summary, decisions)).transpose()
        })
    }

    fn decision_for(&self, index: &Index, line: &Line, choice: &Choice) -> Result<Option<(String, Decision)>> {
        let at = match (self.position(&line.key)?, choice) {
            // An old table also maps rows that this week's list lacks.
            (None, Choice::Accept { item, pack }) if !line.key.is_empty() => {
                let ruling = acceptance(index, find_item(index, item)?, *pack, MatchType::Manual, 1.0);
                let name = if line.status.is_empty() { String::new() } else { line.name.clone() };
                return Ok(Some((
                    line.key.clone(),
                    Decision::Row { row: Likeness { sku: line.key.clone(), name, ..Likeness::default() }, ruling },
                )));
            }
            _ => self.find(&line.key)?,
        };
        let (row, verdict) = (&self.run.rows[at], &self.run.verdicts[at]);
        if !line.status.is_empty() && difference([&line.name, &row.full_name()], ["", ""]) {
            return Err(Error::refused(
                format!("the row is now {}", excerpt(&row.full_name())),
                "Decide it on a new result",
            ));
        }
        let ruling = self.ruling(index, at, choice)?;
        // An old result repeats decisions that may have been changed since.
        let is_settled = verdict.confirmed && line.decision.is_empty() && !line.is_edited(index);
        let is_known = matches!(&ruling, Ruling::Accept { item, pack: None, .. } if verdict.confirmed && verdict.item().is_some_and(|known| known.id == item.id));
        Ok((!is_settled && !is_known).then(|| self.on_row(at, ruling)))
    }
}
