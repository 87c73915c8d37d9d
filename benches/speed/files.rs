use crate::{
    generator::{HEADER, Product, catalog, csv, read},
    slow_group,
};
use criterion::Criterion;
use skumatch::merge::{Merge, MergeOptions};

pub fn reading(criterion: &mut Criterion) {
    let mut group = slow_group(criterion, "reading");
    group.bench_function("csv 1m", |bencher| {
        let bytes = csv(catalog(1_000_000));
        bencher.iter(|| read(&bytes).records());
    });
    group.bench_function("xlsx 100k", |bencher| {
        let mut workbook = rust_xlsxwriter::Workbook::new();
        workbook
            .add_worksheet()
            .write_row(0, 0, HEADER)
            .unwrap()
            .write_row_matrix(1, 0, catalog(100_000).map(|product| product.cells()))
            .unwrap();
        let bytes = workbook.save_to_buffer().unwrap();
        bencher.iter(|| read(&bytes).records());
    });
}

pub fn merging(criterion: &mut Criterion) {
    let mut group = slow_group(criterion, "merge");
    for rows in [10_000, 100_000] {
        group.bench_function(format!("3 files of {rows}"), |bencher| {
            // Each supplier shares half of its range with the next.
            let files = [0, 1, 2].map(|supplier| csv((supplier * rows / 2..).take(rows).map(Product::numbered)));
            let (options, folder) = (MergeOptions::default(), tempfile::tempdir().unwrap());
            bencher.iter(|| {
                Merge::new(&files.each_ref().map(|file| read(file)), &options).unwrap().write(folder.path()).unwrap()
            });
        });
    }
}
