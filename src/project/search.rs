//! Finding an item by what a person has typed so far.

use super::Project;
use crate::{
    error::Result,
    index::ItemNo,
    matching::Matcher,
    product::{
        Gtin, fold_sku,
        title::{Title, Token},
    },
};
use rayon::prelude::*;

impl Project {
    /// The ids of at most `limit` items: those with this SKU or barcode, then those that have a word beginning with
    /// each typed word or a SKU that holds the text, the shortest first, and then those whose names are like it.
    pub fn find_items(&self, text: &str, limit: usize) -> Result<Vec<String>> {
        let (index, sku, typed) = (self.index()?, fold_sku(text), Title::of_text(text));
        if sku.is_empty() {
            return Ok(Vec::new());
        }
        let typed = typed.view();
        let has_words = |item: ItemNo| {
            let title = index.title(item);
            let starts = |word, at: usize| title.text.get(at..).is_some_and(|rest| rest.starts_with(word));
            let has = |word: &Token| {
                title.tokens.iter().any(|own| own.id == word.id || starts(typed.bytes(*word), own.span().start))
            };
            !typed.tokens.is_empty() && typed.tokens.iter().all(has)
        };
        let holds_text = |item: ItemNo| match index.item(item).sku {
            own if own.is_ascii() => {
                own.as_bytes().windows(sku.len()).any(|part| part.eq_ignore_ascii_case(sku.as_bytes()))
            }
            own => fold_sku(own).contains(&sku),
        };
        let fitting = index.all().into_par_iter().filter(|item| has_words(*item) || holds_text(*item));
        let mut fitting: Vec<(usize, ItemNo)> = fitting.map(|item| (index.tokens(item).len(), item)).collect();
        fitting.par_sort_unstable();
        let exact = index.with_sku(text).into_iter().chain(index.with_barcodes(&Gtin::parse_all(text)));
        let found = exact.chain(fitting.into_iter().map(|(_, item)| item)).map(|item| index.item(item).id.to_owned());
        let similar = std::iter::once_with(|| Matcher::new(&index).search(text.trim()).0.candidates).flatten();
        let mut seen = rustc_hash::FxHashSet::default();
        Ok(found
            .chain(similar.map(|candidate| candidate.id))
            .filter(|id| seen.insert(id.clone()))
            .take(limit)
            .collect())
    }
}
