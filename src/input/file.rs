//! A file's bytes, within the limit of size.

use super::cells::grid;
use crate::error::{Error, Result};
use std::{io::Read, path::Path};

/// Fails if a file of this size would not be read.
pub(crate) fn check_size(path: &Path, size: u64) -> Result<()> {
    if size <= grid::LARGEST_TEXT as u64 { Ok(()) } else { Err(grid::too_large().in_file(path)) }
}

/// The bytes of a file, or of standard input for `-`.
pub(crate) fn load(path: &Path) -> Result<Vec<u8>> {
    const LIMIT: u64 = grid::LARGEST_TEXT as u64;
    let read = || -> std::io::Result<Option<Vec<u8>>> {
        let (reader, size): (Box<dyn Read>, u64) = match path.to_str() {
            Some("-") => (Box::new(std::io::stdin()), 0),
            _ => (Box::new(std::fs::File::open(path)?), path.metadata()?.len()),
        };
        let mut bytes = Vec::with_capacity(size.min(LIMIT) as usize + 1);
        Ok((size <= LIMIT && reader.take(LIMIT + 1).read_to_end(&mut bytes)? as u64 <= LIMIT).then_some(bytes))
    };
    read().map_err(|error| Error::unreadable(path, error))?.ok_or_else(|| grid::too_large().in_file(path))
}
