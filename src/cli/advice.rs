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
        Fix::IndexCatalog => {
            "Run `skumatch index CATALOG`, or pass --catalog to match; no decision is lost by that".to_owned()
        }
        Fix::ReplaceCatalog => "Export the whole catalog, or pass --replace if they are really gone".to_owned(),
        Fix::ForceList => {
            "Nothing was recorded. Check the file, or pass --force to `skumatch match` if it is right".to_owned()
        }
        Fix::Trust(name) => format!("If that is right, run `skumatch trust --supplier {name:?}`"),
        Fix::NameColumnOrTrust { supplier, field, header } => format!(
            "Match the file again with --column \"{field}={header}\" if that holds it, or else run \
             `skumatch trust --supplier {supplier:?}`"
        ),
        Fix::IgnoreRowsOrTrust(name) => format!(
            "Leave out the rows that do not apply with `skumatch decide --ignore`, or take the cheapest with \
             `skumatch trust --supplier {name:?}`"
        ),
        Fix::RestoreOrRetire(name) => {
            format!("Put its table back into skumatch.toml, or run `skumatch retire --supplier {name:?}`")
        }
        Fix::AddSupplier(known) if known.is_empty() => {
            "Run `skumatch match FEED --supplier NAME` first, or pass --db".to_owned()
        }
        Fix::AddSupplier(known) => {
            format!("The suppliers are {}. `skumatch match FEED --supplier NAME` adds one", known.join(", "))
        }
        Fix::SearchCatalog => "Find its SKU with `skumatch search`".to_owned(),
        Fix::SeeHistory => "`skumatch history` shows what is in force".to_owned(),
        Fix::OtherOutput => "Give --out another name".to_owned(),
        Fix::StoreDecisions => {
            "Store them with `skumatch decide --supplier NAME --from FILE`, delete the file, or give --out another name"
                .to_owned()
        }
        Fix::CheckStore => "Check --db, or restore the file from a backup".to_owned(),
        Fix::WriteSettings => "Fill in skumatch.toml, which `skumatch init` writes".to_owned(),
        other => other.to_string(),
    }
}

pub fn explain(error: &Error) -> String {
    error.with_advice(advice)
}
