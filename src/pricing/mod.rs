//! From a supplier's row to what one of the shop's items costs, and from that cost to a price. No I/O.

mod conditions;
mod offer;
mod packing;
mod rank;
mod rules;

pub(crate) use conditions::Priced;
pub use offer::{Blocker, Offer, Step};
pub(crate) use offer::{OfferedItem, SupplierTerms};
pub(crate) use rank::Rank;
pub(crate) use rules::{Basis, Price, before_tax, in_currency};
