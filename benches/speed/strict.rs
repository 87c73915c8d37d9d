use crate::{
    generator::{Product, catalog, csv, feed, read},
    slow_group,
};
use criterion::Criterion;
use skumatch::{
    Index, ListOptions, Project, ReadOptions,
    strict::{Key, Plan, Report, hash_catalog},
};

fn key() -> Key {
    Key::create(tempfile::tempdir().unwrap().path().join("key")).unwrap()
}

pub fn classifying(criterion: &mut Criterion) {
    let mut group = slow_group(criterion, "strict");
    for (items, equal) in [(100_000, 1), (1_000_000, 1), (1_000_000, 5000)] {
        group.bench_function(format!("{} rows on {items} items, {equal} equal", items / 20), |bencher| {
            let alike = |number: usize| Product::numbered(number / equal * equal).with_sku(format!("I{number}"));
            let files = [csv(feed(items / 20, items)), csv((0..items).map(alike))];
            let key = key();
            bencher.iter(|| {
                let [rows, items] = files.each_ref().map(|file| hash_catalog(&read(file), &key));
                Report::classify(&rows, &items).unwrap()
            });
        });
    }
}

/// Prints precision and recall on a feed in which a tenth of the known rows have a new cost, one item in twenty has
/// a twin, and one new row in twenty looks just like an item.
pub fn quality(criterion: &mut Criterion) {
    const ITEMS: usize = 10_000;
    let printed = std::sync::Once::new();
    slow_group(criterion, "strict").bench_function("quality", |bencher| {
        let twins = catalog(ITEMS).step_by(20).map(|item| item.clone().with_sku(format!("twin-{}", item.sku)));
        let items = read(&csv(catalog(ITEMS).chain(twins)));
        let known = catalog(ITEMS)
            .enumerate()
            .map(|(at, item)| item.dearer_by(if at % 10 == 3 { 7 } else { 0 }).with_sku(format!("known-I{at}")));
        let new = (0..ITEMS / 4)
            .map(|at| Product::numbered(if at % 20 == 1 { at } else { ITEMS + at }).with_sku(format!("new-{at}")));
        let rows = csv(known.chain(new));
        let (feed, key, folder) = (read(&rows), key(), tempfile::tempdir().unwrap());
        let (row_hashes, item_hashes) = (hash_catalog(&feed, &key), hash_catalog(&items, &key));
        let classify = || Report::classify(&row_hashes, &item_hashes).unwrap();
        printed.call_once(|| {
            let project = Project::in_folder(&folder).unwrap();
            Index::create(folder.path().join("index"), &items.records()).unwrap();
            std::fs::write(folder.path().join("list.csv"), &rows).unwrap();
            let list = project.read_feed(folder.path().join("list.csv"), "Acme", &ReadOptions::default()).unwrap();
            project.record(&list, ListOptions::default(), None).unwrap();
            let plan = Plan::verify(classify(), &row_hashes, &item_hashes, &key).unwrap();
            plan.apply(project.supplier("Acme").unwrap(), Some("bench")).unwrap();
            let supplier = project.supplier("Acme").unwrap();
            let confirmed =
                || supplier.run().keys.iter().zip(&supplier.run().verdicts).filter(|(_, verdict)| verdict.confirmed);
            let right = confirmed()
                .filter(|(key, verdict)| **key == format!("known-{}", verdict.candidates[0].sku))
                .count() as f64;
            println!(
                "precision {:.1}%, recall {:.1}%, {:?}",
                100.0 * right / confirmed().count() as f64,
                100.0 * right / ITEMS as f64,
                classify().counts
            );
        });
        bencher.iter(classify);
    });
}
