//! How a person says how to read a file, and is told how it was read.

use super::{advice::advice, terminal::counted};
use skumatch::{
    Field, ReadOptions, Result, Source,
    input::{Fault, FieldColumn},
    product::DecimalMark,
};
use std::{
    collections::HashMap,
    hash::Hash,
    path::{Path, PathBuf},
};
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

/// Which column became each field that changes a match or an amount.
pub fn columns_read(source: &Source) -> String {
    use Field::*;
    const SHOWN: [Field; 18] = [
        Sku,
        Name,
        Barcode,
        Cost,
        Retail,
        Price,
        Stock,
        Unit,
        CaseQuantity,
        PriceUnit,
        Discount,
        TaxRate,
        MinQuantity,
        ValidFrom,
        ValidTo,
        PromoCost,
        MinPrice,
        Warehouse,
    ];
    let read: Vec<FieldColumn> = source.sheets().into_iter().flat_map(|sheet| sheet.fields).collect();
    let describe = |field: Field| {
        let mut headers = Vec::new();
        for column in read.iter().filter(|column| column.field == field) {
            let header =
                format!("\"{}\"{}", column.header, if column.is_inferred { " (inferred from its cells)" } else { "" });
            headers.extend((!headers.contains(&header)).then_some(header));
        }
        (!headers.is_empty()).then(|| format!("{field} {}", headers.join(" and ")))
    };
    SHOWN.into_iter().filter_map(describe).collect::<Vec<_>>().join(", ")
}

/// The first fault of each kind, with a count of the others.
pub fn first_faults<'a, K: Hash + Eq>(source: &'a Source, kind: impl Fn(&'a Fault) -> K) -> Vec<String> {
    let mut counts = HashMap::new();
    source.faults().iter().for_each(|fault| *counts.entry(kind(fault)).or_insert(0) += 1);
    let describe = |fault| match counts.remove(&kind(fault))? {
        1 => Some(fault.to_string()),
        count => Some(format!("{fault} (and {} like it)", counted(count - 1, "more row"))),
    };
    source.faults().iter().filter_map(describe).collect()
}

/// Reports how a file was read, and what was left out of it.
pub fn report_reading(source: &Source) {
    let path = source.path().display();
    tell!("{path}: read {}.", columns_read(source));
    source.warnings().iter().for_each(|warning| tell!("warning: {path}: {}", warning.with_advice(advice)));
    for fault in first_faults(source, |fault| fault.field) {
        tell!("warning: {path}, {fault}; the row is used without it");
    }
    let mut skipped = std::collections::BTreeMap::new();
    for (reason, count) in source.sheets().into_iter().flat_map(|sheet| sheet.skipped) {
        *skipped.entry(reason).or_insert(0) += count;
    }
    for (reason, count) in skipped.into_iter().filter(|(reason, _)| !matches!(reason.as_str(), "header" | "empty")) {
        tell!("{path}: passed over {} ({reason}).", counted(count, "row"));
    }
}
