//! The words of one feed, each looked up in the index once.

use super::{
    Index,
    postings::{Term, TermField},
    spellings::Spelling,
    table, terms,
    tuning::terms::{END_SHARE, START_SHARE},
};
use crate::product::title::{Title, TitleRef, Token, Usage};
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use std::sync::OnceLock;

pub(super) struct Word {
    /// The word itself, then its first and its last letters, or the bare number of a quantity.
    pub parts: [Option<Part>; 3],
    spelling: Option<Spelling>,
    /// The catalog's words that it may stand for, each with its rarity. Few rows need them.
    readings: OnceLock<Box<[(Term, f32)]>>,
}

/// One of the terms that a word is searched by.
pub(super) struct Part {
    pub term: Term,
    /// Its weight in BM25, and what share that is of the weight of a whole word that is as rare.
    pub weight: f32,
    pub share: f32,
    pub rarity: f32,
}

impl Word {
    /// Shares a word's weight with its edges. `feed_share` is the share of rows that have it.
    fn weighed(
        [whole, start, end]: [Option<Term>; 3],
        spelling: Option<Spelling>,
        feed_share: f32,
        index: &Index,
    ) -> Word {
        let items = whole.as_ref().map_or(0, |term| term.items);
        // A word on many of this supplier's rows is its own noise, however rare in the catalog.
        let weight = |term: &Term| index.idf((term.items as f32).max(feed_share * index.len() as f32));
        // An edge that no other word has adds nothing.
        let part = |term: Option<Term>, share: f32| {
            term.filter(|term| term.items > items).map(|term| (share * weight(&term), term))
        };
        let (start, end) = (part(start, START_SHARE), part(end, END_SHARE));
        let shared: f32 = [&start, &end].into_iter().flatten().map(|(weight, _)| weight).sum();
        let complete = |(weight, term): (f32, Term)| Part {
            term,
            weight,
            share: weight / index.idf(term.items as f32),
            rarity: index.rarity(&term),
        };
        let whole = whole.map(|term| ((weight(&term) - shared).max(0.1), term));
        Word { parts: [whole, start, end].map(|part| part.map(complete)), spelling, readings: OnceLock::new() }
    }

    pub fn readings(&self, index: &Index) -> &[(Term, f32)] {
        self.readings.get_or_init(|| {
            let ids = self.spelling.map(|word| word.readings(table(&index.spellings))).unwrap_or_default();
            ids.into_iter()
                .filter_map(|id| index.term(TermField::Word, id))
                .map(|term| (term, index.rarity(&term)))
                .collect()
        })
    }
}

/// What a feed and the index together know of a word.
#[derive(Clone, Copy, Default)]
struct Known {
    place: u32,
    rows: u32,
    usage: Usage,
}

pub(crate) struct Vocabulary {
    known: FxHashMap<u32, Known>,
    words: Vec<Word>,
}

impl Vocabulary {
    /// Also writes into each token how the catalog uses it.
    pub fn of(titles: &mut [Title], index: &Index) -> Vocabulary {
        let vocabulary = Vocabulary::of_titles(&titles.iter().map(Title::view).collect::<Vec<_>>(), index);
        let tokens = titles.par_iter_mut().flat_map_iter(|title| &mut title.tokens);
        tokens
            .for_each(|token| token.usage = vocabulary.known.get(&token.id).map(|word| word.usage).unwrap_or_default());
        vocabulary
    }

    /// For titles that know already how the catalog uses their tokens.
    pub fn of_titles(titles: &[TitleRef], index: &Index) -> Vocabulary {
        let mut known: FxHashMap<u32, Known> = FxHashMap::default();
        let mut examples = Vec::new();
        for &title in titles {
            for (at, &token) in title.tokens.iter().enumerate() {
                let word = known.entry(token.id).or_insert_with(|| {
                    examples.push((title, token));
                    Known { place: examples.len() as u32 - 1, ..Known::default() }
                });
                word.rows += u32::from(title.tokens[..at].iter().all(|earlier| earlier.id != token.id));
                // Of several spellings, the same one speaks for all, whatever the order of the rows.
                let example = &mut examples[word.place as usize];
                if title.bytes(token) < example.0.bytes(example.1) {
                    *example = (title, token);
                }
            }
        }
        let look_up = |&(title, token): &(TitleRef, Token)| {
            let bare = terms::bare_number(title, token).and_then(|number| index.term(TermField::Word, number));
            let whole = index.term(TermField::Word, token.id);
            let items = whole
                .as_ref()
                .map_or(if token.kind().is_connective() { index.len() as u32 } else { 0 }, |term| term.items);
            // Only a word that may be misspelt needs its end.
            let [start, end] = terms::edges(title, token);
            let [start, end] =
                [start, if items <= 2 { end } else { None }].map(|edge| index.term(TermField::Gram, edge?));
            (
                Word::weighed(
                    [whole, start.or(bare), end],
                    if items == 0 { Spelling::of(title, token) } else { None },
                    known[&token.id].rows.saturating_sub(2) as f32 / (titles.len() + 100) as f32,
                    index,
                ),
                Usage::new(items, if items > 0 { index.telling(token.id) } else { 0 }),
            )
        };
        let (mut words, mut usages) = (Vec::new(), Vec::new());
        examples.par_iter().map(look_up).unzip_into_vecs(&mut words, &mut usages);
        known.values_mut().for_each(|word| word.usage = usages[word.place as usize]);
        Vocabulary { known, words }
    }

    pub(super) fn word(&self, id: u32) -> Option<&Word> {
        self.words.get(self.known.get(&id)?.place as usize)
    }
}
