//! What the page calls: the shop, a supplier's address, and a model.

use super::Visit;
use crate::{
    opinions::{model, rightly},
    push::{
        connected,
        mock::{KEY, Mock, SECRET},
        model::items,
    },
    server::{Reply, Server},
    shop::Shop,
};
use skumatch::shop::Platform;

impl Visit {
    fn test_connection(&self, title: &str) -> String {
        self.browser.click(&format!("[aria-label='{title}'] [data-do=test]"));
        self.browser.text(&format!("[aria-label='{title}'] output"))
    }
}

#[test]
#[ignore = "needs a browser"]
fn a_shop_is_connected_and_its_secrets_are_never_shown() {
    let (shop, mock) = (Shop::new(), Mock::new(Platform::WooCommerce));
    shop.write("skumatch.toml", "[shop]\ncatalog = 'export.csv'\n");
    let visit = Visit::to(shop, "/connections");
    visit.browser.click("[value=woocommerce]");
    visit.browser.fill("[name='shop.url']", &mock.server.url);
    visit.browser.fill("[name=SKUMATCH_SHOP_KEY]", "mistyped");
    visit.browser.fill("[name=SKUMATCH_SHOP_SECRET]", SECRET);
    assert!(!visit.test_connection("The shop").contains("It works"));
    visit.browser.fill("[name=SKUMATCH_SHOP_KEY]", KEY);
    let said = visit.test_connection("The shop");
    assert!(said.contains(&format!("has {} items", items().len())), "{said}");
    assert!(![visit.page.get("/connections"), visit.shop.read("skumatch.toml")].concat().contains(SECRET));
}

#[test]
#[ignore = "needs a browser"]
fn a_list_is_fetched_from_an_address_that_was_tested() {
    let server = Server::always(Reply::new(200, "sku,name,cost\n1,Ridge Tent Peg,1\n"));
    let visit = Visit::to(Shop::with_catalog("sku,name\nPEG,Ridge Tent Peg\n"), "/connections");
    visit.browser.fill("[name='new.name']", "Acme");
    visit.browser.fill("[name='new.list']", &format!("{}/prices.csv", server.url));
    visit.browser.click("#save");
    assert!(visit.test_connection("Acme").contains("prices.csv has 1 products"));
    visit.open("/files");
    visit.browser.click("#fetch");
    assert_eq!(visit.shop.mapping("1"), "matched PEG false");
}

#[test]
#[ignore = "needs a browser"]
fn a_push_and_its_rollback_show_each_items_result() {
    let (shop, mock) = connected(Platform::Shopify);
    mock.state().refused = vec![3];
    let visit = Visit::to(shop, "/update");
    visit.browser.click("#push");
    let first = visit.browser.text("#report tbody tr");
    assert!(first.starts_with("S3") && mock.state().items[0].price == 22.into(), "{first}");
    visit.browser.keep_picture("1366-push");
    visit.browser.click("#rollback");
    visit.browser.click("#take-back");
    visit.browser.wait_until("document.querySelector('h1').textContent.startsWith('The rollback')");
    assert_eq!(mock.state().items, items());
}

#[test]
#[ignore = "needs a browser"]
fn marked_drafts_are_created_in_the_shop() {
    let (shop, _mock) = connected(Platform::WooCommerce);
    shop.write("acme.csv", shop.read("acme.csv") + "N1,Brass Compass,,5,2,\n").ok("run");
    shop.ok("decide --supplier Acme N1 --new");
    let visit = Visit::to(shop, "/drafts/Acme");
    visit.browser.click("#create");
    assert!(visit.browser.text("#report tbody").contains("Brass Compass\ta new draft\tcreated"));
    visit.open("/drafts/Acme");
    assert!(!visit.browser.has("#create"));
}

#[test]
#[ignore = "needs a browser"]
fn a_second_opinion_is_asked_for_and_dropped() {
    let server = model(rightly);
    let visit = Visit::to(Shop::asking(&server, ""), "/review/Acme");
    visit.browser.click("#ask");
    visit.expect_notice("30 rows matched");
    assert_eq!(visit.browser.text("#to-review"), "0");
    visit.open("/approve/Acme");
    assert!(visit.browser.text("tbody").contains("<b>alike</b>"));
    visit.open("/supplier/Acme");
    visit.browser.click("#drop-opinions");
    assert_eq!(visit.browser.text("#to-review"), "30");
}
