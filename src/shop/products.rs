//! Products that a shop does not have yet, built from suppliers' rows.

use super::options::Setting;
use crate::product::{Record, title::plain_words};
use rust_decimal::Decimal;
use rustc_hash::FxHashMap;

#[derive(Debug, Default)]
pub(crate) struct NewProduct<'a> {
    pub handle: String,
    pub title: &'a str,
    pub html: String,
    pub vendor: &'a str,
    pub category: &'a str,
    pub tags: &'a str,
    pub variants: Vec<NewVariant<'a>>,
    pub is_published: bool,
}

#[derive(Debug, Default)]
pub(crate) struct NewVariant<'a> {
    /// The variants of a product have the same axes.
    pub settings: &'a [Setting],
    pub sku: &'a str,
    pub barcode: &'a str,
    pub image: &'a str,
    pub price: Option<Decimal>,
    pub cost: Option<Decimal>,
    pub stock: Option<i64>,
    pub grams: Option<Decimal>,
}

impl<'a> NewProduct<'a> {
    /// A draft. Its brand, category and tags are those of the first of its `rows` that has each.
    pub fn new(
        titled: &'a Record,
        described: Option<&Record>,
        rows: impl Iterator<Item = &'a Record> + Clone,
        variants: Vec<NewVariant<'a>>,
    ) -> NewProduct<'a> {
        let first = |field: fn(&Record) -> &str| rows.clone().map(field).find(|text| !text.is_empty());
        let category = first(|record| &record.category).unwrap_or_default();
        NewProduct {
            handle: slug(titled),
            title: &titled.name,
            html: described.map(html).unwrap_or_default(),
            vendor: first(|record| &record.brand).unwrap_or_default(),
            category,
            tags: first(|record| &record.tags).unwrap_or(category),
            variants,
            is_published: false,
        }
    }

    pub fn axes(&self) -> Vec<&'a str> {
        self.variants.iter().take(1).flat_map(|variant| variant.settings).map(|setting| setting.axis.as_str()).collect()
    }

    /// Without the category that stands in for them in a file.
    pub fn tag_list(&self) -> Vec<&'a str> {
        let tags = if self.tags == self.category { "" } else { self.tags };
        tags.split(',').map(str::trim).filter(|tag| !tag.is_empty()).collect()
    }

    /// The addresses of its variants' images, each once.
    pub fn images(&self) -> Vec<&'a str> {
        let mut seen = rustc_hash::FxHashSet::default();
        self.variants.iter().filter_map(NewVariant::image_address).filter(|address| seen.insert(*address)).collect()
    }

    /// The values on one axis, each once.
    pub fn values(&self, axis: usize) -> Vec<&'a str> {
        let mut seen = rustc_hash::FxHashSet::default();
        let settings = self.variants.iter().filter_map(|variant| variant.settings.get(axis));
        settings.map(|setting| setting.value.as_str()).filter(|value| seen.insert(*value)).collect()
    }
}

impl<'a> NewVariant<'a> {
    pub fn of(record: &'a Record, settings: &'a [Setting]) -> NewVariant<'a> {
        NewVariant {
            settings,
            sku: &record.sku,
            barcode: record.barcode.split("; ").next().unwrap_or_default(),
            image: &record.image,
            price: record.price.map(|price| price.amount),
            cost: record.cost.map(|cost| cost.amount),
            stock: record.stock.and_then(|stock| stock.count()),
            grams: record.grams,
        }
    }

    /// The image, if a shop could fetch it. WooCommerce refuses a whole product for one that it cannot.
    pub fn image_address(&self) -> Option<&'a str> {
        let (scheme, rest) = self.image.split_once("://")?;
        let is_web = ["http", "https"].iter().any(|web| web.eq_ignore_ascii_case(scheme));
        (is_web && rest.contains('/')).then_some(self.image)
    }
}

/// Numbers the handles that repeat.
pub(crate) fn make_handles_unique(products: &mut [NewProduct]) {
    let mut next_number: FxHashMap<String, usize> = FxHashMap::default();
    for product in products {
        let base = product.handle.clone();
        while next_number.contains_key(&product.handle) {
            let number = next_number.entry(base.clone()).and_modify(|number| *number += 1).or_insert(2);
            product.handle = format!("{base}-{number}");
        }
        next_number.insert(product.handle.clone(), 1);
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
