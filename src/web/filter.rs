//! Which of a supplier's rows a page shows. It all stands in the address, so that reload and Back keep the place.

use super::encoded;
use crate::{
    product::{Status, title::fold},
    supplier::Supplier,
};
use rayon::prelude::*;
use serde::Deserialize;

/// Each value of `status`, with its label.
pub(super) const KINDS: [(&str, &str); 11] = [
    ("waiting", "Waiting for a decision"),
    ("approve", "Matched, to approve"),
    ("renamed", "Only the SKU is new"),
    ("reworded", "Worded differently since it was confirmed"),
    ("blocked", "Confirmed, but blocked"),
    ("review", "To review"),
    ("incomplete", "Incomplete"),
    ("new", "New"),
    ("matched", "Matched"),
    ("ignored", "Ignored"),
    ("all", "All rows"),
];

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Filter {
    pub status: String,
    pub category: String,
    pub text: String,
    /// How many of the rows that pass to go past.
    skip: String,
    /// A row to show whatever its place, as after an undo.
    pub key: String,
}

impl Filter {
    /// With `kind` in place of a status that is missing or unknown.
    pub fn or(self, kind: &str) -> Filter {
        if KINDS.iter().any(|(known, _)| *known == self.status) {
            self
        } else {
            Filter { status: kind.to_owned(), ..self }
        }
    }

    pub fn skip(&self) -> usize {
        self.skip.parse().unwrap_or(0)
    }

    /// Without the place.
    pub fn query(&self) -> String {
        format!("status={}&category={}&text={}", self.status, encoded(&self.category), encoded(&self.text))
    }

    /// The rows that pass, the likeliest quick yes first. Matches to approve come the least sure first.
    pub fn rows(&self, supplier: &Supplier) -> Vec<usize> {
        let (run, status, text) = (supplier.run(), self.status.parse::<Status>().ok(), fold(&self.text));
        let has_status = |at: &usize| match (status, run.verdicts[*at].status) {
            (Some(wanted), status) => status == wanted,
            (None, _) if self.status == "blocked" => supplier.needs_a_look(*at),
            (None, status) => self.status == "all" || matches!(status, Status::Review | Status::Incomplete),
        };
        let place = |at: usize| {
            let verdict = &run.verdicts[at];
            (
                verdict.confirmed,
                std::cmp::Reverse(verdict.candidates.first().map_or(0, |best| best.score.to_bits())),
                at,
            )
        };
        let rows = match self.status.as_str() {
            "approve" => supplier.awaiting_approval(),
            "renamed" => supplier.renamed(),
            "reworded" => supplier.reworded(),
            _ => {
                let mut rows: Vec<_> = (0..run.rows.len()).into_par_iter().filter(has_status).map(place).collect();
                rows.par_sort_unstable();
                rows.into_iter().map(|(.., at)| at).collect()
            }
        };
        let passes = |at: &usize| {
            let row = &run.rows[*at];
            let has_text = || {
                let own = fold(&[&*row.full_name(), &run.keys[*at], &row.barcode, &row.brand].join(" "));
                text.split_whitespace().all(|word| own.contains(word))
            };
            (self.category.is_empty() || row.category == self.category) && (text.is_empty() || has_text())
        };
        rows.into_par_iter().filter(passes).collect()
    }
}
