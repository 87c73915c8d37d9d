//! Lays a model's opinions over the rows that the matcher and people have left open.

use super::{Supplier, state::RowState};
use crate::{
    error::excerpt,
    identity::{Description, Ground, Identity},
    index::Item,
    opinion::{Answer, Product, Standing},
    product::{Candidate, MatchType, Status, Verdict, Veto, WORTH_SHOWING, fold_name},
    store::ModelInfo,
};

/// What a language model said of a row.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Opinion {
    /// The model's name.
    pub model: String,
    /// The id of the item that it takes the row for, or `None` for none of the candidates.
    pub item: Option<String>,
    /// Whether it says that it is sure.
    pub is_sure: bool,
    /// Its own words, to be shown as text.
    pub why: String,
}

impl Supplier {
    /// The opinion on the row at a position, if it was given on today's row and candidates and no person has decided.
    pub(crate) fn opinion_at(&self, at: usize) -> Option<Opinion> {
        let verdict = self.run.verdicts.get(at).filter(|verdict| !verdict.confirmed)?;
        let (Answer { item, is_sure, why, .. }, model) = self.answer_on(at, verdict)?;
        Some(Opinion { model: model.name.clone(), item: item.clone(), is_sure: *is_sure, why: why.clone() })
    }

    /// The least likely candidates come and go as the matcher learns, and are not worth paying for again.
    pub(super) fn answer_on(&self, at: usize, verdict: &Verdict) -> Option<(&Answer, &ModelInfo)> {
        let (answer, model) = self.opinions.on(Product::of_row(&self.run.rows[at]).hash())?;
        let likely = verdict.candidates.iter().enumerate().filter(|(at, item)| *at == 0 || item.score >= WORTH_SHOWING);
        let mut ids = likely.map(|(_, item)| &item.id).chain(&answer.item);
        ids.all(|id| self.index().get(id).is_some_and(|item| answer.has_seen(item))).then_some((answer, model))
    }

    pub(super) fn with_opinion(&self, at: usize, state: &RowState, mut verdict: Verdict) -> Verdict {
        if self.opinions.is_empty() || !verdict.is_open() {
            return verdict;
        }
        let Some((answer, model)) = self.answer_on(at, &verdict) else { return verdict };
        let item = answer.item.as_ref().and_then(|id| self.index().get(id));
        let words = if answer.why.is_empty() { String::new() } else { format!(": \"{}\"", answer.why) };
        let counts = answer.is_sure && model.exam.standing == Standing::Passed && is_about_words(&verdict, state);
        match item {
            Some(item) if counts && self.may_be(at, item, (&verdict, state)) => {
                let place = verdict.candidates.iter().position(|candidate| candidate.id == item.id);
                verdict.candidates[..=place.unwrap_or_default()].rotate_right(1);
                let mut reason = format!("{} is sure that it is this item{words}", model.name);
                if place == Some(0) && verdict.vetoes.contains(&Veto::Price) {
                    reason += ". It has not seen the price, which is unusual for this supplier";
                }
                let (match_type, candidates) = (Some(MatchType::Opinion), verdict.candidates);
                Verdict { match_type, candidates, ..Verdict::new(Status::Matched, reason) }
            }
            None if counts => {
                let reason = format!("{} is sure that it is none of the likely items{words}", model.name);
                Verdict { status: Status::New, match_type: None, reason, ..verdict }
            }
            _ => {
                let says = if answer.is_sure { "says" } else { "guesses" };
                let what = item.map_or("none of these".into(), |item| excerpt(item.name));
                Verdict { reason: format!("{}; {} {says} {what}{words}", verdict.reason, model.name), ..verdict }
            }
        }
    }

    /// Whether nothing that the model could not see, or may have overlooked, speaks against an item.
    fn may_be(&self, at: usize, item: Item, (verdict, state): (&Verdict, &RowState)) -> bool {
        let Some(place) = verdict.candidates.iter().position(|candidate| candidate.id == item.id) else { return false };
        let is_twin = |other: &Candidate| other.id != item.id && fold_name(&other.name) == fold_name(item.name);
        if !state.rejected.is_empty() || verdict.candidates.iter().any(is_twin) {
            return false;
        }
        // Vetoes are those of the first candidate.
        let is_lifted = |veto: &Veto| place > 0 || matches!(veto, Veto::Word | Veto::Tie | Veto::Price);
        let identity = || Description::of(&self.run.rows[at]).identity(&Description::of(&item.to_record()));
        // A barcode that the matcher did not trust must not confirm the row by way of an opinion.
        verdict.vetoes.iter().all(is_lifted)
            && !matches!(identity(), Identity::Different(_) | Identity::Same(Ground::Barcode))
    }
}

/// Whether the row is open for what its words mean, and not for an identifier, a pack or an earlier decision.
fn is_about_words(verdict: &Verdict, state: &RowState) -> bool {
    verdict.status == Status::Review
        && verdict.match_type == Some(MatchType::Fuzzy)
        && verdict.pack.is_none()
        && !state.has_doubt()
}
