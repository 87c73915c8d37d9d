//! The burden of proof: a word that only one side has keeps a row from being matched, until something shows that it
//! does not matter.

use super::{habits::OtherRows, tuning::verdicts::MOST_ADDED, weigh::Pair};
use crate::{
    identity::{Conflict, ConflictKind, ITEM, ROW},
    product::{
        lexicon::Kind,
        title::{TitleRef, Token},
    },
};

/// The first difference in wording that nothing explains.
///
/// A function word, a habit of the supplier's or a person's decision explains one word. A supplier that words its
/// titles itself, or a model code, leaves all of them to the ranker, unless one title just adds words to the other.
pub(super) fn unexplained(
    titles: [TitleRef; 2],
    pair: &Pair,
    others: &OtherRows,
    has_own_wording: bool,
) -> Option<Conflict> {
    let swapped = others.swapped(titles, &pair.alignment);
    let leftover = |side: usize| {
        let is_open = move |at: &usize| {
            let token = titles[side].tokens[*at];
            !token.has(Token::APPENDED) && !others.is_harmless(side, token)
        };
        pair.missing(side).without(swapped[side]).filter(is_open)
    };
    let on_side = |side: usize, at: usize| Conflict::on_side(ConflictKind::Qualifier, side, at);
    let is_plain = |side: usize, at: usize| {
        titles[side].tokens[at].kind() == Kind::Word && !titles[side].tokens[at].has(Token::CODE | Token::BRAND)
    };
    let mut conflicts = pair.conflicts.iter().copied().filter(|conflict| !others.explains(*conflict, titles));
    if has_own_wording || pair.facts.shares_code {
        let is_near_copy = |side: usize| pair.missing(ROW).size() + pair.missing(ITEM).size() <= MOST_ADDED[side];
        let stands_out = |side: &usize| {
            pair.facts.is_extension
                && (*side == ROW || !pair.facts.shares_code)
                && (!has_own_wording || is_near_copy(*side))
        };
        let added = [ROW, ITEM].into_iter().filter(stands_out);
        let added =
            added.flat_map(|side| leftover(side).map(move |at| (side, at))).find(|&(side, at)| is_plain(side, at));
        let is_weighed = |conflict: &Conflict| match conflict.kind {
            // One more letter in a code is a variant far more often than it is a region.
            ConflictKind::ModelSuffix => {
                has_own_wording
                    && [ROW, ITEM]
                        .into_iter()
                        .all(|side| conflict.at[side].is_none_or(|at| titles[side].tokens[usize::from(at)].len() > 1))
            }
            ConflictKind::Spelling | ConflictKind::WordOrder | ConflictKind::TellingWord => true,
            _ => has_own_wording,
        };
        return conflicts.find(|conflict| !is_weighed(conflict)).or(added.map(|(side, at)| on_side(side, at)));
    }
    conflicts.next().or_else(|| [ROW, ITEM].into_iter().find_map(|side| Some(on_side(side, leftover(side).next()?))))
}
