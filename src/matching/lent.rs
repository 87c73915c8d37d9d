//! What other suppliers' confirmed rows lend to their items. It proposes an item, and never speaks against one.

use super::{
    exact::{Finding, Objection},
    tuning::candidates::MOST_LENT_TITLES,
};
use crate::{
    identity::{Alignment, Comparison, Conflicts, ITEM, Identity, Positions, ROW},
    index::{ItemNo, Items},
    product::{
        Gtin, MatchType,
        title::{Title, TitleRef},
    },
};
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

/// Another supplier's row that was confirmed as an item.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Lent<'a> {
    pub item: ItemNo,
    /// The row's name with its options.
    pub title: &'a str,
    /// The row's barcode cell, which may hold several or none.
    pub barcode: &'a str,
    /// How many of the item the row is.
    pub pack: u32,
}

/// All that is lent, ready to be looked up.
#[derive(Default)]
pub(super) struct Loans<'a> {
    by_barcode: FxHashMap<Gtin, Vec<&'a Lent<'a>>>,
    by_name: FxHashMap<u64, Items>,
    /// The titles of singles, by their items.
    titles: FxHashMap<ItemNo, SmallVec<Title, 1>>,
}

impl<'a> Loans<'a> {
    pub fn of(lent: &'a [Lent<'a>]) -> Loans<'a> {
        let mut loans = Loans::default();
        for lent in lent.iter().filter(|lent| !lent.barcode.is_empty()) {
            for gtin in Gtin::parse_all(lent.barcode) {
                loans.by_barcode.entry(gtin).or_default().push(lent);
            }
        }
        // The title of a case would lend its count to the single.
        let mut singles: Vec<(ItemNo, &str)> =
            lent.iter().filter(|lent| lent.pack <= 1).map(|lent| (lent.item, lent.title)).collect();
        singles.par_sort_unstable();
        singles.dedup();
        let analyse = |same: &[(ItemNo, &str)]| {
            (same[0].0, same.iter().take(MOST_LENT_TITLES).map(|(_, title)| Title::of_text(title)).collect())
        };
        let titles: Vec<(ItemNo, SmallVec<Title, 1>)> = singles.par_chunk_by(|a, b| a.0 == b.0).map(analyse).collect();
        for (item, titles) in &titles {
            for title in titles.iter().filter(|title| !title.tokens.is_empty()) {
                loans.by_name.entry(title.view().name_key).or_default().push(*item);
            }
        }
        Loans { titles: titles.into_iter().collect(), ..loans }
    }

    /// The first few items to which this very title was lent.
    pub fn with_title(&self, title: TitleRef) -> impl Iterator<Item = ItemNo> {
        self.by_name.get(&title.name_key).into_iter().flatten().copied().take(MOST_LENT_TITLES)
    }

    /// Counts as found the row's words that were lent to the item, and all of the item's if the whole title was.
    /// A stated difference stands.
    pub fn explain(&self, row: TitleRef, item: ItemNo, alignment: &mut Alignment, conflicts: &mut Conflicts) {
        let Some(titles) = self.titles.get(&item) else { return };
        let is_lent = |id| titles.iter().any(|title| title.tokens.iter().any(|token| token.id == id));
        let mut explained = [Positions::default(); 2];
        explained[ROW] = alignment.sides[ROW].missing.filter(|at| is_lent(row.tokens[*at].id)).collect();
        let is_whole = titles.iter().any(|title| title.view().name_key == row.name_key);
        if is_whole {
            explained[ITEM] = alignment.sides[ITEM].missing;
        }
        for (matches, explained) in alignment.sides.iter_mut().zip(explained) {
            (matches.missing, matches.near) = (matches.missing.without(explained), matches.near.or(explained));
        }
        conflicts.retain(|conflict| {
            let is_explained = is_whole || conflict.at[ROW].is_some_and(|at| explained[ROW].has(at.into()));
            !(conflict.is_tentative() && is_explained)
        });
    }

    /// The items to which a row's barcodes were lent, unless the shop's own SKUs or barcodes have found it.
    pub fn by_barcode(&self, row: TitleRef, gtins: &[Gtin], found: Option<&Finding>) -> Option<Finding> {
        if found.is_some_and(|finding| finding.level != MatchType::Name) {
            return None;
        }
        let lenders: Vec<&Lent> =
            gtins.iter().filter_map(|gtin| self.by_barcode.get(gtin)).flatten().copied().collect();
        let pack = lenders.iter().map(|lent| lent.pack).max()?;
        let mut items: Items = lenders.iter().map(|lent| lent.item).collect();
        items.sort_unstable();
        items.dedup();
        let differs = |lent: &&Lent| {
            let title = Title::of_text(lent.title);
            Identity::of(&Comparison::of(row, title.view()), [gtins, gtins]).is_different()
        };
        let objection = match found {
            _ if items.len() > 1 => Some(Objection::Tie),
            Some(named) if !named.items.contains(&items[0]) => {
                items.extend(&named.items);
                Some(Objection::Split(MatchType::Name))
            }
            _ if lenders.iter().any(differs) => Some(Objection::UnlikeLender),
            _ if pack > 1 => Some(Objection::Case(pack)),
            _ => None,
        };
        Some(Finding { level: MatchType::Barcode, items, objection, is_lent: true })
    }
}
