//! The numbers by which the ranker judges a candidate. None of them holds a word of any language.

use crate::{
    identity::Matches,
    product::{lexicon::Kind, title::Token},
};
use strum::{EnumCount, VariantNames};

/// Evidence about one title's tokens. Each exists for the row and for the item.
#[derive(Clone, Copy, Debug, EnumCount, VariantNames)]
#[strum(serialize_all = "snake_case")]
pub(super) enum OfSide {
    Coverage,
    OpeningCoverage,
    MissingWeight,
    RarestMissing,
    MissingTelling,
    MissingWords,
    MissingNumbers,
    MissingQuantities,
    MissingPack,
    MissingAttributes,
    MissingCodeLetters,
    MissingCodeNumbers,
    CodeFound,
    CodeLonger,
    CodeOtherLetters,
    CodeOtherNumber,
    CodeAbsent,
    CodeOverlap,
    Qualifier,
    ModelSuffix,
    Edition,
    Condition,
    Extra,
}

/// Evidence about a row and one candidate, and how it stands among the row's other candidates.
#[derive(Clone, Copy, Debug, EnumCount, VariantNames)]
#[strum(serialize_all = "snake_case")]
pub(super) enum OfPair {
    FoundWeight,
    RarestFound,
    /// How few items have the rarest shared token.
    Uniqueness,
    LongestFoundNumber,
    FoundNumbers,
    FoundQuantities,
    FoundAttributes,
    PriceGap,
    QuantityConflict,
    /// The titles agree in no value of the kind that conflicts.
    SoleQuantityConflict,
    AttributeConflict,
    SoleAttributeConflict,
    NumberConflict,
    PackConflict,
    SenseConflict,
    BrandConflict,
    Spelling,
    WordOrder,
    OtherWord,
    FoundWeightLead,
    ConflictLead,
    RowCoverageLead,
    ItemCoverageLead,
    /// The weight of row tokens that only this candidate has.
    FoundOnlyHere,
    /// The weight of row tokens that this candidate lacks and another has.
    FoundOnlyElsewhere,
    /// The weight of the item's unmatched tokens that its closest rival lacks too.
    OwnMissingWeight,
    /// The weight of the item's matched tokens that its closest rival lacks.
    OwnFoundWeight,
    /// A code that no other candidate has.
    OwnCode,
    RivalLikeness,
    HasOpenSibling,
    CloseRivals,
}

/// Evidence that needs a first pass at the whole feed.
#[derive(Clone, Copy, Debug, EnumCount, VariantNames)]
#[strum(serialize_all = "snake_case")]
pub(super) enum OfFeed {
    FirstProbability,
    FirstLead,
    RowCoverageVsUsual,
    ItemCoverageVsUsual,
    UnexplainedConflict,
    /// How seldom this supplier's matches have the rarest of the pair's kinds of conflict.
    ConflictSurprise,
    UsualPriceKnown,
    PriceGapVsUsual,
    PriceDeviations,
    PriceFitLead,
    /// The best probability that another row has for this item.
    RivalRow,
    RivalRowLead,
    /// The same, scaled by how seldom this feed lists an item twice.
    RivalRowWhereSingle,
    UnclaimedWhereSingle,
    RivalRowCoverageLead,
    RivalRowLogitLead,
    /// What the most similar rows of the feed are matched to: this item, or another.
    NeighboursFor,
    NeighboursAgainst,
    NearestNeighbourFor,
    NearestNeighbour,
    /// A feed's runners-up show how the best candidate of a new row scores. These set the pair beside them.
    AboveRunnersUp,
    BestAmongHigher,
    BestAmongEqual,
    /// How far the feed's best candidates stand above its runners-up, which shows how much of it the catalog holds.
    HeldShare,
    RowsPerItem,
}

/// Evidence about one word of a pair, from which the second pass learns how much the word matters.
#[derive(Clone, Copy, Debug, EnumCount, VariantNames)]
#[strum(serialize_all = "snake_case")]
pub(super) enum OfWord {
    Constant,
    Rarity,
    /// The chance that one of this supplier's matches lacks it, and the same as a logarithm.
    ChanceMissing,
    Surprise,
    Telling,
    Earliness,
    Length,
    IsNumber,
    IsAmount,
    IsQuantity,
    IsAttribute,
    /// The lexicon knows it for an edition, an accessory or the like.
    IsListed,
    IsCode,
    IsColumn,
    IsBrand,
    IsUnknown,
    FollowsFound,
    PrecedesFound,
    /// Found with another spelling, or swapped for a word that this supplier swaps it for.
    IsInexact,
    /// The share of the other rows with this word that are matched to this item, and to another.
    RowsFor,
    RowsAgainst,
    /// The probability of the item's best other row, if that has the word.
    RivalHas,
}

/// One word of the row or of the item.
#[derive(Clone, Copy, Debug)]
pub(crate) struct WordEvidence {
    pub side: u8,
    pub position: u8,
    pub is_missing: bool,
    /// From 0 to 1, in 255 steps.
    pub values: [u8; WordEvidence::LEN],
}

impl WordEvidence {
    pub const LEN: usize = OfWord::COUNT;
    /// Each side's words are found or missing.
    pub const GROUPS: usize = 4;

    /// What the title and its alignment show. The feed adds the rest.
    pub(super) fn of(side: usize, at: usize, token: Token, matches: Matches) -> WordEvidence {
        use OfWord::*;
        let (kind, is_missing) = (token.kind(), matches.missing.has(at));
        let mut word =
            WordEvidence { side: side as u8, position: at as u8, is_missing, values: [0; WordEvidence::LEN] };
        word.values[Telling as usize] = token.usage.telling;
        word.set(Earliness, 3.0 / (3 + at) as f32);
        word.set(Length, token.len() as f32 / 10.0);
        let marks = [
            (Constant, true),
            (IsNumber, kind == Kind::Number),
            (IsAmount, kind.is_amount() || kind == Kind::Capacity),
            (IsQuantity, kind.is_quantity()),
            (IsAttribute, kind.is_attribute()),
            (IsListed, !kind.is_numeric() && !kind.is_attribute() && kind != Kind::Word),
            (IsCode, token.has(Token::CODE)),
            (IsColumn, token.has(Token::APPENDED)),
            (IsBrand, token.has(Token::BRAND)),
            (IsUnknown, token.usage.commonness == 0),
            (FollowsFound, matches.found().has(at.wrapping_sub(1))),
            (PrecedesFound, matches.found().has(at + 1)),
        ];
        marks.into_iter().for_each(|(feature, is_so)| word.values[feature as usize] = u8::MAX * u8::from(is_so));
        word
    }

    pub fn group(&self) -> usize {
        usize::from(self.side & 1) * 2 + usize::from(self.is_missing)
    }

    pub(super) fn set(&mut self, feature: OfWord, value: impl Into<f32>) {
        self.values[feature as usize] = (value.into() * 255.0) as u8;
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Evidence(pub [f32; Evidence::ALL]);

impl Evidence {
    const SIDES: usize = 2 * OfSide::COUNT;
    /// How many numbers the first pass has.
    pub const FIRST: usize = Evidence::SIDES + OfPair::COUNT;
    pub const ALL: usize = Evidence::FIRST + OfFeed::COUNT;
    pub const NONE: Evidence = Evidence([0.0; Evidence::ALL]);

    /// The names of the evidence, in its order, as runs with a prefix.
    pub const GROUPS: &[(&str, &[&str])] = &[
        ("row_", OfSide::VARIANTS),
        ("item_", OfSide::VARIANTS),
        ("", OfPair::VARIANTS),
        ("", OfFeed::VARIANTS),
        ("word_", OfWord::VARIANTS),
    ];

    pub fn names() -> Vec<String> {
        Evidence::GROUPS
            .iter()
            .flat_map(|(prefix, names)| names.iter().map(move |name| format!("{prefix}{name}")))
            .collect()
    }
}

/// Something that has a place in the evidence.
pub(super) trait Feature {
    fn place(self) -> usize;
}

impl Feature for (usize, OfSide) {
    fn place(self) -> usize {
        self.0 * OfSide::COUNT + self.1 as usize
    }
}

impl Feature for OfPair {
    fn place(self) -> usize {
        Evidence::SIDES + self as usize
    }
}

impl Feature for OfFeed {
    fn place(self) -> usize {
        Evidence::FIRST + self as usize
    }
}

impl<F: Feature> std::ops::Index<F> for Evidence {
    type Output = f32;

    fn index(&self, feature: F) -> &f32 {
        &self.0[feature.place()]
    }
}

impl<F: Feature> std::ops::IndexMut<F> for Evidence {
    fn index_mut(&mut self, feature: F) -> &mut f32 {
        &mut self.0[feature.place()]
    }
}

/// Maps any amount into 0..1, so that no title is far outside what the ranker has seen. `half` gives one half.
pub(super) fn saturate(amount: f32, half: f32) -> f32 {
    amount / (amount.abs() + half)
}

pub(super) fn raise(value: &mut f32, to: f32) {
    *value = value.max(to);
}
