use skumatch::{Project, Result};

/// Write a commented skumatch.toml, filled in from the index and the store
#[derive(clap::Args)]
#[command(after_help = "Example:\n  skumatch init")]
pub struct Args {}

impl Args {
    pub fn run(self, project: &Project) -> Result<()> {
        let path = project.init()?;
        tell!("Wrote {}. No price or stock is written until it asks for them.", path.display());
        tell!("Next: edit it, then skumatch run");
        Ok(())
    }
}
