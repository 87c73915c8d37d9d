//! Tables and shop files. A file appears whole or not at all, and never in place of an input.

mod destination;
mod records;
mod results;
mod table;

pub use destination::{Destination, Format};
pub(crate) use destination::{refuse_to_overwrite, write_file};
pub use records::write_records;
pub(crate) use results::{OwnColumns, write_results};
pub use table::{Cell, Table};
