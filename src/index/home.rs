//! The index's folder: a manifest that names the current build, and the builds beside it.

use super::checksum::Checksum;
use crate::{
    error::{Error, Result},
    product::title::analysis_version,
};
use serde::{Deserialize, Serialize};
use std::{
    fs::{self, File},
    io::{self, Write},
    path::{Path, PathBuf},
};

/// Raise it with any change to the terms or to the layout of the files.
const SCHEMA_VERSION: u32 = 4;
pub(super) const MANIFEST: &str = "skumatch-index.json";
const LOCK: &str = ".skumatch-index.lock";
const BUILD_PREFIX: &str = "skumatch-build-";

pub(super) const ENTRIES: &str = "entries.bin";
pub(super) const OFFSETS: &str = "offsets.bin";
pub(super) const SKETCHES: &str = "sketches.bin";
pub(super) const IDS: &str = "ids.bin";
pub(super) const SPELLINGS: &str = "spellings.bin";
pub(super) const TELLING: &str = "telling.bin";
pub(super) const TEXT: &str = "text";
/// Ends the names of the tables of keys, and of the filters.
pub(super) const TABLE_SUFFIX: &str = ".skumatch-table";

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Manifest {
    pub version: String,
    /// The folder of the current build.
    pub build: String,
    pub items: usize,
    /// Names the catalog that it was built from.
    pub fingerprint: String,
    /// Where that catalog is and how it was read, in the words of whoever built the index.
    pub origin: String,
    pub checksums: Vec<Checksum>,
}

pub(super) fn version() -> String {
    format!("{SCHEMA_VERSION}.{}", analysis_version())
}

impl Manifest {
    /// `None` where there is no index. One that cannot be understood has no version.
    pub fn read(home: &Path) -> Result<Option<Manifest>> {
        match fs::read(home.join(MANIFEST)) {
            Ok(bytes) => Ok(Some(serde_json::from_slice(&bytes).unwrap_or_default())),
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
            Err(error) => Err(Error::unreadable(home, error)),
        }
    }
}

/// The right to write a build. Only one process has it at a time.
pub(super) struct Builder {
    home: PathBuf,
    _lock: File,
}

impl Builder {
    pub fn wait_for_turn(home: &Path) -> io::Result<Builder> {
        fs::create_dir_all(home)?;
        let lock = File::options().create(true).append(true).open(home.join(LOCK))?;
        lock.lock()?;
        let builder = Builder { home: home.to_owned(), _lock: lock };
        builder.sweep();
        Ok(builder)
    }

    pub fn new_build(&self) -> io::Result<String> {
        let build =
            format!("{BUILD_PREFIX}{:016x}", getrandom::u64().map_err(|error| io::Error::other(error.to_string()))?);
        fs::create_dir(self.home.join(&build))?;
        Ok(build)
    }

    /// Makes a finished build the current one, in one rename.
    pub fn publish(&self, manifest: &Manifest) -> io::Result<()> {
        let staged = self.home.join(&manifest.build).join(MANIFEST);
        let mut file = File::create(&staged)?;
        file.write_all(&serde_json::to_vec_pretty(manifest)?)?;
        file.sync_all()?;
        fs::rename(staged, self.home.join(MANIFEST))
    }

    /// Removes the builds that are not current: replaced ones, and those that a kill left half done.
    fn sweep(&self) {
        let Ok(current) = Manifest::read(&self.home) else { return };
        for entry in fs::read_dir(&self.home).into_iter().flatten().flatten() {
            let name = entry.file_name().to_string_lossy().into_owned();
            let is_build = name.strip_prefix(BUILD_PREFIX).is_some_and(|id| is_hex(id, 16));
            if is_build && current.as_ref().is_none_or(|current| current.build != name) {
                remove_own_files(&entry);
            }
        }
    }
}

impl Drop for Builder {
    fn drop(&mut self) {
        self.sweep();
    }
}

fn is_hex(text: &str, length: usize) -> bool {
    text.len() == length && text.bytes().all(|byte| byte.is_ascii_hexdigit())
}

/// Deletes only what a build writes. A file that cannot go yet, as on Windows while it is read, goes next time.
fn remove_own_files(entry: &fs::DirEntry) {
    let name = entry.file_name().to_string_lossy().into_owned();
    let is_ours = [ENTRIES, OFFSETS, SKETCHES, IDS, TELLING, SPELLINGS, MANIFEST, "meta.json", ".managed.json"]
        .contains(&name.as_str())
        || name.ends_with(TABLE_SUFFIX)
        || name.starts_with(".tantivy-")
        || (name.starts_with(".tmp") && name.len() == 10)
        || name.split_once('.').is_some_and(|(segment, _)| is_hex(segment, 32));
    // Builds of earlier versions have a folder for their keys.
    let is_our_folder = name.starts_with(BUILD_PREFIX) || name == TEXT || name == "keys";
    if is_our_folder && entry.file_type().is_ok_and(|kind| kind.is_dir()) {
        fs::read_dir(entry.path()).into_iter().flatten().flatten().for_each(|inner| remove_own_files(&inner));
        fs::remove_dir(entry.path()).ok();
    } else if is_ours {
        fs::remove_file(entry.path()).ok();
    }
}
