//! What an update does to one item: what it writes, what it holds, and why.

use super::hold::Hold;
use crate::{
    index::ItemNo,
    shop::{Change, FixedStock, ShopField},
    store::ItemRule,
};
use rust_decimal::Decimal;
use serde::{Deserialize, Serialize};

/// An item's cost, price and stock, as far as they are known or wanted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default)]
pub struct Values {
    /// The cost.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cost: Option<Decimal>,
    /// The selling price.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub price: Option<Decimal>,
    /// The count. Where the shop keeps only a yes or no, it is 1 or 0.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stock: Option<i64>,
}

/// Why an item's stock does not follow its suppliers', where no hold is the cause.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum StockStays {
    /// The settings lack `update = true` under `[stock]`.
    #[error("the settings ask for no stock")]
    NotAsked,
    /// A stock rule or a person says so.
    #[error("its stock is the shop's own")]
    ShopsOwn,
    /// The shop would ignore a count.
    #[error("{0}")]
    Fixed(FixedStock),
    /// The supplier does not say.
    #[error("the offer has no stock figure")]
    NoFigure,
    /// Writing it again would bring back what has been sold since.
    #[error("the supplier's count was applied before, and the shop's has changed since")]
    AppliedBefore,
}

/// One item that has or had a confirmed offer.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Line {
    pub(crate) item: ItemNo,
    /// The supplier of the best offer.
    pub supplier: String,
    /// The key of that supplier's row.
    pub key: String,
    /// What the shop is last known to have had. Where it shows no cost, that is the last update's.
    pub old: Values,
    /// What the offers and the settings ask for, held or not.
    pub new: Values,
    /// Those of the new values that are written.
    pub written: Values,
    /// Those of the new values that are held.
    pub held: Values,
    /// All that is written, field by field. No delivery changes anything else.
    pub changes: Vec<Change>,
    /// The margins before and after in percent, if costs and prices are known. A held price counts as it stays.
    pub margins: [Option<Decimal>; 2],
    /// Why something is not written.
    pub holds: Vec<Hold>,
    /// What else explains the line.
    pub notes: Vec<String>,
    /// Whether no supplier lists the item any more.
    pub is_gone: bool,
    /// Whether no supplier has it, and the shop still takes backorders for it.
    pub is_on_backorder: bool,
    /// The pin, or the wish to leave it or its stock alone, that a person has set.
    pub rule: Option<ItemRule>,
    /// Why its stock does not follow, where that is so.
    pub stock_stays: Option<StockStays>,
    /// The place of the `[[pricing.rule]]` that it falls under.
    pub pricing_rule: Option<usize>,
    /// The place of the `[[stock.rule]]` that it falls under.
    pub stock_rule: Option<usize>,
    pub(super) is_on_sale: bool,
    /// A person has chosen the price that it has, by a sale or a pin.
    pub(super) has_chosen_price: bool,
    /// Names the count that is written, or that the shop has already.
    pub(crate) count: Option<u64>,
    /// The id of its release, and whether that lets something be written.
    pub(super) release_use: Option<(i64, bool)>,
    /// The cost to remember, since the shop shows none.
    pub(super) unshown_cost: Option<Decimal>,
}

impl Line {
    pub(super) fn hold(&mut self, hold: Hold) {
        if !self.holds.contains(&hold) {
            self.holds.push(hold);
        }
    }

    pub(super) fn keep_stock(&mut self, why: StockStays) {
        self.notes.push(why.to_string());
        self.stock_stays = Some(why);
    }

    /// What a release of its holds would store. `None` unless that would lift one.
    pub fn release(&self) -> Option<ItemRule> {
        let release = ItemRule::Release {
            cost: self.new.cost,
            price: self.new.price,
            sold_out: self.holds.iter().any(|hold| matches!(hold, Hold::Doubt(..))),
            old_price: self.old.price,
            on_sale: self.is_on_sale || self.holds.contains(&Hold::OnSale),
        };
        self.holds.iter().any(Hold::can_be_released).then_some(release)
    }

    /// Whether it has a hold that no person has chosen, by a sale or a pin.
    pub fn waits(&self) -> bool {
        self.holds.iter().any(|hold| !(self.has_chosen_price && hold.is_about_the_price()))
    }

    /// Whether the update unpublishes it.
    pub fn unpublishes(&self) -> bool {
        self.changes.iter().any(|change| change.field == ShopField::Published)
    }

    /// How far the price moves or would move, in percent.
    pub fn price_move(&self) -> Option<Decimal> {
        percent_of(self.new.price? - self.old.price?, self.old.price?)
    }

    /// Whether the update takes an item off sale that the shop shows in stock.
    pub fn sells_out(&self) -> bool {
        self.written.stock == Some(0) && self.old.stock > Some(0) && !self.is_on_backorder
    }

    /// By how many points the margin falls, if it falls by one or more.
    pub fn margin_lost(&self) -> Option<Decimal> {
        Some(self.margins[0]? - self.margins[1]?).filter(|points| *points >= Decimal::ONE)
    }
}

pub(super) fn percent_of(part: Decimal, whole: Decimal) -> Option<Decimal> {
    Some(part.checked_div(whole)?.checked_mul(Decimal::ONE_HUNDRED)?.round_dp(1).normalize())
}
