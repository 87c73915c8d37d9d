//! From confirmed offers to the shop's files.

mod importers;
mod item_states;
mod lists;
mod pending;
mod random_weeks;
mod rules;
mod running;
mod settings;

use crate::shop::{Row, Shop, columns, table};

const CATALOG: &str = "sku,name,brand,category,price,cost,stock
PEG,Ridge Tent Peg,Ridge,Camping > Tents,2.00,1.00,5
POLE,Ridge Tarp Pole,Ridge,Camping > Tents,20.00,10.00,5
STOVE,Ember Gas Stove,Ember,Camping > Cooking,40.00,20.00,5
POT,Ember Billy Pot,Ember,Camping > Cooking,16.00,8.00,5
MAP,Fell Map Case,Fell,Navigation,10.00,5.00,5
OWN,Shop Gift Voucher,,,25.00,,5
";

const ACME: &str = "sku,name,cost,stock
1,Ridge Tent Peg,1.00,5
2,Ridge Tarp Pole,10.00,5
3,Ember Gas Stove,20.00,5
4,Ember Billy Pot,8.00,5
5,Fell Map Case,5.00,5
";

const SETTINGS: &str = "[pricing]\nmarkup = 100\ntax = 0\n[stock]\nupdate = true\n";

/// A shop that is in step with Acme, whose rows are all confirmed.
fn shop() -> Shop {
    let shop = Shop::with_catalog(CATALOG);
    shop.write("skumatch.toml", SETTINGS).list(ACME);
    shop.ok("approve --supplier Acme --yes");
    shop
}

impl Shop {
    fn rows_of(&self, file: &str) -> Vec<Row> {
        if self.path(file).exists() { table(&self.read(file)) } else { Vec::new() }
    }

    /// Updates from a fresh export, and gives the prices and the stock that are written, as "SKU value".
    fn update(&self) -> [Vec<String>; 2] {
        self.set_age("catalog.csv", -1).ok("update --out out");
        self.written()
    }

    fn written(&self) -> [Vec<String>; 2] {
        let prices = self.rows_of("out/update-prices.csv").into_iter().filter(|row| row.contains_key("price"));
        [
            columns(&prices.collect::<Vec<_>>(), &["sku", "price"]),
            columns(&self.rows_of("out/update-stock.csv"), &["sku", "stock"]),
        ]
    }

    fn held(&self, sku: &str) -> String {
        self.rows_of("out/plan.csv").into_iter().find(|row| row["catalog_sku"] == sku).unwrap().remove("held").unwrap()
    }

    fn second_supplier(&self, list: &str) {
        self.verdicts(list, "--supplier Globex");
        self.ok("approve --supplier Globex --yes");
    }
}

const NOTHING: [[&str; 0]; 2] = [[], []];

#[test]
fn nothing_is_written_until_the_settings_ask_and_a_person_has_confirmed() {
    let shop = Shop::with_catalog(CATALOG);
    shop.write("skumatch.toml", SETTINGS).list(&ACME.replace("10.00,5", "11.00,0"));
    assert_eq!(shop.update(), NOTHING);
    shop.ok("approve --supplier Acme --yes");
    assert_eq!(shop.update(), [vec![], vec!["POLE 0"]]);
    assert_eq!(shop.write("skumatch.toml", "").update(), NOTHING);
    assert_eq!(shop.rows_of("out/plan.csv").len(), 5);
}

#[test]
fn the_cheapest_offer_in_stock_sets_cost_price_and_stock() {
    let shop = shop();
    shop.list(&ACME.replace("8.00,5", "7.00,0").replace("5.00,5", ",9"));
    shop.second_supplier(
        "sku,name,cost,stock\nG2,Ridge Tarp Pole,9.50,2\nG3,Ember Gas Stove,15.00,0\nG4,Ember Billy Pot,9.00,3\n",
    );
    assert_eq!(shop.update(), [vec!["POLE 19.00", "POT 18.00"], vec!["POLE 2", "POT 3", "MAP 9"]]);
    assert_eq!(
        columns(&shop.rows_of("out/rollback-prices.csv"), &["sku", "price", "cost"]),
        ["POLE 20.00 10.00", "POT 16.00 8.00"]
    );
    assert_eq!(shop.held("MAP"), "the offer has no cost");
}

#[test]
fn the_first_rule_that_fits_gives_the_price() {
    let shop = shop();
    shop.list("sku,name,cost,rrp,stock\n1,Ridge Tent Peg,1.00,,5\n2,Ridge Tarp Pole,10.00,,5\n3,Ember Gas Stove,20.00,44.50,5\n4,Ember Billy Pot,8.00,,5\n5,Fell Map Case,5.00,,5\n");
    shop.write(
        "skumatch.toml",
        "[pricing]\nmarkup = 80\ntax = 20\nround = '.95'\n\
         [[pricing.rule]]\ncost_below = 2\nround = 'none'\n\
         [[pricing.rule]]\nbrand = 'EMBER'\nrrp = true\nround = '9'\n\
         [[pricing.rule]]\ncategory = 'tents'\nsupplier = 'acme'\nmargin = 50\ntax = 0\n",
    );
    assert_eq!(shop.update()[0], ["PEG 2.16", "POLE 20.95", "STOVE 49.00", "MAP 10.95"]);
    assert_eq!(shop.held("POT"), "the offer has no recommended price");
}

#[test]
fn a_held_price_waits_for_a_release_of_just_that_price() {
    let shop = shop();
    shop.list(&ACME.replace("10.00,5", "14.00,6"));
    assert_eq!(
        (shop.update(), shop.held("POLE").as_str()),
        ([vec![], vec!["POLE 6".to_owned()]], "the price would move by +40%")
    );
    let summary = shop.expect(3, "update --out out --exit-code").0;
    assert!(summary.starts_with("Margins fell: 1 item\n  POLE Ridge Tarp Pole: from 50% to 30%"), "{summary}");
    shop.refuses("item PEG --release", "no hold");
    shop.ok("item POLE --release");
    assert_eq!(shop.update()[0], ["POLE 28.00"]);
    shop.list(&ACME.replace("10.00,5", "15.00,5"));
    assert_eq!(shop.update(), NOTHING);
    shop.list(&ACME.replace("10.00,5", "14.00,5"));
    shop.ok("undo");
    assert_eq!(shop.update(), NOTHING);
}

#[test]
fn a_cost_above_the_price_is_held_until_a_person_looks() {
    let shop = shop();
    shop.list(&ACME.replace("1.00,5", "2.50,5"));
    assert!(shop.ok("update --out out").contains("Cost above the shop's price: 1 item"));
    assert_eq!(shop.written(), NOTHING);
    shop.ok("item --release --supplier acme");
    assert_eq!(shop.update()[0], ["PEG 5.00"]);
    assert_eq!(shop.rows("export offers")[0]["blocked_by"], "");
}

#[test]
fn a_price_below_cost_or_without_a_rate_is_held() {
    let shop = shop();
    shop.write("skumatch.toml", "[shop]\ncurrency = 'EUR'\n[pricing]\nrrp = true\ntax = 25\n[stock]\nupdate = true\n");
    shop.list(
        "sku,name,cost,rrp,stock\n1,Ridge Tent Peg,1.80,2.10,5\n2,Ridge Tarp Pole,10,21,5\n3,Ember Gas Stove,20,41,5\n",
    );
    shop.second_supplier("sku,name,cost,stock\nG2,Ridge Tarp Pole,9 USD,2\n");
    assert_eq!(shop.update()[0], ["STOVE 41.00"]);
    assert!(shop.held("PEG").contains("below the cost") && shop.held("POLE").contains("Globex's currency has no rate"));
}

#[test]
fn a_pinned_price_stays_and_an_item_left_alone_is_not_touched() {
    let shop = shop();
    shop.list(&ACME.replace("10.00,5", "11.00,6").replace("20.00,5", "21.00,6").replace("8.00,5", "9.00,6"));
    for rule in ["POLE --pin", "STOVE --leave-alone", "POT --pin 15.5"] {
        shop.ok(&format!("item {rule}"));
    }
    assert_eq!(shop.update(), [["POLE 20.00", "POT 15.50"], ["POLE 6", "POT 6"]]);
    assert_eq!(columns(&shop.rows("history")[..1], &["by", "summary"]), ["tester pinned at 15.5 the price of POT"]);
    shop.ok("item POLE STOVE POT --follow");
    assert_eq!(shop.update()[0], ["POLE 22.00", "STOVE 42.00", "POT 18.00"]);
}

#[test]
fn a_row_that_is_gone_sells_out_and_a_doubt_never_does() {
    let without = |rows: &[&str]| {
        ACME.lines().filter(|line| !rows.iter().any(|row| line.starts_with(row))).collect::<Vec<_>>().join("\n")
    };
    for (list, written, held) in [
        (without(&["2,"]), vec!["POLE 0"], ""),
        (without(&["2,", "3,"]), vec![], "a list that is in doubt"),
        (ACME.replace("2,Ridge Tarp Pole,10.00,5", "2B,Ridge Tarp Pole,10.00,0"), vec![], "a new SKU"),
        (ACME.replace("2,Ridge Tarp Pole", "2B,Tarp Poles by Ridge"), vec![], "awaits review"),
        (ACME.replace("Ridge Tarp Pole", "Wicker Basket"), vec![], "has changed"),
    ] {
        let shop = shop();
        shop.list(&list);
        assert_eq!(shop.update(), [vec![], written], "{list}");
        assert!(shop.held("POLE").contains(held), "{}", shop.held("POLE"));
    }
}

#[test]
fn a_doubt_ends_with_a_persons_word() {
    let shop = shop();
    shop.list(&ACME.replace("Ridge Tarp Pole", "Wicker Basket"));
    shop.ok("item POLE --release");
    assert_eq!(shop.update()[1], ["POLE 0"]);
    shop.ok("undo");
    shop.ok("decide --supplier Acme 2 --new");
    assert_eq!(shop.update()[1], ["POLE 0"]);
}

#[test]
fn a_mapping_whose_row_was_never_listed_or_was_wrong_touches_nothing() {
    let shop = shop();
    shop.write("old.csv", "supplier_sku,catalog_sku\nV,OWN\n").ok("decide --supplier Acme --from old.csv");
    shop.ok("decide --supplier Acme 2 --reject POLE");
    shop.list(&ACME.replace("2,Ridge Tarp Pole,10.00,5\n", ""));
    assert_eq!(shop.update(), NOTHING);
}

#[test]
fn an_old_list_or_export_holds_all_that_rests_on_it() {
    let shop = shop();
    shop.write("feed.csv", ACME.replace("10.00,5", "11.00,0").replace("8.00", "9.00"))
        .set_age("feed.csv", 20)
        .ok("match feed.csv --supplier Acme");
    shop.second_supplier("sku,name,cost,stock\nG3,Ember Gas Stove,19.00,5\n");
    assert_eq!(
        (shop.update(), shop.held("POLE").as_str()),
        ([vec!["STOVE 38.00".to_owned()], vec![]], "Acme's list is 20 days old")
    );
    shop.write("skumatch.toml", format!("{SETTINGS}[suppliers.Acme]\nmax_age = 30\n"));
    assert_eq!(shop.update()[1], ["POLE 0"]);
    shop.set_age("catalog.csv", 15).ok("update --out out");
    assert_eq!((shop.written(), shop.held("STOVE").as_str()), ([vec![], vec![]], "the shop's export is 15 days old"));
}
