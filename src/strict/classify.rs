//! Gives each row one outcome, by counting the items that are equal to it.

use super::file::{Digest, HashFile, Hashed};
use crate::{
    error::{Error, Result},
    input::load,
    output::{refuse_to_overwrite, write_file},
};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use std::path::Path;

/// A report names this many of a row's items, and counts all.
const MOST_NAMED: usize = 5;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Outcome {
    Incomplete,
    Proposed,
    Tie,
    Near,
    NoMatch,
}

/// How many rows had each outcome.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Counts {
    /// The row lacks one of its hashes, and nothing is compared.
    pub incomplete: usize,
    /// Exactly one item is equal on all five.
    pub proposed: usize,
    /// Two or more are. Nothing breaks a tie.
    pub tie: usize,
    /// None is, but some share name and family.
    pub near: usize,
    /// Nothing is close.
    pub no_match: usize,
}

#[derive(Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Classified {
    pub row: Digest,
    pub outcome: Outcome,
    /// The fields that an incomplete row lacks.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    missing: Vec<String>,
    /// How many items are equal, or else near.
    pub count: usize,
    pub items: Vec<Named>,
}

#[derive(Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Named {
    pub id: Digest,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub differs: Vec<String>,
}

/// The outcome of every row. It holds hashes and counts only.
#[derive(Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Report {
    /// The totals.
    pub counts: Counts,
    pub(super) key_id: Digest,
    rows_digest: Digest,
    items_digest: Digest,
    pub(super) rows: Vec<Classified>,
}

impl Report {
    /// Compares the rows of a feed with the items of a catalog. Both must have been hashed with one key.
    pub fn classify(rows: &HashFile, items: &HashFile) -> Result<Report> {
        if rows.header.key_id != items.header.key_id {
            return Err(Error::refused("the two files were hashed with different keys", "Hash both with the same key"));
        }
        if rows.header.analysis != items.header.analysis {
            return Err(Error::refused(
                "the two files were hashed by different versions of skumatch",
                "Hash both again with this one",
            ));
        }
        // Sorted by their fields, the items that share any first few fields with a row stand together.
        let mut sorted: Vec<Hashed> = items.records.clone();
        sorted.par_sort_unstable_by_key(|item| {
            (item.fields().map(|hash| hash.map(|hash| u128::from_be_bytes(hash.0))), item.id)
        });
        let classified: Vec<Classified> = rows.records.par_iter().map(|row| classify(row, &sorted)).collect();
        let count = |outcome| classified.iter().filter(|row| row.outcome == outcome).count();
        let [incomplete, proposed, tie, near, no_match] =
            [Outcome::Incomplete, Outcome::Proposed, Outcome::Tie, Outcome::Near, Outcome::NoMatch].map(count);
        let counts = Counts { incomplete, proposed, tie, near, no_match };
        Ok(Report {
            counts,
            key_id: rows.header.key_id,
            rows_digest: rows.digest(),
            items_digest: items.digest(),
            rows: classified,
        })
    }

    /// Reads a report.
    pub fn read(path: impl AsRef<Path>) -> Result<Report> {
        let path = path.as_ref();
        let invalid = |_| {
            Error::file(
                path,
                "it is not a report as classifying writes it",
                "Classify again, and do not edit the report",
            )
        };
        serde_json::from_slice(&load(path)?).map_err(invalid)
    }

    /// Writes the report as JSON. `path` must not be one of `inputs`.
    pub fn write(&self, path: &Path, inputs: &[impl AsRef<Path>]) -> Result<()> {
        refuse_to_overwrite(path, inputs)?;
        write_file(path, |out| Ok(serde_json::to_writer_pretty(out, self)?))
    }
}

fn classify(row: &Hashed, sorted: &[Hashed]) -> Classified {
    let ours = row.fields();
    let names = |passes: &dyn Fn(usize) -> bool| {
        (0..ours.len()).filter(|field| passes(*field)).map(|field| Hashed::FIELDS[field].to_owned()).collect::<Vec<_>>()
    };
    let missing = names(&|field| ours[field].is_none());
    if !missing.is_empty() {
        return Classified { row: row.id, outcome: Outcome::Incomplete, missing, count: 0, items: Vec::new() };
    }
    let sharing = |fields: usize| {
        let from = &sorted[sorted.partition_point(|item| item.fields()[..fields] < ours[..fields])..];
        &from[..from.partition_point(|item| item.fields()[..fields] == ours[..fields])]
    };
    let (outcome, count, closest) = match (sharing(5), sharing(2)) {
        (equal @ [_], _) => (Outcome::Proposed, 1, equal.iter().collect()),
        (equal @ [_, ..], _) => (Outcome::Tie, equal.len(), equal.iter().take(MOST_NAMED).collect()),
        (_, []) => (Outcome::NoMatch, 0, Vec::new()),
        (_, near) => {
            let mut closest: Vec<&Hashed> =
                [sharing(4), sharing(3), near].into_iter().flat_map(|items| items.iter().take(MOST_NAMED)).collect();
            closest.sort_by_key(|item| {
                (item.fields().iter().zip(&ours).filter(|(theirs, ours)| theirs != ours).count(), item.id)
            });
            closest.dedup();
            (Outcome::Near, near.len(), closest)
        }
    };
    let named = |item: &&Hashed| Named { id: item.id, differs: names(&|field| item.fields()[field] != ours[field]) };
    Classified { row: row.id, outcome, missing, count, items: closest.iter().take(MOST_NAMED).map(named).collect() }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::{collection::vec, prelude::*, test_runner::RngSeed};

    fn file(records: Vec<[u8; 5]>) -> HashFile {
        let hashed = |(id, fields): (u8, [u8; 5])| {
            let [name, family, category, size, cost] =
                fields.map(|value| (value > 0).then_some(Digest([value % 2; 16])));
            Hashed { id: Digest([id; 16]), name, family, category, size, cost }
        };
        HashFile::new(Digest([0; 16]), Digest([0; 16]), (0..).zip(records).map(hashed).collect())
    }

    fn naive(row: &Hashed, items: &[Hashed]) -> (Outcome, usize) {
        let equal = items.iter().filter(|item| item.fields() == row.fields()).count();
        match (equal, items.iter().filter(|item| (item.name, item.family) == (row.name, row.family)).count()) {
            _ if row.fields().contains(&None) => (Outcome::Incomplete, 0),
            (1, _) => (Outcome::Proposed, 1),
            (0, 0) => (Outcome::NoMatch, 0),
            (0, near) => (Outcome::Near, near),
            (equal, _) => (Outcome::Tie, equal),
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn agrees_with_comparing_every_pair(rows in vec([0..15_u8, 0..15, 0..15, 0..15, 0..15], 0..20), items in vec([0..15_u8, 0..15, 0..15, 0..15, 0..15], 0..60)) {
            let (rows, items) = (file(rows), file(items));
            for (row, classified) in rows.records.iter().zip(Report::classify(&rows, &items).unwrap().rows) {
                prop_assert_eq!((classified.outcome, classified.count), naive(row, &items.records));
                if classified.outcome == Outcome::Proposed {
                    prop_assert!(items.records.iter().any(|item| item.id == classified.items[0].id && item.fields() == row.fields()));
                }
            }
        }
    }
}
