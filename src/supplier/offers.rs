//! What a supplier's confirmed rows offer the shop, and which of its items it has stopped listing.

use super::Supplier;
use crate::{
    identity::Change,
    index::ItemNo,
    pricing::{Blocker, Offer, ShopItem},
    product::{Status, Verdict, fold_sku},
    store::{ItemRule, Outcome},
};
use rayon::prelude::*;
use rustc_hash::FxHashSet;

/// Where one of the shop's items stands with a supplier.
pub(crate) enum Supply {
    Offer(Offer),
    Gone,
    /// Its row may or may not be there still.
    InDoubt(&'static str),
}

impl Supplier {
    /// What the row at a position offers of its first candidate, or else of the product that it names.
    pub fn offer(&self, at: usize) -> Option<Offer> {
        let (verdict, mapping) = (self.run.verdicts.get(at)?, self.states[at].mapping());
        let first = || self.index().with_id(&verdict.candidates.first().filter(|_| verdict.status != Status::New)?.id);
        Some(self.offer_of(at, mapping.map(|mapping| mapping.item).or_else(first), verdict.pack))
    }

    pub(crate) fn offer_of(&self, at: usize, item: Option<ItemNo>, pack: Option<u32>) -> Offer {
        let shop_item = item.map(|number| {
            let (title, item) = (self.index().title(number), self.index().item(number));
            ShopItem { title, price: item.price(), category: item.category(), brand: item.brand(), pack }
        });
        let mut offer = self.terms.offer(&self.run.rows[at], shop_item);
        if offer.blocker == Some(Blocker::CostAbovePrice)
            && let Some(ItemRule::Release { cost, .. }) = item.and_then(|item| self.item_rules.release(item))
            && offer.cost.map(|cost| cost.amount) <= cost
        {
            offer.blocker = None;
        }
        offer
    }

    /// Each item that has or had a confirmed row, with that row's key. An item may stand more than once.
    pub(crate) fn supplies(&self) -> Vec<(ItemNo, &str, Supply)> {
        let of_row = |at: usize| {
            let (state, key) = (&self.states[at], self.run.keys[at].as_str());
            let offer = state
                .mapping()
                .map(|mapping| (mapping.item, key, Supply::Offer(self.offer_of(at, Some(mapping.item), mapping.pack))));
            let doubt = state.earlier.map(|earlier| {
                let why = if earlier.is_renamed {
                    "its row has a new SKU, and awaits review"
                } else {
                    "its row has changed, and awaits review"
                };
                (earlier.item, key, Supply::InDoubt(why))
            });
            offer.into_iter().chain(doubt).chain(self.replaced_item(at).map(|item| (item, key, Supply::Gone)))
        };
        let mut supplies: Vec<_> = self.positions().flat_map_iter(of_row).collect();
        supplies.extend(self.vanished());
        supplies
    }

    /// The item of the product that a row's SKU named before the supplier reused it.
    fn replaced_item(&self, at: usize) -> Option<ItemNo> {
        self.states[at].settled.as_ref().filter(|settled| settled.status != Status::Ignored)?;
        let (row, decisions) = (&self.run.rows[at], self.check(at).decisions());
        let mut older = decisions.iter().skip(1).map(|(decision, _)| decision);
        let last = older.find(|decision| decision.row.change_to(row, None) > Change::Reworded)?;
        let (item, _) = last.item()?.find(self.index(), None, Change::Reworded)?;
        (!self.has_ruled_out(at, item)).then_some(item)
    }

    /// Whether a rejection shows that the item never was this row's.
    fn has_ruled_out(&self, at: usize, item: ItemNo) -> bool {
        let id = self.index().item(item).id;
        self.check(at)
            .decisions()
            .iter()
            .any(|(decision, _)| matches!(decision.outcome, Outcome::Reject { item } if item.id == id))
    }

    fn vanished(&self) -> Vec<(ItemNo, &str, Supply)> {
        let Some(list) = &self.list else { return Vec::new() };
        let inherited: FxHashSet<&str> = self.former_keys.values().flatten().map(String::as_str).collect();
        let mut gone: Vec<_> = self
            .log
            .keys_outside(&self.run.keys)
            .into_iter()
            .filter(|key| !inherited.contains(key))
            .filter_map(|key| self.log.mapping(key))
            .collect();
        // A mapping that was imported, and whose row has never been listed, says nothing about the stock.
        gone.retain(|mapping| !mapping.row.name.is_empty());
        gone.sort_by_key(|mapping| mapping.logged.id);
        let is_open =
            |verdict: &Verdict| !verdict.confirmed && matches!(verdict.status, Status::Matched | Status::Review);
        let rows = self.run.verdicts.iter().zip(&self.run.keys);
        let claimed: FxHashSet<&str> = rows
            .filter(|(verdict, key)| !gone.is_empty() && is_open(verdict) && self.log.mapping(&fold_sku(key)).is_none())
            .filter_map(|(verdict, _)| Some(verdict.candidates.first()?.id.as_str()))
            .collect();
        let supply = |item| match claimed.contains(self.index().item(item).id) {
            true => Supply::InDoubt("its row is gone, but another that awaits review may be the same product"),
            false if list.details.lost_many => {
                Supply::InDoubt("more than a quarter of the confirmed rows vanished at once")
            }
            false => Supply::Gone,
        };
        let found = gone.into_iter().filter_map(|mapping| {
            Some((mapping.item()?.find(self.index(), None, Change::Reworded)?.0, mapping.logged.subject.as_str()))
        });
        found.map(|(item, key)| (item, key, supply(item))).collect()
    }
}
