//! Currencies: those of ISO 4217, and the ways in which people write them.

use super::lexicon::{entries, list};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use std::sync::LazyLock;

/// An ISO 4217 code, or a sign such as `$` that stands for several.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Currency(&'static str);

#[derive(Default)]
struct Spellings {
    currencies: FxHashMap<String, Currency>,
    meanings_of_sign: Vec<(&'static str, &'static str)>,
    without_cents: Vec<&'static str>,
    also_words: Vec<&'static str>,
    cents: Vec<(&'static str, Currency)>,
}

static SPELLINGS: LazyLock<Spellings> = LazyLock::new(|| {
    let mut known = Spellings::default();
    for (head, spellings) in entries(include_str!("../../data/lexicon/currencies.txt")) {
        if head == "without cents" {
            known.without_cents.extend(list(spellings));
        } else if head == "also words" {
            known.also_words.extend(list(spellings));
        } else if let Some(code) = head.strip_prefix("cents of ") {
            known.cents.extend(list(spellings).map(|spelling| (spelling, Currency(code))));
        } else {
            let (code, meanings) = head.split_once(" may be ").unwrap_or((head, ""));
            known.meanings_of_sign.extend(list(meanings).map(|meaning| (code, meaning)));
            let spellings = list(spellings).chain([code]);
            known.currencies.extend(spellings.map(|spelling| (spelling.to_lowercase(), Currency(code))));
        }
    }
    known
});

impl Currency {
    /// The decimals of an amount whose currency is not known.
    pub(crate) const USUAL_DECIMALS: u32 = 2;

    /// Reads a code, a sign or a common abbreviation.
    pub fn parse(text: &str) -> Option<Currency> {
        let text = text.trim().trim_end_matches('.');
        SPELLINGS.currencies.get(&text.to_lowercase()).copied().or_else(|| Currency::of_code(text))
    }

    fn of_code(text: &str) -> Option<Currency> {
        let currency = iso_currency::Currency::from_code(&text.to_ascii_uppercase())?;
        // Gold and the codes for tests have no decimals.
        currency.exponent()?;
        let is_word = text != currency.code() && SPELLINGS.also_words.contains(&currency.code());
        (!is_word).then_some(Currency(currency.code()))
    }

    /// The currency with this number in ISO 4217.
    pub(crate) fn of_number(number: u16) -> Option<Currency> {
        Currency::of_code(iso_currency::Currency::from_numeric(number)?.code())
    }

    /// The currency whose cents are written so, as the `p` of `85p`.
    pub(super) fn of_cents(text: &str) -> Option<Currency> {
        SPELLINGS.cents.iter().find(|(spelling, _)| *spelling == text).map(|(_, currency)| *currency)
    }

    /// The code or sign.
    pub fn as_str(self) -> &'static str {
        self.0
    }

    /// How many decimals its prices have: 2 for the euro, none for the yen, 3 for the Kuwaiti dinar.
    pub fn decimals(self) -> u32 {
        let exponent = iso_currency::Currency::from_code(self.0).and_then(iso_currency::Currency::exponent);
        exponent.map_or(Currency::USUAL_DECIMALS, u32::from)
    }

    /// Whether lists write it without fractions, whatever the standard allows.
    pub(crate) fn has_no_cents(self) -> bool {
        self.decimals() == 0 || SPELLINGS.without_cents.contains(&self.0)
    }

    pub(crate) fn is_code(self) -> bool {
        self.0.bytes().all(|byte| byte.is_ascii_uppercase())
    }

    /// Whether the two can be one currency, as `$` and `USD` can.
    pub fn may_be(self, other: Currency) -> bool {
        let signs = &SPELLINGS.meanings_of_sign;
        self == other || signs.contains(&(self.0, other.0)) || signs.contains(&(other.0, self.0))
    }
}

impl Serialize for Currency {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.0)
    }
}

impl<'de> Deserialize<'de> for Currency {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Currency::parse(&String::deserialize(deserializer)?).ok_or_else(|| serde::de::Error::custom("unknown currency"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sign_may_be_any_of_its_currencies() {
        let [sign, usd, eur] = ["$", "usd", "€"].map(|text| Currency::parse(text).unwrap());
        assert!(sign.may_be(usd) && !sign.may_be(eur) && !usd.may_be(eur));
    }

    #[test]
    fn each_currency_has_its_own_decimals() {
        let decimals =
            ["bhd", "XOF", "NGN", "円", "$", "TOP", "top", "XAU"].map(|text| Some(Currency::parse(text)?.decimals()));
        assert_eq!(decimals, [Some(3), Some(0), Some(2), Some(0), Some(2), Some(2), None, None]);
    }
}
