use super::{
    advice::{advice, explain},
    terminal::progress,
    update_report::{report_plan, report_pushed, say_totals},
};
use skumatch::{Format, Project, Result, UpdateOptions, Week, project::Update};
use std::{path::PathBuf, process::ExitCode};

/// Write the shop's update, with its plan and its rollback
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  skumatch update\n  skumatch update --out import --plan xlsx")]
pub struct Args {
    #[command(flatten)]
    update: UpdateFlags,
}

impl Args {
    pub fn run(self, project: &Project) -> Result<ExitCode> {
        let spinner = progress("Updating", None);
        let week = project.update(&self.update.options())?;
        drop(spinner);
        self.update.report(project, &week)
    }
}

#[derive(clap::Args)]
pub struct UpdateFlags {
    /// The folder for the files. An earlier run's are moved out of it [default: a dated folder under updates]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// The format of the plan: csv or xlsx
    #[arg(long, value_name = "FORMAT", default_value = "csv")]
    plan: Format,
    /// Exit with 3 if anything waits for a person
    #[arg(long)]
    exit_code: bool,
}

impl UpdateFlags {
    pub fn options(&self) -> UpdateOptions {
        UpdateOptions { folder: self.out.clone(), plan_format: self.plan }
    }

    pub fn report(&self, project: &Project, week: &Week) -> Result<ExitCode> {
        report_plan(&week.update.plan)?;
        for summary in &week.suppliers {
            let name = &summary.progress.supplier;
            for doubt in &summary.doubts {
                say!("{name} is in doubt: {doubt}. {}.", advice(&doubt.fix(name)));
            }
        }
        for summary in week.suppliers.iter().filter(|summary| summary.waiting > 0) {
            let progress = &summary.progress;
            say!(
                "{}: {} to decide, {} to approve.",
                progress.supplier,
                progress.review + progress.incomplete,
                progress.to_approve
            );
        }
        say_totals(&week.update.plan)?;
        match &week.pushed {
            Some(pushed) => {
                say!("The plan is {}.", self.plan_file(&week.update).display());
                report_pushed(pushed)?
            }
            None => self.say_next(project, &week.update)?,
        }
        for (supplier, error) in &week.failures {
            tell!("error: {supplier}'s chosen offers are held. {}", explain(error));
        }
        Ok(ExitCode::from(
            if !week.failures.is_empty() || week.pushed.as_ref().is_some_and(|pushed| !pushed.is_whole()) {
                1
            } else if self.exit_code && week.waits() {
                3
            } else {
                0
            },
        ))
    }

    fn plan_file(&self, update: &Update) -> PathBuf {
        update.folder.join(format!("plan.{}", self.plan))
    }

    fn say_next(&self, project: &Project, update: &Update) -> Result<()> {
        if let Some(folder) = &update.moved_to {
            say!("The earlier files in that folder are now in {}.", folder.display());
        }
        if update.is_repeat {
            say!("Nothing is new since the last update.");
        }
        if update.plan.pending_since().is_some() && !update.is_repeat {
            say!("An earlier update is still pending. A new export settles it, or `skumatch imported yes` or `no`.");
        }
        let plan = self.plan_file(update);
        match &update.files[..] {
            [] if !project.config().asks_for_updates() => {
                say!("The settings ask for no prices and no stock. {} shows the offers.", plan.display())
            }
            [] if update.plan.figures().changed > 0 => say!("Next: read {}, then `skumatch push`.", plan.display()),
            [] if project.config().connected_platform().is_some() => {
                say!("There is nothing to push. {} says why.", plan.display())
            }
            [] => say!("There is nothing to import. {} says why.", plan.display()),
            files => say!("Next: read {}, then import {}.", plan.display(), files.join(", ")),
        }
        Ok(())
    }
}
