//! Why a value is not written.

use rust_decimal::Decimal;

/// Why a value is not written.
#[derive(Clone, Debug, PartialEq, Eq, Hash, thiserror::Error)]
#[non_exhaustive]
pub enum Hold {
    /// The price would move by so many percent.
    #[error("the price would move by {0:+}%")]
    LargeMove(Decimal),
    /// The shop has no price to compare with.
    #[error("the shop has no price for it yet")]
    NoPriceYet,
    /// The price would not cover the cost.
    #[error("the price would be below the cost")]
    BelowCost,
    /// The item is on sale, or the price would end a sale that is planned.
    #[error("it is on sale")]
    OnSale,
    /// A wrong pack, or a real loss.
    #[error("it costs more than the shop sells it for: a wrong pack, or a real loss")]
    CostAbovePrice,
    /// The stock would rise while the price does not cover the cost.
    #[error("more of it would be sold at a loss, or at no price")]
    StockAtALoss,
    /// What this supplier says of the item is in doubt.
    #[error("{0}: {1}")]
    Doubt(String, &'static str),
    /// This supplier's amounts cannot be converted.
    #[error("{0}'s currency has no rate, or the settings do not name the shop's")]
    NoRate(String),
    /// The settings do not give the percent of this tax class.
    #[error("its tax class {0:?} has no percent under [tax] in the settings")]
    NoTaxRate(String),
    /// The offer lacks what the price is made from.
    #[error("the offer has {0}")]
    Lacks(&'static str),
    /// A file is so many days old.
    #[error("{0} is {1} days old")]
    TooOld(String, u32),
    /// This supplier's newest file could not be recorded.
    #[error("{0}'s newest file could not be recorded")]
    Failed(String),
    /// The shop's importer could not find the item.
    #[error("the shop's importer cannot find it: {0}")]
    Unreachable(&'static str),
    /// Writing it would take a guess at what the shop has for this item, which may be another variant.
    #[error(
        "what the shop has for {0} depends on whether an update was imported; export the shop again, or say whether it was"
    )]
    Pending(String),
    /// An import would make the product active, and the export does not show whether it is.
    #[error("the export has no Status, so an import might publish a draft; export it with all columns")]
    NoStatus,
}

impl Hold {
    /// Whether a person's word is enough to lift it. The others need a file or a setting.
    pub fn can_be_released(&self) -> bool {
        self.is_about_the_price() || matches!(self, Hold::Doubt(..))
    }

    /// Whether a person who chooses the price, by a sale or a pin, has answered it.
    pub(super) fn is_about_the_price(&self) -> bool {
        use Hold::*;
        matches!(self, LargeMove(_) | NoPriceYet | BelowCost | OnSale | CostAbovePrice | StockAtALoss)
    }
}
