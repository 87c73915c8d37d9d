//! Reads a file as the last one of its kind was read.

use super::{Event, Project};
use crate::{
    error::{Error, Fix, Result, excerpt},
    input::{Field, ReadOptions, Source},
};
use std::path::PathBuf;

impl ReadOptions {
    /// These options, and the `earlier` ones where these say nothing. An empty sheet or encoding ends the earlier one.
    pub(crate) fn over(&self, earlier: ReadOptions) -> ReadOptions {
        let stands = |(field, header): &(Field, String)| {
            let may_repeat = matches!(field, Field::Other | Field::Option);
            self.columns.iter().all(|given| (may_repeat || given.0 != *field) && given.1 != *header)
        };
        ReadOptions {
            encoding: self.encoding.clone().or(earlier.encoding).filter(|name| !name.is_empty()),
            sheet: self.sheet.clone().or(earlier.sheet).filter(|name| !name.is_empty()),
            columns: earlier.columns.into_iter().filter(stands).chain(self.columns.clone()).collect(),
            decimal_mark: self.decimal_mark.or(earlier.decimal_mark),
        }
    }
}

impl Project {
    /// Reads with the `given` options over the `remembered` ones, and returns those to remember next.
    ///
    /// A remembered column that is gone does not take the others with it. If it held an amount, no other stands in.
    pub(super) fn read_as_before(
        &self,
        (paths, contents): (&[PathBuf], Vec<Vec<u8>>),
        given: &ReadOptions,
        remembered: ReadOptions,
    ) -> Result<(Vec<Source>, ReadOptions)> {
        let mut options = given.over(remembered);
        let spare = (options.sheet.is_some() && given.sheet.is_none()).then(|| contents.clone());
        let sources = match (Source::read_each(paths, contents, &options), spare) {
            (Err(Error::File { path, fix: Fix::ChooseSheet(sheets), .. }), Some(contents)) => {
                let sheet = excerpt(&options.sheet.take().unwrap_or_default());
                let cause = format!("the sheet {sheet} that was read before is gone");
                if sheets.len() > 1 {
                    return Err(Error::file(&path, cause, Fix::ChooseSheet(sheets)));
                }
                Source::read_each(paths, contents, &options)?
            }
            (sources, _) => sources?,
        };
        given.columns.iter().try_for_each(|(_, header)| Source::require_column(&sources, header))?;
        let has = |field| sources.iter().any(|source| source.has(field));
        let has_amounts = [Field::Cost, Field::Price, Field::Retail].into_iter().any(has);
        for (field, header) in
            options.columns.clone().into_iter().filter(|(_, header)| Source::require_column(&sources, header).is_err())
        {
            let cause = format!("the column {} that held the {field} before is gone", excerpt(&header));
            let fix = Fix::NameColumn { field: field.to_string(), header: None };
            if field.is_amount() && has_amounts {
                return Err(Error::file(&paths[0], cause, fix));
            }
            // A file of stock alone lacks most columns, and the next list will need them again.
            if field != Field::Other && (has_amounts || has(field)) {
                self.warn(format!("{}: {cause}", paths[0].display()), fix);
            }
            options.columns.retain(|(known, _)| *known != field || !(has(field) && has_amounts));
        }
        sources.iter().for_each(|source| (self.on_event)(Event::Read(source)));
        Ok((sources, options))
    }
}
