//! The queue by the shop's items: those that no supplier is confirmed for, each with the rows that it may be.

use super::Project;
use crate::{
    error::Result,
    index::ItemNo,
    product::{Money, Record, WORTH_SHOWING},
};
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;

const MOST_ROWS: usize = 5;

/// An item without a confirmed offer.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct ItemQuestion {
    /// The item.
    pub item: Record,
    /// The rows that it may be, from all suppliers, the likeliest first.
    pub rows: Vec<LikelyRow>,
}

/// A supplier's row that may be an item.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct LikelyRow {
    /// The supplier.
    pub supplier: String,
    /// The row's key.
    pub key: String,
    /// The row's name with its options.
    pub name: String,
    /// The probability that the row is the item.
    pub score: f32,
    /// How many of the item the row seems to be.
    pub pack: Option<u32>,
    /// What one of the item would cost.
    pub cost: Option<Money>,
    #[serde(skip)]
    pub(crate) fingerprint: String,
}

impl Project {
    /// The items that have no confirmed offer and a likely row, the likeliest first.
    pub fn item_questions(&self) -> Result<Vec<ItemQuestion>> {
        let (index, mut supplied) = (self.index()?, FxHashSet::<ItemNo>::default());
        let mut likely: FxHashMap<ItemNo, Vec<LikelyRow>> = FxHashMap::default();
        for name in self.chosen_suppliers(None)? {
            let supplier = self.supplier(&name)?;
            let run = supplier.run();
            for (at, verdict) in run.verdicts.iter().enumerate() {
                if verdict.confirmed {
                    supplied.extend(verdict.item().and_then(|item| index.with_id(&item.id)));
                    continue;
                }
                let candidates = verdict.candidates.iter().filter(|item| item.score >= WORTH_SHOWING);
                for candidate in candidates {
                    let Some(item) = supplier.index().with_id(&candidate.id) else { continue };
                    let pack = verdict.pack_of(&candidate.id);
                    likely.entry(item).or_default().push(LikelyRow {
                        supplier: name.clone(),
                        key: run.keys[at].clone(),
                        name: run.rows[at].full_name().into_owned(),
                        score: candidate.score,
                        pack,
                        cost: supplier.offer_of(at, Some(item), pack.and_then(crate::product::Pack::of)).cost,
                        fingerprint: supplier.row_fingerprint(at),
                    });
                }
            }
            supplier.put_away();
        }
        self.require_index(&index)?;
        let question = |(item, mut rows): (ItemNo, Vec<LikelyRow>)| {
            rows.sort_by(|a, b| b.score.total_cmp(&a.score));
            rows.truncate(MOST_ROWS);
            ItemQuestion { item: index.item(item).to_record(), rows }
        };
        let mut questions: Vec<_> =
            likely.into_iter().filter(|(item, _)| !supplied.contains(item)).map(question).collect();
        questions.sort_by(|a, b| b.rows[0].score.total_cmp(&a.rows[0].score).then_with(|| a.item.id.cmp(&b.item.id)));
        Ok(questions)
    }
}
