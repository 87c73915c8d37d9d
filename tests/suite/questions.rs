//! Asking less: what other suppliers lend, old mappings, the queue by item, and approval by a spot check.

use crate::shop::{Shop, columns};
use serde_json::Value;
use std::{io::Write, process::Stdio};

const BARCODE: &str = "4006381333931";

fn shop_with_a_lender() -> Shop {
    let shop = Shop::with_catalog("sku,name\nKET,Nordvik Electric Kettle\nMUG,Tora Stoneware Mug\n");
    shop.list(&format!("sku,name,ean\nA1,Nordvik Electric Kettle,{BARCODE}\n"));
    shop.ok("approve --supplier Acme --yes");
    shop
}

#[test]
fn a_lent_barcode_proposes_until_its_decision_is_undone_or_overruled() {
    for change in ["undo --supplier Acme", "decide --supplier Acme A1 --ignore"] {
        let shop = shop_with_a_lender();
        shop.write("skumatch.toml", "[suppliers.Globex]\nconfirm_barcodes = true\n");
        shop.verdicts(&format!("sku,name,ean\nG1,Wasserkocher,{BARCODE}\n"), "--supplier Globex");
        assert_eq!(shop.mapping("G1"), "matched KET false");
        shop.ok("status");
        shop.ok(change);
        assert!(shop.ok("status --supplier Globex").contains("0 to approve"), "{change}");
        assert!(!shop.mapping("G1").starts_with("matched"), "{change}");
    }
}

#[test]
fn the_queue_learns_what_was_lent_after_its_list_came() {
    let shop = shop_with_a_lender();
    shop.ok("undo");
    shop.verdicts(&format!("sku,name,ean\nG1,Wasserkocher,{BARCODE}\n"), "--supplier Globex");
    shop.ok("approve --supplier Acme --yes");
    shop.ok("queue --supplier Globex");
    assert_eq!(shop.mapping("G1"), "matched KET false");
}

#[test]
fn an_old_mapping_holds_for_its_row_as_it_is_and_no_other() {
    let shop = Shop::with_catalog("sku,name\nOIL,Sierra Olive Oil 1 L\n");
    shop.list("sku,name\n1,Sierra Oil Pro Kit No. 4\n");
    shop.write("old.csv", "supplier_sku,catalog_sku\n1,OIL\n").ok("decide --supplier Acme --from old.csv");
    assert_eq!(shop.mapping("1"), "matched OIL true");
    shop.list("sku,name\n1,Sierra Vinegar No. 9\n");
    assert_eq!(shop.mapping("1"), "review  false");
}

#[test]
fn a_result_suggests_a_pack_and_leaves_it_to_a_person() {
    let shop = Shop::with_catalog("sku,name\nSODA,Fizzwell Ginger Soda 330 ml\n");
    shop.write("feed.csv", "sku,name,cost\n1,Fizzwell Ginger Soda 24 x 330 ml,24\n");
    let result = shop.rows("match feed.csv --supplier Acme");
    assert_eq!((&*result[0]["pack"], &*result[0]["suggested_pack"]), ("", "24"));
}

#[test]
fn the_queue_by_item_has_the_unsupplied_items_with_rows_of_all_suppliers() {
    let shop = shop_with_a_lender();
    shop.verdicts("sku,name\nG1,Tora Stoneware Mug\nG2,Nordvik Electric Kettle\n", "--supplier Globex");
    shop.verdicts("sku,name\nI1,Tora mug stoneware\n", "--supplier Initech");
    let questions: Vec<Value> =
        shop.ok("queue --by-item").lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let mut keys: Vec<_> =
        questions[0]["rows"].as_array().unwrap().iter().map(|row| row["key"].as_str().unwrap()).collect();
    keys.sort_unstable();
    assert_eq!((questions.len(), questions[0]["item"]["sku"].as_str(), keys), (1, Some("MUG"), vec!["G1", "I1"]));
}

fn shop_with_proposals(count: usize) -> Shop {
    let rows: String = (0..count).map(|at| format!("{at},Lintel Bracket LB{}\n", 1000 + at)).collect();
    let shop = Shop::with_catalog(&format!("sku,name\n{rows}"));
    shop.list(&format!("sku,name\n{}", rows.lines().map(|row| format!("A{row}\n")).collect::<String>()));
    shop
}

/// Returns what it said.
fn answer(shop: &Shop, answers: &str) -> String {
    let mut command = shop.command("approve --supplier Acme --sample");
    let mut running = command.stdin(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    running.stdin.take().unwrap().write_all(answers.as_bytes()).unwrap();
    String::from_utf8(running.wait_with_output().unwrap().stderr).unwrap()
}

fn confirmed(shop: &Shop) -> usize {
    columns(&shop.rows("export mappings"), &["confirmed"]).iter().filter(|flag| *flag == "true").count()
}

#[test]
fn a_clean_sample_confirms_the_batch_that_it_was_drawn_from() {
    let shop = shop_with_proposals(260);
    shop.ok("decide --supplier Acme A7 --ignore");
    assert!(answer(&shop, &"y\n".repeat(25)).contains("35 rows of the sample are not answered"));
    // This row is a proposal again, but was none when the sample was drawn.
    shop.ok("undo --supplier Acme --row A7");
    let said = answer(&shop, &("y\n".repeat(35) + "supported\n"));
    assert!(said.contains("0 of 60 were wrong. That leaves 199, of which 0 are likely wrong (0 to 12)"), "{said}");
    assert_eq!((confirmed(&shop), shop.mapping("A7").as_str()), (259, "matched 7 false"));
}

#[test]
fn a_sample_supports_nothing_that_is_no_surer_than_a_wrong_row() {
    let shop = shop_with_proposals(120);
    let said = answer(&shop, &("n\n".repeat(6) + &"y\n".repeat(54) + "none\n"));
    assert!(said.contains("60, of which 6 are likely wrong") && said.contains("supports none"), "{said}");
    assert_eq!(confirmed(&shop), 54);
    shop.ok("approve --supplier Acme --sample --confirm all");
    assert_eq!(confirmed(&shop), 114);
}
