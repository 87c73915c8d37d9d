//! Kills, concurrent processes and stores of other versions.

use crate::shop::{Shop, columns, project, table};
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
    shop.write("0.csv", list(1000, 1)).write("1.csv", list(1000, 2).replace("Widget", "WIDGET"));
    let assert_is_of_one_list = |names: &[String]| {
        let of_second = names.iter().filter(|name| name.starts_with("WIDGET")).count();
        assert!(matches!((names.len(), of_second), (1000, 0 | 1000)), "{of_second} of {}", names.len());
    };
    kill_throughout(
        &shop,
        |turn| format!("match {}.csv --supplier Acme --out result.csv", turn % 2),
        || {
            assert_eq!(shop.read("result.csv").lines().count(), 1001);
            assert_is_of_one_list(&columns(&table(&shop.read("result.csv")), &["name"]));
            assert_is_of_one_list(&columns(&shop.rows("export mappings"), &["name"]));
        },
    );
    kill_throughout(
        &shop,
        |_| {
            shop.command("undo").output().unwrap();
            "approve --supplier Acme --yes".to_owned()
        },
        || {
            let costs = columns(&shop.rows("export offers"), &["unit_cost"]);
            assert!(matches!(costs.len(), 0 | 1000) && costs.iter().all(|cost| *cost == costs[0]));
        },
    );
    assert!(is_whole(&shop));
}

/// A shop whose export `shop.csv` gets other prices at each turn, so that each run has its own rollback.
fn repriced_shop() -> (Shop, impl Fn(&Shop, u32)) {
    let reprice = |shop: &Shop, turn: u32| _ = shop.write("shop.csv", list(400, 100 + turn as usize));
    let shop = Shop::new();
    reprice(&shop, 0);
    shop.write("list.csv", list(400, 60)).write(
        "skumatch.toml",
        "[shop]\ncatalog = 'shop.csv'\n[pricing]\nmarkup = 100\ntax = 0\n[suppliers.Acme]\nlist = 'list.csv'\n",
    );
    shop.ok("run");
    shop.ok("approve --supplier Acme --yes");
    (shop, reprice)
}

fn assert_one_run_in_folder(shop: &Shop) {
    if shop.path("out/update-prices.csv").exists() {
        let [plan, rollback] = ["out/plan.csv", "out/rollback-prices.csv"].map(|file| table(&shop.read(file)));
        assert_eq!((rollback.len(), columns(&rollback, &["price"])), (400, columns(&plan, &["old_price"])));
    }
}

#[test]
fn a_killed_run_never_mixes_two_updates_and_the_next_clears_up() {
    let (shop, reprice) = repriced_shop();
    let command = |turn| {
        reprice(&shop, turn);
        "run --out out".to_owned()
    };
    kill_throughout(&shop, command, || assert_one_run_in_folder(&shop));
    reprice(&shop, 19);
    shop.ok("run --out out");
    assert_eq!((shop.path("out").read_dir().unwrap().count(), is_whole(&shop)), (3, true));
}

#[test]
fn of_two_runs_at_once_one_writes_the_update() {
    let (shop, _) = repriced_shop();
    for mut running in [shop.start("run --out out"), shop.start("run --out out")] {
        assert!(running.0.wait().unwrap().success());
    }
    assert_one_run_in_folder(&shop);
    assert_eq!([shop.path("out"), shop.path("updates")].map(|folder| folder.read_dir().unwrap().count()), [3, 1]);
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

fn shop_with_store(version: u32) -> Shop {
    let shop = Shop::demo();
    shop.write("skumatch.db", std::fs::read(project(&format!("tests/fixtures/store-{version}.db"))).unwrap());
    shop
}

#[test]
fn a_store_of_each_released_version_opens_whole() {
    // Each has all that the one before has. Version 2 adds a pinned price.
    for (version, batches, pinned) in [(1, 9, false), (2, 10, true), (3, 15, true)] {
        let shop = shop_with_store(version);
        assert_holds_the_fixtures_decisions(&shop);
        assert_eq!(shop.rows("history").len(), batches);
        shop.write("skumatch.toml", "[shop]\nmax_age = 36500\n[pricing]\nmarkup = 65\ntax = 0\n");
        shop.ok("update --out out");
        assert_eq!(shop.read("out/plan.csv").contains("pinned"), pinned);
    }
}

fn assert_holds_the_fixtures_decisions(shop: &Shop) {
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
    assert_eq!((shop.rows("changes --supplier Northline").len(), shop.rows("duplicates").len()), (5, 0));
}

#[test]
fn the_last_update_of_store_2_is_pending() {
    assert!(shop_with_store(2).expect(0, "imported yes").1.contains("of 10 items, is in the shop"));
}

#[test]
fn store_3_keeps_its_doubts_deliveries_updates_and_opinions() {
    let shop = shop_with_store(3);
    let offers = || columns(&shop.rows("export offers --supplier Velo"), &["key", "pack", "unit_cost", "blocked_by"]);
    assert_eq!(offers(), ["V1 1 3.60", "V2 1 13.00", "V3 1/3 9 in doubt"]);
    assert!(shop.rows("export offers").iter().all(|offer| offer["supplier"] != "Oldham"));
    assert!(shop.expect(0, "imported yes").1.contains("of 2 items, is in the shop"));
    assert!(shop.ok("ask --drop").contains("6 opinions"));
    shop.ok("undo --supplier Velo --list");
    assert_eq!(offers(), ["V1 1 3.50", "V2 1 13.00", "V3 1/3 9.00"]);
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

#[test]
fn two_that_index_one_export_at_once_make_one_build() {
    let shop = Shop::demo();
    shop.write("skumatch.toml", "shop.catalog = 'catalog.csv'\nsuppliers.Northline.list = 'feed.csv'\n");
    for round in 0..4 {
        shop.write("catalog.csv", shop.read("catalog.csv") + &format!("NEW-{round},Linen Napkin {round}\n"));
        let mut other = shop.start("index catalog.csv");
        shop.ok("run");
        assert!(other.0.wait().unwrap().success());
    }
}
