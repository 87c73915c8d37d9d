//! A supplier's file, read as its last one was and described as a delivery.

use super::Project;
use crate::{
    config::modified,
    error::{Error, Fix, Result},
    input::{Field, FieldColumn, ReadOptions, Source, load},
    store::{Column, Columns, Delivery, KnownBy, ListState},
};
use jiff::Timestamp;
use std::path::{Path, PathBuf};

/// A supplier's file that has been read, and can be recorded.
pub struct Feed {
    pub(super) supplier: String,
    source: Source,
    pub(super) delivery: Delivery,
}

impl Feed {
    /// The file as it was read.
    pub fn source(&self) -> &Source {
        &self.source
    }

    /// The options that it was read with: those given, those of the settings and those remembered.
    pub fn options(&self) -> &ReadOptions {
        &self.delivery.reading
    }

    pub(crate) fn into_source(self) -> Source {
        self.source
    }
}

/// Files that make one list are known by all their bytes, named after all of them, and as old as the oldest.
pub(super) fn content_hash(contents: &[Vec<u8>]) -> i64 {
    let mut hasher = xxhash_rust::xxh3::Xxh3::new();
    contents.iter().for_each(|bytes| hasher.update(bytes));
    hasher.digest().cast_signed()
}

pub(crate) fn file_name(paths: &[PathBuf]) -> String {
    paths.iter().map(|path| path.file_name().unwrap_or_default().to_string_lossy()).collect::<Vec<_>>().join(" + ")
}

pub(super) fn first_modified(paths: &[PathBuf]) -> Timestamp {
    paths.iter().map(|path| modified(path)).min().unwrap_or_default()
}

pub(super) fn load_each(paths: &[PathBuf]) -> Result<Vec<Vec<u8>>> {
    paths.iter().map(|path| load(path)).collect()
}

impl Project {
    /// Reads a supplier's file with the `given` options, else with those of the settings, else as last time.
    pub fn read_feed(&self, path: impl AsRef<Path>, supplier: &str, given: &ReadOptions) -> Result<Feed> {
        self.read_file(path.as_ref(), supplier, given, false)
    }

    /// `is_stock` says that the file is for its stock alone, whatever else it holds.
    pub(crate) fn read_file(&self, path: &Path, supplier: &str, given: &ReadOptions, is_stock: bool) -> Result<Feed> {
        let mut state = ListState::default();
        if let Some(store) = self.store_if_there()?
            && let Some(known) = store.find_supplier(supplier)?
            && let Some(newest) = store.recent_deliveries(known.id)?.into_iter().next()
        {
            state = newest.state;
        }
        self.read_after((&[path.to_owned()], is_stock), supplier, given, &state)
    }

    /// Reads the files that together follow a list with this `state`.
    pub(super) fn read_after(
        &self,
        (paths, is_stock): (&[PathBuf], bool),
        supplier: &str,
        given: &ReadOptions,
        state: &ListState,
    ) -> Result<Feed> {
        let settings = self.config.supplier(supplier);
        let (set_reading, modified, contents) = (settings.reading(is_stock), first_modified(paths), load_each(paths)?);
        let remembered = if is_stock { &state.stock_reading } else { &state.reading };
        let content = Some(content_hash(&contents));
        let (sources, reading) = self.read_as_before((paths, contents), given, set_reading.over(remembered.clone()))?;
        let source = Source::joined(sources).ok_or_else(|| Error::refused("no file is named", Fix::WriteSettings))?;
        if is_stock && ![Field::Stock, Field::Status, Field::Discontinued].into_iter().any(|field| source.has(field)) {
            let fix = Fix::NameColumn { field: Field::Stock.to_string(), header: None };
            return Err(Error::file(source.path(), "it is to give the stock, and no column is read as that", fix));
        }
        let is_chosen = |field: Field| {
            let is_named = |(chosen, header): &(Field, String)| *chosen == field && !header.starts_with('#');
            let is_new = |choice: &(Field, String)| choice.0 == field && !remembered.columns.contains(choice);
            match reading.columns.iter().any(|(chosen, _)| *chosen == field) {
                true => Some(reading.columns.iter().chain(&given.columns).any(|one| is_named(one) || is_new(one))),
                false => None,
            }
        };
        let delivery = Delivery {
            file: file_name(paths),
            content,
            path: source.path().canonicalize().ok().filter(|path| path.is_file() && path.to_str().is_some()),
            modified,
            date: modified.min(Timestamp::now()),
            is_partial: settings.partial || source.is_changes_only(),
            is_stock,
            is_by_hand: false,
            cut_off_in: source.is_cut_off(),
            unended_row: source.lacks_last_line_end(),
            columns: Some(columns(&source, is_chosen)),
            reading,
            set_reading,
        };
        Ok(Feed { supplier: supplier.to_owned(), source, delivery })
    }
}

/// `is_chosen` says of a field that a person gave whether that was for this very header, and not for a place.
fn columns(source: &Source, is_chosen: impl Fn(Field) -> Option<bool>) -> Columns {
    let mut read: Vec<Column> = Vec::new();
    for FieldColumn { field, header, is_inferred } in source.sheets().into_iter().flat_map(|sheet| sheet.fields) {
        let chosen = is_chosen(field).or(if field == Field::Cost { is_chosen(Field::Price) } else { None });
        let known_by = match chosen {
            Some(true) => KnownBy::Person,
            None if !is_inferred => KnownBy::Header,
            _ => KnownBy::Guess,
        };
        let column = Column { field, header, known_by };
        if !read.contains(&column) {
            read.push(column);
        }
    }
    Columns {
        headers: source.headers(),
        read,
        has_named_cost: source.has_named_cost(),
        has_stock: source.has(Field::Stock),
        has_last_line_end: source.lacks_last_line_end().is_none(),
    }
}
