//! New products, as a table and as an import.

use crate::shop::{Shop, columns, table};

const SHOPIFY: &str = "Handle,Title,Option1 Name,Option1 Value,Variant SKU,Variant Price
parka,Fjell Down Parka,Size,S,P-S,200
parka,,,M,P-M,200
";

#[test]
fn rows_that_differ_only_by_size_or_colour_become_one_product() {
    let shop = Shop::with_catalog(SHOPIFY);
    shop.list("sku,name\n1,Tundra Wool Beanie Red XL\n2,Tundra Wool Beanie Red L\n3,Tundra Wool Beanie Navy L\n4,Tundra Wool Scarf Red\n5,Kelo Sauna Oil 100 ml\n6,Kelo Sauna Oil 250 ml\n");
    assert_eq!(
        columns(
            &shop.rows("export drafts --shop shopify"),
            &["Title", "Option1 Value", "Option2 Value", "Variant SKU"]
        ),
        [
            "Tundra Wool Beanie Red XL 1",
            " Red L 2",
            " Navy L 3",
            "Tundra Wool Scarf Red Default Title  4",
            "Kelo Sauna Oil 100 ml  5",
            " 250 ml  6"
        ]
    );
}

#[test]
fn a_new_variant_of_the_shops_product_never_becomes_a_second_product() {
    let shop = Shop::with_catalog(SHOPIFY);
    shop.list("sku,name\n1,Fjell Down Parka XL\n2,Kelo Sauna Bucket\n");
    shop.ok("decide --supplier Acme 1 --new");
    assert_eq!(columns(&shop.rows("export drafts"), &["supplier_sku", "variant_of"]), ["1 parka", "2"]);
    assert_eq!(columns(&shop.rows("export drafts --shop shopify"), &["Variant SKU"]), ["2"]);
}

#[test]
fn a_row_that_a_person_marked_new_is_always_drafted_and_once_for_all_suppliers() {
    let shop = Shop::with_catalog(SHOPIFY);
    shop.list("sku,name\n1,Kelo Sauna Bucket\n2,Sauna Bucket Kelo\n3,Kelo Sauna Bucket\n");
    shop.verdicts("sku,name\nG,KELO sauna bucket\n", "--supplier Globex");
    for decision in ["Acme 2", "Acme 3", "Globex G"] {
        shop.ok(&format!("decide --supplier {decision} --new"));
    }
    assert_eq!(columns(&shop.rows("export drafts"), &["supplier_sku"]), ["2", "3"]);
    assert_eq!(columns(&shop.rows("export drafts --shop woocommerce"), &["SKU"]), ["2", "3"]);
}

#[test]
fn an_imported_draft_is_not_drafted_again_and_none_takes_a_parents_sku() {
    let woo = "ID,Type,SKU,Name,Regular price,Parent\n1,variable,PARKA,Fjell Parka,,\n2,variation,P-S,Fjell Parka - S,200,PARKA\n";
    let shop = Shop::with_catalog(woo);
    shop.list("sku,name\nparka,Kelo Sauna Bucket\n");
    assert_eq!(columns(&shop.rows("export drafts --shop woocommerce"), &["Name", "SKU"]), ["Kelo Sauna Bucket"]);
    shop.write("catalog.csv", format!("{woo}3,simple,,Kelo Sauna Bucket,20,\n")).ok("index catalog.csv");
    assert!(shop.rows("export drafts").is_empty());
}

#[test]
fn drafts_and_merges_are_priced_by_the_settings() {
    let shop = Shop::with_catalog(SHOPIFY);
    shop.write(
        "skumatch.toml",
        "[shop]\ncurrency = 'EUR'\n[rates]\nSEK = 0.1\n[pricing]\nmarkup = 100\ntax = 10\nround = '.90'\n",
    );
    shop.list("sku,name,UOM,Case qty,cost,stock\n1,Kelo Sauna Bucket,CS,4,400 SEK,2\n");
    let priced = ["Variant Price", "Cost per item", "Variant Inventory Qty"];
    assert_eq!(columns(&shop.rows("export drafts --shop shopify"), &priced), ["22.90 10.0 8"]);
    shop.ok("merge feed.csv --out import");
    assert!(table(&shop.read("import/shopify.csv")).is_empty());
    shop.ok("merge feed.csv --out import --allow-missing-image");
    assert_eq!(columns(&table(&shop.read("import/shopify.csv")), &priced), ["22.90 10.0 8"]);
}

#[test]
fn an_import_holds_only_what_its_importer_can_take() {
    let shop = Shop::new();
    let image = "https://example.com/c_fill,w_9/a.jpg";
    shop.write("a.csv", format!("sku,name,variant,rrp,image,ean\n1,Kelo Ladle,Black,9,\"{image}\",7649988000379 7649988000744\n2,Kelo Ladle,Mint,9,\"{image}\",n/a\n"));
    shop.ok("merge a.csv --shop woocommerce --out import");
    let rows = table(&shop.read("import/woocommerce.csv"));
    assert_eq!(columns(&rows[1..], &["Attribute 1 value(s)", "global_unique_id"]), ["Black 7649988000379", "Mint"]);
    assert!(rows.iter().all(|row| row["Images"] == "https://example.com/c_fill%2Cw_9/a.jpg"));
}

#[test]
fn drafts_take_the_best_offer_that_is_in_no_doubt_and_can_be_chosen() {
    let shop = Shop::with_catalog(SHOPIFY);
    let pricing = "[pricing]\nmarkup = 100\ntax = 0\n";
    shop.write("skumatch.toml", format!("{pricing}[suppliers.Globex]\nfreight = 1\n"));
    shop.list("sku,name,brand,category,cost,stock\n1,Sauna Bucket,Kelo,Bath,8,0\n2,Desk Lamp,Corda,Light,5,0\n");
    shop.verdicts("sku,name,brand,cost,stock\nG,Sauna Bucket,Kelo,9,4\n", "--supplier Globex");
    shop.ok("decide --supplier Acme 2 --new");
    let drafts =
        |flags: &str| columns(&shop.rows(&format!("export drafts {flags}")), &["supplier_sku", "cost", "price"]);
    assert_eq!(drafts(""), ["G 10 20.00", "2 5 10.00"]);
    assert_eq!(["--in-stock", "--brand kelo"].map(drafts), [["G 10 20.00"]; 2]);
    assert_eq!(["--marked", "--category Light"].map(drafts), [["2 5 10.00"]; 2]);
    shop.write("skumatch.toml", pricing);
    assert!(drafts("").iter().all(|draft| !draft.starts_with("G 9")), "without its settings, Globex is in doubt");
}
