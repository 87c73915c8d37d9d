//! Which listings are one variant: the same product and options, or the same barcode.

use super::{Hold, Listing, Product, Variant};
use crate::{
    identity::{ConflictKind, Description, Groups},
    product::{Gtin, title::Title},
    shop::{Setting, settle},
};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

pub(super) fn group(listings: &[Listing], products: Vec<Vec<usize>>) -> Vec<Product> {
    let mut products: Vec<Product> =
        products.into_par_iter().flat_map_iter(|product| by_options(&product, listings)).collect();
    join_by_barcode(&mut products, listings);
    products.retain(|product| !product.variants.is_empty());
    products
}

/// A shop cannot hold two variants with the same options, so where barcodes keep such two apart, the second goes
/// into a second product.
fn by_options(product: &[usize], listings: &[Listing]) -> Vec<Product> {
    let mut places: FxHashMap<Vec<(usize, String)>, usize> = FxHashMap::default();
    let mut alike: Vec<(Vec<Setting>, Vec<usize>)> = Vec::new();
    let rows: Vec<_> = product.iter().map(|at| (listings[*at].source, &listings[*at].record)).collect();
    for (&at, mut settings) in product.iter().zip(settle(&rows)) {
        for setting in &mut settings {
            setting.row = product[setting.row];
        }
        let key = |settings: &[Setting]| {
            settings.iter().map(|setting| (setting.place, setting.value.clone())).collect::<Vec<_>>()
        };
        let Listing { source, record, .. } = &listings[at];
        // A shop that sells both "S" and "Small" means two variants.
        let is_listed = |place: &usize| {
            alike[*place].1.last().is_some_and(|last| {
                listings[*last].source == *source && listings[*last].record.options != record.options
            })
        };
        if !record.handle.is_empty() && places.get(&key(&settings)).is_some_and(is_listed) {
            for setting in &mut settings {
                if let Some(own) = record.options.iter().find(|option| option.name == setting.axis) {
                    (setting.value, setting.row) = (own.value.clone(), at);
                }
            }
        }
        let place = *places.entry(key(&settings)).or_insert_with(|| {
            alike.push((settings, Vec::new()));
            alike.len() - 1
        });
        alike[place].1.push(at);
    }
    let mut products = vec![Product { first: product[0], variants: Vec::new() }];
    for (settings, members) in alike {
        let variant = |listings, hold| Variant {
            listings,
            settings: settings.clone(),
            values: Default::default(),
            hold,
            retitled: Vec::new(),
        };
        let (kinds, unplaced) = by_barcode(members, listings);
        for (nth, members) in kinds.into_iter().enumerate() {
            if nth == products.len() {
                products.push(Product { first: members[0], variants: Vec::new() });
            }
            products[nth].variants.push(variant(members, None));
        }
        products[0].variants.extend((!unplaced.is_empty()).then(|| variant(unplaced, Some(Hold::WhichBarcode))));
    }
    products
}

/// Splits listings with different barcodes. One without a barcode cannot choose between several.
fn by_barcode(members: Vec<usize>, listings: &[Listing]) -> (Vec<Vec<usize>>, Vec<usize>) {
    let (mut places, mut kinds, mut without): (FxHashMap<Gtin, usize>, Vec<Vec<usize>>, Vec<usize>) =
        Default::default();
    for &at in &members {
        let gtins = listings[at].record.gtins();
        match gtins.iter().find_map(|gtin| places.get(gtin).copied()) {
            Some(place) => kinds[place].push(at),
            None if gtins.is_empty() => without.push(at),
            None => {
                places.extend(gtins.into_iter().map(|gtin| (gtin, kinds.len())));
                kinds.push(vec![at]);
            }
        }
    }
    if kinds.len() > 1 { (kinds, without) } else { (vec![members], Vec::new()) }
}

/// Joins variants that share a barcode, even under different titles, unless something speaks against it.
fn join_by_barcode(products: &mut [Product], listings: &[Listing]) {
    let gtins =
        |variant: &Variant| variant.listings.iter().flat_map(|at| listings[*at].record.gtins()).collect::<Vec<_>>();
    // A barcode that one file gives to two variants does not say which of them another file means.
    let mut uses: FxHashMap<(Gtin, usize), usize> = FxHashMap::default();
    for variant in products.iter().flat_map(|product| &product.variants) {
        let own = variant
            .listings
            .iter()
            .flat_map(|at| listings[*at].record.gtins().into_iter().map(|gtin| (gtin, listings[*at].source)));
        own.collect::<FxHashSet<_>>().into_iter().for_each(|key| *uses.entry(key).or_default() += 1);
    }
    let repeated: FxHashSet<Gtin> =
        uses.into_iter().filter(|(_, count)| *count > 1).map(|((gtin, _), _)| gtin).collect();
    let mut groups = Groups::default();
    for product in 0..products.len() {
        for variant in 0..products[product].variants.len() {
            let ours = gtins(&products[product].variants[variant]);
            let clues: Vec<u64> =
                ours.iter().filter(|gtin| !repeated.contains(gtin)).map(|gtin| gtin.number()).collect();
            let fits = |(p, v): (usize, usize)| {
                may_join(&products[p].variants[v], &products[product].variants[variant], listings)
            };
            let Some((p, v)) = groups.join(&clues, (product, variant), fits) else { continue };
            let joining = &mut products[product].variants[variant];
            let (members, settings) = (std::mem::take(&mut joining.listings), std::mem::take(&mut joining.settings));
            let host = &mut products[p].variants[v];
            if p != product {
                host.retitled.extend(&members);
            }
            host.listings.extend(members);
            if p == product && settings.len() > host.settings.len() {
                host.settings = settings;
            }
        }
    }
    products.iter_mut().for_each(|product| product.variants.retain(|variant| !variant.listings.is_empty()));
}

fn may_join(a: &Variant, b: &Variant, listings: &[Listing]) -> bool {
    let [ours, theirs] = [a, b].map(|variant| Description {
        barcodes: variant.listings.iter().flat_map(|at| listings[*at].record.gtins()).collect(),
        ..Description::of(&listings[variant.listings[0]].record)
    });
    // Neither is the shop's own, so a barcode must hold both ways, and does not join two brands.
    let is_same = ours.identity(&theirs).is_same() && theirs.identity(&ours).is_same();
    let has_other_value = a.settings.iter().any(|ours| {
        b.settings.iter().any(|theirs| {
            ours.axis == theirs.axis
                && Title::of_text(&ours.value).view().name_key != Title::of_text(&theirs.value).view().name_key
        })
    });
    is_same
        && !has_other_value
        && ours.compare(&theirs).conflicts.iter().all(|conflict| conflict.kind != ConflictKind::Brand)
}
