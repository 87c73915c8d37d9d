//! The numbers by which the ranker judges a candidate. None of them holds a word of any language.

use strum::{EnumCount, VariantNames};

/// Evidence about one title's tokens. Each exists for the row and for the item.
#[derive(Clone, Copy, Debug, EnumCount, VariantNames)]
#[strum(serialize_all = "snake_case")]
pub(super) enum OfSide {
    Coverage,
    NearShare,
    OpeningCoverage,
    FirstWordMissing,
    NothingMissing,
    MissingWeight,
    /// Weighted by rarity in the feed as well as in the catalog.
    MissingRareWeight,
    /// Of words that the other file uses elsewhere.
    MissingKnownWeight,
    RarestMissing,
    MissingTelling,
    /// Of words that stand between words that were found.
    MissingInside,
    MissingWords,
    MissingNumbers,
    MissingQuantities,
    MissingAttributes,
    MissingCodeLetters,
    MissingCodeNumbers,
    MissingColumns,
    LongestMissingNumber,
    CodeFound,
    CodeLonger,
    CodeOtherLetters,
    CodeOtherNumber,
    CodeAbsent,
    CodeOverlap,
    Qualifier,
    ModelSuffix,
    Edition,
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
    KeptOrder,
    SameBrand,
    SamePartNumber,
    PriceKnown,
    PriceGap,
    QuantityConflict,
    AttributeConflict,
    NumberConflict,
    PackConflict,
    SenseConflict,
    BrandConflict,

    OtherWord,
    /// The weight of a missing word of each side that stand in the same place.
    SwapWeight,
    /// The same where each file uses the other's word elsewhere, so that it is no synonym.
    KnownSwapWeight,
    TellingSwap,
    RetrievalShare,
    RetrievalLead,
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
    /// The weight of missing tokens, less what this supplier habitually adds, drops or swaps.
    RowSurprise,
    ItemSurprise,
    RowWorstSurprise,
    ItemWorstSurprise,
    RowUnexplainedShare,
    ItemUnexplainedShare,
    RowCoverageVsUsual,
    ItemCoverageVsUsual,
    UnexplainedConflict,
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

    /// How the first pass went for the feed as a whole.
    FeedSize,
    UsualProbability,
    UsualMargin,
    UsualRunnerUp,

    LogitVsUsual,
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
    pub const GROUPS: &[(&str, &[&str])] =
        &[("row_", OfSide::VARIANTS), ("item_", OfSide::VARIANTS), ("", OfPair::VARIANTS), ("", OfFeed::VARIANTS)];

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
