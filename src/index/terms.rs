//! The terms under which a title is indexed and searched, and the sketch that holds them in one cache line.

use crate::product::{
    lexicon::Kind,
    title::{TitleRef, Token, consonants, spelling, text_id},
};
use bytemuck::{Pod, Zeroable};

const EDGE: usize = 4;

/// The words of a title. A quantity is also its bare number, since `55"` is often written "55".
pub(super) fn words(title: TitleRef<'_>) -> impl Iterator<Item = u32> {
    let tokens = title.tokens.iter().filter(|token| !token.kind().is_connective());
    tokens.flat_map(move |&token| [Some(token.id), bare_number(title, token)]).flatten()
}

pub(super) fn bare_number(title: TitleRef, token: Token) -> Option<u32> {
    token.kind().is_quantity().then(|| text_id(title.digits(token)))
}

/// The first and the last four letters of a word: an ending, an abbreviation or a typo leaves one of them whole.
pub(super) fn edges(title: TitleRef, token: Token) -> [Option<u32>; 2] {
    let word = title.bytes(token);
    let ends = |word: &[u8], shortest: usize, edge: usize| {
        let start = (word.len() >= shortest).then(|| text_id(&word[..edge]) ^ 0x5555_5555);
        [start, (word.len() >= shortest).then(|| text_id(&word[word.len() - edge..]) ^ 0x3333_3333)]
    };
    match token.kind() {
        Kind::Number => ends(word, EDGE + 2, EDGE),
        kind if kind.is_quantity() || token.has(Token::BIGRAM) => [None, None],
        _ if word.first().is_some_and(u8::is_ascii) => ends(word, EDGE, EDGE),
        // Without vowels, fewer letters say as much.
        _ => ends(&consonants(&spelling(word)), EDGE - 1, EDGE - 1),
    }
}

/// Neighbours of which one is a number, run together, and whole codes: these are rare however a code is spaced.
pub(super) fn joins(title: TitleRef<'_>) -> impl Iterator<Item = u32> {
    let is_part = |token: &Token| token.kind() == Kind::Number || token.has(Token::CODE);
    let pairs =
        title.tokens.windows(2).filter(move |pair| pair.iter().any(is_part) && !pair[1].has(Token::AFTER_BREAK));
    let close_pairs = pairs.filter(|pair| {
        pair[1].is_attached() || (pair[0].len() <= 12 && pair[1].kind() == Kind::Number) || pair[1].len() <= 2
    });
    let codes = title.codes().map(|(_, code)| code).filter(|code| code.len() != 2);
    close_pairs.chain(codes).map(move |tokens| text_id(title.run(tokens)) ^ 0x0f0f_0f0f)
}

pub(super) fn grams(title: TitleRef<'_>) -> impl Iterator<Item = u32> {
    title.tokens.iter().flat_map(move |&token| edges(title, token)).flatten().chain(joins(title))
}

/// A Bloom filter of an item's terms with its BM25 length factor. One term's postings name the items worth a
/// look; their sketches then give the score over all terms, without the long postings of the common ones.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Sketch {
    pub lanes: [u32; Sketch::LANES],
    pub length_factor: f32,
}

impl Sketch {
    pub const LANES: usize = 7;
    const K1: f32 = 1.2;
    const B: f32 = 0.7;

    pub fn of(title: TitleRef, mean_length: f32) -> Sketch {
        let mut lanes = [0; Sketch::LANES];
        words(title).chain(grams(title)).map(Sketch::place).for_each(|(lane, bits)| lanes[lane] |= bits);
        let relative_length = title.tokens.len() as f32 / mean_length;
        Sketch {
            lanes,
            length_factor: (Self::K1 + 1.0) / (1.0 + Self::K1 * (1.0 - Self::B + Self::B * relative_length)),
        }
    }

    pub fn may_have(&self, term: u32) -> bool {
        let (lane, bits) = Sketch::place(term);
        self.lanes[lane] & bits == bits
    }

    /// A term's lane, and its three bits in that lane.
    pub fn place(term: u32) -> (usize, u32) {
        let hash = u64::from(term).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32;
        (
            (((hash >> 16) * Sketch::LANES as u64) >> 16) as usize,
            1 << (hash & 31) | 1 << (hash >> 5 & 31) | 1 << (hash >> 10 & 31),
        )
    }
}
