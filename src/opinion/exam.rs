//! Whether a model's sure answers can be trusted, by those to questions whose answers are known.
//!
//! Each sure answer is evidence between a model that errs as seldom as the known answers do, and one that errs too
//! often. Wald's sequential test admits a model, and Page's running sum watches it from then on.

use serde::{Deserialize, Serialize};
use std::fmt;

/// The share of sure answers that are wrong, in a model to keep and in one to refuse. Barcodes and catalogs
/// themselves are wrong once or twice in a hundred.
const SOUND: f64 = 0.03;
const UNSOUND: f64 = 0.15;
/// An unsound model passes once in fifty times. It takes 30 right answers, and 12 more for each wrong one.
const TO_PASS: f64 = 3.9;
/// Five wrong answers with few right ones between them. A sound model comes to that once in many thousands.
const TO_FAIL: f64 = 7.0;
/// A model that has not passed after so many questions is too seldom sure, or too often wrong.
const MOST_BEFORE_PASSING: u32 = 200;

/// Where a model stands.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Standing {
    /// It has not answered enough yet. Its opinions are shown, and settle nothing.
    #[default]
    Unproven,
    /// Its sure opinions settle rows.
    Passed,
    /// Its opinions are not used, and it is asked no further.
    Failed,
}

/// A model's answers to the questions whose answers are known.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Exam {
    /// What they come to.
    pub standing: Standing,
    /// All of them.
    pub answered: u32,
    /// Those of which it was sure.
    pub sure: u32,
    /// Those of which it was sure, and which were wrong.
    pub wrong: u32,
    /// The evidence against it since it was last at its best.
    against: f64,
}

impl Exam {
    pub(crate) fn add(&mut self, is_sure: bool, is_right: bool) {
        let weight = |right: u32, wrong: u32| {
            f64::from(wrong) * (UNSOUND / SOUND).ln() + f64::from(right) * ((1.0 - UNSOUND) / (1.0 - SOUND)).ln()
        };
        self.answered += 1;
        if is_sure {
            let (right, wrong) = if is_right { (1, 0) } else { (0, 1) };
            (self.sure, self.wrong) = (self.sure + 1, self.wrong + wrong);
            self.against = (self.against + weight(right, wrong)).max(0.0);
        }
        self.standing = match self.standing {
            _ if self.against >= TO_FAIL => Standing::Failed,
            Standing::Unproven if weight(self.sure - self.wrong, self.wrong) <= -TO_PASS => Standing::Passed,
            Standing::Unproven if self.answered >= MOST_BEFORE_PASSING => Standing::Failed,
            standing => standing,
        };
    }
}

impl fmt::Display for Exam {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Exam { answered, sure, wrong, .. } = self;
        write!(out, "of {answered} questions with known answers it was sure of {sure}, and wrong on {wrong} of those")
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus};

    /// Of 200 models that are sure of 70% and err on this share of those, how many stand as passed after 600 answers.
    fn passing(errs: f64) -> usize {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(7);
        let passes = |_: &u32| {
            let mut exam = Exam::default();
            (0..600).for_each(|_| exam.add(random.random_bool(0.7), !random.random_bool(errs)));
            exam.standing == Standing::Passed
        };
        (0..200).filter(passes).count()
    }

    #[test]
    fn sound_models_pass_and_unsound_ones_do_not() {
        assert!(passing(0.02) >= 196);
        assert_eq!(passing(0.15), 0);
    }
}
