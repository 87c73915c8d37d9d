//! Conflicts in the words of the titles themselves.

use super::{
    alignment::{ITEM, ROW},
    comparison::Comparison,
    conflict::{Conflict, ConflictKind},
};
use crate::product::title::{MOST_TOKENS, Title, TitleRef, Token, fold};

const LONGEST_QUOTE: usize = 80;
const PUNCTUATION: [char; 7] = [',', ';', '(', ')', '[', ']', ':'];

/// `names` are the titles as people wrote them.
pub(crate) fn describe(conflict: Conflict, titles: [TitleRef; 2], names: [&str; 2]) -> String {
    let [ours, theirs] =
        [ROW, ITEM].map(|side| conflict.at[side].map(|at| as_written(titles[side], usize::from(at), names[side])));
    match (conflict.kind, ours, theirs) {
        (ConflictKind::Order, ..) => "the same words in an order that changes their meaning".to_owned(),
        (ConflictKind::WordOrder, Some(ours), Some(theirs)) => {
            format!("\"{ours}\" and \"{theirs}\" have changed places")
        }
        (ConflictKind::Brand, Some(ours), Some(theirs)) => format!("brand {ours}, but the item's is {theirs}"),
        (ConflictKind::PartNumber, Some(ours), Some(theirs)) => {
            format!("part number {ours}, but the item's is {theirs}")
        }
        (ConflictKind::OtherWord | ConflictKind::Spelling, Some(ours), Some(theirs)) => {
            format!("the row says \"{ours}\" where the item says \"{theirs}\"")
        }
        (ConflictKind::Accessory, Some(ours), _) => format!("the row is an accessory (\"{ours}\") for the item"),
        (ConflictKind::Accessory, _, Some(theirs)) => {
            format!("the item is an accessory (\"{theirs}\") for the row's product")
        }
        (_, Some(ours), Some(theirs)) => format!("{ours}, but the item is {theirs}"),
        (_, Some(ours), None) => format!("the row says \"{ours}\" and the item does not"),
        (_, None, Some(theirs)) => format!("the item says \"{theirs}\" and the row does not"),
        (_, None, None) => "a title is too long to compare in full".to_owned(),
    }
}

/// A name cut at its spaces, to find the words behind a token. Tokens do not keep their place in the original,
/// because few are ever shown.
struct Words<'a> {
    name: &'a str,
    words: Vec<&'a str>,
}

impl<'a> Words<'a> {
    fn of(name: &'a str) -> Words<'a> {
        Words { name, words: name.split_inclusive(char::is_whitespace).take(2 * MOST_TOKENS).collect() }
    }

    fn end(&self, count: usize) -> usize {
        self.words[..count].iter().map(|word| word.len()).sum()
    }

    /// The title that the first `count` words make.
    fn opening(&self, count: usize) -> Title {
        Title::of_text(&self.name[..self.end(count)])
    }
}

/// The words of `name` that gave a token, or the token's own text if it came from another column.
pub(crate) fn as_written(title: TitleRef, at: usize, name: &str) -> String {
    let token = title.tokens[at];
    if token.has(Token::BIGRAM) {
        return title.word(token).to_owned();
    }
    if token.has(Token::DIMENSION) {
        let run = title.tokens[at..].iter().take_while(|token| token.has(Token::DIMENSION));
        return run.map(|token| title.word(*token)).collect::<Vec<_>>().join(" x ");
    }
    // Most tokens are one plain word, which is found without analysing the name again.
    let mut plain = name.split_whitespace().map(|word| word.trim_matches(PUNCTUATION));
    let is_token = |word: &&str| {
        if word.is_ascii() {
            word.as_bytes().eq_ignore_ascii_case(title.bytes(token))
        } else {
            fold(word) == title.word(token)
        }
    };
    if let Some(word) = plain.find(is_token) {
        return word.to_owned();
    }
    let words = Words::of(name);
    let counts: Vec<usize> = if token.has(Token::APPENDED) { Vec::new() } else { (1..=words.words.len()).collect() };
    let first = counts.partition_point(|count| words.opening(*count).tokens.len() <= at);
    // A unit or the rest of a phrase may follow.
    let last = counts[first..]
        .iter()
        .take(3)
        .find(|count| words.opening(**count).tokens.get(at).is_some_and(|found| found.id == token.id));
    let whole_code = || {
        title.codes().find(|(first, code)| (*first..first + code.len()).contains(&at)).map(|(_, code)| title.run(code))
    };
    match last.map(|last| &name[words.end(first)..words.end(*last)]).filter(|stretch| stretch.len() <= LONGEST_QUOTE) {
        Some(stretch) => stretch.trim().trim_matches(PUNCTUATION).to_owned(),
        None => String::from_utf8_lossy(whole_code().unwrap_or(title.bytes(token))).into_owned(),
    }
}

/// `name` in pieces, each with whether `other` lacks it.
pub(crate) fn mark_differences<'a>(name: &'a str, other: &str) -> Vec<(&'a str, bool)> {
    let (ours, theirs, words) = (Title::of_text(name), Title::of_text(other), Words::of(name));
    let missing = Comparison::of(ours.view(), theirs.view()).side(ROW).missing;
    let mut before = 0;
    let mark = |(at, word): (usize, &&'a str)| {
        let count = words.opening(at + 1).tokens.len();
        // A word that adds no token, such as a unit, belongs to the token before.
        let mut own = std::mem::replace(&mut before, count).min(count.saturating_sub(1))..count;
        (*word, word.contains(char::is_alphanumeric) && own.any(|token| missing.has(token)))
    };
    words.words.iter().enumerate().map(mark).chain([(&name[words.end(words.words.len())..], false)]).collect()
}
