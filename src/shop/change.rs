//! What a shop can be told to change in an item.

use rust_decimal::Decimal;
use serde::{Deserialize, Serialize};
use std::fmt;

/// A field of one of the shop's items.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum ShopField {
    /// What it costs the shop.
    Cost,
    /// In Shopify what customers pay, and elsewhere the regular price.
    Price,
    /// Shopify's regular price of an item on sale.
    #[strum(to_string = "compare-at price")]
    CompareAtPrice,
    /// What customers pay during a sale, where the price stays the regular one.
    #[strum(to_string = "sale price")]
    SalePrice,
    /// The count. Where the shop keeps only a yes or no, it is 1 or 0.
    Stock,
    /// Whether customers see it.
    Published,
}

impl ShopField {
    /// Whether it is the cost or one of the prices.
    pub fn is_amount(self) -> bool {
        !matches!(self, ShopField::Stock | ShopField::Published)
    }
}

/// The content of a field.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Value {
    /// A count.
    Count(i64),
    /// An amount in the shop's currency.
    Amount(Decimal),
    /// Yes or no.
    Flag(bool),
    /// Nothing.
    #[default]
    Blank,
}

impl Value {
    /// The amount, if it is one.
    pub fn amount(self) -> Option<Decimal> {
        if let Value::Amount(amount) = self { Some(amount) } else { None }
    }

    /// The count, if it is one.
    pub fn count(self) -> Option<i64> {
        if let Value::Count(count) = self { Some(count) } else { None }
    }
}

impl From<Option<Decimal>> for Value {
    fn from(amount: Option<Decimal>) -> Value {
        amount.map_or(Value::Blank, Value::Amount)
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Value::Count(count) => write!(f, "{count}"),
            Value::Amount(amount) => write!(f, "{amount}"),
            Value::Flag(flag) => f.write_str(if *flag { "yes" } else { "no" }),
            Value::Blank => f.write_str("none"),
        }
    }
}

/// One field of one item, before and after.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(from = "(ShopField, Value, Value)", into = "(ShopField, Value, Value)")]
pub struct Change {
    /// The field.
    pub field: ShopField,
    /// What the shop is last known to have had, which is what a rollback restores.
    pub old: Value,
    /// What is written.
    pub new: Value,
}

impl From<(ShopField, Value, Value)> for Change {
    fn from((field, old, new): (ShopField, Value, Value)) -> Change {
        Change { field, old, new }
    }
}

impl From<Change> for (ShopField, Value, Value) {
    fn from(Change { field, old, new }: Change) -> Self {
        (field, old, new)
    }
}

impl fmt::Display for Change {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} from {} to {}", self.field, self.old, self.new)
    }
}
