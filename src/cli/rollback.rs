use super::{
    push::with_bar,
    terminal::{confirm, counted},
    update_report::{report_pushed, say_some},
};
use skumatch::{
    Project, Result,
    update::{Outcome, Rollback},
};
use std::process::ExitCode;

/// Take back the last push, but not what has changed in the shop since
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  skumatch rollback\n  skumatch rollback --yes")]
pub struct Args {
    /// Do not ask
    #[arg(long)]
    yes: bool,
}

impl Args {
    pub fn run(self, project: &Project) -> Result<ExitCode> {
        let pushed = if self.yes {
            with_bar(|progress| project.rollback(show, progress))?
        } else {
            let seen = with_bar(|progress| project.plan_rollback(progress))?;
            show(&seen)?;
            confirm("Write this to the shop?", false)?;
            with_bar(|progress| project.rollback(|now| now.require_as_seen(&seen.fingerprint()), progress))?
        };
        report_pushed(&pushed)?;
        if project.config().pushes_unattended() {
            say!("`skumatch run` pushes again once you have pushed yourself.");
        }
        Ok(if pushed.is_whole() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
    }
}

fn show(rollback: &Rollback) -> Result<()> {
    let restored = || rollback.changes.iter().filter(|(_, outcome)| *outcome == Outcome::Unsent);
    let time = rollback.pushed_at.to_zoned_datetime(jiff::tz::TimeZone::system());
    say!("Taking back the push of {}: {}.", time.strftime("%Y-%m-%d %H:%M"), counted(restored().count(), "change"));
    say_some(restored().map(|(change, _)| change.to_string()))
}
