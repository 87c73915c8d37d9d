//! From catalog files to an index that is up to date.

use crate::{
    error::Result,
    index::{Catalog, Index, IndexChanges},
    input::{ReadOptions, Source, load},
};
use std::path::{Path, PathBuf};
use xxhash_rust::xxh3::Xxh3;

/// Indexes catalog files in the folder `home`, unless it already holds just them. Returns what changed, if anything.
///
/// A catalog that lacks most of the indexed items is refused unless `replace` is set: it is usually a filtered
/// export. `on_read` sees each file once it is read, to report its faults.
pub fn index_catalog(
    home: &Path,
    files: &[PathBuf],
    options: &ReadOptions,
    replace: bool,
    on_read: impl FnMut(&Source),
) -> Result<Option<IndexChanges>> {
    let contents = files.iter().map(|file| load(file)).collect::<Result<Vec<_>>>()?;
    let mut hasher = Xxh3::new();
    // A new release may read the same file differently.
    hasher.update(format!("{} {options:?}", env!("CARGO_PKG_VERSION")).as_bytes());
    for content in &contents {
        hasher.update(&content.len().to_le_bytes());
        hasher.update(content);
    }
    let fingerprint = format!("{:032x}", hasher.digest128());
    if Index::open(home).is_ok_and(|index| index.fingerprint() == fingerprint) {
        return Ok(None);
    }
    let sources = Source::from_each(files, contents, options)?;
    sources.iter().for_each(on_read);
    let record = |mut at: usize| {
        let holds = |source: &&Source| at.checked_sub(source.len()).map(|rest| at = rest).is_none();
        sources.iter().find(holds).map(|source| source.record(at)).unwrap_or_default()
    };
    Index::build(
        home,
        &Catalog { len: sources.iter().map(Source::len).sum(), record: &record, fingerprint, origin: String::new() },
        replace,
    )
    .map(Some)
}
