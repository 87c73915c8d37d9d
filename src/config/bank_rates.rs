//! The daily exchange rates of the European Central Bank.

use super::{connections::WebUrl, places::DOWNLOADS};
use crate::product::Currency;
use jiff::civil::Date;
use quick_xml::{Reader, events::Event};
use rust_decimal::Decimal;
use serde::Deserialize;
use std::path::{Path, PathBuf};
use url::Url;

const ECB: &str = "https://www.ecb.europa.eu/stats/eurofxref/eurofxref-daily.xml";
/// More than the bank gives, so that a rate through the euro loses nothing.
const DIGITS: u32 = 8;

/// "ecb", or the address of a copy of its file.
#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "String")]
pub(crate) struct RatesFrom(pub Url);

impl TryFrom<String> for RatesFrom {
    type Error = &'static str;

    fn try_from(text: String) -> Result<RatesFrom, &'static str> {
        let text = if text.eq_ignore_ascii_case("ecb") { ECB.to_owned() } else { text };
        WebUrl::try_from(text)
            .map(|url| RatesFrom(url.0))
            .or(Err("write \"ecb\", or the address of a copy of its file"))
    }
}

/// One day's rates.
pub(crate) struct BankRates {
    pub day: Date,
    /// How much of each currency a euro buys.
    per_euro: Vec<(Currency, Decimal)>,
}

impl BankRates {
    /// Where the last download lies.
    pub fn file(project: &Path) -> PathBuf {
        project.join(DOWNLOADS).join("rates.xml")
    }

    /// Reads the first day, which is the newest.
    pub fn parse(xml: &[u8]) -> Option<BankRates> {
        let (mut reader, mut day) = (Reader::from_reader(xml), None);
        let mut per_euro = vec![(Currency::parse("EUR")?, Decimal::ONE)];
        loop {
            let tag = match reader.read_event().ok()? {
                Event::Start(tag) | Event::Empty(tag) => tag,
                Event::End(_) if day.is_some() && per_euro.len() > 1 => return Some(BankRates { day: day?, per_euro }),
                Event::Eof => return None,
                _ => continue,
            };
            let value = |name: &str| Some(tag.try_get_attribute(name).ok()??.value.into_owned());
            if let Some(time) = value("time") {
                day = Some(time.parse().ok()?);
            }
            if let Some(currency) = value("currency").and_then(|code| Currency::parse(&code)) {
                per_euro.push((currency, value("rate")?.parse().ok().filter(|rate| *rate > Decimal::ZERO)?));
            }
        }
    }

    /// So much of `own` for one of each other currency. Empty if the bank does not quote it.
    pub fn in_currency(&self, own: Currency) -> Vec<(Currency, Decimal)> {
        let Some((_, own_rate)) = self.per_euro.iter().find(|(currency, _)| *currency == own) else {
            return Vec::new();
        };
        let others = self.per_euro.iter().filter(|(currency, _)| *currency != own);
        let rate = |rate: Decimal| Some(own_rate.checked_div(rate)?.round_sf(DIGITS)?.normalize());
        others.filter_map(|(currency, per_euro)| Some((*currency, rate(*per_euro)?))).collect()
    }
}
