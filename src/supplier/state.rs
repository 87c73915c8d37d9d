//! Where a row stands once people's decisions are laid over the matcher's proposal.

use crate::{
    index::{Index, ItemNo},
    matching::Answer,
    product::{MatchType, Pack, Status, Verdict, WORTH_A_LOOK},
    store::Batch,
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
    pub rejected: SmallVec<ItemNo, 2>,
    /// Why the row is in review whatever the matcher says. A suspended decision holds again once its cause is gone.
    pub doubt: Option<String>,
    /// The items that came with that doubt.
    pub offered: SmallVec<ItemNo, 2>,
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
    pub score: f32,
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

pub(super) fn send_to_review(verdict: &mut Verdict, reason: &str) {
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
