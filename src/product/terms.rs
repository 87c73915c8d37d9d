//! The columns of a supplier's row that change what its amounts mean.

use rust_decimal::Decimal;
use serde::{Deserialize, Serialize};
use std::{fmt, num::NonZeroU32};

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
    /// The condition, unless the product is new.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub condition: Option<Condition>,
    /// Whether the supplier has stopped selling it.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub is_discontinued: bool,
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
            self.includes_tax.filter(|includes| *includes).map(|_| "with tax".to_owned()),
            self.condition.map(|condition| <&str>::from(condition).to_owned()),
            self.is_discontinued.then(|| "discontinued".to_owned()),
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
