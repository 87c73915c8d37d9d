//! The products that suppliers list and the shop lacks: each once, priced, and with its variants together.

mod variants;

use crate::{
    config::Config,
    error::Result,
    identity::Description,
    index::Index,
    matching::{Matcher, group_duplicates},
    output::{Cell, Table},
    pricing::Blocker,
    product::{Record, Status, Terms, fold_sku},
    supplier::Supplier,
};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;
use variants::Pieces;

/// A new product, as the shop would list it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Draft {
    /// The supplier whose row it is made from.
    pub supplier: String,
    /// The row, with the cost, price and stock of one piece. A category that is not mapped yet is empty.
    pub record: Record,
    /// The shop's product of which it is a further variant. Such a draft is left out of an import.
    pub variant_of: Option<String>,
    key: String,
    /// A person marked it new.
    is_marked: bool,
}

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
            (at, clues(&description), description)
        };
        let rows: Vec<_> = (0..run.rows.len()).into_par_iter().filter(is_new).map(describe).collect();
        for (at, clues, description) in rows {
            let (row, key, is_marked) = (&run.rows[at], &run.keys[at], run.verdicts[at].confirmed);
            let is_same = |known: &&usize| {
                let known = &self.drafts[**known];
                let is_own = known.supplier == name;
                let is_apart = is_own && (is_marked && known.is_marked || self.is_apart(known, key));
                let Record { name, options, barcode, brand, mpn, .. } = &known.record;
                let is_copy = (name, options, barcode, brand, mpn)
                    == (&row.name, &row.options, &row.barcode, &row.brand, &row.mpn);
                !is_apart && (is_copy || description.identity(&Description::of(&known.record)).is_same())
            };
            let same = clues
                .iter()
                .filter_map(|clue| self.by_clue.get(clue))
                .flat_map(|known| known.iter().take(MOST_COMPARED))
                .find(is_same);
            let rank = (is_marked, supplier.shop_category(&row.category).is_some());
            match same.copied() {
                Some(known) if rank > self.drafts[known].rank() => self.drafts[known] = Draft::of(supplier, at, config),
                Some(_) => {}
                None => {
                    clues.into_iter().for_each(|clue| self.by_clue.entry(clue).or_default().push(self.drafts.len()));
                    self.drafts.push(Draft::of(supplier, at, config));
                }
            }
        }
    }

    fn is_apart(&self, draft: &Draft, key: &str) -> bool {
        !self.apart.is_empty() && self.apart.contains(&(draft.supplier.clone(), [&*draft.key, key].map(fold_sku)))
    }

    /// Leaves out the near duplicates too, but never one that a person marked new.
    pub fn finish(self) -> Result<Vec<Draft>> {
        let drafts = self.drafts;
        if drafts.is_empty() {
            return Ok(drafts);
        }
        let (index, _folder) =
            Index::temporary(drafts.len(), &|at| Record { id: at.to_string(), ..drafts[at].record.clone() })?;
        let named = drafts.iter().enumerate().filter(|_| !self.apart.is_empty());
        let items: FxHashMap<_, _> = named
            .filter_map(|(at, draft)| Some(((&draft.supplier, fold_sku(&draft.key)), index.with_id(&at.to_string())?)))
            .collect();
        let apart = self.apart.iter().filter_map(|(supplier, [a, b])| {
            Some([*items.get(&(supplier, a.clone()))?, *items.get(&(supplier, b.clone()))?])
        });
        let mut is_repeat = vec![false; drafts.len()];
        for group in group_duplicates(&Matcher::new(&index), &apart.collect::<Vec<_>>()) {
            let mut members: Vec<usize> =
                group.items.iter().filter_map(|item| index.item(*item).id.parse().ok()).collect();
            members.sort_by_key(|at| (std::cmp::Reverse(drafts[*at].rank()), *at));
            members.into_iter().skip(1).for_each(|at| is_repeat[at] = !drafts[at].is_marked);
        }
        Ok(drafts.into_iter().zip(is_repeat).filter(|(_, is_repeat)| !is_repeat).map(|(draft, _)| draft).collect())
    }
}

/// What two descriptions of one product would share.
fn clues(description: &Description) -> SmallVec<[u64; 3]> {
    let title = description.title.view();
    let words = title.tokens.iter().filter(|token| !token.kind().is_connective());
    let words = words.fold(0_u64, |sum, token| sum.wrapping_add(u64::from(token.id).pow(2)));
    let names = [title.name_key, words].into_iter().filter(|_| title.name_key != 0);
    description.barcodes.iter().map(|gtin| gtin.number()).chain(names).collect()
}

impl Draft {
    fn of(supplier: &Supplier, at: usize, config: &Config) -> Draft {
        let (row, offer) = (&supplier.run().rows[at], supplier.offer_of(at, None, None));
        let category = supplier.shop_category(&row.category).unwrap_or_default().to_owned();
        let [cost, price] =
            [offer.cost, offer.retail].map(|money| money.filter(|_| offer.blocker != Some(Blocker::NoRate)));
        let price = price
            .map(|price| if price.amount.scale() > price.rounded().amount.scale() { price.rounded() } else { price });
        let (terms, handle) = (Terms { condition: row.terms.condition, ..Terms::default() }, String::new());
        let mut record =
            Record { category, price, price_is_retail: true, cost, stock: offer.stock, terms, handle, ..row.clone() };
        record.price = config.pricing.as_ref().map_or(price, |pricing| pricing.price(&offer, supplier.name(), &record));
        let pieces = Pieces::of(&record);
        let similar = supplier.proposed_ids(at).filter_map(|id| supplier.index().get(id));
        let variant_of = similar.into_iter().find(|item| pieces.is_variant_of(item)).map(|item| {
            [item.family(), item.handle(), item.sku, item.id]
                .into_iter()
                .find(|name| !name.is_empty())
                .unwrap_or_default()
                .to_owned()
        });
        Draft {
            supplier: supplier.name().to_owned(),
            record,
            variant_of,
            key: supplier.run().keys[at].clone(),
            is_marked: supplier.run().verdicts[at].confirmed,
        }
    }

    /// Of two drafts of one product, the higher is kept.
    fn rank(&self) -> (bool, bool) {
        (self.is_marked, !self.record.category.is_empty())
    }
}

pub(crate) use variants::into_products;

pub(crate) fn table(drafts: Vec<Draft>) -> Table<'static> {
    let headers = [
        "supplier",
        "supplier_sku",
        "name",
        "barcode",
        "brand",
        "mpn",
        "category",
        "cost",
        "price",
        "currency",
        "stock",
        "image",
        "description",
        "variant_of",
    ];
    Table::of(headers, drafts, |Draft { supplier, record: row, variant_of, .. }| {
        let [supplier, sku, barcode, brand, mpn, category, image, description] =
            [supplier, &row.sku, &row.barcode, &row.brand, &row.mpn, &row.category, &row.image, &row.description]
                .map(Cell::from);
        let (name, currency) = (Cell::Text(row.full_name()), row.currency().map(|currency| currency.as_str()).into());
        let (cost, price, stock) = (row.cost.into(), row.price.into(), row.stock.into());
        [
            supplier,
            sku,
            name,
            barcode,
            brand,
            mpn,
            category,
            cost,
            price,
            currency,
            stock,
            image,
            description,
            variant_of.as_ref().into(),
        ]
    })
}
