//! Evidence from setting each candidate beside the row's others.

use super::{
    evidence::{OfPair, OfSide, saturate},
    weigh::{Pair, Weights},
};
use crate::{
    identity::{ITEM, Positions, ROW},
    index::ItemNo,
    product::title::{TitleRef, Token},
};

/// The least [`OfPair::OwnCode`] of a code that is long enough, and whole enough, to name one item.
const OWN_CODE: f32 = 0.75;

pub(super) fn weigh(row: TitleRef, pairs: &mut [Pair], weights: &Weights) {
    for at in 0..pairs.len() {
        let candidate = AmongOthers { weights, pairs, at, title: weights.index.title(pairs[at].item) };
        let (open_sibling, values) = (candidate.open_sibling(), candidate.evidence(row));
        values.into_iter().for_each(|(feature, value)| pairs[at].evidence[feature] = value);
        pairs[at].evidence[OfPair::HasOpenSibling] = f32::from(open_sibling.is_some());
        pairs[at].open_sibling = open_sibling;
        pairs[at].facts.has_own_code = pairs[at].evidence[OfPair::OwnCode] >= OWN_CODE;
    }
}

struct AmongOthers<'a> {
    weights: &'a Weights<'a>,
    pairs: &'a [Pair],
    at: usize,
    title: TitleRef<'a>,
}

impl AmongOthers<'_> {
    fn others(&self) -> impl Iterator<Item = usize> {
        (0..self.pairs.len()).filter(|other| *other != self.at)
    }

    /// The tokens of this item that another lacks.
    fn unlike(&self, other: &Pair) -> Positions {
        let theirs = self.weights.index.tokens(other.item);
        Positions::of(self.title.tokens, |token| theirs.iter().all(|other| other.id != token.id))
    }

    /// Another item that fits the row as well, unless it is just this one with something added.
    fn open_sibling(&self) -> Option<ItemNo> {
        let ours = &self.pairs[self.at];
        let (missing, plain_conflicts) = (Pair::missing, |pair: &Pair| pair.stated_conflicts().count());
        let fits_as_well = |other: &&Pair| {
            missing(other, ROW).without(missing(ours, ROW)).is_empty()
                && plain_conflicts(other) <= plain_conflicts(ours)
        };
        let is_left_open = |other: &&Pair| {
            missing(other, ITEM).size() <= missing(ours, ITEM).size()
                || !self.unlike(other).and(missing(ours, ITEM)).is_empty()
        };
        self.others().map(|other| &self.pairs[other]).filter(fits_as_well).find(is_left_open).map(|other| other.item)
    }

    fn lead(&self, value: impl Fn(usize) -> f32) -> f32 {
        (value(self.at) - self.others().map(&value).fold(0.0, f32::max)).clamp(-0.5, 0.5)
    }

    fn evidence(&self, row: TitleRef) -> [(OfPair, f32); 11] {
        use OfPair::*;
        let (pairs, ours, title) = (self.pairs, &self.pairs[self.at], self.title);
        let [row_side, item_side] = ours.alignment.sides;
        let coverage = |side, of: usize| pairs[of].evidence[(side, OfSide::Coverage)];
        let elsewhere =
            self.others().fold(Positions(0), |found, other| found.or(pairs[other].alignment.sides[ROW].found()));
        let mut only_here = row_side.found().without(elsewhere);
        let rival = self.others().max_by(|a, b| coverage(ROW, *a).total_cmp(&coverage(ROW, *b)).then(b.cmp(a)));
        let own = rival.map_or(Positions::span(0, title.tokens.len()), |rival| self.unlike(&pairs[rival]));
        let code_overlap = ours.evidence[(ROW, OfSide::CodeOverlap)].max(ours.evidence[(ITEM, OfSide::CodeOverlap)]);
        let close_rivals = self.others().filter(|other| coverage(ROW, *other) > coverage(ROW, self.at) - 0.05).count();
        let weight = |title, tokens| saturate(self.weights.sum(title, tokens), 1.0);
        [
            (FoundWeightLead, 2.0 * self.lead(|of| pairs[of].evidence[FoundWeight])),
            (
                ConflictLead,
                self.lead(|of| pairs[of].facts.coverage[ROW] / (1 + pairs[of].stated_conflicts().count()) as f32),
            ),
            (RowCoverageLead, self.lead(|of| coverage(ROW, of))),
            (ItemCoverageLead, self.lead(|of| coverage(ITEM, of))),
            (FoundOnlyHere, weight(row, only_here)),
            (FoundOnlyElsewhere, weight(row, row_side.missing.and(elsewhere))),
            (OwnMissingWeight, weight(title, own.and(item_side.missing))),
            (OwnFoundWeight, weight(title, own.and(item_side.found()))),
            (OwnCode, if only_here.any(|at| row.tokens[at].has(Token::CODE)) { code_overlap } else { 0.0 }),
            (RivalLikeness, 1.0 - own.size() as f32 / title.tokens.len().max(1) as f32),
            (CloseRivals, saturate(close_rivals as f32, 2.0)),
        ]
    }
}
