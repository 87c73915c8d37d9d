//! The one step by which a list changes: the list before and a delivery go in, and the next list comes out with its
//! doubts. It reads no file, no clock and no store, so a delivery is taken back by repeating the ones after it.

mod combine;
mod doubts;
mod pairing;
mod readings;
mod refusals;

pub(super) use pairing::Pairing;

use super::log::Log;
use crate::{
    error::Problem,
    input::Field,
    pricing::SupplierTerms,
    product::{Record, row_keys},
    store::{Delivery, List},
};

/// A delivery with the rows of its file.
#[derive(Clone, Copy)]
pub(super) struct Arrival<'a> {
    pub id: i64,
    pub delivery: &'a Delivery,
    pub rows: &'a [Record],
    /// Take it even if it lost most of the rows, or its prices jumped fiftyfold.
    pub force: bool,
}

/// For each row of a file, its position in the list. `None` for the stock of a row that the list lacks.
pub(super) type Places = Vec<Option<usize>>;

/// What a delivery is to the list before it.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Kind {
    is_stock: bool,
    /// What it lacks is gone. Otherwise that stays as it was.
    is_whole: bool,
}

impl Arrival<'_> {
    fn kind(&self, before: &List) -> Kind {
        let has = |field| self.delivery.has(field);
        let says_more = |row: &Record| row.cost.or(row.price).is_some() || !(has(Field::Name) || row.name.is_empty());
        let has_only_stock =
            has(Field::Stock) && !Field::AMOUNTS.into_iter().chain([Field::Discount, Field::PromoCost]).any(has);
        let is_stock = self.delivery.is_stock
            || (has_only_stock && before.rows.iter().any(says_more) && !self.is_list_without_its_cost(before));
        Kind { is_stock, is_whole: !self.delivery.is_partial || (before.rows.is_empty() && !is_stock) }
    }

    /// A file with all the other columns of the list is that list, if it has a new column or came in the list's place.
    fn is_list_without_its_cost(&self, before: &List) -> bool {
        let Delivery { columns, is_by_hand, is_partial, .. } = self.delivery;
        let (Some(list), Some(file)) = (&before.state.trusted_columns.whole, columns) else { return false };
        let others = list.read.iter().filter(|column| !column.field.is_amount());
        let has_the_others = others.into_iter().all(|column| file.has_header(&column.header));
        let has_new_column = file.headers.iter().any(|header| !list.has_header(header));
        self.delivery.has(Field::Name) && has_the_others && (has_new_column || !(*is_by_hand || *is_partial))
    }
}

pub(super) fn next_list(
    before: &List,
    arrival: Arrival,
    log: &Log,
    terms: &SupplierTerms,
) -> Result<(List, Places), Problem> {
    let kind = arrival.kind(before);
    let combine::Combined { mut list, places, restated } = combine::lay_over(before, arrival, kind);
    list.keys = if kind.is_stock { before.keys.clone() } else { row_keys(&list.rows) };
    let pairing = Pairing::of_lists(before, &list.rows, &list.keys, log);
    list.former_keys = pairing.former_keys(&list.keys, log);
    if !arrival.force {
        refusals::check(kind, &places, &pairing, &list)?;
    }
    let (pairing, restated) = (&pairing, &restated);
    doubts::Review { before, arrival, kind, pairing, places: &places, restated, log, terms }.apply(&mut list);
    Ok((list, places))
}

impl List {
    /// Clears every doubt, so that the next delivery is compared with the list as it stands.
    pub(super) fn trust(&mut self) {
        for source in &mut self.sources {
            (source.trusted_cost, source.trusted_stock) = (None, None);
        }
        self.missing.clear();
        self.state.doubts.clear();
        self.state.trusted_columns = self.state.newest_columns.clone();
    }
}
