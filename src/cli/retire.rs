use super::{flags::Author, terminal::report_batch};
use skumatch::{Project, Result};

/// Stop counting a supplier's offers. Its lists and decisions stay
#[derive(clap::Args)]
#[command(after_help = "Example:\n  skumatch retire --supplier Acme")]
pub struct Args {
    /// The supplier
    #[arg(long, value_name = "NAME")]
    supplier: String,
    #[command(flatten)]
    author: Author,
}

impl Args {
    pub fn run(self, project: &Project) -> Result<()> {
        report_batch(&project.supplier(&self.supplier)?.retire(&self.author.name())?);
        tell!("The next update sells out the items that no other supplier offers.");
        Ok(())
    }
}
