//! The library's fixes, as commands and flags.

use skumatch::{Error, Fix};

pub fn advice(fix: &Fix) -> String {
    match fix {
        Fix::NameColumn { field, header: Some(header) } => format!("Choose one, as in --column \"{field}={header}\""),
        Fix::NameColumn { field, header: None } => {
            format!("Name it with --column \"{field}=HEADER\", or by its number with --column \"{field}=#2\"")
        }
        Fix::ChooseSheet(names) => format!("Pass --sheet with one of: {}", names.join(", ")),
        Fix::ChooseEncoding(example) => format!("Save it as XLSX, or name its encoding, as in --encoding {example}"),
        Fix::ChooseDecimalMark => "Pass --decimal-mark point or --decimal-mark comma".to_owned(),
        other => other.to_string(),
    }
}

pub fn explain(error: &Error) -> String {
    error.with_advice(advice)
}
