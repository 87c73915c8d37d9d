//! The shop's update, and the whole week that leads up to it.

use super::{Project, uploads::entries};
use crate::{
    error::{Error, Fix, Result},
    input::{ReadOptions, Source},
    output::{Format, folder_of},
    store::{Fact, Store},
    supplier::{ItemRules, Summary},
    update::{LastUpdate, OutputFolder, Plan, ShopExport, Supplies, is_update_file},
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

impl Project {
    /// What an update would do, from what is recorded. Brings the index up to the shop's export first.
    pub fn plan(&self) -> Result<Plan> {
        Ok(self.gather(false)?.0)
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

    /// Updates only if the plan is still the one with this fingerprint, which a person has seen.
    pub(crate) fn update_as_seen(&self, fingerprint: &str, options: &UpdateOptions) -> Result<Update> {
        let _turn = self.wait_for_turn()?;
        let plan = Some(self.plan()?).filter(|plan| plan.fingerprint() == fingerprint);
        self.write_update(
            plan.ok_or_else(|| {
                Error::refused("the update has changed since you saw it, so nothing was written", "Look at it again")
            })?,
            options,
        )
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
        let (plan, suppliers, failures) = self.gather(records)?;
        Ok(Week { suppliers, failures, update: self.write_update(plan, options)? })
    }

    /// Two runs at once would each take the other's update for the last.
    fn wait_for_turn(&self) -> Result<File> {
        let path = self.store_file.with_added_extension("lock");
        let lock = File::options().create(true).append(true).open(&path).and_then(|file| file.lock().map(|()| file));
        lock.map_err(|error| Error::unwritable(&path, error))
    }

    #[expect(clippy::type_complexity, reason = "the parts of a week, before its update is written")]
    fn gather(&self, records: bool) -> Result<(Plan, Vec<Summary>, Vec<(String, Error)>)> {
        let store = if records { Store::open_or_create(&self.store_file)? } else { self.store()? };
        let (export, shop, mut supplies) = (self.shop_export()?, self.shop()?, Supplies::default());
        let (summaries, failures) = self.for_each_supplier(records, |supplier| supplies.add(supplier, &self.config))?;
        if self.index()?.build_id() != shop.index.build_id() {
            return Err(Error::refused("the catalog was indexed again meanwhile, so nothing was written", "Try again"));
        }
        let last = store.fact(Fact::LastUpdate)?.unwrap_or_default();
        Ok((Plan::new(&shop, &export, &supplies, &ItemRules::load(&shop, &store)?, last)?, summaries, failures))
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
        ShopExport::new(sources, inventory, &*self.index()?, &self.config)
    }

    fn write_update(&self, mut plan: Plan, options: &UpdateOptions) -> Result<Update> {
        options.plan_format.check_room(plan.lines().len())?;
        let (store, updates, now) = (self.store()?, self.updates_folder(), Timestamp::now());
        let output = OutputFolder { updates: &updates, kept: &self.kept_files(&[]) };
        let last: LastUpdate = store.fact(Fact::LastUpdate)?.unwrap_or_default();
        let is_among_dated = same_file::is_same_file(folder_of(&last.folder), &updates).unwrap_or(false);
        let earlier = options.folder.clone().or(is_among_dated.then_some(last.folder));
        let repeated = earlier.filter(|folder| {
            last.fingerprint == plan.fingerprint() && OutputFolder::holds(folder, &plan, options.plan_format)
        });
        let is_repeat = repeated.is_some();
        let folder = repeated.or(options.folder.clone()).unwrap_or_else(|| output.dated(now));
        plan.record.made_at = now;
        plan.record.folder = std::path::absolute(&folder).map_err(|error| Error::unwritable(&folder, error))?;
        // Noted before the files can be imported: believing in an update that never was does no harm.
        let note = || store.set_fact(Fact::LastUpdate, &plan.record);
        let moved_to =
            if is_repeat { note().map(|()| None)? } else { output.write(&folder, &plan, options.plan_format, note)? };
        let files = plan.files.iter().filter(|file| !file.is_rollback()).map(|file| file.name.clone()).collect();
        Ok(Update { plan, folder, files, is_repeat, moved_to })
    }
}
