use crate::shop::{Shop, columns};
use serde_json::{Value, json};

const CATALOG: &str = "sku,name,brand,category,cost
OIL-1,Sierra Olive Oil 1 L,Sierra,Pantry,10.50
SALT-1,Marisol Sea Salt 500 g,Marisol,Pantry,1.25
TEA-A,Kiri Sencha 100 g,Kiri,Drinks,3.75
TEA-B,Kiri Sencha 100 g,Kiri,Drinks,3.75
RICE-1,Molino Risotto 1 kg,Molino,Pantry,2.95
";

const FEED: &str = "sku,name,size,brand,category,price,stock
ROW-OIL,SIERRA olive oil,1000 ml,sierra,Groceries,10.5,4
ROW-SALT,Marisol Sea Salt 0.5kg,,Marisol,Groceries,1.25,
ROW-TEA,Kiri Sencha,100g,Kiri,Drinks,3.75,1
ROW-RICE,Molino Risotto 1 kg,,Molino,Groceries,3.15,1
ROW-SOAP,Lavender Soap 90 g,,Savona,Bathroom,1.45,1
ROW-BAG,Paper Bag,,,Groceries,0.15,1
";

const APPLY: &str = "strict apply report.json rows.jsonl items.jsonl --key-file key --supplier Acme";

fn classified() -> Shop {
    let shop = Shop::with_catalog(CATALOG);
    shop.verdicts(FEED, "--supplier Acme");
    shop.ok("categories --supplier Acme --map Groceries Pantry");
    shop.ok("strict key key");
    shop.ok("strict hash catalog.csv --key-file key --out items.jsonl");
    shop.ok("strict hash feed.csv --key-file key --supplier Acme --out rows.jsonl");
    shop.ok("strict classify rows.jsonl items.jsonl --out report.json");
    shop
}

fn report(shop: &Shop) -> Value {
    serde_json::from_str(&shop.read("report.json")).unwrap()
}

#[test]
fn each_row_has_one_of_five_outcomes() {
    let report = report(&classified());
    assert_eq!(report["counts"], json!({"incomplete": 1, "proposed": 2, "tie": 1, "near": 1, "no_match": 1}));
    let with = |outcome| report["rows"].as_array().unwrap().iter().find(|row| row["outcome"] == outcome).unwrap();
    assert_eq!(
        (&with("near")["items"][0]["differs"], &with("incomplete")["missing"]),
        (&json!(["cost"]), &json!(["family", "size"]))
    );
}

#[test]
fn no_raw_value_and_no_key_is_in_any_output() {
    let shop = classified();
    let outputs = ["rows.jsonl", "items.jsonl", "report.json"].map(|file| shop.read(file).to_lowercase()).concat();
    let rows = [CATALOG, FEED].map(|file| file.split_once('\n').unwrap().1.to_lowercase()).concat();
    let could_be_hex = |word: &str| word.len() < 3 || word.bytes().all(|byte| byte.is_ascii_hexdigit());
    for word in rows.split([',', ' ', '\n']).filter(|word| !could_be_hex(word)).chain([&shop.read("key")[..16]]) {
        assert!(!outputs.contains(word), "{word}");
    }
    shop.refuses("strict key key", "never replaced");
    shop.refuses("strict hash feed.csv --key-file key --out key", "would be overwritten");
}

#[test]
fn classify_stops_and_writes_nothing_unless_its_input_is_only_hashes() {
    let shop = classified();
    let rows = shop.read("rows.jsonl");
    let lines: Vec<&str> = rows.lines().collect();
    let cases = [
        (rows.replacen("{\"id\"", "{\"title\":\"Oil\",\"id\"", 1), "row 2: it has an unknown field"),
        (rows.replacen("\"size\":null", "\"size\":\"1 L\"", 1), "not a hash"),
        (lines[1..].join("\n"), "header"),
        (lines[..3].join("\n"), "exactly once"),
    ];
    for (content, cause) in cases {
        shop.write("bad.jsonl", content).refuses("strict classify bad.jsonl items.jsonl --out never.json", cause);
    }
    shop.write("other", "ab".repeat(32)).ok("strict hash feed.csv --key-file other --out bad.jsonl");
    shop.refuses("strict classify bad.jsonl items.jsonl --out never.json", "different keys");
    shop.write("short", "abc").refuses("strict hash feed.csv --key-file short --out never.json", "64 hexadecimal");
    assert!(!shop.path("never.json").exists());
}

#[test]
fn apply_needs_approval_and_saves_only_when_told() {
    let shop = classified();
    shop.refuses(APPLY, "not approved");
    let shown = shop.ok(&format!("{APPLY} --yes"));
    assert!(
        shown.starts_with("before: 6 unknown product, 0 no stock")
            && shown.contains("after:  4 unknown product, 1 no stock count"),
        "{shown}"
    );
    assert!(shop.rows("export offers").is_empty());

    shop.ok(&format!("{APPLY} --yes --save"));
    assert_eq!(columns(&shop.rows("export offers"), &["catalog_sku"]), ["OIL-1", "SALT-1"]);
    assert_eq!(
        columns(&shop.rows("export mappings"), &["status", "reason"])[3],
        "review strict mode: same name and family, but another cost"
    );
    shop.ok("strict hash feed.csv --key-file key --supplier Acme --out later.jsonl");
    assert_eq!(shop.read("later.jsonl").lines().count(), 1 + 4);
    shop.ok("undo");
    assert!(shop.rows("export offers").is_empty());
}

#[test]
fn an_edited_report_or_another_key_is_refused() {
    let shop = classified();
    shop.write("other", "ab".repeat(32))
        .refuses(&format!("{} --yes", APPLY.replace("file key", "file other")), "another key");
    shop.write("report.json", shop.read("report.json").replace("\"outcome\": \"near\"", "\"outcome\": \"proposed\""));
    shop.refuses(&format!("{APPLY} --yes --save"), "it was edited");
}

#[test]
fn one_stale_proposal_stops_a_good_batch() {
    let shop = classified();
    shop.ok("decide --supplier Acme ROW-SALT --accept RICE-1");
    shop.refuses(&format!("{APPLY} --yes --save"), "row \"ROW-SALT\" has a confirmed mapping");
    shop.ok("undo");
    shop.verdicts(&FEED.replace("0.5kg", "5kg"), "--supplier Acme");
    shop.refuses(&format!("{APPLY} --yes --save"), "row \"ROW-SALT\" has changed");
    shop.write("catalog.csv", format!("{CATALOG}OIL-2,Sierra Olive Oil 1 L,Sierra,Pantry,10.50\n"))
        .ok("index catalog.csv");
    shop.refuses(&format!("{APPLY} --yes --save"), "has got a twin");
    assert!(shop.rows("export offers").is_empty());
}

/// The fixture was hashed by version 0.1.0, from titles that matching has since learned to read in other ways.
#[test]
fn hashes_are_those_of_the_first_release() {
    let fixture = |name| std::fs::read_to_string(crate::shop::project("tests/fixtures/strict-1").join(name)).unwrap();
    let shop = Shop::new();
    shop.write("catalog.csv", fixture("catalog.csv")).write("key", fixture("key"));
    shop.ok("strict hash catalog.csv --key-file key --out items.jsonl");
    assert_eq!(shop.read("items.jsonl"), fixture("items.jsonl"));
}
