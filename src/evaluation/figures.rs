//! How good a feed's verdicts are.

use super::Gold;
use crate::product::{Record, Status, Verdict};
use serde::Serialize;

/// Percentages. "Known" rows are those with a right item.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Figures {
    /// Known rows whose item is the first candidate.
    #[serde(rename = "hit@1")]
    pub hit_at_1: f64,
    /// Known rows whose item is among the candidates.
    #[serde(rename = "hit@5")]
    pub hit_at_5: f64,
    /// F1 of saying yes to the first candidate from a score of 0.5.
    pub f1: f64,
    /// F1 at the cut-off that the answers favour.
    pub best_f1: f64,
    /// Known rows matched rightly at the loosest cut-off that keeps 98% precision.
    #[serde(rename = "reach@98")]
    pub reach_at_98: f64,
    /// Matched rows that are right.
    pub precision: f64,
    /// Known rows that are matched and right.
    pub automatic: f64,
    /// Known rows called new. Each would become a duplicate product.
    pub missed: f64,
    /// All rows that are left to a person.
    pub review: f64,
}

/// What saying yes to every first candidate from a score would give, vetoes aside.
#[derive(Clone, Copy, Debug)]
pub struct CutOff {
    /// The score.
    pub score: f32,
    /// The percentage of those answers that are right.
    pub precision: f64,
    /// The percentage of known rows that they settle rightly.
    pub reach: f64,
    /// The percentage of all rows that are below it and not new.
    pub review: f64,
}

/// A wrong match, or a known row called new.
#[derive(Clone, Copy, Debug)]
pub struct Mistake<'a> {
    /// The row.
    pub row: &'a Record,
    /// What was said about it.
    pub verdict: &'a Verdict,
    /// The SKUs of its right items, in lower case.
    pub right: &'a [String],
}

/// Verdicts beside their right answers.
pub struct Evaluation<'a> {
    rows: Vec<Mistake<'a>>,
    gold: &'a Gold,
}

fn percent(part: usize, whole: usize) -> f64 {
    (1000.0 * part as f64 / whole.max(1) as f64).round() / 10.0
}

impl Mistake<'_> {
    fn score(&self) -> f32 {
        self.verdict.candidates.first().map_or(0.0, |best| best.score)
    }
}

impl<'a> Evaluation<'a> {
    /// `verdicts` are in the order of `rows`.
    pub fn new(rows: &'a [Record], verdicts: &'a [Verdict], gold: &'a Gold) -> Evaluation<'a> {
        let mut rows: Vec<Mistake> = rows
            .iter()
            .zip(verdicts)
            .map(|(row, verdict)| Mistake { row, verdict, right: gold.items_of(row) })
            .collect();
        rows.sort_by(|a, b| b.score().total_cmp(&a.score()));
        Evaluation { rows, gold }
    }

    fn count(&self, passes: impl Fn(&Mistake) -> bool) -> usize {
        self.rows.iter().filter(|row| passes(row)).count()
    }

    /// The number of rows that have a right item.
    pub fn known(&self) -> usize {
        self.count(|row| !row.right.is_empty())
    }

    fn is_hit(&self, row: &Mistake, depth: usize) -> bool {
        row.verdict.candidates.iter().take(depth).any(|candidate| self.gold.holds(row.row, &candidate.sku))
    }

    /// The figures.
    pub fn figures(&self) -> Figures {
        let known = self.known();
        let automatic = self.count(|row| row.verdict.status == Status::Matched && self.is_hit(row, 1));
        let mut figures = Figures {
            hit_at_1: percent(self.count(|row| self.is_hit(row, 1)), known),
            hit_at_5: percent(self.count(|row| self.is_hit(row, 5)), known),
            precision: percent(automatic, self.count(|row| row.verdict.status == Status::Matched)),
            automatic: percent(automatic, known),
            missed: percent(self.count(|row| row.verdict.status == Status::New && !row.right.is_empty()), known),
            review: percent(
                self.count(|row| !matches!(row.verdict.status, Status::Matched | Status::New)),
                self.rows.len(),
            ),
            ..Figures::default()
        };
        let (mut said, mut right) = (0, 0);
        for tied in self.rows.chunk_by(|a, b| a.score() == b.score()) {
            said += tied.iter().filter(|row| !row.verdict.candidates.is_empty()).count();
            right += tied.iter().filter(|row| self.is_hit(row, 1)).count();
            let f1 = percent(2 * right, said + known);
            figures.best_f1 = figures.best_f1.max(f1);
            figures.f1 = if tied[0].score() >= 0.5 { f1 } else { figures.f1 };
            figures.reach_at_98 = if right * 100 >= said * 98 { percent(right, known) } else { figures.reach_at_98 };
        }
        figures
    }

    /// The trade-off between precision and review work.
    pub fn cut_offs(&self) -> Vec<CutOff> {
        let at = |score: f32| {
            let right = self.count(|row| row.score() >= score && self.is_hit(row, 1));
            let left = self.count(|row| row.score() < score && row.verdict.status != Status::New);
            let precision = percent(right, self.count(|row| row.score() >= score));
            CutOff { score, precision, reach: percent(right, self.known()), review: percent(left, self.rows.len()) }
        };
        [0.99, 0.95, 0.9, 0.8, 0.7, 0.5].map(at).into()
    }

    /// Wrong matches, surest first.
    pub fn wrong_matches(&self) -> impl Iterator<Item = Mistake<'a>> {
        self.rows.iter().copied().filter(|row| row.verdict.status == Status::Matched && !self.is_hit(row, 1))
    }

    /// Known rows called new, surest first.
    pub fn misses(&self) -> impl Iterator<Item = Mistake<'a>> {
        self.rows.iter().rev().copied().filter(|row| row.verdict.status == Status::New && !row.right.is_empty())
    }
}
