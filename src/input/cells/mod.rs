//! Grids of cells, and what one cell or header says by itself.

pub mod dates;
pub mod grid;
pub mod header;
pub mod label;
pub mod looks;
pub mod terms;
pub mod values;
