//! All that bears on one item, and the steps from that to its line.

use super::{
    hold::Hold,
    line::{Line, Values, percent_of},
    state::ItemState,
    supplies::{Bid, ItemSupply, Origin},
};
use crate::{
    config::{Config, OnSale, Rule},
    index::{Item, ItemNo},
    pricing::{Priced, before_tax, in_currency},
    product::Currency,
    shop::{Change, ShopField, ShopItem, Tax, Value},
    store::ItemRule,
    supplier::Wishes,
};
use rust_decimal::Decimal;

pub(super) struct Situation<'a> {
    pub config: &'a Config,
    pub suppliers: &'a [Origin],
    pub number: ItemNo,
    pub item: Item<'a>,
    pub supply: &'a ItemSupply,
    /// What the shop is last known to have had.
    pub now: &'a ShopItem,
    pub state: ItemState,
    pub wishes: Wishes,
    /// The ages in days of the exports of prices and of stock, where they are too old.
    pub export_too_old: [Option<u32>; 2],
}

/// What the other variants of an item's product rule out.
#[derive(Default, PartialEq)]
pub(super) struct ProductLimits {
    /// Why nothing but stock can be written.
    pub hold: Option<Hold>,
    pub stays_published: bool,
}

/// The terms on which the shop sells an item.
pub(super) struct Selling<'a> {
    pub rule: Option<&'a Rule>,
    /// The percent that its price includes. `None` if the settings do not say.
    pub tax: Option<Decimal>,
    pub currency: Option<Currency>,
    /// The field that follows the offers.
    pub price_field: ShopField,
}

impl Selling<'_> {
    fn net(&self, price: Decimal) -> Decimal {
        before_tax(price, self.tax.or(self.rule.map(|rule| rule.tax.0)).unwrap_or_default())
    }

    pub fn is_loss(&self, price: Decimal, cost: Option<Decimal>) -> bool {
        let rounded = |amount| in_currency(amount, self.currency);
        price.is_zero() || cost.is_some_and(|cost| rounded(self.net(price)) < rounded(cost))
    }
}

impl<'a> Situation<'a> {
    pub fn line(&self, limits: &ProductLimits) -> Line {
        let selling = self.selling();
        let mut line = self.describe(&selling);
        if self.wishes.lasting == Some(ItemRule::LeaveAlone) {
            line.notes.push("left alone, as a person asked".to_owned());
        } else if let Some(hold) = self.hold_on_all() {
            line.held.cost = line.new.cost.filter(|cost| Some(*cost) != line.old.cost);
            line.holds.push(hold);
        } else {
            line.release_use = self.wishes.release.map(|(id, _)| (id, false));
            self.set_amounts(&mut line, &selling, limits);
            self.set_stock(&mut line, &selling, limits);
        }
        self.note_pending(&mut line);
        self.sum_up(&mut line, &selling);
        line
    }

    /// The best offer, unless it is sold out.
    pub fn bid(&self) -> Option<&'a Bid> {
        self.supply.best.as_ref().filter(|bid| bid.count != Some(0))
    }

    pub fn priced(&self) -> Priced<'a> {
        Priced {
            supplier: &self.suppliers[self.supply.source.0].name,
            category: self.item.category(),
            brand: self.item.brand(),
            cost: self.bid().and_then(|bid| bid.offer.usable_cost()),
        }
    }

    fn selling(&self) -> Selling<'a> {
        let rule = self.config.pricing.as_ref().and_then(|pricing| pricing.rule(self.priced()));
        let usual = rule.map_or(Decimal::ZERO, |rule| rule.tax.0);
        let tax = match &self.now.tax {
            Tax::Usual => Some(usual),
            Tax::Exempt => Some(Decimal::ZERO),
            // Where prices include no tax, the class does not matter.
            Tax::Named(class) if usual.is_zero() || rule.is_some_and(|rule| rule.has_own_tax) => {
                self.config.tax_of_class(class).or(Some(usual))
            }
            Tax::Named(class) => self.config.tax_of_class(class),
        };
        let moves_regular = rule.is_some_and(|rule| rule.on_sale == OnSale::Regular);
        Selling {
            rule,
            tax,
            currency: self.config.currency().or_else(|| self.item.price()?.currency),
            price_field: if moves_regular { self.now.regular_price_field() } else { ShopField::Price },
        }
    }

    fn describe(&self, selling: &Selling) -> Line {
        let (now, priced) = (self.now, self.priced());
        let mut line = Line {
            item: self.number,
            supplier: priced.supplier.to_owned(),
            key: self.supply.source.1.clone(),
            old: Values {
                cost: now.cost.or(self.state.cost),
                price: now.get(selling.price_field).amount(),
                stock: now.get(ShopField::Stock).count(),
            },
            new: Values { cost: priced.cost, ..Values::default() },
            is_gone: self.supply.best.is_none() && self.supply.doubt.is_none(),
            rule: self.wishes.lasting.or(self.wishes.is_price_only.then_some(ItemRule::PriceOnly)),
            is_on_sale: now.on_sale_at().is_some(),
            pricing_rule: self.config.pricing.as_ref().and_then(|pricing| pricing.place_of_rule(priced)),
            stock_rule: self.config.place_of_stock_rule(priced),
            ..Line::default()
        };
        match (self.bid(), &self.supply.best) {
            (Some(bid), _) if bid.offer.steps.len() > 1 => line.notes.push(format!("cost: {}", bid.offer.derivation())),
            (None, Some(_)) if self.supply.is_discontinued() => line.notes.push("discontinued".to_owned()),
            (None, Some(_)) => line.notes.push("sold out".to_owned()),
            _ if line.is_gone => line.notes.push("no longer listed".to_owned()),
            _ => {}
        }
        line
    }

    fn hold_on_all(&self) -> Option<Hold> {
        let source = &self.suppliers[self.supply.source.0];
        // A stock of 0 rests on every supplier's list, and anything else on the best offer's.
        let oldest =
            if self.bid().is_some() { source } else { self.supply.too_old.map_or(source, |at| &self.suppliers[at]) };
        if source.has_failed {
            Some(Hold::Failed(source.name.clone()))
        } else if let Some(days) = self.export_too_old[0] {
            Some(Hold::TooOld("the shop's export".to_owned(), days))
        } else if let Some(days) = oldest.too_old {
            Some(Hold::TooOld(format!("{}'s list", oldest.name), days))
        } else {
            self.now.unreachable.map(|why| Hold::Unreachable(why.into()))
        }
    }

    /// Why the chosen offer cannot be relied on.
    pub fn doubt_on_offer(&self) -> Option<Hold> {
        Some(Hold::Doubt(self.suppliers[self.supply.doubted()?].name.clone(), "its list is in doubt"))
    }

    /// What the shop may have in a field: what it is known to have had, or what a pending update wrote.
    pub fn possible(&self, field: ShopField) -> impl Iterator<Item = Value> {
        let pending = self.state.pending.iter().filter(move |change| change.field == field);
        [self.now.get(field)].into_iter().chain(pending.map(|change| change.new))
    }

    /// `None` if the shop surely has the value already.
    pub fn change(&self, field: ShopField, new: Value) -> Option<Change> {
        self.possible(field).any(|value| value != new).then(|| Change { field, old: self.now.get(field), new })
    }

    /// Whether a person has released this hold, for the cost and the price that the line has now.
    pub fn is_released(&self, line: &Line, hold: &Hold) -> bool {
        let Some((_, ItemRule::Release { cost, price, old_price, on_sale, sold_out: despite_doubt })) =
            self.wishes.release
        else {
            return false;
        };
        let has_its_values = price == line.new.price && line.new.cost <= cost;
        match hold {
            Hold::Doubt(..) => despite_doubt && has_its_values,
            _ => {
                hold.is_about_the_price()
                    && has_its_values
                    && [old_price, price].contains(&line.old.price)
                    && (on_sale || !(line.is_on_sale || *hold == Hold::OnSale))
            }
        }
    }

    pub fn is_release_spent(&self) -> bool {
        self.wishes.release.is_some_and(|(id, _)| self.state.spent_release == Some(id))
    }

    pub fn use_release(line: &mut Line) {
        if let Some((_, is_used @ false)) = &mut line.release_use {
            *is_used = true;
            line.notes.push("released by a person".to_owned());
        }
    }

    fn note_pending(&self, line: &mut Line) {
        for Change { field, new, .. } in &self.state.pending {
            if !line.changes.iter().any(|change| (change.field, change.new) == (*field, *new)) {
                line.notes.push(format!("an update that may have been imported has {new} for its {field}"));
            }
        }
    }

    fn sum_up(&self, line: &mut Line, selling: &Selling) {
        let margin = |cost: Option<Decimal>, price: Option<Decimal>| {
            let net = selling.net(price?);
            percent_of(net - cost?, net)
        };
        let Line { old, new, written, .. } = *line;
        line.margins = [margin(old.cost, old.price), margin(new.cost.or(old.cost), written.price.or(old.price))];
        let is_pinned = matches!(self.wishes.lasting, Some(ItemRule::Pin(_))) && line.held.price.is_none();
        line.has_chosen_price = line.is_on_sale || line.holds.contains(&Hold::OnSale) || is_pinned;
        if self.now.cost.is_none() {
            line.unshown_cost = if line.holds.is_empty() { new.cost.or(old.cost) } else { old.cost };
        }
    }
}

/// What a person calls an item.
pub(super) fn label(item: Item) -> String {
    if item.sku.is_empty() { item.name } else { item.sku }.to_owned()
}
