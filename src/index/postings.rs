//! The inverted index, in tantivy. Each part is one segment whose document numbers are item numbers, so the
//! parts can be built side by side and no result depends on how many threads built them.

use super::{
    entries::Entries,
    entry::{Entry, ItemNo},
    terms,
};
use crate::product::{Gtin, fold_sku, title::text_id};
use rayon::prelude::*;
use std::{cell::RefCell, path::Path, sync::Arc};
use tantivy::{
    Directory, InvertedIndexReader, Segment, SegmentReader, TantivyDocument,
    directory::MmapDirectory,
    index::SegmentComponent,
    postings::{BlockSegmentPostings, InvertedIndexSerializer, TermInfo},
    schema::{Field, NumericOptions, Schema},
};

pub(super) const PARTS: [&str; 2] = ["keys", "text"];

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
        PARTS[usize::from(matches!(self, TermField::Gram | TermField::Word))]
    }

    fn field(self) -> Field {
        Field::from_field_id(self as u32)
    }

    /// Each term in the upper half of a number with an item that has it in the lower. They come in runs, each for one
    /// range of terms and small enough to be sorted within the cache.
    fn postings(self, entries: &Entries) -> Vec<Vec<u64>> {
        const RUNS: usize = 256;
        let add_item = |mut runs: Vec<Vec<u64>>, item: usize| {
            self.each_term(entries.get(item), |term| {
                runs[term as usize >> 24].push(u64::from(term) << 32 | item as u64)
            });
            runs
        };
        let share = entries.len().div_ceil(rayon::current_num_threads());
        let parts: Vec<_> =
            (0..entries.len()).into_par_iter().fold_chunks(share, || vec![Vec::new(); RUNS], add_item).collect();
        let mut runs: Vec<Vec<Vec<u64>>> = vec![Vec::new(); RUNS];
        for part in parts {
            runs.iter_mut().zip(part).for_each(|(pieces, piece)| pieces.push(piece));
        }
        runs.into_par_iter().map(|pieces| sorted(&pieces)).collect()
    }

    fn each_term(self, entry: Entry, mut add: impl FnMut(u32)) {
        match self {
            TermField::Gram => terms::grams(entry.title()).for_each(add),
            TermField::Word => terms::words(entry.title()).for_each(add),
            TermField::Title => add(title_term(entry.title().name_key)),
            TermField::Sku => sku_term(entry.unnamed().sku).into_iter().for_each(add),
            TermField::Barcode => entry.unnamed().gtins().into_iter().map(barcode_term).for_each(add),
        }
    }
}

/// Sorts one run by the lower 24 bits of its terms, a byte at a time. The items are in order already, and stay so.
fn sorted(pieces: &[Vec<u64>]) -> Vec<u64> {
    let mut from = pieces.concat();
    let mut to = vec![0; from.len()];
    for shift in [32, 40, 48] {
        let byte = |posting: u64| usize::from((posting >> shift) as u8);
        let mut places = [0; 256];
        from.iter().for_each(|posting| places[byte(*posting)] += 1);
        places.iter_mut().fold(0, |start, place| start + std::mem::replace(place, start));
        for &posting in &from {
            to[places[byte(posting)]] = posting;
            places[byte(posting)] += 1;
        }
        (from, to) = (to, from);
    }
    from.dedup();
    from
}

pub(super) fn title_term(name_key: u64) -> u32 {
    name_key as u32
}

pub(super) fn sku_term(sku: &str) -> Option<u32> {
    Some(fold_sku(sku)).filter(|sku| !sku.is_empty()).map(|sku| text_id(sku.as_bytes()))
}

pub(super) fn barcode_term(gtin: Gtin) -> u32 {
    text_id(&gtin.number().to_le_bytes())
}

fn term_bytes(term: u32) -> [u8; 8] {
    u64::from(term).to_be_bytes()
}

/// Sorting all postings at once and serializing them is three times as fast as tantivy's writer, which has to
/// collect them document by document.
pub(super) fn write_part(build: &Path, part: &str, entries: &Entries) -> tantivy::Result<()> {
    let mut serializer = InvertedIndexSerializer::open(&segment_without_postings(&build.join(part), entries.len())?)?;
    for field in TermField::ALL.iter().filter(|field| field.part() == part) {
        let postings = field.postings(entries);
        let mut writer =
            serializer.new_field(field.field(), postings.iter().map(|run| run.len() as u64).sum(), None)?;
        for of_term in postings.iter().flat_map(|run| run.chunk_by(|a, b| a >> 32 == b >> 32)) {
            writer.new_term(&term_bytes((of_term[0] >> 32) as u32), of_term.len() as u32, false)?;
            of_term.iter().for_each(|posting| writer.write_doc(*posting as ItemNo, 1, &[]));
            writer.close_term()?;
        }
        writer.close()?;
    }
    Ok(serializer.close()?)
}

fn segment_without_postings(folder: &Path, documents: usize) -> tantivy::Result<Segment> {
    let mut schema = Schema::builder();
    for field in TermField::ALL {
        // Without field norms: the sketches hold each item's length.
        schema.add_u64_field(field.into(), NumericOptions::default().set_indexed());
    }
    std::fs::create_dir(folder)?;
    let mut writer = tantivy::Index::builder()
        .schema(schema.build())
        .single_segment_index_writer(MmapDirectory::open(folder)?, 1 << 20)?;
    (0..documents).try_for_each(|_| writer.add_document(TantivyDocument::with_capacity(0)))?;
    let segment = only_segment(&writer.finalize()?)?;
    for component in [SegmentComponent::Terms, SegmentComponent::Postings, SegmentComponent::Positions] {
        segment.index().directory().delete(&segment.relative_path(component)).map_err(std::io::Error::other)?;
    }
    Ok(segment)
}

fn only_segment(index: &tantivy::Index) -> tantivy::Result<Segment> {
    Ok(index.searchable_segments()?.pop().ok_or_else(|| std::io::Error::other("a part has no segment"))?)
}

/// A term that the index has.
#[derive(Clone, Copy, Debug)]
pub(super) struct Term {
    pub field: TermField,
    pub id: u32,
    /// How many items have it.
    pub items: u32,
    /// Where its postings lie.
    start: usize,
    len: u32,
}

pub(super) struct Postings(Vec<Arc<InvertedIndexReader>>);

impl Postings {
    pub fn open(build: &Path) -> tantivy::Result<Postings> {
        let open = |field: &TermField| {
            SegmentReader::open(&only_segment(&tantivy::Index::open_in_dir(build.join(field.part()))?)?)?
                .inverted_index(field.field())
        };
        TermField::ALL.iter().map(open).collect::<Result<_, _>>().map(Postings)
    }

    pub fn find(&self, field: TermField, id: u32) -> Option<Term> {
        let info = self.0[field as usize].terms().get(term_bytes(id)).ok()??;
        let (start, len) = (info.postings_range.start, u32::try_from(info.postings_range.len()).ok()?);
        Some(Term { field, id, items: info.doc_freq, start, len })
    }

    /// Hands over a term's items block by block, in order, until `take` returns false. That reads no other term.
    pub fn read(&self, term: &Term, mut take: impl FnMut(&[ItemNo]) -> bool) {
        thread_local! {
            // Making a cursor costs more than reading most postings.
            static CURSOR: RefCell<BlockSegmentPostings> = RefCell::new(BlockSegmentPostings::empty());
        }
        let postings_range = term.start..term.start + term.len as usize;
        let info = TermInfo { doc_freq: term.items, postings_range, positions_range: 0..0 };
        CURSOR.with_borrow_mut(|blocks| {
            if self.0[term.field as usize].reset_block_postings_from_terminfo(&info, blocks).is_ok() {
                while !blocks.docs().is_empty() && take(blocks.docs()) {
                    blocks.advance();
                }
            }
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{index::Index, product::Record};
    use tantivy::{collector::DocSetCollector, query::TermQuery, schema::IndexRecordOption};

    #[test]
    fn the_postings_are_what_tantivys_own_queries_find() {
        // Lists of one item, of less than a block, and of several blocks.
        let name = |at: usize| format!("lantern model{} batch{} {at}", at % 3, at % 40);
        let record = |at: usize| Record { sku: format!("L{}", at % 500), ..Record::named(name(at)) };
        let (index, home) = Index::temporary(1000, &record).unwrap();
        let build = home.path().join(&index.manifest.build);
        for field in [TermField::Gram, TermField::Word, TermField::Title, TermField::Sku] {
            let mut expected = std::collections::BTreeMap::<u32, Vec<ItemNo>>::new();
            for item in index.all() {
                field.each_term(index.entry(item), |term| expected.entry(term).or_default().push(item));
            }
            let searcher = tantivy::Index::open_in_dir(build.join(field.part())).unwrap().reader().unwrap().searcher();
            assert!(expected.len() >= 40);
            for (term, mut items) in expected {
                items.dedup();
                let query =
                    TermQuery::new(tantivy::Term::from_field_u64(field.field(), term.into()), IndexRecordOption::Basic);
                let mut queried: Vec<ItemNo> =
                    searcher.search(&query, &DocSetCollector).unwrap().iter().map(|found| found.doc_id).collect();
                queried.sort_unstable();
                let mut read = Vec::new();
                index.postings.read(&index.postings.find(field, term).unwrap(), |block| {
                    read.extend(block);
                    true
                });
                assert_eq!((&queried, &read), (&items, &items));
            }
        }
    }
}
