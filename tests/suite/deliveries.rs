//! A supplier's file is known by its content, keeps how it was read, and can be taken back.

use crate::{
    doubts::{list, settings, shop},
    shop::{Shop, columns},
};

fn first_offer(shop: &Shop) -> String {
    columns(&shop.rows("export offers"), &["unit_cost", "stock"]).remove(0)
}

#[test]
fn a_file_that_was_taken_back_stays_out_whatever_its_date_or_name() {
    let (shop, wrong) = (shop("", &list("Cost,Stock", &["8,4"])), list("Cost,Stock", &["9,4"]));
    shop.sends("velo-1.csv", 8, &wrong).ok("undo --supplier Velo --list");
    assert_eq!(first_offer(shop.sends("velo-1.csv", 2, &wrong).sends("velo-copy.csv", 1, &wrong)), "8 4");
}

#[test]
fn a_file_that_is_dated_ahead_does_not_block_the_next() {
    let shop = shop("", &list("Cost,Stock", &["8,4"]));
    shop.sends("velo-1.csv", -400, &list("Cost,Stock", &["9,4"]));
    assert_eq!(first_offer(shop.sends("velo-2.csv", 0, &list("Cost,Stock", &["10,4"]))), "10 4");
}

#[test]
fn no_file_of_changes_is_recorded_twice() {
    let shop = shop("partial = true", &list("Cost,Stock", &["8,4"]));
    for count in 10..30 {
        shop.write(&format!("velo-{count}.csv"), format!("Article,Cost,Stock\nV0,8,{count}\n"));
    }
    assert!(shop.expect(0, "run").1.contains("velo-29.csv"));
    assert!(!shop.expect(0, "run").1.contains("velo-"));
}

#[test]
fn taking_a_file_back_restores_the_columns() {
    let shop = shop("", &list("Cost,Special,Stock", &["8,6,4"]));
    shop.write("odd.csv", list("Cost,Special,Stock", &["8,7,4"]))
        .ok("match odd.csv --supplier Velo --column cost=Special");
    assert_eq!(first_offer(&shop), "7 4");
    shop.ok("undo --supplier Velo --list");
    assert_eq!(first_offer(shop.sends("velo-1.csv", 0, &list("Cost,Special,Stock", &["9,6,4"]))), "9 4");
}

#[test]
fn an_earlier_file_is_taken_back_and_those_after_it_still_count() {
    let shop = shop("partial = true", &list("Cost,Stock", &["8,4"]));
    shop.write("counts.csv", "Article,Stock\nV0,99\n").ok("match counts.csv --supplier Velo");
    assert_eq!(first_offer(shop.sends("velo-1.csv", 0, "Article,Cost\nV0,8.50\n")), "8.50 99");
    shop.ok("undo --supplier Velo --list counts.csv");
    assert_eq!(shop.rows("history")[0]["summary"], "took back the stock file counts.csv");
    assert_eq!(first_offer(&shop), "8.50 4");
    shop.refuses("undo --supplier Velo --list counts.csv", "Choose one of");
    shop.refuses("undo --supplier Velo --list velo-0.csv", "cannot stand without it");
}

#[test]
fn every_way_to_match_a_list_follows_the_settings() {
    let shop = shop("shared_skus = true", &list("Cost,Stock", &["8,4"]));
    let with = |cost: &str| format!("{}P7,Bremsbeläge,8,4\n", list("Cost,Stock", &[cost]));
    shop.sends("velo-1.csv", 8, &with("8,4")).sends("velo-2.csv", 6, &with("9,4")).ok("undo --supplier Velo --list");
    assert_eq!(shop.mapping("P7"), "matched P7 false");
    assert_ne!(shop.write("skumatch.toml", settings("")).mapping("P7"), "matched P7 false");
}

#[test]
fn a_new_catalog_is_matched_before_anything_is_shown() {
    let shop = shop("", &format!("{}V9,Ivar Pedal Wrench,8,4\n", list("Cost,Stock", &["8,4"])));
    assert_eq!(shop.mapping("V9"), "new  false");
    shop.write("catalog.csv", shop.read("catalog.csv") + "P9,Ivar Pedal Wrench,16,8,4\n").ok("index catalog.csv");
    assert_eq!((shop.rows("export drafts").len(), shop.mapping("V9").as_str()), (0, "matched P9 false"));
}
