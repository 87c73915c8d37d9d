//! Barcodes that were typed to fill a column. Each is valid, so only the whole file shows them.

use super::{Gtin, Record, title::plain_words};
use rayon::prelude::*;
use rustc_hash::FxHashSet;
use std::{borrow::Cow, iter::repeat};

/// A barcode on this many different names identifies nothing.
const FILLER_FROM: usize = 5;

#[derive(Debug, Default)]
pub(crate) struct Fillers(FxHashSet<Gtin>);

impl Fillers {
    /// Among the uses of barcodes, each with its record's position. Names are asked for only where one repeats.
    pub fn among(mut uses: Vec<(Gtin, usize)>, name: impl Fn(usize) -> String) -> Fillers {
        uses.par_sort_unstable_by_key(|(gtin, _)| *gtin);
        let has_many_names = |uses: &&[(Gtin, usize)]| {
            let mut names = FxHashSet::default();
            uses.len() >= FILLER_FROM
                && uses.iter().any(|(_, at)| names.insert(plain_words(&name(*at))) && names.len() >= FILLER_FROM)
        };
        Fillers(uses.chunk_by(|a, b| a.0 == b.0).filter(has_many_names).map(|uses| uses[0].0).collect())
    }

    pub fn contains(&self, gtin: Gtin) -> bool {
        self.0.contains(&gtin)
    }

    fn remove_from(&self, record: &mut Record) {
        if !self.0.is_empty() && record.gtins().iter().any(|gtin| self.0.contains(gtin)) {
            let others = record.gtins().into_iter().filter(|gtin| !self.0.contains(gtin));
            record.barcode = others.map(|gtin| gtin.to_string()).collect::<Vec<_>>().join("; ");
        }
    }
}

/// For records that a program made, and that so were never read from a file.
pub(crate) fn without_fillers(records: &[Record]) -> Cow<'_, [Record]> {
    let uses = records.par_iter().enumerate().flat_map_iter(|(at, record)| record.gtins().into_iter().zip(repeat(at)));
    let fillers = Fillers::among(uses.collect(), |at| records[at].full_name().into_owned());
    let mut records = Cow::Borrowed(records);
    if !fillers.0.is_empty() {
        records.to_mut().iter_mut().for_each(|record| fillers.remove_from(record));
    }
    records
}
