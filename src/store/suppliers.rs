//! The suppliers, and what is remembered of each.

use super::{Lenders, Matched, Store, from_json, to_json};
use crate::{
    error::{Error, Fix, Result, excerpt},
    product::fold_name,
};
use rusqlite::params;
use serde::Serialize;

#[derive(Clone, Debug)]
pub(crate) struct SupplierInfo {
    pub id: i64,
    pub name: String,
    pub matched: Matched,
    /// Its newest file could not be recorded.
    pub has_failed: bool,
    /// The settings said what its amounts mean.
    pub had_terms: bool,
    pub is_retired: bool,
    /// Rises with every change to its lists or decisions.
    pub revision: i64,
    pub summary: String,
    /// Its last batch, or 0.
    pub newest_batch: i64,
    pub lenders: Lenders,
}

impl SupplierInfo {
    /// Whether one of its matches may rest on what another supplier's row lends no longer.
    pub fn may_have_lost_a_loan(&self) -> bool {
        self.matched.has_borrowed && self.matched.lenders.withdrawals != self.lenders.withdrawals
    }
}

impl Store {
    /// In the order of their names.
    pub fn suppliers(&self) -> Result<Vec<SupplierInfo>> {
        let mut query = self.0.prepare_cached(
            r#"SELECT id, name, matched, has_failed, had_terms, revision, summary, id IN (
                       SELECT supplier FROM decisions CROSS JOIN batches ON batches.id = batch
                       WHERE subject = '' AND decision = '"retire"' AND undone_by IS NULL),
                   (SELECT coalesce(max(id), 0) FROM batches WHERE supplier = suppliers.id), withdrawals
               FROM suppliers ORDER BY lower(name)"#,
        )?;
        type Row = (i64, String, String, bool, bool, i64, String, bool, i64, i64);
        let rows: Vec<Row> = query.query_map([], |row| row.try_into())?.collect::<Result<_, _>>()?;
        let info = |row: &Row| {
            let (id, name, matched, has_failed, had_terms, revision, summary, is_retired, newest_batch, _) =
                row.clone();
            let mut lenders = Lenders::default();
            for (.., newest_batch, withdrawals) in rows.iter().filter(|(other, ..)| *other != id) {
                lenders.newest_batch = lenders.newest_batch.max(*newest_batch);
                lenders.withdrawals += withdrawals;
            }
            let matched = from_json(matched)?;
            Ok(SupplierInfo {
                id,
                name,
                matched,
                has_failed,
                had_terms,
                is_retired,
                revision,
                summary,
                newest_batch,
                lenders,
            })
        };
        rows.iter().map(info).collect()
    }

    pub fn supplier_names(&self) -> Result<Vec<String>> {
        Ok(self.suppliers()?.into_iter().map(|supplier| supplier.name).collect())
    }

    /// An exact spelling wins, since a store may hold two that fold alike.
    pub fn find_supplier(&self, name: &str) -> Result<Option<SupplierInfo>> {
        let alike = self.suppliers()?.into_iter().filter(|supplier| fold_name(&supplier.name) == fold_name(name));
        Ok(alike.min_by_key(|supplier| supplier.name != name))
    }

    pub fn supplier(&self, name: &str) -> Result<SupplierInfo> {
        self.find_supplier(name)?.ok_or_else(|| {
            let known = self.supplier_names().unwrap_or_default();
            Error::refused(format!("there is no supplier {}", excerpt(name)), Fix::AddSupplier(known))
        })
    }

    /// Adds the supplier unless it is there.
    pub fn add_supplier(&self, name: &str) -> Result<SupplierInfo> {
        if name.trim().trim_matches('.').is_empty() {
            return Err(Error::refused("a supplier needs a name", "Give it one"));
        }
        if self.find_supplier(name)?.is_none() {
            self.0.execute("INSERT INTO suppliers (name) VALUES (?)", [name.trim()])?;
        }
        self.supplier(name)
    }

    pub fn set_failed(&self, supplier: i64, has_failed: bool) -> Result<()> {
        let statement = "UPDATE suppliers SET has_failed = ?1 WHERE id = ?2 AND has_failed != ?1";
        self.0.execute(statement, params![has_failed, supplier])?;
        Ok(())
    }

    pub fn set_had_terms(&self, supplier: i64, had_terms: bool) -> Result<()> {
        self.0.execute("UPDATE suppliers SET had_terms = ? WHERE id = ?", params![had_terms, supplier])?;
        Ok(())
    }

    /// Removes a supplier that has no list in force and never had a decision. What was done stays in the history.
    pub fn forget_if_unused(&self, supplier: i64) -> Result<()> {
        let mut uses = self.0.prepare(
            "SELECT 1 FROM deliveries WHERE supplier = ?1 AND fate != 'taken back'
             UNION ALL SELECT 1 FROM batches b CROSS JOIN decisions ON batch = b.id WHERE supplier = ?1",
        )?;
        if !uses.exists([supplier])? {
            self.0.execute("UPDATE batches SET supplier = NULL WHERE supplier = ?", [supplier])?;
            self.0.execute("DELETE FROM deliveries WHERE supplier = ?", [supplier])?;
            self.0.execute("DELETE FROM suppliers WHERE id = ?", [supplier])?;
        }
        Ok(())
    }

    pub fn keep_summary(&self, supplier: i64, summary: &impl Serialize) {
        self.keep_if_possible(|| {
            Ok(self.0.execute("UPDATE suppliers SET summary = ? WHERE id = ?", params![to_json(summary)?, supplier])?)
        });
    }

    pub(super) fn touch(&self, supplier: Option<i64>) -> Result<()> {
        self.0.execute("UPDATE suppliers SET revision = revision + 1 WHERE id = ?", [supplier])?;
        Ok(())
    }
}
