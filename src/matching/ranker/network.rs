//! One hidden layer from evidence to a log-odds.

use crate::matching::evidence::Evidence;
use serde::{Deserialize, Serialize};

pub(super) const UNITS: usize = 32;
pub(super) type Layer = [f32; UNITS];

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Network {
    /// For each piece of evidence, its weight in each unit.
    pub inputs: Vec<Layer>,
    pub biases: Layer,
    pub outputs: Layer,
    pub offset: f32,
}

pub(super) fn add_scaled(sum: &mut Layer, layer: &Layer, scale: f32) {
    sum.iter_mut().zip(layer).for_each(|(sum, value)| *sum += scale * value);
}

/// The evidence that is not zero, with its place. Most of it is, and this list is made without a branch.
pub(super) struct Present {
    entries: [(u32, f32); Evidence::ALL],
    len: usize,
}

impl Present {
    pub fn of(evidence: &[f32]) -> Present {
        let mut present = Present { entries: [(0, 0.0); Evidence::ALL], len: 0 };
        for (place, &value) in evidence.iter().enumerate() {
            present.entries[present.len] = (place as u32, value);
            present.len += usize::from(value != 0.0);
        }
        present
    }

    pub fn entries(&self) -> &[(u32, f32)] {
        &self.entries[..self.len]
    }
}

impl Network {
    pub fn hidden(&self, evidence: &[(u32, f32)]) -> Layer {
        let mut hidden = self.biases;
        evidence.iter().for_each(|&(place, value)| add_scaled(&mut hidden, &self.inputs[place as usize], value));
        hidden.map(|unit| unit.max(0.0))
    }

    pub fn output(&self, hidden: &Layer) -> f32 {
        let mut lanes = [0.0; 4];
        for (units, weights) in hidden.as_chunks::<4>().0.iter().zip(self.outputs.as_chunks::<4>().0) {
            (0..4).for_each(|lane| lanes[lane] += units[lane] * weights[lane]);
        }
        self.offset + lanes.iter().sum::<f32>()
    }

    pub fn logit(&self, evidence: &[(u32, f32)]) -> f32 {
        self.output(&self.hidden(evidence))
    }

    pub fn weights(&mut self) -> impl Iterator<Item = &mut f32> {
        self.inputs
            .as_flattened_mut()
            .iter_mut()
            .chain(&mut self.biases)
            .chain(&mut self.outputs)
            .chain([&mut self.offset])
    }
}
