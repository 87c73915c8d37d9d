//! The best that each of the shop's items is offered, gathered one supplier at a time.

use crate::{
    config::Config,
    index::{Item, ItemNo},
    pricing::{Blocker, Offer, Priced, Rank},
    product::{Stock, fold_name},
    supplier::{Supplier, Supply},
};
use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::xxh3_64_with_seed;

#[derive(Default)]
pub(crate) struct Supplies {
    pub(super) suppliers: Vec<Origin>,
    pub(super) items: FxHashMap<ItemNo, ItemSupply>,
}

pub(super) struct Origin {
    pub name: String,
    /// The age of its list or its stock in days, if that is too old.
    pub too_old: Option<u32>,
    /// Its newest file could not be recorded.
    pub has_failed: bool,
}

/// Suppliers are named by their place in [`Supplies::suppliers`].
#[derive(Default)]
pub(super) struct ItemSupply {
    /// The supplier and the key of the best offer, or else of any row that the item had.
    pub source: (usize, String),
    pub best: Option<Bid>,
    /// A supplier that may still have it, though no confirmed row says so.
    pub doubt: Option<(usize, &'static str)>,
    /// A supplier whose offer may be the cheapest, and cannot be converted.
    pub without_rate: Option<usize>,
    pub too_old: Option<usize>,
    /// Of the offers that rest on a doubt about their lists, the best as it is or as it was last trusted.
    doubted: Option<(usize, Rank)>,
    /// Names the files that all its suppliers' counts came in.
    pub files: u64,
    /// The counts that can be relied on: the sum of the earlier suppliers', and the last one's.
    counts: (i64, Option<(usize, i64)>),
    is_still_made: bool,
}

pub(super) struct Bid {
    pub offer: Offer,
    /// After the buffer.
    pub count: Option<i64>,
    /// Names the file that the count came in.
    pub file: u64,
    rank: Rank,
}

impl ItemSupply {
    pub fn sum(&self) -> i64 {
        self.counts.0.saturating_add(self.counts.1.map_or(0, |(_, count)| count))
    }

    /// The supplier whose list is in doubt, if its new or its last trusted offer would be the chosen one.
    pub fn doubted(&self) -> Option<usize> {
        let (supplier, rank) = self.doubted?;
        self.best.as_ref().is_none_or(|best| rank <= best.rank).then_some(supplier)
    }

    /// Whether each supplier that still lists it says so.
    pub fn is_discontinued(&self) -> bool {
        self.best.is_some() && !self.is_still_made && self.doubt.is_none()
    }

    fn add_bid(&mut self, bid: Bid, (supplier, key): (usize, &str)) {
        if bid.offer.blocker == Some(Blocker::NoRate) && bid.count != Some(0) {
            self.without_rate = Some(supplier);
        }
        self.is_still_made |= bid.offer.blocker != Some(Blocker::Discontinued);
        if self.best.as_ref().is_none_or(|best| bid.rank < best.rank) {
            (self.best, self.source) = (Some(bid), (supplier, key.to_owned()));
        }
    }

    fn add_doubt(&mut self, supplier: usize, rank: Rank) {
        if self.doubted.is_none_or(|(_, best)| rank < best) {
            self.doubted = Some((supplier, rank));
        }
    }

    /// A supplier that lists the piece and the case may have counted the same goods twice.
    fn add_count(&mut self, supplier: usize, count: i64) {
        self.counts = match self.counts {
            (sum, Some((last, known))) if last == supplier => (sum, Some((supplier, known.max(count)))),
            _ => (self.sum(), Some((supplier, count))),
        };
    }
}

impl Supplies {
    pub fn add(&mut self, supplier: &Supplier, config: &Config) {
        self.add_these(supplier, supplier.supplies(), config);
    }

    pub fn add_these(&mut self, supplier: &Supplier, supplies: Vec<(ItemNo, &str, Supply)>, config: &Config) {
        let (number, name, has_failed) = (self.suppliers.len(), supplier.name(), supplier.has_failed());
        let (settings, folded) = (config.supplier(name), fold_name(name));
        let too_old = supplier.date().and_then(|date| config.too_old(date, Some(settings)));
        self.suppliers.push(Origin { name: name.to_owned(), too_old, has_failed });
        for (item, key, supply) in supplies {
            let date = if let Supply::Offer { counted_at, .. } = supply { Some(counted_at) } else { supplier.date() };
            let file = xxh3_64_with_seed(folded.as_bytes(), date.unwrap_or_default().as_nanosecond() as u64);
            let first = || ItemSupply { source: (number, key.to_owned()), ..Default::default() };
            let known = self.items.entry(item).or_insert_with(first);
            known.files = known.files.wrapping_add(file);
            if too_old.is_some() {
                known.too_old.get_or_insert(number);
            }
            match supply {
                Supply::Gone => {}
                Supply::InDoubt(why) => known.doubt = known.doubt.or(Some((number, why))),
                Supply::Missing(offer) => {
                    known.doubt = known.doubt.or(Some((number, "its row is gone from a list that is in doubt")));
                    let bid = Bid::new(offer, file, supplier.index().item(item), (name, settings.priority()), config);
                    known.add_doubt(number, bid.rank);
                }
                Supply::Offer { offer, trusted, .. } => {
                    let item = supplier.index().item(item);
                    let bid_of = |offer| Bid::new(offer, file, item, (name, settings.priority()), config);
                    let bid = bid_of(offer);
                    if let Some(trusted) = trusted {
                        known.add_doubt(number, bid.rank.min(bid_of(*trusted).rank));
                    } else if too_old.is_none() && !has_failed {
                        known.add_count(number, bid.count.unwrap_or(0));
                    }
                    known.add_bid(bid, (number, key));
                }
            }
        }
    }
}

impl Bid {
    fn new(mut offer: Offer, file: u64, item: Item, (supplier, priority): (&str, u32), config: &Config) -> Bid {
        // With no currency for the shop, an amount that names one cannot be told from a foreign one.
        if offer.cost.or(offer.retail).is_some_and(|money| money.currency.is_some())
            && offer.blocker != Some(Blocker::Discontinued)
            && config.currency().is_none()
            && item.price().is_none_or(|price| price.currency.is_none())
        {
            offer.blocker = Some(Blocker::NoRate);
        }
        let rule = match config.stock.rules[..] {
            [] => &config.stock.usual,
            _ => config.stock_rule(Priced {
                supplier,
                category: item.category(),
                brand: item.brand(),
                cost: offer.usable_cost(),
            }),
        };
        // "In stock" is no count that a buffer could come off.
        let buffer = if offer.stock == Some(Stock::Available) || !rule.update { 0 } else { rule.buffer };
        let count = offer.count().map(|count| count.saturating_sub(buffer.into()).max(0));
        Bid { rank: offer.rank(count, priority), offer, count, file }
    }
}
