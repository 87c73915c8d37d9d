//! What a product is: records, their typed values, the analysis of a title and the verdict on a row. No I/O.

mod fillers;
mod gtin;
mod keys;
pub(crate) mod lexicon;
mod money;
mod quantity;
mod record;
mod stock;
mod terms;
mod text;
pub(crate) mod title;
mod verdict;

pub(crate) use fillers::{Fillers, without_fillers};
pub use gtin::Gtin;
pub(crate) use gtin::{BarcodeCheck, WrittenBarcode};
pub(crate) use keys::{fold_name, fold_sku, item_ids, make_unique, row_keys};
pub(crate) use money::WrittenAmount;
pub use money::{Currency, DecimalMark, Money};
pub(crate) use quantity::Quantity;
pub use record::{ProductOption, Record};
pub use stock::Stock;
pub use terms::{Condition, Terms, UnitOfSale};
pub use verdict::{Candidate, MatchType, Status, Verdict};
