use super::flags::OutFlags;
use skumatch::{
    Project, Result,
    output::{Cell, Table},
};

/// List who decided what, the newest first
#[derive(clap::Args)]
#[command(after_help = "Example:\n  skumatch history --supplier Acme")]
pub struct Args {
    /// Only this supplier
    #[arg(long, value_name = "NAME")]
    supplier: Option<String>,
    #[command(flatten)]
    out: OutFlags,
}

impl Args {
    pub fn run(self, project: &Project) -> Result<()> {
        let batches = project.history(self.supplier.as_deref())?;
        let table = Table::of(["batch", "at", "by", "supplier", "summary", "decisions", "undone"], batches, |batch| {
            let [at, by, summary] = [&batch.made_at, &batch.made_by, &batch.summary].map(Cell::from);
            [
                Cell::Count(batch.id),
                at,
                by,
                batch.supplier.as_ref().into(),
                summary,
                Cell::Count(batch.decisions.into()),
                Cell::Count(batch.undone.into()),
            ]
        });
        table.write(&self.out.destination(project, &[])?)
    }
}
