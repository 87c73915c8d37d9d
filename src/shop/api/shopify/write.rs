//! Amounts, counts and statuses, by mutations that name only what changes.

use super::{Shopify, client::UserError, read::Cost};
use crate::{
    error::{Error, Result},
    shop::{
        api::{Edit, Outcome, random_name},
        change::{ShopField, Value},
    },
};
use rust_decimal::Decimal;
use serde::{Deserialize, de::DeserializeOwned};
use serde_json::{Map, Value as Json, json};
use std::time::Duration;

/// Shopify's limit on any list in an input.
const LONGEST_LIST: usize = 250;
/// A mutation takes one product and costs about ten points. Those of all lanes fit in the smallest plan's bucket.
const PRODUCTS_PER_REQUEST: usize = 20;
const QUANTITIES: &str = "mutation Stock($input: InventorySetQuantitiesInput!, $key: String!) {
    inventorySetQuantities(input: $input) @idempotent(key: $key) {
        inventoryAdjustmentGroup { id } userErrors { field message code } } }";
/// For a call that Shopify is still working on, or that failed under its key before.
const MOST_REPEATS: u32 = 10;

/// A mutation of one product. `#` stands for its number in the request.
struct Mutation {
    parameters: &'static str,
    call: &'static str,
}

const AMOUNTS: Mutation = Mutation {
    parameters: "$id#: ID!, $input#: [ProductVariantsBulkInput!]!",
    call: "productVariantsBulkUpdate(productId: $id#, variants: $input#, allowPartialUpdates: true) {
        productVariants { id price compareAtPrice inventoryItem { unitCost { amount } } }
        userErrors { field message code } }",
};
const STATUS: Mutation = Mutation {
    parameters: "$id#: ID!, $input#: ProductStatus!",
    call: "productUpdate(product: { id: $id#, status: $input# }) { product { status } userErrors { field message } }",
};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct SavedVariants {
    product_variants: Option<Vec<Variant>>,
    user_errors: Vec<UserError>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Variant {
    id: String,
    price: Decimal,
    compare_at_price: Option<Decimal>,
    inventory_item: InventoryItem,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct InventoryItem {
    unit_cost: Option<Cost>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct SavedProduct {
    product: Option<Product>,
    user_errors: Vec<UserError>,
}

#[derive(Deserialize)]
struct Product {
    status: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct SavedQuantities {
    inventory_adjustment_group: Option<Json>,
    user_errors: Vec<UserError>,
}

fn by_row(edits: &[Edit]) -> impl Iterator<Item = &[Edit]> {
    edits.chunk_by(|a, b| a.row == b.row)
}

impl Shopify {
    pub(super) fn part_into_requests(&self, field: ShopField, mut rows: Vec<usize>) -> Vec<Vec<usize>> {
        if field == ShopField::Stock {
            return rows.chunks(LONGEST_LIST).map(<[usize]>::to_vec).collect();
        }
        // A product's rows are neighbours.
        rows.sort_unstable();
        let (mut requests, mut products) = (Vec::<Vec<usize>>::new(), 0);
        let of_products = rows.chunk_by(|a, b| self.variants[*a].product == self.variants[*b].product);
        for rows in of_products.flat_map(|rows| rows.chunks(LONGEST_LIST)) {
            match requests.last_mut() {
                Some(last) if products < PRODUCTS_PER_REQUEST && last.len() + rows.len() <= LONGEST_LIST => {
                    last.extend(rows);
                    products += 1;
                }
                _ => {
                    requests.push(rows.to_vec());
                    products = 1;
                }
            }
        }
        requests
    }

    /// Calls the mutation once for each product, in one request. Gives each product's edits with its reply.
    fn mutate<'e, T: DeserializeOwned>(
        &self,
        mutation: &Mutation,
        edits: &'e [Edit],
        input: impl Fn(&[Edit]) -> Json,
    ) -> Result<Vec<(&'e [Edit], T)>> {
        let product = |edit: &Edit| &self.variants[edit.row].product;
        let products: Vec<&[Edit]> = edits.chunk_by(|a, b| product(a) == product(b)).collect();
        let (mut parameters, mut calls, mut variables) = (Vec::new(), String::new(), Map::new());
        for (number, edits) in products.iter().enumerate() {
            let numbered = |text: &str| text.replace('#', &number.to_string());
            parameters.push(numbered(mutation.parameters));
            calls += &numbered(&format!(" product#: {}", mutation.call));
            variables.extend([(numbered("id#"), json!(product(&edits[0]))), (numbered("input#"), input(edits))]);
        }
        let mut data = self
            .client
            .call(&format!("mutation Products({}) {{{calls} }}", parameters.join(", ")), variables.into())?;
        products
            .into_iter()
            .enumerate()
            .map(|(number, edits)| Ok((edits, data.take(&format!("product{number}"))?)))
            .collect()
    }

    pub(super) fn set_amounts(&self, edits: &[Edit]) -> Result<Vec<Outcome>> {
        let input = |edits: &[Edit]| by_row(edits).map(|edits| self.variant_input(edits)).collect();
        let mut outcomes = Vec::new();
        for (edits, saved) in self.mutate::<SavedVariants>(&AMOUNTS, edits, input)? {
            for (place, edits) in by_row(edits).enumerate() {
                let id = &self.variants[edits[0].row].variant;
                let variant = saved.product_variants.iter().flatten().find(|variant| variant.id == *id);
                let error = saved.user_errors.iter().find(|error| error.place().is_none_or(|own| own == place));
                outcomes.extend(edits.iter().map(|Edit { change, .. }| match (variant, error) {
                    (Some(variant), _) if error.is_none() || variant.get(change.field) == change.new => {
                        Outcome::of(*change, variant.get(change.field))
                    }
                    _ => self.refusal(error.or(saved.user_errors.first())),
                }));
            }
        }
        Ok(outcomes)
    }

    fn variant_input(&self, edits: &[Edit]) -> Json {
        let mut input = json!({ "id": self.variants[edits[0].row].variant });
        for Edit { change, .. } in edits {
            let amount = json!(change.new.amount());
            match change.field {
                ShopField::Cost => input["inventoryItem"] = json!({ "cost": amount }),
                ShopField::CompareAtPrice => input["compareAtPrice"] = amount,
                _ => input["price"] = amount,
            }
        }
        input
    }

    pub(super) fn set_statuses(&self, edits: &[Edit]) -> Result<Vec<Outcome>> {
        let status = |edits: &[Edit]| json!(if edits[0].change.new == Value::Flag(true) { "ACTIVE" } else { "DRAFT" });
        let mut outcomes = Vec::new();
        for (edits, saved) in self.mutate::<SavedProduct>(&STATUS, edits, status)? {
            outcomes.extend(edits.iter().map(|edit| match (&saved.product, saved.user_errors.first()) {
                (Some(product), None) => Outcome::of(edit.change, Value::Flag(product.status == "ACTIVE")),
                (_, error) => self.refusal(error),
            }));
        }
        Ok(outcomes)
    }

    /// Sets each count only if it is still the one that was read. One bad row may fail a whole call, so the others are
    /// sent again without it.
    pub(super) fn set_quantities(&self, edits: &[Edit]) -> Result<Vec<Outcome>> {
        let mut outcomes = vec![Outcome::Unsent; edits.len()];
        loop {
            let open: Vec<usize> = (0..edits.len()).filter(|at| outcomes[*at] == Outcome::Unsent).collect();
            if open.is_empty() {
                return Ok(outcomes);
            }
            let saved = self.call_quantities(open.iter().map(|at| self.quantity_input(edits[*at])).collect())?;
            let is_saved = saved.user_errors.is_empty() || saved.inventory_adjustment_group.is_some();
            let is_of_all = |error: &&UserError| error.place().is_none_or(|place| place >= open.len());
            for (place, at) in open.iter().enumerate() {
                let own = saved.user_errors.iter().find(|error| error.place() == Some(place));
                match own.or(saved.user_errors.iter().find(is_of_all)) {
                    Some(error) => outcomes[*at] = self.refusal(Some(error)),
                    None if is_saved => outcomes[*at] = Outcome::Done,
                    None => {}
                }
            }
        }
    }

    fn quantity_input(&self, Edit { row, change }: Edit) -> Json {
        json!({
            "inventoryItemId": self.variants[row].inventory_item,
            "locationId": self.location,
            "quantity": change.new.count(),
            "changeFromQuantity": change.old.count(),
        })
    }

    fn call_quantities(&self, quantities: Vec<Json>) -> Result<SavedQuantities> {
        let input = json!({ "name": "on_hand", "reason": "correction", "quantities": quantities });
        let mut key = random_name()?;
        for _ in 0..MOST_REPEATS {
            let mut data = self.client.call(QUANTITIES, json!({ "input": input, "key": key }))?;
            let saved: SavedQuantities = data.take("inventorySetQuantities")?;
            match saved.user_errors.first().and_then(|error| error.code.as_deref()) {
                Some("IDEMPOTENCY_CONCURRENT_REQUEST") => std::thread::sleep(Duration::from_secs(1)),
                Some("IDEMPOTENCY_PREVIOUS_ATTEMPT_FAILED") => key = random_name()?,
                _ => return Ok(saved),
            }
        }
        Err(Error::refused("Shopify has not finished setting the stock", "Try again later"))
    }

    fn refusal(&self, error: Option<&UserError>) -> Outcome {
        match error {
            Some(error) if error.code.as_deref() == Some("CHANGE_FROM_QUANTITY_STALE") => Outcome::Outdated,
            Some(error) => Outcome::Refused(self.client.quote(&error.message)),
            None => Outcome::Unanswered,
        }
    }
}

impl Variant {
    fn get(&self, field: ShopField) -> Value {
        match field {
            ShopField::Cost => self.inventory_item.unit_cost.as_ref().map(Cost::amount).into(),
            ShopField::CompareAtPrice => self.compare_at_price.into(),
            _ => Value::Amount(self.price),
        }
    }
}
