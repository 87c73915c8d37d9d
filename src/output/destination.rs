//! Where output goes, and in which format.

use super::{refuse_to_overwrite, write_file};
use crate::error::{Error, Result};
use std::{
    io::{self, BufWriter, IsTerminal, Write},
    path::{Path, PathBuf},
};

/// The rows of a worksheet, less its header.
const MOST_XLSX_ROWS: usize = (1 << 20) - 1;

/// The format of a table.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::EnumString, strum::Display)]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
pub enum Format {
    /// UTF-8 with commas. Text that a spreadsheet would run as a formula gets a leading apostrophe.
    Csv,
    /// One JSON object a line.
    Jsonl,
    /// A workbook with a frozen header and filters, in which identifiers stay text.
    Xlsx,
}

impl Format {
    /// Fails if a table of so many rows cannot be written in this format.
    pub fn check_room(self, rows: usize) -> Result<()> {
        if self == Format::Xlsx && rows > MOST_XLSX_ROWS {
            let cause = format!("{rows} rows are too many for XLSX, which holds {MOST_XLSX_ROWS}");
            return Err(Error::refused(cause, "Write CSV or JSON Lines, which have no such limit"));
        }
        Ok(())
    }
}

/// A file, or standard output.
#[derive(Clone, Debug)]
pub struct Destination {
    pub(crate) path: Option<PathBuf>,
    format: Format,
    /// The files that no further part of the output may replace either.
    pub(crate) kept: Vec<PathBuf>,
}

impl Destination {
    /// A file whose ending picks the format. It must not be one of `inputs`.
    pub fn file(path: impl AsRef<Path>, inputs: &[&Path]) -> Result<Destination> {
        let path = path.as_ref();
        let format = path.extension().and_then(|ending| ending.to_str()?.parse().ok());
        let format = format.ok_or_else(|| {
            Error::file(path, "its ending names no format", "End the name with .csv, .jsonl or .xlsx")
        })?;
        refuse_to_overwrite(path, inputs)?;
        Ok(Destination { path: Some(path.to_owned()), format, kept: inputs.iter().map(PathBuf::from).collect() })
    }

    /// Standard output.
    pub fn stdout(format: Format) -> Destination {
        Destination { path: None, format, kept: Vec::new() }
    }

    /// The format.
    pub fn format(&self) -> Format {
        self.format
    }

    pub(crate) fn write(&self, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
        if let Some(path) = &self.path {
            return write_file(path, write);
        }
        let mut out = BufWriter::new(io::stdout().lock());
        let written = match self.format {
            Format::Xlsx if out.get_ref().is_terminal() => {
                return Err(Error::refused("a terminal cannot show a workbook", "Write it to a file"));
            }
            Format::Xlsx => write(&mut out),
            _ => write(&mut Printable(&mut out)),
        };
        written.and_then(|()| out.flush()).map_err(|error| error.downcast().unwrap_or_else(Error::on_standard_output))
    }
}

/// Text from a file must not be able to steer a terminal, nor one at the end of a pipe. Takes whole lines.
struct Printable<W>(W);

impl<W: Write> Write for Printable<W> {
    fn write(&mut self, lines: &[u8]) -> io::Result<usize> {
        // U+0080 to U+009F begin with 0xc2.
        let may_steer = |byte: &u8| matches!(byte, 0..=8 | 11..=31 | 0x7f | 0xc2);
        if lines.iter().fold(false, |any, byte| any | may_steer(byte)) {
            let text = String::from_utf8_lossy(lines).replace("\r\n", "\n");
            self.0.write_all(text.replace(|c: char| c.is_control() && !matches!(c, '\n' | '\t'), " ").as_bytes())?;
        } else {
            self.0.write_all(lines)?;
        }
        Ok(lines.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}
