//! An item as the shop has it, whichever way that was learned.

use super::change::{ShopField, Value};
use crate::index::{Index, ItemNo};
use jiff::Timestamp;
use rust_decimal::Decimal;
use std::sync::Arc;

/// All of a shop's items at one time.
#[derive(Clone)]
pub(crate) struct ShopItems {
    pub index: Arc<Index>,
    /// By their numbers in the index.
    pub items: Vec<ShopItem>,
    /// The shop's own order.
    pub order: Vec<ItemNo>,
    /// When the products and when the stock were as they are here.
    pub dates: [Timestamp; 2],
    /// A delivery that changes one of a product's fields must repeat the others, as a table must fill its cells.
    pub repeats_values: bool,
}

impl ShopItems {
    pub fn get(&self, item: ItemNo) -> &ShopItem {
        &self.items[item as usize]
    }

    /// The items that are published and written together, in the shop's order.
    pub fn products(&self) -> Vec<smallvec::SmallVec<ItemNo, 4>> {
        let (mut places, mut products) = (rustc_hash::FxHashMap::default(), Vec::new());
        for &item in &self.order {
            let next = products.len();
            let place = self.get(item).product.as_ref().map_or(next, |product| *places.entry(product).or_insert(next));
            if place == next {
                products.push(smallvec::SmallVec::new());
            }
            products[place].push(item);
        }
        products
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct ShopItem {
    pub price: Option<Decimal>,
    pub compare_at_price: Option<Decimal>,
    pub sale_price: Option<Decimal>,
    pub sale_period: SalePeriod,
    pub cost: Option<Decimal>,
    pub stock: ShopStock,
    /// `None` where the shop does not show it, or cannot be told to change it.
    pub is_published: Option<bool>,
    pub tax: Tax,
    pub shows_price: bool,
    pub takes_cost: bool,
    /// Its product has a cost, and the shop has not shown whether it adds that to this variant's own.
    pub may_add_parents_cost: bool,
    pub takes_backorders: bool,
    /// The shop works its price out from its parts.
    pub is_priced_by_parts: bool,
    /// Writing its product would set a status that the shop has not shown.
    pub lacks_status: bool,
    pub unreachable: Option<Unreachable>,
    /// What it shares with the variants that are published and written together with it.
    pub product: Option<String>,
    /// The sites that have a price of their own, each with that price.
    pub site_prices: Vec<(String, String)>,
}

/// When the sale price applies.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum SalePeriod {
    #[default]
    Now,
    Planned,
    Ended,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) enum Tax {
    #[default]
    Usual,
    Exempt,
    Named(String),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ShopStock {
    Count(i64),
    /// WooCommerce's yes or no, for what it does not count.
    Flag(bool),
    Fixed(FixedStock),
}

impl Default for ShopStock {
    fn default() -> ShopStock {
        ShopStock::Fixed(FixedStock::NotShown)
    }
}

/// Why the shop would ignore a count.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
#[non_exhaustive]
pub enum FixedStock {
    /// The export has no count for it.
    #[strum(to_string = "the export shows no count for it")]
    NotShown,
    /// The shop does not count it.
    #[strum(to_string = "the shop does not track its stock")]
    Untracked,
    /// The location of the settings does not stock it.
    #[strum(to_string = "it is not stocked at the location")]
    NotAtLocation,
    /// Its product keeps the count.
    #[strum(to_string = "its product keeps one count for all its variants")]
    KeptByParent,
    /// Its parts have the counts.
    #[strum(to_string = "it is a bundle, whose stock is that of its parts")]
    Bundle,
    /// Another site sells it.
    #[strum(to_string = "it is sold on another site")]
    External,
    /// The shop has marked it as on backorder.
    #[strum(to_string = "the shop has it on backorder")]
    OnBackorder,
}

/// Why the shop's importer could not find an item.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::IntoStaticStr)]
pub(crate) enum Unreachable {
    #[strum(to_string = "it has no handle or no option value")]
    Handle,
    #[strum(to_string = "it has no ID")]
    Id,
    #[strum(to_string = "it has no SKU of its own")]
    Sku,
}

impl ShopItem {
    pub fn get(&self, field: ShopField) -> Value {
        match field {
            ShopField::Cost => self.cost.into(),
            ShopField::Price => self.price.into(),
            ShopField::CompareAtPrice => self.compare_at_price.into(),
            ShopField::SalePrice => self.sale_price.into(),
            ShopField::Published => self.is_published.map_or(Value::Blank, Value::Flag),
            ShopField::Stock => match self.stock {
                ShopStock::Count(count) => Value::Count(count),
                ShopStock::Flag(is_in_stock) => Value::Count(is_in_stock.into()),
                ShopStock::Fixed(_) => Value::Blank,
            },
        }
    }

    pub fn set(&mut self, field: ShopField, value: Value) {
        match (field, &mut self.stock) {
            (ShopField::Cost, _) => self.cost = value.amount(),
            (ShopField::Price, _) => self.price = value.amount(),
            (ShopField::CompareAtPrice, _) => self.compare_at_price = value.amount(),
            (ShopField::SalePrice, _) => self.sale_price = value.amount(),
            (ShopField::Published, _) => self.is_published = Some(value == Value::Flag(true)),
            (ShopField::Stock, ShopStock::Count(count)) => *count = value.count().unwrap_or(*count),
            (ShopField::Stock, ShopStock::Flag(is_in_stock)) => *is_in_stock = value.count() > Some(0),
            (ShopField::Stock, ShopStock::Fixed(_)) => {}
        }
    }

    /// What customers pay for it, if it is on sale now.
    pub fn on_sale_at(&self) -> Option<Decimal> {
        if self.compare_at_price > self.price {
            self.price
        } else if self.sale_period == SalePeriod::Now {
            self.sale_price.filter(|sale| !sale.is_zero())
        } else {
            None
        }
    }

    /// The sale price of a sale that is on or is still to come.
    pub fn coming_sale_price(&self) -> Option<Decimal> {
        if self.sale_period == SalePeriod::Ended { None } else { self.sale_price.filter(|sale| !sale.is_zero()) }
    }

    /// The field that holds the price without any sale.
    pub fn regular_price_field(&self) -> ShopField {
        if self.compare_at_price > self.price { ShopField::CompareAtPrice } else { ShopField::Price }
    }
}

impl SalePeriod {
    pub fn at<T: PartialOrd>(now: T, from: Option<T>, to: Option<T>) -> SalePeriod {
        match (from, to) {
            (_, Some(to)) if to < now => SalePeriod::Ended,
            (Some(from), _) if from > now => SalePeriod::Planned,
            _ => SalePeriod::Now,
        }
    }
}

impl Tax {
    /// From the words in which the platforms say whether an item is taxed, and in which class.
    pub fn of(status: &str, class: &str) -> Tax {
        let is_among = |text: &str, words: &[&str]| words.iter().any(|word| word.eq_ignore_ascii_case(text));
        if is_among(status, &["none", "shipping", "false"]) || is_among(class, &["none", "non-taxable products"]) {
            Tax::Exempt
        } else if is_among(class, &["", "0", "standard", "parent", "taxable goods", "default tax class"]) {
            Tax::Usual
        } else {
            Tax::Named(class.to_owned())
        }
    }
}
