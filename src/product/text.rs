//! Text without case, accents or typographic variety.

use std::sync::LazyLock;
use unicode_normalization::{UnicodeNormalization, char::is_combining_mark};
use xxhash_rust::xxh3::xxh3_64;

/// Latin, Greek and Cyrillic end here. They fold to ASCII, so that "Бош" can meet "Bosch".
const ALPHABETS_END: u32 = 0x530;

/// What each character of those alphabets folds to.
static FOLDED: LazyLock<Vec<String>> =
    LazyLock::new(|| (0..ALPHABETS_END).filter_map(char::from_u32).map(fold_letter).collect());

fn fold_letter(c: char) -> String {
    match c {
        '×' => "x".into(),
        '¼' => " 1/4".into(),
        '½' => " 1/2".into(),
        '¾' => " 3/4".into(),
        '²' => "2".into(),
        '³' => "3".into(),
        '´' | 'ʼ' => "'".into(),
        'µ' | 'μ' => "u".into(),
        'ё' | 'Ё' => "e".into(),
        '\u{ad}' => String::new(),
        _ if is_combining_mark(c) => String::new(),
        _ if c.is_alphabetic() => {
            let ascii = deunicode::deunicode_char(c).unwrap_or_default();
            ascii.chars().filter(char::is_ascii_alphabetic).map(|c| c.to_ascii_lowercase()).collect()
        }
        _ => " ".into(),
    }
}

fn is_cyrillic(c: char) -> bool {
    ('\u{400}'..'\u{530}').contains(&c)
}

/// A lone Cyrillic letter is typed for the Latin one that it looks like: "4х40", "витамин С".
fn look_alike(c: char) -> Option<char> {
    match c {
        'х' | 'Х' => Some('x'),
        'с' | 'С' => Some('c'),
        'р' | 'Р' => Some('p'),
        'н' | 'Н' => Some('h'),
        _ => None,
    }
}

/// Lower case, with accents dropped and punctuation reduced to ASCII. Other scripts keep their letters.
pub(crate) fn fold(text: &str) -> String {
    if text.is_ascii() {
        return text.to_ascii_lowercase();
    }
    // Half-width kana and decomposed syllables become whole letters only in context.
    if text.contains(|c| matches!(c, '\u{1100}'..='\u{11ff}' | '\u{3099}' | '\u{309a}' | '\u{ff61}'..='\u{ff9f}')) {
        return fold_composed(&text.nfkc().collect::<String>());
    }
    fold_composed(text)
}

fn fold_composed(text: &str) -> String {
    let mut folded = String::with_capacity(text.len());
    let (mut latin_run, mut cyrillic_run) = (0, 0);
    for (at, c) in text.char_indices() {
        let next = || text[at + c.len_utf8()..].chars().next().unwrap_or(' ');
        // Exports glue words of two alphabets together; a single foreign letter is only a typo.
        if (is_cyrillic(c) && latin_run > 1 && is_cyrillic(next()))
            || (c.is_ascii_alphabetic() && cyrillic_run > 1 && next().is_ascii_alphabetic())
        {
            folded.push(' ');
        }
        match look_alike(c) {
            _ if matches!(c, '°' | 'º') && latin_run == 1 && folded.ends_with('n') => folded.push_str("o "),
            Some(latin) if cyrillic_run == 0 && !is_cyrillic(next()) => folded.push(latin),
            _ => push_folded(c, &mut folded),
        }
        latin_run = if c.is_ascii_alphabetic() { latin_run + 1 } else { 0 };
        cyrillic_run = if is_cyrillic(c) { cyrillic_run + 1 } else { 0 };
    }
    folded
}

fn push_folded(c: char, folded: &mut String) {
    match c {
        _ if c.is_ascii() => folded.push(c.to_ascii_lowercase()),
        _ if (c as u32) < ALPHABETS_END => folded.push_str(&FOLDED[c as usize]),
        '‘' | '’' | '′' => folded.push('\''),
        '“' | '”' | '„' | '″' => folded.push('"'),
        '‐'..='―' | '−' => folded.push('-'),
        '⁄' => folded.push('/'),
        '✕' => folded.push('x'),
        '≤' => folded.push('<'),
        '≥' => folded.push('>'),
        '™' | '№' => folded.push(' '),
        '\u{200b}'..='\u{200f}' | '\u{fe00}'..='\u{fe0f}' | '\u{feff}' => {}
        '\u{660}'..='\u{669}' | '\u{6f0}'..='\u{6f9}' => folded.extend(char::from_digit(c as u32 & 0xf, 10)),
        '\u{1e00}'..='\u{1fff}' => folded.push_str(&fold_letter(c)),
        '\u{2070}'..='\u{218f}'
        | '\u{2460}'..='\u{24ff}'
        | '\u{3300}'..='\u{33ff}'
        | '\u{fb00}'..='\u{fb06}'
        | '\u{ff01}'..='\u{ff5e}' => {
            if ('⅐'..='⅞').contains(&c) {
                folded.push(' ');
            }
            for part in [c].into_iter().nfkc() {
                if part == c { folded.push(' ') } else { push_folded(part, folded) }
            }
        }
        _ if c.is_alphanumeric() || is_combining_mark(c) => folded.extend(c.to_lowercase()),
        _ => folded.push(' '),
    }
}

/// Whether a character of folded text belongs to a word. Folding leaves no other kind outside ASCII.
pub(crate) fn is_letter(c: char) -> bool {
    c.is_ascii_alphabetic() || !c.is_ascii()
}

/// Whether the character belongs to a script that puts no spaces between words.
pub(crate) fn is_unspaced(c: char) -> bool {
    matches!(c, '\u{e00}'..='\u{eff}' | '\u{1000}'..='\u{109f}' | '\u{1780}'..='\u{17ff}' | '\u{3005}'..='\u{30ff}' | '\u{3400}'..='\u{9fff}' | '\u{f900}'..='\u{faff}' | '\u{20000}'..)
}

/// Folded letters and digits alone: the form in which headers, brands and part numbers are compared.
pub(crate) fn squash(text: &str) -> String {
    let mut folded = fold(text);
    folded.retain(|c| is_letter(c) || c.is_ascii_digit());
    folded
}

/// Folded words with single spaces between them. Stored keys rest on this form, so it uses no word list.
pub(crate) fn plain_words(text: &str) -> String {
    let folded = fold(text).replace(',', ".");
    let words = folded.split(|c: char| !(is_letter(c) || c.is_ascii_digit() || matches!(c, '.' | '+')));
    words.map(|word| word.trim_matches('.')).filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
}

pub(crate) fn text_id(text: &[u8]) -> u32 {
    xxh3_64(text) as u32
}

/// The id of a folded word, which its English plural shares.
pub(crate) fn word_id(word: &(impl AsRef<[u8]> + ?Sized)) -> u32 {
    let word = word.as_ref();
    let stem = match word {
        short @ ([] | [_] | [_, _] | [_, _, _]) => short,
        [stem @ .., b'i', b'e', b's'] | [stem @ .., b'i', b'e'] | [stem @ .., b'y', b's'] | [stem @ .., b'y']
            if stem.len() > 2 =>
        {
            return text_id(stem) ^ 1;
        }
        [.., b'y', b's'] => &word[..word.len() - 1],
        whole @ ([.., b's' | b'c', b'h', b'e', b's'] | [.., b's', b's', b'e', b's'] | [.., b'x', b'e', b's']) => {
            &whole[..whole.len() - 2]
        }
        whole @ [.., b's' | b'u', b's'] => whole,
        [stem @ .., b's'] => stem,
        whole => whole,
    };
    text_id(stem)
}
