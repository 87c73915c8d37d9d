//! Files that arrive without a place of their own, as those from a browser do. Each upload is a folder.

use super::{Project, file_name};
use crate::{
    config::modified,
    error::{Error, Fix, Result},
    input::{ReadOptions, Source},
    output::write_file,
    store::{Fact, Store},
};
use jiff::{SignedDuration, Timestamp};
use std::{
    path::{Path, PathBuf},
    time::SystemTime,
};

/// The dialect of Shopify's inventory export.
pub(super) const INVENTORY: &str = "shopify-inventory";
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

    /// Whether `files` were uploaded, and the settings name none that are newer.
    pub(super) fn is_newer_upload(&self, files: &[PathBuf], named: &Result<Vec<PathBuf>>) -> bool {
        let is_upload = |file: &PathBuf| {
            let folder = file.parent().and_then(|folder| self.upload_folder(folder.file_name()?.to_str()?));
            folder.is_some_and(|folder| folder.is_dir()) && file.is_file()
        };
        let newest = |files: &[PathBuf]| files.iter().map(|file| modified(file)).max();
        files.iter().all(is_upload) && newest(files) >= named.as_deref().ok().and_then(newest)
    }

    fn require_newer(&self, files: &[PathBuf], named: Result<Vec<PathBuf>>) -> Result<()> {
        match &named {
            Ok(newer) if !self.is_newer_upload(files, &named) => {
                let cause = format!("the settings name a newer export, {}", file_name(newer));
                Err(Error::refused(cause, "Export the shop again, or remove that file"))
            }
            _ => Ok(()),
        }
    }

    /// Makes an upload the catalog, until the settings name a newer export.
    pub(crate) fn use_uploaded_catalog(&self, files: &[PathBuf], options: &ReadOptions, replace: bool) -> Result<()> {
        self.require_newer(files, self.named_catalog())?;
        self.index_catalog(files, options, replace).map(drop)
    }

    /// The same for Shopify's inventory export.
    pub(crate) fn use_uploaded_inventory(&self, file: &Path) -> Result<()> {
        Project::read_inventory(file)?;
        self.require_newer(&[file.to_owned()], self.named_inventory())?;
        let relative = file.strip_prefix(self.config.folder()).unwrap_or(file);
        Store::open_or_create(&self.store_file)?.set_fact(Fact::Inventory, &relative)
    }

    pub(crate) fn read_inventory(file: &Path) -> Result<Source> {
        let source = Source::open(file, &ReadOptions::default())?;
        if source.dialect() != Some(INVENTORY) {
            return Err(Error::file(
                file,
                "it is not Shopify's inventory export",
                "Export it under Products, Inventory",
            ));
        }
        Ok(source)
    }

    fn named_inventory(&self) -> Result<Vec<PathBuf>> {
        self.config.shop.inventory.iter().map(|pattern| pattern.newest(self.config.folder())).collect()
    }

    /// The newer of the inventory export that was uploaded and the one that the settings name.
    pub(crate) fn inventory_file(&self) -> Result<PathBuf> {
        let uploaded: Option<PathBuf> =
            self.store_if_there()?.map(|store| store.fact(Fact::Inventory)).transpose()?.flatten();
        let named = self.named_inventory();
        match uploaded.map(|file| [self.config.folder().join(file)]) {
            Some([file]) if self.is_newer_upload(std::slice::from_ref(&file), &named) => Ok(file),
            _ => named?.pop().ok_or_else(|| {
                let cause = "to update Shopify's stock, [shop] must name its inventory export";
                Error::file(&self.config.path, cause, Fix::WriteSettings)
            }),
        }
    }

    fn remove_old_uploads(&self) {
        let mut kept = self.kept_files(&[]);
        kept.extend(self.inventory_file());
        // A file in doubt may have to be read again.
        let names = self.supplier_names().unwrap_or_default();
        kept.extend(names.iter().filter_map(|name| self.recent_files(name).ok()?.into_iter().next()?.path));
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

pub(super) fn no_such_upload() -> Error {
    Error::refused("this file is no longer here", "Add it again")
}
