//! The words that a supplier adds, drops or swaps in rows that are matches all the same.

use super::best_if_confident;
use crate::{
    identity::{Alignment, Conflict, ConflictKind, ITEM, Positions, ROW},
    index::Index,
    matching::{
        evidence::{OfFeed, raise, saturate},
        ranking::Ranking,
        weigh::{Pair, Weights},
    },
    product::title::{TitleRef, Token},
};
use rustc_hash::FxHashMap;

/// Swaps are counted only where few words differ; among many, any two would meet by chance.
const MOST_SWAPPED: usize = 36;

#[derive(Clone, Copy, Default)]
struct Tally {
    seen: u32,
    missing: u32,
}

/// How often the tokens of one side are missing from the other.
#[derive(Default)]
struct Tallies {
    by_token: FxHashMap<u32, Tally>,
    /// For tokens that are too rare to have a tally of their own.
    by_class: FxHashMap<u8, Tally>,
}

#[derive(Default)]
pub(super) struct Wording {
    sides: [Tallies; 2],
    swaps: FxHashMap<[u32; 2], u32>,
}

fn class(token: Token) -> u8 {
    token.kind() as u8 | u8::from(token.has(Token::CODE)) << 6 | u8::from(token.has(Token::APPENDED)) << 7
}

/// Each token once, however often the title repeats it.
fn distinct(title: TitleRef<'_>, positions: Positions) -> impl Iterator<Item = (usize, Token)> {
    positions
        .map(move |at| (at, title.tokens[at]))
        .filter(move |(at, token)| title.tokens[..*at].iter().all(|earlier| earlier.id != token.id))
}

fn swaps<'a>(titles: [TitleRef<'a>; 2], pair: &Pair) -> impl Iterator<Item = [(usize, Token); 2]> + 'a {
    let [row, item] = pair.alignment.sides.map(|side| side.missing);
    let row = if row.size() * item.size() <= MOST_SWAPPED { row } else { Positions(0) };
    distinct(titles[ROW], row).flat_map(move |ours| distinct(titles[ITEM], item).map(move |theirs| [ours, theirs]))
}

impl Wording {
    pub fn of(rankings: &[Ranking], index: &Index) -> Wording {
        let examples = || rankings.iter().filter_map(|ranking| Some((ranking.title, best_if_confident(ranking)?)));
        let tally = |side: usize| {
            let mut tallies = Tallies::default();
            for (row, pair) in examples() {
                let (title, matches) =
                    (if side == ROW { row } else { index.title(pair.item) }, pair.alignment.sides[side]);
                for (at, token) in distinct(title, matches.found().or(matches.missing)) {
                    for tally in [
                        tallies.by_token.entry(token.id).or_default(),
                        tallies.by_class.entry(class(token)).or_default(),
                    ] {
                        tally.seen += 1;
                        tally.missing += u32::from(matches.missing.has(at));
                    }
                }
            }
            tallies
        };
        let count_swaps = || {
            let mut counts = FxHashMap::default();
            for swap in examples().flat_map(|(row, pair)| swaps([row, index.title(pair.item)], pair)) {
                *counts.entry(swap.map(|(_, token)| token.id)).or_default() += 1;
            }
            counts
        };
        let (sides, swaps) = rayon::join(|| rayon::join(|| tally(ROW), || tally(ITEM)).into(), count_swaps);
        Wording { sides, swaps }
    }

    pub fn seen_from<'a>(&'a self, ranking: &Ranking<'a>, index: &'a Index) -> OtherRows<'a> {
        OtherRows {
            wording: self,
            row: ranking.title,
            own: best_if_confident(ranking).map(|pair| (index.title(pair.item), pair.alignment)),
        }
    }
}

/// The wording as the other rows show it: a row is no evidence for itself.
pub(super) struct OtherRows<'a> {
    wording: &'a Wording,
    row: TitleRef<'a>,
    own: Option<(TitleRef<'a>, Alignment)>,
}

impl OtherRows<'_> {
    /// What this row added to the tally of a token.
    fn own_tally(&self, side: usize, id: u32) -> Tally {
        let Some((item, alignment)) = self.own else { return Tally::default() };
        let at = [self.row, item][side].tokens.iter().position(|token| token.id == id);
        Tally { seen: at.is_some().into(), missing: at.is_some_and(|at| alignment.sides[side].missing.has(at)).into() }
    }

    fn tally(&self, side: usize, id: u32) -> Tally {
        let (all, own) =
            (self.wording.sides[side].by_token.get(&id).copied().unwrap_or_default(), self.own_tally(side, id));
        Tally { seen: all.seen.saturating_sub(own.seen), missing: all.missing.saturating_sub(own.missing) }
    }

    /// The chance that a right match lacks this token.
    fn chance_missing(&self, side: usize, token: Token) -> f32 {
        let class = self.wording.sides[side].by_class.get(&class(token)).copied().unwrap_or_default();
        let prior = (class.missing as f32 + 2.0) / (class.seen as f32 + 10.0);
        let tally = self.tally(side, token.id);
        (tally.missing as f32 + 1.5 * prior) / (tally.seen as f32 + 1.5)
    }

    fn is_swap(&self, ids: [u32; 2]) -> bool {
        let Some(&count) = self.wording.swaps.get(&ids).filter(|count| **count >= 2) else { return false };
        let count = count - (self.own_tally(ROW, ids[ROW]).missing & self.own_tally(ITEM, ids[ITEM]).missing);
        count >= 2
            && [ROW, ITEM].into_iter().all(|side| {
                count * 3 >= self.tally(side, ids[side]).missing && count * 6 >= self.tally(side, ids[side]).seen
            })
    }

    /// Whether the other rows show that a conflict is only this supplier's way of writing.
    pub fn explains(&self, conflict: Conflict, titles: [TitleRef; 2]) -> bool {
        const FEWEST: u32 = 4;
        let ids = [ROW, ITEM].map(|side| conflict.at[side].map(|at| titles[side].tokens[usize::from(at)].id));
        let is_noise = |side: usize| {
            ids[side]
                .map(|id| self.tally(side, id))
                .is_some_and(|tally| tally.missing >= FEWEST && tally.missing * 10 >= tally.seen * 6)
        };
        let is_swap = || {
            ids[ROW]
                .zip(ids[ITEM])
                .is_some_and(|(ours, theirs)| conflict.kind == ConflictKind::OtherWord && self.is_swap([ours, theirs]))
        };
        // One letter is a colour or a variant far more often than it is a habit.
        let is_letter = [ROW, ITEM].into_iter().any(|side| {
            conflict.kind != ConflictKind::OtherWord
                && conflict.at[side].is_some_and(|at| titles[side].tokens[usize::from(at)].len() == 1)
        });
        conflict.is_tentative() && !is_letter && (is_noise(ROW) || is_noise(ITEM) || is_swap())
    }

    pub fn weigh_missing(&self, titles: [TitleRef; 2], pair: &mut Pair, weights: &Weights) {
        use OfFeed::*;
        let mut swapped = [0_u64; 2];
        for [(ours, row), (theirs, item)] in swaps(titles, pair) {
            if self.is_swap([row.id, item.id]) {
                swapped = [swapped[ROW] | 1 << ours, swapped[ITEM] | 1 << theirs];
            }
        }
        let features = [
            [RowSurprise, RowWorstSurprise, RowUnexplainedShare],
            [ItemSurprise, ItemWorstSurprise, ItemUnexplainedShare],
        ];
        for (side, [surprise, worst, unexplained_share]) in features.into_iter().enumerate() {
            let (matches, evidence) = (pair.alignment.sides[side], &mut pair.evidence);
            let (mut total, mut unexplained) = (0.0, 0.0);
            for (_, token) in distinct(titles[side], matches.missing.without(Positions(swapped[side]))) {
                let chance = self.chance_missing(side, token);
                let surprising = -chance.ln();
                total += surprising;
                unexplained += weights.weight(token) * (1.0 - chance);
                raise(&mut evidence[worst], saturate(surprising, 2.0));
            }
            let found: f32 = matches.found().map(|at| weights.weight(titles[side].tokens[at])).sum();
            evidence[surprise] = saturate(total, 4.0);
            evidence[unexplained_share] = unexplained / (unexplained + found + f32::EPSILON);
        }
    }
}
