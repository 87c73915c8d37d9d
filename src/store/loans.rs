//! What each supplier's confirmed rows lend to their items. A cache of its decisions, which are slower to read.

use super::{
    Store,
    parts::{compress, decompress},
};
use crate::error::Result;
use rusqlite::{OptionalExtension, params};
use serde::{Deserialize, Serialize};

/// Where the other suppliers' decisions stand.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Lenders {
    pub newest_batch: i64,
    pub withdrawals: i64,
}

impl Store {
    /// What was kept for a supplier, if it was made from this `basis`.
    pub fn loans(&self, supplier: i64, basis: &str) -> Result<Option<Vec<u8>>> {
        let mut query = self.0.prepare_cached("SELECT content FROM loans WHERE supplier = ? AND basis = ?")?;
        let content: Option<Vec<u8>> = query.query_row(params![supplier, basis], |row| row.get(0)).optional()?;
        Ok(content.and_then(|content| decompress(&content).ok()))
    }

    pub fn keep_loans(&self, supplier: i64, basis: &str, content: &[u8]) {
        self.keep_if_possible(|| {
            Ok(self.0.execute("REPLACE INTO loans VALUES (?, ?, ?)", params![supplier, basis, compress(content)?])?)
        });
    }

    /// Notes that a confirmed row of a supplier's is confirmed no longer, or as something else.
    pub fn note_withdrawal(&self, supplier: Option<i64>) -> Result<()> {
        self.0.execute("UPDATE suppliers SET withdrawals = withdrawals + 1 WHERE id = ?", [supplier])?;
        Ok(())
    }
}
