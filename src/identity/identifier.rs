//! Which stated differences outweigh an equal barcode or SKU.

use super::{
    alignment::{ITEM, ROW},
    comparison::Comparison,
    conflict::{Conflict, ConflictKind},
    tuning::conflicts::{LARGEST_DOSE, LOOSE_CONVERSION, NEARLY_ALIKE, ONE_LANGUAGE},
};
use crate::product::{Quantity, lexicon::Kind, title::Token};

/// Other wording, another language, or another way to state one amount does not.
pub(super) fn conflict_despite_identifier(pair: &Comparison) -> Option<Conflict> {
    let is_one_language = || pair.coverage(ROW).min(pair.coverage(ITEM)) >= ONE_LANGUAGE;
    // Where each side has many words of its own, one more is no statement.
    let is_nearly_alike = pair.own(ROW).size() + pair.own(ITEM).size() <= NEARLY_ALIKE;
    pair.conflicts.iter().copied().find(|conflict| {
        let tokens = [ROW, ITEM].map(|side| conflict.at[side].map(|at| pair.token(side, at.into())));
        match conflict.kind {
            ConflictKind::Attribute | ConflictKind::Condition | ConflictKind::Negation => true,
            ConflictKind::Dimensions | ConflictKind::ModelNumber => true,
            ConflictKind::Quantity => !are_one_amount(tokens) && !is_total(pair, tokens),
            ConflictKind::Edition | ConflictKind::Accessory => is_nearly_alike,
            ConflictKind::Order | ConflictKind::ModelLetters => is_one_language(),
            ConflictKind::Number => is_nearly_alike && is_one_language() && !has_bare_number(pair, tokens),
            // A word that only the other side has may be this one's translation.
            ConflictKind::Extra => {
                let other = usize::from(tokens[ROW].is_some());
                (is_nearly_alike && is_one_language())
                    || pair.missing(other, |token| token.kind() == Kind::Word).is_empty()
            }
            ConflictKind::Qualifier => {
                let names_accessory = |token: &Token| matches!(token.kind(), Kind::Accessory | Kind::Part);
                is_nearly_alike && is_one_language() && tokens.iter().flatten().any(names_accessory)
            }
            ConflictKind::Pack => is_case(pair, *conflict) && !is_total(pair, tokens) && !has_bare_number(pair, tokens),
            _ => false,
        }
    })
}

/// Whether a count that only one side states makes that side several of the other.
fn is_case(pair: &Comparison, count: Conflict) -> bool {
    let counts_contents = |side: usize| count.at[side].is_some_and(|at| pair.titles[side].counts_contents(at.into()));
    let states_amount = |side: usize| {
        quantities(pair, side)
            .any(|amount| amount.kind == Kind::Volume || (amount.kind == Kind::Weight && amount.value > LARGEST_DOSE))
    };
    // An item "AA 4 pack" may be listed as "AA"; a can is never listed as the six-pack.
    !counts_contents(ROW)
        && !counts_contents(ITEM)
        && (count.at[ROW].is_some() || (states_amount(ROW) && states_amount(ITEM)))
}

fn quantities<'a>(pair: &'a Comparison, side: usize) -> impl Iterator<Item = Quantity> + 'a {
    pair.titles[side].tokens.iter().filter_map(|token| token.quantity())
}

/// "350 g" and "350 ml", or "9 in" and "22 cm".
fn are_one_amount(tokens: [Option<Token>; 2]) -> bool {
    let [Some(ours), Some(theirs)] = tokens else { return false };
    let Some((a, b)) = ours.quantity().zip(theirs.quantity()) else { return false };
    let is_converted = a.kind == b.kind && ours.has(Token::IMPERIAL) != theirs.has(Token::IMPERIAL);
    a.value == b.value || (is_converted && (a.value - b.value).abs() <= LOOSE_CONVERSION * a.value.max(b.value))
}

/// Whether a token is part of a count and an amount that the other side states as their total: "4 x 100 g", "0.4 kg".
fn is_total(pair: &Comparison, tokens: [Option<Token>; 2]) -> bool {
    [ROW, ITEM].into_iter().any(|side| {
        let Some(stated) = tokens[side].and_then(Token::quantity) else { return false };
        let is_stated = |total| quantities(pair, 1 - side).any(|theirs| theirs.rounds_to(total));
        let is_counted = quantities(pair, 1 - side).any(|theirs| theirs.kind == Kind::Pack);
        !is_counted
            && quantities(pair, side).any(|other| {
                let [count, each] = if stated.kind == Kind::Pack { [stated, other] } else { [other, stated] };
                count.kind == Kind::Pack
                    && each.kind.is_amount()
                    && is_stated(Quantity { value: count.value * each.value, ..each })
            })
    })
}

/// Whether the other side has the count of a pack as a number with no unit: "box of 28" and "C28".
fn has_bare_number(pair: &Comparison, tokens: [Option<Token>; 2]) -> bool {
    [ROW, ITEM].into_iter().any(|side| {
        let (Some(count), theirs) = (tokens[side].and_then(Token::pieces), pair.titles[1 - side]) else { return false };
        let is_count = |token: Token| token.kind() == Kind::Number && theirs.word(token).parse() == Ok(count);
        !pair.missing(1 - side, is_count).is_empty()
    })
}
