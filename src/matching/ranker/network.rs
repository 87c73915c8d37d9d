//! From evidence to a log-odds. Each word goes through a small layer, the words of each group are summed, and one
//! hidden layer reads those sums beside the pair's own evidence.
//!
//! Every sum is taken in one order, so wider registers give the same result sooner.

use crate::matching::evidence::{Evidence, WordEvidence};
use serde::{Deserialize, Serialize};

pub(super) const UNITS: usize = 32;
pub(super) const WORD_UNITS: usize = 16;
pub(super) type Layer = [f32; UNITS];
pub(super) type WordLayer = [f32; WORD_UNITS];

/// A group's sum counts for half of what it can at this value, so that no title is too long.
pub(super) const HALF_SUM: f32 = 2.0;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Network {
    /// For each piece of evidence, its weight in each unit.
    pub inputs: Vec<Layer>,
    /// One for each group of words, or none.
    pub words: Vec<WordWeights>,
    pub biases: Layer,
    pub outputs: Layer,
    pub offset: f32,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct WordWeights {
    pub inputs: [WordLayer; WordEvidence::LEN],
    /// For the sum of each word unit, its weight in each hidden unit.
    pub sums: [Layer; WORD_UNITS],
}

/// What a network computes on the way to its output.
#[derive(Clone, Default)]
pub(super) struct Activations {
    pub sums: [WordLayer; WordEvidence::GROUPS],
    pub hidden: Layer,
}

#[inline(always)]
pub(super) fn add_scaled<const N: usize>(sum: &mut [f32; N], layer: &[f32; N], scale: f32) {
    for unit in 0..N {
        sum[unit] += scale * layer[unit];
    }
}

#[inline(always)]
fn rectified<const N: usize>(mut layer: [f32; N]) -> [f32; N] {
    for unit in &mut layer {
        *unit = if *unit > 0.0 { *unit } else { 0.0 };
    }
    layer
}

#[inline(always)]
pub(super) fn dot(a: &Layer, b: &Layer) -> f32 {
    let mut lanes = [0.0; 8];
    for (a, b) in a.as_chunks::<8>().0.iter().zip(b.as_chunks::<8>().0) {
        for lane in 0..8 {
            lanes[lane] += a[lane] * b[lane];
        }
    }
    ((lanes[0] + lanes[4]) + (lanes[2] + lanes[6])) + ((lanes[1] + lanes[5]) + (lanes[3] + lanes[7]))
}

#[inline(always)]
pub(super) fn squashed(mut sums: WordLayer) -> WordLayer {
    for sum in &mut sums {
        *sum /= *sum + HALF_SUM;
    }
    sums
}

#[inline(always)]
pub(super) fn word_inputs(word: &WordEvidence) -> [f32; WordEvidence::LEN] {
    let mut inputs = [0.0; WordEvidence::LEN];
    for (input, value) in inputs.iter_mut().zip(word.values) {
        *input = f32::from(value) * (1.0 / 255.0);
    }
    inputs
}

/// The evidence that is not zero, with its place. Most of it is zero.
#[inline(always)]
pub(super) fn present(evidence: &Evidence) -> impl Iterator<Item = (usize, f32)> {
    const LOW_BITS: u64 = 0x7f7f_7f7f_7f7f_7f7f;
    let mut places = 0_u128;
    for (at, bytes) in bytemuck::cast_slice::<i8, [u8; 8]>(&evidence.0).iter().enumerate() {
        // The top bit of each byte that is not zero, and then those eight bits side by side.
        let bytes = u64::from_le_bytes(*bytes);
        let tops = (((bytes & LOW_BITS) + LOW_BITS) | bytes) & !LOW_BITS;
        places |= u128::from((tops >> 7).wrapping_mul(0x0102_0408_1020_4080) >> 56) << (8 * at);
    }
    std::iter::from_fn(move || {
        let place = places.trailing_zeros() as usize;
        places &= places.wrapping_sub(1);
        Some((place, f32::from(*evidence.0.get(place)?) * (1.0 / Evidence::ONE)))
    })
}

impl WordWeights {
    #[inline(always)]
    pub fn units(&self, word: &WordEvidence) -> WordLayer {
        let mut units = [0.0; WORD_UNITS];
        for (weights, input) in self.inputs.iter().zip(word_inputs(word)) {
            add_scaled(&mut units, weights, input);
        }
        rectified(units)
    }
}

impl Network {
    /// A network of zeros. Only that of the second pass, which has all the evidence, reads words.
    pub fn zero(inputs: usize) -> Network {
        let groups = if inputs == Evidence::ALL { WordEvidence::GROUPS } else { 0 };
        Network {
            inputs: vec![[0.0; UNITS]; inputs],
            words: vec![WordWeights::default(); groups],
            ..Network::default()
        }
    }

    pub fn fits(&self, inputs: usize) -> bool {
        self.inputs.len() == inputs && self.words.len() == Network::zero(inputs).words.len()
    }

    #[inline(always)]
    pub fn activate(&self, evidence: &Evidence, words: &[WordEvidence]) -> Activations {
        let (mut hidden, mut sums) = (self.biases, [[0.0; WORD_UNITS]; WordEvidence::GROUPS]);
        for (place, value) in present(evidence) {
            let Some(weights) = self.inputs.get(place) else { break };
            add_scaled(&mut hidden, weights, value);
        }
        for word in words {
            add_scaled(&mut sums[word.group()], &self.words[word.group()].units(word), 1.0);
        }
        for (weights, sums) in self.words.iter().zip(sums) {
            for (weights, sum) in weights.sums.iter().zip(squashed(sums)) {
                add_scaled(&mut hidden, weights, sum);
            }
        }
        Activations { sums, hidden: rectified(hidden) }
    }

    #[inline(always)]
    pub fn output(&self, hidden: &Layer) -> f32 {
        self.offset + dot(hidden, &self.outputs)
    }

    pub fn logit(&self, evidence: &Evidence, words: &[WordEvidence]) -> f32 {
        logit(self, evidence, words)
    }

    pub fn weights(&mut self) -> impl Iterator<Item = &mut [f32]> {
        let words =
            self.words.iter_mut().flat_map(|group| [group.inputs.as_flattened_mut(), group.sums.as_flattened_mut()]);
        [self.inputs.as_flattened_mut(), &mut self.biases, &mut self.outputs, std::slice::from_mut(&mut self.offset)]
            .into_iter()
            .chain(words)
    }
}

#[multiversion::multiversion(targets("x86_64+avx512f", "x86_64+avx2"))]
fn logit(network: &Network, evidence: &Evidence, words: &[WordEvidence]) -> f32 {
    network.output(&network.activate(evidence, words).hidden)
}
