//! The gate on the shipped ranker and the word lists. The ranker is trained on neither set. Raise the floors when the
//! figures rise.

use crate::shop::{Shop, project, table};
use rand::{
    RngExt, SeedableRng,
    rngs::Xoshiro256PlusPlus,
    seq::{IndexedRandom, SliceRandom},
};
use serde_json::Value;

fn assert_figures(shop: &Shop, floors: &[(&str, f64)], ceilings: &[(&str, f64)]) {
    let figures: Value =
        serde_json::from_str(&shop.ok("evaluate feed.csv --gold gold.csv --catalog catalog.csv --json")).unwrap();
    let figure = |name: &str| figures[name].as_f64().unwrap();
    assert!(floors.iter().all(|(name, floor)| figure(name) >= *floor), "{figures}");
    assert!(ceilings.iter().all(|(name, ceiling)| figure(name) <= *ceiling), "{figures}");
}

/// The set is model-labelled.
#[test]
fn a_short_list_keeps_its_quality() {
    let shop = Shop::new();
    for file in ["catalog.csv", "feed.csv", "gold.csv"] {
        shop.write(file, std::fs::read(project("tests/fixtures/hardware").join(file)).unwrap());
    }
    let floors = [("hit@1", 100.0), ("f1", 96.0), ("precision", 100.0), ("automatic", 66.0)];
    assert_figures(&shop, &floors, &[("missed", 0.0), ("review", 28.0)]);
}

/// A row is a twentieth of a point here, and each bound is less than a point from its figure.
#[test]
fn a_long_reworded_list_keeps_its_quality() {
    let floors = [("hit@1", 83.8), ("hit@5", 94.3), ("best_f1", 79.5), ("precision", 98.6), ("automatic", 8.8)];
    assert_figures(&eight_trades(), &floors, &[("missed", 17.2), ("review", 60.8)]);
}

/// 2,304 products in families of eight. The shop sells three in four, and each side words them in its own way.
fn eight_trades() -> Shop {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
    let [mut catalog, mut feed, mut gold] =
        ["sku,name\n", "sku,name\n", "supplier_sku,catalog_sku\n"].map(String::from);
    let mut number = 0;
    for trade in table(&std::fs::read_to_string(project("tests/fixtures/trades.csv")).unwrap()) {
        let [brands, things, kinds, sizes, remarks] = ["brands", "things", "kinds", "sizes", "remarks"]
            .map(|column| trade[column].split('|').collect::<Vec<_>>());
        for (brand, thing) in brands.iter().flat_map(|brand| things.iter().map(move |thing| (*brand, *thing))) {
            let kinds: Vec<&str> = kinds.sample(&mut random, 4).copied().collect();
            let sizes: Vec<&str> = sizes.sample(&mut random, 2).copied().collect();
            for parts in kinds.iter().flat_map(|kind| sizes.iter().map(move |size| [brand, thing, kind, size])) {
                number += 1;
                feed += &format!("R{number},{}\n", reworded(parts, &remarks, &mut random));
                if random.random_bool(0.75) {
                    catalog += &format!("I{number},{} {}\n", parts.join(" "), remarks.choose(&mut random).unwrap());
                    gold += &format!("R{number},I{number}\n");
                }
            }
        }
    }
    let shop = Shop::new();
    shop.write("catalog.csv", catalog).write("feed.csv", feed).write("gold.csv", gold);
    shop
}

/// With parts dropped, added and reordered, and words cut short or mistyped.
fn reworded(parts: [&str; 4], remarks: &[&str], random: &mut Xoshiro256PlusPlus) -> String {
    let mut parts = parts.to_vec();
    if random.random_bool(0.25) {
        parts.remove(random.random_range(0..parts.len()));
    }
    let added = random.random_range(0..4);
    parts.extend(remarks.sample(random, added));
    if random.random_bool(0.5) {
        parts.shuffle(random);
    }
    let word = |word: &str| {
        let mut letters: Vec<char> = word.chars().collect();
        if letters.len() > 5 && letters.iter().all(|letter| letter.is_alphabetic()) {
            match random.random_range(0..12) {
                0 | 1 => letters.truncate(4),
                2 => letters.retain(|letter| !"aeiouаеио".contains(*letter)),
                3 => letters.swap(2, 3),
                _ => {}
            }
        }
        String::from_iter(letters)
    };
    parts.join(" ").split(' ').map(word).collect::<Vec<_>>().join(" ")
}
