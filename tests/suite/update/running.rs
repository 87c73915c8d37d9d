//! `run`, and what becomes of the folders that updates go to.

use super::{ACME, CATALOG, SETTINGS};
use crate::shop::{Shop, columns};

const GLOBEX: &str = "sku,name,ean,cost\nG1,Zeltstange,7649988000379,9.00\nG2,Shop Gift Voucher,,12.00\n";

fn shop() -> Shop {
    let shop = Shop::new();
    let catalog = CATALOG
        .replace('\n', ",\n")
        .replace("stock,", "stock,barcode")
        .replace("10.00,5,\nSTOVE", "10.00,5,7649988000379\nSTOVE");
    let suppliers = "[suppliers.Acme]\nlist = 'inbox/acme-*.csv'\n[suppliers.Globex]\nlist = 'inbox/globex.csv'\nstock = 'inbox/stock-*.csv'\nconfirm_barcodes = true\n";
    shop.write("skumatch.toml", format!("[shop]\ncatalog = 'catalog.csv'\n{SETTINGS}{suppliers}"))
        .write("catalog.csv", catalog)
        .write("inbox/acme-1.csv", ACME)
        .write("inbox/globex.csv", GLOBEX)
        .write("inbox/stock-1.csv", "sku,stock\nG1,7\nG2,1\n");
    for file in ["catalog.csv", "inbox/acme-1.csv", "inbox/stock-1.csv"] {
        shop.set_age(file, 2);
    }
    shop
}

fn dated_folders(shop: &Shop) -> Vec<String> {
    let mut names: Vec<String> = shop
        .path("updates")
        .read_dir()
        .into_iter()
        .flatten()
        .map(|entry| entry.unwrap().file_name().into_string().unwrap())
        .collect();
    names.sort();
    names
}

#[test]
fn a_run_does_the_week_and_a_second_one_changes_nothing() {
    let shop = shop();
    shop.expect(3, "run --exit-code");
    let (folders, history) = (dated_folders(&shop), shop.rows("history"));
    assert_eq!(
        columns(&shop.rows_of(&format!("updates/{}/update-stock.csv", folders[0])), &["sku", "stock"]),
        ["POLE 7"]
    );
    assert_eq!(columns(&history, &["by", "summary"]), ["confirm_barcodes approved matches: 1"]);
    assert!(shop.ok("run").contains("Nothing is new"));
    assert_eq!((dated_folders(&shop), shop.rows("history")), (folders, history));
}

#[test]
fn a_barcode_match_that_a_person_took_back_is_not_confirmed_again() {
    let shop = shop();
    for command in ["run", "undo", "run"] {
        shop.ok(command);
    }
    assert_eq!(shop.mapping("G1"), "matched POLE false");
}

#[test]
fn a_bad_file_holds_its_suppliers_chosen_offers_and_stops_no_other() {
    let shop = shop();
    shop.ok("run");
    shop.ok("approve --supplier Acme --yes");
    shop.write("inbox/acme-2.csv", ACME.replace("8.00", "9.00").replace("10.00", "9.50"))
        .write("inbox/stock-2.csv", "sku,\"stock\nG1,0\n");
    assert!(shop.expect(1, "run --out out").1.contains("Globex's chosen offers are held. inbox/stock-2.csv"));
    assert_eq!(
        (shop.written(), shop.held("POLE").as_str()),
        ([vec!["POT 18.00".to_owned()], vec![]], "Globex's newest file could not be recorded")
    );
    shop.ok("update --out out");
    assert_eq!(shop.held("POLE"), "Globex's newest file could not be recorded");
}

#[test]
fn a_list_that_was_taken_back_is_not_recorded_again() {
    let shop = shop();
    shop.ok("run");
    shop.ok("approve --supplier Acme --yes");
    shop.write("inbox/acme-2.csv", ACME.replace("8.00", "9.00")).ok("run");
    shop.ok("undo --supplier Acme --list");
    shop.ok("run");
    assert_eq!(shop.rows("export offers --supplier Acme")[3]["unit_cost"], "8.00");
}

#[test]
fn every_file_of_changes_counts() {
    let shop = shop();
    shop.write("skumatch.toml", shop.read("skumatch.toml").replace("acme-*.csv'", "acme-*.csv'\npartial = true"))
        .ok("run");
    shop.ok("approve --supplier Acme --yes");
    shop.write("inbox/acme-2.csv", "sku,name,cost,stock\n4,Ember Billy Pot,9.00,5\n").set_age("inbox/acme-2.csv", 1);
    shop.write("inbox/acme-3.csv", "sku,name,cost,stock\n5,Fell Map Case,5.50,5\n").ok("run --out out");
    assert_eq!(shop.written()[0], ["POLE 18.00", "POT 18.00", "MAP 11.00"]);
}

#[test]
fn a_later_run_moves_a_rollback_and_never_destroys_it() {
    let shop = shop();
    shop.write("out/notes.txt", "mine").ok("run --out out");
    let rollback = shop.read("out/rollback-stock.csv");
    shop.write("skumatch.toml", shop.read("skumatch.toml").replace("update = true", ""))
        .ok("run --out out --plan xlsx");
    assert_eq!(shop.read(&format!("updates/{}/rollback-stock.csv", dated_folders(&shop)[0])), rollback);
    let left = ["notes.txt", "plan.xlsx", "plan.csv", "update-stock.csv", "rollback-stock.csv"]
        .map(|name| shop.path("out").join(name).exists());
    assert_eq!(left, [true, true, false, false, false]);
}

#[test]
fn a_project_is_found_by_its_settings_from_anywhere() {
    let (shop, elsewhere) = (shop(), Shop::new());
    elsewhere.ok(&format!("run --config '{}'", shop.path("skumatch.toml").display()));
    assert_eq!((dated_folders(&shop).len(), elsewhere.path("").read_dir().unwrap().count()), (1, 0));
    elsewhere.refuses("run", "skumatch init");
}
