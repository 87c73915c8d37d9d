//! Answers as WooCommerce does. Its first product's sizes are variations, and the other items simple products.

use super::{
    mock::{KEY, State, json},
    model::{ITEMS, barcode, size, text, title},
};
use crate::server::{Reply, Request};
use serde_json::{Value, json};
use skumatch::shop::Platform;

const PARENT: usize = 90;
/// An item's id is this and its place.
const FIRST: usize = 100;

fn shown(state: &State, at: usize) -> Value {
    let (item, is_variation) = (&state.items[at], at < 2);
    json!({
        "id": FIRST + at, "parent_id": if is_variation { PARENT } else { 0 }, "sku": format!("S{at}"),
        "type": if is_variation { "variation" } else { "simple" }, "global_unique_id": barcode(at),
        "name": if is_variation { size(at).to_owned() } else { format!("{} {}", title(at), size(at)) },
        "status": if item.is_published { "publish" } else { "draft" },
        "regular_price": text(Some(item.price)), "sale_price": text(item.other_price), "date_on_sale_to_gmt": null,
        "manage_stock": true, "stock_quantity": item.stock, "categories": [{ "id": 2, "name": "Coats" }],
        "cost_of_goods_sold": { "total_value": text(item.cost).parse::<f64>().unwrap_or(0.0) },
        "attributes": if is_variation { json!([{ "name": "Size", "option": size(at) }]) } else { json!([]) },
    })
}

fn listed(values: Vec<Value>) -> Reply {
    json(200, &json!(values)).with("X-WP-Total", &values.len().to_string())
}

pub fn answer(state: &mut State, request: &Request) -> Reply {
    let signed = &request.headers.get("authorization").cloned().unwrap_or_default();
    if !signed.contains(KEY) || state.seen.iter().any(|(known, _)| known == signed) {
        return json(401, &json!({ "code": "woocommerce_rest_authentication_error", "message": "Invalid nonce." }));
    }
    state.seen.push((signed.clone(), Value::Null));
    let (path, query) = request.path.split_once('?').unwrap_or((&request.path, ""));
    let body: Value = serde_json::from_str(&request.body).unwrap_or_default();
    match path.trim_start_matches("/wp-json/wc/v3/").split('/').collect::<Vec<_>>()[..] {
        ["settings", _, name] => {
            let values = [
                ("woocommerce_currency", "EUR"),
                ("woocommerce_manage_stock", "yes"),
                ("woocommerce_weight_unit", "kg"),
            ];
            json(
                200,
                &json!({ "value": values.iter().find(|(known, _)| *known == name).map_or("no", |(_, value)| value) }),
            )
        }
        ["products", "categories"] => listed(vec![
            json!({ "id": 1, "name": "Men &amp; Women" }),
            json!({ "id": 2, "name": "Coats", "parent": 1 }),
        ]),
        ["products"] if body.is_object() => json(201, &create(state, body)),
        ["products"] if query.starts_with("slug=") => {
            let has_slug =
                |known: &&Value| known["slug"].as_str().is_some_and(|slug| query.starts_with(&format!("slug={slug}&")));
            listed(state.created.iter().filter(has_slug).cloned().collect())
        }
        ["products"] => {
            let parent = json!({ "id": PARENT, "type": "variable", "name": title(0), "status": "publish" });
            listed([parent].into_iter().chain((2..ITEMS).map(|at| shown(state, at))).collect())
        }
        ["products", "90", "variations"] => listed((0..2).map(|at| shown(state, at)).collect()),
        ["products", _, "variations"] => {
            listed(state.created.iter().filter(|known| known["slug"].is_null()).cloned().collect())
        }
        [.., "batch"] => {
            let each = |action: &str| body[action].as_array().cloned().unwrap_or_default().into_iter();
            let updated: Value =
                each("update").map(|input| update(state, path.contains("variations"), &input)).collect();
            json(
                200,
                &json!({ "update": updated, "create": each("create").map(|input| create(state, input)).collect::<Value>() }),
            )
        }
        // As older versions do, it lacks brands and a list of all variations.
        _ => json(404, &json!({ "code": "rest_no_route", "message": "No route was found." })),
    }
}

fn create(state: &mut State, mut input: Value) -> Value {
    input["id"] = json!(200 + state.created.len());
    state.created.push(input.clone());
    input
}

fn update(state: &mut State, of_variations: bool, input: &Value) -> Value {
    let at = input["id"].as_u64().unwrap() as usize - FIRST;
    if state.refused.contains(&at) || of_variations != (at < 2) {
        return json!({ "id": input["id"], "error": { "code": "woocommerce_rest_cannot_edit", "message": "It is locked" } });
    }
    let (item, amount) = (&mut state.items[at], |value: &Value| value.to_string().trim_matches('"').parse().ok());
    item.price = amount(&input["regular_price"]).unwrap_or(item.price);
    item.other_price = input.get("sale_price").map_or(item.other_price, amount);
    item.cost = input.pointer("/cost_of_goods_sold/values/0/defined_value").map_or(item.cost, amount);
    item.stock = input["stock_quantity"].as_i64().unwrap_or(item.stock);
    item.is_published = input.get("status").map_or(item.is_published, |status| status == "publish");
    item.save(Platform::WooCommerce);
    shown(state, at)
}
