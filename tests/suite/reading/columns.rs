use super::{inspected, lines, source};
use crate::shop::Shop;
use skumatch::{Field, Fix};

#[test]
fn headers_are_known_in_many_languages_and_spellings() {
    let headers = [
        "StokKodu;ÜrünAçıklama;Bayi Fiyatı;Stok",
        "رمز الصنف;اسم الصنف;سعر الشراء;الكمية",
        "מק\"ט;שם פריט;מחיר עלות;מלאי",
        "商品编码;产品名称;批发价(含税);库存数量",
        "品番;商品名;仕入単価;在庫数量",
        "상품코드;상품명;공급가격;재고수량",
        "Mã hàng;Tên hàng;Giá nhập;Tồn kho",
        "รหัสสินค้า;ชื่อสินค้า;ราคาส่ง;จำนวนคงเหลือ",
        "Kode Barang;Nama Barang;Harga Beli;Stok",
        "LIEFERANTENARTIKELNUMMER;Kurzbezeichnung;Nettoeinkaufspreis;Gesamtlagerbestand2;Lagerbestand",
        "supplierItemCode;productName;dealerPrice;qtyOnHand",
    ];
    for header in headers {
        let row = if header.contains("Gesamt") { "A7;Blue Mug;2.50;0;9" } else { "A7;Blue Mug;2.50;9" };
        assert_eq!(lines(format!("{header}\n{row}"), "sku name cost stock"), ["A7|Blue Mug|2.50|9"], "{header}");
    }
}

#[test]
fn the_cells_speak_where_the_header_does_not() {
    let rows = "K-11;Blue Mug;4006381333931;Acme;2.50;4.00\nK-12;Red Cup;042100005264;Acme;3.10;5.00\nK-15;Tall Jug;9780140449136;Acme;6.20;9.50\n";
    for file in [rows.to_owned(), format!("Tunnus;Seloste;Viiva;Tekijä;Osto;Myynti\n{rows}")] {
        let read = lines(&file, "sku name barcode price cost");
        assert_eq!((read.len(), read[0].as_str()), (3, "K-11|Blue Mug|4006381333931|-|-"));
        assert_eq!(inspected(&file).matches("(inferred from its cells)").count(), 3);
        assert_eq!(source(file).sheets()[0].missing[0].candidates.len(), 2);
    }
    let two_texts = "Aa;Bb\nBlue Mug;Sininen muki\nRed Cup;Punainen kuppi\nTall Jug;Korkea kannu\n";
    Shop::new().write("file", two_texts).refuses("inspect file", "no column is known to hold the name");
}

#[test]
fn a_long_description_is_not_the_name_beside_a_short_one() {
    let rows = ["Blue Mug", "Red Cup", "Tall Jug"].map(|name| format!("{name};<p>A fine {name}.</p>;3\n")).concat();
    assert_eq!(lines(format!("Seloste;Description;Price\n{rows}"), "name"), ["Blue Mug", "Red Cup", "Tall Jug"]);
}

#[test]
fn a_column_that_looks_like_a_missing_field_is_named() {
    let file = "sku,name,Tier B\nA1,Mug,2.50\nA2,Cup,3.10\n";
    let fix = Fix::NameColumn { field: "cost".into(), header: Some("Tier B".into()) };
    assert_eq!(source(file).warnings()[0].fix, Some(fix));
    assert_eq!(source(file).sheets()[0].missing[0].field, Field::Cost);
    assert_eq!(source("name,sale price\nMug,3\n").sheets()[0].missing[0].field, Field::Price);
    let shop = Shop::with_catalog("sku,name\nM,Mug\n");
    let said = shop.write("feed.csv", file).expect(0, "match feed.csv").1;
    assert!(said.contains("read sku \"sku\", name \"name\".") && said.contains("--column \"cost=Tier B\""), "{said}");
    assert!(!shop.expect(0, "match feed.csv --column 'other=Tier B'").1.contains("warning"));
}

#[test]
fn an_empty_or_yes_no_column_is_no_rival_for_a_price() {
    let file = "name,price,msrp,Publish price,map price\nMug,4.50,0.00,1,\nCup,3.00,,0,\n";
    assert_eq!(lines(file, "price cost"), ["4.50|-", "3.00|-"]);
}

#[test]
fn no_amount_is_the_cost_while_two_may_be() {
    let read = source("name,price,wholesale A,wholesale B\nMug,9,5,4\n");
    assert_eq!((read.records()[0].charged(), read.warnings().len()), (None, 1));
    let taxed = "name,dealer incl. VAT,dealer excl. VAT,rrp excl. VAT,rrp incl. VAT\nMug,6,5,10,12\n";
    assert_eq!(lines(taxed, "cost price"), ["5|12"]);
}

#[test]
fn the_suppliers_own_code_is_the_sku() {
    assert_eq!(lines("Hersteller-Artikelnr.;Code;Name\nM-9;7001;Mug", "sku mpn"), ["7001|M-9"]);
    assert_eq!(lines("Part No;Mfr Part No;Name\nA1;M-9;Mug", "sku mpn"), ["A1|M-9"]);
    let barcodes = "sku,name\n4006381333931,Pen\n00001036,Mop\n042100005264,Gum\n";
    assert_eq!(lines(barcodes, "barcode"), ["4006381333931", "-", "042100005264"]);
}

#[test]
fn an_options_name_and_value_may_stand_in_any_order() {
    assert_eq!(lines("Attribute 1 value(s),name,Attribute 1 name\nM,Cap,Size", "options"), ["Size: M"]);
}

#[test]
fn prices_without_names_are_read_with_a_warning() {
    for file in ["ean,price,stock\n4006381333931,3,1\n", "sku,name,price\nA,,3\n"] {
        assert!(source(file).warnings()[0].cause.contains("no column holds names"), "{file}");
    }
}

#[test]
fn a_parcels_volume_is_no_option() {
    assert_eq!(lines("name,Volume [m3],Volume (ml)\nJar,0.002,250", "options"), ["Capacity: 250 ml"]);
}

#[test]
fn a_repeated_fault_is_reported_once() {
    let shop = Shop::with_catalog("sku,name\nM,Mug\n");
    let said = shop.write("feed.csv", "name,stock\nMug,soon\nCup,later\nJug,soon\n").expect(0, "match feed.csv").1;
    assert!(said.matches("warning").count() == 1 && said.contains("2 more rows like it"), "{said}");
}

#[test]
fn rows_that_formulas_left_are_no_products() {
    assert_eq!(lines("no,sku,name,price\n1,A,Mug,3\n2,0,0,0.00\n3,#REF!,#REF!,\n0,0,0,0\n=====\n", "name"), ["Mug"]);
}

#[test]
fn tables_side_by_side_are_read_apart() {
    let file = "No;Name;Price;;No;Name;Price\n1;Mug;3;;1;Saw;\n2;Cup;;;2;Axe;20\n3;Jug;6;;;;\n";
    assert_eq!(lines(file, "name price"), ["Mug|3", "Cup|-", "Jug|6", "Saw|-", "Axe|20"]);
}

#[test]
fn an_order_forms_sum_may_stand_in_its_header() {
    let file = ";;Preis;Summe\nGruppe;Bezeichnung;Euro;0,00 €\nObst;Birne;2,95;0,00 €\n";
    assert_eq!(lines(file, "name price currency"), ["Birne|2.95|EUR"]);
}

#[test]
fn a_description_may_span_lines_and_end_in_a_number() {
    assert_eq!(lines("sku^name^description\nA^Sock &amp; Shoe^\"Sizes\n41\"\n", "name"), ["Sock & Shoe"]);
    assert_eq!(lines("sku,name,description\nA,Sock,\"Sizes\n40, 41, 42\"\n", "name"), ["Sock"]);
}
