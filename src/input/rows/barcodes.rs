//! Keeps the real barcodes of a table. Some that are not show only beside the rest of their column.

use crate::{
    input::{
        cells::{
            grid::Row,
            label::{Label, Qualifier},
            values,
        },
        columns::dialect::{Spelling, attributes},
    },
    product::{BarcodeCheck, Fillers, WrittenBarcode},
};
use rayon::prelude::*;

/// Real barcodes all pass the check digit, and one in ten in-house numbers does. So the codes of one length are
/// in-house numbers if more of them fail than pass, and at least this many.
const FEWEST_FAILURES: usize = 3;
/// So many 10-digit codes that are all valid ISBNs are no accident.
const FEWEST_ISBNS: usize = 3;

#[derive(Debug, Default)]
pub struct Barcodes {
    columns: Vec<BarcodeColumn>,
    pub fillers: Fillers,
    /// How many a spreadsheet has rounded, with the first one's row.
    pub damaged: Option<(usize, u32)>,
}

#[derive(Debug)]
struct BarcodeColumn {
    place: Place,
    holds_isbns: bool,
    is_in_house: [bool; WrittenBarcode::LONGEST + 1],
}

/// Where barcodes stand: in a column, or under some names among its `name=value` pairs.
#[derive(Clone, Copy, Debug)]
pub struct Place {
    pub column: usize,
    pub names: Option<&'static [Spelling]>,
}

impl Place {
    fn cell(self, row: Row<'_>) -> &str {
        let cell = row.cell(self.column);
        self.names.map_or(cell, |names| attributes(cell, names).find(|value| !value.is_empty()).unwrap_or_default())
    }
}

/// The codes of one column, counted by their length.
#[derive(Clone, Copy, Default)]
struct Tally {
    passed: [usize; WrittenBarcode::LONGEST + 1],
    failed: [usize; WrittenBarcode::LONGEST + 1],
    isbns: usize,
}

impl Barcodes {
    /// So many rows show what a column holds as well as all of them.
    const SAMPLE_ROWS: usize = 5000;

    pub fn survey<'a>(
        rows: impl IndexedParallelIterator<Item = Row<'a>> + Clone,
        places: &[Place],
        labels: &[Label],
    ) -> Barcodes {
        let mut barcodes = Barcodes::default();
        for &place in places {
            let step = (rows.len() / Barcodes::SAMPLE_ROWS).max(1);
            let mut cells: Vec<&str> = rows.clone().step_by(step).map(|row| place.cell(row)).collect();
            cells.sort_unstable();
            cells.dedup();
            barcodes.columns.push(BarcodeColumn::of(place, &cells, labels[place.column].says(Qualifier::Isbn)));
        }
        let is_damaged =
            |row: &Row| places.iter().any(|place| WrittenBarcode::is_damaged(&values::barcode(place.cell(*row))));
        let damaged = rows.filter(is_damaged).map(|row| (1, row.number));
        barcodes.damaged = damaged.reduce_with(|a, b| (a.0 + b.0, a.1.min(b.1)));
        barcodes
    }

    pub fn is_empty(&self) -> bool {
        self.columns.is_empty()
    }

    /// Visits each of a row's codes that is a barcode, or a filler.
    pub fn visit(&self, row: Row, mut visit: impl FnMut(WrittenBarcode)) {
        for column in &self.columns {
            let cell = values::barcode(column.place.cell(row));
            for code in WrittenBarcode::all_in(&cell).filter(|code| !column.is_in_house[code.len()]) {
                let may_be_isbn = column.holds_isbns || code.is_spelled_as_isbn();
                visit(may_be_isbn.then(|| code.as_isbn()).flatten().unwrap_or(code));
            }
        }
    }

    /// A row's real barcodes, joined by "; ".
    pub fn of(&self, row: Row) -> String {
        let (mut joined, mut seen) = (String::new(), smallvec::SmallVec::<_, 2>::new());
        self.visit(row, |code| {
            if let Some(gtin) = code.gtins().next()
                && !self.fillers.contains(gtin)
                && !seen.contains(&gtin)
            {
                joined.push_str(if seen.is_empty() { "" } else { "; " });
                code.write_to(&mut joined);
                seen.push(gtin);
            }
        });
        joined
    }
}

impl BarcodeColumn {
    fn of(place: Place, cells: &[&str], is_named_isbn: bool) -> BarcodeColumn {
        let mut tally = Tally::default();
        for cell in cells {
            for code in WrittenBarcode::all_in(&values::barcode(cell)) {
                let is_isbn = code.as_isbn().is_some();
                tally.isbns += usize::from(is_isbn);
                match code.check() {
                    BarcodeCheck::Placeholder => {}
                    BarcodeCheck::Failed if !is_isbn => tally.failed[code.len()] += 1,
                    _ => tally.passed[code.len()] += 1,
                }
            }
        }
        let Tally { passed, failed, isbns } = tally;
        BarcodeColumn {
            place,
            holds_isbns: is_named_isbn || (isbns >= FEWEST_ISBNS && isbns == passed[WrittenBarcode::ISBN_LENGTH]),
            is_in_house: std::array::from_fn(|length| {
                failed[length] >= FEWEST_FAILURES && failed[length] > passed[length]
            }),
        }
    }
}
