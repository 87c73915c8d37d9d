//! The `[pricing]` table and its rules.

use super::numbers::{Amount, Percent, Share};
use rust_decimal::Decimal;
use serde::{Deserialize, Deserializer, de::Error as _};

/// The percent by which a price may move unasked, unless the settings say otherwise.
const MAX_CHANGE: u8 = 25;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Method {
    /// A share of the cost is added.
    Markup(Percent),
    /// This share of the price before tax is left after the cost.
    Margin(Share),
    /// The supplier's recommended price.
    Recommended,
}

/// How prices end: `.99`, or `9` for 19, 29 and so on.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(try_from = "String")]
pub(crate) struct Ending {
    pub ending: Decimal,
    /// The distance between two such prices.
    pub step: Decimal,
}

impl TryFrom<String> for Ending {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Ending, Self::Error> {
        const WANTED: &str = "write the ending of a price, such as \".99\", \".00\" or \"9\", or \"none\"";
        if text == "none" {
            return Ok(Ending { ending: Decimal::ZERO, step: Decimal::new(1, 2) });
        }
        // "0.99" is how many would write ".99", and does not ask for 10.99, 20.99 and so on.
        let text = text.strip_prefix("0.").map_or(text.clone(), |cents| format!(".{cents}"));
        let (whole, cents) = text.split_once('.').unwrap_or((&text, ""));
        let is_digits =
            whole.len() <= 4 && cents.len() <= 2 && whole.bytes().chain(cents.bytes()).all(|c| c.is_ascii_digit());
        if !is_digits || whole.len() + cents.len() == 0 {
            return Err(WANTED);
        }
        Ok(Ending {
            ending: format!("0{text}").parse().map_err(|_| WANTED)?,
            step: 10_u32.pow(whole.len() as u32).into(),
        })
    }
}

/// What becomes of the price of an item on sale.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum OnSale {
    #[default]
    Hold,
    /// Its regular price moves, and its sale price stays.
    Regular,
}

/// What a rule asks of an item. What it leaves out, every item fits.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Conditions {
    pub supplier: Option<String>,
    pub category: Option<String>,
    pub brand: Option<String>,
    pub cost_from: Option<Decimal>,
    pub cost_below: Option<Decimal>,
}

impl Conditions {
    pub(super) fn check(&self) -> Result<(), &'static str> {
        match (self.cost_from, self.cost_below) {
            (Some(from), Some(below)) if from >= below => Err("cost_from must be less than cost_below"),
            _ => Ok(()),
        }
    }
}

/// A rule, with what it does not say taken from `[pricing]`.
#[derive(Clone, Debug)]
pub(crate) struct Rule {
    pub conditions: Conditions,
    pub method: Option<Method>,
    pub add: Decimal,
    pub tax: Share,
    /// A `[[pricing.rule]]` states the tax itself.
    pub has_own_tax: bool,
    pub min_margin: Option<Share>,
    pub round: Option<Ending>,
    pub min_change: Percent,
    pub max_change: Percent,
    pub may_lower: bool,
    pub on_sale: OnSale,
}

/// The rules in their order. The last is `[pricing]` itself, which every item fits.
#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "Table")]
pub(crate) struct Pricing(pub Vec<Rule>);

/// `[pricing]` or a `[[pricing.rule]]`, as written.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Table {
    markup: Option<Percent>,
    margin: Option<Share>,
    rrp: bool,
    tax: Option<Share>,
    round: Option<Ending>,
    add: Option<Amount>,
    min_margin: Option<Share>,
    min_change: Option<Percent>,
    max_change: Option<Percent>,
    lower: Option<bool>,
    on_sale: Option<OnSale>,
    rule: Vec<RuleTable>,
    supplier: Option<String>,
    category: Option<String>,
    brand: Option<String>,
    cost_from: Option<Amount>,
    cost_below: Option<Amount>,
}

/// Checked while it is read, so that a fault names the rule's own line.
#[derive(Deserialize)]
struct RuleTable(#[serde(deserialize_with = "checked_rule")] Table);

fn checked_rule<'de, D: Deserializer<'de>>(rule: D) -> Result<Table, D::Error> {
    let table = Table::deserialize(rule)?;
    if !table.rule.is_empty() {
        return Err(D::Error::custom("a rule cannot hold rules"));
    }
    table.method().and(table.conditions().check()).map_err(D::Error::custom)?;
    Ok(table)
}

impl Table {
    fn method(&self) -> Result<Option<Method>, &'static str> {
        let mut methods =
            [self.markup.map(Method::Markup), self.margin.map(Method::Margin), self.rrp.then_some(Method::Recommended)]
                .into_iter()
                .flatten();
        match (methods.next(), methods.next()) {
            (method, None) => Ok(method),
            _ => Err("keep only one of markup, margin and rrp"),
        }
    }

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

impl TryFrom<Table> for Pricing {
    type Error = &'static str;

    fn try_from(base: Table) -> Result<Pricing, Self::Error> {
        let tax = base.tax.ok_or("tax is missing: the percent that the shop's prices include, or 0")?;
        if base.conditions() != Conditions::default() {
            return Err("supplier, category, brand, cost_from and cost_below belong in a [[pricing.rule]]");
        }
        let rule = |table: &Table| {
            Ok(Rule {
                conditions: table.conditions(),
                method: table.method()?.or(base.method()?),
                add: table.add.or(base.add).unwrap_or_default().0,
                tax: table.tax.unwrap_or(tax),
                has_own_tax: table.tax.is_some() && table.conditions() != Conditions::default(),
                min_margin: table.min_margin.or(base.min_margin),
                min_change: table.min_change.or(base.min_change).unwrap_or_default(),
                may_lower: table.lower.or(base.lower).unwrap_or(true),
                on_sale: table.on_sale.or(base.on_sale).unwrap_or_default(),
                round: table.round.or(base.round),
                max_change: table.max_change.or(base.max_change).unwrap_or(Percent(MAX_CHANGE.into())),
            })
        };
        let rules =
            base.rule.iter().map(|rule| &rule.0).chain([&base]).map(rule).collect::<Result<Vec<_>, Self::Error>>()?;
        if rules.iter().all(|rule| rule.method.is_none()) {
            return Err("say how to price: markup, margin or rrp");
        }
        Ok(Pricing(rules))
    }
}
