//! Matching by count on keyed hashes, with no score and no raw values.
//!
//! [`hash_catalog`] and [`hash_supplier`] turn records into five hashes each. [`Report::classify`] needs no key and
//! sees no name or price. [`Plan`] checks a report against its inputs and the store, and only then confirms it.

mod apply;
mod classify;
mod file;
mod hash;

pub use apply::{Applied, Plan};
pub use classify::{Counts, Report};
pub use file::HashFile;
pub use hash::{Key, hash_catalog, hash_supplier};
