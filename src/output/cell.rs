//! One value of a table, which each format writes in its own way.

use crate::product::Money;
use rust_decimal::Decimal;
use serde::Serialize;
use std::borrow::Cow;

/// One value of a table.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(untagged)]
pub enum Cell<'a> {
    /// No value.
    Empty,
    /// Text, which stays text in every format.
    Text(Cow<'a, str>),
    /// An exact amount: a number in a workbook, and a decimal string in JSON.
    Amount(Decimal),
    /// A count.
    Count(i64),
    /// A probability.
    Score(f32),
    /// Yes or no.
    Flag(bool),
}

impl<'a> From<&'a str> for Cell<'a> {
    fn from(text: &'a str) -> Self {
        if text.is_empty() { Cell::Empty } else { Cell::Text(text.into()) }
    }
}

impl<'a> From<&'a String> for Cell<'a> {
    fn from(text: &'a String) -> Self {
        text.as_str().into()
    }
}

impl From<String> for Cell<'_> {
    fn from(text: String) -> Self {
        if text.is_empty() { Cell::Empty } else { Cell::Text(text.into()) }
    }
}

impl From<Money> for Cell<'_> {
    fn from(money: Money) -> Self {
        Cell::Amount(money.amount)
    }
}

impl<'a, T: Into<Cell<'a>>> From<Option<T>> for Cell<'a> {
    fn from(value: Option<T>) -> Self {
        value.map_or(Cell::Empty, Into::into)
    }
}

impl Cell<'_> {
    pub(crate) fn into_owned(self) -> Cell<'static> {
        match self {
            Cell::Text(text) => Cell::Text(text.into_owned().into()),
            Cell::Empty => Cell::Empty,
            Cell::Amount(amount) => Cell::Amount(amount),
            Cell::Count(count) => Cell::Count(count),
            Cell::Score(score) => Cell::Score(score),
            Cell::Flag(flag) => Cell::Flag(flag),
        }
    }

    pub(super) fn exact_text(&self) -> Cow<'_, str> {
        match self {
            Cell::Empty => "".into(),
            Cell::Text(text) => text.as_ref().into(),
            Cell::Amount(amount) => amount.to_string().into(),
            Cell::Count(count) => count.to_string().into(),
            Cell::Score(score) => score.to_string().into(),
            Cell::Flag(flag) => if *flag { "true" } else { "false" }.into(),
        }
    }
}
