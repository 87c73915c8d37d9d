//! What a feed's confident matches reveal about its supplier: words that it adds, drops or swaps, its price
//! ratio, and whether it lists an item twice. Counts are whole numbers, so the order of the rows cannot matter.

use super::{
    alignment::{Alignment, ITEM, Positions, ROW},
    case::Case,
    conflict::{Clash, Conflict},
    evidence::{OfFeed, OfSide, saturate},
    weigh::{Pair, Scales, raise},
};
use crate::{
    index::{Index, ItemNo},
    product::title::{TitleRef, Token},
};
use rustc_hash::FxHashMap;

/// A first look this sure makes a row an example of the supplier's habits.
const CONFIDENT: f32 = 0.6;
/// Swaps are counted only where few words differ; among many, any two would meet by chance.
const MOST_SWAPPED: usize = 36;

#[derive(Clone, Copy, Default)]
struct Tally {
    seen: u32,
    missing: u32,
}

#[derive(Clone, Copy, Default)]
struct Claim {
    probability: f32,
    item_coverage: f32,

    row: usize,
}

#[derive(Default)]
pub(crate) struct Habits {
    tokens: [FxHashMap<u32, Tally>; 2],
    /// By the class of the token, for words that are too rare to have a tally of their own.
    classes: [FxHashMap<u8, Tally>; 2],
    swaps: FxHashMap<[u32; 2], u32>,
    usual_coverage: [f32; 2],
    /// The median of the logarithm of the price ratio, and the median distance from it.
    usual_price: Option<(f32, f32)>,
    /// The two rows that fit each item best.
    claims: FxHashMap<ItemNo, [Claim; 2]>,
    /// The share of confident rows whose item no other confident row has.
    single_share: f32,

    feed: [f32; 5],
}

fn class(token: Token) -> u8 {
    token.kind() as u8 | u8::from(token.has(Token::CODE)) << 6 | u8::from(token.has(Token::APPENDED)) << 7
}

fn median(values: &mut [f32]) -> Option<f32> {
    (!values.is_empty()).then(|| *values.select_nth_unstable_by(values.len() / 2, f32::total_cmp).1)
}

fn example<'a>(case: &'a Case) -> Option<&'a Pair> {
    case.pairs.first().filter(|pair| pair.probability >= knob!("CONF", 0.6))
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

impl Habits {
    pub(super) fn of(cases: &[Case], index: &Index) -> Habits {
        let examples = || cases.iter().filter_map(|case| Some((case.title, example(case)?)));
        let tally = |side: usize| {
            let (mut tokens, mut classes) = (FxHashMap::<u32, Tally>::default(), FxHashMap::<u8, Tally>::default());
            for (row, pair) in examples() {
                let (title, matches) =
                    (if side == ROW { row } else { index.title(pair.item) }, pair.alignment.sides[side]);
                for (at, token) in distinct(title, matches.found().or(matches.missing)) {
                    for tally in [tokens.entry(token.id).or_default(), classes.entry(class(token)).or_default()] {
                        (tally.seen, tally.missing) =
                            (tally.seen + 1, tally.missing + u32::from(matches.missing.has(at)));
                    }
                }
            }
            (tokens, classes)
        };
        let ((row, item), mut habits) =
            rayon::join(|| rayon::join(|| tally(ROW), || tally(ITEM)), || Habits::of_pairs(cases, index));
        (habits.tokens, habits.classes) = ([row.0, item.0], [row.1, item.1]);
        habits
    }

    fn of_pairs(cases: &[Case], index: &Index) -> Habits {
        const FEWEST_PRICES: usize = 5;
        let mut habits = Habits::default();
        for (row, case) in cases.iter().enumerate() {
            for pair in &case.pairs {
                let claim = Claim {
                    probability: pair.probability,
                    item_coverage: pair.evidence[(ITEM, OfSide::Coverage)],

                    row,
                };
                let best = habits.claims.entry(pair.item).or_default();
                let beats =
                    |other: &Claim| (claim.probability, claim.item_coverage) > (other.probability, other.item_coverage);
                *best = if beats(&best[0]) {
                    [claim, best[0]]
                } else if beats(&best[1]) {
                    [best[0], claim]
                } else {
                    *best
                };
            }
            for [(_, ours), (_, theirs)] in
                example(case).into_iter().flat_map(|pair| swaps([case.title, index.title(pair.item)], pair))
            {
                *habits.swaps.entry([ours.id, theirs.id]).or_default() += 1;
            }
        }

        let fuzzy = || cases.iter().filter(|case| case.is_fuzzy() && !case.pairs.is_empty());
        let n = fuzzy().count() as f32;
        let mean = |prior: f32, value: &dyn Fn(&Case) -> f32| {
            (fuzzy().map(|case| (value(case) * 1000.0) as i64).sum::<i64>() as f32 / 1000.0 + prior * 20.0) / (n + 20.0)
        };
        habits.feed = [
            saturate(n, 100.0),
            mean(0.5, &|case| case.pairs[0].probability),
            mean(0.5, &|case| saturate(case.margin, 3.0)),
            mean(0.0, &|case| saturate(case.pairs[0].logit - case.margin + 3.0, 3.0)),
            mean(0.0, &|case| saturate(case.pairs[0].logit, 3.0)),
        ];
        let examples = || cases.iter().filter_map(example);
        let count = examples().count() as f32;
        let single = examples().filter(|pair| habits.claims[&pair.item][1].probability < CONFIDENT).count();
        habits.single_share = single as f32 / (count + 10.0);
        habits.usual_coverage = [ROW, ITEM].map(|side| {
            let thousandths: u64 =
                examples().map(|pair| (pair.evidence[(side, OfSide::Coverage)] * 1000.0) as u64).sum();
            (thousandths as f32 / 1000.0 + 0.75 * 5.0) / (count + 5.0)
        });
        let mut ratios: Vec<f32> = examples().filter_map(|pair| pair.price_ratio).collect();
        if let Some(usual) = median(&mut ratios).filter(|_| ratios.len() >= FEWEST_PRICES) {
            ratios.iter_mut().for_each(|ratio| *ratio = (*ratio - usual).abs());
            habits.usual_price = median(&mut ratios).map(|spread| (usual, spread));
        }
        habits
    }

    /// How many times dearer or cheaper than usual the row is, if that is too much for one product.
    pub(super) fn unusual_price(&self, pair: &Pair) -> Option<f32> {
        let (usual, spread) = self.usual_price?;
        let gap = pair.price_ratio? - usual;
        (gap.abs() > (0.1 + knob!("PS", 3.0) * spread).clamp(0.35, 1.1)).then(|| gap.exp())
    }

    /// Adds what the feed as a whole says to the evidence of a row's candidates, and drops the conflicts that it explains.
    pub(super) fn weigh(&self, row: usize, case: &mut Case, scales: &Scales) {
        let own = example(case).map(|pair| (scales.index.title(pair.item), pair.alignment));
        Witness { habits: self, row: case.title, own, index: scales.index }.weigh(row, &mut case.pairs, scales);
    }
}

/// The habits as the other rows show them: a row is no witness for itself.
struct Witness<'a> {
    habits: &'a Habits,
    row: TitleRef<'a>,
    own: Option<(TitleRef<'a>, Alignment)>,
    index: &'a Index,
}

impl Witness<'_> {
    /// What this row added to the tally of a token.
    fn own_tally(&self, side: usize, id: u32) -> Tally {
        let Some((item, alignment)) = self.own else { return Tally::default() };
        let at = [self.row, item][side].tokens.iter().position(|token| token.id == id);
        Tally { seen: at.is_some().into(), missing: at.is_some_and(|at| alignment.sides[side].missing.has(at)).into() }
    }

    fn tally(&self, side: usize, id: u32) -> Tally {
        let (all, own) = (self.habits.tokens[side].get(&id).copied().unwrap_or_default(), self.own_tally(side, id));
        Tally { seen: all.seen.saturating_sub(own.seen), missing: all.missing.saturating_sub(own.missing) }
    }

    /// The chance that a right match lacks this token.
    fn chance_missing(&self, side: usize, token: Token) -> f32 {
        let class = self.habits.classes[side].get(&class(token)).copied().unwrap_or_default();
        let prior = (class.missing as f32 + 2.0) / (class.seen as f32 + 10.0);
        let tally = self.tally(side, token.id);
        (tally.missing as f32 + 1.5 * prior) / (tally.seen as f32 + 1.5)
    }

    fn is_swap(&self, ids: [u32; 2]) -> bool {
        let Some(&count) = self.habits.swaps.get(&ids).filter(|count| **count >= 2) else { return false };
        let count = count - (self.own_tally(ROW, ids[ROW]).missing & self.own_tally(ITEM, ids[ITEM]).missing);
        count >= 2
            && [ROW, ITEM].into_iter().all(|side| {
                count * 3 >= self.tally(side, ids[side]).missing && count * 6 >= self.tally(side, ids[side]).seen
            })
    }

    fn explains(&self, conflict: Conflict, titles: [TitleRef; 2]) -> bool {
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
                .is_some_and(|(ours, theirs)| conflict.clash == Clash::OtherWord && self.is_swap([ours, theirs]))
        };
        // One letter is a colour or a variant far more often than it is a habit.
let is_letter = [ROW, ITEM].into_iter().any(|side| conflict.clash == Clash::ModelSuffix && conflict.at[side].is_some_and(|at| titles[side].tokens[usize::from(at)].len() == 1));
conflict.is_tentative() && !is_letter && (is_noise(ROW) || is_noise(ITEM) || is_swap())
    }

    fn weigh(&self, row: usize, pairs: &mut [Pair], scales: &Scales) {
        use OfFeed::*;
        let habits = self.habits;
        let price_gap = |pair: &Pair| Some((pair.price_ratio? - habits.usual_price?.0).abs());
        let firsts: smallvec::SmallVec<[_; 8]> = pairs.iter().map(|pair| (pair.probability, price_gap(pair))).collect();
        for (at, pair) in pairs.iter_mut().enumerate() {
            let titles = [self.row, self.index.title(pair.item)];
            self.weigh_missing(titles, pair, scales);
            pair.conflicts.retain(|conflict| !self.explains(*conflict, titles));
            let others = || firsts.iter().enumerate().filter(|(other, _)| *other != at).map(|(_, first)| first);
            let rival =
                habits.claims.get(&pair.item).map(|best| best[usize::from(best[0].row == row)]).unwrap_or_default();
            let evidence = &mut pair.evidence;
            if knob!("FEED", 1) > 0.0 {
                evidence[FeedSize] = habits.feed[0];
                evidence[UsualProbability] = habits.feed[1] - 0.5;
                evidence[UsualMargin] = habits.feed[2] - 0.5;
                evidence[UsualRunnerUp] = habits.feed[3];
                evidence[LogitVsUsual] = saturate(pair.logit, 3.0) - habits.feed[4];
            }
            evidence[FirstProbability] = pair.probability;
            evidence[FirstLead] = pair.probability - others().map(|first| first.0).fold(0.0, f32::max);
            evidence[UnexplainedConflict] = f32::from(pair.conflicts.iter().any(|conflict| conflict.is_tentative()));
            evidence[RivalRow] = rival.probability;
            evidence[RivalRowLead] = (rival.probability - pair.probability).max(0.0);
            evidence[RivalRowWhereSingle] = evidence[RivalRowLead] * habits.single_share;
            evidence[UnclaimedWhereSingle] = (1.0 - rival.probability) * habits.single_share;
            evidence[RivalRowCoverageLead] =
                rival.probability * (rival.item_coverage - evidence[(ITEM, OfSide::Coverage)]);
            if let (Some(gap), Some((_, spread))) = (firsts[at].1, habits.usual_price) {
                evidence[UsualPriceKnown] = 1.0;
                evidence[PriceGapVsUsual] = saturate(gap, 0.4);
                evidence[PriceDeviations] = saturate(gap / (spread + 0.02), 4.0);
                evidence[PriceFitLead] =
                    others().filter_map(|first| first.1).reduce(f32::min).map_or(0.0, |best| saturate(best - gap, 0.3));
            }
        }
    }

    fn weigh_missing(&self, titles: [TitleRef; 2], pair: &mut Pair, scales: &Scales) {
        use OfFeed::*;
        let mut swapped = [0_u64; 2];
        for [(ours, row), (theirs, item)] in swaps(titles, pair) {
            if self.is_swap([row.id, item.id]) {
                swapped = [swapped[ROW] | 1 << ours, swapped[ITEM] | 1 << theirs];
            }
        }
        let features = [
            [RowSurprise, RowWorstSurprise, RowUnexplainedShare, RowCoverageVsUsual],
            [ItemSurprise, ItemWorstSurprise, ItemUnexplainedShare, ItemCoverageVsUsual],
        ];
        for (side, [surprise, worst, unexplained_share, vs_usual]) in features.into_iter().enumerate() {
            let (matches, evidence) = (pair.alignment.sides[side], &mut pair.evidence);
            let (mut total, mut unexplained) = (0.0, 0.0);
            for (_, token) in distinct(titles[side], matches.missing.without(Positions(swapped[side]))) {
                let chance = self.chance_missing(side, token);
                let surprising = -chance.ln();
                total += surprising;
                unexplained += scales.weight(token) * (1.0 - chance);
                raise(&mut evidence[worst], saturate(surprising, 2.0));
            }
            let found: f32 = matches.found().map(|at| scales.weight(titles[side].tokens[at])).sum();
            evidence[surprise] = saturate(total, 4.0);
            evidence[unexplained_share] = unexplained / (unexplained + found + f32::EPSILON);
            evidence[vs_usual] = evidence[(side, OfSide::Coverage)] - self.habits.usual_coverage[side];
        }
    }
}
