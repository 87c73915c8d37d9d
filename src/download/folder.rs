//! The folder of one address: each file lies under the hash of its content, and has the server's date.

use super::file::{Download, Seen};
use crate::{
    error::{Error, Result},
    output::{wait_for_lock, write_file},
};
use std::{
    fs::{self, File},
    io,
    path::{Path, PathBuf},
    time::{Duration, SystemTime},
};

/// Names that start with a dot are hidden from the pattern that finds the deliveries.
const SEEN: &str = ".seen.json";
const UNREAD: &str = ".unread";
const LOCK: &str = ".lock";
const LONGEST_NAME: usize = 100;
/// Files of changes pile up. By then, a run has long recorded them.
const KEPT_FOR: Duration = Duration::from_secs(180 * 86_400);

pub(crate) struct Folder {
    path: PathBuf,
    /// The places of the files that have come since it was opened.
    arrived: Vec<PathBuf>,
    _lock: File,
}

impl Folder {
    /// Waits while another process downloads to it.
    pub fn open(path: PathBuf) -> Result<Folder> {
        fs::create_dir_all(&path).map_err(|error| Error::unwritable(&path, error))?;
        let lock = wait_for_lock(&path.join(LOCK))?;
        Ok(Folder { path, arrived: Vec::new(), _lock: lock })
    }

    pub fn seen(&self) -> Seen {
        let has_files = self.places().any(|place| place.read_dir().is_ok_and(|mut files| files.next().is_some()));
        let json = if has_files { fs::read(self.path.join(SEEN)).unwrap_or_default() } else { Vec::new() };
        serde_json::from_slice(&json).unwrap_or_default()
    }

    /// Writes a file where it is no delivery yet. If it cannot be read, it stays there to be looked at.
    pub fn stage(&self, file: &Download) -> Result<PathBuf> {
        let (folder, name) = (self.path.join(UNREAD), safe_name(&file.name));
        self.unstage();
        fs::create_dir_all(&folder).map_err(|error| Error::unwritable(&folder, error))?;
        write_file(&folder.join(&name), |out| out.write_all(&file.bytes)).map(|()| folder.join(name))
    }

    pub fn unstage(&self) {
        fs::remove_dir_all(self.path.join(UNREAD)).ok();
    }

    /// Makes the staged file a delivery. Returns its path, unless it was here already with the same date.
    pub fn keep(&mut self, file: &Download) -> Result<Option<PathBuf>> {
        let place = self.path.join(format!("{:016x}", xxhash_rust::xxh3::xxh3_64(&file.bytes)));
        let name = safe_name(&file.name);
        let (staged, path) = (self.path.join(UNREAD).join(&name), place.join(name));
        let known = path.metadata().and_then(|known| known.modified()).ok();
        // Without a date from the server, the same bytes keep their age.
        let modified = file.modified.and_then(|date| date.try_into().ok()).or(known).unwrap_or_else(SystemTime::now);
        let publish = || -> io::Result<()> {
            File::options().write(true).open(&staged)?.set_modified(modified)?;
            fs::create_dir_all(&place)?;
            fs::rename(&staged, &path)
        };
        publish().map_err(|error| Error::unwritable(&path, error))?;
        self.unstage();
        self.arrived.push(place);
        Ok(if known == Some(modified) { None } else { Some(path) })
    }

    /// Notes what was seen, and removes the files that no longer count: all earlier ones, if a whole one has come.
    pub fn close(self, seen: &Seen, has_whole_file: bool) -> Result<()> {
        let age = |place: &Path| place.metadata().ok()?.modified().ok()?.elapsed().ok();
        for place in self.places().filter(|place| !self.arrived.is_empty() && !self.arrived.contains(place)) {
            if has_whole_file || age(&place) > Some(KEPT_FOR) {
                fs::remove_dir_all(&place).map_err(|error| Error::unwritable(&place, error))?;
            }
        }
        write_file(&self.path.join(SEEN), |out| Ok(serde_json::to_writer(out, seen)?))
    }

    fn places(&self) -> impl Iterator<Item = PathBuf> + use<> {
        let entries = self.path.read_dir().into_iter().flatten().flatten();
        let shown = entries.filter(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."));
        shown.map(|entry| entry.path()).filter(|path| path.is_dir())
    }
}

/// The end of a server's name for a file, as one that any system takes and that is not hidden.
fn safe_name(name: &str) -> String {
    let plain = |c: char| if c.is_alphanumeric() || "-_. ".contains(c) { c } else { '_' };
    let end = &name[name.ceil_char_boundary(name.len().saturating_sub(LONGEST_NAME))..];
    let name: String = end.chars().map(plain).collect();
    match name.trim_matches(['.', ' ']) {
        "" => "list".to_owned(),
        name => name.to_owned(),
    }
}
