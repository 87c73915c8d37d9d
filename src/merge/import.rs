//! The published variants as a shop's products, with the listing behind each of their values.

use super::{
    Merge, Product, Variant,
    values::{Part, price},
};
use crate::{
    product::Record,
    shop::{NewProduct, NewVariant, make_handles_unique},
};
use rayon::prelude::*;

pub(super) struct Import<'m> {
    pub products: Vec<NewProduct<'m>>,
    /// For each product, what it was made from.
    pub origins: Vec<Origin<'m>>,
}

pub(super) struct Origin<'m> {
    pub product: &'m Product,
    /// The product's own fields, each with its value and its listing.
    pub fields: Vec<(&'static str, &'m str, usize)>,
}

impl Merge<'_> {
    pub(super) fn import(&self) -> Import<'_> {
        let published = self.products.par_iter().filter(|product| product.published().next().is_some());
        let (mut products, origins): (Vec<_>, Vec<_>) = published.map(|product| self.new_product(product)).unzip();
        make_handles_unique(&mut products);
        Import { products, origins }
    }

    fn new_product<'m>(&'m self, product: &'m Product) -> (NewProduct<'m>, Origin<'m>) {
        let mut listings: Vec<usize> =
            product.published().flat_map(|variant| variant.listings.iter().copied()).collect();
        listings.sort_unstable();
        let record = |at: usize| &self.listings[at].record;
        let described = product.published().find_map(|variant| variant.values.giver(Part::Description));
        let variants = product.published().map(|variant| self.new_variant(variant)).collect();
        let rows = listings.iter().map(|at| record(*at));
        let mut new = NewProduct::new(record(product.first), described.map(record), rows, variants);
        new.is_published = self.options.publish;
        let first_with =
            |field: fn(&Record) -> &str| listings.iter().copied().find(|at| !field(record(*at)).is_empty());
        let (mut branded, categorized) = (first_with(|record| &record.brand), first_with(|record| &record.category));
        if self.options.vendor_from_title {
            (new.vendor, branded) = (new.title.split_whitespace().next().unwrap_or_default(), Some(product.first));
        }
        let fields = [
            ("title", new.title, Some(product.first)),
            ("vendor", new.vendor, branded),
            ("type", new.category, categorized),
            ("tags", new.tags, first_with(|record| &record.tags).or(categorized)),
            ("description", described.map_or("", |at| &record(at).description), described),
        ];
        let fields = fields.into_iter().filter_map(|(name, value, at)| Some((name, value, at?))).collect();
        (new, Origin { product, fields })
    }

    fn new_variant<'m>(&'m self, variant: &'m Variant) -> NewVariant<'m> {
        let from = |part| self.giver(variant, part).map(|record| NewVariant::of(record, &[])).unwrap_or_default();
        NewVariant {
            settings: &variant.settings,
            sku: from(Part::Sku).sku,
            barcode: from(Part::Barcode).barcode,
            image: from(Part::Image).image,
            price: self
                .giver(variant, Part::Price)
                .and_then(|record| price(record, self.options))
                .map(|price| price.amount),
            cost: from(Part::Cost).cost,
            stock: from(Part::Stock).stock,
            grams: from(Part::Weight).grams,
        }
    }
}
