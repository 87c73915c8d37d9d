//! What the pairs that a person accepted show: words that stand for each other, and words that do not matter.

use crate::{
    identity::{Comparison, ITEM, Positions, ROW, is_near},
    index::Index,
    matching::tuning::habits::MOST_LEFTOVERS,
    product::title::{Title, Token},
};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

#[derive(Default)]
pub(crate) struct Accepted {
    /// A word that the catalog lacks, with the one word that it stood for. `None` if there were several.
    respellings: FxHashMap<u32, Option<Token>>,
    swaps: FxHashSet<[u32; 2]>,
    /// Words that a side had with nothing in their place.
    extras: [FxHashSet<u32>; 2],
}

impl Accepted {
    pub fn of(pairs: &[[&str; 2]], index: &Index) -> Accepted {
        let mut titles: Vec<[Title; 2]> = pairs.par_iter().map(|names| names.map(Title::of_text)).collect();
        titles.sort_by_key(|pair| pair.each_ref().map(|title| title.view().name_key));
        let mut accepted = Accepted::default();
        titles.iter().for_each(|[row, item]| accepted.add(&Comparison::of(row.view(), item.view()), index));
        accepted
    }

    fn add(&mut self, pair: &Comparison, index: &Index) {
        let words = |side: usize, of: Positions| {
            of.and(Positions::of(pair.titles[side].tokens, |token| !token.kind().is_numeric()))
        };
        let [row, item] = [ROW, ITEM].map(|side| words(side, pair.side(side).missing));
        let tokens = |(ours, theirs)| [pair.token(ROW, ours), pair.token(ITEM, theirs)];
        let near = words(ROW, pair.side(ROW).near).pairs_with(words(ITEM, pair.side(ITEM).near));
        let is_one_swap = row.size() == 1 && item.size() == 1;
        let swapped = row.pairs_with(if is_one_swap { item } else { Positions::default() });
        for [ours, theirs] in near.map(tokens).filter(|tokens| is_near(pair.titles, *tokens)).chain(swapped.map(tokens))
        {
            self.swaps.insert([ours.id, theirs.id]);
            // A colour that was accepted for another once is still not that colour.
            if !index.has_word(ours.id) && !ours.has(Token::CODE) && !ours.kind().is_attribute() {
                let known = self.respellings.entry(ours.id).or_insert(Some(theirs));
                known.take_if(|known| known.id != theirs.id);
            }
        }
        if row.size().max(item.size()) <= MOST_LEFTOVERS {
            self.swaps.extend(row.pairs_with(item).map(|places| tokens(places).map(|token| token.id)));
            for (side, own, other) in [(ROW, row, item), (ITEM, item, row)] {
                if other.is_empty() {
                    self.extras[side].extend(own.map(|at| pair.token(side, at).id));
                }
            }
        }
    }

    /// Gives a row's words the meanings that they were accepted for.
    pub fn respell(&self, mut title: Title) -> Title {
        for token in &mut title.tokens {
            self.respellings.get(&token.id).copied().flatten().into_iter().for_each(|meaning| token.respell(meaning));
        }
        title
    }

    pub(super) fn swaps(&self) -> impl Iterator<Item = [u32; 2]> {
        self.swaps.iter().copied()
    }

    pub(super) fn has_swap(&self, ids: [u32; 2]) -> bool {
        self.swaps.contains(&ids)
    }

    pub(super) fn has_extra(&self, side: usize, id: u32) -> bool {
        self.extras[side].contains(&id)
    }
}
