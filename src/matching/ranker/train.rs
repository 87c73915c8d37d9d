//! Fits a network so that a row's right candidate, or else "none of these", wins a softmax.
//!
//! Boosting crates have no such loss, and a tensor library would dwarf these few lines and tie the result to the
//! processor. Plain sequential arithmetic gives the same weights on every run.

use super::network::{Layer, Network, Present, UNITS, add_scaled};
use crate::{
    index::ItemNo,
    matching::{Ranking, evidence::OfPair},
};
use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus, seq::SliceRandom};

const EPOCHS: usize = 8;
const BATCH: usize = 64;
const RATE: f32 = 0.005;
const DECAY: f32 = 0.1;

/// A row that the answers call new, although one item alone has its model code, is often just unlabelled.
const UNLABELLED_WITH_CODE: f32 = 0.1;

/// One row with its answer.
pub(crate) struct Example {
    /// Each candidate's evidence, and whether it is right.
    candidates: Vec<(Vec<(u32, f32)>, bool)>,
    weight: f32,
    /// If no candidate is marked right: the chance that one is all the same.
    unlabelled: f32,
}

impl Example {
    /// `None` for a row that teaches the ranker nothing.
    pub fn of(ranking: &Ranking, is_right: impl Fn(ItemNo) -> bool, weight: f32, unlabelled: f32) -> Option<Example> {
        let candidates =
            ranking.pairs.iter().map(|pair| (Present::of(&pair.evidence.0).entries().to_vec(), is_right(pair.item)));
        let own_code = ranking.pairs.iter().map(|pair| pair.evidence[OfPair::OwnCode]).fold(0.0, f32::max);
        (ranking.is_fuzzy() && !ranking.pairs.is_empty()).then(|| Example {
            candidates: candidates.collect(),
            weight,
            unlabelled: unlabelled + UNLABELLED_WITH_CODE * own_code,
        })
    }
}

pub(super) fn train(examples: &[&Example], inputs: usize, seed: u64) -> Network {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
    let zero = Network { inputs: vec![[0.0; UNITS]; inputs], ..Network::default() };
    let mut network = zero.clone();
    network.weights().for_each(|weight| *weight = random.random_range(-0.15..0.15));
    let (mut mean, mut square) = (zero.clone(), zero.clone());
    let mut order = examples.to_vec();
    let steps = EPOCHS * order.len().div_ceil(BATCH);
    let (mut step, mut gradient) = (0, zero);
    for _ in 0..EPOCHS {
        order.shuffle(&mut random);
        for batch in order.chunks(BATCH) {
            batch.iter().for_each(|example| add_gradient(&network, example, &mut gradient));
            step += 1;
            // AdamW, with a rate that rises briefly and then falls to zero.
            let rate = RATE * (step as f32 / 100.0).min(1.0 - step as f32 / steps as f32);
            let moments = mean.weights().zip(square.weights());
            for ((weight, slope), (mean, square)) in network.weights().zip(gradient.weights()).zip(moments) {
                let slope = std::mem::take(slope) + 1e-9;
                *mean += 0.1 * (slope - *mean);
                *square += 0.01 * (slope * slope - *square);
                *weight -= rate * (*mean / (square.sqrt() + 1e-3) + DECAY * *weight);
            }
        }
    }
    network.weights().for_each(|weight| *weight = (*weight * 1e4).round() / 1e4);
    network
}

fn add_gradient(network: &Network, example: &Example, gradient: &mut Network) {
    let hidden: smallvec::SmallVec<[Layer; 8]> =
        example.candidates.iter().map(|(evidence, _)| network.hidden(evidence)).collect();
    let odds: smallvec::SmallVec<[f32; 8]> =
        hidden.iter().map(|hidden| network.output(hidden).clamp(-30.0, 30.0).exp()).collect();
    let total = 1.0 + odds.iter().sum::<f32>();
    let right_total: f32 =
        odds.iter().zip(&example.candidates).filter(|(_, (_, is_right))| *is_right).map(|(odds, _)| odds).sum();
    // How far the answer allows each candidate, and "none".
    let (unmarked, none) = if right_total == 0.0 { (example.unlabelled, 1.0) } else { (0.0, 0.0) };
    let allowed_total = none + right_total + unmarked * (total - 1.0);
    for (((evidence, is_right), hidden), odds) in example.candidates.iter().zip(&hidden).zip(odds) {
        let slope = example.weight * odds * (1.0 / total - if *is_right { 1.0 } else { unmarked } / allowed_total);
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
