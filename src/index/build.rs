//! Builds a whole index beside the old one and swaps it in.

use super::{
    Index,
    checksum::Checksum,
    entries::{Catalog, Entries},
    entry::Entry,
    home::{self, Builder, Manifest},
    keys, postings,
    terms::Sketch,
    write_table,
};
use crate::error::{Error, Fix, Result};
use bytemuck::{Pod, Zeroable};
use rayon::prelude::*;
use rustc_hash::FxHashSet;
use std::{fs::File, io::Write, path::Path};
use xxhash_rust::xxh3::xxh3_64;

const MOST_ITEMS: usize = 20_000_000;

/// How a new catalog differs from the one that was indexed before.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct IndexChanges {
    /// The items in the index now.
    pub items: usize,
    /// Items with a new id.
    pub added: usize,
    /// Items whose id stayed and whose content did not.
    pub changed: usize,
    /// Items that are gone.
    pub removed: usize,
}

/// One row of the table that finds an item by its id, which is sorted by `id`.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(super) struct IdRow {
    pub id: u64,
    content: u32,
    pub item: u32,
}

pub(super) fn id_hash(id: &str) -> u64 {
    xxh3_64(id.as_bytes())
}

pub(super) fn build(home: &Path, catalog: &Catalog, may_shrink: bool) -> Result<IndexChanges> {
    if !(1..=MOST_ITEMS).contains(&catalog.len) {
        return Err(Error::refused(
            format!("a catalog holds from 1 to {MOST_ITEMS} items, and this one has {}", catalog.len),
            "Check the export",
        ));
    }
    let unwritable = |error: &dyn std::fmt::Display| Error::unwritable(home, error);
    let builder = Builder::wait_for_turn(home).map_err(|error| unwritable(&error))?;
    let old = Index::open(home).ok();
    // Another process may have indexed this very catalog while this one waited, and be at work on that build.
    if !catalog.fingerprint.is_empty() && old.as_ref().is_some_and(|old| old.fingerprint() == catalog.fingerprint) {
        return Ok(IndexChanges { items: catalog.len, ..IndexChanges::default() });
    }
    let mut entries = Entries::of(catalog);
    let id_rows = id_rows(&entries);
    let changes = compare(home, old.as_ref(), &id_rows)?;
    if !may_shrink {
        require_most_items(home, old.as_ref(), &changes, &entries, &id_rows)?;
    }
    // Publishing removes its files.
    drop(old);
    let word_counts = entries.count_words();
    let build = builder.new_build().map_err(|error| unwritable(&error))?;
    let folder = home.join(&build);
    let write_tables = || {
        write_table(&folder.join(home::IDS), &id_rows)?;
        write_table(&folder.join(home::TELLING), &word_counts.telling())?;
        write_table(&folder.join(home::SPELLINGS), &word_counts.spellings(|at| entries.get(at).title()))?;
        keys::write(&folder, &entries)?;
        write_entries(&folder, &entries)
    };
    let (text, tables) = rayon::join(|| postings::write(&folder, &entries), write_tables);
    tables.map_err(|error| unwritable(&error))?;
    text.map_err(|error| unwritable(&error))?;
    let checksums = Checksum::of_folder(&folder, Path::new("")).map_err(|error| unwritable(&error))?;
    let (fingerprint, origin) = (catalog.fingerprint.clone(), catalog.origin.clone());
    let manifest = Manifest { version: home::version(), build, items: catalog.len, fingerprint, origin, checksums };
    builder.publish(&manifest).map_err(|error| unwritable(&error))?;
    Ok(changes)
}

fn id_rows(entries: &Entries) -> Vec<IdRow> {
    let row = |at| IdRow {
        id: id_hash(entries.get(at).unnamed().id),
        content: xxh3_64(entries.get(at).0) as u32,
        item: at as u32,
    };
    let mut rows: Vec<IdRow> = (0..entries.len()).into_par_iter().map(row).collect();
    rows.par_sort_unstable_by_key(|row| (row.id, row.item));
    rows
}

fn compare(home: &Path, old: Option<&Index>, new: &[IdRow]) -> Result<IndexChanges> {
    let Some(old) = old else {
        // Of an index from another version, only the size is known.
        let before = Manifest::read(home)?.map_or(0, |manifest| manifest.items);
        return Ok(IndexChanges {
            items: new.len(),
            added: new.len().saturating_sub(before),
            changed: 0,
            removed: before.saturating_sub(new.len()),
        });
    };
    let old = old.id_rows();
    let kept = new
        .par_iter()
        .filter_map(|row| Some(old[old.binary_search_by_key(&row.id, |old| old.id).ok()?].content != row.content));
    let (kept, changed) =
        kept.map(|is_changed| (1, usize::from(is_changed))).reduce(|| (0, 0), |a, b| (a.0 + b.0, a.1 + b.1));
    Ok(IndexChanges { items: new.len(), added: new.len() - kept, changed, removed: old.len().saturating_sub(kept) })
}

/// A catalog that lacks more than half of the indexed items is usually a filtered export.
fn require_most_items(
    home: &Path,
    old: Option<&Index>,
    changes: &IndexChanges,
    entries: &Entries,
    new: &[IdRow],
) -> Result<()> {
    let before = changes.items + changes.removed - changes.added;
    if changes.removed * 2 <= before {
        return Ok(());
    }
    let lacking = changes.removed - old.map_or(0, |old| under_other_ids(old, entries, new));
    if lacking * 2 <= before {
        return Ok(());
    }
    let cause =
        format!("this catalog lacks {lacking} of the {before} indexed items, which would come back as new products");
    Err(Error::file(home, cause, Fix::ReplaceCatalog))
}

/// How many of the indexed items have lost their id, but kept their SKU and name. That is so of all of them when a shop
/// goes from a plain list of its items to its platform's export, or to a connection.
fn under_other_ids(old: &Index, entries: &Entries, new: &[IdRow]) -> usize {
    let has_lost_id = |item| new.binary_search_by_key(&id_hash(old.item(item).id), |row| row.id).is_err();
    let earlier = |entry: Entry| {
        let is_named_alike = |item| old.title(item).name_key == entry.title().name_key;
        old.with_sku(entry.item().sku).into_iter().find(|item| is_named_alike(*item) && has_lost_id(*item))
    };
    let items: FxHashSet<_> = (0..entries.len()).into_par_iter().filter_map(|at| earlier(entries.get(at))).collect();
    items.len()
}

fn write_entries(folder: &Path, entries: &Entries) -> std::io::Result<()> {
    let mut file = File::create(folder.join(home::ENTRIES))?;
    entries.bytes().try_for_each(|bytes| file.write_all(bytes))?;
    let (mut offsets, mut tokens) = (vec![0_u32], 0);
    for entry in (0..entries.len()).map(|at| entries.get(at)) {
        let end = offsets[offsets.len() - 1].checked_add((entry.0.len() / Entry::UNIT) as u32);
        offsets.push(end.ok_or_else(|| std::io::Error::other("the catalog's text takes more than 16 GB"))?);
        tokens += entry.tokens().len();
    }
    let mean_length = (tokens as f32 / entries.len() as f32).max(1.0);
    let sketches: Vec<Sketch> =
        (0..entries.len()).into_par_iter().map(|at| Sketch::of(entries.get(at).title(), mean_length)).collect();
    write_table(&folder.join(home::OFFSETS), &offsets)?;
    write_table(&folder.join(home::SKETCHES), &sketches)?;
    file.sync_all()
}
