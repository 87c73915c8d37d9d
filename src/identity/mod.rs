//! Whether two descriptions are of one product. Matching, duplicates, merging and stored decisions all ask here.
//!
//! An `alignment` finds the tokens that two titles share, `conflict` lists what they state against each other, and
//! the `policy` weighs that with their barcodes.

pub(crate) mod alignment;
pub(crate) mod codes;
pub(crate) mod comparison;
pub(crate) mod conflict;
mod policy;
pub(crate) mod reason;

pub(crate) use alignment::{ITEM, ROW};
pub(crate) use comparison::Comparison;
pub(crate) use conflict::Clash;
pub(crate) use policy::{Description, Identity, barcodes_differ, conflict_despite_identifier};
pub(crate) use reason::{describe, mark_differences};
