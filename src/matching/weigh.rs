//! The first pass at a row: evidence about each candidate by itself.

use super::{
    evidence::{Evidence, OfPair, OfSide, Sums, raise, saturate},
    lent::Loans,
    tuning::candidates::{PADDING, SHOP_NAME_LOG_ITEMS, SHOP_NAME_SHARE},
};
use crate::{
    identity::{Alignment, CodeMatch, Comparison, Conflict, ConflictKind, Conflicts, ITEM, Positions, ROW},
    index::{Index, ItemNo, Vocabulary},
    product::{
        lexicon::Kind,
        title::{TitleRef, Token, Usage},
    },
};

/// A row and one of its candidates.
#[derive(Clone, Debug)]
pub(crate) struct Pair {
    pub item: ItemNo,
    pub(super) alignment: Alignment,
    pub(super) conflicts: Conflicts,
    /// The logarithm of the row's price over the item's.
    pub(super) price_ratio: Option<f32>,
    /// Another candidate that fits the row as well and differs in something that the row does not say.
    pub(super) open_sibling: Option<ItemNo>,
    pub(super) facts: Facts,
    pub evidence: Evidence,
    pub logit: f32,
    pub probability: f32,
}

/// What the judge needs to know of a pair, whatever the ranker makes of it.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Facts {
    pub has_same_words: bool,
    /// The share of each side's words that the other has, by their weight.
    pub coverage: [f32; 2],
    /// Both have one model code, whole.
    pub shares_code: bool,
    /// No other candidate has that code.
    pub has_own_code: bool,
    /// Both have a column for the part number, with the same code in it.
    pub shares_part_number: bool,
    /// Both have barcodes, and share none.
    pub has_other_barcode: bool,
    /// One title is the other word for word, with something added.
    pub is_extension: bool,
}

impl Pair {
    pub(super) fn missing(&self, side: usize) -> Positions {
        self.alignment.sides[side].missing
    }

    /// The differences that the titles state.
    pub(super) fn stated_conflicts(&self) -> impl Iterator<Item = Conflict> {
        self.conflicts.iter().copied().filter(|conflict| !conflict.is_tentative())
    }
}

/// Weighs tokens by their rarity, on a scale that means the same for 30 items and for a million.
pub(super) struct Weights<'a> {
    pub index: &'a Index,
    pub vocabulary: &'a Vocabulary,
    pub loans: &'a Loans<'a>,
    by_commonness: [f32; 256],
}

impl<'a> Weights<'a> {
    pub fn new(index: &'a Index, vocabulary: &'a Vocabulary, loans: &'a Loans) -> Weights<'a> {
        let log_items = (index.len() as f32 + PADDING).log2();
        let weight = |commonness: usize| {
            let usage = Usage { commonness: commonness as u8, telling: 0 };
            (1.0 - (usage.log_items() - 1.0).max(0.0) / log_items).max(0.05)
        };
        Weights { index, vocabulary, loans, by_commonness: std::array::from_fn(weight) }
    }

    pub fn weight(&self, token: Token) -> f32 {
        self.by_commonness[usize::from(token.usage.commonness)]
    }

    pub fn sum(&self, tokens: &[Token], of: Positions) -> f32 {
        of.map(|at| self.weight(tokens[at])).sum()
    }

    /// A shop's own name in the brand column of every item says nothing about any of them.
    fn is_everywhere(&self, token: Token) -> bool {
        token.usage.log_items() >= (self.index.len() as f32 * SHOP_NAME_SHARE).log2().max(SHOP_NAME_LOG_ITEMS)
    }

    pub fn pair(&self, row: TitleRef, price: f32, item: ItemNo) -> Pair {
        let mut comparison = Comparison::of(row, self.index.title(item));
        let title = comparison.titles[ITEM];
        let is_shop_name = |at: u8| {
            title.tokens[usize::from(at)].has(Token::APPENDED) && self.is_everywhere(title.tokens[usize::from(at)])
        };
        comparison
            .conflicts
            .retain(|conflict| conflict.kind != ConflictKind::Brand || !conflict.at[ITEM].is_some_and(is_shop_name));
        let has_same_words = comparison.has_same_words();
        let (alignment, conflicts) = comparison.parts_mut();
        self.loans.explain(row, item, alignment, conflicts);
        let item_price = self.index.price(item);
        let price_ratio = (price > 0.0 && item_price > 0.0).then(|| (price / item_price).ln());
        let mut evidence = Sums([0.0; Evidence::FIRST]);
        let coverage = [ROW, ITEM].map(|side| {
            weigh_codes(&comparison, side, &mut evidence);
            self.weigh_side(&comparison, side, &mut evidence)
        });
        self.weigh_shared(&comparison, &mut evidence);
        weigh_conflicts(&comparison, &mut evidence);
        evidence[OfPair::PriceGap] = price_ratio.map_or(0.0, |ratio| saturate(ratio.abs(), 0.5));
        let facts = Facts {
            has_same_words,
            coverage,
            shares_code: comparison.shares_a_model_code(),
            has_own_code: false,
            has_other_barcode: false,
            shares_part_number: comparison.shares_a_part_number(),
            is_extension: comparison.is_extension(),
        };
        let (alignment, conflicts) = (comparison.alignment, comparison.conflicts);
        Pair {
            item,
            alignment,
            conflicts,
            price_ratio,
            open_sibling: None,
            facts,
            evidence: Evidence::of(&evidence),
            logit: 0.0,
            probability: 0.0,
        }
    }

    /// Returns the side's coverage.
    fn weigh_side(&self, comparison: &Comparison, side: usize, evidence: &mut Sums) -> f32 {
        use OfSide::*;
        const SUMMED: [OfSide; 9] = [
            MissingWeight,
            MissingTelling,
            MissingWords,
            MissingNumbers,
            MissingQuantities,
            MissingPack,
            MissingAttributes,
            MissingCodeLetters,
            MissingCodeNumbers,
        ];
        let (tokens, matches) = (comparison.titles[side].tokens, comparison.side(side));
        let opening_share = |at: usize| 16.0 / (16 + at * at) as f32;
        let (mut found, mut opening_found, mut opening_missing) = (f32::EPSILON, f32::EPSILON, 0.0);
        for at in matches.found() {
            found += self.weight(tokens[at]);
            opening_found += self.weight(tokens[at]) * opening_share(at);
        }
        let has_rival_code = || comparison.titles[1 - side].tokens.iter().any(|token| token.has(Token::MPN));
        for at in matches.missing {
            let (token, weight) = (tokens[at], self.weight(tokens[at]));
            // A column that the other file does not have is not missing from it.
            if token.has(Token::APPENDED) && !(token.has(Token::MPN) && has_rival_code()) {
                continue;
            }
            let class = match token.kind() {
                kind if token.has(Token::CODE) && kind.is_numeric() => MissingCodeNumbers,
                _ if token.has(Token::CODE) => MissingCodeLetters,
                Kind::Number => MissingNumbers,
                Kind::Pack => MissingPack,
                kind if kind.is_quantity() => MissingQuantities,
                kind if kind.is_attribute() => MissingAttributes,
                _ => MissingWords,
            };
            opening_missing += weight * opening_share(at);
            evidence[(side, class)] += weight;
            evidence[(side, MissingWeight)] += weight;
            evidence[(side, MissingTelling)] += f32::from(token.usage.telling) / 255.0;
            raise(&mut evidence[(side, RarestMissing)], weight);
        }
        evidence[(side, Coverage)] = found / (found + evidence[(side, MissingWeight)]);
        evidence[(side, OpeningCoverage)] = opening_found / (opening_found + opening_missing);
        SUMMED.into_iter().for_each(|feature| evidence[(side, feature)] = saturate(evidence[(side, feature)], 1.5));
        evidence[(side, Coverage)]
    }

    fn weigh_shared(&self, comparison: &Comparison, evidence: &mut Sums) {
        use OfPair::*;
        let mut rarest = None::<Token>;
        for token in comparison.side(ITEM).found().map(|at| comparison.token(ITEM, at)) {
            let (weight, kind) = (self.weight(token), token.kind());
            evidence[FoundWeight] += weight;
            if rarest.is_none_or(|rarest| token.usage.commonness < rarest.usage.commonness) {
                rarest = Some(token);
            }
            if kind == Kind::Number {
                evidence[FoundNumbers] += weight;
                raise(&mut evidence[LongestFoundNumber], token.len() as f32);
            }
            evidence[FoundQuantities] += f32::from(kind.is_quantity());
            evidence[FoundAttributes] += f32::from(kind.is_attribute());
        }
        for (feature, half) in [
            (FoundWeight, 4.0),
            (FoundNumbers, 1.0),
            (LongestFoundNumber, 4.0),
            (FoundQuantities, 1.0),
            (FoundAttributes, 1.0),
        ] {
            evidence[feature] = saturate(evidence[feature], half);
        }
        if let Some(rarest) = rarest {
            evidence[RarestFound] = self.weight(rarest);
            evidence[Uniqueness] = 1.0 / rarest.usage.log_items().max(1.0);
        }
    }
}

fn weigh_codes(comparison: &Comparison, side: usize, evidence: &mut Sums) {
    for code in &comparison.codes[side] {
        let feature = match code.outcome {
            CodeMatch::Found => OfSide::CodeFound,
            CodeMatch::Longer => OfSide::CodeLonger,
            CodeMatch::OtherLetters => OfSide::CodeOtherLetters,
            CodeMatch::OtherNumber => OfSide::CodeOtherNumber,
            CodeMatch::Absent
                if { code.tokens }.all(|at| comparison.token(side, at).has(Token::APPENDED))
                    && comparison.codes[1 - side].is_empty() =>
            {
                continue;
            }
            CodeMatch::Absent => OfSide::CodeAbsent,
        };
        let size = (code.length as f32 / 8.0).min(1.0);
        raise(&mut evidence[(side, feature)], size);
        raise(&mut evidence[(side, OfSide::CodeOverlap)], size * code.overlap);
    }
}

fn weigh_conflicts(comparison: &Comparison, evidence: &mut Sums) {
    for conflict in &comparison.conflicts {
        let side = usize::from(conflict.at[ROW].is_none());
        let is_sole = || {
            let kind = conflict.at[ROW].map(|at| comparison.token(ROW, at.into()).kind());
            comparison.side(ROW).exact.all(|at| Some(comparison.token(ROW, at).kind()) != kind)
        };
        let value = match conflict.kind {
            ConflictKind::Quantity if is_sole() => &mut evidence[OfPair::SoleQuantityConflict],
            ConflictKind::Attribute if is_sole() => &mut evidence[OfPair::SoleAttributeConflict],
            ConflictKind::Spelling => &mut evidence[OfPair::Spelling],
            ConflictKind::WordOrder => &mut evidence[OfPair::WordOrder],
            ConflictKind::Extra => &mut evidence[(side, OfSide::Extra)],
            ConflictKind::Condition => &mut evidence[(side, OfSide::Condition)],
            ConflictKind::Quantity | ConflictKind::Dimensions => &mut evidence[OfPair::QuantityConflict],
            ConflictKind::Attribute => &mut evidence[OfPair::AttributeConflict],
            ConflictKind::Number => &mut evidence[OfPair::NumberConflict],
            ConflictKind::Pack => &mut evidence[OfPair::PackConflict],
            ConflictKind::Negation | ConflictKind::Order | ConflictKind::Accessory => {
                &mut evidence[OfPair::SenseConflict]
            }
            ConflictKind::Brand => &mut evidence[OfPair::BrandConflict],
            ConflictKind::PartNumber => {
                evidence[(ROW, OfSide::CodeOtherNumber)] = 1.0;
                &mut evidence[(ITEM, OfSide::CodeOtherNumber)]
            }
            ConflictKind::OtherWord => &mut evidence[OfPair::OtherWord],
            ConflictKind::Edition => &mut evidence[(side, OfSide::Edition)],
            ConflictKind::Qualifier => &mut evidence[(side, OfSide::Qualifier)],
            ConflictKind::ModelSuffix => &mut evidence[(side, OfSide::ModelSuffix)],
            ConflictKind::ModelNumber
            | ConflictKind::ModelLetters
            | ConflictKind::Unread
            | ConflictKind::TellingWord => continue,
        };
        *value = 1.0;
    }
}
