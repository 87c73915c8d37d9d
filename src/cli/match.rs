use super::{
    flags::{MatchFlags, OutFlags, Places},
    index::CatalogFlags,
    reading::{ReadFlags, report_reading},
    terminal::{counted, progress},
};
use skumatch::{
    Result, Source, Stage, Status, Store,
    workflow::{Recording, Run},
};
use std::path::{Path, PathBuf};

/// Say which rows of a feed the shop sells, which are new, and which need a person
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
    /// Record the list even if it lost most of its rows or its prices jumped a hundredfold
    #[arg(long, requires = "supplier")]
    force: bool,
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
    pub fn run(self, places: &Places) -> Result<()> {
        let inputs: Vec<&Path> = self.catalog.catalog.iter().chain([&self.feed]).map(PathBuf::as_path).collect();
        let destination = self.out.destination(places, &inputs)?;
        let (feed, options) = match &self.supplier {
            Some(supplier) if places.db.exists() => {
                Source::open_as_before(&self.feed, self.read.options(), &Store::open(&places.db)?, supplier)?
            }
            _ => (Source::open(&self.feed, &self.read.options())?, self.read.options()),
        };
        report_reading(&feed);
        self.catalog.update(places)?;
        let run = self.matching.with_matcher(places, |matcher| {
            let bar = progress("Matching", Some(feed.len()));
            let on_progress = |stage, rows| bar.inc(if stage == Stage::Candidates { rows as u64 } else { 0 });
            let matcher = matcher.with_progress(&on_progress);
            let Some(supplier) = &self.supplier else { return Ok(Run::once(&feed, &matcher)) };
            Run::recorded(
                &feed,
                &matcher,
                Recording {
                    store: &Store::open_or_create(&places.db)?,
                    supplier,
                    options: &options,
                    force: self.force,
                },
            )
        })?;
        run.write(&feed, &destination)?;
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
            Some(supplier) => tell!("Next: skumatch export offers --supplier {supplier:?} --out offers.csv"),
        }
    }
}
