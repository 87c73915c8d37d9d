//! What an update does to one item: what it writes, what it holds, and why.

use super::{
    export::{ItemNow, ShopStock},
    supplies::{Bid, ItemSupply, Origin},
};
use crate::{
    config::{Config, Method, Rule},
    index::{Item, ItemNo},
    pricing::{Blocker, Priced, in_currency},
    product::Currency,
    store::ItemRule,
};
use rust_decimal::Decimal;
use serde::{Deserialize, Serialize};

/// An item's cost, price and stock, as far as they are known or wanted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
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

impl Values {
    pub(super) fn or(self, other: Values) -> Values {
        Values { cost: self.cost.or(other.cost), price: self.price.or(other.price), stock: self.stock.or(other.stock) }
    }
}

/// Why a value is not written.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Hold {
    /// The price would move by so many percent.
    #[error("the price would move by {0:+}%")]
    LargeMove(Decimal),
    /// The shop has no price to compare with.
    #[error("the shop has no price for it yet")]
    NoPriceYet,
    /// The price would not cover the cost.
    #[error("the price would be below the cost")]
    BelowCost,
    /// The item is on sale.
    #[error("it is on sale")]
    OnSale,
    /// A wrong pack, or a real loss.
    #[error("it costs more than the shop sells it for: a wrong pack, or a real loss")]
    CostAbovePrice,
    /// The stock would become 0, but this supplier may still have it.
    #[error("{0}: {1}")]
    Doubt(String, &'static str),
    /// This supplier's amounts cannot be converted.
    #[error("{0}'s currency has no rate, or the settings do not name the shop's")]
    NoRate(String),
    /// The offer lacks what the price is made from.
    #[error("the offer has {0}")]
    Lacks(&'static str),
    /// A file is so many days old.
    #[error("{0} is {1} days old")]
    TooOld(String, u32),
    /// This supplier's newest file could not be recorded.
    #[error("{0}'s newest file could not be recorded")]
    Failed(String),
    /// The shop's importer could not find the item.
    #[error("the shop's importer cannot find it: {0}")]
    Unreachable(&'static str),
}

impl Hold {
    /// Whether a person's word is enough to lift it. The others need a file or a setting.
    pub fn can_be_released(&self) -> bool {
        use Hold::*;
        matches!(self, LargeMove(_) | NoPriceYet | BelowCost | OnSale | CostAbovePrice | Doubt(..))
    }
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
    /// What the shop has. Where its export shows no cost, that is the last update's.
    pub old: Values,
    /// What the offers and the settings ask for, held or not.
    pub new: Values,
    /// What the update's files change.
    pub written: Values,
    /// The margins before and after in percent, if costs and prices are known. A held price counts as it stays.
    pub margins: [Option<Decimal>; 2],
    /// Why something is not written.
    pub holds: Vec<Hold>,
    /// What else explains the line.
    pub notes: Vec<String>,
    /// Whether no supplier lists the item any more.
    pub is_gone: bool,
    /// The pin or the wish to leave it alone that a person has set.
    pub rule: Option<ItemRule>,
    pub(super) has_flag_only: bool,
    /// What a file that lists the item must repeat, so that it does not undo an update since the export.
    pub(super) repeated: Values,
}

impl Line {
    /// What a release of its holds would store. `None` unless that would lift one.
    pub fn release(&self) -> Option<ItemRule> {
        let sold_out = self.holds.iter().any(|hold| matches!(hold, Hold::Doubt(..)));
        let release = ItemRule::Release {
            cost: self.new.cost,
            price: self.new.price,
            sold_out,
            old_price: self.old.price,
            on_sale: self.holds.contains(&Hold::OnSale),
        };
        self.holds.iter().any(Hold::can_be_released).then_some(release)
    }

    /// How far the price moves or would move, in percent.
    pub fn price_move(&self) -> Option<Decimal> {
        percent_of(self.new.price? - self.old.price?, self.old.price?)
    }

    /// Whether the update takes an item off sale that the shop shows in stock.
    pub fn sells_out(&self) -> bool {
        self.written.stock == Some(0) && self.old.stock > Some(0)
    }

    /// By how many points the margin falls, if it falls by one or more.
    pub fn margin_lost(&self) -> Option<Decimal> {
        Some(self.margins[0]? - self.margins[1]?).filter(|points| *points >= Decimal::ONE)
    }
}

fn percent_of(part: Decimal, whole: Decimal) -> Option<Decimal> {
    Some(part.checked_div(whole)?.checked_mul(Decimal::ONE_HUNDRED)?.round_dp(1).normalize())
}

/// All that bears on one item.
pub(super) struct Situation<'a> {
    pub config: &'a Config,
    pub suppliers: &'a [Origin],
    pub item: Item<'a>,
    pub supply: &'a ItemSupply,
    pub now: ItemNow,
    /// The ages in days of the exports of prices and of stock, where they are too old.
    pub export_too_old: [Option<u32>; 2],
    /// What updates have written since the export. The shop may have these values, or the export's.
    pub since_export: Values,
    pub last_cost: Option<Decimal>,
    pub rule: Option<ItemRule>,
    pub release: Option<ItemRule>,
}

impl Situation<'_> {
    pub fn line(&self, item: ItemNo) -> Line {
        let (now, (supplier, key)) = (&self.now, &self.supply.source);
        let stock = match now.stock {
            ShopStock::Count(count) => Some(count),
            ShopStock::Flag(is_in_stock) => Some(is_in_stock.into()),
            ShopStock::Fixed(_) => None,
        };
        let mut line = Line {
            item,
            supplier: self.suppliers[*supplier].name.clone(),
            key: key.clone(),
            old: Values { cost: now.cost.or(self.last_cost), price: now.price, stock },
            is_gone: self.supply.best.is_none() && self.supply.doubt.is_none(),
            has_flag_only: matches!(now.stock, ShopStock::Flag(_)),
            rule: self.rule,
            ..Line::default()
        };
        let bid = self.supply.best.as_ref().filter(|bid| bid.count != Some(0));
        let offer = bid.map(|bid| &bid.offer).filter(|offer| offer.blocker != Some(Blocker::NoRate));
        line.new.cost = offer.and_then(|offer| offer.cost).map(|cost| cost.amount);
        line.notes.extend(
            offer
                .map(|offer| offer.derivation())
                .filter(|steps| !steps.is_empty())
                .map(|steps| format!("cost: {steps}")),
        );
        let absence =
            if line.is_gone { Some("no longer listed") } else { self.supply.best.as_ref().map(|_| "sold out") };
        line.notes.extend(absence.filter(|_| bid.is_none()).map(str::to_owned));
        let (category, brand) = (self.item.category(), self.item.brand());
        let priced = Priced { supplier: &line.supplier, category, brand, cost: line.new.cost };
        let rule = self.config.pricing.as_ref().and_then(|pricing| pricing.rule(priced));
        if self.rule == Some(ItemRule::LeaveAlone) {
            line.notes.push("left alone, as a person asked".to_owned());
        } else if let Some(hold) = self.hold_on_all(bid) {
            line.holds.push(hold);
        } else {
            rule.inspect(|rule| self.set_price(&mut line, rule, bid));
            self.set_stock(&mut line, bid);
        }
        // A person's rule keeps what the export has.
        line.repeated = if self.rule.is_none() { self.since_export } else { Values::default() };
        let repeated = line.repeated.price.filter(|_| line.written.price.is_none());
        line.notes.extend(repeated.map(|price| format!("it keeps {price}, from an update since the export")));
        let margin = |cost: Option<Decimal>, price: Option<Decimal>| {
            let net = rule.map_or(price?, |rule| rule.before_tax(price.unwrap_or_default()));
            percent_of(net - cost?, net)
        };
        line.margins = [
            margin(line.old.cost, now.price),
            margin(line.new.cost.or(line.old.cost), line.written.price.or(now.price)),
        ];
        line
    }

    fn currency(&self) -> Option<Currency> {
        self.config.currency().or_else(|| self.item.price()?.currency)
    }

    fn hold_on_all(&self, bid: Option<&Bid>) -> Option<Hold> {
        // A stock of 0 rests on every supplier's list, and anything else on the best offer's.
        let rests_on = if bid.is_some() { Some(self.supply.source.0) } else { self.supply.too_old };
        let old_list = rests_on
            .map(|supplier| &self.suppliers[supplier])
            .and_then(|Origin { name, too_old, .. }| Some(Hold::TooOld(format!("{name}'s list"), (*too_old)?)));
        let chosen = &self.suppliers[self.supply.source.0];
        let counts = |(supplier, trusted): &&(usize, Bid)| {
            *supplier == self.supply.source.0
                || self.supply.best.as_ref().is_none_or(|best| trusted.rank() <= best.rank())
        };
        let doubted = self.supply.doubted.iter().find(counts);
        let doubted =
            doubted.map(|(supplier, _)| Hold::Doubt(self.suppliers[*supplier].name.clone(), "its list is in doubt"));
        let failed = chosen.has_failed.then(|| Hold::Failed(chosen.name.clone())).or(doubted);
        let old_export = self.export_too_old[0].map(|days| Hold::TooOld("the shop's export".to_owned(), days));
        failed.or(old_export).or(old_list).or(self.now.unreachable.map(Hold::Unreachable))
    }

    fn set_price(&self, line: &mut Line, rule: &Rule, bid: Option<&Bid>) {
        let currency = self.currency();
        let cents = |amount| in_currency(amount, currency);
        let mut holds = Vec::from_iter(
            self.supply.without_rate.map(|supplier| Hold::NoRate(self.suppliers[supplier].name.clone())),
        );
        let offer = bid.map(|bid| &bid.offer).filter(|offer| offer.blocker != Some(Blocker::NoRate));
        holds.extend(match offer.and_then(|offer| offer.blocker) {
            Some(Blocker::CostAbovePrice) => Some(Hold::CostAbovePrice),
            Some(Blocker::UnsettledPack) => Some(Hold::Lacks("an unsettled pack")),
            _ => None,
        });
        if let Some(ItemRule::Pin(price)) = self.rule {
            line.notes.push("the price is pinned".to_owned());
            line.new.price = price.map(cents);
        } else if let Some(offer) = offer.filter(|offer| offer.pack.is_some()) {
            line.new.price = rule.price(offer, currency);
            match (line.new.price, rule.method) {
                (Some(price), _) => holds.extend(self.holds_on_price(price, line.new.cost, rule)),
                (None, None) => line.notes.push("no pricing rule fits it".to_owned()),
                (None, Some(Method::Recommended)) => holds.push(Hold::Lacks("no recommended price")),
                (None, Some(_)) => holds.push(Hold::Lacks("no cost")),
            }
        }
        let is_changed =
            |new: &Decimal, now: Option<Decimal>, since: Option<Decimal>| now != Some(*new) || since.is_some();
        let price = line.new.price.filter(|price| is_changed(price, self.now.price, self.since_export.price));
        holds.extend((price.is_some() && self.now.is_on_sale).then_some(Hold::OnSale));
        // A release is for the values that the person saw.
        if let Some(ItemRule::Release { cost, price, old_price, on_sale, .. }) = self.release
            && (price == line.new.price && line.new.cost <= cost && [old_price, price].contains(&self.now.price))
        {
            let is_lifted = |hold: &Hold| hold.can_be_released() && (on_sale || *hold != Hold::OnSale);
            line.notes.extend(holds.iter().any(is_lifted).then(|| "released by a person".to_owned()));
            holds.retain(|hold| !is_lifted(hold));
        }
        if holds.is_empty() {
            let cost = line.new.cost.map(cents).filter(|cost| self.now.has_cost_column && !cost.is_zero());
            line.written = Values {
                price,
                cost: cost.filter(|cost| is_changed(cost, self.now.cost, self.since_export.cost)),
                stock: None,
            };
        }
        line.holds.extend(holds);
    }

    fn holds_on_price(&self, price: Decimal, cost: Option<Decimal>, rule: &Rule) -> impl Iterator<Item = Hold> {
        let cents = |amount| in_currency(amount, self.currency());
        let olds = [self.now.price, self.since_export.price].into_iter().flatten().filter(|old| !old.is_zero());
        let mut large = olds
            .filter(|old| old.checked_mul(rule.max_change.fraction()).is_some_and(|most| (price - old).abs() > most));
        [
            large.next().map(|old| Hold::LargeMove(percent_of(price - old, old).unwrap_or(Decimal::MAX))),
            self.now.price.is_none_or(|old| old.is_zero()).then_some(Hold::NoPriceYet),
            (price.is_zero() || cost.is_some_and(|cost| cents(rule.before_tax(price)) < cents(cost)))
                .then_some(Hold::BelowCost),
        ]
        .into_iter()
        .flatten()
    }

    fn set_stock(&self, line: &mut Line, bid: Option<&Bid>) {
        if !self.config.stock.update {
            return;
        }
        let Some(count) = bid.map_or(Some(0), |bid| bid.count) else {
            return line.notes.push("the offer has no stock figure".to_owned());
        };
        let count = match self.now.stock {
            ShopStock::Fixed(why) => return line.notes.push(why.to_owned()),
            ShopStock::Flag(_) => count.min(1),
            ShopStock::Count(_) => count,
        };
        line.new.stock = Some(count);
        if line.old.stock == Some(count) && self.since_export.stock.is_none() {
            return;
        }
        let is_released = matches!(self.release, Some(ItemRule::Release { sold_out: true, .. }));
        let doubt = self.supply.doubt.filter(|_| count == 0 && !is_released);
        let doubt = doubt.map(|(supplier, why)| Hold::Doubt(self.suppliers[supplier].name.clone(), why));
        match self.export_too_old[1].map(|days| Hold::TooOld("the shop's inventory export".to_owned(), days)).or(doubt)
        {
            Some(hold) => line.holds.push(hold),
            None => line.written.stock = Some(count),
        }
    }
}
