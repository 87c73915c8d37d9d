//! The versions of the store, and the steps from each to the next.

mod version_3;

use super::{Store, parts::compress};
use crate::error::{Error, Fix, Result};
use rusqlite::{Connection, params};
use std::path::Path;

/// Step `n` takes a store from version `n` to the next. A released step never changes.
const MIGRATIONS: [fn(&Store) -> Result<()>; 3] =
    [|store| Ok(store.0.execute_batch(include_str!("1.sql"))?), compress_lists, version_3::migrate];
/// "SKUM", which tells the file from other SQLite databases.
const APPLICATION_ID: i32 = 0x534b_554d;

/// The content of a store that holds nothing yet.
pub(super) fn empty_store() -> Result<Vec<u8>> {
    let mut store = Store(Connection::open_in_memory()?);
    store.0.pragma_update(None, "page_size", 16384)?;
    migrate(&store, || Ok(0))?;
    Ok(store.0.serialize(rusqlite::MAIN_DB)?.to_vec())
}

pub(super) fn bring_up_to_date(store: &Store, path: &Path) -> Result<()> {
    if version(&store.0, path)? < MIGRATIONS.len() {
        // Another process may have migrated it while this one waited.
        migrate(store, || version(&store.0, path))?;
    }
    Ok(())
}

fn migrate(store: &Store, version: impl Fn() -> Result<usize>) -> Result<()> {
    store.write(|| {
        MIGRATIONS[version()?..].iter().try_for_each(|step| step(store))?;
        store.0.pragma_update(None, "application_id", APPLICATION_ID)?;
        Ok(store.0.pragma_update(None, "user_version", MIGRATIONS.len() as i64)?)
    })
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

fn compress_lists(Store(store): &Store) -> Result<()> {
    store.execute_batch(include_str!("2.sql"))?;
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
