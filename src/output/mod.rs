//! Tables and other files. A file appears whole or not at all, and never in place of an input.

mod cell;
mod destination;
mod file;
mod records;
mod results;
mod table;
mod writer;

pub use cell::Cell;
pub use destination::{Destination, Format};
pub(crate) use file::{Staged, clear_staged, folder_of, refuse_to_overwrite, wait_for_lock, write_file};
pub use records::write_records;
pub(crate) use results::{OwnColumns, write_results};
pub use table::Table;
pub(crate) use writer::{TableWriter, csv_lines, write_json_lines};
