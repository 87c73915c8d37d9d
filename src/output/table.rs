//! Rows of typed cells.

use super::{Cell, Destination, Format, TableWriter};
use crate::error::Result;
use std::io::{self, Write};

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
