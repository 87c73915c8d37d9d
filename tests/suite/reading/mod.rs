mod barcodes;
mod columns;
mod exports;
mod feeds;
mod terms;
mod workbooks;

use crate::shop::{Shop, project};
use serde_json::{Value, json};
use skumatch::{ReadOptions, Source};
use std::io::Write;

/// The given fields of each record.
fn read(content: impl AsRef<[u8]>, fields: &[&str]) -> Value {
    let records = Shop::new().write("file", content).records("file");
    records.iter().map(|record| fields.iter().map(|field| record[field].clone()).collect::<Value>()).collect()
}

/// The given fields of each record, as one line of text with "-" for none.
#[track_caller]
fn lines(content: impl AsRef<[u8]>, fields: &str) -> Vec<String> {
    let text = |value: &Value| match value {
        Value::Null => "-".to_owned(),
        Value::String(text) => text.clone(),
        other => other.to_string(),
    };
    let records = Shop::new().write("file", content).records("file");
    let line = |record: &Value| fields.split(' ').map(|field| text(&record[field])).collect::<Vec<_>>().join("|");
    records.iter().map(line).collect()
}

#[track_caller]
fn source(content: impl Into<Vec<u8>>) -> Source {
    Source::from_bytes("file", content.into(), &ReadOptions::default()).unwrap()
}

#[track_caller]
fn inspected(content: impl AsRef<[u8]>) -> String {
    Shop::new().write("file", content).ok("inspect file")
}

#[test]
fn the_demo_feed_reads_the_same_however_it_is_saved() {
    const FIELDS: &[&str] = &["sku", "name", "category", "cost", "currency", "stock", "barcode"];
    let clean = std::fs::read_to_string(project("data/demo/feed.csv")).unwrap().replace("Cafe", "Café");
    let saved = |separator: u8, cell: &dyn Fn(usize, usize, &str) -> String| {
        let mut writer = csv::WriterBuilder::new().delimiter(separator).from_writer(Vec::new());
        for (row, record) in
            csv::ReaderBuilder::new().has_headers(false).from_reader(clean.as_bytes()).records().enumerate()
        {
            writer
                .write_record(record.unwrap().iter().enumerate().map(|(column, text)| cell(row, column, text)))
                .unwrap();
        }
        String::from_utf8(writer.into_inner().unwrap()).unwrap()
    };
    let mut gzip = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    gzip.write_all(clean.as_bytes()).unwrap();
    let (header, rows) = clean.split_once('\n').unwrap();
    let variants: Vec<(&str, Vec<u8>)> = vec![
        ("tabs", saved(b'\t', &|_, _, text| text.to_owned()).into()),
        (
            "decimal commas",
            saved(b';', &|row, column, text| {
                if row > 0 && column == 3 { format!("{} €", text.replace('.', ",")) } else { text.to_owned() }
            })
            .into(),
        ),
        (
            "capitals and spaces",
            saved(b'|', &|row, _, text| format!(" {} ", if row == 0 { text.to_uppercase() } else { text.to_owned() }))
                .into(),
        ),
        (
            "numbers for codes",
            saved(b',', &|row, column, text| {
                if row > 0 && column == 5 && !text.is_empty() { format!("{text}.0") } else { text.to_owned() }
            })
            .into(),
        ),
        ("windows", encoding_rs::WINDOWS_1252.encode(&clean.replace('\n', "\r\n")).0.into()),
        ("no-break spaces", clean.replace(' ', "\u{a0}").into()),
        ("full-width digits", clean.replace("5.95", "５．９５").into()),
        ("exponents", clean.replace("5.95", "5.95E+00").into()),
        ("grouped barcodes", clean.replace("7649988000379", "\"7,649,988,000,379\"").into()),
        ("a row of units", clean.replace(" (EUR),Stock,EAN", ",Stock,EAN\n,,,(EUR),pcs,").into()),
        ("old mac", clean.replace('\n', "\r").into()),
        ("utf-16", format!("\u{feff}{clean}").encode_utf16().flat_map(u16::to_le_bytes).collect()),
        ("title and total", format!("Price list,2027\n\n{header}\n,,,,,\n{rows}{header}\nTotal,,,400.50,,\n").into()),
        ("gzip", gzip.finish().unwrap()),
    ];
    let expected = read(&clean, FIELDS);
    assert_eq!(
        expected[1],
        json!(["N-102", "Aceite de oliva virgen extra 0,5 l", "Oil & vinegar", "5.95", "EUR", 60, "7649988000379"])
    );
    for (name, bytes) in variants {
        assert_eq!(read(bytes, FIELDS), expected, "{name}");
    }
}

#[test]
fn headings_become_categories_and_a_lone_code_stays_a_product() {
    let file = "Артикул;Наименование;Цена\nПосуда\nЧашки\nA-1;Чашка белая;120\nA-2\nТарелки\nB-1;Тарелка;1 250,50\n";
    let expected = json!([
        ["A-1", "Посуда > Чашки", "120"],
        ["A-2", "Посуда > Чашки", null],
        ["B-1", "Посуда > Тарелки", "1250.50"]
    ]);
    assert_eq!(read(encoding_rs::WINDOWS_1251.encode(file).0, &["sku", "category", "price"]), expected);
    assert!(
        Shop::new()
            .write("file", file)
            .ok("inspect file")
            .contains("7 rows = 3 records + 1 header + 3 heading or note")
    );
}

#[test]
fn a_workbook_gives_all_its_product_sheets_under_merged_headers() {
    let mut workbook = rust_xlsxwriter::Workbook::new();
    workbook.add_worksheet().set_name("Terms").unwrap().write(0, 0, "Delivery in 3 days").unwrap();
    for (name, code) in [("Mugs", 1001.0), ("Plates", 2001.0)] {
        let sheet = workbook.add_worksheet().set_name(name).unwrap();
        sheet
            .write_row(1, 0, ["Code", "Description"])
            .unwrap()
            .merge_range(1, 2, 1, 3, "Price", &Default::default())
            .unwrap();
        sheet.write_row(2, 2, ["Wholesale", "Retail"]).unwrap().write(3, 1, name).unwrap();
        sheet.write(3, 0, code).unwrap().write(3, 2, 1.234).unwrap().write(3, 3, 0.1 + 2.2).unwrap();
    }
    let bytes = workbook.save_to_buffer().unwrap();
    assert_eq!(
        read(&bytes, &["row", "sku", "name", "cost", "price"]),
        json!([[4, "1001", "Mugs", "1.234", "2.3"], [4, "2001", "Plates", "1.234", "2.3"]])
    );
    let shop = Shop::new();
    assert_eq!(shop.write("book.xlsx", &bytes).records("book.xlsx --sheet plates").len(), 1);
    shop.write("cut.xlsx", &bytes[..bytes.len() / 2]).refuses("inspect cut.xlsx", "not a whole workbook");
}

#[test]
fn a_name_may_span_columns_and_stand_for_the_rows_of_its_sizes() {
    let file = "Code;Bezeichnung 1;Bezeichnung 2;Shoe size;In stock?\n1;Stiefel;Leder;41;1\n2;;;42;0\n;MwSt 19%;;;3\n";
    let expected = json!([["Stiefel Leder", "Size: 41", "in stock"], ["Stiefel", "Size: 42", 0]]);
    assert_eq!(read(file, &["name", "options", "stock"]), expected);
}

#[test]
fn shop_exports_give_one_record_for_each_sellable_variant() {
    let shopify = "Handle,Title,Vendor,Option1 Name,Option1 Value,Variant SKU,Variant Price,Image Src
tee,Plain Tee,Loom,Size,S,'0012,9.00,a.jpg
tee,,,,M,'0013,9.50,
tee,,,,,,,b.jpg
cap,Cap,Loom,Title,Default Title,,5.00,
";
    let expected = json!([
        ["0012", "Plain Tee", "Loom", "Size: S"],
        ["0013", "Plain Tee", "Loom", "Size: M"],
        [null, "Cap", "Loom", null]
    ]);
    assert_eq!(read(shopify, &["sku", "name", "brand", "options"]), expected);
    let woocommerce = "ID,Type,SKU,Name,Regular price,Categories,Parent,Attribute 1 name,Attribute 1 value(s)
7,variable,,Plain Tee,,\"Tops\\, Tees > Basic, Sale\",,Size,\"S, M\"
8,variation,T-S,Plain Tee - S,\"9,50\",,id:7,Size,S
";
    assert_eq!(
        read(woocommerce, &["id", "name", "category", "options", "price"]),
        json!([["8", "Plain Tee", "Tops, Tees > Basic", "Size: S", "9.50"]])
    );
}

#[test]
fn json_and_xml_feeds_are_read() {
    let (fields, expected) = (&["sku", "name", "price", "currency"], json!([["7", "Mug & Lid", "1.234", "EUR"]]));
    let files = [
        r#"{"page": 1, "products": [{"sku": 7, "title": "Mug & Lid", "price": {"amount": 1.234, "currency": "EUR"}}]}"#,
        r#"{"sku": "7", "name": "Mug & Lid", "price": 1.234, "currency": "EUR"}"#,
        r#"<rss xmlns:g="http://base.google.com/ns/1.0"><channel><title>Shop</title><item><g:id>7</g:id><title>Mug &amp; Lid</title><g:price>1.234 EUR</g:price></item></channel></rss>"#,
        r#"<yml_catalog><shop><offers><offer id="7"><vendor>Mug</vendor><model><![CDATA[& Lid]]></model><price>1.234</price><currencyId>EUR</currencyId></offer></offers></shop></yml_catalog>"#,
    ];
    for file in files {
        assert_eq!(read(file, fields), expected, "{file}");
    }
    let entity = r#"<!DOCTYPE x [<!ENTITY e SYSTEM "file:///etc/hostname">]><x><item><name>Mug &e;</name></item></x>"#;
    assert_eq!(read(entity, &["name"]), json!([["Mug &e;"]]));
}

#[test]
fn a_bad_value_is_reported_and_costs_the_row_nothing_else() {
    let shop = Shop::with_catalog("sku,name\nM,Mug\n");
    let (_, warnings) =
        shop.write("feed.csv", "name,price,stock\nMug,two for 5,>10\nCup,POA,Y\n").expect(0, "match feed.csv");
    assert!(
        warnings.contains("row 2: \"two for 5\" is not a price")
            && !warnings.contains("POA")
            && warnings.contains("1 matched"),
        "{warnings}"
    );
}

#[test]
fn what_is_ambiguous_is_named_with_the_option_to_type() {
    let shop = Shop::new();
    shop.write("marks", "name;price\nMug;1.250\n").refuses("inspect marks", "--decimal-mark");
    assert_eq!(shop.records("marks --decimal-mark comma")[0]["price"], "1250");
    shop.write("unknown", "Wat,Hoeveel\nMok,3\n")
        .refuses("inspect unknown", "\"Wat\", \"Hoeveel\". Name it with --column \"name=HEADER\"");
    assert_eq!(shop.records("unknown --column name=wat")[0]["name"], "Mok");
    shop.refuses("inspect unknown --column name=Wat --column sku=Nope", "no column \"Nope\"");
    shop.write("twice", "Name,Title\nMug,Cup\n").refuses("inspect twice", "both \"Name\" and \"Title\"");
    assert_eq!(shop.write("bare", "7;Blue Mug\n8;Red Cup\n").records("bare --column 'name=#2'").len(), 2);
}

#[test]
fn bad_input_is_refused_with_its_cause() {
    let cases: [(&[u8], &str); 12] = [
        (b"V 040127Example                04EUR\r\nA;N;1;00;Rohr;;1;0;ST;250;;;", "Datanorm"),
        (b"sku,name,price\n1,\"Saw,3\n2,Rule 12\",4\n", "row 2: a quote opens here and is closed only in a later row"),
        (b"", "is empty"),
        (b"sku,name\n", "no products"),
        (b"%PDF-1.7", "is a PDF"),
        (b"<html><table><tr><td>Mug", "web page"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\x01", "not text"),
        (b"sku,name\n1,Mug\n\n2,\"Cup\n3,\"Pot\"\n", "row 4: a quote opens here"),
        (b"sku,name,price\n1,Mug, blue,3\n", "row 2: it has 4 cells"),
        (b"sku,name,price,stock\n1,Mug,3,9\nsku,name,stock,price\n2,Cup,9,3\n", "row 3: a second table"),
        (b"<feed><item><name>Mug</name>", "not valid XML"),
        (b"[{\"name\": \"Mug\"", "not valid JSON"),
    ];
    let shop = Shop::new();
    for (content, cause) in cases {
        shop.write("list.xls", content).refuses("inspect list.xls", cause);
    }
    shop.write("deep", "<a>".repeat(100)).refuses("inspect deep", "limit of 64 levels");
    shop.write("wide", format!("name{}\nMug\n", ",x".repeat(3000))).refuses("inspect wide", "limit of 2000 columns");
    shop.write("long", format!("name\n{}\n", "x".repeat(5 << 20))).refuses("inspect long", "limit of 4 MB");
}

#[test]
fn standard_input_is_a_file_too() {
    let shop = Shop::demo();
    let piped = shop.command("match -").stdin(std::fs::File::open(shop.path("feed.csv")).unwrap()).output().unwrap();
    assert_eq!(String::from_utf8(piped.stdout).unwrap(), shop.ok("match feed.csv"));
}

#[test]
fn a_file_that_ends_inside_a_row_is_cut_off() {
    let cut_off = |end: &str| source(format!("sku,name,cost,stock\nA,Saw,12.50,3\n{end}")).is_cut_off();
    let ends = ["B,Axe,1", "B", "B,Axe,1\n", "B,Axe,14.00,", "B,Axe,14.00,2", "Total,,12.50", ""];
    assert_eq!(ends.map(cut_off), [Some(3), Some(3), None, None, None, None, None]);
    assert_eq!(source("Handle,Title,Variant Price,Variant SKU\ncap,Cap,9.00,C\nhat,Hat,1").is_cut_off(), Some(3));
}

#[test]
fn a_file_whose_rows_are_often_short_is_not_cut_off() {
    assert_eq!(source("sku,name,cost,note\nA,Saw,12.50\nB,Axe,14.00,new\nC,Awl,3").is_cut_off(), None);
}

#[test]
fn a_zip_is_read_as_the_one_list_in_it() {
    let zip = |names: &[&str]| {
        let mut archive = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
        for name in names {
            archive.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
            write!(archive, "name,cost\n{name},4\n").unwrap();
        }
        archive.finish().unwrap().into_inner()
    };
    assert_eq!(lines(zip(&["terms.pdf", "out/may.csv", "__MACOSX/out/._may.csv"]), "name"), ["out/may.csv"]);
    let shop = Shop::new();
    shop.write("two.zip", zip(&["may.csv", "june.csv"]));
    assert!(shop.expect(1, "inspect two.zip").1.contains("june.csv"));
    assert!(shop.ok("inspect two.zip --sheet june.csv").contains("name june.csv"));
}

#[test]
fn an_encoding_that_only_the_start_of_a_file_allows_is_given_up() {
    let rows = (0..2000).flat_map(|number| [format!("A{number},Lamp,").as_bytes(), b"\xe5\xca \xe5\xca\n"].concat());
    let file = [&b"sku,name,note\n"[..], &rows.collect::<Vec<u8>>(), b"Z,Lamp,\x89\xdb\xa2\n"].concat();
    assert_eq!(source(file).len(), 2001);
}

#[test]
fn prestashops_list_is_known_in_any_language() {
    for header in [
        "Image;Nom;Référence;Catégorie;Montant HT;Montant TTC;Quantité",
        "Bild;Name;Artikel-Nr.;Kategorie;Preis (netto);Preis (brutto);Menge",
    ] {
        let file = format!("Product ID;{header}\n7;https://a.example/7.jpg;Mug;M7;Home;10.000000;12;30\n");
        assert_eq!(source(file.as_str()).dialect(), Some("prestashop"));
        assert_eq!(lines(file, "id sku price cost stock"), ["7|M7|12|-|30"]);
    }
    assert_eq!(
        source("Product ID;Image;Name;SKU;Category;Cost;RRP;Qty\n7;7.jpg;Mug;M7;Home;6;12;30\n").dialect(),
        None
    );
}
