//! From confirmed offers to a plan of what changes in the shop.
//!
//! Each item's `supplies` give its best offer. The shop gives its items, and the `state` what has been sent to it since.
//! Together they are the item's `situation`, whose `amounts` and `stock` make a `line` of the `plan`: each value is
//! written, or has a `hold`. A plan knows no file format; `folder` only puts a shop's files on disk, and
//! `push` follows its changes through a connection.

mod amounts;
mod folder;
mod history;
mod hold;
mod line;
mod plan;
mod push;
mod situation;
mod state;
mod stock;
mod supplies;

pub use crate::shop::{Change, FixedStock, Outcome, ShopField, Value};
pub(crate) use folder::{OutputFolder, is_update_file};
pub use history::{Fate, PastUpdate};
pub use hold::Hold;
pub use line::{Line, StockStays, Values};
pub(crate) use plan::line_by_itself;
pub use plan::{Figures, Plan};
pub use push::{ItemChange, Pushed, Rollback};
pub(crate) use state::ShopState;
pub(crate) use supplies::Supplies;
