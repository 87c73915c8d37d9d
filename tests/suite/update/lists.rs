//! Files that are less than a whole list, and the order in which they count.

use super::{CATALOG, SETTINGS};
use crate::shop::{Shop, columns};

fn shop(supplier: &str, first_list: &str) -> Shop {
    let shop = Shop::with_catalog(CATALOG);
    let settings = format!(
        "[shop]\ncurrency = 'EUR'\n[rates]\nUSD = 0.5\n{SETTINGS}[suppliers.Acme]\nlist = 'list-*.csv'\n{supplier}"
    );
    shop.write("skumatch.toml", settings).write("stock-0.csv", "sku,stock\n1,9\n");
    shop.set_age("stock-0.csv", 9).deliver("list-0.csv", 9, first_list).ok("approve --supplier Acme --yes");
    shop
}

impl Shop {
    fn deliver(&self, file: &str, age: i64, content: &str) -> &Shop {
        self.write(file, content).set_age(file, age).ok("run");
        self
    }

    fn offers(&self) -> Vec<String> {
        let mut offers = columns(&self.rows("export offers"), &["key", "unit_cost", "stock"]);
        offers.sort();
        offers
    }
}

const LIST: &str = "sku,name,cost,stock\n1,Ridge Tent Peg,1.00,9\n2,Ridge Tarp Pole,10.00,9\n";

#[test]
fn a_file_of_changes_keeps_the_terms_that_it_has_no_column_for() {
    let shop = shop(
        "partial = true",
        "sku,name,cost,currency,unit,discount %,status,stock
1,Ridge Tent Peg,10.00,EUR,Box of 10,,,2
2,Ridge Tarp Pole,20.00,USD,EA,,,3
3,Ember Gas Stove,40.00,EUR,EA,50,,4
4,Ember Billy Pot,16.00,EUR,EA,50,,5
5,Fell Map Case,5.00,EUR,EA,,EOL,6
",
    );
    shop.ok("decide --supplier Acme 1 --accept PEG");
    shop.ok("decide --supplier Acme 5 --accept MAP");
    shop.deliver("list-1.csv", 1, "sku,cost\n1,11.00\n2,22.00\n3,42.00\n4,17.00\n5,5.50\n");
    assert_eq!(shop.offers(), ["1 1.10 20", "2 11.00 3", "3 21.00 4", "4 8.50 5", "5 5.50 0"]);
}

#[test]
fn a_late_file_of_changes_counts_in_its_place() {
    let shop = shop("partial = true", LIST);
    shop.deliver("list-2.csv", 2, "sku,cost,stock\n1,1.20,2\n");
    shop.deliver("list-1.csv", 4, "sku,cost,stock\n1,1.10,1\n2,11.00,0\n");
    shop.deliver("list-old.csv", 12, "sku,cost,stock\n2,7.00,7\n");
    assert_eq!(shop.offers(), ["1 1.20 2", "2 11.00 0"]);
}

#[test]
fn a_stock_file_counts_until_a_newer_list_or_stock_file_says_otherwise() {
    let shop = shop("stock = 'stock-*.csv'", LIST);
    shop.deliver("stock-1.csv", 8, "sku,stock\n1,Discontinued\n2,4\n");
    assert_eq!(shop.offers(), ["1 1.00 0", "2 10.00 4"]);
    shop.deliver("stock-2.csv", 7, "sku,depot,stock\n1,North,0\n1,South,6\n2,North,0\n2,South,0\n");
    assert_eq!(shop.offers(), ["1 1.00 6", "2 10.00 0"]);
    assert_eq!(shop.deliver("list-1.csv", 1, &LIST.replace(",9", ",3")).offers(), ["1 1.00 3", "2 10.00 3"]);
}

#[test]
fn a_cost_that_is_restated_by_the_hundred_is_no_jump() {
    let shop = shop("", LIST);
    shop.deliver("list-1.csv", 1, &LIST.replace("cost", "cost per 100").replace(".00", "00.00"));
    assert_eq!(shop.offers(), ["1 1.00 9", "2 10.00 9"]);
}
