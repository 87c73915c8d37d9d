//! The settings that shops price and stock by.

use super::{ACME, CATALOG, NOTHING, SETTINGS, shop};
use crate::shop::{Shop, columns};
use skumatch::{Config, Project, update::StockStays};

fn priced(more: &str) -> String {
    SETTINGS.replace("tax = 0\n", &format!("tax = 0\n{more}\n"))
}

impl Shop {
    pub(super) fn note(&self, sku: &str) -> String {
        self.rows_of("out/plan.csv").into_iter().find(|row| row["catalog_sku"] == sku).unwrap().remove("note").unwrap()
    }
}

#[test]
fn freight_an_addition_and_a_minimum_margin_each_show_as_a_step() {
    let shop = shop();
    shop.write(
        "skumatch.toml",
        "[pricing]\nmarkup = 60\nadd = 2\nmin_margin = 45\ntax = 10\nmax_change = 200\n[suppliers.Acme]\nfreight = '5%'\n",
    );
    assert_eq!(shop.update()[0][..3], ["PEG 4.05", "POLE 21.00", "STOVE 42.00"]);
    assert_eq!(
        shop.note("POLE"),
        "cost: 10.00, plus 0.50 for freight; price: the cost plus 60%, plus 2, with 10% tax, raised to a margin of 45%"
    );
}

#[test]
fn small_moves_and_cuts_can_be_left_out() {
    let shop = shop();
    shop.list(&ACME.replace("10.00", "10.10").replace("20.00", "19.00").replace("8.00", "9.00"));
    shop.write("skumatch.toml", priced("min_change = 2\nlower = false"));
    assert_eq!(shop.update()[0], ["POLE 20.00", "STOVE 40.00", "POT 18.00"]);
    assert!(shop.note("POLE").contains("within 2%") && shop.note("STOVE").contains("38.00 would be lower"));
}

#[test]
fn costs_can_be_written_alone() {
    let shop = shop();
    shop.list(&ACME.replace("10.00,5", "11.00,9"));
    shop.write("skumatch.toml", "[costs]\nupdate = true\n").ok("update --out out");
    assert_eq!(shop.read("out/update-prices.csv").lines().collect::<Vec<_>>(), ["sku,cost", "POLE,11.00"]);
}

#[test]
fn a_buffer_comes_off_before_the_preferred_supplier_is_chosen() {
    let shop = shop();
    let stock = "buffer = 2\nmax = 8\nsum = true\n[[stock.rule]]\nbrand = 'Fell'\nupdate = false\n";
    shop.write("skumatch.toml", format!("{SETTINGS}{stock}[suppliers.Globex]\npriority = 1\n"));
    shop.second_supplier(
        "sku,name,cost,stock\nG2,Ridge Tarp Pole,11.00,3\nG3,Ember Gas Stove,21.00,2\nG4,Ember Billy Pot,8.00,90\n",
    );
    shop.ok("item PEG --price-only");
    assert_eq!(shop.update(), [vec!["POLE 22.00"], vec!["POLE 4", "STOVE 3", "POT 8"]]);
    let plan = Project::in_folder(shop.path("")).unwrap().plan().unwrap();
    assert_eq!(plan.why_stock_stays(), [(StockStays::ShopsOwn, 2)]);
    assert_eq!([Some(0), None].map(|rule| plan.items_of_stock_rule(rule)), [1, 4]);
}

#[test]
fn settings_that_are_not_saved_price_a_row_as_the_update_would() {
    let shop = shop();
    shop.write("tried.toml", priced("[[pricing.rule]]\ncategory = 'Cooking'\nmarkup = 120"));
    let (project, tried) = (Project::in_folder(shop.path("")).unwrap(), Config::read(shop.path("tried.toml")).unwrap());
    let (reading, acme) = (project.read_shop(&|_| {}).unwrap(), project.supplier("Acme").unwrap());
    let line = project.line_under(tried.clone(), &reading, &acme, "3").unwrap().unwrap();
    let plan = project.plan_under(tried, &reading).unwrap();
    assert_eq!((line.written.price, line.pricing_rule), (Some(44.into()), Some(0)));
    assert_eq!(plan.line("STOVE").unwrap().changes, line.changes);
    assert_eq!([Some(0), None].map(|rule| plan.items_of_pricing_rule(rule)), [2, 3]);
}

fn shop_with_pairs() -> Shop {
    let shop = shop();
    shop.write("catalog.csv", format!("{CATALOG}PAIR,Ridge Tarp Pole 2 Pack,Ridge,,38.00,19.00,5\n")).ok("index");
    shop
}

#[test]
fn one_row_supplies_a_single_and_a_pair_until_a_person_or_the_list_says_otherwise() {
    let shop = shop_with_pairs();
    shop.refuses("decide --supplier Acme 2 --accept POLE --also", "is confirmed as POLE already");
    shop.ok("decide --supplier Acme 2 --accept PAIR --pack 1/2 --also");
    assert_eq!(shop.update(), [["PAIR 40.00"], ["PAIR 2"]]);
    assert_eq!(
        columns(&shop.rows("export offers")[1..3], &["key", "catalog_sku", "pack", "unit_cost", "stock"]),
        ["2 POLE 1 10.00 5", "2 PAIR 1/2 20.00 2"]
    );
    shop.list(&ACME.replace("2,Ridge Tarp Pole,10.00,5\n", ""));
    assert_eq!(shop.update()[1], ["POLE 0", "PAIR 0"]);
    shop.list(&ACME.replace("2,Ridge", "2B,Ridge"));
    assert!(shop.update() == NOTHING && shop.held("PAIR").contains("has changed"));
    shop.ok("approve --supplier Acme --renamed --yes");
    assert_eq!(shop.update(), [["PAIR 40.00"], ["PAIR 2"]]);
    shop.ok("decide --supplier Acme 2B --reject PAIR");
    assert_eq!((shop.update(), shop.mapping("2B").as_str()), ([vec![], vec![]], "matched POLE true"));
}

#[test]
fn a_rows_own_item_may_be_several_of_it() {
    let shop = shop_with_pairs();
    shop.write("old.csv", "supplier_sku,decision,pack\n2,PAIR,1/2\n").ok("decide --supplier Acme --from old.csv");
    assert_eq!(shop.update(), [["PAIR 40.00"], ["PAIR 2"]]);
    assert_eq!(shop.rows("export mappings")[1]["pack"], "1/2");
    shop.expect(2, "decide --supplier Acme 2 --accept PAIR --pack 1/0");
}
