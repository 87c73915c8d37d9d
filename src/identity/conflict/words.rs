//! Words that one title has and the other lacks.

use super::{ConflictKind, Finder};
use crate::{
    identity::{
        alignment::{ITEM, ROW, is_near},
        positions::Positions,
        tuning::{conflicts::*, words::LONG_WORD},
    },
    product::{
        lexicon::Kind,
        title::{Token, is_abbreviation},
    },
};

impl Finder<'_> {
    /// Every pair is a conflict of its own, so that explaining one word away leaves the others.
    pub(super) fn other_words(&mut self) {
        let overlap = self.overlap;
        let [row, item] = [overlap.own(ROW), overlap.own(ITEM)];
        let is_all_that_differs = row.size().max(item.size()) <= if self.is_anchored { 1 } else { 2 };
        if !is_all_that_differs && (overlap.shape(ROW).flags | overlap.shape(ITEM).flags) & Token::OPTION == 0 {
            return;
        }
        for (ours, theirs) in row.pairs_with(item) {
            let tokens = [overlap.token(ROW, ours), overlap.token(ITEM, theirs)];
            if tokens.iter().all(|token| !token.kind().is_numeric())
                && (is_all_that_differs || tokens.iter().any(|token| token.has(Token::OPTION)))
            {
                self.add(ConflictKind::OtherWord, [Some(ours), Some(theirs)]);
            }
        }
    }

    /// Words that are near enough to align may still be two words: "nitrite" and "nitrate", "8" and "8a".
    pub(super) fn near_words(&mut self) {
        if self.is_anchored {
            return;
        }
        for (ours, theirs) in self.overlap.side(ROW).near.pairs_with(self.overlap.side(ITEM).near) {
            let tokens = [self.overlap.token(ROW, ours), self.overlap.token(ITEM, theirs)];
            let mut words = [ROW, ITEM].map(|side| (tokens[side], self.overlap.titles[side].bytes(tokens[side])));
            words.sort_by_key(|(_, word)| word.len());
            let [(short, part), (long, whole)] = words;
            let is_doubtful = if short.kind().is_numeric() {
                short.kind() == Kind::Number
                    && whole.len() == part.len() + 1
                    && whole.starts_with(part)
                    && !long.has(Token::DIMENSION)
            } else {
                self.is_nearly_alike
                    && !short.has(Token::DOTTED)
                    && is_near(self.overlap.titles, tokens)
                    && !is_slip(short, [part, whole], self.overlap.side(ROW).near.size() > 1)
            };
            if is_doubtful {
                return self.add(ConflictKind::OtherWord, [Some(ours), Some(theirs)]);
            }
        }
    }

    /// Tokens that count as one, or as nothing, and yet may be what tells two products apart.
    pub(super) fn spellings(&mut self) {
        let [row, item] = self.overlap.titles;
        let may_differ =
            |token: Token| matches!(token.kind(), Kind::Word | Kind::Number) && !token.has(Token::RESPELLED);
        // Two spellings of one word differ in their length, or in a zero that is not kept.
        let form = |token: &Token| (token.id, token.len(), token.has(Token::PADDED));
        for ours in self.overlap.side(ROW).exact {
            let token = row.tokens[ours];
            if !may_differ(token) || item.tokens.iter().any(|other| form(other) == form(&token)) {
                continue;
            }
            let differs = |other: &Token| {
                other.id == token.id
                    && may_differ(*other)
                    && (token.has(Token::PADDED) != other.has(Token::PADDED)
                        || is_plural(row.bytes(token), item.bytes(*other)))
            };
            if let Some(theirs) = item.tokens.iter().position(differs) {
                self.add(ConflictKind::Spelling, [Some(ours), Some(theirs)]);
            }
        }
        // "In Ear" and "On Ear".
        if [ROW, ITEM]
            .into_iter()
            .any(|side| self.overlap.shape(side).content.size() == self.overlap.titles[side].tokens.len())
        {
            return;
        }
        let [row, item] = [ROW, ITEM].map(|side| {
            let is_function_word = |token: Token| token.kind().is_connective() && token.kind() != Kind::Filler;
            let (tokens, matches) = (self.overlap.titles[side].tokens, self.overlap.side(side));
            let others = Positions::span(0, tokens.len()).without(matches.found().or(matches.missing));
            others.filter(|at| is_function_word(tokens[*at])).collect::<Positions>()
        });
        if let Some((ours, theirs)) =
            row.pairs_with(item).find(|&(ours, theirs)| self.overlap.share_a_neighbour(ours, theirs))
        {
            self.add(ConflictKind::Spelling, [Some(ours), Some(theirs)]);
        }
    }

    pub(super) fn one_sided(&mut self, side: usize) {
        for at in self.overlap.own(side) {
            let token = self.overlap.token(side, at);
            let is_telling = side == ROW && token.usage.tells_siblings_apart();
            if token.kind() == Kind::Word && token.len() > VERSION_LENGTH && !is_telling {
                continue;
            }
            if let Some(kind) = self.kind_of_extra(side, at) {
                self.add_on(kind, side, at);
            }
        }
    }

    /// What it means that only this side has the token.
    fn kind_of_extra(&self, side: usize, at: usize) -> Option<ConflictKind> {
        let (title, matches) = (self.overlap.titles[side], self.overlap.side(side));
        let (token, before) = (title.tokens[at], title.tokens.get(at.wrapping_sub(1)));
        let other_has_own = || !self.overlap.missing(1 - side, |other| other.kind() == token.kind()).is_empty();
        let follows_found = matches.found().has(at.wrapping_sub(1)) && !token.has(Token::AFTER_BREAK);
        let is_included = before.is_some_and(|before| matches!(before.kind(), Kind::Stop | Kind::Company));
        // A "Stand Blender" is no stand.
        let describes_next = matches.found().has(at + 1)
            && title.tokens[at + 1].kind() == Kind::Word
            && !title.tokens[at + 1].has(Token::CODE | Token::BRAND)
            && at > 0;
        let precedes_found = matches.found().has(at + 1);
        let is_beside_name = follows_found || (precedes_found && !token.has(Token::GLUED));
        // "Console 2" and "Vitamin D": a short token inside the name, or right after it.
        let is_version = || {
            let is_inside = follows_found && (precedes_found || at + 1 == title.tokens.len());
            let follows_code = token.len() == 1 && before.is_some_and(|before| before.has(Token::CODE));
            let is_early_number = token.kind() == Kind::Number && at <= VERSION_PLACE;
            token.len() <= VERSION_LENGTH
                && !token.has(Token::CODE)
                && is_inside
                && ((self.is_nearly_alike && !self.is_anchored) || follows_code || is_early_number)
        };
        Some(match token.kind() {
            Kind::Pack if token.quantity().is_some_and(|pack| pack.value > 1.0) && !other_has_own() => {
                ConflictKind::Pack
            }
            Kind::Edition if is_beside_name && (!self.is_anchored || self.is_nearly_alike) => ConflictKind::Edition,
            Kind::Condition => ConflictKind::Condition,
            Kind::Package => ConflictKind::Extra,
            Kind::Accessory if !is_included && (self.is_nearly_alike || at == 0) => ConflictKind::Extra,
            Kind::Negation if other_has_own() => return None,
            Kind::Negation if precedes_found && title.word(token) != "free" => ConflictKind::Negation,
            Kind::Negation | Kind::Accessory | Kind::Numeral
                if !self.is_anchored || matches.missing.size() <= ACCESSORY_AMONG =>
            {
                ConflictKind::Qualifier
            }
            Kind::Part if matches.missing.size() <= PART_AMONG && !is_included && !describes_next => {
                ConflictKind::Qualifier
            }
            kind if kind.is_attribute() && self.has_found(side, |found| found.kind() == kind) => {
                ConflictKind::Qualifier
            }
            Kind::Number | Kind::Word | Kind::Size if is_version() => ConflictKind::Qualifier,
            _ if side == ROW && token.usage.tells_siblings_apart() && !self.is_anchored => ConflictKind::TellingWord,
            _ => return None,
        })
    }
}

/// Of two spellings of one word.
fn is_plural(a: &[u8], b: &[u8]) -> bool {
    a.ends_with(b"s") != b.ends_with(b"s") || a.ends_with(b"sses") || b.ends_with(b"sses")
}

/// Whether the shorter of two like words is the longer with one slip of the hand, or abbreviated. Only a title that
/// `abbreviates` other words too can show that "Lamp" stands for "Lampshade".
fn is_slip(short: Token, [part, whole]: [&[u8]; 2], abbreviates: bool) -> bool {
    let start = part.iter().zip(whole).take_while(|(a, b)| a == b).count();
    let end = part[start..].iter().rev().zip(whole.iter().rev()).take_while(|(a, b)| a == b).count();
    let lacks_vowels = || !part.iter().skip(1).any(|letter| b"aeiou".contains(letter)) && part.is_ascii();
    match (&part[start..part.len() - end], &whole[start..whole.len() - end]) {
        ([], [_]) if end > 0 || part.len() >= LONG_WORD => true,
        (b"s", b"z") | (b"z", b"s") => true,
        ([a, b], [c, d]) if (a, b) == (d, c) => true,
        _ => short.usage.commonness == 0 && is_abbreviation(part, whole) && (abbreviates || lacks_vowels()),
    }
}
