use super::{
    advice::advice,
    reading::{ReadFlags, columns_read, first_faults},
    terminal::counted,
};
use skumatch::{Project, Record, Result, Source, output::write_records};
use std::path::PathBuf;

/// Show how a file is read
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  skumatch inspect prices.xls\n  skumatch inspect prices.csv --column name=Bezeichnung --out records.jsonl"
)]
pub struct Args {
    /// A catalog or a feed, or - for standard input
    file: PathBuf,
    /// Also write every record to this .csv, .jsonl or .xlsx file
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    #[command(flatten)]
    read: ReadFlags,
}

impl Args {
    pub fn run(self, project: &Project) -> Result<()> {
        const SHOWN: usize = 5;
        let destination = self.out.map(|path| project.output(&path, &[&self.file])).transpose()?;
        let source = Source::open(&self.file, &self.read.options())?;
        if let Some(destination) = destination {
            write_records(&source.records(), &destination)?;
        }
        say!("{}: {}; {}", self.file.display(), source.format(), counted(source.len(), "record"));
        say!("Read {}.", columns_read(&source));
        for sheet in source.sheets() {
            let name = sheet.name.map_or("Table".to_owned(), |name| format!("Sheet \"{name}\""));
            let rows = sheet.records + sheet.skipped.iter().map(|(_, count)| count).sum::<usize>();
            let skipped: String = sheet.skipped.iter().map(|(reason, count)| format!(" + {count} {reason}")).collect();
            say!("\n{name}{}", sheet.header_row.map(|row| format!(", header in row {row}")).unwrap_or_default());
            say!("  {} = {}{skipped}", counted(rows, "row"), counted(sheet.records, "record"));
            let (read, unread): (Vec<_>, Vec<_>) =
                sheet.columns.into_iter().partition(|(_, fields)| !fields.is_empty());
            for (header, fields) in read {
                say!("  {:<12} {header}", fields.join(", "));
            }
            if !unread.is_empty() {
                say!(
                    "  {:<12} {}",
                    "not read",
                    unread.into_iter().map(|(header, _)| header).collect::<Vec<_>>().join(", ")
                );
            }
        }
        say!("\nFirst records");
        for record in source.iter().take(SHOWN) {
            say!("  row {}: {}", record.row, summary(&record));
        }
        let faults = source.warnings().iter().map(|warning| warning.with_advice(advice));
        let faults = faults.chain(first_faults(&source, |fault| &fault.cause));
        for (at, fault) in faults.enumerate() {
            say!("{}  {fault}", if at == 0 { "\nFaults\n" } else { "" });
        }
        Ok(())
    }
}

fn summary(record: &Record) -> String {
    let text = |value: Option<String>| value.unwrap_or_default();
    let fields = [
        ("name", record.full_name().chars().take(80).collect()),
        ("sku", record.sku.clone()),
        ("barcode", record.barcode.clone()),
        ("brand", record.brand.clone()),
        ("category", record.category.clone()),
        ("price", text(record.price.map(|price| price.to_string()))),
        ("cost", text(record.cost.map(|cost| cost.to_string()))),
        ("terms", record.terms.to_string()),
        ("also", record.other_costs.iter().map(ToString::to_string).collect::<Vec<_>>().join("; ")),
        ("stock", text(record.stock.map(|stock| stock.to_string()))),
    ];
    fields
        .iter()
        .filter(|(_, value)| !value.is_empty())
        .map(|(field, value)| format!("{field} {}", value.replace('\n', " ")))
        .collect::<Vec<_>>()
        .join(" | ")
}
