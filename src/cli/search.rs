use super::flags::MatchFlags;
use skumatch::{Project, Result};

/// Show the candidates for one title, with the evidence behind each score
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  skumatch search \"olive oil 1l\"\n  skumatch search 4006381333931\n  skumatch search \"olive oil 1l\" --all"
)]
pub struct Args {
    /// A title, a SKU or a barcode
    #[arg(required = true)]
    text: Vec<String>,
    /// Show the weak evidence too
    #[arg(long)]
    all: bool,
    #[command(flatten)]
    matching: MatchFlags,
}

impl Args {
    pub fn run(self, project: &Project) -> Result<()> {
        let (verdict, explanations) =
            self.matching.with_matcher(project, |matcher| Ok(matcher.search(&self.text.join(" "))))?;
        say!("{}: {}", verdict.status, verdict.reason);
        for explanation in explanations {
            let candidate = explanation.candidate;
            say!(
                "\n{:.3}  {}  {}",
                candidate.score,
                if candidate.sku.is_empty() { candidate.id } else { candidate.sku },
                candidate.name
            );
            for conflict in explanation.conflicts {
                say!("       veto: {conflict}");
            }
            for (name, value, effect) in explanation.evidence.iter().take(if self.all { usize::MAX } else { 6 }) {
                say!("       {effect:+.2}  {} = {value:.2}", name.replace('_', " "));
            }
        }
        Ok(())
    }
}
