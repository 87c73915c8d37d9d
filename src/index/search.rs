//! BM25 retrieval that reads the rarest terms first and stops once the rest cannot change the answer.

use super::{
    Index, ItemNo, Vocabulary,
    postings::TermField,
    terms::{self, Sketch},
    vocabulary::Term,
};
use crate::product::title::{TitleRef, Token};
use smallvec::SmallVec;
use std::borrow::Cow;

const MOST_HITS: usize = 11;
/// Items are scored this many at a time.
const BLOCK: usize = 128;
/// Postings that are read even when the answer looks settled: they cost little and bring the near misses.
const FREE_POSTINGS: usize = 100;
/// Past this many postings, a row is searched on only for an item that could be its match.
const BUDGET: usize = 5000;
/// The least score of such an item.
const MATCH_SCORE: f32 = 0.8;

/// Titles name the product first and describe it after, so each word counts this much less than the one before.
const LATE_WORD_DISCOUNT: f32 = 0.02;
/// The parts of a join count already.
const JOIN_WEIGHT: f32 = 0.35;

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
    ///
    /// The search goes on while an item not yet seen could reach `share` of the best score.
    pub(crate) fn search(&self, title: TitleRef, vocabulary: &Vocabulary, share: f32) -> Hits {
        let clauses = self.clauses(title, vocabulary);
        let total: f32 = clauses.iter().map(|clause| clause.weight).sum();
        let probes: SmallVec<[_; 32]> =
            clauses.iter().map(|clause| (Sketch::place(clause.term.id), clause.weight / total)).collect();
        let (mut hits, mut read, mut unread_weight) = (Hits::new(), 0, 1.0);
        for clause in &clauses {
            let wanted = read + clause.term.info.doc_freq as usize;
            let best = hits.first().map_or(0.0, |hit| hit.score);
            let must_finish = unread_weight >= MATCH_SCORE;
            if wanted > FREE_POSTINGS && unread_weight < share * best || read >= BUDGET && !must_finish {
                break;
            }
            self.postings.read(clause.term.field, &clause.term.info, |items| {
                items.chunks(BLOCK).for_each(|items| score_block(self.sketches(), items, &probes, &mut hits));
                read += items.len();
                read < BUDGET || must_finish
            });
            unread_weight -= clause.weight / total;
        }
        hits
    }

    /// BM25's inverse document frequency, flattened: the rarest word of a row is often its typo.
    pub(super) fn idf(&self, items: f32) -> f32 {
        (1.0 + (self.len() as f32 - items + 0.5).max(0.5) / (items + 0.5)).ln().powf(0.7)
    }

    /// The title's terms that the index has, rarest first.
    fn clauses<'a>(&self, title: TitleRef, vocabulary: &'a Vocabulary) -> SmallVec<[Clause<'a>; 32]> {
        let mut clauses = SmallVec::<[Clause; 32]>::new();
        for (at, token) in title.tokens.iter().enumerate() {
            let Some(word) = vocabulary.word(token.id) else { continue };
            let place = if token.has(Token::APPENDED | Token::OPTION | Token::CODE) {
                1.0
            } else {
                1.0 / (1.0 + LATE_WORD_DISCOUNT * at as f32)
            };
            let terms = word.terms.iter().flatten();
            clauses.extend(terms.map(|(weight, term)| Clause { term: Cow::Borrowed(term), weight: weight * place }));
        }
        let joins = terms::joins(title).filter_map(|join| self.term(TermField::Gram, join));
        clauses.extend(
            joins.map(|term| Clause {
                weight: JOIN_WEIGHT * self.idf(term.info.doc_freq as f32),
                term: Cow::Owned(term),
            }),
        );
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
    // Fetched in one tight loop, so that the cache misses overlap.
    let mut fetched = [[Sketch::default(); STEP]; BLOCK / STEP];
    for (slot, item) in fetched.as_flattened_mut().iter_mut().zip(items) {
        *slot = sketches.get(*item as usize).copied().unwrap_or_default();
    }
    for (items, block) in items.chunks(STEP).zip(&fetched) {
        let lanes: [[u32; STEP]; Sketch::LANES] =
            std::array::from_fn(|lane| std::array::from_fn(|at| block[at].lanes[lane]));
        let mut scores = [0.0_f32; STEP];
        for &((lane, bits), weight) in probes {
            for (score, word) in scores.iter_mut().zip(&lanes[lane]) {
                *score += if word & bits == bits { weight } else { 0.0 };
            }
        }
        scores.iter_mut().zip(block).for_each(|(score, sketch)| *score *= sketch.length_factor);
        let mut least = hits.get(MOST_HITS - 1).map_or(0.0, |hit| hit.score);
        for (&item, score) in items.iter().zip(scores) {
            if score > least && hits.iter().all(|hit| hit.item != item) {
                hits.insert(hits.partition_point(|hit| hit.score >= score), Hit { item, score });
                hits.truncate(MOST_HITS);
                least = hits.get(MOST_HITS - 1).map_or(0.0, |hit| hit.score);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::product::{Record, title::Title};
    use proptest::{collection::vec, prelude::*, test_runner::RngSeed};

    /// Words that share their first or last letters, and some that the rows cut short.
    const NAME: &str = "((walnut|walnuts|wallet|chestnut|basket|casket|bracket|copper|hopper|lantern|mug|jar) ){2,6}";
    const ROW: &str = "((walnut|waln|wallet|chestnut|basket|baskt|bracket|copper|lant|mug|jar) ){2,6}";

    fn searched(items: &[String], rows: &[String], check: impl Fn(&Index, TitleRef, &Vocabulary)) {
        let (index, _folder) = Index::temporary(items.len(), &|at| Record::named(&items[at])).unwrap();
        let mut titles: Vec<Title> = rows.iter().map(|row| Title::of_text(row)).collect();
        let vocabulary = Vocabulary::of(&mut titles, &index);
        titles.iter().for_each(|title| check(&index, title.view(), &vocabulary));
    }

    /// BM25 over every item, from its real terms.
    fn best_score(index: &Index, title: TitleRef, vocabulary: &Vocabulary) -> f32 {
        let clauses = index.clauses(title, vocabulary);
        let score = |item: ItemNo| {
            let terms: Vec<u32> = terms::words(index.title(item)).chain(terms::grams(index.title(item))).collect();
            let shared = clauses.iter().filter(|clause| terms.contains(&clause.term.id));
            shared.map(|clause| clause.weight).sum::<f32>() * index.sketches()[item as usize].length_factor
        };
        index.all().map(score).fold(0.0, f32::max) / clauses.iter().map(|clause| clause.weight).sum::<f32>()
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 8, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn stopping_early_finds_the_best_item(items in vec(NAME, 300), rows in vec(ROW, 20)) {
            searched(&items, &rows, |index, title, vocabulary| {
                // A short item's length factor is at most 1.4 here, so this share is exact.
                let found = index.search(title, vocabulary, 0.7)[0].score;
                assert!((found - best_score(index, title, vocabulary)).abs() < 1e-4);
            });
        }
    }

    #[test]
    fn an_item_is_found_although_each_of_its_words_is_past_the_budget() {
        let words = [
            ["oak", "ash"],
            ["tin", "wax"],
            ["mug", "cup"],
            ["box", "jar"],
            ["big", "low"],
            ["old", "raw"],
            ["dry", "wet"],
        ];
        let name = |number: usize| (0..7).map(|axis| words[axis][number >> axis & 1]).collect::<Vec<_>>().join(" ");
        // The item that is wanted sorts last, and so ends the postings of each of its words.
        let last = 0b111_1010;
        let others = (0..3 * BUDGET).map(|at| at % 128).filter(|number| *number != last);
        let items: Vec<String> = others.chain([last]).map(name).collect();
        searched(&items, &[name(last)], |index, title, vocabulary| {
            assert_eq!(index.title(index.search(title, vocabulary, 0.85)[0].item).name_key, title.name_key);
        });
    }
}
