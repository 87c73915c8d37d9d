//! A decision is only ever about what was on the screen.

use super::{Visit, at_row, driver::ENTER, widgets};
use crate::{
    page::Page,
    shop::{Shop, columns},
};

#[test]
#[ignore = "needs a browser"]
fn a_person_clears_rows_by_keyboard() {
    let visit = at_row("N-152");
    let Visit { browser, shop, .. } = &visit;
    browser.script("window.isSamePage = true");
    browser.press("2a");
    assert_eq!(shop.mapping("N-152"), "matched BRD-OAK true");
    assert!(browser.row() != "N-152" && browser.script("window.isSamePage") == true);
    browser.press("u");
    assert_eq!((shop.mapping("N-152"), browser.row()), ("review  false".to_owned(), "N-152".to_owned()));

    visit.open("/review/Northline?key=N-190");
    browser.press("fkitchen sca");
    browser.wait_until("document.querySelectorAll('.candidate')[0]?.dataset.item === 'SCL-5' && performance.getEntriesByType('resource').some((entry) => entry.name.includes('sca&'))");
    browser.settle();
    browser.press(ENTER);
    assert_eq!(shop.mapping("N-190"), "matched SCL-5 true");

    visit.open("/review/Northline?key=N-140");
    browser.press(&format!("p12{ENTER}"));
    assert!(columns(&shop.rows("export offers"), &["key", "pack"]).contains(&"N-140 12".to_owned()));

    visit.open("/approve/Northline");
    browser.script("document.querySelector('input[value=N-101]').focus()");
    browser.press(" a");
    assert_eq!([shop.mapping("N-101"), shop.mapping("N-102")], ["review  false", "matched OIL-500 true"]);
}

#[test]
#[ignore = "needs a browser"]
fn a_double_click_makes_one_decision() {
    let visit = Visit::to(Shop::demo(), "/review/Northline");
    visit.browser.double_click("[data-do=accept]");
    assert_eq!(visit.batches(), 1);
}

#[test]
#[ignore = "needs a browser"]
fn a_double_click_approves_one_page() {
    let visit = Visit::to(widgets(450), "/approve/Acme");
    visit.browser.double_click("button.primary");
    assert_eq!(visit.shop.rows("export offers").len(), 200);
}

#[test]
#[ignore = "needs a browser"]
fn a_typed_pack_goes_with_a_click_on_accept() {
    let visit = at_row("N-152");
    visit.browser.fill("#pack", "6");
    visit.browser.click("[data-do=accept]");
    assert_eq!(columns(&visit.shop.rows("export offers"), &["key", "pack"]), ["N-152 6"]);
}

#[test]
#[ignore = "needs a browser"]
fn a_second_candidate_that_changed_is_refused() {
    let visit = at_row("N-152");
    let catalog = visit.shop.read("catalog.csv").replace("BRD-OAK,Oak Serving Board", "BRD-OAK,Slate Serving Board");
    visit.shop.write("catalog.csv", catalog).ok("index catalog.csv");
    visit.browser.press("2a");
    visit.expect_notice("changed after you saw it");
    assert_eq!(visit.batches(), 0);
}

#[test]
#[ignore = "needs a browser"]
fn rejecting_one_of_several_candidates_keeps_the_row() {
    let visit = at_row("N-152");
    visit.browser.press("r");
    let candidates = visit.browser.text("#candidates");
    assert!(visit.browser.row() == "N-152" && candidates.contains("BRD-OAK") && !candidates.contains("BRD-0042"));
}

#[test]
#[ignore = "needs a browser"]
fn an_undo_that_failed_is_not_followed_by_an_older_one() {
    let visit = at_row("N-152");
    visit.browser.press("ai");
    visit.shop.ok("undo");
    visit.browser.press("uu");
    visit.expect_notice("nothing left to undo");
    assert_eq!(visit.shop.mapping("N-152"), "matched BRD-0042 true");
}

#[test]
#[ignore = "needs a browser"]
fn a_tab_left_from_another_store_undoes_nothing() {
    let Visit { browser, page, shop } = at_row("N-152");
    browser.press("a");
    let port = page.address.split([':', '/']).nth(4).unwrap().to_owned();
    drop(page);
    std::fs::remove_file(shop.path("skumatch.db")).unwrap();
    shop.ok("match feed.csv --supplier Northline");
    shop.ok("decide --supplier Northline N-190 --ignore");
    let page = Page::with(&shop, &format!("--port {port}"));
    // As another tab would, which gives this one the new token too.
    browser.script(&format!("fetch('{}').then(() => true)", page.address));
    browser.press("u");
    assert!(browser.text("#notice").contains("Nothing was undone"));
    assert_eq!(shop.mapping("N-190"), "ignored  true");
}

#[test]
#[ignore = "needs a browser"]
fn ticks_stay_with_their_rows_and_their_supplier() {
    let shop = Shop::demo();
    shop.ok("match feed.csv --supplier Southline");
    let visit = Visit::to(shop, "/approve/Northline");
    let unticked = || {
        visit
            .browser
            .script("[...document.querySelectorAll('tbody input:not(:checked)')].map((box) => box.value).join()")
    };
    visit.browser.click("input[value=N-130]");
    visit.open("/approve/Southline");
    assert_eq!(unticked(), "");
    visit.shop.ok("decide --supplier Northline N-101 --ignore");
    visit.browser.go("back");
    assert_eq!(unticked(), "N-130");
    visit.shop.ok("decide --supplier Northline N-102 --ignore");
    visit.browser.click("button.primary");
    visit.expect_notice("changed after you saw it");
    assert_eq!(unticked(), "N-130");
    visit.browser.click("button.primary");
    assert_eq!(
        columns(&visit.shop.rows("export offers"), &["key"])
            .iter()
            .filter(|key| *key == "N-130" || *key == "N-150")
            .collect::<Vec<_>>(),
        ["N-150"]
    );
}

#[test]
#[ignore = "needs a browser"]
fn a_category_that_was_mapped_meanwhile_is_not_overwritten() {
    let visit = Visit::to(Shop::demo(), "/categories/Northline");
    let (textiles, state) = ("[data-theirs=Textiles]", "tr:has([data-theirs=Textiles]) .state");
    visit.browser.fill(textiles, ENTER);
    assert_eq!(visit.browser.text(state), "✓ Mapped");
    visit.shop.ok("categories --supplier Northline --map Textiles Linen");
    visit.browser.fill(textiles, " > Aprons");
    assert_eq!(visit.browser.text(state), "Not saved yet");
    visit.browser.fill(textiles, ENTER);
    visit.expect_notice("changed after you saw it");
    assert!(columns(&visit.shop.rows("categories"), &["category", "mapped_to"]).contains(&"Textiles Linen".to_owned()));
}

#[test]
#[ignore = "needs a browser"]
fn a_dismissed_duplicate_can_be_undone() {
    let visit = Visit::to(Shop::demo(), "/duplicates");
    visit.browser.click(".group button");
    assert!(visit.shop.rows("duplicates").is_empty());
    visit.browser.press("u");
    assert!(visit.shop.rows("duplicates").len() == 2 && visit.browser.text(".group").contains("BRD-0042"));
}

#[test]
#[ignore = "needs a browser"]
fn reload_and_back_keep_the_place() {
    let visit = Visit::to(Shop::demo(), "/review/Northline?status=all&category=Kitchenware");
    let first = visit.browser.row();
    visit.browser.click("[data-do=next]");
    let second = visit.browser.row();
    visit.browser.go("refresh");
    assert!(first != second && visit.browser.row() == second && visit.browser.text("#row").contains("2 of 6"));
    visit.browser.go("back");
    visit.browser.wait_until(&format!("document.querySelector('#row').dataset.row === '{first}'"));
}
