//! Keys and clicks at a person's pace make only the decisions that were meant.

use super::{
    Visit, at_row,
    driver::{DOWN, ENTER, RIGHT, TAB},
    widgets,
};
use crate::shop::{Shop, columns};

#[test]
#[ignore = "needs a browser"]
fn a_search_that_follows_a_rejection_at_once_is_a_search() {
    for gap in [150, 220, 300] {
        let visit = at_row("N-161");
        visit.browser.type_at("rflinen apron", gap);
        assert_eq!((visit.batches(), visit.browser.value("#find")), (1, "linen apron".to_owned()));
    }
}

#[test]
#[ignore = "needs a browser"]
fn keys_after_an_undo_act_on_the_row_that_came_back() {
    for gap in [150, 200, 300] {
        let visit = at_row("N-152");
        visit.browser.type_at("au2a", gap);
        assert_eq!(visit.shop.mapping("N-152"), "matched BRD-OAK true");
    }
}

#[test]
#[ignore = "needs a browser"]
fn after_a_key_that_came_too_early_none_counts_until_the_typing_pauses() {
    let visit = at_row("N-152");
    let writer = rusqlite::Connection::open(visit.shop.path("skumatch.db")).unwrap();
    writer.execute_batch("BEGIN IMMEDIATE").unwrap();
    visit.browser.strike("ai");
    drop(writer);
    visit.browser.type_at("nnnnaaaa", 300);
    visit.expect_notice("not applied");
    assert_eq!(columns(&visit.shop.rows("history"), &["summary"]), ["accepted N-152 as BRD-0042"]);
}

#[test]
#[ignore = "needs a browser"]
fn a_number_without_an_item_does_not_let_the_first_be_accepted() {
    let visit = at_row("N-152");
    visit.browser.type_at("7a", 300);
    assert_eq!(visit.batches(), 0);
}

#[test]
#[ignore = "needs a browser"]
fn a_row_is_not_marked_new_once_the_catalog_has_its_product() {
    let visit = at_row("N-180");
    let name = visit.browser.text("#row-name");
    visit
        .shop
        .write("catalog.csv", visit.shop.read("catalog.csv") + &format!("JUST-IN,{name}\n"))
        .ok("index catalog.csv");
    visit.browser.press("n");
    visit.expect_notice("changed after you saw it");
    assert!(visit.batches() == 0 && visit.browser.text("#candidates").contains("JUST-IN"));
}

#[test]
#[ignore = "needs a browser"]
fn a_rejection_leads_to_the_next_row_and_no_row_is_passed_unseen() {
    let shop = Shop::demo();
    let queue = shop.ok("queue --supplier Northline --count 99");
    let key = |line: &str| serde_json::from_str::<serde_json::Value>(line).unwrap()["key"].as_str().unwrap().to_owned();
    let queue: Vec<String> = queue.lines().map(key).collect();
    let (visit, mut seen) = (Visit::to(shop, "/review/Northline"), Vec::new());
    while visit.browser.has("#row") {
        let is_single = visit.browser.script("document.querySelectorAll('.candidate').length") == 1;
        assert!(!visit.browser.text("#candidates").contains("\n0%"));
        seen.push(visit.browser.row());
        visit.browser.press(if is_single && visit.batches() < 3 { "r" } else { RIGHT });
    }
    assert!(seen == queue && visit.batches() > 0, "{seen:?} {queue:?}");
}

#[test]
#[ignore = "needs a browser"]
fn keys_act_on_the_row_after_a_click_on_a_button_or_a_filter() {
    let visit = Visit::to(Shop::demo(), "/review/Northline?text=oak&key=N-190");
    visit.browser.click("[data-do=ignore]");
    assert_eq!(visit.browser.row(), "N-152");
    visit.browser.type_at(&format!("{DOWN}{ENTER}"), 200);
    assert_eq!(visit.shop.mapping("N-152"), "matched BRD-OAK true");

    visit.open("/review/Northline");
    visit.browser.click("select[name=status] [value=matched]");
    visit.browser.script("document.querySelector('select[name=status]').focus()");
    let row = visit.browser.row();
    visit.browser.press("a");
    assert!(visit.shop.mapping(&row).ends_with("true") && visit.browser.value("select[name=status]") == "matched");
}

#[test]
#[ignore = "needs a browser"]
fn a_list_that_tab_led_to_keeps_the_letters_typed_into_it() {
    let visit = Visit::to(Shop::demo(), "/review/Northline");
    visit.browser.script("document.querySelector('#tabs a:last-child').focus()");
    visit.browser.press(&format!("{TAB}n"));
    visit.browser.wait_until("location.search.includes('status=new')");
    visit.browser.press("ia");
    assert_eq!(visit.batches(), 0);
}

#[test]
#[ignore = "needs a browser"]
fn a_second_key_approves_no_second_page() {
    let visit = Visit::to(widgets(650), "/approve/Acme");
    let confirmed = || visit.shop.rows("export offers").len();
    visit.browser.type_at("aa", 250);
    visit.browser.press("a");
    assert_eq!(confirmed(), 200);
    visit.browser.press(RIGHT);
    visit.browser.click("#accept");
    visit.browser.press(" ");
    assert_eq!(confirmed(), 400);

    visit.open("/approve/Acme?status=approve");
    let shown = visit.browser.text("tbody td:nth-child(2) span");
    visit.browser.script("document.querySelector('[name=text]').focus()");
    visit.browser.strike(&format!("model {}x", &shown[1..]));
    visit.browser.click("#accept");
    assert_eq!((confirmed(), visit.shop.mapping(&shown)), (401, format!("matched {shown} true")));
}

#[test]
#[ignore = "needs a browser"]
fn doubtful_rows_start_unticked_and_one_without_an_item_is_named() {
    let shop = Shop::demo();
    shop.write("feed.csv", shop.read("feed.csv") + "N-999,,Fees,1.00,1,\n").ok("match feed.csv --supplier Northline");
    let visit = Visit::to(shop, "/approve/Northline?status=waiting");
    assert!(!visit.browser.has("tbody :checked"));
    visit.browser.click("input[value=N-152]");
    visit.browser.click("input[value=N-999]");
    visit.browser.click("#accept");
    visit.expect_notice("N-999 has no item");
    visit.browser.click("input[value=N-999]");
    visit.browser.click("#accept");
    assert_eq!(columns(&visit.shop.rows("export offers"), &["key"]), ["N-152"]);
}

#[test]
#[ignore = "needs a browser"]
fn a_second_click_on_undo_in_the_history_takes_back_nothing_more() {
    let shop = Shop::demo();
    shop.ok("decide --supplier Northline N-190 --ignore");
    shop.ok("decide --supplier Northline N-152 --accept BRD-OAK");
    let visit = Visit::to(shop, "/history");
    visit.browser.click_twice("[aria-label='Undo batch 2']", 900);
    assert_eq!([visit.shop.mapping("N-152"), visit.shop.mapping("N-190")], ["review  false", "ignored  true"]);
}

#[test]
#[ignore = "needs a browser"]
fn the_suggested_item_of_a_case_keeps_its_pack_when_it_is_searched_for() {
    let visit = at_row("N-140");
    visit.browser.press("fSOD-GIN");
    visit.browser.wait_until("performance.getEntriesByType('resource').some((entry) => entry.name.includes('GIN&'))");
    visit.browser.settle();
    assert!(visit.browser.text(".candidate").contains("costs 1.05") && visit.browser.value("#pack") == "24");
    visit.browser.press(ENTER);
    assert_eq!(columns(&visit.shop.rows("export offers"), &["key", "pack"]), ["N-140 24"]);
}
