//! An assessment in plain words.

use super::{Ranking, assessment::Assessment, exact::Objection, tuning::verdicts::FAR_COVERAGE, weigh::Pair};
use crate::{
    identity::{Conflict, ITEM, ROW, as_written, describe},
    index::{Index, ItemNo},
    product::{MatchType, Record, Status, title::Token},
};

pub(super) struct Reasons<'a> {
    pub index: &'a Index,
    pub row: &'a Record,
    pub ranking: &'a Ranking<'a>,
}

fn key(level: MatchType) -> &'static str {
    match level {
        MatchType::Sku => "SKU",
        MatchType::Barcode => "barcode",
        _ => "normalized name",
    }
}

impl Reasons<'_> {
    /// The deciding evidence for a status.
    pub fn of(&self, status: Status, best: Option<&Pair>, assessment: &Assessment) -> String {
        let (best, objection) = match (best, assessment.objections.first().copied()) {
            (_, Some(Objection::Vague(reason))) => return reason.to_owned(),
            (None, _) => return "nothing in the catalog is like it".to_owned(),
            (Some(best), objection) => (best, objection),
        };
        let same = self.ranking.finding.as_ref().map(|finding| (key(finding.level), finding.is_lent));
        match (status, objection, same) {
            (Status::New, ..) => self.absence(best),
            (_, Some(objection @ Objection::Differs(_)), Some((same, _))) => {
                format!("same {same}, but it differs: {}", self.against(best.item, objection))
            }
            (_, Some(objection @ (Objection::Barcode | Objection::Price(_))), Some((same, _))) => {
                format!("same {same}, but {}", self.against(best.item, objection))
            }
            (_, Some(objection), _) => self.against(best.item, objection),
            (_, None, Some((same, true))) => format!("same {same} as another supplier's confirmed row"),
            (_, None, Some((same, false))) => format!("same {same}"),
            (Status::Matched, ..) if best.facts.has_same_words => "same words, written another way".to_owned(),
            (Status::Matched, ..) if best.facts.shares_code => "same model code and a similar name".to_owned(),
            (Status::Matched, ..) => "a similar name, and no conflict".to_owned(),
            _ => self.hesitation(best),
        }
    }

    pub fn against(&self, item: ItemNo, objection: Objection) -> String {
        let finding = self.ranking.finding.as_ref();
        let same = key(finding.map_or(MatchType::Name, |finding| finding.level));
        match objection {
            Objection::Vague(reason) => reason.to_owned(),
            Objection::Case(size) => format!("a case of {size} of the item"),
            Objection::Differs(conflict) | Objection::Word(conflict) => self.describe(conflict, item),
            Objection::UnlikeLender => {
                "it differs from the confirmed row of another supplier that has this barcode".into()
            }
            Objection::Barcode => self.other_barcode(item).to_owned(),
            Objection::Tie => format!("several items have this {same}"),
            Objection::Split(level) => {
                let other = finding.and_then(|finding| finding.items.get(1)).map_or("", |other| self.label(*other));
                format!("the {same} is that of {}, but the {} is that of {other}", self.label(item), key(level))
            }
            Objection::Sibling(other) => {
                format!("the row does not say whether it is {} or {}", self.label(item), self.label(other))
            }
            Objection::Price(times) => {
                format!("the price is {times:.1} times what this supplier's other prices suggest")
            }
        }
    }

    fn absence(&self, best: &Pair) -> String {
        match best.conflicts.first() {
            _ if best.facts.coverage[ROW] < FAR_COVERAGE => "nothing in the catalog is close".to_owned(),
            _ if best.facts.has_other_barcode => "the closest item has another barcode".to_owned(),
            Some(conflict) => format!("the closest item differs: {}", self.describe(*conflict, best.item)),
            None => "the closest item is another product".to_owned(),
        }
    }

    fn other_barcode(&self, item: ItemNo) -> &'static str {
        let theirs = self.index.item(item).gtins();
        if self.ranking.barcodes.iter().any(|ours| theirs.iter().any(|theirs| ours.is_other_packaging_of(*theirs))) {
            "the barcode is that of another packaging of the item"
        } else {
            "the item has another barcode"
        }
    }

    /// Names the rarest word that only one side has.
    fn hesitation(&self, best: &Pair) -> String {
        let titles = [self.ranking.title, self.index.title(best.item)];
        let missing = [ROW, ITEM].into_iter().flat_map(|side| best.missing(side).map(move |at| (side, at)));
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
