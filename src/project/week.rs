//! The shop's update, and the whole week that leads up to it.

use super::{Project, Update, UpdateOptions, Week, pushes::push_unattended};
use crate::{
    error::{Error, Fix, Result},
    shop::ShopProgress,
    store::Store,
};
use std::time::{Duration, Instant};

/// Downloads and matching may take long. A push from an older reading could overwrite what a person has done meanwhile.
const OLDEST_READING: Duration = Duration::from_secs(60);

impl Project {
    /// Writes the shop's update, its rollback and its plan, from what is recorded.
    pub fn update(&self, options: &UpdateOptions) -> Result<Week> {
        self.week(false, options, &|_| {})
    }

    /// Indexes the catalog, records each supplier's newest files as the settings name them, and then updates.
    /// With `push = true` in the settings, it writes the update to the shop.
    pub fn run(&self, options: &UpdateOptions) -> Result<Week> {
        self.run_with_progress(options, &|_| {})
    }

    /// [`Project::run`], which tells how far the work with a connected shop has come.
    pub fn run_with_progress(&self, options: &UpdateOptions, progress: &dyn Fn(ShopProgress)) -> Result<Week> {
        if self.config.text.is_empty() {
            return Err(Error::file(&self.config.path, "there are no settings here", Fix::WriteSettings));
        }
        self.week(true, options, progress)
    }

    /// Updates only if the plan is still the one with this fingerprint, which a person has seen.
    pub(crate) fn update_as_seen(&self, fingerprint: &str, options: &UpdateOptions) -> Result<Update> {
        let _turn = self.wait_for_turn()?;
        let (store, reading) = (self.store()?, self.read_shop(&|_| {})?);
        let plan = self.plan_from(&reading)?;
        plan.require_as_seen(fingerprint)?;
        self.write_update(&store, plan, &reading, options)
    }

    fn week(&self, records: bool, options: &UpdateOptions, progress: &dyn Fn(ShopProgress)) -> Result<Week> {
        let _turn = self.wait_for_turn()?;
        let store = if records { Store::open_or_create(&self.store_file)? } else { self.store()? };
        let (mut reading, read_at) = (self.read_shop(progress)?, Instant::now());
        let (mut plan, (suppliers, failures)) = self.gather(&reading, records)?;
        let pushes = records && self.config.pushes_unattended();
        if pushes && read_at.elapsed() > OLDEST_READING {
            reading = self.read_shop(progress)?;
            plan = self.plan_from(&reading)?;
        }
        let update = self.write_update(&store, plan, &reading, options)?;
        let pushed = if pushes { push_unattended(&store, &update, &reading, progress)? } else { None };
        Ok(Week { suppliers, failures, update, pushed })
    }
}
