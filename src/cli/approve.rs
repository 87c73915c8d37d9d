use super::{
    flags::{Author, Places},
    terminal::{confirm, counted, report_batch},
};
use skumatch::{Result, workflow::Supplier};

/// Confirm a supplier's matched rows as one batch
#[derive(clap::Args)]
#[command(after_help = "Example:\n  skumatch approve --supplier Acme")]
pub struct Args {
    /// The supplier
    #[arg(long, value_name = "NAME")]
    supplier: String,
    /// Do not ask
    #[arg(long)]
    yes: bool,
    #[command(flatten)]
    author: Author,
}

impl Args {
    pub fn run(self, places: &Places) -> Result<()> {
        const SHOWN: usize = 30;
        let (store, index) = places.open()?;
        let mut supplier = Supplier::load(&store, &index, &self.supplier)?;
        let (rows, run) = (supplier.awaiting_approval(), supplier.run());
        if rows.is_empty() {
            tell!("{} has no matched rows that are not confirmed yet.", supplier.name());
            return Ok(());
        }
        for (at, item) in rows.iter().take(SHOWN).filter_map(|at| Some((*at, run.verdicts[*at].item()?))) {
            tell!("{:.2}  {} {}  ->  {} {}", item.score, run.keys[at], run.rows[at].full_name(), item.sku, item.name);
        }
        if rows.len() > SHOWN {
            tell!("... and {} more, all surer than these. `skumatch review` shows every one.", rows.len() - SHOWN);
        }
        confirm(&format!("Confirm {}?", counted(rows.len(), "row")), self.yes)?;
        report_batch(&supplier.approve(&store, &index, &rows, &[], &self.author.name())?);
        Ok(())
    }
}
