//! Puts a workbook's cells into a grid, as text that says what the workbook shows.

use super::number_format::NumberFormat;
use crate::{
    error::Problem,
    input::cells::grid::{Grid, MOST_COLUMNS, too_wide},
};
use calamine::{Data, DataRef};
use std::fmt::Display;

pub(super) struct Sheet {
    pub grid: Grid,
    pub is_hidden: bool,
}

pub(super) fn damaged(cause: impl Display) -> Problem {
    let fix = "Download it again; if it is protected, open it and save the list as plain XLSX";
    Problem::new(format!("it is not a whole workbook ({cause})"), fix)
}

/// Turns cells that come in reading order, with gaps, into rows.
pub(super) struct SheetWriter {
    grid: Grid,
    row: u32,
    column: u32,
}

impl SheetWriter {
    pub fn new(sheet: &str, room: usize) -> SheetWriter {
        let mut grid = Grid::with_room(room);
        grid.sheet = Some(sheet.to_owned());
        SheetWriter { grid, row: 0, column: 0 }
    }

    pub fn put(&mut self, (row, column): (u32, u32), value: &DataRef, format: NumberFormat) -> Result<(), Problem> {
        if matches!(value, DataRef::Empty) {
            return Ok(());
        }
        if (row, column) < (self.row, self.column) {
            return Err(damaged("its cells are out of order"));
        }
        if column as usize >= MOST_COLUMNS {
            return Err(too_wide().at(row.saturating_add(1)));
        }
        if row > self.row {
            self.grid.end_row(self.row + 1)?;
            (self.row, self.column) = (row, 0);
        }
        (self.column..column).for_each(|_| self.grid.push_text(""));
        self.column = column + 1;
        match value {
            DataRef::Float(number) => self.put_number(*number, format),
            DataRef::Int(number) => self.put_number(*number as f64, format),
            DataRef::SharedString(text) => self.grid.push_text(text),
            DataRef::DateTime(moment) => {
                let (year, month, day, ..) = moment.to_ymd_hms_milli();
                self.grid.push_text(&format!("{year}-{month:02}-{day:02}"));
            }
            other => self.grid.push_text(&Data::from(other.clone()).to_string()),
        }
        self.grid.check_room()
    }

    fn put_number(&mut self, number: f64, format: NumberFormat) {
        let number = if format.is_percent { number * 100.0 } else { number };
        // Spreadsheets show 15 digits; the rest is the noise of binary fractions.
        let shown = if number.fract() == 0.0 { number } else { format!("{number:.14e}").parse().unwrap_or(number) };
        let (digits, sign) =
            (if shown.fract() == 0.0 { format.digits } else { 0 }, if format.is_percent { "%" } else { "" });
        self.grid.push_typed(&format!("{shown:0digits$}{sign}"));
        self.grid.show_currency(self.row.saturating_add(1), self.column as usize - 1, format.currency);
    }

    /// Takes what the sheet needs from the room of the sheets after it.
    pub fn finish(mut self, room: &mut usize) -> Result<Grid, Problem> {
        self.grid.end_row(self.row.saturating_add(1))?;
        *room = room.saturating_sub(self.grid.size());
        Ok(self.grid)
    }
}
