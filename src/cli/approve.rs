use super::{
    flags::Author,
    spot_check,
    terminal::{confirm, counted, report_batch},
};
use skumatch::{Project, Result, Supplier, supplier::Extent};

/// Confirm a supplier's matched rows as one batch
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  skumatch approve --supplier Acme\n  skumatch approve --supplier Acme --sample\n  skumatch approve --supplier Acme --renamed"
)]
pub struct Args {
    /// The supplier
    #[arg(long, value_name = "NAME")]
    supplier: String,
    /// Instead, give every row that has only a new SKU its old item and pack
    #[arg(long)]
    renamed: bool,
    /// Check a random sample first, to learn how many of the rest are wrong. The answers come from standard input
    #[arg(long, conflicts_with_all = ["renamed", "yes"])]
    sample: bool,
    /// After the sample, confirm `all` or only the `supported` rows without asking
    #[arg(long, value_name = "WHICH", requires = "sample")]
    confirm: Option<Extent>,
    /// Do not ask
    #[arg(long)]
    yes: bool,
    #[command(flatten)]
    author: Author,
}

impl Args {
    pub fn run(self, project: &Project) -> Result<()> {
        const SHOWN: usize = 30;
        let mut supplier = project.supplier(&self.supplier)?;
        if self.sample {
            spot_check::run(&mut supplier, self.confirm, &self.author.name())?;
            return project.keep_summary(&supplier);
        }
        let (rows, kind) =
            if self.renamed { (supplier.renamed(), "renamed") } else { (supplier.awaiting_approval(), "matched") };
        if rows.is_empty() {
            tell!("{} has no {kind} rows that are not confirmed yet.", supplier.name());
            return Ok(());
        }
        rows.iter().take(SHOWN).filter_map(|key| proposal(&supplier, key)).for_each(|line| tell!("{line}"));
        if rows.len() > SHOWN {
            tell!(
                "... and {} more, none less sure than these. --sample has you check some at random.",
                rows.len() - SHOWN
            );
        }
        confirm(&format!("Confirm {}?", counted(rows.len(), "row")), self.yes)?;
        report_batch(&supplier.approve(&rows, &[], &self.author.name())?);
        project.keep_summary(&supplier)
    }
}

/// A row beside its item, and its cost beside the shop's price.
fn proposal(supplier: &Supplier, key: &str) -> Option<String> {
    let (row, offer) = (supplier.row(key)?, supplier.offer(key)?);
    let item = supplier.verdict(key)?.candidates.first()?;
    let amounts = [("cost", offer.cost), ("shop's price", supplier.index().get(&item.id)?.price())];
    let amounts = amounts.into_iter().filter_map(|(what, money)| Some(format!("{what} {}", money?)));
    let blocker = if offer.cost.is_some() || offer.pack.is_none() { offer.blocker } else { None };
    let notes: Vec<String> = amounts.chain(blocker.map(|blocker| blocker.to_string())).collect();
    let notes = if notes.is_empty() { String::new() } else { format!("  ({})", notes.join(", ")) };
    Some(format!("{:.2}  {} {}  ->  {} {}{notes}", item.score, key, row.full_name(), item.sku, item.name))
}
