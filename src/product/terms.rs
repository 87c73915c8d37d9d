//! The columns of a supplier's row that change what its amounts mean.

use super::{Money, Period};
use jiff::civil::Date;
use rust_decimal::Decimal;
use serde::{Deserialize, Serialize};
use std::{cmp::Reverse, fmt, num::NonZeroU32};

/// How a row is sold, as far as its columns say. Its title may say more.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Terms {
    /// What the row's cost and stock count.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub unit_of_sale: Option<UnitOfSale>,
    /// The cost is for this many units of sale: 100 for "per 100".
    #[serde(skip_serializing_if = "Option::is_none")]
    pub price_unit: Option<NonZeroU32>,
    /// The percent still to come off the cost. Zero where the file calls the cost net.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub discount: Option<Decimal>,
    /// Whether the cost includes tax, where its header says.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub includes_tax: Option<bool>,
    /// The product's own tax rate in percent.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tax_rate: Option<Decimal>,
    /// The cost is for orders of at least this many, where that is more than one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub min_order: Option<NonZeroU32>,
    /// The days on which the cost holds.
    #[serde(skip_serializing_if = "Period::is_always")]
    pub valid: Period,
    /// The minimum advertised price, below which the shop may not offer the product.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub min_price: Option<Money>,
    /// The condition, unless the product is new.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub condition: Option<Condition>,
    /// Whether the supplier has stopped selling it.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub is_discontinued: bool,
    /// Whether the file takes the row out of the supplier's list. Such a row is discontinued too.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub is_deleted: bool,
}

/// An amount that a supplier charges for a row, with the terms that go with it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Cost {
    /// The amount as written.
    pub amount: Money,
    /// What it is for, and when it holds.
    pub terms: Terms,
    /// A promotion counts only where it is less than the regular cost.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_promotion: bool,
}

impl Terms {
    /// Of several costs that hold on one day, the least by this counts: that of the smallest order, then the one that
    /// began last, then the one that ends first.
    pub(crate) fn precedence(&self) -> impl Ord + use<> {
        (self.min_order, Reverse(self.valid.from), self.valid.to.unwrap_or(Date::MAX))
    }
}

impl fmt::Display for Cost {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Terms { discount, min_order, valid, .. } = self.terms;
        write!(f, "{}{}", if self.is_promotion { "promotion " } else { "" }, self.amount)?;
        match (Terms { discount, min_order, valid, ..Terms::default() }).to_string().as_str() {
            "" => Ok(()),
            terms => write!(f, " ({terms})"),
        }
    }
}

impl fmt::Display for Terms {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let parts = [
            self.unit_of_sale.map(|unit| match unit {
                UnitOfSale::Each => "each".to_owned(),
                UnitOfSale::Case(size) => format!("case of {size}"),
                UnitOfSale::CaseOfUnknownSize => "case".to_owned(),
            }),
            self.price_unit.map(|count| format!("per {count}")),
            self.discount.map(|percent| if percent.is_zero() { "net".to_owned() } else { format!("less {percent}%") }),
            match (self.includes_tax, self.tax_rate) {
                (Some(true), Some(rate)) => Some(format!("with {rate}% tax")),
                (Some(true), None) => Some("with tax".to_owned()),
                (_, rate) => rate.map(|rate| format!("taxed at {rate}%")),
            },
            self.min_order.map(|count| format!("for {count} or more")),
            (!self.valid.is_always()).then(|| self.valid.to_string()),
            self.min_price.map(|price| format!("advertised at {price} or more")),
            self.condition.map(|condition| <&str>::from(condition).to_owned()),
            self.is_discontinued.then(|| if self.is_deleted { "deleted" } else { "discontinued" }.to_owned()),
        ];
        f.write_str(&parts.into_iter().flatten().collect::<Vec<_>>().join(", "))
    }
}

/// What a supplier sells as one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum UnitOfSale {
    /// One of what the title names.
    Each,
    /// A case, box or multipack of so many pieces.
    Case(NonZeroU32),
    /// A case or box whose size no column gives.
    CaseOfUnknownSize,
}

/// The state of a product that is not new.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, strum::IntoStaticStr)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "lowercase")]
pub enum Condition {
    /// Second-hand.
    Used,
    /// Repaired, or returned and checked.
    Refurbished,
}
