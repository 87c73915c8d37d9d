//! Evidence from setting each candidate beside the row's others.

use super::{
    evidence::{OfPair, OfSide, saturate},
    tuning::candidates::OWN_CODE,
    weigh::{Pair, Weights},
};
use crate::{
    identity::{ITEM, Positions, ROW},
    index::ItemNo,
    product::title::{TitleRef, Token},
};
use smallvec::SmallVec;

pub(super) fn weigh(row: TitleRef, pairs: &mut [Pair], weights: &Weights) {
    let standing = |pair: &Pair| Standing {
        tokens: weights.index.tokens(pair.item),
        stated_conflicts: pair.stated_conflicts().count(),
        leads: [
            pair.evidence.get(OfPair::FoundWeight),
            pair.facts.coverage[ROW] / (1 + pair.stated_conflicts().count()) as f32,
            pair.facts.coverage[ROW],
            pair.facts.coverage[ITEM],
        ],
    };
    let standings: SmallVec<Standing, 12> = pairs.iter().map(standing).collect();
    for at in 0..pairs.len() {
        let candidate = AmongOthers { weights, pairs, standings: &standings, at, tokens: standings[at].tokens };
        let (open_sibling, values) = (candidate.open_sibling(), candidate.evidence(row));
        let pair = &mut pairs[at];
        values.into_iter().for_each(|(feature, value)| pair.evidence.set(feature, value));
        pair.evidence.set(OfPair::HasOpenSibling, f32::from(open_sibling.is_some()));
        pair.open_sibling = open_sibling;
        pair.facts.has_own_code = pair.evidence.get(OfPair::OwnCode) >= OWN_CODE;
    }
}

/// What every other candidate asks of one, worked out once.
struct Standing<'a> {
    tokens: &'a [Token],
    stated_conflicts: usize,
    /// The numbers in which it may lead the others.
    leads: [f32; 4],
}

struct AmongOthers<'a> {
    weights: &'a Weights<'a>,
    pairs: &'a [Pair],
    standings: &'a [Standing<'a>],
    at: usize,
    tokens: &'a [Token],
}

impl AmongOthers<'_> {
    fn others(&self) -> impl Iterator<Item = usize> {
        (0..self.pairs.len()).filter(|other| *other != self.at)
    }

    /// The tokens of this item that another lacks.
    fn unlike(&self, other: usize) -> Positions {
        let theirs = self.standings[other].tokens;
        Positions::of(self.tokens, |token| !theirs.iter().fold(false, |has, other| has | (other.id == token.id)))
    }

    /// Another item that fits the row as well, unless it is just this one with something added.
    fn open_sibling(&self) -> Option<ItemNo> {
        let ours = &self.pairs[self.at];
        let fits_as_well = |other: &usize| {
            self.pairs[*other].missing(ROW).without(ours.missing(ROW)).is_empty()
                && self.standings[*other].stated_conflicts <= self.standings[self.at].stated_conflicts
        };
        let is_left_open = |other: &usize| {
            self.pairs[*other].missing(ITEM).size() <= ours.missing(ITEM).size()
                || !self.unlike(*other).and(ours.missing(ITEM)).is_empty()
        };
        self.others().filter(fits_as_well).find(is_left_open).map(|other| self.pairs[other].item)
    }

    fn leads(&self) -> [f32; 4] {
        let mut best = [0.0_f32; 4];
        for other in self.others() {
            for (best, value) in best.iter_mut().zip(self.standings[other].leads) {
                *best = if value > *best { value } else { *best };
            }
        }
        std::array::from_fn(|of| (self.standings[self.at].leads[of] - best[of]).clamp(-0.5, 0.5))
    }

    fn evidence(&self, row: TitleRef) -> [(OfPair, f32); 11] {
        use OfPair::*;
        let (pairs, ours, tokens, leads) = (self.pairs, &self.pairs[self.at], self.tokens, self.leads());
        let [row_side, item_side] = ours.alignment.sides;
        let coverage = |side: usize, of: usize| pairs[of].facts.coverage[side];
        let elsewhere =
            self.others().fold(Positions(0), |found, other| found.or(pairs[other].alignment.sides[ROW].found()));
        let mut only_here = row_side.found().without(elsewhere);
        let rival = self.others().max_by(|a, b| coverage(ROW, *a).total_cmp(&coverage(ROW, *b)).then(b.cmp(a)));
        let own = rival.map_or(Positions::span(0, tokens.len()), |rival| self.unlike(rival));
        let code_overlap =
            ours.evidence.get((ROW, OfSide::CodeOverlap)).max(ours.evidence.get((ITEM, OfSide::CodeOverlap)));
        let close_rivals = self.others().filter(|other| coverage(ROW, *other) > coverage(ROW, self.at) - 0.05).count();
        let weight = |tokens, of| saturate(self.weights.sum(tokens, of), 1.0);
        [
            (FoundWeightLead, 2.0 * leads[0]),
            (ConflictLead, leads[1]),
            (RowCoverageLead, leads[2]),
            (ItemCoverageLead, leads[3]),
            (FoundOnlyHere, weight(row.tokens, only_here)),
            (FoundOnlyElsewhere, weight(row.tokens, row_side.missing.and(elsewhere))),
            (OwnMissingWeight, weight(tokens, own.and(item_side.missing))),
            (OwnFoundWeight, weight(tokens, own.and(item_side.found()))),
            (OwnCode, if only_here.any(|at| row.tokens[at].has(Token::CODE)) { code_overlap } else { 0.0 }),
            (RivalLikeness, 1.0 - own.size() as f32 / tokens.len().max(1) as f32),
            (CloseRivals, saturate(close_rivals as f32, 2.0)),
        ]
    }
}
