//! Writing the settings file.

use super::Project;
use crate::{
    config::{Config, Edit, edited, fault_in, first_text},
    error::{Error, Result},
    output::{folder_of, write_file},
};
use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

impl Project {
    /// Writes a commented settings file, filled in from the index and the store if they exist. Returns its path.
    pub fn init(&self) -> Result<PathBuf> {
        let path = &self.config.path;
        if path.exists() {
            return Err(Error::file(path, "it exists already", "Edit it, or delete it first"));
        }
        let files: Vec<String> = self.catalog_origin().files.iter().map(|file| self.as_setting(file)).collect();
        let mut edits = match &files[..] {
            [] => Vec::new(),
            [file] => vec![Edit::set(&["shop", "catalog"], file)],
            _ => vec![Edit::set(&["shop", "catalog"], files.iter().collect::<toml_edit::Array>())],
        };
        if let Some(store) = self.store_if_there()? {
            for supplier in store.suppliers()? {
                let newest = store.recent_deliveries(supplier.id)?.into_iter().next();
                let file = newest.map(|newest| newest.state.path.unwrap_or(newest.state.file.into()));
                edits
                    .extend(file.map(|file| Edit::set(&["suppliers", &supplier.name, "list"], self.as_setting(&file))));
            }
        }
        let text = edited(first_text(), &edits)?;
        write_file(path, |out| out.write_all(text.as_bytes())).map(|()| path.clone())
    }

    /// A file's path as the settings would name it.
    pub(crate) fn as_setting(&self, file: &Path) -> String {
        let [folder, whole] =
            [folder_of(&self.config.path), file].map(|path| path.canonicalize().unwrap_or(path.to_owned()));
        glob::Pattern::escape(&whole.strip_prefix(folder).unwrap_or(&whole).to_string_lossy())
    }

    /// This project with its settings as their file has them now.
    pub(crate) fn with_current_settings(&self) -> Result<Project> {
        Ok(Project { config: Arc::new(Config::read(&self.config.path)?), ..self.clone() })
    }

    /// What these edits would make wrong, with the path of the key or the table that it is about.
    pub(crate) fn fault_after(&self, edits: &[Edit]) -> Result<Option<(Vec<String>, String)>> {
        Ok(fault_in(&edited(&self.config.text, edits)?))
    }

    /// The settings as these edits would leave them.
    pub(crate) fn try_settings(&self, edits: &[Edit]) -> Result<Config> {
        Config::parse(&self.config.path, edited(&self.config.text, edits)?)
    }

    /// Changes the settings file, unless that would make it wrong. Its comments stay.
    pub(crate) fn edit_settings(&self, edits: &[Edit]) -> Result<Project> {
        let config = self.try_settings(edits)?;
        write_file(&config.path, |out| out.write_all(config.text.as_bytes()))?;
        Ok(Project { config: Arc::new(config), ..self.clone() })
    }
}
