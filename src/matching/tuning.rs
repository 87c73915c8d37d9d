//! The tuned numbers of matching, stage by stage. Unless a line says otherwise, each was chosen on the labelled sets
//! with every set left out of its own training, and checked on the speed workloads.

/// Which items are compared with a row.
pub(super) mod candidates {
    /// A SKU counts where the name has this share of the words of one title, and this share of the other's.
    pub const SKU_COVERAGE: [f32; 2] = [0.7, 0.4];
    /// A brand on this share of the items, and on more than a handful (as a binary logarithm), is the shop's own name.
    pub const SHOP_NAME_SHARE: f32 = 0.7;
    pub const SHOP_NAME_LOG_ITEMS: f32 = 2.5;
    /// So many rows are searched as near copies first, to see how the supplier writes.
    pub const SAMPLE_ROWS: usize = 2000;
    /// Of the titles that other suppliers lend to an item, so many count.
    pub const MOST_LENT_TITLES: usize = 3;
    pub const MOST_COMPARED: usize = 8;
    /// The least evidence of a code that is long enough, and whole enough, to name one item.
    pub const OWN_CODE: f32 = 0.75;
    /// The log-odds that stand for an exact match or an answer, and against a row without candidates.
    pub const CERTAIN: f32 = 9.0;
    /// A runner-up that retrieval did not offer would be about this far behind.
    pub const FAR_BEHIND: f32 = 6.5;
    /// The probability of an exact match that something speaks against.
    pub const IN_DOUBT: f32 = 0.5;
    /// So many items are added to the catalog's size, to keep the weights of words sane where it is tiny.
    pub const PADDING: f32 = 30.0;
    /// Retrieval goes on while an item not yet seen could reach this share of the best score.
    pub const SEARCH_SHARE: f32 = 0.88;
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

    /// A row gets no further candidates once its best is this likely.
    pub const SETTLED: f32 = 0.997;
    /// A supplier copies titles if its matches share this much of their words. A sole candidate this likely then gets
    /// no second pass, and a row is searched thoroughly only if its best candidate has less than this share of its words.
    pub const COPIED_COVERAGE: f32 = 0.85;
    pub const CLEAR_COPY: f32 = 0.97;
    pub const POOR_COVERAGE: f32 = 0.4;
    /// The postings that the thorough search reads for a row. Seven times as many add 0.1 to recall.
    pub const THOROUGH_BUDGET: usize = 3000;
    /// Its hits are compared if screening puts their log-odds this close to the best.
    pub const SCREENED_WITHIN: f32 = 7.0;
    /// How many candidates are then kept, and how far below the best their log-odds may be.
    pub const MOST_KEPT: usize = 8;
    pub const KEPT_WITHIN: f32 = 6.0;
}

/// What each sign adds to the log-odds of a hit. Fitted as a softmax over the hits of all labelled rows.
pub(super) mod screening {
    /// The search's score as a share of the best.
    pub const SEARCH_SCORE: f32 = 10.3;
    /// The shares of the item's words that the row has, and that open as one of the row's does.
    pub const FOUND_SHARE: f32 = 1.3;
    pub const NEAR_SHARE: f32 = 2.7;
    /// The row has the item's first word; it lacks words that tell the item from its siblings.
    pub const FIRST_WORD: f32 = 0.9;
    pub const TELLING_WORDS: f32 = -1.7;
    /// Each side has one that the other lacks.
    pub const OTHER_NUMBER: f32 = -1.4;
    pub const OTHER_QUANTITY: f32 = -2.6;
    pub const OTHER_ATTRIBUTE: f32 = -2.1;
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
    /// An accepted pair with more leftover words on a side does not show which of them stands for which.
    pub const MOST_LEFTOVERS: usize = 3;
    /// A list of so many rows is believed by half about how much of it the catalog holds.
    pub const HALF_TRUST: f32 = 30.0;
    /// The usual price ratio is known from so many matches.
    pub const FEWEST_PRICES: usize = 5;
    /// A price is unusual from so many median deviations, held between 40% and threefold (as logarithms).
    pub const PRICE_DEVIATIONS: f32 = 3.0;
    pub const PRICE_GAP: [f32; 2] = [0.35, 1.1];
    /// How many similar rows of the list are heard, and how many rows are looked at to find them.
    pub const NEIGHBOURS: usize = 10;
    pub const NEIGHBOUR_BUDGET: usize = 1500;
    /// A row is no neighbour below this share of the most that any has in common.
    pub const NEIGHBOUR_SHARE: f32 = 0.1;
    /// A match is reworded from so many unusual leftover words, or with fewer and another order.
    pub const REWORDED_FROM: usize = 3;
    /// A supplier's rewording rises from none to full between these shares of reworded matches. Generated copies are
    /// below the first, and no real seller is much below the second.
    pub const REWORDED_SHARE: [f32; 2] = [0.07, 0.2];
    /// So many reworded matches are put down to chance, and so many plain ones are assumed: a short list shows nothing.
    pub const REWORDED_PRIOR: [f32; 2] = [10.0, 30.0];
    /// A word on more rows than this points to no one item.
    pub const RARE_WORD_ROWS: usize = 100;
    /// A short list is filled up to so many rows with earlier ones. More changed little.
    pub const REMEMBERED_ROWS: usize = 4000;
}

/// From scores to a status.
pub(super) mod verdicts {
    pub const MOST_CANDIDATES: usize = 5;
    /// The default cut-offs.
    pub const MATCHED_FROM: f32 = 0.93;
    pub const NEW_FROM: f32 = 0.82;
    /// A leftover word is left to the ranker where its doubt is below this power of the supplier's rewording.
    pub const REWORDING_POWER: i32 = 4;
    /// A word or a letter that is added to a copy of the title needs its doubt below this share of that.
    pub const SURE_DOUBT: f32 = 0.03;
    /// A row is vague if it has at most so many words and two candidates have them all, or if so many candidates do
    /// and it names less than this share of the best.
    pub const VAGUE_WORDS: usize = 2;
    pub const VAGUE_CANDIDATES: usize = 5;
    pub const VAGUE_COVERAGE: f32 = 0.5;
    /// A number of so many digits may be a model's.
    pub const CODE_DIGITS: usize = 5;
    /// A row is never new beside an item with nothing against it, if each has this share of the other's words.
    pub const CLOSE_COVERAGE: f32 = 0.7;
    /// The same beside an item with another barcode.
    pub const SAME_COVERAGE: f32 = 0.9;
    /// Below this share of the row's words, the closest item is not worth naming.
    pub const FAR_COVERAGE: f32 = 0.5;
    /// A row is no case of one item while another, with no stated difference, is this likely.
    pub const LIKELY: f32 = 0.5;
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

/// What another barcode means.
pub(super) mod barcodes {
    /// The share of matches with another barcode than their item's, and how many rows that assumption counts for.
    pub const OTHER_BARCODE_PRIOR: [f32; 2] = [0.03, 20.0];
    /// From this probability by the titles alone, a row with another barcode counts as such a match.
    pub const SURE_BY_TITLE: f32 = 0.97;
}

/// What answers and barcodes teach.
pub(super) mod learning {
    /// The barcodes of about so many rows are learned from, and of all answers so many at most.
    pub const BARCODE_EXAMPLES: usize = 4000;
    pub const MOST_EXAMPLES: usize = 5000;
    /// The odds that an answer is wrong.
    pub const SLIP: f32 = 0.02;
    /// Swaps of words are learned only where at most so many pairs of them differ.
    pub const MOST_SWAPS: usize = 6;
    /// Accepted rows count as so many at most, and as so many more for each row that was called new.
    pub const MOST_ACCEPTED: [f32; 2] = [3.0, 4.0];
    /// How far a weight is expected to stray from zero: that of a piece of evidence, of a leftover word or a swap, of
    /// the log-odds' level, and of their scale.
    pub const EVIDENCE_SPREAD: f32 = 0.5;
    pub const WORD_SPREAD: f32 = 0.9;
    pub const SHIFT_SPREAD: f32 = 0.7;
    pub const STRETCH_SPREAD: f32 = 0.1;
    pub const STEPS: usize = 30;
}

/// The order of the open rows.
pub(super) mod questions {
    /// Behind a veto on a word, a higher score than this is no knowledge.
    pub const WORD_VETO_SCORE: f32 = 0.7;
    /// An answer frees no row from any other veto, so such a question counts this much.
    pub const VETOED_SHARE: f32 = 0.5;
}

/// How the ranker is trained.
pub(super) mod training {
    pub const EPOCHS: usize = 5;
    pub const BATCH: usize = 128;
    pub const RATE: f32 = 0.012;
    pub const DECAY: f32 = 0.12;
    /// A candidate that teaches less than this is not worth the arithmetic.
    pub const LEAST_SLOPE: f32 = 3e-3;
    /// A row that the answers call new, although one item alone has its model code, is often just unlabelled.
    pub const UNLABELLED_WITH_CODE: f32 = 0.1;
    /// The second pass is the mean of this many networks, which disagree most where the evidence is unfamiliar.
    /// Four are no better.
    pub const SECOND_NETWORKS: u64 = 2;
    /// The sets are left out in so many groups to calibrate it.
    pub const FOLDS: usize = 3;
}
