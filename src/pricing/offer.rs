//! What a supplier's row means for one of the shop's items.

use super::{Priced, packing::Packing};
use crate::{
    config::{Config, Freight, Pricing, StockCounts, SupplierSettings},
    product::{
        Cost, Currency, Money, Pack, Record, Stock, Terms,
        title::{Title, TitleRef},
        today,
    },
};
use jiff::civil::Date;
use rust_decimal::Decimal;
use smallvec::SmallVec;
use std::fmt;

/// A cost keeps this many decimal places, since one screw may cost a fraction of a cent.
const COST_PLACES: u32 = 4;
/// No cost is this large, and no price made from a smaller one can overflow.
const LARGEST_COST: u64 = 10_u64.pow(15);

/// The cost and the stock of one of the shop's items at one supplier.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Offer {
    /// How many of the item the row is. `None` while that is unsettled.
    pub pack: Option<Pack>,
    /// What one costs, after price unit, discount, tax, pack and rate.
    pub cost: Option<Money>,
    /// The supplier's recommended price for one, in the currency of the cost.
    pub retail: Option<Money>,
    /// The least that the shop may advertise one for, in the currency of the cost.
    pub min_price: Option<Money>,
    /// How many of the item the supplier has.
    pub stock: Option<Stock>,
    /// What keeps the cost from being used.
    pub blocker: Option<Blocker>,
    /// How the cost came from the amount in the list.
    pub steps: SmallVec<Step, 2>,
}

/// The first thing that keeps a row from being ready.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
#[non_exhaustive]
pub enum Blocker {
    /// It has no confirmed mapping.
    #[strum(to_string = "unknown product")]
    UnknownProduct,
    /// The supplier has stopped selling it.
    #[strum(to_string = "discontinued")]
    Discontinued,
    /// It has no number in stock.
    #[strum(to_string = "no stock count")]
    NoStockCount,
    /// It has no cost that holds today, or one of zero.
    #[strum(to_string = "no cost")]
    NoCost,
    /// The row and its item state different packs, and nobody has given the factor.
    #[strum(to_string = "unsettled pack")]
    UnsettledPack,
    /// Its currency is not the shop's, and the settings have no rate for it.
    #[strum(to_string = "no rate")]
    NoRate,
    /// It costs more than the shop sells it for: a wrong pack, or a real loss.
    #[strum(to_string = "cost above the shop's price")]
    CostAbovePrice,
    /// Its cost or its stock rests on a doubt about the supplier's list.
    #[strum(to_string = "in doubt")]
    InDoubt,
}

impl Blocker {
    /// Whether a person can lift it, by giving a pack or by releasing the item.
    pub(crate) fn needs_a_look(&self) -> bool {
        matches!(self, Blocker::UnsettledPack | Blocker::CostAbovePrice)
    }
}

/// One step from the amount in a list to the cost of one item.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Step {
    /// The amount in the list.
    Listed(Money),
    /// It is a promotion, which ends on this day if the list says so.
    Promotion(Option<Date>),
    /// It is the price of so many units of sale.
    PriceUnit(u32),
    /// So many percent come off.
    Discount(Decimal),
    /// It includes so many percent of tax.
    Tax(Decimal),
    /// A unit of sale is so many items.
    Pack(Pack),
    /// One of its currency is so much of the shop's.
    Rate(Decimal),
    /// So much is added for freight.
    Freight(Decimal),
}

impl fmt::Display for Step {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Step::Listed(money) => write!(f, "{money}"),
            Step::Promotion(Some(end)) => write!(f, "a promotion until {end}"),
            Step::Promotion(None) => f.write_str("a promotion"),
            Step::PriceUnit(units) => write!(f, "per {units}"),
            Step::Discount(percent) => write!(f, "less {percent}%"),
            Step::Tax(percent) => write!(f, "without {percent}% tax"),
            Step::Pack(items) => write!(f, "for {items}"),
            Step::Freight(amount) => write!(f, "plus {amount} for freight"),
            Step::Rate(rate) => write!(f, "at a rate of {rate}"),
        }
    }
}

impl Offer {
    /// The steps in words. Empty where the cost is just what the list says.
    pub fn derivation(&self) -> String {
        match &self.steps[..] {
            [_] => String::new(),
            steps => steps.iter().map(ToString::to_string).collect::<Vec<_>>().join(", "),
        }
    }
}

/// What an offer needs to know of the shop's item.
#[derive(Clone, Copy)]
pub(crate) struct OfferedItem<'a> {
    pub title: TitleRef<'a>,
    pub price: Option<Money>,
    pub category: &'a str,
    pub brand: &'a str,
    /// How many of it a person said that the row is.
    pub pack: Option<Pack>,
}

/// All that the settings say about one supplier's amounts, and the day on which they are asked for.
pub(crate) struct SupplierTerms {
    pub settings: SupplierSettings,
    name: String,
    usual_currency: Option<Currency>,
    shop_currency: Option<Currency>,
    pricing: Option<Pricing>,
    rates: Vec<(Currency, Decimal)>,
    today: Date,
}

/// The cost of one item, in the list's currency.
struct NetCost {
    cost: Money,
    steps: SmallVec<Step, 2>,
}

impl SupplierTerms {
    pub fn new(config: &Config, supplier: &str) -> SupplierTerms {
        let settings = config.supplier(supplier);
        SupplierTerms {
            settings: settings.clone(),
            name: supplier.to_owned(),
            usual_currency: settings.currency(),
            shop_currency: config.currency(),
            pricing: config.pricing.clone(),
            rates: config.rates(),
            today: today(),
        }
    }

    /// Without an `item`, the offer is for the product that the row's title names.
    pub fn offer(&self, row: &Record, item: Option<OfferedItem>) -> Offer {
        let title = Title::of(row);
        let (category, brand) = (row.category.as_str(), row.brand.as_str());
        let item = item.unwrap_or(OfferedItem { title: title.view(), price: None, category, brand, pack: None });
        let packing = Packing::of(item.pack, row.terms.unit_of_sale, title.view(), item.title);
        let shop = self.shop_currency.or(item.price.and_then(|price| price.currency));
        let mut offer =
            Offer { pack: packing.map(|packing| packing.pack), stock: self.stock(row, packing), ..Offer::default() };
        let mut lacks_rate = false;
        if let Some(packing) = packing {
            let priced = Priced { supplier: &self.name, category: item.category, brand: item.brand, cost: None };
            if let Some(NetCost { cost, mut steps }) = self.todays_cost(row, packing, priced, shop) {
                let converted = self.convert(cost, shop);
                let (cost, rate) = converted.unwrap_or((cost, None));
                steps.extend(rate.map(Step::Rate));
                let freight = if converted.is_some() { self.freight(cost.amount) } else { None };
                steps.extend(freight.map(Step::Freight));
                let amount = rounded(cost.amount.saturating_add(freight.unwrap_or_default()));
                (offer.cost, offer.steps) = (Some(Money { amount, ..cost }), steps);
                lacks_rate = converted.is_none();
            }
            let for_one =
                |listed: Option<Money>| self.price_of_one(listed?, row, packing, offer.cost, item.price, shop);
            (offer.retail, offer.min_price) = (for_one(row.selling_price()), for_one(row.terms.min_price));
        }
        let is_above_price =
            |cost: Money| item.price.is_some_and(|price| !price.amount.is_zero() && cost.amount > price.amount);
        offer.blocker = match offer.cost {
            _ if row.terms.is_discontinued => Some(Blocker::Discontinued),
            None if packing.is_none() && self.costs_today(row).next().is_some() => Some(Blocker::UnsettledPack),
            None => Some(Blocker::NoCost),
            Some(_) if lacks_rate => Some(Blocker::NoRate),
            Some(cost) => is_above_price(cost).then_some(Blocker::CostAbovePrice),
        };
        offer
    }

    /// What one unit of sale costs today, after price unit, discount, promotion and tax, in the row's own currency.
    pub fn net_cost(&self, row: &Record) -> Option<Money> {
        let priced = Priced { supplier: &self.name, category: &row.category, brand: &row.brand, cost: None };
        let NetCost { cost, .. } = self.todays_cost(row, Packing::SINGLE, priced, self.shop_currency)?;
        Some(Money { amount: rounded(cost.amount), ..cost })
    }

    fn freight(&self, cost: Decimal) -> Option<Decimal> {
        let freight = match self.settings.freight? {
            Freight::Amount(amount) => amount,
            Freight::Percent(percent) => rounded(cost.checked_mul(percent)? / Decimal::ONE_HUNDRED),
        };
        (!freight.is_zero()).then_some(freight)
    }

    fn costs_today(&self, row: &Record) -> impl Iterator<Item = Cost> {
        row.costs().filter(|cost| cost.amount.amount > Decimal::ZERO && cost.terms.valid.contains(self.today))
    }

    /// The regular cost, or a promotion that is less. Of several currencies the shop's is best, then one with a rate.
    fn todays_cost(&self, row: &Record, packing: Packing, item: Priced, shop: Option<Currency>) -> Option<NetCost> {
        let order = |cost: &Cost| {
            let rate = self.convert(cost.amount, shop).map(|(_, rate)| rate);
            (rate.is_none(), rate != Some(None), cost.terms.precedence())
        };
        let [regular, promotion] = [false, true].map(|is_promotion| {
            let costs = self.costs_today(row).filter(|cost| cost.is_promotion == is_promotion);
            self.net(costs.min_by(|a, b| order(a).cmp(&order(b)))?, packing, item, shop)
        });
        let regular = regular?;
        let is_less = |promotion: &NetCost| {
            promotion.cost.is_comparable_to(regular.cost) && promotion.cost.amount < regular.cost.amount
        };
        Some(promotion.filter(is_less).unwrap_or(regular))
    }

    fn net(&self, cost: Cost, packing: Packing, item: Priced, shop: Option<Currency>) -> Option<NetCost> {
        let (Cost { amount: listed, terms, .. }, hundred) = (cost, Decimal::ONE_HUNDRED);
        let discount = terms.discount.or(self.settings.discount.map(|usual| usual.0)).unwrap_or_default();
        let price_unit = packing.price_unit(&terms);
        let without = |tax: Decimal| {
            let divisor = Decimal::from(price_unit) * Decimal::from(packing.pack.items()) * (hundred + tax);
            let of_rows = listed.amount.checked_mul(packing.pack.rows().into())?;
            let mut amount = of_rows.checked_mul(hundred - discount)?.checked_div(divisor)?.normalize();
            amount.rescale(amount.scale().max(listed.amount.scale()));
            (rounded(amount) > Decimal::ZERO).then_some(Money { amount, ..listed })
        };
        let tax = self.tax_in(&terms, item, |tax| Some(self.convert(without(tax)?, shop)?.0.amount));
        let steps = [
            Some(Step::Listed(listed)),
            cost.is_promotion.then_some(Step::Promotion(terms.valid.to)),
            (price_unit > 1).then_some(Step::PriceUnit(price_unit)),
            (!discount.is_zero()).then_some(Step::Discount(discount)),
            (!tax.is_zero()).then_some(Step::Tax(tax)),
            (packing.pack != Pack::ONE).then_some(Step::Pack(packing.pack)),
        ];
        let steps: SmallVec<Step, 2> = steps.into_iter().flatten().collect();
        Some(NetCost { cost: if steps.len() == 1 { listed } else { without(tax)? }, steps })
    }

    /// The percent of tax in a cost: the row's own rate, else the supplier's usual one, else that of the item's rule.
    fn tax_in(&self, terms: &Terms, item: Priced, cost_without: impl Fn(Decimal) -> Option<Decimal>) -> Decimal {
        let usual = Some(self.settings.costs_include_tax.0).filter(|usual| !usual.is_zero());
        if !terms.includes_tax.unwrap_or(usual.is_some()) {
            return Decimal::ZERO;
        }
        let of_rule = || {
            let pricing = self.pricing.as_ref()?;
            // A rule may ask about the cost, which rests on the tax. The shop's usual rate gives a first figure.
            let cost = cost_without(pricing.rule(Priced::default())?.tax.0);
            Some(pricing.rule(Priced { cost, ..item })?.tax.0)
        };
        terms.tax_rate.or(usual).or_else(of_rule).unwrap_or_default()
    }

    /// An amount in the shop's currency, with the rate if one was needed. `None` if that rate is missing.
    pub fn convert(&self, money: Money, shop: Option<Currency>) -> Option<(Money, Option<Decimal>)> {
        // A sign such as "$" is the supplier's usual currency, if it can be.
        let usual = self.usual_currency.filter(|usual| money.currency.is_none_or(|stated| stated.may_be(*usual)));
        let (currency, shop) = (usual.or(money.currency), shop.or(self.shop_currency));
        let Some(currency) = currency.filter(|currency| !shop.is_some_and(|shop| shop.may_be(*currency))) else {
            return Some((Money { currency: currency.and(shop), ..money }, None));
        };
        let mut rates = self.rates.iter().filter(|(known, _)| known.may_be(currency));
        match (rates.next(), rates.next()) {
            (Some((_, rate)), None) => {
                let amount = money.amount.checked_mul(*rate).filter(|amount| *amount < LARGEST_COST.into())?;
                Some((Money { amount, currency: shop }, Some(*rate)))
            }
            // Nothing says what the shop's currency is, so the amount keeps its own.
            _ if shop.is_none() => Some((Money { currency: Some(currency), ..money }, None)),
            _ => None,
        }
    }

    /// A list may give a selling price for one piece, or for what it sells as one. The cost or the shop's price tells.
    fn price_of_one(
        &self,
        listed: Money,
        row: &Record,
        packing: Packing,
        cost: Option<Money>,
        price: Option<Money>,
        shop: Option<Currency>,
    ) -> Option<Money> {
        if listed.amount <= Decimal::ZERO {
            return None;
        }
        let listed = Money { currency: listed.currency.or(row.charged().and_then(|cost| cost.currency)), ..listed };
        let retail = self.convert(listed, shop)?.0;
        let units = packing.items_per_amount(&row.terms);
        let mut readings: SmallVec<Decimal, 3> = [retail.amount].into_iter().collect();
        if units < Decimal::ONE {
            readings[0] = retail.amount.checked_div(units)?;
        } else if units > Decimal::ONE {
            if packing.pieces > 1 {
                readings.extend(retail.amount.checked_mul(packing.pieces.into()));
            }
            readings.push(retail.amount / units);
            readings.retain(|reading| cost.is_none_or(|cost| *reading > cost.amount));
        }
        let amount = match readings[..] {
            [only] => only,
            _ => {
                let price = price?.amount;
                let distance = |reading: &Decimal| reading.max(&price).checked_div(*reading.min(&price));
                readings.into_iter().min_by_key(|reading| distance(reading).unwrap_or(Decimal::MAX))?
            }
        };
        let retail = Money { amount: rounded(amount), ..retail };
        (cost.is_none_or(|cost| cost.is_comparable_to(retail)) && amount < LARGEST_COST.into()).then_some(retail)
    }

    fn stock(&self, row: &Record, packing: Option<Packing>) -> Option<Stock> {
        let stock = match row.stock {
            _ if row.terms.is_discontinued => return Some(Stock::Count(0)),
            Some(Stock::Available | Stock::AtLeast(..=0)) => match self.settings.in_stock {
                Some(count) => Stock::Count(count.into()),
                None => return packing.map(|_| Stock::Available),
            },
            Some(Stock::Count(..=0)) => return Some(Stock::Count(0)),
            stock => stock?,
        };
        let (count, packing) = (stock.count()?, packing?);
        Some(Stock::Count(match self.settings.stock_counts {
            StockCounts::Units => count.saturating_mul(packing.pack.items().into()) / i64::from(packing.pack.rows()),
            StockCounts::Pieces => count / i64::from(packing.pieces),
        }))
    }
}

fn rounded(amount: Decimal) -> Decimal {
    let amount = amount.round_dp_with_strategy(COST_PLACES, rust_decimal::RoundingStrategy::MidpointAwayFromZero);
    // Multiplying by a rate adds places that say nothing.
    if amount.scale() > 2 && amount.round_dp(2) == amount { amount.round_dp(2) } else { amount }
}
