//! Puts an update into its folder. Whenever that is cut short, the folder holds files of one run only, and no update
//! without its rollback.

use super::plan::Plan;
use crate::{
    config::modified,
    error::{Error, Result},
    output::{Format, Staged, clear_staged, refuse_to_overwrite},
    shop::{ShopFile, is_shop_file},
};
use jiff::{SignedDuration, Timestamp, tz::TimeZone};
use std::path::{Path, PathBuf};

const PLANS: [&str; 3] = ["plan.csv", "plan.xlsx", "plan.jsonl"];
/// A plan is kept for 90 days. Updates and rollbacks are kept for good.
const PLANS_KEPT: SignedDuration = SignedDuration::from_hours(90 * 24);

/// Whether an update writes a file of this name.
pub(crate) fn is_update_file(name: &str) -> bool {
    PLANS.contains(&name) || is_shop_file(name)
}

/// Only one process at a time may write through this.
pub(crate) struct OutputFolder<'a> {
    /// Where the dated folders are.
    pub updates: &'a Path,
    /// The files that must not be replaced or moved.
    pub kept: &'a [PathBuf],
}

impl OutputFolder<'_> {
    /// A folder for the update of this moment, which holds no plan yet.
    pub fn dated(&self, time: Timestamp) -> PathBuf {
        let name = time.to_zoned_datetime(TimeZone::system()).strftime("%Y-%m-%d_%H%M%S").to_string();
        let names =
            (1..).map(|number| self.updates.join(if number == 1 { name.clone() } else { format!("{name}-{number}") }));
        names.into_iter().find(|folder| update_files(folder).is_empty()).unwrap_or_default()
    }

    /// Whether a folder has a plan and just these files.
    pub fn holds(folder: &Path, files: &[ShopFile], format: Format) -> bool {
        let is_there =
            |file: &ShopFile| std::fs::read(folder.join(&file.name)).is_ok_and(|content| content == file.content);
        folder.join(format!("plan.{format}")).exists()
            && update_files(folder).len() == files.len() + 1
            && files.iter().all(is_there)
    }

    /// Returns the folder that an earlier run's files went to. `before_naming` gets it once every file is whole on disk.
    pub fn write(
        &self,
        folder: &Path,
        plan: &Plan,
        files: &[ShopFile],
        format: Format,
        before_naming: impl FnOnce(Option<&Path>) -> Result<()>,
    ) -> Result<Option<PathBuf>> {
        self.clear_up();
        std::fs::create_dir_all(folder).map_err(|error| Error::unwritable(folder, error))?;
        let stage = |name: &str, write: &dyn Fn(&mut dyn std::io::Write) -> std::io::Result<()>| {
            refuse_to_overwrite(&folder.join(name), self.kept)?;
            Staged::write(&folder.join(name), write)
        };
        let (rollbacks, updates): (Vec<_>, Vec<_>) = files.iter().partition(|file| file.is_rollback);
        let mut staged = vec![stage(&format!("plan.{format}"), &|out| plan.table().write_as(format, out))?];
        for file in rollbacks.into_iter().chain(updates) {
            staged.push(stage(&file.name, &|out| out.write_all(&file.content))?);
        }
        let archive = self.move_out(folder)?;
        before_naming(archive.as_deref())?;
        staged.into_iter().try_for_each(Staged::publish).map(|()| archive)
    }

    /// A killed run leaves its dated folder behind, and no later one writes there. Old plans go too.
    fn clear_up(&self) {
        const LATEST: usize = 8;
        let mut folders: Vec<PathBuf> =
            self.updates.read_dir().into_iter().flatten().flatten().map(|entry| entry.path()).collect();
        folders.sort();
        for (nth, folder) in folders.iter().rev().enumerate() {
            if nth < LATEST {
                clear_staged(folder);
            }
            for plan in PLANS.map(|name| folder.join(name)) {
                if Timestamp::now().duration_since(modified(&plan)) > PLANS_KEPT {
                    std::fs::remove_file(plan).ok();
                }
            }
            // Only an empty one goes.
            std::fs::remove_dir(folder).ok();
        }
    }

    /// Copies all and only then removes, so that a move that is cut short loses nothing.
    fn move_out(&self, folder: &Path) -> Result<Option<PathBuf>> {
        let names = update_files(folder);
        let Some(oldest) = names.first() else { return Ok(None) };
        names.iter().try_for_each(|name| refuse_to_overwrite(&folder.join(name), self.kept))?;
        let archive = self.dated(modified(&folder.join(oldest)));
        std::fs::create_dir_all(&archive).map_err(|error| Error::unwritable(&archive, error))?;
        // By name, plans come before rollbacks, and those before updates.
        for name in &names {
            Staged::write(&archive.join(name), |out| {
                std::io::copy(&mut std::fs::File::open(folder.join(name))?, out).map(drop)
            })?
            .publish()?;
        }
        for path in names.iter().rev().map(|name| folder.join(name)) {
            std::fs::remove_file(&path).map_err(|error| Error::unwritable(&path, error))?;
        }
        Ok(Some(archive))
    }
}

/// Their names, in order.
fn update_files(folder: &Path) -> Vec<String> {
    let entries = folder.read_dir().into_iter().flatten().flatten();
    let mut names: Vec<String> =
        entries.filter_map(|entry| entry.file_name().into_string().ok()).filter(|name| is_update_file(name)).collect();
    names.sort();
    names
}
