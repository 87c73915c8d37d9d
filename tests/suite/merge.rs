use crate::shop::{Row, Shop, columns, seeded, table};
use proptest::{collection::vec, prelude::*};

fn merged(files: &[impl AsRef<str>], flags: &str) -> Shop {
    let shop = Shop::new();
    let names: Vec<String> = (0..files.len()).map(|at| format!("{at}.csv")).collect();
    for (name, file) in names.iter().zip(files) {
        shop.write(name, file.as_ref());
    }
    shop.ok(&format!("merge {} --out out {flags}", names.join(" ")));
    shop
}

fn output(shop: &Shop, name: &str) -> Vec<Row> {
    table(&shop.read(&format!("out/{name}.csv")))
}

/// The handles that come of files which list these titles.
fn handles(files: &[&[&str]]) -> Vec<String> {
    let file = |(file, titles): (usize, &&[&str])| {
        titles.iter().enumerate().fold("sku;price;image;title;brand\n".to_owned(), |csv, (at, title)| {
            csv + &format!("S{file}{at};5;i.jpg;{title}\n")
        })
    };
    columns(&output(&merged(&files.iter().enumerate().map(file).collect::<Vec<_>>(), ""), "shopify"), &["Handle"])
}

#[test]
fn titles_join_across_case_order_plurals_and_fillers() {
    assert_eq!(
        handles(&[&["Tern Enamel Mug"], &["Enamel Mugs - TERN"], &["New Tern Premium Enamel Mug;Tern"]]),
        ["tern-enamel-mug"]
    );
}

#[test]
fn guards_keep_different_products_apart() {
    assert_eq!(handles(&[&["Orbit Z9", "Tern Mug;Tern"], &["Orbit Z9+", "Orbit Z9 Pro", "Tern Mug;Alto"]]).len(), 5);
    assert_eq!(handles(&[&["HDMI to VGA Plug", "Mat 40 x 60"], &["VGA to HDMI Plug", "Mat 60 x 40"]]).len(), 4);
    assert_eq!(
        handles(&[&["Tern Mug", "Tern Deluxe Mug"], &["Premium Tern Mug Deluxe"]]),
        ["tern-mug", "tern-deluxe-mug"]
    );
    assert_eq!(
        handles(&[&["Dog House", "House Dog", "Glass", "Glasses"], &["HOUSE DOG"]]),
        ["dog-house", "house-dog", "glass", "glasses"]
    );
}

#[test]
fn combined_options_go_to_their_axes_and_a_missing_one_is_held() {
    let shop = merged(
        &[
            "sku,title,colour,volume,price,image\nA1,Flask,Grey,1.5 L,9,a.jpg\n",
            "sku,title,options,price,image\nB1,Flask,\"1,5 L - Gray\",8,b.jpg\nB2,Flask,Teal / 750ml,7,b.jpg\nB3,Flask,Red,7,b.jpg\nB4,Lens,-2.00,3,b.jpg\n",
        ],
        "",
    );
    let options = columns(
        &output(&shop, "shopify"),
        &["Variant SKU", "Option1 Name", "Option1 Value", "Option2 Name", "Option2 Value"],
    );
    assert_eq!(options, ["A1 Color Grey Capacity 1.5 L", "B2  Teal  750ml", "B4 Size -2.00"]);
    assert_eq!(columns(&output(&shop, "exception-log"), &["sku", "reason"]), ["B3 missing option: Capacity"]);
}

#[test]
fn an_unknown_word_fills_the_one_axis_of_words_left_open() {
    let shop = merged(
        &[
            "sku,title,colour,volume,price,image\nA1,Flask,Grey,1 L,9,a.jpg\n",
            "sku,title,options,price,image\nB1,Flask,2 L / Driftwood,8,b.jpg\nB2,Flask,Red,7,b.jpg\n",
        ],
        "",
    );
    let options = columns(&output(&shop, "shopify"), &["Variant SKU", "Option1 Value", "Option2 Value"]);
    assert_eq!(options, ["A1 Grey 1 L", "B1 Driftwood 2 L"]);
    assert_eq!(columns(&output(&shop, "exception-log"), &["sku", "reason"]), ["B2 missing option: Capacity"]);
}

#[test]
fn the_fullest_row_wins_and_gaps_are_filled() {
    let shop = merged(
        &[
            "sku,title,price,description\nA,Mug,5.00,Tea & <cake>\n",
            "sku,title,price,image,stock\nB,MUG,$7.50,b.jpg,0\n",
        ],
        "--publish",
    );
    let fields = ["Title", "Variant SKU", "Variant Price", "Variant Inventory Qty", "Status", "Body (HTML)"];
    assert_eq!(columns(&output(&shop, "shopify"), &fields), ["Mug B 7.50 0 active <p>Tea &amp; &lt;cake&gt;</p>"]);
    assert_eq!(
        columns(&output(&shop, "conflicts"), &["field", "kept", "other", "difference"])[0],
        "price 7.50 5.00 2.50"
    );
    assert!(columns(&output(&shop, "sources"), &["field", "file", "row"]).contains(&"description 0.csv 2".to_owned()));
}

#[test]
fn a_cost_is_no_selling_price_unless_the_user_says() {
    let file = ["sku,title,cost,image\nA,Mug,2.00,a.jpg\n"];
    assert_eq!(columns(&output(&merged(&file, ""), "exception-log"), &["reason"]), ["no price"]);
    assert_eq!(
        columns(&output(&merged(&file, "--cost-as-price"), "shopify"), &["Variant Price", "Cost per item", "Status"]),
        ["2.00 2.00 draft"]
    );
}

#[test]
fn barcodes_join_and_separate_and_currencies_must_agree() {
    let shop = merged(
        &[
            "sku,title,ean,price,image\nA1,Enamel Mug,7649988000379,5 USD,a.jpg\nA2,Hook,7649988000744,$1,a.jpg\nA3,Rake,,4,a.jpg\nA4,Oil 1 L,7649988001482,4,a.jpg\n",
            "sku,title,ean,price,image\nB1,Emaillebecher,7649988000379,5,b.jpg\nB2,Hook,7649988001116,1,b.jpg\nB3,Rake,,4 €,b.jpg\nB4,Oil 5 L,7649988001482,9,b.jpg\n",
        ],
        "",
    );
    assert_eq!(
        columns(&output(&shop, "shopify"), &["Handle", "Variant SKU"]),
        ["enamel-mug A1", "hook A2", "hook-2 B2", "oil-1-l A4", "oil-5-l B4"]
    );
    assert_eq!(
        columns(&output(&shop, "exception-log"), &["sku", "reason"]),
        ["A3 conflicting currencies", "B3 conflicting currencies"]
    );
    assert!(columns(&output(&shop, "possibly-the-same"), &["title", "other_title"]).contains(&"Hook Hook".to_owned()));
}

#[test]
fn a_shop_export_keeps_its_products_and_reads_back_from_either_platform() {
    let export = [
        "Handle,Title,Option1 Name,Option1 Value,Variant SKU,Variant Price,Image Src\na,Tee,Size,S,,9,a.jpg\na,,,Small,,8,\nb,Tee,Title,Default Title,,7,b.jpg\n",
    ];
    assert_eq!(output(&merged(&export, ""), "exception-log").len(), 3);
    for platform in ["shopify", "woocommerce"] {
        let records =
            merged(&export, &format!("--allow-missing-sku --shop {platform}")).records(&format!("out/{platform}.csv"));
        let read_back: Vec<String> = records
            .iter()
            .map(|record| format!("{} {} {}", record["name"], record["options"], record["price"]).replace('"', ""))
            .collect();
        assert_eq!(read_back, ["Tee Size: S 9", "Tee Size: Small 8", "Tee null 7"], "{platform}");
    }
}

#[test]
fn a_product_past_shopifys_limits_is_held() {
    let shop = merged(&["sku,title,color,size,material,finish,price,image\nA,Tee,Red,S,Linen,Slim,9,a.jpg\n"], "");
    assert_eq!(columns(&output(&shop, "exception-log"), &["reason"]), ["more than 3 options"]);
}

proptest! {
    #![proptest_config(seeded(16))]

    #[test]
    fn every_row_is_accounted_for_nothing_is_invented_and_a_rerun_is_identical(
        files in vec(vec("(S[0-9]{2}|),(Tern Mug|MUGS tern|Deluxe Tern Mug|Oak Box),(Red|Gray / 1L|1000ml - Grey|),([1-9]\\.50|),(a\\.jpg|b\\.jpg|),[0-9],(7649988000379|7649988000744|||)", 1..12), 1..4),
    ) {
        let texts: Vec<String> = files.iter().map(|rows| format!("sku,title,options,price,image,stock,ean\n{}\n", rows.join("\n"))).collect();
        let (shop, again) = (merged(&texts, ""), merged(&texts, ""));
        let sources = output(&shop, "sources");
        let merged_rows = sources.iter().filter(|row| row["field"] == "merged row").cloned();
        let mut accounted = columns(&merged_rows.chain(output(&shop, "exception-log")).collect::<Vec<_>>(), &["file", "row"]);
        let mut all: Vec<String> = files.iter().enumerate().flat_map(|(file, rows)| (0..rows.len()).map(move |row| format!("{file}.csv {}", row + 2))).collect();
        accounted.sort();
        all.sort();
        prop_assert_eq!(accounted, all);
        for row in &sources {
            let line = shop.read(&row["file"]).lines().nth(row["row"].parse::<usize>().unwrap() - 1).unwrap().to_owned();
            prop_assert!(line.contains(&row["value"]), "{:?} is not in {}", row, line);
        }
        for variant in output(&shop, "shopify") {
            for column in ["Title", "Option1 Value", "Option2 Value", "Variant SKU", "Variant Price", "Variant Inventory Qty", "Variant Image", "Variant Barcode"] {
                let is_traced = sources.iter().any(|row| row["handle"] == variant["Handle"] && row["value"] == variant[column]);
                prop_assert!(is_traced || matches!(variant[column].as_str(), "" | "Default Title"), "{} of {:?}", column, variant);
            }
        }
        for file in ["shopify.csv", "exception-log.csv", "conflicts.csv", "sources.csv", "possibly-the-same.csv", "report.md"] {
            prop_assert_eq!(shop.read(&format!("out/{file}")), again.read(&format!("out/{file}")));
        }
    }
}
