//! Which rule an item falls under.

use crate::{
    config::{Conditions, Config, Pricing, Rule, StockRule},
    product::fold_name,
};
use rust_decimal::Decimal;

/// What the rules may ask about.
#[derive(Clone, Copy, Default)]
pub(crate) struct Priced<'a> {
    pub supplier: &'a str,
    pub category: &'a str,
    pub brand: &'a str,
    pub cost: Option<Decimal>,
}

impl Config {
    pub(crate) fn stock_rule(&self, item: Priced) -> &StockRule {
        self.place_of_stock_rule(item).map_or(&self.stock.usual, |place| &self.stock.rules[place])
    }

    pub(crate) fn place_of_stock_rule(&self, item: Priced) -> Option<usize> {
        self.stock.rules.iter().position(|rule| rule.conditions.fit(item))
    }
}

impl Pricing {
    /// The first rule that fits.
    pub fn rule(&self, item: Priced) -> Option<&Rule> {
        self.0.iter().find(|rule| rule.conditions.fit(item))
    }

    /// `[pricing]` itself.
    pub fn usual(&self) -> &Rule {
        &self.0[self.0.len() - 1]
    }

    /// The place of the first `[[pricing.rule]]` that fits.
    pub fn place_of_rule(&self, item: Priced) -> Option<usize> {
        self.0.split_last()?.1.iter().position(|rule| rule.conditions.fit(item))
    }
}

impl Conditions {
    pub fn fit(&self, item: Priced) -> bool {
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
