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
use rustc_hash::{FxHashMap, FxHashSet};

/// In the weights of votes.
#[derive(Clone, Copy, Default)]
struct Count {
    seen: u32,
    missing: u32,
    /// The proven matches that lack it, each counted once.
    proofs: u32,
    /// Whether a match that rests on a model code lacks it.
    is_missing_beside_code: bool,
}

impl Count {
    /// The share that is missing, starting from `prior` as if that had been seen in so many `matches`.
    fn share(self, [prior, matches]: [f32; 2]) -> f32 {
        let weight = matches * FULL_WEIGHT as f32;
        (self.missing as f32 + prior * weight) / (self.seen as f32 + weight)
    }

    /// Whether a swap of this weight accounts for much of the word's use.
    fn is_usual_swap(self, weight: u32) -> bool {
        weight * 3 >= self.missing && weight * 6 >= self.seen
    }

    fn is_usually_missing(self) -> bool {
        self.missing as f32 >= HABIT_SHARE * self.seen as f32
    }

    fn is_habit(self) -> bool {
        self.missing as f32 >= HABIT_MATCHES * FULL_WEIGHT as f32 && self.is_usually_missing()
    }
}

/// How often the tokens of one side are missing from the other.
#[derive(Default)]
struct Counts {
    by_token: FxHashMap<u32, Count>,
    /// For tokens that are too rare to have a count of their own.
    by_class: Vec<Count>,
}

const CLASSES: usize = 1 << 9;

fn class(token: Token) -> usize {
    let marks = [token.has(Token::CODE), token.has(Token::APPENDED), token.usage.commonness == 0];
    marks.into_iter().fold(token.kind() as usize, |class, mark| class << 1 | usize::from(mark))
}

#[derive(Default)]
pub(crate) struct WordHabits {
    sides: [Counts; 2],
    swaps: FxHashMap<[u32; 2], u32>,
    /// The rows' words that are in any swap, which few are.
    swapped: FxHashSet<u32>,
    /// For each kind of conflict, the matches that have it.
    conflicts: [Count; 32],
}

fn swaps<'a>(titles: [TitleRef<'a>; 2], alignment: &Alignment) -> impl Iterator<Item = [(usize, Token); 2]> + 'a {
    let [row, item] = alignment.sides.map(|side| side.missing);
    let row = if row.size() * item.size() <= MOST_SWAPPED { row } else { Positions(0) };
    titles[ROW].distinct(row).flat_map(move |ours| titles[ITEM].distinct(item).map(move |theirs| [ours, theirs]))
}

impl WordHabits {
    pub(super) fn of(rankings: &[Ranking], votes: &[Option<Vote>], accepted: &Accepted, index: &Index) -> WordHabits {
        let examples = || {
            let voted = rankings.iter().zip(votes).filter_map(|(ranking, vote)| Some((ranking.title, vote.as_ref()?)));
            voted.filter(|(_, vote)| vote.teaches())
        };
        let count = |side: usize| {
            let mut counts = Counts { by_class: vec![Count::default(); CLASSES], ..Counts::default() };
            for (row, vote) in examples() {
                let (title, matches) =
                    (if side == ROW { row } else { index.title(vote.item) }, vote.alignment.sides[side]);
                for (at, token) in title.distinct(matches.found().or(matches.missing)) {
                    for count in [counts.by_token.entry(token.id).or_default(), &mut counts.by_class[class(token)]] {
                        count.seen += vote.weight;
                        if matches.missing.has(at) {
                            count.missing += vote.weight;
                            count.proofs += u32::from(vote.is_proven);
                            count.is_missing_beside_code |= vote.has_own_code;
                        }
                    }
                }
            }
            counts
        };
        let mut habits = WordHabits::default();
        let count_pairs = || {
            for (row, vote) in examples() {
                if vote.alignment.sides.iter().all(|side| !side.missing.is_empty()) {
                    for swap in swaps([row, index.title(vote.item)], &vote.alignment) {
                        *habits.swaps.entry(swap.map(|(_, token)| token.id)).or_default() += vote.weight;
                    }
                }
                for (kind, count) in habits.conflicts.iter_mut().enumerate() {
                    count.seen += vote.weight;
                    count.missing += vote.weight * (vote.conflicts >> kind & 1);
                }
            }
            habits.swaps.retain(|_, weight| *weight as f32 >= SWAP_MATCHES * FULL_WEIGHT as f32);
        };
        let sides = rayon::join(|| rayon::join(|| count(ROW), || count(ITEM)).into(), count_pairs).0;
        habits.sides = sides;
        // A row takes its own share off these counts, so one match more is allowed for.
        let may_be_usual = |side: &Counts, id: &u32, weight: u32| {
            side.by_token.get(id).is_some_and(|count| count.is_usual_swap(weight + FULL_WEIGHT))
        };
        habits
            .swaps
            .retain(|ids, weight| habits.sides.iter().zip(ids).all(|(side, id)| may_be_usual(side, id, *weight)));
        habits.swapped = habits.swaps.keys().copied().chain(accepted.swaps()).map(|ids| ids[ROW]).collect();
        habits
    }
}

/// The wording as a row's fellows and the accepted pairs show it.
pub(crate) struct OtherRows<'a> {
    pub(super) habits: &'a WordHabits,
    pub(super) accepted: &'a Accepted,
    pub(super) row: TitleRef<'a>,
    pub(super) rewording: f32,
    /// What the row itself taught.
    pub(super) own: Option<(TitleRef<'a>, &'a Vote)>,
}

impl OtherRows<'_> {
    /// What this row added to the count of a token.
    fn own_count(&self, side: usize, id: u32) -> Count {
        let Some((item, vote)) = self.own else { return Count::default() };
        let Some(at) = [self.row, item][side].tokens.iter().position(|token| token.id == id) else {
            return Count::default();
        };
        if vote.alignment.sides[side].missing.has(at) {
            Count { seen: vote.weight, missing: vote.weight, proofs: vote.is_proven.into(), ..Count::default() }
        } else {
            Count { seen: vote.weight, ..Count::default() }
        }
    }

    fn count(&self, side: usize, id: u32) -> Count {
        let Some(all) = self.habits.sides[side].by_token.get(&id) else { return Count::default() };
        let own = self.own_count(side, id);
        Count {
            seen: all.seen.saturating_sub(own.seen),
            missing: all.missing.saturating_sub(own.missing),
            proofs: all.proofs.saturating_sub(own.proofs),
            ..*all
        }
    }

    /// The chance that a right match lacks this token.
    pub fn chance_missing(&self, side: usize, token: Token) -> f32 {
        let class = self.habits.sides[side].by_class.get(class(token)).copied().unwrap_or_default();
        let chance = self.count(side, token.id).share([class.share(MISSING_PRIOR), KIND_MATCHES]);
        chance.clamp(if self.accepted.has_extra(side, token.id) { 0.5 } else { LEAST_CHANCE }, MOST_CHANCE)
    }

    fn is_swap(&self, ids: [u32; 2]) -> bool {
        let by_rows = self.habits.swaps.get(&ids).is_some_and(|weight| {
            let weight = weight
                .saturating_sub(self.own_count(ROW, ids[ROW]).missing.min(self.own_count(ITEM, ids[ITEM]).missing));
            weight as f32 >= SWAP_MATCHES * FULL_WEIGHT as f32
                && [ROW, ITEM].into_iter().all(|side| self.count(side, ids[side]).is_usual_swap(weight))
        });
        by_rows || self.accepted.has_swap(ids)
    }

    /// Whether most of this supplier's matches with the word have it left over, and several do.
    pub fn is_habit(&self, side: usize, token: Token) -> bool {
        self.count(side, token.id).is_habit()
    }

    /// Whether this supplier's matches, or a person, showed that a word on one side does not matter.
    pub fn is_harmless(&self, side: usize, token: Token) -> bool {
        let count = self.count(side, token.id);
        // Copies of the shop's titles that all add one word may all be other products, and cannot vouch for each other.
        let is_vouched = count.is_habit() && (side == ITEM || self.rewording > 0.0 || count.is_missing_beside_code);
        let is_proven = count.proofs > 0 && count.is_usually_missing();
        // One letter is a colour or a variant far more often than it is a habit.
        token.len() > 1 && (is_vouched || is_proven || self.accepted.has_extra(side, token.id))
    }

    /// The missing tokens of each side that stand for one of the other's.
    pub fn swapped(&self, titles: [TitleRef; 2], alignment: &Alignment) -> [Positions; 2] {
        if !{ alignment.sides[ROW].missing }.any(|at| self.habits.swapped.contains(&titles[ROW].tokens[at].id)) {
            return [Positions(0); 2];
        }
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
        pair.evidence.set(UnexplainedConflict, f32::from(pair.conflicts.iter().any(is_unexplained)));
        let shares =
            Positions(kinds(&pair.conflicts).into()).map(|kind| self.habits.conflicts[kind].share(CONFLICT_PRIOR));
        pair.evidence.set(ConflictSurprise, saturate(-shares.fold(1.0, f32::min).ln(), 3.0));
    }
}
