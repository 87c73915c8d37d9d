//! Matches a supplier's list in the light of its decisions, and stores the proposals.

use super::{Supplier, state::RowState};
use crate::{
    error::Result,
    matching::{Experience, Lent, Matcher, Settings},
    product::{MatchType, Status, Verdict},
    store::{MatchChoices, Matched, Outcome, Proposal, Store, Wording},
};
use rayon::prelude::*;

impl MatchChoices {
    /// Where a matcher's settings depart from the default.
    pub fn of(settings: &Settings) -> MatchChoices {
        let default = Settings::default();
        let chosen = |value: f32, default: f32| (value != default).then_some(value);
        MatchChoices {
            shared_skus: settings.shared_skus,
            matched_from: chosen(settings.matched_from, default.matched_from),
            new_from: chosen(settings.new_from, default.new_from),
        }
    }

    fn over(self, settings: Settings) -> Settings {
        Settings {
            shared_skus: self.shared_skus || settings.shared_skus,
            matched_from: self.matched_from.unwrap_or(settings.matched_from),
            new_from: self.new_from.unwrap_or(settings.new_from),
        }
    }
}

impl Supplier {
    fn choices_of_settings(&self) -> MatchChoices {
        let settings = &self.terms.settings;
        MatchChoices { shared_skus: settings.shared_skus, matched_from: settings.matched_from(), new_from: None }
    }

    /// Whether its proposals are about another catalog, or were made under other settings.
    pub(crate) fn needs_matching(&self) -> bool {
        let Matched { index, by_settings, .. } = &self.info.matched;
        self.newest.is_some() && (index != self.index().build_id() || *by_settings != self.choices_of_settings())
    }

    /// Whether decisions have been made since its list was matched, from which the matcher would learn.
    pub(crate) fn has_new_answers(&self) -> bool {
        self.newest.is_some() && self.info.matched.revision != self.info.revision
    }

    /// Whether any row is left for the matcher.
    pub(crate) fn has_unsettled_rows(&self) -> bool {
        self.states.iter().any(|state| state.settled.is_none())
    }

    /// What a person chose when its list was last matched.
    pub(crate) fn choices_by_hand(&self) -> MatchChoices {
        self.info.matched.by_hand
    }

    /// What the matcher knew of the supplier's wording before its list.
    pub(crate) fn earlier_wording(&self, store: &Store) -> Result<Vec<u8>> {
        let [earlier, _] = self.newest.as_ref().map(|newest| store.wording(newest.id)).transpose()?.unwrap_or_default();
        Ok(earlier)
    }

    /// Gives every row its proposal and its verdict. The settings of `matcher` give way to the supplier's, and those
    /// to what a person chose.
    pub(crate) fn propose(
        &mut self,
        matcher: Matcher,
        by_hand: MatchChoices,
        earlier: Vec<u8>,
        lent: &[Lent],
    ) -> Wording {
        let by_settings = self.choices_of_settings();
        let matcher = matcher.with_settings(by_hand.over(by_settings.over(Settings::default())));
        // Settled rows still take part while any is open: they show the supplier's wording.
        let (verdicts, later) = if self.has_unsettled_rows() {
            let answers: Vec<_> = self.states.iter().map(RowState::answer).collect();
            let experience = Experience { answers: &answers, accepted: &self.accepted(), wording: &earlier, lent };
            matcher.match_knowing(&self.run.rows, experience)
        } else {
            (self.states.par_iter().map(|state| self.proposal_if_undone(state)).collect(), earlier.clone())
        };
        let judge = |(verdict, state): (Verdict, &RowState)| {
            (Proposal::from(&verdict), state.verdict(self.index(), || verdict))
        };
        (self.proposals, self.run.verdicts) = verdicts.into_par_iter().zip(&self.states).map(judge).unzip();
        let index = self.index().build_id().to_owned();
        self.info.matched = Matched { index, revision: self.info.revision, by_settings, by_hand };
        [earlier, later]
    }

    /// Stores the proposals, unless the list or a decision has changed while they were made.
    pub(crate) fn save_proposals(&mut self, store: &Store, wording: &Wording) -> Result<()> {
        let Some(newest) = &self.newest else { return Ok(()) };
        self.info = store.write(|| {
            if store.supplier(self.name())?.revision != self.info.revision {
                return Ok(self.info.clone());
            }
            store.set_proposals((self.info.id, newest.id), &self.proposals, wording, &self.info.matched)?;
            store.supplier(self.name())
        })?;
        Ok(())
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
}
