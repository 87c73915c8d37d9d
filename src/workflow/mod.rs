//! The jobs of a week: indexing the catalog, matching a supplier's list, deciding, and exporting.

mod catalog;
mod run;

pub use catalog::index_catalog;
pub use run::Run;
