//! Making decisions and taking them back. The command line and the review page both come through here.

use super::{Supplier, likeness::relink, standing::Settlement};
use crate::{
    error::{Error, Result, excerpt},
    index::{Index, ItemNo},
    product::{MatchType, fold_sku},
    store::{Batch, Decision, Likeness, Ruling, Stamped, Store},
};
use serde::Deserialize;
use std::num::NonZeroU32;

/// What a person says about a row. An item is given by its id, or by its SKU if only one item has that.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[serde(tag = "choice", rename_all = "lowercase")]
pub enum Choice {
    /// The row is this item.
    Accept {
        /// The item.
        item: String,
        /// How many of the item the row is: 12 for a case of 12.
        pack: Option<NonZeroU32>,
    },
    /// The row is not this item, for good.
    Reject {
        /// The item.
        item: String,
    },
    /// The shop does not sell it yet.
    New,
    /// Leave it out of everything.
    Ignore,
}

pub(super) fn find_item(index: &Index, typed: &str) -> Result<ItemNo> {
    match (index.with_id(typed), &index.with_sku(typed)[..]) {
        (Some(item), _) | (None, &[item]) => Ok(item),
        (None, []) => Err(Error::refused(
            format!("the catalog has no item {}", excerpt(typed)),
            "Find its SKU with `skumatch search`",
        )),
        (None, items) => {
            let ids: Vec<String> = items
                .iter()
                .take(5)
                .map(|item| index.item(*item))
                .map(|item| format!("{} for {}", item.id, excerpt(item.name)))
                .collect();
            Err(Error::refused(
                format!("several items have the SKU {}", excerpt(typed)),
                format!("Use an id: {}", ids.join(", ")),
            ))
        }
    }
}

pub(super) fn acceptance(
    index: &Index,
    item: ItemNo,
    pack: Option<NonZeroU32>,
    match_type: MatchType,
    score: f32,
) -> Ruling {
    Ruling::Accept { item: (&index.item(item).to_record()).into(), pack: pack.map(NonZeroU32::get), match_type, score }
}

impl Supplier {
    /// Stores a decision on the row with this key, or with this SKU if only one row has it.
    pub fn decide(&mut self, store: &Store, index: &Index, key: &str, choice: &Choice, by: &str) -> Result<Batch> {
        let at = self.find(key)?;
        let ruling = self.ruling(index, at, choice)?;
        let key = &self.run.keys[at];
        let summary = match &ruling {
            Ruling::Accept { item, pack: Some(pack @ 2..), .. } => {
                format!("accepted {key} as {pack} of {}", item.label())
            }
            Ruling::Accept { item, .. } => format!("accepted {key} as {}", item.label()),
            Ruling::Reject { item } => format!("rejected {} for {key}", item.label()),
            Ruling::New { .. } => format!("marked {key} new"),
            _ => format!("ignored {key}"),
        };
        self.commit(store, index, by, &summary, vec![self.on_row(at, ruling)])
    }

    pub(super) fn ruling(&self, index: &Index, at: usize, choice: &Choice) -> Result<Ruling> {
        Ok(match choice {
            Choice::Accept { item, pack } => {
                self.acceptance(index, at, find_item(index, item)?, *pack, MatchType::Manual, 1.0)
            }
            Choice::Reject { item } => {
                Ruling::Reject { item: (&index.item(find_item(index, item)?).to_record()).into() }
            }
            Choice::New => Ruling::New {
                seen: self.standing(index, at).exact_items().map(|item| index.item(item).id.to_owned()).collect(),
            },
            Choice::Ignore => Ruling::Ignore,
        })
    }

    /// A renamed row that gets its old item again gets its old pack too.
    fn acceptance(
        &self,
        index: &Index,
        at: usize,
        item: ItemNo,
        pack: Option<NonZeroU32>,
        match_type: MatchType,
        score: f32,
    ) -> Ruling {
        let inherited = || match self.memory.predecessor(&self.run.rows[at]).next()?.ruling {
            Ruling::Accept { item: old, pack, .. } if relink(old, index) == Some(item) => NonZeroU32::new((*pack)?),
            _ => None,
        };
        acceptance(index, item, pack.or_else(inherited), match_type, score)
    }

    pub(crate) fn on_row(&self, at: usize, ruling: Ruling) -> (String, Decision) {
        (
            self.run.keys[at].clone(),
            Decision::Row { row: Likeness { id: String::new(), ..(&self.run.rows[at]).into() }, ruling },
        )
    }

    /// Confirms the item for a row, as a batch approval does.
    pub(crate) fn confirming(
        &self,
        index: &Index,
        at: usize,
        item: ItemNo,
        match_type: MatchType,
        score: f32,
    ) -> (String, Decision) {
        self.on_row(at, self.acceptance(index, at, item, None, match_type, score))
    }

    pub(crate) fn has_rejected(&self, index: &Index, at: usize, item: ItemNo) -> bool {
        matches!(self.standing(index, at).settlement(), Settlement::Open { rejected, .. } if rejected.contains(&item))
    }

    /// The positions of the rows that are matched and not yet confirmed, the least sure first.
    pub fn awaiting_approval(&self) -> Vec<usize> {
        let proposed = self.run.verdicts.iter().zip(0..).filter(|(verdict, _)| !verdict.confirmed);
        let mut rows: Vec<(f32, usize)> =
            proposed.filter_map(|(verdict, at)| Some((verdict.item()?.score, at))).collect();
        rows.sort_by(|a, b| a.0.total_cmp(&b.0));
        rows.into_iter().map(|(_, at)| at).collect()
    }

    /// Confirms the matches of the rows at these positions and sends the `doubted` ones to review: all, or none.
    pub fn approve(
        &mut self,
        store: &Store,
        index: &Index,
        rows: &[usize],
        doubted: &[usize],
        by: &str,
    ) -> Result<Batch> {
        let confirm = |&at: &usize| {
            let verdict = self.run.verdicts.get(at).filter(|verdict| !verdict.confirmed)?;
            let proposed = verdict.item()?;
            Some(self.confirming(index, at, index.with_id(&proposed.id)?, verdict.match_type?, proposed.score))
        };
        let doubt = |&at: &usize| {
            (at < self.run.rows.len()).then(|| {
                self.on_row(
                    at,
                    Ruling::Question { reason: format!("{by} left it out of an approval"), items: Vec::new() },
                )
            })
        };
        let decisions: Option<Vec<_>> = rows.iter().map(confirm).chain(doubted.iter().map(doubt)).collect();
        let decisions = decisions.filter(|decisions| !decisions.is_empty()).ok_or_else(|| {
            Error::refused("only matched rows that are not yet confirmed can be approved", "Look at the list again")
        })?;
        self.commit(store, index, by, &format!("approved matches: {}", rows.len()), decisions)
    }

    /// Stores a batch, unless a row that it is about has changed since this supplier was loaded.
    pub(crate) fn commit(
        &mut self,
        store: &Store,
        index: &Index,
        by: &str,
        summary: &str,
        decisions: Vec<(String, Decision)>,
    ) -> Result<Batch> {
        let (batch, stamped, revision) = store.write(|| {
            if self.is_stale(store)? {
                self.catch_up(store, index, &decisions)?;
            }
            let (batch, stamped) = store.add_batch(Some(self.info.id), by, summary, decisions)?;
            Ok((batch, stamped, store.supplier(self.name())?.revision))
        })?;
        self.info.revision = revision;
        self.remember(index, stamped);
        Ok(batch)
    }

    fn catch_up(&mut self, store: &Store, index: &Index, decisions: &[(String, Decision)]) -> Result<()> {
        let seen = std::mem::replace(self, Supplier::load(store, index, self.name())?);
        let stamp = |supplier: &Supplier, key| supplier.position(key).ok().flatten().map(|at| supplier.stamp(at));
        match decisions.iter().find(|(key, _)| stamp(&seen, key) != stamp(self, key)) {
            Some((key, _)) => Err(Error::refused(
                format!("row {} was changed meanwhile by someone else, so nothing was saved", excerpt(key)),
                "Look at it again",
            )),
            None => Ok(()),
        }
    }

    /// Applies decisions to this view alone, and stores nothing.
    pub(crate) fn pretend(&mut self, index: &Index, decisions: Vec<(String, Decision)>) {
        let batch = std::sync::Arc::new(Batch::default());
        self.remember(
            index,
            decisions
                .into_iter()
                .map(|(subject, decision)| Stamped { id: i64::MAX, subject, decision, batch: batch.clone() })
                .collect(),
        );
    }

    fn remember(&mut self, index: &Index, stamped: Vec<Stamped>) {
        let keys = stamped.iter().map(|stamped| fold_sku(&stamped.subject)).collect();
        stamped.into_iter().for_each(|stamped| self.memory.add(stamped));
        self.rejudge(index, &keys);
    }

    /// Takes back one of this supplier's batches.
    pub(crate) fn undo(&mut self, store: &Store, index: &Index, batch: i64, by: &str) -> Result<Batch> {
        let undone = store.undo(batch, by)?;
        let keys = self.memory.forget(batch);
        // If nothing else happened, only these rows need another look. Otherwise this view stays stale.
        if !keys.is_empty() && store.supplier(self.name())?.revision == self.info.revision + 1 {
            self.info.revision += 1;
            self.rejudge(index, &keys);
        }
        Ok(undone)
    }

    /// Takes back the last decision on one row, even if it was part of a batch.
    pub fn undo_row(self, store: &Store, key: &str, by: &str) -> Result<Batch> {
        let last = match self.position(key)? {
            Some(at) => self.memory.of(&self.run.rows[at], &self.run.keys[at]).first().copied(),
            None => self.memory.on(&fold_sku(key)).next(),
        };
        let last = last.ok_or_else(|| {
            Error::refused(
                format!("{} has no decision on {}", self.name(), excerpt(key)),
                "`skumatch export mappings` lists them",
            )
        })?;
        store.undo_part(last.stamp.batch.id, Some((last.stamp.id, key)), by)
    }
}
