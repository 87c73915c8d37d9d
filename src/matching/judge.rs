//! From probabilities and vetoes to a verdict.

use super::{
    Matcher, Ranking, Settings, cases,
    exact::{Finding, Objection},
    habits::Habits,
    leftovers, scores,
    tuning::{candidates::SEARCH_SHARE, verdicts::*},
    weigh::Pair,
};
use crate::{
    identity::{Comparison, Conflict, ConflictKind, Difference, ITEM, Identity, ROW, as_written, describe},
    index::{Index, ItemNo},
    product::{MatchType, Record, Status, Verdict, Veto, lexicon::Kind, title::Token},
};

pub(super) struct Judge<'a> {
    matcher: &'a Matcher<'a>,
    index: &'a Index,
    settings: &'a Settings,
    habits: &'a Habits<'a>,
    /// The row's place in the feed.
    at: usize,
    row: &'a Record,
    ranking: &'a Ranking<'a>,
}

/// A status with its grounds.
struct Ruling {
    status: Status,
    level: MatchType,
    reason: String,
    /// The highest score that is in keeping with it.
    ceiling: f32,
    veto: Option<Veto>,
}

impl Ruling {
    fn fuzzy(status: Status, reason: impl Into<String>) -> Ruling {
        Ruling { status, level: MatchType::Fuzzy, reason: reason.into(), ceiling: 1.0, veto: None }
    }
}

impl<'a> Judge<'a> {
    pub fn new(
        matcher: &'a Matcher,
        habits: &'a Habits,
        (at, row): (usize, &'a Record),
        ranking: &'a Ranking,
    ) -> Judge<'a> {
        Judge { matcher, index: matcher.index, settings: &matcher.settings, habits, at, row, ranking }
    }

    pub fn verdict(&self) -> Verdict {
        self.index.prefetch(
            self.ranking.pairs.iter().map(|pair| pair.item).chain(self.ranking.unlikely.iter().map(|other| other.0)),
        );
        let (mut scored, mut others) = (Vec::new(), self.ranking.unlikely.to_vec());
        let (mut ruling, case) = if let Some(finding) = &self.ranking.finding {
            scored.extend(self.ranking.pairs.iter().map(|pair| (pair, pair.probability)));
            let ruling = self.by_finding(finding);
            if ruling.status == Status::Review {
                scored.iter_mut().for_each(|(_, score)| *score = score.min(ruling.ceiling));
                others = self.alternatives(1.0 - scored.iter().map(|(_, score)| score).sum::<f32>());
            }
            let lent_case = if let Some(Objection::Case(size)) = finding.objection { Some((0, size)) } else { None };
            (ruling, lent_case.or_else(|| self.case_among(&scored[..scored.len().min(1)])))
        } else {
            scored = scores::shared(&self.ranking.pairs, self.index);
            let ruling = self.by_ranker(scored.first().copied());
            let case = self.case_among(&scored).filter(|_| ruling.status != Status::Matched);
            (ruling, case)
        };
        if let Some((place, size)) = case {
            scored[..=place].rotate_right(1);
            (ruling.status, ruling.reason) = (Status::Review, format!("a case of {size} of the item"));
            ruling.veto = Some(Veto::Case);
        }
        let limited = scored.iter().map(|&(pair, score)| {
            let is_vetoed = self.ranking.is_fuzzy() && pair.stated_conflicts().next().is_some();
            (pair.item, if is_vetoed { score.min(CONFLICT_CEILING) } else { score })
        });
        let mut ceiling = ruling.ceiling;
        let candidate = |(item, score): (ItemNo, f32)| {
            ceiling = score.min(ceiling);
            self.index.item(item).as_candidate((ceiling * 1e4).round() / 1e4)
        };
        Verdict {
            status: ruling.status,
            match_type: matches!(ruling.status, Status::Matched | Status::Review).then_some(ruling.level),
            confirmed: false,
            reason: ruling.reason,
            candidates: limited.chain(others).take(MOST_CANDIDATES).map(candidate).collect(),
            pack: case.map(|(_, size)| size),
            vetoes: ruling.veto.into_iter().collect(),
            teaches: scored.first().map_or(0.0, |(_, score)| score * (1.0 - score)),
        }
    }

    /// The place of the item that the row is a case of, and the size of that case. A likely match comes first.
    fn case_among(&self, scored: &[(&Pair, f32)]) -> Option<(usize, u32)> {
        let is_likely =
            |(pair, score): &(&Pair, f32)| *score >= CONFLICT_CEILING && pair.stated_conflicts().next().is_none();
        let sizes =
            (0..).zip(scored).filter_map(|(place, (pair, _))| Some((place, cases::size(self.ranking.title, pair)?)));
        let leftovers =
            |(place, _): &(usize, u32)| scored[*place].0.missing(ROW).size() + scored[*place].0.missing(ITEM).size();
        sizes.min_by_key(leftovers).filter(|_| !scored.iter().any(is_likely))
    }

    /// Other items that a row may be whose exact match is in doubt. They share the probability that is `left`.
    fn alternatives(&self, left: f32) -> Vec<(ItemNo, f32)> {
        let mut ranking = Ranking::new(self.ranking.title, self.ranking.price);
        let hits = self.index.search(ranking.title, self.habits.weights.vocabulary, SEARCH_SHARE);
        let others =
            hits.iter().map(|hit| hit.item).filter(|item| self.ranking.pairs.iter().all(|pair| pair.item != *item));
        let items: Vec<ItemNo> = others.take(MOST_CANDIDATES - self.ranking.pairs.len()).collect();
        self.matcher.compare(&mut ranking, &items, self.habits.weights);
        ranking.pairs.iter().map(|pair| (pair.item, pair.probability * left.max(0.0))).collect()
    }

    fn by_finding(&self, finding: &Finding) -> Ruling {
        let key = |level| match level {
            MatchType::Sku => "SKU",
            MatchType::Barcode => "barcode",
            _ => "normalized name",
        };
        let (same, label) = (key(finding.level), |at: usize| self.label(finding.items[at]));
        let price = || {
            self.ranking
                .pairs
                .first()
                .filter(|_| finding.level == MatchType::Name)
                .and_then(|pair| self.unusual_price(pair))
        };
        let objection = match finding.objection {
            None => price().map(|price| format!("same {same}, but {price}")),
            Some(Objection::Tie) => Some(format!("several items have this {same}")),
            Some(Objection::Split(other)) => {
                Some(format!("the {same} is that of {}, but the {} is that of {}", label(0), key(other), label(1)))
            }
            Some(Objection::Differs(Difference::Stated(conflict))) => {
                Some(format!("same {same}, but it differs: {}", self.describe(conflict, finding.items[0])))
            }
            Some(Objection::Differs(Difference::Barcode)) => Some(format!("same {same}, but another barcode")),
            Some(Objection::Case(_) | Objection::UnlikeLender) => {
                Some("another supplier's row with this barcode is this item, but it differs from this row".to_owned())
            }
        };
        let veto = match finding.objection {
            None => Veto::Price,
            Some(Objection::Tie | Objection::Split(_)) => Veto::Tie,
            Some(Objection::Differs(Difference::Barcode)) => Veto::Barcode,
            Some(_) => Veto::Difference,
        };
        match objection {
            Some(reason) => Ruling {
                status: Status::Review,
                level: finding.level,
                reason,
                ceiling: CONFLICT_CEILING,
                veto: Some(veto),
            },
            None => Ruling { level: finding.level, ..Ruling::fuzzy(Status::Matched, format!("same {same}")) },
        }
    }

    fn by_ranker(&self, best: Option<(&Pair, f32)>) -> Ruling {
        if let Some(reason) = self.incompleteness(best.map(|(pair, _)| pair)) {
            return Ruling { veto: Some(Veto::Vague), ..Ruling::fuzzy(Status::Incomplete, reason) };
        }
        let Some((best, score)) = best else { return Ruling::fuzzy(Status::New, "nothing in the catalog is like it") };
        let known: f32 = self.ranking.pairs.iter().map(|pair| pair.probability).sum();
        // `new` creates a product, so an item that has the whole row, or most of it and nothing against it, rules that out.
        let is_close =
            best.conflicts.is_empty() && best.facts.coverage.iter().all(|coverage| *coverage >= CLOSE_COVERAGE);
        let is_new = 1.0 - known >= self.settings.new_from && self.ranking.containing == 0 && !is_close;
        if is_new {
            return match best.conflicts.first() {
                _ if best.facts.coverage[ROW] < FAR_COVERAGE => {
                    Ruling::fuzzy(Status::New, "nothing in the catalog is close")
                }
                Some(conflict) => Ruling::fuzzy(
                    Status::New,
                    format!("the closest item differs: {}", self.describe(*conflict, best.item)),
                ),
                None => Ruling::fuzzy(Status::New, "the closest item is another product"),
            };
        }
        match self.veto(best) {
            Some((veto, reason)) => {
                Ruling { ceiling: VETO_CEILING, veto: Some(veto), ..Ruling::fuzzy(Status::Review, reason) }
            }
            None if best.facts.has_same_words => {
                Ruling { level: MatchType::Name, ..Ruling::fuzzy(Status::Matched, "same words, written another way") }
            }
            None if score < self.needed_score(best) => Ruling::fuzzy(Status::Review, self.hesitation(best)),
            None if best.facts.shares_code => Ruling::fuzzy(Status::Matched, "same model code and a similar name"),
            None => Ruling::fuzzy(Status::Matched, "nearly the same name, and no conflict"),
        }
    }

    /// Where the titles are only loosely alike, the odds must be twice as good.
    fn needed_score(&self, best: &Pair) -> f32 {
        let has_other_word = best.conflicts.iter().any(|conflict| conflict.kind == ConflictKind::OtherWord);
        let is_loose = has_other_word
            || (best.facts.coverage.iter().any(|coverage| *coverage < LOOSE_COVERAGE) && self.habits.has_own_wording());
        let usual = self.settings.matched_from;
        if is_loose { 2.0 * usual / (1.0 + usual) } else { usual }
    }

    /// Why the row says too little to tell, if it does.
    fn incompleteness(&self, best: Option<&Pair>) -> Option<&'static str> {
        let (tokens, containing) = (self.ranking.title.tokens, self.ranking.containing);
        if tokens.iter().all(|token| token.has(Token::APPENDED) && !token.has(Token::MPN)) {
            return Some(if self.row.gtins().is_empty() {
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

    /// What keeps a row from being matched, whatever its score.
    fn veto(&self, best: &Pair) -> Option<(Veto, String)> {
        let sibling = |sibling| {
            format!("the row does not say whether it is {} or {}", self.label(best.item), self.label(sibling))
        };
        (best.stated_conflicts().next().map(|conflict| (Veto::Difference, self.describe(conflict, best.item))))
            .or_else(|| self.other_barcode(best.item).map(|reason| (Veto::Barcode, reason.to_owned())))
            .or_else(|| best.open_sibling.map(|other| (Veto::Tie, sibling(other))))
            .or_else(|| self.unexplained(best).map(|conflict| (Veto::Word, self.describe(conflict, best.item))))
            // Prices of one model vary widely between sellers, and only its code can outweigh that.
            .or_else(|| if best.facts.has_own_code { None } else { Some((Veto::Price, self.unusual_price(best)?)) })
    }

    fn unexplained(&self, pair: &Pair) -> Option<Conflict> {
        let (title, has_own_wording) = (self.ranking.title, self.habits.has_own_wording());
        leftovers::unexplained(
            [title, self.index.title(pair.item)],
            pair,
            &self.habits.others(self.at, title),
            has_own_wording,
        )
    }

    /// All that speaks against a candidate, plainest first.
    pub fn conflicts(&self, pair: &Pair) -> Vec<String> {
        let wording = self
            .ranking
            .is_fuzzy()
            .then(|| self.unexplained(pair))
            .flatten()
            .filter(|conflict| conflict.is_tentative());
        pair.stated_conflicts().chain(wording).map(|conflict| self.describe(conflict, pair.item)).collect()
    }

    fn other_barcode(&self, item: ItemNo) -> Option<&'static str> {
        let ours = Some(self.row.gtins()).filter(|gtins| !gtins.is_empty())?;
        let (theirs, comparison) =
            (self.index.item(item).gtins(), Comparison::of(self.ranking.title, self.index.title(item)));
        let is_case = ours.iter().any(|ours| theirs.iter().any(|theirs| ours.is_other_packaging_of(*theirs)));
        matches!(Identity::of(&comparison, [&ours, &theirs]), Identity::Different(Difference::Barcode)).then_some(
            if is_case {
                "the barcode is that of another packaging of the item"
            } else {
                "the item has another barcode"
            },
        )
    }

    fn unusual_price(&self, pair: &Pair) -> Option<String> {
        let times = self.habits.unusual_price(pair)?;
        Some(format!("the price is {times:.1} times what this supplier's other prices suggest"))
    }

    /// Names the rarest word that only one side has.
    fn hesitation(&self, best: &Pair) -> String {
        let titles = [self.ranking.title, self.index.title(best.item)];
        let missing =
            [ROW, ITEM].into_iter().flat_map(|side| best.alignment.sides[side].missing.map(move |at| (side, at)));
        match missing.min_by_key(|&(side, at)| {
            (titles[side].tokens[at].has(Token::APPENDED), titles[side].tokens[at].usage.commonness)
        }) {
            Some((ROW, at)) => {
                format!("similar, but the item lacks \"{}\"", as_written(titles[ROW], at, &self.row.full_name()))
            }
            Some((_, at)) => format!(
                "similar, but the row lacks \"{}\"",
                as_written(titles[ITEM], at, self.index.item(best.item).name)
            ),
            None => "similar, but not written alike".to_owned(),
        }
    }

    fn describe(&self, conflict: Conflict, item: ItemNo) -> String {
        describe(
            conflict,
            [self.ranking.title, self.index.title(item)],
            [&self.row.full_name(), self.index.item(item).name],
        )
    }

    fn label(&self, item: ItemNo) -> &str {
        let item = self.index.item(item);
        if item.sku.is_empty() { item.id } else { item.sku }
    }
}
