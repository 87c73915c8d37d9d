//! The terms under which a title is indexed and searched, and the sketch that holds them in one cache line.

use super::ItemNo;
use crate::product::{
    lexicon::Kind,
    title::{TitleRef, Token, consonants, spelling, text_id},
};
use bytemuck::{Pod, Zeroable, cast};
use smallvec::SmallVec;
use wide::i32x8;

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
    lanes: [u32; Sketch::LANES],
    pub length_factor: f32,
}

impl Sketch {
    const LANES: usize = 7;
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
    fn place(term: u32) -> (usize, u32) {
        let hash = u64::from(term).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32;
        (
            (((hash >> 16) * Sketch::LANES as u64) >> 16) as usize,
            1 << (hash & 31) | 1 << (hash >> 5 & 31) | 1 << (hash >> 10 & 31),
        )
    }
}

/// Weighted terms, laid out so that a sketch is tested for one term of each lane at once.
#[derive(Default)]
pub(super) struct Probes {
    rounds: SmallVec<Round, 12>,
    filled: [u8; Sketch::LANES],
}

/// As wide as a sketch. Weights are whole numbers, so that the order of a sum is no matter.
#[derive(Clone, Copy, Default)]
#[repr(align(32))]
struct Round {
    bits: [u32; 8],
    weights: [i32; 8],
}

impl Probes {
    const ONE: f32 = (1 << 18) as f32;

    pub fn of(terms: impl Iterator<Item = (u32, f32)>) -> Probes {
        let mut probes = Probes::default();
        for (term, weight) in terms {
            let (lane, bits) = Sketch::place(term);
            let at = usize::from(probes.filled[lane]);
            if at == probes.rounds.len() {
                probes.rounds.push(Round::default());
            }
            (probes.rounds[at].bits[lane], probes.rounds[at].weights[lane]) = (bits, (weight * Probes::ONE) as i32);
            probes.filled[lane] = probes.filled[lane].saturating_add(1);
        }
        probes
    }

    /// Calls `take` with each item's place in `items`, the weight of the terms that it seems to have, and its length
    /// factor.
    #[inline(always)]
    pub fn weigh(&self, sketches: &[Sketch], items: &[ItemNo], mut take: impl FnMut(usize, f32, f32)) {
        // About as many loads as a processor keeps under way.
        const AHEAD: usize = 20;
        let prefetch = |item: &ItemNo| super::prefetch(sketches, *item as usize);
        items.iter().take(AHEAD).for_each(prefetch);
        let rounds = self.rounds.as_slice();
        for (at, item) in items.iter().enumerate() {
            items.get(at + AHEAD).into_iter().for_each(prefetch);
            let Some(sketch) = sketches.get(*item as usize) else { continue };
            let lacking = !cast::<Sketch, i32x8>(*sketch);
            let found = |round: &Round| {
                (cast::<_, i32x8>(round.bits) & lacking).simd_eq(i32x8::ZERO) & cast::<_, i32x8>(round.weights)
            };
            let sum = rounds.iter().fold(i32x8::ZERO, |sums, round| sums + found(round)).reduce_add();
            take(at, sum as f32 * (1.0 / Probes::ONE), sketch.length_factor);
        }
    }
}
