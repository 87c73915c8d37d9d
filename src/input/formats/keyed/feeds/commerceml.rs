//! CommerceML, the exchange format of 1C: a catalog of products, a package of offers, or both in one file.

use super::{FeedFormat, Items, Node, Problem, References, money};
use rust_decimal::Decimal;

const PRODUCT: &str = "Товар";
const OFFER: &str = "Предложение";

pub(super) const COMMERCEML: FeedFormat = FeedFormat {
    name: "CommerceML",
    signs: &["<КоммерческаяИнформация"],
    has_decimal_point: true,
    items: &[PRODUCT, OFFER],
    references: &["Группа", "ТипЦены", PRODUCT, OFFER],
    changes_marks: &["СодержитТолькоИзменения", "ИзмененияПакетаПредложений"],
    learn,
    add,
};

const COLUMNS: [(&str, &str); 7] = [
    ("sku", "Артикул"),
    ("name", "Наименование"),
    ("barcode", "Штрихкод|ШтрихКод"),
    ("brand", "Изготовитель/Наименование"),
    ("tax rate", "СтавкиНалогов/СтавкаНалога/Ставка"),
    ("image", "Картинка"),
    ("description", "Описание"),
];

fn learn(node: &Node, known: &mut References) {
    let id = node.get("Ид").to_owned();
    match node.name.as_str() {
        OFFER => known.has_offers = true,
        PRODUCT => drop(known.products.insert(id, values(node, known))),
        "ТипЦены" => drop(known.price_types.insert(id, price_type(node))),
        _ => learn_group(node, "", known),
    }
}

/// Its header and its currency.
fn price_type(node: &Node) -> [String; 2] {
    let tax = match node.get("Налог/УчтеноВСумме") {
        "true" | "1" => " с НДС",
        "false" | "0" => " без НДС",
        _ => "",
    };
    [format!("Цена: {}{tax}", node.get("Наименование")), node.get("Валюта").to_owned()]
}

fn learn_group(group: &Node, parent: &str, known: &mut References) {
    known.add_category(group.get("Ид"), group.get("Наименование"), parent);
    group.at("Группы/Группа").into_iter().for_each(|inner| learn_group(inner, group.get("Ид"), known));
}

fn values(item: &Node, known: &References) -> Vec<(&'static str, String)> {
    let own = COLUMNS.into_iter().map(|(header, path)| (header, item.get(path).to_owned()));
    own.chain([("category", known.category_path(item.get("Группы/Ид")))]).collect()
}

fn add(item: &Node, known: &References, items: &mut Items) -> Result<(), Problem> {
    if item.name == PRODUCT && known.has_offers {
        return Ok(());
    }
    items.put("id", item.get("Ид"));
    // The id of a variant's offer is its product's, a # and its own.
    let (product, variant) = item.get("Ид").split_once('#').unwrap_or((item.get("Ид"), ""));
    for (at, (header, own)) in values(item, known).into_iter().enumerate() {
        let is_shared = own.is_empty() && (variant.is_empty() || header != "barcode");
        match known.products.get(product) {
            Some(values) if is_shared => items.put(header, &values[at].1),
            _ => items.put(header, &own),
        }
    }
    for feature in item.at("ХарактеристикиТовара/ХарактеристикаТовара") {
        items.put(&format!("param: {}", feature.get("Наименование")), feature.get("Значение"));
    }
    for price in item.at("Цены/Цена") {
        let kind = price.get("ИдТипаЦены");
        // A price for another unit than the item's own is left out.
        if price.get("Коэффициент").parse::<Decimal>().ok().is_none_or(|units| units == Decimal::ONE) {
            let [header, usual] =
                known.price_types.get(kind).cloned().unwrap_or([format!("Цена ({kind})"), String::new()]);
            let currency = Some(price.get("Валюта")).filter(|own| !own.is_empty()).unwrap_or(&usual);
            items.put(&header, &money(price.get("ЦенаЗаЕдиницу"), currency));
        }
    }
    let counts =
        ["Количество", "Склад/КоличествоНаСкладе", "Остатки/Остаток/Склад/Количество", "Остатки/Остаток/Количество"];
    let sum = |path| {
        let counts = item.at(path).into_iter().filter_map(|count| count.text.trim().replace(',', ".").parse().ok());
        counts.reduce(Decimal::saturating_add)
    };
    items.put("stock", &counts.into_iter().find_map(sum).map(|count| count.to_string()).unwrap_or_default());
    let is_deleted = item.get("Статус") == "Удален" || item.get("ПометкаУдаления") == "true";
    items.put("deleted", if is_deleted { "yes" } else { "" });
    items.end_row()
}
