//! Many like rows as a table, to be skimmed and decided at once.

use crate::{
    pricing::Offer,
    product::{Candidate, Money, Record, Verdict},
    supplier::{ForMany, Rows, Supplier, Ticked},
    web::{
        candidates::Marked,
        filter::{Filter, KINDS},
        frame::{Frame, render},
        paging::{PAGE, Paging},
        replies::changed_meanwhile,
        session::{Session, Shared},
    },
};
use askama::Template;
use axum::{
    Json,
    extract::{Path, Query, State},
    response::Response,
};
use serde::Deserialize;
use std::collections::{BTreeSet, HashSet};

#[derive(Template)]
#[template(path = "table.html")]
struct Page<'a> {
    frame: Frame,
    filter: &'a Filter,
    categories: BTreeSet<&'a str>,
    paging: Paging,
    /// Of the rows on this page, and of all that pass.
    fingerprints: [String; 2],
    rows: Vec<Proposed<'a>>,
}

struct Proposed<'a> {
    key: &'a str,
    row: &'a Record,
    verdict: &'a Verdict,
    item: Option<&'a Candidate>,
    names: [Marked; 2],
    offer: Offer,
    price: Option<Money>,
}

impl<'a> Proposed<'a> {
    fn of(supplier: &'a Supplier, at: usize) -> Proposed<'a> {
        let (run, offer) = (supplier.run(), supplier.offer_at(at).unwrap_or_default());
        let (row, verdict, item) = (&run.rows[at], &run.verdicts[at], run.verdicts[at].suggestion());
        let (ours, theirs) = (row.full_name(), item.map_or("", |item| &item.name));
        let price = item.and_then(|item| supplier.index().get(&item.id)?.price());
        let names = [Marked::of(&ours, theirs), Marked::of(theirs, &ours)];
        Proposed { key: &run.keys[at], row, verdict, item, names, offer, price }
    }
}

pub(super) async fn page(
    State(shared): State<Shared>,
    Path(name): Path<String>,
    Query(filter): Query<Filter>,
) -> Response {
    let filter = filter.or(Rows::Approve);
    let show = move |session: &Session, supplier: &mut Supplier| {
        let all = filter.rows(supplier);
        let paging = Paging::new("skip", filter.skip, PAGE, all.len());
        render(&Page {
            frame: session.supplier_frame("approve", supplier)?,
            filter: &filter,
            categories: supplier.category_paths(),
            paging,
            fingerprints: [paging.of(&all), &all].map(|rows| supplier.fingerprint(rows)),
            rows: paging.of(&all).iter().map(|at| Proposed::of(supplier, *at)).collect(),
        })
    };
    shared.serve_supplier(name, show).await
}

#[derive(Deserialize)]
pub(super) struct Deciding {
    action: ForMany,
    /// All rows that pass the filter, and not only those on the page.
    all: bool,
    fingerprint: String,
    /// The rows that are not ticked as they were at first.
    changed: HashSet<String>,
}

pub(super) async fn decide(
    State(shared): State<Shared>,
    Path(name): Path<String>,
    Query(filter): Query<Filter>,
    Json(request): Json<Deciding>,
) -> Response {
    let filter = filter.or(Rows::Approve);
    let decide = move |session: &Session, supplier: &mut Supplier| {
        let (kind, all) = (filter.kind(), filter.rows(supplier));
        let rows = if request.all { &all } else { Paging::new("skip", filter.skip, PAGE, all.len()).of(&all) };
        if supplier.fingerprint(rows) != request.fingerprint {
            return Err(changed_meanwhile("this table"));
        }
        let is_ticked = |at: &&usize| match kind.start_ticked() {
            true => !request.changed.contains(&supplier.run().keys[**at]),
            false => request.all || request.changed.contains(&supplier.run().keys[**at]),
        };
        let (ticked, unticked) = rows.iter().partition(is_ticked);
        let rows = Ticked { kind, ticked, unticked, is_seen: !request.all };
        session.saved(supplier.decide_ticked(&rows, request.action, session.reviewer())?)
    };
    shared.serve_supplier(name, decide).await
}
