//! The shop's category for each of a supplier's.

use super::Supplier;
use crate::{
    error::{Error, Result, excerpt},
    identity::{Comparison, ITEM, ROW},
    index::Index,
    product::{
        Record,
        title::{Title, text_id},
    },
    store::{Batch, Decision},
};
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use serde::Serialize;
use std::{
    collections::{BTreeMap, BTreeSet},
    sync::LazyLock,
};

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

impl Supplier {
    /// The categories of the newest list, with suggestions from where their matched rows sit, else from their names.
    pub fn categories(&self) -> Vec<CategoryMapping> {
        let index = self.index();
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
        let names = LazyLock::new(|| CategoryNames::of(ours));
        let mapping = |(category, (rows, votes)): (&str, (usize, BTreeMap<&str, usize>))| {
            let matched: usize = votes.values().sum();
            let by_rows = votes
                .into_iter()
                .find(|(_, count)| count * 2 > matched)
                .map(|(ours, count)| (ours, format!("{count} of its {matched} matched rows sit there")));
            let (suggestion, reason) =
                by_rows.or_else(|| Some((names.most_alike(category)?, "the names are alike".to_owned()))).unzip();
            let mapped_to = self.log.categories.get(category).cloned();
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

    /// Maps categories of the supplier to the shop's, as one batch. The shop's need not exist yet, and an empty one
    /// ends the mapping.
    pub fn map_categories(&mut self, pairs: &[(String, String)], by: &str) -> Result<Batch> {
        let known = self.category_paths();
        let decision = |(theirs, ours): &(String, String)| {
            let path = known
                .get(theirs.as_str())
                .or_else(|| known.iter().find(|path| path.to_lowercase() == theirs.trim().to_lowercase()));
            match path.map(|path| (*path).to_owned()) {
                Some(path) => Ok((path, Decision::Category(ours.trim().to_owned()))),
                None => Err(Error::refused(
                    format!("{}'s list has no category {}", self.name(), excerpt(theirs)),
                    "Write its full path, as the list of its categories has it",
                )),
            }
        };
        let decisions = pairs.iter().map(decision).collect::<Result<_>>()?;
        let summary = match pairs {
            [(theirs, ours)] if ours.trim().is_empty() => format!("unmapped the category {theirs}"),
            [(theirs, ours)] => format!("mapped the category {theirs} to {ours}"),
            _ => format!("mapped categories: {}", pairs.len()),
        };
        self.commit(by, &summary, decisions)
    }

    /// The full paths of the newest list's categories.
    pub(crate) fn category_paths(&self) -> BTreeSet<&str> {
        self.run.rows.iter().map(|row| row.category.as_str()).filter(|path| !path.is_empty()).collect()
    }

    pub(crate) fn in_shop_category(&self, at: usize) -> Record {
        let row = &self.run.rows[at];
        Record { category: self.shop_category(&row.category).unwrap_or(&row.category).to_owned(), ..row.clone() }
    }

    /// The shop's category that one of the supplier's is mapped to.
    pub(crate) fn shop_category(&self, theirs: &str) -> Option<&str> {
        self.log.categories.get(theirs).map(String::as_str)
    }

    /// The keys of rows that a person has called different products.
    pub(crate) fn kept_apart(&self) -> &[[String; 2]] {
        &self.log.apart
    }

    /// The ids of the items that the matcher found most like the row at a position.
    pub(crate) fn proposed_ids(&self, at: usize) -> impl Iterator<Item = &str> {
        self.proposals[at].items.iter().map(|(id, _)| id.as_str())
    }
}

fn leaf_and_path(path: &str) -> [Title; 2] {
    [path.rsplit(" > ").next().unwrap_or(path), path].map(Title::of_text)
}

/// The shop's categories, found by the words of their last levels.
struct CategoryNames<'a> {
    paths: Vec<(&'a str, [Title; 2])>,
    by_word: FxHashMap<u32, Vec<usize>>,
}

/// Each word of a title, and its first letters, which another ending leaves whole.
fn word_keys(title: &Title) -> impl Iterator<Item = u32> {
    const START: usize = 3;
    let words = title.tokens.iter().filter(|token| !token.kind().is_connective());
    words.flat_map(|token| {
        let start = if token.kind().is_numeric() { None } else { title.view().bytes(*token).get(..START) };
        start.map(text_id).into_iter().chain([token.id])
    })
}

impl<'a> CategoryNames<'a> {
    /// A word in more categories than this picks none out, and is looked up only for want of a rarer one.
    const COMMON: usize = 64;
    /// The two coverages of the last levels must add up to this.
    const ALIKE: f32 = 1.3;
    /// The weight of the levels above, which only break ties.
    const PATH_WEIGHT: f32 = 0.2;

    fn of(ours: Vec<&'a str>) -> CategoryNames<'a> {
        let paths: Vec<_> = ours.into_iter().map(|path| (path, leaf_and_path(path))).collect();
        let mut by_word: FxHashMap<u32, Vec<usize>> = FxHashMap::default();
        for (at, (_, [leaf, _])) in paths.iter().enumerate() {
            word_keys(leaf).for_each(|key| by_word.entry(key).or_default().push(at));
        }
        CategoryNames { paths, by_word }
    }

    /// The one category whose last level is most like this one's. The levels above break ties, or veto: "Men > Shoes".
    fn most_alike(&self, category: &str) -> Option<&'a str> {
        let theirs = leaf_and_path(category);
        let mut lists: Vec<&Vec<usize>> = word_keys(&theirs[0]).filter_map(|key| self.by_word.get(&key)).collect();
        lists.sort_by_key(|list| list.len());
        let rare = lists.iter().enumerate().take_while(|(nth, list)| *nth == 0 || list.len() <= Self::COMMON);
        let found: BTreeSet<usize> =
            rare.flat_map(|(_, list)| list.iter().take(Self::COMMON * Self::COMMON).copied()).collect();
        let shared = |comparison: &Comparison| comparison.coverage(ROW) + comparison.coverage(ITEM);
        let score = |at: usize| {
            let (path, titles) = &self.paths[at];
            let leaves = Some(shared(&Comparison::of(theirs[0].view(), titles[0].view())))
                .filter(|shared| *shared >= Self::ALIKE)?;
            let paths = Comparison::of(theirs[1].view(), titles[1].view());
            (!paths.has_plain_conflict()).then(|| (leaves + Self::PATH_WEIGHT * shared(&paths), *path))
        };
        let mut scored: Vec<(f32, &str)> = found.into_iter().filter_map(score).collect();
        scored.sort_by(|a, b| b.0.total_cmp(&a.0));
        scored.first().filter(|best| scored.get(1).is_none_or(|next| next.0 < best.0)).map(|best| best.1)
    }
}
