//! WooCommerce's REST API, version 3: pages to `read`, batches to `write`, and `drafts`.

mod client;
mod drafts;
mod product;
mod read;
mod write;

use super::{Api, Catalog, Connection, Creation, Edit, Outcome};
use crate::{
    config::Config,
    error::Result,
    network::{Secrets, host_and_port},
    product::Currency,
    shop::{change::ShopField, products::NewProduct, progress::ShopProgress},
};
use client::Rest;
use rust_decimal::Decimal;
use std::sync::OnceLock;
use url::Url;

/// WooCommerce's limit on a page and on a batch.
const MOST_AT_ONCE: usize = 100;

pub(super) struct WooCommerce {
    client: Rest,
    connection: Connection,
    /// Without it, no product's count means anything.
    manages_stock: bool,
    /// Each category's id and path.
    categories: Vec<(u64, String)>,
    vocabulary: OnceLock<drafts::Vocabulary>,
    /// By their rows.
    targets: Vec<Target>,
}

/// Where a row's changes go.
struct Target {
    id: u64,
    parent: Option<u64>,
    is_counted: bool,
    /// What the shop adds to a variation's own cost.
    added_cost: Decimal,
}

impl WooCommerce {
    pub fn connect(url: &Url, secrets: &Secrets) -> Result<WooCommerce> {
        let client = Rest::new(url, secrets)?;
        let currency = Currency::parse(&client.setting("general", "currency")?);
        let is_on = |group, name| client.setting(group, name).map(|value| value == "yes");
        let includes_tax =
            if is_on("general", "calc_taxes")? { Some(is_on("tax", "prices_include_tax")?) } else { None };
        let manages_stock = is_on("products", "manage_stock")?;
        let connection = Connection {
            name: host_and_port(url),
            currency,
            includes_tax,
            locations: Vec::new(),
            missing_permissions: Vec::new(),
        };
        Ok(WooCommerce {
            client,
            connection,
            manages_stock,
            categories: Vec::new(),
            vocabulary: OnceLock::new(),
            targets: Vec::new(),
        })
    }
}

impl Api for WooCommerce {
    fn connection(&self) -> &Connection {
        &self.connection
    }

    fn read(&mut self, _: &Config, progress: &dyn Fn(ShopProgress)) -> Result<Catalog> {
        self.read_products(progress)
    }

    fn rounds(&self) -> &'static [&'static [ShopField]] {
        use ShopField::*;
        &[&[Price, SalePrice, Cost, Stock, Published]]
    }

    /// No batch spans two products' variations.
    fn requests(&self, _: ShopField, mut rows: Vec<usize>) -> Vec<Vec<usize>> {
        rows.sort_by_key(|row| self.targets[*row].parent);
        let of_parents = rows.chunk_by(|a, b| self.targets[*a].parent == self.targets[*b].parent);
        of_parents.flat_map(|rows| rows.chunks(MOST_AT_ONCE)).map(<[usize]>::to_vec).collect()
    }

    fn send(&self, edits: &[Edit]) -> Result<Vec<Outcome>> {
        self.update(edits)
    }

    fn create(&self, product: &NewProduct) -> Result<Creation> {
        self.create_draft(product)
    }
}
