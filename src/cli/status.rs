use super::{flags::Places, terminal::counted};
use serde::Serialize;
use skumatch::{
    Result,
    workflow::{Blockers, Progress, Supplier},
};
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

#[derive(Serialize)]
struct Entry {
    #[serde(flatten)]
    progress: Progress,
    waiting: usize,
    blockers: Blockers,
}

impl Args {
    pub fn run(self, places: &Places) -> Result<ExitCode> {
        let (store, index) = places.open()?;
        let entry = |supplier: &Supplier| {
            let progress = supplier.progress();
            Entry { waiting: progress.waiting(), progress, blockers: supplier.blockers() }
        };
        let entries: Vec<Entry> =
            Supplier::load_some(&store, &index, self.supplier.as_deref())?.iter().map(entry).collect();
        if self.json {
            say!("{:#}", serde_json::json!(entries));
        }
        for Entry { progress, blockers, .. } in entries.iter().filter(|_| !self.json) {
            let Progress { supplier, rows, confirmed, to_approve, review, incomplete, new, ignored, .. } = progress;
            let list = progress
                .file
                .as_ref()
                .zip(progress.recorded_at.as_ref())
                .map(|(file, time)| format!(" in {file}, recorded {time}"));
            say!("{supplier}: {}{}", counted(*rows, "row"), list.unwrap_or_default());
            say!("  waiting:  {review} to review, {incomplete} incomplete, {to_approve} to approve");
            say!("  settled:  {confirmed} confirmed, {new} new, {ignored} ignored");
            say!("  blockers: {blockers}");
        }
        Ok(if self.exit_code && entries.iter().any(|entry| entry.waiting > 0) {
            ExitCode::from(3)
        } else {
            ExitCode::SUCCESS
        })
    }
}
