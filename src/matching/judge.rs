//! From probabilities and vetoes to a verdict.

use super::{
    Settings,
    evidence::{OfPair, OfSide},
    exact::{Finding, Objection},
    habits::Habits,
    ranking::Ranking,
    weigh::Pair,
};
use crate::{
    identity::{Comparison, Conflict, ConflictKind, Difference, ITEM, Identity, ROW, as_written, describe},
    index::{Index, ItemNo},
    product::{MatchType, Record, Status, Verdict, lexicon::Kind, title::Token},
};

const MOST_CANDIDATES: usize = 5;

pub(super) struct Judge<'a> {
    pub index: &'a Index,
    pub habits: &'a Habits,
    pub settings: &'a Settings,
    pub row: &'a Record,
    pub ranking: &'a Ranking<'a>,
}

impl Judge<'_> {
    pub fn verdict(&self) -> Verdict {
        let (status, level, reason) = match &self.ranking.finding {
            Some(finding) => self.by_finding(finding),
            None => self.by_ranker(),
        };
        let ranked = self
            .ranking
            .pairs
            .iter()
            .map(|pair| (pair.item, pair.probability))
            .chain(self.ranking.unlikely.iter().copied());
        // The ranker has met too few of these to know how plainly they rule an item out.
        let is_ruled_out = |best: &Pair| {
            best.conflicts.iter().any(|conflict| {
                matches!(conflict.kind, ConflictKind::Condition | ConflictKind::Negation | ConflictKind::Accessory)
            })
        };
        let mut ceiling =
            if self.ranking.is_fuzzy() && self.ranking.pairs.first().is_some_and(is_ruled_out) { 0.5 } else { 1.0 };
        let candidate = |(item, probability): (ItemNo, f32)| {
            ceiling = probability.min(ceiling);
            self.index.item(item).as_candidate((ceiling * 1e4).round() / 1e4)
        };
        let match_type = matches!(status, Status::Matched | Status::Review).then_some(level);
        Verdict {
            status,
            match_type,
            confirmed: false,
            reason,
            candidates: ranked.take(MOST_CANDIDATES).map(candidate).collect(),
            pack: None,
        }
    }

    fn by_finding(&self, finding: &Finding) -> (Status, MatchType, String) {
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
        };
        match objection {
            Some(reason) => (Status::Review, finding.level, reason),
            None => (Status::Matched, finding.level, format!("same {same}")),
        }
    }

    fn by_ranker(&self) -> (Status, MatchType, String) {
        let say = |status, reason: &str| (status, MatchType::Fuzzy, reason.to_owned());
        let tokens = self.ranking.title.tokens;
        if tokens.iter().all(|token| token.has(Token::APPENDED) && !token.has(Token::MPN)) {
            return say(
                Status::Incomplete,
                if self.row.gtins().is_empty() {
                    "no name and no barcode"
                } else {
                    "no name, and no item has this barcode"
                },
            );
        }
        let best = self.ranking.pairs.first();
        let known: f32 = self.ranking.pairs.iter().map(|pair| pair.probability).sum();
        let says_little = tokens.iter().filter(|token| !token.kind().is_connective()).count() <= 2
            && tokens.iter().all(|token| !token.kind().is_numeric());
        let fits_many =
            self.ranking.containing >= 5 && best.is_some_and(|best| best.evidence[(ITEM, OfSide::Coverage)] < 0.5);
        if (says_little && self.ranking.containing >= 2) || fits_many {
            return say(Status::Incomplete, "the name is too vague: it fits several items and names none");
        }
        let Some(best) = best else {
            let is_bare_number = tokens
                .iter()
                .all(|token| token.kind().is_numeric() && (token.kind() != Kind::Number || token.len() < 5));
            return if is_bare_number {
                say(Status::Incomplete, "the name has no words")
            } else {
                say(Status::New, "nothing in the catalog is like it")
            };
        };
        // `new` creates a product, so an item that has the whole row, or most of it and nothing against it, rules that out.
        let is_close =
            best.conflicts.is_empty() && [ROW, ITEM].iter().all(|side| best.evidence[(*side, OfSide::Coverage)] >= 0.7);
        let is_new = 1.0 - known >= self.settings.new_from && self.ranking.containing == 0 && !is_close;
        if is_new && best.evidence[(ROW, OfSide::Coverage)] < 0.5 {
            return say(Status::New, "nothing in the catalog is close");
        }
        match self.veto(best) {
            Some(veto) if is_new => say(Status::New, &format!("the closest item differs: {veto}")),
            None if is_new => say(Status::New, "the closest item is another product"),
            Some(veto) => say(Status::Review, &veto),
            None if best.has_same_words => {
                (Status::Matched, MatchType::Name, "same words, written another way".to_owned())
            }
            None if best.probability >= self.settings.matched_from => say(Status::Matched, &self.agreement(best)),
            None => say(Status::Review, &self.hesitation(best)),
        }
    }

    /// What keeps a row from being matched, whatever its score.
    fn veto(&self, best: &Pair) -> Option<String> {
        if let Some(conflict) =
            best.conflicts.first().filter(|conflict| !conflict.is_tentative() || best.open_sibling.is_none())
        {
            return Some(self.describe(*conflict, best.item));
        }
        let gtins = self.row.gtins();
        if !gtins.is_empty() {
            let theirs = self.index.item(best.item).gtins();
            let comparison = Comparison::of(self.ranking.title, self.index.title(best.item));
            if let Some(Difference::Barcode) = Identity::of(&comparison, [&gtins, &theirs]).difference() {
                let is_case = gtins.iter().any(|ours| theirs.iter().any(|theirs| ours.is_other_packaging_of(*theirs)));
                return Some(
                    if is_case {
                        "the barcode is that of another packaging of the item"
                    } else {
                        "the item has another barcode"
                    }
                    .to_owned(),
                );
            }
        }
        let sibling = best.open_sibling.map(|sibling| {
            format!("the row does not say whether it is {} or {}", self.label(best.item), self.label(sibling))
        });
        // Prices of one model vary widely between sellers, and only its code can outweigh that.
        sibling.or_else(|| self.unusual_price(best).filter(|_| best.evidence[OfPair::OwnCode] < 0.75))
    }

    fn unusual_price(&self, pair: &Pair) -> Option<String> {
        let times = self.habits.unusual_price(pair)?;
        Some(format!("the price is {times:.1} times what this supplier's other prices suggest"))
    }

    fn agreement(&self, best: &Pair) -> String {
        if best.evidence[(ROW, OfSide::CodeFound)].max(best.evidence[(ITEM, OfSide::CodeFound)]) >= 0.5 {
            "same model code and a similar name"
        } else {
            "nearly the same name, and no conflict"
        }
        .to_owned()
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
