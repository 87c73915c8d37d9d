//! Corrects the ranker's log-odds for one supplier, by the rows that a person or a barcode has answered.
//!
//! The correction is linear: a weight for each piece of evidence, each leftover word and each swap of two words. A
//! ridge holds it near nothing, so that it moves only as far as the examples bear out.

use super::network::present;
use crate::{
    index::Index,
    matching::{
        Answer, Ranking,
        evidence::Evidence,
        leftovers::{self, Leftover},
        tuning::learning::*,
        weigh::Pair,
    },
};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

/// The places of a shift and a stretch of the log-odds, after those of the evidence. The words follow.
const SHIFT: u32 = Evidence::ALL as u32;
const STRETCH: u32 = SHIFT + 1;
const FIRST_WORD: u32 = STRETCH + 1;

pub(in crate::matching) struct Correction {
    places: FxHashMap<Leftover, u32>,
    weights: Vec<f32>,
    /// Barcodes gave most of its examples.
    rests_on_barcodes: bool,
}

/// A row about which something is known. Each number says how well that agrees with one answer being right.
struct Example {
    choices: Vec<Choice>,
    none: f32,
    weight: f32,
}

struct Choice {
    inputs: Vec<(u32, f32)>,
    logit: f32,
    allowed: f32,
}

impl Correction {
    /// `None` where nothing is known. `other_barcode` is the chance that a row's own item has another barcode.
    pub fn fit(rankings: &[Ranking], other_barcode: f32, index: &Index) -> Option<Correction> {
        let tells = |ranking: &&Ranking| {
            let has_other_barcode = ranking.pairs.iter().any(|pair| pair.facts.has_other_barcode);
            ranking.answer.is_some() || (has_other_barcode && ranking.is_among(BARCODE_EXAMPLES, rankings.len()))
        };
        let mut known: Vec<&Ranking> =
            rankings.iter().filter(|ranking| ranking.is_fuzzy() && !ranking.pairs.is_empty()).filter(tells).collect();
        if known.is_empty() {
            return None;
        }
        // An order that the feed's does not change.
        known.sort_by_key(|ranking| {
            (ranking.title.name_key, ranking.pairs[0].logit.to_bits(), ranking.answer, &ranking.barcodes)
        });
        known.truncate(MOST_EXAMPLES);
        let by_person = known.iter().filter(|ranking| ranking.answer.is_some() && ranking.withheld.is_none()).count();
        let rests_on_barcodes = 2 * by_person < known.len();
        let mut correction = Correction { places: FxHashMap::default(), weights: Vec::new(), rests_on_barcodes };
        for ranking in &known {
            for pair in &ranking.pairs {
                for word in leftovers::all([ranking.title, index.title(pair.item)], pair) {
                    let next = FIRST_WORD + correction.places.len() as u32;
                    correction.places.entry(word).or_insert(next);
                }
            }
        }
        // A table of old mappings holds matches alone, and must not teach that every row is one.
        let is_accepted =
            |ranking: &Ranking| ranking.withheld.is_none() && matches!(ranking.answer, Some(Answer::Item(_)));
        let accepted = known.iter().filter(|ranking| is_accepted(ranking)).count() as f32;
        let refused = known.iter().filter(|ranking| ranking.answer == Some(Answer::New)).count() as f32;
        let share = ((MOST_ACCEPTED[0] + MOST_ACCEPTED[1] * refused) / accepted).min(1.0);
        let example = |ranking: &&Ranking| {
            correction.example(ranking, if is_accepted(ranking) { share } else { 1.0 }, other_barcode, index)
        };
        let examples: Vec<Example> = known.par_iter().map(example).collect();
        correction.weights = descend(&examples, FIRST_WORD as usize + correction.places.len());
        Some(correction)
    }

    pub fn apply(&self, ranking: &mut Ranking, index: &Index) {
        if !ranking.is_fuzzy() {
            return;
        }
        // Rows with barcodes may be unlike those without, and `new` creates a product.
        if self.rests_on_barcodes {
            ranking.most_absence = ranking.absence();
        }
        let mut inputs = Vec::new();
        for at in 0..ranking.pairs.len() {
            self.inputs(ranking, &ranking.pairs[at], index, &mut inputs);
            ranking.pairs[at].logit += dot(&self.weights, &inputs);
        }
        ranking.rank();
    }

    fn example(&self, ranking: &Ranking, weight: f32, other_barcode: f32, index: &Index) -> Example {
        let is_right = |pair: &Pair| ranking.answer == Some(Answer::Item(pair.item));
        let is_among_candidates = ranking.pairs.iter().any(is_right);
        let choice = |pair: &Pair| {
            let allowed = match ranking.answer {
                Some(_) if is_right(pair) => 1.0,
                Some(_) => SLIP,
                None if pair.facts.has_other_barcode => other_barcode,
                None => 1.0,
            };
            let mut inputs = Vec::new();
            self.inputs(ranking, pair, index, &mut inputs);
            Choice { inputs, logit: pair.logit, allowed }
        };
        Example {
            choices: ranking.pairs.iter().map(choice).collect(),
            none: if is_among_candidates { SLIP } else { 1.0 },
            weight,
        }
    }

    /// Each input is scaled by how far its weight is expected to stray from zero.
    fn inputs(&self, ranking: &Ranking, pair: &Pair, index: &Index, inputs: &mut Vec<(u32, f32)>) {
        inputs.clear();
        inputs.extend(present(&pair.evidence).map(|(place, value)| (place as u32, EVIDENCE_SPREAD * value)));
        inputs.extend([(SHIFT, SHIFT_SPREAD), (STRETCH, STRETCH_SPREAD * pair.logit.clamp(-8.0, 8.0))]);
        let leftovers = leftovers::all([ranking.title, index.title(pair.item)], pair);
        inputs.extend(leftovers.iter().filter_map(|word| Some((*self.places.get(word)?, WORD_SPREAD))));
    }
}

fn dot(weights: &[f32], inputs: &[(u32, f32)]) -> f32 {
    inputs.iter().map(|&(place, value)| weights[place as usize] * value).sum()
}

/// The likeliest weights, by resilient propagation: each has a step of its own, so that a word of one example is
/// learned as soon as evidence that all have.
fn descend(examples: &[Example], len: usize) -> Vec<f32> {
    let (mut weights, mut steps, mut last_slopes) = (vec![0.0_f32; len], vec![0.1_f32; len], vec![0.0_f32; len]);
    for _ in 0..STEPS {
        let mut slopes = weights.clone();
        examples.iter().for_each(|example| example.add_slopes(&weights, &mut slopes));
        for (((weight, step), last), slope) in weights.iter_mut().zip(&mut steps).zip(&mut last_slopes).zip(slopes) {
            if slope * *last < 0.0 {
                (*step, *last) = (*step * 0.5, 0.0);
            } else if slope != 0.0 {
                *step *= if *last == 0.0 { 1.0 } else { 1.2 };
                (*weight, *last) = (*weight - step.copysign(slope), slope);
            }
        }
    }
    weights
}

impl Example {
    fn add_slopes(&self, weights: &[f32], slopes: &mut [f32]) {
        let odds = |choice: &Choice| (choice.logit + dot(weights, &choice.inputs)).clamp(-20.0, 20.0).exp();
        let odds: smallvec::SmallVec<f32, 8> = self.choices.iter().map(odds).collect();
        let total = 1.0 + odds.iter().sum::<f32>();
        let allowed =
            self.none + self.choices.iter().zip(&odds).map(|(choice, odds)| choice.allowed * odds).sum::<f32>();
        for (choice, odds) in self.choices.iter().zip(odds) {
            let error = self.weight * odds * (1.0 / total - choice.allowed / allowed);
            choice.inputs.iter().for_each(|&(place, value)| slopes[place as usize] += error * value);
        }
    }
}
