//! A shop as it was read at one time.

use super::{
    export::ShopExport,
    item::{ShopItem, ShopItems},
};
use crate::{
    index::{Index, ItemNo},
    product::today,
};

/// A shop's items as they were read, from its export or through its connection. Several plans may be made from one.
pub struct ShopReading(pub(crate) ShopExport);

/// How far work with a connected shop has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ShopProgress {
    /// What is being done.
    pub stage: ShopStage,
    /// The objects, changes or products that are done.
    pub done: usize,
    /// How many there are, if that is known.
    pub total: Option<usize>,
}

/// What is being done with a connected shop.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::IntoStaticStr)]
#[non_exhaustive]
pub enum ShopStage {
    /// Its catalog is read.
    #[strum(to_string = "Reading the shop")]
    Reading,
    /// Changes are written.
    #[strum(to_string = "Writing to the shop")]
    Writing,
    /// Drafts are created.
    #[strum(to_string = "Creating drafts")]
    Creating,
}

impl ShopReading {
    pub(crate) fn index(&self) -> &Index {
        &self.0.index
    }

    pub(crate) fn items(&self) -> ShopItems {
        self.0.items()
    }

    pub(crate) fn item(&self, item: ItemNo) -> ShopItem {
        self.0.item(item, today())
    }
}
