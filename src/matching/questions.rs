//! How much the answer to each open row would teach about the others.

use super::{
    Ranking,
    leftovers::{self, Leftover},
    tuning::questions::*,
};
use crate::{
    index::Index,
    product::{Verdict, Veto},
};
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

struct Question {
    row: usize,
    /// From 0 where the answer is known, to 1/4.
    doubt: f32,
    words: SmallVec<Leftover, 8>,
}

#[derive(Clone, Copy, Default)]
struct Sharing {
    /// The open rows that have the word left over.
    rows: u32,
    /// How many of them stand earlier in the queue.
    asked: u32,
}

impl Question {
    fn of(row: usize, ranking: &Ranking, verdict: &Verdict, index: &Index) -> Option<Question> {
        if !verdict.is_open() || !ranking.is_fuzzy() || ranking.answer.is_some() {
            return None;
        }
        let (best, score) = (ranking.pairs.first()?, verdict.score());
        // Behind a veto on a word, a high score is no knowledge.
        let score = if verdict.vetoes == [Veto::Word] { score.min(WORD_VETO_SCORE) } else { score };
        let doubt = score * (1.0 - score);
        let doubt = if verdict.vetoes.iter().any(|veto| *veto != Veto::Word) { doubt * VETOED_SHARE } else { doubt };
        Some(Question { row, doubt, words: leftovers::all([ranking.title, index.title(best.item)], best) })
    }

    /// A word counts for less each time that it was asked about, so that the first questions cover many.
    fn teaches(&self, sharing: &FxHashMap<Leftover, Sharing>) -> f32 {
        let reach = |word| {
            let Sharing { rows, asked } = sharing[word];
            ((rows - 1) as f32).sqrt() / (1 + asked).pow(2) as f32
        };
        self.doubt * self.words.iter().map(reach).sum::<f32>() / (self.words.len().max(1) as f32).sqrt()
    }
}

/// Fills in [`Verdict::teaches`]. It stays zero for a row that shares no leftover word with another.
pub(super) fn rate(rankings: &[Ranking], verdicts: &mut [Verdict], index: &Index) {
    let question = |(row, verdict)| Question::of(row, &rankings[row], verdict, index);
    let questions: Vec<Question> = verdicts.par_iter().enumerate().filter_map(question).collect();
    let mut sharing: FxHashMap<Leftover, Sharing> = FxHashMap::default();
    questions.iter().flat_map(|question| &question.words).for_each(|word| sharing.entry(*word).or_default().rows += 1);
    let mut order: Vec<(f32, &Question)> =
        questions.par_iter().map(|question| (question.teaches(&sharing), question)).collect();
    let name = |question: &Question| rankings[question.row].title.name_key;
    order.par_sort_by(|a, b| b.0.total_cmp(&a.0).then_with(|| name(a.1).cmp(&name(b.1))));
    for (_, question) in order {
        verdicts[question.row].teaches = (question.teaches(&sharing) * 1e3).round() / 1e3;
        question.words.iter().for_each(|word| sharing.entry(*word).or_default().asked += 1);
    }
}
