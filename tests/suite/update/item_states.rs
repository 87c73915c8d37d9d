//! What the shop's export says of an item beyond its price: tax, sales, backorders, and who keeps its stock.

use super::SETTINGS;
use crate::shop::{Shop, columns};

const NAMES: [&str; 3] = ["Brio Kettle", "Corda Lamp", "Dormo Pillow"];

/// A WooCommerce shop whose items have these cells, and a supplier whose rows have those.
fn shop(settings: &str, (header, items): (&str, &[&str]), (list_header, rows): (&str, &[&str])) -> Shop {
    let items = items.iter().enumerate().map(|(at, cells)| format!("1{at},simple,S{at},{},1,{cells}\n", NAMES[at]));
    let shop = Shop::with_catalog(&format!("ID,Type,SKU,Name,Published,{header}\n{}", items.collect::<String>()));
    let rows: String = rows.iter().enumerate().map(|(at, cells)| format!("A{at},{},{cells}\n", NAMES[at])).collect();
    shop.write("skumatch.toml", settings).list(&format!("sku,name,{list_header}\n{rows}"));
    shop.ok("approve --supplier Acme --yes");
    shop
}

impl Shop {
    fn file(&self, name: &str, headers: &[&str]) -> Vec<String> {
        self.set_age("catalog.csv", -1).ok("update --out out");
        columns(&self.rows_of(&format!("out/{name}.csv")), headers)
    }
}

#[test]
fn a_price_includes_the_tax_of_its_own_class() {
    let settings = "[pricing]\nmarkup = 50\ntax = 19\n";
    let items = ["taxable,,16", "taxable,reduced-rate,16", "none,,16"];
    let shop = shop(settings, ("Tax status,Tax class,Regular price", &items), ("cost", &["10"; 3]));
    assert_eq!(shop.file("update-prices", &["SKU", "Regular price"]), ["S0 17.85", "S2 15.00"]);
    assert!(shop.held("S1").contains("no percent under [tax]"));
    shop.write("skumatch.toml", format!("{settings}[tax]\n'Reduced rate' = 7\n"));
    assert_eq!(shop.file("update-prices", &["SKU", "Regular price"])[1], "S1 16.05");
}

#[test]
fn only_a_sale_that_is_on_holds_a_price_and_it_calls_nobody() {
    let items = ["2020-02-01,15,20", "2099-02-01,15,20", ",0,20"];
    let shop = shop(SETTINGS, ("Date sale price ends,Sale price,Regular price", &items), ("cost", &["11"; 3]));
    assert_eq!(shop.file("update-prices", &["SKU"]), ["S0", "S2"]);
    assert!(!shop.read("out/rollback-prices.csv").contains("Sale price"), "it would end a later sale");
    assert!(shop.expect(0, "update --exit-code").0.contains("Held for a sale or a pin: 1 item"));
    shop.write("skumatch.toml", SETTINGS.replace("tax = 0", "tax = 0\non_sale = 'regular'"));
    assert_eq!(shop.file("update-prices", &["Regular price"]), ["22.00"; 3]);
    assert!(shop.note("S1").contains("stays on sale at 15"));
}

#[test]
fn a_discontinued_item_is_unpublished_and_backorders_are_named() {
    let settings = format!("{SETTINGS}discontinued = 'unpublish'\n");
    let rows = ["10,0,Discontinued", "10,0,", "10,5,"];
    let items = ["5,0,20", "5,1,20", "5,0,20"];
    let shop =
        shop(&settings, ("Stock,Backorders allowed?,Regular price", &items), ("cost,stock,status", &[rows[2]; 3]));
    shop.list(&format!(
        "sku,name,cost,stock,status\nA0,Brio Kettle,{}\nA1,Corda Lamp,{}\nA2,Dormo Pillow,{}\n",
        rows[0], rows[1], rows[2]
    ));
    assert_eq!(shop.file("update-published", &["ID", "Published"]), ["10 -1"]);
    assert_eq!(shop.file("rollback-published", &["ID", "Published"]), ["10 1"]);
    assert!(shop.note("S1").contains("can still be ordered"));
}

#[test]
fn woocommerce_gets_no_sku_to_rewrite_no_count_to_ignore_and_no_cost_to_add_to() {
    let shop = Shop::with_catalog(
        "ID,Type,SKU,Name,In stock?,Stock,Regular price,Parent,Attribute 1 name,Attribute 1 value(s),Cost of goods
1,variable,P,Brio Kettle,1,9,,,Color,\"Red, Blue\",4
2,variation,B&Q-1,Brio Kettle - Red,1,,20,P,Color,Red,6
",
    );
    shop.write("skumatch.toml", SETTINGS).list("sku,name,cost,stock\nA,Brio Kettle Red,11,4\n");
    shop.ok("approve --supplier Acme --yes");
    assert_eq!(shop.file("update-prices", &["ID", "Regular price"]), ["2 22.00"]);
    assert!(shop.read("out/update-prices.csv").starts_with("ID,Regular price\n"));
    assert_eq!(shop.path("out").read_dir().unwrap().count(), 3);
    assert!(shop.note("B&Q-1").contains("one count for all its variants"));
}

#[test]
fn a_magento_site_with_its_own_price_is_named_and_a_sku_stays_as_it_is() {
    let shop = Shop::with_catalog(
        "sku,store_view_code,attribute_set_code,product_type,name,price,qty
802.0,,Default,simple,Brio Kettle,20,5
S1,,Default,simple,Corda Lamp,20,5
S1,vienna,Default,simple,,21,
",
    );
    shop.write("skumatch.toml", SETTINGS).list("sku,name,cost\nA,Brio Kettle,11\nB,Corda Lamp,11\n");
    shop.ok("approve --supplier Acme --yes");
    assert_eq!(shop.file("update-prices", &["sku", "price"]), ["802.0 22.00", "S1 22.00"]);
    assert!(shop.note("S1").contains("the site vienna keeps its own price of 21"));
}
