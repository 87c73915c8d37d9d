//! A row's name beside the items that it may be, with the words marked in which they differ.

use super::frame::fingerprint;
use crate::{
    identity::mark_differences,
    index::{Index, ItemNo},
    pricing::Offer,
    product::{Pack, Record, WORTH_SHOWING},
    store::Snapshot,
    supplier::Supplier,
};
use askama::Template;

/// Pieces of a name, each with whether the other name lacks it.
#[derive(Template)]
#[template(
    source = "{% for (piece, differs) in self.0 %}{% if *differs %}<mark>{{ piece.trim_end() }}</mark> {% else %}{{ piece }}{% endif %}{% endfor %}",
    ext = "html"
)]
pub(super) struct Marked(Vec<(String, bool)>);

impl Marked {
    pub fn of(name: &str, other: &str) -> Marked {
        let pieces = mark_differences(name, other).into_iter();
        Marked(pieces.map(|(piece, differs)| (piece.to_owned(), differs && !other.is_empty())).collect())
    }
}

#[derive(Template)]
#[template(path = "candidates.html")]
pub(super) struct Candidates {
    pub offered: Vec<Offered>,
    pub has_more: bool,
}

impl Candidates {
    /// Those of the row's verdict that have a chance.
    pub fn of(supplier: &Supplier, at: usize) -> Candidates {
        let likely = supplier.run().verdicts[at].candidates.iter().filter(|item| item.score >= WORTH_SHOWING);
        let offered = likely
            .filter_map(|item| Some(Offered::of(supplier, at, supplier.index().with_id(&item.id)?, Some(item.score))));
        Candidates { offered: offered.collect(), has_more: false }
    }
}

pub(super) struct Offered {
    pub item: Record,
    pub fingerprint: String,
    /// A search hit has none: it is what was typed, which says nothing about the row.
    pub score: Option<f32>,
    pub pack: Option<u32>,
    pub offer: Offer,
    pub name: Marked,
    /// The row's name, marked against this item.
    pub row_name: Marked,
}

impl Offered {
    pub fn of(supplier: &Supplier, at: usize, number: ItemNo, score: Option<f32>) -> Offered {
        let (item, row_name) = (supplier.index().item(number).to_record(), supplier.run().rows[at].full_name());
        let (name, row_name) = (Marked::of(&item.name, &row_name), Marked::of(&row_name, &item.name));
        let pack = supplier.run().verdicts[at].pack_of(&item.id);
        let (fingerprint, offer) =
            (item_fingerprint(supplier.index(), number), supplier.offer_of(at, Some(number), pack.and_then(Pack::of)));
        Offered { item, fingerprint, score, pack, offer, name, row_name }
    }

    pub fn facts(&self) -> [&str; 5] {
        [&self.item.sku, &self.item.mpn, &self.item.barcode, &self.item.brand, &self.item.category]
    }
}

pub(super) fn item_fingerprint(index: &Index, item: ItemNo) -> String {
    fingerprint(&Snapshot::of_item(index, item))
}
