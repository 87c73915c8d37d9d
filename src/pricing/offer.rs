//! What a supplier's row means for one of the shop's items.

use super::pack::Pack;
use crate::{
    config::{Config, StockCounts, SupplierSettings},
    product::{
        Currency, Money, Record, Stock,
        title::{Title, TitleRef},
    },
};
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
    pub pack: Option<u32>,
    /// What one costs, after price unit, discount, tax, pack and rate.
    pub cost: Option<Money>,
    /// The supplier's recommended price for one, in the currency of the cost.
    pub retail: Option<Money>,
    /// How many of the item the supplier has.
    pub stock: Option<Stock>,
    /// What keeps the cost from being used.
    pub blocker: Option<Blocker>,
    /// How the cost came from the amount in the list.
    pub steps: SmallVec<[Step; 2]>,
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
    /// It has no cost, or one of zero.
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
    /// It is the price of so many units of sale.
    PriceUnit(u32),
    /// So many percent come off.
    Discount(Decimal),
    /// It includes so many percent of tax.
    Tax(Decimal),
    /// A unit of sale is so many items.
    Pack(u32),
    /// One of its currency is so much of the shop's.
    Rate(Decimal),
}

impl fmt::Display for Step {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Step::Listed(money) => write!(f, "{money}"),
            Step::PriceUnit(units) => write!(f, "per {units}"),
            Step::Discount(percent) => write!(f, "less {percent}%"),
            Step::Tax(percent) => write!(f, "without {percent}% tax"),
            Step::Pack(items) => write!(f, "for {items}"),
            Step::Rate(rate) => write!(f, "at a rate of {rate}"),
        }
    }
}

impl Offer {
    /// The steps in words. Empty where the cost is just what the list says.
    pub fn derivation(&self) -> String {
        let steps = self.steps.iter().filter(|_| self.steps.len() > 1);
        steps.map(ToString::to_string).collect::<Vec<_>>().join(", ")
    }
}

/// What an offer needs to know of the shop's item.
#[derive(Clone, Copy)]
pub(crate) struct ShopItem<'a> {
    pub title: TitleRef<'a>,
    pub price: Option<Money>,
    /// How many of it a person said that the row is.
    pub pack: Option<u32>,
}

/// All that the settings say about one supplier's amounts.
pub(crate) struct SupplierTerms {
    pub settings: SupplierSettings,
    usual_currency: Option<Currency>,
    shop_currency: Option<Currency>,
    shop_tax: Decimal,
    rates: Vec<(Currency, Decimal)>,
}

impl SupplierTerms {
    pub fn new(config: &Config, settings: &SupplierSettings) -> SupplierTerms {
        let (usual_currency, shop_currency) = (settings.currency(), config.currency());
        let shop_tax =
            config.pricing.as_ref().and_then(|pricing| pricing.0.last()).map_or(Decimal::ZERO, |all| all.tax.0);
        SupplierTerms { settings: settings.clone(), usual_currency, shop_currency, shop_tax, rates: config.rates() }
    }

    /// Without an `item`, the offer is for the product that the row's title names.
    pub fn offer(&self, row: &Record, item: Option<ShopItem>) -> Offer {
        let title = Title::of(row);
        let item = item.unwrap_or(ShopItem { title: title.view(), price: None, pack: None });
        let pack = Pack::of(item.pack, row.terms.unit_of_sale, title.view(), item.title);
        let shop_currency = self.shop_currency.or(item.price.and_then(|price| price.currency));
        let mut offer = Offer { pack: pack.map(|pack| pack.items), stock: self.stock(row, pack), ..Offer::default() };
        let listed = row.charged().filter(|cost| cost.amount > Decimal::ZERO);
        let cost = listed.zip(pack).and_then(|(listed, pack)| self.net_cost(listed, row, pack, &mut offer.steps));
        let converted = cost.and_then(|cost| self.convert(cost, shop_currency));
        offer.steps.extend(converted.and_then(|(_, rate)| rate).map(Step::Rate));
        offer.cost =
            converted.map(|(cost, _)| cost).or(cost).map(|cost| Money { amount: rounded(cost.amount), ..cost });
        offer.retail = pack.and_then(|pack| self.retail(row, pack, &offer, item.price, shop_currency));
        let is_above_price =
            |cost: Money| item.price.is_some_and(|price| !price.amount.is_zero() && cost.amount > price.amount);
        offer.blocker = match offer.cost {
            _ if row.terms.is_discontinued => Some(Blocker::Discontinued),
            None if listed.is_some() && pack.is_none() => Some(Blocker::UnsettledPack),
            None => Some(Blocker::NoCost),
            Some(_) if converted.is_none() => Some(Blocker::NoRate),
            Some(cost) => is_above_price(cost).then_some(Blocker::CostAbovePrice),
        };
        offer
    }

    fn net_cost(&self, listed: Money, row: &Record, pack: Pack, steps: &mut SmallVec<[Step; 2]>) -> Option<Money> {
        let tax = match (row.terms.includes_tax, self.settings.costs_include_tax.0) {
            (Some(false), _) => Decimal::ZERO,
            (Some(true), usual) if usual.is_zero() => self.shop_tax,
            (_, usual) => usual,
        };
        let (hundred, price_unit) = (Decimal::ONE_HUNDRED, pack.price_unit(row));
        let discount = row.terms.discount.or(self.settings.discount.map(|usual| usual.0)).unwrap_or_default();
        let taken = [
            (price_unit > 1).then_some(Step::PriceUnit(price_unit)),
            (!discount.is_zero()).then_some(Step::Discount(discount)),
            (!tax.is_zero()).then_some(Step::Tax(tax)),
            (pack.items > 1).then_some(Step::Pack(pack.items)),
        ];
        steps.extend([Some(Step::Listed(listed))].into_iter().chain(taken).flatten());
        if steps.len() == 1 {
            return Some(listed);
        }
        let divisor = Decimal::from(price_unit) * Decimal::from(pack.items) * (hundred + tax);
        let mut amount = listed.amount.checked_mul(hundred.checked_sub(discount)?)?.checked_div(divisor)?.normalize();
        amount.rescale(amount.scale().max(listed.amount.scale()));
        (rounded(amount) > Decimal::ZERO).then_some(Money { amount, ..listed })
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

    /// A list may recommend a price for one piece, or for what it sells as one. The cost or the shop's price tells.
    fn retail(
        &self,
        row: &Record,
        pack: Pack,
        offer: &Offer,
        price: Option<Money>,
        shop: Option<Currency>,
    ) -> Option<Money> {
        let listed = row.selling_price().filter(|price| price.amount > Decimal::ZERO)?;
        let listed = Money { currency: listed.currency.or(row.charged().and_then(|cost| cost.currency)), ..listed };
        let retail = self.convert(listed, shop)?.0;
        let units = Decimal::from(pack.price_unit(row)) * Decimal::from(pack.items);
        let mut readings: SmallVec<[Decimal; 3]> = [retail.amount].into_iter().collect();
        if units > Decimal::ONE {
            readings.extend(retail.amount.checked_mul(pack.pieces.into()).filter(|_| pack.pieces > 1));
            readings.push(retail.amount / units);
            readings.retain(|reading| offer.cost.is_none_or(|cost| *reading > cost.amount));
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
        (offer.cost.is_none_or(|cost| cost.is_comparable_to(retail)) && amount < LARGEST_COST.into()).then_some(retail)
    }

    fn stock(&self, row: &Record, pack: Option<Pack>) -> Option<Stock> {
        let stock = match row.stock {
            _ if row.terms.is_discontinued => return Some(Stock::Count(0)),
            Some(Stock::Available | Stock::AtLeast(..=0)) => match self.settings.in_stock {
                Some(count) => Stock::Count(count.into()),
                None => return pack.map(|_| Stock::Available),
            },
            Some(Stock::Count(..=0)) => return Some(Stock::Count(0)),
            stock => stock?,
        };
        let (count, pack) = (stock.count()?, pack?);
        Some(Stock::Count(match self.settings.stock_counts {
            StockCounts::Units => count.saturating_mul(pack.items.into()),
            StockCounts::Pieces => count / i64::from(pack.pieces),
        }))
    }
}

fn rounded(amount: Decimal) -> Decimal {
    let amount = amount.round_dp_with_strategy(COST_PLACES, rust_decimal::RoundingStrategy::MidpointAwayFromZero);
    // Multiplying by a rate adds places that say nothing.
    if amount.scale() > 2 && amount.round_dp(2) == amount { amount.round_dp(2) } else { amount }
}
