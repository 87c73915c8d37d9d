//! The versions of the store, and the steps from each to the next.

use super::lists::compress;
use crate::error::{Error, Fix, Result};
use rusqlite::{Connection, TransactionBehavior, params};
use std::path::Path;

/// Step `n` takes a store from version `n` to the next. A released step never changes.
const MIGRATIONS: [fn(&Connection) -> Result<()>; 2] =
    [|store| Ok(store.execute_batch(include_str!("schema-1.sql"))?), compress_lists];
/// "SKUM", which tells the file from other SQLite databases.
const APPLICATION_ID: i32 = 0x534b_554d;

/// The content of a store that holds nothing yet.
pub(super) fn empty_store() -> Result<Vec<u8>> {
    let mut connection = Connection::open_in_memory()?;
    connection.pragma_update(None, "page_size", 16384)?;
    migrate(&mut connection, |_| Ok(0))?;
    Ok(connection.serialize(rusqlite::MAIN_DB)?.to_vec())
}

pub(super) fn bring_up_to_date(connection: &mut Connection, path: &Path) -> Result<()> {
    if version(connection, path)? < MIGRATIONS.len() {
        // Another process may have migrated it while this one waited.
        migrate(connection, |connection| version(connection, path))?;
    }
    Ok(())
}

fn migrate(connection: &mut Connection, version: impl Fn(&Connection) -> Result<usize>) -> Result<()> {
    let migration = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
    MIGRATIONS[version(&migration)?..].iter().try_for_each(|step| step(&migration))?;
    migration.pragma_update(None, "application_id", APPLICATION_ID)?;
    migration.pragma_update(None, "user_version", MIGRATIONS.len() as i64)?;
    Ok(migration.commit()?)
}

fn version(connection: &Connection, path: &Path) -> Result<usize> {
    let query = "SELECT application_id, user_version, (SELECT count(*) FROM sqlite_schema)
                 FROM pragma_application_id, pragma_user_version";
    let found = connection
        .query_row(query, [], |row| Ok((row.get(0)?, row.get::<_, u32>(1)? as usize, row.get::<_, i64>(2)?)))?;
    let (cause, fix) = match found {
        (APPLICATION_ID, version, _) if version <= MIGRATIONS.len() => return Ok(version),
        (APPLICATION_ID, ..) => {
            ("it was written by a newer skumatch", "Upgrade skumatch; the file is untouched".into())
        }
        // A store is created whole, so an empty one has lost what it held.
        (0, 0, 0) => ("the store has been emptied", "Restore it from a backup, or delete it to start afresh".into()),
        _ => ("it is another program's database", Fix::CheckStore),
    };
    Err(Error::file(path, cause, fix))
}

fn compress_lists(store: &Connection) -> Result<()> {
    store.execute_batch(include_str!("schema-2.sql"))?;
    for (kind, json) in [("keys", "json_quote(key)"), ("rows", "record"), ("proposals", "proposal")] {
        let mut query = store.prepare(&format!(
            "SELECT id >> 32, (id & 0xffffffff) >> 12, '[' || group_concat({json} ORDER BY id) || ']'
             FROM rows GROUP BY id >> 12"
        ))?;
        for part in query.query_map([], |row| row.try_into())? {
            let (list, part, json): (i64, i64, String) = part?;
            let content = compress(json.as_bytes())?;
            store.execute("INSERT INTO list_parts VALUES (?, ?, ?, ?)", params![list, kind, part, content])?;
        }
    }
    Ok(store.execute_batch("DROP TABLE rows")?)
}
