//! Titles that share their words and mean different things.

use super::{ConflictKind, Finder};
use crate::{
    identity::{alignment::ROW, positions::Positions},
    product::{
        lexicon::Kind,
        title::{TitleRef, Token},
    },
};

impl Finder<'_> {
    /// "HDMI to VGA" against "VGA to HDMI".
    pub(super) fn direction(&mut self) {
        let [row, item] = self.overlap.titles;
        if let Some((ours, theirs)) =
            Ends::of(row).zip(Ends::of(item)).filter(|(ours, theirs)| ours.is_reverse_of(theirs))
        {
            self.add(ConflictKind::Order, [Some(ours.at), Some(theirs.at)]);
        }
    }

    /// Of a flavour and a noun the last is the product, and "French-English" has a direction.
    pub(super) fn compounds(&mut self) {
        let [row, item] = self.overlap.titles;
        let is_compound = |pair: &[Token]| match (pair[0].kind(), pair[1].kind()) {
            (Kind::Flavour, Kind::Word) | (Kind::Word, Kind::Flavour) => !pair[1].has(Token::AFTER_BREAK),
            (Kind::Word, Kind::Word) => pair[1].has(Token::LINKED) && pair.iter().all(|word| word.len() > 2),
            _ => false,
        };
        for (ours, pair) in row.tokens.windows(2).enumerate().filter(|(_, pair)| is_compound(pair)) {
            let is_swapped =
                |theirs: &[Token]| (theirs[0].id, theirs[1].id) == (pair[1].id, pair[0].id) && is_compound(theirs);
            if let Some(theirs) = item.tokens.windows(2).position(is_swapped) {
                self.add(ConflictKind::Order, [Some(ours), Some(theirs)]);
            }
        }
    }

    /// The last of two nouns is the product. A brand may stand on either side of one.
    pub(super) fn word_order(&mut self) {
        let [row, item] = self.overlap.titles;
        let is_plain = |word: &Token| matches!(word.kind(), Kind::Word | Kind::Accessory | Kind::Part);
        let is_phrase = |pair: &[Token]| {
            !pair[1].has(Token::AFTER_BREAK)
                && pair.iter().all(|word| is_plain(word) && !word.has(Token::BRAND | Token::CODE | Token::BIGRAM))
        };
        for (ours, pair) in row.tokens.windows(2).enumerate().filter(|(_, pair)| is_phrase(pair)) {
            let place = |ids| {
                item.tokens.windows(2).position(|theirs| [theirs[0].id, theirs[1].id] == ids && is_phrase(theirs))
            };
            if let Some(theirs) = place([pair[1].id, pair[0].id])
                && place([pair[0].id, pair[1].id]).is_none()
            {
                return self.add(ConflictKind::WordOrder, [Some(ours), Some(theirs)]);
            }
        }
    }

    /// "W34 L32" and "W32 L34" have the same words, but their values have changed labels.
    pub(super) fn labels(&mut self) {
        let [row, item] = self.overlap.titles.map(|title| title.tokens);
        let is_value =
            |token: Token| (token.kind().is_numeric() || token.kind().is_attribute()) && !token.has(Token::DIMENSION);
        let values = self.overlap.side(ROW).exact.without(self.overlap.shape(ROW).plain);
        let values: Positions = values.filter(|at| is_value(row[*at])).collect();
        let place = |ours: usize| item.iter().position(|token| token.id == row[ours].id);
        let is_first = |ours: usize| row[..ours].iter().all(|token| token.id != row[ours].id);
        let pairs =
            values.flat_map(|a| values.filter(move |b| *b > a && row[a].kind() == row[*b].kind()).map(move |b| (a, b)));
        for (a, b) in pairs.filter(|(a, b)| is_first(*a) && is_first(*b)) {
            let Some((their_a, their_b)) = place(a).zip(place(b)).filter(|(their_a, their_b)| their_a > their_b) else {
                continue;
            };
            if self.overlap.share_a_neighbour(a, their_b) && self.overlap.share_a_neighbour(b, their_a) {
                return self.add(ConflictKind::Order, [Some(a), Some(their_b)]);
            }
        }
    }

    /// "Lid for Brio Kettle" against "Brio Kettle": what the two share stands only after the "for".
    pub(super) fn purpose(&mut self, side: usize) {
        let matches = self.overlap.side(side);
        let Some(at) = self.overlap.titles[side].tokens.iter().position(|token| token.kind() == Kind::Purpose) else {
            return;
        };
        let before = Positions::span(0, at);
        let is_lone = !matches.exact.has(at) && self.overlap.side(1 - side).found().has(0);
        let mostly_after = matches.found().and(before).size() * 3 <= matches.found().size();
        if is_lone && mostly_after && matches.missing.has(at.wrapping_sub(1)) {
            self.add_on(ConflictKind::Accessory, side, at - 1);
        }
    }

    /// "Drill Battery" is for the drill that "Drill with Battery" is.
    pub(super) fn company(&mut self, side: usize) {
        let tokens = self.overlap.titles[side].tokens;
        for at in Positions::of(tokens, |token| token.kind() == Kind::Company).without(self.overlap.side(side).exact) {
            let is_extra = |next: &usize| {
                self.overlap.side(side).exact.has(*next) && matches!(tokens[*next].kind(), Kind::Accessory | Kind::Part)
            };
            if (at + 1..=at + 2).any(|next| is_extra(&next)) {
                self.add_on(ConflictKind::Qualifier, side, at);
            }
        }
    }
}

/// The words on either side of a "to".
struct Ends<'a> {
    at: usize,
    from: &'a [Token],
    to: &'a [Token],
}

impl<'a> Ends<'a> {
    fn of(title: TitleRef<'a>) -> Option<Ends<'a>> {
        const REACH: usize = 3;
        let at = title.tokens.iter().position(|token| token.kind() == Kind::Direction)?;
        Some(Ends {
            at,
            from: &title.tokens[at.saturating_sub(REACH)..at],
            to: &title.tokens[at + 1..title.tokens.len().min(at + 1 + REACH)],
        })
    }

    fn is_reverse_of(&self, other: &Ends) -> bool {
        let has = |tokens: &[Token], token: &Token| tokens.iter().any(|other| other.id == token.id);
        let crosses = |a: &Ends, b: &Ends| {
            a.from.iter().any(|token| !has(a.to, token) && has(b.to, token) && !has(b.from, token))
        };
        crosses(self, other) && crosses(other, self)
    }
}
