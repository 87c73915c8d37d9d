//! From confirmed offers to the files that update a shop, and the files that take that back.
//!
//! Each item's `supplies` give its best offer, the `export` what the shop has now, and a `line` what is written or held.
//! `files` spells that for the platform, and `folder` puts it on disk.

mod export;
mod files;
mod folder;
mod line;
mod plan;
mod supplies;

pub(crate) use export::ShopExport;
pub(crate) use folder::{OutputFolder, is_update_file};
pub use line::{Hold, Line, Values};
pub(crate) use plan::LastUpdate;
pub use plan::{Figures, Plan};
pub(crate) use supplies::Supplies;
