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

/// Through its shortest spelling, so that 0.9 is exactly that.
fn number<'de, D: Deserializer<'de>>(deserializer: D) -> Option<Decimal> {
    f64::deserialize(deserializer).ok()?.to_string().parse().ok()
}
