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

    pub const BLANK: WordEvidence =
        WordEvidence { side: 0, position: 0, is_missing: false, values: [0; WordEvidence::LEN] };

    /// Sets what the title and its alignment show. The feed adds the rest.
    #[inline(always)]
    pub(super) fn describe(&mut self, side: usize, at: usize, token: Token, matches: Matches) {
        use OfWord::*;
        let kind = token.kind();
        (self.side, self.position, self.is_missing) = (side as u8, at as u8, matches.missing.has(at));
        self.values[Telling as usize] = token.usage.telling;
        self.values[Earliness as usize] = (3 * 255 / (3 + at as u32)) as u8;
        self.values[Length as usize] = (token.len().min(10) * 255 / 10) as u8;
        self.mark(Constant, true);
        self.mark(IsNumber, kind == Kind::Number);
        self.mark(IsAmount, kind.is_amount() || kind == Kind::Capacity);
        self.mark(IsQuantity, kind.is_quantity());
        self.mark(IsAttribute, kind.is_attribute());
        self.mark(IsListed, !kind.is_numeric() && !kind.is_attribute() && kind != Kind::Word);
        self.mark(IsCode, token.has(Token::CODE));
        self.mark(IsColumn, token.has(Token::APPENDED));
        self.mark(IsBrand, token.has(Token::BRAND));
        self.mark(IsUnknown, token.usage.commonness == 0);
        self.mark(FollowsFound, matches.found().has(at.wrapping_sub(1)));
        self.mark(PrecedesFound, matches.found().has(at + 1));
    }

    pub(super) fn mark(&mut self, feature: OfWord, is_so: bool) {
        self.values[feature as usize] = if is_so { u8::MAX } else { 0 };
    }

    pub fn group(&self) -> usize {
        usize::from(self.side & 1) * 2 + usize::from(self.is_missing)
    }

    pub(super) fn set(&mut self, feature: OfWord, value: f32) {
        self.values[feature as usize] = (value * 255.0) as u8;
    }
}

/// Numbers from -1 to 1, a byte each, so that a whole feed's pairs take little memory.
#[derive(Clone, Debug)]
pub(crate) struct Evidence(pub [i8; Evidence::ROOM]);

/// The evidence of the first pass while it is summed up.
pub(super) struct Sums(pub [f32; Evidence::FIRST]);

impl Evidence {
    const SIDES: usize = 2 * OfSide::COUNT;
    /// How many numbers the first pass has.
    pub const FIRST: usize = Evidence::SIDES + OfPair::COUNT;
    pub const ALL: usize = Evidence::FIRST + OfFeed::COUNT;
    /// The bytes are read eight at a time.
    const ROOM: usize = Evidence::ALL.next_multiple_of(8);
    /// The byte that stands for one.
    pub const ONE: f32 = 127.0;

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

    pub(super) fn of(sums: &Sums) -> Evidence {
        let mut evidence = Evidence([0; Evidence::ROOM]);
        evidence.0.iter_mut().zip(&sums.0).for_each(|(byte, sum)| *byte = Evidence::byte(*sum));
        evidence
    }

    pub(super) fn get(&self, feature: impl Feature) -> f32 {
        f32::from(self.0[feature.place()]) * (1.0 / Evidence::ONE)
    }

    pub(super) fn set(&mut self, feature: impl Feature, value: f32) {
        self.0[feature.place()] = Evidence::byte(value);
    }

    fn byte(value: f32) -> i8 {
        // Adding this leaves the rounded number in the lowest bits. Unlike `round`, it needs no call on plain x86-64.
        const ROUNDER: f32 = 1.5 * (1 << 23) as f32;
        (value.clamp(-1.0, 1.0) * Evidence::ONE + ROUNDER).to_bits() as i8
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

impl<F: Feature> std::ops::Index<F> for Sums {
    type Output = f32;

    fn index(&self, feature: F) -> &f32 {
        &self.0[feature.place()]
    }
}

impl<F: Feature> std::ops::IndexMut<F> for Sums {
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
