//! Makes log-odds mean what they say on a trade that the ranker has not seen.

use super::{
    network::Network,
    train::{Example, train},
};
use crate::matching::{evidence::Evidence, tuning::training::FOLDS};
use rayon::prelude::*;

const STEPS: usize = 40;

/// A straight line from a network's log-odds to the true ones.
#[derive(Clone, Copy, Debug)]
pub(super) struct Calibration {
    scale: f32,
    shift: f32,
}

impl Calibration {
    /// Fitted to what networks say of the sets that they were trained without. `None` where the sets are too few.
    pub fn of(sets: &[Vec<Example>]) -> Option<Calibration> {
        if sets.len() < FOLDS {
            return None;
        }
        let left_out = |fold: usize| {
            let examples = |is_left_out: bool| {
                sets.iter()
                    .enumerate()
                    .filter(move |(at, _)| (at % FOLDS == fold) == is_left_out)
                    .flat_map(|(_, set)| set)
            };
            let network = train(&examples(false).collect::<Vec<_>>(), Evidence::ALL, fold as u64);
            let usual = examples(true).filter(|example| example.lesson.calibrates);
            usual.map(|example| (example, example.logits(&network))).collect::<Vec<_>>()
        };
        let scored: Vec<_> = (0..FOLDS).into_par_iter().flat_map_iter(left_out).collect();
        Some(Calibration::fit(&scored))
    }

    /// The likeliest line. Each of its two numbers halves its step whenever it has gone too far.
    fn fit(scored: &[(&Example, Vec<f32>)]) -> Calibration {
        let (mut line, mut steps) = ([1.0, 0.0], [0.05_f32, 0.1]);
        for _ in 0..STEPS {
            let mut slopes = [0.0_f64; 2];
            for (example, logits) in scored {
                let odds: Vec<f32> =
                    logits.iter().map(|logit| (line[0] * logit + line[1]).clamp(-30.0, 30.0).exp()).collect();
                for (slope, logit) in example.slopes(&odds).zip(logits) {
                    slopes = [slopes[0] + f64::from(slope * logit), slopes[1] + f64::from(slope)];
                }
            }
            for ((value, step), slope) in line.iter_mut().zip(&mut steps).zip(slopes) {
                *step *= if f64::from(*step) * slope > 0.0 { -0.5 } else { 1.0 };
                *value += *step;
            }
        }
        Calibration { scale: line[0], shift: line[1] }
    }

    pub fn apply(self, network: &mut Network) {
        network.outputs.iter_mut().for_each(|weight| *weight *= self.scale);
        network.offset = self.scale * network.offset + self.shift;
    }
}
