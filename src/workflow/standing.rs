//! Where a row stands once people's decisions are laid over the matcher's proposal.

use super::{
    likeness::{new_conflict, relink},
    memory::{Memory, Ruled},
};
use crate::{
    error::excerpt,
    index::{Index, ItemNo},
    matching::Answer,
    product::{Candidate, MatchType, Record, Status, Verdict, title::Title},
    store::{Batch, Proposal, Ruling},
};
use std::sync::Arc;

/// After a rejection, a row stays in review while the other candidates have this probability between them.
const WORTH_A_LOOK: f32 = 0.15;

/// A decision that holds today.
#[derive(Clone, Debug)]
pub(super) struct Confirmation {
    pub batch: Arc<Batch>,
    pub pack: Option<u32>,
}

/// What the decisions alone say about a row.
pub(super) enum Settlement<'a> {
    Settled(Verdict, Confirmation),
    Open {
        rejected: Vec<ItemNo>,
        /// Why a decision does not hold today. It is kept, and holds again once its cause is gone.
        suspended: Option<String>,
        question: Option<(&'a str, &'a [String])>,
    },
}

impl Settlement<'_> {
    /// What the ranker may learn from. A batch approval only repeats what the ranker said.
    pub fn answer(&self, index: &Index) -> Option<Answer> {
        match self {
            Settlement::Settled(verdict, _) if verdict.status == Status::New => Some(Answer::New),
            Settlement::Settled(verdict, _) if verdict.match_type == Some(MatchType::Manual) => {
                index.with_id(&verdict.item()?.id).map(Answer::Item)
            }
            _ => None,
        }
    }
}

pub(super) struct Standing<'a> {
    pub index: &'a Index,
    pub memory: &'a Memory,
    pub row: &'a Record,
    pub key: &'a str,
}

impl<'a> Standing<'a> {
    pub fn settlement(&self) -> Settlement<'a> {
        let (mut rejected, mut suspended, mut question) = (Vec::new(), None, None);
        let mut rulings = self.memory.of(self.row, self.key);
        // A renamed row is only offered its old item, but what was ruled out stays ruled out.
        let inherited =
            self.memory.predecessor(self.row).take_while(|ruled| !matches!(ruled.ruling, Ruling::Accept { .. }));
        rulings.extend(inherited.filter(|ruled| ruled.fits(self.row)));
        for ruled in rulings {
            if !ruled.fits(self.row) {
                let is_answer = !matches!(ruled.ruling, Ruling::Reject { .. } | Ruling::Question { .. });
                suspended = suspended.or(is_answer.then(|| {
                    format!("this SKU named another product when it was decided: {}", excerpt(&ruled.row.name))
                }));
                continue;
            }
            match ruled.ruling {
                Ruling::Reject { item } => rejected.extend(relink(item, self.index)),
                Ruling::Question { reason, items } => question = question.or(Some((reason.as_str(), items.as_slice()))),
                Ruling::Ignore => return settled(ruled, Status::Ignored, "ignored", None),
                Ruling::New { seen }
                    if self.exact_items().all(|item| seen.iter().any(|id| id == self.index.item(item).id)) =>
                {
                    return settled(ruled, Status::New, "marked new", None);
                }
                // The shop has added the product since, so the row can now be matched to it.
                Ruling::New { .. } => break,
                Ruling::Accept { item, score, .. } => {
                    match relink(item, self.index) {
                        Some(found) if rejected.contains(&found) => {}
                        Some(found)
                            if let Some(conflict) = new_conflict(
                                [&ruled.row.name, &item.name],
                                [&self.row.full_name(), self.index.item(found).name],
                            ) =>
                        {
                            suspended = Some(format!("it was confirmed as {}, but now {conflict}", item.label()));
                        }
                        Some(found) => {
                            return settled(
                                ruled,
                                Status::Matched,
                                "confirmed",
                                Some(self.index.item(found).as_candidate(*score)),
                            );
                        }
                        None if self.index.with_id(&item.id).is_some() => {
                            suspended = Some(format!("the confirmed item {} is now another product", item.label()))
                        }
                        None => suspended = Some(format!("the confirmed item {} has left the catalog", item.label())),
                    }
                    break;
                }
            }
        }
        Settlement::Open { rejected, suspended, question }
    }

    /// The items that have the row's barcode or name.
    pub fn exact_items(&self) -> impl Iterator<Item = ItemNo> + use<> {
        self.index
            .with_barcodes(&self.row.gtins())
            .into_iter()
            .chain(self.index.with_name(Title::of(self.row).view().name_key))
    }

    /// The proposal as a verdict on today's catalog.
    pub fn revive(&self, proposal: &Proposal) -> Verdict {
        let candidates =
            proposal.items.iter().filter_map(|(id, score)| Some(self.index.get(id)?.as_candidate(*score))).collect();
        let mut verdict = Verdict {
            status: proposal.status,
            match_type: proposal.match_type,
            confirmed: false,
            reason: proposal.reason.clone(),
            candidates,
            pack: None,
        };
        let is_changed = |item: &Candidate| proposal.name.is_some_and(|name| name != Proposal::name_hash(&item.name));
        if verdict.status == Status::Matched
            && verdict.item().is_none_or(|item| item.id != proposal.items[0].0 || is_changed(item))
        {
            send_to_review(
                &mut verdict,
                "the proposed item has changed or left the catalog; match the list again".to_owned(),
            );
        }
        verdict
    }

    /// `proposal` is asked for only if no decision settles the row.
    pub fn verdict(
        &self,
        settlement: Settlement,
        proposal: impl FnOnce() -> Verdict,
    ) -> (Verdict, Option<Confirmation>) {
        let (rejected, suspended, question) = match settlement {
            Settlement::Settled(verdict, confirmation) => return (verdict, Some(confirmation)),
            Settlement::Open { rejected, suspended, question } => (rejected, suspended, question),
        };
        let mut verdict = proposal();
        if let Some((reason, ids)) = question {
            ids.iter()
                .rev()
                .filter_map(|id| self.index.with_id(id))
                .for_each(|item| self.put_first(&mut verdict, item));
            send_to_review(&mut verdict, reason.to_owned());
        }
        if let Some(Ruled { row: old, ruling: Ruling::Accept { item, .. }, .. }) =
            self.memory.predecessor(self.row).next()
            && let Some(item) = relink(item, self.index)
        {
            let reason = format!(
                "the row that was {} had this barcode or name, and was confirmed as this item",
                excerpt(if old.sku.is_empty() { &old.name } else { &old.sku })
            );
            if verdict.item().is_some_and(|proposed| proposed.id == self.index.item(item).id) {
                verdict.reason = reason;
            } else {
                self.put_first(&mut verdict, item);
                send_to_review(&mut verdict, reason);
            }
        }
        self.drop_rejected(&mut verdict, &rejected);
        if let Some(reason) = suspended {
            send_to_review(&mut verdict, reason);
        }
        (verdict, None)
    }

    fn put_first(&self, verdict: &mut Verdict, item: ItemNo) {
        let item = self.index.item(item);
        let known = verdict
            .candidates
            .iter()
            .position(|candidate| candidate.id == item.id)
            .map(|at| verdict.candidates.remove(at).score);
        verdict.candidates.truncate(4);
        verdict.candidates.insert(0, item.as_candidate(known.unwrap_or(0.0).max(0.5)));
    }

    fn drop_rejected(&self, verdict: &mut Verdict, rejected: &[ItemNo]) {
        let is_rejected = |candidate: &Candidate| rejected.iter().any(|item| self.index.item(*item).id == candidate.id);
        let was_first = verdict.candidates.first().is_some_and(is_rejected);
        let ruled_out: f32 = verdict
            .candidates
            .extract_if(.., |candidate| is_rejected(candidate))
            .map(|candidate| candidate.score)
            .sum();
        if !was_first || verdict.status == Status::New {
            return;
        }
        // An exact level looks no further than its own items, so only the ranker can say that nothing else is close.
        let others: f32 = verdict.candidates.iter().map(|candidate| candidate.score).sum();
        if verdict.match_type == Some(MatchType::Fuzzy) && others < WORTH_A_LOOK * (1.0 - ruled_out) {
            (verdict.status, verdict.match_type, verdict.reason) =
                (Status::New, None, "the only likely item was rejected".to_owned());
        } else {
            send_to_review(verdict, "the likeliest item was rejected; choose another, or mark the row new".to_owned());
        }
    }
}

fn send_to_review(verdict: &mut Verdict, reason: String) {
    (verdict.status, verdict.reason) = (Status::Review, reason);
}

fn settled<'a>(ruled: Ruled, status: Status, done: &str, item: Option<Candidate>) -> Settlement<'a> {
    let batch = ruled.stamp.batch.clone();
    let (match_type, pack) = if let Ruling::Accept { match_type, pack, .. } = ruled.ruling {
        (Some(*match_type), *pack)
    } else {
        (None, None)
    };
    let as_pack = pack.filter(|pack| *pack > 1).map(|pack| format!(" as a pack of {pack}")).unwrap_or_default();
    let reason = format!("{done}{as_pack} by {} on {}", batch.made_by, batch.made_at.get(..10).unwrap_or_default());
    Settlement::Settled(
        Verdict { status, match_type, confirmed: true, reason, candidates: item.into_iter().collect(), pack },
        Confirmation { batch, pack },
    )
}
