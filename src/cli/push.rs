use super::{
    advice::explain,
    terminal::{confirm, counted, progress},
    update_report::{report_plan, report_pushed, say_some, say_totals},
};
use indicatif::ProgressBar;
use skumatch::{
    Project, Result,
    drafts::DraftChoice,
    shop::{Creation, ShopProgress},
    update::{Line, Plan},
};
use std::process::ExitCode;

/// Show the update of a connected shop, and write it there
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  skumatch push\n  skumatch push --yes\n  skumatch push --drafts")]
pub struct Args {
    /// Instead, create the products that a person marked new, unpublished
    #[arg(long)]
    drafts: bool,
    /// Do not ask
    #[arg(long)]
    yes: bool,
}

impl Args {
    pub fn run(self, project: &Project) -> Result<ExitCode> {
        if self.drafts {
            return self.push_drafts(project);
        }
        let week = if self.yes {
            with_bar(|progress| project.push(show_plan, progress))?
        } else {
            project.test_connection()?;
            let seen = with_bar(|progress| project.plan_from(&project.read_shop(progress)?))?;
            show_plan(&seen)?;
            confirm("Write this to the shop?", seen.figures().changed == 0)?;
            with_bar(|progress| project.push(|plan| plan.require_as_seen(seen.fingerprint()), progress))?
        };
        say!("The plan is {}.", week.update.folder.join("plan.csv").display());
        let pushed = week.pushed.unwrap_or_default();
        report_pushed(&pushed)?;
        Ok(if pushed.is_whole() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
    }

    fn push_drafts(&self, project: &Project) -> Result<ExitCode> {
        let drafts = project.drafts_to_push(DraftChoice::default())?;
        if drafts.is_empty() {
            say!("No product that was marked new is left to create.");
            return Ok(ExitCode::SUCCESS);
        }
        say_some(drafts.iter().map(|draft| {
            let price = draft.record.price.map_or("no price".to_owned(), |price| price.to_string());
            format!("{}: {price}", draft.record.full_name())
        }))?;
        confirm(&format!("Create {} in the shop, unpublished?", counted(drafts.len(), "item")), self.yes)?;
        let pushed = with_bar(|progress| project.push_drafts(&drafts, progress))?;
        let is_refused = |creation: &Creation| matches!(creation, Creation::Refused(_));
        for (title, creation) in pushed.results.iter().filter(|(_, creation)| *creation != Creation::Created) {
            tell!("{title}: {creation}");
        }
        let refused = pushed.results.iter().filter(|(_, creation)| is_refused(creation)).count();
        say!("The shop has {} as drafts.", counted(pushed.results.len() - refused, "product"));
        pushed.failure.iter().for_each(|error| tell!("error: {}", explain(error)));
        Ok(if refused == 0 && pushed.failure.is_none() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
    }
}

/// Shows the progress of work with the shop.
pub fn with_bar<T>(work: impl FnOnce(&dyn Fn(ShopProgress)) -> T) -> T {
    let shown = std::cell::RefCell::new(None::<(_, ProgressBar)>);
    work(&|now| {
        let (mut shown, kind) = (shown.borrow_mut(), (now.stage, now.total));
        shown.take_if(|(own, _)| *own != kind);
        shown.get_or_insert_with(|| (kind, progress(now.stage.into(), now.total))).1.set_position(now.done as u64);
    })
}

fn show_plan(plan: &Plan) -> Result<()> {
    super::terminal::BARS.clear().ok();
    report_plan(plan)?;
    let changed = plan.lines().iter().filter(|line| !line.changes.is_empty());
    let describe = |line: &Line| {
        format!("{}: {}", plan.label(line), line.changes.iter().map(ToString::to_string).collect::<Vec<_>>().join(", "))
    };
    if plan.figures().changed > 0 {
        say!("Changes:");
    }
    say_some(changed.map(describe))?;
    say_totals(plan)
}
