//! What is known of the shop between two exports.

use super::{ACME, CATALOG, NOTHING, SETTINGS, shop};
use crate::shop::Shop;
use skumatch::{Project, update::Fate};

impl Shop {
    /// Updates from the export as it is.
    fn again(&self) -> [Vec<String>; 2] {
        self.ok("update --out out");
        self.written()
    }

    fn export(&self, catalog: &str) -> [Vec<String>; 2] {
        self.write("catalog.csv", catalog).update()
    }

    fn fates(&self) -> Vec<Fate> {
        Project::in_folder(self.path("")).unwrap().updates().unwrap().iter().map(|update| update.fate).collect()
    }
}

#[test]
fn a_pending_value_is_written_again_or_taken_back_until_its_fate_is_known() {
    let shop = shop();
    shop.list(&ACME.replace("10.00,5", "11.00,0").replace("8.00", "9.00"));
    for _ in 0..2 {
        assert_eq!(shop.again(), [["POT 18.00"], ["POLE 0"]]);
    }
    shop.expect(0, "update --exit-code");
    assert_eq!(shop.fates(), [Fate::Pending]);
    shop.list(ACME);
    assert_eq!(shop.again(), [["POT 16.00"], ["POLE 5"]]);
    assert_eq!((shop.update(), shop.fates()), ([vec![], vec![]], vec![Fate::Applied, Fate::NotApplied]));
}

#[test]
fn a_person_can_say_what_became_of_an_update() {
    let shop = shop();
    shop.list(&ACME.replace("8.00,5", "9.00,7"));
    shop.again();
    shop.ok("imported yes");
    assert_eq!((shop.again(), shop.fates()), ([vec![], vec![]], vec![Fate::Applied]));
    shop.ok("imported no");
    assert_eq!(shop.fates(), [Fate::RolledBack]);
    assert_eq!(shop.again(), [["POT 18.00"], ["POT 7"]]);
    assert!(shop.path("out/rollback-prices.csv").exists() && shop.read("out/rollback-prices.csv").contains("16.00"));
}

#[test]
fn a_count_is_applied_once_for_each_file() {
    let shop = shop();
    shop.list(&ACME.replace("8.00,5", "8.00,9"));
    assert_eq!(shop.again()[1], ["POT 9"]);
    assert_eq!(shop.export(CATALOG)[1], ["POT 9"], "it was not imported");
    assert_eq!(shop.export(&CATALOG.replace("8.00,5", "8.00,7")), NOTHING, "it was, and two have sold");
    assert_eq!(shop.export(&CATALOG.replace("8.00,5", "8.00,0")), NOTHING);
    shop.list(&ACME.replace("8.00,5", "8.00,8"));
    assert_eq!(shop.again()[1], ["POT 8"]);
}

#[test]
fn a_release_is_spent_once_it_is_used() {
    let shop = shop();
    shop.list(&ACME.replace("10.00", "14.00"));
    shop.ok("item POLE --release");
    assert_eq!(shop.again()[0], ["POLE 28.00"]);
    assert_eq!(shop.export(&CATALOG.replace("20.00,10.00", "28.00,14.00")), NOTHING);
    assert_eq!(shop.export(&CATALOG.replace("20.00,10.00", "20.00,14.00")), NOTHING);
    assert_eq!(shop.held("POLE"), "the price would move by +40%");
}

#[test]
fn a_pin_below_the_cost_is_held_and_nothing_goes_back_on_sale_at_a_loss() {
    let shop = shop();
    shop.ok("item POLE --pin 1.75");
    shop.list(&ACME.replace("8.00,5", "17.00,9"));
    assert_eq!(shop.again(), NOTHING);
    assert_eq!(shop.held("POLE"), "the price would be below the cost");
    assert!(shop.held("POT").ends_with("more of it would be sold at a loss, or at no price"));
    let plan = shop.rows_of("out/plan.csv");
    assert_eq!(
        crate::shop::columns(&plan[3..4], &["new_price", "new_stock", "held_price", "held_stock"]),
        ["  34.00 9"]
    );
}

#[test]
fn a_doubt_holds_only_the_items_whose_chosen_offer_it_touches() {
    let shop = shop();
    let list = |costs: [&str; 2]| {
        format!("sku,name,cost,stock\nG2,Ridge Tarp Pole,{},7\nG4,Ember Billy Pot,{},7\n", costs[0], costs[1])
    };
    shop.write("skumatch.toml", format!("{SETTINGS}[suppliers.Globex]\ndiscount = 10\n"));
    shop.second_supplier(&list(["10.00", "10.00"]));
    assert_eq!(shop.update(), [["POLE 18.00"], ["POLE 7"]]);
    shop.list(&ACME.replace("8.00", "8.50").replace("10.00", "11.00"));
    shop.write("skumatch.toml", SETTINGS);
    assert_eq!(shop.update(), [vec!["POT 17.00"], vec![]]);
    assert_eq!(shop.held("POLE"), "Globex: its list is in doubt");
    shop.expect(3, "update --exit-code");
    shop.ok("item POLE --release");
    assert_eq!(shop.update()[1], ["POLE 7"]);
}

#[test]
fn old_plans_are_pruned_and_updates_stay() {
    let shop = shop();
    for name in ["a/plan.csv", "b/plan.csv", "b/update-prices.csv", "b/rollback-prices.csv"] {
        shop.write(&format!("updates/{name}"), "sku\n").set_age(&format!("updates/{name}"), 91);
    }
    shop.write("updates/c/plan.csv", "sku\n").set_age("updates/c/plan.csv", 89).ok("update");
    let names = ["a", "b/plan.csv", "b/update-prices.csv", "b/rollback-prices.csv", "c/plan.csv"];
    assert_eq!(names.map(|name| shop.path("updates").join(name).exists()), [false, false, true, true, true]);
}
