use super::terminal::counted;
use skumatch::{Destination, Format, Project, Result};

/// Print the next questions about a supplier's list, in the page's order, as JSON Lines
#[derive(clap::Args)]
#[command(after_help = "Example:\n  skumatch queue --supplier Acme --count 10")]
pub struct Args {
    /// The supplier
    #[arg(long, value_name = "NAME")]
    supplier: String,
    /// How many questions to print
    #[arg(long, value_name = "N", default_value_t = 20)]
    count: usize,
}

impl Args {
    pub fn run(self, project: &Project) -> Result<()> {
        let supplier = project.supplier_after_answers(&self.supplier)?;
        let questions = supplier.questions();
        supplier.write_rows(&questions[..self.count.min(questions.len())], &Destination::stdout(Format::Jsonl))?;
        tell!(
            "{}, of which about {} are in the catalog.",
            counted(questions.len(), "open row"),
            supplier.expected_matches()
        );
        Ok(())
    }
}
