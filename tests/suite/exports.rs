use crate::shop::{Shop, columns, table};
use serde_json::{Value, json};

#[test]
fn offers_hold_confirmed_rows_only_and_count_in_the_shops_units() {
    let shop = Shop::demo();
    let offers = || columns(&shop.rows("export offers"), &["catalog_sku", "unit_cost", "stock", "blocked_by"]);
    assert!(offers().is_empty());
    shop.ok("decide --supplier Northline N-140 --accept SOD-GIN");
    assert_eq!(offers(), ["SOD-GIN   unsettled pack"]);
    shop.ok("decide --supplier Northline N-140 --accept SOD-GIN --pack 24");
    assert_eq!(offers(), ["SOD-GIN 1.05 336"]);
}

#[test]
fn drafts_keep_what_is_not_a_duplicate_and_never_repeat_a_sku() {
    let shop = Shop::with_catalog("sku,name\n1,Slate Coaster\n");
    shop.verdicts("sku,name\n1,Bamboo Sushi Mat\n2,Sushi Mat Bamboo\n", "--supplier Acme");
    assert_eq!(shop.rows("export drafts").len(), 1);
    shop.ok("duplicates --supplier Acme --not 1 2");
    assert_eq!(
        columns(&shop.rows("export drafts --shop shopify"), &["Title", "Variant SKU"]),
        ["Bamboo Sushi Mat", "Sushi Mat Bamboo 2"]
    );
}

#[test]
fn status_names_each_rows_first_blocker_and_can_signal_a_job() {
    let shop = Shop::with_catalog("sku,name\n1,Slate Coaster\n2,Cork Trivet\n3,Brass Hook\n");
    shop.verdicts("name,price,stock\nSlate Coaster,1.50,3\nCork Trivet,2,yes\nBrass Hook,POA,1\n", "--supplier Acme");
    let blockers = || serde_json::from_str::<Value>(&shop.ok("status --json")).unwrap()[0]["blockers"].take();
    assert_eq!(blockers()["unknown_product"], 3);
    shop.expect(3, "status --exit-code");
    shop.ok("approve --supplier Acme --yes");
    assert_eq!(
        blockers(),
        json!({"unknown_product": 0, "no_stock_count": 1, "no_cost": 1, "unsettled_pack": 0, "discontinued": 0, "no_rate": 0, "cost_above_price": 0, "in_doubt": 0, "ready": 1})
    );
    shop.ok("status --exit-code");
    shop.verdicts("name,retail price,stock\nSlate Coaster,1.50,3\n", "--supplier Acme");
    assert_eq!(blockers()["no_cost"], 1);
}

#[test]
fn drafts_are_new_products_once_each_in_their_mapped_categories() {
    let shop = Shop::with_catalog(
        "Handle,Title,Type,Variant SKU\nrake,Verdo Leaf Rake,Garden > Tools,R\nsnow-shovel,Tin Cup,Kitchen > Cups,C\n",
    );
    shop.verdicts("sku,name,category,price,rrp\n1,Verdo Leaf Rake,Outdoor,4,8\n2,Snow Shovel,Outdoor,5,9.90\n3,Bamboo Steamer,Home > Cup,3,6\n", "--supplier Acme");
    shop.verdicts("sku,name\n9,SNOW SHOVEL\n", "--supplier Globex");
    assert_eq!(
        columns(&shop.rows("categories"), &["category", "suggestion"]),
        ["Home > Cup Kitchen > Cups", "Outdoor Garden > Tools"]
    );
    shop.ok("categories --supplier Acme --map outdoor 'Garden > Tools'");
    shop.refuses("categories --supplier Acme --map Nowhere Garden", "has no category");
    assert_eq!(
        columns(&shop.rows("export drafts"), &["name", "cost", "price", "category"]),
        ["Snow Shovel 5 9.90 Garden > Tools", "Bamboo Steamer 3 6"]
    );

    shop.ok("export drafts --shop shopify --out new.csv");
    let shovel = &table(&shop.read("new.csv"))[0];
    assert!(
        shovel["Handle"].starts_with("snow-shovel-")
            && shovel["Status"] == "draft"
            && shovel["Variant Price"] == "9.90",
        "{shovel:?}"
    );
    assert_eq!(
        columns(&shop.rows("export drafts --shop woocommerce"), &["Type", "Published", "SKU"]),
        ["simple -1 2", "simple -1 3"]
    );
}
