//! Words that are written almost alike.

use super::tuning::words::*;
use crate::product::title::{consonants, is_abbreviation, spelling};

/// A word, with what tells at a glance that most others are unlike it.
#[derive(Clone, Copy)]
pub(super) struct Spelled<'a> {
    bytes: &'a [u8],
    /// A bit for each of its letters that cannot be a vowel of Hebrew or Arabic.
    letters: u32,
}

impl<'a> Spelled<'a> {
    pub fn of(bytes: &'a [u8]) -> Spelled<'a> {
        let is_ascii = bytes.first().is_some_and(u8::is_ascii);
        Spelled { bytes, letters: if is_ascii { letter_set(bytes) } else { letter_set(&consonants(&spelling(bytes))) } }
    }

    /// Whether one word may be the other with a typo, an ending, or letters left out.
    pub fn is_similar(&self, other: &Spelled) -> bool {
        // In each of those cases, one of the two has at most one letter that the other lacks.
        let has_several = |letters: u32| letters & letters.wrapping_sub(1) != 0;
        let are_unlike = has_several(self.letters & !other.letters) & has_several(other.letters & !self.letters);
        !are_unlike && are_similar_words(self.bytes, other.bytes)
    }
}

fn letter_set(word: &[u8]) -> u32 {
    word.iter().fold(0, |set, letter| set | 1 << (letter & 31))
}

fn are_similar_words(a: &[u8], b: &[u8]) -> bool {
    match (a.first().is_some_and(u8::is_ascii), b.first().is_some_and(u8::is_ascii)) {
        (true, true) => are_similar_letters(a, b),
        (false, false) => {
            let (a, b) = (spelling(a), spelling(b));
            are_similar_letters(&a, &b) || differ_in_vowels_or_prefix(&consonants(&a), &consonants(&b))
        }
        _ => false,
    }
}

/// Hebrew and Arabic write vowels at will, and join "and", "the" and "in" to the next word.
fn differ_in_vowels_or_prefix(a: &[u8], b: &[u8]) -> bool {
    let (short, long) = if a.len() <= b.len() { (a, b) } else { (b, a) };
    short.len() >= 2 && (short == long || (short.len() >= SHORTEST && short == &long[1..]))
}

fn are_similar_letters(a: &[u8], b: &[u8]) -> bool {
    let (short, long) = if a.len() <= b.len() { (a, b) } else { (b, a) };
    // Compounds, and words that an export ran together.
    if short.len() >= DISTINCTIVE
        && long.len() >= short.len() + COMPOUND_ADDS
        && long.windows(short.len()).any(|part| part[0] == short[0] && part == short)
    {
        return true;
    }
    if short.len() < SHORTEST
        || (short[0] != long[0]
            && (short.len() < DISTINCTIVE || short[short.len() - SHORTEST..] != long[long.len() - SHORTEST..]))
    {
        return false;
    }
    let shared = short.iter().zip(long).take_while(|(a, b)| a == b).count();
    if shared == short.len() {
        return true;
    }
    // A prefix makes another word: "unscented", "female".
    if shared == 0 && long.ends_with(short) && long.len() > short.len() + 1 {
        return false;
    }
    if short.last() == long.last() && is_abbreviation(short, long) {
        return true;
    }
    let is_worth_measuring = short.len() >= TYPO_FROM
        && long.len() - short.len() <= TYPO_GAP
        && (letter_set(a) ^ letter_set(b)).count_ones() as usize <= 2 + long.len() / 5;
    is_worth_measuring && strsim::generic_jaro_winkler(&Letters(a), &Letters(b)) >= SIMILAR_FROM
}

struct Letters<'a>(&'a [u8]);

impl<'a> IntoIterator for &Letters<'a> {
    type Item = &'a u8;
    type IntoIter = std::slice::Iter<'a, u8>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.iter()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn typos_endings_and_abbreviations_are_similar() {
        for (a, b) in [
            ("skilet", "skillet"),
            ("immers", "immersion"),
            ("crtdge", "cartridge"),
            ("porcelain", "pocrelain"),
            ("sredstvo", "credstvo"),
            ("כייף", "כיף"),
            ("ושברי", "שברי"),
        ] {
            assert!(Spelled::of(a.as_bytes()).is_similar(&Spelled::of(b.as_bytes())), "{a} {b}");
        }
        for (a, b) in
            [("scented", "unscented"), ("indoor", "outdoor"), ("mug", "jug"), ("shampoo", "shower"), ("שמפו", "שמנת")]
        {
            assert!(!Spelled::of(a.as_bytes()).is_similar(&Spelled::of(b.as_bytes())), "{a} {b}");
        }
    }
}
