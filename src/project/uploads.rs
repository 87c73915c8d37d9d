//! Files that arrive without a place of their own, as those from a browser do. Each upload is a folder.

use super::Project;
use crate::{
    config::modified,
    error::{Error, Result},
    output::write_file,
};
use jiff::{SignedDuration, Timestamp};
use std::{
    path::{Path, PathBuf},
    time::SystemTime,
};

const PREFIX: &str = "upload-";
/// An upload that the project does not use is removed after this long.
const KEPT_FOR: SignedDuration = SignedDuration::from_hours(24);

impl Project {
    fn upload_folder(&self, upload: &str) -> Option<PathBuf> {
        let is_ours = upload
            .strip_prefix(PREFIX)
            .is_some_and(|id| id.len() == 16 && id.bytes().all(|byte| byte.is_ascii_hexdigit()));
        is_ours.then(|| self.config.folder().join("uploads").join(upload))
    }

    /// Adds a file to an upload, or else to a new one, and returns the upload's name. The file keeps its `date`.
    pub(crate) fn keep_upload(
        &self,
        upload: Option<&str>,
        name: &str,
        content: &[u8],
        date: Option<SystemTime>,
    ) -> Result<String> {
        self.remove_old_uploads();
        let fresh = || format!("{PREFIX}{:016x}", getrandom::u64().unwrap_or(Timestamp::now().as_nanosecond() as u64));
        let upload = upload.map_or_else(fresh, str::to_owned);
        let folder = self.upload_folder(&upload).ok_or_else(no_such_upload)?;
        let name = name.replace(|c: char| c.is_control() || r#"/\:*?"<>|"#.contains(c), "_");
        let path = folder.join(Some(name.trim_start_matches('.')).filter(|name| !name.is_empty()).unwrap_or("file"));
        std::fs::create_dir_all(&folder).map_err(|error| Error::unwritable(&folder, error))?;
        write_file(&path, |out| out.write_all(content))?;
        let date = date.map_or(SystemTime::now(), |date| date.min(SystemTime::now()));
        let dated = std::fs::File::options().write(true).open(&path).and_then(|file| file.set_modified(date));
        dated.map(|()| upload).map_err(|error| Error::unwritable(&path, error))
    }

    /// An upload's files, of which there is at least one.
    pub(crate) fn upload_files(&self, upload: &str) -> Result<Vec<PathBuf>> {
        let mut files: Vec<PathBuf> = self.upload_folder(upload).iter().flat_map(|folder| entries(folder)).collect();
        files.sort();
        if files.is_empty() { Err(no_such_upload()) } else { Ok(files) }
    }

    fn remove_old_uploads(&self) {
        let kept = self.kept_files(&[]);
        for folder in entries(&self.config.folder().join("uploads")) {
            let is_ours = folder.file_name().and_then(|name| self.upload_folder(name.to_str()?)).is_some();
            let is_used = kept
                .iter()
                .filter_map(|file| file.parent())
                .any(|used| same_file::is_same_file(used, &folder).unwrap_or(false));
            if is_ours && !is_used && Timestamp::now().duration_since(modified(&folder)) > KEPT_FOR {
                std::fs::remove_dir_all(folder).ok();
            }
        }
    }
}

/// What a folder holds, without what is hidden.
pub(super) fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let entries = folder.read_dir().into_iter().flatten().flatten();
    entries.filter(|entry| !entry.file_name().to_string_lossy().starts_with('.')).map(|entry| entry.path())
}

fn no_such_upload() -> Error {
    Error::refused("this file is no longer here", "Add it again")
}
