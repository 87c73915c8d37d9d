//! An update before it is written: a line for each item, and what they add up to.

use super::{
    history::PastUpdate,
    hold::Hold,
    line::{Line, StockStays},
    push::ItemChange,
    situation::{ProductLimits, Situation, label},
    state::ShopState,
    supplies::Supplies,
};
use crate::{
    error::{Error, Result, excerpt},
    index::{Item, ItemNo},
    output::{Cell, Table},
    shop::{Change, Outcome, ShopField, ShopItem, ShopItems},
    store::Snapshot,
    supplier::{ItemRules, Shop, find_item},
};
use jiff::Timestamp;
use rayon::prelude::*;
use serde::Serialize;
use smallvec::SmallVec;
use std::{hash::Hash, path::Path};
use xxhash_rust::xxh3::Xxh3;

/// What an update would do.
pub struct Plan {
    /// What the shop is last known to have had.
    pub(crate) shop: ShopItems,
    lines: Vec<Line>,
    /// For each item, the place of its line.
    places: Vec<Option<u32>>,
    fingerprint: String,
    state: ShopState,
}

/// The counts of a plan.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Figures {
    /// Items that have or had a confirmed offer.
    pub items: usize,
    /// Items whose margin falls by a point or more.
    pub margins_fell: usize,
    /// Items that cost more than the shop sells them for.
    pub above_price: usize,
    /// Items that go out of stock because their suppliers have none.
    pub sold_out: usize,
    /// Items that go out of stock because no supplier lists them.
    pub gone: usize,
    /// Items of which something is held.
    pub held: usize,
    /// Those of them whose hold waits for a person, since no sale or pin explains it.
    pub waiting: usize,
    /// Items that are unpublished.
    pub unpublished: usize,
    /// Items of which something is written.
    pub changed: usize,
    /// Prices that are written.
    pub prices: usize,
    /// Costs that are written.
    pub costs: usize,
    /// Stock levels that are written.
    pub stock: usize,
}

struct Planner<'a> {
    shop: &'a Shop,
    items: &'a ShopItems,
    supplies: &'a Supplies,
    rules: &'a ItemRules,
    state: &'a ShopState,
    export_too_old: [Option<u32>; 2],
}

impl Planner<'_> {
    fn situation(&self, number: ItemNo) -> Option<Situation<'_>> {
        let (supply, item) = (self.supplies.items.get(&number)?, self.shop.index.item(number));
        Some(Situation {
            config: &self.shop.config,
            suppliers: &self.supplies.suppliers,
            number,
            item,
            supply,
            now: self.items.get(number),
            state: self.state.of(item.id),
            wishes: self.rules.of(number),
            export_too_old: self.export_too_old,
        })
    }

    /// The lines of a product: first each by itself, and then within what the others allow.
    fn lines(&self, variants: &[ItemNo]) -> SmallVec<Line, 1> {
        let within = |limits: &ProductLimits| -> SmallVec<Line, 1> {
            variants.iter().filter_map(|item| Some(self.situation(*item)?.line(limits))).collect()
        };
        let mut limits = ProductLimits::default();
        let mut lines = within(&limits);
        if (1..variants.len()).contains(&lines.iter().filter(|line| line.unpublishes()).count()) {
            limits.stays_published = true;
            lines = within(&limits);
        }
        limits.hold = self.hold_on_repeating(variants, &lines);
        if limits.hold.is_some() { within(&limits) } else { lines }
    }

    /// Why the values that a product's changes must come with cannot be given.
    fn hold_on_repeating(&self, variants: &[ItemNo], lines: &[Line]) -> Option<Hold> {
        let first = self.items.get(*variants.first()?);
        let is_repeated = |change: &Change| match change.field {
            ShopField::Stock => false,
            ShopField::Published => first.product.is_some(),
            _ => true,
        };
        if !self.items.repeats_values || !lines.iter().flat_map(|line| &line.changes).any(is_repeated) {
            return None;
        }
        if first.lacks_status {
            return Some(Hold::NoStatus);
        }
        let mut lines = lines.iter().peekable();
        variants.iter().find_map(|&number| {
            let (item, line) = (self.shop.index.item(number), lines.next_if(|line| line.item == number));
            let is_written = |field| line.is_some_and(|line| line.changes.iter().any(|change| change.field == field));
            let is_unknown = |pending: Change| {
                is_repeated(&pending)
                    && !is_written(pending.field)
                    && pending.new != self.items.get(number).get(pending.field)
            };
            self.state.pending(item.id).any(is_unknown).then(|| Hold::Pending(label(item)))
        })
    }
}

/// The line that one item would have, from these supplies alone and with nothing pending.
pub(crate) fn line_by_itself(shop: &Shop, (number, now): (ItemNo, &ShopItem), supplies: &Supplies) -> Option<Line> {
    let situation = Situation {
        config: &shop.config,
        suppliers: &supplies.suppliers,
        number,
        item: shop.index.item(number),
        supply: supplies.items.get(&number)?,
        now,
        state: Default::default(),
        wishes: Default::default(),
        export_too_old: [None; 2],
    };
    Some(situation.line(&ProductLimits::default()))
}

impl Plan {
    pub(crate) fn new(
        shop: &Shop,
        mut items: ShopItems,
        supplies: &Supplies,
        rules: &ItemRules,
        mut state: ShopState,
    ) -> Plan {
        state.reconcile(&mut items);
        let export_too_old = items.dates.map(|date| shop.config.too_old(date, None));
        let planner = Planner { shop, items: &items, supplies, rules, state: &state, export_too_old };
        let lines: Vec<Line> = items.products().par_iter().flat_map_iter(|variants| planner.lines(variants)).collect();
        let (mut places, mut hasher) = (vec![None; items.items.len()], Xxh3::new());
        for (place, line) in (0..).zip(&lines) {
            places[line.item as usize] = Some(place);
            (shop.index.item(line.item).id, line.held, &line.holds, line.new.cost, line.new.price).hash(&mut hasher);
            line.rule.map(|rule| format!("{rule:?}")).hash(&mut hasher);
            line.changes.iter().for_each(|change| (change.field, change.new).hash(&mut hasher));
        }
        Plan { shop: items, lines, places, fingerprint: format!("{:032x}", hasher.digest128()), state }
    }

    /// What the store must keep of the plan, whether or not it is carried out.
    pub(crate) fn state_after(&self) -> ShopState {
        let mut state = self.state.clone();
        state.note_plan(self.lines_by_id());
        state
    }

    /// Notes its changes as pending.
    pub(crate) fn note_in(&self, state: &mut ShopState, made_at: Timestamp, folder: &Path, push: Option<i64>) {
        state.note_update(self.lines_by_id(), (made_at, self.shop.dates), folder, push);
    }

    fn lines_by_id(&self) -> impl Iterator<Item = (&str, &Line)> {
        self.lines.iter().map(|line| (self.item(line).id, line))
    }

    pub(crate) fn changes_of(&self, item: ItemNo) -> &[Change] {
        self.places[item as usize].map_or(&[], |place| &self.lines[place as usize].changes)
    }

    /// When the update before this one was made, if it is not known whether that was imported.
    pub fn pending_since(&self) -> Option<Timestamp> {
        self.state.pending_since()
    }

    /// The updates so far, the newest first, with what the shop's newest state shows of their fates.
    pub fn past_updates(&self) -> Vec<PastUpdate> {
        self.state.past_updates()
    }

    /// Each reason why stock does not follow, with the number of its items, the commonest first.
    pub fn why_stock_stays(&self) -> Vec<(StockStays, usize)> {
        let mut reasons: Vec<(StockStays, usize)> = Vec::new();
        for why in self.lines.iter().filter_map(|line| line.stock_stays) {
            match reasons.iter_mut().find(|(known, _)| *known == why) {
                Some((_, items)) => *items += 1,
                None => reasons.push((why, 1)),
            }
        }
        reasons.sort_by_key(|(_, items)| std::cmp::Reverse(*items));
        reasons
    }

    /// The number of items that fall under the `[[pricing.rule]]` at this place, or under none.
    pub fn items_of_pricing_rule(&self, place: Option<usize>) -> usize {
        self.lines.iter().filter(|line| line.pricing_rule == place).count()
    }

    /// The number of items that fall under the `[[stock.rule]]` at this place, or under none.
    pub fn items_of_stock_rule(&self, place: Option<usize>) -> usize {
        self.lines.iter().filter(|line| line.stock_rule == place).count()
    }

    /// A line for each item that has or had a confirmed offer, in the order of the shop's export.
    pub fn lines(&self) -> &[Line] {
        &self.lines
    }

    /// The item of one of its lines.
    pub fn item(&self, line: &Line) -> Item<'_> {
        self.shop.index.item(line.item)
    }

    /// The line of an item, given as a [`Choice`](crate::Choice) gives it.
    pub fn line(&self, item: &str) -> Result<&Line> {
        let line = self.places[find_item(&self.shop.index, item)? as usize].map(|place| &self.lines[place as usize]);
        line.ok_or_else(|| {
            Error::refused(format!("{} has no confirmed offer", excerpt(item)), "Look at the plan again")
        })
    }

    pub(crate) fn snapshot(&self, line: &Line) -> Snapshot {
        Snapshot::of_item(&self.shop.index, line.item)
    }

    /// Equal for two plans that write and hold the same.
    pub fn fingerprint(&self) -> &str {
        &self.fingerprint
    }

    /// Refuses unless it is still the plan with this fingerprint, which a person has seen.
    pub fn require_as_seen(&self, fingerprint: &str) -> Result<()> {
        if self.fingerprint == fingerprint {
            return Ok(());
        }
        Err(Error::refused("the update has changed since you saw it, so nothing was written", "Look at it again"))
    }

    /// The SKU and the name of a line's item.
    pub fn label(&self, line: &Line) -> String {
        format!("{} {}", self.item(line).sku, self.item(line).name).trim_start().to_owned()
    }

    pub(crate) fn unsent_changes(&self) -> Vec<(ItemChange, Outcome)> {
        let mut changes = Vec::new();
        for line in self.lines().iter().filter(|line| !line.changes.is_empty()) {
            let (id, label) = (self.item(line).id, self.label(line));
            let unsent = |&change| (ItemChange { id: id.to_owned(), label: label.clone(), change }, Outcome::Unsent);
            changes.extend(line.changes.iter().map(unsent));
        }
        changes
    }

    /// A bad file can empty a shop, so a push that nobody watches takes no more than half of it off sale.
    pub(crate) fn require_fit_to_push_unattended(&self) -> Result<()> {
        let off_sale = self.lines().iter().filter(|line| line.sells_out() || line.unpublishes()).count();
        let cause = if self.state.follows_rollback {
            "nothing was pushed, since the last push was rolled back".to_owned()
        } else if off_sale * 2 > self.lines().len() {
            format!(
                "nothing was pushed, since {off_sale} of the {} supplied items would go off sale",
                self.lines().len()
            )
        } else {
            return Ok(());
        };
        Err(Error::refused(cause, "Read the plan, and push it yourself if it is right"))
    }

    /// The counts.
    pub fn figures(&self) -> Figures {
        let count = |passes: fn(&Line) -> bool| self.lines.iter().filter(|line| passes(line)).count();
        Figures {
            items: self.lines.len(),
            margins_fell: count(|line| line.margin_lost().is_some()),
            above_price: count(|line| line.holds.contains(&Hold::CostAbovePrice)),
            sold_out: count(|line| line.sells_out() && !line.is_gone),
            gone: count(|line| line.sells_out() && line.is_gone),
            held: count(|line| !line.holds.is_empty()),
            waiting: count(Line::waits),
            unpublished: count(Line::unpublishes),
            changed: count(|line| !line.changes.is_empty()),
            prices: count(|line| line.written.price.is_some()),
            costs: count(|line| line.written.cost.is_some()),
            stock: count(|line| line.written.stock.is_some()),
        }
    }

    /// The lines as a table. A held value stands under `held_`, and never under `new_`.
    pub fn table(&self) -> Table<'_> {
        let headers = "catalog_sku,catalog_id,catalog_name,supplier,key,old_cost,new_cost,old_price,new_price,old_margin,new_margin,\
                       old_stock,new_stock,written,held,note,held_cost,held_price,held_stock";
        Table::new(headers.split(','), self.lines.len(), |at| {
            let line @ Line { old, new, held, margins, .. } = &self.lines[at];
            let (amount, count) =
                (|amount: Option<_>| amount.map(Cell::Amount).into(), |count: Option<_>| count.map(Cell::Count).into());
            let unless = |is_held: bool, cell| if is_held { Cell::Empty } else { cell };
            let mut written: Vec<String> = line.changes.iter().map(|change| change.field.to_string()).collect();
            written.sort();
            let holds: Vec<String> = line.holds.iter().map(ToString::to_string).collect();
            let item = self.item(line);
            vec![
                item.sku.into(),
                item.id.into(),
                item.name.into(),
                (&line.supplier).into(),
                (&line.key).into(),
                amount(old.cost),
                unless(held.cost.is_some(), amount(new.cost)),
                amount(old.price),
                unless(held.price.is_some(), amount(new.price)),
                amount(margins[0]),
                amount(margins[1]),
                count(old.stock),
                unless(held.stock.is_some(), count(new.stock)),
                written.join(", ").into(),
                holds.join("; ").into(),
                line.notes.join("; ").into(),
                amount(held.cost),
                amount(held.price),
                count(held.stock),
            ]
        })
    }
}
