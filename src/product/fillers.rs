//! Barcodes that were typed to fill a column. Each is valid, so only the whole file shows them.

use super::{Gtin, Record, title::plain_words};
use rayon::prelude::*;
use rustc_hash::FxHashSet;
use std::borrow::Cow;

/// A barcode on this many different names identifies nothing.
const FILLER_FROM: usize = 5;

#[derive(Debug, Default)]
pub(crate) struct Fillers(FxHashSet<Gtin>);

impl Fillers {
    /// Among `len` records, each given by its position. Names are asked for only where a barcode repeats.
    pub fn among(
        len: usize,
        gtins: impl Fn(usize) -> Vec<Gtin> + Sync,
        name: impl Fn(usize) -> String + Sync,
    ) -> Fillers {
        let uses = (0..len).into_par_iter().flat_map_iter(|at| gtins(at).into_iter().map(move |gtin| (gtin, at)));
        let mut uses: Vec<(Gtin, usize)> = uses.collect();
        uses.par_sort_unstable();
        let has_many_names = |uses: &&[(Gtin, usize)]| {
            let mut names = FxHashSet::default();
            uses.len() >= FILLER_FROM
                && uses.iter().any(|(_, at)| names.insert(plain_words(&name(*at))) && names.len() >= FILLER_FROM)
        };
        Fillers(uses.chunk_by(|a, b| a.0 == b.0).filter(has_many_names).map(|uses| uses[0].0).collect())
    }

    pub fn remove_from(&self, record: &mut Record) {
        if !self.0.is_empty() && record.gtins().iter().any(|gtin| self.0.contains(gtin)) {
            let others = record.gtins().into_iter().filter(|gtin| !self.0.contains(gtin));
            record.barcode = others.map(|gtin| gtin.to_string()).collect::<Vec<_>>().join("; ");
        }
    }
}

/// For records that a program made, and that so were never read from a file.
pub(crate) fn without_fillers(records: &[Record]) -> Cow<'_, [Record]> {
    let fillers = Fillers::among(records.len(), |at| records[at].gtins(), |at| records[at].full_name().into_owned());
    let mut records = Cow::Borrowed(records);
    if !fillers.0.is_empty() {
        records.to_mut().iter_mut().for_each(|record| fillers.remove_from(record));
    }
    records
}
