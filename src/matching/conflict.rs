//! What speaks against two titles being one product, whatever their score.

use super::{
    alignment::{ITEM, Positions, ROW, is_near},
    codes::Fate,
    comparison::Comparison,
};
use crate::product::{
    lexicon::Kind,
    title::{TitleRef, Token},
};
use smallvec::SmallVec;

/// The kinds of conflict, from the plainest to the most tentative.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Clash {
    /// Different amounts of the same thing.
    Quantity,
    /// Different values of one attribute.
    Attribute,
    Dimensions,
    ModelNumber,
    Number,
    /// One is a pack, and the other does not say so.
    Pack,
    /// A word such as "Pro" on one side.
    Edition,
    /// "No Sugar" against "Sugar".
    Negation,
    /// "HDMI to VGA" against "VGA to HDMI", and "Milk Chocolate" against "Chocolate Milk".
    Order,
    /// One is something for the other.
    Accessory,
    Brand,
    PartNumber,
    ModelLetters,
    /// A title was too long to compare whole.
    Unread,
    // From here on, a supplier's habits can explain a conflict away.
    /// One model code has a part that the other lacks.
    ModelSuffix,
    /// A further colour, a version, a word such as "case" or "without" on one side.
    Qualifier,
    /// Alike but for a word on each side.
    OtherWord,
    /// One side lacks a word that tells this catalog's siblings apart.
    TellingWord,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Conflict {
    pub clash: Clash,
    /// The token at fault on each side, if that side has one.
    pub at: [Option<u8>; 2],
}

pub(crate) type Conflicts = SmallVec<[Conflict; 4]>;

impl Conflict {
    pub fn is_tentative(self) -> bool {
        self.clash >= Clash::ModelSuffix
    }
}

/// All conflicts, plainest first.
pub(super) fn find(comparison: &Comparison) -> Conflicts {
    let mut finder = Finder { c: comparison, is_anchored: comparison.shares_a_long_code(), found: Conflicts::new() };
    finder.values();
    finder.dimensions();
    finder.codes();
    finder.numbers();
    finder.order();
    finder.columns();
    finder.other_words();
    finder.near_words();
 finder.labels();
    for side in [ROW, ITEM] {
        finder.one_sided(side);
        finder.purpose(side);
 finder.company(side);
    }
    let [row, item] = comparison.titles;
    if (row.is_cut || item.is_cut) && row.name_key != item.name_key {
        finder.add(Clash::Unread, [None, None]);
    }
    finder.found.sort_by_key(|conflict| conflict.clash);
    finder.found
}

struct Finder<'a> {
    c: &'a Comparison<'a>,
    /// Both have one long code, whole, so small differences elsewhere are wording.
    is_anchored: bool,
    found: Conflicts,
}

impl Finder<'_> {
    fn add(&mut self, clash: Clash, at: [Option<usize>; 2]) {
        self.found.push(Conflict { clash, at: at.map(|at| at.map(|at| at as u8)) });
    }

    fn add_on(&mut self, clash: Clash, side: usize, at: usize) {
        self.add(clash, if side == ROW { [Some(at), None] } else { [None, Some(at)] });
    }

    /// Whether each side has a token that passes and that the other lacks; if so, the first of each.
    fn on_both_sides(&self, passes: impl Fn(Token) -> bool + Copy) -> Option<[Option<usize>; 2]> {
        let row = self.c.missing(ROW, passes).next()?;
        Some([Some(row), Some(self.c.missing(ITEM, passes).next()?)])
    }

    fn has_found(&self, side: usize, passes: impl Fn(Token) -> bool) -> bool {
        self.c.side(side).found().any(|at| passes(self.c.token(side, at)))
    }

    fn values(&mut self) {
        let kinds = |side| self.c.side(side).missing.fold(0, |set, at| set | 1 << self.c.token(side, at).kind() as u8);
        for kind in Positions(kinds(ROW) & kinds(ITEM)).filter_map(|kind| Kind::from_repr(kind as u8)) {
            if let Some(at) =
                self.on_both_sides(|token| token.kind() == kind).filter(|_| kind.is_quantity() || kind.is_attribute())
            {
                self.add(if kind.is_quantity() { Clash::Quantity } else { Clash::Attribute }, at);
            }
        }
        let is_amount = |token: Token| matches!(token.kind(), Kind::Volume | Kind::Weight);
        if let Some(at) = self.on_both_sides(is_amount).filter(|_| !self.has_found(ROW, is_amount)) {
            self.add(Clash::Quantity, at);
        }
    }

    /// 40 x 40 has no number that 40 x 60 lacks, so dimensions are compared as wholes.
    fn dimensions(&mut self) {
        let [row, item] = self.c.titles.map(|title| Positions::of(title.tokens, |token| token.has(Token::DIMENSION)));
        let missing = |side, of: Positions| of.and(self.c.side(side).missing).size();
        if row.size() == item.size() && missing(ROW, row) + missing(ITEM, item) > 0 {
            self.add(Clash::Dimensions, [{ row }.next(), { item }.next()]);
        }
    }

    fn codes(&mut self) {
        for side in [ROW, ITEM] {
            for code in &self.c.codes[side] {
                let ours = code.tokens.and(self.c.side(side).missing).next();
                match (code.fate, ours) {
                    (Fate::OtherNumber, _) if side == ROW => self.add(Clash::ModelNumber, [ours, code.rival]),
                    (Fate::OtherLetters, _) if side == ROW => self.add(Clash::ModelLetters, [ours, code.rival]),
                    (Fate::Longer, Some(at)) if !self.is_anchored => self.add_on(Clash::ModelSuffix, side, at),
                    _ => {}
                }
            }
        }
    }

    fn numbers(&mut self) {
        let [row, item] = [ROW, ITEM]
            .map(|side| self.c.missing(side, |token| token.kind().is_numeric() || token.kind() == Kind::Size));
        let is_all_that_differs = self.is_nearly_alike();
        let is_bare = |side, at| self.c.token(side, at).kind() == Kind::Number;
        let mut pairs = row.flat_map(|ours| item.map(move |theirs| (ours, theirs)));
        let clashing = pairs.find(|&(ours, theirs)| {
            (is_bare(ROW, ours) || is_bare(ITEM, theirs))
                && (is_all_that_differs || self.c.share_a_neighbour(ours, theirs))
        });
        if let Some((ours, theirs)) = clashing {
            self.add(Clash::Number, [Some(ours), Some(theirs)]);
        }
    }

    fn order(&mut self) {
        let [row, item] = self.c.titles;
        if let Some((ours, theirs)) =
            Ends::of(row).zip(Ends::of(item)).filter(|(ours, theirs)| ours.is_reverse_of(theirs))
        {
            self.add(Clash::Order, [Some(ours.at), Some(theirs.at)]);
        }
        // Of a flavour and a noun the last is the product, and "French-English" has a direction.
        let is_compound = |pair: &[Token]| {
            match (pair[0].kind(), pair[1].kind()) {
 (Kind::Flavour, Kind::Word) | (Kind::Word, Kind::Flavour) => !pair[1].has(Token::AFTER_BREAK),
 (Kind::Word, Kind::Word) => pair[1].has(Token::LINKED) && pair.iter().all(|word| word.len() > 2),
 _ => false }
        };
        for (ours, pair) in row.tokens.windows(2).enumerate().filter(|(_, pair)| is_compound(pair)) {
            let is_swapped =
                |theirs: &[Token]| (theirs[0].id, theirs[1].id) == (pair[1].id, pair[0].id) && is_compound(theirs);
            if let Some(theirs) = item.tokens.windows(2).position(is_swapped) {
                self.add(Clash::Order, [Some(ours), Some(theirs)]);
            }
        }
    }

    fn columns(&mut self) {
        let is_brand = |token: Token| token.has(Token::BRAND) && !token.kind().is_connective();
        if let Some(at) =
            self.on_both_sides(is_brand).filter(|_| !self.has_found(ROW, is_brand) && !self.has_found(ITEM, is_brand))
        {
            self.add(Clash::Brand, at);
        }
        let starts = self.c.titles.map(|title| title.tokens.iter().position(|token| token.has(Token::MPN)));
        let lacks = |side| !self.c.missing(side, |token| token.has(Token::MPN) && token.has(Token::CODE)).is_empty();
        let are_codes = self.c.titles.iter().all(|title| title.tokens.iter().any(|token| token.has(Token::MPN) && token.has(Token::CODE)));
        if self.on_both_sides(|token| token.has(Token::MPN)).is_some() || (are_codes && (lacks(ROW) || lacks(ITEM))) {
            self.add(Clash::PartNumber, starts);
        }
    }

    fn other_words(&mut self) {
        let [row, item] = [ROW, ITEM].map(|side| self.c.missing(side, |token| !token.has(Token::APPENDED)));
        let is_word = |side, at: &usize| !self.c.token(side, *at).kind().is_numeric();
        let mut pairs = row
            .filter(|at| is_word(ROW, at))
            .flat_map(|ours| item.filter(|at| is_word(ITEM, at)).map(move |theirs| (ours, theirs)));
        let is_all_that_differs = row.size().max(item.size()) <= if self.is_anchored { 1 } else { 2 };
        let is_option =
            |ours, theirs| self.c.token(ROW, ours).has(Token::OPTION) || self.c.token(ITEM, theirs).has(Token::OPTION);
        if let Some((ours, theirs)) = pairs.find(|&(ours, theirs)| is_all_that_differs || is_option(ours, theirs)) {
            self.add(Clash::OtherWord, [Some(ours), Some(theirs)]);
        }
    }

    /// Words that are near enough to align may still be two words: "nitrite" and "nitrate", "8" and "8a".
    fn near_words(&mut self) {
        if self.is_anchored {
            return;
        }
        for (ours, theirs) in self.c.side(ROW).near.flat_map(|ours| self.c.side(ITEM).near.map(move |theirs| (ours, theirs))) {
            let tokens = [self.c.token(ROW, ours), self.c.token(ITEM, theirs)];
            let mut words = [ROW, ITEM].map(|side| (tokens[side], self.c.titles[side].bytes(tokens[side])));
            words.sort_by_key(|(_, word)| word.len());
            let [(short, part), (long, whole)] = words;
            let is_doubtful = if short.kind().is_numeric() {
                short.kind() == Kind::Number && whole.len() == part.len() + 1 && whole.starts_with(part) && !long.has(Token::DIMENSION)
            } else {
                self.is_nearly_alike() && !short.has(Token::DOTTED) && is_near(self.c.titles, tokens) && !is_slip(short, part, whole)
            };
            if is_doubtful {
                return self.add(Clash::OtherWord, [Some(ours), Some(theirs)]);
            }
        }
    }

    /// "W34 L32" and "W32 L34" have the same words, but their values have changed labels.
    fn labels(&mut self) {
        let [row, item] = self.c.titles.map(|title| title.tokens);
        let is_value = |token: Token| (token.kind().is_numeric() || token.kind().is_attribute()) && !token.has(Token::DIMENSION);
        let values = Positions::of(row, is_value).and(self.c.side(ROW).exact);
        let place = |ours: usize| item.iter().position(|token| token.id == row[ours].id);
        let is_first = |ours: usize| row[..ours].iter().all(|token| token.id != row[ours].id);
        let pairs = values.flat_map(|a| values.filter(move |b| *b > a && row[a].kind() == row[*b].kind()).map(move |b| (a, b)));
        for (a, b) in pairs.filter(|(a, b)| is_first(*a) && is_first(*b)) {
            let Some((their_a, their_b)) = place(a).zip(place(b)).filter(|(their_a, their_b)| their_a > their_b) else { continue };
            let stands_in = |ours, theirs| self.c.share_a_neighbour(ours, theirs);
            if stands_in(a, their_b) && stands_in(b, their_a) {
                return self.add(Clash::Order, [Some(a), Some(their_b)]);
            }
        }
    }

    /// "Drill Battery" is for the drill that "Drill with Battery" is.
    fn company(&mut self, side: usize) {
        let tokens = self.c.titles[side].tokens;
        for at in Positions::of(tokens, |token| token.kind() == Kind::Company).without(self.c.side(side).exact) {
            let is_extra = |next: &usize| self.c.side(side).exact.has(*next) && matches!(tokens[*next].kind(), Kind::Accessory | Kind::Part);
            if (at + 1..=at + 2).any(|next| is_extra(&next)) && self.c.side(1 - side).missing.is_empty() {
                self.add_on(Clash::Qualifier, side, at);
            }
        }
    }

    fn is_nearly_alike(&self) -> bool {
        self.c.side(ROW).missing.size() + self.c.side(ITEM).missing.size() <= 4
    }

    fn one_sided(&mut self, side: usize) {
        let (tokens, found) = (self.c.titles[side].tokens, self.c.side(side).found());
        let is_nearly_alike = self.is_nearly_alike();
        let other_has = |kind| !self.c.missing(1 - side, |token| token.kind() == kind).is_empty();
        for at in self.c.missing(side, |token| !token.has(Token::APPENDED)) {
            let token = tokens[at];
            let follows_found = found.has(at.wrapping_sub(1)) && !token.has(Token::AFTER_BREAK);
            let follows_with = tokens.get(at.wrapping_sub(1)).is_some_and(|before| matches!(before.kind(), Kind::Stop | Kind::Company));
            let is_between_found = follows_found && (found.has(at + 1) || at + 1 == tokens.len());
            let clash = match token.kind() {
                Kind::Pack if token.quantity().is_some_and(|pack| pack.value > 1.0) && !other_has(Kind::Pack) => {
                    Clash::Pack
                }
                Kind::Edition
                    if (follows_found || (found.has(at + 1) && !token.has(Token::GLUED)))
                        && (!self.is_anchored || is_nearly_alike) =>
                {
                    Clash::Edition
                }
                Kind::Condition => Clash::Edition,
                Kind::Negation if other_has(Kind::Negation) => continue,
                Kind::Negation if found.has(at + 1) && self.c.titles[side].word(token) != "free" => Clash::Negation,
                Kind::Negation | Kind::Accessory | Kind::Numeral
                    if !self.is_anchored || self.c.side(side).missing.size() <= 3 =>
                {
                    Clash::Qualifier
                }
                Kind::Part if self.c.side(side).missing.size() <= 2 && !follows_with => Clash::Qualifier,
                kind if kind.is_attribute() && self.has_found(side, |found| found.kind() == kind) => Clash::Qualifier,
                Kind::Number | Kind::Word | Kind::Size
                    if token.len() <= 2
                        && is_between_found
                        && !token.has(Token::CODE)
                        && (is_nearly_alike && !self.is_anchored
                            || token.len() == 1 && tokens[at - 1].has(Token::CODE)
                            || token.kind() == Kind::Number && at <= 3) =>
                {
                    Clash::Qualifier
                }
                _ if side == ROW && token.usage.tells_siblings_apart() && !self.is_anchored => Clash::TellingWord,
                _ => continue,
            };
            self.add_on(clash, side, at);
        }
    }

    /// "Lid for Brio Kettle" against "Brio Kettle": what the two share stands only after the "for".
    fn purpose(&mut self, side: usize) {
        let matches = self.c.side(side);
        let Some(at) = self.c.titles[side].tokens.iter().position(|token| token.kind() == Kind::Purpose) else {
            return;
        };
        let before = Positions::span(0, at);
        let is_lone = !matches.exact.has(at) && self.c.side(1 - side).found().has(0);
        let mostly_after = matches.found().and(before).size() * 3 <= matches.found().size();
        if is_lone && mostly_after && matches.missing.has(at.wrapping_sub(1)) {
            self.add_on(Clash::Accessory, side, at - 1);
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

/// Whether the shorter of two like words is the longer with an ending, an abbreviation or one slip of the hand.
fn is_slip(short: Token, part: &[u8], whole: &[u8]) -> bool {
    let start = part.iter().zip(whole).take_while(|(a, b)| a == b).count();
    let end = part[start..].iter().rev().zip(whole.iter().rev()).take_while(|(a, b)| a == b).count();
    match (&part[start..part.len() - end], &whole[start..whole.len() - end]) {
        ([], [_]) => true,
        ([a, b], [c, d]) if (a, b) == (d, c) => true,
        // "Lamp" is not short for "lampshade" in a catalog that has lamps.
        ([], added) if end == 0 => added.len() < 3 || short.usage.commonness == 0,
        (ours, theirs) => part.len() <= 4 || (end == 0 && ours.len().max(theirs.len()) <= 4),
    }
}
