//! The cells of one sheet, whatever format they came in.

use crate::{error::Problem, product::Currency};
use std::ops::Range;

pub const MOST_COLUMNS: usize = 2_000;
pub const LARGEST_CELL: usize = 4 << 20;
/// The most text in one file. It keeps the top bit of an offset free for [`TYPED`].
pub const LARGEST_TEXT: usize = (1 << 31) - 1;
const MOST_CELLS: usize = 500_000_000;
/// Repeats and shared texts let a small file stand for a huge table. Its cells may take so many bytes, and so many
/// times the file's unpacked size.
const LEAST_ROOM: usize = 128 << 20;
const MOST_GROWTH: usize = 8;
/// Marks a cell that the format itself calls a number, so that its decimal mark is a point.
const TYPED: u32 = 1 << 31;

/// Trimmed cells in one buffer. Empty rows and trailing empty cells take no room.
#[derive(Debug, Default)]
pub struct Grid {
    pub sheet: Option<String>,
    /// The format names its fields itself, so the first row is the header and every other row a product.
    pub is_keyed: bool,
    /// Cells are found by counting separators, so a row with too many is misaligned.
    pub is_delimited: bool,
    /// The format prescribes a decimal point.
    pub has_decimal_point: bool,
    /// The file says that it holds only what has changed.
    pub is_changes_only: bool,
    /// How many cells the last row was written with, if no line end follows it.
    pub unended_width: Option<usize>,
    /// The places of the rows that have a line end, and fewer cells than one above them.
    pub short_rows: Vec<u32>,
    text: String,
    cell_ends: Vec<u32>,
    /// Each row's number in the file, and the end of its cells.
    rows: Vec<(u32, u32)>,
    /// The most cells that each of the first rows was written with, empty ones included.
    widths: Vec<usize>,
    pending_empty_cells: usize,
    /// The most bytes that it may take.
    room: Option<usize>,
    /// For each column, the rows from which on its number format shows another currency.
    shown_currencies: Vec<Vec<(u32, Option<Currency>)>>,
}

#[derive(Clone, Copy)]
pub struct Row<'a> {
    pub number: u32,
    text: &'a str,
    start: u32,
    ends: &'a [u32],
}

impl Grid {
    /// How far down a header may stand.
    pub const HEADER_DEPTH: usize = 60;

    pub fn with_room(room: usize) -> Grid {
        Grid { room: Some(room), ..Grid::default() }
    }

    pub fn size(&self) -> usize {
        self.text.len() + size_of_val(self.cell_ends.as_slice())
    }

    pub fn check_room(&self) -> Result<(), Problem> {
        if self.text.len() > LARGEST_TEXT || self.cell_ends.len() > MOST_CELLS {
            return Err(too_large());
        }
        if self.room.is_some_and(|room| self.size() > room) {
            let cause = format!("its repeated or scattered cells take over the limit of {MOST_GROWTH} times its size");
            return Err(Problem::new(cause, "Delete the rows and columns that hold no products"));
        }
        Ok(())
    }

    pub fn push_text(&mut self, cell: &str) {
        const NO_BREAK_SPACES: [char; 2] = ['\u{a0}', '\u{202f}'];
        let cell =
            cell.trim_matches(|c: char| c.is_whitespace() || matches!(c, '\u{feff}' | '\u{200b}' | '\0' | '\u{1a}'));
        if !cell.is_ascii() && NO_BREAK_SPACES.iter().any(|space| cell.contains(*space)) {
            return self.push(&cell.replace(NO_BREAK_SPACES, " "), 0);
        }
        self.push(cell, 0);
    }

    pub fn push_typed(&mut self, number: &str) {
        self.push(number, TYPED);
    }

    fn push(&mut self, cell: &str, flag: u32) {
        if cell.is_empty() {
            self.pending_empty_cells += 1;
            return;
        }
        let empty_cells = std::iter::repeat_n(self.text.len() as u32, std::mem::take(&mut self.pending_empty_cells));
        self.cell_ends.extend(empty_cells);
        self.text.push_str(cell);
        self.cell_ends.push(self.text.len() as u32 | flag);
    }

    pub fn end_row(&mut self, number: u32) -> Result<(), Problem> {
        let width = self.cell_ends.len() - self.rows.last().map_or(0, |row| row.1 as usize);
        let written_width = width + std::mem::take(&mut self.pending_empty_cells);
        if width == 0 {
            return Ok(());
        }
        self.check_room()?;
        self.rows.push((number, self.cell_ends.len() as u32));
        if self.widths.len() <= Grid::HEADER_DEPTH {
            self.widths.push(written_width);
        }
        if width > MOST_COLUMNS {
            return Err(too_wide().at(number));
        }
        let row = self.row(self.len() - 1);
        if self.text.len() - row.start as usize > LARGEST_CELL && row.cells().any(|cell| cell.len() > LARGEST_CELL) {
            return Err(cell_too_large().at(number));
        }
        Ok(())
    }

    /// Ends the row of a keyed format's keys, which are known only after its items, and makes it the first.
    pub fn end_keys(&mut self) -> Result<(), Problem> {
        let first_key = self.rows.last().map_or(0, |row| row.1 as usize);
        let (keys, rows) = (self.cell_ends.len() - first_key, self.len());
        self.end_row(0)?;
        self.is_keyed = true;
        if self.len() > rows {
            let start = self.row(rows).start;
            let text = self.text.split_off(start as usize);
            self.text.insert_str(0, &text);
            self.cell_ends.rotate_right(keys);
            self.cell_ends[..keys].iter_mut().for_each(|end| *end -= start);
            self.cell_ends[keys..].iter_mut().for_each(|end| *end += text.len() as u32);
            self.rows.rotate_right(1);
            self.rows.iter_mut().for_each(|row| row.1 += keys as u32);
            self.rows[0].1 = keys as u32;
        }
        Ok(())
    }

    pub fn show_currency(&mut self, row: u32, column: usize, currency: Option<Currency>) {
        if self.shown_currency(row, column) != currency {
            self.shown_currencies.resize(self.shown_currencies.len().max(column + 1), Vec::new());
            self.shown_currencies[column].push((row, currency));
        }
    }

    /// The currency in the number format of a typed cell.
    pub fn shown_currency(&self, row: u32, column: usize) -> Option<Currency> {
        let changes = self.shown_currencies.get(column)?;
        changes[..changes.partition_point(|(from, _)| *from <= row)].last()?.1
    }

    /// A grid of some of the columns.
    pub fn part(&self, columns: Range<usize>) -> Result<Grid, Problem> {
        let shown_currencies = self.shown_currencies.iter().skip(columns.start).cloned().collect();
        let mut part =
            Grid { sheet: self.sheet.clone(), is_delimited: self.is_delimited, shown_currencies, ..Grid::default() };
        for at in 0..self.len() {
            let row = self.row(at);
            for column in columns.start..columns.end.min(row.width().max(self.written_width(at))) {
                part.push(row.cell(column), if row.is_typed(column) { TYPED } else { 0 });
            }
            part.end_row(row.number)?;
        }
        Ok(part)
    }

    pub fn len(&self) -> usize {
        self.rows.len()
    }

    pub fn row(&self, at: usize) -> Row<'_> {
        let first = at.checked_sub(1).map_or(0, |before| self.rows[before].1 as usize);
        let (number, end) = self.rows[at];
        let start = first.checked_sub(1).map_or(0, |before| self.cell_ends[before] & !TYPED);
        Row { number, text: &self.text, start, ends: &self.cell_ends[first..end as usize] }
    }

    pub fn written_width(&self, at: usize) -> usize {
        self.widths.get(at).copied().unwrap_or(0)
    }
}

impl<'a> Row<'a> {
    pub fn width(self) -> usize {
        self.ends.len()
    }

    pub fn cell(self, column: usize) -> &'a str {
        let Some(end) = self.ends.get(column) else { return "" };
        let start = column.checked_sub(1).map_or(self.start, |before| self.ends[before] & !TYPED);
        &self.text[start as usize..(end & !TYPED) as usize]
    }

    pub fn is_typed(self, column: usize) -> bool {
        self.ends.get(column).is_some_and(|end| end & TYPED != 0)
    }

    pub fn cells(self) -> impl Iterator<Item = &'a str> {
        (0..self.width()).map(move |column| self.cell(column))
    }

    pub fn filled(self) -> impl Iterator<Item = (usize, &'a str)> {
        self.cells().enumerate().filter(|(_, cell)| !cell.is_empty())
    }
}

pub fn room_for(file_size: usize) -> usize {
    LEAST_ROOM.max(file_size.saturating_mul(MOST_GROWTH))
}

pub fn cell_too_large() -> Problem {
    Problem::new("a cell is over the limit of 4 MB", "Shorten it, or look for a quote that is never closed")
}

pub fn too_large() -> Problem {
    Problem::new("it unpacks to more than the limit of 2 GB", "Split it into several files")
}

pub fn too_wide() -> Problem {
    Problem::new(
        format!("it has more than the limit of {MOST_COLUMNS} columns"),
        "Remove the columns that are not needed",
    )
}
