//! The one analysis of a title, shared by matching, duplicate detection, merging and strict hashing.

mod function_words;
mod letters;
mod number;
mod scan;
#[cfg(test)]
mod tests;
mod token;

pub(crate) use super::text::{fold, plain_words, squash, text_id, word_id};
pub(crate) use letters::{consonants, is_abbreviation, spelling};
pub(crate) use token::{Token, Usage};

use super::{
    Record, UnitOfSale,
    lexicon::{Kind, Unit},
};
use scan::{Rules, Scanner};
use std::io::Write;
use xxhash_rust::xxh3::xxh3_64;

/// Raise it with any change to the tokens of a title: indexes hold them.
const ANALYSIS_VERSION: u32 = 2;

/// Differs between two programs that may analyse a title differently.
pub(crate) fn analysis_version() -> String {
    format!("{ANALYSIS_VERSION}.{:x}", Rules::Current.lexicon().fingerprint)
}

/// The same for [`Title::strict`], and the same in every release.
pub(crate) fn strict_analysis_version() -> String {
    format!("1.{:x}", Rules::Strict.lexicon().fingerprint)
}

/// A set of a title's tokens fits in one `u64`.
pub(crate) const MOST_TOKENS: usize = 64;
/// A long name leaves room for the options, the brand and the part number.
const MOST_NAME_TOKENS: usize = 54;

/// An analysed title. [`TitleRef`] reads it.
#[derive(Clone, Debug, Default)]
pub(crate) struct Title {
    text: String,
    pub tokens: Vec<Token>,
    name_key: u64,
    is_cut: bool,
}

/// An analysed title, borrowed from a [`Title`] or from the index.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct TitleRef<'a> {
    /// The tokens as written, folded and run together, so that "HDR-HC9" holds "hdrhc9". Bytes, since checking that
    /// they are UTF-8 would cost as much as comparing them.
    pub text: &'a [u8],
    pub tokens: &'a [Token],
    /// Equal for equal normalized names with their options. Zero for an empty name.
    pub name_key: u64,
    /// Whether the title was too long for all of it to become tokens.
    pub is_cut: bool,
}

impl Title {
    pub fn of_text(text: &str) -> Title {
        Title::of(&Record::named(text))
    }

    /// A column's value counts like the same words in the name, and is not repeated where the name has it.
    pub fn of(record: &Record) -> Title {
        let mut title = Title::by(Rules::Current, record);
        // Columns that state the case make the same count in the name a repetition.
        if let Some(UnitOfSale::Case(count)) = record.terms.unit_of_sale {
            let is_count = |token: &&mut Token| token.pieces() == Some(count.get());
            title.tokens.iter_mut().rfind(is_count).into_iter().for_each(|token| token.flags |= Token::APPENDED);
        }
        let padded = title.tokens.iter().filter(|token| token.has(Token::PADDED) && !token.has(Token::APPENDED));
        title.name_key ^= padded.fold(0, |marks: u64, token| marks.rotate_left(7) ^ u64::from(token.id));
        title
    }

    /// The analysis that strict hashes are made of.
    pub fn strict(record: &Record) -> Title {
        Title::by(Rules::Strict, record)
    }

    fn by(rules: Rules, record: &Record) -> Title {
        let mut scanner = Scanner::new(rules);
        scanner.scan(&record.name);
        if rules == Rules::Current {
            function_words::settle(&record.name, &scanner.text, &mut scanner.tokens);
        }
        let unscanned = if scanner.is_cut { xxh3_64(record.name.as_bytes()) } else { 0 };
        let beyond = scanner.tokens.get(MOST_NAME_TOKENS..).map_or(0, |tokens| name_key(&scanner.text, tokens));
        keep_first(&mut scanner, MOST_NAME_TOKENS);
        if !scanner.tokens.is_empty() {
            record.options.iter().for_each(|option| add_column(&mut scanner, &option.spelled_out(), Token::OPTION));
            add_column(&mut scanner, record.terms.condition.map_or("", Into::into), Token::OPTION);
        }
        let name_key = name_key(&scanner.text, &scanner.tokens) ^ beyond ^ unscanned;
        add_column(&mut scanner, &record.brand, Token::BRAND);
        add_column(&mut scanner, &record.mpn, Token::MPN);
        keep_first(&mut scanner, MOST_TOKENS);
        Title { text: scanner.text, tokens: scanner.tokens, name_key, is_cut: scanner.is_cut }
    }

    pub fn view(&self) -> TitleRef<'_> {
        TitleRef { text: self.text.as_bytes(), tokens: &self.tokens, name_key: self.name_key, is_cut: self.is_cut }
    }
}

impl<'a> TitleRef<'a> {
    pub fn word(self, token: Token) -> &'a str {
        str::from_utf8(self.bytes(token)).unwrap_or_default()
    }

    pub fn bytes(self, token: Token) -> &'a [u8] {
        self.text.get(token.span()).unwrap_or_default()
    }

    /// The text of consecutive tokens, run together.
    pub fn run(self, tokens: &[Token]) -> &'a [u8] {
        let span = tokens.first().zip(tokens.last()).map(|(first, last)| first.span().start..last.span().end);
        span.and_then(|span| self.text.get(span)).unwrap_or_default()
    }

    /// The number of a quantity as written: "55" of `55"`.
    pub fn digits(self, token: Token) -> &'a [u8] {
        let word = self.bytes(token);
        &word[..word.iter().rposition(u8::is_ascii_digit).map_or(0, |last| last + 1)]
    }

    /// Whether the count at a position is of what one package holds, as in "20 tablets", and so of no case.
    pub fn counts_contents(self, at: usize) -> bool {
        let unit = &self.word(self.tokens[at]).get(self.digits(self.tokens[at]).len()..).unwrap_or_default();
        self.tokens.get(at + 1).is_some_and(|next| next.kind() == Kind::Format)
            || Rules::Current.lexicon().look_up(word_id(unit)).unit.is_some_and(|unit| unit.is_contents)
    }

    /// The tokens at these positions, each only where the title first has it.
    pub fn distinct(self, positions: impl Iterator<Item = usize>) -> impl Iterator<Item = (usize, Token)> {
        let is_first =
            move |(at, token): &(usize, Token)| self.tokens[..*at].iter().all(|earlier| earlier.id != token.id);
        positions.map(move |at| (at, self.tokens[at])).filter(is_first)
    }

    /// The model codes, each with the position of its first token.
    pub fn codes(self) -> impl Iterator<Item = (usize, &'a [Token])> {
        let runs = self.tokens.chunk_by(|_, next| next.is_attached());
        let placed = runs.scan(0, |next, run| Some((std::mem::replace(next, *next + run.len()), run)));
        placed.filter(|(_, run)| run[0].has(Token::CODE))
    }
}

/// The unit that `word` spells, if any.
pub(crate) fn unit_named(word: &str) -> Option<Unit> {
    let word = fold(word);
    number::unit(&word, Rules::Current.lexicon())
        .filter(|(_, _, rest)| matches!(*rest, "" | ".") || (*rest == word && !word.contains(' ')))
        .map(|(unit, ..)| unit)
}

/// Whether a word counts pieces, as "pcs" does.
pub(crate) fn is_pack_unit(word: &str) -> bool {
    unit_named(word).is_some_and(|unit| unit.kind == Kind::Pack)
}

fn keep_first(scanner: &mut Scanner, count: usize) {
    if let Some(first_dropped) = scanner.tokens.get(count) {
        scanner.text.truncate(first_dropped.span().start);
        scanner.tokens.truncate(count);
        scanner.is_cut = true;
    }
}

/// Flags the tokens that already spell `value`, or else appends it.
fn add_column(scanner: &mut Scanner, value: &str, flag: u16) {
    if value.is_empty() {
        return;
    }
    let (count, length) = (scanner.tokens.len(), scanner.text.len());
    scanner.scan(value);
    let (known, added) = scanner.tokens.split_at_mut(count);
    let (known_text, added_text) = scanner.text.split_at(length);
    if added.is_empty() {
        return;
    }
    let spelled_at = (0..count).find_map(|first| {
        let start = known[first].span().start;
        let by_meaning =
            known[first..].iter().map(|token| token.id).take(added.len()).eq(added.iter().map(|token| token.id));
        // An option "2" is not the 2 of a code in the name.
        if by_meaning && (flag != Token::OPTION || !known[first].has(Token::CODE)) {
            return Some(first..first + added.len());
        }
        let last = known.iter().position(|token| token.span().end == start + added_text.len())?;
        (flag != Token::OPTION && known_text[start..].starts_with(added_text)).then_some(first..last + 1)
    });
    match spelled_at {
        Some(range) => {
            known[range].iter_mut().for_each(|token| token.flags |= flag);
            scanner.tokens.truncate(count);
            scanner.text.truncate(length);
        }
        None => added
            .iter_mut()
            .for_each(|token| token.flags |= if flag == Token::OPTION { flag } else { flag | Token::APPENDED }),
    }
}

fn name_key(text: &str, tokens: &[Token]) -> u64 {
    if tokens.is_empty() { 0 } else { xxh3_64(&spell(text.as_bytes(), tokens)) }
}

/// The canonical form of tokens. It has no spaces between words, so that "Coca-Cola" is "CocaCola".
pub(crate) fn spell(text: &[u8], tokens: &[Token]) -> smallvec::SmallVec<u8, 256> {
    let mut name = smallvec::SmallVec::<u8, 256>::new();
    for token in tokens {
        if token.kind().is_numeric() && name.last().is_some_and(u8::is_ascii_digit) {
            name.push(b' ');
        }
        let word = text.get(token.span()).unwrap_or_default();
        match token.quantity() {
            Some(quantity) => write!(name, "{quantity}").unwrap_or_default(),
            None if token.has(Token::BIGRAM) => {
                let word = str::from_utf8(word).unwrap_or_default();
                name.extend_from_slice_copy(
                    &word.as_bytes()[word.ceil_char_boundary(token.has(Token::OVERLAPS).into())..],
                )
            }
            None if token.kind() == Kind::Number || (token.kind() == Kind::Word && token.id == word_id(word)) => {
                name.extend_from_slice_copy(word)
            }
            None => name.extend_from_slice_copy(&token.id.to_le_bytes()),
        }
    }
    name
}
