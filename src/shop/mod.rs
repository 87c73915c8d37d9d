//! The one boundary to a shop: it gives typed items, and takes typed changes and new products.
//!
//! An `export` gives the items, and `files` deliver the changes. New `products`, with their `options` on shared axes,
//! are delivered as an `import`. A connected shop does all three through its `api`. Nothing outside this module knows a
//! platform's format.

mod api;
mod change;
mod export;
mod files;
mod import;
mod item;
mod options;
mod platform;
mod products;
mod progress;
mod reading;

pub use crate::config::Platform;
pub(crate) use api::{Api, Catalog, LiveShop, connect};
pub use api::{Connection, Creation, Outcome};
pub use change::{Change, ShopField, Value};
pub(crate) use export::ShopExport;
pub(crate) use files::{ShopFile, is_shop_file};
pub(crate) use import::{stage_import, write_import};
pub use item::FixedStock;
pub(crate) use item::{ShopItem, ShopItems, ShopStock, Tax};
pub(crate) use options::{Setting, settle};
pub(crate) use platform::{Excess, part_path};
pub(crate) use products::{NewProduct, NewVariant, make_handles_unique};
pub use progress::{ShopProgress, ShopStage};
pub(crate) use reading::Access;
pub use reading::ShopReading;
