use super::terminal::counted;
use skumatch::{Destination, Format, Project, Result};

/// Print the next questions, in the page's order, as JSON Lines
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  skumatch queue --supplier Acme --count 10\n  skumatch queue --by-item")]
pub struct Args {
    /// The supplier
    #[arg(long, value_name = "NAME", required_unless_present = "by_item")]
    supplier: Option<String>,
    /// Instead, the shop's items that have no confirmed offer, each with its likeliest rows from all suppliers
    #[arg(long, conflicts_with = "supplier")]
    by_item: bool,
    /// How many questions to print
    #[arg(long, value_name = "N", default_value_t = 20)]
    count: usize,
}

impl Args {
    pub fn run(self, project: &Project) -> Result<()> {
        let Some(name) = &self.supplier else { return self.by_item(project) };
        let supplier = project.supplier_after_answers(name)?;
        let questions = supplier.questions();
        supplier.write_rows(&questions[..self.count.min(questions.len())], &Destination::stdout(Format::Jsonl))?;
        tell!(
            "{}, of which about {} are in the catalog.",
            counted(questions.len(), "open row"),
            supplier.expected_matches()
        );
        if let Some(learned) = supplier.learned() {
            tell!("{learned}.");
        }
        Ok(())
    }

    fn by_item(&self, project: &Project) -> Result<()> {
        let questions = project.item_questions()?;
        for question in questions.iter().take(self.count) {
            say!("{}", serde_json::json!(question));
        }
        tell!("{} with no confirmed offer and a likely row.", counted(questions.len(), "item"));
        Ok(())
    }
}
