//! Raises doubts about a delivery, and ends those that it disproves. Each row is compared with itself as it was last
//! trusted, so a second odd file does not vouch for the first.

use super::{
    Arrival, Kind, Pairing, Places,
    combine::{Restated, costs_a_larger_order},
    readings::{Readings, Restatement, TERMS_OF_A_COST, states, with_term_of},
};
use crate::{
    input::Field,
    pricing::SupplierTerms,
    product::{Record, Stock, fold_sku},
    store::{Cause, Columns, ColumnsByKind, Doubt, List, Missing, RowSource, Term},
    supplier::log::Log,
};
use rayon::prelude::*;
use rust_decimal::Decimal;
use rustc_hash::FxHashSet;

/// It is odd if more than one in so many rows vanish at once,
const VANISHED_ONE_IN: usize = 4;
/// or lose their stock or their cost, which an ordinary week does to more.
const LOST_ONE_IN: usize = 3;
const FEWEST_LOST: usize = 3;

pub(super) struct Review<'a, 'p> {
    pub before: &'a List,
    pub arrival: Arrival<'a>,
    pub kind: Kind,
    pub pairing: &'a Pairing<'p>,
    pub places: &'a Places,
    pub restated: &'a [Restated],
    pub log: &'a Log,
    pub terms: &'a SupplierTerms,
}

/// The doubts so far, and for each row whether its cost and its stock rest on one.
struct Found {
    doubts: Vec<Doubt>,
    on_cost: Vec<bool>,
    on_stock: Vec<bool>,
    /// The row in which this delivery breaks off.
    cut_off_in: Option<u32>,
}

impl RowSource {
    /// The amounts and the stock of its `row`, as they were last trusted.
    pub(in crate::supplier) fn trusted(&self, row: &Record) -> Record {
        let mut trusted = Record::default();
        trusted.take_cost_of(self.trusted_cost.as_deref().unwrap_or(row));
        trusted.take_stock_of(self.trusted_stock.as_deref().unwrap_or(row));
        trusted
    }

    /// The whole row, with those.
    pub(in crate::supplier) fn with_trusted_values(&self, row: &Record) -> Record {
        let (trusted, mut row) = (self.trusted(row), row.clone());
        row.take_cost_of(&trusted);
        row.take_stock_of(&trusted);
        row
    }
}

impl Review<'_, '_> {
    pub fn apply(&self, list: &mut List) {
        let trusted = |at: usize| {
            let earlier = self.pairing.one(at)?;
            Some(self.before.sources[earlier].trusted(&self.before.rows[earlier]))
        };
        let trusted: Vec<Option<Record>> = (0..list.rows.len()).into_par_iter().map(trusted).collect();
        let mut found = Found { cut_off_in: self.cut_off_in(list, &trusted), ..self.standing(list) };
        let is_read_alike = self.check_readings(list, &trusted, &mut found);
        let is_read_alike = self.check_changes(list, &trusted, &mut found) && is_read_alike;
        self.check_losses(list, &trusted, &mut found);
        self.check_rows(list, &trusted, &mut found);
        list.missing = self.check_vanished(list, &mut found);
        for (at, (source, trusted)) in list.sources.iter_mut().zip(trusted).enumerate() {
            let kept = || Box::new(trusted.clone().unwrap_or_default());
            (source.trusted_cost, source.trusted_stock) = (found.on_cost[at].then(kept), found.on_stock[at].then(kept));
        }
        list.state.doubts = found.doubts;
        self.note_columns(list, is_read_alike);
    }

    /// The earlier doubts that this delivery does not speak to. The others are raised again if they still hold.
    fn standing(&self, list: &List) -> Found {
        let sources = || list.sources.iter().zip(self.restated);
        let on_cost: Vec<bool> = sources().map(|(was, now)| was.trusted_cost.is_some() && now.cost.is_none()).collect();
        let on_stock: Vec<bool> = sources().map(|(was, now)| was.trusted_stock.is_some() && !now.stock).collect();
        let stands = |doubt: &&Doubt| match doubt.cause {
            Cause::Reading { term, .. } if term.is_about_stock() => on_stock.contains(&true),
            Cause::SomeWarehouses(_) => on_stock.contains(&true),
            Cause::Reading { .. } | Cause::SharedSku(_) => on_cost.contains(&true),
            Cause::Vanished(..) => !self.is_whole_list(),
            Cause::CutOff { is_stock, .. } => {
                let holds_rows = on_cost.contains(&true) || on_stock.contains(&true) || !self.before.missing.is_empty();
                is_stock != self.kind.is_stock || (!self.kind.is_whole && holds_rows)
            }
            _ => false,
        };
        let doubts: Vec<Doubt> = self.before.state.doubts.iter().filter(stands).cloned().collect();
        let keep = |mut flags: Vec<bool>, of_stock: bool| {
            let holds = |doubt: &Doubt| match doubt.cause {
                Cause::Reading { term, .. } => term.is_about_stock() == of_stock,
                Cause::SomeWarehouses(_) => of_stock,
                Cause::SharedSku(_) => !of_stock,
                Cause::CutOff { .. } => true,
                _ => false,
            };
            if !doubts.iter().any(holds) {
                flags.fill(false);
            }
            flags
        };
        Found { on_cost: keep(on_cost, false), on_stock: keep(on_stock, true), doubts, cut_off_in: None }
    }

    /// A file may also break off inside its last cell. That shows where the one before had its last line end, and the
    /// last row has other values than it had.
    fn cut_off_in(&self, list: &List, trusted: &[Option<Record>]) -> Option<u32> {
        let (delivery, known) = (self.arrival.delivery, &self.before.state.trusted_columns);
        let inside_last_cell = || {
            let earlier = match self.kind {
                Kind { is_stock: true, .. } => &known.stock,
                Kind { is_whole: true, .. } => &known.whole,
                _ => &known.changes,
            };
            let (row, at) = (delivery.unended_row?, (*self.places.last()?)?);
            let (then, now) = (trusted[at].as_ref()?, &list.rows[at]);
            let differs = then.charged() != now.charged() || then.stock != now.stock;
            (differs && earlier.as_ref()?.has_last_line_end).then_some(row)
        };
        delivery.cut_off_in.or_else(inside_last_cell)
    }

    fn is_whole_list(&self) -> bool {
        self.kind.is_whole && !self.kind.is_stock
    }

    fn raise(&self, found: &mut Found, cause: Cause) {
        let is_alike = |old: &Cause| match (old, &cause) {
            (Cause::Reading { term: old, .. }, Cause::Reading { term, .. }) => old == term,
            (Cause::CutOff { .. }, _) => false,
            (old, new) => std::mem::discriminant(old) == std::mem::discriminant(new),
        };
        found.doubts.retain(|doubt| !is_alike(&doubt.cause));
        // A doubt that is only raised again keeps the name of the file that it came with.
        let is_silent = matches!(cause, Cause::SoldOut(..)) && !self.arrival.delivery.has(Field::Stock);
        let is_about_this_file = self.kind.is_whole && !is_silent;
        let known = self.before.state.doubts.iter().find(|doubt| doubt.cause == cause && !is_about_this_file);
        let file = known.map_or(&self.arrival.delivery.file, |doubt| &doubt.file).clone();
        found.doubts.push(Doubt { file, cause });
    }

    /// The columns that the file's are compared with. `None` where there are none, or a person has trusted just these.
    fn trusted_columns(&self, now: &Columns) -> Option<&Columns> {
        let trusted = &self.before.state.trusted_columns;
        match self.kind {
            Kind { is_stock: true, .. } => trusted.stock.as_ref(),
            Kind { is_whole: false, .. } if trusted.changes.as_ref().is_some_and(|known| known.reads_as(now)) => None,
            _ => trusted.whole.as_ref(),
        }
    }

    /// Returns whether it raised nothing.
    fn check_readings(&self, list: &List, trusted: &[Option<Record>], found: &mut Found) -> bool {
        let Some(now) = &self.arrival.delivery.columns else { return true };
        // A list from before store version 3 has no columns, but its values still show a term that vanishes.
        let is_unknown = !self.kind.is_stock && self.before.state.trusted_columns.whole.is_none();
        let Some(columns) = self.trusted_columns(now).or(is_unknown.then_some(now)) else { return true };
        let restatements = |is_given: fn(&Restated) -> bool| -> Vec<Restatement> {
            let of_row = |at: usize| {
                let (now, restated) = (&list.rows[at], &self.restated[at]);
                let as_written = restated.cost.map_or(now, |line| &self.arrival.rows[line]);
                Some(Restatement { key: &list.keys[at], trusted: trusted[at].clone()?, now, as_written })
            };
            (0..list.rows.len()).into_par_iter().filter(|at| is_given(&self.restated[*at])).filter_map(of_row).collect()
        };
        let is_abridged = !self.kind.is_whole || !self.arrival.delivery.has(Field::Name);
        let costs = restatements(|row| row.cost.is_some());
        let on_cost = Readings { trusted: columns, now, rows: &costs, terms: self.terms, is_abridged }.about_cost();
        let counts = if columns.reads_as(now) { Vec::new() } else { restatements(|row| row.stock) };
        let on_stock = Readings { trusted: columns, now, rows: &counts, terms: self.terms, is_abridged }
            .about_stock(self.kind.is_whole);
        for (at, restated) in self.restated.iter().enumerate() {
            found.on_cost[at] |= restated.cost.is_some() && !on_cost.is_empty();
            found.on_stock[at] |= restated.stock && on_stock.is_some();
        }
        let causes: Vec<Cause> = on_cost.into_iter().chain(on_stock).collect();
        let is_alike = causes.is_empty();
        causes.into_iter().for_each(|cause| self.raise(found, cause));
        is_alike
    }

    /// What a file of changes leaves open: the terms of a row that has none to keep, and the warehouses that it does not
    /// name. Returns whether it raised nothing.
    fn check_changes(&self, list: &List, trusted: &[Option<Record>], found: &mut Found) -> bool {
        let ColumnsByKind { whole, changes, .. } = &self.before.state.trusted_columns;
        let (Some(columns), Some(now)) = (whole, &self.arrival.delivery.columns) else { return true };
        if self.kind.is_whole || changes.as_ref().is_some_and(|trusted| trusted.reads_as(now)) {
            return true;
        }
        let mut causes = Vec::new();
        for term in TERMS_OF_A_COST {
            let mut stating =
                self.before.rows.iter().filter(|row| states(row, term) && row.terms.discount != Some(Decimal::ZERO));
            let Some(usual) = stating.next() else { continue };
            if (stating.count() + 1) * 2 <= self.before.rows.len() {
                continue;
            }
            let is_open = |at: &usize| {
                let (row, line) = (&list.rows[*at], self.restated[*at].cost.map(|line| &self.arrival.rows[line]));
                let has_none_to_keep = match &trusted[*at] {
                    // A net price in between has ended its discount.
                    Some(then) => {
                        term == Term::Discount
                            && then.terms.discount == Some(Decimal::ZERO)
                            && then.cost.is_some()
                            && row.cost.is_none()
                    }
                    None => !states(row, term),
                };
                let cost = |row: &Record| self.terms.offer(row, None).cost.map(|cost| cost.amount);
                line.is_some_and(|line| !states(line, term))
                    && has_none_to_keep
                    && cost(&with_term_of(row, usual, term)) != cost(row)
            };
            let open: Vec<usize> = (0..list.rows.len()).filter(is_open).collect();
            open.iter().for_each(|at| found.on_cost[*at] = true);
            if !open.is_empty() {
                causes.push(
                    Readings { trusted: columns, now, rows: &[], terms: self.terms, is_abridged: true }
                        .cause(term, None),
                );
            }
        }
        if now.has(Field::Warehouse) {
            let count = |row: &Record| row.stock.and_then(Stock::count);
            let is_lowered =
                |at: &usize| self.restated[*at].stock && trusted[*at].as_ref().and_then(count) > count(&list.rows[*at]);
            let lowered: Vec<usize> = (0..list.rows.len()).filter(is_lowered).collect();
            lowered.iter().for_each(|at| found.on_stock[*at] = true);
            causes.extend(lowered.first().map(|at| Cause::SomeWarehouses(list.keys[*at].clone())));
        }
        let is_clear = causes.is_empty();
        causes.into_iter().for_each(|cause| self.raise(found, cause));
        is_clear
    }

    fn check_losses(&self, list: &List, trusted: &[Option<Record>], found: &mut Found) {
        let pairs =
            || (0..).zip(&list.rows).zip(trusted).filter_map(|((at, now), then)| Some((at, then.as_ref()?, now)));
        let is_many = |lost: usize, all: usize| lost >= FEWEST_LOST.min(all).max(2) && lost * LOST_ONE_IN > all;
        let is_explained = |found: &Found, wanted: Term| {
            found.doubts.iter().any(|doubt| matches!(doubt.cause, Cause::Reading { term, .. } if term == wanted))
        };

        let in_stock: Vec<(usize, _, _)> = pairs().filter(|(_, then, _)| may_have(then)).collect();
        let lost: Vec<usize> =
            in_stock.iter().filter(|(_, then, now)| loses_stock(then, now)).map(|row| row.0).collect();
        let is_cut_off = self.kind.is_stock && found.cut_off_in.is_some();
        if lost.len() >= FEWEST_LOST && is_many(lost.len(), in_stock.len()) && !is_explained(found, Term::Stock) {
            self.raise(found, Cause::SoldOut(lost.len(), in_stock.len()));
            lost.iter().for_each(|at| found.on_stock[*at] = true);
        } else if is_cut_off {
            lost.iter().for_each(|at| found.on_stock[*at] = true);
        }

        let has_cost = |row: &Record| row.charged().is_some_and(|cost| !cost.amount.is_zero());
        let priced: Vec<(usize, _, _)> = pairs().filter(|(_, then, _)| has_cost(then)).collect();
        let lost: Vec<usize> = priced.iter().filter(|(_, _, now)| !has_cost(now)).map(|row| row.0).collect();
        if is_many(lost.len(), priced.len()) && !is_explained(found, Term::Cost) {
            let columns = self.before.state.trusted_columns.whole.as_ref().zip(self.arrival.delivery.columns.as_ref());
            let cause = match columns {
                Some((trusted, now))
                    if self.is_whole_list() && lost.len() == priced.len() && !trusted.reads_as(now) =>
                {
                    Readings { trusted, now, rows: &[], terms: self.terms, is_abridged: false }.cause(Term::Cost, None)
                }
                _ => Cause::CostsLost(lost.len(), priced.len()),
            };
            self.raise(found, cause);
            lost.iter().for_each(|at| found.on_cost[*at] = true);
        }

        let mut check = |is_affected: fn(&Record, &Record) -> bool, cause: fn(usize, usize) -> Cause| {
            let rows: Vec<usize> =
                priced.iter().filter(|(_, then, now)| is_affected(then, now)).map(|row| row.0).collect();
            if is_many(rows.len(), priced.len()) && !rows.iter().all(|at| found.on_cost[*at]) {
                self.raise(found, cause(rows.len(), priced.len()));
                rows.iter().for_each(|at| found.on_cost[*at] = true);
            }
        };
        check(costs_its_other_amount, Cause::OtherAmount);
        check(costs_a_larger_order, Cause::LargerOrders);
    }

    /// The row in which a file breaks off, and rows that a file of changes does not tell apart.
    fn check_rows(&self, list: &List, trusted: &[Option<Record>], found: &mut Found) {
        if let Some(row) = found.cut_off_in {
            self.raise(found, Cause::CutOff { row, is_stock: self.kind.is_stock });
            // Where a product has several lines, any may have lost some.
            if [Field::Warehouse, Field::MinQuantity, Field::ValidFrom, Field::ValidTo]
                .into_iter()
                .any(|field| self.arrival.delivery.has(field))
            {
                for (at, (then, now)) in trusted.iter().zip(&list.rows).enumerate() {
                    found.on_cost[at] |= self.restated[at].cost.is_some()
                        && then.as_ref().is_none_or(|then| then.charged() != now.charged());
                    found.on_stock[at] |=
                        self.restated[at].stock && then.as_ref().is_none_or(|then| then.stock != now.stock);
                }
            }
            if let Some(&Some(at)) = self.places.last() {
                found.on_cost[at] |= self.restated[at].cost.is_some();
                found.on_stock[at] |= self.restated[at].stock;
            }
        }
        let ambiguous: Vec<usize> = (0..list.rows.len()).filter(|at| self.restated[*at].is_ambiguous).collect();
        if let Some(first) = ambiguous.first() {
            self.raise(found, Cause::SharedSku(list.rows[*first].sku.clone()));
            ambiguous.iter().for_each(|at| found.on_cost[*at] = true);
        }
    }

    /// Returns the rows whose absence is in doubt.
    fn check_vanished(&self, list: &List, found: &mut Found) -> Missing {
        let deleted = self.arrival.rows.iter().filter(|row| row.terms.is_deleted).map(|row| fold_sku(&row.sku));
        let mut missing = self.before.missing.clone();
        if self.is_whole_list() {
            let List { rows, keys, sources, .. } = self.before;
            let as_trusted = |at: usize| (fold_sku(&keys[at]), sources[at].with_trusted_values(&rows[at]));
            missing.extend(self.pairing.gone().into_iter().map(as_trusted));
        }
        if missing.is_empty() {
            return missing;
        }
        let former = list.former_keys.values().flatten().cloned();
        let known: FxHashSet<String> = list.keys.iter().map(|key| fold_sku(key)).chain(former).chain(deleted).collect();
        missing.retain(|key, _| !known.contains(key));
        if !self.is_whole_list() || found.cut_off_in.is_some() {
            return missing;
        }
        let is_confirmed = |key: &&String| self.log.mapping(&fold_sku(key)).is_some();
        let expected = || self.before.keys.iter().chain(self.before.missing.keys());
        let confirmed = (missing.keys().filter(is_confirmed).count(), expected().filter(is_confirmed).count());
        let shares = [(missing.len(), expected().count()), confirmed];
        match shares.into_iter().find(|(gone, all)| gone * VANISHED_ONE_IN > *all) {
            Some((gone, all)) if confirmed.0 > 0 => self.raise(found, Cause::Vanished(gone, all)),
            _ => missing.clear(),
        }
        missing
    }

    /// The columns of a file of changes are trusted only on a person's word, since its values prove little.
    fn note_columns(&self, list: &mut List, is_read_alike: bool) {
        let is_misread = list.state.doubts.iter().any(|doubt| matches!(doubt.cause, Cause::Reading { .. }));
        let (newest, trusted) = (&mut list.state.newest_columns, &mut list.state.trusted_columns);
        let columns = self.arrival.delivery.columns.clone();
        match self.kind {
            Kind { is_stock: true, .. } if is_read_alike => (newest.stock, trusted.stock) = (columns.clone(), columns),
            Kind { is_stock: true, is_whole: true } => newest.stock = columns,
            Kind { is_stock: true, .. } => (newest.stock, newest.changes) = (columns.clone(), columns),
            Kind { is_whole: true, .. } if !is_misread => (newest.whole, trusted.whole) = (columns.clone(), columns),
            Kind { is_whole: true, .. } => newest.whole = columns,
            _ if is_read_alike => {}
            _ => newest.changes = columns,
        }
    }
}

/// As when a net price is left empty, or two columns swap their cells.
fn costs_its_other_amount(then: &Record, now: &Record) -> bool {
    let rose = now.charged().map(|cost| cost.amount) > then.charged().map(|cost| cost.amount);
    rose && now.terms.discount.unwrap_or_default().is_zero() && now.charged() == then.selling_price()
}

fn may_have(row: &Record) -> bool {
    !row.terms.is_discontinued && row.stock.and_then(Stock::count).is_none_or(|count| count > 0)
}

fn loses_stock(then: &Record, now: &Record) -> bool {
    now.terms.is_discontinued || (then.stock.is_some() && (now.stock.is_none() || !may_have(now)))
}
