//! Decisions typed into a result are checked against what it showed.

use crate::shop::{Shop, columns, table};

const CATALOG: &str = "id,sku,name\n1,RAKE,Verdo Leaf Rake\n2,HOE,Verdo Dutch Hoe\n3,2,Verdo Hand Trowel\n";
const FEED: &str =
    "sku,name,cost,stock\nR,Verdo Leaf Rake,4,1\n0042,Unkrauthacke,60,1\n12345678901234,Pflanzschaufel,3,1\n";

fn shop_with_result() -> Shop {
    let shop = Shop::with_catalog(CATALOG);
    shop.write("feed.csv", FEED).ok("match feed.csv --supplier Acme --out result.csv");
    shop
}

fn type_into(shop: &Shop, cells: &[(usize, &str, &str)]) {
    let mut rows = table(&shop.read("result.csv"));
    for (row, column, text) in cells {
        rows[*row].insert((*column).to_owned(), (*text).to_owned());
    }
    shop.write_table("result.csv", &rows);
}

const STORE: &str = "decide --supplier Acme --from result.csv";

#[test]
fn a_sheet_overrules_no_later_decision() {
    for later in ["--reject RAKE", "--accept HOE", "--ignore"] {
        let shop = shop_with_result();
        type_into(&shop, &[(0, "decision", "accept")]);
        shop.ok(&format!("decide --supplier Acme R {later}"));
        shop.refuses(STORE, "row 2: the row has a decision that the table does not show");
    }
}

#[test]
fn a_sheet_changes_the_decision_that_it_shows_and_repeats_none_that_was_undone() {
    let shop = shop_with_result();
    shop.ok("approve --supplier Acme --yes");
    shop.ok("match feed.csv --supplier Acme --out result.csv");
    shop.ok("undo");
    shop.ok(STORE);
    assert_eq!(shop.mapping("R"), "matched RAKE false");
    shop.ok("approve --supplier Acme --yes");
    type_into(&shop, &[(0, "decision", "HOE")]);
    shop.ok(STORE);
    assert_eq!(shop.mapping("R"), "matched HOE true");
}

#[test]
fn a_sheet_confirms_the_item_that_it_shows_wherever_that_is_now() {
    let shop = shop_with_result();
    type_into(&shop, &[(0, "decision", "accept")]);
    shop.write("catalog.csv", CATALOG.replace("1,RAKE,Verdo Leaf Rake", "1,RAKE,Verdo Wheelbarrow"))
        .ok("index catalog.csv");
    shop.refuses(STORE, "has changed or left the catalog");
    shop.write("catalog.csv", CATALOG.replace("1,RAKE", "9,RAKE").replace("2,HOE", "1,HOE")).ok("index catalog.csv");
    shop.ok(STORE);
    assert_eq!(shop.mapping("R"), "matched RAKE true");
}

#[test]
fn a_typed_sku_is_never_taken_for_an_id() {
    let shop = shop_with_result();
    type_into(&shop, &[(1, "decision", "1")]);
    shop.refuses(STORE, "no item has the SKU \"1\"");
    type_into(&shop, &[(1, "decision", "2")]);
    shop.ok(STORE);
    assert_eq!(columns(&shop.rows("export offers"), &["catalog_name"]), ["Verdo Hand Trowel"]);
}

#[test]
fn keys_that_a_spreadsheet_damaged_are_recovered_or_refused() {
    let shop = shop_with_result();
    type_into(&shop, &[(1, "key", "42"), (1, "decision", "HOE"), (2, "key", "1.23457E+13"), (2, "decision", "ignore")]);
    shop.ok(STORE);
    assert_eq!([shop.mapping("0042"), shop.mapping("12345678901234")], ["matched HOE true", "ignored  true"]);
    shop.write("old.csv", "supplier_sku,catalog_sku\n1.23457E+13,RAKE\n")
        .refuses("decide --supplier Acme --from old.csv", "damaged");
}

#[test]
fn a_typed_pack_is_stored_or_refused() {
    let shop = shop_with_result();
    type_into(&shop, &[(0, "pack", "4"), (1, "pack", "6")]);
    shop.refuses(STORE, "row 3: it has a pack, but no decision");
    type_into(&shop, &[(1, "decision", "new")]);
    shop.refuses(STORE, "row 3: it has a pack, but accepts no item");
    type_into(&shop, &[(1, "decision", "HOE")]);
    shop.ok(STORE);
    assert_eq!(columns(&shop.rows("export offers"), &["key", "pack"]), ["R 4", "0042 6"]);
}

#[test]
fn a_result_is_not_overwritten_until_its_decisions_are_stored() {
    let shop = shop_with_result();
    type_into(&shop, &[(1, "decision", "HOE")]);
    for command in ["match feed.csv --supplier Acme", "match feed.csv", "export offers"] {
        shop.refuses(&format!("{command} --out result.csv"), "decisions that are not stored yet");
    }
    shop.ok(STORE);
    shop.ok("match feed.csv --supplier Acme --out result.csv");
}

#[test]
fn exported_mappings_carry_over_to_another_store() {
    let shop = shop_with_result();
    shop.ok("decide --supplier Acme 0042 --accept HOE --pack 6");
    shop.ok("export mappings --out mappings.xlsx");
    shop.ok("match feed.csv --supplier Acme --db other.db");
    shop.ok("decide --supplier Acme --from mappings.xlsx --db other.db");
    assert_eq!(columns(&shop.rows("export offers --db other.db"), &["key", "catalog_sku", "pack"]), ["0042 HOE 6"]);
}

#[test]
fn a_workbook_offers_the_decisions_in_a_list() {
    let shop = shop_with_result();
    shop.ok("match feed.csv --out result.xlsx");
    let mut workbook = zip::ZipArchive::new(std::fs::File::open(shop.path("result.xlsx")).unwrap()).unwrap();
    let sheet = std::io::read_to_string(workbook.by_name("xl/worksheets/sheet1.xml").unwrap()).unwrap();
    assert!(sheet.contains(r#"sqref="P2:P4"><formula1>"accept,reject,new,ignore""#), "{sheet}");
}

#[test]
fn an_edited_suggestion_is_refused_and_not_dropped() {
    for edit in [(0, "suggested_pack", "6"), (0, "suggested_sku", "HOE")] {
        let shop = shop_with_result();
        type_into(&shop, &[(0, "decision", "accept"), edit]);
        shop.refuses(STORE, "a suggestion was edited");
    }
}
