//! The `[stock]` table and its rules.

use super::{numbers::Amount, pricing::Conditions};
use serde::Deserialize;

/// What becomes of an item that its suppliers have discontinued.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Discontinued {
    #[default]
    Keep,
    Unpublish,
}

/// A rule, with what it does not say taken from `[stock]`.
#[derive(Clone, Debug, Default)]
pub(crate) struct StockRule {
    pub conditions: Conditions,
    pub update: bool,
    pub buffer: u32,
    pub max: Option<u32>,
    pub sum: bool,
    pub discontinued: Discontinued,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(try_from = "Table")]
pub(crate) struct StockSettings {
    /// Whether the stock of any item is written.
    pub update: bool,
    pub location: Option<String>,
    pub rules: Vec<StockRule>,
    /// For the items that no rule fits.
    pub usual: StockRule,
}

/// `[stock]` or a `[[stock.rule]]`, as written.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Table {
    update: Option<bool>,
    location: Option<String>,
    buffer: Option<u32>,
    max: Option<std::num::NonZeroU32>,
    sum: Option<bool>,
    discontinued: Option<Discontinued>,
    rule: Vec<RuleTable>,
    supplier: Option<String>,
    category: Option<String>,
    brand: Option<String>,
    cost_from: Option<Amount>,
    cost_below: Option<Amount>,
}

/// Checked while it is read, so that a fault names the rule's own line.
#[derive(Deserialize)]
#[serde(try_from = "Table")]
struct RuleTable(Table);

impl TryFrom<Table> for RuleTable {
    type Error = &'static str;

    fn try_from(table: Table) -> Result<RuleTable, Self::Error> {
        if !table.rule.is_empty() || table.location.is_some() {
            return Err("a rule cannot hold rules or a location");
        }
        table.conditions().check()?;
        Ok(RuleTable(table))
    }
}

impl Table {
    fn conditions(&self) -> Conditions {
        Conditions {
            supplier: self.supplier.clone(),
            category: self.category.clone(),
            brand: self.brand.clone(),
            cost_from: self.cost_from.map(|cost| cost.0),
            cost_below: self.cost_below.map(|cost| cost.0),
        }
    }
}

impl TryFrom<Table> for StockSettings {
    type Error = &'static str;

    fn try_from(base: Table) -> Result<StockSettings, Self::Error> {
        if base.conditions() != Conditions::default() {
            return Err("supplier, category, brand, cost_from and cost_below belong in a [[stock.rule]]");
        }
        let rule = |table: &Table| StockRule {
            conditions: table.conditions(),
            update: table.update.or(base.update).unwrap_or_default(),
            buffer: table.buffer.or(base.buffer).unwrap_or_default(),
            max: table.max.or(base.max).map(Into::into),
            sum: table.sum.or(base.sum).unwrap_or_default(),
            discontinued: table.discontinued.or(base.discontinued).unwrap_or_default(),
        };
        let (rules, usual) = (base.rule.iter().map(|table| rule(&table.0)).collect::<Vec<_>>(), rule(&base));
        let update = usual.update || rules.iter().any(|rule| rule.update);
        Ok(StockSettings { update, location: base.location, rules, usual })
    }
}
