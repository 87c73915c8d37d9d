//! What must be true of every update.

use super::{World, place};
use crate::push::model::Item;
use rust_decimal::Decimal;
use skumatch::{
    supplier::ItemRule,
    update::{Line, Plan, ShopField},
};
use std::collections::BTreeSet;

impl World {
    pub(super) fn check(&self, plan: &Plan, before: &[Item], after: &[Item]) {
        for (at, (old, new)) in before.iter().zip(after).enumerate().filter(|(at, _)| !self.edited.contains(at)) {
            let line = plan.line(&format!("S{at}")).cloned().unwrap_or_default();
            let context = format!("S{at} from {old:?} to {new:?}, by {line:#?}");
            assert_eq!(*new, as_planned(old, &line), "the shop gets what the plan does not show: {context}");
            let is_pinned = matches!(line.rule, Some(ItemRule::Pin(_)));
            if line.written.price.is_some() && !is_pinned {
                assert_eq!(Some(new.price / Decimal::TWO), line.new.cost, "the price is not the rule's: {context}");
            }
            match line.rule {
                Some(ItemRule::LeaveAlone) => assert_eq!(new, old, "it is not left alone: {context}"),
                Some(ItemRule::PriceOnly) => assert_eq!(new.stock, old.stock, "its stock is its own: {context}"),
                Some(ItemRule::Pin(price)) => {
                    assert!([Some(old.price), price].contains(&Some(new.price)), "it is pinned: {context}")
                }
                _ => {}
            }
            assert!(!self.counted.contains(&at) || new.stock == old.stock, "sold units come back: {context}");
            if !self.released.contains(&at) {
                self.check_holds(&line, old, new, &context);
            }
        }
    }

    /// What only a release allows.
    fn check_holds(&self, line: &Line, old: &Item, new: &Item, context: &str) {
        let (moves, cost) = (new.price != old.price, line.new.cost.or(new.cost));
        let is_going_back = Some(new.price) == line.old.price;
        if (moves && !is_going_back) || new.stock > old.stock.max(line.old.stock.unwrap_or(0)) {
            assert!(Some(new.paid(self.platform)) >= cost, "it is sold at a loss: {context}");
        }
        if moves && !is_going_back {
            assert!(!old.is_on_sale(self.platform), "it is on sale: {context}");
            let is_near = (new.price - old.price).abs() * Decimal::from(4) <= old.price;
            assert!(is_near || matches!(line.rule, Some(ItemRule::Pin(_))), "the price jumps: {context}");
        }
    }

    pub(super) fn note_counted(&mut self, plan: &Plan) {
        let counted = plan.lines().iter().filter(|line| line.holds.is_empty() && line.written.stock.is_none());
        self.counted.extend(counted.map(|line| place(plan, line)));
    }

    /// Once the shop shows an update, nothing more is written but what was held, and its releases are spent.
    pub(super) fn check_settled(&mut self, applied: &Plan, next: &Plan, was_edited: &BTreeSet<usize>) {
        self.note_counted(next);
        for line in applied.lines().iter().filter(|line| line.holds.is_empty()) {
            let (at, now) = (place(applied, line), next.line(applied.item(line).sku).unwrap());
            let was_known = line.notes.iter().all(|note| !note.contains("may have been imported"));
            if !was_edited.contains(&at) && was_known {
                let amounts =
                    now.changes.iter().filter(|change| change.field.is_amount() || line.written.stock.is_some());
                assert_eq!(amounts.count(), 0, "S{at} changes again: {line:#?} {now:#?}");
                if line.notes.iter().any(|note| note == "released by a person") {
                    self.released.remove(&at);
                }
            }
        }
    }
}

fn as_planned(item: &Item, line: &Line) -> Item {
    let mut item = item.clone();
    for change in &line.changes {
        match change.field {
            ShopField::Price => item.price = change.new.amount().unwrap(),
            ShopField::Cost => item.cost = change.new.amount(),
            ShopField::Stock => item.stock = change.new.count().unwrap(),
            _ => item.other_price = change.new.amount(),
        }
    }
    item
}
