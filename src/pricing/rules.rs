//! Which pricing rule an item falls under, and the price that it gives.

use super::{Blocker, Offer};
use crate::{
    config::{Conditions, Ending, Method, Pricing, Rule},
    product::{Money, Record, fold_name},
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
pub(crate) fn cents(amount: Decimal) -> Decimal {
    let mut amount = amount.round_dp_with_strategy(2, RoundingStrategy::MidpointAwayFromZero);
    amount.rescale(2);
    amount
}

impl Pricing {
    /// The first rule that fits.
    pub fn rule(&self, item: Priced) -> Option<&Rule> {
        self.0.iter().find(|rule| rule.conditions.fit(item))
    }

    /// The price of a product that the shop does not have yet. `record` is in the shop's category.
    pub fn price(&self, offer: &Offer, supplier: &str, record: &Record) -> Option<Money> {
        let offer = Some(offer).filter(|offer| offer.blocker != Some(Blocker::NoRate))?;
        let [cost, retail] = [offer.cost, offer.retail].map(|money| money.map(|money| money.amount));
        let amount = self
            .rule(Priced { supplier, category: &record.category, brand: &record.brand, cost })?
            .price(cost, retail)?;
        Some(Money { amount, currency: offer.cost.or(offer.retail)?.currency })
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
    pub fn price(&self, cost: Option<Decimal>, recommended: Option<Decimal>) -> Option<Decimal> {
        let with_tax = |net: Decimal| net.checked_mul(Decimal::ONE + self.tax.fraction());
        let price = cents(match self.method? {
            Method::Markup(markup) => with_tax(cost?.checked_mul(Decimal::ONE + markup.fraction())?)?,
            Method::Margin(margin) => with_tax(cost?)?.checked_div(Decimal::ONE - margin.fraction())?,
            Method::Recommended => recommended?,
        });
        let round_up =
            |Ending { ending, step }| (price - ending).checked_div(step)?.ceil().checked_mul(step)?.checked_add(ending);
        self.round.map_or(Some(price), round_up).map(cents)
    }

    pub fn before_tax(&self, price: Decimal) -> Decimal {
        price / (Decimal::ONE + self.tax.fraction())
    }
}
