use super::terminal::progress;
use rayon::prelude::*;
use skumatch::{Error, Result, evaluation::Curriculum};
use std::path::PathBuf;

/// Train the ranker on labelled sets
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  skumatch train sets --out ranker.json\n  skumatch train sets --leave-one-out --out models"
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
}

impl Args {
    pub fn run(self) -> Result<()> {
        let spinner = progress("Training", None);
        let curriculum = Curriculum::read(&self.sets)?;
        let names: Vec<&str> = curriculum.names().collect();
        if self.leave_one_out {
            std::fs::create_dir_all(&self.out).map_err(|error| Error::unwritable(&self.out, error))?;
            names.par_iter().try_for_each(|name| curriculum.train(Some(name)).write(self.out.join(name)))?;
        } else {
            curriculum.train(None).write(&self.out)?;
        }
        drop(spinner);
        tell!("Trained on {}. Use the weights with --model.", names.join(", "));
        Ok(())
    }
}
