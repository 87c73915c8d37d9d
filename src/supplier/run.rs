//! One feed, matched.

use crate::{
    error::Result,
    input::Source,
    matching::Matcher,
    output::{Destination, OwnColumns, write_results},
    product::{Record, Status, Verdict, row_keys},
};

/// A feed's rows with their keys and verdicts, all in the feed's order.
#[derive(Debug)]
pub struct Run {
    /// The rows.
    pub rows: Vec<Record>,
    /// What each row is known by from week to week.
    pub keys: Vec<String>,
    /// The result for each row.
    pub verdicts: Vec<Verdict>,
}

impl Run {
    /// Matches a feed and remembers nothing.
    pub fn once(feed: &Source, matcher: &Matcher) -> Run {
        let rows = feed.records();
        Run { keys: row_keys(&rows), verdicts: matcher.match_rows(&rows), rows }
    }

    /// The SKUs that stand on several rows. Each such row has a key of its own.
    pub fn repeated_skus(&self) -> Vec<&str> {
        let repeated =
            self.rows.iter().zip(&self.keys).filter(|(row, key)| !row.sku.is_empty() && row.sku.trim() != *key);
        repeated.map(|(row, _)| row.sku.as_str()).collect::<std::collections::BTreeSet<_>>().into_iter().collect()
    }

    /// The number of rows with a status.
    pub fn count(&self, status: Status) -> usize {
        self.verdicts.iter().filter(|verdict| verdict.status == status).count()
    }

    /// Writes one result for each row, with the columns of the `feed` that the rows came from.
    pub fn write(&self, feed: &Source, destination: &Destination) -> Result<()> {
        let own = OwnColumns { headers: feed.headers(), cells: Box::new(feed.cells()) };
        write_results(&self.rows, &self.keys, &self.verdicts, &own, destination)
    }
}
