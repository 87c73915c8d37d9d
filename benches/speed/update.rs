use crate::{
    ROWS,
    generator::{Product, catalog, csv},
    slow_group,
};
use criterion::{BatchSize, Criterion};
use skumatch::{Project, UpdateOptions};
use std::sync::LazyLock;
use tempfile::{TempDir, tempdir};

const ITEMS: usize = 100_000;
const SUPPLIERS: usize = 10;

/// Every item has an offer from five of the ten suppliers, all confirmed, and gets a new cost and a new price.
static SHOP: LazyLock<(Project, TempDir)> = LazyLock::new(|| {
    let folder = tempdir().unwrap();
    let mut settings =
        "[shop]\ncatalog = 'shop.csv'\n[pricing]\nmarkup = 105\ntax = 0\n[stock]\nupdate = true\n".to_owned();
    std::fs::write(folder.path().join("shop.csv"), csv(catalog(ITEMS))).unwrap();
    for supplier in 0..SUPPLIERS {
        let row = |row| {
            Product::numbered((supplier * ITEMS / SUPPLIERS + row) % ITEMS)
                .with_sku(format!("R{row}"))
                .dearer_by(supplier + 1)
        };
        std::fs::write(folder.path().join(format!("{supplier}.csv")), csv((0..ROWS).map(row))).unwrap();
        settings += &format!("[suppliers.S{supplier}]\nlist = '{supplier}.csv'\n");
    }
    std::fs::write(folder.path().join("skumatch.toml"), settings).unwrap();
    let project = Project::in_folder(&folder).unwrap();
    project.run(&UpdateOptions::default()).unwrap();
    for name in project.supplier_names().unwrap() {
        let mut supplier = project.supplier(&name).unwrap();
        supplier.approve(&supplier.awaiting_approval(), &[], "bench").unwrap();
    }
    assert!(project.run(&UpdateOptions::default()).unwrap().update.plan.figures().prices > ITEMS * 9 / 10);
    (project, folder)
});

pub fn week(criterion: &mut Criterion) {
    let mut group = slow_group(criterion, "update");
    let fresh_folder = || (&SHOP.0, tempdir().unwrap());
    let into = |folder: &TempDir| UpdateOptions { folder: Some(folder.path().to_owned()), ..UpdateOptions::default() };
    group.bench_function("100k items from ten suppliers", |bencher| {
        bencher.iter_batched_ref(
            fresh_folder,
            |(project, folder)| project.update(&into(folder)).unwrap().update.files,
            BatchSize::PerIteration,
        )
    });
    group.bench_function("run with no new list", |bencher| {
        bencher.iter_batched_ref(
            fresh_folder,
            |(project, folder)| project.run(&into(folder)).unwrap().update.files,
            BatchSize::PerIteration,
        )
    });
}
