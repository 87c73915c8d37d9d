//! The queue: one row beside its candidates.

use super::{
    filter::{Filter, KINDS},
    fingerprint,
    frame::Frame,
    render,
    session::{Shared, changed_meanwhile},
};
use crate::{
    identity::mark_differences,
    index::{Index, ItemNo},
    pricing::Offer,
    product::{Record, Verdict},
    store::Snapshot,
    supplier::{Choice, Progress, Supplier, find_item},
};
use askama::Template;
use axum::{
    Json,
    extract::{Path, Query, State},
    response::Response,
};
use serde::Deserialize;
use std::collections::BTreeSet;

const UPCOMING: usize = 5;
/// A search shows so many items at first, and at most the second number on request.
const HITS: [usize; 2] = [5, 50];

#[derive(Template)]
#[template(path = "queue.html")]
struct Page<'a> {
    frame: Frame,
    filter: &'a Filter,
    categories: BTreeSet<&'a str>,
    row: RowView<'a>,
}

#[derive(Template)]
#[template(path = "row.html")]
struct RowView<'a> {
    progress: Progress,
    filter: &'a Filter,
    total: usize,
    skip: usize,
    current: Option<Current<'a>>,
    upcoming: Vec<(&'a Record, &'a Verdict)>,
}

struct Current<'a> {
    key: &'a str,
    fingerprint: String,
    record: &'a Record,
    verdict: &'a Verdict,
    name: Marked,
    candidates: Candidates,
}

impl Current<'_> {
    fn facts(&self) -> [(&str, &str); 5] {
        let Record { sku, barcode, brand, mpn, category, .. } = self.record;
        [("SKU", sku), ("Barcode", barcode), ("Brand", brand), ("Part number", mpn), ("Category", category)]
    }
}

/// Pieces of a name, each with whether the other name lacks it.
#[derive(Template)]
#[template(
    source = "{% for (piece, differs) in self.0 %}{% if *differs %}<mark>{{ piece.trim_end() }}</mark> {% else %}{{ piece }}{% endif %}{% endfor %}",
    ext = "html"
)]
pub(super) struct Marked(Vec<(String, bool)>);

impl Marked {
    pub fn of(name: &str, other: &str) -> Marked {
        Marked(
            mark_differences(name, other)
                .into_iter()
                .map(|(piece, differs)| (piece.to_owned(), differs && !other.is_empty()))
                .collect(),
        )
    }
}

#[derive(Template)]
#[template(path = "candidates.html")]
struct Candidates {
    offered: Vec<Offered>,
    has_more: bool,
}

struct Offered {
    item: Record,
    fingerprint: String,
    /// A search hit has none: it is what was typed, which says nothing about the row.
    score: Option<f32>,
    pack: Option<u32>,
    offer: Offer,
    name: Marked,
    /// The row's name, marked against this item.
    row_name: Marked,
}

impl Offered {
    fn of(supplier: &Supplier, at: usize, number: ItemNo, score: Option<f32>, pack: Option<u32>) -> Offered {
        let (item, row_name) = (supplier.index().item(number).to_record(), supplier.run().rows[at].full_name());
        let (name, row_name) = (Marked::of(&item.name, &row_name), Marked::of(&row_name, &item.name));
        let (fingerprint, offer) = (
            item_fingerprint(supplier.index(), number),
            supplier.offer_of(at, Some(number), pack.and_then(crate::Pack::of)),
        );
        Offered { item, fingerprint, score, pack, offer, name, row_name }
    }

    fn facts(&self) -> [&str; 5] {
        [&self.item.sku, &self.item.mpn, &self.item.barcode, &self.item.brand, &self.item.category]
    }
}

pub(super) fn item_fingerprint(index: &Index, item: ItemNo) -> String {
    fingerprint(&Snapshot::of_item(index, item))
}

impl<'a> RowView<'a> {
    fn of(supplier: &'a Supplier, filter: &'a Filter) -> RowView<'a> {
        let (run, rows) = (supplier.run(), filter.rows(supplier));
        let wanted = supplier.position(&filter.key).ok().flatten();
        let skip =
            rows.iter().position(|at| Some(*at) == wanted).unwrap_or(filter.skip().min(rows.len().saturating_sub(1)));
        let current = wanted.or(rows.get(skip).copied()).map(|at| {
            let (record, verdict) = (&run.rows[at], &run.verdicts[at]);
            let offered = verdict.candidates.iter().enumerate().filter_map(|(nth, candidate)| {
                let item = supplier.index().with_id(&candidate.id)?;
                Some(Offered::of(supplier, at, item, Some(candidate.score), verdict.pack.filter(|_| nth == 0)))
            });
            let name = Marked::of(&record.full_name(), verdict.candidates.first().map_or("", |best| &best.name));
            let candidates = Candidates { offered: offered.collect(), has_more: false };
            Current { key: &run.keys[at], fingerprint: supplier.fingerprint(&[at]), record, verdict, name, candidates }
        });
        let upcoming =
            rows.iter().skip(skip + 1).take(UPCOMING).map(|at| (&run.rows[*at], &run.verdicts[*at])).collect();
        RowView { progress: supplier.progress(), filter, total: rows.len(), skip, current, upcoming }
    }
}

pub(super) async fn page(
    State(shared): State<Shared>,
    Path(name): Path<String>,
    Query(filter): Query<Filter>,
) -> Response {
    let filter = filter.or("waiting");
    shared
        .serve(move |session| {
            session.with_supplier(&name, |supplier| {
                let (frame, categories) = (Frame::of_supplier("review", session, supplier)?, supplier.category_paths());
                render(&Page { frame, filter: &filter, categories, row: RowView::of(supplier, &filter) })
            })
        })
        .await
}

pub(super) async fn row(
    State(shared): State<Shared>,
    Path(name): Path<String>,
    Query(filter): Query<Filter>,
) -> Response {
    shared
        .serve(move |session| {
            session.with_supplier(&name, |supplier| render(&RowView::of(supplier, &filter.or("waiting"))))
        })
        .await
}

#[derive(Deserialize)]
pub(super) struct Search {
    key: String,
    text: String,
    #[serde(default)]
    more: bool,
}

/// The items for what the user has typed so far, marked against the row `key`.
pub(super) async fn search(
    State(shared): State<Shared>,
    Path(name): Path<String>,
    Query(search): Query<Search>,
) -> Response {
    shared
        .serve(move |session| {
            let shown = HITS[usize::from(search.more)];
            let ids = session.project.find_items(&search.text, shown + 1)?;
            session.with_supplier(&name, |supplier| {
                let (at, items) =
                    (supplier.find(&search.key)?, ids.iter().take(shown).filter_map(|id| supplier.index().with_id(id)));
                let offered = items.map(|item| Offered::of(supplier, at, item, None, None)).collect();
                render(&Candidates { offered, has_more: !search.more && ids.len() > shown })
            })
        })
        .await
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Deciding {
    key: String,
    fingerprint: String,
    item_fingerprint: Option<String>,
    #[serde(flatten)]
    choice: Choice,
}

pub(super) async fn decide(
    State(shared): State<Shared>,
    Path(name): Path<String>,
    Json(request): Json<Deciding>,
) -> Response {
    let decide = move |supplier: &mut Supplier, by: &str| {
        if supplier.position(&request.key)?.is_none_or(|at| supplier.fingerprint(&[at]) != request.fingerprint) {
            return Err(changed_meanwhile("this row"));
        }
        if let Choice::Accept { item, .. } | Choice::Also { item, .. } | Choice::Reject { item } = &request.choice
            && find_item(supplier.index(), item)
                .ok()
                .map(|item| item_fingerprint(supplier.index(), item))
                .is_none_or(|now| Some(now) != request.item_fingerprint)
        {
            return Err(changed_meanwhile("this item"));
        }
        supplier.decide(&request.key, &request.choice, by)
    };
    shared
        .serve(move |session| {
            session.saved(session.with_supplier(&name, |supplier| decide(supplier, session.reviewer()))?)
        })
        .await
}
