use super::{
    flags::{MatchFlags, Places},
    index::CatalogFlags,
    reading::ReadFlags,
    terminal::refused,
};
use skumatch::{
    Result,
    evaluation::{Evaluation, Gold, Mistake},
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
    pub fn run(self, places: &Places) -> Result<()> {
        let (rows, gold) = (self.read.open(&self.feed)?.records(), Gold::read(&self.gold)?);
        self.catalog.update(places)?;
        let verdicts = self.matching.with_matcher(places, |matcher| Ok(matcher.match_rows(&rows)))?;
        let evaluation = Evaluation::new(&rows, &verdicts, &gold);
        if evaluation.known() == 0 {
            return Err(refused(
                format!("no supplier_sku of {} is in the feed", self.gold.display()),
                "Check the feed's SKU column with `skumatch inspect`",
            ));
        }
        let figures = serde_json::json!(evaluation.figures());
        if self.json {
            say!("{figures}");
            return Ok(());
        }
        say!("{} rows, {} of them known", rows.len(), evaluation.known());
        for (name, value) in figures.as_object().into_iter().flatten() {
            say!("{name:<10} {:>5.1}", value.as_f64().unwrap_or_default());
        }
        say!("\nSaying yes from a score, vetoes aside\nscore  precision  reach  review");
        for cut in evaluation.cut_offs() {
            say!("{:>5.2}  {:>9.1}  {:>5.1}  {:>6.1}", cut.score, cut.precision, cut.reach, cut.review);
        }
        list("Wrong matches", evaluation.wrong_matches().take(self.mistakes))?;
        list("Known rows called new", evaluation.misses().take(self.mistakes))
    }
}

fn list<'a>(heading: &str, mistakes: impl Iterator<Item = Mistake<'a>>) -> Result<()> {
    for (at, Mistake { row, verdict, right }) in mistakes.enumerate() {
        if at == 0 {
            say!("\n{heading}");
        }
        say!(
            "row {}: {} (right: {})",
            row.row,
            row.full_name(),
            if right.is_empty() { "new".to_owned() } else { right.join(", ") }
        );
        if let Some(best) = verdict.candidates.first() {
            say!("  {:.2} {} {}: {}", best.score, best.sku, best.name, verdict.reason);
        }
    }
    Ok(())
}
