use super::terminal::{progress, refused};
use rayon::prelude::*;
use skumatch::{Error, Result, evaluation::TrainingSets};
use std::path::PathBuf;

/// Train the ranker on labelled sets
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  skumatch train sets --out ranker.json\n  skumatch train sets --leave-one-out --twins shoes,boots --out models"
)]
pub struct Args {
    /// A folder of sets, each a folder with catalog.csv, feed.csv and gold.csv
    sets: PathBuf,
    /// The file for the weights
    #[arg(long, value_name = "PATH")]
    out: PathBuf,
    /// Make --out a folder, with one model for each set that has not seen that set
    #[arg(long)]
    leave_one_out: bool,
    /// Sets that share a source, and so are left out together. Repeat it for each group
    #[arg(long, value_name = "SET,SET", requires = "leave_one_out")]
    twins: Vec<String>,
}

impl Args {
    pub fn run(self) -> Result<()> {
        let spinner = progress("Training", None);
        let sets = TrainingSets::read(&self.sets)?;
        let names: Vec<&str> = sets.names().collect();
        if self.leave_one_out {
            std::fs::create_dir_all(&self.out).map_err(|error| Error::unwritable(&self.out, error))?;
            self.groups(&names)?.par_iter().try_for_each(|group| {
                let model = sets.train(group);
                group.iter().try_for_each(|name| model.write(self.out.join(name)))
            })?;
        } else {
            sets.train(&[]).write(&self.out)?;
        }
        drop(spinner);
        tell!("Trained on {}. Use the weights with --model.", names.join(", "));
        Ok(())
    }

    /// Each set once, with its twins or alone.
    fn groups<'a>(&'a self, names: &[&'a str]) -> Result<Vec<Vec<&'a str>>> {
        let mut groups: Vec<Vec<&str>> =
            self.twins.iter().map(|twins| twins.split(',').map(str::trim).collect()).collect();
        let mut alone = names.to_vec();
        for twin in groups.concat() {
            let Some(at) = alone.iter().position(|name| *name == twin) else {
                let cause = format!("\"{twin}\" is no set of {}, or is named twice", self.sets.display());
                return Err(refused(cause, "Name each set in one --twins at most"));
            };
            alone.remove(at);
        }
        groups.extend(alone.into_iter().map(|name| vec![name]));
        Ok(groups)
    }
}
