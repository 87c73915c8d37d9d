//! Rows of cells, written as CSV, JSON Lines or XLSX.

use super::{Destination, Format};
use crate::{error::Result, product::Money};
use rayon::prelude::*;
use rust_decimal::{Decimal, prelude::ToPrimitive};
use rust_xlsxwriter::{Workbook, XlsxError};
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

/// Text that a spreadsheet would not run. A plain signed number cannot do anything, and stays as it is.
fn defused(text: Cow<'_, str>) -> Cow<'_, str> {
    let is_number =
        || text.starts_with('-') && text[1..].bytes().all(|byte| byte.is_ascii_digit() || matches!(byte, b'.' | b','));
    let is_formula = text.starts_with(['\t', '\r']) || text.trim_start().starts_with(['=', '+', '-', '@']);
    if is_formula && !is_number() { format!("'{text}").into() } else { text }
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
        destination.write(|out| self.write_as(destination.format, out))
    }

    pub(crate) fn write_as(&self, format: Format, out: &mut dyn Write) -> io::Result<()> {
        match format {
            Format::Csv => {
                out.write_all(&csv_lines([self.headers.iter().map(|header| defused(header.into()))])?)?;
                write_in_order(self.len, out, |rows| {
                    let rows: Vec<Vec<Cell>> = rows.map(&self.row).collect();
                    csv_lines(rows.iter().map(|row| row.iter().map(|cell| defused(cell.exact_text()))))
                })
            }
            Format::Jsonl => write_json_lines(self.len, out, |at, line| {
                serde::Serializer::collect_map(
                    &mut serde_json::Serializer::new(line),
                    self.headers.iter().zip((self.row)(at)),
                )
            }),
            Format::Xlsx => out.write_all(
                &self.workbook().map_err(|error| io::Error::other(format!("{error} CSV has no such limit")))?,
            ),
        }
    }

    fn workbook(&self) -> Result<Vec<u8>, XlsxError> {
        const LONGEST_CELL: usize = 32_000;
        let mut workbook = Workbook::new();
        let sheet = workbook.add_worksheet();
        let (bold, as_text) =
            (rust_xlsxwriter::Format::new().set_bold(), rust_xlsxwriter::Format::new().set_num_format("@"));
        let mut widths: Vec<usize> = self.headers.iter().map(|header| header.len() + 3).collect();
        sheet.write_row_with_format(0, 0, &self.headers, &bold)?;
        for (row, cells) in (1..).zip((0..self.len).map(&self.row)) {
            for ((column, cell), width) in (0..).zip(cells).zip(&mut widths) {
                match cell {
                    Cell::Empty => continue,
                    Cell::Text(text) => {
                        *width = text.len().min(60).max(*width);
                        sheet.write_string(row, column, &text[..text.floor_char_boundary(LONGEST_CELL)])?
                    }
                    Cell::Flag(flag) => sheet.write_boolean(row, column, flag)?,
                    Cell::Amount(amount) => sheet.write_number(row, column, amount.to_f64().unwrap_or_default())?,
                    Cell::Count(count) => sheet.write_number(row, column, count as f64)?,
                    Cell::Score(score) => sheet.write_number(row, column, (f64::from(score) * 1e4).round() / 1e4)?,
                };
            }
        }
        for ((column, width), header) in (0..).zip(widths).zip(&self.headers) {
            sheet.set_column_width(column, width as f64 + 1.0)?;
            // So that a code typed into it keeps its leading zeros.
            if header.ends_with("sku") || header == "decision" {
                sheet.set_column_format(column, &as_text)?;
            }
        }
        sheet.set_freeze_panes(1, 0)?.autofilter(0, 0, self.len as u32, self.headers.len().saturating_sub(1) as u16)?;
        workbook.save_to_buffer()
    }
}

pub(super) fn csv_lines<'a>(
    rows: impl IntoIterator<Item = impl IntoIterator<Item = Cow<'a, str>>>,
) -> io::Result<Vec<u8>> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    for row in rows {
        row.into_iter().try_for_each(|cell| writer.write_field(cell.as_bytes()))?;
        writer.write_record(None::<&[u8]>)?;
    }
    writer.into_inner().map_err(csv::IntoInnerError::into_error)
}

pub(crate) fn write_json_lines(
    len: usize,
    out: &mut dyn Write,
    line: impl Fn(usize, &mut Vec<u8>) -> serde_json::Result<()> + Sync,
) -> io::Result<()> {
    write_in_order(len, out, |rows| {
        let mut lines = Vec::with_capacity(rows.len() * 512);
        for at in rows {
            line(at, &mut lines)?;
            lines.push(b'\n');
        }
        Ok(lines)
    })
}

/// Renders a few chunks at a time on all cores, so that memory does not grow with the table.
fn write_in_order(
    len: usize,
    out: &mut dyn Write,
    render: impl Fn(std::ops::Range<usize>) -> io::Result<Vec<u8>> + Sync,
) -> io::Result<()> {
    const CHUNK: usize = 512;
    let starts: Vec<usize> = (0..len).step_by(CHUNK).collect();
    for batch in starts.chunks(4 * rayon::current_num_threads()) {
        let chunks: Vec<_> = batch.par_iter().map(|&start| render(start..len.min(start + CHUNK))).collect();
        chunks.into_iter().try_for_each(|chunk| out.write_all(&chunk?))?;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn formulas_stay_text_and_numbers_stay_numbers() {
        for (text, expected) in [
            ("=A1", "'=A1"),
            ("+1 lens", "'+1 lens"),
            (" @x", "' @x"),
            ("-2+3", "'-2+3"),
            ("-2.00", "-2.00"),
            ("a=b", "a=b"),
        ] {
            assert_eq!(defused(text.into()), expected);
        }
    }
}
