//! Whether two descriptions are of one product. Matching, duplicates, merging and stored decisions all ask here.
//!
//! An `overlap` holds the tokens and codes that two titles share, `conflict` lists what they state against each other, and
//! the `policy` weighs that with their barcodes.

mod alignment;
mod codes;
mod comparison;
mod conflict;
mod grouping;
mod identifier;
mod overlap;
mod policy;
mod positions;
mod reason;
mod rewording;
mod shape;
mod spelling;
mod tuning;

pub(crate) use alignment::{Alignment, ITEM, Matches, ROW, is_near};
pub(crate) use codes::CodeMatch;
pub(crate) use comparison::Comparison;
pub(crate) use conflict::{Conflict, ConflictKind, Conflicts};
pub(crate) use grouping::{Groups, TitleWords};
pub(crate) use policy::{Description, Difference, Ground, Identity, barcodes_differ};
pub(crate) use positions::Positions;
pub(crate) use reason::{as_written, describe, mark_differences};
pub(crate) use rewording::Change;
