//! Drafts as products that a shop can take. No two rows are joined, and none is left out.

use super::{Draft, variants::into_families};
use crate::{
    index::Index,
    product::{Record, fold_sku},
    shop::{NewProduct, NewVariant, Platform, Setting, make_handles_unique, settle},
    store::Mark,
};
use rayon::prelude::*;
use rustc_hash::FxHashSet;

/// Each variant of a product, with its options.
type Variants = Vec<(Record, Vec<Setting>)>;

pub(crate) struct DraftProducts {
    /// Each record has its draft's place as its row.
    products: Vec<Variants>,
    /// Those of each draft.
    marks: Vec<Vec<Mark>>,
    /// The shop's handles and SKUs of products, and the drafts' own SKUs.
    taken: FxHashSet<String>,
    /// The name and the SKU of each draft that had to give it up.
    pub lost_skus: Vec<(String, String)>,
}

impl DraftProducts {
    pub fn new(mut drafts: Vec<Draft>, shop: &Index, platform: Platform) -> DraftProducts {
        (0..).zip(&mut drafts).for_each(|(place, draft)| draft.record.row = place);
        let marks = drafts.iter().map(|draft| draft.marks.clone()).collect();
        let items = shop.all().map(|item| shop.item(item));
        let mut taken: FxHashSet<String> =
            items.flat_map(|item| [item.family(), item.handle()].map(fold_sku)).collect();
        let (mut families, mut lost_skus) = (into_families(drafts), Vec::new());
        // Suppliers' numbers clash, and an import takes an equal SKU for the same product.
        for record in families.iter_mut().flatten().filter(|record| !record.sku.is_empty()) {
            if !taken.insert(fold_sku(&record.sku)) || !shop.with_sku(&record.sku).is_empty() {
                lost_skus.push((record.full_name().into_owned(), std::mem::take(&mut record.sku)));
            }
        }
        let products = families.into_par_iter().flat_map_iter(|family| importable(family, platform)).collect();
        DraftProducts { products, marks, taken, lost_skus }
    }

    pub fn build(&self) -> Vec<NewProduct<'_>> {
        let mut products: Vec<NewProduct> = self.products.par_iter().map(|variants| self.product(variants)).collect();
        make_handles_unique(&mut products);
        products
    }

    /// For each product, the decisions that marked its rows new.
    pub fn marks(&self) -> impl Iterator<Item = Vec<&Mark>> {
        let of_row = |(record, _): &(Record, _)| &self.marks[record.row as usize];
        self.products.iter().map(move |variants| variants.iter().flat_map(of_row).collect())
    }

    fn product<'a>(&self, variants: &'a Variants) -> NewProduct<'a> {
        let (first, rows) = (&variants[0].0, variants.iter().map(|(record, _)| record));
        let described = rows.clone().find(|record| !record.description.is_empty());
        let variants = variants.iter().map(|(record, settings)| NewVariant::of(record, settings)).collect();
        let mut product = NewProduct::new(first, described, rows, variants);
        // An import overwrites the product whose handle it repeats, and a catalog need not show its handles. So each
        // gets an ending of its own, and another one where the catalog shows that it is taken.
        let own = [&*first.sku, &first.full_name()].concat();
        let handle = |salt| {
            format!("{}-{:08x}", product.handle, xxhash_rust::xxh3::xxh3_64_with_seed(own.as_bytes(), salt) >> 32)
        };
        product.handle = (0..).map(handle).find(|handle| !self.taken.contains(handle)).unwrap_or_default();
        product
    }
}

/// One product, or else a product for each row where the platform would refuse them as variants.
fn importable(mut family: Vec<Record>, platform: Platform) -> Vec<Variants> {
    let settings = settle(&family.iter().map(|record| (0, record)).collect::<Vec<_>>());
    let axes = |settings: &[Setting]| settings.iter().map(|setting| setting.place).collect::<Vec<_>>();
    let distinct: FxHashSet<Vec<&str>> =
        settings.iter().map(|own| own.iter().map(|setting| setting.value.as_str()).collect()).collect();
    let fits = distinct.len() == family.len()
        && settings
            .iter()
            .all(|own| axes(own) == axes(&settings[0]) && platform.excess(own.len(), family.len()).is_none());
    for record in &mut family {
        // The title names the condition, and the options too unless they are the variant's.
        let options = if fits { std::mem::take(&mut record.options) } else { Vec::new() };
        record.name = record.full_name().into_owned();
        record.options = options;
    }
    if fits {
        vec![family.into_iter().zip(settings).collect()]
    } else {
        family.into_iter().map(|record| vec![(record, Vec::new())]).collect()
    }
}
