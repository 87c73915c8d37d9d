//! Which new rows are one product, within a supplier's list and across all.

use super::Draft;
use crate::{
    config::Config,
    error::Result,
    identity::{Description, Groups, TitleWords},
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
    groups: Groups<usize>,
    /// Pairs of a supplier's folded keys that a person has called different products.
    apart: FxHashSet<(String, [String; 2])>,
}

impl Drafts {
    pub fn add(&mut self, supplier: &Supplier, config: &Config) {
        let (run, name) = (supplier.run(), supplier.name());
        let both_ways = supplier.kept_apart().iter().flat_map(|[a, b]| [[a, b], [b, a]]);
        self.apart.extend(both_ways.map(|keys| (name.to_owned(), keys.map(|key| fold_sku(key)))));
        let is_new = |at: &usize| {
            run.verdicts[*at].status == Status::New
                && (run.verdicts[*at].confirmed || !run.rows[*at].terms.is_discontinued)
        };
        let describe = |at: usize| {
            let description = Description::of(&run.rows[at]);
            (at, clues(&description, &run.rows[at].full_name()), description, Draft::of(supplier, at, config))
        };
        let rows: Vec<_> = (0..run.rows.len()).into_par_iter().filter(is_new).map(describe).collect();
        let is_apart = |known: &Draft, key: &str| {
            !self.apart.is_empty() && self.apart.contains(&(known.supplier.clone(), [&*known.key, key].map(fold_sku)))
        };
        for (at, clues, description, draft) in rows {
            let row = &run.rows[at];
            let is_same = |known: usize| {
                let known = &self.drafts[known];
                let is_apart =
                    known.supplier == name && (draft.is_marked() && known.is_marked() || is_apart(known, &draft.key));
                let Record { name, options, barcode, brand, mpn, .. } = &known.record;
                let is_copy = (name, options, barcode, brand, mpn)
                    == (&row.name, &row.options, &row.barcode, &row.brand, &row.mpn);
                !is_apart
                    && !known.is_in_other_category(&draft)
                    && (is_copy || description.identity(&Description::of(&known.record)).is_same())
            };
            match self.groups.join(&clues, self.drafts.len(), is_same) {
                Some(known) => self.drafts[known].join(draft),
                None => self.drafts.push(draft),
            }
        }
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
fn clues(description: &Description, name: &str) -> SmallVec<u64, 3> {
    let title = description.title.view();
    let mut clues: SmallVec<u64, 3> = description.barcodes.iter().map(|gtin| gtin.number()).collect();
    if title.name_key != 0 {
        clues.extend([title.name_key, TitleWords::of(title, name, &FxHashSet::default()).clue()]);
    }
    clues
}
