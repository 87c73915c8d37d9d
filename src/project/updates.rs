//! Updates on disk, and a person's word on what became of them.

use super::{Project, plans::shop_state, uploads::entries};
use crate::{
    error::{Error, Result},
    output::{Format, folder_of, wait_for_lock},
    shop::{Access, ShopReading},
    store::{Fact, Store},
    supplier::Summary,
    update::{OutputFolder, Plan, Pushed, ShopState, is_update_file},
};
use jiff::Timestamp;
use std::{
    fs::File,
    path::{Path, PathBuf},
};

/// Where an update goes.
#[derive(Clone, Debug)]
pub struct UpdateOptions {
    /// Its folder. Without one, it gets a dated folder under `updates`.
    pub folder: Option<PathBuf>,
    /// The format of its plan.
    pub plan_format: Format,
}

impl Default for UpdateOptions {
    fn default() -> UpdateOptions {
        UpdateOptions { folder: None, plan_format: Format::Csv }
    }
}

/// An update that is on disk.
#[non_exhaustive]
pub struct Update {
    /// What it does.
    pub plan: Plan,
    /// Its folder.
    pub folder: PathBuf,
    /// The names of the files to import. Each has a rollback beside it. A connected shop needs none.
    pub files: Vec<String>,
    /// The folder had just this update already, so nothing was written.
    pub is_repeat: bool,
    /// Where an earlier run's files in the folder were moved to.
    pub moved_to: Option<PathBuf>,
}

/// What a week's run did.
#[non_exhaustive]
pub struct Week {
    /// Where each supplier stands.
    pub suppliers: Vec<Summary>,
    /// The suppliers whose newest files could not be recorded. Their chosen offers are held.
    pub failures: Vec<(String, Error)>,
    /// The update.
    pub update: Update,
    /// What came of writing it to a connected shop, if that was asked for.
    pub pushed: Option<Pushed>,
}

impl Week {
    /// Whether anything waits for a person. A pending update does not, nor a hold that a sale or a pin explains.
    pub fn waits(&self) -> bool {
        let waits = |summary: &Summary| summary.waiting > 0 || !summary.doubts.is_empty();
        self.update.plan.figures().waiting > 0 || self.suppliers.iter().any(waits)
    }
}

impl Project {
    /// Notes that the last update is in the shop. Returns the number of its items, which is 0 if none is pending.
    pub fn note_imported(&self) -> Result<usize> {
        self.change_state(|state| state.note_imported(Timestamp::now()))
    }

    /// Notes that no update since the shop's export is in the shop, and returns their number.
    pub fn note_not_imported(&self) -> Result<usize> {
        self.change_state(ShopState::note_not_imported)
    }

    fn change_state<T>(&self, change: impl FnOnce(&mut ShopState) -> T) -> Result<T> {
        let (store, _turn) = (self.store()?, self.wait_for_turn()?);
        let mut state = shop_state(&store)?;
        let outcome = change(&mut state);
        store.set_fact(Fact::LastUpdate, &state).map(|()| outcome)
    }

    /// The names of the dated folders that hold updates, the newest first.
    pub(crate) fn past_updates(&self) -> Vec<String> {
        let folders = entries(&self.updates_folder()).filter(|folder| folder.is_dir());
        let mut names: Vec<String> =
            folders.filter_map(|folder| Some(folder.file_name()?.to_str()?.to_owned())).collect();
        names.sort_by(|a, b| b.cmp(a));
        names
    }

    /// The files of one of the [`Project::past_updates`].
    pub(crate) fn update_files(&self, name: &str) -> Result<Vec<PathBuf>> {
        if !self.past_updates().iter().any(|known| known == name) {
            return Err(Error::refused("there is no such update", "Choose one of those that were made"));
        }
        let mut files: Vec<PathBuf> = entries(&self.updates_folder().join(name)).collect();
        files.retain(|file| file.file_name().and_then(|name| name.to_str()).is_some_and(is_update_file));
        files.sort();
        Ok(files)
    }

    fn updates_folder(&self) -> PathBuf {
        self.config.folder().join("updates")
    }

    /// Two runs at once would each take the other's update for the last.
    pub(super) fn wait_for_turn(&self) -> Result<File> {
        wait_for_lock(&self.store_file.with_added_extension("lock"))
    }

    pub(super) fn write_update(
        &self,
        store: &Store,
        plan: Plan,
        reading: &ShopReading,
        options: &UpdateOptions,
    ) -> Result<Update> {
        options.plan_format.check_room(plan.lines().len())?;
        let files = match &reading.0 {
            Access::Files(export) => export.files(&plan.shop, &|item| plan.changes_of(item)),
            Access::Api(_) => Ok(Vec::new()),
        };
        let files = files.map_err(|error| Error::unwritable("the update".as_ref(), error))?;
        let (updates, now, mut state) = (self.updates_folder(), Timestamp::now(), plan.state_after());
        let output = OutputFolder { updates: &updates, kept: &self.kept_files(&[]) };
        let repeated = self.folder_of_repeat(&state, &plan, options);
        let repeated = repeated.filter(|folder| OutputFolder::holds(folder, &files, options.plan_format));
        let is_repeat = repeated.is_some();
        let folder = repeated.or(options.folder.clone()).unwrap_or_else(|| output.dated(now));
        let whole_path = absolute(&folder)?;
        let mut note = |archive: Option<&Path>| {
            if let Some(archive) = archive {
                state.note_moved(&whole_path, &absolute(archive)?);
            }
            if !files.is_empty() {
                plan.note_in(&mut state, now, &whole_path, None);
            }
            (state.folder, state.fingerprint) = (whole_path.clone(), plan.fingerprint().to_owned());
            store.set_fact(Fact::LastUpdate, &state)
        };
        // Noted before the files can be imported: an update that is pending and never was does no harm.
        let moved_to = match is_repeat {
            true => note(None).map(|()| None)?,
            false => output.write(&folder, &plan, &files, options.plan_format, note)?,
        };
        let files = files.into_iter().filter(|file| !file.is_rollback).map(|file| file.name).collect();
        Ok(Update { plan, folder, files, is_repeat, moved_to })
    }

    /// The folder of the last plan, if this one is the same and would go there too.
    fn folder_of_repeat(&self, last: &ShopState, plan: &Plan, options: &UpdateOptions) -> Option<PathBuf> {
        let is_same = |a: &Path, b: &Path| same_file::is_same_file(a, b).unwrap_or(false);
        match &options.folder {
            _ if last.fingerprint != plan.fingerprint() => None,
            Some(folder) => is_same(folder, &last.folder).then(|| folder.clone()),
            None => is_same(folder_of(&last.folder), &self.updates_folder()).then(|| last.folder.clone()),
        }
    }
}

pub(super) fn absolute(folder: &Path) -> Result<PathBuf> {
    std::path::absolute(folder).map_err(|error| Error::unwritable(folder, error))
}
