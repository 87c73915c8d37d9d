//! All variants, by one bulk query.

use super::{Ids, Shopify, client::UserError};
use crate::{
    error::{Error, Result},
    shop::{
        api::{Catalog, catalog::price_cell, parse, unexpected},
        item::{FixedStock, ShopItem, ShopStock, Tax},
        progress::{ShopProgress, ShopStage},
    },
};
use jiff::Timestamp;
use rust_decimal::Decimal;
use serde::Deserialize;
use serde_json::json;
use std::time::{Duration, Instant};

const START: &str = "mutation Read($query: String!) { bulkOperationRunQuery(query: $query) {
    bulkOperation { id } userErrors { field message code } } }";
const POLL: &str = "query Poll($id: ID!) { bulkOperation(id: $id) { status errorCode rootObjectCount url } }";
const HEADERS: (&[&str], [&str; 2]) = (
    &["Handle", "Title", "Vendor", "Type", "Variant SKU", "Variant Barcode", "Variant Price"],
    ["Option# Name", "Option# Value"],
);
/// The pause between two polls doubles from the first to the second.
const PAUSES: [Duration; 2] = [Duration::from_millis(200), Duration::from_secs(3)];
const LONGEST_QUERY: Duration = Duration::from_secs(3600);

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Started {
    bulk_operation: Option<Node>,
    user_errors: Vec<UserError>,
}

#[derive(Deserialize)]
struct Node {
    id: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Operation {
    status: String,
    error_code: Option<String>,
    root_object_count: String,
    url: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Variant {
    id: String,
    sku: Option<String>,
    barcode: Option<String>,
    price: Decimal,
    compare_at_price: Option<Decimal>,
    taxable: bool,
    inventory_policy: String,
    requires_components: bool,
    selected_options: Vec<SelectedOption>,
    product: Product,
    inventory_item: InventoryItem,
}

#[derive(Deserialize)]
struct SelectedOption {
    name: String,
    value: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Product {
    id: String,
    handle: String,
    title: String,
    vendor: String,
    product_type: String,
    status: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct InventoryItem {
    id: String,
    tracked: bool,
    unit_cost: Option<Cost>,
    inventory_level: Option<Level>,
}

#[derive(Deserialize)]
pub(super) struct Cost {
    amount: Decimal,
}

#[derive(Deserialize)]
struct Level {
    quantities: Vec<Quantity>,
}

#[derive(Deserialize)]
struct Quantity {
    quantity: i64,
}

impl Cost {
    /// Shopify writes 12.50 as "12.5".
    pub fn amount(&self) -> Decimal {
        crate::shop::api::with_cents(self.amount)
    }
}

impl Shopify {
    pub(super) fn read_variants(&mut self, progress: &dyn Fn(ShopProgress)) -> Result<Catalog> {
        let read_at = Timestamp::now();
        let (count, address) = self.wait_for(&self.start_query()?, progress)?;
        let mut variants: Vec<Variant> = Vec::new();
        if let Some(address) = address {
            let reply = self.client.download(&address)?;
            let lines = reply.body.split(|byte| *byte == b'\n').filter(|line| !line.is_empty());
            variants = lines.map(|line| parse(&reply, line)).collect::<Result<_>>()?;
        }
        if variants.len() != count {
            return Err(unexpected(format!("it has {} of {count} variants", variants.len())));
        }
        // The lines come in no order. Ids of one kind differ only in their numbers.
        variants.sort_by(|a, b| a.order().cmp(&b.order()));
        let (rows, ids) = variants.into_iter().map(|variant| self.row(variant)).unzip();
        self.variants = ids;
        Ok(Catalog::new(HEADERS, rows, read_at))
    }

    fn start_query(&self) -> Result<String> {
        let level = self.location.as_ref().map_or(String::new(), |location| {
            format!(
                r#"inventoryLevel(locationId: {}) {{ quantities(names: ["on_hand"]) {{ quantity }} }}"#,
                json!(location)
            )
        });
        let query = format!(
            "{{ productVariants {{ edges {{ node {{
                id sku barcode price compareAtPrice taxable inventoryPolicy requiresComponents
                selectedOptions {{ name value }}
                product {{ id handle title vendor productType status }}
                inventoryItem {{ id tracked unitCost {{ amount }} {level} }}
            }} }} }} }}"
        );
        let started: Started = self.client.call(START, json!({ "query": query }))?.take("bulkOperationRunQuery")?;
        match (started.user_errors.first(), started.bulk_operation) {
            (None, Some(operation)) => Ok(operation.id),
            (error, _) => {
                let why = self.client.quote(error.map_or("", |error| &error.message));
                Err(Error::refused(format!("Shopify will not list the catalog: {why}"), "Try again later"))
            }
        }
    }

    /// The number of variants, and the address of their file if there are any.
    fn wait_for(&self, id: &str, progress: &dyn Fn(ShopProgress)) -> Result<(usize, Option<String>)> {
        let (start, mut pause) = (Instant::now(), PAUSES[0]);
        while start.elapsed() < LONGEST_QUERY {
            let operation: Operation = self.client.call(POLL, json!({ "id": id }))?.take("bulkOperation")?;
            let done = operation.root_object_count.parse().map_err(|_| unexpected("it has no count"))?;
            progress(ShopProgress { stage: ShopStage::Reading, done, total: None });
            match operation.status.as_str() {
                "COMPLETED" => return Ok((done, operation.url)),
                "CREATED" | "RUNNING" => std::thread::sleep(pause),
                status => {
                    let why = operation.error_code.as_deref().unwrap_or(status);
                    let fix = match why {
                        "ACCESS_DENIED" => "Grant the app read_products and read_inventory, and let it view costs",
                        _ => "Try again later",
                    };
                    return Err(Error::refused(
                        format!("Shopify could not list the catalog ({})", self.client.quote(why)),
                        fix,
                    ));
                }
            }
            pause = (pause * 2).min(PAUSES[1]);
        }
        Err(Error::refused("Shopify has not listed the catalog within an hour", "Try again later"))
    }

    fn row(&self, variant: Variant) -> ((Vec<String>, Option<ShopItem>), Ids) {
        let item = variant.item();
        let Variant { id, product, inventory_item, .. } = variant;
        let mut cells = vec![product.handle, product.title, product.vendor, product.product_type];
        cells.extend([variant.sku, variant.barcode].map(Option::unwrap_or_default));
        cells.push(price_cell(item.price, self.connection.currency));
        cells.extend(variant.selected_options.into_iter().flat_map(|option| [option.name, option.value]));
        ((cells, Some(item)), Ids { variant: id, product: product.id, inventory_item: inventory_item.id })
    }
}

impl Variant {
    fn order(&self) -> [(usize, &str); 2] {
        [&self.product.id, &self.id].map(|id| (id.len(), id.as_str()))
    }

    fn item(&self) -> ShopItem {
        let on_hand = self.inventory_item.inventory_level.as_ref().and_then(|level| level.quantities.first());
        ShopItem {
            price: Some(self.price),
            compare_at_price: self.compare_at_price,
            cost: self.inventory_item.unit_cost.as_ref().map(Cost::amount),
            stock: match on_hand {
                _ if self.requires_components => ShopStock::Fixed(FixedStock::Bundle),
                _ if !self.inventory_item.tracked => ShopStock::Fixed(FixedStock::Untracked),
                Some(on_hand) => ShopStock::Count(on_hand.quantity),
                None => ShopStock::Fixed(FixedStock::NotAtLocation),
            },
            // A rollback could make an unlisted product only active.
            is_published: if self.product.status == "UNLISTED" { None } else { Some(self.product.status == "ACTIVE") },
            tax: if self.taxable { Tax::Usual } else { Tax::Exempt },
            shows_price: true,
            takes_cost: true,
            takes_backorders: self.inventory_policy == "CONTINUE",
            product: Some(self.product.handle.clone()),
            ..ShopItem::default()
        }
    }
}
