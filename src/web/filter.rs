//! Which of a supplier's rows a page shows. It all stands in the address, so that reload and Back keep the place.

use super::frame::encoded;
use crate::{
    product::title::fold,
    supplier::{Rows, Supplier},
};
use rayon::prelude::*;
use serde::Deserialize;

pub(super) const KINDS: [(Rows, &str); 12] = [
    (Rows::Waiting, "Waiting for a decision"),
    (Rows::Approve, "Matched, to approve"),
    (Rows::Renamed, "Only the SKU is new"),
    (Rows::Reworded, "Worded differently since it was confirmed"),
    (Rows::Blocked, "Confirmed, but blocked"),
    (Rows::Review, "To review"),
    (Rows::Incomplete, "Incomplete"),
    (Rows::New, "New"),
    (Rows::Matched, "Matched"),
    (Rows::Confirmed, "Confirmed"),
    (Rows::Ignored, "Ignored"),
    (Rows::All, "All rows"),
];

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Filter {
    status: String,
    pub category: String,
    pub text: String,
    /// How many of the rows that pass to go past.
    pub skip: usize,
    /// A row to show whatever its place, as after an undo.
    pub key: String,
}

impl Filter {
    /// With `kind` in place of a status that is missing or unknown.
    pub fn or(self, kind: Rows) -> Filter {
        Filter { status: self.status.parse().unwrap_or(kind).to_string(), ..self }
    }

    pub fn with_text(kind: Rows, text: &str) -> Filter {
        Filter { text: text.to_owned(), ..Filter::default() }.or(kind)
    }

    pub fn kind(&self) -> Rows {
        self.status.parse().unwrap_or(Rows::All)
    }

    /// Without the place.
    pub fn query(&self) -> String {
        format!("status={}&category={}&text={}", self.status, encoded(&self.category), encoded(&self.text))
    }

    pub fn rows(&self, supplier: &Supplier) -> Vec<usize> {
        let (run, text) = (supplier.run(), fold(&self.text));
        let passes = |at: &usize| {
            let row = &run.rows[*at];
            let has_text = || {
                let own = fold(&[&*row.full_name(), &run.keys[*at], &row.barcode, &row.brand].join(" "));
                text.split_whitespace().all(|word| own.contains(word))
            };
            (self.category.is_empty() || row.category == self.category) && (text.is_empty() || has_text())
        };
        supplier.rows_of(self.kind()).into_par_iter().filter(passes).collect()
    }
}
