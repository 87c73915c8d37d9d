//! Sends changes to a shop. Each is noted before it is sent, and its outcome after.

use super::{Edit, LANES, LiveShop};
use crate::{
    error::{Error, Result},
    index::ItemNo,
    network::each_at_once,
    shop::{
        change::{Change, ShopField, Value},
        progress::{ShopProgress, ShopStage},
    },
};
use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

/// What became of one change.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Outcome {
    /// It has not been sent.
    #[default]
    #[strum(to_string = "not sent")]
    Unsent,
    /// It was sent, and no reply says what became of it.
    #[strum(to_string = "sent, with no reply")]
    Unanswered,
    /// The shop has it.
    #[strum(to_string = "done")]
    Done,
    /// The item has changed in the shop meanwhile, and is left as it is.
    #[strum(to_string = "left, since it has changed in the shop")]
    Outdated,
    /// The shop did not take it, for this reason.
    #[strum(to_string = "refused: {0}")]
    Refused(String),
}

impl Outcome {
    /// By what the shop's reply shows in the field.
    pub(super) fn of(change: Change, shown: Value) -> Outcome {
        if shown == change.new { Outcome::Done } else { Outcome::Refused(format!("the shop has {shown} instead")) }
    }
}

/// Keeps outcomes, each with the place of its change, where a killed process does not lose them.
pub(crate) type Journal<'a> = &'a mut dyn FnMut(&[(usize, Outcome)]) -> Result<()>;

struct Delivery<'a> {
    shop: &'a LiveShop,
    edits: Vec<Edit>,
    outcomes: Vec<Outcome>,
    journal: Journal<'a>,
    progress: &'a dyn Fn(ShopProgress),
    done: usize,
}

impl LiveShop {
    /// Gives each change's outcome, and the failure that ended the delivery early, if one did.
    pub fn deliver<'a>(
        &'a self,
        changes: &[(ItemNo, Change)],
        journal: Journal<'a>,
        progress: &'a dyn Fn(ShopProgress),
    ) -> (Vec<Outcome>, Option<Error>) {
        let edits = changes.iter().map(|&(item, change)| Edit { row: self.rows[item as usize], change }).collect();
        let outcomes = vec![Outcome::Unsent; changes.len()];
        let mut delivery = Delivery { shop: self, edits, outcomes, journal, progress, done: 0 };
        let failure = self.api.rounds().iter().try_for_each(|fields| delivery.round(fields)).err();
        (delivery.outcomes, failure)
    }
}

impl Delivery<'_> {
    fn round(&mut self, fields: &[ShopField]) -> Result<()> {
        let unpriced = self.rows_with_refusals();
        let (mut rows, mut places, mut kept_back) = (Vec::new(), FxHashMap::<usize, Vec<usize>>::default(), Vec::new());
        for (at, Edit { row, change }) in
            self.edits.iter().enumerate().filter(|(_, edit)| fields.contains(&edit.change.field))
        {
            // At its old price, more of it might be sold at a loss.
            if change.new.count() > change.old.count() && unpriced.contains(row) {
                kept_back.push((at, Outcome::Refused("its price was not taken".to_owned())));
            } else {
                let own = places.entry(*row).or_default();
                rows.extend(own.is_empty().then_some(*row));
                own.push(at);
            }
        }
        self.note_results(kept_back)?;
        let with_places = |rows: Vec<usize>| rows.iter().flat_map(|row| &places[row]).copied().collect();
        let requests: Vec<Vec<usize>> = self.shop.api.requests(fields[0], rows).into_iter().map(with_places).collect();
        requests.chunks(LANES).try_for_each(|requests| self.send(requests))
    }

    fn rows_with_refusals(&self) -> FxHashSet<usize> {
        let edits = self.edits.iter().zip(&self.outcomes);
        edits.filter(|(_, outcome)| matches!(outcome, Outcome::Refused(_))).map(|(edit, _)| edit.row).collect()
    }

    fn send(&mut self, requests: &[Vec<usize>]) -> Result<()> {
        self.note(requests.iter().flatten().map(|at| (*at, Outcome::Unanswered)).collect())?;
        let (api, edits) = (&self.shop.api, &self.edits);
        let replies =
            each_at_once(requests, LANES, |places| api.send(&places.iter().map(|at| edits[*at]).collect::<Vec<_>>()));
        let (mut results, mut failure) = (Vec::new(), Ok(()));
        for (places, reply) in requests.iter().zip(replies) {
            match reply {
                Ok(outcomes) => results.extend(places.iter().copied().zip(outcomes)),
                Err(error) => failure = Err(error),
            }
        }
        self.note_results(results).and(failure)
    }

    fn note_results(&mut self, outcomes: Vec<(usize, Outcome)>) -> Result<()> {
        self.done += outcomes.len();
        (self.progress)(ShopProgress { stage: ShopStage::Writing, done: self.done, total: Some(self.edits.len()) });
        self.note(outcomes)
    }

    fn note(&mut self, outcomes: Vec<(usize, Outcome)>) -> Result<()> {
        (self.journal)(&outcomes)?;
        outcomes.into_iter().for_each(|(at, outcome)| self.outcomes[at] = outcome);
        Ok(())
    }
}
