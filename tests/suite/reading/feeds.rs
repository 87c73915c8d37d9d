use super::{lines, source};

#[test]
fn bmecat_gives_todays_price_for_the_smallest_order() {
    let newer = r#"<BMECAT version="2005"><HEADER><CATALOG><CURRENCY>EUR</CURRENCY></CATALOG></HEADER><T_NEW_CATALOG>
<CATALOG_STRUCTURE type="leaf"><GROUP_ID>4</GROUP_ID><GROUP_NAME>Dübel</GROUP_NAME></CATALOG_STRUCTURE>
<PRODUCT><SUPPLIER_PID>D6</SUPPLIER_PID>
<PRODUCT_DETAILS><DESCRIPTION_SHORT>Dübel 6 mm</DESCRIPTION_SHORT><MANUFACTURER_PID>X1</MANUFACTURER_PID></PRODUCT_DETAILS>
<PRODUCT_ORDER_DETAILS><ORDER_UNIT>PA</ORDER_UNIT><CONTENT_UNIT>C62</CONTENT_UNIT><NO_CU_PER_OU>50.0</NO_CU_PER_OU><PRICE_QUANTITY>10</PRICE_QUANTITY></PRODUCT_ORDER_DETAILS>
<PRODUCT_PRICE_DETAILS><VALID_END_DATE>2001-12-31</VALID_END_DATE><PRODUCT_PRICE price_type="net_list"><PRICE_AMOUNT>1</PRICE_AMOUNT></PRODUCT_PRICE></PRODUCT_PRICE_DETAILS>
<PRODUCT_PRICE_DETAILS><VALID_START_DATE>2002-01-01</VALID_START_DATE>
<PRODUCT_PRICE price_type="net_list"><PRICE_AMOUNT>30.000</PRICE_AMOUNT><LOWER_BOUND>100</LOWER_BOUND></PRODUCT_PRICE>
<PRODUCT_PRICE price_type="net_list"><PRICE_AMOUNT>40.000</PRICE_AMOUNT><PRICE_FACTOR>0.8</PRICE_FACTOR><LOWER_BOUND>1</LOWER_BOUND></PRODUCT_PRICE>
</PRODUCT_PRICE_DETAILS></PRODUCT>
<PRODUCT_TO_CATALOGGROUP_MAP><PROD_ID>D6</PROD_ID><CATALOG_GROUP_ID>4</CATALOG_GROUP_ID></PRODUCT_TO_CATALOGGROUP_MAP>
</T_NEW_CATALOG></BMECAT>"#;
    let older = newer.replace("PRODUCT", "ARTICLE").replace("_PID", "_AID").replace("PROD_ID", "ART_ID");
    for file in [newer, &older] {
        let expected = "D6|X1|Dübel 6 mm|Dübel|40.000|EUR|case of 50, per 10, less 20%, from 2002-01-01";
        assert_eq!(lines(file, "sku mpn name category price currency terms"), [expected]);
    }
    assert_eq!(
        lines(newer.replace("net_list", "net_customer"), "cost terms"),
        ["32.0000|case of 50, per 10, net, from 2002-01-01"]
    );
}

#[test]
fn commerceml_joins_offers_to_their_products_and_price_types() {
    let catalog = "<Классификатор><Группы><Группа><Ид>g</Ид><Наименование>Дом</Наименование><Группы><Группа><Ид>h</Ид><Наименование>Свет</Наименование></Группа></Группы></Группа></Группы></Классификатор>
<Каталог><Товары><Товар><Ид>p</Ид><Артикул>L1</Артикул><Наименование>Лампа</Наименование><Группы><Ид>h</Ид></Группы></Товар></Товары></Каталог>";
    let offers = "<ПакетПредложений><ТипыЦен><ТипЦены><Ид>o</Ид><Наименование>Оптовая</Наименование></ТипЦены><ТипЦены><Ид>r</Ид><Наименование>Розничная</Наименование></ТипЦены></ТипыЦен>
<Предложения><Предложение><Ид>p#1</Ид><Наименование>Лампа белая</Наименование><Цены>
<Цена><ИдТипаЦены>r</ИдТипаЦены><ЦенаЗаЕдиницу>900</ЦенаЗаЕдиницу><Валюта>руб</Валюта></Цена>
<Цена><ИдТипаЦены>o</ИдТипаЦены><ЦенаЗаЕдиницу>600</ЦенаЗаЕдиницу></Цена></Цены>
<Склад КоличествоНаСкладе=\"2\"/><Склад КоличествоНаСкладе=\"3\"/></Предложение></Предложения></ПакетПредложений>";
    let read = |body: &str| {
        lines(format!("<КоммерческаяИнформация>{body}</КоммерческаяИнформация>"), "sku name category cost price stock")
    };
    assert_eq!(read(catalog), ["L1|Лампа|Дом > Свет|-|-|-"]);
    assert_eq!(read(&format!("{catalog}{offers}")), ["L1|Лампа белая|Дом > Свет|600|900|5"]);
}

#[test]
fn a_delivery_fee_is_no_price_in_any_feed() {
    let feeds = [
        (
            "Heureka",
            "<SHOP><SHOPITEM><ITEM_ID>7</ITEM_ID><PRODUCTNAME>Mug</PRODUCTNAME><PRODUCT>Mug and gift</PRODUCT><PRICE_VAT>120</PRICE_VAT><CATEGORYTEXT>Home | Cups</CATEGORYTEXT><DELIVERY><DELIVERY_PRICE>79</DELIVERY_PRICE></DELIVERY></SHOPITEM></SHOP>",
        ),
        (
            "Ceneo",
            r#"<offers><group name="other"><o id="7" price="120" avail="3"><cat>Home/Cups</cat><name>Mug</name></o></group></offers>"#,
        ),
        (
            "Yandex",
            r#"<yml_catalog><shop><offers><offer id="7"><name>Mug</name><price>120</price><categoryId>2</categoryId><delivery-options><option cost="79"/></delivery-options></offer></offers><categories><category id="1">Home</category><category id="2" parentId="1">Cups</category></categories></shop></yml_catalog>"#,
        ),
    ];
    for (name, feed) in feeds {
        assert!(source(feed).format().starts_with(name));
        assert_eq!(lines(feed, "sku name category price cost stock"), ["7|Mug|Home > Cups|120|-|-"], "{name}");
    }
}

#[test]
fn the_items_of_an_unknown_feed_are_those_with_a_products_keys() {
    let files = [
        r#"<products><row><sku>A</sku><name>Mug</name><param name="Size">S</param><param name="x">1</param><param name="y">2</param></row><row><sku>B</sku><name>Mug</name><param name="Size">L</param></row></products>"#,
        r#"{"name": "Shop", "data": [{"title": "Mug", "variants": [{"sku": "A", "size": "S"}, {"sku": "B", "size": "L"}]}]}"#,
        "{\"sku\": \"A\", \"name\": \"Mug\", \"size\": \"S\"}\n{\"size\": \"L\", \"name\": \"Mug\", \"sku\": \"B\"}\n",
        r#"[{"sku": "A", "name": "Mug", "size": "S", "note": null}, {"sku": "B", "name": "Mug", "size": "L"}]"#,
    ];
    for file in files {
        assert_eq!(lines(file, "sku name options"), ["A|Mug|Size: S", "B|Mug|Size: L"], "{file}");
    }
}

#[test]
fn a_long_feed_is_read_to_its_end() {
    let xml: String = (0..1500).map(|n| format!("<item><sku>A{n}</sku><name>Mug</name></item>")).collect();
    let json: String = (0..1500).map(|n| format!(r#"{{"sku": "A{n}", "name": "Mug"}},"#)).collect();
    for file in [format!("<shop>{xml}</shop>"), format!(r#"{{"products": [{}]}}"#, json.trim_end_matches(','))] {
        assert_eq!(source(file.as_str()).records()[1499].sku, "A1499");
        let cut = file[..file.len() - 9].into();
        assert!(skumatch::Source::from_bytes("cut", cut, &Default::default()).is_err());
    }
}

#[test]
fn a_feed_may_say_that_it_holds_only_changes() {
    let bmecat = |part: &str| {
        let gone = r#"<PRODUCT mode="delete"><SUPPLIER_PID>D6</SUPPLIER_PID><PRODUCT_DETAILS><DESCRIPTION_SHORT>Plug</DESCRIPTION_SHORT></PRODUCT_DETAILS></PRODUCT>"#;
        source(format!(r#"<BMECAT><!-- <T_UPDATE_PRICES> --><{part} prev_version="0">{gone}</{part}></BMECAT>"#))
    };
    assert!(bmecat("T_UPDATE_PRODUCTS").is_changes_only() && !bmecat("T_NEW_CATALOG").is_changes_only());
    assert!(bmecat("T_UPDATE_PRODUCTS").records()[0].terms.is_deleted);
    for (opening, expected) in [
        (r#" СодержитТолькоИзменения="true">"#, true),
        (r#" СодержитТолькоИзменения="false">"#, false),
        ("><СодержитТолькоИзменения>true</СодержитТолькоИзменения>", true),
        (">", false),
    ] {
        let offer = "<Предложение><Ид>1</Ид><Наименование>Лампа</Наименование></Предложение>";
        let file = format!(
            "<КоммерческаяИнформация><ПакетПредложений{opening}{offer}</ПакетПредложений></КоммерческаяИнформация>"
        );
        assert_eq!(source(file).is_changes_only(), expected, "{opening}");
    }
}

fn bmecat(catalog: &str, products: &[&str]) -> String {
    let product = |(number, more)| {
        format!(
            "<PRODUCT><SUPPLIER_PID>P{number}</SUPPLIER_PID><PRODUCT_DETAILS><DESCRIPTION_SHORT>Glove {number}</DESCRIPTION_SHORT></PRODUCT_DETAILS>{more}</PRODUCT>"
        )
    };
    let products: String = products.iter().enumerate().map(product).collect();
    format!("<BMECAT><HEADER><CATALOG>{catalog}</CATALOG></HEADER><T_NEW_CATALOG>{products}</T_NEW_CATALOG></BMECAT>")
}

fn prices(prices: &[(&str, &str, &str)]) -> String {
    let price = |(kind, amount, more): &(&str, &str, &str)| {
        format!(r#"<PRODUCT_PRICE price_type="{kind}"><PRICE_AMOUNT>{amount}</PRICE_AMOUNT>{more}</PRODUCT_PRICE>"#)
    };
    format!("<PRODUCT_PRICE_DETAILS>{}</PRODUCT_PRICE_DETAILS>", prices.iter().map(price).collect::<String>())
}

#[test]
fn each_bmecat_product_has_its_own_kind_of_price() {
    let products = [
        prices(&[("net_list", "9", ""), ("net_customer", "6", "<PRICE_FACTOR>1</PRICE_FACTOR>"), ("nrp", "15", "")]),
        prices(&[("net_list", "8", ""), ("nrp", "14", "")]),
        prices(&[("gros_list", "12", "<TAX_DETAILS><TAX>0.20</TAX></TAX_DETAILS>")]),
    ];
    let file = bmecat("<PRICE_FACTOR>0.75</PRICE_FACTOR>", &products.each_ref().map(String::as_str));
    assert_eq!(lines(file, "cost price terms"), ["6|15|net", "8|14|less 25%", "12|-|less 25%, with 20% tax"]);
}

#[test]
fn bmecat_keeps_the_prices_of_its_own_territory_and_of_other_currencies() {
    let product = prices(&[
        ("net_customer", "7", "<TERRITORY>AT</TERRITORY>"),
        ("net_customer", "6", "<TERRITORY>DE</TERRITORY>"),
        ("net_customer", "8", "<PRICE_CURRENCY>CHF</PRICE_CURRENCY><TERRITORY>CH</TERRITORY>"),
    ]);
    let file = |territory| bmecat(&format!("{territory}<CURRENCY>EUR</CURRENCY>"), &[&product]);
    assert_eq!(lines(file("<TERRITORY>DE</TERRITORY>"), "cost other_costs"), ["6|8 CHF (net)"]);
    assert_eq!(lines(file(""), "cost"), ["7", "6", "8"]);
}

#[test]
fn bmecat_gives_variants_barcodes_and_images() {
    let feature = |name, order, values: [(&str, &str); 2]| {
        let values = values.map(|(value, end)| {
            format!(
                "<VARIANT><FVALUE>{value}</FVALUE><SUPPLIER_AID_SUPPLEMENT>{end}</SUPPLIER_AID_SUPPLEMENT></VARIANT>"
            )
        });
        format!(
            "<FEATURE><FNAME>{name}</FNAME><VARIANTS>{}<VORDER>{order}</VORDER></VARIANTS></FEATURE>",
            values.concat()
        )
    };
    let features =
        [feature("Weite", 2, [("8", "8"), ("9", "9")]), feature("Farbe", 1, [("rot", "-R"), ("blau", "-B")])];
    let plain = r#"<PRODUCT_DETAILS><INTERNATIONAL_PID type="pzn">12345678</INTERNATIONAL_PID><INTERNATIONAL_PID type="ean">4006381333931</INTERNATIONAL_PID></PRODUCT_DETAILS>
<MIME_INFO><MIME><MIME_TYPE>image/png</MIME_TYPE><MIME_SOURCE>g.png</MIME_SOURCE></MIME></MIME_INFO>"#;
    let file = bmecat(
        "<MIME_ROOT>https://a.example/i/</MIME_ROOT>",
        &[plain, &format!("<PRODUCT_FEATURES>{}</PRODUCT_FEATURES>", features.concat())],
    );
    let read = lines(file, "sku options barcode image");
    assert_eq!(read[..2], ["P0|-|4006381333931|https://a.example/i/g.png", "P1-R8|Farbe: rot / Weite: 8|-|-"]);
    assert_eq!(read[4..], ["P1-B9|Farbe: blau / Weite: 9|-|-"]);
}

#[test]
fn a_commerceml_price_has_the_currency_and_tax_of_its_type() {
    let file = "<КоммерческаяИнформация><ТипЦены><Ид>z</Ид><Наименование>Закупочная</Наименование><Валюта>398</Валюта><Налог><УчтеноВСумме>true</УчтеноВСумме></Налог></ТипЦены>
<Товар><Ид>p</Ид><Наименование>Чай</Наименование><СтавкиНалогов><СтавкаНалога><Ставка>12</Ставка></СтавкаНалога></СтавкиНалогов></Товар>
<Предложение><Ид>p</Ид><Цены><Цена><ИдТипаЦены>z</ИдТипаЦены><ЦенаЗаЕдиницу>560</ЦенаЗаЕдиницу></Цена></Цены></Предложение></КоммерческаяИнформация>";
    assert_eq!(lines(file, "cost currency terms"), ["560|KZT|with 12% tax"]);
}
