//! What a column can hold.

use serde::{Deserialize, Serialize};

/// What a column can hold. `--column` takes these names.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Serialize,
    Deserialize,
    strum::Display,
    strum::EnumString,
    strum::EnumCount,
    strum::VariantArray,
)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case", ascii_case_insensitive)]
#[non_exhaustive]
pub enum Field {
    /// The title.
    Name,
    /// The stock-keeping unit.
    Sku,
    /// The shop's own id.
    Id,
    /// One barcode or several.
    Barcode,
    /// The manufacturer's part number.
    Mpn,
    /// The brand.
    Brand,
    /// The supplier's product family.
    Family,
    /// The category, or its path.
    Category,
    /// The level below the category.
    Subcategory,
    /// The currency of the amounts.
    Currency,
    /// What the shop pays.
    Cost,
    /// What the shop's customer pays.
    Retail,
    /// A price that does not say which it is.
    Price,
    /// The stock level.
    Stock,
    /// The address of an image.
    Image,
    /// The shipping weight.
    Weight,
    /// The long description.
    Description,
    /// Tags.
    Tags,
    /// Shopify's handle.
    Handle,
    /// WooCommerce's parent.
    Parent,
    /// A variant's option. Several columns may hold one.
    Option,
    /// The unit of sale: each, case.
    Unit,
    /// How many pieces a case holds.
    CaseQuantity,
    /// How many pieces are sold as one.
    Multipack,
    /// How many units the cost is for.
    PriceUnit,
    /// The percent that comes off the price.
    Discount,
    /// The product's tax rate.
    TaxRate,
    /// Yes or no: whether the cost includes tax.
    TaxIncluded,
    /// The smallest order that the cost is for.
    MinQuantity,
    /// The first day on which the cost holds.
    ValidFrom,
    /// The last day on which the cost holds.
    ValidTo,
    /// What the shop pays during a promotion.
    PromoCost,
    /// The first day of the promotion.
    PromoFrom,
    /// The last day of the promotion.
    PromoTo,
    /// The minimum advertised price.
    MinPrice,
    /// Where the row's stock lies.
    Warehouse,
    /// The day on which goods are to come. Until then they are no stock.
    Arrival,
    /// Yes or no: whether the row is taken out of the list.
    Deleted,
    /// New, used or refurbished.
    Condition,
    /// A word that says whether the product is still sold.
    Status,
    /// Yes or no: whether the product is no longer sold.
    Discontinued,
    /// Nothing that is read.
    Other,
}

impl Field {
    pub(super) const VALIDITY: [Field; 2] = [Field::ValidFrom, Field::ValidTo];
    pub(super) const PROMOTION: [Field; 2] = [Field::PromoFrom, Field::PromoTo];
    pub(crate) const AMOUNTS: [Field; 3] = [Field::Cost, Field::Retail, Field::Price];

    pub(crate) fn is_amount(self) -> bool {
        Field::AMOUNTS.contains(&self)
    }

    pub(super) fn is_money(self) -> bool {
        self.is_amount() || matches!(self, Field::PromoCost | Field::MinPrice)
    }

    /// Whether it is one of the terms of sale, which only a supplier's list has.
    pub(super) fn is_term(self) -> bool {
        (Field::Unit..=Field::Discontinued).contains(&self)
    }
}
