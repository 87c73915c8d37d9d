//! The feeds of price comparison sites.

use super::{FeedFormat, Items, Node, Problem, References, put_all};

pub(super) const GOOGLE: FeedFormat = FeedFormat {
    name: "Google Merchant XML",
    signs: &["base.google.com/ns/1.0"],
    has_decimal_point: true,
    items: &["item", "entry"],
    references: &[],
    changes_marks: &[],
    learn: |_, _| {},
    add: |item, _, items| items.add(item),
};

pub(super) const YANDEX: FeedFormat = FeedFormat {
    name: "Yandex YML",
    signs: &["<yml_catalog"],
    items: &["offer"],
    references: &["category"],
    learn: |category, known| known.add_category(category.get("id"), category.text.trim(), category.get("parentId")),
    add: yandex_offer,
    ..GOOGLE
};

pub(super) const HEUREKA: FeedFormat = FeedFormat {
    name: "Heureka XML",
    signs: &["<SHOPITEM", "<PRODUCTNAME"],
    has_decimal_point: false,
    items: &["SHOPITEM"],
    add: heureka_item,
    ..GOOGLE
};

pub(super) const CENEO: FeedFormat =
    FeedFormat { name: "Ceneo XML", signs: &["<offers", "<o "], items: &["o"], add: ceneo_offer, ..GOOGLE };

/// Yandex refers to categories by id, gives weights in kilograms, and may spread a name over three fields.
fn yandex_offer(offer: &Node, known: &References, items: &mut Items) -> Result<(), Problem> {
    const COUNTS: &str = "count|quantity|stock_quantity|quantity_in_stock|stock";
    const NOT_AS_WRITTEN: [&str; 6] =
        ["available", "weight", "condition", "delivery-options", "pickup-options", "outlets"];
    let is_as_written = |child: &&Node| !COUNTS.split('|').chain(NOT_AS_WRITTEN).any(|name| name == child.name);
    offer.children.iter().filter(is_as_written).for_each(|child| items.flatten(&child.name, child));
    if offer.get("name").is_empty() {
        items.put("name", ["typePrefix", "vendor", "model"].map(|key| offer.get(key)).join(" ").trim());
    }
    items.put("category", &known.category_path(offer.get("categoryId")));
    items.put("stock", Some(offer.get(COUNTS)).filter(|count| !count.is_empty()).unwrap_or(offer.get("available")));
    put_all(offer, &[("weight (kg)", "weight"), ("condition", "condition/type")], items);
    items.end_row()
}

fn heureka_item(item: &Node, _: &References, items: &mut Items) -> Result<(), Problem> {
    const COLUMNS: [(&str, &str); 10] = [
        ("id", "ITEM_ID"),
        ("name", "PRODUCTNAME"),
        ("barcode", "EAN|ISBN"),
        ("brand", "MANUFACTURER"),
        ("mpn", "PRODUCTNO"),
        ("price incl. VAT", "PRICE_VAT"),
        ("tax rate", "VAT"),
        ("condition", "ITEM_TYPE"),
        ("image", "IMGURL"),
        ("description", "DESCRIPTION"),
    ];
    put_all(item, &COLUMNS, items);
    items.put("category", &item.get("CATEGORYTEXT").replace('|', ">"));
    item.all("PARAM").for_each(|param| items.put(&format!("param: {}", param.get("PARAM_NAME")), param.get("VAL")));
    items.end_row()
}

/// Ceneo's `avail` counts days until dispatch, and is no stock.
fn ceneo_offer(offer: &Node, _: &References, items: &mut Items) -> Result<(), Problem> {
    const COLUMNS: [(&str, &str); 7] = [
        ("id", "id"),
        ("name", "name"),
        ("price incl. VAT", "price"),
        ("stock", "stock"),
        ("weight (kg)", "weight"),
        ("image", "imgs/main/url"),
        ("description", "desc"),
    ];
    const FIELD_ATTRIBUTES: [&str; 5] = ["producent", "ean", "isbn", "kod_producenta", "kod producenta"];
    put_all(offer, &COLUMNS, items);
    items.put("category", &offer.get("cat").replace('/', ">"));
    for attribute in offer.at("attrs/a") {
        let name = attribute.get("name");
        let is_field = FIELD_ATTRIBUTES.iter().any(|field| name.eq_ignore_ascii_case(field));
        items.put(&if is_field { name.to_owned() } else { format!("param: {name}") }, attribute.text.trim());
    }
    items.end_row()
}
