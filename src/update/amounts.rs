//! An item's price and cost. They are written together or held together.

use super::{
    hold::Hold,
    line::{Line, percent_of},
    situation::{ProductLimits, Selling, Situation, label},
};
use crate::{
    config::{Method, OnSale, Rule},
    pricing::{Basis, Blocker, Price, in_currency},
    shop::{Change, ShopField, Tax, Value},
    store::ItemRule,
};
use rust_decimal::Decimal;

impl Situation<'_> {
    pub fn set_amounts(&self, line: &mut Line, selling: &Selling, limits: &ProductLimits) {
        if !self.config.asks_for_updates() {
            return;
        }
        let (mut holds, mut changes) = (self.holds_on_offer(line), Vec::new());
        if let Some(rule) = selling.rule {
            match self.wanted_price(line, selling, rule) {
                Ok(price) => line.new.price = price,
                Err(hold) => holds.push(hold),
            }
            if let Some(price) = line.new.price {
                changes = self.price_changes(price, selling);
                holds.extend(self.holds_on_price(line, price, !changes.is_empty(), selling, rule));
            }
        }
        let (price, cost) = (if changes.is_empty() { None } else { line.new.price }, self.cost_change(line, selling));
        changes.extend(cost);
        if !changes.is_empty() {
            holds.extend(self.doubt_on_offer());
        }
        self.lift_released(line, &mut holds, price.is_some());
        if holds.is_empty() && !changes.is_empty() {
            holds.extend(limits.hold.clone());
        }
        if holds.is_empty() {
            (line.written.price, line.written.cost) = (price, cost.and_then(|cost| cost.new.amount()));
            self.note_side_effects(line, &changes, selling);
            line.changes = changes;
        } else {
            (line.held.price, line.held.cost) = (price, line.new.cost.filter(|cost| Some(*cost) != line.old.cost));
            line.holds = holds;
        }
    }

    fn holds_on_offer(&self, line: &Line) -> Vec<Hold> {
        let mut holds = Vec::new();
        if self.config.pricing.is_some() || self.config.writes_costs() {
            holds.extend(self.supply.without_rate.map(|supplier| Hold::NoRate(self.suppliers[supplier].name.clone())));
        }
        if self.bid().is_some_and(|bid| bid.offer.blocker == Some(Blocker::UnsettledPack)) {
            holds.push(Hold::Lacks("an unsettled pack"));
        }
        if line.old.price.is_some_and(|price| !price.is_zero() && line.new.cost > Some(price)) {
            holds.push(Hold::CostAbovePrice);
        }
        holds
    }

    /// `None` where the price is to stay.
    fn wanted_price(&self, line: &mut Line, selling: &Selling, rule: &Rule) -> Result<Option<Decimal>, Hold> {
        if self.now.is_priced_by_parts {
            line.notes.push("it is a bundle, whose price is that of its parts".to_owned());
            return Ok(None);
        }
        if let Some(ItemRule::Pin(price)) = self.wishes.lasting {
            line.notes.push("the price is pinned".to_owned());
            return Ok(price.map(|price| in_currency(price, selling.currency)));
        }
        let offer = self.bid().map(|bid| &bid.offer);
        let Some(offer) = offer.filter(|offer| offer.pack.is_some() && offer.has_usable_amounts()) else {
            return Ok(None);
        };
        let tax = match (selling.tax, &self.now.tax) {
            (None, Tax::Named(class)) if rule.method.is_some() => return Err(Hold::NoTaxRate(class.clone())),
            (tax, _) => tax.unwrap_or_default(),
        };
        let basis = Basis { cost: line.new.cost, ..Basis::of(offer, tax, selling.currency) };
        // Without a cost in the offer, the shop's own still bounds a recommended price.
        let basis = match rule.method {
            Some(Method::Recommended) => Basis { cost: basis.cost.or(line.old.cost), ..basis },
            _ => basis,
        };
        match (rule.price(basis), rule.method) {
            (Some(price), _) => self.worth_writing(line, price, selling, rule),
            (None, Some(Method::Recommended)) => Err(Hold::Lacks("no recommended price")),
            (None, Some(_)) => Err(Hold::Lacks("no cost")),
            (None, None) => {
                line.notes.push("no pricing rule fits it".to_owned());
                Ok(None)
            }
        }
    }

    /// Leaves out a cut or a small move, where the rule asks for that.
    fn worth_writing(
        &self,
        line: &mut Line,
        price: Price,
        selling: &Selling,
        rule: &Rule,
    ) -> Result<Option<Decimal>, Hold> {
        let (amount, cost) = (price.amount, line.new.cost);
        let olds = || self.possible(selling.price_field).map(Value::amount);
        if olds().all(|old| old == Some(amount)) {
            return Ok(Some(amount));
        }
        let is_higher = |old: Option<Decimal>| old > Some(amount);
        let is_near = |old: Decimal| {
            old.checked_mul(rule.min_change.fraction()).is_some_and(|least| (amount - old).abs() < least)
                && old >= price.floor
                && !selling.is_loss(old, cost)
        };
        let steps: Vec<String> = price.steps.iter().map(ToString::to_string).collect();
        line.notes.push(format!("price: {}", steps.join(", ")));
        if !rule.may_lower && olds().any(is_higher) {
            if !olds().all(|old| old >= Some(amount)) {
                return Err(Hold::Pending(label(self.item)));
            }
            line.notes.push(format!("the price stays, since {amount} would be lower"));
            Ok(None)
        } else if olds().all(|old| old.is_some_and(is_near)) && olds().count() == 1 {
            line.notes.push(format!("the price stays, since {amount} is within {}% of it", rule.min_change.0));
            Ok(None)
        } else {
            Ok(Some(amount))
        }
    }

    /// The price, with the sale price or the compare-at price that it leaves without meaning.
    fn price_changes(&self, price: Decimal, selling: &Selling) -> Vec<Change> {
        let now = self.now;
        if selling.price_field == ShopField::CompareAtPrice && Some(price) > now.price {
            return Vec::from_iter(self.change(ShopField::CompareAtPrice, Value::Amount(price)));
        }
        let Some(change) = self.change(ShopField::Price, Value::Amount(price)) else { return Vec::new() };
        // A compare-at price that made no sale before must not begin one now.
        let is_outdated = |higher: Decimal| higher <= price || Some(higher) <= now.price;
        let compare_at = now.compare_at_price.filter(|higher| higher.is_zero() || !is_outdated(*higher));
        let sale = now.sale_price.filter(|sale| *sale < price);
        let others =
            [self.change(ShopField::CompareAtPrice, compare_at.into()), self.change(ShopField::SalePrice, sale.into())];
        [change].into_iter().chain(others.into_iter().flatten()).collect()
    }

    fn holds_on_price(&self, line: &Line, price: Decimal, moves: bool, selling: &Selling, rule: &Rule) -> Vec<Hold> {
        let (mut holds, is_pinned) = (Vec::new(), matches!(self.wishes.lasting, Some(ItemRule::Pin(_))));
        // Going back to the price that the shop is known to have had is no move.
        if !is_pinned && Some(price) != line.old.price {
            let is_far = |old: &Decimal| {
                !old.is_zero()
                    && old.checked_mul(rule.max_change.fraction()).is_some_and(|most| (price - old).abs() > most)
            };
            let far = self.possible(selling.price_field).filter_map(Value::amount).find(is_far);
            holds.extend(far.map(|old| Hold::LargeMove(percent_of(price - old, old).unwrap_or(Decimal::MAX))));
            if line.old.price.is_none_or(|old| old.is_zero()) {
                holds.push(Hold::NoPriceYet);
            }
        }
        if (moves || !is_pinned) && selling.is_loss(price, line.new.cost.or(line.old.cost)) {
            holds.push(Hold::BelowCost);
        }
        let ends_sale = self.now.on_sale_at().or(self.now.coming_sale_price()) >= Some(price);
        if moves && (ends_sale || line.is_on_sale && rule.on_sale == OnSale::Hold) {
            holds.push(Hold::OnSale);
        }
        holds
    }

    fn cost_change(&self, line: &mut Line, selling: &Selling) -> Option<Change> {
        let cost = in_currency(line.new.cost?, selling.currency);
        if !self.config.writes_costs() || !self.now.takes_cost || cost.is_zero() {
            return None;
        }
        if self.now.may_add_parents_cost {
            line.notes.push("its cost is not written, since the shop may add its product's cost to it".to_owned());
            return None;
        }
        self.change(ShopField::Cost, Value::Amount(cost))
    }

    /// A spent release moves no price again. It still answers the holds on the price that it brought about.
    fn lift_released(&self, line: &mut Line, holds: &mut Vec<Hold>, moves: bool) {
        let (before, is_spent) = (holds.len(), self.is_release_spent());
        let is_answered = |hold: &Hold| !is_spent || (!moves && hold.is_about_the_price());
        holds.retain(|hold| !(is_answered(hold) && self.is_released(line, hold)));
        if moves && holds.len() < before {
            Self::use_release(line);
        }
    }

    fn note_side_effects(&self, line: &mut Line, changes: &[Change], selling: &Selling) {
        if line.written.price.is_none() {
            return;
        }
        let mut cleared = changes.iter().filter(|change| change.new == Value::Blank && change.old != Value::Blank);
        if let Some(Change { field, old, .. }) = cleared.next() {
            line.notes.push(format!("its {field} of {old} is cleared"));
        } else if let Some(sale) = self.now.on_sale_at()
            && (selling.price_field == ShopField::CompareAtPrice || self.now.sale_price.is_some())
        {
            line.notes.push(format!("this is its regular price, and it stays on sale at {sale}"));
        }
        for (site, price) in &self.now.site_prices {
            line.notes.push(format!("the site {site} keeps its own price of {price}"));
        }
    }
}
