//! Checks a row's decisions against today's list and catalog.

use super::{
    log::{Log, RowDecision, in_force},
    recheck::{new_conflict, other_amount},
    state::{Earlier, Mapping, RowState, Settled, send_to_review},
};
use crate::{
    error::excerpt,
    identity::{Change, Description},
    index::{Index, ItemNo},
    product::{Record, Status, Verdict, fold_sku},
    store::{Outcome, Proposal, Snapshot},
};
use smallvec::SmallVec;

/// A row, with all that is needed to check its decisions against today's list and catalog.
pub(super) struct RowCheck<'a> {
    pub index: &'a Index,
    pub log: &'a Log,
    pub row: &'a Record,
    pub key: &'a str,
    pub twins: Option<u32>,
    pub former_keys: &'a [String],
}

impl<'a> RowCheck<'a> {
    /// The decisions on the row and on its earlier selves, the newest first.
    pub fn decisions(&self) -> SmallVec<RowDecision<'a>, 2> {
        if self.log.is_empty() {
            return SmallVec::new();
        }
        let former = self.former_keys.iter().flat_map(|key| self.log.on(key));
        let mut decisions: SmallVec<RowDecision, 2> = self.log.on(&fold_sku(self.key)).chain(former).collect();
        decisions.sort_by_key(|decision| -decision.logged.id);
        decisions
    }

    fn change_since(&self, decision: &RowDecision) -> Change {
        decision.row.change_to(self.row, decision.item().map(|item| item.name.as_str()))
    }

    pub fn state(&self) -> RowState {
        let may_be_twin = |then: &Snapshot| !then.name.is_empty() && then.may_be_twin_of(self.row, self.twins);
        let fits =
            |decision: &RowDecision| self.change_since(decision) <= Change::Reworded && !may_be_twin(decision.row);
        let ((since, ruling), mut state) = (in_force(self.decisions(), fits), RowState::default());
        since.into_iter().for_each(|decision| self.note(&mut state, decision));
        let Some(ruling) = ruling else { return state };
        let was_seen = |seen: &[String], item| seen.iter().any(|id| id == self.index.item(item).id);
        let status = match ruling.outcome {
            Outcome::Ignore => Status::Ignored,
            Outcome::New { seen } if self.exact_items().all(|item| was_seen(seen, item)) => Status::New,
            // The shop has added the product since, so the row can now be matched to it.
            Outcome::New { .. } => return state,
            _ => return self.accept(state, ruling),
        };
        RowState {
            settled: Some(Settled { status, batch: ruling.logged.batch.clone(), mapping: None }),
            ..RowState::default()
        }
    }

    /// A decision that does not settle the row, or does so no longer.
    fn note(&self, state: &mut RowState, decision: RowDecision) {
        let change = self.change_since(&decision);
        match decision.outcome {
            // What was ruled out stays ruled out, unless the row is plainly another product.
            Outcome::Reject { .. } | Outcome::Question { .. } if change == Change::Other => {}
            Outcome::Reject { item } => {
                state.rejected.extend(item.find(self.index, None, Change::Unsure).map(|(item, _)| item))
            }
            Outcome::Question { reason, items } if state.doubt.is_none() => {
                state.doubt = Some(reason.clone());
                state.offered = items.iter().filter_map(|id| self.index.with_id(id)).collect();
            }
            Outcome::Question { .. } | Outcome::Also { .. } => {}
            Outcome::Accept { .. } | Outcome::New { .. } | Outcome::Ignore => self.suspend(state, decision, change),
        }
    }

    /// An older decision may still fit the row, as when a reused SKU has its old product back.
    fn suspend(&self, state: &mut RowState, decision: RowDecision, change: Change) {
        if state.doubt.is_some() {
            return;
        }
        let then = excerpt(&decision.row.wording());
        state.doubt = Some(match change {
            Change::Other => format!("this SKU named another product when it was decided: {then}"),
            Change::Unsure => format!("this SKU was worded differently when it was decided: {then}"),
            _ => "it may not be the row that was decided: another has, or had, the same SKU and name".to_owned(),
        });
        let found = decision.item().and_then(|item| item.find(self.index, None, Change::Unsure));
        state.earlier = found.map(|(item, _)| Earlier { item, is_renamed: false, pack: None });
        if change != Change::Other {
            state.offered.extend(found.map(|(item, _)| item));
        }
    }

    fn accept(&self, mut state: RowState, decision: RowDecision) -> RowState {
        let Outcome::Accept { item: then, pack, match_type, score } = decision.outcome else { return state };
        let is_former = !self.former_keys.is_empty() && fold_sku(&decision.logged.subject) != fold_sku(self.key);
        let (change, is_renamed) = (self.change_since(&decision), is_former && !decision.row.has_code_of(self.row));
        let (label, name) = (then.label(), self.row.full_name());
        let Some((item, item_change)) = then.find(self.index, Some(&decision.row.name), Change::Reworded) else {
            let reworded = then.find(self.index, None, Change::Unsure).map(|(item, _)| item);
            let present = reworded.or(self.index.with_id(&then.id));
            state.doubt = Some(match (reworded, present) {
                (Some(_), _) => format!("the confirmed item {label} was {} then", excerpt(&then.wording())),
                (_, Some(_)) => format!("the confirmed item {label} is now another product"),
                _ => format!("the confirmed item {label} has left the catalog"),
            });
            state.earlier = present.map(|item| Earlier { item, is_renamed: false, pack: None });
            (state.offered, state.has_lost_item) = (reworded.into_iter().collect(), reworded.is_none());
            return state;
        };
        if state.rejected.contains(&item) {
            return state;
        }
        let now = [&*name, self.index.item(item).name];
        let conflict = new_conflict([&decision.row.name, &then.name], now);
        let conflict = conflict.or_else(|| if decision.row.is_imported { other_amount(now) } else { None });
        let doubt = conflict.map(|conflict| format!("it was confirmed as {label}, but now {conflict}")).or_else(|| {
            let cause = decision.row.outdates_pack(self.row, change.max(item_change), (*pack)?)?;
            Some(format!("it was confirmed as {} of {label}, but now {cause}", (*pack)?))
        });
        if doubt.is_none() && !is_renamed {
            let mapping = Some(Mapping { item, pack: *pack, match_type: *match_type, score: *score });
            let settled = Settled { status: Status::Matched, batch: decision.logged.batch.clone(), mapping };
            return RowState { settled: Some(settled), ..RowState::default() };
        }
        let is_renamed = doubt.is_none() && state.doubt.is_none();
        state.earlier = Some(Earlier { item, is_renamed, pack: if doubt.is_none() { *pack } else { None } });
        state.doubt = doubt.or(state.doubt).or_else(|| {
            let was = excerpt(&decision.row.sku);
            Some(format!("the row that was {was} had this barcode or name, and was confirmed as this item"))
        });
        state.offered = [item].into_iter().collect();
        state
    }

    /// The items that have the row's barcode or name, or its SKU and its words.
    pub fn exact_items(&self) -> impl Iterator<Item = ItemNo> + use<> {
        let (index, row) = (self.index, Description::of(self.row));
        let mut items = index.with_sku(&self.row.sku);
        items.retain(|item| row.identity(&Description::new(index.item(*item).name, "")).is_same());
        items.into_iter().chain(index.with_barcodes(&row.barcodes)).chain(index.with_name(row.title.view().name_key))
    }

    /// The proposal as a verdict on today's catalog.
    pub fn revive(&self, proposal: &Proposal) -> Verdict {
        let candidate = |(id, score): &(String, f32)| Some(self.index.get(id)?.as_candidate(*score));
        let Proposal { status, match_type, pack, teaches, .. } = *proposal;
        let candidates = proposal.items.iter().filter_map(candidate).collect();
        let (reason, vetoes) = (proposal.reason.clone(), proposal.vetoes.clone());
        let mut verdict = Verdict { status, match_type, confirmed: false, reason, candidates, pack, vetoes, teaches };
        let is_as_proposed = verdict.candidates.first().is_some_and(|first| {
            first.id == proposal.items[0].0 && proposal.name.is_none_or(|name| name == Proposal::name_hash(&first.name))
        });
        if !is_as_proposed && (status == Status::Matched || pack.is_some()) {
            verdict.pack = None;
            send_to_review(&mut verdict, "the proposed item has changed or left the catalog; match the list again");
        }
        verdict
    }
}
