//! Model codes, compared as wholes: "HL-L6200DW" and "HL-L6300DW" share most tokens and name two printers.

use super::{alignment::Matches, positions::Positions, shape::Shape, tuning::codes::SERIES};
use crate::product::{
    lexicon::Kind,
    title::{TitleRef, Token},
};
use smallvec::SmallVec;

/// How much of a code of one title the other has, from best to worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum CodeMatch {
    /// All of it is there.
    Found,
    /// Its numbers are there, but letters or a tail are not.
    Longer,
    /// The other title has a code of the same series with other letters.
    OtherLetters,
    /// The other title has a code of the same series with another number.
    OtherNumber,
    Absent,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Code {
    pub tokens: Positions,
    pub length: usize,
    pub outcome: CodeMatch,
    /// The first token of the other title's code of the same series.
    pub rival: Option<usize>,
    /// The share of its characters in the longest stretch that the other title's codes have too.
    pub overlap: f32,
}

pub(super) fn compare(
    (ours, our_shape, our_matches): (TitleRef, &Shape, Matches),
    (theirs, their_shape, their_matches): (TitleRef, &Shape, Matches),
) -> SmallVec<Code, 4> {
    let compare = |(first, tokens): (usize, &[Token])| {
        let (span, text) = (Positions::span(first, tokens.len()), ours.run(tokens));
        let mut code = Code { tokens: span, length: text.len(), outcome: CodeMatch::Found, rival: None, overlap: 1.0 };
        let missing = span.and(our_matches.missing);
        if missing.is_empty() {
            return code;
        }
        let others =
            their_shape.codes(theirs).map(|(first, tokens)| (longest_shared(text, theirs.run(tokens)), first, tokens));
        let closest = others.max_by_key(|(shared, first, _)| (*shared, usize::MAX - first));
        code.overlap = closest.map_or(0.0, |(shared, ..)| shared as f32 / text.len() as f32);
        let is_number = |title: TitleRef, at: usize| title.tokens[at].kind().is_numeric();
        let longest_number =
            span.filter(|at| is_number(ours, *at)).max_by_key(|at| (ours.tokens[*at].len(), usize::MAX - at));
        let has_main_number = longest_number.is_some_and(|at| {
            !missing.has(at)
                && (ours.tokens[at].len() > 1
                    || span.without(missing).size() > 1
                    || our_matches.found().has(first.wrapping_sub(1)))
        });
        code.outcome = if has_main_number { CodeMatch::Longer } else { CodeMatch::Absent };
        let Some((shared, their_first, their_tokens)) = closest else { return code };
        let their_missing = Positions::span(their_first, their_tokens.len()).and(their_matches.missing);
        let their_text = theirs.run(their_tokens);
        let shortest = text.len().min(their_text.len());
        let opens_alike = tokens[0].id == their_tokens[0].id && tokens[0].kind() == Kind::Word;
        let is_same_shape = text.len() == their_text.len()
            && text.iter().zip(their_text).filter(|(a, b)| a == b).count() * 2 >= shortest;
        if their_missing.is_empty() || !(opens_alike || is_same_shape || (shared >= SERIES && shared * 2 >= shortest)) {
            return code;
        }
        if shared == shortest {
            code.outcome = CodeMatch::Longer;
        } else {
            let numbers_differ = missing.into_iter().any(|at| is_number(ours, at))
                && their_missing.into_iter().any(|at| is_number(theirs, at));
            (code.outcome, code.rival) =
                (if numbers_differ { CodeMatch::OtherNumber } else { CodeMatch::OtherLetters }, Some(their_first));
        }
        code
    };
    our_shape.codes(ours).map(compare).collect()
}

/// The length of the longest common substring. Codes are short, and longer ones are judged by their start.
fn longest_shared(a: &[u8], b: &[u8]) -> usize {
    const LONGEST: usize = 24;
    // For each byte, where `b` has it. Bytes past ASCII are folded onto it, which codes do not have.
    let mut places = [0_u32; 128];
    b.iter().take(LONGEST).enumerate().for_each(|(at, byte)| places[usize::from(byte & 127)] |= 1 << at);
    let (a, mut best) = (&a[..a.len().min(LONGEST)], 0);
    for start in 0..a.len() {
        let mut ends = u32::MAX;
        for (len, byte) in a[start..].iter().enumerate() {
            let found = ends & places[usize::from(byte & 127)];
            if found == 0 {
                break;
            }
            (ends, best) = (found << 1, best.max(len + 1));
        }
    }
    best
}
