//! How many of a product a supplier has.

use super::{
    DecimalMark, WrittenAmount,
    lexicon::{CellWord, cell_word},
};
use rust_decimal::prelude::ToPrimitive;
use serde::{Deserialize, Serialize};
use std::fmt;

/// A stock level, as exact as the file gives it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Stock {
    /// An exact count. Shops that oversell report negative ones.
    Count(i64),
    /// A lower bound, from ">10" or "10+".
    AtLeast(i64),
    /// In stock, in an unknown number.
    Available,
}

impl Stock {
    pub(crate) fn parse(text: &str, mark: DecimalMark) -> Option<Stock> {
        let Some(written) = WrittenAmount::find(text) else {
            return match cell_word(text)? {
                CellWord::InStock => Some(Stock::Available),
                CellWord::OutOfStock => Some(Stock::Count(0)),
                CellWord::Nothing | CellWord::Total | CellWord::Error => None,
            };
        };
        // "5-10" promises five.
        if let Some((least, _)) = text
            .split_once(['-', '–'])
            .filter(|(least, most)| [least, most].iter().all(|part| part.trim().parse::<u32>().is_ok()))
        {
            return least.trim().parse().ok().map(Stock::AtLeast);
        }
        let count = written.value(mark)?.trunc().to_i64()?;
        match (written.before, written.after) {
            (">", _) if count == 0 => Some(Stock::Available),
            (">" | ">=" | "≥", _) | ("", "+") | ("+", "") => Some(Stock::AtLeast(count)),
            ("<", _) if count <= 1 => Some(Stock::Count(0)),
            ("<" | "<=" | "≤", _) => Some(if count == 0 { Stock::Count(0) } else { Stock::Available }),
            ("-", "") => Some(Stock::Count(-count)),
            ("", unit) if unit.is_empty() || super::title::is_pack_unit(unit) => Some(Stock::Count(count)),
            _ => None,
        }
    }

    /// The stock of several warehouses together. `None` stands for one that cannot be read.
    pub(crate) fn total(stocks: impl IntoIterator<Item = Option<Stock>>) -> Option<Stock> {
        let stocks: smallvec::SmallVec<Option<Stock>, 4> = stocks.into_iter().collect();
        if stocks.len() <= 1 {
            return *stocks.first()?;
        }
        let counts = stocks.iter().filter_map(|stock| (*stock)?.count());
        let sum = counts.map(|count| count.max(0)).fold(0, i64::saturating_add);
        if stocks.iter().all(|stock| matches!(stock, Some(Stock::Count(_)))) {
            Some(Stock::Count(sum))
        } else if sum > 0 {
            Some(Stock::AtLeast(sum))
        } else {
            stocks
                .iter()
                .any(|stock| matches!(stock, Some(Stock::Available | Stock::AtLeast(_))))
                .then_some(Stock::Available)
        }
    }

    /// The number that can safely be promised, if the file gives one.
    pub fn count(self) -> Option<i64> {
        match self {
            Stock::Count(count) | Stock::AtLeast(count) => Some(count),
            Stock::Available => None,
        }
    }
}

impl fmt::Display for Stock {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Stock::Count(count) => write!(f, "{count}"),
            Stock::AtLeast(count) => write!(f, "{count}+"),
            Stock::Available => f.write_str("in stock"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn stock_is_as_exact_as_it_was_written() {
        let cases = [
            ("12", Some(Stock::Count(12))),
            ("1,200 pcs", Some(Stock::Count(1200))),
            ("-3", Some(Stock::Count(-3))),
            (">10", Some(Stock::AtLeast(10))),
            ("50+", Some(Stock::AtLeast(50))),
            (">0", Some(Stock::Available)),
            ("<1", Some(Stock::Count(0))),
            ("Y", Some(Stock::Available)),
            ("Нет в наличии", Some(Stock::Count(0))),
            ("5-10", Some(Stock::AtLeast(5))),
            ("3 weeks", None),
        ];
        for (text, expected) in cases {
            assert_eq!(Stock::parse(text, DecimalMark::Point), expected, "{text}");
        }
    }
}
