//! Cuts folded text into tokens.

use super::{
    Token,
    number::{Measure, digits, letters, phrase},
    token::{Usage, quantity_id},
};
use crate::product::{
    Quantity,
    lexicon::{self, CaseWord, Entry, Kind, Lexicon, Unit},
    text::{fold, is_letter, is_unspaced, text_id, word_id},
};

/// Bounds that keep a token's span within its fields, and the work on a huge title small.
const LONGEST_TOKEN: usize = 120;
const LONGEST_TEXT: usize = 4000;

/// A larger number after "BX" or "CS" is a model's.
const LARGEST_CASE: f64 = 200.0;

/// Which rules a title is read by.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Rules {
    #[default]
    Current,
    /// Those that strict hashes were released with. Any later rule must leave them as they are.
    Strict,
}

impl Rules {
    pub(super) fn lexicon(self) -> &'static Lexicon {
        if self == Rules::Strict { &lexicon::STRICT } else { &lexicon::CURRENT }
    }
}

/// Tokens, and their text run together without separators.
#[derive(Clone, Debug)]
pub(super) struct Scanner {
    pub text: String,
    pub tokens: Vec<Token>,
    /// Whether some of the input found no room.
    pub is_cut: bool,
    /// The flags that the next token gets for what stands before it.
    gap: u16,
    rules: Rules,
    lexicon: &'static Lexicon,
}

impl Scanner {
    pub fn new(rules: Rules) -> Scanner {
        Scanner { text: String::new(), tokens: Vec::new(), is_cut: false, gap: 0, rules, lexicon: rules.lexicon() }
    }

    pub fn scan(&mut self, text: &str) {
        let folded = fold(text);
        let first = self.tokens.len();
        self.text.reserve(folded.len().min(LONGEST_TEXT));
        self.tokens.reserve(folded.len().min(LONGEST_TEXT) / 4 + 2);
        self.gap = Token::AFTER_BREAK;
        let mut rest = folded.as_str();
        while let Some(c) = rest.chars().next() {
            if self.text.len() > LONGEST_TEXT {
                self.is_cut = true;
                break;
            }
            let after = &rest[c.len_utf8()..];
            let opens_number = || !self.is_attached() && after.starts_with(|c: char| c.is_ascii_digit());
            rest = match c {
                '0'..='9' => self.number(rest, ""),
                '.' if opens_number() => self.number(rest, ""),
                '-' if opens_number() => self.number(after, "-"),
                _ if is_unspaced(c) => self.unspaced(rest),
                _ if is_letter(c) => self.word(rest),
                _ => self.punctuation(c, after),
            };
        }
        mark_codes(&mut self.tokens[first..]);
    }

    fn is_attached(&self) -> bool {
        self.gap & (Token::GLUED | Token::LINKED) != 0
    }

    fn follows_count(&self) -> bool {
        self.tokens.last().is_some_and(|last| last.kind() == Kind::Pack)
    }

    fn punctuation<'a>(&mut self, c: char, after: &'a str) -> &'a str {
        let is_glued = self.gap == Token::GLUED;
        match c {
            '+' if is_glued && !after.starts_with(|c: char| is_letter(c) || c.is_ascii_digit()) => {
                let rest = after.trim_start_matches('+');
                let word = "plus".repeat(1 + (after.len() - rest.len()).min(4));
                self.push_word(&word, (Kind::Edition, word_id(&word)));
                return rest;
            }
            '#' if is_glued
                && self.tokens.last().is_some_and(|last| last.len == 1 && last.kind() == Kind::Word)
                && !after.starts_with(|c: char| c.is_ascii_digit()) =>
            {
                self.push_word("sharp", (Kind::Edition, word_id("sharp")));
            }
            '<' | '>' if self.leading_number(after.trim_start_matches(['=', ' '])).is_some() => {
                let word = if c == '<' { "under" } else { "over" };
                self.gap &= Token::AFTER_BREAK;
                self.push_word(word, (Kind::Bound, word_id(word)));
                self.gap = 0;
            }
            '\'' if is_glued && letters(after).0 == "s" => {
                self.tokens.last_mut().into_iter().for_each(|owner| owner.flags |= Token::RESPELLED);
                return &after[1..];
            }
            '-' | '/' | '.' | '_' | '\'' if is_glued => self.gap = Token::LINKED,
            ',' | ';' | '(' | ')' | '[' | ']' | '|' | '-' | '/' | ':' => self.gap = Token::AFTER_BREAK,
            _ => self.gap &= Token::AFTER_BREAK,
        }
        after
    }

    fn word<'a>(&mut self, text: &'a str) -> &'a str {
        let (word, rest) = letters(text);
        let id = word_id(word);
        let entry = self.lexicon.look_up(id);
        if let Some((Entry { meaning: Some(meaning), .. }, after)) =
            entry.starts_phrase.then(|| phrase(word, rest, self.lexicon)).flatten()
        {
            if meaning.0 != Kind::Container {
                self.push_word(&text[..text.len() - after.len()].replace([' ', '-'], ""), meaning);
                return after;
            } else if let Some(count) = self.leading_number(after.trim_start()).map(Measure::with_unit) {
                self.push_measure(count, Some(count.unit.map_or(Unit::PIECES, |(unit, _)| unit)), "", 0);
                return count.rest;
            }
        }
        // "x6" is a pack only after an amount, as in "330 ml x6": "Nokia X6" is a model.
        let before = self.tokens.last().map(|token| token.kind());
        if word == "x"
            && before.is_some_and(Kind::is_amount)
            && let Some(count) = self.leading_number(rest.trim_start())
        {
            self.gap = 0;
            self.push_measure(count, Some(Unit::PIECES), "", 0);
            return count.rest;
        }
        if let Some(count) = entry.case.and_then(|place| self.case_size(place, rest)) {
            let start = self.text.len();
            self.text.push_str(word);
            count.write(&mut self.text);
            self.push(start, (Kind::Pack, quantity_id(Quantity::new(count.value(), Unit::PIECES))));
            return count.rest;
        }
        if self.rules == Rules::Current && word == "x" && !self.is_attached() && self.opens_with_amount(rest) {
            return rest;
        }
        let introduces_number =
            || rest.trim_start_matches(['.', ':', ' ', '#']).starts_with(|c: char| c.is_ascii_digit());
        let is_in_code = || self.gap == Token::GLUED || !digits(rest).0.is_empty();
        let meaning = match entry.meaning {
            Some((Kind::Service, _)) if introduces_number() && !self.is_attached() => {
                return self.skip_service_word(rest);
            }
            Some((Kind::Negation, _)) if word == "no" && introduces_number() => return self.skip_service_word(rest),
            Some((Kind::Service | Kind::Container | Kind::Particle, _)) | None => (Kind::Word, id),
            Some(_) if word.len() <= 3 && is_in_code() && !self.follows_count() => (Kind::Word, id),
            Some((Kind::Size, _)) if word.len() == 1 && rest.starts_with('-') => (Kind::Word, id),
            Some(meaning) => meaning,
        };
        self.gap |= if rest.starts_with('.') { Token::DOTTED } else { 0 };
        // Model codes are written in Latin letters, so a word of another script only lost its spaces.
        let stands_alone = self.rules == Rules::Current && !word.is_ascii();
        self.gap &= if stands_alone { !(Token::GLUED | Token::LINKED) } else { u16::MAX };
        self.push_word(word, meaning);
        self.gap &= if stands_alone { 0 } else { u16::MAX };
        rest
    }

    /// The count in "BX6" or "CS/24", from the text after the word.
    fn case_size<'a>(&self, place: CaseWord, rest: &'a str) -> Option<Measure<'a>> {
        let after_slash = rest.trim_start().strip_prefix('/');
        let number = after_slash.unwrap_or(rest).trim_start_matches([' ', '.', ':']);
        let count = self.leading_number(number)?.with_unit();
        let is_count = count.unit.is_none_or(|(unit, _)| unit.kind == Kind::Pack)
            && count.fraction.is_empty()
            && count.ratio.is_none()
            && count.value() <= LARGEST_CASE;
        let is_last = !count.rest.contains(char::is_alphanumeric);
        let is_placed = match place {
            _ if after_slash.is_some() => true,
            CaseWord::Anywhere => is_last || count.rest.starts_with([' ', ',', ')']),
            CaseWord::Last => is_last,
            CaseWord::Slash => false,
        };
        (is_count && is_placed && !self.is_attached()).then_some(count)
    }

    /// The text after the "/CS" of "24/CS", or the "per box" of "6 per box".
    fn after_case_word<'a>(&self, text: &'a str) -> Option<&'a str> {
        let (word, rest) = letters(text.strip_prefix('/').or(text.strip_prefix(" per "))?);
        let is_case = self.lexicon.look_up(word_id(word)).case.is_some_and(|place| place != CaseWord::Slash);
        (is_case && digits(rest).0.is_empty()).then_some(rest)
    }

    /// "x400g" is an amount, but the "X3 L" of a car mat is not.
    fn opens_with_amount(&self, text: &str) -> bool {
        self.leading_number(text.trim_start()).is_some_and(|bare| {
            let is_clear = |spelling: &str| spelling.len() > 1 || bare.whole.len() > 1 || !bare.rest.starts_with(' ');
            bare.with_unit().unit.is_some_and(|(unit, spelling)| unit.kind.is_amount() && is_clear(spelling))
        })
    }

    fn leading_number<'a>(&self, text: &'a str) -> Option<Measure<'a>> {
        text.starts_with(|c: char| c.is_ascii_digit()).then(|| Measure::read(text, self.lexicon))
    }

    /// The measure after a multiplication sign.
    fn next_factor<'a>(&self, text: &'a str) -> Option<Measure<'a>> {
        self.leading_number(text.trim_start_matches(' ').strip_prefix(['x', '*'])?.trim_start_matches(' '))
            .map(Measure::with_unit)
    }

    fn skip_service_word<'a>(&mut self, rest: &'a str) -> &'a str {
        self.gap &= Token::AFTER_BREAK;
        rest.trim_start_matches(['.', ':', ' ', '#'])
    }

    /// Overlapping pairs of characters stand in for the words of a script without spaces.
    fn unspaced<'a>(&mut self, text: &'a str) -> &'a str {
        let end = text
            .char_indices()
            .take(LONGEST_TOKEN)
            .take_while(|(_, c)| is_unspaced(*c))
            .map(|(at, c)| at + c.len_utf8());
        let bounds: Vec<usize> = [0].into_iter().chain(end).collect();
        let (run, rest) = text.split_at(bounds[bounds.len() - 1]);
        self.gap &= Token::AFTER_BREAK;
        if let Some(meaning) = self.lexicon.look_up(word_id(run)).meaning {
            self.gap |= Token::BIGRAM;
            self.push_word(run, meaning);
        } else {
            for pair in bounds.windows(bounds.len().min(3)) {
                self.gap =
                    self.gap & Token::AFTER_BREAK | Token::BIGRAM | if pair[0] > 0 { Token::OVERLAPS } else { 0 };
                let pair = &run[pair[0]..pair[pair.len() - 1]];
                self.push_word(
                    pair,
                    self.lexicon.look_up(word_id(pair)).meaning.unwrap_or((Kind::Word, word_id(pair))),
                );
            }
        }
        self.gap = 0;
        rest
    }

    fn number<'a>(&mut self, text: &'a str, sign: &str) -> &'a str {
        let bare = Measure::read(text, self.lexicon);
        if self.gap == Token::GLUED
            && let Some(before) = self.tokens.last().filter(|before| !before.kind().is_quantity())
        {
            // Inside a code only a clear unit after a whole word counts, as in "SSD256GB".
            let measure = Some(bare.with_unit())
                .filter(|measure| before.len >= 3 && measure.unit.is_some_and(|(_, spelling)| spelling.len() > 1));
            let measure = measure.unwrap_or(bare);
            self.push_measure(measure, measure.unit.map(|(unit, _)| unit), sign, 0);
            return measure.rest;
        }
        let (suffix, after) = letters(bare.rest);
        if suffix.starts_with('x')
            && let Some(meaning) = self.lexicon.look_up(word_id(&text[..text.len() - after.len()])).meaning
        {
            self.push_word(&text[..text.len() - after.len()], meaning);
            return after;
        }
        if bare.fraction.is_empty()
            && let Some(rest) = self.after_case_word(bare.rest)
        {
            self.push_measure(bare, Some(Unit::PIECES), "", 0);
            return rest;
        }
        let first = bare.with_unit();
        // "300x 16GB" is a speed and a capacity.
        let is_rating = self.rules == Rules::Current && first.value() > LARGEST_CASE && first.rest.starts_with("x ");
        let Some(second) = self
            .next_factor(first.rest)
            .filter(|second| !is_rating || second.unit.is_none_or(|(unit, _)| unit.kind != Kind::Capacity))
        else {
            self.push_measure(first, first.unit.map(|(unit, _)| unit), sign, 0);
            return first.rest;
        };
        let factors: Vec<Measure> = [first]
            .into_iter()
            .chain(std::iter::successors(Some(second), |last| self.next_factor(last.rest)))
            .take(4)
            .collect();
        self.push_product(&factors);
        factors[factors.len() - 1].rest
    }

    /// "6 x 330 ml" is a pack of an amount; "4 x 40 mm" are dimensions that share their unit.
    fn push_product(&mut self, factors: &[Measure]) {
        let shared = factors.iter().rev().find_map(|factor| factor.unit).map(|(unit, _)| unit);
        let is_pack = shared.is_some_and(|unit| unit.kind != Kind::Length);
        for (at, factor) in factors.iter().enumerate() {
            let own = factor.unit.map(|(unit, _)| unit);
            if is_pack {
                self.push_measure(*factor, own.or(Some(Unit::PIECES)), "", 0);
            } else {
                let following = factors[at..].iter().find_map(|factor| factor.unit).map(|(unit, _)| unit);
                self.push_measure(*factor, following, "", Token::DIMENSION);
            }
            self.gap = if at + 1 < factors.len() { 0 } else { Token::GLUED };
        }
    }

    fn push_measure(&mut self, measure: Measure, unit: Option<Unit>, sign: &str, flags: u16) {
        let start = self.text.len();
        if unit.is_none() {
            self.text.push_str(sign);
        }
        measure.write(&mut self.text);
        self.gap |= flags;
        let Some(unit) = unit else {
            self.gap |= if measure.is_padded { Token::PADDED } else { 0 };
            return self.push(start, (Kind::Number, text_id(&self.text.as_bytes()[start..])));
        };
        self.text.push_str(measure.unit.map_or("", |(_, spelling)| spelling));
        self.gap |= if unit.is_imperial { Token::IMPERIAL } else { 0 };
        self.push(start, (unit.kind, quantity_id(Quantity::new(measure.value(), unit))));
    }

    fn push_word(&mut self, word: &str, meaning: (Kind, u32)) {
        let start = self.text.len();
        self.text.push_str(word);
        self.push(start, meaning);
    }

    /// Makes a token of the text from `start` on.
    fn push(&mut self, start: usize, (kind, id): (Kind, u32)) {
        if self.text.len() > start + LONGEST_TOKEN {
            self.text.truncate(self.text.floor_char_boundary(start + LONGEST_TOKEN));
            self.is_cut = true;
        }
        let len = (self.text.len() - start) as u8;
        self.tokens.push(Token {
            id,
            start: start as u16,
            len,
            kind: kind as u8,
            flags: self.gap,
            usage: Usage::default(),
        });
        self.gap = Token::GLUED;
    }
}

/// A run of attached tokens with a number in it is a model code, and so is a long number alone.
fn mark_codes(tokens: &mut [Token]) {
    for run in tokens.chunk_by_mut(|_, next| next.is_attached()) {
        let has_number = run.iter().any(|token| token.kind() == Kind::Number && !token.has(Token::DIMENSION));
        let is_lettered_quantity =
            run.len() > 1 && run[0].kind() == Kind::Word && run[0].len <= 4 && run[1].kind().is_quantity();
        if (has_number && (run.len() > 1 || run[0].len >= 4)) || is_lettered_quantity {
            run.iter_mut().for_each(|token| token.flags |= Token::CODE);
        }
    }
}
