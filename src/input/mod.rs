//! Files into records. Every command reads through [`Source`].
//!
//! Bytes become grids of cells (`formats`), a grid gets its `header`, `columns` and `layout`, and the resulting
//! `table` makes each record only when it is asked for, so that a large file is held once.

mod barcodes;
mod claims;
mod columns;
mod dates;
mod dialect;
mod export;
mod field;
mod formats;
mod grid;
mod header;
mod infer;
mod label;
mod layout;
mod plain;
mod record;
mod repeats;
mod sample;
mod series;
mod shop_cells;
mod summary;
mod table;
mod terms;
mod values;
mod warning;

pub(crate) use export::ShopColumn;
pub use field::Field;
pub(crate) use label::usual_axis;
pub(crate) use plain::read_columns;
pub use summary::{FieldColumn, MissingField, SheetSummary};
pub use warning::{Fault, Warning};

use crate::{
    error::{Error, Fix, Problem, Result},
    product::{DecimalMark, Record},
};
use layout::ProductRow;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use std::{
    io::Read,
    path::{Path, PathBuf},
};
use table::Table;

/// What a person can say about a file where its content does not tell. The default detects everything.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct ReadOptions {
    /// The text encoding, by a label such as `windows-1251`.
    pub encoding: Option<String>,
    /// The one sheet of a workbook to read.
    pub sheet: Option<String>,
    /// Columns by their header, or by their number as in `#2`.
    pub columns: Vec<(Field, String)>,
    /// The decimal mark, for amounts such as `1,234` that allow both.
    pub decimal_mark: Option<DecimalMark>,
}

/// A catalog or a feed, read and understood.
#[derive(Debug)]
pub struct Source {
    path: PathBuf,
    format: String,
    tables: Vec<Table>,
    faults: Vec<Fault>,
    warnings: Vec<Warning>,
}

impl Source {
    /// Reads a file in any supported format, or standard input for `-`.
    pub fn open(path: impl AsRef<Path>, options: &ReadOptions) -> Result<Source> {
        let path = path.as_ref();
        Source::from_bytes(path, load(path)?, options)
    }

    /// Reads several files. Each column that `options` names applies to the files that have it.
    pub fn open_each(paths: &[PathBuf], options: &ReadOptions) -> Result<Vec<Source>> {
        Source::from_each(paths, paths.iter().map(|path| load(path)).collect::<Result<_>>()?, options)
    }

    fn from_each(paths: &[PathBuf], contents: Vec<Vec<u8>>, options: &ReadOptions) -> Result<Vec<Source>> {
        let sources = Source::read_each(paths, contents, options)?;
        options.columns.iter().try_for_each(|(_, typed)| Source::require_column(&sources, typed)).map(|()| sources)
    }

    /// A column that `options` names may be in none of the files.
    pub(crate) fn read_each(paths: &[PathBuf], contents: Vec<Vec<u8>>, options: &ReadOptions) -> Result<Vec<Source>> {
        let read = |(path, bytes): (&PathBuf, _)| {
            Source::understand(path, bytes, options).map_err(|problem| problem.in_file(path))
        };
        paths.iter().zip(contents).map(read).collect()
    }

    /// Fails unless one of the files has a column.
    pub(crate) fn require_column(sources: &[Source], typed: &str) -> Result<()> {
        let tables = sources.iter().flat_map(|source| source.tables.iter().map(move |table| (source, table)));
        let problems = tables.map(|(source, table)| {
            columns::find_column(&table.header.labels, typed).err().map(|problem| problem.in_file(&source.path))
        });
        problems.collect::<Option<Vec<Error>>>().into_iter().flatten().next().map_or(Ok(()), Err)
    }

    /// Reads the content of a file. `path` only names it in messages.
    pub fn from_bytes(path: impl AsRef<Path>, bytes: Vec<u8>, options: &ReadOptions) -> Result<Source> {
        let path = path.as_ref();
        Ok(Source::from_each(&[path.to_owned()], vec![bytes], options)?.remove(0))
    }

    fn understand(path: &Path, bytes: Vec<u8>, options: &ReadOptions) -> Result<Source, Problem> {
        let (mut format, grids) = formats::read(&bytes, options)?;
        drop(bytes);
        let (mut tables, mut warnings, mut first_problem) = (Vec::new(), Vec::new(), None);
        for grid in grids.into_iter().filter(|grid| grid.len() > 0) {
            let (sheet, rows) = (grid.sheet.clone().unwrap_or_default(), grid.len());
            match Table::all_in(grid, options) {
                Ok(found) => tables.extend(found),
                Err(problem) => {
                    let cause = format!("sheet {sheet:?} and its {rows} rows are left out: {}", problem.cause);
                    warnings.push(Warning::new(cause, problem.fix.clone()));
                    first_problem.get_or_insert(problem);
                }
            }
        }
        // A sheet of contacts has names too, and a sheet of stock repeats the products of another.
        let lack = |table: &Table| match (table.columns.get(Field::Name), table.columns.get(Field::Barcode)) {
            (None, None) => Some("it has no names or barcodes"),
            _ if table.header.known <= 1 && table.header.labels.len() > 1 => Some("its header names no SKU or price"),
            _ => None,
        };
        if tables.iter().any(|table| table.header.known > 1 && lack(table).is_none()) {
            for table in tables.extract_if(.., |table| lack(table).is_some()) {
                let sheet = table.grid.sheet.clone().unwrap_or_default();
                let cause = format!("sheet {sheet:?} is left out: {}", lack(&table).unwrap_or_default());
                warnings.push(Warning::new(cause, Fix::ChooseSheet(vec![sheet])));
            }
        }
        if tables.iter().all(|table| table.layout.products.is_empty()) {
            return Err(
                first_problem.unwrap_or_else(|| Problem::new("it holds no products", "Export or download it again"))
            );
        }
        if let Some(export) = &tables[0].export {
            format = format!("{} export, {format}", export.dialect.name);
        }
        warnings.extend(tables.iter().flat_map(Table::warnings));
        let faults = tables.iter().map(Table::faults).collect::<Result<Vec<_>, _>>()?.into_iter().flatten().collect();
        Ok(Source { path: path.to_owned(), format, tables, faults, warnings: warning::without_repeats(&warnings) })
    }

    /// The file's name.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The format and encoding, in words.
    pub fn format(&self) -> &str {
        &self.format
    }

    /// The number of records.
    pub fn len(&self) -> usize {
        self.tables.iter().map(|table| table.layout.products.len()).sum()
    }

    /// Never true of a source that was read: a file without products is an error.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// All records, in the file's order.
    pub fn records(&self) -> Vec<Record> {
        (0..self.len()).into_par_iter().map(|at| self.record(at)).collect()
    }

    /// The records one by one, each made when it is reached.
    pub fn iter(&self) -> impl Iterator<Item = Record> {
        (0..self.len()).map(|at| self.record(at))
    }

    pub(crate) fn record(&self, at: usize) -> Record {
        self.locate(at).map(|(table, product)| table.record(product)).unwrap_or_default()
    }

    fn locate(&self, mut at: usize) -> Option<(&Table, ProductRow)> {
        self.tables.iter().find_map(|table| {
            let found = table.layout.products.get(at).map(|product| (table, *product));
            at = at.saturating_sub(table.layout.products.len());
            found
        })
    }

    /// The sheet that a record came from, in a workbook.
    pub(crate) fn sheet_of(&self, at: usize) -> Option<&str> {
        self.locate(at)?.0.grid.sheet.as_deref()
    }

    /// Fails if two columns claim a price or a cost, for work that must not go without them.
    pub(crate) fn require_clear_prices(&self) -> Result<()> {
        let mut ambiguities = self.tables.iter().flat_map(Table::ambiguities);
        ambiguities.find(|(field, _)| field.is_amount()).map_or(Ok(()), |(_, problem)| Err(problem.in_file(&self.path)))
    }

    /// Whether any sheet has a column for a field. A plain price is also the cost where it stands beside a retail one.
    pub(crate) fn has(&self, field: Field) -> bool {
        let is_cost = |table: &Table| field == Field::Cost && table.price_and_cost()[1].is_some();
        let is_flagged = |table: &Table| {
            field == Field::Stock
                && table.export.as_ref().is_some_and(|export| export.column(ShopColumn::InStock).is_some())
        };
        self.tables.iter().any(|table| table.columns.get(field).is_some() || is_cost(table) || is_flagged(table))
    }

    /// Whether a header itself names a cost. Otherwise a plain price may be taken for one.
    pub fn has_named_cost(&self) -> bool {
        self.tables.iter().any(|table| table.columns.get(Field::Cost).is_some())
    }

    /// The number of the last row, if the file ends inside it: that row is short and has no line end.
    pub fn is_cut_off(&self) -> Option<u32> {
        self.tables.iter().find_map(Table::cut_off_row)
    }

    /// Whether the file says that it holds only what has changed, as a BMEcat update does.
    pub fn is_changes_only(&self) -> bool {
        self.tables.iter().any(|table| table.grid.is_changes_only)
    }

    /// The cells that could not be read.
    pub fn faults(&self) -> &[Fault] {
        &self.faults
    }

    /// Sheets, columns and barcodes that were left out, and why.
    pub fn warnings(&self) -> &[Warning] {
        &self.warnings
    }
}

/// Fails if a file of this size would not be read.
pub(crate) fn check_size(path: &Path, size: u64) -> Result<()> {
    if size <= grid::LARGEST_TEXT as u64 { Ok(()) } else { Err(grid::too_large().in_file(path)) }
}

/// The bytes of a file, or of standard input for `-`.
pub(crate) fn load(path: &Path) -> Result<Vec<u8>> {
    const LIMIT: u64 = grid::LARGEST_TEXT as u64;
    let read = || -> std::io::Result<Option<Vec<u8>>> {
        let (reader, size): (Box<dyn Read>, u64) = match path.to_str() {
            Some("-") => (Box::new(std::io::stdin()), 0),
            _ => (Box::new(std::fs::File::open(path)?), path.metadata()?.len()),
        };
        let mut bytes = Vec::with_capacity(size.min(LIMIT) as usize + 1);
        Ok((size <= LIMIT && reader.take(LIMIT + 1).read_to_end(&mut bytes)? as u64 <= LIMIT).then_some(bytes))
    };
    read().map_err(|error| Error::unreadable(path, error))?.ok_or_else(|| grid::too_large().in_file(path))
}
