//! Rows of typed cells.

use super::{Destination, Format, TableWriter};
use crate::{error::Result, product::Money};
use rust_decimal::Decimal;
use serde::Serialize;
use std::{
    borrow::Cow,
    io::{self, Write},
};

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

/// A table whose rows are made as they are written.
pub struct Table<'a> {
    headers: Vec<String>,
    len: usize,
    row: Box<dyn Fn(usize) -> Vec<Cell<'a>> + Sync + 'a>,
}

impl<'a> Table<'a> {
    pub(crate) fn new(
        headers: impl IntoIterator<Item = impl Into<String>>,
        len: usize,
        row: impl Fn(usize) -> Vec<Cell<'a>> + Sync + 'a,
    ) -> Table<'a> {
        Table { headers: headers.into_iter().map(Into::into).collect(), len, row: Box::new(row) }
    }

    /// A table with a row for each of `values`.
    pub fn of<T: Sync + 'a, const N: usize>(
        headers: [&str; N],
        values: Vec<T>,
        cells: impl Fn(&T) -> [Cell<'_>; N] + Sync + 'a,
    ) -> Table<'a> {
        Table::new(headers, values.len(), move |at| cells(&values[at]).into_iter().map(Cell::into_owned).collect())
    }

    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.len
    }

    /// Writes the table in the destination's format.
    pub fn write(&self, destination: &Destination) -> Result<()> {
        destination.format().check_room(self.len)?;
        destination.write(|out| self.write_as(destination.format(), out))
    }

    pub(crate) fn write_as(&self, format: Format, out: &mut dyn Write) -> io::Result<()> {
        let mut writer = TableWriter::new(&self.headers, format, out)?;
        writer.add(self.len, &self.row)?;
        writer.finish().map(drop)
    }
}
