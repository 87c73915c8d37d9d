//! The shop's update, and the whole week that leads up to it.

use super::{Feed, ListOptions, Project, uploads::entries};
use crate::{
    error::{Error, Fix, Result},
    input::{ReadOptions, Source},
    output::{Format, folder_of},
    product::fold_name,
    shop::{ShopExport, ShopItems},
    store::{Fact, Store},
    supplier::{ItemRules, Summary, Supplier},
    update::{OutputFolder, Plan, ShopState, Supplies, is_update_file},
};
use jiff::Timestamp;
use std::{fs::File, path::PathBuf};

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
    /// The names of the files to import. Each has a rollback beside it.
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
    /// The suppliers whose newest files could not be recorded. Their items are left alone.
    pub failures: Vec<(String, Error)>,
    /// The update.
    pub update: Update,
}

impl Week {
    /// Whether anything waits for a person. A pending update does not, nor a hold that a sale or a pin explains.
    pub fn waits(&self) -> bool {
        self.update.plan.figures().waiting > 0 || self.suppliers.iter().any(|summary| summary.waiting > 0)
    }
}

impl Project {
    /// What an update would do, from what is recorded. Brings the index up to the shop's export first.
    pub fn plan(&self) -> Result<Plan> {
        let store = self.store()?;
        Ok(self.gather(&store, self.shop_export()?.items(), false)?.0)
    }

    /// Writes the shop's update, its rollback and its plan, from what is recorded.
    pub fn update(&self, options: &UpdateOptions) -> Result<Week> {
        self.week(false, options)
    }

    /// Indexes the catalog, records each supplier's newest files as the settings name them, and then updates.
    pub fn run(&self, options: &UpdateOptions) -> Result<Week> {
        if self.config.text.is_empty() {
            return Err(Error::file(&self.config.path, "there are no settings here", Fix::WriteSettings));
        }
        self.week(true, options)
    }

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
        let mut state = store.fact(Fact::LastUpdate)?.unwrap_or_default();
        let outcome = change(&mut state);
        store.set_fact(Fact::LastUpdate, &state).map(|()| outcome)
    }

    /// Updates only if the plan is still the one with this fingerprint, which a person has seen.
    pub(crate) fn update_as_seen(&self, fingerprint: &str, options: &UpdateOptions) -> Result<Update> {
        let _turn = self.wait_for_turn()?;
        let (store, export) = (self.store()?, self.shop_export()?);
        let plan = self.gather(&store, export.items(), false)?.0;
        if plan.fingerprint() != fingerprint {
            return Err(Error::refused("the update has changed since you saw it, so nothing was written", "Look at it again"));
        }
        self.write_update(&store, plan, &export, options)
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

    fn week(&self, records: bool, options: &UpdateOptions) -> Result<Week> {
        let _turn = self.wait_for_turn()?;
        let store = if records { Store::open_or_create(&self.store_file)? } else { self.store()? };
        let export = self.shop_export()?;
        let (plan, suppliers, failures) = self.gather(&store, export.items(), records)?;
        Ok(Week { suppliers, failures, update: self.write_update(&store, plan, &export, options)? })
    }

    /// Two runs at once would each take the other's update for the last.
    fn wait_for_turn(&self) -> Result<File> {
        let path = self.store_file.with_added_extension("lock");
        let lock = File::options().create(true).append(true).open(&path).and_then(|file| file.lock().map(|()| file));
        lock.map_err(|error| Error::unwritable(&path, error))
    }

    #[expect(clippy::type_complexity, reason = "the parts of a week, before its update is written")]
    fn gather(&self, store: &Store, items: ShopItems, records: bool) -> Result<(Plan, Vec<Summary>, Vec<(String, Error)>)> {
        let shop = self.shop()?;
        let mut names = store.supplier_names()?;
        for name in self.config.suppliers.keys().filter(|_| records) {
            if names.iter().all(|known| fold_name(known) != fold_name(name)) {
                names.push(name.clone());
            }
        }
        names.sort_by_key(|name| fold_name(name));
        let (mut supplies, mut summaries, mut failures) = (Supplies::default(), Vec::new(), Vec::new());
        let failed_before: Vec<(String, i64)> = store.fact(Fact::Failures)?.unwrap_or_default();
        let mut failed = Vec::new();
        for name in names {
            let (recorded, failure) = match records.then(|| self.catch_up(&name, store)) {
                Some(Err(error @ Error::Store(_))) => return Err(error),
                Some(Err(error)) => (None, Some(error)),
                Some(Ok(recorded)) => (recorded, None),
                None => (None, None),
            };
            let load = || store.find_supplier(&name)?.map(|_| self.supplier(&name)).transpose();
            if let Some(supplier) = recorded.map_or_else(load, |recorded| Ok(Some(recorded)))? {
                let list = (name.clone(), supplier.list().map_or(0, |list| list.id));
                let has_failed = if records { failure.is_some() } else { failed_before.contains(&list) };
                failed.extend(has_failed.then_some(list));
                supplies.add(&supplier, &self.config, has_failed);
                summaries.push(supplier.summarize(store)?);
                supplier.put_away();
            }
            failures.extend(failure.map(|error| (name, error)));
        }
        if records && failed != failed_before {
            store.set_fact(Fact::Failures, &failed)?;
        }
        if self.index()?.build_id() != items.index.build_id() {
            return Err(Error::refused("the catalog was indexed again meanwhile, so nothing was written", "Try again"));
        }
        let state = store.fact(Fact::LastUpdate)?.unwrap_or_default();
        Ok((Plan::new(&shop, items, &supplies, &ItemRules::load(&shop, store)?, state), summaries, failures))
    }

    fn shop_export(&self) -> Result<ShopExport> {
        let (_, sources) = self.refresh(&self.catalog_files()?, &ReadOptions::default(), false, true)?;
        let inventory = || {
            let missing = || {
                Error::file(
                    &self.config.path,
                    "to update Shopify's stock, [shop] must name its inventory export",
                    Fix::WriteSettings,
                )
            };
            Source::open(
                self.config.shop.inventory.as_ref().ok_or_else(missing)?.newest(self.config.folder())?,
                &ReadOptions::default(),
            )
        };
        let inventory = ShopExport::needs_inventory(&sources, &self.config).then(inventory).transpose()?;
        ShopExport::new(sources, inventory, self.index()?, &self.config)
    }

    /// Records a supplier's new files. Without any, its list is matched again if the catalog or a decision has changed.
    fn catch_up(&self, name: &str, store: &Store) -> Result<Option<Supplier>> {
        let read = |(path, is_stock): (PathBuf, bool)| self.read_file(&path, name, &ReadOptions::default(), is_stock);
        let feeds: Vec<Feed> = self.new_files(name, store)?.into_iter().map(read).collect::<Result<_>>()?;
        feeds.iter().try_for_each(|feed| feed.source().require_clear_prices())?;
        let mut is_outdated = false;
        if let Some(info) = store.find_supplier(name)?
            && let Some(list) = store.lists(info.id)?.first()
        {
            is_outdated = list.details.revision != info.revision || list.details.index != self.index()?.build_id();
        }
        let record = || self.record_all(name, &feeds.iter().collect::<Vec<_>>(), ListOptions::default(), None);
        let recorded = (is_outdated || !feeds.is_empty()).then(record).transpose()?.map(|recorded| recorded.supplier);
        match recorded {
            // The setting may be newer than the list.
            None if self.config.supplier(name).confirm_barcodes && store.find_supplier(name)?.is_some() => {
                let mut supplier = self.supplier(name)?;
                supplier.confirm_barcodes(store).map(|_| Some(supplier))
            }
            recorded => Ok(recorded),
        }
    }

    fn write_update(&self, store: &Store, mut plan: Plan, export: &ShopExport, options: &UpdateOptions) -> Result<Update> {
        options.plan_format.check_room(plan.lines().len())?;
        let files = export.files(&plan.shop, &|item| plan.changes_of(item));
        let files = files.map_err(|error| Error::unwritable("the update".as_ref(), error))?;
        let (updates, now) = (self.updates_folder(), Timestamp::now());
        let output = OutputFolder { updates: &updates, kept: &self.kept_files(&[]) };
        let mut state = plan.take_state(Some(now));
        let is_last = |folder: &PathBuf| same_file::is_same_file(folder, &state.folder).unwrap_or(false);
        let is_among_dated = same_file::is_same_file(folder_of(&state.folder), &updates).unwrap_or(false);
        let earlier = options.folder.clone().or(is_among_dated.then(|| state.folder.clone()));
        let repeated = earlier.filter(|folder| {
            is_last(folder) && state.fingerprint == plan.fingerprint() && OutputFolder::holds(folder, &files, options.plan_format)
        });
        let is_repeat = repeated.is_some();
        let folder = repeated.or(options.folder.clone()).unwrap_or_else(|| output.dated(now));
        plan.fingerprint().clone_into(&mut state.fingerprint);
        state.folder = std::path::absolute(&folder).map_err(|error| Error::unwritable(&folder, error))?;
        // Noted before the files can be imported: an update that is pending and never was does no harm.
        let note = || store.set_fact(Fact::LastUpdate, &state);
        let moved_to =
            if is_repeat { note().map(|()| None)? } else { output.write(&folder, &plan, &files, options.plan_format, note)? };
        let files = files.into_iter().filter(|file| !file.is_rollback).map(|file| file.name).collect();
        Ok(Update { plan, folder, files, is_repeat, moved_to })
    }
}
