//! One product as a file describes it: a row of a feed, or an item of the catalog.

use super::{Cost, Currency, Gtin, Money, Stock, Terms};
use rust_decimal::Decimal;
use serde::{Deserialize, Serialize};
use std::borrow::Cow;

/// A value that tells one variant of a product from another, such as `Size: M`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct ProductOption {
    /// The axis. Empty where the file gives values alone, as in `Blue / 750ml`.
    pub name: String,
    /// The value as written.
    pub value: String,
}

impl ProductOption {
    /// The value with the unit that only its axis names: `6` under `Pack` is `6 Pack`.
    pub(crate) fn spelled_out(&self) -> Cow<'_, str> {
        if self.value.bytes().all(|byte| byte.is_ascii_digit()) && super::title::is_pack_unit(&self.name) {
            return Cow::Owned(format!("{} {}", self.value, self.name));
        }
        Cow::Borrowed(&self.value)
    }
}

/// One sellable product. Text that the file does not give is empty.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Record {
    /// The row in its file, counted from 1 as a spreadsheet does.
    #[serde(skip_serializing_if = "is_default")]
    pub row: u32,
    /// The shop's own id. In an item from the index it is always set, and unique.
    #[serde(skip_serializing_if = "is_default")]
    pub id: String,
    /// The stock-keeping unit of whoever wrote the file.
    #[serde(skip_serializing_if = "is_default")]
    pub sku: String,
    /// The title, without the options.
    #[serde(skip_serializing_if = "is_default")]
    pub name: String,
    /// The real barcodes, with their digits as written, joined by `; `.
    #[serde(skip_serializing_if = "is_default")]
    pub barcode: String,
    /// The brand or manufacturer.
    #[serde(skip_serializing_if = "is_default")]
    pub brand: String,
    /// The manufacturer's part number.
    #[serde(skip_serializing_if = "is_default")]
    pub mpn: String,
    /// The category's full path, with levels joined by ` > `.
    #[serde(skip_serializing_if = "is_default")]
    pub category: String,
    /// The supplier's product family.
    #[serde(skip_serializing_if = "is_default")]
    pub family: String,
    /// What the variants of one product share in a shop export: Shopify's handle or WooCommerce's parent.
    #[serde(skip_serializing_if = "is_default")]
    pub handle: String,
    /// The variant's options.
    #[serde(skip_serializing_if = "is_default")]
    pub options: Vec<ProductOption>,
    /// The selling price, or a price whose header does not say which it is.
    #[serde(skip_serializing_if = "is_default")]
    pub price: Option<Money>,
    /// Whether the file calls `price` a retail price.
    #[serde(skip_serializing_if = "is_default")]
    pub price_is_retail: bool,
    /// What the product costs the shop.
    #[serde(skip_serializing_if = "is_default")]
    pub cost: Option<Money>,
    /// The stock level.
    #[serde(skip_serializing_if = "is_default")]
    pub stock: Option<Stock>,
    /// What the cost and the stock are of, and what comes off the cost.
    #[serde(skip_serializing_if = "is_default")]
    pub terms: Terms,
    /// What the supplier charges on other days, in other currencies or in a promotion.
    #[serde(skip_serializing_if = "is_default")]
    pub other_costs: Vec<Cost>,
    /// The shipping weight in grams.
    #[serde(skip_serializing_if = "is_default")]
    pub grams: Option<Decimal>,
    /// The address of the main image.
    #[serde(skip_serializing_if = "is_default")]
    pub image: String,
    /// Tags, separated by commas.
    #[serde(skip_serializing_if = "is_default")]
    pub tags: String,
    /// The long description.
    #[serde(skip_serializing_if = "is_default")]
    pub description: String,
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

impl Record {
    /// A record with a name and nothing else.
    pub fn named(name: impl Into<String>) -> Record {
        Record { name: name.into(), ..Record::default() }
    }

    /// The barcodes that count as evidence.
    pub fn gtins(&self) -> Vec<Gtin> {
        if self.barcode.is_empty() { Vec::new() } else { Gtin::parse_all(&self.barcode) }
    }

    /// The name with the options and the condition, as a person would see the variant listed.
    pub fn full_name(&self) -> Cow<'_, str> {
        let values = self.options.iter().map(|option| option.value.as_str());
        let values: Vec<&str> = values.chain(self.terms.condition.map(<&str>::from)).collect();
        if values.iter().all(|value| self.name.split([' ', ',', '/', '(', ')']).any(|word| word == *value)) {
            return Cow::Borrowed(&self.name);
        }
        Cow::Owned(format!("{} - {}", self.name, values.join(" / ")))
    }

    /// The currency of the price, else that of the cost.
    pub fn currency(&self) -> Option<Currency> {
        [self.price, self.cost].into_iter().find_map(|money| money?.currency)
    }

    /// The price, unless it is what the supplier charges.
    pub fn selling_price(&self) -> Option<Money> {
        if self.price_is_retail || self.cost.is_some() { self.price } else { None }
    }

    /// What the supplier charges: the cost, else a price that is not called retail.
    pub fn charged(&self) -> Option<Money> {
        if self.cost.is_some() || self.price_is_retail { self.cost } else { self.price }
    }

    /// What the supplier charges, and then its other costs.
    pub(crate) fn costs(&self) -> impl Iterator<Item = Cost> {
        let own = self.charged().map(|amount| Cost { amount, terms: self.terms, is_promotion: false });
        own.into_iter().chain(self.other_costs.iter().copied())
    }
}
