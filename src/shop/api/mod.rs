//! A shop that is read and written through its API.
//!
//! Each platform is an [`Api`]. What it reads is its `catalog`, and `delivery` sends it changes request by request.

mod catalog;
mod delivery;
mod shopify;
mod woocommerce;

pub(crate) use catalog::{Catalog, LiveShop};
pub use delivery::Outcome;

use super::{
    change::{Change, ShopField},
    products::NewProduct,
    progress::ShopProgress,
};
use crate::{
    config::{Config, Platform, ShopAddress},
    error::{Error, Result},
    network::{Reply, Secrets},
    product::Currency,
};
use rust_decimal::Decimal;
use serde::de::DeserializeOwned;

/// So many requests are under way at once. More would crowd a small shop's customers out.
const LANES: usize = 4;

/// What a connected shop says of itself.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Connection {
    /// Its name, or else its host's.
    pub name: String,
    /// The currency of its prices.
    pub currency: Option<Currency>,
    /// Whether its prices include tax. `None` where it charges none.
    pub includes_tax: Option<bool>,
    /// The names of its locations, where it has any.
    pub locations: Vec<String>,
    /// The permissions that it has not granted, as far as it shows them.
    pub missing_permissions: Vec<&'static str>,
}

/// One change of the item in a row of the [`Catalog`].
#[derive(Clone, Copy)]
pub(crate) struct Edit {
    row: usize,
    change: Change,
}

/// What became of a new product.
#[derive(Clone, Debug, PartialEq, Eq, strum::Display)]
#[non_exhaustive]
pub enum Creation {
    /// It is a draft in the shop now.
    #[strum(to_string = "created")]
    Created,
    /// It is a draft in the shop, which could not fetch its images.
    #[strum(to_string = "created without its images, which the shop could not fetch")]
    CreatedWithoutImages,
    /// An earlier push that was cut short had created it.
    #[strum(to_string = "created before")]
    CreatedBefore,
    /// The shop refused it, in these words.
    #[strum(to_string = "refused: {0}")]
    Refused(String),
}

pub(crate) trait Api: Send + Sync {
    fn connection(&self) -> &Connection;

    /// The whole catalog, or an error. The other calls are about its rows.
    fn read(&mut self, config: &Config, progress: &dyn Fn(ShopProgress)) -> Result<Catalog>;

    /// The fields that are written together. Each round is done before the next begins.
    fn rounds(&self) -> &'static [&'static [ShopField]];

    /// Parts the rows that change in the round of `field` into requests.
    fn requests(&self, field: ShopField, rows: Vec<usize>) -> Vec<Vec<usize>>;

    /// Makes one request's edits, of which those of one row stand together, and gives each one's outcome.
    fn send(&self, edits: &[Edit]) -> Result<Vec<Outcome>>;

    /// Creates a draft, unless the shop has a product with its handle.
    fn create(&self, product: &NewProduct) -> Result<Creation>;
}

pub(crate) fn connect(address: &ShopAddress, secrets: &Secrets) -> Result<Box<dyn Api>> {
    Ok(match address.platform {
        Platform::Shopify => Box::new(shopify::Shopify::connect(&address.url, secrets)?),
        Platform::WooCommerce => Box::new(woocommerce::WooCommerce::connect(&address.url, secrets)?),
    })
}

/// Reads a part of a reply.
fn parse<T: DeserializeOwned>(reply: &Reply, json: &[u8]) -> Result<T> {
    // A byte order mark from one of the shop's PHP files is common, and harmless.
    serde_json::from_slice(json.strip_prefix(b"\xef\xbb\xbf").unwrap_or(json))
        .map_err(|error| unexpected(reply.quote(&error.to_string())))
}

fn unexpected(why: impl std::fmt::Display) -> Error {
    Error::refused(format!("the shop's reply cannot be used: {why}"), "Try again later")
}

/// An amount that a shop gives as a number, with at least two decimal places.
fn with_cents(amount: Decimal) -> Decimal {
    let mut amount = amount.normalize();
    amount.rescale(amount.scale().max(2));
    amount
}

/// For a request that must not be taken for another.
fn random_name() -> Result<String> {
    let mut bytes = [0; 16];
    getrandom::fill(&mut bytes)
        .map_err(|error| Error::refused(format!("there is no random number ({error})"), "Try again"))?;
    Ok(hex::encode(bytes))
}
