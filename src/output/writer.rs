//! Writes rows of cells as CSV, JSON Lines or XLSX, a part at a time.

use super::{Cell, Format};
use rayon::prelude::*;
use rust_decimal::prelude::ToPrimitive;
use rust_xlsxwriter::{DataValidation, Worksheet, XlsxError};
use std::{
    borrow::Cow,
    io::{self, Write},
    ops::Range,
};

/// A worksheet's cell holds little more than this.
const LONGEST_CELL: usize = 32_000;
const WIDEST_COLUMN: usize = 60;

pub(crate) struct TableWriter<'a> {
    headers: &'a [String],
    format: Format,
    out: &'a mut dyn Write,
    sheet: Worksheet,
    widths: Vec<usize>,
    rows: usize,
}

impl<'a> TableWriter<'a> {
    pub fn new(headers: &'a [String], format: Format, out: &'a mut dyn Write) -> io::Result<TableWriter<'a>> {
        if format == Format::Csv {
            out.write_all(&csv_lines([headers.iter().map(|header| defused(header.into()))])?)?;
        }
        let widths = headers.iter().map(|header| header.len() + 3).collect();
        Ok(TableWriter { headers, format, out, sheet: Worksheet::new(), widths, rows: 0 })
    }

    pub fn add<'c>(&mut self, len: usize, row: &(dyn Fn(usize) -> Vec<Cell<'c>> + Sync)) -> io::Result<()> {
        let (headers, first) = (self.headers, self.rows + 1);
        self.rows += len;
        self.format.check_room(self.rows).map_err(io::Error::other)?;
        match self.format {
            Format::Csv => write_in_order(len, self.out, |rows| {
                let rows: Vec<Vec<Cell>> = rows.map(row).collect();
                csv_lines(rows.iter().map(|row| row.iter().map(|cell| defused(cell.exact_text()))))
            }),
            Format::Jsonl => write_json_lines(len, self.out, |at, line| {
                serde::Serializer::collect_map(&mut serde_json::Serializer::new(line), headers.iter().zip(row(at)))
            }),
            Format::Xlsx => {
                (0..len).try_for_each(|at| self.add_to_sheet((first + at) as u32, row(at))).map_err(io::Error::other)
            }
        }
    }

    fn add_to_sheet(&mut self, row: u32, cells: Vec<Cell>) -> Result<(), XlsxError> {
        let sheet = &mut self.sheet;
        for ((column, cell), width) in (0..).zip(cells).zip(&mut self.widths) {
            match cell {
                Cell::Empty => continue,
                Cell::Text(text) => {
                    *width = text.len().min(WIDEST_COLUMN).max(*width);
                    sheet.write_string(row, column, &text[..text.floor_char_boundary(LONGEST_CELL)])?
                }
                Cell::Flag(flag) => sheet.write_boolean(row, column, flag)?,
                Cell::Amount(amount) => sheet.write_number(row, column, amount.to_f64().unwrap_or_default())?,
                Cell::Count(count) => sheet.write_number(row, column, count as f64)?,
                Cell::Score(score) => sheet.write_number(row, column, (f64::from(score) * 1e4).round() / 1e4)?,
            };
        }
        Ok(())
    }

    /// Returns the number of rows.
    pub fn finish(mut self) -> io::Result<usize> {
        if self.format == Format::Xlsx {
            let workbook = self.workbook().map_err(io::Error::other)?;
            self.out.write_all(&workbook)?;
        }
        Ok(self.rows)
    }

    fn workbook(&mut self) -> Result<Vec<u8>, XlsxError> {
        let (mut sheet, last) = (std::mem::take(&mut self.sheet), self.rows as u32);
        sheet.write_row_with_format(0, 0, self.headers, &rust_xlsxwriter::Format::new().set_bold())?;
        for ((column, width), header) in (0..).zip(&self.widths).zip(self.headers) {
            sheet.set_column_width(column, *width as f64 + 1.0)?;
            // So that a code typed into it keeps its leading zeros.
            if header.ends_with("sku") || header == "decision" {
                sheet.set_column_format(column, &rust_xlsxwriter::Format::new().set_num_format("@"))?;
            }
            if header == "decision" && last > 0 {
                // An item's SKU may be typed too.
                let choices = DataValidation::new().allow_list_strings(&["accept", "reject", "new", "ignore"])?;
                sheet.add_data_validation(1, column, last, column, &choices.show_error_message(false))?;
            }
        }
        sheet.set_freeze_panes(1, 0)?.autofilter(0, 0, last, self.headers.len().saturating_sub(1) as u16)?;
        let mut workbook = rust_xlsxwriter::Workbook::new();
        workbook.push_worksheet(sheet);
        workbook.save_to_buffer()
    }
}

/// Text that a spreadsheet would not run. A plain signed number cannot do anything, and stays as it is.
fn defused(text: Cow<'_, str>) -> Cow<'_, str> {
    let is_number =
        || text.starts_with('-') && text[1..].bytes().all(|byte| byte.is_ascii_digit() || matches!(byte, b'.' | b','));
    let is_formula = text.starts_with(['\t', '\r']) || text.trim_start().starts_with(['=', '+', '-', '@']);
    if is_formula && !is_number() { format!("'{text}").into() } else { text }
}

pub(crate) fn csv_lines<'a>(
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
    render: impl Fn(Range<usize>) -> io::Result<Vec<u8>> + Sync,
) -> io::Result<()> {
    const CHUNK: usize = 128;
    let starts: Vec<usize> = (0..len).step_by(CHUNK).collect();
    for batch in starts.chunks(8 * rayon::current_num_threads()) {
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
