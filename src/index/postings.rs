//! The inverted index, in tantivy. It is one segment whose document numbers are item numbers, so no result depends on
//! how many threads built it.

use super::{
    entries::Entries,
    entry::{Entry, ItemNo},
    filter,
    home::{TABLE_SUFFIX, TEXT},
    table, terms,
};
use rayon::prelude::*;
use std::{cell::RefCell, path::Path, sync::Arc};
use tantivy::{
    Directory, InvertedIndexReader, Segment, SegmentReader, TantivyDocument,
    directory::{MmapDirectory, OwnedBytes},
    index::SegmentComponent,
    postings::{BlockSegmentPostings, InvertedIndexSerializer, TermInfo},
    schema::{Field, NumericOptions, Schema},
};

/// A field of the inverted index. Its terms are hashes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::IntoStaticStr, strum::VariantArray)]
#[strum(serialize_all = "lowercase")]
pub(super) enum TermField {
    Gram,
    Word,
}

impl TermField {
    const ALL: &[TermField] = <TermField as strum::VariantArray>::VARIANTS;

    fn filter_file(self) -> String {
        format!("{}-filter{TABLE_SUFFIX}", <&str>::from(self))
    }

    fn field(self) -> Field {
        Field::from_field_id(self as u32)
    }

    fn each_term(self, entry: Entry, add: impl FnMut(u32)) {
        match self {
            TermField::Gram => terms::grams(entry.title()).for_each(add),
            TermField::Word => terms::words(entry.title()).for_each(add),
        }
    }
}

/// Each term in the upper half of a number with an item that has it in the lower, in order. They come in runs, each for
/// one range of terms and small enough to be sorted within the cache.
pub(super) fn sorted(entries: &Entries, each_term: impl Fn(Entry, &mut dyn FnMut(u32)) + Sync) -> Vec<Vec<u64>> {
    const RUNS: usize = 256;
    let add_item = |mut runs: Vec<Vec<u64>>, item: usize| {
        each_term(entries.get(item), &mut |term| runs[term as usize >> 24].push(u64::from(term) << 32 | item as u64));
        runs
    };
    let share = entries.len().div_ceil(rayon::current_num_threads());
    let parts: Vec<_> =
        (0..entries.len()).into_par_iter().fold_chunks(share, || vec![Vec::new(); RUNS], add_item).collect();
    let mut runs: Vec<Vec<Vec<u64>>> = vec![Vec::new(); RUNS];
    for part in parts {
        runs.iter_mut().zip(part).for_each(|(pieces, piece)| pieces.push(piece));
    }
    let sort = |pieces: Vec<Vec<u64>>| {
        // The items are in order already, and stay so.
        let mut run = pieces.concat();
        radsort::sort_by_key(&mut run, |posting| (posting >> 32) as u32);
        run.dedup();
        run
    };
    runs.into_par_iter().map(sort).collect()
}

fn term_bytes(term: u32) -> [u8; 8] {
    u64::from(term).to_be_bytes()
}

/// Sorting all postings at once and serializing them is three times as fast as tantivy's writer, which has to
/// collect them document by document.
pub(super) fn write(build: &Path, entries: &Entries) -> tantivy::Result<()> {
    let mut serializer = InvertedIndexSerializer::open(&segment_without_postings(&build.join(TEXT), entries.len())?)?;
    for field in TermField::ALL {
        let postings = sorted(entries, |entry, add| field.each_term(entry, add));
        let mut terms = Vec::new();
        let mut writer =
            serializer.new_field(field.field(), postings.iter().map(|run| run.len() as u64).sum(), None)?;
        for of_term in postings.iter().flat_map(|run| run.chunk_by(|a, b| a >> 32 == b >> 32)) {
            let term = (of_term[0] >> 32) as u32;
            terms.push(term);
            writer.new_term(&term_bytes(term), of_term.len() as u32, false)?;
            of_term.iter().for_each(|posting| writer.write_doc(*posting as ItemNo, 1, &[]));
            writer.close_term()?;
        }
        writer.close()?;
        super::write_table(&build.join(field.filter_file()), &filter::of(&terms))?;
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
    Ok(index.searchable_segments()?.pop().ok_or_else(|| std::io::Error::other("it has no segment"))?)
}

/// A term that the index has.
#[derive(Clone, Copy, Debug)]
pub(super) struct Term {
    pub field: TermField,
    pub id: u32,
    /// How many items have it.
    pub items: u32,
    /// Where its postings lie.
    start: u32,
    len: u32,
}

/// For each field its reader, and the filter of its terms.
pub(super) struct Postings(Vec<(Arc<InvertedIndexReader>, OwnedBytes)>);

impl Postings {
    pub fn open(build: &Path, directory: &MmapDirectory) -> tantivy::Result<Postings> {
        let segment = SegmentReader::open(&only_segment(&tantivy::Index::open_in_dir(build.join(TEXT))?)?)?;
        let open = |field: &TermField| {
            Ok((
                segment.inverted_index(field.field())?,
                directory.open_read(field.filter_file().as_ref())?.read_bytes()?,
            ))
        };
        TermField::ALL.iter().map(open).collect::<Result<_, _>>().map(Postings)
    }

    pub fn find(&self, field: TermField, id: u32) -> Option<Term> {
        let (reader, filter) = &self.0[field as usize];
        if !filter::may_have(table(filter), id) {
            return None;
        }
        let info = reader.terms().get(term_bytes(id)).ok()??;
        let [start, len] = [info.postings_range.start, info.postings_range.len()].map(u32::try_from);
        Some(Term { field, id, items: info.doc_freq, start: start.ok()?, len: len.ok()? })
    }

    /// Hands over a term's items block by block, in order, until `take` returns false. That reads no other term.
    pub fn read(&self, term: &Term, mut take: impl FnMut(&[ItemNo]) -> bool) {
        thread_local! {
            // Making a cursor costs more than reading most postings.
            static CURSOR: RefCell<BlockSegmentPostings> = RefCell::new(BlockSegmentPostings::empty());
        }
        let postings_range = term.start as usize..term.start as usize + term.len as usize;
        let info = TermInfo { doc_freq: term.items, postings_range, positions_range: 0..0 };
        CURSOR.with_borrow_mut(|blocks| {
            if self.0[term.field as usize].0.reset_block_postings_from_terminfo(&info, blocks).is_ok() {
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
        let record = |at: usize| Record::named(name(at));
        let (index, home) = Index::temporary(1000, &record).unwrap();
        let build = home.path().join(&index.manifest.build);
        for field in [TermField::Gram, TermField::Word] {
            let mut expected = std::collections::BTreeMap::<u32, Vec<ItemNo>>::new();
            for item in index.all() {
                field.each_term(index.entry(item), |term| expected.entry(term).or_default().push(item));
            }
            let searcher = tantivy::Index::open_in_dir(build.join(TEXT)).unwrap().reader().unwrap().searcher();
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
