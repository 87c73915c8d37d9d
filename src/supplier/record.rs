//! Records a supplier's deliveries, and takes them back.

use super::{
    Run, Shop, Supplier,
    log::Log,
    next_list::{Arrival, Places, next_list},
};
use crate::{
    error::{Error, Result, excerpt},
    input::Source,
    pricing::SupplierTerms,
    product::{Record, Status, Verdict, row_keys, twins},
    store::{Delivery, KeptWording, List, ListState, RECENT, Recent, Store, SupplierInfo},
};
use std::path::Path;

/// Changes a supplier's list. It lives inside one transaction, so that files that arrive together all count.
pub(crate) struct Recorder<'a> {
    shop: &'a Shop,
    store: &'a Store,
    info: SupplierInfo,
    log: Log,
    terms: SupplierTerms,
    list: List,
    /// What the matcher knew of the supplier's wording before the last list that it matched, and after it.
    wording: KeptWording,
    has_other_names: bool,
}

impl<'a> Recorder<'a> {
    /// Adds the supplier if it is new.
    pub fn open(shop: &'a Shop, store: &'a Store, supplier: &str) -> Result<Recorder<'a>> {
        let info = store.add_supplier(supplier)?;
        let (log, recent) = (Log::new(store.decisions(Some(info.id))?), store.recent_deliveries(info.id)?);
        let (list, wording) = (log.list_of(store, recent.first())?, newest_wording(store, &recent)?);
        let terms = SupplierTerms::new(&shop.config, &info.name);
        Ok(Recorder { shop, store, info, log, terms, list, wording, has_other_names: false })
    }

    pub fn state(&self) -> &ListState {
        &self.list.state
    }

    /// Lays a file over the list, or changes nothing. The newest file again takes its own place.
    pub fn add(&mut self, delivery: &Delivery, source: &Source, force: bool) -> Result<Places> {
        let (recent, rows) = (self.store.recent_deliveries(self.info.id)?, source.records());
        let repeated = recent.first().filter(|newest| {
            let is_first = recent.len() == 1 && !self.store.has_past_deliveries(self.info.id).unwrap_or(true);
            newest.delivery.content == delivery.content && (is_first || recent.len() > 1)
        });
        let earlier = repeated.map(|_| self.log.list_of(self.store, recent.get(1))).transpose()?;
        let is_read_alike = |known: &&Recent| {
            let Delivery { columns, reading, is_partial, is_stock, .. } = &known.delivery;
            (columns, reading, *is_partial, *is_stock)
                == (&delivery.columns, &delivery.reading, delivery.is_partial, delivery.is_stock)
        };
        let same = repeated.filter(is_read_alike);
        // What was recorded once is not refused the second time.
        let arrival = Arrival { id: 0, delivery, rows: &rows, force: force || same.is_some() };
        let (mut list, places) = next_list(earlier.as_ref().unwrap_or(&self.list), arrival, &self.log, &self.terms)
            .map_err(|problem| problem.in_file(source.path()))?;
        let id = match (same, repeated) {
            (Some(same), _) => self.store.repeat_delivery(same.id, delivery).map(|()| same.id)?,
            (None, Some(misread)) => {
                self.store.remove_delivery(misread.id)?;
                self.store.add_delivery(self.info.id, delivery)?
            }
            (None, None) => self.store.add_delivery(self.info.id, delivery)?,
        };
        if list.state.listed_by == 0 {
            list.state.listed_by = id;
        }
        self.keep(id, &rows, list)?;
        Ok(places)
    }

    fn keep(&mut self, id: i64, rows: &[Record], mut list: List) -> Result<()> {
        self.store.set_list(id, rows, &list)?;
        if self.log.trusted_through >= id {
            list.trust();
        }
        self.has_other_names |= !list.rows.iter().map(|row| &row.name).eq(self.list.rows.iter().map(|row| &row.name));
        self.list = list;
        Ok(())
    }

    /// Takes back the newest delivery, or the newest that `is_meant`. The ones after it are laid over the list again.
    pub fn take_back(&mut self, is_meant: impl Fn(&Recent) -> bool, by: &str) -> Result<Delivery> {
        let (supplier, recent) = (&self.info, self.store.recent_deliveries(self.info.id)?);
        let has_past = self.store.has_past_deliveries(supplier.id)?;
        let open = &recent[..recent.len().saturating_sub(usize::from(has_past))];
        let Some(at) = open.iter().position(is_meant) else {
            return Err(nothing_to_take_back(supplier, &recent, open));
        };
        let Recent { id, delivery, .. } = &recent[at];
        let is_list = recent[at].state.listed_by == *id;
        let summary = format!("took back the {} {}", if is_list { "list" } else { "stock file" }, delivery.file);
        self.list = self.log.list_of(self.store, recent.get(at + 1))?;
        let next_list_file = recent[..at].iter().rfind(|later| later.state.listed_by == later.id);
        if let Some(later) = next_list_file.filter(|later| later.delivery.is_partial && self.list.rows.is_empty()) {
            let cause =
                format!("{} holds only changes to {}, and cannot stand without it", later.delivery.file, delivery.file);
            return Err(Error::refused(cause, "Take back the later files first, or record a whole list"));
        }
        self.store.take_back_delivery(supplier.id, *id, &summary, by)?;
        for Recent { id, delivery, .. } in recent[..at].iter().rev() {
            let rows = self.store.file_rows(*id)?;
            let arrival = Arrival { id: *id, delivery, rows: &rows, force: true };
            let (list, _) = next_list(&self.list, arrival, &self.log, &self.terms)
                .map_err(|problem| problem.in_file(Path::new(&delivery.file)))?;
            self.keep(*id, &rows, list)?;
        }
        self.wording = newest_wording(self.store, &recent[at + 1..])?;
        Ok(delivery.clone())
    }

    /// The supplier with its new list, which is still to be matched, and the wording to match it with.
    pub fn finish(mut self) -> Result<(Supplier, Vec<u8>)> {
        for logged in self.log.complete_from(&self.list, &twins(&self.list.rows, &self.list.keys)) {
            self.store.complete(&logged)?;
        }
        let newest = self.store.recent_deliveries(self.info.id)?.into_iter().next();
        let info = self.store.supplier(&self.info.name)?;
        let [earlier, later] = self.wording;
        let supplier = Supplier::new(self.shop, self.store, info, (newest, self.list), self.log)?;
        Ok((supplier, if self.has_other_names { later } else { earlier }))
    }
}

fn newest_wording(store: &Store, recent: &[Recent]) -> Result<KeptWording> {
    let mut kept = recent.iter().map(|recent| store.wording(recent.id));
    kept.find(|wording| !wording.as_ref().is_ok_and(|[_, later]| later.is_empty()))
        .unwrap_or(Ok(KeptWording::default()))
}

fn nothing_to_take_back(supplier: &SupplierInfo, recent: &[Recent], open: &[Recent]) -> Error {
    let names: Vec<String> = open.iter().map(|recent| excerpt(&recent.delivery.file)).collect();
    match (recent, open) {
        ([], _) => Error::refused(format!("{} has no list", supplier.name), "Nothing was changed"),
        ([oldest], []) => Error::refused(
            format!("only the last {RECENT} files can be taken back, and {} is older", oldest.delivery.file),
            "Record the right list instead",
        ),
        _ => Error::refused(
            format!("{} has no such file among its recent ones", supplier.name),
            format!("Choose one of {}", names.join(", ")),
        ),
    }
}

impl Log {
    /// The list that a delivery made, without the doubts that a person has cleared since.
    pub(super) fn list_of(&self, store: &Store, delivery: Option<&Recent>) -> Result<List> {
        let Some(Recent { id, state, .. }) = delivery else { return Ok(List::default()) };
        let mut list = store.list(*id, state)?;
        if self.trusted_through >= *id {
            list.trust();
        }
        Ok(list)
    }
}

impl Supplier {
    /// The result for each row of a file that was just recorded.
    pub(crate) fn into_run(self, feed: &Source, places: Places) -> Run {
        let is_whole = places.len() == self.run.rows.len() && places.iter().zip(0..).all(|(at, own)| *at == Some(own));
        if is_whole {
            return self.run;
        }
        let (rows, whole) = (feed.records(), self.run);
        let result = |(place, (key, row)): (Option<usize>, (String, Record))| match place {
            Some(at) => {
                (Record { row: row.row, ..whole.rows[at].clone() }, whole.keys[at].clone(), whole.verdicts[at].clone())
            }
            None if row.terms.is_deleted => (row, key, Verdict::new(Status::Ignored, "the file deletes this row")),
            None => (row, key, Verdict::new(Status::Incomplete, "the supplier's list has no one row with this SKU")),
        };
        let (rows, keys, verdicts) =
            places.into_iter().zip(row_keys(&rows).into_iter().zip(rows)).map(result).collect();
        Run { rows, keys, verdicts }
    }
}
