//! Answers Shopify's operations by their names. That they are valid is for its schema to say.

use super::{
    mock::{KEY, SECRET, State, json},
    model::{ITEMS, barcode, handle, size, text, title},
};
use crate::server::{Reply, Request};
use serde_json::{Value, json};

pub const TOKEN: &str = "token_of_the_mock";

fn place(id: &Value) -> usize {
    id.as_str().unwrap().rsplit('/').next().unwrap().parse().unwrap()
}

fn variant(state: &State, at: usize) -> Value {
    let item = &state.items[at];
    json!({
        "id": format!("gid://shopify/ProductVariant/{at}"), "sku": format!("S{at}"), "barcode": barcode(at),
        "price": text(Some(item.price)), "compareAtPrice": item.other_price, "taxable": true, "inventoryPolicy": "DENY",
        "requiresComponents": false, "selectedOptions": [{ "name": "Size", "value": size(at) }],
        "product": {
            "id": format!("gid://shopify/Product/{}", at / 2), "handle": handle(at), "title": title(at), "vendor": "",
            "productType": "Coats", "status": if item.is_published { "ACTIVE" } else { "DRAFT" },
        },
        "inventoryItem": {
            "id": format!("gid://shopify/InventoryItem/{at}"), "tracked": true,
            "unitCost": item.cost.map(|cost| json!({ "amount": cost })),
            "inventoryLevel": { "quantities": [{ "quantity": item.stock }] },
        },
    })
}

pub fn answer(state: &mut State, request: &Request) -> Reply {
    if request.path == "/bulk.jsonl" {
        assert!(!request.headers.contains_key("x-shopify-access-token"));
        return Reply::new(200, (0..ITEMS).rev().map(|at| format!("{}\n", variant(state, at))).collect::<String>());
    }
    let Ok(body) = serde_json::from_str::<Value>(&request.body) else { return Reply::new(400, "") };
    if request.path == "/admin/oauth/access_token" {
        let is_right = body["client_id"] == KEY && body["client_secret"] == SECRET;
        return if is_right { json(200, &json!({ "access_token": TOKEN })) } else { json(400, &json!({})) };
    }
    if request.headers["x-shopify-access-token"] != TOKEN {
        return json(401, &json!({ "errors": "Invalid API key or access token" }));
    }
    let (query, variables) = (body["query"].as_str().unwrap(), &body["variables"]);
    let data = match query.split([' ', '(']).nth(1).unwrap() {
        "Shop" => json!({
            "shop": { "name": "Mock", "currencyCode": "EUR", "taxesIncluded": false },
            "currentAppInstallation": { "accessScopes": [{ "handle": "write_products" }, { "handle": "read_locations" }] },
        }),
        "Locations" => json!({ "locations": {
            "nodes": [{ "id": "gid://shopify/Location/1", "name": "Depot" }], "pageInfo": { "hasNextPage": false },
        } }),
        "Read" => {
            json!({ "bulkOperationRunQuery": { "bulkOperation": { "id": "gid://shopify/BulkOperation/1" }, "userErrors": [] } })
        }
        "Poll" => json!({ "bulkOperation": {
            "status": "COMPLETED", "rootObjectCount": ITEMS.to_string(), "url": format!("{}/bulk.jsonl", state.url),
        } }),
        "Products" => (0..variables.as_object().unwrap().len() / 2)
            .map(|nth| {
                (
                    format!("product{nth}"),
                    product(state, &variables[format!("id{nth}")], &variables[format!("input{nth}")]),
                )
            })
            .collect(),
        "Stock" => json!({ "inventorySetQuantities": stock(state, variables) }),
        "Find" => {
            json!({ "productByIdentifier": state.created.iter().find(|known| known["handle"] == variables["handle"]) })
        }
        "Create" => {
            state.created.retain(|known| known["handle"] != variables["handle"]);
            state.created.push(variables["input"].clone());
            json!({ "productSet": { "userErrors": [] } })
        }
        other => panic!("no operation is called {other}"),
    };
    json(200, &json!({ "data": data }))
}

fn product(state: &mut State, id: &Value, input: &Value) -> Value {
    let Some(variants) = input.as_array() else {
        state.items[2 * place(id)..][..2].iter_mut().for_each(|item| item.is_published = input == "ACTIVE");
        return json!({ "product": { "status": input }, "userErrors": [] });
    };
    let (mut saved, mut errors) = (Vec::new(), Vec::new());
    for (nth, input) in variants.iter().enumerate() {
        let at = place(&input["id"]);
        if state.refused.contains(&at) {
            errors.push(json!({ "field": ["variants", nth.to_string(), "price"], "message": "It is locked" }));
            continue;
        }
        let (item, amount) = (&mut state.items[at], |value: &Value| value.as_str().map(|text| text.parse().unwrap()));
        item.price = amount(&input["price"]).unwrap_or(item.price);
        item.other_price = input.get("compareAtPrice").map_or(item.other_price, amount);
        item.cost = input.pointer("/inventoryItem/cost").map_or(item.cost, amount);
        saved.push(variant(state, at));
    }
    json!({ "productVariants": saved, "userErrors": errors })
}

/// One stale row fails the whole call.
fn stock(state: &mut State, variables: &Value) -> Value {
    let key = variables["key"].as_str().unwrap();
    if let Some((_, reply)) = state.seen.iter().find(|(known, _)| known == key) {
        return reply.clone();
    }
    let rows = variables["input"]["quantities"].as_array().unwrap();
    let stale =
        rows.iter().position(|row| row["changeFromQuantity"] != state.items[place(&row["inventoryItemId"])].stock);
    let reply = match stale {
        Some(nth) => json!({ "userErrors": [{
            "field": ["input", "quantities", nth.to_string()], "message": "Stale", "code": "CHANGE_FROM_QUANTITY_STALE",
        }] }),
        None => {
            rows.iter()
                .for_each(|row| state.items[place(&row["inventoryItemId"])].stock = row["quantity"].as_i64().unwrap());
            json!({ "inventoryAdjustmentGroup": { "id": "1" }, "userErrors": [] })
        }
    };
    state.seen.push((key.to_owned(), reply.clone()));
    reply
}
