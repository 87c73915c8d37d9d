//! What can go wrong, said so that a person can put it right.

use std::{
    fmt::Display,
    path::{Path, PathBuf},
};

/// The result of anything in this crate that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// A failure, with its place, its cause and its fix.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A file cannot be used as it is.
    #[error("{}: {cause}. {fix}", place(.path, *.row))]
    File {
        /// The file or folder.
        path: PathBuf,
        /// The row at fault, if one is.
        row: Option<u32>,
        /// What is wrong.
        cause: String,
        /// What to do about it.
        fix: Fix,
    },
    /// A request was not carried out, and nothing changed.
    #[error("{cause}. {fix}")]
    Refused {
        /// Why not.
        cause: String,
        /// What to do instead.
        fix: Fix,
    },
    /// The store of decisions could not be read or written. The change in hand was rolled back.
    #[error("the store failed: {cause}. Nothing was changed; {}", store_advice(*.is_damaged))]
    Store {
        /// In the database's words.
        cause: String,
        /// Whether the file is corrupt, and not just out of reach.
        is_damaged: bool,
    },
    /// Standard output was closed by its reader, as `head` does.
    #[error("the output was closed")]
    OutputClosed,
}

fn store_advice(is_damaged: bool) -> &'static str {
    if is_damaged {
        "it is damaged, so restore it from a backup"
    } else {
        "check that its file is writable and its disk is not full"
    }
}

fn place(path: &Path, row: Option<u32>) -> String {
    format!("{}{}", path.display(), row.map(|row| format!(", row {row}")).unwrap_or_default())
}

/// What a person can do about a failure or a warning. It displays without naming a flag or a button, so that each
/// interface can put its own in.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Fix {
    /// Something that is done the same way in every interface.
    #[error("{0}")]
    Do(String),
    /// Say which column holds a field.
    #[error("Choose the column that holds the {field}")]
    NameColumn {
        /// The field.
        field: String,
        /// A header that may be the one.
        header: Option<String>,
    },
    /// Say which of these sheets to read.
    #[error("Choose one of the sheets {}", .0.join(", "))]
    ChooseSheet(Vec<String>),
    /// Say which encoding the text has. It may be this one.
    #[error("Save it as XLSX, or name its encoding, such as {0}")]
    ChooseEncoding(&'static str),
    /// Say whether the decimal mark is a point or a comma.
    #[error("Choose the decimal mark")]
    ChooseDecimalMark,
    /// Give the project its catalog.
    #[error("Index the shop's catalog; no decision is lost by that")]
    IndexCatalog,
    /// Say that a much smaller catalog is the right one.
    #[error("Export the whole catalog, or confirm that they are really gone")]
    ReplaceCatalog,
    /// Say that a much changed list is the right one.
    #[error("Nothing was recorded. Check the file, or confirm that it is right")]
    ForceList,
    /// Say that this supplier's newest files are right.
    #[error("If that is right, trust {0}'s files; otherwise take the file back")]
    Trust(String),
    /// Say which column holds a field, or that the supplier's newest files are right.
    #[error("Choose the column that holds the {field}, such as {}, or trust {supplier}'s files", excerpt(.header))]
    NameColumnOrTrust {
        /// The supplier.
        supplier: String,
        /// The field.
        field: Box<str>,
        /// A header that may be the one.
        header: String,
    },
    /// Leave out the rows whose costs do not apply, or let this supplier's cheapest count.
    #[error("Ignore the rows that do not apply to you, or trust {0}'s files to take the cheapest")]
    IgnoreRowsOrTrust(String),
    /// Give this supplier its settings again, or retire it.
    #[error("Give {0} its settings again, or retire it")]
    RestoreOrRetire(String),
    /// Record a list. These suppliers have one.
    #[error("Choose a supplier that is recorded, or add this one with its first list")]
    AddSupplier(Vec<String>),
    /// Look the item up.
    #[error("Search the catalog for it")]
    SearchCatalog,
    /// Look the batch up.
    #[error("The history shows what is in force")]
    SeeHistory,
    /// Write to another file.
    #[error("Choose another name for the output")]
    OtherOutput,
    /// Store the decisions that were typed into a file, or write to another.
    #[error("Store them first, or choose another name for the output")]
    StoreDecisions,
    /// Point at the right store, or restore it.
    #[error("Check that it is the right file, or restore it from a backup")]
    CheckStore,
    /// Say that this is the key of a supplier's SFTP server.
    #[error("If {supplier} confirms it, write host_key = \"{fingerprint}\" in its settings")]
    TrustHostKey {
        /// The supplier.
        supplier: String,
        /// The key that the server showed.
        fingerprint: String,
    },
    /// Write the settings file.
    #[error("Fill in the settings")]
    WriteSettings,
}

impl<T: Into<String>> From<T> for Fix {
    fn from(text: T) -> Fix {
        Fix::Do(text.into())
    }
}

impl Error {
    /// The message, with the fix in an interface's own words.
    pub fn with_advice(&self, advice: impl Fn(&Fix) -> String) -> String {
        match self {
            Error::File { path, row, cause, fix } => format!("{}: {cause}. {}", place(path, *row), advice(fix)),
            Error::Refused { cause, fix } => format!("{cause}. {}", advice(fix)),
            other => other.to_string(),
        }
    }

    pub(crate) fn file(path: &Path, cause: impl Display, fix: impl Into<Fix>) -> Error {
        Problem::new(cause, fix).in_file(path)
    }

    pub(crate) fn refused(cause: impl Display, fix: impl Into<Fix>) -> Error {
        Error::Refused { cause: cause.to_string(), fix: fix.into() }
    }

    pub(crate) fn unreadable(path: &Path, cause: impl Display) -> Error {
        Error::file(path, format!("cannot be read: {cause}"), "Check the path and its permissions")
    }

    /// A failure to write to standard output. A reader that has seen enough is none.
    pub fn on_standard_output(error: std::io::Error) -> Error {
        match error.kind() {
            std::io::ErrorKind::BrokenPipe => Error::OutputClosed,
            _ => Error::unwritable(Path::new("standard output"), error),
        }
    }

    /// A failure to write `path`.
    pub fn unwritable(path: &Path, cause: impl Display) -> Error {
        Error::file(
            path,
            format!("cannot be written: {cause}"),
            "Check the folder, its permissions and the free disk space",
        )
    }
}

/// A fault in some content, found by code that does not know which file it came from.
#[derive(Debug)]
pub(crate) struct Problem {
    pub row: Option<u32>,
    pub cause: String,
    pub fix: Fix,
}

impl Problem {
    pub fn new(cause: impl Display, fix: impl Into<Fix>) -> Problem {
        Problem { row: None, cause: cause.to_string(), fix: fix.into() }
    }

    pub fn at(self, row: u32) -> Problem {
        Problem { row: Some(row), ..self }
    }

    pub fn in_file(self, path: &Path) -> Error {
        Error::File { path: path.to_owned(), row: self.row, cause: self.cause, fix: self.fix }
    }
}

/// The start of a user's text, short enough and plain enough to quote in a message.
pub(crate) fn excerpt(text: &str) -> String {
    const LONGEST: usize = 60;
    let start: String = text.chars().take(LONGEST).map(|c| if c.is_control() { ' ' } else { c }).collect();
    if text.chars().nth(LONGEST).is_some() { format!("\"{start}…\"") } else { format!("\"{start}\"") }
}
