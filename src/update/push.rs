//! A plan's changes on their way through a connection, and the changes that take them back.

use crate::{
    error::{Error, Result},
    shop::{Change, Outcome, ShopField, ShopItem, ShopItems},
};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use std::{fmt, hash::Hash};
use xxhash_rust::xxh3::Xxh3;

/// One change of one item.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ItemChange {
    /// The item's id.
    pub id: String,
    /// Its SKU and its name.
    pub label: String,
    /// What changes.
    pub change: Change,
}

impl fmt::Display for ItemChange {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.label, self.change)
    }
}

/// What came of a push or a rollback.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Pushed {
    /// Each change with its outcome. Those of one item stand together.
    pub results: Vec<(ItemChange, Outcome)>,
    /// What ended it early, or kept it from beginning.
    pub failure: Option<Error>,
}

impl Pushed {
    /// The results, item by item.
    pub fn items(&self) -> impl Iterator<Item = &[(ItemChange, Outcome)]> {
        self.results.chunk_by(|(a, _), (b, _)| a.id == b.id)
    }

    /// The number of changes with this outcome.
    pub fn count(&self, outcome: &Outcome) -> usize {
        self.results.iter().filter(|(_, own)| own == outcome).count()
    }

    /// The number of changes of this field that the shop has taken.
    pub fn done(&self, field: ShopField) -> usize {
        self.results.iter().filter(|(own, outcome)| own.change.field == field && *outcome == Outcome::Done).count()
    }

    /// The changes that the shop refused, each with its reason.
    pub fn refusals(&self) -> impl Iterator<Item = (&ItemChange, &str)> {
        self.results.iter().filter_map(|(change, outcome)| match outcome {
            Outcome::Refused(why) => Some((change, why.as_str())),
            _ => None,
        })
    }

    /// Whether nothing went wrong. An item that has changed in the shop meanwhile is no fault.
    pub fn is_whole(&self) -> bool {
        self.failure.is_none()
            && self.results.iter().all(|(_, outcome)| matches!(outcome, Outcome::Done | Outcome::Outdated))
    }
}

/// What taking back a push would do to the shop as it is now.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Rollback {
    /// The number of the push.
    pub push: i64,
    /// When it was made.
    pub pushed_at: Timestamp,
    /// The changes that restore what it changed: `Unsent`, or `Outdated` for those that will be left.
    pub changes: Vec<(ItemChange, Outcome)>,
}

impl Rollback {
    /// `None` if nothing of the push ever reached the shop.
    pub(crate) fn of(
        (push, pushed_at): (i64, Timestamp),
        results: &[(ItemChange, Outcome)],
        shop: &ShopItems,
    ) -> Option<Rollback> {
        let mut changes = Vec::new();
        for results in results.chunk_by(|(a, _), (b, _)| a.id == b.id) {
            changes.extend(taken_back(results, shop.index.with_id(&results[0].0.id).map(|item| shop.get(item))));
        }
        let has_arrived = !changes.is_empty() || results.iter().any(|(_, outcome)| *outcome == Outcome::Done);
        has_arrived.then_some(Rollback { push, pushed_at, changes })
    }

    /// Equal for two rollbacks that do the same.
    pub fn fingerprint(&self) -> String {
        let mut hasher = Xxh3::new();
        (self.push, &self.changes).hash(&mut hasher);
        format!("{:032x}", hasher.digest128())
    }

    /// Refuses unless it is still the one with this fingerprint, which a person has seen.
    pub fn require_as_seen(&self, fingerprint: &str) -> Result<()> {
        if self.fingerprint() == fingerprint {
            return Ok(());
        }
        Err(Error::refused("the rollback has changed since you saw it, so nothing was written", "Look at it again"))
    }
}

fn taken_back(results: &[(ItemChange, Outcome)], now: Option<&ShopItem>) -> Vec<(ItemChange, Outcome)> {
    let mut changes = Vec::new();
    for (pushed, outcome) in results {
        let (Change { field, old, new }, shown) = (pushed.change, now.map(|now| now.get(pushed.change.field)));
        let outcome = match outcome {
            Outcome::Done | Outcome::Unanswered if shown == Some(new) => Outcome::Unsent,
            Outcome::Done if shown != Some(old) => Outcome::Outdated,
            _ => continue,
        };
        changes.push((ItemChange { change: Change { field, old: new, new: old }, ..pushed.clone() }, outcome));
    }
    if now.is_some_and(|now| must_keep_its_prices(now, &changes)) {
        let amounts = changes.iter_mut().filter(|(own, _)| own.change.field.is_amount());
        amounts.for_each(|(_, outcome)| *outcome = Outcome::Outdated);
    }
    changes
}

/// An item's prices mean something only together: one that a person has set since, or a new sale, keeps them all.
fn must_keep_its_prices(now: &ShopItem, changes: &[(ItemChange, Outcome)]) -> bool {
    let prices =
        || changes.iter().filter(|(own, _)| own.change.field.is_amount() && own.change.field != ShopField::Cost);
    let mut then = now.clone();
    prices().for_each(|(own, _)| then.set(own.change.field, own.change.new));
    let is_sale = |item: &ShopItem| {
        item.compare_at_price > item.price || item.sale_price.is_some_and(|sale| Some(sale) < item.price)
    };
    let ends_later_sale = is_sale(now) && !is_sale(&then);
    ends_later_sale || prices().any(|(_, outcome)| *outcome == Outcome::Outdated)
}
