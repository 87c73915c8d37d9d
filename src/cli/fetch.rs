use super::{advice::explain, terminal::progress};
use skumatch::{Project, Result};
use std::process::ExitCode;

/// Download the lists that have an address, as `run` does first
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  skumatch fetch\n  skumatch fetch --supplier Acme")]
pub struct Args {
    /// Only this supplier's
    #[arg(long, value_name = "NAME")]
    supplier: Option<String>,
}

impl Args {
    pub fn run(self, project: &Project) -> Result<ExitCode> {
        let spinner = progress("Downloading", None);
        let all = project.fetch(self.supplier.as_deref())?;
        let rates = if self.supplier.is_none() { project.fetch_rates() } else { Ok(None) };
        drop(spinner);
        for fetched in &all {
            for file in &fetched.files {
                say!("{}: {}", fetched.supplier, file.display());
            }
            match &fetched.failure {
                Some(error) => tell!("error: {}: {}", fetched.supplier, explain(error)),
                None if fetched.files.is_empty() => say!("{}: nothing is new.", fetched.supplier),
                None => {}
            }
        }
        match rates? {
            Some(day) => say!("Exchange rates of {day}."),
            None if all.is_empty() => say!("The settings give no list an address."),
            None => {}
        }
        Ok(if all.iter().any(|fetched| fetched.failure.is_some()) { ExitCode::FAILURE } else { ExitCode::SUCCESS })
    }
}
