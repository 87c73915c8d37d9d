//! The catalog on disk, and the candidates that it gives for a row. A cache: it can always be built again.

mod accumulator;
mod build;
mod checksum;
mod entries;
mod entry;
mod filter;
mod home;
mod keys;
mod postings;
mod search;
mod spellings;
mod terms;
mod thorough;
mod tuning;
mod usage;
mod vocabulary;

pub(crate) use accumulator::Accumulator;
pub use build::IndexChanges;
pub(crate) use entries::Catalog;
pub use entry::Item;
pub(crate) use entry::ItemNo;
pub(crate) use search::{Hit, Hits};
pub(crate) use vocabulary::Vocabulary;

use crate::{
    error::{Error, Fix, Result},
    product::{
        Gtin, Record, fold_sku,
        title::{TitleRef, Token},
        without_fillers,
    },
};
use build::{IdRow, id_hash};
use entry::Entry;
use home::Manifest;
use keys::{Key, Keys};
use postings::{Postings, Term, TermField};
use smallvec::SmallVec;
use std::{fs::File, io::Write, path::Path};
use tantivy::{
    Directory, HasLen,
    directory::{MmapDirectory, OwnedBytes},
};
use terms::Sketch;

/// The first few items that share a key: enough to show a tie, however many there are.
pub(crate) type Items = SmallVec<ItemNo, 4>;
const MOST_SHARING_A_KEY: usize = 32;

/// An open index. It keeps reading the build that it opened, even while another process replaces it.
pub struct Index {
    manifest: Manifest,
    postings: Postings,
    keys: Keys,
    entries: OwnedBytes,
    offsets: OwnedBytes,
    sketches: OwnedBytes,
    ids: OwnedBytes,
    telling: OwnedBytes,
    spellings: OwnedBytes,
}

impl Index {
    /// Indexes `items` in the folder `home`, in place of what it held, and opens the result.
    pub fn create(home: impl AsRef<Path>, items: &[Record]) -> Result<Index> {
        let items = without_fillers(items);
        Index::build(
            home.as_ref(),
            &Catalog {
                len: items.len(),
                record: &|at| items[at].clone(),
                fingerprint: String::new(),
                origin: String::new(),
            },
            true,
        )?;
        Index::open(home)
    }

    /// An index of records that are not the catalog. It lasts as long as the folder that comes with it.
    pub(crate) fn temporary(
        len: usize,
        record: &(dyn Fn(usize) -> Record + Sync),
    ) -> Result<(Index, tempfile::TempDir)> {
        let folder = tempfile::tempdir().map_err(|error| Error::unwritable(&std::env::temp_dir(), error))?;
        Index::build(folder.path(), &Catalog { len, record, fingerprint: String::new(), origin: String::new() }, true)?;
        Ok((Index::open(&folder)?, folder))
    }

    pub(crate) fn build(home: &Path, catalog: &Catalog, may_shrink: bool) -> Result<IndexChanges> {
        build::build(home, catalog, may_shrink)
    }

    /// Opens the index in the folder `home`.
    pub fn open(home: impl AsRef<Path>) -> Result<Index> {
        let home = home.as_ref();
        loop {
            let manifest =
                Manifest::read(home)?.ok_or_else(|| Error::file(home, "there is no index here", Fix::IndexCatalog))?;
            if manifest.version != home::version() {
                return Err(Error::file(home, "the index was built by another version of skumatch", Fix::IndexCatalog));
            }
            match Index::open_build(&home.join(&manifest.build), manifest.clone()) {
                Ok(index) => return Ok(index),
                // A newer build replaced this one while it was being opened.
                Err(_) if Manifest::read(home)?.is_some_and(|now| now != manifest) => {}
                Err(error) => {
                    return Err(Error::file(home, format!("the index is damaged ({error})"), Fix::IndexCatalog));
                }
            }
        }
    }

    fn open_build(folder: &Path, manifest: Manifest) -> tantivy::Result<Index> {
        manifest.checksums.iter().try_for_each(|checksum| checksum.verify(folder))?;
        let directory = MmapDirectory::open(folder)?;
        let map = |name: &str, length: Option<usize>| -> tantivy::Result<OwnedBytes> {
            let file = directory.open_read(Path::new(name))?;
            if length.is_some_and(|length| length != file.len()) {
                return Err(std::io::Error::other(format!("{name} has the wrong size")).into());
            }
            Ok(file.read_bytes()?)
        };
        let offsets = map(home::OFFSETS, Some(manifest.items.saturating_add(1).saturating_mul(size_of::<u32>())))?;
        Ok(Index {
            entries: map(home::ENTRIES, table::<u32>(&offsets).last().map(|end| *end as usize * Entry::UNIT))?,
            offsets,
            sketches: map(home::SKETCHES, Some(manifest.items * size_of::<Sketch>()))?,
            ids: map(home::IDS, Some(manifest.items * size_of::<IdRow>()))?,
            telling: map(home::TELLING, None)?,
            spellings: map(home::SPELLINGS, None)?,
            postings: Postings::open(folder, &directory)?,
            keys: Keys::open(&directory)?,
            manifest,
        })
    }

    /// The number of items.
    #[expect(clippy::len_without_is_empty, reason = "an index always has items")]
    pub fn len(&self) -> usize {
        self.manifest.items
    }

    pub(crate) fn fingerprint(&self) -> &str {
        &self.manifest.fingerprint
    }

    /// Differs between any two builds.
    pub(crate) fn build_id(&self) -> &str {
        &self.manifest.build
    }

    /// What the last build in `home` was told of its catalog, even if that build is damaged or outdated.
    pub(crate) fn origin(home: &Path) -> Option<String> {
        Some(Manifest::read(home).ok()??.origin)
    }

    /// Notes that the catalog of the current build is now in another place.
    pub(crate) fn set_origin(home: &Path, origin: String) -> Result<()> {
        if Index::origin(home).is_some_and(|known| known != origin) {
            let builder = home::Builder::wait_for_turn(home).map_err(|error| Error::unwritable(home, error))?;
            let manifest = Manifest::read(home)?.map(|manifest| Manifest { origin, ..manifest });
            manifest
                .iter()
                .try_for_each(|manifest| builder.publish(manifest))
                .map_err(|error| Error::unwritable(home, error))?;
        }
        Ok(())
    }

    pub(crate) fn manifest_file(home: &Path) -> std::path::PathBuf {
        home.join(home::MANIFEST)
    }

    /// Whether `home` still names the build that this index reads.
    pub(crate) fn is_current(&self, home: &Path) -> bool {
        Manifest::read(home).is_ok_and(|now| now.as_ref() == Some(&self.manifest))
    }

    /// The item with this id.
    pub fn get(&self, id: &str) -> Option<Item<'_>> {
        self.with_id(id).map(|item| self.item(item))
    }

    pub(crate) fn all(&self) -> std::ops::Range<ItemNo> {
        0..self.len() as ItemNo
    }

    pub(crate) fn item(&self, item: ItemNo) -> Item<'_> {
        self.entry(item).item()
    }

    pub(crate) fn title(&self, item: ItemNo) -> TitleRef<'_> {
        self.entry(item).title()
    }

    pub(crate) fn tokens(&self, item: ItemNo) -> &[Token] {
        self.entry(item).tokens()
    }

    /// Starts to load the entries of these items, so that their cache misses overlap.
    pub(crate) fn prefetch(&self, items: impl Iterator<Item = ItemNo>) {
        for start in items.filter_map(|item| table::<u32>(&self.offsets).get(item as usize)) {
            [0, 64, 128, 192]
                .into_iter()
                .for_each(|ahead| prefetch(&self.entries, *start as usize * Entry::UNIT + ahead));
        }
    }

    /// The item's price, or zero.
    pub(crate) fn price(&self, item: ItemNo) -> f32 {
        self.entry(item).price()
    }

    pub(crate) fn with_id(&self, id: &str) -> Option<ItemNo> {
        let (rows, hash) = (self.id_rows(), id_hash(id));
        let same_hash = rows[rows.partition_point(|row| row.id < hash)..].iter().take_while(|row| row.id == hash);
        same_hash.map(|row| row.item).find(|item| self.item(*item).id == id)
    }

    pub(crate) fn with_sku(&self, sku: &str) -> Items {
        self.with_key(Key::Sku, keys::sku_hash(sku), |item| fold_sku(self.item(item).sku) == fold_sku(sku))
    }

    pub(crate) fn with_barcodes(&self, gtins: &[Gtin]) -> Items {
        let mut items: Items = gtins
            .iter()
            .flat_map(|gtin| {
                self.with_key(Key::Barcode, Some(keys::barcode_hash(*gtin)), |item| {
                    self.item(item).gtins().contains(gtin)
                })
            })
            .collect();
        items.sort_unstable();
        items.dedup();
        items
    }

    pub(crate) fn with_name(&self, name_key: u64) -> Items {
        self.with_key(Key::Title, (name_key != 0).then(|| keys::title_hash(name_key)), |item| {
            self.title(item).name_key == name_key
        })
    }

    /// Whether any item has the word.
    pub(crate) fn has_word(&self, id: u32) -> bool {
        self.postings.find(TermField::Word, id).is_some()
    }

    fn with_key(&self, key: Key, hash: Option<u32>, has_key: impl Fn(ItemNo) -> bool) -> Items {
        let Some(hash) = hash else { return Items::new() };
        self.keys.items(key, hash).filter(|item| has_key(*item)).take(MOST_SHARING_A_KEY).collect()
    }

    fn entry(&self, item: ItemNo) -> Entry<'_> {
        match table::<u32>(&self.offsets).get(item as usize..) {
            Some(&[start, end, ..]) => {
                Entry(self.entries.get(start as usize * Entry::UNIT..end as usize * Entry::UNIT).unwrap_or_default())
            }
            _ => Entry(&[]),
        }
    }

    fn term(&self, field: TermField, id: u32) -> Option<Term> {
        self.postings.find(field, id)
    }

    fn telling(&self, id: u32) -> u8 {
        let rows = table::<[u32; 2]>(&self.telling);
        rows.binary_search_by_key(&id, |row| row[0]).map_or(0, |at| rows[at][1] as u8)
    }

    fn sketches(&self) -> &[Sketch] {
        table(&self.sketches)
    }

    fn id_rows(&self) -> &[IdRow] {
        table(&self.ids)
    }
}

/// Asks the processor to load an element that will soon be read.
#[inline(always)]
fn prefetch<T>(elements: &[T], at: usize) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: a prefetch reads nothing and cannot fault, whatever its address, and every x86-64 has it.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(elements.as_ptr().wrapping_add(at).cast());
    }
    #[cfg(not(target_arch = "x86_64"))]
    std::hint::black_box(elements.get(at));
}

fn write_table<T: bytemuck::Pod>(path: &Path, rows: &[T]) -> std::io::Result<()> {
    let mut file = File::create(path)?;
    file.write_all(bytemuck::cast_slice(rows))?;
    file.sync_all()
}

fn table<T: bytemuck::Pod>(bytes: &[u8]) -> &[T] {
    bytemuck::try_cast_slice(bytes).unwrap_or_default()
}
