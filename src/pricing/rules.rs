//! Which pricing rule an item falls under, and the price that it gives.

use super::{Blocker, Offer};
use crate::{
    config::{Conditions, Ending, Method, Pricing, Rule},
    product::{Currency, Money, Record, fold_name},
};
use rust_decimal::{Decimal, RoundingStrategy};

/// What the rules may ask about.
#[derive(Clone, Copy, Default)]
pub(crate) struct Priced<'a> {
    pub supplier: &'a str,
    pub category: &'a str,
    pub brand: &'a str,
    pub cost: Option<Decimal>,
}

/// An amount as a shop takes it.
pub(crate) fn in_currency(amount: Decimal, currency: Option<Currency>) -> Decimal {
    Money { amount, currency }.rounded().amount
}

impl Pricing {
    /// The first rule that fits.
    pub fn rule(&self, item: Priced) -> Option<&Rule> {
        self.0.iter().find(|rule| rule.conditions.fit(item))
    }

    /// The price of a product that the shop does not have yet. `record` is in the shop's category.
    pub fn price(&self, offer: &Offer, supplier: &str, record: &Record) -> Option<Money> {
        let offer = Some(offer).filter(|offer| offer.blocker != Some(Blocker::NoRate))?;
        let (cost, currency) = (offer.cost.map(|cost| cost.amount), offer.cost.or(offer.retail)?.currency);
        let rule = self.rule(Priced { supplier, category: &record.category, brand: &record.brand, cost })?;
        Some(Money { amount: rule.price(offer, currency)?, currency })
    }
}

impl Conditions {
    fn fit(&self, item: Priced) -> bool {
        let is =
            |wanted: &Option<String>, name| wanted.as_ref().is_none_or(|wanted| fold_name(wanted) == fold_name(name));
        let levels = |path: &str| path.split('>').map(fold_name).collect::<Vec<_>>();
        // "Jackets" fits "Men > Jackets > Rain".
        let is_within = |wanted: Vec<String>| levels(item.category).windows(wanted.len()).any(|part| part == wanted);
        self.cost_from.is_none_or(|from| item.cost.is_some_and(|cost| cost >= from))
            && self.cost_below.is_none_or(|below| item.cost.is_some_and(|cost| cost < below))
            && is(&self.supplier, item.supplier)
            && is(&self.brand, item.brand)
            && self.category.as_deref().map(levels).is_none_or(is_within)
    }
}

impl Rule {
    /// `None` if the rule has no method, or lacks the amount that its method starts from.
    pub fn price(&self, offer: &Offer, currency: Option<Currency>) -> Option<Decimal> {
        let [cost, recommended, least] = [offer.cost, offer.retail, offer.min_price].map(|money| Some(money?.amount));
        let with_tax = |net: Decimal| net.checked_mul(Decimal::ONE + self.tax.fraction());
        let price = match self.method? {
            Method::Markup(markup) => with_tax(cost?.checked_mul(Decimal::ONE + markup.fraction())?)?,
            Method::Margin(margin) => with_tax(cost?)?.checked_div(Decimal::ONE - margin.fraction())?,
            Method::Recommended => recommended?,
        };
        let decimals = currency.map_or(Currency::USUAL_DECIMALS, Currency::decimals);
        let least = least.unwrap_or_default().round_dp_with_strategy(decimals, RoundingStrategy::AwayFromZero);
        let price = in_currency(price, currency).max(least);
        let round_up =
            |Ending { ending, step }| (price - ending).checked_div(step)?.ceil().checked_mul(step)?.checked_add(ending);
        let ending = self.round.filter(|ending| ending.step >= Decimal::ONE);
        Some(in_currency(ending.map_or(Some(price), round_up)?, currency))
    }

    pub fn before_tax(&self, price: Decimal) -> Decimal {
        price / (Decimal::ONE + self.tax.fraction())
    }
}
