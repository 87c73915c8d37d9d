//! The learned model that turns evidence into probabilities.

mod adapt;
mod calibrate;
mod network;
mod train;

pub(super) use adapt::Correction;
pub(crate) use train::{Example, Lesson};

use super::{
    evidence::{Evidence, WordEvidence},
    tuning::training::SECOND_NETWORKS,
};
use crate::{
    error::{Error, Result},
    product::title::TitleRef,
};
use calibrate::Calibration;
use network::{Network, present};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use std::sync::LazyLock;

const SHIPPED: &[u8] = include_bytes!("../../../data/ranker.json");

/// The ranker's weights. They hold numbers and the names of the evidence, and no text from any catalog.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Model {
    evidence: Vec<String>,
    first: Network,
    second: Vec<Network>,
}

impl Model {
    /// The weights that ship in the binary.
    pub fn built_in() -> &'static Model {
        static MODEL: LazyLock<Model> =
            LazyLock::new(|| Model::from_json(SHIPPED).expect("a test checks the shipped weights"));
        &MODEL
    }

    /// Reads weights that training wrote.
    pub fn from_json(json: &[u8]) -> Result<Model> {
        let retrain = "Train it again with this version";
        let model: Model = serde_json::from_slice(json)
            .map_err(|error| Error::refused(format!("it is not a model ({error})"), retrain))?;
        let fits = model.first.fits(Evidence::FIRST)
            && !model.second.is_empty()
            && model.second.iter().all(|network| network.fits(Evidence::ALL));
        if !fits || model.evidence != Evidence::names() {
            return Err(Error::refused("the model was trained by another version of skumatch", retrain));
        }
        Ok(model)
    }

    /// Where training starts: every candidate is as likely as none.
    pub(crate) fn blank() -> Model {
        Model {
            evidence: Evidence::names(),
            first: Network::zero(Evidence::FIRST),
            second: vec![Network::zero(Evidence::ALL)],
        }
    }

    pub(crate) fn learn_first_pass(&mut self, examples: &[&Example]) {
        self.first = train::train(examples, Evidence::FIRST, 0);
    }

    pub(crate) fn learn_second_pass(&mut self, sets: &[Vec<Example>]) {
        let examples = &sets.iter().flatten().collect::<Vec<_>>();
        let seeds = (1..=SECOND_NETWORKS).into_par_iter();
        self.second = seeds.map(|seed| train::train(examples, Evidence::ALL, seed)).collect();
        if let Some(calibration) = Calibration::of(sets) {
            self.second.iter_mut().for_each(|network| calibration.apply(network));
        }
    }

    pub(super) fn first_pass(&self, evidence: &Evidence) -> f32 {
        self.first.logit(evidence, &[])
    }

    pub(super) fn second_pass(&self, evidence: &Evidence, words: &[WordEvidence]) -> f32 {
        self.second.iter().map(|network| network.logit(evidence, words)).sum::<f32>() / self.second.len() as f32
    }

    /// Each piece of evidence and each word, with its value and what the log-odds would lose without it, strongest first.
    pub(super) fn effects(
        &self,
        evidence: &Evidence,
        words: &[WordEvidence],
        titles: [TitleRef; 2],
    ) -> Vec<(String, f32, f32)> {
        let logit = self.second_pass(evidence, words);
        let of_evidence = |(place, value): (usize, f32)| {
            let mut without = evidence.clone();
            without.0[place] = 0;
            (self.evidence[place].clone(), value, logit - self.second_pass(&without, words))
        };
        let of_word = |(at, word): (usize, &WordEvidence)| {
            let (title, without) = (titles[usize::from(word.side)], [&words[..at], &words[at + 1..]].concat());
            let group = ["row_shares", "only_row_has", "item_shares", "only_item_has"][word.group()];
            let name = format!("{group}_{}", title.word(title.tokens[usize::from(word.position)]));
            (name, 1.0, logit - self.second_pass(evidence, &without))
        };
        let mut effects: Vec<_> = present(evidence).map(of_evidence).collect();
        effects.extend(words.iter().enumerate().map(of_word));
        effects.sort_by(|a, b| b.2.abs().total_cmp(&a.2.abs()));
        effects
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_shipped_weights_fit_the_evidence() {
        Model::from_json(SHIPPED).unwrap();
    }
}
