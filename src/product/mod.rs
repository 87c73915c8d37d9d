//! What a product is: records, their typed values, the analysis of a title and the verdict on a row. No I/O.

mod currency;
mod fillers;
mod gtin;
mod keys;
pub(crate) mod lexicon;
mod money;
mod pack;
mod period;
mod quantity;
mod record;
mod stock;
mod terms;
mod text;
pub(crate) mod title;
mod twins;
mod verdict;

pub use currency::Currency;
pub(crate) use fillers::{Fillers, without_fillers};
pub use gtin::Gtin;
pub(crate) use gtin::{BarcodeCheck, WrittenBarcode};
pub(crate) use keys::{fold_name, fold_sku, item_ids, make_unique, row_keys};
pub(crate) use money::WrittenAmount;
pub use money::{DecimalMark, Money};
pub use pack::Pack;
pub use period::Period;
pub(crate) use period::today;
pub(crate) use quantity::Quantity;
pub use record::{ProductOption, Record};
pub use stock::Stock;
pub use terms::{Condition, Cost, Terms, UnitOfSale};
pub(crate) use twins::{Twins, twins};
pub use verdict::{Candidate, MatchType, Status, Verdict, Veto};
pub(crate) use verdict::{WORTH_A_LOOK, WORTH_SHOWING};
