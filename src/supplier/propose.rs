//! Matches a supplier's list in the light of its decisions, and stores the proposals.

use super::{Supplier, state::RowState};
use crate::{
    error::Result,
    index::ItemNo,
    matching::{Experience, Lent, Matcher, Settings},
    product::{MatchType, Status, Verdict},
    store::{KeptWording, MatchChoices, Matched, Outcome, Proposal, Store},
};
use rayon::prelude::*;
use rustc_hash::FxHashSet;

/// Fewer answers seldom settle another row.
const ANSWERS_TO_LEARN_FROM: usize = 5;

/// What a person's answers on a list have done beyond their own rows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Learned {
    /// The answers that were learned from.
    pub answers: usize,
    /// The other rows that were open, and are now matched or new. They are proposals, like any match.
    pub settled: usize,
}

impl std::fmt::Display for Learned {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let [answers, rows] = [self.answers, self.settled].map(|count| if count == 1 { "" } else { "s" });
        write!(f, "Your {} answer{answers} settled {} more row{rows}", self.answers, self.settled)
    }
}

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

    /// Whether its proposals are about another catalog, or rest on other settings or on a loan that has ended.
    pub(crate) fn needs_matching(&self) -> bool {
        let Matched { index, by_settings, .. } = &self.info.matched;
        let is_outdated = index != self.index().build_id() || *by_settings != self.choices_of_settings();
        self.newest.is_some() && (is_outdated || self.info.may_have_lost_a_loan())
    }

    /// Whether decisions have been made since its list was matched, from which the matcher would learn.
    pub(crate) fn has_new_answers(&self) -> bool {
        self.newest.is_some() && self.info.matched.revision != self.info.revision
    }

    /// Whether other suppliers' rows have been decided since, which may lend something to its open rows.
    pub(crate) fn has_new_loans(&self) -> bool {
        self.newest.is_some() && self.info.matched.lenders != self.info.lenders && self.has_unsettled_rows()
    }

    fn answers(&self) -> usize {
        self.states.iter().filter(|state| state.answer().is_some()).count()
    }

    /// Whether enough answers have been given or undone to be worth matching the list again.
    pub(crate) fn is_due_to_learn(&self) -> bool {
        self.answers().abs_diff(self.info.matched.answers[1]) >= ANSWERS_TO_LEARN_FROM
    }

    /// What the answers on this list have settled, if anything.
    pub fn learned(&self) -> Option<Learned> {
        let Matched { answers: [first, last], settled, .. } = self.info.matched;
        (last > first && settled > 0).then_some(Learned { answers: last.saturating_sub(first), settled })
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
    ) -> KeptWording {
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
        let judge = |(at, (verdict, state)): (usize, (Verdict, &RowState))| {
            (Proposal::from(&verdict), self.with_opinion(at, state, state.verdict(self.index(), || verdict)))
        };
        let (was_open, is_by_answers) = (self.open_rows(), !self.run.verdicts.is_empty() && !self.needs_matching());
        (self.proposals, self.run.verdicts) = verdicts.into_par_iter().zip(&self.states).enumerate().map(judge).unzip();
        let Matched { answers: [first, _], settled, .. } = self.info.matched;
        let answers = self.answers();
        self.info.matched = Matched {
            index: self.index().build_id().to_owned(),
            revision: self.info.revision,
            by_settings,
            by_hand,
            lenders: self.info.lenders,
            has_borrowed: self.has_borrowed(lent),
            answers: [if is_by_answers { first } else { answers }, answers],
            settled: if is_by_answers { (settled + was_open).saturating_sub(self.open_rows()) } else { 0 },
        };
        [earlier, later]
    }

    fn open_rows(&self) -> usize {
        self.run.verdicts.iter().filter(|verdict| verdict.is_open()).count()
    }

    fn has_borrowed(&self, lent: &[Lent]) -> bool {
        let with_loans: FxHashSet<ItemNo> = lent.iter().map(|lent| lent.item).collect();
        let proposed = self.run.verdicts.iter().filter(|verdict| !verdict.confirmed).filter_map(Verdict::item);
        !lent.is_empty()
            && proposed.filter_map(|item| self.index().with_id(&item.id)).any(|item| with_loans.contains(&item))
    }

    /// Takes the proposals of a copy, unless that has another list, catalog or settings. Returns whether it did.
    ///
    /// The copy gets the old ones, which take long to free, so that nobody has to wait for that.
    pub(crate) fn adopt_proposals(&mut self, copy: &mut Supplier) -> bool {
        let is_same = self.newest.as_ref().zip(copy.newest.as_ref()).is_some_and(|(own, other)| own.is_as(other))
            && self.index().build_id() == copy.index().build_id()
            && self.shop.config.text == copy.shop.config.text;
        if is_same {
            std::mem::swap(&mut self.proposals, &mut copy.proposals);
            self.info.matched = copy.info.matched.clone();
            copy.run.verdicts.append(&mut self.run.verdicts);
            self.judge_all();
        }
        is_same
    }

    /// Stores the proposals, unless the list has changed while they were made. Decisions lie over any proposals.
    pub(crate) fn save_proposals(&mut self, store: &Store, wording: &KeptWording) -> Result<()> {
        let Some(newest) = &self.newest else { return Ok(()) };
        self.info = store.write(|| {
            let is_current = store.supplier(self.name())?.revision == self.info.revision;
            if is_current || store.recent_deliveries(self.info.id)?.first().is_some_and(|now| now.is_as(newest)) {
                store.set_proposals((self.info.id, newest.id), &self.proposals, wording, &self.info.matched)?;
            }
            if is_current { store.supplier(self.name()) } else { Ok(self.info.clone()) }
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
