use super::{
    flags::{MatchFlags, OutFlags},
    index::CatalogFlags,
    reading::ReadFlags,
    terminal::{counted, progress},
};
use skumatch::{Feed, ListOptions, Project, Result, Run, Status, matching::Stage};
use std::path::{Path, PathBuf};

/// Say which rows of a list are known, new, or need a person
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  skumatch match prices.xlsx --catalog shop.csv --out result.xlsx\n  skumatch match week-2.csv --supplier Acme --out result.csv"
)]
pub struct Args {
    /// The supplier's list, or - for standard input
    feed: PathBuf,
    /// Record the list as this supplier's, and use the decisions made for it. Without this, nothing is stored
    #[arg(long, value_name = "NAME")]
    supplier: Option<String>,
    /// Record the list even if it lost most of its rows or its prices jumped fiftyfold
    #[arg(long, requires = "supplier")]
    force: bool,
    /// The list holds only changes: the rows that it lacks stay as they were
    #[arg(long, requires = "supplier")]
    partial: bool,
    #[command(flatten)]
    catalog: CatalogFlags,
    #[command(flatten)]
    out: OutFlags,
    #[command(flatten)]
    matching: MatchFlags,
    #[command(flatten)]
    read: ReadFlags,
}

impl Args {
    pub fn run(self, project: &Project) -> Result<()> {
        let inputs = self.catalog.catalog.iter().chain([&self.feed]).chain(&self.matching.model);
        let destination = self.out.destination(project, &inputs.map(PathBuf::as_path).collect::<Vec<&Path>>())?;
        let read = |supplier: &String| project.read_feed(&self.feed, supplier, &self.read.options());
        let recorded = self.supplier.as_ref().map(read).transpose()?;
        let feed = match recorded.as_ref().map(Feed::source) {
            Some(feed) => feed,
            None => &self.read.open(&self.feed)?,
        };
        destination.format().check_room(feed.len())?;
        self.catalog.update(project)?;
        let run = self.matching.with_matcher(project, |matcher| {
            let bar = progress("Matching", Some(feed.len()));
            let on_progress = |stage, rows| bar.inc(if stage == Stage::Candidates { rows as u64 } else { 0 });
            let matcher = matcher.with_progress(&on_progress);
            let Some(recorded) = &recorded else { return Ok(Run::once(feed, &matcher)) };
            project.record(recorded, ListOptions { partial: self.partial, force: self.force }, Some(matcher))
        })?;
        run.write(feed, &destination)?;
        self.summarize(&run);
        // The process ends here, and freeing every row first would only take time.
        std::mem::forget(run);
        Ok(())
    }

    fn summarize(&self, run: &Run) {
        let repeated = run.repeated_skus();
        if !repeated.is_empty() {
            let some = repeated[..repeated.len().min(5)].join(", ");
            tell!(
                "warning: {} on more than one row ({some}); each such row has a key of its own",
                counted(repeated.len(), "SKU")
            );
        }
        let confirmed =
            run.verdicts.iter().filter(|verdict| verdict.confirmed && verdict.status == Status::Matched).count();
        let [matched, review, new, incomplete, ignored] =
            [Status::Matched, Status::Review, Status::New, Status::Incomplete, Status::Ignored]
                .map(|status| run.count(status));
        let optional = |count, text: String| if count > 0 { text } else { String::new() };
        let (of_them, left_out) = (
            optional(confirmed, format!(" ({confirmed} confirmed)")),
            optional(ignored, format!(", {ignored} ignored")),
        );
        tell!(
            "{}: {matched} matched{of_them}, {review} to review, {new} new, {incomplete} incomplete{left_out}.",
            counted(run.rows.len(), "row")
        );
        match &self.supplier {
            None => {
                tell!("Next: add --supplier NAME to keep this list, and decide its open rows with `skumatch review`.")
            }
            Some(_) if review + incomplete > 0 => tell!("Next: skumatch review"),
            Some(supplier) if matched > confirmed => tell!("Next: skumatch approve --supplier {supplier:?}"),
            Some(supplier) if matched == 0 => {
                tell!("Next: skumatch export drafts --supplier {supplier:?} --out drafts.xlsx")
            }
            Some(_) => tell!("Next: skumatch update"),
        }
    }
}
