//! The price that a rule gives.

use super::{Offer, Priced};
use crate::{
    config::{Ending, Method, Pricing, Rule},
    product::{Currency, Money, Record},
};
use rust_decimal::{Decimal, RoundingStrategy};
use smallvec::SmallVec;
use std::fmt;

/// What a price is made from.
#[derive(Clone, Copy)]
pub(crate) struct Basis {
    pub cost: Option<Decimal>,
    pub recommended: Option<Decimal>,
    /// The least that the supplier lets a shop advertise.
    pub minimum: Option<Decimal>,
    /// The percent that the price includes.
    pub tax: Decimal,
    pub currency: Option<Currency>,
}

pub(crate) struct Price {
    pub amount: Decimal,
    /// The least that the minimum margin and the supplier allow.
    pub floor: Decimal,
    pub steps: SmallVec<PriceStep, 4>,
}

#[derive(Clone, Copy)]
pub(crate) enum PriceStep {
    Method(Method),
    Added(Decimal),
    Tax(Decimal),
    MinimumMargin(Decimal),
    MinimumAdvertised,
    Rounded,
}

impl fmt::Display for PriceStep {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            PriceStep::Method(Method::Markup(percent)) => write!(f, "the cost plus {}%", percent.0),
            PriceStep::Method(Method::Margin(percent)) => write!(f, "a margin of {}%", percent.0),
            PriceStep::Method(Method::Recommended) => f.write_str("the recommended price"),
            PriceStep::Added(amount) => write!(f, "plus {amount}"),
            PriceStep::Tax(percent) => write!(f, "with {percent}% tax"),
            PriceStep::MinimumMargin(percent) => write!(f, "raised to a margin of {percent}%"),
            PriceStep::MinimumAdvertised => f.write_str("raised to the minimum advertised price"),
            PriceStep::Rounded => f.write_str("rounded up"),
        }
    }
}

/// An amount as a shop takes it.
pub(crate) fn in_currency(amount: Decimal, currency: Option<Currency>) -> Decimal {
    Money { amount, currency }.rounded().amount
}

/// A price without the percent of tax that it includes.
pub(crate) fn before_tax(price: Decimal, tax: Decimal) -> Decimal {
    price / (Decimal::ONE + tax / Decimal::ONE_HUNDRED)
}

impl Basis {
    pub fn of(offer: &Offer, tax: Decimal, currency: Option<Currency>) -> Basis {
        let [cost, recommended, minimum] = [offer.cost, offer.retail, offer.min_price].map(|money| Some(money?.amount));
        Basis { cost, recommended, minimum, tax, currency }
    }
}

impl Pricing {
    /// The price of a product that the shop does not have yet. `record` is in the shop's category.
    pub fn price(&self, offer: &Offer, supplier: &str, record: &Record) -> Option<Money> {
        if !offer.has_usable_amounts() {
            return None;
        }
        let (cost, currency) = (offer.cost.map(|cost| cost.amount), offer.cost.or(offer.retail)?.currency);
        let rule = self.rule(Priced { supplier, category: &record.category, brand: &record.brand, cost })?;
        Some(Money { amount: rule.price(Basis::of(offer, rule.tax.0, currency))?.amount, currency })
    }
}

impl Rule {
    /// `None` if the rule has no method, or the basis lacks the amount that the method starts from.
    pub fn price(&self, Basis { cost, recommended, minimum, tax, currency }: Basis) -> Option<Price> {
        let with_tax = |net: Decimal| net.checked_mul(Decimal::ONE + tax / Decimal::ONE_HUNDRED);
        let at_margin = |margin: Decimal| with_tax(cost?)?.checked_div(Decimal::ONE - margin);
        let method = self.method?;
        let start = match method {
            Method::Markup(markup) => with_tax(cost?.checked_mul(Decimal::ONE + markup.fraction())?)?,
            Method::Margin(margin) => at_margin(margin.fraction())?,
            Method::Recommended => recommended?,
        };
        let amount = in_currency(start.checked_add(with_tax(self.add)?)?, currency);
        let mut price = Price { amount, floor: Decimal::ZERO, steps: [PriceStep::Method(method)].into() };
        if !self.add.is_zero() {
            price.steps.push(PriceStep::Added(self.add));
        }
        if !tax.is_zero() && method != Method::Recommended {
            price.steps.push(PriceStep::Tax(tax));
        }
        if let Some(margin) = self.min_margin {
            price.keep_above(at_margin(margin.fraction()), currency, PriceStep::MinimumMargin(margin.0));
        }
        price.keep_above(minimum, currency, PriceStep::MinimumAdvertised);
        if let Some(Ending { ending, step }) = self.round
            && step >= Decimal::ONE
        {
            let rounded = (price.amount - ending).checked_div(step)?.ceil().checked_mul(step)?.checked_add(ending)?;
            if rounded != price.amount {
                price.steps.push(PriceStep::Rounded);
            }
            price.amount = in_currency(rounded, currency);
        }
        Some(price)
    }
}

impl Price {
    fn keep_above(&mut self, least: Option<Decimal>, currency: Option<Currency>, step: PriceStep) {
        let Some(least) = least else { return };
        let decimals = currency.map_or(Currency::USUAL_DECIMALS, Currency::decimals);
        self.floor = self.floor.max(least.round_dp_with_strategy(decimals, RoundingStrategy::AwayFromZero));
        if self.amount < self.floor {
            self.amount = in_currency(self.floor, currency);
            self.steps.push(step);
        }
    }
}
