//! The words that a supplier adds, drops or swaps in rows that are matches all the same.

use super::{
    Accepted,
    votes::{Vote, kinds},
};
use crate::{
    identity::{Alignment, Conflict, ConflictKind, ITEM, Positions, ROW},
    index::Index,
    matching::{
        Ranking,
        evidence::{OfFeed, saturate},
        tuning::habits::*,
        weigh::Pair,
    },
    product::title::{TitleRef, Token},
};
use rustc_hash::FxHashMap;

/// In the weights of votes.
#[derive(Clone, Copy, Default)]
struct Tally {
    seen: u32,
    missing: u32,
}

impl Tally {
    /// The share that is missing, starting from `prior` as if that had been seen in so many `matches`.
    fn share(self, [prior, matches]: [f32; 2]) -> f32 {
        let weight = matches * FULL_WEIGHT as f32;
        (self.missing as f32 + prior * weight) / (self.seen as f32 + weight)
    }

    fn is_habit(self) -> bool {
        self.missing as f32 >= (HABIT_MATCHES * FULL_WEIGHT as f32).max(HABIT_SHARE * self.seen as f32)
    }
}

/// How often the tokens of one side are missing from the other.
#[derive(Default)]
struct Tallies {
    by_token: FxHashMap<u32, Tally>,
    /// For tokens that are too rare to have a tally of their own.
    by_class: Vec<Tally>,
}

const CLASSES: usize = 1 << 9;

fn class(token: Token) -> usize {
    let marks = [token.has(Token::CODE), token.has(Token::APPENDED), token.usage.commonness == 0];
    marks.into_iter().fold(token.kind() as usize, |class, mark| class << 1 | usize::from(mark))
}

#[derive(Default)]
pub(crate) struct Wording {
    sides: [Tallies; 2],
    swaps: FxHashMap<[u32; 2], u32>,
    /// For each kind of conflict, the matches that have it.
    conflicts: [Tally; 32],
}

fn swaps<'a>(titles: [TitleRef<'a>; 2], alignment: &Alignment) -> impl Iterator<Item = [(usize, Token); 2]> + 'a {
    let [row, item] = alignment.sides.map(|side| side.missing);
    let row = if row.size() * item.size() <= MOST_SWAPPED { row } else { Positions(0) };
    titles[ROW].distinct(row).flat_map(move |ours| titles[ITEM].distinct(item).map(move |theirs| [ours, theirs]))
}

impl Wording {
    pub(super) fn of(rankings: &[Ranking], votes: &[Option<Vote>], index: &Index) -> Wording {
        let examples = || {
            let voted = rankings.iter().zip(votes).filter_map(|(ranking, vote)| Some((ranking.title, vote.as_ref()?)));
            voted.filter(|(_, vote)| vote.teaches())
        };
        let tally = |side: usize| {
            let mut tallies = Tallies { by_class: vec![Tally::default(); CLASSES], ..Tallies::default() };
            for (row, vote) in examples() {
                let (title, matches) =
                    (if side == ROW { row } else { index.title(vote.item) }, vote.alignment.sides[side]);
                for (at, token) in title.distinct(matches.found().or(matches.missing)) {
                    for tally in [tallies.by_token.entry(token.id).or_default(), &mut tallies.by_class[class(token)]] {
                        tally.seen += vote.weight;
                        tally.missing += vote.weight * u32::from(matches.missing.has(at));
                    }
                }
            }
            tallies
        };
        let mut wording = Wording::default();
        let count_pairs = || {
            for (row, vote) in examples() {
                if vote.alignment.sides.iter().all(|side| !side.missing.is_empty()) {
                    for swap in swaps([row, index.title(vote.item)], &vote.alignment) {
                        *wording.swaps.entry(swap.map(|(_, token)| token.id)).or_default() += vote.weight;
                    }
                }
                for (kind, tally) in wording.conflicts.iter_mut().enumerate() {
                    tally.seen += vote.weight;
                    tally.missing += vote.weight * (vote.conflicts >> kind & 1);
                }
            }
            wording.swaps.retain(|_, weight| *weight as f32 >= SWAP_MATCHES * FULL_WEIGHT as f32);
        };
        let sides = rayon::join(|| rayon::join(|| tally(ROW), || tally(ITEM)).into(), count_pairs).0;
        Wording { sides, ..wording }
    }
}

/// The wording as a row's fellows and the accepted pairs show it.
pub(crate) struct OtherRows<'a> {
    pub(super) wording: &'a Wording,
    pub(super) accepted: &'a Accepted,
    pub(super) row: TitleRef<'a>,
    /// What the row itself taught.
    pub(super) own: Option<(TitleRef<'a>, &'a Vote)>,
}

impl OtherRows<'_> {
    /// What this row added to the tally of a token.
    fn own_tally(&self, side: usize, id: u32) -> Tally {
        let Some((item, vote)) = self.own else { return Tally::default() };
        let Some(at) = [self.row, item][side].tokens.iter().position(|token| token.id == id) else {
            return Tally::default();
        };
        Tally { seen: vote.weight, missing: vote.weight * u32::from(vote.alignment.sides[side].missing.has(at)) }
    }

    fn tally(&self, side: usize, id: u32) -> Tally {
        let Some(all) = self.wording.sides[side].by_token.get(&id) else { return Tally::default() };
        let own = self.own_tally(side, id);
        Tally { seen: all.seen.saturating_sub(own.seen), missing: all.missing.saturating_sub(own.missing) }
    }

    /// The chance that a right match lacks this token.
    pub fn chance_missing(&self, side: usize, token: Token) -> f32 {
        let class = self.wording.sides[side].by_class.get(class(token)).copied().unwrap_or_default();
        let chance = self.tally(side, token.id).share([class.share(MISSING_PRIOR), KIND_MATCHES]);
        chance.clamp(if self.accepted.has_extra(side, token.id) { 0.5 } else { LEAST_CHANCE }, MOST_CHANCE)
    }

    fn is_swap(&self, ids: [u32; 2]) -> bool {
        let by_rows = self.wording.swaps.get(&ids).is_some_and(|weight| {
            let weight = weight
                .saturating_sub(self.own_tally(ROW, ids[ROW]).missing.min(self.own_tally(ITEM, ids[ITEM]).missing));
            let is_usual = |tally: Tally| weight * 3 >= tally.missing && weight * 6 >= tally.seen;
            weight as f32 >= SWAP_MATCHES * FULL_WEIGHT as f32
                && [ROW, ITEM].into_iter().all(|side| is_usual(self.tally(side, ids[side])))
        });
        by_rows || self.accepted.has_swap(ids)
    }

    /// Whether this supplier's matches, or a person, showed that a word on one side does not matter.
    pub fn is_harmless(&self, side: usize, token: Token) -> bool {
        // One letter is a colour or a variant far more often than it is a habit.
        token.len() > 1 && (self.tally(side, token.id).is_habit() || self.accepted.has_extra(side, token.id))
    }

    /// The missing tokens of each side that stand for one of the other's.
    pub fn swapped(&self, titles: [TitleRef; 2], alignment: &Alignment) -> [Positions; 2] {
        let known = swaps(titles, alignment).filter(|[(_, row), (_, item)]| self.is_swap([row.id, item.id]));
        known.fold([Positions(0); 2], |[row, item], [(ours, _), (theirs, _)]| {
            [Positions(row.0 | 1 << ours), Positions(item.0 | 1 << theirs)]
        })
    }

    /// Whether a conflict is only this supplier's way of writing.
    pub fn explains(&self, conflict: Conflict, titles: [TitleRef; 2]) -> bool {
        let tokens = [ROW, ITEM].map(|side| conflict.at[side].map(|at| titles[side].tokens[usize::from(at)]));
        let is_harmless = |side: usize| tokens[side].is_some_and(|token| self.is_harmless(side, token));
        let is_swap = || tokens[ROW].zip(tokens[ITEM]).is_some_and(|(ours, theirs)| self.is_swap([ours.id, theirs.id]));
        conflict.is_tentative()
            && (is_harmless(ROW) || is_harmless(ITEM) || (conflict.kind == ConflictKind::OtherWord && is_swap()))
    }

    pub(super) fn weigh_conflicts(&self, titles: [TitleRef; 2], pair: &mut Pair) {
        use OfFeed::*;
        let is_unexplained = |conflict: &Conflict| conflict.is_tentative() && !self.explains(*conflict, titles);
        pair.evidence[UnexplainedConflict] = f32::from(pair.conflicts.iter().any(is_unexplained));
        let shares =
            Positions(kinds(&pair.conflicts).into()).map(|kind| self.wording.conflicts[kind].share(CONFLICT_PRIOR));
        pair.evidence[ConflictSurprise] = saturate(-shares.fold(1.0, f32::min).ln(), 3.0);
    }
}
