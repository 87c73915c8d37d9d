//! Reading the shop, and planning its update. Nothing here writes one.

use super::{Project, inbox::Standings};
use crate::{
    config::Config,
    error::{Error, Result},
    index::Index,
    input::{ReadOptions, Source},
    shop::{Access, ShopExport, ShopProgress, ShopReading},
    store::{Fact, Store},
    supplier::{ItemRules, Shop, Supplier, Supply},
    update::{Line, PastUpdate, Plan, ShopState, Supplies, line_by_itself},
};
use std::sync::Arc;

impl Project {
    /// Reads the whole shop, and brings the index up to it.
    pub fn read_shop(&self, progress: &dyn Fn(ShopProgress)) -> Result<ShopReading> {
        Ok(ShopReading(match self.config.connected_platform() {
            Some(_) => Access::Api(self.read_live_shop(progress)?),
            None => Access::Files(Box::new(self.shop_export()?)),
        }))
    }

    /// What an update would do, from what is recorded. Reads the shop first.
    pub fn plan(&self) -> Result<Plan> {
        self.store()?;
        self.plan_from(&self.read_shop(&|_| {})?)
    }

    /// What an update would do to the shop as it was read.
    pub fn plan_from(&self, reading: &ShopReading) -> Result<Plan> {
        Ok(self.gather(reading, false)?.0)
    }

    /// What an update would do under settings that are not saved.
    pub fn plan_under(&self, config: Config, reading: &ShopReading) -> Result<Plan> {
        Project { config: Arc::new(config), ..self.clone() }.plan_from(reading)
    }

    /// The line that the row with this key would give its item or its first candidate, as the only offer and under
    /// settings that are not saved. `None` if it has neither.
    pub fn line_under(
        &self,
        config: Config,
        reading: &ShopReading,
        supplier: &Supplier,
        key: &str,
    ) -> Result<Option<Line>> {
        require_same_catalog(supplier.index(), reading)?;
        let at = supplier.find(key)?;
        let Some((item, offer)) = supplier.offer_under(at, &config) else { return Ok(None) };
        let (mut supplies, key) = (Supplies::default(), supplier.run().keys[at].as_str());
        let supply = Supply::Offer { offer, counted_at: Default::default(), trusted: None };
        supplies.add_these(supplier, vec![(item, key, supply)], &config);
        let shop = Shop { config: Arc::new(config), index: supplier.shared_index(), store: self.store_file.clone() };
        Ok(line_by_itself(&shop, (item, &reading.item(item)), &supplies))
    }

    /// The updates so far, the newest first, with their fates as of the last one. A plan has them as of its reading.
    pub fn updates(&self) -> Result<Vec<PastUpdate>> {
        self.store_if_there()?.map_or(Ok(Vec::new()), |store| Ok(shop_state(&store)?.past_updates()))
    }

    /// With `records`, each supplier's new files are recorded first.
    pub(super) fn gather(&self, reading: &ShopReading, records: bool) -> Result<(Plan, Standings)> {
        let (shop, mut supplies) = (self.shop()?, Supplies::default());
        require_same_catalog(&shop.index, reading)?;
        let standings = self.for_each_supplier(records, |supplier| supplies.add(supplier, &self.config))?;
        require_same_catalog(&*self.index()?, reading)?;
        let store = self.store()?;
        let (rules, state) = (ItemRules::load(&shop, &store)?, shop_state(&store)?);
        Ok((Plan::new(&shop, reading.items(), &supplies, &rules, state), standings))
    }

    fn shop_export(&self) -> Result<ShopExport> {
        let (_, sources) = self.refresh(&self.catalog_files()?, &ReadOptions::default(), false, true)?;
        let inventory = || Source::open(self.inventory_file()?, &ReadOptions::default());
        let inventory = ShopExport::needs_inventory(&sources, &self.config).then(inventory).transpose()?;
        ShopExport::new(sources, inventory, self.index()?, &self.config)
    }
}

/// With the outcomes of the last push, which are noted apart as they come.
pub(super) fn shop_state(store: &Store) -> Result<ShopState> {
    store.read(|| {
        let mut state: ShopState = store.fact(Fact::LastUpdate)?.unwrap_or_default();
        for push in state.pending_pushes() {
            state.note_outcomes(push, &store.pushed_changes(push)?);
        }
        Ok(state)
    })
}

fn require_same_catalog(index: &Index, reading: &ShopReading) -> Result<()> {
    if index.build_id() == reading.index().build_id() {
        return Ok(());
    }
    Err(Error::refused("the catalog was indexed again meanwhile, so nothing was written", "Try again"))
}
