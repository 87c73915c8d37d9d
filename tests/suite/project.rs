//! What a project remembers, and that nothing of it is lost quietly.

use crate::shop::{Shop, columns};

const CATALOG: &str = "sku,name\nA,Slate Coaster\nB,Cork Trivet\nC,Brass Hook\n";
const FEED: &str = "sku,name,cost,stock\n1,Slate Coaster,2,5\n2,Cork Trivet,3,6\n3,Brass Hook,1,7\n";

fn confirmed_shop() -> Shop {
    let shop = Shop::with_catalog(CATALOG);
    shop.list(FEED);
    shop.ok("approve --supplier Acme --yes");
    shop
}

fn offers(shop: &Shop) -> Vec<String> {
    columns(&shop.rows("export offers"), &["key", "unit_cost", "stock"])
}

#[test]
fn the_catalog_is_read_as_last_time_even_after_the_index_is_deleted() {
    let shop = Shop::new();
    shop.write("export-1.csv", "sku,name,Webtext\nA,n/a 1,Slate Coaster\nB,n/a 2,Cork Trivet\n")
        .ok("index export-1.csv --column name=Webtext");
    shop.write("export-2.csv", shop.read("export-1.csv") + "C,n/a 3,Brass Hook\n").ok("index export-2.csv");
    shop.list(FEED);
    std::fs::remove_dir_all(shop.path("index")).unwrap();
    assert_eq!(shop.verdicts("name\nBrass Hook\n", ""), ["matched C"]);
}

#[test]
fn any_damage_to_the_index_is_found_and_mended() {
    fn files(folder: &std::path::Path) -> Vec<std::path::PathBuf> {
        let entries = folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
        let mut all: Vec<_> = entries.flat_map(|path| if path.is_dir() { files(&path) } else { vec![path] }).collect();
        all.retain(|file| file.metadata().unwrap().len() > 0);
        all.sort_by_key(|file| {
            (
                file.extension().map(ToOwned::to_owned),
                file.parent().unwrap().ends_with("keys"),
                file.file_name().unwrap().to_owned(),
            )
        });
        all
    }
    let shop = confirmed_shop();
    for nth in 0..files(&shop.path("index")).len() {
        let file = files(&shop.path("index")).swap_remove(nth);
        let mut content = std::fs::read(&file).unwrap();
        content[0] ^= 0x55;
        std::fs::write(&file, content).unwrap();
        let (found, notes) = shop.expect(0, "search cork trivet");
        assert!(found.starts_with("matched") && notes.contains("built again"), "{}: {notes}", file.display());
    }
}

#[test]
fn another_shops_catalog_is_called_that() {
    let shop = confirmed_shop();
    shop.write("other.csv", "sku,name\nA,Kayak Paddle\nB,Dry Bag\nZ,Spray Deck\n").ok("index other.csv --index other");
    assert!(shop.expect(0, "status --index other").1.contains("may be another shop's"));
    assert!(shop.rows("export offers --index other").is_empty());
    assert!(!shop.expect(0, "status").1.contains("another shop"));
}

#[test]
fn a_remembered_column_outlasts_another_and_no_other_amount_stands_in_for_it() {
    let shop = Shop::with_catalog(CATALOG);
    shop.write("feed.csv", "sku,name,price,Gold,Depot\n1,Slate Coaster,9,4,3\n")
        .ok("match feed.csv --supplier Acme --column cost=Gold --column stock=Depot");
    shop.ok("approve --supplier Acme --yes");
    shop.list("sku,name,price,Gold,stock\n1,Slate Coaster,9,5,8\n");
    assert_eq!(offers(&shop), ["1 5 8"]);
    shop.write("feed.csv", "sku,name,price,Platinum\n1,Slate Coaster,9,4\n")
        .refuses("match feed.csv --supplier Acme", "\"Gold\" that held the cost before is gone");
}

#[test]
fn no_output_replaces_an_input_the_catalog_or_the_store_by_any_name() {
    let shop = confirmed_shop();
    std::fs::hard_link(shop.path("catalog.csv"), shop.path("hard.csv")).unwrap();
    std::fs::hard_link(shop.path("skumatch.db"), shop.path("store.csv")).unwrap();
    for command in [
        "export offers --out catalog.csv",
        "match feed.csv --out index/../feed.csv",
        "history --out hard.csv",
        "inspect feed.csv --out store.csv",
        "match feed.csv --supplier Acme --db fresh.csv --out fresh.csv",
    ] {
        shop.refuses(command, "would be overwritten");
    }
    shop.write("import/shopify.csv", CATALOG).ok("index import/shopify.csv");
    shop.refuses("merge feed.csv --out import", "would be overwritten");
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_standard_output_is_a_failure() {
    let shop = confirmed_shop();
    for command in ["status", "export offers", "search hook"] {
        let full = std::fs::File::options().write(true).open("/dev/full").unwrap();
        assert_eq!(shop.command(command).stdout(full).output().unwrap().status.code(), Some(1), "{command}");
    }
}

#[test]
fn an_emptied_or_cut_store_is_reported_and_left_as_it_is() {
    let shop = confirmed_shop();
    let whole = std::fs::read(shop.path("skumatch.db")).unwrap();
    for (length, cause) in [(0, "emptied"), (whole.len() / 2, "backup")] {
        shop.write("skumatch.db", &whole[..length]);
        shop.refuses("status", cause);
        shop.refuses("match feed.csv --supplier Acme", cause);
        assert_eq!(shop.path("skumatch.db").metadata().unwrap().len(), length as u64);
    }
}

#[test]
fn a_suppliers_name_has_one_form_and_a_typo_can_be_taken_back() {
    let shop = Shop::with_catalog(CATALOG);
    shop.write("feed.csv", FEED).ok("match feed.csv --supplier M\u{fc}ller");
    assert!(!shop.expect(0, "match feed.csv --supplier MU\u{308}LLER").1.contains("new supplier"));
    assert!(shop.expect(0, "match feed.csv --supplier M\u{fc}llre").1.contains("one letter from \"M\u{fc}ller\""));
    shop.ok("undo --supplier M\u{fc}llre --list");
    assert_eq!(shop.ok("status").matches("3 rows").count(), 1);
}

#[test]
fn control_characters_from_a_file_reach_no_terminal() {
    let shop = Shop::with_catalog(CATALOG);
    shop.write("feed.csv", "sku,name,price\n\u{1b}[2J,Slate \u{9b}31m Coaster\u{7},\u{1b}]0;x\n");
    for command in
        ["match feed.csv --supplier Acme", "match feed.csv --format jsonl", "inspect feed.csv", "export mappings"]
    {
        let printed = <[String; 2]>::from(shop.expect(0, command)).concat();
        assert!(printed.contains("Coaster") && !printed.contains(['\u{1b}', '\u{9b}', '\u{7}']), "{command}");
    }
}

#[test]
fn what_a_killed_command_staged_is_cleared_by_the_next() {
    let shop = confirmed_shop();
    shop.write(".skumatch-a1B2c3", "half").write(".skumatch-notes.txt", "mine").ok("export offers --out offers.csv");
    assert!(!shop.path(".skumatch-a1B2c3").exists() && shop.path(".skumatch-notes.txt").exists());
}

#[test]
fn a_list_that_was_recorded_by_mistake_is_taken_back() {
    let shop = confirmed_shop();
    shop.list(&FEED.replace(",2,5", ",4,5"));
    shop.list(&FEED.replace(",2,5", ",9,5"));
    shop.ok("undo --supplier Acme --list");
    assert_eq!(offers(&shop)[0], "1 4 5");
    assert_eq!(shop.rows("history")[0]["summary"], "took back the list feed.csv");
    shop.ok("undo --supplier Acme --list");
    assert_eq!(offers(&shop)[0], "1 2 5");
}

#[test]
fn a_list_of_changes_or_of_stock_leaves_the_rest() {
    let shop = confirmed_shop();
    let changes = shop
        .write("changes.csv", "sku,name,cost,stock\n2,Cork Trivet,4,1\n4,Tin Cup,2,2\n")
        .rows("match changes.csv --supplier Acme --partial");
    assert_eq!(columns(&changes, &["key", "status"]), ["2 matched", "4 new"]);
    assert_eq!(offers(&shop), ["1 2 5", "2 4 1", "3 1 7"]);
    let stock = shop.write("stock.csv", "sku,stock\n1,0\n2,9\n8,1\n").rows("match stock.csv --supplier Acme");
    assert_eq!(columns(&stock, &["key", "status"]), ["1 matched", "2 matched", "8 incomplete"]);
    assert_eq!(offers(&shop), ["1 2 0", "2 4 9", "3 1 7"]);
    shop.list("sku,cost\n1,2.5\n2,4\n3,1\n");
    assert_eq!(offers(&shop), ["1 2.5 0", "2 4 9", "3 1"]);
    shop.write("stock.csv", "sku,stock\nX,1\n")
        .refuses("match stock.csv --supplier Acme", "none of its rows is in the supplier's list");
}

#[test]
fn a_table_too_long_for_a_workbook_is_refused() {
    use skumatch::Format;
    assert!(Format::Xlsx.check_room(1_048_575).is_ok() && Format::Csv.check_room(1_048_576).is_ok());
    assert!(Format::Xlsx.check_room(1_048_576).unwrap_err().to_string().contains("too many for XLSX"));
}
