//! The suppliers, and what is remembered of each.

use super::{Store, to_json};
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
    /// How its lists are read, as JSON.
    pub reading: String,
    /// The same for files that hold only its stock.
    pub stock_reading: String,
    /// Rises with every change to its lists or decisions.
    pub revision: i64,
    pub summary: String,
}

impl Store {
    /// In the order of their names.
    pub fn suppliers(&self) -> Result<Vec<SupplierInfo>> {
        let mut query = self.0.prepare_cached(
            "SELECT id, name, reading, stock_reading, revision, summary FROM suppliers ORDER BY lower(name)",
        )?;
        let suppliers = query.query_map([], |row| {
            let (id, name, reading, stock_reading, revision, summary) = row.try_into()?;
            Ok(SupplierInfo { id, name, reading, stock_reading, revision, summary })
        })?;
        Ok(suppliers.collect::<Result<_, _>>()?)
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

    pub fn set_reading(&self, supplier: i64, of_stock: bool, reading: &impl Serialize) -> Result<()> {
        let column = if of_stock { "stock_reading" } else { "reading" };
        self.0.execute(
            &format!("UPDATE suppliers SET {column} = ? WHERE id = ?"),
            params![to_json(reading)?, supplier],
        )?;
        Ok(())
    }

    /// The summary is a cache, so a store that is busy or read-only goes without.
    pub fn keep_summary(&self, supplier: i64, summary: &impl Serialize) {
        let keep = || -> Result<usize> {
            self.0.busy_timeout(std::time::Duration::ZERO)?;
            Ok(self.0.execute("UPDATE suppliers SET summary = ? WHERE id = ?", params![to_json(summary)?, supplier])?)
        };
        keep().ok();
        self.0.busy_timeout(super::LONGEST_WAIT).ok();
    }

    pub(super) fn touch(&self, supplier: Option<i64>) -> Result<()> {
        self.0.execute("UPDATE suppliers SET revision = revision + 1 WHERE id = ?", [supplier])?;
        Ok(())
    }
}
