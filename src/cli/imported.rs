use super::terminal::counted;
use skumatch::{Project, Result};

/// Say whether the last update is in the shop
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  skumatch imported yes\n  skumatch imported no")]
pub struct Args {
    answer: Answer,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Answer {
    /// All the files of the last update were imported
    Yes,
    /// No update since the shop's export was imported, or each was rolled back
    No,
}

impl Args {
    pub fn run(self, project: &Project) -> Result<()> {
        match self.answer {
            Answer::Yes => match project.note_imported()? {
                0 => tell!("No update is pending."),
                items => tell!("Noted: the last update, of {}, is in the shop.", counted(items, "item")),
            },
            Answer::No => match project.note_not_imported()? {
                0 => tell!("No update is pending."),
                updates => tell!(
                    "Noted: the shop is as its export shows it, without the {} since.",
                    counted(updates, "update")
                ),
            },
        }
        Ok(())
    }
}
