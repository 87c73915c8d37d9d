use crate::shop::Shop;
use serde_json::Value;

const WOODS: [&str; 8] = ["oak", "ash", "birch", "cedar", "maple", "teak", "walnut", "pine"];
const THINGS: [&str; 10] = ["stool", "shelf", "tray", "bench", "ladder", "frame", "crate", "easel", "bowl", "spoon"];

/// A set in which every fourth product is new, and the supplier adds a word of its own to each name.
fn shop() -> Shop {
    let (mut catalog, mut feed, mut gold) =
        ("sku,name\n".to_owned(), "sku,name\n".to_owned(), "supplier_sku,catalog_sku\n".to_owned());
    for (at, (wood, thing)) in WOODS.iter().flat_map(|wood| THINGS.map(|thing| (wood, thing))).enumerate() {
        feed += &format!("R{at},{thing} in {wood} by Holm lot{}\n", "xyz".repeat(at % 5));
        if at % 4 != 0 {
            catalog += &format!("I{at},Holm solid {wood} {thing}\n");
            gold += &format!("R{at},I{at}\n");
        }
    }
    let shop = Shop::with_catalog(&catalog);
    shop.write("sets/wood/catalog.csv", catalog).write("sets/wood/feed.csv", feed).write("sets/wood/gold.csv", gold);
    shop
}

#[test]
fn training_is_reproducible_and_its_weights_load() {
    let shop = shop();
    shop.ok("train sets --out one.json");
    shop.ok("train sets --out two.json");
    assert!(shop.read("one.json") == shop.read("two.json") && !shop.read("one.json").contains("walnut"));
    let figures: Value =
        serde_json::from_str(&shop.ok("evaluate sets/wood/feed.csv --gold sets/wood/gold.csv --model one.json --json"))
            .unwrap();
    assert_eq!(figures["hit@1"], 100.0);
    shop.write("other.json", shop.read("one.json").replace("row_coverage", "other"))
        .refuses("search oak --model other.json", "another version");
}

#[test]
fn evaluate_counts_each_kind_of_mistake() {
    let shop = Shop::with_catalog("sku,name\nA,Slate Coaster\nB,Cork Trivet\nC,Brass Hook\n");
    shop.write("feed.csv", "sku,name\n1,Slate Coaster\n2,Cork Trivet\n3,Messinghaken\n4,\n")
        .write("gold.csv", "supplier_sku,catalog_sku\n1,A\n3,C\n");
    let figures: Value = serde_json::from_str(&shop.ok("evaluate feed.csv --gold gold.csv --json")).unwrap();
    assert_eq!(
        ["hit@1", "f1", "precision", "automatic", "missed", "review"].map(|name| figures[name].as_f64().unwrap()),
        [50.0, 50.0, 50.0, 50.0, 50.0, 25.0]
    );
    let report = shop.ok("evaluate feed.csv --gold gold.csv");
    assert!(
        report.contains("Wrong matches\nrow 3: Cork Trivet") && report.contains("called new\nrow 4: Messinghaken"),
        "{report}"
    );
}

#[test]
fn decisions_teach_the_ranker_what_this_shop_calls_the_same() {
    let shop = shop();
    let sum_of_other_scores = || {
        let rows = shop.rows("match sets/wood/feed.csv --supplier Holm");
        rows.iter().skip(40).map(|row| row["score"].parse::<f32>().unwrap_or(0.0)).sum::<f32>()
    };
    let before = sum_of_other_scores();
    // This shop takes every one of these rows for another product than its own.
    shop.write("answers.csv", (0..40).fold("key,decision\n".to_owned(), |table, at| table + &format!("R{at},new\n")))
        .ok("decide --supplier Holm --from answers.csv");
    assert!(sum_of_other_scores() < before / 2.0);
}

#[test]
fn twins_are_left_out_together() {
    let shop = shop();
    for set in ["twin", "other"] {
        for file in ["catalog.csv", "feed.csv", "gold.csv"] {
            let text = shop.read(&format!("sets/wood/{file}"));
            shop.write(&format!("sets/{set}/{file}"), text.lines().take(20).collect::<Vec<_>>().join("\n"));
        }
    }
    shop.refuses("train sets --leave-one-out --twins wood,oak --out models", "\"oak\" is no set");
    shop.ok("train sets --leave-one-out --twins wood,twin --out models");
    ["wood", "twin"].iter().for_each(|set| std::fs::remove_dir_all(shop.path(&format!("sets/{set}"))).unwrap());
    shop.ok("train sets --out other.json");
    assert!(["wood", "twin"].iter().all(|set| shop.read(&format!("models/{set}")) == shop.read("other.json")));
}
