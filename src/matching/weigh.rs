//! The first pass at a row: evidence about each candidate by itself.

use super::evidence::{Evidence, OfPair, OfSide, raise, saturate};
use crate::{
    identity::{Alignment, CodeMatch, Comparison, ConflictKind, Conflicts, ITEM, Positions, ROW},
    index::{Index, ItemNo, Vocabulary},
    product::{
        lexicon::Kind,
        title::{TitleRef, Token},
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
    pub(super) has_same_words: bool,
    pub evidence: Evidence,
    pub logit: f32,
    pub probability: f32,
}

/// Weighs tokens by their rarity, on a scale that means the same for 30 items and for a million.
pub(super) struct Weights<'a> {
    pub index: &'a Index,
    pub vocabulary: &'a Vocabulary,
    log_items: f32,
    /// The weight in the feed of a word that so many rows have.
    feed_weights: Vec<f32>,
}

/// Keeps weights sane where a file is tiny.
const PADDING: f32 = 30.0;

impl<'a> Weights<'a> {
    pub fn new(index: &'a Index, vocabulary: &'a Vocabulary) -> Weights<'a> {
        let log_rows = (vocabulary.rows() as f32 + PADDING).log2();
        let feed_weights = (0..=vocabulary.rows()).map(|rows| 1.0 - (rows as f32).max(1.0).log2() / log_rows).collect();
        Weights { index, vocabulary, log_items: (index.len() as f32 + PADDING).log2(), feed_weights }
    }

    pub fn weight(&self, token: Token) -> f32 {
        (1.0 - (token.usage.log_items() - 1.0).max(0.0) / self.log_items).max(0.05)
    }

    pub fn sum(&self, title: TitleRef, tokens: Positions) -> f32 {
        tokens.map(|at| self.weight(title.tokens[at])).sum()
    }

    /// A shop's own name in the brand column of every item says nothing about any of them.
    fn is_everywhere(&self, token: Token) -> bool {
        token.usage.log_items() >= (self.index.len() as f32 * 0.7).log2().max(2.5)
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
        let item_price = self.index.price(item);
        let price_ratio = (price > 0.0 && item_price > 0.0).then(|| (price / item_price).ln());
        let mut evidence = Evidence::NONE;
        for side in [ROW, ITEM] {
            self.weigh_side(&comparison, side, &mut evidence);
            weigh_codes(&comparison, side, &mut evidence);
        }
        self.weigh_shared(&comparison, &mut evidence);
        weigh_conflicts(&comparison.conflicts, &mut evidence);
        if let Some(ratio) = price_ratio {
            evidence[OfPair::PriceKnown] = 1.0;

            evidence[OfPair::PriceGap] = saturate(ratio.abs(), 0.5);
        }
        let has_same_words = comparison.has_same_words();
        let (alignment, conflicts) = (comparison.alignment, comparison.conflicts);
        Pair {
            item,
            alignment,
            conflicts,
            price_ratio,
            open_sibling: None,
            has_same_words,
            evidence,
            logit: 0.0,
            probability: 0.0,
        }
    }

    fn weigh_side(&self, comparison: &Comparison, side: usize, evidence: &mut Evidence) {
        use OfSide::*;
        let (tokens, matches) = (comparison.titles[side].tokens, comparison.side(side));
        let (mut total, mut opening_total, mut opening_missing) = (f32::EPSILON, f32::EPSILON, 0.0);
        let mut sums = [0.0; <OfSide as strum::EnumCount>::COUNT];
        let found = matches.found();
        let has_rival_code = comparison.titles[1 - side].tokens.iter().any(|token| token.has(Token::MPN));
        for at in found.or(matches.missing) {
            let (token, weight) = (tokens[at], self.weight(tokens[at]));
            // A column that the other file does not have is not missing from it.
            if token.has(Token::APPENDED) && !found.has(at) && !(token.has(Token::MPN) && has_rival_code) {
                sums[MissingColumns as usize] += weight;
                continue;
            }
            let opening_weight = weight * 4.0 / (4.0 + (at * at) as f32 / 4.0);
            (total, opening_total) = (total + weight, opening_total + opening_weight);
            if found.has(at) {
                sums[NearShare as usize] += if matches.exact.has(at) { 0.0 } else { weight };
                continue;
            }
            opening_missing += opening_weight;
            let rows = self.vocabulary.rows_with(token.id);
            let rare_weight = weight.min(self.feed_weights[rows as usize]);
            let is_known = if side == ROW { token.usage.commonness > 0 } else { rows > 0 };
            let kind = token.kind();
            let class = match kind {
                _ if token.has(Token::CODE) => {
                    if kind.is_numeric() {
                        MissingCodeNumbers
                    } else {
                        MissingCodeLetters
                    }
                }
                Kind::Number => MissingNumbers,
                _ if kind.is_quantity() => MissingQuantities,
                _ if kind.is_attribute() => MissingAttributes,
                _ => MissingWords,
            };
            let is_inside = found.has(at.wrapping_sub(1)) && found.has(at + 1);
            let shares = [
                (class, rare_weight),
                (MissingWeight, weight),
                (MissingRareWeight, rare_weight),
                (MissingTelling, f32::from(token.usage.telling) / 255.0),
            ];
            shares.into_iter().for_each(|(feature, amount)| sums[feature as usize] += amount);
            sums[MissingKnownWeight as usize] += if is_known { rare_weight } else { 0.0 };
            sums[MissingInside as usize] += if is_inside { rare_weight } else { 0.0 };
            raise(&mut evidence[(side, RarestMissing)], rare_weight);
            if kind == Kind::Number {
                raise(&mut evidence[(side, LongestMissingNumber)], saturate(token.len() as f32, 4.0));
            }
        }
        let summed = [
            MissingWeight,
            MissingRareWeight,
            MissingKnownWeight,
            MissingTelling,
            MissingInside,
            MissingWords,
            MissingNumbers,
            MissingQuantities,
            MissingAttributes,
            MissingCodeLetters,
            MissingCodeNumbers,
            MissingColumns,
        ];
        summed.into_iter().for_each(|feature| evidence[(side, feature)] = saturate(sums[feature as usize], 1.5));

        evidence[(side, Coverage)] = 1.0 - sums[MissingWeight as usize] / total;
        evidence[(side, NearShare)] = sums[NearShare as usize] / total;
        evidence[(side, OpeningCoverage)] = 1.0 - opening_missing / opening_total;
        evidence[(side, FirstWordMissing)] = f32::from(matches.missing.has(0));
        evidence[(side, NothingMissing)] = f32::from(matches.missing.is_empty());
    }

    fn weigh_shared(&self, comparison: &Comparison, evidence: &mut Evidence) {
        use OfPair::*;
        let found = comparison.side(ITEM).found();
        for token in found.map(|at| comparison.token(ITEM, at)) {
            let (weight, kind) = (self.weight(token), token.kind());
            evidence[FoundWeight] += weight;
            raise(&mut evidence[RarestFound], weight);
            raise(&mut evidence[Uniqueness], 1.0 / token.usage.log_items().max(1.0));
            if kind == Kind::Number {
                evidence[FoundNumbers] += weight;
                raise(&mut evidence[LongestFoundNumber], saturate(token.len() as f32, 4.0));
            }
            evidence[FoundQuantities] += f32::from(kind.is_quantity());
            evidence[FoundAttributes] += f32::from(kind.is_attribute());
        }
        for (feature, half) in [(FoundWeight, 4.0), (FoundNumbers, 1.0), (FoundQuantities, 1.0), (FoundAttributes, 1.0)]
        {
            evidence[feature] = saturate(evidence[feature], half);
        }
        for (ours, theirs) in comparison.swaps() {
            let (ours, theirs) = (comparison.token(ROW, ours), comparison.token(ITEM, theirs));
            let weight = self.weight(ours).min(self.weight(theirs));
            raise(&mut evidence[SwapWeight], weight);
            raise(
                &mut evidence[KnownSwapWeight],
                weight
                    * 0.5
                    * (f32::from(ours.usage.commonness > 0) + f32::from(self.vocabulary.rows_with(theirs.id) > 0)),
            );
            raise(
                &mut evidence[TellingSwap],
                (f32::from(ours.usage.telling) + f32::from(theirs.usage.telling)) / 510.0,
            );
        }
        evidence[KeptOrder] =
            f32::from(comparison.alignment.kept_neighbours) / (comparison.side(ROW).exact.size() as f32).max(1.0);
        for (feature, flag) in [(SameBrand, Token::BRAND), (SamePartNumber, Token::MPN)] {
            let agrees = |side: usize| {
                let flagged = Positions::of(comparison.titles[side].tokens, |token| token.has(flag));
                !flagged.is_empty() && flagged.and(comparison.side(side).missing).is_empty()
            };
            evidence[feature] = f32::from(agrees(ROW) || agrees(ITEM));
        }
    }
}

fn weigh_codes(comparison: &Comparison, side: usize, evidence: &mut Evidence) {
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

fn weigh_conflicts(conflicts: &Conflicts, evidence: &mut Evidence) {
    for conflict in conflicts {
        let side = usize::from(conflict.at[ROW].is_none());
        let value = match conflict.kind {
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
            ConflictKind::Edition | ConflictKind::Condition => &mut evidence[(side, OfSide::Edition)],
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
