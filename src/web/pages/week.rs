//! The first page: what needs a person this week, the most costly first.

use crate::{
    error::Error,
    supplier::Summary,
    update::Figures,
    web::{
        failure::sentence,
        frame::{Frame, local_time, render},
        session::Shared,
    },
};
use askama::Template;
use axum::{extract::State, response::Response};

/// The list stays this short. Each supplier's card has the rest.
const TASKS: usize = 8;

#[derive(Template)]
#[template(path = "week.html")]
struct Page {
    frame: Frame,
    /// The number of items in the catalog, or why that is not known.
    items: Result<usize, String>,
    asks_for_updates: bool,
    tasks: Vec<Task>,
    suppliers: Vec<Summary>,
}

struct Task {
    supplier: String,
    count: usize,
    what: &'static str,
    address: String,
    /// The shop's prices of the items that it is about, added up.
    worth: f64,
    /// A wrong price or a loss may be in the shop already.
    is_urgent: bool,
}

fn tasks(summary: &Summary) -> impl Iterator<Item = Task> {
    let Summary { progress, blockers, worth, .. } = summary;
    let task = |count, what, (page, status): (&str, &str), worth, is_urgent| {
        let address = format!("{}?status={status}", Frame::address(page, &progress.supplier));
        Task { supplier: progress.supplier.clone(), count, what, address, worth, is_urgent }
    };
    let tasks = [
        task(
            if summary.has_failed { progress.confirmed.max(1) } else { 0 },
            "are held, since the newest file could not be recorded",
            ("supplier", ""),
            0.0,
            true,
        ),
        task(
            blockers.in_doubt.max(summary.doubts.len().min(1)),
            "rest on a file that is in doubt",
            ("supplier", ""),
            worth.in_doubt,
            true,
        ),
        task(
            blockers.cost_above_price,
            "cost more than the shop sells the item for",
            ("review", "blocked"),
            worth.cost_above_price,
            true,
        ),
        task(blockers.unsettled_pack, "need a pack", ("review", "blocked"), worth.unsettled_pack, false),
        task(progress.renamed, "of those that wait have only a new SKU", ("approve", "renamed"), worth.renamed, false),
        task(progress.review + progress.incomplete, "wait for a decision", ("review", "waiting"), worth.review, false),
        task(
            progress.to_approve,
            "are matched, and wait for approval",
            ("approve", "approve"),
            worth.to_approve,
            false,
        ),
    ];
    tasks.into_iter().filter(|task| task.count > 0 && !summary.is_retired)
}

pub(super) async fn page(State(shared): State<Shared>) -> Response {
    shared
        .serve_long("Counting", |session, _| {
            let project = &session.project;
            let items = project.index().map(|index| index.len()).map_err(|error| match error {
                Error::File { .. } if !project.has_index() => String::new(),
                error => sentence(&error),
            });
            let suppliers =
                if items.is_ok() && !project.supplier_names()?.is_empty() { project.status(None)? } else { Vec::new() };
            let mut tasks: Vec<Task> = suppliers.iter().flat_map(tasks).collect();
            tasks.sort_by(|a, b| {
                b.is_urgent.cmp(&a.is_urgent).then(b.worth.total_cmp(&a.worth)).then(b.count.cmp(&a.count))
            });
            tasks.truncate(TASKS);
            render(&Page {
                frame: session.frame(""),
                items,
                asks_for_updates: project.config().asks_for_updates(),
                tasks,
                suppliers,
            })
        })
        .await
}

#[derive(Template)]
#[template(path = "week-update.html")]
struct UpdateTasks(Result<(Figures, Option<jiff::Timestamp>), String>);

/// A part of its own, since it has to load every list.
pub(super) async fn update_tasks(State(shared): State<Shared>) -> Response {
    shared
        .serve_long("Working out the update", |session, job| {
            render(&UpdateTasks(
                session
                    .plan(job)
                    .map(|plan| (plan.figures(), if session.is_connected() { None } else { plan.pending_since() }))
                    .map_err(|error| sentence(&error)),
            ))
        })
        .await
}
