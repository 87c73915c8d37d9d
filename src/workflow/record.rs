//! Matches a supplier's list in the light of earlier decisions, and records it.

use super::{
    Run,
    changes::check_plausible,
    memory::Memory,
    standing::{Settlement, Standing},
};
use crate::{
    error::Result,
    input::{Field, ReadOptions, Source, load},
    matching::{Experience, Matcher},
    product::{Status, Verdict, row_keys},
    store::{Encoded, Store, from_json},
};
use rayon::prelude::*;
use std::path::Path;

/// How the supplier's last list was read.
fn remembered_options(store: &Store, supplier: &str) -> Result<ReadOptions> {
    store.find_supplier(supplier)?.map_or_else(|| Ok(ReadOptions::default()), |supplier| from_json(&supplier.reading))
}

impl Source {
    /// Reads a supplier's feed with the `given` options, and with the remembered ones where none is given.
    /// Returns the options that were used: if the file no longer fits the remembered ones, the given alone.
    pub fn open_as_before(
        path: &Path,
        given: ReadOptions,
        store: &Store,
        supplier: &str,
    ) -> Result<(Source, ReadOptions)> {
        let remembered = remembered_options(store, supplier)?;
        let is_overruled = |(field, header): &(Field, String)| {
            given.columns.iter().any(|given| given.0 == *field || given.1 == *header)
        };
        let options = ReadOptions {
            encoding: given.encoding.clone().or(remembered.encoding),
            sheet: given.sheet.clone().or(remembered.sheet),
            columns: remembered
                .columns
                .into_iter()
                .filter(|column| !is_overruled(column))
                .chain(given.columns.clone())
                .collect(),
            decimal_mark: given.decimal_mark.or(remembered.decimal_mark),
        };
        let bytes = load(path)?;
        if options != given
            && let Ok(source) = Source::from_bytes(path, bytes.clone(), &options)
        {
            return Ok((source, options));
        }
        Ok((Source::from_bytes(path, bytes, &given)?, given))
    }
}

/// Whose list a feed is, and how to record it.
#[derive(Clone, Copy)]
pub struct Recording<'a> {
    /// The store.
    pub store: &'a Store,
    /// The supplier, which is added if it is new.
    pub supplier: &'a str,
    /// How the feed was read, to be remembered for the next one.
    pub options: &'a ReadOptions,
    /// Record the list even if it lost most of its rows or its prices jumped a hundredfold.
    pub force: bool,
}

impl Run {
    /// Matches a feed, with confirmed mappings first, and makes it the supplier's newest list.
    pub fn recorded(feed: &Source, matcher: &Matcher, recording: Recording) -> Result<Run> {
        let (Recording { store, supplier, .. }, index) = (recording, matcher.index());
        let rows = feed.records();
        let keys = row_keys(&rows);
        let decisions =
            store.read(|| store.find_supplier(supplier)?.map(|known| store.decisions(Some(known.id))).transpose())?;
        let memory = Memory::new(decisions.unwrap_or_default(), &keys);
        let standing = |at: usize| Standing { index, memory: &memory, row: &rows[at], key: &keys[at] };
        let settlements: Vec<Settlement> =
            (0..rows.len()).into_par_iter().map(|at| standing(at).settlement()).collect();
        // Settled rows still take part while any is open: the ranker must see the same feed as last time.
        let proposals = match settlements.par_iter().map(proposal_if_undone).collect() {
            Some(proposals) => proposals,
            None => {
                let answers: Vec<_> = settlements.par_iter().map(|settlement| settlement.answer(index)).collect();
                matcher.match_knowing(&rows, Experience { answers: &answers, ..Experience::default() }).0
            }
        };
        let list = Encoded::new(&rows, &keys, &proposals)?;
        store.write(|| {
            let id = store.add_supplier(supplier)?.id;
            if let Some(last) = store.lists(id)?.first().filter(|last| !recording.force && !list.has_rows_of(last)) {
                check_plausible(&store.list(last)?, &rows, &keys).map_err(|problem| problem.in_file(feed.path()))?;
            }
            store.set_reading(id, recording.options)?;
            store.record_list(id, &feed.path().file_name().unwrap_or_default().to_string_lossy(), &list)
        })?;
        let judge = |(at, (settlement, proposal))| standing(at).verdict(settlement, || proposal).0;
        let verdicts = settlements.into_par_iter().zip(proposals).enumerate().map(judge).collect();
        Ok(Run { rows, keys, verdicts })
    }
}

/// What a settled row falls back to if its decision is undone before the next match.
fn proposal_if_undone(settlement: &Settlement) -> Option<Verdict> {
    let Settlement::Settled(verdict, _) = settlement else { return None };
    let (reason, candidates) = ("its decision was taken back".to_owned(), verdict.candidates.clone());
    Some(Verdict {
        status: Status::Review,
        match_type: verdict.match_type,
        confirmed: false,
        reason,
        candidates,
        pack: None,
    })
}
