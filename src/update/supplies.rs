//! The best that each of the shop's items is offered, gathered one supplier at a time.

use crate::{
    config::Config,
    index::ItemNo,
    pricing::{Blocker, Offer},
    product::Stock,
    supplier::{Supplier, Supply},
};
use rust_decimal::Decimal;
use rustc_hash::FxHashMap;
use std::cmp::Reverse;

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
    pub doubt: Option<(usize, &'static str)>,
    /// A supplier whose offer may be the cheapest, and cannot be converted.
    pub without_rate: Option<usize>,
    pub too_old: Option<usize>,
    /// Suppliers whose offers rest on a doubt, each with its last trusted one.
    pub doubted: Vec<(usize, Bid)>,
}

pub(super) struct Bid {
    pub offer: Offer,
    pub count: Option<i64>,
}

impl Bid {
    /// In stock before unknown before sold out, then with a cost before without, then the cheapest, then the most.
    pub fn rank(&self) -> (u8, bool, Option<Decimal>, Reverse<Option<i64>>) {
        let availability = self.count.map_or(1, |count| if count > 0 { 0 } else { 2 });
        let cost = self.offer.cost.filter(|_| self.offer.blocker.is_none()).map(|cost| cost.amount);
        (availability, cost.is_none(), cost, Reverse(self.count))
    }
}

impl Supplies {
    pub fn add(&mut self, supplier: &Supplier, config: &Config) {
        let (number, settings) = (self.suppliers.len(), config.supplier(supplier.name()));
        let too_old = supplier.date().and_then(|date| config.too_old(date, Some(settings)));
        self.suppliers.push(Origin { name: supplier.name().to_owned(), too_old, has_failed: supplier.has_failed() });
        for (item, key, supply) in supplier.supplies() {
            let known = self
                .items
                .entry(item)
                .or_insert_with(|| ItemSupply { source: (number, key.to_owned()), ..Default::default() });
            known.too_old = known.too_old.or(too_old.map(|_| number));
            match supply {
                Supply::Gone => {}
                Supply::InDoubt(why) => known.doubt = known.doubt.or(Some((number, why))),
                Supply::Doubted { trusted, on_cost, on_stock } if on_cost || on_stock => {
                    let count = trusted.stock.map(|stock| stock.count().unwrap_or(1));
                    known.doubted.push((number, Bid { offer: trusted, count }));
                }
                Supply::Doubted { .. } => {}
                Supply::Offer(mut offer, _counted_at) => {
                    // With no currency for the shop, an amount that names one cannot be told from a foreign one.
                    let is_foreign = offer.cost.or(offer.retail).is_some_and(|money| money.currency.is_some())
                        && config.currency().is_none()
                        && supplier.index().item(item).price().is_none_or(|price| price.currency.is_none());
                    offer.blocker = if is_foreign { Some(Blocker::NoRate) } else { offer.blocker };
                    let count =
                        offer.stock.map(|stock| if stock == Stock::Available { 1 } else { stock.count().unwrap_or(0) });
                    if offer.blocker == Some(Blocker::NoRate) && count != Some(0) {
                        known.without_rate = Some(number);
                    }
                    let bid = Bid { offer, count };
                    if known.best.as_ref().is_none_or(|best| bid.rank() < best.rank()) {
                        (known.best, known.source) = (Some(bid), (number, key.to_owned()));
                    }
                }
            }
        }
    }
}
