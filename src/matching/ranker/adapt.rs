//! Corrects the ranker's log-odds by a shop's own decisions, where that helps on decisions held out.

use super::network::Present;
use crate::matching::{Answer, Ranking, evidence::Evidence};
use rayon::prelude::*;

const FEWEST_ANSWERS: usize = 20;
const MOST_ANSWERS: usize = 600;
const FOLDS: usize = 5;
const STEPS: usize = 120;
/// The error that a correction must save on the decisions held out.
const LEAST_GAIN: f32 = 0.3;
/// The chance that a row called new is a candidate all the same. Training allows for this too.
const UNLABELLED: f32 = 0.15;
/// How hard each weight is pulled towards zero.
const RIDGE: f32 = 1.5;
/// The places of a shift and a stretch of the log-odds, after those of the evidence.
const SHIFT: usize = Evidence::ALL;
const STRETCH: usize = Evidence::ALL + 1;

/// A linear correction over the evidence.
struct Correction([f32; Evidence::ALL + 2]);

struct Choice {
    inputs: Vec<(u32, f32)>,
    logit: f32,
    is_right: bool,
}

fn inputs(evidence: &Evidence, logit: f32) -> Vec<(u32, f32)> {
    [Present::of(&evidence.0).entries(), &[(SHIFT as u32, 1.5), (STRETCH as u32, logit.clamp(-8.0, 8.0) * 0.3)]]
        .concat()
}

pub(in crate::matching) fn adapt(rankings: &mut [Ranking], answers: &[Option<Answer>]) {
    let mut answered: Vec<(&Ranking, Answer)> =
        rankings.iter().zip(answers).filter_map(|(ranking, answer)| Some((ranking, (*answer)?))).collect();
    answered.retain(|(ranking, _)| ranking.is_fuzzy() && !ranking.pairs.is_empty());
    if answered.len() < FEWEST_ANSWERS {
        return;
    }
    // An order that the feed's does not change.
    answered.sort_by_key(|(ranking, _)| ranking.title.name_key);
    let choices = |(ranking, answer): &(&Ranking, Answer)| {
        let choice = |pair: &crate::matching::weigh::Pair| Choice {
            inputs: inputs(&pair.evidence, pair.logit),
            logit: pair.logit,
            is_right: *answer == Answer::Item(pair.item),
        };
        ranking.pairs.iter().map(choice).collect()
    };
    let rows: Vec<Vec<Choice>> = answered.iter().take(MOST_ANSWERS).map(choices).collect();
    let gain_in_fold = |fold| {
        let rest = rows.iter().enumerate().filter(|(at, _)| at % FOLDS != fold).map(|(_, row)| row.as_slice());
        let correction = Correction::fit(&rest.collect::<Vec<_>>());
        rows.iter().skip(fold).step_by(FOLDS).map(|row| Correction::NONE.loss(row) - correction.loss(row)).sum::<f32>()
    };
    let gains: Vec<f32> = (0..FOLDS).into_par_iter().map(gain_in_fold).collect();
    if gains.iter().sum::<f32>() <= LEAST_GAIN {
        return;
    }
    let correction = Correction::fit(&rows.iter().map(Vec::as_slice).collect::<Vec<_>>());
    let [lowest, highest] =
        [f32::min, f32::max].map(|pick| rows.iter().map(|row| row[0].logit).reduce(pick).unwrap_or(0.0));
    rankings.par_iter_mut().filter(|ranking| ranking.is_fuzzy()).for_each(|ranking| {
        // Answers from the top of the queue say little about its bottom.
        let trust = 1.0 / (1.0 + (ranking.best_logit() - ranking.best_logit().max(lowest).min(highest)).powi(2));
        ranking
            .pairs
            .iter_mut()
            .for_each(|pair| pair.logit += trust * correction.of(&inputs(&pair.evidence, pair.logit)));
        ranking.rank();
    });
}

impl Correction {
    const NONE: Correction = Correction([0.0; Evidence::ALL + 2]);

    fn of(&self, inputs: &[(u32, f32)]) -> f32 {
        inputs.iter().map(|&(place, value)| self.0[place as usize] * value).sum()
    }

    /// Each choice's odds against "none", their sum with it, and the odds of what is right.
    fn odds(&self, row: &[Choice]) -> (Vec<f32>, f32, f32) {
        let odds: Vec<f32> =
            row.iter().map(|choice| (choice.logit + self.of(&choice.inputs)).clamp(-20.0, 20.0).exp()).collect();
        let total = 1.0 + odds.iter().sum::<f32>();
        let right =
            row.iter().position(|choice| choice.is_right).map_or(1.0 + UNLABELLED * (total - 1.0), |right| odds[right]);
        (odds, total, right)
    }

    /// The squared error of the right answer's probability, which one mistaken decision cannot swamp.
    fn loss(&self, row: &[Choice]) -> f32 {
        let (_, total, right) = self.odds(row);
        (1.0 - right / total).powi(2)
    }

    /// Gradient descent with momentum, held near no correction at all.
    fn fit(rows: &[&[Choice]]) -> Correction {
        let (mut correction, mut velocity) = (Correction::NONE, Correction::NONE.0);
        let rate = 0.25 / rows.len() as f32;
        for _ in 0..STEPS {
            let mut slopes = correction.0.map(|weight| weight * RIDGE);
            for row in rows {
                let (odds, total, right) = correction.odds(row);
                // A decision that goes against near certainty may be a slip.
                let trust = right / (right + 0.02 * total);
                let unmarked = if row.iter().any(|choice| choice.is_right) { 0.0 } else { UNLABELLED };
                for (choice, odds) in row.iter().zip(odds) {
                    let allowed = if choice.is_right { 1.0 } else { unmarked };
                    let error = trust * odds * (1.0 / total - allowed / right);
                    choice.inputs.iter().for_each(|&(place, value)| slopes[place as usize] += error * value);
                }
            }
            for ((weight, velocity), slope) in correction.0.iter_mut().zip(&mut velocity).zip(slopes) {
                *velocity = 0.85 * *velocity - rate * slope;
                *weight += *velocity;
            }
        }
        correction
    }
}
