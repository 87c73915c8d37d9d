//! The tuned numbers of retrieval, chosen by recall on the labelled sets and by time on the speed workloads.

/// The search for near copies.
pub(super) mod quick {
    pub const MOST_HITS: usize = 11;
    /// No item is kept below this share of a perfect best one's score.
    pub const FAR_BEHIND: f32 = 0.5;
    /// Postings that are read even when the answer looks settled: they cost little and bring the near misses.
    pub const FREE_POSTINGS: usize = 30;
    /// Past this many postings, a row is searched on only for an item that could be its match.
    pub const BUDGET: usize = 3500;
    /// The least score of such an item.
    pub const MATCH_SCORE: f32 = 0.8;
    /// Titles name the product first and describe it after, so each word counts this much less than the one before.
    pub const LATE_WORD_DISCOUNT: f32 = 0.02;
}

/// The search for rows that are worded unlike the catalog.
pub(super) mod thorough {
    /// The first twelve hold the right item of 94.6% of the rows, and twenty that of 95.9%.
    pub const MOST_HITS: usize = 20;
    /// What is left of a word's weight for another word that it may stand for.
    pub const READING_SHARE: f32 = 0.6;
    /// A row of common words may read so many times its budget, until this share of its weight is read.
    pub const OVERDRAFT: usize = 6;
    pub const WEIGHT_READ: f32 = 0.4;
    /// An item below this share of the highest sum is not tested for the unread terms.
    pub const LEAST_SHARE: f32 = 0.3;
    /// Added to an item's length factor, so that its length counts for less than in BM25.
    pub const LENGTH_DAMPING: f32 = 2.0;
}

/// The weights of a word's other terms, as shares of its own.
pub(super) mod terms {
    pub const START_SHARE: f32 = 0.65;
    pub const END_SHARE: f32 = 0.3;
    /// The parts of a join count already.
    pub const JOIN_SHARE: f32 = 0.35;
}
