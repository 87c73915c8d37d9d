//! Scoring and training on feeds whose right answers are known.

mod figures;
mod shops;
mod training;

pub use figures::Evaluation;
pub use training::TrainingSets;

use crate::{
    error::Result,
    input::read_columns,
    product::{Record, fold_sku},
};
use rustc_hash::FxHashMap;
use std::path::Path;

/// The right answers for a feed. A row that it does not list is a new product.
#[derive(Clone, Debug, Default)]
pub struct Gold(FxHashMap<String, Vec<String>>);

impl Gold {
    /// Reads a table with the columns `supplier_sku` and `catalog_sku`.
    pub fn read(path: impl AsRef<Path>) -> Result<Gold> {
        let pairs = read_columns(path.as_ref(), [&["supplier_sku"], &["catalog_sku"]], 2)?;
        Ok(pairs.iter().map(|(_, [row, item])| (row.as_str(), item.as_str())).collect())
    }

    fn items_of(&self, row: &Record) -> &[String] {
        self.0.get(&fold_sku(&row.sku)).map_or(&[], Vec::as_slice)
    }

    fn holds(&self, row: &Record, item_sku: &str) -> bool {
        self.items_of(row).contains(&fold_sku(item_sku))
    }
}

/// From pairs of a row's SKU and its item's.
impl<'a> FromIterator<(&'a str, &'a str)> for Gold {
    fn from_iter<T: IntoIterator<Item = (&'a str, &'a str)>>(pairs: T) -> Gold {
        let mut gold = Gold::default();
        for (row, item) in pairs.into_iter().filter(|(row, item)| !row.is_empty() && !item.is_empty()) {
            gold.0.entry(fold_sku(row)).or_default().push(fold_sku(item));
        }
        gold
    }
}
