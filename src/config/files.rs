//! The files that the settings name.

use crate::error::{Error, Result};
use jiff::Timestamp;
use serde::{Deserialize, Deserializer};
use std::path::{Path, PathBuf};

/// A path in which `*`, `?` and `[...]` stand for what changes from file to file.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[serde(try_from = "String")]
pub(crate) struct Pattern(pub String);

impl TryFrom<String> for Pattern {
    type Error = glob::PatternError;

    fn try_from(text: String) -> Result<Pattern, glob::PatternError> {
        glob::Pattern::new(&text).map(|_| Pattern(text))
    }
}

impl Pattern {
    /// The files that fit, from the one that was modified first.
    pub fn files(&self, folder: &Path) -> Vec<PathBuf> {
        if folder.join(&self.0).is_file() {
            return vec![folder.join(&self.0)];
        }
        let pattern = Path::new(&glob::Pattern::escape(&folder.to_string_lossy())).join(&self.0);
        let options =
            glob::MatchOptions { case_sensitive: false, require_literal_leading_dot: true, ..Default::default() };
        let found = glob::glob_with(&pattern.to_string_lossy(), options).into_iter().flatten().flatten();
        // Excel keeps a file of this name beside a workbook that is open.
        let is_lock = |path: &PathBuf| path.file_name().is_some_and(|name| name.to_string_lossy().starts_with("~$"));
        let mut files: Vec<PathBuf> = found.filter(|path| path.is_file() && !is_lock(path)).collect();
        files.sort_by_cached_key(|path| (modified(path), path.clone()));
        files
    }

    /// The file that fits and was modified last.
    pub fn newest(&self, folder: &Path) -> Result<PathBuf> {
        self.files(folder).pop().ok_or_else(|| {
            Error::file(&folder.join(&self.0), "no file has such a name", "Put it there, or correct the settings")
        })
    }
}

/// When a file was last modified. What has no such time, as a pipe has none, is from now.
pub(crate) fn modified(path: &Path) -> Timestamp {
    let time = path
        .metadata()
        .ok()
        .filter(|metadata| metadata.is_file() || metadata.is_dir())
        .and_then(|metadata| metadata.modified().ok());
    time.and_then(|time| time.try_into().ok()).unwrap_or_else(Timestamp::now)
}

pub(super) fn one_or_more<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<Pattern>, D::Error> {
    #[derive(Deserialize)]
    #[serde(untagged, expecting = "write a file's name in quotes, or a list of them")]
    enum Patterns {
        One(Pattern),
        More(Vec<Pattern>),
    }
    Ok(match Patterns::deserialize(deserializer)? {
        Patterns::One(pattern) => vec![pattern],
        Patterns::More(patterns) => patterns,
    })
}
