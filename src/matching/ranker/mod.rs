//! The learned model that turns evidence into probabilities.

mod adapt;
mod network;
mod train;

pub(super) use adapt::adapt;
pub(crate) use train::Lesson;

use super::Evidence;
use crate::error::{Error, Result};
use network::{Network, Present};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use std::sync::LazyLock;

/// The second look is the mean of this many networks, which disagree most where the evidence is unfamiliar.
const SECOND_NETWORKS: u64 = 3;

/// On sets that it has not seen, the trained ranker's log-odds are too low by about this much.
const TIMIDITY: f32 = 0.35;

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
        // A test keeps the file in step with the evidence. Weights that are not could only be about to be retrained.
        static MODEL: LazyLock<Model> = LazyLock::new(|| {
            Model::from_json(include_bytes!("../../../data/ranker.json")).unwrap_or_else(|_| Model::blank())
        });
        &MODEL
    }

    /// Reads weights that `skumatch train` wrote.
    pub fn from_json(json: &[u8]) -> Result<Model> {
        let retrain = "Train it again with `skumatch train`";
        let model: Model = serde_json::from_slice(json)
            .map_err(|error| Error::refused(format!("it is not a model ({error})"), retrain))?;
        let fits = model.first.inputs.len() == Evidence::FIRST
            && !model.second.is_empty()
            && model.second.iter().all(|network| network.inputs.len() == Evidence::ALL);
        if !fits || model.evidence != Evidence::names() {
            return Err(Error::refused("the model was trained by another version of skumatch", retrain));
        }
        Ok(model)
    }

    /// Weights that know nothing: every candidate is as likely as none.
    pub(crate) fn blank() -> Model {
        let network = |inputs| Network { inputs: vec![Default::default(); inputs], ..Network::default() };
        Model { evidence: Evidence::names(), first: network(Evidence::FIRST), second: vec![network(Evidence::ALL)] }
    }

    pub(crate) fn learn_first_look(&mut self, lessons: &[&Lesson]) {
        self.first = train::train(lessons, Evidence::FIRST, 0);
    }

    pub(crate) fn learn_second_look(&mut self, lessons: &[&Lesson]) {
        self.second =
            (1..=SECOND_NETWORKS).into_par_iter().map(|seed| train::train(lessons, Evidence::ALL, seed)).collect();
        self.second.iter_mut().for_each(|network| network.offset += TIMIDITY);
    }

    pub(super) fn first_look(&self, evidence: &Evidence) -> f32 {
        self.first.logit(Present::of(&evidence.0[..Evidence::FIRST]).entries())
    }

    pub(super) fn second_look(&self, evidence: &Evidence) -> f32 {
        let present = Present::of(&evidence.0);
        self.second.iter().map(|network| network.logit(present.entries())).sum::<f32>() / self.second.len() as f32
    }

    /// Each piece of evidence with its value and what the log-odds would lose without it, strongest first.
    pub(super) fn effects(&self, evidence: &Evidence) -> Vec<(String, f32, f32)> {
        let effect = |&(place, value): &(u32, f32)| {
            let mut without = evidence.clone();
            without.0[place as usize] = 0.0;
            (self.evidence[place as usize].clone(), value, self.second_look(evidence) - self.second_look(&without))
        };
        let mut effects: Vec<_> = Present::of(&evidence.0).entries().iter().map(effect).collect();
        effects.sort_by(|a, b| b.2.abs().total_cmp(&a.2.abs()));
        effects
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_shipped_weights_fit_the_evidence() {
        Model::from_json(include_bytes!("../../../data/ranker.json")).unwrap();
    }
}
