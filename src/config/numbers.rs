//! Numbers in the settings, each within the bounds that make sense for it.

use rust_decimal::Decimal;
use serde::{Deserialize, Deserializer, de::Error};

/// A percentage from zero to just below `LIMIT`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Percent<const LIMIT: u32 = 100_000>(pub Decimal);

/// A part of a whole, which is never all of it.
pub(crate) type Share = Percent<100>;

impl<const LIMIT: u32> Percent<LIMIT> {
    pub fn fraction(self) -> Decimal {
        self.0 / Decimal::ONE_HUNDRED
    }
}

impl<'de, const LIMIT: u32> Deserialize<'de> for Percent<LIMIT> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let wanted = || D::Error::custom(format!("write a percentage from 0 to below {LIMIT}, as a plain number"));
        number(deserializer)
            .filter(|value| (Decimal::ZERO..LIMIT.into()).contains(value))
            .map(Percent)
            .ok_or_else(wanted)
    }
}

/// The shop's currency for one of another.
#[derive(Clone, Copy, Debug)]
pub(super) struct Rate(pub Decimal);

impl<'de> Deserialize<'de> for Rate {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Rate, D::Error> {
        let rate = number(deserializer).filter(|rate| *rate > Decimal::ZERO);
        rate.map(Rate).ok_or_else(|| D::Error::custom("write a rate above 0, as a plain number"))
    }
}

/// An amount in the shop's currency.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Amount(pub Decimal);

impl<'de> Deserialize<'de> for Amount {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Amount, D::Error> {
        let amount = number(deserializer).filter(|amount| (Decimal::ZERO..u32::MAX.into()).contains(amount));
        amount.map(Amount).ok_or_else(|| D::Error::custom("write an amount of 0 or more, as a plain number"))
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Probability(pub f32);

impl<'de> Deserialize<'de> for Probability {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Probability, D::Error> {
        let value = f32::deserialize(deserializer).ok().filter(|value| (0.0..=1.0).contains(value));
        value.map(Probability).ok_or_else(|| D::Error::custom("write a number from 0 to 1"))
    }
}

/// What a supplier's shipping adds to the cost of each item.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Freight {
    Amount(Decimal),
    Percent(Decimal),
}

impl<'de> Deserialize<'de> for Freight {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Freight, D::Error> {
        #[derive(Deserialize)]
        #[serde(untagged)]
        enum Written {
            Amount(Amount),
            Text(String),
        }
        let percent = |text: &str| text.strip_suffix('%')?.trim().parse::<Decimal>().ok();
        let freight = match Written::deserialize(deserializer) {
            Ok(Written::Amount(amount)) => Some(Freight::Amount(amount.0)),
            Ok(Written::Text(text)) => percent(&text)
                .filter(|percent| (Decimal::ZERO..=Decimal::ONE_THOUSAND).contains(percent))
                .map(Freight::Percent),
            Err(_) => None,
        };
        freight.ok_or_else(|| D::Error::custom("write an amount such as 0.40, or a percentage such as \"5%\""))
    }
}

/// Through its shortest spelling, so that 0.9 is exactly that.
fn number<'de, D: Deserializer<'de>>(deserializer: D) -> Option<Decimal> {
    f64::deserialize(deserializer).ok()?.to_string().parse().ok()
}
