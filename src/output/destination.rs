//! Where output goes, and in which format.

use crate::error::{Error, Result};
use std::{
    io::{self, BufWriter, Write},
    path::{Path, PathBuf},
};

/// The format of a table.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::EnumString)]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
pub enum Format {
    /// UTF-8 with commas. Text that a spreadsheet would run as a formula gets a leading apostrophe.
    Csv,
    /// One JSON object a line.
    Jsonl,
    /// A workbook with a frozen header and filters, in which identifiers stay text.
    Xlsx,
}

/// A file, or standard output.
#[derive(Clone, Debug)]
pub struct Destination {
    pub(super) path: Option<PathBuf>,
    pub(super) format: Format,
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
        Ok(Destination { path: Some(path.to_owned()), format })
    }

    /// Standard output.
    pub fn stdout(format: Format) -> Destination {
        Destination { path: None, format }
    }

    pub(super) fn write(&self, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
        let Some(path) = &self.path else {
            let mut out = BufWriter::new(io::stdout().lock());
            return write(&mut out).and_then(|()| out.flush()).map_err(|error| match error.kind() {
                io::ErrorKind::BrokenPipe => Error::OutputClosed,
                _ => Error::unwritable(Path::new("standard output"), error),
            });
        };
        write_file(path, write)
    }
}

/// Fails before any work is done if `path` is an input, or lies in a folder that does not exist.
pub(crate) fn refuse_to_overwrite(path: &Path, inputs: &[&Path]) -> Result<()> {
    folder_of(path).metadata().map_err(|error| Error::unwritable(path, error))?;
    match path.canonicalize() {
        Ok(real) if inputs.iter().any(|input| input.canonicalize().is_ok_and(|input| input == real)) => Err(
            Error::file(path, "it is an input of this command, and would be overwritten", "Give --out another name"),
        ),
        _ => Ok(()),
    }
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Writes beside `path` and renames, so that a failure or a kill leaves what was there.
pub(crate) fn write_file(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    Staged::write(path, write)?.publish()
}

/// A whole file that does not have its name yet. Dropping it removes it.
pub(crate) struct Staged {
    file: tempfile::NamedTempFile,
    path: PathBuf,
}

impl Staged {
    pub fn write(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<Staged> {
        let attempt = || {
            // Created like any file, and not with the private mode of a temporary one.
            let create = |path: &Path| std::fs::File::create_new(path);
            let mut file = tempfile::Builder::new().prefix(".skumatch-").make_in(folder_of(path), create)?;
            if let Ok(replaced) = path.metadata() {
                file.as_file().set_permissions(replaced.permissions())?;
            }
            let mut out = BufWriter::with_capacity(1 << 16, file.as_file_mut());
            write(&mut out)?;
            out.into_inner().map_err(io::IntoInnerError::into_error)?;
            Ok(Staged { file, path: path.to_owned() })
        };
        attempt().map_err(|error: io::Error| Error::unwritable(path, error))
    }

    pub fn publish(self) -> Result<()> {
        self.file.persist(&self.path).map(drop).map_err(|failure| Error::unwritable(&self.path, failure.error))
    }
}
