//! Many like rows as a table, to be skimmed and decided at once.

use super::{
    filter::{Filter, KINDS},
    frame::Frame,
    queue::Marked,
    render,
    session::{Shared, changed_meanwhile},
};
use crate::{
    error::{Error, Result},
    pricing::Offer,
    product::{Candidate, Money, Record, Status, Verdict},
    store::Batch,
    supplier::{Choice, Supplier},
};
use askama::Template;
use axum::{
    Json,
    extract::{Path, Query, State},
    response::Response,
};
use serde::Deserialize;
use std::collections::{BTreeSet, HashSet};

/// A table to skim holds this many rows at a time.
pub(super) const PAGE: usize = 200;

#[derive(Template)]
#[template(path = "table.html")]
struct Page<'a> {
    frame: Frame,
    filter: &'a Filter,
    categories: BTreeSet<&'a str>,
    total: usize,
    skip: usize,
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

impl Filter {
    /// Whether its rows may be accepted without being seen: they were matched, or have only a new SKU.
    fn is_safe_to_accept(&self) -> bool {
        matches!(self.status.as_str(), "approve" | "renamed")
    }

    fn may_be_accepted(&self) -> bool {
        self.is_safe_to_accept() || matches!(self.status.as_str(), "reworded" | "review" | "waiting")
    }

    /// The rows on the page, after how many.
    fn shown<'a>(&self, rows: &'a [usize]) -> (usize, &'a [usize]) {
        let skip = self.skip().min(rows.len().saturating_sub(1)) / PAGE * PAGE;
        (skip, &rows[skip..rows.len().min(skip + PAGE)])
    }
}

pub(super) async fn page(
    State(shared): State<Shared>,
    Path(name): Path<String>,
    Query(filter): Query<Filter>,
) -> Response {
    let filter = filter.or("approve");
    shared
        .serve(move |session| {
            session.with_supplier(&name, |supplier| {
                let (all, run) = (filter.rows(supplier), supplier.run());
                let (skip, shown) = filter.shown(&all);
                let propose = |&at: &usize| {
                    let (row, verdict) = (&run.rows[at], &run.verdicts[at]);
                    let item = verdict.candidates.first().filter(|_| verdict.status != Status::New);
                    let (ours, theirs) = (row.full_name(), item.map_or("", |item| &item.name));
                    let price = item.and_then(|item| supplier.index().get(&item.id)?.price());
                    let names = [Marked::of(&ours, theirs), Marked::of(theirs, &ours)];
                    Proposed {
                        key: &run.keys[at],
                        row,
                        verdict,
                        item,
                        names,
                        offer: supplier.offer(at).unwrap_or_default(),
                        price,
                    }
                };
                render(&Page {
                    frame: Frame::of_supplier("approve", session, supplier)?,
                    filter: &filter,
                    categories: supplier.category_paths(),
                    total: all.len(),
                    skip,
                    fingerprints: [shown, &all].map(|rows| supplier.fingerprint(rows)),
                    rows: shown.iter().map(propose).collect(),
                })
            })
        })
        .await
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Action {
    Accept,
    New,
    Ignore,
}

#[derive(Deserialize)]
pub(super) struct Deciding {
    action: Action,
    /// All rows that pass the filter, and not only those on the page.
    all: bool,
    fingerprint: String,
    unticked: HashSet<String>,
}

impl Deciding {
    fn carry_out(&self, supplier: &mut Supplier, filter: &Filter, by: &str) -> Result<Batch> {
        let all = filter.rows(supplier);
        let rows = if self.all { &all } else { filter.shown(&all).1 };
        if supplier.fingerprint(rows) != self.fingerprint {
            return Err(changed_meanwhile("this table"));
        }
        let (unticked, ticked): (Vec<usize>, Vec<usize>) =
            rows.iter().partition(|at| self.unticked.contains(&supplier.run().keys[**at]));
        match self.action {
            Action::Accept if !filter.may_be_accepted() || (self.all && !filter.is_safe_to_accept()) => Err(
                Error::refused("these rows can be accepted only as they are shown", "Go through them a page at a time"),
            ),
            Action::Accept if filter.status == "approve" => supplier.approve(&ticked, &unticked, by),
            _ if ticked.is_empty() => Err(Error::refused("no row is ticked", "Tick the rows that this is for")),
            Action::Accept => supplier.approve(&ticked, &[], by),
            Action::New => supplier.decide_all(&ticked, &Choice::New, by),
            Action::Ignore => supplier.decide_all(&ticked, &Choice::Ignore, by),
        }
    }
}

pub(super) async fn decide(
    State(shared): State<Shared>,
    Path(name): Path<String>,
    Query(filter): Query<Filter>,
    Json(request): Json<Deciding>,
) -> Response {
    let filter = filter.or("approve");
    shared
        .serve(move |session| {
            session.saved(
                session.with_supplier(&name, |supplier| request.carry_out(supplier, &filter, session.reviewer()))?,
            )
        })
        .await
}
