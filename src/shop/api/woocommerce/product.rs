//! A product or a variation as WooCommerce shows it, and what that means for an update.

use crate::shop::{
    api::with_cents,
    item::{FixedStock, SalePeriod, ShopItem, ShopStock, Tax},
};
use jiff::{Timestamp, civil::DateTime, tz::Offset};
use rust_decimal::Decimal;
use serde::{Deserialize, Deserializer};
use serde_json::Value as Json;

pub(super) const FIELDS: &str = "id,parent_id,type,name,sku,global_unique_id,status,regular_price,sale_price,\
    date_on_sale_from_gmt,date_on_sale_to_gmt,tax_status,tax_class,manage_stock,stock_quantity,stock_status,backorders,\
    cost_of_goods_sold,categories,brands,attributes";
/// Costs are floats there, whose last places are noise.
const COST_PLACES: u32 = 6;

/// Plugins and older versions leave fields out, or give them as null or as numbers.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Product {
    pub id: u64,
    pub parent_id: u64,
    #[serde(rename = "type")]
    pub kind: Text,
    pub name: Text,
    pub sku: Text,
    pub global_unique_id: Text,
    status: Text,
    regular_price: Text,
    sale_price: Text,
    date_on_sale_from_gmt: Text,
    date_on_sale_to_gmt: Text,
    tax_status: Text,
    tax_class: Text,
    /// "true", "false" or "parent".
    manage_stock: Text,
    stock_quantity: Text,
    stock_status: Text,
    backorders: Text,
    /// Absent unless the shop keeps costs.
    cost_of_goods_sold: Option<Costs>,
    pub categories: Vec<Term>,
    pub brands: Vec<Term>,
    pub attributes: Vec<Attribute>,
}

/// Any plain value, as text.
#[derive(Default)]
pub(super) struct Text(pub String);

/// A category or a brand.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Term {
    pub id: u64,
    pub name: Text,
    pub parent: u64,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Attribute {
    pub name: Text,
    pub option: Text,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Costs {
    total_value: Text,
    defined_value_is_additive: bool,
}

impl<'de> Deserialize<'de> for Text {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Text, D::Error> {
        Ok(Text(match Json::deserialize(deserializer)? {
            Json::String(text) => text,
            Json::Null => String::new(),
            other => other.to_string(),
        }))
    }
}

impl Text {
    /// WordPress keeps names with their entities.
    pub fn plain(&self) -> String {
        html_escape::decode_html_entities(&self.0).into_owned()
    }

    fn amount(&self) -> Option<Decimal> {
        self.0.trim().parse().ok()
    }

    fn time(&self) -> Option<Timestamp> {
        Offset::UTC.to_timestamp(self.0.parse::<DateTime>().ok()?).ok()
    }
}

impl Product {
    pub fn has_variations(&self) -> bool {
        self.kind.0.starts_with("variable")
    }

    /// With what a variation takes from its product. WooCommerce shows no cost as 0.
    fn cost(&self) -> Option<Decimal> {
        let total = self.cost_of_goods_sold.as_ref()?.total_value.amount()?;
        (!total.is_zero()).then(|| with_cents(total.round_dp(COST_PLACES)))
    }

    pub fn adds_parents_cost(&self) -> bool {
        self.cost_of_goods_sold.as_ref().is_some_and(|costs| costs.defined_value_is_additive)
    }

    /// `product` is a variation's, or else this one again.
    pub fn item(&self, product: &Product, manages_stock: bool) -> ShopItem {
        let class = if self.tax_class.0 == "parent" { &product.tax_class } else { &self.tax_class };
        let price = self.regular_price.amount();
        ShopItem {
            price,
            sale_price: self.sale_price.amount(),
            sale_period: SalePeriod::at(
                Timestamp::now(),
                self.date_on_sale_from_gmt.time(),
                self.date_on_sale_to_gmt.time(),
            ),
            cost: self.cost(),
            stock: self.stock(manages_stock),
            is_published: Some([self, product].iter().all(|own| own.status.0 == "publish")),
            tax: Tax::of(&product.tax_status.0, &class.0),
            shows_price: true,
            takes_cost: self.cost_of_goods_sold.is_some(),
            takes_backorders: manages_stock
                && self.manage_stock.0 == "true"
                && matches!(&*self.backorders.0, "yes" | "notify"),
            is_priced_by_parts: self.is_bundle() && price.is_none_or(|price| price.is_zero()),
            ..ShopItem::default()
        }
    }

    fn is_bundle(&self) -> bool {
        matches!(&*self.kind.0, "bundle" | "composite")
    }

    fn stock(&self, manages_stock: bool) -> ShopStock {
        match (if manages_stock { &*self.manage_stock.0 } else { "false" }, &*self.stock_status.0) {
            _ if self.kind.0 == "external" => ShopStock::Fixed(FixedStock::External),
            ("parent", _) => ShopStock::Fixed(FixedStock::KeptByParent),
            ("true", _) if self.stock_quantity.0.is_empty() => ShopStock::Count(0),
            ("true", _) => {
                self.stock_quantity.0.parse().map_or(ShopStock::Fixed(FixedStock::NotShown), ShopStock::Count)
            }
            _ if self.is_bundle() => ShopStock::Fixed(FixedStock::Bundle),
            (_, "instock") => ShopStock::Flag(true),
            (_, "outofstock") => ShopStock::Flag(false),
            (_, "onbackorder") => ShopStock::Fixed(FixedStock::OnBackorder),
            _ => ShopStock::Fixed(FixedStock::Untracked),
        }
    }
}
