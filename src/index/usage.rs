//! What the catalog shows about its own words: how common each is, and which tell siblings apart.

use super::spellings::Spelling;
use crate::product::title::{TitleRef, Token, Usage};
use rustc_hash::FxHashMap;

/// Each title is compared with this many of those before it in alphabetical order.
const NEIGHBOURS: usize = 2;

#[derive(Clone, Copy, Default)]
struct Counts {
    items: u32,
    told_apart: u32,
    /// The first item that has the word, and its position there.
    first: (u32, u8),
}

#[derive(Default)]
pub(super) struct WordCounts(FxHashMap<u32, Counts>);

impl WordCounts {
    /// Counts the title at `at` of a sorted catalog.
    pub fn count<'a>(mut self, at: usize, tokens_at: impl Fn(usize) -> &'a [Token]) -> WordCounts {
        let tokens = tokens_at(at);
        let neighbours = (at.saturating_sub(NEIGHBOURS)..=at + NEIGHBOURS).filter(|other| *other != at).map(tokens_at);
        let telling = neighbours.fold(0, |telling, other| telling | differences(tokens, other));
        for (position, token) in tokens.iter().enumerate() {
            if tokens[..position].iter().all(|earlier| earlier.id != token.id) {
                let counts = self
                    .0
                    .entry(token.id)
                    .or_insert(Counts { first: (at as u32, position as u8), ..Counts::default() });
                counts.items += 1;
                counts.told_apart += (telling >> position & 1) as u32;
            }
        }
        self
    }

    pub fn merge(mut self, other: WordCounts) -> WordCounts {
        if self.0.len() < other.0.len() {
            return other.merge(self);
        }
        for (id, counts) in other.0 {
            let sum = self.0.entry(id).or_insert(Counts { first: counts.first, ..Counts::default() });
            sum.first = sum.first.min(counts.first);
            (sum.items, sum.told_apart) = (sum.items + counts.items, sum.told_apart + counts.told_apart);
        }
        self
    }

    pub fn usage(&self, id: u32) -> Usage {
        let counts = self.0.get(&id).copied().unwrap_or_default();
        Usage::new(counts.items, (255 * u64::from(counts.told_apart) / (u64::from(counts.items) + 1)) as u8)
    }

    /// Each word as its first item spells it, in order.
    pub fn spellings<'a>(&self, title_at: impl Fn(usize) -> TitleRef<'a>) -> Vec<Spelling> {
        let spelling = |&Counts { first: (item, position), .. }| {
            let title = title_at(item as usize);
            Spelling::of(title, *title.tokens.get(usize::from(position))?)
        };
        let mut table: Vec<Spelling> = self.0.values().filter_map(spelling).collect();
        table.sort_unstable();
        table
    }

    /// The ids of the telling words with how telling they are, in order.
    pub fn telling(&self) -> Vec<[u32; 2]> {
        let told = self.0.iter().filter(|(_, counts)| counts.told_apart > 0);
        let mut table: Vec<[u32; 2]> = told.map(|(&id, _)| [id, self.usage(id).telling.into()]).collect();
        table.sort_unstable();
        table
    }
}

/// The positions of the tokens that `other` lacks, if the two are siblings: alike but for a few tokens.
fn differences(title: &[Token], other: &[Token]) -> u64 {
    let most = (title.len().min(other.len()) / 3).clamp(1, 3);
    if title.len().abs_diff(other.len()) > most || title.len().min(other.len()) < 2 {
        return 0;
    }
    let mut lacking = 0_u64;
    for (at, token) in title.iter().enumerate() {
        lacking |= u64::from(other.iter().all(|theirs| theirs.id != token.id)) << at;
        if lacking.count_ones() as usize > most {
            return 0;
        }
    }
    lacking
}
