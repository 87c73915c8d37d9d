//! Any bytes as a file, and as the cells of a well-formed one.
#![no_main]

use skumatch::{ReadOptions, Source};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    for content in [bytes.to_vec(), [b"name;price;stock;weight;barcode\nMug;", bytes].concat()] {
        if let Ok(source) = Source::from_bytes("fuzzed", content, &ReadOptions::default()) {
            source.iter().for_each(|record| drop(record.gtins()));
            source.sheets();
        }
    }
});
