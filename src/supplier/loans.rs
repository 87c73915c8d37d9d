//! A confirmed row lends its barcode, its pack and its title to its item, for every other supplier.

use super::{Supplier, log::Log};
use crate::{
    error::Result,
    identity::Change,
    index::Index,
    matching::Lent,
    store::{Outcome, Store, SupplierInfo},
};
use rayon::prelude::*;

/// The item's number, the row's title and barcode, and the pack.
type Stored<'a> = (u32, &'a str, &'a str, u32);

/// What each of the other suppliers lends, encoded.
#[derive(Default)]
pub(crate) struct Loans(Vec<Vec<u8>>);

impl Supplier {
    /// What the other suppliers lend to this one.
    pub(crate) fn loans(&self, store: &Store) -> Result<Loans> {
        let (borrower, shop) = (self.id(), &self.shop);
        let of_lender = |lender: SupplierInfo| {
            let basis = format!("{} {}", lender.newest_batch, shop.index.build_id());
            if let Some(kept) = store.loans(lender.id, &basis)? {
                return Ok(kept);
            }
            let content = Log::new(store.decisions(Some(lender.id))?).loans(&shop.index);
            store.keep_loans(lender.id, &basis, &content);
            Ok(content)
        };
        let lenders = store.suppliers()?.into_iter().filter(|lender| lender.id != borrower && lender.newest_batch > 0);
        lenders.map(of_lender).collect::<Result<_>>().map(Loans)
    }
}

impl Loans {
    pub fn all(&self) -> Vec<Lent<'_>> {
        let stored = self.0.iter().flat_map(|content| postcard::from_bytes::<Vec<Stored>>(content).unwrap_or_default());
        stored.map(|(item, title, barcode, pack)| Lent { item, title, barcode, pack }).collect()
    }
}

impl Log {
    fn loans(&self, index: &Index) -> Vec<u8> {
        let mut mappings: Vec<_> = self.keys().filter_map(|key| self.mapping(key)).collect();
        mappings.retain(|mapping| !mapping.row.name.is_empty());
        mappings.sort_unstable_by_key(|mapping| mapping.logged.id);
        let loans: Vec<Stored> = mappings
            .par_iter()
            .filter_map(|mapping| {
                let Outcome::Accept { item, pack, .. } = mapping.outcome else { return None };
                let (item, _) = item.find(index, Some(&mapping.row.name), Change::Reworded)?;
                Some((
                    item,
                    mapping.row.name.as_str(),
                    mapping.row.barcode.as_str(),
                    pack.map_or(Some(1), |pack| pack.whole())?,
                ))
            })
            .collect();
        postcard::to_vec(&loans).unwrap_or_default()
    }
}
