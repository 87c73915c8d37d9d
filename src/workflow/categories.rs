//! The shop's category for each of a supplier's.

use super::{Supplier, memory::Memory};
use crate::{
    error::{Error, Result, excerpt},
    identity::{Comparison, ITEM, ROW},
    index::Index,
    product::{Record, title::Title},
    store::{Batch, Decision, Store},
};
use rayon::prelude::*;
use serde::Serialize;
use std::collections::{BTreeMap, BTreeSet};

/// One of a supplier's categories.
#[derive(Clone, Debug, Serialize)]
pub struct CategoryMapping {
    /// Its full path.
    pub category: String,
    /// How many rows it has.
    pub rows: usize,
    /// The shop's category that a person chose for it.
    pub mapped_to: Option<String>,
    /// The shop's category that it seems to be.
    pub suggestion: Option<String>,
    /// Why.
    pub reason: String,
}

/// The full paths of the catalog's categories, in order.
pub(crate) fn shop_categories(index: &Index) -> Vec<&str> {
    let add = |mut found: BTreeSet<_>, item| {
        found.insert(index.item(item).category());
        found
    };
    let found = index.all().into_par_iter().fold(BTreeSet::new, add).reduce(BTreeSet::new, |a, b| &a | &b);
    found.into_iter().filter(|category| !category.is_empty()).collect()
}

impl Memory {
    pub(super) fn in_shop_category(&self, mut row: Record) -> Record {
        if let Some(ours) = self.categories.get(&row.category) {
            row.category.clone_from(ours);
        }
        row
    }
}

impl Supplier {
    /// The categories of the newest list, with suggestions from where their matched rows sit, else from their names.
    pub fn categories(&self, index: &Index) -> Vec<CategoryMapping> {
        let mut tallies: BTreeMap<&str, (usize, BTreeMap<&str, usize>)> = BTreeMap::new();
        for (row, verdict) in self.run.rows.iter().zip(&self.run.verdicts).filter(|(row, _)| !row.category.is_empty()) {
            let (rows, votes) = tallies.entry(&row.category).or_default();
            *rows += 1;
            if let Some(item) =
                verdict.item().and_then(|item| index.get(&item.id)).filter(|item| !item.category().is_empty())
            {
                *votes.entry(item.category()).or_default() += 1;
            }
        }
        let ours = if tallies.is_empty() { Vec::new() } else { shop_categories(index) };
        let names: Vec<(&str, [Title; 2])> = ours.into_iter().map(|path| (path, leaf_and_path(path))).collect();
        let mapping = |(category, (rows, votes)): (&str, (usize, BTreeMap<&str, usize>))| {
            let matched: usize = votes.values().sum();
            let by_rows = votes
                .into_iter()
                .find(|(_, count)| count * 2 > matched)
                .map(|(ours, count)| (ours, format!("{count} of its {matched} matched rows sit there")));
            let (suggestion, reason) =
                by_rows.or_else(|| Some((most_alike(category, &names)?, "the names are alike".to_owned()))).unzip();
            let mapped_to = self.memory.categories.get(category).cloned();
            CategoryMapping {
                category: category.to_owned(),
                rows,
                mapped_to,
                suggestion: suggestion.map(str::to_owned),
                reason: reason.unwrap_or_default(),
            }
        };
        tallies.into_par_iter().map(mapping).collect()
    }

    /// Maps categories of the supplier to the shop's, as one batch. The shop's need not exist yet.
    pub fn map_categories(
        &mut self,
        store: &Store,
        index: &Index,
        pairs: &[(String, String)],
        by: &str,
    ) -> Result<Batch> {
        let known = self.category_paths();
        let decision = |(theirs, ours): &(String, String)| {
            let path = known
                .get(theirs.as_str())
                .or_else(|| known.iter().find(|path| path.to_lowercase() == theirs.trim().to_lowercase()));
            match path.map(|path| (*path).to_owned()) {
                Some(_) if ours.trim().is_empty() => {
                    Err(Error::refused("the shop's category is empty", "Write its full path"))
                }
                Some(path) => Ok((path, Decision::Category(ours.trim().to_owned()))),
                None => Err(Error::refused(
                    format!("{}'s list has no category {}", self.name(), excerpt(theirs)),
                    "Write its full path, as `skumatch categories` lists it",
                )),
            }
        };
        let decisions = pairs.iter().map(decision).collect::<Result<_>>()?;
        let summary = match pairs {
            [(theirs, ours)] => format!("mapped the category {theirs} to {ours}"),
            _ => format!("mapped categories: {}", pairs.len()),
        };
        self.commit(store, index, by, &summary, decisions)
    }

    /// The full paths of the newest list's categories.
    pub(crate) fn category_paths(&self) -> BTreeSet<&str> {
        self.run.rows.iter().map(|row| row.category.as_str()).filter(|path| !path.is_empty()).collect()
    }

    pub(crate) fn in_shop_category(&self, at: usize) -> Record {
        self.memory.in_shop_category(self.run.rows[at].clone())
    }
}

fn leaf_and_path(path: &str) -> [Title; 2] {
    [path.rsplit(" > ").next().unwrap_or(path), path].map(Title::of_text)
}

/// The one category whose last level is most like this one's. The levels above break ties, or veto: "Men > Shoes".
fn most_alike<'a>(category: &str, ours: &[(&'a str, [Title; 2])]) -> Option<&'a str> {
    let theirs = leaf_and_path(category);
    let likeness = |comparison: &Comparison| comparison.coverage(ROW) + comparison.coverage(ITEM);
    let score = |(path, titles): &(&'a str, [Title; 2])| {
        let leaves =
            Some(likeness(&Comparison::of(theirs[0].view(), titles[0].view()))).filter(|likeness| *likeness >= 1.3)?;
        let paths = Comparison::of(theirs[1].view(), titles[1].view());
        (!paths.has_plain_conflict()).then(|| (leaves + 0.2 * likeness(&paths), *path))
    };
    let mut scored: Vec<(f32, &str)> = ours.iter().filter_map(score).collect();
    scored.sort_by(|a, b| b.0.total_cmp(&a.0));
    scored.first().filter(|best| scored.get(1).is_none_or(|next| next.0 < best.0)).map(|best| best.1)
}
