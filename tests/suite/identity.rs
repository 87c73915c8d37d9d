//! A decision holds only for the row and the item that the person saw.

use crate::shop::{Shop, columns};

const CATALOG: &str = "sku,name,barcode,price
LAMP,Glowa Desk Lamp,,30
LAMP-X,Glowa Studio Desk Lamp,,45
TAB,Orbit T8 Tablet 64GB,7649988000379,200
CELL,Ampero Coin Cell CR2032,,2
HOOK,Brass Hook,,3
MAT,Coir Door Mat,,12
";

fn shop_with(feed: &str) -> Shop {
    let shop = Shop::with_catalog(CATALOG);
    shop.list(feed);
    shop
}

fn approved(feed: &str) -> Shop {
    let shop = shop_with(feed);
    shop.ok("approve --supplier Acme --yes");
    shop
}

#[test]
fn a_barcode_that_fills_a_column_carries_no_decision_and_blocks_nothing() {
    let list = |names: &[(&str, &str)]| {
        names
            .iter()
            .fold("sku,name,ean\n".to_owned(), |list, (sku, name)| format!("{list}{sku},{name},7649988001116\n"))
    };
    let rows = [
        ("1", "Glowa Desk Lamp"),
        ("2", "Brass Hook"),
        ("3", "Coir Door Mat"),
        ("4", "Tablet Orbit T8 64GB"),
        ("5", "Wicker Basket"),
    ];
    let shop = approved(&list(&[&rows[..], &[("6", "Pallet deposit")]].concat()));
    assert_eq!(shop.mapping("4"), "matched TAB true");
    shop.ok("decide --supplier Acme 6 --ignore");
    shop.list(&list(&[&rows[1..], &[("1", "Cast Iron Wok"), ("7", "Ampero Coin Cell CR2032")]].concat()));
    assert_eq!([shop.mapping("1"), shop.mapping("7")], ["review  false", "matched CELL false"]);
}

#[test]
fn a_barcode_yields_to_a_stated_difference_and_not_to_another_language() {
    let shop = Shop::with_catalog(CATALOG);
    for (name, verdict) in [
        ("Orbit T8 Pro Tablet 64GB", "review"),
        ("Orbit T8 Tablet 64GB renewed", "review"),
        ("Sleeve for Orbit T8 Tablet", "review"),
        ("Tableta táctil Orbit T8 de 64GB", "matched TAB"),
    ] {
        assert_eq!(shop.verdicts(&format!("name,ean\n{name},7649988000379\n"), ""), [verdict], "{name}");
    }
}

#[test]
fn a_reworded_row_is_asked_again_unless_it_only_came_closer_to_its_item() {
    let shop = shop_with("sku,name\nL,Glowa Lamp\n");
    shop.ok("decide --supplier Acme L --accept LAMP");
    for (name, mapping) in [
        ("GLOWA lamp", "matched LAMP true"),
        ("Glowa Desk Lamp", "matched LAMP true"),
        ("Glowa Studio Lamp", "review  false"),
        ("Lamp", "review  false"),
        ("Glowa Lamp", "matched LAMP true"),
    ] {
        shop.list(&format!("sku,name\nL,{name}\n"));
        assert_eq!(shop.mapping("L"), mapping, "{name}");
    }
}

#[test]
fn an_item_that_may_have_become_its_sibling_is_asked_again() {
    let shop = approved("sku,name\nM,Coir Door Mat\n");
    shop.write("catalog.csv", CATALOG.replace("Coir Door Mat", "Coir Door Mat Halfmoon")).ok("index catalog.csv");
    assert_eq!(shop.mapping("M"), "review  false");
    shop.write("catalog.csv", CATALOG.replace("Coir Door Mat", "\"Door mat, coir\"")).ok("index catalog.csv");
    assert_eq!(shop.mapping("M"), "matched MAT true");
}

#[test]
fn an_imported_mapping_learns_its_row_and_is_checked_from_then_on() {
    let shop = Shop::with_catalog(CATALOG);
    shop.write("old.csv", "their sku,our sku\nH,HOOK\nT,TAB\n").ok("decide --supplier Acme --from old.csv");
    shop.list("sku,name\nH,Messinghaken\nT,Orbit T8 Tablet 128GB\n");
    assert_eq!([shop.mapping("H"), shop.mapping("T")], ["matched HOOK true", "review  false"]);
    shop.list("sku,name\nH,Gusseisenpfanne\nT,Orbit T8 Tablet 128GB\n");
    assert_eq!(shop.mapping("H"), "review  false");
}

#[test]
fn a_pack_ends_with_its_wording_its_unit_or_its_cost() {
    let list = |name, unit, cost| format!("sku,name,ean,UOM,Case qty,cost\nC,{name},7649988001482,{unit},20,{cost}\n");
    let shop = shop_with(&list("Ampero CR2032 tray", "CS", 18));
    shop.ok("decide --supplier Acme C --accept CELL --pack 20");
    for (name, unit, cost, mapping) in [
        ("Ampero CR2032 tray", "CS", 20, "matched CELL true"),
        ("Ampero CR2032 blister", "CS", 18, "review  false"),
        ("Ampero CR2032 tray", "EA", 18, "review  false"),
        ("Ampero CR2032 tray", "CS", 1, "review  false"),
    ] {
        shop.list(&list(name, unit, cost));
        assert_eq!(shop.mapping("C"), mapping, "{name} {unit} {cost}");
    }
}

#[test]
fn a_pack_never_passes_to_a_twin() {
    let (tray, single) = ("C,Ampero Coin Cell CR2032,18,1\n", "C,Ampero Coin Cell CR2032,14,1\n");
    let shop = shop_with(&format!("sku,name,cost,stock\n{tray}"));
    shop.ok("decide --supplier Acme C --accept CELL --pack 20");
    shop.list(&format!("sku,name,cost,stock\n{single}{tray}"));
    assert!(shop.rows("export offers").is_empty());
}

#[test]
fn only_a_row_that_is_new_takes_over_from_one_that_vanished_and_it_keeps_that() {
    let shop = shop_with("sku,name\nA,Brass Hook\nB,Brass Hook\nF,Freight\nM,Coir Door Mat\n");
    shop.ok("decide --supplier Acme B --ignore");
    shop.ok("decide --supplier Acme F --ignore");
    for price in [1, 2] {
        shop.list(&format!("sku,name,price\nA,Brass Hook,1\nF2,Freight,{price}\nM,Coir Door Mat,1\n"));
        assert_eq!([shop.mapping("A"), shop.mapping("F2")], ["matched HOOK false", "ignored  true"]);
    }
}

#[test]
fn decisions_follow_a_key_that_a_better_reading_changes() {
    let shop = shop_with("name\nMessinghaken\n");
    shop.ok("decide --supplier Acme messinghaken --accept HOOK");
    shop.list("sku,name\nH-1,Messinghaken\n");
    assert_eq!(shop.mapping("H-1"), "matched HOOK true");
}

#[test]
fn renamed_rows_get_their_items_and_packs_back_at_once() {
    let list =
        |prefix| format!("sku,name,cost,stock\n{prefix}1,Knopfzellen im Tray,18,1\n{prefix}2,Messinghaken,1,1\n");
    let shop = shop_with(&list("A"));
    shop.ok("decide --supplier Acme A1 --accept CELL --pack 20");
    shop.ok("decide --supplier Acme A2 --accept HOOK");
    shop.list(&list("B"));
    assert!(shop.ok("status").contains("2 rows with only a new SKU"));
    shop.ok("approve --supplier Acme --renamed --yes");
    assert_eq!(
        columns(&shop.rows("export offers"), &["key", "catalog_sku", "unit_cost"]),
        ["B1 CELL 0.9", "B2 HOOK 1"]
    );
}

#[test]
fn a_code_that_is_one_items_id_and_anothers_sku_must_say_which() {
    let shop = Shop::with_catalog("id,sku,name\n7,500,Brass Hook\n8,7,Coir Door Mat\n");
    shop.list("sku,name\nX,Fussmatte\n");
    shop.refuses("decide --supplier Acme X --accept 7", "id:8 for \"Coir Door Mat\"");
    shop.ok("decide --supplier Acme X --accept sku:7");
    assert_eq!(shop.mapping("X"), "matched 7 true");
}

#[test]
fn a_mapping_never_passes_to_an_item_that_shared_its_name() {
    let catalog = "sku,name\nOLD,Garden Hose 20 m\nOTHER,Garden Hose 20 m\nCAN,Watering Can\n";
    let shop = Shop::with_catalog(catalog);
    shop.list("sku,name\nR,Garden Hose 20 m\n");
    shop.ok("decide --supplier Acme R --accept OLD");
    shop.write("catalog.csv", catalog.replace("OLD,Garden Hose 20 m\n", "")).ok("index catalog.csv");
    assert_eq!(shop.mapping("R"), "review  false");
}

#[test]
fn another_brand_or_part_number_is_asked_again() {
    let table = |sku: &str, maker: &str| format!("sku,name,brand,mpn\n{sku},Garden Hose 20 m,{maker}\n");
    for (row, item, holds) in [
        ("VERDO GmbH,GH-20", "Verdo,GH20", true),
        ("Aquila,GH20", "Verdo,GH20", false),
        ("Verdo,XT75", "Verdo,GH20", false),
        ("Verdo,GH20", "Aquila,GH20", false),
    ] {
        let shop = Shop::with_catalog(&table("HOSE", "Verdo,GH20"));
        shop.list(&table("R", "Verdo,GH20"));
        shop.ok("approve --supplier Acme --yes");
        shop.write("catalog.csv", table("HOSE", item)).ok("index catalog.csv");
        shop.list(&table("R", row));
        assert_eq!(shop.mapping("R") == "matched HOSE true", holds, "{row} {item}");
    }
}
