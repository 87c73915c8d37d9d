use super::{advice::advice, terminal::counted};
use skumatch::{Project, Result, Summary, supplier::Progress};
use std::process::ExitCode;

/// Show what waits for a person, and what keeps rows from being ready
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  skumatch status\n  skumatch status --json --exit-code")]
pub struct Args {
    /// Only this supplier
    #[arg(long, value_name = "NAME")]
    supplier: Option<String>,
    /// Print JSON
    #[arg(long)]
    json: bool,
    /// Exit with 3 if any row waits for a person
    #[arg(long)]
    exit_code: bool,
}

impl Args {
    pub fn run(self, project: &Project) -> Result<ExitCode> {
        let entries = project.status(self.supplier.as_deref())?;
        if self.json {
            say!("{:#}", serde_json::json!(entries));
        } else {
            entries.iter().try_for_each(describe)?;
        }
        let waits = self.exit_code && entries.iter().any(Summary::needs_a_person);
        Ok(if waits { ExitCode::from(3) } else { ExitCode::SUCCESS })
    }
}

fn describe(Summary { progress, blockers, doubts, is_retired, .. }: &Summary) -> Result<()> {
    let Progress { supplier, rows, confirmed, to_approve, review, incomplete, new, ignored, .. } = progress;
    let list = progress
        .file
        .as_ref()
        .zip(progress.recorded_at.as_ref())
        .map(|(file, time)| format!(" in {file}, recorded {time}"));
    say!("{supplier}: {}{}", counted(*rows, "row"), list.unwrap_or_default());
    if *is_retired {
        say!("  retired: its offers do not count");
        return Ok(());
    }
    for doubt in doubts {
        say!("  in doubt: {doubt}. {}.", advice(&doubt.fix(supplier)));
    }
    say!("  waiting:  {review} to review, {incomplete} incomplete, {to_approve} to approve");
    say!("  settled:  {confirmed} confirmed, {new} new, {ignored} ignored");
    say!("  blockers: {blockers}");
    if progress.renamed > 0 {
        say!(
            "  {} with only a new SKU: `skumatch approve --renamed --supplier {supplier:?}`",
            counted(progress.renamed, "row")
        );
    }
    Ok(())
}
