//! The ranker's passes over a feed: each row by itself, and then each in the light of the others.

use super::{
    Answer, Lent, Matcher, Ranking, Stage, barcodes,
    exact::{Exact, Objection},
    habits::{Accepted, Habits},
    lent::Loans,
    ranker::Correction,
    tuning::{candidates::*, learning::BARCODE_EXAMPLES},
    weigh::Weights,
};
use crate::{
    index::Vocabulary,
    product::{MatchType, Record, title::Title},
};
use rayon::prelude::*;

/// Rows are handed to threads, and reported as done, so many at a time.
const BATCH: usize = 256;

/// How far the ranker goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Pass {
    First,
    Second,
    /// The same, at unlikely candidates too.
    SecondOfAll,
}

/// The rows to rank, and what people have said about them.
#[derive(Clone, Copy)]
pub(crate) struct Batch<'a> {
    pub rows: &'a [Record],
    /// For the first rows, or for none.
    pub answers: &'a [Option<Answer>],
    pub accepted: &'a [[&'a str; 2]],
    pub lent: &'a [Lent<'a>],
}

impl<'a> Batch<'a> {
    pub fn of(rows: &'a [Record]) -> Batch<'a> {
        Batch { rows, answers: &[], accepted: &[], lent: &[] }
    }
}

impl Matcher<'_> {
    /// Takes the rows as far as `pass`, and hands over their rankings. Training sees what matching sees through this.
    pub(crate) fn rank_rows<T>(
        &self,
        batch: Batch,
        pass: Pass,
        then: impl FnOnce(Vec<Ranking>, &mut Habits) -> T,
    ) -> T {
        let (rows, accepted) = (batch.rows, Accepted::of(batch.accepted, self.index));
        let mut titles: Vec<Title> = rows.par_iter().map(|row| accepted.respell(Title::of(row))).collect();
        let (vocabulary, loans) = rayon::join(|| Vocabulary::of(&mut titles, self.index), || Loans::of(batch.lent));
        let weights = Weights::new(self.index, &vocabulary, &loans);
        let mut habits = Habits::new(&weights, &accepted);
        let mut rankings: Vec<Ranking> = titles.par_iter().map(|title| Ranking::new(title.view())).collect();
        (self.on_progress)(Stage::Analysis, rows.len());

        // A sample shows how the supplier writes, and so which search its rows need.
        let is_sampled = |ranking: &Ranking| pass == Pass::First || ranking.is_among(SAMPLE_ROWS, rows.len());
        each_row(&mut rankings, |at, ranking| {
            if is_sampled(ranking) {
                self.open(batch, at, ranking, &weights);
                self.search_quickly(ranking, &weights, pass);
            }
        });
        if pass == Pass::First {
            return then(rankings, &mut habits);
        }
        habits.learn_from_sample(&rankings);
        each_row(&mut rankings, |at, ranking| {
            if !is_sampled(ranking) {
                self.open(batch, at, ranking, &weights);
                if habits.copies_titles() {
                    self.search_quickly(ranking, &weights, pass);
                }
            }
            self.search_thoroughly(at, ranking, &habits, pass);
            if at.is_multiple_of(BATCH) {
                (self.on_progress)(Stage::Candidates, BATCH.min(rows.len() - at));
            }
        });

        habits.learn(&rankings);
        each_row(&mut rankings, |at, ranking| {
            self.add_items_of_neighbours(at, ranking, &habits, pass);
            self.second_pass(at, ranking, &habits);
        });
        let other_barcode = barcodes::chance_of_another(&rankings);
        let correction = Correction::fit(&rankings, other_barcode, self.index);
        each_row(&mut rankings, |_, ranking| {
            if let Some(finding) = ranking.withheld.take() {
                ranking.settle(*finding, &weights);
            }
            barcodes::discount(ranking, other_barcode);
            if let Some(correction) = &correction {
                correction.apply(ranking, self.index);
            }
        });
        (self.on_progress)(Stage::Ranking, rows.len());
        then(rankings, &mut habits)
    }

    /// Takes in what is known of a row, and tries the exact levels.
    fn open(&self, batch: Batch, at: usize, ranking: &mut Ranking, weights: &Weights) {
        let (row, title) = (&batch.rows[at], ranking.title);
        ranking.take_in(row, batch.answers.get(at).copied().flatten());
        let exact = Exact { index: self.index, row, title, shared_skus: self.settings.shared_skus };
        let Some(finding) = exact.find(&ranking.barcodes) else { return };
        let is_example = finding.level == MatchType::Barcode
            && matches!(finding.objection, None | Some(Objection::Differs(_)))
            && self.index.title(finding.items[0]).name_key != title.name_key
            && ranking.answer.is_none()
            && ranking.is_among(BARCODE_EXAMPLES, batch.rows.len());
        if is_example {
            ranking.withhold(finding);
        } else {
            ranking.settle(finding, weights);
        }
    }

    fn second_pass(&self, at: usize, ranking: &mut Ranking, habits: &Habits) {
        if !habits.bear_on(ranking) {
            return;
        }
        self.index.prefetch(ranking.pairs.iter().map(|pair| pair.item));
        habits.weigh(at, ranking);
        let mut words = habits.words(at, ranking.title);
        for pair in &mut ranking.pairs {
            pair.logit = self.model().second_pass(&pair.evidence, words.of(pair));
        }
        ranking.rank();
    }
}

fn each_row<'t>(rankings: &mut [Ranking<'t>], work: impl Fn(usize, &mut Ranking<'t>) + Sync) {
    rankings.par_iter_mut().enumerate().with_max_len(BATCH).for_each(|(at, ranking)| work(at, ranking));
}
