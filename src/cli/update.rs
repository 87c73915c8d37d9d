use super::{
    advice::{advice, explain},
    terminal::{counted, progress},
};
use skumatch::{
    Format, Project, Result, Update, UpdateOptions, Week,
    update::{Line, Plan},
};
use std::{path::PathBuf, process::ExitCode};

/// So many items of each kind are named.
const SHOWN: usize = 5;

/// Write the shop's price and stock update, with its plan and its rollback, from what is recorded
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

    /// What hurts comes first.
    pub fn report(&self, project: &Project, week: &Week) -> Result<ExitCode> {
        let (plan, figures) = (&week.update.plan, week.update.plan.figures());
        let mut fallen: Vec<&Line> = plan.lines().iter().filter(|line| line.margin_lost().is_some()).collect();
        fallen.sort_by_key(|line| std::cmp::Reverse(line.margin_lost()));
        let margin = |line: &Line| {
            format!(
                "{}: from {}% to {}%",
                name(plan, line),
                line.margins[0].unwrap_or_default(),
                line.margins[1].unwrap_or_default()
            )
        };
        list("Margins fell", fallen, margin)?;
        let those = |passes: fn(&Line) -> bool| plan.lines().iter().filter(|line| passes(line)).collect();
        list("Sold out", those(|line| line.sells_out() && !line.is_gone), |line| name(plan, line))?;
        list("Gone from every list", those(|line| line.sells_out() && line.is_gone), |line| name(plan, line))?;
        if figures.above_price > 0 {
            say!(
                "Cost above the shop's price: {}. Each is a wrong pack or a real loss.",
                counted(figures.above_price, "item")
            );
        }
        list("Held", those(|line| !line.holds.is_empty()), |line| held(plan, line))?;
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
        let (prices, costs, stock) =
            (counted(figures.prices, "price"), counted(figures.costs, "cost"), counted(figures.stock, "stock level"));
        say!("{} with offers: {prices}, {costs} and {stock} to change.", counted(figures.items, "item"));
        self.say_next(project, &week.update)?;
        for (supplier, error) in &week.failures {
            tell!("error: {supplier}'s chosen offers are held. {}", explain(error));
        }
        let waits = figures.held > 0 || week.suppliers.iter().any(|summary| summary.needs_a_person());
        Ok(ExitCode::from(if !week.failures.is_empty() {
            1
        } else if self.exit_code && waits {
            3
        } else {
            0
        }))
    }

    fn say_next(&self, project: &Project, update: &Update) -> Result<()> {
        if let Some(folder) = &update.moved_to {
            say!("The earlier files in that folder are now in {}.", folder.display());
        }
        if update.is_repeat {
            say!("Nothing is new since the last update.");
        }
        let plan = update.folder.join(format!("plan.{}", self.plan));
        match &update.files[..] {
            [] if !project.config().asks_for_updates() => {
                say!("The settings ask for no prices and no stock. {} shows the offers.", plan.display())
            }
            [] => say!("There is nothing to import. {} says why.", plan.display()),
            files => say!("Next: read {}, then import {}.", plan.display(), files.join(" and ")),
        }
        Ok(())
    }
}

fn list(heading: &str, lines: Vec<&Line>, describe: impl Fn(&Line) -> String) -> Result<()> {
    if !lines.is_empty() {
        say!("{heading}: {}", counted(lines.len(), "item"));
    }
    for line in lines.into_iter().take(SHOWN) {
        say!("  {}", describe(line));
    }
    Ok(())
}

fn name(plan: &Plan, line: &Line) -> String {
    format!("{} {}", plan.item(line).sku, plan.item(line).name).trim_start().to_owned()
}

pub fn held(plan: &Plan, line: &Line) -> String {
    let holds: Vec<String> = line.holds.iter().map(ToString::to_string).collect();
    let prices = line.old.price.zip(line.new.price).filter(|(old, new)| old != new && line.written.price.is_none());
    let prices = prices.map(|(old, new)| format!(" ({old} to {new})")).unwrap_or_default();
    format!("{}{prices}: {}", name(plan, line), holds.join("; "))
}
