//! The tuned numbers of matching, stage by stage. Unless a line says otherwise, each was chosen on the labelled sets
//! with every set left out of its own training, and checked on the speed workloads.

/// Which items are compared with a row.
pub(super) mod candidates {
    /// A SKU counts where the name has this share of the words of one title, and this share of the other's.
    pub const SKU_COVERAGE: [f32; 2] = [0.7, 0.4];
    /// A brand on this share of the items, and on more than a handful (as a binary logarithm), is the shop's own name.
    pub const SHOP_NAME_SHARE: f32 = 0.7;
    pub const SHOP_NAME_LOG_ITEMS: f32 = 2.5;
    pub const MOST_COMPARED: usize = 8;
    /// Retrieval goes on while an item not yet seen could reach this share of the best score.
    pub const SEARCH_SHARE: f32 = 0.85;
    /// The same for an item's duplicates, where the best score is the item's own.
    pub const DUPLICATE_SHARE: f32 = 0.72;
    /// A hit is compared from this share of the best score: the first where that is zero, the second where it is one.
    pub const COMPARED_SHARE: [f32; 2] = [0.3, 0.8];
    /// A hit with no stated difference and this share of both titles is a near copy.
    pub const NEAR_COPY_COVERAGE: f32 = 0.75;
    /// Beside a near copy, a hit is compared from this share of its score.
    pub const NEAR_COPY_SHARE: f32 = 0.88;
    /// Below these log-odds of the best candidate, hits that were not compared are listed too.
    pub const SURE_LOGIT: f32 = 5.0;
    /// Candidates less likely than this get no second pass.
    pub const UNLIKELY: f32 = 0.01;

    /// A row is searched again if its best candidate is less likely than this, and either the supplier's matches
    /// or that candidate share less of their words than the following.
    pub const SETTLED: f32 = 0.97;
    pub const COPIED_COVERAGE: f32 = 0.85;
    pub const POOR_COVERAGE: f32 = 0.4;
    /// The postings that this search reads for a row: as a rule, and where the supplier copies titles.
    pub const THOROUGH_BUDGET: [usize; 2] = [20_000, 2000];
    /// How many candidates are then kept, and how far below the best their log-odds may be.
    pub const MOST_KEPT: usize = 8;
    pub const KEPT_WITHIN: f32 = 6.0;
}

/// What the rows of a list show about their supplier.
pub(super) mod habits {
    /// A certain match counts this much. Counts are whole numbers, so that the order of rows is no matter.
    pub const FULL_WEIGHT: u32 = 16;
    /// A row teaches wording from the first probability, and is taken for a match from the second.
    pub const PLAUSIBLE: f32 = 0.25;
    pub const CONFIDENT: f32 = 0.6;
    /// A word is a habit once it is left over in so many other matches, and in this share of those that have it.
    pub const HABIT_MATCHES: f32 = 4.0;
    pub const HABIT_SHARE: f32 = 0.6;
    /// No word is taken to be missing from a right match more seldom, or more often, than this.
    pub const LEAST_CHANCE: f32 = 0.002;
    pub const MOST_CHANCE: f32 = 0.98;
    /// What is assumed before any match is seen, each with the number of matches that it counts for: the share of a
    /// kind of word that is missing, of matches with a kind of conflict, and of a title's words that a match has.
    pub const MISSING_PRIOR: [f32; 2] = [0.2, 10.0];
    pub const CONFLICT_PRIOR: [f32; 2] = [0.05, 20.0];
    pub const COVERAGE_PRIOR: [f32; 2] = [0.75, 5.0];
    /// A word's kind counts for so many matches of the word itself.
    pub const KIND_MATCHES: f32 = 1.5;
    /// Two words are one once they stand for each other in so many other matches.
    pub const SWAP_MATCHES: f32 = 1.5;
    /// Swaps are counted only where at most so many pairs of words differ; among many, any two meet by chance.
    pub const MOST_SWAPPED: usize = 36;
    /// A supplier writes titles of its own if so many of its matches, and this share of them, have so many words left
    /// over. A list of near copies with a few new siblings stays far below.
    pub const OWN_WORDING_MATCHES: usize = 20;
    pub const OWN_WORDING_SHARE: f32 = 0.2;
    pub const OWN_WORDING_LEFTOVERS: usize = 3;
    /// The usual price ratio is known from so many matches.
    pub const FEWEST_PRICES: usize = 5;
    /// A price is unusual from so many median deviations, held between 40% and threefold (as logarithms).
    pub const PRICE_DEVIATIONS: f32 = 3.0;
    pub const PRICE_GAP: [f32; 2] = [0.35, 1.1];
    /// How many similar rows of the list are heard, and how many rows are looked at to find them.
    pub const NEIGHBOURS: usize = 6;
    pub const NEIGHBOUR_BUDGET: usize = 1500;
    /// A word on more rows than this points to no one item.
    pub const RARE_WORD_ROWS: usize = 100;
    /// A short list is filled up to so many rows with earlier ones. More changed little.
    pub const REMEMBERED_ROWS: usize = 4000;
}

/// From scores to a status.
pub(super) mod verdicts {
    pub const MOST_CANDIDATES: usize = 5;
    /// A row is vague if it has at most so many words and two candidates have them all, or if so many candidates do
    /// and it names less than this share of the best.
    pub const VAGUE_WORDS: usize = 2;
    pub const VAGUE_CANDIDATES: usize = 5;
    pub const VAGUE_COVERAGE: f32 = 0.5;
    /// A number of so many digits may be a model's.
    pub const CODE_DIGITS: usize = 5;
    /// A row is never new beside an item with nothing against it, if each has this share of the other's words.
    pub const CLOSE_COVERAGE: f32 = 0.7;
    /// Below this share of either title, matches that scored enough were wrong twice as often.
    pub const LOOSE_COVERAGE: f32 = 0.6;
    /// Below this share of the row's words, the closest item is not worth naming.
    pub const FAR_COVERAGE: f32 = 0.5;
    /// The highest score of a candidate that a stated difference stands against, and of one with any other veto.
    /// These are limits by choice, and not tuned.
    pub const CONFLICT_CEILING: f32 = 0.5;
    pub const VETO_CEILING: f32 = 0.75;
    /// Even where a supplier words titles itself, so few words added to a copy stand out: on the row, and on the item.
    pub const MOST_ADDED: [usize; 2] = [2, 1];
    /// Siblings differ in at most so many words, and fit a row equally if their prices are this close (as logarithm).
    pub const SIBLING_WORDS: usize = 2;
    pub const SIBLING_PRICE_GAP: f32 = 0.25;
}

/// Duplicates within one file.
pub(super) mod duplicates {
    /// In a larger group only the first members are checked, so that no cost is quadratic.
    pub const MOST_CHECKED: usize = 12;
    /// So many of the most similar items are compared to find the closest.
    pub const MOST_CLOSE: usize = 2;
    /// Two titles are worth a person's look from this share of each other's words.
    pub const CLOSE_COVERAGE: f32 = 0.65;
}
