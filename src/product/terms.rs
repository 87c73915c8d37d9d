//! The columns of a supplier's row that change what its amounts mean.

use rust_decimal::Decimal;
use serde::{Deserialize, Serialize};
use std::num::NonZeroU32;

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
    /// The condition, unless the product is new.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub condition: Option<Condition>,
    /// Whether the supplier has stopped selling it.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub is_discontinued: bool,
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
