//! A supplier's mappings and offers, as rows of a table.

use super::{Supplier, log::RowDecision};
use crate::{
    identity::Change,
    output::{Cell, TableWriter},
    product::Pack,
    store::{Batch, Outcome},
};
use std::io;

/// The pack stands twice, so that one that a person typed can be told from the one that was decided.
pub(crate) const MAPPING_HEADERS: &str = "supplier,key,supplier_sku,name,status,match_type,score,confirmed,catalog_sku,catalog_id,catalog_name,pack,decided_by,decided_at,reason,decided_pack";
pub(crate) const OFFER_HEADERS: &str = "supplier,key,supplier_sku,catalog_id,catalog_sku,catalog_name,pack,unit_cost,price,currency,stock,blocked_by,cost_from";

fn signature(batch: Option<&Batch>) -> [Cell<'_>; 2] {
    [batch.map(|batch| &batch.made_by).into(), batch.map(|batch| &batch.made_at).into()]
}

fn count(pack: Option<Pack>) -> Cell<'static> {
    pack.map(|pack| pack.whole().map_or_else(|| pack.to_string().into(), |items| Cell::Count(items.into()))).into()
}

impl Supplier {
    /// Every row's mapping, and then those of rows that the newest list lacks.
    pub(crate) fn write_mappings(&self, table: &mut TableWriter) -> io::Result<()> {
        let mut absent: Vec<RowDecision> =
            self.log.keys_outside(&self.run.keys).into_iter().filter_map(|key| self.log.mapping(key)).collect();
        absent.sort_by_key(|mapping| mapping.logged.id);
        table.add(self.run.rows.len(), &|at| self.mapping_cells(at))?;
        table.add(absent.len(), &|at| self.absent_cells(absent[at]))
    }

    fn mapping_cells(&self, at: usize) -> Vec<Cell<'_>> {
        let (row, verdict) = (&self.run.rows[at], &self.run.verdicts[at]);
        let (item, status) = (verdict.item(), <&str>::from(verdict.status));
        let mut cells = vec![
            self.name().into(),
            (&self.run.keys[at]).into(),
            (&row.sku).into(),
            Cell::Text(row.full_name()),
            status.into(),
        ];
        cells.extend([
            verdict.match_type.map(<&str>::from).into(),
            item.map(|item| Cell::Score(item.score)).into(),
            Cell::Flag(verdict.confirmed),
        ]);
        cells.extend(
            [item.map(|item| &item.sku), item.map(|item| &item.id), item.map(|item| &item.name)].map(Cell::from),
        );
        cells.push(count(self.states[at].mapping().and_then(|mapping| mapping.pack)));
        cells.extend(signature(self.states[at].settled.as_ref().map(|settled| &*settled.batch)));
        cells.push((&verdict.reason).into());
        cells.push(count(self.states[at].mapping().map(|mapping| mapping.pack.unwrap_or(Pack::ONE))));
        cells
    }

    fn absent_cells<'a>(&'a self, RowDecision { logged, row, outcome }: RowDecision<'a>) -> Vec<Cell<'a>> {
        let Outcome::Accept { item, pack, match_type, score } = outcome else { return Vec::new() };
        let item = item.find(self.index(), Some(&row.name), Change::Reworded).map(|(item, _)| self.index().item(item));
        let mut cells: Vec<Cell> =
            [self.name(), &logged.subject, &row.sku, &row.name, "absent", match_type.into()].map(Cell::from).into();
        cells.extend([Cell::Score(*score), Cell::Flag(item.is_some())]);
        cells.extend([item.map(|item| item.sku), item.map(|item| item.id), item.map(|item| item.name)].map(Cell::from));
        cells.push(count(*pack));
        cells.extend(signature(Some(&logged.batch)));
        cells.extend(["not in the newest list".into(), count(Some(pack.unwrap_or(Pack::ONE)))]);
        cells
    }

    /// The confirmed rows, with cost, price and stock for one of the shop's item.
    pub(crate) fn write_offers(&self, table: &mut TableWriter) -> io::Result<()> {
        let items_of = |at: usize| {
            let own = self.states[at].mapping().map(|mapping| (at, mapping.item, mapping.pack));
            let further = self.further_items(at).filter(|(_, holds)| *holds);
            own.into_iter().chain(further.map(move |(further, _)| (at, further.item, further.pack)))
        };
        let confirmed: Vec<_> = (0..self.states.len()).flat_map(items_of).collect();
        table.add(confirmed.len(), &|line| {
            let (at, item, pack) = confirmed[line];
            let (item, offer) = (self.index().item(item), self.offer_of(at, Some(item), pack));
            let names = [self.name(), &self.run.keys[at], &self.run.rows[at].sku, item.id, item.sku, item.name];
            let currency =
                offer.cost.or(offer.retail).and_then(|money| money.currency).map(|currency| currency.as_str());
            let amounts =
                [count(offer.pack), offer.cost.into(), offer.retail.into(), currency.into(), offer.stock.into()];
            let notes =
                [self.blocker_of(at, &offer).map(|blocker| blocker.to_string()).into(), offer.derivation().into()];
            names.into_iter().map(Cell::from).chain(amounts).chain(notes).collect()
        })
    }
}
