//! Kills, concurrent processes and stores of other versions.

use crate::shop::{Shop, columns, project};
use std::time::{Duration, Instant};

fn list(rows: usize, price: usize) -> String {
    (0..rows).fold("sku,name,price,image\n".to_owned(), |list, row| {
        list + &format!("S{row},Widget model {row}x,{price},w.jpg\n")
    })
}

/// Kills a command at moments spread over the time that it takes, and checks the state after each.
fn kill_throughout(shop: &Shop, command: impl Fn(u32) -> String, check: impl Fn()) {
    const KILLS: u32 = 8;
    let start = Instant::now();
    shop.ok(&command(0));
    let whole: Duration = start.elapsed();
    for kill in 1..=KILLS {
        let _running = shop.start(&command(kill));
        std::thread::sleep(whole * kill / KILLS);
        drop(_running);
        check();
    }
}

fn is_whole(shop: &Shop) -> bool {
    rusqlite::Connection::open(shop.path("skumatch.db"))
        .unwrap()
        .query_row("PRAGMA integrity_check", [], |row| row.get::<_, String>(0))
        .unwrap()
        == "ok"
}

#[test]
fn a_killed_build_leaves_a_usable_index() {
    let shop = Shop::new();
    shop.write("0.csv", list(1500, 1)).write("1.csv", list(1500, 2));
    kill_throughout(
        &shop,
        |turn| format!("index {}.csv", turn % 2),
        || assert!(shop.ok("search widget model 77x").starts_with("matched")),
    );
}

#[test]
fn a_killed_match_or_approval_changes_all_or_nothing() {
    let shop = Shop::with_catalog(&list(1000, 9));
    shop.write("0.csv", list(1000, 1)).write("1.csv", list(1000, 2));
    kill_throughout(
        &shop,
        |turn| format!("match {}.csv --supplier Acme --out result.csv", turn % 2),
        || {
            assert_eq!((shop.read("result.csv").lines().count(), shop.rows("export mappings").len()), (1001, 1000));
        },
    );
    kill_throughout(
        &shop,
        |_| {
            shop.command("undo").output().unwrap();
            "approve --supplier Acme --yes".to_owned()
        },
        || assert!(matches!(shop.rows("export offers").len(), 0 | 1000)),
    );
    assert!(is_whole(&shop));
}

#[test]
fn concurrent_writers_lose_nothing() {
    let shop = Shop::with_catalog(&list(8, 9));
    shop.write("feed.csv", list(8, 1));
    let all_at_once = |commands: Vec<String>| {
        let running: Vec<_> = commands.iter().map(|command| shop.start(command)).collect();
        running.into_iter().for_each(|mut running| assert!(running.0.wait().unwrap().success()));
    };
    all_at_once(
        ["Acme", "Globex", "Acme"].map(|name| format!("match feed.csv --supplier {name} --out {name}.csv")).into(),
    );
    all_at_once(
        (0..8)
            .map(|row| format!("decide --supplier Acme S{row} --accept S{row}"))
            .chain(["index feed.csv".to_owned()])
            .collect(),
    );
    assert_eq!((shop.rows("export offers").len(), shop.rows("history").len(), is_whole(&shop)), (8, 8, true));
}

#[test]
fn a_store_of_each_released_version_opens_whole() {
    let shop = Shop::demo();
    shop.write("skumatch.db", std::fs::read(project("tests/fixtures/store-1.db")).unwrap());
    let mappings = ["N-101", "N-140", "N-152", "N-153", "N-180", "N-190"].map(|key| shop.mapping(key));
    assert_eq!(
        mappings,
        [
            "matched OIL-1L true",
            "matched SOD-GIN true",
            "review  false",
            "ignored  true",
            "new  true",
            "incomplete  false"
        ]
    );
    assert!(columns(&shop.rows("export offers"), &["key", "pack", "unit_cost"]).contains(&"N-140 24 1.05".to_owned()));
    assert!(columns(&shop.rows("categories"), &["category", "mapped_to"]).contains(&"Kitchenware Kitchen".to_owned()));
    assert_eq!((shop.rows("history").len(), shop.rows("changes").len(), shop.rows("duplicates").len()), (9, 5, 0));
}

#[test]
fn a_newer_or_foreign_database_is_left_alone() {
    let shop = Shop::demo();
    rusqlite::Connection::open(shop.path("skumatch.db")).unwrap().pragma_update(None, "user_version", 99).unwrap();
    shop.refuses("status", "newer skumatch");
    rusqlite::Connection::open(shop.path("other.db")).unwrap().execute_batch("CREATE TABLE orders (id)").unwrap();
    shop.refuses("match feed.csv --supplier Acme --db other.db", "another program's database");
    shop.refuses("status --db feed.csv", "feed.csv: cannot be opened as a store");
}
