//! What people have said about the updates of single items.

use super::Shop;
use crate::{
    error::Result,
    identity::Change,
    index::ItemNo,
    store::{Decision, ItemRule, Store},
};
use rustc_hash::FxHashMap;

#[derive(Default)]
pub(crate) struct ItemRules(FxHashMap<ItemNo, Wishes>);

/// What is in force for one item.
#[derive(Clone, Copy, Default)]
pub(crate) struct Wishes {
    /// A pin, or that the item is left alone.
    pub lasting: Option<ItemRule>,
    pub is_price_only: bool,
    /// With the id of its decision.
    pub release: Option<(i64, ItemRule)>,
}

impl ItemRules {
    pub fn load(shop: &Shop, store: &Store) -> Result<ItemRules> {
        let mut rules = ItemRules::default();
        for logged in store.decisions(None)? {
            let Decision::Item { item: then, rule } = &logged.decision else { continue };
            let Some((item, change)) = then.find(&shop.index, None, Change::Unsure).or_else(|| {
                let item = shop.index.with_id(&then.id).filter(|item| shop.index.item(*item).sku == then.sku);
                Some((item?, Change::Other))
            }) else {
                continue;
            };
            // What protects an item stays with it through any rewording; what writes a value does not.
            let is_same = change <= Change::Reworded;
            let is_recent = logged.batch.made_at.parse().is_ok_and(|made| shop.config.too_old(made, None).is_none());
            let wishes = rules.0.entry(item).or_default();
            match rule {
                ItemRule::Release { .. } if is_same && is_recent => wishes.release = Some((logged.id, *rule)),
                ItemRule::Release { .. } => {}
                ItemRule::Follow => *wishes = Wishes::default(),
                ItemRule::PriceOnly => {
                    wishes.is_price_only = true;
                    wishes.lasting.take_if(|rule| *rule == ItemRule::LeaveAlone);
                }
                ItemRule::Pin(_) if !is_same => wishes.lasting = Some(ItemRule::Pin(None)),
                ItemRule::Pin(_) | ItemRule::LeaveAlone => wishes.lasting = Some(*rule),
            }
        }
        Ok(rules)
    }

    pub fn of(&self, item: ItemNo) -> Wishes {
        self.0.get(&item).copied().unwrap_or_default()
    }

    pub fn release(&self, item: ItemNo) -> Option<ItemRule> {
        Some(self.of(item).release?.1)
    }

    pub(super) fn releases(&self) -> usize {
        self.0.values().filter(|wishes| wishes.release.is_some()).count()
    }
}
