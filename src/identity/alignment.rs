//! Which tokens of two titles say the same thing.

use super::{
    positions::Positions,
    shape::Shape,
    spelling::Spelled,
    tuning::{
        codes::{SPLIT_CODE, SPLIT_NUMBER},
        words::DISTINCTIVE,
    },
};
use crate::product::{
    lexicon::Kind,
    title::{TitleRef, Token},
};
use smallvec::SmallVec;

/// Which tokens of one title the other has.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Matches {
    /// Found with the same meaning, or with the same letters spaced another way.
    pub exact: Positions,
    /// Found with a typo, an ending, or a unit left out.
    pub near: Positions,
    /// Not found. Connectives do not count.
    pub missing: Positions,
}

impl Matches {
    pub fn found(self) -> Positions {
        self.exact.or(self.near)
    }
}

/// The row's side comes first in every pair of sides, and the item's second.
pub(crate) const ROW: usize = 0;
pub(crate) const ITEM: usize = 1;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Alignment {
    pub sides: [Matches; 2],
    /// How many neighbours in the row are neighbours in the item too.
    pub kept_neighbours: u8,
    /// Whether two of them are neighbours there in the other order.
    pub has_swapped_neighbours: bool,
}

impl Alignment {
    pub(super) fn of(titles: [TitleRef; 2], shapes: &[Shape; 2]) -> Alignment {
        let mut alignment = Alignment::default();
        let mut previous = 0;
        for (at, token) in titles[ROW].tokens.iter().enumerate() {
            let same = Positions::of(titles[ITEM].tokens, |theirs| theirs.id == token.id);
            alignment.sides[ROW].exact.0 |= u64::from(!same.is_empty()) << at;
            alignment.sides[ITEM].exact.0 |= same.0;
            alignment.kept_neighbours += u8::from(previous << 1 & same.0 != 0);
            alignment.has_swapped_neighbours |= previous >> 1 & same.0 != 0;
            previous = same.0;
        }
        let is_whole = |side: usize| alignment.sides[side].exact.size() == titles[side].tokens.len();
        if is_whole(ROW) && is_whole(ITEM) && shapes.iter().all(|shape| shape.code.is_empty()) {
            return alignment;
        }
        let content = [shapes[ROW].content, shapes[ITEM].content];
        for side in [ROW, ITEM] {
            alignment.count_repeats(titles, side, &shapes[side]);
        }
        for side in [ROW, ITEM] {
            alignment.join(titles, side, &shapes[side]);
        }
        alignment.find_near(titles, shapes);
        for (matches, content) in alignment.sides.iter_mut().zip(content) {
            matches.missing = content.without(matches.found());
        }
        // A small letter is a function word, unless the other side has another in its place: "Vitamin a", "Vitamin e".
        let letters = [ROW, ITEM].map(|side| {
            alignment.sides[side].missing.filter(|at| titles[side].tokens[*at].len() == 1).collect::<Positions>()
        });
        for side in [ROW, ITEM].into_iter().filter(|side| letters[1 - side].is_empty()) {
            let particles = letters[side].filter(|at| titles[side].tokens[*at].has(Token::PARTICLE)).collect();
            alignment.sides[side].missing = alignment.sides[side].missing.without(particles);
        }
        alignment
    }

    fn find_near(&mut self, titles: [TitleRef; 2], shapes: &[Shape; 2]) {
        let [row, item] = [ROW, ITEM].map(|side| shapes[side].content.without(self.sides[side].exact));
        let mut mark = |ours: usize, theirs: usize| {
            self.sides[ROW].near.0 |= 1 << ours;
            self.sides[ITEM].near.0 |= 1 << theirs;
        };
        for ours in row.and(shapes[ROW].numeric) {
            for theirs in item.and(shapes[ITEM].numeric) {
                if are_near_numbers(titles, [titles[ROW].tokens[ours], titles[ITEM].tokens[theirs]]) {
                    mark(ours, theirs);
                }
            }
        }
        let (row, item) = (row.without(shapes[ROW].numeric), item.without(shapes[ITEM].numeric));
        if row.is_empty() || item.is_empty() {
            return;
        }
        let mut their_words = SmallVec::<(usize, Spelled), 16>::new();
        for at in item.filter(|at| may_be_near(titles[ITEM].tokens[*at])) {
            their_words.push((at, Spelled::of(titles[ITEM].bytes(titles[ITEM].tokens[at]))));
        }
        for ours in row.filter(|at| may_be_near(titles[ROW].tokens[*at])) {
            let word = Spelled::of(titles[ROW].bytes(titles[ROW].tokens[ours]));
            for (theirs, other) in &their_words {
                if word.is_similar(other) && may_be_one_word([titles[ROW].tokens[ours], titles[ITEM].tokens[*theirs]]) {
                    mark(ours, *theirs);
                }
            }
        }
    }

    /// The second "a" of "A220A" is not found in "A220".
    fn count_repeats(&mut self, titles: [TitleRef; 2], side: usize, shape: &Shape) {
        for (first, code) in shape.codes(titles[side]) {
            for (at, token) in code.iter().enumerate().skip(1) {
                let count = |tokens: &[Token]| tokens.iter().filter(|other| other.id == token.id).count();
                if count(&code[..at]) > 0 && count(&code[..at]) >= count(titles[1 - side].tokens) {
                    self.sides[side].exact.0 &= !(1 << (first + at));
                }
            }
        }
    }

    /// Finds a token or a code of one side that the other spreads over several: "clipart" in "clip art".
    fn join(&mut self, titles: [TitleRef; 2], side: usize, shape: &Shape) {
        let (ours, theirs) = (titles[side], titles[1 - side]);
        let open = shape.content.or(shape.code).without(self.sides[side].exact);
        if open.is_empty() && shape.code.is_empty() {
            return;
        }
        let openings = theirs.tokens.iter().fold(0, |all, token| all | opening(theirs.text.get(token.span().start..)));
        let spelled_by = |text: &[u8]| {
            if text.len() > 1 && openings & opening(Some(text)) == 0 { None } else { spelled_by(text, theirs) }
        };
        for (first, code) in shape.codes(ours).filter(|(_, code)| code.len() > 1) {
            let span = Positions::span(first, code.len());
            if !span.without(self.sides[side].exact).is_empty()
                && let Some(parts) = spelled_by(ours.run(code))
            {
                self.sides[side].exact.0 |= span.0;
                self.sides[1 - side].exact.0 |= parts.0;
            }
        }
        for at in shape.content.without(self.sides[side].exact) {
            let is_elsewhere = |parts: &Positions| parts.size() > 1 || parts.and(self.sides[1 - side].exact).is_empty();
            if let Some(parts) = spelled_by(ours.bytes(ours.tokens[at])).filter(is_elsewhere) {
                self.sides[side].exact.0 |= 1 << at;
                self.sides[1 - side].exact.0 |= parts.0;
            }
        }
    }
}

/// One bit that stands for the first two bytes of a text. Most texts are ruled out by it alone.
fn opening(text: Option<&[u8]>) -> u128 {
    match text {
        Some(&[first, second, ..]) => 1 << ((u32::from(first) * 37 + u32::from(second)) % 128),
        _ => 0,
    }
}

/// The consecutive tokens of `title` that spell `text`.
fn spelled_by(text: &[u8], title: TitleRef) -> Option<Positions> {
    let opening = *text.first()?;
    let is_start = |token: &Token| {
        title
            .text
            .get(token.span().start..)
            .is_some_and(|rest| rest.first() == Some(&opening) && rest.starts_with(text))
    };
    title.tokens.iter().enumerate().filter(|(_, token)| is_start(token)).find_map(|(first, token)| {
        let count =
            title.tokens[first..].iter().position(|last| last.span().end == token.span().start + text.len())? + 1;
        let parts = &title.tokens[first..first + count];
        // "2 40ml" is not "240ml", but "010-00576" is "01000576".
        let joins_numbers = parts.windows(2).any(|pair| pair[0].kind() == Kind::Number && pair[1].kind().is_numeric());
        let is_long_code =
            text.len() >= SPLIT_CODE || (text.len() >= SPLIT_NUMBER && text.iter().all(u8::is_ascii_digit));
        // One quantity that is spelled alike and means something else is not the same: 5" and 5%.
        let is_other_quantity = count == 1 && token.kind().is_numeric() && text.last().is_some_and(u8::is_ascii_digit);
        ((!joins_numbers || is_long_code) && !is_other_quantity).then(|| Positions::span(first, count))
    })
}

pub(crate) fn is_near(titles: [TitleRef; 2], tokens: [Token; 2]) -> bool {
    let spelled = |side: usize| Spelled::of(titles[side].bytes(tokens[side]));
    match (tokens[ROW].kind().is_numeric(), tokens[ITEM].kind().is_numeric()) {
        (true, true) => are_near_numbers(titles, tokens),
        (false, false) => {
            tokens.into_iter().all(may_be_near) && may_be_one_word(tokens) && spelled(ROW).is_similar(&spelled(ITEM))
        }
        _ => false,
    }
}

fn are_near_numbers(titles: [TitleRef; 2], [ours, theirs]: [Token; 2]) -> bool {
    if ours.kind() == Kind::Number || theirs.kind() == Kind::Number {
        let digits = |side: usize, token| titles[side].digits(token).iter().skip_while(|digit| **digit == b'0');
        return digits(ROW, ours).eq(digits(ITEM, theirs));
    }
    ours.has(Token::IMPERIAL) != theirs.has(Token::IMPERIAL)
        && ours.quantity().zip(theirs.quantity()).is_some_and(|(ours, theirs)| ours.rounds_to(theirs))
}

fn may_be_near(word: Token) -> bool {
    !(word.has(Token::BIGRAM) || (word.has(Token::CODE) && word.len() < DISTINCTIVE))
}

/// Two words that the lexicon knows differ in meaning, however alike they look, and so do two codes.
fn may_be_one_word(words: [Token; 2]) -> bool {
    words.iter().any(|word| matches!(word.kind(), Kind::Word | Kind::Part))
        && !words.iter().all(|word| word.has(Token::CODE | Token::MPN))
}
