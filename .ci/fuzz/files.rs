//! Any bytes as a file, and as the cells or the items of well-formed ones.
#![no_main]

use skumatch::{ReadOptions, Source};

/// What stands before and after the bytes.
const FRAMES: [[&str; 2]; 12] = [
    ["", ""],
    ["name;price;stock;weight;barcode\nMug;", ""],
    ["name;list price;discount %;uom;case qty;price unit;net price;isbn\nMug;", ""],
    ["sku;name;", "\nA1;Mug;1;2;3\nA2;Cup;4;5;6\nA3;Jug;7;8;9"],
    ["Handle,Title,Option1 Name,Option1 Value,Variant SKU,Variant Price\n", ""],
    ["ID,Type,SKU,Name,Parent,Categories,Attribute 1 name,Attribute 1 value(s)\n1,simple,", ""],
    ["sku;store_view_code;product_type;name;categories;configurable_variations\n", ""],
    ["Item,ID,Name,SKU,Options,Current Stock\nProduct,1,Mug,M,,\nVariant,", ""],
    ["[{\"name\": \"Mug\", ", "}]"],
    ["<yml_catalog><offer id=\"1\"><name>Mug</name>", "</offer></yml_catalog>"],
    [
        "<BMECAT><ARTICLE><SUPPLIER_AID>1</SUPPLIER_AID><ARTICLE_PRICE_DETAILS><ARTICLE_PRICE price_type=\"net_list\">\
         <PRICE_AMOUNT>9.5</PRICE_AMOUNT><PRICE_FACTOR>",
        "</PRICE_FACTOR></ARTICLE_PRICE></ARTICLE_PRICE_DETAILS></ARTICLE></BMECAT>",
    ],
    ["<КоммерческаяИнформация><Предложение><Наименование>Mug</Наименование>", "</Предложение></КоммерческаяИнформация>"],
];

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Some((frame, bytes)) = input.split_first() else { return };
    let [before, after] = FRAMES[usize::from(*frame) % FRAMES.len()].map(str::as_bytes);
    if let Ok(source) = Source::from_bytes("fuzzed", [before, bytes, after].concat(), &ReadOptions::default()) {
        source.iter().for_each(|record| drop(record.gtins()));
        source.sheets();
    }
});
