//! The items that a confirmed row supplies beside its own, as a single also supplies a pair.

use super::{Supplier, log::RowDecision};
use crate::{
    error::{Error, Result},
    identity::Change,
    index::{Index, ItemNo},
    product::Pack,
    store::{Outcome, Snapshot},
};
use smallvec::SmallVec;

#[derive(Clone, Copy)]
pub(super) struct FurtherItem<'a> {
    pub item: ItemNo,
    pub pack: Option<Pack>,
    /// The row, as it was when the item was added.
    row: &'a Snapshot,
    item_change: Change,
}

/// The further items that no later one of these decisions overrules. The decisions come the newest first.
pub(super) fn further_items<'a>(
    decisions: impl Iterator<Item = RowDecision<'a>>,
    index: &Index,
) -> SmallVec<FurtherItem<'a>, 1> {
    let (mut further, mut passed, mut own) = (SmallVec::new(), SmallVec::<&str, 2>::new(), None);
    for RowDecision { row, outcome, .. } in decisions {
        match outcome {
            Outcome::Also { item, pack } if !passed.contains(&item.id.as_str()) => {
                passed.push(&item.id);
                let found = item.find(index, None, Change::Unsure);
                further.extend(found.map(|(item, item_change)| FurtherItem { item, pack: *pack, row, item_change }));
            }
            // Confirming the row as the same item again keeps them.
            Outcome::Accept { item, .. } if own.is_none_or(|own| own == &item.id) => {
                own = Some(&item.id);
                passed.push(&item.id);
            }
            Outcome::Reject { item } => passed.push(&item.id),
            Outcome::Also { .. } | Outcome::Question { .. } => {}
            Outcome::Accept { .. } | Outcome::New { .. } | Outcome::Ignore => break,
        }
    }
    further
}

impl Supplier {
    /// The further items of the row at a position, each with whether it and the row still are what they were.
    pub(super) fn further_items(&self, at: usize) -> impl Iterator<Item = (FurtherItem<'_>, bool)> {
        let (row, is_confirmed) = (&self.run.rows[at], self.states[at].mapping().is_some());
        let holds = move |further: &FurtherItem| {
            let change = further.row.change_to(row, None).max(further.item_change);
            let is_outdated = |pack| further.row.outdates_pack(row, change, pack).is_some();
            is_confirmed && change <= Change::Reworded && !further.pack.is_some_and(is_outdated)
        };
        let decisions = if self.log.has_further_items { self.check(at).decisions() } else { SmallVec::new() };
        let further = further_items(decisions.into_iter(), self.index());
        further.into_iter().map(move |further| (further, holds(&further)))
    }

    pub(super) fn addition(&self, at: usize, item: ItemNo, pack: Option<Pack>) -> Result<Outcome> {
        let (key, snapshot) = (&self.run.keys[at], Snapshot::of_item(self.index(), item));
        match self.states[at].mapping() {
            None => Err(Error::refused(format!("{key} is not confirmed as any item yet"), "Accept its own item first")),
            Some(own) if own.item == item => Err(Error::refused(
                format!("{key} is confirmed as {} already", snapshot.label()),
                "Choose another item, or accept this one again with its pack",
            )),
            Some(_) => Ok(Outcome::Also { item: snapshot, pack }),
        }
    }
}
