//! Which of two offers is the better one.

use super::{Blocker, Offer};
use crate::product::Stock;
use rust_decimal::Decimal;
use std::cmp::Reverse;

/// The lower is the better. The fields count in their order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Rank {
    availability: Availability,
    priority: u32,
    lacks_cost: bool,
    cost: Option<Decimal>,
    count: Reverse<Option<i64>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Availability {
    InStock,
    Unknown,
    SoldOut,
}

impl Offer {
    /// How many can be promised. "In stock" promises one.
    pub(crate) fn count(&self) -> Option<i64> {
        self.stock.map(|stock| if stock == Stock::Available { 1 } else { stock.count().unwrap_or(0) })
    }

    /// Whether its amounts are in the shop's currency, and in no doubt.
    pub(crate) fn has_usable_amounts(&self) -> bool {
        !matches!(self.blocker, Some(Blocker::NoRate | Blocker::InDoubt))
    }

    pub(crate) fn usable_cost(&self) -> Option<Decimal> {
        if self.has_usable_amounts() { Some(self.cost?.amount) } else { None }
    }

    /// `count` is what is left of its stock after any buffer.
    pub(crate) fn rank(&self, count: Option<i64>, priority: u32) -> Rank {
        let availability = match count {
            Some(1..) => Availability::InStock,
            None => Availability::Unknown,
            Some(_) => Availability::SoldOut,
        };
        let cost = self.usable_cost();
        Rank { availability, priority, lacks_cost: cost.is_none(), cost, count: Reverse(count) }
    }
}
