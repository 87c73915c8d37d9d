//! Turns a report into decisions, trusting nothing that it can check.

use super::{
    HashFile, Key, Report,
    classify::{Classified, Outcome},
    file::Digest,
};
use crate::{
    error::{Error, Result, excerpt},
    identity::Description,
    index::{Index, ItemNo},
    product::{MatchType, item_ids},
    store::{Batch, Decision, Outcome as Decided},
    supplier::{Blockers, Supplier},
};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

/// A report that has been derived again from its inputs, and waits for approval.
pub struct Plan<'a> {
    report: Report,
    rows: &'a HashFile,
    items: &'a HashFile,
    key: &'a Key,
}

/// What applying a report did.
#[derive(Clone, Debug)]
pub struct Applied {
    /// The supplier's blockers before.
    pub before: Blockers,
    /// The supplier's blockers after.
    pub after: Blockers,
    /// The ties and near matches that went to the review queue.
    pub sent_to_review: usize,
    /// The batch, if it was saved and there was anything to save.
    pub batch: Option<Batch>,
}

impl<'a> Plan<'a> {
    /// Fails unless `report` is just what classifying these files gives, and they were hashed with `key`.
    pub fn verify(report: Report, rows: &'a HashFile, items: &'a HashFile, key: &'a Key) -> Result<Plan<'a>> {
        if report != Report::classify(rows, items)? {
            return Err(Error::refused(
                "the report is not what these hash files give: it was edited, or made from others",
                "Classify them again",
            ));
        }
        if report.key_id != key.id() {
            return Err(Error::refused("the files were hashed with another key", "Use the key that hashed them"));
        }
        Ok(Plan { report, rows, items, key })
    }

    /// Confirms every proposal or none, and sends ties and near matches to review. Saves only if `save_by` names who does.
    pub fn apply(&self, mut supplier: Supplier, save_by: Option<&str>) -> Result<Applied> {
        let before = supplier.blockers();
        let decisions = self.decisions(&supplier, supplier.index())?;
        let (proposed, sent_to_review) = (self.report.counts.proposed, decisions.len() - self.report.counts.proposed);
        let mut batch = None;
        match save_by {
            Some(by) if !decisions.is_empty() => {
                batch = Some(supplier.commit(
                    by,
                    &format!("strict matches: {proposed}, sent to review: {sent_to_review}"),
                    decisions,
                )?)
            }
            _ => supplier.pretend(decisions),
        }
        Ok(Applied { before, after: supplier.blockers(), sent_to_review, batch })
    }

    fn decisions(&self, supplier: &Supplier, index: &Index) -> Result<Vec<(String, Decision)>> {
        const SHOWN: usize = 20;
        let (run, id) = (supplier.run(), |text: &str| self.key.digest("id", text.as_bytes()));
        // A feed that was hashed without --supplier names its rows as a catalog does.
        let names = item_ids(run.rows.len(), &|at| run.rows[at].clone());
        let rows: FxHashMap<Digest, usize> =
            [&names, &run.keys].into_iter().flat_map(|names| names.iter().map(|name| id(name)).zip(0..)).collect();
        let named: FxHashSet<Digest> = self.report.rows.iter().flat_map(|row| &row.items).map(|item| item.id).collect();
        let items: FxHashMap<Digest, ItemNo> = index
            .all()
            .into_par_iter()
            .map(|item| (id(index.item(item).id), item))
            .filter(|(id, _)| named.contains(id))
            .collect();
        let was_hashed = |item: &ItemNo| {
            self.items.records.binary_search_by_key(&id(index.item(*item).id), |hashed| hashed.id).is_ok()
        };
        let has_unhashed_twin = |item| !index.with_name(index.title(item).name_key).iter().all(was_hashed);
        let (mut decisions, mut stale) = (Vec::new(), Vec::new());
        for (classified, hashed) in
            self.report.rows.iter().zip(&self.rows.records).filter(|(classified, _)| !classified.items.is_empty())
        {
            let found: Vec<ItemNo> = classified.items.iter().filter_map(|item| items.get(&item.id).copied()).collect();
            let decide = || {
                let at = *rows.get(&classified.row).ok_or_else(|| {
                    format!("the row {} is not in {}'s list", hex::encode(classified.row.0), supplier.name())
                })?;
                let (row, fault) =
                    (&run.rows[at], |fault: &str| Err(format!("row {} {fault}", excerpt(&run.keys[at]))));
                let is_as_hashed = || {
                    [row, &supplier.in_shop_category(at)]
                        .into_iter()
                        .any(|row| self.key.hash("", row).fields() == hashed.fields())
                };
                match found[..] {
                    _ if run.verdicts[at].confirmed => fault("has a confirmed mapping by now"),
                    _ if !is_as_hashed() => fault("has changed since it was hashed"),
                    _ if classified.outcome != Outcome::Proposed => {
                        Ok(supplier.on_row(at, question(classified, &found, index)))
                    }
                    [item] if supplier.has_rejected(at, item) => {
                        fault("is proposed an item that a person rejected; decide the row first")
                    }
                    [item] if has_unhashed_twin(item) => {
                        fault("is proposed an item that has got a twin in the catalog since")
                    }
                    [item]
                        if Description::new(index.item(item).name, "")
                            .identity(&Description::new(&row.full_name(), ""))
                            .is_same() =>
                    {
                        Ok(supplier.on_row(at, supplier.acceptance(at, item, None, MatchType::Name, 1.0)))
                    }
                    _ => fault("is proposed an item that the index no longer has as it was"),
                }
            };
            match decide() {
                Ok(decision) => decisions.push(decision),
                Err(fault) => stale.extend((classified.outcome == Outcome::Proposed).then(|| format!("\n  {fault}"))),
            }
        }
        if !stale.is_empty() {
            let cause = format!(
                "nothing was applied, because {} of the {} proposals no longer hold",
                stale.len(),
                self.report.counts.proposed
            );
            return Err(Error::refused(
                cause,
                format!("Match, hash and classify again:{}", stale[..stale.len().min(SHOWN)].concat()),
            ));
        }
        Ok(decisions)
    }
}

fn question(classified: &Classified, items: &[ItemNo], index: &Index) -> Decided {
    let reason = match classified.outcome {
        Outcome::Tie => format!("strict mode: {} items are equal to it on all five fields", classified.count),
        _ => format!("strict mode: same name and family, but another {}", classified.items[0].differs.join(" and ")),
    };
    Decided::Question { reason, items: items.iter().map(|item| index.item(*item).id.to_owned()).collect() }
}
