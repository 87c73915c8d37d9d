//! Fits a network so that a row's right candidate, or else "none of these", wins a softmax.
//!
//! Boosting crates have no such loss, and a tensor library would dwarf these few lines and tie the result to the
//! processor. Plain sequential arithmetic gives the same weights on every run.

use super::network::{
    Activations, HALF_SUM, Layer, Network, WORD_UNITS, WordLayer, add_scaled, dot, present, squashed, word_inputs,
};
use crate::{
    index::ItemNo,
    matching::{
        Habits, Ranking,
        evidence::{Evidence, OfPair, WordEvidence},
        tuning::training::*,
        weigh::Pair,
    },
};
use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus, seq::SliceRandom};
use smallvec::SmallVec;

/// One row with its answer.
pub(crate) struct Example {
    candidates: Vec<Choice>,
    pub(super) lesson: Lesson,
}

/// How the rows of one shop count in training.
#[derive(Clone, Copy)]
pub(crate) struct Lesson {
    pub weight: f32,
    /// If no candidate is marked right: the chance that one is all the same.
    pub unlabelled: f32,
    /// Whether the scores are to be calibrated for shops like this one.
    pub calibrates: bool,
}

struct Choice {
    evidence: Evidence,
    words: Vec<WordEvidence>,
    is_right: bool,
}

impl Example {
    /// `None` for a row that teaches the ranker nothing. The second pass has `habits`, with the row's place in them.
    pub fn of(
        ranking: &Ranking,
        habits: Option<(&Habits, usize)>,
        is_right: impl Fn(ItemNo) -> bool,
        lesson: Lesson,
    ) -> Option<Example> {
        let mut words = habits.map(|(habits, row)| habits.words(row, ranking.title));
        let choice = |pair: &Pair| Choice {
            evidence: pair.evidence.clone(),
            words: words.as_mut().map(|words| words.of(pair).to_vec()).unwrap_or_default(),
            is_right: is_right(pair.item),
        };
        let candidates = ranking.pairs.iter().map(choice);
        let own_code = ranking.pairs.iter().map(|pair| pair.evidence.get(OfPair::OwnCode)).fold(0.0, f32::max);
        (habits.map_or(ranking.is_fuzzy(), |(habits, _)| habits.bear_on(ranking)) && !ranking.pairs.is_empty()).then(
            || Example {
                candidates: candidates.collect(),
                lesson: Lesson { unlabelled: lesson.unlabelled + UNLABELLED_WITH_CODE * own_code, ..lesson },
            },
        )
    }

    pub(super) fn logits(&self, network: &Network) -> Vec<f32> {
        self.candidates.iter().map(|choice| network.logit(&choice.evidence, &choice.words)).collect()
    }

    /// The slope of the loss at each candidate's log-odds, given their `odds` against "none".
    #[inline(always)]
    pub(super) fn slopes(&self, odds: &[f32]) -> impl Iterator<Item = f32> {
        let (total, right) = self.totals(odds);
        // How far the answer allows each candidate, and "none".
        let (unmarked, none) = if right == 0.0 { (self.lesson.unlabelled, 1.0) } else { (0.0, 0.0) };
        let allowed = none + right + unmarked * total;
        self.candidates.iter().zip(odds).map(move |(choice, odds)| {
            self.lesson.weight * odds * (1.0 / (1.0 + total) - if choice.is_right { 1.0 } else { unmarked } / allowed)
        })
    }

    /// The odds of all candidates, and of the right ones.
    fn totals(&self, odds: &[f32]) -> (f32, f32) {
        let right = self.candidates.iter().zip(odds).filter(|(choice, _)| choice.is_right);
        (odds.iter().sum(), right.map(|(_, odds)| odds).sum())
    }
}

pub(super) fn train(examples: &[&Example], inputs: usize, seed: u64) -> Network {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
    let zero = Network::zero(inputs);
    let mut network = zero.clone();
    network.weights().flatten().for_each(|weight| *weight = random.random_range(-0.15..0.15));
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
            for ((weights, slopes), (means, squares)) in network.weights().zip(gradient.weights()).zip(moments) {
                descend(weights, slopes, [means, squares], rate);
            }
        }
    }
    network.weights().flatten().for_each(|weight| *weight = (*weight * 1e4).round() / 1e4);
    network
}

/// One step against the slopes, which it sets back to zero.
fn descend(weights: &mut [f32], slopes: &mut [f32], [means, squares]: [&mut [f32]; 2], rate: f32) {
    for ((weight, slope), (mean, square)) in weights.iter_mut().zip(slopes).zip(means.iter_mut().zip(squares)) {
        let slope = std::mem::take(slope) + 1e-9;
        *mean += 0.1 * (slope - *mean);
        *square += 0.01 * (slope * slope - *square);
        *weight -= rate * (*mean / (square.sqrt() + 1e-3) + DECAY * *weight);
    }
}

#[multiversion::multiversion(targets("x86_64+avx512f", "x86_64+avx2"))]
fn add_gradient(network: &Network, example: &Example, gradient: &mut Network) {
    let (mut activations, mut odds) = (SmallVec::<Activations, 10>::new(), SmallVec::<f32, 10>::new());
    for choice in &example.candidates {
        let activated = network.activate(&choice.evidence, &choice.words);
        odds.push(network.output(&activated.hidden).clamp(-30.0, 30.0).exp());
        activations.push(activated);
    }
    let (total, right) = example.totals(&odds);
    for (((choice, activated), odds), against_none) in
        example.candidates.iter().zip(&activations).zip(&odds).zip(example.slopes(&odds))
    {
        // Where "none" wins by far, that hardly teaches which candidate is best.
        let among_candidates = if right > 0.0 { 1.0 / total - f32::from(choice.is_right) / right } else { 0.0 };
        let slope = against_none + example.lesson.weight * odds * among_candidates;
        if slope.abs() >= LEAST_SLOPE {
            propagate(network, choice, activated, slope, gradient);
        }
    }
}

/// Adds to the gradient what follows from the `slope` of the loss at one candidate's log-odds.
#[inline(always)]
fn propagate(network: &Network, choice: &Choice, activated: &Activations, slope: f32, gradient: &mut Network) {
    gradient.offset += slope;
    add_scaled(&mut gradient.outputs, &activated.hidden, slope);
    let back: Layer = where_active(&activated.hidden, &network.outputs, slope);
    add_scaled(&mut gradient.biases, &back, 1.0);
    for (place, value) in present(&choice.evidence) {
        add_scaled(&mut gradient.inputs[place], &back, value);
    }
    let mut sum_slopes = [[0.0; WORD_UNITS]; WordEvidence::GROUPS];
    for (group, (weights, sums)) in network.words.iter().zip(activated.sums).enumerate() {
        for (unit, value) in squashed(sums).into_iter().enumerate() {
            add_scaled(&mut gradient.words[group].sums[unit], &back, value);
            sum_slopes[group][unit] = dot(&back, &weights.sums[unit]) * HALF_SUM / (sums[unit] + HALF_SUM).powi(2);
        }
    }
    for word in &choice.words {
        let back: WordLayer = where_active(&network.words[word.group()].units(word), &sum_slopes[word.group()], 1.0);
        for (slopes, input) in gradient.words[word.group()].inputs.iter_mut().zip(word_inputs(word)) {
            add_scaled(slopes, &back, input);
        }
    }
}

#[inline(always)]
fn where_active<const N: usize>(units: &[f32; N], slopes: &[f32; N], scale: f32) -> [f32; N] {
    let mut back = [0.0; N];
    for unit in 0..N {
        back[unit] = if units[unit] > 0.0 { scale * slopes[unit] } else { 0.0 };
    }
    back
}
