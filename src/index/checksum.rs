//! Shows whether a build's files are still what was written.

use serde::{Deserialize, Serialize};
use std::{
    fs::{File, Metadata},
    io::{self, BufReader},
    path::{Path, PathBuf},
};
use xxhash_rust::xxh3::Xxh3;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Checksum {
    /// Relative to the build.
    file: PathBuf,
    /// While the size and the time of the last change are these, the file need not be read.
    stat: (u64, i64, i64),
    hash: u64,
}

impl Checksum {
    /// Of every file in the build's folder `within`.
    pub fn of_folder(build: &Path, within: &Path) -> io::Result<Vec<Checksum>> {
        let mut checksums = Vec::new();
        for entry in build.join(within).read_dir()? {
            let entry = entry?;
            let (file, metadata) = (within.join(entry.file_name()), entry.metadata()?);
            if metadata.is_dir() {
                checksums.extend(Checksum::of_folder(build, &file)?);
            } else if metadata.len() > 0 {
                checksums.push(Checksum { hash: hash(&entry.path())?, stat: stat(&metadata), file });
            }
        }
        Ok(checksums)
    }

    pub fn verify(&self, build: &Path) -> io::Result<()> {
        let path = build.join(&self.file);
        if stat(&path.metadata()?) == self.stat || hash(&path)? == self.hash {
            return Ok(());
        }
        Err(io::Error::other(format!("{} has changed", self.file.display())))
    }
}

fn hash(path: &Path) -> io::Result<u64> {
    let mut hasher = Xxh3::new();
    io::copy(&mut BufReader::with_capacity(1 << 18, File::open(path)?), &mut hasher)?;
    Ok(hasher.digest())
}

#[cfg(unix)]
fn stat(metadata: &Metadata) -> (u64, i64, i64) {
    use std::os::unix::fs::MetadataExt;
    (metadata.len(), metadata.ctime(), metadata.ctime_nsec())
}

#[cfg(not(unix))]
fn stat(metadata: &Metadata) -> (u64, i64, i64) {
    let time = metadata.modified().ok().and_then(|time| jiff::Timestamp::try_from(time).ok()).unwrap_or_default();
    (metadata.len(), time.as_second(), time.subsec_nanosecond().into())
}
