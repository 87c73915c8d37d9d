use super::{flags::Author, terminal::report_batch};
use skumatch::{Project, Result};

/// Clear the doubts about a supplier's newest files
#[derive(clap::Args)]
#[command(after_help = "Example:\n  skumatch trust --supplier Acme")]
pub struct Args {
    /// The supplier
    #[arg(long, value_name = "NAME")]
    supplier: String,
    #[command(flatten)]
    author: Author,
}

impl Args {
    pub fn run(self, project: &Project) -> Result<()> {
        let supplier = project.supplier(&self.supplier)?;
        let doubts = supplier.doubts();
        if doubts.is_empty() {
            tell!("Nothing about {} is in doubt.", supplier.name());
            return Ok(());
        }
        let batch = supplier.trust(&self.author.name())?;
        let left = project.supplier(&self.supplier)?.doubts();
        doubts.iter().filter(|doubt| !left.contains(doubt)).for_each(|doubt| tell!("Cleared: {doubt}."));
        report_batch(&batch);
        Ok(())
    }
}
