use super::flags::Author;
use skumatch::{Project, Result};
use std::path::PathBuf;

/// Take back a decision, a batch or a list
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  skumatch undo\n  skumatch undo 12\n  skumatch undo --supplier Acme --row A17\n  skumatch undo --supplier Acme --list\n  skumatch undo --supplier Acme --list stock-0412.csv"
)]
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
    /// The supplier's newest file instead, or its recent one with this name
    #[arg(long, value_name = "FILE", requires = "supplier", conflicts_with = "row")]
    list: Option<Option<PathBuf>>,
    #[command(flatten)]
    author: Author,
}

impl Args {
    pub fn run(self, project: &Project) -> Result<()> {
        let by = self.author.name();
        match (self.supplier.as_deref(), &self.row) {
            (Some(supplier), Some(key)) => {
                let batch = project.supplier(supplier)?.undo_row(key, &by)?;
                tell!("Took back the decision on {key} from batch {}.", batch.id);
            }
            (Some(supplier), None) if self.list.is_some() => {
                let file = match self.list.flatten().as_ref().and_then(|path| path.file_name()) {
                    Some(name) => project.undo_file_named(supplier, &name.to_string_lossy(), &by)?,
                    None => project.undo_list(supplier, &by)?,
                };
                tell!("Took back {file}.");
            }
            (supplier, _) => {
                let batch =
                    self.batch.map_or_else(|| project.undo_newest(supplier, &by), |batch| project.undo(batch, &by))?;
                tell!("Took back batch {}: {}.", batch.id, batch.summary);
            }
        }
        Ok(())
    }
}
