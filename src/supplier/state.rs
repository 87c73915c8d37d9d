//! Where a row stands once people's decisions are laid over the matcher's proposal.

use super::{
    log::{Log, RowDecision},
    recheck::new_conflict,
};
use crate::{
    error::excerpt,
    identity::{Change, Description},
    index::{Index, ItemNo},
    matching::Answer,
    product::{MatchType, Pack, Record, Status, Verdict, WORTH_A_LOOK, fold_sku},
    store::{Batch, Outcome, Proposal},
};
use smallvec::SmallVec;
use std::sync::Arc;

/// The least score of an item that is offered because of an earlier decision.
const EARLIER_ITEM_SCORE: f32 = 0.5;
const MOST_CANDIDATES: usize = 5;

/// What the decisions alone say about a row.
#[derive(Clone, Default)]
pub(super) struct RowState {
    pub settled: Option<Settled>,
    /// The item that the row was confirmed as under another key or in other words, and may still be.
    pub earlier: Option<Earlier>,
    pub rejected: SmallVec<[ItemNo; 2]>,
    /// Why the row is in review whatever the matcher says. A suspended decision holds again once its cause is gone.
    doubt: Option<String>,
    /// The items that came with that doubt.
    pub offered: SmallVec<[ItemNo; 2]>,
    /// The catalog no longer has the item that the row was confirmed as.
    pub has_lost_item: bool,
}

/// A decision that holds today.
#[derive(Clone)]
pub(super) struct Settled {
    pub status: Status,
    pub batch: Arc<Batch>,
    pub mapping: Option<Mapping>,
}

#[derive(Clone, Copy)]
pub(super) struct Mapping {
    pub item: ItemNo,
    pub pack: Option<Pack>,
    pub match_type: MatchType,
    score: f32,
}

#[derive(Clone, Copy)]
pub(super) struct Earlier {
    pub item: ItemNo,
    /// Only the row's key has changed, so that its old pack still fits.
    pub is_renamed: bool,
    pub pack: Option<Pack>,
}

impl RowState {
    pub fn has_doubt(&self) -> bool {
        self.doubt.is_some()
    }

    pub fn mapping(&self) -> Option<Mapping> {
        self.settled.as_ref()?.mapping
    }

    /// What the ranker may learn from. A batch approval only repeats what the ranker said.
    pub fn answer(&self) -> Option<Answer> {
        match self.settled.as_ref()? {
            Settled { status: Status::New, .. } => Some(Answer::New),
            Settled { mapping: Some(Mapping { item, match_type: MatchType::Manual, .. }), .. } => {
                Some(Answer::Item(*item))
            }
            _ => None,
        }
    }

    /// `proposal` is asked for only if no decision settles the row.
    pub fn verdict(&self, index: &Index, proposal: impl FnOnce() -> Verdict) -> Verdict {
        if let Some(settled) = &self.settled {
            return settled.verdict(index);
        }
        let mut verdict = proposal();
        let is_proposed = |item| verdict.item().is_some_and(|proposed| proposed.id == index.item(item).id);
        match (&self.doubt, self.earlier) {
            (Some(doubt), Some(earlier))
                if earlier.is_renamed && self.offered[..] == [earlier.item] && is_proposed(earlier.item) =>
            {
                verdict.reason.clone_from(doubt)
            }
            (Some(doubt), _) => send_to_review(&mut verdict, doubt),
            (None, _) => {}
        }
        self.offered.iter().rev().for_each(|item| put_first(&mut verdict, index, *item));
        if let Some(earlier) =
            self.earlier.filter(|earlier| earlier.is_renamed && self.offered.first() == Some(&earlier.item))
        {
            verdict.pack = earlier.pack.and_then(Pack::whole).filter(|pack| *pack > 1).or(verdict.pack);
        }
        self.drop_rejected(index, &mut verdict);
        verdict
    }

    fn drop_rejected(&self, index: &Index, verdict: &mut Verdict) {
        let is_rejected = |id: &str| self.rejected.iter().any(|item| index.item(*item).id == id);
        let was_first = verdict.candidates.first().is_some_and(|first| is_rejected(&first.id));
        let ruled_out: f32 =
            verdict.candidates.extract_if(.., |item| is_rejected(&item.id)).map(|item| item.score).sum();
        if !was_first || verdict.status == Status::New {
            return;
        }
        (verdict.pack, verdict.vetoes) = (None, Vec::new());
        // An exact level looks no further than its own items, so only the ranker can say that nothing else is close.
        let others: f32 = verdict.candidates.iter().map(|candidate| candidate.score).sum();
        if self.doubt.is_none()
            && verdict.match_type == Some(MatchType::Fuzzy)
            && others < WORTH_A_LOOK * (1.0 - ruled_out)
        {
            (verdict.status, verdict.match_type) = (Status::New, None);
            verdict.reason = "the only likely item was rejected".to_owned();
        } else {
            send_to_review(verdict, "the likeliest item was rejected; choose another, or mark the row new");
        }
    }
}

impl Settled {
    pub fn verdict(&self, index: &Index) -> Verdict {
        let (mapping, Batch { made_by, made_at, .. }) = (self.mapping, &*self.batch);
        let pack = mapping.and_then(|mapping| mapping.pack);
        let done = match (self.status, pack) {
            (Status::Ignored, _) => "ignored",
            (Status::New, _) => "marked new",
            (_, Some(pack)) if pack != Pack::ONE => &format!("confirmed as a pack of {pack}"),
            _ => "confirmed",
        };
        Verdict {
            match_type: mapping.map(|mapping| mapping.match_type),
            confirmed: true,
            candidates: mapping.iter().map(|mapping| index.item(mapping.item).as_candidate(mapping.score)).collect(),
            pack: pack.and_then(Pack::whole),
            ..Verdict::new(self.status, [done, " by ", made_by, " on ", made_at.get(..10).unwrap_or_default()].concat())
        }
    }
}

fn send_to_review(verdict: &mut Verdict, reason: &str) {
    (verdict.status, verdict.reason) = (Status::Review, reason.to_owned());
}

fn put_first(verdict: &mut Verdict, index: &Index, item: ItemNo) {
    let item = index.item(item);
    let place = verdict.candidates.iter().position(|candidate| candidate.id == item.id);
    let known = place.map_or(0.0, |at| verdict.candidates.remove(at).score);
    if place != Some(0) {
        (verdict.pack, verdict.vetoes) = (None, Vec::new());
    }
    verdict.candidates.truncate(MOST_CANDIDATES - 1);
    verdict.candidates.insert(0, item.as_candidate(known.max(EARLIER_ITEM_SCORE)));
}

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
    /// The decisions on the row, the newest first, each with whether it was made under another of the supplier's codes.
    pub fn decisions(&self) -> SmallVec<[(RowDecision<'a>, bool); 2]> {
        if self.log.is_empty() {
            return SmallVec::new();
        }
        let mut decisions: SmallVec<_> = self.log.on(&fold_sku(self.key)).map(|decision| (decision, false)).collect();
        let former = self.former_keys.iter().flat_map(|key| self.log.on(key));
        decisions.extend(former.map(|decision| (decision, !decision.row.has_code_of(self.row))));
        decisions.sort_by_key(|(decision, _): &(RowDecision, bool)| -decision.logged.id);
        decisions
    }

    pub fn state(&self) -> RowState {
        let mut state = RowState::default();
        for (decision, is_renamed) in self.decisions() {
            let partner = decision.item().map(|item| item.name.as_str());
            let change = decision.row.change_to(self.row, partner);
            let may_be_twin = !decision.row.name.is_empty() && decision.row.may_be_twin_of(self.row, self.twins);
            let settle = |status| Some(Settled { status, batch: decision.logged.batch.clone(), mapping: None });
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
                _ if change > Change::Reworded || may_be_twin => self.suspend(&mut state, decision, change),
                Outcome::Ignore => return RowState { settled: settle(Status::Ignored), ..RowState::default() },
                Outcome::New { seen }
                    if self.exact_items().all(|item| seen.iter().any(|id| id == self.index.item(item).id)) =>
                {
                    return RowState { settled: settle(Status::New), ..RowState::default() };
                }
                // The shop has added the product since, so the row can now be matched to it.
                Outcome::New { .. } => break,
                Outcome::Accept { .. } => return self.accept(state, decision, change, is_renamed),
            }
        }
        state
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

    fn accept(&self, mut state: RowState, decision: RowDecision, change: Change, is_renamed: bool) -> RowState {
        let Outcome::Accept { item: then, pack, match_type, score } = decision.outcome else { return state };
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
