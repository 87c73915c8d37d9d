//! XLSX, XLS, XLSB and ODS.

mod number_format;
mod ods;
mod sheet;

use super::archive::ZIP;
use crate::{
    error::{Fix, Problem},
    input::cells::grid::{Grid, LARGEST_TEXT, room_for, too_large},
};
use calamine::{Data, DataRef, Reader, SheetType, SheetVisible, Sheets, Style};
use number_format::NumberFormat;
use sheet::{Sheet, SheetWriter, damaged};
use std::{io::Cursor, ops::RangeInclusive};

/// These formats show the currency of the computer that opens the file.
const LOCAL_CURRENCY_FORMATS: RangeInclusive<u32> = 5..=8;

pub(super) fn read(bytes: &[u8], only: Option<&str>) -> Result<(String, Vec<Grid>), Problem> {
    let is_wanted = |name: &str, is_hidden: bool| {
        only.map_or(!is_hidden, |only| name.trim().to_lowercase() == only.trim().to_lowercase())
    };
    let mut size = bytes.len();
    if bytes.starts_with(ZIP) {
        let mut archive = zip::ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?;
        size = archive.decompressed_size().unwrap_or_default().try_into().unwrap_or(usize::MAX);
        if size > LARGEST_TEXT {
            return Err(too_large());
        }
        if let Ok(content) = archive.by_name("content.xml") {
            let sheets = ods::read(content, size)?;
            let name = |sheet: &Sheet| sheet.grid.sheet.clone().unwrap_or_default();
            let names = sheets.iter().map(name).collect();
            let wanted = sheets.into_iter().filter(|sheet| is_wanted(&name(sheet), sheet.is_hidden));
            return found("ODS", wanted.map(|sheet| sheet.grid).collect(), names);
        }
    }
    // The parser indexes by numbers from the file, and a damaged one can make it panic.
    std::panic::catch_unwind(|| read_sheets(bytes, size, &is_wanted))
        .unwrap_or_else(|_| Err(damaged("its structure is broken")))
}

fn found(format: &str, grids: Vec<Grid>, names: Vec<String>) -> Result<(String, Vec<Grid>), Problem> {
    if grids.is_empty() {
        return Err(Problem::new("it has no such sheet", Fix::ChooseSheet(names)));
    }
    Ok((format.to_owned(), grids))
}

fn read_sheets(
    bytes: &[u8],
    size: usize,
    is_wanted: &impl Fn(&str, bool) -> bool,
) -> Result<(String, Vec<Grid>), Problem> {
    let mut workbook = calamine::open_workbook_auto_from_rs(Cursor::new(bytes)).map_err(damaged)?;
    let (mut grids, mut room) = (Vec::new(), room_for(size));
    for sheet in workbook.sheets_metadata().to_owned() {
        if sheet.typ == SheetType::WorkSheet && is_wanted(&sheet.name, sheet.visible != SheetVisible::Visible) {
            let mut writer = SheetWriter::new(&sheet.name, room);
            read_sheet(&mut workbook, &sheet.name, &mut writer)?;
            grids.push(writer.finish(&mut room)?);
        }
    }
    let format = match workbook {
        Sheets::Xls(_) => "XLS",
        Sheets::Xlsx(_) => "XLSX",
        Sheets::Xlsb(_) => "XLSB",
        Sheets::Ods(_) => "ODS",
    };
    found(format, grids, workbook.sheet_names())
}

/// Cell by cell where the format allows: one stray cell far away would make a whole range huge.
fn read_sheet(workbook: &mut Sheets<Cursor<&[u8]>>, name: &str, writer: &mut SheetWriter) -> Result<(), Problem> {
    let plain = NumberFormat::default();
    match workbook {
        Sheets::Xlsx(xlsx) => {
            let mut cells = xlsx.worksheet_cells_reader(name).map_err(damaged)?;
            let formats: Vec<NumberFormat> = cells.styles().iter().map(number_format).collect();
            while let Some((cell, style)) = cells.next_cell_with_style_id().map_err(damaged)? {
                writer.put(cell.get_position(), cell.get_value(), formats.get(style).copied().unwrap_or(plain))?;
            }
        }
        Sheets::Xlsb(xlsb) => {
            let mut cells = xlsb.worksheet_cells_reader(name).map_err(damaged)?;
            while let Some(cell) = cells.next_cell().map_err(damaged)? {
                writer.put(cell.get_position(), cell.get_value(), plain)?;
            }
        }
        _ => {
            let range = workbook.worksheet_range(name).map_err(damaged)?;
            let (top, left) = range.start().unwrap_or_default();
            for (row, column, value) in range.used_cells() {
                let value = match value {
                    Data::Float(number) => DataRef::Float(*number),
                    Data::String(text) => DataRef::SharedString(text),
                    Data::Int(number) => DataRef::Int(*number),
                    Data::DateTime(moment) => DataRef::DateTime(*moment),
                    other => DataRef::String(other.to_string()),
                };
                writer.put((top + row as u32, left + column as u32), &value, plain)?;
            }
        }
    }
    Ok(())
}

fn number_format(style: &Style) -> NumberFormat {
    let own = style
        .number_format
        .as_ref()
        .filter(|format| !format.format_id.is_some_and(|id| LOCAL_CURRENCY_FORMATS.contains(&id)));
    own.map(|format| NumberFormat::parse(&format.format_code)).unwrap_or_default()
}
