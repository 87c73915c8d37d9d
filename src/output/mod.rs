//! Tables and shop files. A file appears whole or not at all, and never in place of an input.

mod destination;
mod records;
mod results;
mod shop;
mod table;

pub use destination::{Destination, Format};
pub(crate) use destination::{Staged, refuse_to_overwrite, write_file};
pub use records::write_records;
pub(crate) use results::{OwnColumns, write_results};
pub use shop::Platform;
pub(crate) use shop::{ShopProduct, ShopVariant, part_path, write_shop_files};
pub(crate) use table::write_json_lines;
pub use table::{Cell, Table};
