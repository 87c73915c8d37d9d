//! BM25 retrieval that reads the rarest terms first and stops once the rest cannot change the answer.

use super::{
    Index, ItemNo, Vocabulary,
    postings::TermField,
    terms::{self, Sketch},
    vocabulary::Term,
};
use crate::product::title::TitleRef;
use smallvec::SmallVec;
use std::borrow::Cow;

const MOST_HITS: usize = 12;
/// Postings that are read even when the answer looks settled: they cost little and bring the near misses.
const FREE_POSTINGS: usize = 100;
/// The most postings read for one row.
const BUDGET: usize = 2500;
/// The search goes on while an item not yet seen could reach this share of the best score.
const DOUBT: f32 = 0.75;
/// Weights beside that of a whole word.
const EDGE_WEIGHT: f32 = 0.2;
const LONE_EDGE_WEIGHT: f32 = 0.5;
const JOIN_WEIGHT: f32 = 0.6;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Hit {
    pub item: ItemNo,
    /// The BM25 score, as a share of that of an item of mean length with all of the row's terms.
    pub score: f32,
}

pub(crate) type Hits = SmallVec<[Hit; MOST_HITS + 1]>;

struct Clause<'a> {
    term: Cow<'a, Term>,
    weight: f32,
}

impl Index {
    /// The items most like a title of the vocabulary's feed, best first.
    pub(crate) fn search(&self, title: TitleRef, vocabulary: &Vocabulary) -> Hits {
        let clauses = self.clauses(title, vocabulary);
        let total: f32 = clauses.iter().map(|clause| clause.weight).sum();
        let probes: SmallVec<[_; 32]> =
            clauses.iter().map(|clause| (Sketch::place(clause.term.id), clause.weight / total)).collect();
        let (mut hits, mut read, mut unread_weight) = (Hits::new(), 0, 1.0);
        for clause in &clauses {
            let wanted = read + clause.term.info.doc_freq as usize;
            let best = hits.first().map_or(0.0, |hit| hit.score);
            if wanted > FREE_POSTINGS && unread_weight < DOUBT * best || read >= BUDGET {
                break;
            }
            self.postings.read(clause.term.field, &clause.term.info, |items| {
                score_block(self.sketches(), items, &probes, &mut hits);
                read += items.len();
                read < BUDGET
            });
            unread_weight -= clause.weight / total;
        }
        hits
    }

    /// The title's terms that the index has, rarest first.
    fn clauses<'a>(&self, title: TitleRef, vocabulary: &'a Vocabulary) -> SmallVec<[Clause<'a>; 32]> {
        let mut clauses = SmallVec::<[Clause; 32]>::new();
        let mut add = |term: Cow<'a, Term>, share: f32| {
            let items = term.info.doc_freq as f32;
            let idf = (1.0 + (self.len() as f32 - items + 0.5) / (items + 0.5)).ln();
            clauses.push(Clause { term, weight: share * idf });
        };
        for word in title.tokens.iter().filter_map(|token| vocabulary.word(token.id)) {
            let [whole, parts @ ..] = &word.terms;
            let items = whole.as_ref().map_or(0, |term| term.info.doc_freq);
            // A part that no other word has adds nothing to its word.
            for (at, part) in parts.iter().flatten().enumerate().filter(|(_, part)| part.info.doc_freq > items) {
                match items {
                    0 => add(Cow::Borrowed(part), LONE_EDGE_WEIGHT),
                    _ if at == 0 || items <= 2 => add(Cow::Borrowed(part), EDGE_WEIGHT),
                    _ => {}
                }
            }
            whole.iter().for_each(|term| add(Cow::Borrowed(term), 1.0));
        }
        terms::joins(title)
            .filter_map(|join| self.term(TermField::Gram, join))
            .for_each(|term| add(Cow::Owned(term), JOIN_WEIGHT));
        clauses.sort_unstable_by(|a, b| {
            (a.term.info.doc_freq, a.term.id)
                .cmp(&(b.term.info.doc_freq, b.term.id))
                .then(b.weight.total_cmp(&a.weight))
        });
        clauses.dedup_by_key(|clause| clause.term.id);
        clauses
    }
}

/// Scores items by their sketches. Lane by lane, so that each term is one pass that the compiler vectorizes.
fn score_block(sketches: &[Sketch], items: &[ItemNo], probes: &[((usize, u32), f32)], hits: &mut Hits) {
    const STEP: usize = 16;
    for items in items.chunks(STEP) {
        let (mut lanes, mut factors, mut scores) = ([[0; STEP]; Sketch::LANES], [0.0; STEP], [0.0_f32; STEP]);
        for (at, sketch) in items.iter().filter_map(|item| sketches.get(*item as usize)).enumerate().take(STEP) {
            lanes.iter_mut().zip(sketch.lanes).for_each(|(lane, bits)| lane[at] = bits);
            factors[at] = sketch.length_factor;
        }
        for &((lane, bits), weight) in probes {
            for (score, word) in scores.iter_mut().zip(&lanes[lane]) {
                *score += if word & bits == bits { weight } else { 0.0 };
            }
        }
        let mut least = hits.get(MOST_HITS - 1).map_or(0.0, |hit| hit.score);
        for ((&item, score), factor) in items.iter().zip(scores).zip(factors) {
            let score = score * factor;
            if score > least && hits.iter().all(|hit| hit.item != item) {
                hits.insert(hits.partition_point(|hit| hit.score >= score), Hit { item, score });
                hits.truncate(MOST_HITS);
                least = hits.get(MOST_HITS - 1).map_or(0.0, |hit| hit.score);
            }
        }
    }
}
