//! A small shop, which the mocks of both APIs and the random weeks share.

use rust_decimal::Decimal;
use skumatch::shop::Platform;

/// Its SKU is `S` and its place. Two neighbours are the sizes of one product.
#[derive(Clone, Debug, PartialEq)]
pub struct Item {
    pub price: Decimal,
    /// Shopify's compare-at price, or WooCommerce's sale price.
    pub other_price: Option<Decimal>,
    pub cost: Option<Decimal>,
    pub stock: i64,
    pub is_published: bool,
}

pub const ITEMS: usize = 8;

pub fn items() -> Vec<Item> {
    vec![Item { price: 20.into(), other_price: None, cost: Some(10.into()), stock: 5, is_published: true }; ITEMS]
}

pub fn title(at: usize) -> &'static str {
    ["Alpine Fleece", "Harbour Smock", "Meadow Gilet", "Quarry Overall"][at / 2]
}

pub fn handle(at: usize) -> String {
    title(at).to_lowercase().replace(' ', "-")
}

pub fn size(at: usize) -> &'static str {
    ["S", "XL"][at % 2]
}

pub fn barcode(at: usize) -> String {
    let body = format!("764998800{:03}", 37 * at + 11);
    let sum: u32 =
        body.bytes().zip([1, 3].into_iter().cycle()).map(|(digit, weight)| u32::from(digit - b'0') * weight).sum();
    format!("{body}{}", (10 - sum % 10) % 10)
}

pub fn text(amount: Option<Decimal>) -> String {
    amount.map(|amount| format!("{amount:.2}")).unwrap_or_default()
}

impl Item {
    pub fn is_on_sale(&self, platform: Platform) -> bool {
        self.other_price.is_some_and(|other| platform == Platform::WooCommerce || other > self.price)
    }

    /// What a customer pays.
    pub fn paid(&self, platform: Platform) -> Decimal {
        if platform == Platform::Shopify { self.price } else { self.other_price.unwrap_or(self.price) }
    }

    /// WooCommerce drops a sale price that is no lower than the regular one.
    pub fn save(&mut self, platform: Platform) {
        if platform == Platform::WooCommerce && self.other_price >= Some(self.price) {
            self.other_price = None;
        }
    }
}
