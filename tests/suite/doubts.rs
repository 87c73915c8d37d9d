//! A file that may not mean what it seems to is in doubt, until a person clears that or a later file disproves it.

use crate::shop::{Shop, columns, table};
use serde_json::Value;

const PARTS: [&str; 8] = [
    "Arden Chain Whip",
    "Bolto Spoke Key",
    "Corsa Tyre Lever",
    "Duna Floor Pump",
    "Eskel Bar Tape",
    "Fyrn Saddle Bag",
    "Gravo Bottle Cage",
    "Halm Brake Pads",
];

/// A list of the parts. The last of `cells` stands for all further rows, and "-" leaves a row out.
pub fn list(header: &str, cells: &[&str]) -> String {
    let row = |at: usize| (at, cells[at.min(cells.len() - 1)]);
    let rows = (0..PARTS.len()).map(row).filter(|(_, cells)| *cells != "-");
    rows.fold(format!("Article,Description,{header}\n"), |text, (at, cells)| {
        format!("{text}V{at},{},{cells}\n", PARTS[at])
    })
}

/// A shop that sells the parts at twice their cost of 8, with Velo's first list confirmed.
pub fn shop(velo: &str, first: &str) -> Shop {
    let items = PARTS.iter().zip(0..).map(|(name, at)| format!("P{at},{name},16,8,4\n"));
    let shop = Shop::with_catalog(&format!("sku,name,price,cost,stock\n{}", items.collect::<String>()));
    shop.write("skumatch.toml", settings(velo)).sends("velo-0.csv", 10, first).ok("approve --supplier Velo --yes");
    shop
}

pub fn settings(velo: &str) -> String {
    format!(
        "[shop]\ncurrency = 'EUR'\n[rates]\nGBP = 2\n[pricing]\nmarkup = 100\ntax = 0\nmax_change = 90\n\
         [stock]\nupdate = true\n[suppliers.Velo]\nlist = 'velo-*.csv'\n{velo}\n"
    )
}

impl Shop {
    pub fn sends(&self, file: &str, age: i64, content: &str) -> &Shop {
        self.write(file, content).set_age(file, age).ok("run --out out");
        self
    }

    /// The kinds of the doubts about Velo.
    fn doubts(&self) -> Vec<String> {
        let status: Value = serde_json::from_str(&self.ok("status --supplier Velo --json")).unwrap();
        let kind = |doubt: &Value| match doubt["cause"].as_object().and_then(|cause| cause.iter().next()) {
            Some((_, details)) if details["term"].is_string() => details["term"].as_str().unwrap().to_owned(),
            Some((kind, _)) => kind.clone(),
            None => doubt["cause"].as_str().unwrap().to_owned(),
        };
        status[0]["doubts"].as_array().unwrap().iter().map(kind).collect()
    }

    /// What a fresh update writes, as "SKU fields".
    fn writes(&self) -> Vec<String> {
        self.set_age("catalog.csv", -1).ok("update --out out");
        let mut lines = table(&self.read("out/plan.csv"));
        lines.retain(|line| !line["written"].is_empty());
        columns(&lines, &["catalog_sku", "written"])
    }
}

const NONE: [&str; 0] = [];

#[test]
fn a_term_that_changes_its_meaning_holds_the_prices() {
    let plain = ("Net cost,Stock", "8,4");
    for (term, before, after) in [
        ("cost", ("List price,Dealer price,Stock", "11,8,4"), ("List price,Group C,Stock", "11,8,4")),
        ("cost", plain, ("Spring,Stock", "9,4")),
        ("discount", ("Price,Rabatt %,Stock", "10,20,4"), ("Price,Stock", "10,4")),
        ("currency", ("Cost,Currency,Stock", "4,GBP,4"), ("Cost,Stock", "4,4")),
        ("currency", ("Cost,Currency,Stock", "4,GBP,4"), ("Cost,Currency,Stock", "4,EUR,4")),
        ("discount", ("Price,Discount %,Stock", "10,20,4"), ("Price,Discount %,Stock", "10,0,4")),
        (
            "dates",
            ("Cost,Promo price,Promo end,Stock", "8,6,2019-05-31,4"),
            ("Cost,Promo price,Lasts,Stock", "8,6,2019-05-31,4"),
        ),
        ("promotion", ("Cost,Promo price,Stock", "9,8,4"), ("Cost,Spring deal,Stock", "9,8,4")),
        ("min_price", ("Cost,MAP,Stock", "8,16,4"), ("Cost,Floor,Stock", "8,16,4")),
        ("other_amount", ("Price,Net price,Stock", "9,8,4"), ("Price,Net price,Stock", "9,,4")),
        ("larger_orders", ("Cost,Min qty,Stock", "8,1,4"), ("Cost,Min qty,Stock", "7,100,4")),
        ("unit", ("Cost,Unit,Stock", "16,Box of 2,2"), ("Cost,Stock", "16,2")),
    ] {
        let shop = shop("", &list(before.0, &[before.1]));
        assert_eq!(shop.writes(), NONE, "{before:?}");
        let odd = list(after.0, &[after.1]);
        assert_eq!(shop.sends("velo-1.csv", 8, &odd).doubts(), [term], "{after:?}");
        assert!(shop.writes().iter().all(|line| !line.contains("price")), "{after:?}");
        // A second odd file does not vouch for the first, and the old form disproves both.
        assert_eq!(shop.sends("velo-2.csv", 6, &format!("{odd}\n")).doubts(), [term], "{after:?}");
        shop.expect(3, "run --exit-code --out out");
        assert_eq!(shop.sends("velo-3.csv", 4, &list(before.0, &[before.1])).doubts(), NONE);
    }
}

#[test]
fn a_list_that_drops_its_cost_column_is_no_stock_file() {
    let shop = shop("", &list("Cost,Stock", &["8,4"]));
    assert_eq!(shop.sends("velo-1.csv", 8, &list("Stock", &["4"])).doubts(), ["cost"]);
    shop.ok("undo --supplier Velo --list");
    assert_eq!(shop.sends("velo-2.csv", 6, "Article,Stock\nV0,3\nV1,4\n").doubts(), NONE);
}

#[test]
fn a_change_of_form_alone_raises_nothing() {
    let shop = shop("", &list("Cost,Stock", &["8,4"]));
    for (age, header, cells) in
        [(8, "Stock,Remarks,Cost", "4,new box,8.40"), (6, "Einkaufspreis,Bestand", "8.80,4"), (4, "COST,QTY", "8.80,4")]
    {
        assert_eq!(shop.sends(&format!("velo-{age}.csv"), age, &list(header, &[cells])).doubts(), NONE, "{header}");
        assert_eq!(shop.writes().len(), PARTS.len());
    }
}

#[test]
fn the_column_that_the_message_names_clears_the_doubt() {
    let shop = shop("", &list("List price,Dealer price,Stock", &["11,8,4"]));
    shop.sends("velo-1.csv", 8, &list("List price,Group C,Stock", &["11,8.50,4"]));
    assert!(shop.ok("status").contains("--column \"cost=Group C\""));
    shop.ok("match velo-1.csv --supplier Velo --column 'cost=Group C'");
    assert_eq!((shop.doubts(), shop.rows("export offers")[0]["unit_cost"].as_str()), (vec![], "8.50"));
}

#[test]
fn a_great_loss_waits_for_trust_which_can_be_undone() {
    for (kind, cells, lost) in [("vanished", &["-", "-", "-", "8,4"][..], 3), ("sold_out", &["8,4", "8,0"], 7)] {
        let shop = shop("", &list("Cost,Stock", &["8,4"]));
        assert_eq!(shop.sends("velo-1.csv", 8, &list("Cost,Stock", cells)).doubts(), [kind]);
        assert_eq!(
            shop.sends(
                "velo-2.csv",
                6,
                &list("Stock,Cost", &swapped(cells).iter().map(String::as_str).collect::<Vec<_>>())
            )
            .doubts(),
            [kind]
        );
        assert_eq!(shop.writes(), NONE);
        shop.ok("trust --supplier Velo");
        assert_eq!((shop.doubts(), shop.writes().len()), (vec![], lost));
        shop.ok("undo");
        assert_eq!((shop.doubts(), shop.writes()), (vec![kind.to_owned()], vec![]));
    }
}

fn swapped(cells: &[&str]) -> Vec<String> {
    cells.iter().map(|cells| cells.rsplit(',').collect::<Vec<_>>().join(",")).collect()
}

#[test]
fn rows_that_leave_the_stock_file_together_are_in_doubt() {
    let counts = |rows: usize| (0..rows).fold("Article,Stock\n".to_owned(), |text, at| format!("{text}V{at},4\n"));
    let shop = shop("", &list("Cost", &["8"]));
    shop.write("skumatch.toml", settings("stock = 'counts-*.csv'")).sends("counts-1.csv", 8, &counts(8));
    assert_eq!(
        (shop.sends("counts-2.csv", 6, &counts(3)).doubts(), shop.writes()),
        (vec!["sold_out".to_owned()], vec![])
    );
    assert_eq!(
        (shop.sends("counts-3.csv", 4, &counts(7)).doubts(), shop.writes()),
        (vec![], vec!["P7 stock".to_owned()])
    );
}

#[test]
fn a_file_that_breaks_off_counts_neither_for_its_last_row_nor_for_those_after_it() {
    let shop = shop("", &list("Cost,Stock", &["8,4"]));
    let whole = list("Cost,Stock", &["8,3", "8,4", "8,4", "8,4", "8,4", "8,4", "10.50,4", "-"]);
    assert_eq!(shop.sends("velo-1.csv", 8, whole.strip_suffix("0.50,4\n").unwrap()).doubts(), ["cut_off"]);
    assert_eq!(shop.writes(), ["P0 stock"]);
    let export = shop.read("catalog.csv");
    shop.write("catalog.csv", export.strip_suffix("6,8,4\n").unwrap()).refuses("run", "breaks off");
}

#[test]
fn a_file_may_break_off_inside_its_last_cell() {
    let (first, next) = (list("Stock,Cost", &["4,8"]), list("Stock,Cost", &["4,8.95"]));
    let cut = next.strip_suffix("5\n").unwrap();
    assert_eq!(shop("", &first).sends("velo-1.csv", 8, cut).doubts(), ["cut_off"]);
    assert!(shop("", &first).sends("velo-1.csv", 8, first.trim_end()).doubts().is_empty());
    assert!(shop("", first.trim_end()).sends("velo-1.csv", 8, next.trim_end()).doubts().is_empty());
}

#[test]
fn two_costs_for_one_sku_wait_for_a_person() {
    let shop = shop("", &format!("{}V0,{},6,4\n", list("Cost,Stock", &["9,4", "8,4"]), PARTS[0]));
    assert_eq!((shop.doubts(), shop.writes()), (vec!["several_costs".to_owned()], vec![]));
}

#[test]
fn a_supplier_is_not_read_without_its_settings_and_can_be_retired() {
    let shop = shop("discount = 20", &list("Price,Stock", &["10,4"]));
    shop.write("skumatch.toml", settings("").split("[suppliers").next().unwrap());
    assert_eq!((shop.doubts(), shop.writes()), (vec!["settings_gone".to_owned()], vec![]));
    shop.ok("retire --supplier Velo");
    shop.ok("status --exit-code");
    assert!(shop.writes().iter().all(|line| line.ends_with(" stock")));
    shop.ok("undo");
    assert_eq!(shop.write("skumatch.toml", settings("discount = 20")).writes(), NONE);
}

#[test]
fn a_failed_file_holds_only_the_items_that_its_supplier_was_chosen_for() {
    let shop = shop("", &list("Cost,Stock", &["8,4"]));
    shop.write("other.csv", list("Cost,Stock", &["7,4", "9,4"])).ok("match other.csv --supplier Rota");
    shop.ok("approve --supplier Rota --yes");
    shop.write("velo-1.csv", "Article,\"Cost\nV0,1\n").expect(1, "run --out out");
    assert!(shop.expect(3, "status --supplier Velo --exit-code").0.contains("could not be recorded"));
    assert_eq!(shop.writes().iter().map(|line| &line[..2]).collect::<Vec<_>>(), ["P0"]);
}

#[test]
fn a_file_of_changes_is_held_where_its_discount_is_unclear() {
    let first = list("Price,Discount %,Stock", &["16,50,4"]);
    for (price, doubts) in [("17", &[][..]), ("8.20", &["discount"])] {
        let shop = shop("partial = true", &first);
        assert_eq!(shop.sends("velo-1.csv", 8, &format!("Article,Price\nV0,{price}\n")).doubts(), doubts);
        assert_eq!(shop.writes().len(), 1 - doubts.len());
    }
}

#[test]
fn a_dearer_supplier_does_not_step_in_for_rows_whose_absence_is_in_doubt() {
    let shop = shop("", &list("Cost,Stock", &["8,4"]));
    shop.write("other.csv", list("Cost,Stock", &["9,6"])).ok("match other.csv --supplier Rota");
    shop.ok("approve --supplier Rota --yes");
    assert_eq!(shop.sends("velo-1.csv", 8, &list("Cost,Stock", &["-", "-", "-", "8,4"])).writes(), NONE);
    shop.ok("trust --supplier Velo");
    assert_eq!(shop.writes().len(), 3);
}

#[test]
fn a_lost_status_or_warehouse_holds_the_stock() {
    let shop = shop("", &list("Cost,Status,Stock", &["8,EOL,4", "8,Active,4"]));
    assert_eq!(shop.sends("velo-1.csv", 8, &list("Cost,Col Z,Stock", &["8,EOL,4", "8,Active,4"])).doubts(), ["status"]);
    let counts = |header: &str| {
        (0..16).fold(format!("Article,{header},Stock\n"), |text, at| format!("{text}V{},W{},2\n", at % 8, at / 8))
    };
    let shop = self::shop("", &list("Cost", &["8"]));
    shop.write("skumatch.toml", settings("stock = 'counts-*.csv'")).sends("counts-1.csv", 8, &counts("Warehouse"));
    let cut = counts("Warehouse").split("W1,2\nV3").next().unwrap().to_owned() + "W";
    assert_eq!((shop.sends("counts-2.csv", 6, &cut).doubts(), shop.writes()), (vec!["cut_off".to_owned()], vec![]));
    assert_eq!(
        (shop.sends("counts-3.csv", 4, &counts("Plant 7")).doubts(), shop.writes()),
        (vec!["warehouse".to_owned()], vec![])
    );
}

#[test]
fn a_file_of_changes_counts_only_for_what_it_says() {
    let first = list(
        "Price (GBP),Discount %,Stock",
        &["8,50,4", "8,50,4", "8,50,4", "8,50,4", "8,50,4", "8,50,4", "8,50,4", "-"],
    );
    for (changes, doubts, offer) in [
        ("Article,Min qty,Price\nV0,100,7\n", &[][..], "V0 8"),
        ("Article,Price,Valid from\nV0,10,2090-01-01\n", &[], "V0 8"),
        ("Article,Discount %,Stock\nV0,40,4\n", &[], "V0 9.6"),
        ("Article,Warehouse,Stock\nV0,North,0\n", &["some_warehouses"], "V0 8"),
        ("Article,Description,Price,Discount %\nV7,Halm Brake Pads,8,50\n", &[], "V7 8"),
        ("Article,Description,Price\nV7,Halm Brake Pads,8\n", &["discount"], "V7 16"),
    ] {
        let shop = shop("partial = true", &first);
        assert_eq!(shop.sends("velo-1.csv", 8, changes).doubts(), doubts, "{changes}");
        shop.ok("approve --supplier Velo --yes");
        let plain = |row: &crate::shop::Row| format!("{} {}", row["key"], row["unit_cost"].parse::<f64>().unwrap());
        let offers: Vec<String> = shop.rows("export offers").iter().map(plain).collect();
        assert!(offers.contains(&offer.to_owned()), "{changes} {offers:?}");
    }
}

#[test]
fn a_line_that_stands_twice_is_one_row() {
    let (shop, whole) = (shop("", &list("Cost,Stock", &["8,4"])), list("Cost,Stock", &["8,4"]));
    shop.sends("velo-1.csv", 8, &format!("{whole}V0,{},8,4\n", PARTS[0])).ok("run --exit-code");
}
