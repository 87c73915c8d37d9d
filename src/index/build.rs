//! Builds a whole index beside the old one and swaps it in.

use super::{
    Index,
    entry::Entry,
    home::{self, Builder, Manifest},
    postings::{self, PARTS},
    terms::Sketch,
    usage::Census,
};
use crate::{
    error::{Error, Result},
    product::{
        Record, make_unique,
        title::{Title, Token},
    },
};
use bytemuck::{Pod, Zeroable};
use rayon::prelude::*;
use std::{
    fs::File,
    io::{BufWriter, Write},
    path::Path,
};
use xxhash_rust::xxh3::xxh3_64;

const MOST_ITEMS: usize = 20_000_000;
const CHUNK: usize = 4096;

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

/// The items to index. Each is made on request, so that a large catalog is never held as records.
pub(crate) struct Catalog<'a> {
    pub len: usize,
    pub record: &'a (dyn Fn(usize) -> Record + Sync),
    /// Names the catalog's content, so that an unchanged one need not be read again.
    pub fingerprint: String,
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
    let (mut packed, mut ids) = Packed::of(catalog);
    make_unique(&mut ids, |at| (catalog.record)(at).content());
    let order = packed.order(&ids);
    let id_rows = id_rows(&packed, &ids, &order);
    let changes = compare(home, &id_rows)?;
    let before = changes.items + changes.removed - changes.added;
    if changes.removed * 2 > before && !may_shrink {
        let cause = format!(
            "this catalog lacks {} of the {before} indexed items, which would come back as new products",
            changes.removed
        );
        return Err(Error::file(home, cause, "Export the whole catalog, or pass --replace if they are really gone"));
    }
    let census = packed.take_census(&order);
    let build = builder.new_build().map_err(|error| unwritable(&error))?;
    let folder = home.join(&build);
    let entries = || order.iter().map(|&at| packed.entry(at));
    let write_tables = || {
        write_table(&folder.join(home::IDS), &id_rows)?;
        write_table(&folder.join(home::TELLING), &census.telling())?;
        write_entries(&folder, &packed, &ids, &order)
    };
    let write_parts =
        || PARTS.par_iter().with_max_len(1).try_for_each(|part| postings::write_part(&folder, part, entries()));
    let (parts, tables) = rayon::join(write_parts, write_tables);
    tables.map_err(|error| unwritable(&error))?;
    parts.map_err(|error| unwritable(&error))?;
    let manifest =
        Manifest { version: home::version(), build, items: catalog.len, fingerprint: catalog.fingerprint.clone() };
    builder.publish(&manifest).map_err(|error| unwritable(&error))?;
    Ok(changes)
}

/// Entries without their ids, in the catalog's order.
struct Packed(Vec<Chunk>);

#[derive(Default)]
struct Chunk {
    /// Whole words, so that tokens are aligned.
    words: Vec<u32>,
    spans: Vec<std::ops::Range<usize>>,
}

impl Packed {
    fn of(catalog: &Catalog) -> (Packed, Vec<String>) {
        let mut ids = vec![String::new(); catalog.len];
        let pack = |(number, ids): (usize, &mut [String])| {
            let (mut bytes, mut spans) = (Vec::new(), Vec::with_capacity(ids.len()));
            for (at, id) in (number * CHUNK..).zip(ids) {
                let (record, start) = ((catalog.record)(at), bytes.len());
                *id = record.natural_id().into_owned();
                Entry::pack(&record, Title::of(&record).view(), &mut bytes);
                spans.push(start..bytes.len());
                bytes.resize(bytes.len().next_multiple_of(4), 0);
            }
            Chunk { words: bytemuck::pod_collect_to_vec(&bytes), spans }
        };
        (Packed(ids.par_chunks_mut(CHUNK).enumerate().map(pack).collect()), ids)
    }

    fn entry(&self, at: u32) -> Entry<'_> {
        let chunk = &self.0[at as usize / CHUNK];
        Entry(&bytemuck::cast_slice(&chunk.words)[chunk.spans[at as usize % CHUNK].clone()])
    }

    /// By title, then id: siblings become neighbours, and nothing depends on the order of the file.
    fn order(&self, ids: &[String]) -> Vec<u32> {
        let text = |at| self.entry(at).title().text.as_bytes();
        let opening =
            |at| text(at).iter().chain(&[0; 16]).take(16).fold(0_u128, |key, byte| key << 8 | u128::from(*byte));
        let mut keyed: Vec<(u128, u32)> = (0..ids.len() as u32).into_par_iter().map(|at| (opening(at), at)).collect();
        keyed.par_sort_unstable();
        let ties = keyed.par_chunk_by_mut(|a, b| a.0 == b.0);
        ties.for_each(|tied| tied.sort_by_cached_key(|&(_, at)| (text(at), &ids[at as usize])));
        keyed.into_iter().map(|(_, at)| at).collect()
    }

    /// Counts the catalog's words, and writes the counts into every token.
    fn take_census(&mut self, order: &[u32]) -> Census {
        let count_chunk = |census: Census, (number, chunk): (usize, &[u32])| {
            // With a margin, so that the items at a chunk's ends see their neighbours.
            let first = (number * CHUNK).saturating_sub(4);
            let titles: Vec<_> = order[first..].iter().take(CHUNK + 8).map(|&at| self.entry(at).title()).collect();
            (number * CHUNK - first..)
                .take(chunk.len())
                .fold(census, |census, at| census.count(at, |at| titles.get(at).copied()))
        };
        let share = order.len().div_ceil(CHUNK * rayon::current_num_threads());
        let census = order
            .par_chunks(CHUNK)
            .enumerate()
            .fold_chunks(share, Census::default, count_chunk)
            .reduce(Census::default, Census::merge);
        self.0.par_iter_mut().for_each(|chunk| {
            for span in &chunk.spans {
                let bytes = &mut bytemuck::cast_slice_mut(&mut chunk.words)[span.clone()];
                let tokens = Entry::token_range(bytes);
                bytemuck::cast_slice_mut::<u8, Token>(&mut bytes[tokens])
                    .iter_mut()
                    .for_each(|token| token.usage = census.usage(token.id));
            }
        });
        census
    }
}

fn id_rows(packed: &Packed, ids: &[String], order: &[u32]) -> Vec<IdRow> {
    let row = |(item, &at): (usize, &u32)| IdRow {
        id: id_hash(&ids[at as usize]),
        content: xxh3_64(packed.entry(at).0) as u32,
        item: item as u32,
    };
    let mut rows: Vec<IdRow> = order.par_iter().enumerate().map(row).collect();
    rows.par_sort_unstable_by_key(|row| (row.id, row.item));
    rows
}

fn compare(home: &Path, new: &[IdRow]) -> Result<IndexChanges> {
    let Ok(old) = Index::open(home) else {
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

fn write_entries(folder: &Path, packed: &Packed, ids: &[String], order: &[u32]) -> std::io::Result<()> {
    let tokens: usize =
        (0..order.len() as u32).map(|at| Entry::token_range(packed.entry(at).0).len() / size_of::<Token>()).sum();
    let mean_length = (tokens as f32 / order.len() as f32).max(1.0);
    let mut file = BufWriter::with_capacity(1 << 20, File::create(folder.join(home::ENTRIES))?);
    let (mut offsets, mut sketches, mut bytes) = (vec![0_u64], Vec::with_capacity(order.len()), Vec::new());
    for &at in order {
        let entry = packed.entry(at);
        bytes.clear();
        bytes.extend_from_slice(entry.0);
        entry.pack_id(&ids[at as usize], &mut bytes);
        file.write_all(&bytes)?;
        offsets.push(offsets[offsets.len() - 1] + bytes.len() as u64);
        sketches.push(Sketch::of(entry.title(), mean_length));
    }
    file.into_inner()?.sync_all()?;
    write_table(&folder.join(home::OFFSETS), &offsets)?;
    write_table(&folder.join(home::SKETCHES), &sketches)
}

fn write_table<T: Pod>(path: &Path, rows: &[T]) -> std::io::Result<()> {
    let mut file = File::create(path)?;
    file.write_all(bytemuck::cast_slice(rows))?;
    file.sync_all()
}
