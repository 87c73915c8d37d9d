//! The queue: one row beside its candidates.

use super::{Shared, pages::Frame, render};
use crate::{
    identity::mark_differences,
    index::Index,
    matching::Matcher,
    product::{Candidate, Record, Status, Verdict},
    workflow::Supplier,
};
use askama::Template;
use axum::{
    extract::{Path, Query, State},
    response::Response,
};
use rayon::prelude::*;
use serde::Deserialize;
use std::collections::BTreeSet;

const UPCOMING: usize = 6;

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Filter {
    /// Any other value means the rows that wait for a decision.
    status: String,
    category: String,
    text: String,
    /// How many of the rows that pass to go past.
    skip: usize,
    /// A row to show whatever its place, as after an undo.
    key: String,
}

impl Filter {
    /// The rows that pass, the likeliest quick yes first.
    fn rows(&self, supplier: &Supplier) -> Vec<usize> {
        let (run, status, text) = (supplier.run(), self.status.parse::<Status>().ok(), self.text.to_lowercase());
        let passes = |at: &usize| {
            let (row, verdict) = (&run.rows[*at], &run.verdicts[*at]);
            let has_status = status.map_or(
                self.status == "all" || matches!(verdict.status, Status::Review | Status::Incomplete),
                |status| status == verdict.status,
            );
            let has_text = || {
                let own = [&*row.full_name(), &run.keys[*at], &row.barcode, &row.brand].join(" ").to_lowercase();
                text.split_whitespace().all(|word| own.contains(word))
            };
            has_status && (self.category.is_empty() || row.category == self.category) && (text.is_empty() || has_text())
        };
        let place = |at: usize| {
            (
                run.verdicts[at].confirmed,
                std::cmp::Reverse(run.verdicts[at].candidates.first().map_or(0, |best| best.score.to_bits())),
                at,
            )
        };
        let mut rows: Vec<_> = (0..run.rows.len()).into_par_iter().filter(passes).map(place).collect();
        rows.par_sort_unstable();
        rows.into_iter().map(|(.., at)| at).collect()
    }
}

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
    frame: Frame,
    total: usize,
    skip: usize,
    current: Option<Current<'a>>,
    upcoming: Vec<(&'a Record, &'a Verdict)>,
}

struct Current<'a> {
    key: &'a str,
    stamp: String,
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
struct Candidates(Vec<Offered>);

struct Offered {
    item: Record,
    score: f32,
    name: Marked,
    /// The row's name, marked against this item.
    row_name: Marked,
}

impl Offered {
    fn facts(&self) -> [&str; 4] {
        [&self.item.sku, &self.item.barcode, &self.item.brand, &self.item.category]
    }
}

impl Candidates {
    fn of(candidates: &[Candidate], row_name: &str, index: &Index) -> Candidates {
        let offer = |candidate: &Candidate| {
            let item = index.get(&candidate.id)?.to_record();
            Some(Offered {
                score: candidate.score,
                name: Marked::of(&item.name, row_name),
                row_name: Marked::of(row_name, &item.name),
                item,
            })
        };
        Candidates(candidates.iter().filter_map(offer).collect())
    }
}

impl<'a> RowView<'a> {
    fn of(supplier: &'a Supplier, index: &Index, filter: &Filter) -> RowView<'a> {
        let (run, rows) = (supplier.run(), filter.rows(supplier));
        let wanted = supplier.position(&filter.key).ok().flatten();
        let skip =
            rows.iter().position(|at| Some(*at) == wanted).unwrap_or(filter.skip.min(rows.len().saturating_sub(1)));
        let current = wanted.or(rows.get(skip).copied()).map(|at| {
            let (record, verdict) = (&run.rows[at], &run.verdicts[at]);
            let name = Marked::of(&record.full_name(), verdict.candidates.first().map_or("", |best| &best.name));
            Current {
                key: &run.keys[at],
                stamp: supplier.stamp(at),
                record,
                verdict,
                name,
                candidates: Candidates::of(&verdict.candidates, &record.full_name(), index),
            }
        });
        let upcoming =
            rows.iter().skip(skip + 1).take(UPCOMING).map(|at| (&run.rows[*at], &run.verdicts[*at])).collect();
        RowView { frame: Frame::of("review", supplier), total: rows.len(), skip, current, upcoming }
    }
}

pub(super) async fn page(
    State(shared): State<Shared>,
    Path(name): Path<String>,
    Query(filter): Query<Filter>,
) -> Response {
    shared
        .at_desk(move |desk| {
            let names = desk.store.supplier_names()?;
            let (supplier, _, index) = desk.supplier(&name)?;
            render(&Page {
                frame: Frame::of("review", supplier).among(names),
                filter: &filter,
                categories: supplier.category_paths(),
                row: RowView::of(supplier, index, &filter),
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
        .at_desk(move |desk| {
            desk.supplier(&name).and_then(|(supplier, _, index)| render(&RowView::of(supplier, index, &filter)))
        })
        .await
}

/// The items for what the user has typed so far, marked against the row `key`.
pub(super) async fn search(
    State(shared): State<Shared>,
    Path(name): Path<String>,
    Query(filter): Query<Filter>,
) -> Response {
    shared
        .at_desk(move |desk| {
            let (supplier, _, index) = desk.supplier(&name)?;
            let row = &supplier.run().rows[supplier.find(&filter.key)?];
            render(&Candidates::of(
                &Matcher::new(index).search(filter.text.trim()).0.candidates,
                &row.full_name(),
                index,
            ))
        })
        .await
}
