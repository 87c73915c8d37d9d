//! Tests that use skumatch as its users do: most run the binary on a few inline rows.

mod browser;
mod docs;
mod durability;
mod exports;
mod indexing;
mod matching;
mod merge;
mod page;
mod properties;
mod reading;
mod shop;
mod strict;
mod training;
mod vetoes;
mod week;
mod wording;
