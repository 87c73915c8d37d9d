//! A file that was downloaded, and what is remembered so that it is not downloaded twice.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

pub(crate) struct Download {
    pub name: String,
    pub bytes: Vec<u8>,
    /// As the server says.
    pub modified: Option<Timestamp>,
    /// The server calls it a web page. Some say that of any file.
    pub is_called_page: bool,
}

/// Whether the files before this one count too, as they do before a file of changes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Wanted {
    NoMore,
    EarlierFiles,
    /// Each file that is new, wherever it stands among those that were seen.
    All,
}

/// What an address offered when it was last asked.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Seen {
    pub(super) etag: Option<String>,
    pub(super) last_modified: Option<String>,
    pub(super) files: Vec<Entry>,
}

/// A file on a server. The newer is the greater.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) struct Entry {
    pub modified: Option<Timestamp>,
    pub name: String,
    pub size: Option<u64>,
}
