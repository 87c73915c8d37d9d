//! A shop as it was read at one time.

use super::{
    api::LiveShop,
    export::ShopExport,
    item::{ShopItem, ShopItems},
};
use crate::{
    index::{Index, ItemNo},
    product::today,
};

/// A shop's items as they were read, from its export or through its connection. Several plans may be made from one.
pub struct ShopReading(pub(crate) Access);

/// The way in which a shop was read is the way in which it takes changes.
pub(crate) enum Access {
    Files(Box<ShopExport>),
    Api(LiveShop),
}

impl ShopReading {
    pub(crate) fn index(&self) -> &Index {
        match &self.0 {
            Access::Files(export) => &export.index,
            Access::Api(shop) => &shop.items().index,
        }
    }

    pub(crate) fn items(&self) -> ShopItems {
        match &self.0 {
            Access::Files(export) => export.items(),
            Access::Api(shop) => shop.items().clone(),
        }
    }

    pub(crate) fn item(&self, item: ItemNo) -> ShopItem {
        match &self.0 {
            Access::Files(export) => export.item(item, today()),
            Access::Api(shop) => shop.items().get(item).clone(),
        }
    }
}
