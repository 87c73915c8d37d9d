//! How a person says how to read a file, and is told how it was read.

use super::terminal::counted;
use skumatch::{DecimalMark, Field, ReadOptions, Result, Source};
use std::path::{Path, PathBuf};
use strum::VariantArray;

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

/// Reports what was left out of a file, and the first of its bad values.
pub fn report_reading(source: &Source) {
    const SHOWN: usize = 5;
    let path = source.path().display();
    source.warnings().iter().for_each(|warning| tell!("warning: {path}: {warning}"));
    source.faults().iter().take(SHOWN).for_each(|fault| tell!("warning: {path}, {fault}; the row is used without it"));
    if source.faults().len() > SHOWN {
        tell!("warning: {path}: {} more; `skumatch inspect` lists them", source.faults().len() - SHOWN);
    }
    let mut skipped = std::collections::BTreeMap::new();
    for (reason, count) in source.sheets().into_iter().flat_map(|sheet| sheet.skipped) {
        *skipped.entry(reason).or_insert(0) += count;
    }
    for (reason, count) in skipped.into_iter().filter(|(reason, _)| !matches!(reason.as_str(), "header" | "empty")) {
        tell!("{path}: passed over {} ({reason}).", counted(count, "row"));
    }
}
