use super::terminal::{counted, progress};
use skumatch::{Project, Result};

/// Ask a language model about the open rows
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  skumatch ask --supplier Acme\n  skumatch ask --drop")]
pub struct Args {
    /// The supplier
    #[arg(long, value_name = "NAME", required_unless_present = "drop")]
    supplier: Option<String>,
    /// Drop the supplier's opinions instead, or else all of them and every model's exam
    #[arg(long)]
    drop: bool,
}

impl Args {
    pub fn run(self, project: &Project) -> Result<()> {
        let (Some(supplier), false) = (&self.supplier, self.drop) else {
            say!("Dropped {}.", counted(project.drop_opinions(self.supplier.as_deref())?, "opinion"));
            return Ok(());
        };
        let bar = progress("Asking", Some(0));
        let asked = project.ask(supplier, &|asking| {
            bar.set_message(format!("Asking ({} tokens)", asking.tokens_sent.saturating_add(asking.tokens_received)));
            bar.set_length(asking.questions as u64);
            bar.set_position(asking.answered as u64);
        })?;
        drop(bar);
        say!("{asked}");
        asked.failure.map_or(Ok(()), Err)
    }
}
