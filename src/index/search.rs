//! BM25 retrieval that reads the rarest terms first and stops once the rest cannot change the answer.

use super::{
    Index, ItemNo, Vocabulary,
    postings::{Term, TermField},
    terms::{self, Probes, Sketch},
    tuning::{quick::*, terms::JOIN_SHARE},
};
use crate::product::title::{TitleRef, Token};
use smallvec::SmallVec;

const BATCH: usize = 1024;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Hit {
    pub item: ItemNo,
    /// The BM25 score, as a share of that of an item of mean length with all of the row's terms.
    pub score: f32,
}

pub(crate) type Hits = SmallVec<Hit, 24>;

#[derive(Clone, Copy)]
struct Clause {
    term: Term,
    weight: f32,
}

impl Index {
    /// The items most like a title of the vocabulary's feed, best first.
    ///
    /// The search goes on while an item not yet seen could reach `share` of the best score.
    pub(crate) fn search(&self, title: TitleRef, vocabulary: &Vocabulary, share: f32) -> Hits {
        let clauses = self.clauses(title, vocabulary);
        let total: f32 = clauses.iter().map(|clause| clause.weight).sum();
        let probes = Probes::of(clauses.iter().map(|clause| (clause.term.id, clause.weight / total)));
        let (mut hits, mut read, mut unread_weight) = (Hits::new(), 0, 1.0);
        for clause in &clauses {
            let wanted = read + clause.term.items as usize;
            let best = hits.first().map_or(0.0, |hit| hit.score);
            let must_finish = |hits: &Hits| {
                // Thousands of items may have one title, and more of them add nothing.
                let is_full = hits.get(MOST_HITS - 1).is_some_and(|last| self.seems_complete(last));
                unread_weight >= MATCH_SCORE && !is_full
            };
            if wanted > FREE_POSTINGS && unread_weight < share * best || read >= BUDGET && !must_finish(&hits) {
                break;
            }
            // Several blocks at a time, since the first sketches of each batch have to be waited for.
            let mut batch = SmallVec::<ItemNo, BATCH>::new();
            self.postings.read(&clause.term, |items| {
                batch.extend_from_slice_copy(items);
                read += items.len();
                if batch.len() < BATCH && read < BUDGET {
                    return true;
                }
                score_items(self.sketches(), &batch, &probes, &mut hits);
                batch.clear();
                read < BUDGET || must_finish(&hits)
            });
            score_items(self.sketches(), &batch, &probes, &mut hits);
            unread_weight -= clause.weight / total;
        }
        self.put_complete_item_first(&clauses, &mut hits);
        hits
    }

    /// By its sketch, which may claim a term that the item lacks.
    fn seems_complete(&self, hit: &Hit) -> bool {
        self.sketches().get(hit.item as usize).is_some_and(|sketch| hit.score >= 0.999 * sketch.length_factor)
    }

    /// Where siblings are many, some seem to have every word of the row, and crowd out the item that has.
    fn put_complete_item_first(&self, clauses: &[Clause], hits: &mut Hits) {
        let words = || clauses.iter().map(|clause| &clause.term).filter(|term| term.field == TermField::Word);
        let is_complete = |item: ItemNo| {
            let seems_so =
                self.sketches().get(item as usize).is_some_and(|sketch| words().all(|word| sketch.may_have(word.id)));
            seems_so && words().all(|word| terms::words(self.title(item)).any(|id| id == word.id))
        };
        let Some((&best, rarest)) = hits.first().zip(words().next()) else { return };
        if hits.len() < MOST_HITS || !self.seems_complete(&best) || is_complete(best.item) {
            return;
        }
        let mut found = None;
        self.postings.read(rarest, |items| {
            found = items.iter().copied().find(|item| is_complete(*item));
            found.is_none()
        });
        if let Some(item) = found {
            hits.retain(|hit| hit.item != item);
            hits.insert(0, Hit { item, ..best });
        }
    }

    /// BM25's inverse document frequency, flattened: the rarest word of a row is often its typo.
    pub(super) fn idf(&self, items: f32) -> f32 {
        (1.0 + (self.len() as f32 - items + 0.5).max(0.5) / (items + 0.5)).ln().powf(0.7)
    }

    /// The title's terms that the index has, rarest first.
    fn clauses(&self, title: TitleRef, vocabulary: &Vocabulary) -> Vec<Clause> {
        let mut clauses = Vec::with_capacity(3 * title.tokens.len());
        for (at, token) in title.tokens.iter().enumerate() {
            let Some(word) = vocabulary.word(token.id) else { continue };
            let place = if token.has(Token::APPENDED | Token::OPTION | Token::CODE) {
                1.0
            } else {
                1.0 / (1.0 + LATE_WORD_DISCOUNT * at as f32)
            };
            clauses.extend(
                word.parts.iter().flatten().map(|part| Clause { term: part.term, weight: part.weight * place }),
            );
        }
        let joins = terms::joins(title).filter_map(|join| self.term(TermField::Gram, join));
        clauses.extend(joins.map(|term| Clause { weight: JOIN_SHARE * self.idf(term.items as f32), term }));
        clauses.sort_unstable_by(|a, b| {
            (a.term.items, a.term.id).cmp(&(b.term.items, b.term.id)).then(b.weight.total_cmp(&a.weight))
        });
        clauses.dedup_by_key(|clause| clause.term.id);
        clauses
    }
}

/// Scores items by their sketches, and keeps the best.
fn score_items(sketches: &[Sketch], items: &[ItemNo], probes: &Probes, hits: &mut Hits) {
    let least_of = |hits: &Hits| {
        hits.get(MOST_HITS - 1)
            .map_or(0.0, |hit| hit.score)
            .max(hits.first().map_or(0.0, |best| FAR_BEHIND * best.score.min(1.0) * best.score))
    };
    let mut least = least_of(hits);
    probes.weigh(sketches, items, |at, weight, length_factor| {
        let (item, score) = (items[at], weight * length_factor);
        if score > least && hits.iter().all(|hit| hit.item != item) {
            hits.insert(hits.partition_point(|hit| hit.score >= score), Hit { item, score });
            hits.truncate(MOST_HITS);
            least = least_of(hits);
        }
    });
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
    fn siblings_whose_sketches_claim_a_word_do_not_crowd_out_its_item() {
        // So many words fill a sketch, which then claims most others. No word of the last ten is rare.
        let word =
            |at: usize| format!("{}{}x{0}", char::from(b'a' + (at % 26) as u8), char::from(b'a' + (at / 26) as u8));
        let name = |number: usize| {
            let own = (0..10).map(|axis| 100 + 2 * axis + (number >> axis & 1));
            (0..42).chain(own).map(word).collect::<Vec<_>>().join(" ")
        };
        let items: Vec<String> = (0..1024).map(name).collect();
        searched(&items, &items[1000..], |index, title, vocabulary| {
            assert_eq!(index.title(index.search(title, vocabulary, 0.85)[0].item).name_key, title.name_key);
        });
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
