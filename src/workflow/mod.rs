//! The jobs of a week: indexing the catalog, matching a supplier's list, deciding, and exporting.
//!
//! The store keeps what the matcher proposed and, apart from that, a log of what people decided. A [`Supplier`]
//! lays the decisions over the proposals each time it is loaded, checking each against today's row and catalog.

mod bulk;
mod catalog;
mod categories;
mod changes;
mod decide;
mod duplicates;
mod exports;
mod likeness;
mod memory;
mod record;
mod run;
mod standing;
mod status;
mod supplier;

pub use catalog::index_catalog;
pub use categories::CategoryMapping;
pub(crate) use categories::shop_categories;
pub use changes::{Change, ChangeKind};
pub use decide::Choice;
pub use duplicates::{DuplicateGroup, Scope, find_duplicates, find_duplicates_among, keep_apart};
pub use exports::{Export, drafts};
pub(crate) use likeness::difference;
pub use record::Recording;
pub use run::Run;
pub use status::{Blockers, Progress};
pub use supplier::Supplier;
