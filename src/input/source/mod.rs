//! A file that was read: its tables, and their records.

mod shop_cells;
pub mod summary;

use super::{
    Fault, Field, ReadOptions, Warning,
    columns::{self, dialect::ShopColumn},
    file::load,
    formats,
    rows::{layout::ProductRow, table::Table},
    warning,
};
use crate::{
    error::{Error, Fix, Problem, Result},
    product::Record,
};
use rayon::prelude::*;
use std::path::{Path, PathBuf};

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

    /// Several files as one list, each of them like a sheet of a workbook.
    pub(crate) fn joined(mut parts: Vec<Source>) -> Option<Source> {
        if parts.len() > 1 {
            parts.iter_mut().for_each(Source::name_sheets_after_file);
        }
        parts.into_iter().reduce(|mut whole, part| {
            whole.tables.extend(part.tables);
            whole.faults.extend(part.faults);
            whole.warnings.extend(part.warnings);
            whole
        })
    }

    fn name_sheets_after_file(&mut self) {
        let file = self.path.file_name().unwrap_or_default().to_string_lossy();
        let sheets = self.tables.iter_mut().map(|table| &mut table.grid.sheet);
        for sheet in sheets.chain(self.faults.iter_mut().map(|fault| &mut fault.sheet)) {
            *sheet = Some(sheet.as_ref().map_or_else(|| file.to_string(), |sheet| format!("{file}: {sheet}")));
        }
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

    /// The number of the last row of a CSV file, if no line end follows it. Its last cell may then be cut short.
    pub fn lacks_last_line_end(&self) -> Option<u32> {
        let grid = self.tables.iter().map(|table| &table.grid).find(|grid| grid.unended_width.is_some())?;
        Some(grid.row(grid.len() - 1).number)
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
