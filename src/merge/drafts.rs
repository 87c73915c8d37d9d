//! New products as a shop import. Unlike a merge it joins no two rows, and leaves none out.

use super::{Listing, Merge, MergeOptions, Product, Variant, options, values};
use crate::{
    error::Result,
    index::Index,
    output::{Destination, Platform},
    product::{Record, fold_sku},
};
use rustc_hash::FxHashSet;

/// Writes the records of each product as drafts, with handles and SKUs that none of the `shop`'s own can have.
///
/// Returns the number of files, and a warning for each draft that lost its SKU.
pub(crate) fn write_drafts(
    products: Vec<Vec<Record>>,
    shop: &Index,
    platform: Platform,
    destination: &Destination,
) -> Result<(usize, Vec<String>)> {
    let items = || shop.all().map(|item| shop.item(item));
    // Suppliers' numbers clash, and an import takes an equal SKU for the same product.
    let mut taken: FxHashSet<String> = items().map(|item| fold_sku(item.family())).collect();
    let (mut listings, mut groups, mut warnings) = (Vec::new(), Vec::new(), Vec::new());
    for records in products {
        groups.push(Vec::from_iter(listings.len()..listings.len() + records.len()));
        for mut record in records {
            if !record.sku.is_empty()
                && (!taken.insert(fold_sku(&record.sku)) || !shop.with_sku(&record.sku).is_empty())
            {
                let sku = std::mem::take(&mut record.sku);
                warnings.push(format!("{} has no SKU, because {sku} is taken", record.full_name()));
            }
            listings.push(Listing { source: 0, at: listings.len(), record });
        }
    }
    let options = MergeOptions { platform, ..MergeOptions::default() };
    let products: Vec<Product> = groups.iter().flat_map(|group| importable(group, &mut listings, &options)).collect();
    let merge = Merge { sources: &[], options: &options, listings, products };
    // An import overwrites the product whose handle it repeats, and a catalog need not show its handles. So each
    // gets an ending of its own, and another one where the catalog shows that it is taken.
    let handles: FxHashSet<&str> = items().map(|item| item.handle()).collect();
    let handle = |slug: String, record: &Record| {
        let ending = |salt| {
            xxhash_rust::xxh3::xxh3_64_with_seed([&*record.sku, &record.full_name()].concat().as_bytes(), salt) >> 32
        };
        let is_free = |handle: &String| !handles.contains(handle.as_str()) && !taken.contains(handle);
        (0..).map(|salt| format!("{slug}-{:08x}", ending(salt))).find(is_free).unwrap_or_default()
    };
    Ok((destination.write_shop(&merge.import(&handle).products, platform)?, warnings))
}

/// One product, or else a product for each row where the platform would refuse them as variants.
fn importable(group: &[usize], listings: &mut [Listing], options: &MergeOptions) -> Vec<Product> {
    let ((most_options, most_variants), mut settings) = (options.platform.limits(), options::settle(group, listings));
    let axes = |settings: &[options::Setting]| settings.iter().map(|setting| setting.place).collect::<Vec<_>>();
    let distinct: FxHashSet<Vec<&str>> =
        settings.iter().map(|own| own.iter().map(|setting| setting.value.as_str()).collect()).collect();
    let fits = settings.iter().all(|own| own.len() <= most_options && axes(own) == axes(&settings[0]))
        && distinct.len() == group.len()
        && group.len() <= most_variants;
    for (at, own) in group.iter().zip(&mut settings) {
        let record = &mut listings[*at].record;
        if fits {
            let options = std::mem::take(&mut record.options);
            (record.name, record.options) = (record.full_name().into_owned(), options);
        } else {
            record.name = record.full_name().into_owned();
            own.clear();
        }
    }
    let variants = group.iter().zip(settings).map(|(at, settings)| {
        let mut variant =
            Variant { listings: vec![*at], settings, values: Default::default(), hold: None, retitled: Vec::new() };
        values::choose(&mut variant, listings, options);
        variant
    });
    match fits {
        true => vec![Product { first: group[0], variants: variants.collect() }],
        false => variants.map(|variant| Product { first: variant.listings[0], variants: vec![variant] }).collect(),
    }
}
