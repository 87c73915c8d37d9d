//! The tuned numbers of a comparison. They were set by reading the pairs of the labelled sets that each gets wrong.

/// Which words are near each other, in letters.
pub(super) mod words {
    /// A shorter word is near no other.
    pub const SHORTEST: usize = 3;
    /// From this length a word is found inside a compound that adds at least so much, or with another first letter.
    pub const DISTINCTIVE: usize = 5;
    pub const COMPOUND_ADDS: usize = 4;
    /// Typos are looked for from this length, between words whose lengths are at most so far apart.
    pub const TYPO_FROM: usize = 4;
    pub const TYPO_GAP: usize = 4;
    /// The Jaro-Winkler similarity of a word and its typo. One wrong letter in five passes it.
    pub const SIMILAR_FROM: f64 = 0.88;
    /// A word this long is seldom another word once a letter is added, as "bear" is.
    pub const LONG_WORD: usize = 7;
}

/// Model codes, in characters.
pub(super) mod codes {
    /// A code this long is seldom shared by chance.
    pub const LONG_CODE: usize = 6;
    /// A code may be split between two numbers from this length, and one of digits alone from that.
    pub const SPLIT_CODE: usize = 8;
    pub const SPLIT_NUMBER: usize = 5;
    /// Two codes that share so much, and half of the shorter, are of one series.
    pub const SERIES: usize = 3;
}

/// When a difference counts, in tokens.
pub(super) mod conflicts {
    /// Where so few tokens differ in all, each of them matters.
    pub const NEARLY_ALIKE: usize = 4;
    /// Beside an equal code, a word such as "case" matters among so few others, and one such as "battery" among so few.
    pub const ACCESSORY_AMONG: usize = 3;
    pub const PART_AMONG: usize = 2;
    /// A version has at most so many characters, and a number this early in a title is one.
    pub const VERSION_LENGTH: usize = 2;
    pub const VERSION_PLACE: usize = 3;
    /// With this share of each title's words in the other, the two are in one language and every word counts.
    pub const ONE_LANGUAGE: f32 = 0.6;
    /// Under one barcode, an imperial and a metric amount may be this share apart.
    pub const LOOSE_CONVERSION: f32 = 0.05;
    /// A weight of so many grams at most is the strength of a medicine, and not the size of its package.
    pub const LARGEST_DOSE: f32 = 2.0;
}
