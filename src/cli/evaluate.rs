use super::{flags::MatchFlags, index::CatalogFlags, reading::ReadFlags, terminal::refused};
use skumatch::{
    Project, Result,
    evaluation::{Evaluation, Gold},
};
use std::path::PathBuf;

/// Measure the quality of matching on a feed whose right answers are known
#[derive(clap::Args)]
#[command(after_help = "Example:\n  skumatch evaluate feed.csv --gold answers.csv --catalog shop.csv")]
pub struct Args {
    /// The feed
    feed: PathBuf,
    /// The answers: columns supplier_sku and catalog_sku. Rows that it does not list are new
    #[arg(long, value_name = "FILE")]
    gold: PathBuf,
    /// How many mistakes of each kind to show
    #[arg(long, value_name = "N", default_value_t = 10)]
    mistakes: usize,
    /// Print only the figures, as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    catalog: CatalogFlags,
    #[command(flatten)]
    matching: MatchFlags,
    #[command(flatten)]
    read: ReadFlags,
}

impl Args {
    pub fn run(self, project: &Project) -> Result<()> {
        let (rows, gold) = (self.read.open(&self.feed)?.records(), Gold::read(&self.gold)?);
        self.catalog.update(project)?;
        let verdicts = self.matching.with_matcher(project, |matcher| Ok(matcher.match_rows(&rows)))?;
        let evaluation = Evaluation::new(&rows, &verdicts, &gold);
        if evaluation.known() == 0 {
            return Err(refused(
                format!("no supplier_sku of {} is in the feed", self.gold.display()),
                "Check the feed's SKU column with `skumatch inspect`",
            ));
        }
        for line in if self.json { vec![evaluation.to_json().to_string()] } else { evaluation.report(self.mistakes) } {
            say!("{line}");
        }
        Ok(())
    }
}
