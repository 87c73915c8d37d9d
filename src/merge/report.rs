//! `report.md`: what a merge did, for the person who is about to import it.

use super::{
    Merge,
    values::{Conflict, Part},
};
use std::{
    collections::BTreeMap,
    io::{Result, Write},
};
use strum::VariantArray;

const SHOWN: usize = 25;

pub(super) fn write(merge: &Merge, conflicts: &[Conflict], close: &[[usize; 2]], out: &mut dyn Write) -> Result<()> {
    let mut report = Report { merge, out };
    report.prices()?;
    report.counts()?;
    report.conflicts(conflicts)?;
    report.fills_and_exceptions()?;
    report.barcode_joins()?;
    report.close_pairs(close)?;
    report.columns()?;
    report.rules()
}

struct Report<'a> {
    merge: &'a Merge<'a>,
    out: &'a mut dyn Write,
}

/// A user's text as Markdown that shows just that text.
fn plain(text: &str) -> String {
    let escape = |c: char| match c {
        '<' => "&lt;".to_owned(),
        '\\' | '`' | '*' | '_' | '[' | ']' | '|' | '~' | '&' => format!("\\{c}"),
        _ if c.is_control() => " ".to_owned(),
        _ => c.to_string(),
    };
    text.chars().take(200).map(escape).collect()
}

fn tally<K: Ord + ToString>(keys: impl Iterator<Item = (K, usize)>) -> impl Iterator<Item = [String; 2]> {
    let mut counts: BTreeMap<K, usize> = BTreeMap::new();
    keys.for_each(|(key, count)| *counts.entry(key).or_default() += count);
    counts.into_iter().map(|(key, count)| [key.to_string(), count.to_string()])
}

impl Report<'_> {
    fn section<const N: usize>(
        &mut self,
        heading: &str,
        note: &str,
        headers: [&str; N],
        rows: impl IntoIterator<Item = [String; N]>,
    ) -> Result<()> {
        write!(self.out, "\n## {heading}\n\n")?;
        let lines: Vec<String> =
            rows.into_iter().map(|row| format!("| {} |\n", row.map(|cell| plain(&cell)).join(" | "))).collect();
        if lines.is_empty() {
            return writeln!(self.out, "None.");
        }
        write!(
            self.out,
            "{note}{}| {} |\n|{}\n{}",
            if note.is_empty() { "" } else { "\n\n" },
            headers.join(" | "),
            "---|".repeat(N),
            lines.concat()
        )
    }

    fn prices(&mut self) -> Result<()> {
        let options = self.merge.options;
        writeln!(self.out, "# Merge report")?;
        let rows = self.merge.sources.iter().map(|source| {
            let column = match source.price_headers() {
                _ if options.config.pricing.is_some() && source.dialect().is_none() => {
                    "none: the pricing rules make the price".to_owned()
                }
                [Some(price), Some(cost)] if options.cost_as_price => format!("\"{price}\", else \"{cost}\""),
                [Some(price), _] => format!("\"{price}\""),
                [None, Some(cost)] if options.cost_as_price => format!("\"{cost}\", a cost that was let stand in"),
                [None, Some(cost)] => format!("none: \"{cost}\" is a cost"),
                [None, None] => "none".to_owned(),
            };
            [source.path().display().to_string(), column]
        });
        let state = if options.publish { "published and active" } else { "drafts" };
        let note =
            format!("Check these before you import: a supplier's price may be wholesale. The products are {state}.");
        self.section("Selling prices", &note, ["File", "Column that became the selling price"], rows)
    }

    fn counts(&mut self) -> Result<()> {
        let counts = self.merge.counts();
        let files =
            self.merge.sources.iter().map(|source| (format!("Rows in {}", source.path().display()), source.len()));
        let totals = [
            ("Rows in", counts.rows),
            ("Products", counts.products),
            ("Variants", counts.variants),
            ("Repeated listings", counts.repeated_listings),
            ("Rows merged", counts.rows_merged),
            ("Rows held", counts.rows_held),
            ("Products in the import", counts.products_out),
            ("Variants in the import", counts.variants_out),
        ];
        let rows = files
            .chain(totals.map(|(what, count)| (what.to_owned(), count)))
            .map(|(what, count)| [what, count.to_string()]);
        self.section("Counts", "", ["What", "Count"], rows)
    }

    fn conflicts(&mut self, conflicts: &[Conflict]) -> Result<()> {
        let merge = self.merge;
        let priced = |at: usize| {
            format!("{} ({}, row {})", merge.value(at, Part::Price), merge.file(at), merge.listings[at].record.row)
        };
        let of_prices =
            conflicts.iter().take_while(|conflict| conflict.part == Part::Price).take(SHOWN).map(|conflict| {
                let [kept, other] = conflict.listings.map(priced);
                [
                    merge.title(conflict.product).to_owned(),
                    conflict.variant.options(),
                    kept,
                    other,
                    conflict.difference.unwrap_or_default().to_string(),
                ]
            });
        self.section(
            "Price conflicts",
            "The largest first. conflicts.csv has them all.",
            ["Product", "Options", "Kept", "Other", "Difference"],
            of_prices,
        )?;
        let by_field = conflicts
            .chunk_by(|a, b| a.part == b.part)
            .map(|same| [<&str>::from(same[0].part).to_owned(), same.len().to_string()]);
        self.section("Conflicts by field", "", ["Field", "Rows that disagree"], by_field)
    }

    fn fills_and_exceptions(&mut self) -> Result<()> {
        let variants = || self.merge.variants().map(|(_, variant)| variant);
        let fills = variants().flat_map(|variant| {
            let filled = Part::VARIANTS
                .iter()
                .filter(|part| variant.values.giver(**part).is_some_and(|giver| giver != variant.listings[0]));
            filled.map(|part| (<&str>::from(part), 1))
        });
        self.section(
            "Fills by field",
            "Values that the winning row lacked and another gave.",
            ["Field", "Variants"],
            tally(fills),
        )?;
        let exceptions = variants().filter_map(|variant| Some((variant.hold.as_ref()?, variant.listings.len())));
        self.section("Exceptions by reason", "exception-log.csv lists the rows.", ["Reason", "Rows"], tally(exceptions))
    }

    fn barcode_joins(&mut self) -> Result<()> {
        let merge = self.merge;
        let joins =
            merge.variants().flat_map(|(product, variant)| variant.retitled.iter().map(move |at| (product, *at)));
        let rows = joins.map(|(product, at)| {
            let record = &merge.listings[at].record;
            [
                merge.title(product).to_owned(),
                format!("{} ({}, row {})", record.name, merge.file(at), record.row),
                record.barcode.clone(),
            ]
        });
        self.section(
            "Joined by barcode alone",
            "Check that these are the same product.",
            ["Product", "Also listed as", "Barcode"],
            rows,
        )
    }

    fn close_pairs(&mut self, close: &[[usize; 2]]) -> Result<()> {
        let merge = self.merge;
        let rows = close
            .iter()
            .take(SHOWN)
            .map(|pair| pair.map(|at| format!("{} ({})", merge.listings[at].record.name, merge.file(at))));
        self.section(
            "Possibly the same",
            &format!("These stayed apart. possibly-the-same.csv has all {}.", close.len()),
            ["Product", "Other"],
            rows,
        )
    }

    fn columns(&mut self) -> Result<()> {
        for source in self.merge.sources {
            let sheets = source.sheets();
            let columns = sheets.iter().flat_map(|sheet| &sheet.columns).map(|(header, fields)| {
                [header.clone(), if fields.is_empty() { "not carried over".to_owned() } else { fields.join(", ") }]
            });
            let skipped = sheets
                .iter()
                .flat_map(|sheet| &sheet.skipped)
                .map(|(reason, count)| format!("; {count} skipped as {reason}"));
            let note = format!(
                "{}; {} values unreadable{}.",
                source.format(),
                source.faults().len(),
                skipped.collect::<String>()
            );
            self.section(
                &format!("Columns of {}", plain(&source.path().to_string_lossy())),
                &note,
                ["Column", "Read as"],
                columns,
            )?;
        }
        Ok(())
    }

    fn rules(&mut self) -> Result<()> {
        let options = self.merge.options;
        let image = if options.allow_missing_image { "" } else { ", an image" };
        let sku = if options.allow_missing_sku {
            "no SKU that another variant uses"
        } else {
            "a SKU that no other variant uses"
        };
        write!(
            self.out,
            "\n## Rules\n\n\
             1. Titles are one product if they are equal but for case, punctuation, word order, plurals and these words: {}. \
             Different brands, and whatever one file lists as two products, stay apart.\n\
             2. A variant is a product with its options. An equal barcode joins two rows, and different ones keep them apart.\n\
             3. The row with the most of SKU, price, image, stock, weight and description wins; then the earlier file, then the earlier row.\n\
             4. A gap is filled from the next row that has the value. Nothing is averaged, estimated or invented.\n\
             5. A variant is imported only with a price{image} and {sku}.\n",
            plain(&options.fillers.join(", "))
        )
    }
}
