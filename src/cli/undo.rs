use super::{
    flags::{Author, Places},
    terminal::refused,
};
use skumatch::{Index, Result, Store, workflow::Supplier};

/// Take back a decision or a batch
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  skumatch undo\n  skumatch undo 12\n  skumatch undo --supplier Acme --row A17")]
pub struct Args {
    /// The batch, by its number in `history` [default: the newest that is in force]
    #[arg(conflicts_with = "supplier")]
    batch: Option<i64>,
    /// The newest batch of this supplier
    #[arg(long, value_name = "NAME")]
    supplier: Option<String>,
    /// Only the last decision on this row, even if it was part of a batch
    #[arg(long, value_name = "KEY", requires = "supplier")]
    row: Option<String>,
    #[command(flatten)]
    author: Author,
}

impl Args {
    pub fn run(self, places: &Places) -> Result<()> {
        let (store, by) = (Store::open(&places.db)?, self.author.name());
        if let Some((supplier, key)) = self.supplier.as_ref().zip(self.row.as_ref()) {
            let batch = Supplier::load(&store, &Index::open(&places.index)?, supplier)?.undo_row(&store, key, &by)?;
            tell!("Took back the decision on {key} from batch {}.", batch.id);
            return Ok(());
        }
        let newest = store
            .history(self.supplier.as_deref())?
            .into_iter()
            .find(|batch| batch.undone < batch.decisions)
            .map(|batch| batch.id);
        let batch = store.undo(
            self.batch
                .or(newest)
                .ok_or_else(|| refused("there is nothing to undo", "`skumatch history` shows what was decided"))?,
            &by,
        )?;
        tell!("Took back batch {}: {}.", batch.id, batch.summary);
        Ok(())
    }
}
