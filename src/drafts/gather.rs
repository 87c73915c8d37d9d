//! Which new rows are one product, within a supplier's list and across all.

use super::Draft;
use crate::{
    config::Config,
    error::Result,
    identity::Description,
    index::Index,
    matching::{Matcher, group_duplicates},
    product::{Record, Status, fold_sku},
    supplier::Supplier,
};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

/// Gathers drafts one supplier at a time, so that only the distinct ones are ever held.
#[derive(Default)]
pub(crate) struct Drafts {
    drafts: Vec<Draft>,
    /// The drafts under each barcode, name and set of words.
    by_clue: FxHashMap<u64, SmallVec<[usize; 1]>>,
    /// Pairs of a supplier's folded keys that a person has called different products.
    apart: FxHashSet<(String, [String; 2])>,
}

impl Drafts {
    pub fn add(&mut self, supplier: &Supplier, config: &Config) {
        /// A row is compared with at most so many drafts that share a clue.
        const MOST_COMPARED: usize = 8;
        let (run, name) = (supplier.run(), supplier.name());
        let both_ways = supplier.kept_apart().iter().flat_map(|[a, b]| [[a, b], [b, a]]);
        self.apart.extend(both_ways.map(|keys| (name.to_owned(), keys.map(|key| fold_sku(key)))));
        let is_new = |at: &usize| {
            run.verdicts[*at].status == Status::New
                && (run.verdicts[*at].confirmed || !run.rows[*at].terms.is_discontinued)
        };
        let describe = |at: usize| {
            let description = Description::of(&run.rows[at]);
            (at, clues(&description), description, Draft::of(supplier, at, config))
        };
        let rows: Vec<_> = (0..run.rows.len()).into_par_iter().filter(is_new).map(describe).collect();
        for (at, clues, description, draft) in rows {
            let row = &run.rows[at];
            let is_same = |known: &&usize| {
                let known = &self.drafts[**known];
                let is_apart = known.supplier == name
                    && (draft.is_marked() && known.is_marked() || self.is_apart(known, &draft.key));
                let Record { name, options, barcode, brand, mpn, .. } = &known.record;
                let is_copy = (name, options, barcode, brand, mpn)
                    == (&row.name, &row.options, &row.barcode, &row.brand, &row.mpn);
                !is_apart
                    && !known.is_in_other_category(&draft)
                    && (is_copy || description.identity(&Description::of(&known.record)).is_same())
            };
            let sharing = clues.iter().filter_map(|clue| self.by_clue.get(clue));
            if let Some(&known) = sharing.flat_map(|known| known.iter().take(MOST_COMPARED)).find(is_same) {
                self.drafts[known].join(draft);
            } else {
                clues.into_iter().for_each(|clue| self.by_clue.entry(clue).or_default().push(self.drafts.len()));
                self.drafts.push(draft);
            }
        }
    }

    fn is_apart(&self, draft: &Draft, key: &str) -> bool {
        !self.apart.is_empty() && self.apart.contains(&(draft.supplier.clone(), [&*draft.key, key].map(fold_sku)))
    }

    /// Prices the drafts. Of near duplicates the best offer stays, and each that a person marked new.
    pub fn finish(self, config: &Config) -> Result<Vec<Draft>> {
        let drafts = self.drafts;
        if drafts.is_empty() {
            return Ok(drafts);
        }
        let (index, _folder) =
            Index::temporary(drafts.len(), &|at| Record { id: at.to_string(), ..drafts[at].record.clone() })?;
        let named = if self.apart.is_empty() { &[] } else { &drafts[..] };
        let items: FxHashMap<_, _> = named
            .iter()
            .enumerate()
            .filter_map(|(at, draft)| Some(((&draft.supplier, fold_sku(&draft.key)), index.with_id(&at.to_string())?)))
            .collect();
        let apart = self.apart.iter().filter_map(|(supplier, [a, b])| {
            Some([*items.get(&(supplier, a.clone()))?, *items.get(&(supplier, b.clone()))?])
        });
        let mut is_repeat = vec![false; drafts.len()];
        for group in group_duplicates(&Matcher::new(&index), &apart.collect::<Vec<_>>()) {
            let mut members: Vec<usize> =
                group.items.iter().filter_map(|item| index.item(*item).id.parse().ok()).collect();
            members.sort_by_key(|at| {
                (!drafts[*at].is_marked(), drafts[*at].rank, drafts[*at].record.category.is_empty(), *at)
            });
            for &at in members.iter().skip(1) {
                is_repeat[at] = !drafts[at].is_marked() && !drafts[at].is_in_other_category(&drafts[members[0]]);
            }
        }
        let kept = drafts.into_iter().zip(is_repeat).filter(|(_, is_repeat)| !is_repeat);
        let mut drafts: Vec<Draft> = kept.map(|(draft, _)| draft).collect();
        drafts.par_iter_mut().for_each(|draft| draft.set_price(config));
        Ok(drafts)
    }
}

/// What two descriptions of one product would share.
fn clues(description: &Description) -> SmallVec<[u64; 3]> {
    let title = description.title.view();
    let words = title.tokens.iter().filter(|token| !token.kind().is_connective());
    let words = words.fold(0_u64, |sum, token| sum.wrapping_add(u64::from(token.id).pow(2)));
    let mut clues: SmallVec<[u64; 3]> = description.barcodes.iter().map(|gtin| gtin.number()).collect();
    if title.name_key != 0 {
        clues.extend([title.name_key, words]);
    }
    clues
}
