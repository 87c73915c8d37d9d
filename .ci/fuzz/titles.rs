//! Any text as a title, through analysis, comparison and reasons.
#![no_main]

use skumatch::{Index, Matcher, ReadOptions, Record, Source, product::ProductOption};
use std::sync::LazyLock;

static SHOP: LazyLock<(Index, tempfile::TempDir)> = LazyLock::new(|| {
    let catalog =
        Source::from_bytes("demo", include_bytes!("../../data/demo/catalog.csv").into(), &ReadOptions::default())
            .unwrap();
    let folder = tempfile::tempdir().unwrap();
    (Index::create(&folder, &catalog.records()).unwrap(), folder)
});

libfuzzer_sys::fuzz_target!(|text: &str| {
    let mut parts = text.split('\n').map(str::to_owned);
    let [name, brand, mpn, value] = std::array::from_fn(|_| parts.next().unwrap_or_default());
    let options = vec![ProductOption { name: "Pack".into(), value }];
    Matcher::new(&SHOP.0).match_rows(&[Record { brand, mpn, options, ..Record::named(name) }]);
});
