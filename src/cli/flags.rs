//! Flags that several commands share, and what they mean to the library.

use super::terminal::report_reading;
use skumatch::{
    DecimalMark, Destination, Field, Format, Index, Matcher, Model, ReadOptions, Result, Settings, Source, Store,
};
use std::path::{Path, PathBuf};
use strum::VariantArray;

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
#[command(next_help_heading = "Reading")]
pub struct ReadFlags {
    /// Say which column holds a field, by header or number: name=Bezeichnung, sku=#1
    #[arg(long, value_name = "FIELD=HEADER", value_parser = parse_column)]
    column: Vec<(Field, String)>,
    /// Read only this sheet of a workbook
    #[arg(long, value_name = "NAME")]
    sheet: Option<String>,
    /// The text encoding, if it is detected wrongly: windows-1251, utf-16
    #[arg(long, value_name = "NAME")]
    encoding: Option<String>,
    /// The decimal mark, where amounts such as 1,234 allow both: point or comma
    #[arg(long, value_name = "MARK")]
    decimal_mark: Option<DecimalMark>,
}

fn parse_column(text: &str) -> Result<(Field, String), String> {
    let fields: Vec<String> = Field::VARIANTS.iter().map(ToString::to_string).collect();
    let parsed =
        text.split_once('=').and_then(|(field, header)| Some((field.trim().parse().ok()?, header.trim().to_owned())));
    parsed.ok_or_else(|| format!("write FIELD=HEADER, where FIELD is one of {}", fields.join(", ")))
}

impl ReadFlags {
    pub fn options(&self) -> ReadOptions {
        ReadOptions {
            encoding: self.encoding.clone(),
            sheet: self.sheet.clone(),
            columns: self.column.clone(),
            decimal_mark: self.decimal_mark,
        }
    }

    pub fn open_each(&self, paths: &[PathBuf]) -> Result<Vec<Source>> {
        let sources = Source::open_each(paths, &self.options())?;
        sources.iter().for_each(report_reading);
        Ok(sources)
    }

    pub fn open(&self, path: &Path) -> Result<Source> {
        Source::open(path, &self.options()).inspect(report_reading)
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
