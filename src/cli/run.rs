use super::{push::with_bar, terminal::progress, update::UpdateFlags};
use skumatch::{Project, Result};
use std::process::ExitCode;

/// The whole week: index the catalog, record each supplier's newest files, and update
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  skumatch run\n  skumatch run --config /srv/shop/skumatch.toml --out import --exit-code"
)]
pub struct Args {
    #[command(flatten)]
    update: UpdateFlags,
}

impl Args {
    pub fn run(self, project: &Project) -> Result<ExitCode> {
        let spinner = progress("Running", None);
        let week = with_bar(|progress| project.run_with_progress(&self.update.options(), progress))?;
        drop(spinner);
        self.update.report(project, &week)
    }
}
