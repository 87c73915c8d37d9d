//! The order in which a person is asked about a supplier's open rows.

use super::Supplier;
use crate::{
    error::Result,
    output::{Destination, OwnColumns, write_results},
};
use rayon::prelude::*;
use std::cmp::Reverse;

impl Supplier {
    /// The positions of the open rows: first those whose answer teaches most, and of equals the likeliest match.
    pub(super) fn open_rows_in_order(&self) -> Vec<usize> {
        let open = self.run.verdicts.par_iter().enumerate().filter(|(_, verdict)| verdict.is_open());
        // Neither number is negative, so their bits sort as they do.
        let mut places: Vec<_> =
            open.map(|(at, verdict)| (Reverse([verdict.teaches, verdict.score()].map(f32::to_bits)), at)).collect();
        places.par_sort_unstable();
        places.into_iter().map(|(_, at)| at).collect()
    }

    /// How many of the open rows are expected to be items of the catalog.
    pub fn expected_matches(&self) -> usize {
        let open = self.run.verdicts.iter().filter(|verdict| verdict.is_open());
        let chances = open.map(|verdict| verdict.candidates.iter().map(|item| f64::from(item.score)).sum::<f64>());
        chances.map(|chance| chance.min(1.0)).sum::<f64>().round() as usize
    }

    /// Writes the results of the rows at these positions, without the supplier's own columns.
    pub(super) fn write_rows_at(&self, positions: &[usize], destination: &Destination) -> Result<()> {
        let (rows, keys, verdicts): (Vec<_>, Vec<_>, Vec<_>) = positions
            .iter()
            .filter(|at| **at < self.run.rows.len())
            .map(|&at| (self.run.rows[at].clone(), self.run.keys[at].clone(), self.run.verdicts[at].clone()))
            .collect();
        let own = OwnColumns { headers: Vec::new(), cells: Box::new(|_| Vec::new()) };
        write_results(&rows, &keys, &verdicts, &own, destination)
    }
}
