//! Flags that several commands share, and what they mean to the library.

use skumatch::{Destination, Format, Index, Matcher, Model, Result, Settings, Store};
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
#[command(next_help_heading = "Places")]
pub struct Places {
    /// The folder of the index
    #[arg(long, global = true, value_name = "DIR", default_value = "index")]
    pub index: PathBuf,
    /// The file that keeps decisions
    #[arg(long, global = true, value_name = "FILE", default_value = "skumatch.db")]
    pub db: PathBuf,
}

impl Places {
    /// A file to write, which is none of `inputs` and none of the project's own.
    pub fn output(&self, path: &Path, inputs: &[&Path]) -> Result<Destination> {
        Destination::file(path, &[inputs, &[&self.db]].concat())
    }

    pub fn open(&self) -> Result<(Store, Index)> {
        Ok((Store::open(&self.db)?, Index::open(&self.index)?))
    }
}

#[derive(clap::Args)]
pub struct Author {
    /// The name under which decisions are recorded [default: the system's user name]
    #[arg(long, value_name = "NAME", env = "SKUMATCH_USER")]
    by: Option<String>,
}

impl Author {
    pub fn name(&self) -> String {
        self.by.clone().or_else(|| whoami::username().ok()).unwrap_or_else(|| "unknown".to_owned())
    }
}

#[derive(clap::Args)]
pub struct OutFlags {
    /// Write to this file instead of standard output; .csv, .jsonl or .xlsx picks the format
    #[arg(long, value_name = "FILE")]
    pub out: Option<PathBuf>,
    /// The format on standard output: csv or jsonl
    #[arg(long, default_value = "csv", conflicts_with = "out")]
    format: Format,
}

impl OutFlags {
    pub fn destination(&self, places: &Places, inputs: &[&Path]) -> Result<Destination> {
        let inputs: Vec<&Path> = inputs.iter().copied().chain([places.db.as_path()]).collect();
        self.out.as_ref().map_or(Ok(Destination::stdout(self.format)), |path| Destination::file(path, &inputs))
    }
}

#[derive(clap::Args)]
#[command(next_help_heading = "Matching")]
pub struct MatchFlags {
    /// The supplier uses the shop's SKUs, so an equal SKU is enough
    #[arg(long)]
    shared_skus: bool,
    /// A row is matched from this probability
    #[arg(long, value_name = "P", value_parser = parse_probability, default_value_t = Settings::default().matched_from)]
    matched_from: f32,
    /// A row is new from this probability that no item is the product
    #[arg(long, value_name = "P", value_parser = parse_probability, default_value_t = Settings::default().new_from)]
    new_from: f32,
    /// Rank with these weights, from `skumatch train`
    #[arg(long, value_name = "FILE")]
    model: Option<PathBuf>,
}

fn parse_probability(text: &str) -> Result<f32, &'static str> {
    text.parse().ok().filter(|value| (0.5..=1.0).contains(value)).ok_or("write a number from 0.5 to 1")
}

impl MatchFlags {
    /// Opens the index and the model, and lends a matcher that uses them.
    pub fn with_matcher<T>(&self, places: &Places, work: impl FnOnce(Matcher) -> Result<T>) -> Result<T> {
        let index = Index::open(&places.index)?;
        let model = self.model.as_ref().map(Model::read).transpose()?;
        let settings =
            Settings { shared_skus: self.shared_skus, matched_from: self.matched_from, new_from: self.new_from };
        work(
            Matcher::new(&index)
                .with_settings(settings)
                .with_model(model.as_ref().unwrap_or_else(|| Model::built_in())),
        )
    }
}
