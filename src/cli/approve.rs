use super::{
    flags::Author,
    terminal::{confirm, counted, report_batch},
};
use skumatch::{Project, Result, Supplier};

/// Confirm a supplier's matched rows as one batch
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  skumatch approve --supplier Acme\n  skumatch approve --supplier Acme --renamed")]
pub struct Args {
    /// The supplier
    #[arg(long, value_name = "NAME")]
    supplier: String,
    /// Instead, give every row that has only a new SKU its old item and pack
    #[arg(long)]
    renamed: bool,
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
        let (rows, kind) =
            if self.renamed { (supplier.renamed(), "renamed") } else { (supplier.awaiting_approval(), "matched") };
        if rows.is_empty() {
            tell!("{} has no {kind} rows that are not confirmed yet.", supplier.name());
            return Ok(());
        }
        rows.iter().take(SHOWN).filter_map(|at| proposal(&supplier, *at)).for_each(|line| tell!("{line}"));
        if rows.len() > SHOWN {
            tell!("... and {} more, none less sure than these. `skumatch review` shows every one.", rows.len() - SHOWN);
        }
        confirm(&format!("Confirm {}?", counted(rows.len(), "row")), self.yes)?;
        report_batch(&supplier.approve(&rows, &[], &self.author.name())?);
        project.keep_summary(&supplier)
    }
}

/// A row beside its item, and its cost beside the shop's price.
fn proposal(supplier: &Supplier, at: usize) -> Option<String> {
    let (run, offer) = (supplier.run(), supplier.offer(at)?);
    let item = run.verdicts[at].candidates.first()?;
    let amounts = [("cost", offer.cost), ("shop's price", supplier.index().get(&item.id)?.price())];
    let amounts = amounts.into_iter().filter_map(|(what, money)| Some(format!("{what} {}", money?)));
    let blocker =
        offer.blocker.filter(|_| offer.cost.is_some() || offer.pack.is_none()).map(|blocker| blocker.to_string());
    let notes = Some(amounts.chain(blocker).collect::<Vec<_>>().join(", ")).filter(|notes| !notes.is_empty());
    let notes = notes.map(|notes| format!("  ({notes})")).unwrap_or_default();
    Some(format!(
        "{:.2}  {} {}  ->  {} {}{notes}",
        item.score,
        run.keys[at],
        run.rows[at].full_name(),
        item.sku,
        item.name
    ))
}
