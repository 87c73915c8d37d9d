//! Shopify's Admin GraphQL API: a bulk query to `read`, mutations to `write`, and `drafts`.

mod client;
mod drafts;
mod read;
mod write;

use super::{Api, Catalog, Connection, Creation, Edit, Outcome};
use crate::{
    config::Config,
    error::{Error, Fix, Result, excerpt},
    network::Secrets,
    product::Currency,
    shop::{change::ShopField, products::NewProduct, progress::ShopProgress},
};
use client::GraphQl;
use serde::Deserialize;
use serde_json::json;
use url::Url;

const SCOPES: [&str; 3] = ["write_products", "write_inventory", "read_locations"];
const SHOP: &str =
    "query Shop { shop { name currencyCode taxesIncluded } currentAppInstallation { accessScopes { handle } } }";
const LOCATIONS: &str = "query Locations($after: String) { locations(first: 250, after: $after, includeLegacy: true) {
    nodes { id name } pageInfo { hasNextPage endCursor } } }";

pub(super) struct Shopify {
    client: GraphQl,
    connection: Connection,
    locations: Vec<Location>,
    /// The id of the location whose stock is read and written.
    location: Option<String>,
    /// By their rows.
    variants: Vec<Ids>,
}

struct Ids {
    variant: String,
    product: String,
    inventory_item: String,
}

#[derive(Deserialize)]
struct Location {
    id: String,
    name: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Shop {
    name: String,
    currency_code: String,
    taxes_included: bool,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Installation {
    access_scopes: Vec<Scope>,
}

#[derive(Deserialize)]
struct Scope {
    handle: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Locations {
    nodes: Vec<Location>,
    page_info: PageInfo,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct PageInfo {
    has_next_page: bool,
    end_cursor: Option<String>,
}

impl Shopify {
    pub fn connect(url: &Url, secrets: &Secrets) -> Result<Shopify> {
        let client = GraphQl::sign_in(url, secrets)?;
        let mut data = client.call(SHOP, json!({}))?;
        let (shop, app): (Shop, Installation) = (data.take("shop")?, data.take("currentAppInstallation")?);
        let is_granted = |scope: &str| app.access_scopes.iter().any(|granted| granted.handle == scope);
        let may_see_locations = is_granted("read_locations") || is_granted("write_locations");
        let locations = if may_see_locations { locations(&client)? } else { Vec::new() };
        let is_missing = |scope: &&str| !is_granted(scope) && !is_granted(&scope.replace("read_", "write_"));
        let connection = Connection {
            name: shop.name,
            currency: Currency::parse(&shop.currency_code),
            includes_tax: Some(shop.taxes_included),
            locations: locations.iter().map(|location| location.name.clone()).collect(),
            missing_permissions: SCOPES.into_iter().filter(is_missing).collect(),
        };
        Ok(Shopify { client, connection, locations, location: None, variants: Vec::new() })
    }

    fn chosen_location(&self, config: &Config) -> Result<Option<String>> {
        let chosen = match (&config.stock.location, &self.locations[..]) {
            _ if !config.stock.update => return Ok(None),
            (_, []) => return Err(Error::refused("the shop shows no location", "Grant the app read_locations")),
            (Some(name), all) => all.iter().find(|location| location.name == *name),
            (None, [only]) => Some(only),
            (None, _) => None,
        };
        let known: Vec<String> = self.locations.iter().map(|location| excerpt(&location.name)).collect();
        let cause = format!("location under [stock] must be one of {}", known.join(", "));
        chosen
            .map(|location| Some(location.id.clone()))
            .ok_or_else(|| Error::file(&config.path, cause, Fix::WriteSettings))
    }
}

fn locations(client: &GraphQl) -> Result<Vec<Location>> {
    /// No plan has as many locations as so many pages hold.
    const MOST_PAGES: usize = 20;
    let (mut all, mut after) = (Vec::new(), None);
    for _ in 0..MOST_PAGES {
        let page: Locations = client.call(LOCATIONS, json!({ "after": after }))?.take("locations")?;
        all.extend(page.nodes);
        after = page.page_info.end_cursor;
        if !page.page_info.has_next_page {
            break;
        }
    }
    Ok(all)
}

impl Api for Shopify {
    fn connection(&self) -> &Connection {
        &self.connection
    }

    fn read(&mut self, config: &Config, progress: &dyn Fn(ShopProgress)) -> Result<Catalog> {
        self.location = self.chosen_location(config)?;
        self.read_variants(progress)
    }

    fn rounds(&self) -> &'static [&'static [ShopField]] {
        use ShopField::*;
        &[&[Price, CompareAtPrice, Cost], &[Stock], &[Published]]
    }

    fn requests(&self, field: ShopField, rows: Vec<usize>) -> Vec<Vec<usize>> {
        self.part_into_requests(field, rows)
    }

    fn send(&self, edits: &[Edit]) -> Result<Vec<Outcome>> {
        match edits.first().map(|edit| edit.change.field) {
            Some(ShopField::Stock) => self.set_quantities(edits),
            Some(ShopField::Published) => self.set_statuses(edits),
            _ => self.set_amounts(edits),
        }
    }

    fn create(&self, product: &NewProduct) -> Result<Creation> {
        self.create_draft(product)
    }
}
