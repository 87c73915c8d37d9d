//! XLSX, XLS, XLSB and ODS.

use super::ZIP;
use crate::{
    error::{Fix, Problem},
    input::grid::{Grid, LARGEST_TEXT, MOST_COLUMNS, too_large, too_wide},
};
use calamine::{Data, Reader, SheetType, SheetVisible, Sheets};
use std::{fmt::Display, io::Cursor};

pub(super) fn read(bytes: &[u8], only: Option<&str>) -> Result<(String, Vec<Grid>), Problem> {
    if bytes.starts_with(ZIP) {
        let unpacked = zip::ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?.decompressed_size();
        if unpacked.is_some_and(|size| size > LARGEST_TEXT as u128) {
            return Err(too_large());
        }
    }
    // The parser indexes by numbers from the file, and a damaged one can make it panic.
    std::panic::catch_unwind(|| read_sheets(bytes, only)).unwrap_or_else(|_| Err(damaged("its structure is broken")))
}

fn damaged(cause: impl Display) -> Problem {
    let fix = "Download it again; if it is protected or a ZIP archive, open it and save the list as plain XLSX";
    Problem::new(format!("it is not a whole workbook ({cause})"), fix)
}

fn read_sheets(bytes: &[u8], only: Option<&str>) -> Result<(String, Vec<Grid>), Problem> {
    let mut workbook = calamine::open_workbook_auto_from_rs(Cursor::new(bytes)).map_err(damaged)?;
    let sheets = workbook.sheets_metadata().iter().filter(|sheet| sheet.typ == SheetType::WorkSheet);
    let is_wanted = |sheet: &&calamine::Sheet| match only {
        Some(name) => sheet.name.trim().to_lowercase() == name.trim().to_lowercase(),
        None => sheet.visible == SheetVisible::Visible,
    };
    let names: Vec<String> = sheets.filter(is_wanted).map(|sheet| sheet.name.clone()).collect();
    if names.is_empty() {
        return Err(Problem::new("it has no such sheet", Fix::ChooseSheet(workbook.sheet_names())));
    }
    let grids = names.iter().map(|name| read_sheet(&mut workbook, name)).collect::<Result<_, _>>()?;
    let format = match workbook {
        Sheets::Xls(_) => "XLS",
        Sheets::Xlsx(_) => "XLSX",
        Sheets::Xlsb(_) => "XLSB",
        Sheets::Ods(_) => "ODS",
    };
    Ok((format.to_owned(), grids))
}

fn read_sheet(workbook: &mut Sheets<Cursor<&[u8]>>, name: &str) -> Result<Grid, Problem> {
    let mut filler = Filler { grid: Grid::of_sheet(name), row: 0, column: 0 };
    // Cell by cell where the format allows: one stray cell far away would make a whole range huge.
    if let Sheets::Xlsx(xlsx) = workbook {
        let mut cells = xlsx.worksheet_cells_reader(name).map_err(damaged)?;
        while let Some(cell) = cells.next_cell().map_err(damaged)? {
            filler.put(cell.get_position(), &cell.get_value().clone().into())?;
        }
    } else {
        let range = workbook.worksheet_range(name).map_err(damaged)?;
        let (top, left) = range.start().unwrap_or_default();
        for (row, column, value) in range.used_cells() {
            filler.put((top + row as u32, left + column as u32), value)?;
        }
    }
    filler.grid.end_row(filler.row.saturating_add(1))?;
    Ok(filler.grid)
}

/// Turns cells that come in reading order, with gaps, into rows.
struct Filler {
    grid: Grid,
    row: u32,
    column: u32,
}

impl Filler {
    fn put(&mut self, (row, column): (u32, u32), value: &Data) -> Result<(), Problem> {
        if matches!(value, Data::Empty) {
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
            Data::Float(number) => self.grid.push_number(*number),
            Data::Int(number) => self.grid.push_typed(&number.to_string()),
            Data::String(text) => self.grid.push_text(text),
            Data::DateTime(moment) => {
                let (year, month, day, ..) = moment.to_ymd_hms_milli();
                self.grid.push_text(&format!("{year}-{month:02}-{day:02}"));
            }
            other => self.grid.push_text(&other.to_string()),
        }
        Ok(())
    }
}
