//! What the page keeps in memory, so that a decision does not load a whole list again.

use crate::{
    error::Result,
    index::Index,
    store::Store,
    workflow::{DuplicateGroup, Supplier},
};
use std::{
    collections::{HashMap, hash_map::Entry},
    path::{Path, PathBuf},
};

pub(super) struct Desk {
    pub store: Store,
    pub index: Index,
    pub reviewer: String,
    home: PathBuf,
    suppliers: HashMap<String, Supplier>,
    /// The catalog's duplicates, with the last batch about the catalog when they were found.
    pub duplicates: Option<(i64, Vec<DuplicateGroup>)>,
}

impl Desk {
    pub fn open(store: &Path, home: &Path, reviewer: &str) -> Result<Desk> {
        let (store, index) = (Store::open(store)?, Index::open(home)?);
        let suppliers = Supplier::load_some(&store, &index, None)?
            .into_iter()
            .map(|supplier| (supplier.name().to_owned(), supplier))
            .collect();
        Ok(Desk { store, index, reviewer: reviewer.to_owned(), home: home.to_owned(), suppliers, duplicates: None })
    }

    /// Moves to the new index if another process has built one.
    pub fn follow_index(&mut self) -> Result<()> {
        if !self.index.is_current(&self.home) {
            self.index = Index::open(&self.home)?;
            self.suppliers.clear();
            self.duplicates = None;
        }
        Ok(())
    }

    /// The supplier as it stands now, with what is needed to decide on it.
    pub fn supplier(&mut self, name: &str) -> Result<(&mut Supplier, &Store, &Index)> {
        let load = || Supplier::load(&self.store, &self.index, name);
        let supplier = match self.suppliers.entry(self.store.supplier(name)?.name) {
            Entry::Vacant(slot) => slot.insert(load()?),
            Entry::Occupied(mut slot) => {
                if slot.get().is_stale(&self.store)? {
                    slot.insert(load()?);
                }
                slot.into_mut()
            }
        };
        Ok((supplier, &self.store, &self.index))
    }
}
