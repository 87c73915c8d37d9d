//! Items by their exact keys: for each kind of key, a table of hashes and items in order. Callers check what it finds.

use super::{
    entries::Entries,
    entry::{Entry, ItemNo},
    filter,
    home::TABLE_SUFFIX,
    postings, table, write_table,
};
use crate::product::{Gtin, fold_sku, title::text_id};
use std::path::Path;
use strum::VariantArray;
use tantivy::{
    Directory,
    directory::{MmapDirectory, OwnedBytes},
};

#[derive(Clone, Copy, strum::Display, VariantArray)]
#[strum(serialize_all = "lowercase")]
pub(super) enum Key {
    Title,
    Sku,
    Barcode,
}

impl Key {
    fn files(self) -> [String; 2] {
        [format!("{self}{TABLE_SUFFIX}"), format!("{self}-filter{TABLE_SUFFIX}")]
    }

    fn each_hash(self, entry: Entry, add: &mut dyn FnMut(u32)) {
        match self {
            Key::Title => add(title_hash(entry.title().name_key)),
            Key::Sku => sku_hash(entry.unnamed().sku).into_iter().for_each(add),
            Key::Barcode => entry.unnamed().gtins().into_iter().map(barcode_hash).for_each(add),
        }
    }
}

pub(super) fn title_hash(name_key: u64) -> u32 {
    name_key as u32
}

pub(super) fn sku_hash(sku: &str) -> Option<u32> {
    Some(fold_sku(sku)).filter(|sku| !sku.is_empty()).map(|sku| text_id(sku.as_bytes()))
}

pub(super) fn barcode_hash(gtin: Gtin) -> u32 {
    text_id(&gtin.number().to_le_bytes())
}

pub(super) fn write(build: &Path, entries: &Entries) -> std::io::Result<()> {
    for key in Key::VARIANTS {
        let rows = postings::sorted(entries, |entry, add| key.each_hash(entry, add)).concat();
        let hashes: Vec<u32> = rows.iter().map(|row| (row >> 32) as u32).collect();
        let [rows_file, filter_file] = key.files();
        write_table(&build.join(rows_file), &rows)?;
        write_table(&build.join(filter_file), &filter::of(&hashes))?;
    }
    Ok(())
}

/// For each kind of key its table, and the filter of its hashes.
pub(super) struct Keys(Vec<[OwnedBytes; 2]>);

impl Keys {
    pub fn open(directory: &MmapDirectory) -> tantivy::Result<Keys> {
        let map = |file: String| -> tantivy::Result<_> { Ok(directory.open_read(file.as_ref())?.read_bytes()?) };
        let open = |key: &Key| {
            let [rows, filter] = key.files().map(map);
            Ok([rows?, filter?])
        };
        Key::VARIANTS.iter().map(open).collect::<Result<_, _>>().map(Keys)
    }

    pub fn items(&self, key: Key, hash: u32) -> impl Iterator<Item = ItemNo> {
        let [rows, filter] = &self.0[key as usize];
        let rows: &[u64] = if filter::may_have(table(filter), hash) { table(rows) } else { &[] };
        let from = &rows[rows.partition_point(|row| row >> 32 < hash.into())..];
        from.iter().take_while(move |row| *row >> 32 == u64::from(hash)).map(|row| *row as ItemNo)
    }
}
