//! Imports updates into small models of the platforms. A model keeps a shop as its export's rows, and changes them as
//! the platform's documentation says its importer does.

use crate::shop::{Row, Shop, columns, seeded, table};
use proptest::{collection::vec, prelude::*};

#[derive(Clone, Copy, Debug, PartialEq)]
enum Platform {
    Shopify,
    WooCommerce,
    Magento,
    Plain,
}

#[derive(Clone, Debug)]
struct Variant {
    /// In the shop.
    price: u32,
    count: Option<i32>,
    is_on_sale: bool,
    /// At the supplier, unless it has no such row.
    offer: Option<(u32, i32)>,
}

fn variant() -> impl Strategy<Value = Variant> {
    let offer = proptest::option::weighted(0.8, (8..12_u32, 0..3));
    (18..23_u32, proptest::option::weighted(0.7, -1..3), proptest::bool::weighted(0.2), offer)
        .prop_map(|(price, count, is_on_sale, offer)| Variant { price, count, is_on_sale, offer })
}

fn name(at: usize) -> (&'static str, &'static str) {
    (["Alpine Fleece", "Harbour Smock", "Meadow Gilet", "Quarry Overall"][at / 2], ["S", "XL"][at % 2])
}

/// The export, and for Shopify its inventory.
fn export(platform: Platform, variants: &[Variant]) -> [Vec<Row>; 2] {
    let header = match platform {
        Platform::Shopify => {
            "Handle,Title,Status,Option1 Name,Option1 Value,Variant SKU,Variant Inventory Tracker,Variant Price,Variant Compare At Price,Cost per item"
        }
        Platform::WooCommerce => "ID,Type,SKU,Name,In stock?,Stock,Sale price,Regular price,Cost of goods",
        Platform::Magento => {
            "sku,store_view_code,product_type,name,price,special_price,qty,manage_stock,use_config_manage_stock,is_in_stock"
        }
        Platform::Plain => "sku,name,price,cost,stock",
    };
    let mut files = [
        format!("{header}\n"),
        "Handle,Title,Option1 Name,Option1 Value,SKU,Location,On hand (current),On hand (new)\n".to_owned(),
    ];
    for (at, Variant { price, count, is_on_sale, .. }) in variants.iter().enumerate() {
        let ((title, size), only_if) =
            (name(at), |holds: bool, text: &str| if holds { text.to_owned() } else { String::new() });
        let (stock, has_some, is_tracked) = (
            count.map(|count| count.to_string()).unwrap_or_default(),
            u8::from(count.is_none_or(|count| count > 0)),
            count.is_some(),
        );
        let (handle, sale) = (title.to_lowercase().replace(' ', "-"), only_if(*is_on_sale, "17.00"));
        files[0] += &match platform {
            Platform::Shopify => {
                let product = if at % 2 == 0 { format!("{title},draft,Size") } else { ",,".to_owned() };
                format!(
                    "{handle},{product},{size},V{at},{},{price}.00,{},7.00\n",
                    only_if(is_tracked, "shopify"),
                    only_if(*is_on_sale, "30.00")
                )
            }
            Platform::WooCommerce => {
                format!("{},simple,V{at},{title} {size},{has_some},{stock},{sale},{price}.00,\n", at + 1)
            }
            Platform::Magento => format!(
                "V{at},,simple,{title} {size},{price}.00,{sale},{},{},0,{has_some}\n",
                count.unwrap_or(0),
                u8::from(is_tracked)
            ),
            Platform::Plain => format!("V{at},{title} {size},{price}.00,7.00,{stock}\n"),
        };
        files[1] += &format!(
            "{handle},{title},Size,{size},V{at},Depot,{},\n",
            count.map_or("not stocked".to_owned(), |count| count.to_string())
        );
    }
    files.map(|file| table(&file))
}

fn import(platform: Platform, [products, inventory]: &mut [Vec<Row>; 2], file: &[Row]) {
    let keys: &[&str] = match platform {
        Platform::Shopify => &["Handle", "Option1 Value"],
        Platform::WooCommerce => &["ID", "SKU"],
        _ => &["sku"],
    };
    for line in file {
        let is_inventory = line.contains_key("Location");
        if platform == Platform::Shopify && !is_inventory {
            let variants = |rows: &[Row]| rows.iter().filter(|row| row["Handle"] == line["Handle"]).count();
            assert_eq!(variants(file), variants(products), "a variant that is left out may be deleted");
            assert!(line.contains_key("Status"), "a draft would become active");
        }
        let row = if is_inventory { &mut *inventory } else { &mut *products }
            .iter_mut()
            .find(|row| keys.iter().all(|key| row[*key] == line[*key]))
            .unwrap();
        for (header, cell) in
            line.iter().filter(|(header, _)| !matches!(header.as_str(), "source_code" | "On hand (current)"))
        {
            let renamed = [("On hand (new)", "On hand (current)"), ("quantity", "qty"), ("status", "is_in_stock")];
            let column = renamed.iter().find(|(from, _)| from == header).map_or(header.as_str(), |(_, to)| to);
            cell.clone_into(row.get_mut(column).unwrap());
        }
        if platform == Platform::WooCommerce {
            if let Ok(count) = row["Stock"].parse::<i32>() {
                row.insert("In stock?".to_owned(), u8::from(count > 0).to_string());
            }
            if row["Sale price"].parse::<f32>().is_ok_and(|sale| sale >= row["Regular price"].parse().unwrap()) {
                row.insert("Sale price".to_owned(), String::new());
            }
        }
    }
}

fn check(platform: Platform, variants: &[Variant]) {
    let (shop, original) = (Shop::new(), export(platform, variants));
    let row = |(at, variant): (usize, &Variant)| {
        variant.offer.map(|(cost, count)| format!("R{at},{} {},{cost},{count}\n", name(at).0, name(at).1))
    };
    shop.write_table("shop.csv", &original[0]).write_table("inventory.csv", &original[1]);
    shop.write("skumatch.toml", "[shop]\ncatalog = 'shop.csv'\ninventory = 'inventory.csv'\n[pricing]\nmarkup = 100\ntax = 0\n[stock]\nupdate = true\n");
    shop.list(&format!(
        "sku,name,cost,stock\nX,Delivery,1,1\n{}",
        variants.iter().enumerate().filter_map(row).collect::<String>()
    ));
    shop.ok("approve --supplier Acme --yes");
    // Every hold is released, so that the rollback also meets sales that a new price has ended.
    let releases = shop.command("item --release --supplier Acme").output().unwrap();
    assert!(
        releases.status.success()
            || String::from_utf8(releases.stderr).unwrap().contains("none of this supplier's items")
    );
    shop.ok("update --out out");
    let (mut now, files) = (original.clone(), |kind| {
        ["prices", "sales", "stock", "availability"].map(|subject| shop.rows_of(&format!("out/{kind}-{subject}.csv")))
    });
    files("update").iter().for_each(|file| import(platform, &mut now, file));
    for (at, variant) in variants.iter().enumerate() {
        let cell = |columns: &[&str]| {
            [&now[0][at], &now[1][at]]
                .iter()
                .find_map(|row| columns.iter().find_map(|column| row.get(*column)))
                .unwrap()
                .clone()
        };
        let Some((cost, count)) = variant.offer else {
            assert_eq!([&now[0][at], &now[1][at]], [&original[0][at], &original[1][at]]);
            continue;
        };
        assert_eq!(
            cell(&["Variant Price", "Regular price", "price"]),
            format!("{}.00", if count > 0 { cost * 2 } else { variant.price }),
            "{platform:?}"
        );
        let stock = cell(&["Stock", "qty", "stock", "On hand (current)"]);
        match (variant.count, platform) {
            (Some(_), _) => assert_eq!(stock, count.to_string()),
            (None, Platform::WooCommerce) => {
                assert_eq!((stock, cell(&["In stock?"])), (String::new(), count.min(1).to_string()))
            }
            (None, _) => assert!(["", "0", "not stocked"].contains(&stock.as_str())),
        }
    }
    files("rollback").iter().for_each(|file| import(platform, &mut now, file));
    assert_eq!(now, original);
}

proptest! {
    #![proptest_config(seeded(5))]

    #[test]
    fn an_update_changes_what_it_should_and_its_rollback_restores_the_shop(variants in vec(variant(), 8)) {
        [Platform::Shopify, Platform::WooCommerce, Platform::Magento, Platform::Plain].into_iter().for_each(|platform| check(platform, &variants));
    }
}

#[test]
fn an_item_on_sale_keeps_its_price_and_shopify_needs_its_inventory() {
    let variant = Variant { price: 20, count: Some(1), is_on_sale: true, offer: None };
    for platform in [Platform::Shopify, Platform::WooCommerce, Platform::Magento] {
        let (shop, [products, _]) = (Shop::new(), export(platform, std::slice::from_ref(&variant)));
        shop.write_table("shop.csv", &products)
            .write("skumatch.toml", "[shop]\ncatalog = 'shop.csv'\n[pricing]\nmarkup = 100\ntax = 0\n");
        shop.list("sku,name,cost,stock\nR,Alpine Fleece S,11,3\n");
        shop.ok("approve --supplier Acme --yes");
        shop.ok("update --out out");
        assert_eq!(
            (shop.held("V0").as_str(), shop.rows_of("out/update-prices.csv").len()),
            ("it is on sale", 0),
            "{platform:?}"
        );
        shop.write("skumatch.toml", shop.read("skumatch.toml") + "[stock]\nupdate = true\n");
        shop.expect((platform == Platform::Shopify).into(), "update --out out");
    }
}

const TEES: &str = "Handle,Title,Status,Option1 Name,Option1 Value,Variant SKU,Variant Price,Variant Compare At Price
tee,Harbour Tee,active,Size,S,T-S,20.00,
tee,,,,L,T-L,20.00,
";

fn shop_with_tees(costs: [u32; 2]) -> Shop {
    let shop = Shop::with_catalog(TEES);
    shop.write("skumatch.toml", "[pricing]\nmarkup = 100\ntax = 0\n").set_age("catalog.csv", 1);
    shop.list(&format!("sku,name,cost\nS,Harbour Tee S,{}\nL,Harbour Tee L,{}\n", costs[0], costs[1]));
    shop.ok("approve --supplier Acme --yes");
    shop
}

#[test]
fn a_variant_that_only_keeps_its_product_whole_is_never_guessed_at() {
    for taking_back in ["undo --supplier Acme --row L", "item T-L --leave-alone", "item T-L --pin"] {
        for (answer, prices) in [("no", &["22.00", "20.00"][..]), ("yes", &[])] {
            let shop = shop_with_tees([11, 9]);
            let written = || {
                shop.ok("update --out out");
                columns(&shop.rows_of("out/update-prices.csv"), &["Variant Price"])
            };
            assert_eq!(written(), ["22.00", "18.00"]);
            shop.ok(taking_back);
            assert!(written().is_empty() && shop.held("T-S").contains("for T-L depends on whether"));
            shop.ok(&format!("imported {answer}"));
            assert_eq!(written(), prices, "{taking_back}");
        }
    }
}

#[test]
fn a_shopify_export_without_a_status_is_not_written_to() {
    let shop = shop_with_tees([11, 10]);
    shop.write("catalog.csv", TEES.replace("Status,", "").replace("active,", "").replace(",,,,", ",,,"));
    shop.expect(3, "update --out out --exit-code");
    assert!(shop.rows_of("out/update-prices.csv").is_empty() && shop.held("T-S").contains("no Status"));
}

#[test]
fn a_compare_at_price_that_the_new_price_reaches_is_cleared_and_comes_back() {
    let shop = shop_with_tees([12, 10]);
    shop.write("catalog.csv", TEES.replacen("20.00,", "20.00,22.00", 1)).ok("item T-S --release");
    shop.ok("update --out out");
    let prices = |file| columns(&shop.rows_of(file), &["Variant Price", "Variant Compare At Price"]);
    assert_eq!(prices("out/update-prices.csv"), ["24.00", "20.00"]);
    assert_eq!(prices("out/rollback-prices.csv"), ["20.00 22.00", "20.00"]);
}

#[test]
fn a_release_lifts_no_hold_that_came_later() {
    for (later, hold) in [("20.00,28.00", "it is on sale"), ("12.00,", "the price would move by +150%")] {
        let shop = shop_with_tees([15, 10]);
        shop.ok("item T-S --release");
        shop.write("catalog.csv", TEES.replacen("20.00,", later, 1)).ok("update --out out");
        assert!(shop.held("T-S").contains(hold), "{}", shop.held("T-S"));
    }
}
