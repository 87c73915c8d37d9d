//! The queue: one row beside its candidates.

use crate::{
    product::{Record, Verdict},
    supplier::{Choice, Learned, Progress, Rows, Supplier, find_item},
    web::{
        candidates::{Candidates, Marked, Offered, item_fingerprint},
        filter::{Filter, KINDS},
        frame::{Frame, render},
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
use rustc_hash::FxHashSet;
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
    has_model: bool,
}

#[derive(Template)]
#[template(path = "row.html")]
struct RowView<'a> {
    supplier: &'a Supplier,
    progress: Progress,
    filter: &'a Filter,
    total: usize,
    /// How many of the rows have been passed, and the key of the last.
    passed: usize,
    previous: &'a str,
    learned: Option<Learned>,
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

/// The queue changes its order as it learns, so a person's place is the rows that they have passed, and no number.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Passed {
    keys: Vec<String>,
    /// The last of them has just lost an item, and comes again if it has another that is likely.
    is_rejected: bool,
}

impl<'a> RowView<'a> {
    fn of(supplier: &'a Supplier, filter: &'a Filter, passed: &Passed) -> RowView<'a> {
        let (run, rows) = (supplier.run(), filter.rows(supplier));
        let position = |key: &String| supplier.position(key).ok().flatten();
        let mut behind: Vec<usize> = passed.keys.iter().filter_map(position).collect();
        let again = behind.pop_if(|at| passed.is_rejected && run.verdicts[*at].has_likely_item());
        let (wanted, listed) = (position(&filter.key).or(again), FxHashSet::from_iter(&rows));
        behind.retain(|at| listed.contains(at) && Some(*at) != wanted);
        let is_behind = FxHashSet::from_iter(&behind);
        let mut ahead = rows.iter().copied().filter(|at| !is_behind.contains(at) && Some(*at) != wanted);
        let current = wanted.or_else(|| ahead.next()).map(|at| {
            let (record, verdict, candidates) = (&run.rows[at], &run.verdicts[at], Candidates::of(supplier, at));
            let name = Marked::of(&record.full_name(), candidates.offered.first().map_or("", |best| &best.item.name));
            Current { key: &run.keys[at], fingerprint: supplier.row_fingerprint(at), record, verdict, name, candidates }
        });
        RowView {
            supplier,
            progress: supplier.progress(),
            filter,
            total: rows.len(),
            passed: is_behind.len(),
            previous: behind.last().map_or("", |at| &run.keys[*at]),
            learned: supplier.learned(),
            current,
            upcoming: ahead.take(UPCOMING).map(|at| (&run.rows[at], &run.verdicts[at])).collect(),
        }
    }

    fn blocked(&self) -> usize {
        self.supplier.rows_of(Rows::Blocked).len()
    }
}

pub(super) async fn page(
    State(shared): State<Shared>,
    Path(name): Path<String>,
    Query(filter): Query<Filter>,
) -> Response {
    let filter = filter.or(Rows::Waiting);
    let show = move |session: &Session, supplier: &mut Supplier| {
        if supplier.has_new_answers() || supplier.has_new_loans() {
            session.learn_behind(supplier.name());
        }
        let has_model = session.project.config().second_opinion.is_some();
        let (frame, categories) = (session.supplier_frame("review", supplier)?, supplier.category_paths());
        render(&Page {
            frame,
            filter: &filter,
            categories,
            row: RowView::of(supplier, &filter, &Passed::default()),
            has_model,
        })
    };
    shared.serve_supplier(name, show).await
}

pub(super) async fn row(
    State(shared): State<Shared>,
    Path(name): Path<String>,
    Query(filter): Query<Filter>,
    passed: Option<Json<Passed>>,
) -> Response {
    let (filter, Json(passed)) = (filter.or(Rows::Waiting), passed.unwrap_or_default());
    shared.serve_supplier(name, move |_, supplier| render(&RowView::of(supplier, &filter, &passed))).await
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
    let find = move |session: &Session, supplier: &mut Supplier| {
        let (at, shown) = (supplier.find(&search.key)?, HITS[usize::from(search.more)]);
        let ids = session.project.find_items(&search.text, shown + 1)?;
        let items = ids.iter().take(shown).filter_map(|id| supplier.index().with_id(id));
        let offered = items.map(|item| Offered::of(supplier, at, item, None)).collect();
        render(&Candidates { offered, has_more: !search.more && ids.len() > shown })
    };
    shared.serve_supplier(name, find).await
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
    let decide = move |session: &Session, supplier: &mut Supplier| {
        if let Choice::Accept { item, .. } | Choice::Also { item, .. } | Choice::Reject { item } = &request.choice {
            let now = find_item(supplier.index(), item).ok().map(|item| item_fingerprint(supplier.index(), item));
            if now.is_none() || now != request.item_fingerprint {
                return Err(changed_meanwhile("this item"));
            }
        }
        if supplier.position(&request.key)?.is_none_or(|at| supplier.row_fingerprint(at) != request.fingerprint) {
            return Err(changed_meanwhile("this row or the catalog"));
        }
        let batch = supplier.decide(&request.key, &request.choice, session.reviewer())?;
        if supplier.is_due_to_learn() {
            session.learn_behind(supplier.name());
        }
        session.saved(batch)
    };
    shared.serve_supplier(name, decide).await
}
