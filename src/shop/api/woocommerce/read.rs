//! All products and variations, page by page.

use super::{
    Target, WooCommerce,
    product::{FIELDS, Product, Term},
};
use crate::{
    error::Result,
    network::each_at_once,
    shop::{
        api::{Catalog, LANES, catalog::price_cell, unexpected},
        item::{ShopItem, ShopStock},
        progress::{ShopProgress, ShopStage},
    },
};
use jiff::Timestamp;
use rust_decimal::Decimal;
use rustc_hash::FxHashMap;

const HEADERS: (&[&str], [&str; 2]) = (
    &["ID", "Type", "SKU", "GTIN, UPC, EAN, or ISBN", "Name", "Regular price", "Categories", "Brands", "Parent"],
    ["Attribute # name", "Attribute # value(s)"],
);
/// A category that is its own ancestor has no path.
const DEEPEST_CATEGORY: usize = 20;

type Row = ((Vec<String>, Option<ShopItem>), Target);

impl WooCommerce {
    pub(super) fn read_products(&mut self, progress: &dyn Fn(ShopProgress)) -> Result<Catalog> {
        let read_at = Timestamp::now();
        let tell = |done, total| progress(ShopProgress { stage: ShopStage::Reading, done, total });
        self.categories = paths(&self.listed("products/categories", "id,name,parent", &|_, _| {})?);
        let products: Vec<Product> = self.listed("products", FIELDS, &|done, total| tell(done, Some(total)))?;
        let tell_more =
            |done, total: Option<usize>| tell(products.len() + done, total.map(|total| products.len() + total));
        let variations = self.variations(&products, &tell_more)?;
        let mut ids: Vec<u64> = products.iter().chain(&variations).map(|product| product.id).collect();
        ids.sort_unstable();
        if ids.windows(2).any(|pair| pair[0] == pair[1]) {
            return Err(unexpected("it lists a product twice, so it may lack another"));
        }
        let mut by_parent: FxHashMap<u64, Vec<Product>> = FxHashMap::default();
        variations.into_iter().for_each(|variation| by_parent.entry(variation.parent_id).or_default().push(variation));
        let categories = self.categories.iter().map(|(id, path)| (*id, path.as_str())).collect();
        let mut rows = Vec::new();
        for product in &products {
            rows.push(self.product_row(product, &categories));
            let variations = if product.has_variations() { by_parent.remove(&product.id) } else { None };
            rows.extend(variations.iter().flatten().map(|variation| self.variation_row(variation, product)));
        }
        let (rows, targets) = rows.into_iter().unzip();
        self.targets = targets;
        Ok(Catalog::new(HEADERS, rows, read_at))
    }

    pub(super) fn listed<T: serde::de::DeserializeOwned>(
        &self,
        path: &str,
        fields: &str,
        progress: &dyn Fn(usize, usize),
    ) -> Result<Vec<T>> {
        self.client.list(path, fields, progress)?.ok_or_else(|| unexpected(format!("it has no {path}")))
    }

    /// Older versions list variations only product by product.
    fn variations(&self, products: &[Product], progress: &dyn Fn(usize, Option<usize>)) -> Result<Vec<Product>> {
        let parents: Vec<u64> =
            products.iter().filter(|product| product.has_variations()).map(|product| product.id).collect();
        if parents.is_empty() {
            return Ok(Vec::new());
        }
        if let Some(all) = self.client.list("variations", FIELDS, &|done, total| progress(done, Some(total)))? {
            return Ok(all);
        }
        let mut all = Vec::new();
        for parents in parents.chunks(LANES) {
            let lists = each_at_once(parents, LANES, |id| {
                self.listed::<Product>(&format!("products/{id}/variations"), FIELDS, &|_, _| {})
            });
            for (parent, list) in parents.iter().zip(lists) {
                for mut variation in list? {
                    variation.parent_id = *parent;
                    all.push(variation);
                }
            }
            progress(all.len(), None);
        }
        Ok(all)
    }

    fn product_row(&self, product: &Product, categories: &FxHashMap<u64, &str>) -> Row {
        let item = product.item(product, self.manages_stock);
        let path = |term: &Term| categories.get(&term.id).map_or_else(|| term.name.plain(), |path| path.to_string());
        let is_item = !product.has_variations() && product.kind.0 != "grouped";
        let kind = if is_item { "simple" } else { "variable" };
        let mut cells = self.cells(product, kind, &product.sku.0, product.name.plain(), &item);
        cells.push(joined(product.categories.iter().map(path)));
        cells.push(joined(product.brands.iter().map(|brand| brand.name.plain())));
        let target = Target::new(product, None, &item, Decimal::ZERO);
        ((cells, is_item.then_some(item)), target)
    }

    fn variation_row(&self, variation: &Product, product: &Product) -> Row {
        let item = variation.item(product, self.manages_stock);
        let values: Vec<String> = variation.attributes.iter().map(|attribute| attribute.option.plain()).collect();
        let mut name = product.name.plain();
        if !values.is_empty() {
            name = format!("{name} - {}", values.join(", "));
        }
        // A variation without a SKU shows its product's.
        let sku = if variation.sku.0 == product.sku.0 { "" } else { &variation.sku.0 };
        let mut cells = self.cells(variation, "variation", sku, name, &item);
        cells.extend([String::new(), String::new(), format!("id:{}", product.id)]);
        let options = variation.attributes.iter().zip(values);
        cells.extend(options.flat_map(|(attribute, value)| [attribute.name.plain(), joined([value].into_iter())]));
        let parents_cost = if variation.adds_parents_cost() { product.item(product, false).cost } else { None };
        let target = Target::new(variation, Some(product.id), &item, parents_cost.unwrap_or_default());
        ((cells, Some(item)), target)
    }

    fn cells(&self, product: &Product, kind: &str, sku: &str, name: String, item: &ShopItem) -> Vec<String> {
        let (barcode, price) = (product.global_unique_id.0.clone(), price_cell(item.price, self.connection.currency));
        vec![product.id.to_string(), kind.to_owned(), sku.to_owned(), barcode, name, price]
    }
}

impl Target {
    fn new(product: &Product, parent: Option<u64>, item: &ShopItem, added_cost: Decimal) -> Target {
        Target { id: product.id, parent, is_counted: matches!(item.stock, ShopStock::Count(_)), added_cost }
    }
}

/// As an export lists several values in a cell.
fn joined(values: impl Iterator<Item = String>) -> String {
    values.map(|value| value.replace(',', "\\,")).collect::<Vec<_>>().join(", ")
}

fn paths(categories: &[Term]) -> Vec<(u64, String)> {
    let by_id: FxHashMap<u64, &Term> = categories.iter().map(|category| (category.id, category)).collect();
    let path = |category: &Term| {
        let upwards = std::iter::successors(Some(category), |category| by_id.get(&category.parent).copied());
        let mut names: Vec<String> = upwards.take(DEEPEST_CATEGORY).map(|category| category.name.plain()).collect();
        names.reverse();
        (category.id, names.join(" > "))
    };
    categories.iter().map(path).collect()
}
