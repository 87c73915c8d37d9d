//! Which listings are one product.

use super::Listing;
use crate::{
    identity::{Comparison, Groups, Identity, TitleWords},
    product::title::{Title, squash},
};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeMap;

/// The listings of each product, in order.
pub(super) fn group(listings: &[Listing], fillers: &[String]) -> Vec<Vec<usize>> {
    let fillers: FxHashSet<u32> =
        fillers.iter().flat_map(|word| Title::of_text(word).tokens).map(|token| token.id).collect();
    let wordings: Vec<TitleWords> = listings
        .par_iter()
        .map(|listing| TitleWords::of(Title::of_text(&listing.record.name).view(), &listing.record.name, &fillers))
        .collect();
    let grouping = Grouping { listings, wordings: &wordings, shop_names: shop_names(listings) };
    let mut order: Vec<usize> = (0..listings.len()).collect();
    // By a hash first, which spares most comparisons a look at the words.
    let hashes: Vec<u64> = wordings.par_iter().map(TitleWords::clue).collect();
    order.par_sort_unstable_by_key(|at| (hashes[*at], &wordings[*at].meaning, *at));
    let alike =
        order.par_chunk_by(|a, b| wordings[*a].meaning == wordings[*b].meaning && !listings[*a].record.name.is_empty());
    let mut products: Vec<Vec<usize>> = alike.flat_map_iter(|alike| grouping.split(alike)).collect();
    products.par_sort_unstable_by_key(|listings| listings[0]);
    products
}

/// A shop export may carry the shop's own name as the vendor of nearly everything. That is no brand.
fn shop_names(listings: &[Listing]) -> FxHashSet<(usize, &str)> {
    let names = listings.chunk_by(|a, b| a.source == b.source).filter_map(|file| {
        let name = file[file.len() / 2].record.brand.as_str();
        let share =
            file.iter().filter(|listing| listing.record.brand == name && !listing.record.handle.is_empty()).count();
        (file.len() >= 10 && share * 10 >= file.len() * 9).then_some((file[0].source, name))
    });
    names.collect()
}

struct Grouping<'a> {
    listings: &'a [Listing],
    wordings: &'a [TitleWords],
    shop_names: FxHashSet<(usize, &'a str)>,
}

fn split_by<K: Ord>(listings: Vec<usize>, key: impl Fn(usize) -> K) -> Vec<Vec<usize>> {
    let mut parts: BTreeMap<K, Vec<usize>> = BTreeMap::new();
    listings.into_iter().for_each(|at| parts.entry(key(at)).or_default().push(at));
    parts.into_values().collect()
}

impl Grouping<'_> {
    /// Splits listings whose titles mean the same by each guard in turn.
    fn split(&self, alike: &[usize]) -> Vec<Vec<usize>> {
        if alike.len() == 1 {
            return vec![alike.to_vec()];
        }
        let guards = [Self::by_brand, Self::by_own_wording, Self::by_handle, Self::by_veto];
        guards
            .iter()
            .fold(vec![alike.to_vec()], |parts, guard| parts.into_iter().flat_map(|part| guard(self, part)).collect())
    }

    /// A listing without a brand joins the only brand there is, and none of several.
    fn by_brand(&self, listings: Vec<usize>) -> Vec<Vec<usize>> {
        let brand = |at: usize| {
            let Listing { source, record, .. } = &self.listings[at];
            if self.shop_names.contains(&(*source, &record.brand)) { String::new() } else { squash(&record.brand) }
        };
        let parts = split_by(listings.clone(), brand);
        if parts.iter().filter(|part| !brand(part[0]).is_empty()).count() > 1 { parts } else { vec![listings] }
    }

    /// What one supplier's file uses to tell two products apart is not set aside.
    fn by_own_wording(&self, listings: Vec<usize>) -> Vec<Vec<usize>> {
        let (mut telling_fillers, mut order_tells, mut plurals_tell) = (FxHashSet::default(), false, false);
        for file in listings.chunk_by(|a, b| self.listings[*a].source == self.listings[*b].source) {
            let (first, sku) = (&self.wordings[file[0]], &self.listings[file[0]].record.sku);
            // The same SKU in other words is a repeated listing.
            for other in file
                .iter()
                .filter(|at| sku.is_empty() || self.listings[**at].record.sku != *sku)
                .map(|at| &self.wordings[*at])
            {
                let in_one = |filler: &&u32| first.fillers.contains(filler) != other.fillers.contains(filler);
                telling_fillers.extend(first.fillers.iter().chain(&other.fillers).filter(in_one).copied());
                order_tells |= first.order != other.order;
                plurals_tell |= first.spellings != other.spellings;
            }
        }
        split_by(listings, |at| {
            let TitleWords { fillers, order, spellings, .. } = &self.wordings[at];
            let fillers: Vec<&u32> = fillers.iter().filter(|filler| telling_fillers.contains(*filler)).collect();
            (fillers, order_tells.then_some(order), plurals_tell.then_some(spellings))
        })
    }

    /// Products that a shop export lists separately stay separate, and other listings cannot choose between them.
    fn by_handle(&self, listings: Vec<usize>) -> Vec<Vec<usize>> {
        let mut handles: FxHashMap<usize, &str> = FxHashMap::default();
        let mut all = listings.iter().map(|at| &self.listings[*at]);
        let lists_several = all
            .any(|listing| *handles.entry(listing.source).or_insert(&listing.record.handle) != listing.record.handle);
        if lists_several { split_by(listings, |at| &self.listings[at].record.handle) } else { vec![listings] }
    }

    fn by_veto(&self, listings: Vec<usize>) -> Vec<Vec<usize>> {
        let (mut groups, mut parts) = (Groups::default(), Vec::<(Title, Vec<usize>)>::new());
        for same_order in split_by(listings, |at| &self.wordings[at].order) {
            let title = Title::of_text(&self.listings[same_order[0]].record.name);
            let fits = |part: usize| {
                !Identity::of(&Comparison::of(title.view(), parts[part].0.view()), [&[], &[]]).is_different()
            };
            match groups.join(&[self.wordings[same_order[0]].clue()], parts.len(), fits) {
                Some(part) => parts[part].1.extend(same_order),
                None => parts.push((title, same_order)),
            }
        }
        parts.iter_mut().for_each(|(_, part)| part.sort_unstable());
        parts.into_iter().map(|(_, part)| part).collect()
    }
}
