//! Suppliers' lists and people's decisions, in one SQLite file. Unlike the index, it is never disposable.

mod decisions;
mod lists;

pub use decisions::Batch;
pub(crate) use decisions::{Decision, Likeness, Ruling, Stamped};
pub(crate) use lists::{Encoded, List, ListInfo, Proposal};

use crate::error::{Error, Result, excerpt};
use rusqlite::{Connection, OpenFlags, TransactionBehavior, params};
use serde::{Serialize, de::DeserializeOwned};
use std::{path::Path, time::Duration};

/// Step `n` takes a store from version `n` to the next. A released step never changes.
const MIGRATIONS: [&str; 1] = [include_str!("schema-1.sql")];
/// "SKUM", which tells the file from other SQLite databases.
const APPLICATION_ID: i32 = 0x534b_554d;

/// An open store.
pub struct Store(Connection);

#[derive(Clone, Debug)]
pub(crate) struct SupplierInfo {
    pub id: i64,
    pub name: String,
    pub reading: String,
    pub revision: i64,
}

impl Store {
    /// Opens a store, and creates it if there is none.
    pub fn open_or_create(path: impl AsRef<Path>) -> Result<Store> {
        Store::connect(path.as_ref(), OpenFlags::SQLITE_OPEN_CREATE)
    }

    /// Opens a store that exists.
    pub fn open(path: impl AsRef<Path>) -> Result<Store> {
        let path = path.as_ref();
        if !path.exists() {
            return Err(Error::file(
                path,
                "no supplier is recorded here",
                "Run `skumatch match FEED --supplier NAME` first, or pass --db",
            ));
        }
        Store::connect(path, OpenFlags::empty())
    }

    fn connect(path: &Path, flags: OpenFlags) -> Result<Store> {
        let unusable = |error| {
            Error::file(
                path,
                format!("cannot be opened as a store ({error})"),
                "Check --db, or restore the file from a backup",
            )
        };
        // An absolute path is never one of SQLite's special names, such as ":memory:".
        let file = std::path::absolute(path).map_err(|error| Error::unreadable(path, error))?;
        let mut connection = Connection::open_with_flags(
            file,
            flags | OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_NO_MUTEX,
        )
        .map_err(unusable)?;
        connection.busy_timeout(Duration::from_secs(120))?;
        connection
            .execute_batch("PRAGMA page_size = 16384; PRAGMA foreign_keys = ON; PRAGMA cache_size = -65536")
            .map_err(unusable)?;
        if version(&connection, path)? < MIGRATIONS.len() {
            let migration = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
            // Another process may have migrated it while this one waited.
            MIGRATIONS[version(&migration, path)?..].iter().try_for_each(|step| migration.execute_batch(step))?;
            migration.pragma_update(None, "application_id", APPLICATION_ID)?;
            migration.pragma_update(None, "user_version", MIGRATIONS.len() as i64)?;
            migration.commit()?;
        }
        Ok(Store(connection))
    }

    /// Runs `change` as one transaction, during which no other process writes.
    pub(crate) fn write<T>(&self, change: impl FnOnce() -> Result<T>) -> Result<T> {
        self.within(TransactionBehavior::Immediate, change)
    }

    /// Runs `look` on one state of the store.
    pub(crate) fn read<T>(&self, look: impl FnOnce() -> Result<T>) -> Result<T> {
        self.within(TransactionBehavior::Deferred, look)
    }

    fn within<T>(&self, behavior: TransactionBehavior, work: impl FnOnce() -> Result<T>) -> Result<T> {
        if !self.0.is_autocommit() {
            return work();
        }
        let transaction = rusqlite::Transaction::new_unchecked(&self.0, behavior)?;
        let outcome = work()?;
        transaction.commit()?;
        Ok(outcome)
    }

    /// The names of the suppliers, in order.
    pub fn supplier_names(&self) -> Result<Vec<String>> {
        Ok(self.suppliers()?.into_iter().map(|supplier| supplier.name).collect())
    }

    fn suppliers(&self) -> Result<Vec<SupplierInfo>> {
        let mut query =
            self.0.prepare_cached("SELECT id, name, reading, revision FROM suppliers ORDER BY lower(name)")?;
        let suppliers = query.query_map([], |row| {
            Ok(SupplierInfo { id: row.get(0)?, name: row.get(1)?, reading: row.get(2)?, revision: row.get(3)? })
        })?;
        Ok(suppliers.collect::<Result<_, _>>()?)
    }

    /// Names are compared without case, so that "Acme" and "ACME" do not split a supplier's decisions.
    pub(crate) fn find_supplier(&self, name: &str) -> Result<Option<SupplierInfo>> {
        Ok(self.suppliers()?.into_iter().find(|supplier| supplier.name.to_lowercase() == name.trim().to_lowercase()))
    }

    pub(crate) fn supplier(&self, name: &str) -> Result<SupplierInfo> {
        self.find_supplier(name)?.ok_or_else(|| {
            let known = self.supplier_names().unwrap_or_default().join(", ");
            let fix = if known.is_empty() { String::new() } else { format!("The suppliers are {known}. ") };
            Error::refused(
                format!("there is no supplier {}", excerpt(name)),
                format!("{fix}`skumatch match FEED --supplier NAME` adds one"),
            )
        })
    }

    /// Adds the supplier unless it is there.
    pub(crate) fn add_supplier(&self, name: &str) -> Result<SupplierInfo> {
        if name.trim().trim_matches('.').is_empty() {
            return Err(Error::refused("a supplier needs a name", "Pass one to --supplier"));
        }
        if self.find_supplier(name)?.is_none() {
            self.0.execute("INSERT INTO suppliers (name) VALUES (?)", [name.trim()])?;
        }
        self.supplier(name)
    }

    pub(crate) fn set_reading(&self, supplier: i64, reading: &impl Serialize) -> Result<()> {
        self.0.execute("UPDATE suppliers SET reading = ? WHERE id = ?", params![to_json(reading)?, supplier])?;
        Ok(())
    }

    fn touch(&self, supplier: Option<i64>) -> Result<()> {
        self.0.execute("UPDATE suppliers SET revision = revision + 1 WHERE id = ?", [supplier])?;
        Ok(())
    }
}

fn version(connection: &Connection, path: &Path) -> Result<usize> {
    let query = "SELECT application_id, user_version, (SELECT count(*) FROM sqlite_schema) FROM pragma_application_id, pragma_user_version";
    match connection
        .query_row(query, [], |row| Ok((row.get(0)?, row.get::<_, u32>(1)? as usize, row.get::<_, i64>(2)?)))?
    {
        (0, 0, 0) => Ok(0),
        (APPLICATION_ID, version, _) if version <= MIGRATIONS.len() => Ok(version),
        (APPLICATION_ID, ..) => {
            Err(Error::file(path, "it was written by a newer skumatch", "Upgrade skumatch; the file is untouched"))
        }
        _ => Err(Error::file(path, "it is another program's database", "Pass another file to --db")),
    }
}

fn now() -> String {
    format!("{:.0}", jiff::Timestamp::now())
}

fn to_json(value: &impl Serialize) -> Result<String> {
    Ok(serde_json::to_string(value).map_err(|error| rusqlite::Error::ToSqlConversionFailure(error.into()))?)
}

pub(crate) fn from_json<T: DeserializeOwned>(json: &str) -> Result<T> {
    serde_json::from_str(json)
        .map_err(|error| Error::refused(format!("the store is damaged ({error})"), "Restore it from a backup"))
}
