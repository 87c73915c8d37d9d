//! A whole catalog's entries in memory, while an index is built.

use super::{entry::Entry, usage::WordCounts};
use crate::product::{
    Record, make_unique,
    title::{Title, Token},
};
use rayon::prelude::*;
use std::ops::Range;

const CHUNK: usize = 4096;

/// The items to index. Each is made on request, so that a large catalog is never held as records.
pub(crate) struct Catalog<'a> {
    pub len: usize,
    pub record: &'a (dyn Fn(usize) -> Record + Sync),
    /// Names the catalog's content, so that an unchanged one need not be read again.
    pub fingerprint: String,
    /// Kept with the index, so that it can be built again.
    pub origin: String,
}

pub(super) struct Entries {
    chunks: Vec<Chunk>,
    len: usize,
}

struct Chunk {
    /// Whole words, so that tokens are aligned.
    words: Vec<u32>,
    spans: Vec<Range<u32>>,
}

impl Chunk {
    fn of<T>(items: impl Iterator<Item = T>, mut pack: impl FnMut(T, &mut Vec<u8>)) -> Chunk {
        let (mut bytes, mut spans) = (Vec::with_capacity(CHUNK * 256), Vec::with_capacity(CHUNK));
        for item in items {
            let start = bytes.len() as u32;
            pack(item, &mut bytes);
            spans.push(start..bytes.len() as u32);
            bytes.resize(bytes.len().next_multiple_of(4), 0);
        }
        Chunk { words: bytemuck::pod_collect_to_vec(&bytes), spans }
    }
}

fn widen(span: &Range<u32>) -> Range<usize> {
    span.start as usize..span.end as usize
}

impl Entries {
    /// In the order of their titles and then their ids: siblings become neighbours, and nothing depends on the
    /// order of the file.
    pub fn of(catalog: &Catalog) -> Entries {
        let mut ids = vec![String::new(); catalog.len];
        let pack = |(number, ids): (usize, &mut [String])| {
            Chunk::of((number * CHUNK..).zip(ids), |(at, id), bytes| {
                let record = (catalog.record)(at);
                *id = record.natural_id().into_owned();
                Entry::pack(&record, Title::of(&record).view(), bytes);
            })
        };
        let unsorted = Entries { chunks: ids.par_chunks_mut(CHUNK).enumerate().map(pack).collect(), len: catalog.len };
        make_unique(&mut ids, |at| (catalog.record)(at).content());
        // Every later pass reads them in order, which is worth one copy.
        let finish = |order: &[usize]| {
            Chunk::of(order.iter(), |&at, bytes| {
                bytes.extend_from_slice(unsorted.get(at).0);
                unsorted.get(at).pack_id(&ids[at], bytes);
            })
        };
        Entries { chunks: unsorted.order(&ids).par_chunks(CHUNK).map(finish).collect(), len: catalog.len }
    }

    fn order(&self, ids: &[String]) -> Vec<usize> {
        let text = |at| self.get(at).title().text;
        let opening =
            |at| text(at).iter().chain(&[0; 16]).take(16).fold(0_u128, |key, byte| key << 8 | u128::from(*byte));
        let mut keyed: Vec<(u128, usize)> = (0..self.len).into_par_iter().map(|at| (opening(at), at)).collect();
        keyed.par_sort_unstable();
        keyed
            .par_chunk_by_mut(|a, b| a.0 == b.0)
            .for_each(|tied| tied.sort_by_cached_key(|&(_, at)| (text(at), &ids[at])));
        keyed.into_iter().map(|(_, at)| at).collect()
    }

    pub fn len(&self) -> usize {
        self.len
    }

    pub fn get(&self, at: usize) -> Entry<'_> {
        let chunk = &self.chunks[at / CHUNK];
        Entry(&bytemuck::cast_slice(&chunk.words)[widen(&chunk.spans[at % CHUNK])])
    }

    /// All entries, one after another.
    pub fn bytes(&self) -> impl Iterator<Item = &[u8]> {
        self.chunks.iter().map(|chunk| bytemuck::cast_slice(&chunk.words))
    }

    /// Counts the catalog's words, and writes the counts into every token.
    pub fn count_words(&mut self) -> WordCounts {
        let tokens = |at| if at < self.len { self.get(at).tokens() } else { &[] };
        let share = self.len.div_ceil(rayon::current_num_threads());
        let counts = (0..self.len)
            .into_par_iter()
            .fold_chunks(share, WordCounts::default, |word_counts, at| word_counts.count(at, tokens));
        let word_counts = counts.reduce(WordCounts::default, WordCounts::merge);
        self.chunks.par_iter_mut().for_each(|chunk| {
            for span in &chunk.spans {
                let bytes = &mut bytemuck::cast_slice_mut(&mut chunk.words)[widen(span)];
                let tokens = Entry::token_range(bytes);
                bytemuck::cast_slice_mut::<u8, Token>(&mut bytes[tokens])
                    .iter_mut()
                    .for_each(|token| token.usage = word_counts.usage(token.id));
            }
        });
        word_counts
    }
}
