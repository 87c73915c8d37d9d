//! What a language model is asked about a list: its open rows, and rows whose item is known.

use super::Supplier;
use crate::{
    index::{ItemNo, Vocabulary},
    opinion::{Product, Question},
    product::{MatchType, Status, fold_name, title::Title},
};
use rustc_hash::FxHashSet;

/// As many as an open row has.
const ITEMS: usize = 5;
/// From this score, a match without a person or an identifier behind it is wrong a few times in a thousand.
const SUREST: f32 = 0.98;
/// Of five questions of the exam, so many lack their item.
const LEFT_OUT_OF_FIVE: u64 = 2;
/// The search goes on for items this near the best, so that it finds the siblings.
const SEARCH_SHARE: f32 = 0.5;

impl Supplier {
    /// A question for each open row without an opinion, in an order that parts siblings. Rows that read alike share one.
    pub(crate) fn open_questions(&self) -> Vec<Question> {
        let mut questions = Vec::new();
        for (at, (row, verdict)) in self.run.rows.iter().zip(&self.run.verdicts).enumerate() {
            let can_be_judged = !row.name.is_empty() && !verdict.candidates.is_empty();
            if verdict.status == Status::Review && can_be_judged && self.answer_on(at, verdict).is_none() {
                let items = verdict.candidates.iter().filter_map(|candidate| self.index().get(&candidate.id));
                questions.push(Question::new(row, items, None));
            }
        }
        questions.sort_by_cached_key(|question| question.row.hash());
        questions.dedup_by_key(|question| question.row.hash());
        questions
    }

    /// At most so many questions whose answers are known, and whose hashes are not among those `asked`. The hardest
    /// come first. Each row serves twice, with its item and without, if there are too few.
    pub(crate) fn exam_questions(&self, most: usize, asked: &FxHashSet<u64>) -> Vec<Question> {
        let describe = |at: usize| {
            let (ease, item) = self.known_item(at)?;
            Some((ease, Product::of_row(&self.run.rows[at]).hash(), at, item))
        };
        let mut known: Vec<_> = (0..self.run.rows.len()).filter_map(describe).collect();
        known.sort_unstable();
        known.dedup_by_key(|(_, hash, ..)| *hash);
        let forms = [false, true].into_iter().flat_map(|is_second| {
            known.iter().map(move |(_, hash, at, item)| (*hash, *at, *item, (hash % 5 < LEFT_OUT_OF_FIVE) == is_second))
        });
        let forms: Vec<_> = forms
            .filter(|(row, .., has_item)| !asked.contains(&Question::hash_of(*row, *has_item)))
            .take(most)
            .collect();
        let mut titles: Vec<Title> = forms.iter().map(|(_, at, ..)| Title::of(&self.run.rows[*at])).collect();
        let vocabulary = Vocabulary::of(&mut titles, self.index());
        let question = |((_, at, right, has_item), title): ((u64, usize, ItemNo, bool), &Title)| {
            let (index, hits) = (self.index(), self.index().search(title.view(), &vocabulary, SEARCH_SHARE));
            let right = index.item(right);
            // A catalog may list one product twice.
            let others = hits
                .iter()
                .map(|hit| index.item(hit.item))
                .filter(|item| fold_name(item.name) != fold_name(right.name));
            let items = has_item.then_some(right).into_iter().chain(others).take(ITEMS);
            Question::new(&self.run.rows[at], items, Some(right.id))
        };
        forms.into_iter().zip(&titles).map(question).filter(|question| !question.items.is_empty()).collect()
    }

    /// The item that a row is known to be, and how little it takes to see that.
    fn known_item(&self, at: usize) -> Option<(u8, ItemNo)> {
        let (row, verdict) = (&self.run.rows[at], &self.run.verdicts[at]);
        let item = verdict.item()?;
        let ease = match verdict.match_type? {
            _ if row.name.is_empty() || verdict.pack.is_some_and(|pack| pack != 1) => return None,
            MatchType::Opinion => return None,
            MatchType::Name => 2,
            _ if fold_name(&row.name) == fold_name(&item.name) => 2,
            MatchType::Fuzzy if item.score < SUREST => return None,
            MatchType::Fuzzy => 1,
            MatchType::Manual | MatchType::Barcode | MatchType::Sku => 0,
        };
        Some((ease, self.index().with_id(&item.id)?))
    }
}
