//! What a supplier's confirmed rows offer the shop, and which of its items it has stopped listing.

use super::{Supplier, further_items::further_items};
use crate::{
    config::Config,
    identity::Change,
    index::ItemNo,
    pricing::{Blocker, Offer, OfferedItem, SupplierTerms},
    product::{Pack, Record, Status, Verdict, fold_sku},
    store::{ItemRule, Outcome},
};
use jiff::Timestamp;
use rayon::prelude::*;
use rustc_hash::FxHashSet;
use smallvec::SmallVec;

/// Where one of the shop's items stands with a supplier.
pub(crate) enum Supply {
    Offer {
        offer: Offer,
        /// The date of the file that gave its count.
        counted_at: Timestamp,
        /// Where it rests on a doubt about the list, the offer as it was last trusted.
        trusted: Option<Box<Offer>>,
    },
    Gone,
    /// Its row is gone from a list that is in doubt. This was its offer.
    Missing(Offer),
    /// Its row may or may not be there still.
    InDoubt(&'static str),
}

impl Supplier {
    /// What the row at a position offers of its first candidate, or else of the product that it names.
    pub(crate) fn offer_at(&self, at: usize) -> Option<Offer> {
        let (item, pack) = self.likeliest_item(at)?;
        Some(self.offer_of(at, item, pack))
    }

    /// What the row at a position would offer of its item or its first candidate, under other settings.
    pub(crate) fn offer_under(&self, at: usize, config: &Config) -> Option<(ItemNo, Offer)> {
        let ((item, pack), terms) = (self.likeliest_item(at)?, SupplierTerms::new(config, self.name()));
        Some((item?, self.offer_as_listed(&terms, &self.run.rows[at], item, pack)))
    }

    fn likeliest_item(&self, at: usize) -> Option<(Option<ItemNo>, Option<Pack>)> {
        let verdict = self.run.verdicts.get(at)?;
        Some(match (self.states[at].mapping(), verdict.candidates.first()) {
            (Some(mapping), _) => (Some(mapping.item), mapping.pack),
            (None, Some(first)) if verdict.status != Status::New => {
                (self.index().with_id(&first.id), verdict.pack.and_then(Pack::of))
            }
            _ => (None, None),
        })
    }

    pub(crate) fn offer_of(&self, at: usize, item: Option<ItemNo>, pack: Option<Pack>) -> Offer {
        let offer = self.offer_as_listed(&self.terms, &self.run.rows[at], item, pack);
        if self.doubts_cost(at) { Offer { blocker: Some(Blocker::InDoubt), ..offer } } else { offer }
    }

    /// What the row at a position offers of the product that it names, without a count that is in doubt.
    pub(crate) fn offer_as_new(&self, at: usize) -> Offer {
        let offer = self.offer_of(at, None, None);
        if self.doubts_stock(at) { Offer { stock: None, ..offer } } else { offer }
    }

    /// The batch in which a person marked the row at a position new.
    pub(crate) fn marked_new_in(&self, at: usize) -> Option<i64> {
        Some(self.states[at].settled.as_ref().filter(|settled| settled.status == Status::New)?.batch.id)
    }

    fn offer_as_listed(&self, terms: &SupplierTerms, row: &Record, item: Option<ItemNo>, pack: Option<Pack>) -> Offer {
        let offered = item.map(|number| {
            let (title, item) = (self.index().title(number), self.index().item(number));
            OfferedItem { title, price: item.price(), category: item.category(), brand: item.brand(), pack }
        });
        let mut offer = terms.offer(row, offered);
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
            let key = self.run.keys[at].as_str();
            self.supplies_of(at).into_iter().map(move |(item, supply)| (item, key, supply))
        };
        let mut supplies: Vec<_> = self.positions().flat_map_iter(of_row).collect();
        supplies.extend(self.vanished());
        if self.is_retired() {
            supplies.iter_mut().for_each(|(_, _, supply)| *supply = Supply::Gone);
        }
        supplies
    }

    fn supplies_of(&self, at: usize) -> SmallVec<(ItemNo, Supply), 1> {
        let (state, mut supplies) = (&self.states[at], SmallVec::new());
        supplies.extend(state.mapping().map(|mapping| (mapping.item, self.supply(at, mapping.item, mapping.pack))));
        if let Some(earlier) = state.earlier {
            let why = match earlier.is_renamed {
                true => "its row has a new SKU, and awaits review",
                false => "its row has changed, and awaits review",
            };
            supplies.push((earlier.item, Supply::InDoubt(why)));
        }
        supplies.extend(self.replaced_item(at).map(|item| (item, Supply::Gone)));
        for (further, holds) in self.further_items(at) {
            let supply = match holds {
                true => self.supply(at, further.item, further.pack),
                false => Supply::InDoubt("it or its row has changed since the row was said to supply it too"),
            };
            supplies.push((further.item, supply));
        }
        supplies
    }

    fn supply(&self, at: usize, item: ItemNo, pack: Option<Pack>) -> Supply {
        let offer = |row: &Record| self.offer_as_listed(&self.terms, row, Some(item), pack);
        let is_doubted = self.doubts_cost(at) || self.doubts_stock(at);
        let trusted = is_doubted.then(|| Box::new(offer(&self.trusted_row(at))));
        Supply::Offer { offer: offer(&self.run.rows[at]), counted_at: self.counted_at(at), trusted }
    }

    /// The item of the product that a row's SKU named before the supplier reused it.
    fn replaced_item(&self, at: usize) -> Option<ItemNo> {
        self.states[at].settled.as_ref().filter(|settled| settled.status != Status::Ignored)?;
        let (row, decisions) = (&self.run.rows[at], self.check(at).decisions());
        let own = decisions.iter().filter(|decision| !matches!(decision.outcome, Outcome::Also { .. }));
        let last = own.skip(1).find(|decision| decision.row.change_to(row, None) > Change::Reworded)?;
        let (item, _) = last.item()?.find(self.index(), None, Change::Reworded)?;
        (!self.has_ruled_out(at, item)).then_some(item)
    }

    /// Whether a rejection shows that the item never was this row's.
    fn has_ruled_out(&self, at: usize, item: ItemNo) -> bool {
        let id = self.index().item(item).id;
        self.check(at)
            .decisions()
            .iter()
            .any(|decision| matches!(decision.outcome, Outcome::Reject { item } if item.id == id))
    }

    fn vanished(&self) -> Vec<(ItemNo, &str, Supply)> {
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
        let claimed = if gone.is_empty() { FxHashSet::default() } else { self.claimed_by_open_rows() };
        let mut supplies = Vec::new();
        for mapping in gone {
            let (key, index) = (mapping.logged.subject.as_str(), self.index());
            let own = mapping.item().and_then(|item| item.find(index, None, Change::Reworded)).map(|(item, _)| item);
            let supply = |item, pack| {
                if own.is_some_and(|item| claimed.contains(index.item(item).id)) {
                    Supply::InDoubt("its row is gone, but another that awaits review may be the same product")
                } else if let Some(row) = self.missing.get(&fold_sku(key)) {
                    Supply::Missing(self.offer_as_listed(&self.terms, row, Some(item), pack))
                } else {
                    Supply::Gone
                }
            };
            let further = further_items(self.log.on(&fold_sku(key)), index)
                .into_iter()
                .map(|further| (further.item, further.pack));
            let pack = if let Outcome::Accept { pack, .. } = mapping.outcome { *pack } else { None };
            supplies.extend(
                own.map(|item| (item, pack))
                    .into_iter()
                    .chain(further)
                    .map(|(item, pack)| (item, key, supply(item, pack))),
            );
        }
        supplies
    }

    /// The ids of the items that rows without a mapping may turn out to be.
    fn claimed_by_open_rows(&self) -> FxHashSet<&str> {
        let is_open =
            |verdict: &Verdict| !verdict.confirmed && matches!(verdict.status, Status::Matched | Status::Review);
        let rows = self.run.verdicts.iter().zip(&self.run.keys);
        rows.filter(|(verdict, key)| is_open(verdict) && self.log.mapping(&fold_sku(key)).is_none())
            .filter_map(|(verdict, _)| Some(verdict.candidates.first()?.id.as_str()))
            .collect()
    }
}
