//! The burden of proof: a word that only one side has keeps a row from being matched, until something shows that it
//! does not matter.

use super::{
    habits::OtherRows,
    tuning::{habits::REWORDED_FROM, learning::MOST_SWAPS, verdicts::MOST_ADDED},
    weigh::Pair,
};
use crate::{
    identity::{Alignment, Conflict, ConflictKind, ITEM, Positions, ROW},
    product::{
        lexicon::Kind,
        title::{TitleRef, Token},
    },
};
use smallvec::SmallVec;

/// A word that only the row has, one that only the item has, or one of each that may stand for the other.
pub(super) type Leftover = [Option<u32>; 2];

/// Each leftover word of a pair once, and where they are few, each swap that they allow.
pub(super) fn all(titles: [TitleRef; 2], pair: &Pair) -> SmallVec<Leftover, 8> {
    let ids = |side: usize| titles[side].distinct(pair.missing(side)).map(|(_, token)| Some(token.id));
    let mut all: SmallVec<_, _> =
        ids(ROW).map(|ours| [ours, None]).chain(ids(ITEM).map(|theirs| [None, theirs])).collect();
    if pair.missing(ROW).size() * pair.missing(ITEM).size() <= MOST_SWAPS {
        all.extend(ids(ROW).flat_map(|ours| ids(ITEM).map(move |theirs| [ours, theirs])));
    }
    all
}

/// The words of each side that are left over, and are not so in most of this supplier's matches.
fn unusual(titles: [TitleRef; 2], alignment: &Alignment, others: &OtherRows) -> [Positions; 2] {
    [ROW, ITEM].map(|side| {
        let is_unusual = |token: Token| !token.has(Token::APPENDED) && !others.is_habit(side, token);
        alignment.sides[side].missing.filter(|at| is_unusual(titles[side].tokens[*at])).collect()
    })
}

/// Whether a match is further from its item's title than a copy of a sibling's title would be.
pub(super) fn is_reworded(titles: [TitleRef; 2], alignment: &Alignment, others: &OtherRows) -> bool {
    if alignment.sides.iter().all(|side| side.missing.is_empty()) {
        return false;
    }
    let leftovers: usize = unusual(titles, alignment, others).iter().map(|words| words.size()).sum();
    let breaks = alignment.sides[ROW].exact.size().saturating_sub(1 + usize::from(alignment.kept_neighbours));
    leftovers >= REWORDED_FROM || (leftovers > 0 && breaks > leftovers)
}

/// The first difference in wording that nothing explains.
///
/// A function word, a habit of the supplier's or a person's decision explains one word. A supplier that words its
/// titles itself, or an equal model code, leaves most of them to the ranker.
pub(super) fn unexplained(
    titles: [TitleRef; 2],
    pair: &Pair,
    others: &OtherRows,
    has_own_wording: bool,
) -> Option<Conflict> {
    let swapped = others.swapped(titles, &pair.alignment);
    let in_doubt = |side: usize| match (has_own_wording, pair.facts.shares_code) {
        (true, _) => added_to_a_copy(titles[side], pair, side),
        (false, true) if side == ROW => outer_words(titles[ROW]),
        (false, true) => Positions::default(),
        (false, false) => pair.missing(side),
    };
    let leftover = |side: usize| {
        let is_open = |at: &usize| {
            !titles[side].tokens[*at].has(Token::APPENDED) && !others.is_harmless(side, titles[side].tokens[*at])
        };
        let at = pair.missing(side).without(swapped[side]).and(in_doubt(side)).find(is_open)?;
        Some(Conflict::on_side(ConflictKind::Qualifier, side, at))
    };
    let is_letter = |conflict: &Conflict, side: usize| {
        conflict.at[side].is_some_and(|at| titles[side].tokens[usize::from(at)].len() == 1)
    };
    let is_left_to_ranker = |conflict: &Conflict| match conflict.kind {
        // One more letter in a code is a variant far more often than it is a region.
        ConflictKind::ModelSuffix => has_own_wording && !is_letter(conflict, ROW) && !is_letter(conflict, ITEM),
        ConflictKind::Spelling | ConflictKind::WordOrder | ConflictKind::TellingWord => {
            has_own_wording || pair.facts.shares_code
        }
        _ => has_own_wording,
    };
    let mut conflicts = pair.conflicts.iter().copied();
    let conflict = conflicts.find(|conflict| !is_left_to_ranker(conflict) && !others.explains(*conflict, titles));
    conflict.or_else(|| leftover(ROW)).or_else(|| leftover(ITEM))
}

fn plain_words(title: TitleRef) -> Positions {
    Positions::of(title.tokens, |token| token.kind() == Kind::Word && !token.has(Token::CODE | Token::BRAND))
}

/// The plain words of a title that is the other with only a word or two added.
fn added_to_a_copy(title: TitleRef, pair: &Pair, side: usize) -> Positions {
    let is_near_copy =
        pair.facts.is_extension && pair.missing(ROW).size() + pair.missing(ITEM).size() <= MOST_ADDED[side];
    if is_near_copy && (side == ROW || !pair.facts.shares_code) { plain_words(title) } else { Positions::default() }
}

/// The first and the last plain word. One of them names the thing, which may be a part for the model and not the model.
fn outer_words(title: TitleRef) -> Positions {
    let words = plain_words(title);
    words.min().into_iter().chain(words.max()).collect()
}
