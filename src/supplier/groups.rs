//! Kinds of rows that a person goes through together, and what may be decided for many at once.

use super::{Choice, Supplier};
use crate::{
    error::{Error, Result},
    product::Status,
    store::Batch,
};
use rayon::prelude::*;
use serde::Deserialize;
use std::cmp::Reverse;

/// Some of a supplier's rows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display, strum::EnumString)]
#[strum(serialize_all = "lowercase")]
pub(crate) enum Rows {
    Waiting,
    Approve,
    Renamed,
    Reworded,
    Blocked,
    Review,
    Incomplete,
    New,
    Matched,
    Confirmed,
    Ignored,
    All,
}

/// What a person says of many rows.
#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum ForMany {
    Accept,
    New,
    Ignore,
}

/// Rows of one kind, as a person has ticked them.
pub(crate) struct Ticked {
    pub kind: Rows,
    pub ticked: Vec<usize>,
    pub unticked: Vec<usize>,
    /// Each of them was shown.
    pub is_seen: bool,
}

impl Rows {
    /// Whether they may be accepted unseen: they were matched, or have only a new SKU.
    pub fn may_be_accepted_unseen(self) -> bool {
        matches!(self, Rows::Approve | Rows::Renamed)
    }

    pub fn may_be_accepted(self) -> bool {
        self.may_be_accepted_unseen() || matches!(self, Rows::Reworded | Rows::Review | Rows::Waiting)
    }

    /// Whether each is taken to be meant until a person says otherwise. A doubtful row never is.
    pub fn start_ticked(self) -> bool {
        self.may_be_accepted_unseen() || self == Rows::New
    }
}

impl Supplier {
    /// The positions of the rows of a kind. Open ones are in the queue's order, and matches the least sure first.
    pub(crate) fn rows_of(&self, kind: Rows) -> Vec<usize> {
        let verdicts = &self.run.verdicts;
        let those = |passes: &(dyn Fn(usize) -> bool + Sync)| {
            let place = |at: usize| (verdicts[at].confirmed, Reverse(verdicts[at].score().to_bits()), at);
            let mut rows: Vec<_> = self.positions().filter(|at| passes(*at)).map(place).collect();
            rows.par_sort_unstable();
            rows.into_iter().map(|(.., at)| at).collect()
        };
        let with = |status: Status| those(&|at| verdicts[at].status == status);
        match kind {
            Rows::Waiting => self.open_rows_in_order(),
            Rows::Approve => self.rows_to_approve(),
            Rows::Renamed => self.renamed_rows(),
            Rows::Reworded => self.reworded_rows(),
            Rows::Blocked => those(&|at| self.needs_a_look(at)),
            Rows::Review => with(Status::Review),
            Rows::Incomplete => with(Status::Incomplete),
            Rows::New => with(Status::New),
            Rows::Matched => with(Status::Matched),
            Rows::Confirmed => those(&|at| self.states[at].mapping().is_some()),
            Rows::Ignored => with(Status::Ignored),
            Rows::All => those(&|_| true),
        }
    }

    /// One batch for the ticked rows. Matches that a person has unticked go to review.
    pub(crate) fn decide_ticked(&mut self, rows: &Ticked, choice: ForMany, by: &str) -> Result<Batch> {
        let Ticked { kind, ticked, unticked, is_seen } = rows;
        let may_accept = kind.may_be_accepted_unseen() || (*is_seen && kind.may_be_accepted());
        match choice {
            ForMany::Accept if !may_accept => Err(Error::refused(
                "these rows can be accepted only as they are shown",
                "Go through them a page at a time",
            )),
            ForMany::Accept if *kind == Rows::Approve => self.approve_rows(ticked, unticked, by),
            _ if ticked.is_empty() => Err(Error::refused("no row is ticked", "Tick the rows that this is for")),
            ForMany::Accept => match ticked.iter().find(|at| self.run.verdicts[**at].suggestion().is_none()) {
                Some(at) => Err(Error::refused(
                    format!("the row {} has no item to accept, so nothing was saved", self.run.keys[*at]),
                    "Untick it",
                )),
                None => self.approve_rows(ticked, &[], by),
            },
            ForMany::New => self.decide_rows(ticked, &Choice::New, by),
            ForMany::Ignore => self.decide_rows(ticked, &Choice::Ignore, by),
        }
    }
}
