//! Long runs of values, cut into compressed parts that belong to a delivery.

use super::{Store, damaged, from_json, to_json, unstorable};
use crate::error::Result;
use rayon::prelude::*;
use rusqlite::params;
use serde::{Serialize, de::DeserializeOwned};

/// So many values make a part. The parts are encoded and decoded side by side.
const PART: usize = 4096;

pub(super) fn compress(bytes: &[u8]) -> Result<Vec<u8>> {
    let compress = || {
        let mut compressor = zstd::bulk::Compressor::new(1)?;
        compressor.include_checksum(true)?;
        compressor.compress(bytes)
    };
    compress().map_err(unstorable)
}

pub(super) fn decompress(part: &[u8]) -> Result<Vec<u8>> {
    zstd::decode_all(part).map_err(damaged)
}

pub(super) fn encode<T: Serialize + Sync>(values: &[T]) -> Result<Vec<Vec<u8>>> {
    values.par_chunks(PART).map(|part| compress(to_json(part)?.as_bytes())).collect()
}

pub(super) fn decode<T: DeserializeOwned + Send>(parts: Vec<Vec<u8>>) -> Result<Vec<T>> {
    let decode = |part: Vec<u8>| from_json(String::from_utf8(decompress(&part)?).map_err(damaged)?);
    let parts: Vec<Vec<T>> = parts.into_par_iter().map(decode).collect::<Result<_>>()?;
    let mut values = Vec::with_capacity(parts.iter().map(Vec::len).sum());
    parts.into_iter().for_each(|part| values.extend(part));
    Ok(values)
}

impl Store {
    pub(super) fn parts(&self, delivery: i64, kind: &str) -> Result<Vec<Vec<u8>>> {
        let mut query =
            self.0.prepare_cached("SELECT content FROM list_parts WHERE delivery = ? AND kind = ? ORDER BY part")?;
        Ok(query.query_map(params![delivery, kind], |row| row.get(0))?.collect::<Result<_, _>>()?)
    }

    pub(super) fn set_parts(&self, delivery: i64, kind: &str, parts: Vec<Vec<u8>>) -> Result<()> {
        self.0.execute("DELETE FROM list_parts WHERE delivery = ? AND kind = ?", params![delivery, kind])?;
        let mut insert = self.0.prepare_cached("INSERT INTO list_parts VALUES (?, ?, ?, ?)")?;
        for (part, content) in (0_i64..).zip(parts) {
            insert.execute(params![delivery, kind, part, content])?;
        }
        Ok(())
    }
}
