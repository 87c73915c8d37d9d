//! Tests that use skumatch as its users do: most run the binary on a few inline rows.

mod browser;
mod costs;
mod deliveries;
mod docs;
mod doubts;
mod drafts;
mod durability;
mod exports;
mod identity;
mod indexing;
mod matching;
mod merge;
mod page;
mod project;
mod properties;
mod questions;
mod reading;
mod sheets;
mod shop;
mod strict;
mod training;
mod update;
mod vetoes;
mod week;
mod wording;
