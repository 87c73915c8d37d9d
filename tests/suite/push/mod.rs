//! Reading and writing a connected shop, against mocks on loopback.

pub mod mock;
pub mod model;
mod shopify;
mod woocommerce;

use crate::{
    server::{Reply, Server},
    shop::{Shop, columns, project},
};
use mock::{KEY, Mock, SECRET, is_write, json};
use model::{ITEMS, Item, barcode, items, size, title};
use serde_json::{Value, json};
use skumatch::{Project, project::SecretName, shop::Platform, update::Fate};

const BOTH: [Platform; 2] = [Platform::Shopify, Platform::WooCommerce];
const RULES: &str = "[pricing]\nmarkup = 100\ntax = 0\n[stock]\nupdate = true\ndiscontinued = 'unpublish'
[suppliers.Acme]\nlist = 'acme.csv'\nconfirm_barcodes = true\n";

pub fn give_keys(project: &Project) {
    project.save_secret(&SecretName::ShopKey, KEY).unwrap();
    project.save_secret(&SecretName::ShopSecret, SECRET).unwrap();
}

/// A list whose rows have these costs, counts and statuses. The last stands for all further rows.
pub fn list(cells: &[&str]) -> String {
    let row =
        |at: usize| format!("A{at},{} {},{},{}\n", title(at), size(at), barcode(at), cells[at.min(cells.len() - 1)]);
    format!("sku,name,ean,cost,stock,status\n{}", (0..ITEMS).map(row).collect::<String>())
}

/// A shop that has recorded a list by which every price becomes 22 and every count 9.
pub fn connected(platform: Platform) -> (Shop, Mock) {
    let (shop, mock) = (Shop::new(), Mock::new(platform));
    shop.write("skumatch.toml", format!("[shop]\n{}{RULES}", mock.settings())).write("acme.csv", list(&["11,9,"]));
    give_keys(&Project::in_folder(shop.path("")).unwrap());
    assert!(shop.ok("run").contains("then `skumatch push`"));
    assert_eq!(mock.writes(), 0);
    (shop, mock)
}

fn updated() -> Vec<Item> {
    vec![Item { price: 22.into(), cost: Some(11.into()), stock: 9, ..items()[0].clone() }; ITEMS]
}

fn fates(shop: &Shop) -> Vec<Fate> {
    Project::in_folder(shop.path("")).unwrap().updates().unwrap().iter().map(|update| update.fate).collect()
}

#[test]
fn a_push_writes_the_plan_once_and_sold_units_do_not_come_back() {
    for (shop, mock) in BOTH.map(connected) {
        let (plan, refusal) = shop.expect(1, "push");
        assert!(plan.contains("price from 20.00 to 22.00") && refusal.contains("not approved") && mock.writes() == 0);
        assert!(shop.ok("push --yes").contains("Wrote 24 of 24 changes"));
        assert_eq!((&mock.state().items, fates(&shop)), (&updated(), vec![Fate::Applied]));
        assert_eq!(mock.writes(), 2);
        mock.state().items[3].stock = 5;
        shop.ok("push --yes");
        assert_eq!(mock.writes(), 0);
    }
}

#[test]
fn a_rollback_leaves_what_has_changed_since() {
    for platform in BOTH {
        let (shop, mock) = connected(platform);
        mock.state().items[4].cost = None;
        let mut expected = mock.state().items.clone();
        shop.ok("push --yes");
        let sale = if platform == Platform::Shopify { 30 } else { 21 };
        mock.state().items[0].price = 25.into();
        mock.state().items[1].stock = 8;
        mock.state().items[2].other_price = Some(sale.into());
        (expected[0].price, expected[0].cost, expected[1].stock) = (25.into(), Some(11.into()), 8);
        expected[2].other_price = Some(sale.into());
        if platform == Platform::WooCommerce {
            // The old price would end the sale.
            (expected[2].price, expected[2].cost) = (22.into(), Some(11.into()));
        }
        assert!(shop.ok("rollback --yes").contains("Left, since they have changed in the shop meanwhile:\n  S0"));
        assert_eq!((&mock.state().items, fates(&shop)), (&expected, vec![Fate::RolledBack]));
        shop.refuses("rollback --yes", "no push to take back");
    }
}

#[test]
fn a_refused_item_is_named_and_gets_no_more_stock_at_its_old_price() {
    for (shop, mock) in BOTH.map(connected) {
        mock.state().refused = vec![3];
        shop.refuses("push --yes", "the shop refused S3 Harbour Smock");
        let mut expected = updated();
        expected[3] = items()[3].clone();
        assert_eq!((&mock.state().items, fates(&shop)), (&expected, vec![Fate::PartlyApplied]));
        mock.state().refused.clear();
        assert!(shop.ok("push --yes").contains("Wrote 3 of 3 changes"));
    }
}

#[test]
fn throttling_and_lost_replies_are_waited_out() {
    for platform in BOTH {
        let ((shop, mock), mut writes) = (connected(platform), 0);
        mock.answer_with(move |request, state| {
            writes += usize::from(is_write(request));
            match writes {
                1 if platform == Platform::Shopify => {
                    json(200, &json!({ "errors": [{ "message": "Throttled", "extensions": { "code": "THROTTLED" } }] }))
                }
                1 => Reply::new(429, "").with("Retry-After", "0"),
                3 => state.answer(request).promising(1 << 20),
                _ => state.answer(request),
            }
        });
        shop.ok("push --yes");
        assert_eq!((&mock.state().items, mock.writes()), (&updated(), 4));
    }
}

#[test]
fn a_killed_push_is_finished_by_the_next_and_both_are_taken_back() {
    for (shop, mock) in BOTH.map(connected) {
        let ((wrote, has_written), (killed, is_killed)) =
            (std::sync::mpsc::channel(), std::sync::mpsc::channel::<()>());
        let mut is_cut = false;
        mock.answer_with(move |request, state| {
            if is_write(request) && std::mem::replace(&mut is_cut, true) {
                return Reply::new(503, "");
            }
            let reply = state.answer(request);
            if is_write(request) {
                wrote.send(()).unwrap();
                is_killed.recv().ok();
            }
            reply
        });
        let running = shop.start("push --yes");
        has_written.recv().unwrap();
        drop((running, killed));
        assert_eq!(fates(&shop), [Fate::Pending]);
        // Any request of the killed process is answered before this one.
        shop.ok("index");
        mock.mend();
        assert!(![items(), updated()].contains(&mock.state().items));
        shop.ok("push --yes");
        assert_eq!(mock.state().items, updated());
        shop.ok("rollback --yes");
        shop.ok("rollback --yes");
        assert_eq!(mock.state().items, items());
    }
}

#[test]
fn a_catalog_that_is_not_whole_writes_nothing() {
    for (shop, mock) in BOTH.map(connected) {
        mock.answer_with(|request, state| match request.path.as_str() {
            "/bulk.jsonl" => Reply::new(200, ""),
            path if path.contains("/variations") => json(200, &json!([])).with("X-WP-Total", "2"),
            _ => state.answer(request),
        });
        shop.refuses("push --yes", "Try again");
        assert_eq!((mock.writes(), shop.rows("export offers").len()), (0, ITEMS));
    }
}

#[test]
fn a_sale_during_a_push_to_shopify_is_not_overwritten() {
    let (shop, mock) = connected(Platform::Shopify);
    mock.answer_with(|request, state| {
        if request.body.contains("mutation Products") {
            state.items[2].stock = 4;
        }
        state.answer(request)
    });
    assert!(shop.ok("push --yes").contains("Wrote 23 of 24 changes"));
    assert_eq!(mock.state().items.iter().map(|item| item.stock).collect::<Vec<_>>(), [9, 9, 4, 9, 9, 9, 9, 9]);
    shop.ok("push --yes");
    assert_eq!(mock.state().items, updated());
}

#[test]
fn what_woocommerce_ignores_in_silence_is_not_called_done() {
    let (shop, mock) = connected(Platform::WooCommerce);
    mock.answer_with(|request, state| {
        state.answer(&crate::server::Request {
            body: request.body.replace("stock_quantity", "ignored"),
            ..request.clone()
        })
    });
    shop.refuses("push --yes", "stock from 5 to 9. the shop has 5 instead");
}

#[test]
fn an_unattended_push_stops_short_of_emptying_the_shop_and_after_a_rollback() {
    let ((shop, mock), hook) = (connected(Platform::WooCommerce), Server::always(Reply::new(200, "")));
    shop.write(
        "skumatch.toml",
        format!("[shop]\npush = true\n{}{RULES}[notify]\nurl = '{}'\n", mock.settings(), hook.url),
    );
    shop.ok("update");
    assert_eq!(mock.writes(), 0);
    shop.ok("run");
    assert_eq!(mock.state().items, updated());
    shop.ok("rollback --yes");
    shop.refuses("run", "the last push was rolled back");
    shop.ok("push --yes");
    shop.write("acme.csv", list(&["11,9,", "11,9,", "11,9,", "11,0,"]));
    shop.expect(3, "run --exit-code");
    shop.ok("trust --supplier Acme");
    hook.requests();
    shop.refuses("run", "5 of the 8 supplied items would go off sale");
    assert!(mock.state().items == updated() && hook.requests()[0].body.contains("would go off sale"));
}

/// Unpublishes the second product, takes that back, and creates a simple and a variable draft.
fn unpublish_and_create(shop: &Shop, mock: &Mock) {
    let new = "N1,Kelo Sauna Ladle Black,,4,2,\nN2,Kelo Sauna Ladle Red,,4,0,\nN3,Corda Desk Lamp,,15,1,\nN4,Oak Tray,,3,1,\n";
    shop.write("acme.csv", list(&["11,9,", "11,9,", "11,0,EOL", "11,0,EOL", "11,9,"]) + new).ok("run");
    shop.ok("push --yes");
    assert_eq!(mock.state().items.iter().filter(|item| !item.is_published).count(), 2);
    shop.ok("rollback --yes");
    assert_eq!(mock.state().items, items());
    for key in ["N1", "N2", "N3"] {
        shop.ok(&format!("decide --supplier Acme {key} --new"));
    }
    // The first product is created, and the reply never comes.
    mock.answer_with(|request, state| {
        let reply = state.answer(request);
        if is_write(request) { Reply::new(400, "") } else { reply }
    });
    shop.expect(1, "push --drafts --yes");
    mock.mend();
    let said = shop.ok("push --drafts --yes");
    assert!(said.contains("2 products"), "{said}");
}

#[test]
fn marked_drafts_are_created_unpublished_and_never_twice() {
    for platform in BOTH {
        let (shop, mock) = connected(platform);
        unpublish_and_create(&shop, &mock);
        let created = std::mem::take(&mut mock.state().created);
        let fields = |names: [&str; 2]| -> Vec<String> {
            created
                .iter()
                .map(|input| names.map(|name| input.pointer(name).and_then(Value::as_str).unwrap_or("-")).join(" "))
                .collect()
        };
        if platform == Platform::Shopify {
            assert_eq!(fields(["/status", "/variants/0/price"]), ["DRAFT 8.00", "DRAFT 30.00"]);
            assert_eq!(
                fields(["/title", "/variants/1/inventoryItem/sku"]),
                ["Kelo Sauna Ladle N2", "Corda Desk Lamp -"]
            );
        } else {
            assert_eq!(
                fields(["/status", "/regular_price"]),
                ["draft -", "publish 8.00", "publish 8.00", "draft 30.00"]
            );
        }
        assert!(shop.ok("push --drafts --yes").contains("No product") && mock.state().created.is_empty());
    }
}

#[test]
#[ignore = "needs node, and the schema that .ci/run gets"]
fn every_operation_is_valid_by_shopifys_schema() {
    let (shop, mock) = connected(Platform::Shopify);
    mock.state().items[0].other_price = Some(20.into());
    shop.ok("push --yes");
    shop.ok("rollback --yes");
    mock.state().items = items();
    unpublish_and_create(&shop, &mock);
    shop.write(
        "acme.csv",
        "sku,name,cost,weight (g),image,tags\nN5,Wool Rug,30,900,https://acme.example/rug.jpg,wool\n",
    );
    shop.ok("match acme.csv --supplier Birch");
    shop.ok("decide --supplier Birch N5 --new");
    shop.ok("push --drafts --yes");
    let requests = mock.server.requests().into_iter().filter(|request| request.path.ends_with("/2026-07/graphql.json"));
    let bodies = requests.map(|request| request.body).collect::<Vec<_>>().join(",");
    for part in ["bulkOperation(", "compareAtPrice\":null", "productUpdate", "@idempotent", "originalSource", "GRAMS"] {
        assert!(bodies.contains(part), "{part}");
    }
    let faults = |bodies: &str| {
        shop.write("requests.json", format!("[{bodies}]"));
        let arguments =
            [project("tests/suite/push/schema.cjs"), project("target/shopify-schema"), shop.path("requests.json")];
        let output = std::process::Command::new("node").args(arguments).output().unwrap();
        String::from_utf8([output.stdout, output.stderr].concat()).unwrap()
    };
    assert_eq!(faults(&bodies), "");
    let wrong = faults(&bodies.replace("changeFromQuantity", "compareQuantity").replace("taxable", "taxed"));
    assert!(wrong.contains("compareQuantity") && wrong.contains("taxed"), "{wrong}");
}

#[test]
fn a_connection_says_what_is_wrong_with_it_and_shows_no_secret() {
    let (shop, mock) = connected(Platform::Shopify);
    let connection = Project::in_folder(shop.path("")).unwrap().test_connection().unwrap();
    assert_eq!(
        (connection.locations, connection.missing_permissions),
        (vec!["Depot".to_owned()], vec!["write_inventory"])
    );
    shop.write("skumatch.toml", format!("[shop]\ncurrency = 'USD'\n{}{RULES}", mock.settings()));
    shop.refuses("run", "the shop's currency is EUR, and not USD");

    let (shop, mock) = connected(Platform::WooCommerce);
    mock.answer_with(|_, _| Reply::new(200, "<!DOCTYPE html>").with("Content-Type", "text/html"));
    shop.refuses("run", "anything but Plain under Settings > Permalinks");
    mock.answer_with(|_, _| json(401, &json!({ "code": "denied", "message": format!("{SECRET} is wrong") })));
    shop.refuses("run", "401 Unauthorized (… is wrong)");
    for (settings, fault) in [
        ("platform = 'shopify'\nurl = 'http://acme.example'", "plain http is only for this computer"),
        ("url = 'acme.example'", "url needs a platform"),
        ("push = true", "push needs"),
    ] {
        shop.write("skumatch.toml", format!("[shop]\n{settings}\n")).refuses("status", fault);
    }
}

#[test]
fn a_connected_shop_is_matched_offline_by_its_own_categories_and_ids() {
    let (shop, mock) = connected(Platform::WooCommerce);
    std::fs::remove_dir_all(shop.path("index")).unwrap();
    assert_eq!(
        columns(&shop.rows("export offers")[1..3], &["catalog_id", "catalog_name"]),
        ["101 Alpine Fleece - XL", "102 Harbour Smock S"]
    );
    assert!(mock.server.requests().is_empty());
    let rule = "[[pricing.rule]]\ncategory = 'Men & Women'\nmarkup = 120\n";
    shop.write("skumatch.toml", shop.read("skumatch.toml") + rule).ok("push --yes");
    assert_eq!(mock.state().items[2].price.to_string(), "24.20");
}
