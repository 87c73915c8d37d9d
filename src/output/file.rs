//! Writing a file so that it appears whole or not at all, and never in place of one that is needed.

use crate::error::{Error, Fix, Result};
use same_file::Handle;
use std::{
    fs::File,
    io::{self, BufWriter, Write},
    path::{Path, PathBuf},
};

const STAGING_PREFIX: &str = ".skumatch-";
const STAGING_LETTERS: usize = 6;

/// Fails before any work is done if `path` is one of `kept` by any name or link, or if its folder does not exist.
pub(crate) fn refuse_to_overwrite(path: &Path, kept: &[impl AsRef<Path>]) -> Result<()> {
    let folder = folder_of(path).canonicalize().map_err(|error| Error::unwritable(path, error))?;
    let handle = path.is_file().then(|| Handle::from_path(path).ok()).flatten();
    let is_same = |kept: &Path| {
        let theirs = match kept.to_str() {
            Some("-") => Handle::stdin().ok(),
            _ => kept.is_file().then(|| Handle::from_path(kept).ok()).flatten(),
        };
        // A store that is about to be created has a name, and no handle yet.
        let has_its_name =
            kept.file_name() == path.file_name() && folder_of(kept).canonicalize().is_ok_and(|theirs| theirs == folder);
        has_its_name || (handle.is_some() && handle == theirs)
    };
    match kept.iter().map(AsRef::as_ref).find(|kept| is_same(kept)) {
        Some(kept) => Err(Error::file(
            path,
            format!("it is an input ({}), and would be overwritten", kept.display()),
            Fix::OtherOutput,
        )),
        None => Ok(()),
    }
}

/// Waits until no other process holds this file, which is held until it is dropped.
pub(crate) fn wait_for_lock(path: &Path) -> Result<File> {
    let lock = File::options().create(true).append(true).open(path).and_then(|file| file.lock().map(|()| file));
    lock.map_err(|error| Error::unwritable(path, error))
}

pub(crate) fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Writes beside `path` and renames, so that a failure or a kill leaves what was there.
pub(crate) fn write_file(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    Staged::write(path, write)?.publish()
}

/// A whole file that does not have its name yet. Dropping it removes it.
pub(crate) struct Staged {
    file: tempfile::TempPath,
    path: PathBuf,
    /// Holds a shared lock, where the system can lock a folder.
    folder: Option<File>,
}

impl Staged {
    pub fn write(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<Staged> {
        let attempt = || {
            clear_staged(folder_of(path));
            let folder = File::open(folder_of(path)).ok().inspect(|folder| drop(folder.lock_shared()));
            // Created like any file, and not with the private mode of a temporary one.
            let mut file = tempfile::Builder::new()
                .prefix(STAGING_PREFIX)
                .rand_bytes(STAGING_LETTERS)
                .make_in(folder_of(path), |path| File::create_new(path))?;
            if let Ok(replaced) = path.metadata() {
                file.as_file().set_permissions(replaced.permissions())?;
            }
            let mut out = BufWriter::with_capacity(1 << 16, file.as_file_mut());
            write(&mut out)?;
            out.into_inner().map_err(io::IntoInnerError::into_error)?.sync_all()?;
            Ok(Staged { file: file.into_temp_path(), path: path.to_owned(), folder })
        };
        attempt().map_err(|error: io::Error| error.downcast().unwrap_or_else(|error| Error::unwritable(path, error)))
    }

    pub fn publish(self) -> Result<()> {
        self.file.persist(&self.path).map_err(|failure| Error::unwritable(&self.path, failure.error))?;
        // Some file systems cannot sync a folder, and the file itself is safe by now.
        self.folder.inspect(|folder| drop(folder.sync_all()));
        Ok(())
    }

    /// Gives the file its name, unless another has it by now.
    pub fn publish_if_absent(self) -> Result<()> {
        match self.file.persist_noclobber(&self.path) {
            Err(failure) if failure.error.kind() != io::ErrorKind::AlreadyExists => {
                Err(Error::unwritable(&self.path, failure.error))
            }
            _ => Ok(()),
        }
    }
}

/// Unless someone is staging here now, what is staged was left by a command that was killed.
pub(crate) fn clear_staged(folder: &Path) {
    let Some(_lock) = File::open(folder).ok().filter(|folder| folder.try_lock().is_ok()) else { return };
    for entry in folder.read_dir().into_iter().flatten().flatten() {
        let name = entry.file_name();
        let letters = name.to_str().and_then(|name| name.strip_prefix(STAGING_PREFIX)).unwrap_or_default();
        if letters.len() == STAGING_LETTERS && letters.bytes().all(|byte| byte.is_ascii_alphanumeric()) {
            std::fs::remove_file(entry.path()).ok();
        }
    }
}
