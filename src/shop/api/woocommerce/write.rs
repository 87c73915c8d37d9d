//! Batches of updates. WooCommerce ignores some writes without a word, so each reply is compared with its request.

use super::{Target, WooCommerce, client::Refusal, product::Product};
use crate::{
    error::Result,
    shop::{
        api::{Edit, Outcome},
        change::{Change, ShopField, Value},
    },
};
use rust_decimal::Decimal;
use serde::Deserialize;
use serde_json::{Value as Json, json};

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Batch {
    update: Vec<Saved>,
    pub create: Vec<Saved>,
}

#[derive(Deserialize)]
pub(super) struct Saved {
    pub error: Option<Refusal>,
    #[serde(flatten)]
    product: Product,
}

impl WooCommerce {
    pub(super) fn update(&self, edits: &[Edit]) -> Result<Vec<Outcome>> {
        let target = |edit: &Edit| &self.targets[edit.row];
        let path = match edits.first().and_then(|edit| target(edit).parent) {
            Some(parent) => format!("products/{parent}/variations/batch"),
            None => "products/batch".to_owned(),
        };
        let updates: Json =
            edits.chunk_by(|a, b| a.row == b.row).map(|edits| target(&edits[0]).update(edits)).collect();
        let reply = self.client.put(&path, &json!({ "update": updates }))?;
        let batch: Batch = self.client.read(&reply)?;
        let outcome = |edit: &Edit| match batch.update.iter().find(|saved| saved.product.id == target(edit).id) {
            Some(Saved { error: Some(refusal), .. }) => Outcome::Refused(refusal.words(&reply)),
            Some(Saved { product, .. }) => {
                Outcome::of(edit.change, product.item(product, self.manages_stock).get(edit.change.field))
            }
            None => Outcome::Unanswered,
        };
        Ok(edits.iter().map(outcome).collect())
    }
}

impl Target {
    fn update(&self, edits: &[Edit]) -> Json {
        let fields = edits.iter().map(|edit| self.field(edit.change));
        [("id", json!(self.id))].into_iter().chain(fields).collect()
    }

    fn field(&self, Change { field, new, .. }: Change) -> (&'static str, Json) {
        let text = json!(new.amount().map(|amount| amount.to_string()).unwrap_or_default());
        match field {
            ShopField::Price | ShopField::CompareAtPrice => ("regular_price", text),
            ShopField::SalePrice => ("sale_price", text),
            ShopField::Cost => ("cost_of_goods_sold", cost_input(new.amount().map(|cost| cost - self.added_cost))),
            ShopField::Stock if self.is_counted => ("stock_quantity", json!(new.count())),
            ShopField::Stock => ("stock_status", json!(if new.count() > Some(0) { "instock" } else { "outofstock" })),
            ShopField::Published if new == Value::Flag(true) => ("status", json!("publish")),
            // That is what the shop's own screens call a variation that is not enabled.
            ShopField::Published if self.parent.is_some() => ("status", json!("private")),
            ShopField::Published => ("status", json!("draft")),
        }
    }
}

pub(super) fn cost_input(cost: Option<Decimal>) -> Json {
    // Through its digits, so that the float is the nearest one.
    let number = cost.and_then(|cost| cost.to_string().parse::<f64>().ok());
    json!({ "values": [{ "defined_value": number }] })
}
