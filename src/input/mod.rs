//! Files into records. Every command reads through [`Source`].
//!
//! Bytes become grids of cells (`formats`), a grid gets its `header`, `columns` and `layout`, and the resulting
//! `table` makes each record only when it is asked for, so that a large file is held once.

mod columns;
mod formats;
mod grid;
mod header;
mod label;
mod layout;
mod plain;
mod shop;
mod summary;
mod table;
mod values;

pub use label::Field;
pub(crate) use label::usual_axis;
pub(crate) use plain::read_columns;
pub use summary::SheetSummary;

use crate::{
    error::{Error, Problem, Result},
    product::{DecimalMark, Record},
};
use layout::ProductRow;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use std::{
    fmt,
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

/// A cell that could not be read. Its row is still a record, without that value.
#[derive(Clone, Debug)]
pub struct Fault {
    /// The sheet, in a workbook.
    pub sheet: Option<String>,
    /// The row.
    pub row: u32,
    /// What is wrong with the cell.
    pub cause: String,
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.sheet.iter().try_for_each(|sheet| write!(f, "sheet {sheet:?}, "))?;
        write!(f, "row {}: {}", self.row, self.cause)
    }
}

/// A catalog or a feed, read and understood.
#[derive(Debug)]
pub struct Source {
    path: PathBuf,
    format: String,
    tables: Vec<Table>,
    faults: Vec<Fault>,
    warnings: Vec<String>,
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

    pub(crate) fn from_each(paths: &[PathBuf], contents: Vec<Vec<u8>>, options: &ReadOptions) -> Result<Vec<Source>> {
        let read = |(path, bytes): (&PathBuf, _)| {
            Source::understand(path, bytes, options).map_err(|problem| problem.in_file(path))
        };
        let sources = paths.iter().zip(contents).map(read).collect::<Result<Vec<_>>>()?;
        let tables = || sources.iter().flat_map(|source| source.tables.iter().map(move |table| (source, table)));
        for (_, typed) in &options.columns {
            let mut problems = tables().map(|(source, table)| {
                columns::find_column(&table.header.labels, typed).err().map(|problem| problem.in_file(&source.path))
            });
            if let Some(Some(error)) = problems.next()
                && problems.all(|problem| problem.is_some())
            {
                return Err(error);
            }
        }
        Ok(sources)
    }

    /// Reads the content of a file. `path` only names it in messages.
    pub fn from_bytes(path: impl AsRef<Path>, bytes: Vec<u8>, options: &ReadOptions) -> Result<Source> {
        let path = path.as_ref();
        Ok(Source::from_each(&[path.to_owned()], vec![bytes], options)?.remove(0))
    }

    fn understand(path: &Path, bytes: Vec<u8>, options: &ReadOptions) -> Result<Source, Problem> {
        let (format, grids) = formats::read(&bytes, options)?;
        drop(bytes);
        let mut source =
            Source { path: path.to_owned(), format, tables: Vec::new(), faults: Vec::new(), warnings: Vec::new() };
        let mut first_problem = None;
        for grid in grids.into_iter().filter(|grid| grid.len() > 0) {
            let (sheet, rows) = (grid.sheet.clone().unwrap_or_default(), grid.len());
            match Table::understand(grid, options) {
                Ok(table) => source.add(table)?,
                Err(problem) => {
                    source.warnings.push(format!(
                        "sheet {sheet:?} and its {rows} rows are left out: {}. {}",
                        problem.cause, problem.fix
                    ));
                    first_problem.get_or_insert(problem);
                }
            }
        }
        // A sheet of contacts has names too, and nothing else that a product has.
        let has_fuller_sheet = source.tables.iter().any(|table| table.header.known > 1);
        for table in source
            .tables
            .extract_if(.., |table| has_fuller_sheet && table.header.known == 1 && table.header.labels.len() > 1)
        {
            source.warnings.push(format!(
                "sheet {:?} is left out: it has names, but no SKU or price. --sheet reads it",
                table.grid.sheet.unwrap_or_default()
            ));
        }
        if source.is_empty() {
            return Err(
                first_problem.unwrap_or_else(|| Problem::new("it holds no products", "Export or download it again"))
            );
        }
        Ok(source)
    }

    fn add(&mut self, table: Table) -> Result<(), Problem> {
        self.faults.extend(table.faults()?);
        let ambiguities = table
            .columns
            .ambiguous
            .iter()
            .filter_map(|(field, _)| table.columns.ambiguity(*field, &table.header.labels));
        self.warnings
            .extend(ambiguities.map(|problem| format!("{}, so neither is read. {}", problem.cause, problem.fix)));
        if table.columns.get(Field::Name).is_none() {
            self.warnings.push(
                "no column holds names, so only SKUs and barcodes can match. If one does, pass --column name=HEADER"
                    .to_owned(),
            );
        }
        if let Some(shop) = table.shop.filter(|_| self.tables.is_empty()) {
            self.format = format!("{} export, {}", shop.name(), self.format);
        }
        self.tables.push(table);
        Ok(())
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
        let problems = self.tables.iter().flat_map(|table| {
            table
                .columns
                .ambiguous
                .iter()
                .filter_map(|(field, _)| table.columns.ambiguity(*field, &table.header.labels))
        });
        problems.map(|problem| problem.in_file(&self.path)).next().map_or(Ok(()), Err)
    }

    /// The cells that could not be read.
    pub fn faults(&self) -> &[Fault] {
        &self.faults
    }

    /// Sheets and columns that were left out, and why.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }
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
