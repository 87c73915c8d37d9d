//! From probabilities and vetoes to a verdict.

use super::{
    Matcher, Ranking,
    assessment::Assessment,
    cases,
    exact::{Finding, Objection},
    habits::Habits,
    leftovers,
    reasons::Reasons,
    scores,
    tuning::{candidates::SEARCH_SHARE, verdicts::*},
    weigh::Pair,
};
use crate::{
    identity::{ITEM, ROW},
    index::{Index, ItemNo},
    product::{MatchType, Record, Status, Verdict, lexicon::Kind, title::Token},
};
use smallvec::SmallVec;

pub(super) struct Judge<'a> {
    matcher: &'a Matcher<'a>,
    index: &'a Index,
    habits: &'a Habits<'a>,
    /// The row's place in the feed.
    at: usize,
    row: &'a Record,
    ranking: &'a Ranking<'a>,
}

impl<'a> Judge<'a> {
    pub fn new(
        matcher: &'a Matcher,
        habits: &'a Habits,
        (at, row): (usize, &'a Record),
        ranking: &'a Ranking,
    ) -> Judge<'a> {
        Judge { matcher, index: matcher.index, habits, at, row, ranking }
    }

    fn reasons(&self) -> Reasons<'a> {
        Reasons { index: self.index, row: self.row, ranking: self.ranking }
    }

    pub fn verdict(&self) -> Verdict {
        let Ranking { pairs, unlikely, finding, .. } = self.ranking;
        self.index.prefetch(pairs.iter().map(|pair| pair.item).chain(unlikely.iter().map(|other| other.0)));
        let finding = finding.as_deref();
        let mut scored = match finding {
            Some(_) => pairs.iter().map(|pair| (pair, pair.probability)).collect(),
            None => scores::shared(pairs, self.index),
        };
        let case = match finding {
            None => self.case_among(&scored),
            Some(Finding { objection: Some(Objection::Differs(_)), .. }) => self.case_among(&scored[..1]),
            Some(_) => None,
        };
        if let Some((place, _)) = case {
            scored[..=place].rotate_right(1);
        }
        let mut assessment = match finding {
            Some(finding) => self.assess_finding(finding),
            None => self.assess_ranked(scored.first().copied()),
        };
        if let Some((_, size)) = case {
            assessment.objections.insert(0, Objection::Case(size));
        }
        let status = assessment.status(&self.matcher.settings);
        let best = scored.first().map(|(pair, _)| *pair);
        if let Some((best, first)) = best.zip(scored.first_mut()).filter(|(best, _)| best.facts.has_same_words) {
            *first = (best, assessment.probability);
        }
        let others = match finding {
            Some(_) if status == Status::Review => {
                self.alternatives(1.0 - scored.iter().map(|pair| pair.1).sum::<f32>())
            }
            _ => unlikely.clone(),
        };
        // The item of a case stands first whatever its score, and none after it shows a higher one.
        let (mut candidates, mut highest) =
            (Vec::with_capacity(MOST_CANDIDATES.min(scored.len() + others.len())), 1.0_f32);
        for (item, score) in scored.iter().map(|(pair, score)| (pair.item, *score)).chain(others).take(MOST_CANDIDATES)
        {
            highest = highest.min(score);
            candidates.push(self.index.item(item).as_candidate((highest * 1e4).round() / 1e4));
        }
        let level = match finding {
            Some(finding) => finding.level,
            None if status == Status::Matched && best.is_some_and(|best| best.facts.has_same_words) => MatchType::Name,
            None => MatchType::Fuzzy,
        };
        let mut verdict = Verdict {
            match_type: matches!(status, Status::Matched | Status::Review).then_some(level),
            candidates,
            pack: assessment.objections.first().and_then(Objection::case),
            vetoes: assessment.objections.iter().map(Objection::veto).collect(),
            ..Verdict::new(status, self.reasons().of(status, best, &assessment))
        };
        verdict.vetoes.dedup();
        verdict
    }

    fn assess_finding(&self, finding: &Finding) -> Assessment {
        let best = self.ranking.pairs.first();
        let price =
            if finding.level == MatchType::Name { best.and_then(|best| self.habits.unusual_price(best)) } else { None };
        Assessment {
            probability: best.map_or(0.0, |best| best.probability),
            absence: 0.0,
            objections: finding.objection.into_iter().chain(price.map(Objection::Price)).collect(),
        }
    }

    fn assess_ranked(&self, best: Option<(&Pair, f32)>) -> Assessment {
        let mut objections: SmallVec<_, _> =
            self.vagueness(best.map(|(pair, _)| pair)).map(Objection::Vague).into_iter().collect();
        let Some((best, score)) = best else { return Assessment { probability: 0.0, absence: 1.0, objections } };
        objections.extend(self.objections(best, score));
        // `new` creates a product, so an item that has the whole row, or most of it and nothing against it, rules that out.
        let close_from = if best.facts.has_other_barcode { SAME_COVERAGE } else { CLOSE_COVERAGE };
        let is_close = best.conflicts.is_empty() && best.facts.coverage.iter().all(|coverage| *coverage >= close_from);
        Assessment {
            // The same words in another order count as an equal name does.
            probability: if best.facts.has_same_words && objections.is_empty() { 1.0 } else { score },
            absence: if is_close || self.ranking.containing > 0 { 0.0 } else { self.ranking.absence() },
            objections,
        }
    }

    /// What keeps a row from being matched to a candidate, plainest first.
    fn objections(&self, pair: &Pair, score: f32) -> impl Iterator<Item = Objection> {
        let titles = [self.ranking.title, self.index.title(pair.item)];
        let stated = pair.stated_conflicts().next();
        let leftover = || {
            let (doubt, room) = (1.0 - score, self.habits.rewording().powi(REWORDING_POWER));
            if doubt < SURE_DOUBT * room {
                return None;
            }
            leftovers::unexplained(titles, pair, &self.habits.others(self.at, titles[ROW]), doubt < room)
        };
        [
            stated.map(Objection::Differs),
            pair.facts.has_other_barcode.then_some(Objection::Barcode),
            pair.open_sibling.map(Objection::Sibling),
            // A stated difference is a leftover word too, and is not counted twice.
            if stated.is_none() { leftover().map(Objection::Word) } else { None },
            // Prices of one model vary widely between sellers, and only its code can outweigh that.
            if pair.facts.has_own_code { None } else { self.habits.unusual_price(pair).map(Objection::Price) },
        ]
        .into_iter()
        .flatten()
    }

    /// All that the titles say against a candidate, in words.
    pub fn conflicts(&self, pair: &Pair) -> Vec<String> {
        let mut objections: Vec<Objection> = pair.stated_conflicts().map(Objection::Differs).collect();
        if self.ranking.is_fuzzy() {
            objections.extend(self.objections(pair, pair.probability).filter(|it| matches!(it, Objection::Word(_))));
        }
        objections.into_iter().map(|objection| self.reasons().against(pair.item, objection)).collect()
    }

    /// The place of the item that the row is a case of, and the size of that case. A likely match comes first.
    fn case_among(&self, scored: &[(&Pair, f32)]) -> Option<(usize, u32)> {
        let is_likely = |(pair, score): &(&Pair, f32)| *score >= LIKELY && pair.stated_conflicts().next().is_none();
        if scored.iter().any(is_likely) {
            return None;
        }
        let sizes =
            (0..).zip(scored).filter_map(|(place, (pair, _))| Some((place, cases::size(self.ranking.title, pair)?)));
        sizes.min_by_key(|(place, _)| scored[*place].0.missing(ROW).size() + scored[*place].0.missing(ITEM).size())
    }

    /// Other items that a row may be whose exact match is in doubt. They share the probability that is `left`.
    fn alternatives(&self, left: f32) -> SmallVec<(ItemNo, f32), 4> {
        let mut ranking = Ranking { price: self.ranking.price, ..Ranking::new(self.ranking.title) };
        let hits = self.index.search(ranking.title, self.habits.weights.vocabulary, SEARCH_SHARE);
        let others = hits.iter().map(|hit| hit.item).filter(|item| !self.ranking.has_compared(*item));
        let items: Vec<ItemNo> = others.take(MOST_CANDIDATES - self.ranking.pairs.len()).collect();
        self.matcher.compare(&mut ranking, &items, self.habits.weights);
        ranking.pairs.iter().map(|pair| (pair.item, pair.probability * left.max(0.0))).collect()
    }

    /// Why the row says too little to tell, if it does.
    fn vagueness(&self, best: Option<&Pair>) -> Option<&'static str> {
        let (tokens, containing) = (self.ranking.title.tokens, self.ranking.containing);
        if tokens.iter().all(|token| token.has(Token::APPENDED) && !token.has(Token::MPN)) {
            return Some(if self.ranking.barcodes.is_empty() {
                "no name and no barcode"
            } else {
                "no name, and no item has this barcode"
            });
        }
        let Some(best) = best else {
            let is_bare = |token: &Token| {
                token.kind().is_numeric() && (token.kind() != Kind::Number || token.len() < CODE_DIGITS)
            };
            return tokens.iter().all(is_bare).then_some("the name has no words");
        };
        let says_little = tokens.iter().filter(|token| !token.kind().is_connective()).count() <= VAGUE_WORDS
            && tokens.iter().all(|token| !token.kind().is_numeric());
        let fits_many = containing >= VAGUE_CANDIDATES && best.facts.coverage[ITEM] < VAGUE_COVERAGE;
        ((says_little && containing >= 2) || fits_many)
            .then_some("the name is too vague: it fits several items and names none")
    }
}
