//! Rows that are a case of an item: neither that item nor a new product.

use super::{tuning::verdicts::CLOSE_COVERAGE, weigh::Pair};
use crate::{
    identity::{ConflictKind, ITEM, ROW},
    product::title::{TitleRef, Token},
};

/// How many of the item the row is, if its title states a count and is otherwise close to the item's.
pub(super) fn size(row: TitleRef, pair: &Pair) -> Option<u32> {
    let mut stated = pair.stated_conflicts();
    let count = stated.next().filter(|conflict| conflict.kind == ConflictKind::Pack && stated.next().is_none())?;
    let at = usize::from(count.at[ROW]?);
    let others = pair.missing(ROW).filter(|other| *other != at && !row.tokens[*other].has(Token::APPENDED)).count();
    let found = pair.alignment.sides[ROW].found().size();
    let is_close = pair.facts.coverage[ITEM].min(found as f32 / (found + others).max(1) as f32) >= CLOSE_COVERAGE;
    if is_close && !row.counts_contents(at) { row.tokens[at].pieces() } else { None }
}
