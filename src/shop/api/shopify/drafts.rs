//! New products, as drafts.

use super::{Shopify, client::UserError};
use crate::{
    error::Result,
    shop::{
        api::Creation,
        products::{NewProduct, NewVariant},
    },
};
use rust_decimal::prelude::ToPrimitive;
use serde::Deserialize;
use serde_json::{Value as Json, json};

const FIND: &str = "query Find($handle: String!) { productByIdentifier(identifier: { handle: $handle }) { id } }";
/// By its handle, so that a request which is sent again makes no second product.
const CREATE: &str = "mutation Create($handle: String!, $input: ProductSetInput!) {
    productSet(identifier: { handle: $handle }, input: $input) { product { id } userErrors { field message code } } }";
/// What a product without options has.
const NO_OPTION: (&str, &str) = ("Title", "Default Title");

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Saved {
    user_errors: Vec<UserError>,
}

impl Shopify {
    pub(super) fn create_draft(&self, product: &NewProduct) -> Result<Creation> {
        // Setting a product that is there would undo what a person has done to it since.
        let found: Json = self.client.call(FIND, json!({ "handle": product.handle }))?.take("productByIdentifier")?;
        if !found.is_null() {
            return Ok(Creation::CreatedBefore);
        }
        let variables = json!({ "handle": product.handle, "input": self.product_input(product) });
        let saved: Saved = self.client.call(CREATE, variables)?.take("productSet")?;
        Ok(saved
            .user_errors
            .first()
            .map_or(Creation::Created, |error| Creation::Refused(self.client.quote(&error.message))))
    }

    fn product_input(&self, product: &NewProduct) -> Json {
        let option = |name: &str, values: Vec<&str>| json!({ "name": name, "values": values.iter().map(|value| json!({ "name": value })).collect::<Json>() });
        let mut options: Vec<Json> =
            product.axes().into_iter().enumerate().map(|(axis, name)| option(name, product.values(axis))).collect();
        if options.is_empty() {
            options.push(option(NO_OPTION.0, vec![NO_OPTION.1]));
        }
        json!({
            "handle": product.handle,
            "title": product.title,
            "descriptionHtml": product.html,
            "vendor": product.vendor,
            "productType": product.category,
            "tags": product.tag_list(),
            "status": "DRAFT",
            "productOptions": options,
            "files": product.images().into_iter().map(file_input).collect::<Json>(),
            "variants": product.variants.iter().map(|variant| self.new_variant_input(variant)).collect::<Json>(),
        })
    }

    fn new_variant_input(&self, variant: &NewVariant) -> Json {
        let value = |(option, value): (&str, &str)| json!({ "optionName": option, "name": value });
        let mut values: Vec<Json> =
            variant.settings.iter().map(|setting| value((&setting.axis, &setting.value))).collect();
        if values.is_empty() {
            values.push(value(NO_OPTION));
        }
        let stock = variant.stock.zip(self.location.as_ref());
        let mut input = json!({
            "optionValues": values,
            "barcode": variant.barcode,
            "inventoryItem": { "sku": variant.sku, "cost": variant.cost, "tracked": stock.is_some() },
        });
        if let Some(price) = variant.price {
            input["price"] = json!(price);
        }
        if let Some(grams) = variant.grams {
            input["inventoryItem"]["measurement"] = json!({ "weight": { "unit": "GRAMS", "value": grams.to_f64() } });
        }
        if let Some((count, location)) = stock {
            input["inventoryQuantities"] = json!([{ "locationId": location, "name": "available", "quantity": count }]);
        }
        if let Some(image) = variant.image_address() {
            input["file"] = file_input(image);
        }
        input
    }
}

fn file_input(address: &str) -> Json {
    json!({ "originalSource": address, "contentType": "IMAGE" })
}
