//! What the page's buttons do. Each answers with the batch that it stored.

use super::{
    Shared,
    pages::{PAGE, Whose},
};
use crate::{
    error::{Error, Result},
    index::Index,
    store::{Batch, Store},
    workflow::{self, Choice, Scope, Supplier},
};
use axum::{
    Json,
    extract::{Path, Query, State},
    response::Response,
};
use serde::Deserialize;
use std::collections::HashSet;

impl Shared {
    /// Makes a change to a supplier as it stands now. `change` is given the reviewer's name last.
    async fn change(
        self,
        name: String,
        change: impl FnOnce(&mut Supplier, &Store, &Index, &str) -> Result<Batch> + Send + 'static,
    ) -> Response {
        self.at_desk(move |desk| {
            let by = desk.reviewer.clone();
            let (supplier, store, index) = desk.supplier(&name)?;
            change(supplier, store, index, &by).map(Json)
        })
        .await
    }
}

fn changed_meanwhile(what: &str) -> Error {
    Error::refused(
        format!("Nothing was saved: {what} changed after you saw it, in another tab or by a new match"),
        "Please look again",
    )
}

#[derive(Deserialize)]
pub(super) struct Deciding {
    key: String,
    stamp: String,
    #[serde(flatten)]
    choice: Choice,
}

pub(super) async fn decide(
    State(shared): State<Shared>,
    Path(name): Path<String>,
    Json(request): Json<Deciding>,
) -> Response {
    shared
        .change(name, move |supplier, store, index, by| {
            if supplier.position(&request.key)?.is_none_or(|at| supplier.stamp(at) != request.stamp) {
                return Err(changed_meanwhile("this row"));
            }
            supplier.decide(store, index, &request.key, &request.choice, by)
        })
        .await
}

#[derive(Deserialize)]
pub(super) struct Undoing {
    batch: i64,
}

pub(super) async fn undo(
    State(shared): State<Shared>,
    Path(name): Path<String>,
    Json(request): Json<Undoing>,
) -> Response {
    shared.change(name, move |supplier, store, index, by| supplier.undo(store, index, request.batch, by)).await
}

#[derive(Deserialize)]
pub(super) struct Approving {
    /// All matched rows, and not only those on the page.
    all: bool,
    stamp: String,
    unticked: HashSet<String>,
}

pub(super) async fn approve(
    State(shared): State<Shared>,
    Path(name): Path<String>,
    Json(request): Json<Approving>,
) -> Response {
    shared
        .change(name, move |supplier, store, index, by| {
            let mut rows = supplier.awaiting_approval();
            rows.truncate(if request.all { usize::MAX } else { PAGE });
            if supplier.stamp_of(&rows) != request.stamp {
                return Err(changed_meanwhile("this table"));
            }
            let (unticked, ticked): (Vec<usize>, Vec<usize>) =
                rows.into_iter().partition(|at| request.unticked.contains(&supplier.run().keys[*at]));
            supplier.approve(store, index, &ticked, &unticked, by)
        })
        .await
}

pub(super) async fn map_categories(
    State(shared): State<Shared>,
    Path(name): Path<String>,
    Json(pairs): Json<Vec<(String, String)>>,
) -> Response {
    shared.change(name, move |supplier, store, index, by| supplier.map_categories(store, index, &pairs, by)).await
}

pub(super) async fn keep_apart(
    State(shared): State<Shared>,
    Query(whose): Query<Whose>,
    Json(ids): Json<Vec<String>>,
) -> Response {
    shared
        .at_desk(move |desk| {
            let by = desk.reviewer.clone();
            if let Some(name) = whose.supplier {
                let (supplier, store, _) = desk.supplier(&name)?;
                return workflow::keep_apart(Scope::List(supplier), store, &ids, &by).map(Json);
            }
            let before = desk.catalog_revision()?;
            let batch = workflow::keep_apart(Scope::Catalog(&desk.index), &desk.store, &ids, &by)?;
            // The other groups still hold, so the whole catalog need not be compared again.
            if let Some((found_at, groups)) = desk.duplicates.as_mut().filter(|(found_at, _)| *found_at == before) {
                groups.retain(|group| !group.members.iter().all(|member| ids.contains(&member.id)));
                *found_at = batch.id;
            }
            Ok(Json(batch))
        })
        .await
}
