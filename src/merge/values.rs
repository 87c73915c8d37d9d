//! Which listing gives each value of a variant.

use super::{Listing, Merge, MergeOptions, Product, Variant};
use crate::product::{Money, Record};
use rust_decimal::Decimal;
use std::borrow::Cow;
use strum::{EnumCount, VariantArray};

/// A value of a variant. Conflicts are reported in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, EnumCount, VariantArray, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub(super) enum Part {
    Price,
    Cost,
    Stock,
    Weight,
    Barcode,
    Sku,
    Image,
    Description,
}

impl Part {
    /// The parts that count when listings are ranked.
    const RANKING: [Part; 6] = [Part::Sku, Part::Price, Part::Image, Part::Stock, Part::Weight, Part::Description];

    /// A listing's value as text, and as a number if it is one.
    pub fn of<'r>(self, record: &'r Record, options: &MergeOptions) -> Option<(Cow<'r, str>, Option<Decimal>)> {
        let amount = match self {
            Part::Price => price(record, options).map(|price| price.amount),
            Part::Cost => record.cost.map(|cost| cost.amount),
            Part::Stock => record.stock.and_then(|stock| stock.count()).map(Decimal::from),
            Part::Weight => record.grams,
            _ => return Some(self.text(record)).filter(|text| !text.is_empty()).map(|text| (text.into(), None)),
        };
        amount.map(|amount| (amount.to_string().into(), Some(amount)))
    }

    pub fn text(self, record: &Record) -> &str {
        match self {
            Part::Barcode => &record.barcode,
            Part::Sku => &record.sku,
            Part::Image => &record.image,
            Part::Description => &record.description,
            _ => "",
        }
    }
}

/// The selling price. A supplier's zero means "ask"; a shop's own zero is a price.
pub(super) fn price(record: &Record, options: &MergeOptions) -> Option<Money> {
    let is_price = |money: &Money| !money.amount.is_zero() || !record.handle.is_empty();
    record.price.filter(is_price).or(record.cost.filter(|cost| options.cost_as_price && is_price(cost)))
}

/// For each part, the listing that gives it.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Values([Option<usize>; Part::COUNT]);

impl Values {
    pub fn giver(&self, part: Part) -> Option<usize> {
        self.0[part as usize]
    }
}

/// Ranks a variant's listings, and takes each value from the first that has it.
pub(super) fn choose(variant: &mut Variant, listings: &[Listing], options: &MergeOptions) {
    let has = |at: usize, part: Part| part.of(&listings[at].record, options).is_some();
    variant.listings.sort_by_cached_key(|&at| (Part::RANKING.iter().filter(|part| !has(at, **part)).count(), at));
    variant.values =
        Values(std::array::from_fn(|part| variant.listings.iter().copied().find(|at| has(*at, Part::VARIANTS[part]))));
}

/// A listing whose value is not the one that its variant took.
pub(super) struct Conflict<'m> {
    pub product: &'m Product,
    pub variant: &'m Variant,
    pub part: Part,
    /// The listing that gave the value, and the one that disagrees.
    pub listings: [usize; 2],
    pub difference: Option<Decimal>,
}

impl Merge<'_> {
    pub(super) fn giver(&self, variant: &Variant, part: Part) -> Option<&Record> {
        variant.values.giver(part).map(|at| &self.listings[at].record)
    }

    pub(super) fn text(&self, variant: &Variant, part: Part) -> &str {
        self.giver(variant, part).map_or("", |record| part.text(record))
    }

    /// Prices first, and the largest differences first.
    pub(super) fn conflicts(&self) -> Vec<Conflict<'_>> {
        let mut conflicts = Vec::new();
        for (product, variant) in self.variants().filter(|(_, variant)| variant.listings.len() > 1) {
            for (part, giver) in Part::VARIANTS.iter().filter_map(|part| Some((*part, variant.values.giver(*part)?))) {
                let value = |at: usize| part.of(&self.listings[at].record, self.options);
                let Some(kept) = value(giver) else { continue };
                for (other, (text, amount)) in variant.listings.iter().filter_map(|at| Some((*at, value(*at)?))) {
                    let difference = kept.1.zip(amount).map(|(kept, other)| (kept - other).abs());
                    let is_same_barcode = || {
                        part == Part::Barcode
                            && Some(self.listings[giver].record.gtins())
                                .is_some_and(|gtins| !gtins.is_empty() && gtins == self.listings[other].record.gtins())
                    };
                    if difference
                        .map_or_else(|| text != kept.0 && !is_same_barcode(), |difference| !difference.is_zero())
                    {
                        conflicts.push(Conflict { product, variant, part, listings: [giver, other], difference });
                    }
                }
            }
        }
        conflicts.sort_by_key(|conflict| (conflict.part, std::cmp::Reverse(conflict.difference)));
        conflicts
    }
}
