//! The published variants as a shop's products, with the listing behind each of their values.

use super::{
    Merge, Product, Variant,
    values::{Part, price},
};
use crate::{
    output::{ShopProduct, ShopVariant},
    product::{Record, title::plain_words},
};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

pub(super) struct Import<'m> {
    pub products: Vec<ShopProduct<'m>>,
    /// For each product, what it was made from.
    pub origins: Vec<Origin<'m>>,
}

pub(super) struct Origin<'m> {
    pub product: &'m Product,
    /// The product's own fields, each with its value and its listing.
    pub fields: Vec<(&'static str, &'m str, usize)>,
}

impl Merge<'_> {
    /// `handle` makes a product's handle of its slug and its first record.
    pub(super) fn import(&self, handle: &(dyn Fn(String, &Record) -> String + Sync)) -> Import<'_> {
        let published = self.products.par_iter().filter(|product| product.published().next().is_some());
        let (mut products, origins): (Vec<ShopProduct>, Vec<Origin>) =
            published.map(|product| self.shop_product(product, handle)).unzip();
        let mut next_number: FxHashMap<String, usize> = FxHashMap::default();
        for product in &mut products {
            let base = product.handle.clone();
            while next_number.contains_key(&product.handle) {
                let number = next_number.entry(base.clone()).and_modify(|number| *number += 1).or_insert(2);
                product.handle = format!("{base}-{number}");
            }
            next_number.insert(product.handle.clone(), 1);
        }
        Import { products, origins }
    }

    fn shop_product<'m>(
        &'m self,
        product: &'m Product,
        handle: &dyn Fn(String, &Record) -> String,
    ) -> (ShopProduct<'m>, Origin<'m>) {
        let mut listings: Vec<usize> =
            product.published().flat_map(|variant| variant.listings.iter().copied()).collect();
        listings.sort_unstable();
        let first_with = |field: fn(&Record) -> &str| {
            listings.iter().map(|at| (field(&self.listings[*at].record), *at)).find(|(text, _)| !text.is_empty())
        };
        let record = &self.listings[product.first].record;
        let title = Some((record.name.as_str(), product.first));
        let first_word = || title.and_then(|(name, at)| Some((name.split_whitespace().next()?, at)));
        let vendor = if self.options.vendor_from_title { first_word() } else { first_with(|record| &record.brand) };
        let category = first_with(|record| &record.category);
        let tags = first_with(|record| &record.tags).or(category);
        let described = product.published().find_map(|variant| variant.values.giver(Part::Description));
        let description = described.map(|at| (self.listings[at].record.description.as_str(), at));
        let text = |field: Option<(&'m str, usize)>| field.map_or("", |(text, _)| text);
        let variants: Vec<ShopVariant> = product.published().map(|variant| self.shop_variant(variant)).collect();
        let shop_product = ShopProduct {
            handle: handle(slug(record), record),
            title: text(title),
            html: described.map(|at| html(&self.listings[at].record)).unwrap_or_default(),
            vendor: text(vendor),
            category: text(category),
            tags: text(tags),
            axes: product
                .published()
                .take(1)
                .flat_map(|variant| &variant.settings)
                .map(|setting| setting.axis.as_str())
                .collect(),
            variants,
            is_published: self.options.publish,
        };
        let fields =
            [("title", title), ("vendor", vendor), ("type", category), ("tags", tags), ("description", description)];
        (
            shop_product,
            Origin {
                product,
                fields: fields.into_iter().filter_map(|(name, field)| Some((name, field?.0, field?.1))).collect(),
            },
        )
    }

    fn shop_variant<'m>(&'m self, variant: &'m Variant) -> ShopVariant<'m> {
        let giver = |part| self.giver(variant, part);
        ShopVariant {
            values: variant.settings.iter().map(|setting| setting.value.as_str()).collect(),
            sku: self.text(variant, Part::Sku),
            barcode: self.text(variant, Part::Barcode).split("; ").next().unwrap_or_default(),
            image: self.text(variant, Part::Image),
            price: giver(Part::Price).and_then(|record| price(record, self.options)).map(|price| price.amount),
            cost: giver(Part::Cost).and_then(|record| record.cost).map(|cost| cost.amount),
            stock: giver(Part::Stock).and_then(|record| record.stock?.count()),
            grams: giver(Part::Weight).and_then(|record| record.grams),
        }
    }
}

/// Only Shopify names a product by its handle alone.
fn is_from_shopify(record: &Record) -> bool {
    !record.handle.is_empty() && record.id.is_empty()
}

/// A Shopify export keeps its handles, and with them its addresses.
fn slug(record: &Record) -> String {
    const LONGEST: usize = 200;
    if is_from_shopify(record) {
        return record.handle.clone();
    }
    let words = plain_words(&record.name).replace('+', " plus ").replace('.', " ");
    let slug = words.split_whitespace().collect::<Vec<_>>().join("-");
    if slug.is_empty() {
        "product".to_owned()
    } else {
        slug[..slug.floor_char_boundary(LONGEST)].trim_end_matches('-').to_owned()
    }
}

/// Shopify's own description is HTML already. Any other is text, or HTML that must not bring scripts along.
fn html(record: &Record) -> String {
    let text = &record.description;
    let is_exported_html = !record.handle.is_empty() && text.contains('<');
    if is_exported_html && is_from_shopify(record) {
        return text.clone();
    }
    if is_exported_html || ["</p>", "</li>", "</div>", "<br"].iter().any(|tag| text.contains(tag)) {
        return ammonia::clean(text);
    }
    let escaped = quick_xml::escape::partial_escape(text.as_str());
    escaped.lines().filter(|line| !line.trim().is_empty()).map(|line| format!("<p>{}</p>", line.trim())).collect()
}
