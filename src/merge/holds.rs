//! Why a variant stays out of the import.

use super::{
    Merge, Variant,
    values::{Part, price},
};
use crate::{
    product::{Currency, fold_sku},
    shop::Excess,
};
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, strum::Display)]
pub(super) enum Hold {
    #[strum(to_string = "no title")]
    NoTitle,
    #[strum(to_string = "no price")]
    NoPrice,
    #[strum(to_string = "no image")]
    NoImage,
    #[strum(to_string = "no SKU")]
    NoSku,
    #[strum(to_string = "SKU collision")]
    SkuCollision,
    #[strum(to_string = "conflicting currencies")]
    Currencies,
    #[strum(to_string = "no barcode, and several variants have these options")]
    WhichBarcode,
    #[strum(to_string = "missing option: {0}")]
    MissingOption(String),
    #[strum(to_string = "{0}")]
    TooLarge(Excess),
}

/// Holds variants that lack a price, an image or a SKU of their own, or whose currency is in doubt.
pub(super) fn hold_unsellable(merge: &mut Merge) {
    let currency = |at: &usize| price(&merge.listings[*at].record, merge.options)?.currency;
    // An import has one currency: the shop's, or else the first that any price names, by its code if there is one.
    let mut named = (0..merge.listings.len()).filter_map(|at| currency(&at));
    let shop_currency = merge.options.config.currency().or_else(|| {
        named.next().map(|first| {
            [first].into_iter().chain(named).find(|other| other.is_code() && other.may_be(first)).unwrap_or(first)
        })
    });
    let mut uses: FxHashMap<String, usize> = FxHashMap::default();
    merge.variants().for_each(|(_, variant)| *uses.entry(fold_sku(merge.text(variant, Part::Sku))).or_default() += 1);
    let hold = |variant: &Variant| {
        let sku = fold_sku(merge.text(variant, Part::Sku));
        let is_foreign = |currency: Currency| shop_currency.is_some_and(|shop| !shop.may_be(currency));
        let checks = [
            (variant.values.giver(Part::Price).is_none(), Hold::NoPrice),
            (variant.values.giver(Part::Image).is_none() && !merge.options.allow_missing_image, Hold::NoImage),
            (sku.is_empty() && !merge.options.allow_missing_sku, Hold::NoSku),
            (!sku.is_empty() && uses[&sku] > 1, Hold::SkuCollision),
            (
                variant
                    .listings
                    .iter()
                    .filter_map(currency)
                    .chain(merge.giver(variant, Part::Cost).and_then(|record| record.cost?.currency))
                    .any(is_foreign),
                Hold::Currencies,
            ),
        ];
        checks.into_iter().find_map(|(fails, hold)| fails.then_some(hold))
    };
    let holds: Vec<Option<Hold>> = merge.variants().map(|(_, variant)| hold(variant)).collect();
    for (variant, hold) in merge.products.iter_mut().flat_map(|product| &mut product.variants).zip(holds) {
        variant.hold = variant.hold.take().or(hold);
    }
}

/// Holds what the platform would refuse. A missing option is never guessed.
pub(super) fn hold_unimportable(merge: &mut Merge) {
    for product in &mut merge.products {
        let axes: BTreeMap<usize, String> = product
            .published()
            .flat_map(|variant| &variant.settings)
            .map(|setting| (setting.place, setting.axis.clone()))
            .collect();
        let of_product = if merge.listings[product.first].record.name.is_empty() {
            Some(Hold::NoTitle)
        } else {
            merge.options.platform.excess(axes.len(), product.published().count()).map(Hold::TooLarge)
        };
        for variant in product.variants.iter_mut().filter(|variant| variant.hold.is_none()) {
            let missing =
                axes.iter().find(|(place, _)| variant.settings.iter().all(|setting| setting.place != **place));
            variant.hold = of_product.clone().or(missing.map(|(_, axis)| Hold::MissingOption(axis.clone())));
        }
    }
}
