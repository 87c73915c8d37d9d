//! OpenDocument spreadsheets, read as a stream: a few bytes may stand for a billion repeated cells.

use super::{
    number_format::NumberFormat,
    sheet::{Sheet, SheetWriter, damaged},
};
use crate::{
    error::Problem,
    input::{
        cells::grid::{LARGEST_CELL, MOST_COLUMNS, cell_too_large, room_for, too_wide},
        formats::keyed::{tree::Events, xml},
    },
    product::Currency,
};
use calamine::DataRef;
use std::io::{BufReader, Read};

/// No list of products repeats a filled row this often.
const MOST_REPEATED_ROWS: u32 = 100_000;

pub(super) fn read(content: impl Read, file_size: usize) -> Result<Vec<Sheet>, Problem> {
    let mut reader = Reader { room: room_for(file_size), ..Reader::default() };
    xml::stream(BufReader::new(content), &mut reader, |_, cause| damaged(cause))?;
    Ok(reader.sheets)
}

/// The elements and attributes that matter.
#[derive(Clone, Copy, Default, PartialEq, Eq, strum::EnumString)]
#[strum(serialize_all = "kebab-case")]
enum Tag {
    Style,
    TableProperties,
    Display,
    Table,
    Name,
    StyleName,
    TableRow,
    NumberRowsRepeated,
    #[strum(serialize = "table-cell", serialize = "covered-table-cell")]
    Cell,
    NumberColumnsRepeated,
    ValueType,
    Value,
    DateValue,
    Currency,
    P,
    Span,
    A,
    #[strum(serialize = "s", serialize = "tab", serialize = "line-break")]
    Space,
    #[default]
    Other,
}

#[derive(Default)]
struct Cell {
    repeats: u32,
    kind: String,
    value: Option<f64>,
    currency: Option<Currency>,
    date: Option<String>,
    shown: String,
}

#[derive(Default)]
struct Reader {
    path: Vec<Tag>,
    style: String,
    hiding_styles: Vec<String>,
    sheets: Vec<Sheet>,
    room: usize,
    name: String,
    is_hidden: bool,
    writer: Option<SheetWriter>,
    row: u32,
    row_repeats: u32,
    repeated_rows: u32,
    column: u32,
    cell: Cell,
    filled: Vec<(u32, Cell)>,
}

impl Reader {
    /// Whether text here is the cell's own, and not that of a comment or a drawing in it.
    fn is_in_paragraph(path: &[Tag]) -> bool {
        let outer = path.iter().rposition(|name| !matches!(name, Tag::Span | Tag::A)).map_or(0, |at| at + 1);
        path[..outer].ends_with(&[Tag::Cell, Tag::P])
    }

    fn end_cell(&mut self) -> Result<(), Problem> {
        let (cell, column) = (std::mem::take(&mut self.cell), self.column);
        self.column = column.saturating_add(cell.repeats.max(1));
        if cell.value.is_some() || !cell.shown.is_empty() {
            if self.column as usize > MOST_COLUMNS {
                return Err(too_wide().at(self.row.saturating_add(1)));
            }
            self.filled.push((column, cell));
        }
        Ok(())
    }

    fn end_row(&mut self) -> Result<(), Problem> {
        let (first, filled) = (self.row, std::mem::take(&mut self.filled));
        self.row = first.saturating_add(std::mem::take(&mut self.row_repeats).max(1));
        self.column = 0;
        if filled.is_empty() {
            return Ok(());
        }
        self.repeated_rows = self.repeated_rows.saturating_add((self.row - first).saturating_sub(1));
        if self.repeated_rows > MOST_REPEATED_ROWS {
            let cause = format!("it repeats filled rows more often than the limit of {MOST_REPEATED_ROWS} times");
            return Err(Problem::new(cause, "Delete the rows below the last product").at(first.saturating_add(1)));
        }
        let writer = self.writer.get_or_insert_with(|| SheetWriter::new(&self.name, self.room));
        for row in first..self.row {
            for (column, cell) in &filled {
                let digits = Some(&cell.shown).filter(|shown| shown.bytes().all(|byte| byte.is_ascii_digit()));
                let format = NumberFormat {
                    currency: cell.currency,
                    digits: digits.map_or(0, String::len),
                    is_percent: cell.kind == "percentage",
                };
                let value =
                    cell.value.map_or(DataRef::SharedString(cell.date.as_ref().unwrap_or(&cell.shown)), DataRef::Float);
                (*column..column + cell.repeats.max(1))
                    .try_for_each(|column| writer.put((row, column), &value, format))?;
            }
        }
        Ok(())
    }
}

impl Events for Reader {
    fn open(&mut self, name: &str) -> Result<(), Problem> {
        let name = name.parse().unwrap_or_default();
        match (self.path.last(), name) {
            (Some(Tag::Cell), Tag::P) if !self.cell.shown.is_empty() => self.cell.shown.push('\n'),
            (_, Tag::Space) if Reader::is_in_paragraph(&self.path) => self.cell.shown.push(' '),
            _ => {}
        }
        self.path.push(name);
        Ok(())
    }

    fn text(&mut self, text: &str, _: bool) -> Result<(), Problem> {
        let count = || text.parse().unwrap_or(u32::MAX);
        match self.path[..] {
            [.., Tag::Style, Tag::Name] => text.clone_into(&mut self.style),
            [.., Tag::TableProperties, Tag::Display] if text == "false" => self.hiding_styles.push(self.style.clone()),
            [.., Tag::Table, Tag::Name] => text.clone_into(&mut self.name),
            [.., Tag::Table, Tag::StyleName] => self.is_hidden = self.hiding_styles.iter().any(|style| style == text),
            [.., Tag::TableRow, Tag::NumberRowsRepeated] => self.row_repeats = count(),
            [.., Tag::Cell, Tag::NumberColumnsRepeated] => self.cell.repeats = count(),
            [.., Tag::Cell, Tag::ValueType] => text.clone_into(&mut self.cell.kind),
            [.., Tag::Cell, Tag::Value] => self.cell.value = text.parse().ok(),
            [.., Tag::Cell, Tag::DateValue] => self.cell.date = text.split('T').next().map(str::to_owned),
            [.., Tag::Cell, Tag::Currency] => self.cell.currency = Currency::parse(text),
            _ if !Reader::is_in_paragraph(&self.path) => {}
            _ if self.cell.shown.len() + text.len() > LARGEST_CELL => return Err(cell_too_large()),
            _ => self.cell.shown.push_str(text),
        }
        Ok(())
    }

    fn close(&mut self) -> Result<(), Problem> {
        match self.path.pop() {
            Some(Tag::Cell) => {
                // A failed formula has a value of 0 beside its error.
                if matches!(self.cell.kind.as_str(), "error" | "string") {
                    self.cell.value = None;
                }
                self.end_cell()
            }
            Some(Tag::TableRow) => self.end_row(),
            Some(Tag::Table) => {
                let grid =
                    self.writer.take().unwrap_or_else(|| SheetWriter::new(&self.name, 0)).finish(&mut self.room)?;
                self.sheets.push(Sheet { grid, is_hidden: std::mem::take(&mut self.is_hidden) });
                self.row = 0;
                Ok(())
            }
            _ => Ok(()),
        }
    }
}
