//! The update, the history, doubts, and the ways to answer many rows.

use super::{Visit, widgets};
use crate::{
    doubts::{list, shop},
    shop::{Shop, columns},
};

#[test]
#[ignore = "needs a browser"]
fn any_item_is_pinned_at_a_typed_price_or_left_alone() {
    let shop = shop("", &list("Cost", &["8"]));
    shop.write("catalog.csv", shop.read("catalog.csv") + "OWN,Gift Voucher,25,,\n").ok("index catalog.csv");
    let visit = Visit::to(shop, "/update");
    let Visit { browser, shop, .. } = &visit;
    assert!(browser.text(".stock-stays").contains("8 items: the offer has no stock figure"));
    browser.fill("[name=text]", "floor pump");
    browser.click("[data-sku=P3] summary");
    browser.fill("[data-sku=P3] [name=price]", "17,50\u{e007}");
    assert!(browser.text("[data-sku=P3]").contains("17.50"));
    visit.open("/update?text=voucher");
    browser.click("[data-sku=OWN] summary");
    browser.click("[data-sku=OWN] [data-request*=leaveAlone]");
    assert_eq!(
        columns(&shop.rows("history"), &["summary"])[..2],
        ["had updates leave alone OWN", "pinned at 17.50 the price of P3"]
    );
}

#[test]
#[ignore = "needs a browser"]
fn an_update_is_pending_until_a_person_says_and_an_outdated_one_says_so() {
    let shop = shop("", &list("Cost,Stock", &["8,4"]));
    shop.sends("velo-1.csv", 2, &list("Cost,Stock", &["9,4", "8,4"]));
    let visit = Visit::to(shop, "/update");
    let Visit { browser, shop, .. } = &visit;
    browser.click("#not-imported");
    browser.click("#write");
    assert!(browser.text("#written").contains("is ready"));
    let written = browser.script("location.search");
    shop.write("next.csv", list("Cost,Stock", &["9.50,4", "8,4"])).ok("match next.csv --supplier Velo");
    visit.open(&format!("/update{}", written.as_str().unwrap()));
    assert!(browser.has("#outdated"));
    visit.open("/");
    browser.click("#imported");
    visit.open("/history");
    let past = browser.text("#updates");
    assert!(past.contains("\tin the shop") && past.contains("not in the shop"), "{past}");
}

#[test]
#[ignore = "needs a browser"]
fn releasing_the_last_page_of_holds_shows_those_that_are_left() {
    let rows = |price: u32| (0..110).map(|row| format!("S{row},Widget model {row}x,{price}\n")).collect::<String>();
    let shop = Shop::with_catalog(&format!("sku,name,price\n{}", rows(10)));
    shop.write("skumatch.toml", "[pricing]\nmarkup = 100\ntax = 0\n").list(&format!("sku,name,cost\n{}", rows(9)));
    shop.ok("approve --supplier Acme --yes");
    let visit = Visit::to(shop, "/update");
    visit.browser.script("document.querySelector('#held-next').focus()");
    visit.browser.press(" ");
    assert!(visit.browser.text(".paging").contains("101 to 110 of 110") && visit.browser.has("#held-next:focus"));
    visit.browser.click("#release");
    assert!(visit.browser.text("main").contains("Held: 100") && visit.browser.text("#release") == "Release these 100");
}

#[test]
#[ignore = "needs a browser"]
fn the_history_shows_names_opens_a_batch_and_is_searched() {
    let shop = Shop::demo();
    shop.ok("approve --supplier Northline --yes");
    shop.ok("decide --supplier Northline N-152 --accept BRD-OAK");
    let visit = Visit::to(shop, "/history");
    assert!(visit.browser.text("tbody tr").contains("Oak Serving Board"));
    visit.browser.fill("[name=text]", "PENNE");
    assert!(!visit.browser.text("#results").contains("N-152"));
    visit.browser.click("#results a");
    assert!(visit.browser.text("main table").contains("Penne rigate"));
}

#[test]
#[ignore = "needs a browser"]
fn a_doubt_is_cleared_beside_the_old_and_the_new_reading() {
    let shop = shop("", &list("List price,Dealer price,Stock", &["11,8,4"]));
    shop.sends("velo-1.csv", 8, &list("List price,Group C,Stock", &["11,8.50,4"]));
    let visit = Visit::to(shop, "/");
    let Visit { browser, shop, .. } = &visit;
    browser.click(".tasks a");
    assert!(browser.text("#doubts").contains("Dealer price") && browser.text("#readings tbody tr").contains("8\t11"));
    browser.click("#trust");
    shop.ok("status --exit-code");
    browser.press("u");
    browser.click("#correct");
    browser.click("[data-header='Group C'] [value=cost]");
    visit.take();
    shop.ok("status --exit-code");
    assert_eq!(shop.rows("export offers")[0]["unit_cost"], "8.50");

    visit.open("/supplier/Velo");
    browser.script("window.confirm = () => true");
    browser.click("#retire");
    assert!(browser.has("#retired") && shop.ok("status").contains("retired"));
}

#[test]
#[ignore = "needs a browser"]
fn a_spot_check_confirms_the_rest() {
    let visit = Visit::to(widgets(90), "/check/Acme");
    let Visit { browser, shop, .. } = &visit;
    browser.click("#start");
    browser.type_at("aa", 100);
    assert!(browser.text("#count").contains("Row 2 of"));
    std::thread::sleep(std::time::Duration::from_secs(1));
    while browser.has("#right") {
        browser.press("a");
    }
    assert!(browser.text("#found").contains("0 are likely wrong (0 to "));
    browser.click("#supported");
    assert_eq!(shop.rows("export offers").len(), 90);
}

#[test]
#[ignore = "needs a browser"]
fn an_item_is_answered_with_a_row_of_any_supplier() {
    let shop = Shop::demo();
    shop.ok("match feed.csv --supplier Southline");
    let visit = Visit::to(shop, "/items?text=BRD-OAK");
    assert!(visit.browser.text("[data-sku=BRD-OAK]").contains("Southline"));
    visit.browser.click("[data-sku=BRD-OAK] [data-address*=Southline]");
    assert_eq!(columns(&visit.shop.rows("export offers"), &["supplier", "catalog_sku"]), ["Southline BRD-OAK"]);
    visit.browser.go("refresh");
    assert!(!visit.browser.has("[data-sku=BRD-OAK]"));
}

#[test]
#[ignore = "needs a browser"]
fn every_page_fits_a_laptop_and_a_phone() {
    let shop = Shop::demo();
    shop.write("skumatch.toml", "[shop]\ncurrency = 'EUR'\n[pricing]\nmarkup = 65\ntax = 0\n[stock]\nupdate = true\n");
    shop.ok("approve --supplier Northline --yes");
    shop.ok("match feed.csv --supplier Southline");
    shop.ok("update");
    let visit = Visit::to(shop, "/check/Southline");
    visit.browser.click("#start");
    let pages = "/ /files /items /update /settings /connections /duplicates /history /history/1 /drafts/Southline \
                 /review/Southline /approve/Southline /check/Southline /categories/Southline /supplier/Southline";
    for (width, height) in [(1366, 650), (375, 667)] {
        visit.browser.resize(width, height);
        for path in pages.split_whitespace() {
            visit.open(path);
            visit.browser.keep_picture(&format!("{width}{}", path.replace('/', "-")));
            assert!(visit.fits(width), "{path} at {width}");
        }
        let place = "JSON.stringify(document.querySelector('[data-do=accept]').getBoundingClientRect())";
        let places = ["N-152", "N-190"].map(|key| {
            visit.open(&format!("/review/Southline?key={key}"));
            visit.browser.script(place)
        });
        let is_in_view =
            visit.browser.script("document.querySelector('.actions').getBoundingClientRect().bottom <= innerHeight");
        assert!(places[0] == places[1] && is_in_view == true);
    }
}

#[test]
#[ignore = "needs a browser"]
fn the_queue_learns_from_answers_and_says_what_they_settled() {
    let goods = ["Kettle", "Teapot", "Colander", "Skillet", "Tureen", "Ladle", "Whisk", "Grater", "Sieve", "Platter"];
    let makes = ["Alba", "Borna", "Corvo", "Delmar"];
    let names = || makes.iter().flat_map(|make| goods.map(|good| format!("{make} {good} Steel"))).zip(0..);
    let shop =
        Shop::with_catalog(&names().fold("sku,name\n".to_owned(), |text, (name, at)| format!("{text}S{at},{name}\n")));
    let row = |(name, at)| format!("A{at},{name}{}\n", if at % 4 == 0 { " Giftboxed" } else { "" });
    shop.list(&format!("sku,name\n{}", names().map(row).collect::<String>()));
    let visit = Visit::to(shop, "/review/Acme");
    assert_eq!(visit.browser.text("#to-review"), "10");
    visit.browser.press("aaaaa");
    visit.browser.wait_until("fetch(location).then((page) => page.text()).then((text) => (window.page = text)) && window.page?.includes('Your 5 answers settled 5 more rows')");
    assert_eq!(visit.shop.rows("export offers").len(), 5);
}
