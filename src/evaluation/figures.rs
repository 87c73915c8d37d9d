//! How good a feed's verdicts are.

use super::Gold;
use crate::product::{Record, Status, Verdict};
use serde::Serialize;

/// Percentages. "Known" rows are those with a right item.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
struct Figures {
    /// Known rows whose item is the first candidate.
    #[serde(rename = "hit@1")]
    hit_at_1: f64,
    /// Known rows whose item is among the candidates.
    #[serde(rename = "hit@5")]
    hit_at_5: f64,
    /// F1 of saying yes to the first candidate from a score of 0.5.
    f1: f64,
    /// F1 at the cut-off that the answers favour.
    best_f1: f64,
    /// Known rows matched rightly at the loosest cut-off that keeps 98% precision.
    #[serde(rename = "reach@98")]
    reach_at_98: f64,
    /// Matched rows that are right.
    precision: f64,
    /// Known rows that are matched and right.
    automatic: f64,
    /// Known rows called new. Each would become a duplicate product.
    missed: f64,
    /// All rows that are left to a person.
    review: f64,
}

/// What saying yes to every first candidate from a score would give, vetoes aside.
#[derive(Clone, Copy, Debug)]
struct CutOff {
    /// The score.
    score: f32,
    /// The percentage of those answers that are right.
    precision: f64,
    /// The percentage of known rows that they settle rightly.
    reach: f64,
    /// The percentage of all rows that are below it and not new.
    review: f64,
}

/// A row with its verdict and its right answer.
#[derive(Clone, Copy, Debug)]
struct LabelledRow<'a> {
    /// The row.
    row: &'a Record,
    /// What was said about it.
    verdict: &'a Verdict,
    /// The SKUs of its right items, in lower case.
    right: &'a [String],
}

/// Verdicts beside their right answers.
pub struct Evaluation<'a> {
    rows: Vec<LabelledRow<'a>>,
    gold: &'a Gold,
}

fn percent(part: usize, whole: usize) -> f64 {
    (1000.0 * part as f64 / whole.max(1) as f64).round() / 10.0
}

impl LabelledRow<'_> {
    fn score(&self) -> f32 {
        self.verdict.candidates.first().map_or(0.0, |best| best.score)
    }
}

impl<'a> Evaluation<'a> {
    /// `verdicts` are in the order of `rows`.
    pub fn new(rows: &'a [Record], verdicts: &'a [Verdict], gold: &'a Gold) -> Evaluation<'a> {
        let mut rows: Vec<LabelledRow> = rows
            .iter()
            .zip(verdicts)
            .map(|(row, verdict)| LabelledRow { row, verdict, right: gold.items_of(row) })
            .collect();
        rows.sort_by(|a, b| b.score().total_cmp(&a.score()));
        Evaluation { rows, gold }
    }

    fn count(&self, passes: impl Fn(&LabelledRow) -> bool) -> usize {
        self.rows.iter().filter(|row| passes(row)).count()
    }

    /// The figures by their names, in percent.
    pub fn to_json(&self) -> serde_json::Value {
        serde_json::json!(self.figures())
    }

    /// The lines of a report: the figures, the trade-off at several cut-offs, and so many mistakes of each kind.
    pub fn report(&self, mistakes: usize) -> Vec<String> {
        let mut lines = vec![format!("{} rows, {} of them known", self.rows.len(), self.known())];
        for (name, value) in self.to_json().as_object().into_iter().flatten() {
            lines.push(format!("{name:<10} {:>5.1}", value.as_f64().unwrap_or_default()));
        }
        lines
            .extend(["", "Saying yes from a score, vetoes aside", "score  precision  reach  review"].map(String::from));
        for cut in self.cut_offs() {
            lines.push(format!("{:>5.2}  {:>9.1}  {:>5.1}  {:>6.1}", cut.score, cut.precision, cut.reach, cut.review));
        }
        lines.extend(section("Wrong matches", self.wrong_matches().take(mistakes)));
        lines.extend(section("Known rows called new", self.misses().take(mistakes)));
        lines
    }

    /// The number of rows that have a right item.
    pub fn known(&self) -> usize {
        self.count(|row| !row.right.is_empty())
    }

    fn is_hit(&self, row: &LabelledRow, depth: usize) -> bool {
        row.verdict.candidates.iter().take(depth).any(|candidate| self.gold.holds(row.row, &candidate.sku))
    }

    fn figures(&self) -> Figures {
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
    fn cut_offs(&self) -> Vec<CutOff> {
        let at = |score: f32| {
            let right = self.count(|row| row.score() >= score && self.is_hit(row, 1));
            let left = self.count(|row| row.score() < score && row.verdict.status != Status::New);
            let precision = percent(right, self.count(|row| row.score() >= score));
            CutOff { score, precision, reach: percent(right, self.known()), review: percent(left, self.rows.len()) }
        };
        [0.99, 0.95, 0.9, 0.8, 0.7, 0.5].map(at).into()
    }

    /// Wrong matches, surest first.
    fn wrong_matches(&self) -> impl Iterator<Item = LabelledRow<'a>> {
        self.rows.iter().copied().filter(|row| row.verdict.status == Status::Matched && !self.is_hit(row, 1))
    }

    /// Known rows called new, surest first.
    fn misses(&self) -> impl Iterator<Item = LabelledRow<'a>> {
        self.rows.iter().rev().copied().filter(|row| row.verdict.status == Status::New && !row.right.is_empty())
    }
}

fn section<'a>(heading: &str, mistakes: impl Iterator<Item = LabelledRow<'a>>) -> Vec<String> {
    let mut lines = Vec::new();
    for LabelledRow { row, verdict, right } in mistakes {
        if lines.is_empty() {
            lines.extend(["", heading].map(String::from));
        }
        let right = if right.is_empty() { "new".to_owned() } else { right.join(", ") };
        lines.push(format!("row {}: {} (right: {right})", row.row, row.full_name()));
        let best = verdict.candidates.first();
        lines.extend(best.map(|best| format!("  {:.2} {} {}: {}", best.score, best.sku, best.name, verdict.reason)));
    }
    lines
}
