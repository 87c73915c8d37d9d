//! BMEcat 1.2, whose items are articles, and 2005, which calls them products.

use super::{Feed, Items, Node, Problem, References, money, put_all};
use rust_decimal::Decimal;
use std::cmp::Ordering;

pub(super) const BMECAT: Feed = Feed {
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
const DETAILS: [(&str, &str); 6] = [
    ("name", "DESCRIPTION_SHORT"),
    ("barcode", "EAN|INTERNATIONAL_PID|INTERNATIONAL_AID"),
    ("brand", "MANUFACTURER_NAME"),
    ("mpn", "MANUFACTURER_AID|MANUFACTURER_PID"),
    ("description", "DESCRIPTION_LONG"),
    ("tags", "KEYWORD"),
];
/// The unit codes for a piece.
const PIECES: [&str; 6] = ["", "C62", "H87", "PCE", "EA", "ST"];

fn learn(node: &Node, known: &mut References) {
    match node.name.as_str() {
        "CATALOG" => node.get("CURRENCY").clone_into(&mut known.currency),
        "CATALOG_STRUCTURE" if node.get("type") == "root" => {}
        "CATALOG_STRUCTURE" => known.add_category(node.get("GROUP_ID"), node.get("GROUP_NAME"), node.get("PARENT_ID")),
        _ => {
            let item = known.category_of_item.entry(node.get("ART_ID|PROD_ID").to_owned());
            item.or_insert_with(|| node.get("CATALOG_GROUP_ID").to_owned());
        }
    }
}

fn add(item: &Node, known: &References, items: &mut Items) -> Result<(), Problem> {
    items.put("sku", item.get(SKU));
    for details in item.all("ARTICLE_DETAILS|PRODUCT_DETAILS") {
        put_all(details, &DETAILS, items);
        let mut states = details.all("ARTICLE_STATUS|PRODUCT_STATUS").map(|status| status.get("type"));
        items.put("condition", states.find(|state| matches!(*state, "used" | "refurbished")).unwrap_or_default());
    }
    if let Some(category) = known.category_of_item.get(item.get(SKU)) {
        items.put("category", &known.category_path(category));
    }
    let image = item.at("MIME_INFO/MIME").into_iter().find(|file| file.get("MIME_TYPE").starts_with("image"));
    items.put("image", image.map_or("", |image| image.get("MIME_SOURCE")));
    items.put("deleted", if item.get("mode") == "delete" { "yes" } else { "" });
    item.all("ARTICLE_ORDER_DETAILS|PRODUCT_ORDER_DETAILS").for_each(|order| put_units(order, items));
    put_prices(item, known, items);
    items.end_row()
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

fn put_prices(item: &Node, known: &References, items: &mut Items) {
    let periods: Vec<&Node> = item.all("ARTICLE_PRICE_DETAILS|PRODUCT_PRICE_DETAILS").collect();
    let current = || periods.iter().filter(|period| periods.len() == 1 || is_current(period));
    // Of graduated prices, that for the smallest order.
    let price = |kind: &str| {
        let prices = current().flat_map(|period| period.all("ARTICLE_PRICE|PRODUCT_PRICE"));
        prices
            .filter(|price| price.get("price_type") == kind)
            .min_by_key(|price| price.get("LOWER_BOUND").parse::<Decimal>().ok())
    };
    let list = price("net_list").map(|price| ("list price", price));
    let list = list.or_else(|| Some(("list price incl. VAT", price("gros_list")?)));
    let others = [("cost after discount", "net_customer"), ("rrp", "nrp")];
    for (header, price) in
        list.into_iter().chain(others.into_iter().filter_map(|(header, kind)| Some((header, price(kind)?))))
    {
        let mut amount = price.get("PRICE_AMOUNT").to_owned();
        match price.get("PRICE_FACTOR").parse::<Decimal>() {
            Ok(factor) if header.starts_with("list") && factor > Decimal::ZERO && factor < Decimal::ONE => {
                items.put("discount %", &format!("{}%", (Decimal::ONE - factor) * Decimal::ONE_HUNDRED));
            }
            Ok(factor) if factor != Decimal::ONE => {
                let product = amount.parse::<Decimal>().ok().and_then(|amount| amount.checked_mul(factor));
                amount = product.map(|product| product.to_string()).unwrap_or_default();
            }
            _ => {}
        }
        let currency = Some(price.get("PRICE_CURRENCY")).filter(|own| !own.is_empty()).unwrap_or(&known.currency);
        items.put(header, &money(&amount, currency));
    }
}

/// ISO dates compare as text.
fn is_current(period: &Node) -> bool {
    const DATE: usize = "2000-01-31".len();
    let now = jiff::Timestamp::now().to_string();
    let date = |name: &str| {
        let typed = period.all("DATETIME").find(|date| date.get("type") == name).map(|date| date.get("DATE"));
        typed.unwrap_or(period.get(name)).get(..DATE).map(|date| date.cmp(&now[..DATE]))
    };
    date("valid_start_date").is_none_or(Ordering::is_le) && date("valid_end_date").is_none_or(Ordering::is_ge)
}
