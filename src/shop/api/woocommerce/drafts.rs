//! New products, as drafts. A product comes first and its variations after, so a creation that was cut short is
//! finished by the next.

use super::{
    MOST_AT_ONCE, WooCommerce,
    client::Refusal,
    product::{Product, Term},
    write::{Batch, cost_input},
};
use crate::{
    error::Result,
    product::fold_name,
    shop::{
        api::Creation,
        products::{NewProduct, NewVariant},
    },
};
use rust_decimal::Decimal;
use serde_json::{Map, Value as Json, json};

/// What a new product needs to know of the shop.
pub(super) struct Vocabulary {
    brands: Vec<Term>,
    /// The grams in the shop's unit of weight.
    weight_unit: Option<Decimal>,
}

impl WooCommerce {
    pub(super) fn create_draft(&self, product: &NewProduct) -> Result<Creation> {
        let vocabulary = self.vocabulary()?;
        let query = [("slug", &*product.handle), ("status", "any"), ("_fields", "id")];
        let (id, creation) = match self.client.get::<Vec<Product>>("products", &query)?.first() {
            Some(known) => (Some(known.id), Creation::CreatedBefore),
            None => self.create_product(product, vocabulary)?,
        };
        match id {
            Some(id) if !product.axes().is_empty() => self.create_variations(id, product, creation, vocabulary),
            _ => Ok(creation),
        }
    }

    fn vocabulary(&self) -> Result<&Vocabulary> {
        if let Some(known) = self.vocabulary.get() {
            return Ok(known);
        }
        let brands = self.client.list("products/brands", "id,name", &|_, _| {})?.unwrap_or_default();
        let weight_unit = match self.client.setting("products", "weight_unit")?.as_str() {
            "g" => Some(Decimal::ONE),
            "kg" => Some(Decimal::ONE_THOUSAND),
            "oz" => Some(Decimal::new(28_349_523, 6)),
            "lbs" => Some(Decimal::new(45_359_237, 5)),
            _ => None,
        };
        Ok(self.vocabulary.get_or_init(|| Vocabulary { brands, weight_unit }))
    }

    /// One image that the shop cannot fetch makes it refuse the whole product.
    fn create_product(&self, product: &NewProduct, vocabulary: &Vocabulary) -> Result<(Option<u64>, Creation)> {
        let mut input = self.product_input(product, vocabulary);
        let (mut reply, mut creation) = (self.client.post("products", &json!(input))?, Creation::Created);
        if Refusal::of(&reply).is_some_and(|refusal| refusal.is_about_an_image()) {
            input.remove("images");
            (reply, creation) = (self.client.post("products", &json!(input))?, Creation::CreatedWithoutImages);
        }
        match Refusal::of(&reply) {
            Some(refusal) if reply.status == 400 => Ok((None, Creation::Refused(refusal.words(&reply)))),
            _ => Ok((Some(self.client.read::<Product>(&reply)?.id), creation)),
        }
    }

    fn create_variations(
        &self,
        id: u64,
        product: &NewProduct,
        mut creation: Creation,
        vocabulary: &Vocabulary,
    ) -> Result<Creation> {
        let path = format!("products/{id}/variations");
        let known: Vec<Product> = if creation == Creation::CreatedBefore {
            self.listed(&path, "id,attributes", &|_, _| {})?
        } else {
            Vec::new()
        };
        let is_known = |variant: &NewVariant| {
            let values = || variant.settings.iter().map(|setting| option(&setting.value));
            known.iter().any(|known| known.attributes.iter().map(|attribute| attribute.option.plain()).eq(values()))
        };
        let missing = product.variants.iter().filter(|variant| !is_known(variant));
        let inputs: Vec<Json> = missing.map(|variant| variation_input(variant, vocabulary)).collect();
        for inputs in inputs.chunks(MOST_AT_ONCE) {
            let reply = self.client.post(&format!("{path}/batch"), &json!({ "create": inputs }))?;
            let batch: Batch = self.client.read(&reply)?;
            if let Some(refusal) = batch.create.iter().find_map(|saved| saved.error.as_ref()) {
                return Ok(Creation::Refused(format!("one of its variations: {}", refusal.words(&reply))));
            }
            if creation == Creation::CreatedBefore {
                creation = Creation::Created;
            }
        }
        Ok(creation)
    }

    fn product_input(&self, product: &NewProduct, vocabulary: &Vocabulary) -> Map<String, Json> {
        let (axes, is) = (product.axes(), |known: &str, name: &str| fold_name(known) == fold_name(name));
        let category = self.categories.iter().find(|(_, path)| is(path, product.category)).map(|(id, _)| *id);
        let brand =
            vocabulary.brands.iter().find(|brand| is(&brand.name.plain(), product.vendor)).map(|brand| brand.id);
        let attribute = |(axis, name): (usize, &&str)| {
            let options: Vec<String> = product.values(axis).into_iter().map(option).collect();
            json!({ "name": name, "position": axis, "visible": true, "variation": true, "options": options })
        };
        let mut input = match product.variants.first() {
            Some(only) if axes.is_empty() => own_fields(only, vocabulary),
            _ => Map::new(),
        };
        let fields = [
            ("type", json!(if axes.is_empty() { "simple" } else { "variable" })),
            ("status", json!("draft")),
            ("name", json!(product.title)),
            ("slug", json!(product.handle)),
            ("description", json!(product.html)),
            ("categories", category.iter().map(|id| json!({ "id": id })).collect()),
            ("brands", brand.iter().map(|id| json!({ "id": id })).collect()),
            ("tags", product.tag_list().into_iter().map(|name| json!({ "name": name })).collect()),
            ("images", product.images().into_iter().map(|address| json!({ "src": address })).collect()),
            ("attributes", axes.iter().enumerate().map(attribute).collect()),
        ];
        input.extend(fields.map(|(name, value)| (name.to_owned(), value)));
        input
    }
}

/// A bar would cut an option in two.
fn option(value: &str) -> String {
    value.replace('|', "/")
}

/// A draft variation is never shown, even once its product is published.
fn variation_input(variant: &NewVariant, vocabulary: &Vocabulary) -> Json {
    let mut input = Json::from(own_fields(variant, vocabulary));
    input["status"] = json!("publish");
    input["attributes"] = variant
        .settings
        .iter()
        .map(|setting| json!({ "name": setting.axis, "option": option(&setting.value) }))
        .collect();
    input
}

fn own_fields(variant: &NewVariant, vocabulary: &Vocabulary) -> Map<String, Json> {
    let weight = variant.grams.zip(vocabulary.weight_unit).map(|(grams, unit)| (grams / unit).round_dp(4).normalize());
    let fields = [
        ("sku", Some(json!(variant.sku))),
        ("global_unique_id", Some(json!(variant.barcode))),
        ("regular_price", variant.price.map(|price| json!(price.to_string()))),
        ("cost_of_goods_sold", variant.cost.map(|cost| cost_input(Some(cost)))),
        ("manage_stock", Some(json!(variant.stock.is_some()))),
        ("stock_quantity", variant.stock.map(Json::from)),
        ("weight", weight.map(|weight| json!(weight.to_string()))),
    ];
    fields.into_iter().filter_map(|(name, value)| Some((name.to_owned(), value?))).collect()
}
