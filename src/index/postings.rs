//! The inverted index, in tantivy. Each part is one segment whose document numbers are item numbers, so the
//! parts can be built side by side and no result depends on how many threads built them.

use super::{
    entry::{Entry, ItemNo},
    terms,
};
use crate::product::{Gtin, fold_sku};
use std::{path::Path, sync::Arc};
use tantivy::{
    InvertedIndexReader, SegmentReader, TantivyDocument,
    directory::MmapDirectory,
    postings::TermInfo,
    schema::{Field, IndexRecordOption, NumericOptions, Schema},
};
use xxhash_rust::xxh3::xxh3_64;

pub(super) const PARTS: [&str; 3] = ["grams", "words", "keys"];

/// A field of the inverted index. Its terms are hashes, and callers check what an exact key finds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::IntoStaticStr, strum::VariantArray)]
#[strum(serialize_all = "lowercase")]
pub(super) enum TermField {
    Gram,
    Word,
    Title,
    Sku,
    Barcode,
}

impl TermField {
    const ALL: &[TermField] = <TermField as strum::VariantArray>::VARIANTS;

    fn part(self) -> &'static str {
        PARTS[(self as usize).min(PARTS.len() - 1)]
    }

    fn field(self) -> Field {
        Field::from_field_id(self as u32)
    }

    fn add_terms(self, entry: Entry, document: &mut TantivyDocument) {
        let mut add = |term: u64| document.add_u64(self.field(), term);
        match self {
            TermField::Gram => terms::grams(entry.title()).map(u64::from).for_each(add),
            TermField::Word => terms::words(entry.title()).map(u64::from).for_each(add),
            TermField::Title => add(title_term(entry.title().name_key)),
            TermField::Sku => sku_term(entry.item().sku).into_iter().for_each(add),
            TermField::Barcode => entry.item().gtins().into_iter().map(Gtin::number).for_each(add),
        }
    }
}

pub(super) fn title_term(name_key: u64) -> u64 {
    name_key >> 32
}

pub(super) fn sku_term(sku: &str) -> Option<u64> {
    Some(fold_sku(sku)).filter(|sku| !sku.is_empty()).map(|sku| xxh3_64(sku.as_bytes()) >> 32)
}

fn schema() -> Schema {
    let mut schema = Schema::builder();
    for field in TermField::ALL {
        // Without field norms: the sketches hold each item's length.
        schema.add_u64_field(field.into(), NumericOptions::default().set_indexed());
    }
    schema.build()
}

pub(super) fn write_part<'a>(
    build: &Path,
    part: &str,
    entries: impl ExactSizeIterator<Item = Entry<'a>>,
) -> tantivy::Result<()> {
    std::fs::create_dir(build.join(part))?;
    let directory = MmapDirectory::open(build.join(part))?;
    // The budget only sizes the first table of terms; a single segment grows as it must.
    let budget = (entries.len() * 100).max(1 << 20);
    let mut writer = tantivy::Index::builder().schema(schema()).single_segment_index_writer(directory, budget)?;
    let fields: Vec<TermField> = TermField::ALL.iter().copied().filter(|field| field.part() == part).collect();
    for entry in entries {
        let mut document = TantivyDocument::default();
        fields.iter().for_each(|field| field.add_terms(entry, &mut document));
        writer.add_document(document)?;
    }
    writer.finalize().map(drop)
}

pub(super) struct Postings(Vec<Arc<InvertedIndexReader>>);

impl Postings {
    pub fn open(build: &Path) -> tantivy::Result<Postings> {
        let open = |field: &TermField| {
            let segments = tantivy::Index::open_in_dir(build.join(field.part()))?.searchable_segments()?;
            let segment = segments.first().ok_or_else(|| std::io::Error::other("a part has no segment"))?;
            SegmentReader::open(segment)?.inverted_index(field.field())
        };
        TermField::ALL.iter().map(open).collect::<Result<_, _>>().map(Postings)
    }

    pub fn find(&self, field: TermField, term: u64) -> Option<TermInfo> {
        self.0[field as usize].terms().get(term.to_be_bytes()).ok()?
    }

    /// Hands over a term's items block by block, in order, until `take` returns false.
    pub fn read(&self, field: TermField, info: &TermInfo, mut take: impl FnMut(&[ItemNo]) -> bool) {
        let Ok(mut blocks) = self.0[field as usize].read_block_postings_from_terminfo(info, IndexRecordOption::Basic)
        else {
            return;
        };
        while !blocks.docs().is_empty() && take(blocks.docs()) {
            blocks.advance();
        }
    }
}
