//! BMEcat 1.2, whose items are articles, and 2005, which calls them products.

use super::{FeedFormat, Items, Node, Problem, References, money, put_all};
use crate::product::{Period, today};
use rust_decimal::Decimal;

pub(super) const BMECAT: FeedFormat = FeedFormat {
    name: "BMEcat",
    signs: &["<BMECAT"],
    has_decimal_point: true,
    items: &["ARTICLE", "PRODUCT"],
    references: &["CATALOG", "CATALOG_STRUCTURE", "ARTICLE_TO_CATALOGGROUP_MAP", "PRODUCT_TO_CATALOGGROUP_MAP"],
    changes_marks: &["T_UPDATE_PRODUCTS", "T_UPDATE_PRICES"],
    learn,
    add,
};

const SKU: &str = "SUPPLIER_AID|SUPPLIER_PID";
const DETAILS: [(&str, &str); 5] = [
    ("name", "DESCRIPTION_SHORT"),
    ("brand", "MANUFACTURER_NAME"),
    ("mpn", "MANUFACTURER_AID|MANUFACTURER_PID"),
    ("description", "DESCRIPTION_LONG"),
    ("tags", "KEYWORD"),
];
/// The unit codes for a piece.
const PIECES: [&str; 6] = ["", "C62", "H87", "PCE", "EA", "ST"];
/// The kinds of international id that are barcodes.
const BARCODES: [&str; 6] = ["", "gtin", "ean", "upc", "isbn", "jan"];
/// The kinds of price that may be charged. A product's is the first that it has.
const CHARGED: [&str; 3] = ["net_customer", "net_list", "gros_list"];
/// For one product, counting each of its variants with each of its prices.
const MOST_ROWS: usize = 10_000;

/// One variant: what its SKU ends in, and its features' names and values.
#[derive(Clone, Default)]
struct Variant<'a> {
    supplement: String,
    options: Vec<(&'a str, &'a str)>,
}

/// A price, and the days on which it holds.
#[derive(Clone, Copy)]
struct Price<'a> {
    node: &'a Node,
    dates: [&'a str; 2],
}

fn learn(node: &Node, known: &mut References) {
    match node.name.as_str() {
        "CATALOG" => known.catalog.clone_from(node),
        "CATALOG_STRUCTURE" if node.get("type") == "root" => {}
        "CATALOG_STRUCTURE" => known.add_category(node.get("GROUP_ID"), node.get("GROUP_NAME"), node.get("PARENT_ID")),
        _ => {
            let item = known.category_of_item.entry(node.get("ART_ID|PROD_ID").to_owned());
            item.or_insert_with(|| node.get("CATALOG_GROUP_ID").to_owned());
        }
    }
}

/// A row for each variant and price. The rows of one variant become one record later, as those of any table do.
fn add(item: &Node, known: &References, items: &mut Items) -> Result<(), Problem> {
    let prices = prices(item, &known.catalog);
    let of_kind = |kind: &str| prices.iter().copied().filter(|price| price.kind() == kind).collect::<Vec<_>>();
    let kinds = CHARGED.map(of_kind);
    let charged = kinds.iter().find(|prices| prices.iter().any(Price::is_current));
    let charged = charged.or(kinds.iter().find(|prices| !prices.is_empty())).map_or(&[][..], Vec::as_slice);
    let others = [of_kind("nrp"), of_kind("net_list")];
    for variant in variants(item, MOST_ROWS / charged.len().max(1))? {
        for at in 0..charged.len().max(1) {
            put_product(item, &variant, known, items);
            put_prices(charged.get(at), &others, &known.catalog, items);
            items.end_row()?;
        }
    }
    Ok(())
}

fn put_product(item: &Node, variant: &Variant, known: &References, items: &mut Items) {
    items.put("sku", &format!("{}{}", item.get(SKU), variant.supplement));
    for details in item.all("ARTICLE_DETAILS|PRODUCT_DETAILS") {
        put_all(details, &DETAILS, items);
        let is_barcode = |id: &&Node| BARCODES.iter().any(|kind| id.get("type").eq_ignore_ascii_case(kind));
        // The product's barcode is none of its variants'.
        if variant.options.is_empty() {
            for id in details.all("EAN|INTERNATIONAL_PID|INTERNATIONAL_AID").filter(is_barcode) {
                items.put("barcode", id.text.trim());
            }
        }
        let mut states = details.all("ARTICLE_STATUS|PRODUCT_STATUS").map(|status| status.get("type"));
        items.put("condition", states.find(|state| matches!(*state, "used" | "refurbished")).unwrap_or_default());
    }
    for (number, (name, value)) in (1..).zip(&variant.options) {
        items.put(&format!("option {number} name"), name);
        items.put(&format!("option {number} value"), value);
    }
    if let Some(category) = known.category_of_item.get(item.get(SKU)) {
        items.put("category", &known.category_path(category));
    }
    if let Some(image) = item.at("MIME_INFO/MIME").into_iter().find(|file| file.get("MIME_TYPE").starts_with("image")) {
        let (root, source) = (known.catalog.get("MIME_ROOT").trim_end_matches('/'), image.get("MIME_SOURCE"));
        if root.is_empty() || source.is_empty() || source.contains("://") {
            items.put("image", source);
        } else {
            items.put("image", &format!("{root}/{}", source.trim_start_matches('/')));
        }
    }
    items.put("deleted", if item.get("mode") == "delete" { "yes" } else { "" });
    item.all("ARTICLE_ORDER_DETAILS|PRODUCT_ORDER_DETAILS").for_each(|order| put_units(order, items));
}

/// Every combination of the features that vary. A product without such features is its own one variant.
fn variants(item: &Node, most: usize) -> Result<Vec<Variant<'_>>, Problem> {
    let mut features = item.at("ARTICLE_FEATURES|PRODUCT_FEATURES/FEATURE");
    features.retain(|feature| !feature.get("VARIANTS/VARIANT/FVALUE").is_empty());
    features.sort_by_key(|feature| feature.get("VARIANTS/VORDER").parse::<u32>().ok());
    let count = features.iter().map(|feature| feature.at("VARIANTS/VARIANT").len()).fold(1, usize::saturating_mul);
    if count > most {
        let cause = format!("a product has more than the limit of {MOST_ROWS} variants and prices");
        return Err(Problem::new(cause, "Ask for a catalog that lists each variant as a product"));
    }
    let mut variants = vec![Variant::default()];
    for feature in features {
        let mut longer = Vec::new();
        for variant in &variants {
            for value in feature.at("VARIANTS/VARIANT") {
                let mut variant = variant.clone();
                variant.supplement.push_str(value.get("SUPPLIER_AID_SUPPLEMENT|SUPPLIER_PID_SUPPLEMENT"));
                variant.options.push((feature.get("FNAME"), value.get("FVALUE")));
                longer.push(variant);
            }
        }
        variants = longer;
    }
    Ok(variants)
}

/// Prices are for the order unit, which holds a number of content units.
fn put_units(order: &Node, items: &mut Items) {
    let number = |path| order.get(path).parse::<Decimal>().map(|number| number.normalize().to_string());
    match number("NO_CU_PER_OU") {
        Ok(pieces) if PIECES.contains(&order.get("CONTENT_UNIT")) => {
            items.put("unit of sale", "case");
            items.put("case quantity", &pieces);
        }
        // A roll of 50 metres is one of what its title names.
        Ok(_) => items.put("unit of sale", "each"),
        Err(_) => items.put("unit of sale", order.get("ORDER_UNIT")),
    }
    items.put("price unit", number("PRICE_QUANTITY").as_deref().unwrap_or(order.get("PRICE_QUANTITY")));
}

/// A product's prices. Of those for several territories, only the catalog's own count.
fn prices<'a>(item: &'a Node, catalog: &'a Node) -> Vec<Price<'a>> {
    let mut prices = Vec::new();
    for period in item.all("ARTICLE_PRICE_DETAILS|PRODUCT_PRICE_DETAILS") {
        let dates = ["valid_start_date", "valid_end_date"].map(|name| {
            let typed = period.all("DATETIME").find(|date| date.get("type") == name).map(|date| date.get("DATE"));
            let own = typed.unwrap_or(period.get(name));
            if own.is_empty() { catalog.get(name) } else { own }
        });
        prices.extend(period.all("ARTICLE_PRICE|PRODUCT_PRICE").map(|node| Price { node, dates }));
    }
    let is_home = |place: &Node| catalog.all("TERRITORY").any(|home| home.text.trim() == place.text.trim());
    let is_abroad =
        |price: &Price| !price.node.get("TERRITORY").is_empty() && !price.node.all("TERRITORY").any(is_home);
    // A price for abroad in a currency of its own is kept, for the shop that has that currency.
    let home: Vec<_> =
        prices.iter().filter(|price| !is_abroad(price)).map(|price| (price.kind(), price.currency(catalog))).collect();
    prices.retain(|price| !is_abroad(price) || !home.contains(&(price.kind(), price.currency(catalog))));
    prices
}

fn put_prices(charged: Option<&Price>, [recommended, list]: &[Vec<Price>; 2], catalog: &Node, items: &mut Items) {
    let put_nearest = |header: &str, prices: &[Price], items: &mut Items| {
        let is_foreign =
            |price: &Price| charged.is_some_and(|charged| charged.currency(catalog) != price.currency(catalog));
        let order = |price: &&Price| (is_foreign(price), price.node.get("LOWER_BOUND").parse::<Decimal>().ok());
        if let Some(price) = prices.iter().filter(|price| price.is_current()).min_by_key(order) {
            items.put(header, &money(price.node.get("PRICE_AMOUNT"), price.currency(catalog)));
        }
    };
    put_nearest("rrp", recommended, items);
    let Some(price) = charged else { return };
    let is_customers = price.kind() == "net_customer";
    let factor =
        Some(price.node.get("PRICE_FACTOR")).filter(|own| !own.is_empty()).unwrap_or(catalog.get("PRICE_FACTOR"));
    let mut amount = price.node.get("PRICE_AMOUNT").to_owned();
    match factor.parse::<Decimal>() {
        Ok(factor) if !is_customers && factor > Decimal::ZERO && factor < Decimal::ONE => {
            items.put("discount %", &format!("{}%", (Decimal::ONE - factor) * Decimal::ONE_HUNDRED));
        }
        Ok(factor) if factor != Decimal::ONE => {
            let product = amount.parse::<Decimal>().ok().and_then(|amount| amount.checked_mul(factor));
            amount = product.map(|product| product.to_string()).unwrap_or_default();
        }
        _ => {}
    }
    if is_customers {
        put_nearest("list price", list, items);
    }
    items
        .put(if is_customers { "cost after discount" } else { "list price" }, &money(&amount, price.currency(catalog)));
    items.put("tax included", if price.kind() == "gros_list" { "yes" } else { "no" });
    items.put(
        "tax rate",
        Some(price.node.get("TAX")).filter(|tax| !tax.is_empty()).unwrap_or(price.node.get("TAX_DETAILS/TAX")),
    );
    let least = price.node.get("LOWER_BOUND").parse().unwrap_or(Decimal::ONE);
    items.put("minimum quantity", &least.normalize().to_string());
    items.put("currency", price.currency(catalog));
    items.put("valid from", price.dates[0]);
    items.put("valid to", price.dates[1]);
}

impl<'a> Price<'a> {
    fn kind(&self) -> &'a str {
        self.node.get("price_type")
    }

    fn currency(&self, catalog: &'a Node) -> &'a str {
        Some(self.node.get("PRICE_CURRENCY")).filter(|own| !own.is_empty()).unwrap_or(catalog.get("CURRENCY"))
    }

    fn is_current(&self) -> bool {
        let [from, to] = self.dates.map(|date| date.get(.."2000-01-31".len())?.parse().ok());
        Period { from, to }.is_always() || Period { from, to }.contains(today())
    }
}
