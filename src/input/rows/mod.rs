//! The last stage: which rows are products, and the record of each.

mod barcodes;
mod export_layout;
pub mod layout;
mod record;
mod repeats;
pub mod table;
mod terms;
mod warnings;
