//! Flags that several commands share, and what they mean to the library.

use super::{advice::advice, reading::report_reading, terminal::counted};
use skumatch::{Config, Destination, Error, Event, Fix, Format, Matcher, Project, Result, Settings, matching::Model};
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
#[command(next_help_heading = "Project")]
pub struct ProjectFlags {
    /// The settings [default: skumatch.toml, if it is there]
    #[arg(long, global = true, value_name = "FILE")]
    config: Option<PathBuf>,
    /// The folder of the index [default: index, beside the settings]
    #[arg(long, global = true, value_name = "DIR")]
    index: Option<PathBuf>,
    /// The file that keeps decisions [default: skumatch.db, beside the settings]
    #[arg(long, global = true, value_name = "FILE")]
    db: Option<PathBuf>,
}

impl ProjectFlags {
    /// Settings that are named must be there, unless the command `may_write` them.
    pub fn open(self, may_write: bool) -> Result<Project> {
        if let Some(path) = self.config.clone().filter(|path| !may_write && !path.exists()) {
            return Err(Error::File {
                path,
                row: None,
                cause: "there are no settings here".to_owned(),
                fix: Fix::WriteSettings,
            });
        }
        let project = Project::new(Config::read(self.config.unwrap_or(Config::FILE.into()))?).with_events(report);
        let project = self.index.into_iter().fold(project, Project::with_index);
        Ok(self.db.into_iter().fold(project, Project::with_store))
    }
}

fn report(event: Event) {
    match event {
        Event::Read(source) => report_reading(source),
        Event::Asked(asked) => tell!("{asked}"),
        Event::Warning(warning) => tell!("warning: {}", warning.with_advice(advice)),
        Event::Indexed(changes) => {
            let (items, skumatch::index::IndexChanges { added, changed, removed, .. }) =
                (counted(changes.items, "item"), changes);
            tell!("Indexed {items}: {added} added, {changed} changed, {removed} removed.")
        }
        _ => {}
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
    pub fn destination(&self, project: &Project, inputs: &[&Path]) -> Result<Destination> {
        self.out.as_ref().map_or(Ok(Destination::stdout(self.format)), |path| project.output(path, inputs))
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
    pub model: Option<PathBuf>,
}

fn parse_probability(text: &str) -> Result<f32, &'static str> {
    text.parse().ok().filter(|value| (0.5..=1.0).contains(value)).ok_or("write a number from 0.5 to 1")
}

impl MatchFlags {
    /// Opens the index and the model, and lends a matcher that uses them.
    pub fn with_matcher<T>(&self, project: &Project, work: impl FnOnce(Matcher) -> Result<T>) -> Result<T> {
        let index = project.index()?;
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
