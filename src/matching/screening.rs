//! Puts a search's hits in order by what their tokens show at a glance, at a fraction of the cost of a comparison.

use super::{evidence::saturate, tuning::screening::*, weigh::Weights};
use crate::{
    identity::Positions,
    index::{Hit, Hits},
    product::{
        lexicon::Kind,
        title::{TitleRef, Token},
    },
};

/// The hits best first, each with its log-odds against the others.
pub(super) fn screen(row: TitleRef, mut hits: Hits, weights: &Weights) -> Hits {
    weights.index.prefetch(hits.iter().map(|hit| hit.item));
    let (row, top) = (Row::of(row), hits.first().map_or(1.0, |hit| hit.score));
    for Hit { item, score } in &mut hits {
        *score = SEARCH_SCORE * *score / top + row.likeness(weights.index.title(*item), weights);
    }
    hits.sort_by(|a, b| b.score.total_cmp(&a.score));
    hits
}

/// What each hit asks of the row, worked out once.
struct Row<'a> {
    tokens: &'a [Token],
    /// The positions of the tokens, by the slot of their id.
    by_id: [u64; 128],
    /// The openings of all its words.
    openings: u128,
}

/// One of 128.
fn slot(key: u32) -> u32 {
    key.wrapping_mul(0x9e37_79b1) >> 25
}

/// A bit for the first three letters of a word, which most abbreviations and endings keep.
fn opening(title: TitleRef, token: Token) -> u128 {
    match *title.bytes(token) {
        [a @ b'a'..=b'z', b, c, ..] | [0x80..=0xff, a, _, b, _, c, ..] => 1 << slot(u32::from_le_bytes([a, b, c, 0])),
        _ => 0,
    }
}

impl<'a> Row<'a> {
    fn of(title: TitleRef<'a>) -> Row<'a> {
        let mut row = Row { tokens: title.tokens, by_id: [0; 128], openings: 0 };
        for (at, &token) in title.tokens.iter().enumerate() {
            row.by_id[slot(token.id) as usize] |= 1 << at;
            row.openings |= opening(title, token);
        }
        row
    }

    fn likeness(&self, item: TitleRef, weights: &Weights) -> f32 {
        let (mut shared, mut total, mut telling, mut opens_alike) = (0.0, f32::EPSILON, 0_u32, false);
        let (mut row_missing, mut missing_kinds) = (Positions::span(0, self.tokens.len()), 0_u64);
        for (at, &token) in item.tokens.iter().enumerate() {
            let alike = Positions(self.by_id[slot(token.id) as usize]);
            let same: Positions = alike.filter(|at| self.tokens[*at].id == token.id).collect();
            if !same.is_empty() || opening(item, token) & self.openings != 0 {
                shared += weights.weight(token) * if same.is_empty() { NEAR_SHARE } else { FOUND_SHARE };
                (row_missing, opens_alike) = (row_missing.without(same), opens_alike || at == 0);
            } else if token.has(Token::APPENDED) {
                continue;
            } else {
                telling += u32::from(token.usage.telling);
                missing_kinds |= 1 << token.kind() as u8;
            }
            total += weights.weight(token);
        }
        let row_kinds = row_missing.fold(0_u64, |kinds, at| kinds | 1 << self.tokens[at].kind() as u8);
        let clashes = Positions(row_kinds & missing_kinds).filter_map(|kind| Kind::from_repr(kind as u8));
        let clash = |passes: fn(Kind) -> bool| f32::from(clashes.clone().any(passes));
        shared / total
            + FIRST_WORD * f32::from(opens_alike)
            + TELLING_WORDS * saturate(telling as f32, u8::MAX.into())
            + OTHER_NUMBER * clash(|kind| kind == Kind::Number)
            + OTHER_QUANTITY * clash(Kind::is_quantity)
            + OTHER_ATTRIBUTE * clash(Kind::is_attribute)
    }
}
