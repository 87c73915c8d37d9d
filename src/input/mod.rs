//! Files into records. Every command reads through [`Source`].
//!
//! Bytes become grids (`formats`), a grid's `columns` get their meanings, and its `rows` become records, each only when
//! it is asked for, so that a large file is held once. All three stages read `cells`.

mod cells;
mod columns;
mod field;
mod file;
mod formats;
mod options;
mod plain;
mod rows;
mod source;
mod warning;

pub(crate) use cells::label::usual_axis;
pub(crate) use columns::dialect::ShopColumn;
pub use field::Field;
pub(crate) use file::{check_size, load};
pub use options::ReadOptions;
pub(crate) use plain::read_columns;
pub use source::{
    Source,
    summary::{FieldColumn, MissingField, SheetSummary},
};
pub use warning::{Fault, Warning};
