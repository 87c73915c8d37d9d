use super::{advice::advice, push::with_bar, terminal::progress, update::UpdateFlags};
use skumatch::{Project, Result};
use std::process::ExitCode;

/// Read the shop, record each supplier's newest files, and update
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
        let week = with_bar(|progress| project.run_with_progress(&self.update.options(), progress));
        let told = project.notify(week.as_ref(), advice).inspect_err(super::report);
        drop(spinner);
        let code = self.update.report(project, &week?)?;
        Ok(if told.is_ok() { code } else { ExitCode::FAILURE })
    }
}
