//! A word as one byte a letter, so that words of any alphabet are compared in the same way.

use smallvec::SmallVec;

pub(crate) type Letters = SmallVec<u8, 24>;

/// The last bytes of the Hebrew letters that have a final form, which stands just before each.
const WITH_FINAL_FORM: [u8; 5] = [0x9b, 0x9e, 0xa0, 0xa4, 0xa6];
/// The last bytes of alef, vav and yod, and of alif, waw and ya.
const VOWEL_LETTERS: [u8; 6] = [0x90, 0x95, 0x99, 0xa7 | 0x40, 0x88 | 0x40, 0x8a | 0x40];

/// Each character's last byte, which tells the letters of one alphabet apart.
pub(crate) fn spelling(word: &[u8]) -> Letters {
    let letter = |character: &[u8]| match *character {
        [0xd7, last] => last + u8::from(WITH_FINAL_FORM.contains(&(last + 1))),
        [_, .., last] => last | 0x40,
        _ => character[0],
    };
    if word.is_ascii() { word.into() } else { word.chunk_by(|_, next| next >> 6 == 2).map(letter).collect() }
}

/// A spelling without the letters that Hebrew and Arabic may write for vowels.
pub(crate) fn consonants(spelling: &[u8]) -> Letters {
    let rest = spelling.iter().skip(1).filter(|letter| !VOWEL_LETTERS.contains(letter));
    spelling.first().into_iter().chain(rest).copied().collect()
}

/// Whether `short` is `long` with letters left out after the first: "frmset" for "frameset".
pub(crate) fn is_abbreviation(short: &[u8], long: &[u8]) -> bool {
    let mut letters = long.iter();
    short.first() == long.first() && short.iter().all(|letter| letters.any(|other| other == letter))
}
