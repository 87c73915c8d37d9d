//! Matches a supplier's list in the light of earlier decisions, and records it.

use super::{
    Delivery, Run, Shop, Supplier, changes::check_plausible, combine::Combined, keys::twins, log::Log, state::RowState,
};
use crate::{
    error::{Error, Result},
    input::Source,
    matching::{Experience, Matcher},
    product::{MatchType, Record, Status, Verdict, fold_sku, row_keys},
    store::{Details, List, ListInfo, Outcome, Proposal, Store, Wording},
};
use rayon::prelude::*;
use rustc_hash::FxHashSet;

/// A list from which more than one in so many confirmed rows vanish at once may be cut off.
const MOST_LOST_ONE_IN: usize = 4;
/// So many of a supplier's files are known again by their hash.
const FILES_KEPT: usize = 400;

/// How to make a supplier's newest list.
pub(crate) struct Recording<'a> {
    /// The supplier, which is added if it is new.
    pub supplier: &'a str,
    /// The files, in their order. Without any, the newest list is matched again.
    pub deliveries: &'a [Delivery<'a>],
    /// The hashes that name those files.
    pub files: &'a [u64],
    /// Record the list even if it lost most of its rows or its prices jumped fiftyfold.
    pub force: bool,
}

pub(crate) struct Recorded {
    pub supplier: Supplier,
    places: Option<Vec<Option<usize>>>,
}

impl Recording<'_> {
    /// In one transaction, so that two files that arrive together are both laid over the list.
    pub fn record(&self, shop: &Shop, store: &Store, matcher: &Matcher) -> Result<Recorded> {
        store.write(|| {
            let info = store.add_supplier(self.supplier)?;
            let (lists, mut log) = (store.lists(info.id)?, Log::new(store.decisions(Some(info.id))?));
            let last = lists.first();
            let mut before = last.map(|list| store.list(list)).transpose()?.unwrap_or_default();
            let mut completed =
                log.bring_up_to_date(&mut before, || lists.get(1).map(|list| store.list(list)).transpose())?;
            let mut details =
                last.map(|list| Details { listed_at: Some(list.date()), ..list.details.clone() }).unwrap_or_default();
            let (list, places) = self.next_list(&before, &log, &mut details)?;
            completed.extend(log.complete_from(&list, &twins(&list)));
            completed.iter().try_for_each(|logged| store.complete(logged))?;

            // The same rows again take the place of the newest list, so that a rerun does not push out the one before.
            let replaced = last.filter(|_| list.rows == before.rows);
            details.is_later |= last.is_some() && replaced.is_none();
            if replaced.is_none() && places.is_none() {
                details.lost_many = lost_many(&before, &list, &log);
            }
            let [earlier, later] = last.map(|list| store.wording(list)).transpose()?.unwrap_or_default();
            let has_same_names = list.rows.iter().map(|row| &row.name).eq(before.rows.iter().map(|row| &row.name));
            let mut supplier = Supplier::new(shop, store, info, list, log)?;
            let wording = supplier.propose(matcher, if has_same_names { earlier } else { later });
            supplier.save(store, &self.file_name(last), details, &wording, replaced)?;
            Ok(Recorded { supplier, places })
        })
    }

    fn next_list(&self, before: &List, log: &Log, details: &mut Details) -> Result<(List, Option<Vec<Option<usize>>>)> {
        let (mut list, mut last_places) = (None, Some(Vec::new()));
        for delivery in self.deliveries {
            let (current, path) = (list.as_ref().unwrap_or(before), delivery.source.path());
            let Combined { rows, places } = delivery.lay_over(current, details);
            if places.as_ref().is_some_and(|places| places.iter().all(Option::is_none)) {
                let fix = "Record the supplier's price list first, and check that both use the same codes";
                return Err(Error::file(
                    path,
                    "it holds only stock, and none of its rows is in the supplier's list",
                    fix,
                ));
            }
            let next = log.next_list(rows, before);
            if !self.force {
                check_plausible(current, &next).map_err(|problem| problem.in_file(path))?;
            }
            last_places = last_places.and(places);
            list = Some(next);
        }
        details.files.extend(self.files);
        details.files.drain(..details.files.len().saturating_sub(FILES_KEPT));
        Ok((list.unwrap_or_else(|| log.next_list(before.rows.clone(), before)), last_places))
    }

    fn file_name(&self, last: Option<&ListInfo>) -> String {
        let named = self.deliveries.iter().rfind(|delivery| !delivery.is_stock);
        let name =
            named.map(|delivery| delivery.source.path().file_name().unwrap_or_default().to_string_lossy().into_owned());
        name.or(last.map(|list| list.file.clone())).unwrap_or_default()
    }
}

fn lost_many(before: &List, list: &List, log: &Log) -> bool {
    let renamed: FxHashSet<&str> =
        list.former_keys.iter().flatten().flat_map(|(_, keys)| keys).map(String::as_str).collect();
    let gone: FxHashSet<&str> = log.keys_outside(&list.keys).into_iter().filter(|key| !renamed.contains(key)).collect();
    if gone.is_empty() {
        return false;
    }
    let confirmed: Vec<String> =
        before.keys.iter().map(|key| fold_sku(key)).filter(|key| log.mapping(key).is_some()).collect();
    confirmed.iter().filter(|key| gone.contains(key.as_str())).count() * MOST_LOST_ONE_IN > confirmed.len()
}

impl Supplier {
    /// Gives every row its proposal and its verdict.
    fn propose(&mut self, matcher: &Matcher, earlier: Vec<u8>) -> Wording {
        // Settled rows still take part while any is open: the ranker must see the same feed as last time.
        let (verdicts, later) = if self.states.iter().all(|state| state.settled.is_some()) {
            (self.states.par_iter().map(|state| self.proposal_if_undone(state)).collect(), earlier.clone())
        } else {
            let answers: Vec<_> = self.states.iter().map(RowState::answer).collect();
            matcher.match_knowing(
                &self.run.rows,
                Experience { answers: &answers, accepted: &self.accepted(), wording: &earlier, lent: &[] },
            )
        };
        let judge = |(verdict, state): (Verdict, &RowState)| {
            (Proposal::from(&verdict), state.verdict(self.index(), || verdict))
        };
        (self.proposals, self.run.verdicts) = verdicts.into_par_iter().zip(&self.states).map(judge).unzip();
        [earlier, later]
    }

    /// The names of each row and its item that a person chose one by one.
    fn accepted(&self) -> Vec<[&str; 2]> {
        let chosen =
            self.log.keys().filter_map(|key| self.log.mapping(key)).filter_map(|mapping| match mapping.outcome {
                Outcome::Accept { item, match_type: MatchType::Manual, .. } if !mapping.row.name.is_empty() => {
                    Some([mapping.row.name.as_str(), &item.name])
                }
                _ => None,
            });
        let mut pairs: Vec<_> = chosen.collect();
        pairs.sort_unstable();
        pairs
    }

    /// What a settled row falls back to if its decision is undone before the next match.
    fn proposal_if_undone(&self, state: &RowState) -> Verdict {
        let verdict = state.settled.as_ref().map(|settled| settled.verdict(self.index()));
        let (match_type, candidates) =
            verdict.map(|verdict| (verdict.match_type, verdict.candidates)).unwrap_or_default();
        Verdict { match_type, candidates, ..Verdict::new(Status::Review, "its decision was taken back") }
    }

    fn save(
        &mut self,
        store: &Store,
        file: &str,
        details: Details,
        wording: &Wording,
        replaced: Option<&ListInfo>,
    ) -> Result<()> {
        let details =
            Details { index: self.index().build_id().to_owned(), revision: self.info.revision + 1, ..details };
        let Run { rows, keys, .. } = &self.run;
        store.record_list(
            self.info.id,
            (file, &details),
            (rows, keys, &self.former_keys),
            (&self.proposals, wording),
            replaced,
        )?;
        (self.info, self.list) = (store.supplier(self.name())?, store.lists(self.info.id)?.into_iter().next());
        Ok(())
    }
}

impl Recorded {
    /// The result for each row of the one file that was recorded.
    pub fn into_run(self, feed: &Source) -> Run {
        let Some(places) = self.places else { return self.supplier.run };
        let (rows, whole) = (feed.records(), self.supplier.run);
        let unlisted =
            || Verdict::new(Status::Incomplete, "the supplier's price list has no such row, so its stock is not kept");
        let results =
            places.into_iter().zip(row_keys(&rows).into_iter().zip(rows)).map(|(place, (key, row))| match place {
                Some(at) => (
                    Record { row: row.row, ..whole.rows[at].clone() },
                    whole.keys[at].clone(),
                    whole.verdicts[at].clone(),
                ),
                None => (row, key, unlisted()),
            });
        let (rows, keys, verdicts) = results.collect();
        Run { rows, keys, verdicts }
    }
}
