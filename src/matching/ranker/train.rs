//! Fits a network so that a row's right candidate, or else "none of these", wins a softmax.
//!
//! Boosting crates have no such loss, and a tensor library would dwarf these few lines and tie the result to the
//! processor. Plain sequential arithmetic gives the same weights on every run.

use super::network::{Layer, Network, Present, UNITS, add_scaled};
use crate::{index::ItemNo, matching::Case};
use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus, seq::SliceRandom};

const EPOCHS: usize = 8;
const BATCH: usize = 64;
const RATE: f32 = 0.005;
const DECAY: f32 = 0.1;

/// One row with its answer.
pub(crate) struct Lesson {
    /// Each candidate's evidence, and whether it is right.
    candidates: Vec<(Vec<(u32, f32)>, bool)>,
    weight: f32,
    doubt: f32,
}

impl Lesson {
    /// `None` for a row that teaches the ranker nothing.
    pub fn of(case: &Case, is_right: impl Fn(ItemNo) -> bool, weight: f32, doubt: f32) -> Option<Lesson> {
        let candidates =
            case.pairs.iter().map(|pair| (Present::of(&pair.evidence.0).entries().to_vec(), is_right(pair.item)));
        (case.is_fuzzy() && !case.pairs.is_empty()).then(|| Lesson { candidates: candidates.collect(), weight, doubt })
    }
}

pub(crate) fn knob(name: &str, default: f32) -> f32 {
    std::env::var(name).ok().and_then(|v| v.parse().ok()).unwrap_or(default)
}

pub(super) fn train(lessons: &[&Lesson], inputs: usize, seed: u64) -> Network {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
    let zero = Network { inputs: vec![[0.0; UNITS]; inputs], ..Network::default() };
    let mut network = zero.clone();
    network.weights().for_each(|weight| *weight = random.random_range(-0.15..0.15));
    let names = crate::matching::Evidence::names();
    let drop = std::env::var("DROP").unwrap_or_default();
    let dropped: Vec<usize> =
        (0..inputs).filter(|at| drop.split(',').any(|d| !d.is_empty() && names[*at].contains(d))).collect();
    for at in &dropped {
        network.inputs[*at] = [0.0; UNITS];
    }
    let (mut mean, mut square) = (zero.clone(), zero.clone());
    let mut order = lessons.to_vec();
    let (epochs, decay, base_rate) = (knob("EPOCHS", EPOCHS as f32) as usize, knob("DECAY", DECAY), knob("RATE", RATE));
    let steps = epochs * order.len().div_ceil(BATCH);
    let (mut step, mut gradient) = (0, zero);
    for _ in 0..epochs {
        order.shuffle(&mut random);
        for batch in order.chunks(BATCH) {
            batch.iter().for_each(|lesson| add_gradient(&network, lesson, &mut gradient, &mut random));
            step += 1;
            for at in &dropped {
                network.inputs[*at] = [0.0; UNITS];
                gradient.inputs[*at] = [0.0; UNITS];
            }
            // AdamW, with a rate that rises briefly and then falls to zero.
            let rate = base_rate * (step as f32 / 100.0).min(1.0 - step as f32 / steps as f32);
            let moments = mean.weights().zip(square.weights());
            for ((weight, slope), (mean, square)) in network.weights().zip(gradient.weights()).zip(moments) {
                let slope = std::mem::take(slope) + 1e-9;
                *mean += 0.1 * (slope - *mean);
                *square += 0.01 * (slope * slope - *square);
                *weight -= rate * (*mean / (square.sqrt() + 1e-3) + decay * *weight);
            }
        }
    }
    network.weights().for_each(|weight| *weight = (*weight * 1e4).round() / 1e4);
    network
}

fn add_gradient(network: &Network, lesson: &Lesson, gradient: &mut Network, random: &mut Xoshiro256PlusPlus) {
    let (p, g) = (knob!("DO", 0), knob!("JIT", 0));
    let mut scale = [1.0f32; 160];
    if p + g > 0.0 {
        for s in &mut scale {
            let r: f32 = random.random();
            *s = if r < p { 0.0 } else { (1.0 + g * ((r - p) / (1.0 - p) * 2.0 - 1.0)) / (1.0 - p) };
        }
    }
    let lesson = &Lesson {
        candidates: lesson
            .candidates
            .iter()
            .map(|(e, r)| (e.iter().map(|&(p, v)| (p, v * scale[p as usize])).collect(), *r))
            .collect(),
        ..*lesson
    };
    let hidden: smallvec::SmallVec<[Layer; 8]> =
        lesson.candidates.iter().map(|(evidence, _)| network.hidden(evidence)).collect();
    let odds: smallvec::SmallVec<[f32; 8]> =
        hidden.iter().map(|hidden| network.output(hidden).clamp(-30.0, 30.0).exp()).collect();
    let total = 1.0 + odds.iter().sum::<f32>();
    let right_total: f32 =
        odds.iter().zip(&lesson.candidates).filter(|(_, (_, is_right))| *is_right).map(|(odds, _)| odds).sum();
    let unlabelled = if right_total == 0.0 { lesson.doubt } else { 0.0 };
    for (((evidence, is_right), hidden), odds) in lesson.candidates.iter().zip(&hidden).zip(odds) {
        let slope = lesson.weight
            * (odds / total
                - if *is_right { odds / right_total } else { unlabelled * odds / (1.0 + unlabelled * (total - 1.0)) });
        if slope.abs() < 1e-4 {
            continue;
        }
        gradient.offset += slope;
        add_scaled(&mut gradient.outputs, hidden, slope);
        let back: Layer =
            std::array::from_fn(|unit| if hidden[unit] > 0.0 { slope * network.outputs[unit] } else { 0.0 });
        add_scaled(&mut gradient.biases, &back, 1.0);
        evidence.iter().for_each(|&(place, value)| add_scaled(&mut gradient.inputs[place as usize], &back, value));
    }
}
