//! Suppliers' lists and people's decisions, in one SQLite file. Unlike the index, it is never disposable.

mod columns;
mod decisions;
mod deliveries;
mod doubt;
mod history;
mod lists;
mod loans;
mod opinions;
mod parts;
mod proposals;
mod pushes;
mod schema;
mod spot_checks;
mod suppliers;

pub(crate) use columns::{Column, Columns, KnownBy};
pub use decisions::ItemRule;
pub(crate) use decisions::{Decision, Logged, Outcome, Snapshot};
pub(crate) use deliveries::{Delivery, RECENT, Recent};
pub use doubt::{Cause, Doubt, Term};
pub use history::Batch;
pub(crate) use lists::{FormerKeys, List, ListState, RowSource};
pub(crate) use loans::Lenders;
pub(crate) use opinions::{ModelInfo, Opinions};
pub(crate) use proposals::{KeptWording, MatchChoices, Matched, Proposal};
pub(crate) use pushes::{Mark, PushedDraft};
pub use spot_checks::Grounds;
pub(crate) use spot_checks::UnderCheck;
pub(crate) use suppliers::SupplierInfo;

use crate::{
    error::{Error, Fix, Result},
    output::Staged,
};
use rusqlite::{Connection, OpenFlags, OptionalExtension, TransactionBehavior};
use serde::{Serialize, de::DeserializeOwned};
use std::{path::Path, time::Duration};

/// How long a command waits for another to finish writing.
const LONGEST_WAIT: Duration = Duration::from_secs(120);

/// An open store.
pub(crate) struct Store(Connection);

/// What a store keeps one of.
#[derive(Clone, Copy, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub(crate) enum Fact {
    /// A random name, which tells this store from any other.
    Id,
    Catalog,
    /// The path of the inventory export that was last uploaded.
    Inventory,
    LastUpdate,
    /// What waited for a person after the last run.
    Notified,
}

impl Store {
    pub fn open_or_create(path: &Path) -> Result<Store> {
        if !path.exists() {
            let content = schema::empty_store()?;
            Staged::write(path, |out| out.write_all(&content))?.publish_if_absent()?;
        }
        Store::open(path)
    }

    pub fn open_if_there(path: &Path) -> Result<Option<Store>> {
        path.exists().then(|| Store::open(path)).transpose()
    }

    pub fn open(path: &Path) -> Result<Store> {
        if !path.exists() {
            return Err(Error::file(path, "no supplier is recorded here", Fix::AddSupplier(Vec::new())));
        }
        let unusable = |error| Error::file(path, format!("cannot be opened as a store ({error})"), Fix::CheckStore);
        // An absolute path is never one of SQLite's special names, such as ":memory:".
        let file = std::path::absolute(path).map_err(|error| Error::unreadable(path, error))?;
        let flags = OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_NO_MUTEX;
        let connection = Connection::open_with_flags(file, flags).map_err(unusable)?;
        connection.busy_timeout(LONGEST_WAIT)?;
        connection.execute_batch("PRAGMA foreign_keys = ON; PRAGMA cache_size = -32768").map_err(unusable)?;
        let store = Store(connection);
        schema::bring_up_to_date(&store, path)?;
        Ok(store)
    }

    /// Runs `change` as one transaction, during which no other process writes.
    pub fn write<T>(&self, change: impl FnOnce() -> Result<T>) -> Result<T> {
        self.within(TransactionBehavior::Immediate, change)
    }

    /// Runs `look` on one state of the store.
    pub fn read<T>(&self, look: impl FnOnce() -> Result<T>) -> Result<T> {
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

    /// For a cache, which a store that is busy or read-only goes without.
    fn keep_if_possible(&self, keep: impl FnOnce() -> Result<usize>) {
        if self.0.busy_timeout(Duration::ZERO).is_ok() {
            keep().ok();
        }
        self.0.busy_timeout(LONGEST_WAIT).ok();
    }

    pub fn fact<T: DeserializeOwned>(&self, fact: Fact) -> Result<Option<T>> {
        let query = "SELECT content FROM facts WHERE name = ?";
        let json: Option<String> = self.0.query_row(query, [<&str>::from(fact)], |row| row.get(0)).optional()?;
        json.map(from_json).transpose()
    }

    pub fn set_fact(&self, fact: Fact, content: &impl Serialize) -> Result<()> {
        self.0.execute("REPLACE INTO facts VALUES (?, ?)", [fact.into(), to_json(content)?.as_str()])?;
        Ok(())
    }

    /// Notes that the decisions typed into a sheet are stored.
    pub fn add_sheet(&self, hash: &str) -> Result<()> {
        self.0.execute("REPLACE INTO sheets VALUES (?)", [hash])?;
        Ok(())
    }

    pub fn has_sheet(&self, hash: &str) -> Result<bool> {
        Ok(self.0.prepare("SELECT 1 FROM sheets WHERE hash = ?")?.exists([hash])?)
    }
}

#[doc(hidden)]
impl From<rusqlite::Error> for Error {
    fn from(error: rusqlite::Error) -> Error {
        let is_damaged = error.sqlite_error_code() == Some(rusqlite::ErrorCode::DatabaseCorrupt);
        Error::Store { cause: error.to_string(), is_damaged }
    }
}

fn now() -> String {
    format!("{:.0}", jiff::Timestamp::now())
}

fn unstorable(error: impl std::error::Error + Send + Sync + 'static) -> Error {
    rusqlite::Error::ToSqlConversionFailure(error.into()).into()
}

fn damaged(error: impl std::fmt::Display) -> Error {
    Error::refused(format!("the store is damaged ({error})"), "Restore it from a backup")
}

fn to_json(value: &(impl Serialize + ?Sized)) -> Result<String> {
    serde_json::to_string(value).map_err(unstorable)
}

pub(crate) fn from_json<T: DeserializeOwned>(json: impl AsRef<str>) -> Result<T> {
    serde_json::from_str(json.as_ref()).map_err(damaged)
}
