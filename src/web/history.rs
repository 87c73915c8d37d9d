//! Who decided what, and taking it back.

use super::{
    fingerprint,
    frame::Frame,
    render,
    session::{Done, Shared, Undo, changed_meanwhile},
    table::PAGE,
};
use crate::{
    error::{Error, Fix, Result},
    project::Project,
    store::{Batch, ListInfo},
};
use askama::Template;
use axum::{
    Json,
    extract::{Query, State},
    response::Response,
};
use serde::Deserialize;

#[derive(Template)]
#[template(path = "history.html")]
struct Page {
    frame: Frame,
    /// Each supplier's newest list, with the request that takes it back.
    lists: Vec<(String, ListInfo, String)>,
    /// Each with the request that undoes it.
    batches: Vec<(Batch, String)>,
    skip: usize,
    total: usize,
}

#[derive(Deserialize)]
pub(super) struct Place {
    #[serde(default)]
    pub skip: usize,
}

fn list_fingerprint(list: &ListInfo) -> String {
    fingerprint(&(&list.file, &list.recorded_at, list.date(), list.details.stock_at))
}

pub(super) async fn page(State(shared): State<Shared>, Query(Place { skip }): Query<Place>) -> Response {
    shared
        .serve(move |session| {
            let mut page =
                Page { frame: Frame::of("history", session), lists: Vec::new(), batches: Vec::new(), skip, total: 0 };
            let Some(store) = session.project.store_if_there()? else { return render(&page) };
            for supplier in store.suppliers()? {
                let Some(list) = store.lists(supplier.id)?.into_iter().next() else { continue };
                let request =
                    serde_json::json!({"supplier": supplier.name, "fingerprint": list_fingerprint(&list)}).to_string();
                page.lists.push((supplier.name, list, request));
            }
            let all = store.history(None)?;
            let with_request = |batch: &Batch| {
                let undo = Undo { batch: batch.id, fingerprint: Project::batch_fingerprint(&store, batch)? };
                Ok((batch.clone(), serde_json::json!(undo).to_string()))
            };
            (page.total, page.batches) =
                (all.len(), all.iter().skip(skip).take(PAGE).map(with_request).collect::<Result<_>>()?);
            render(&page)
        })
        .await
}

pub(super) async fn undo(State(shared): State<Shared>, Json(undo): Json<Undo>) -> Response {
    shared
        .serve(move |session| {
            let store = session.project.store()?;
            let is_meant =
                |batch: &Batch| Project::batch_fingerprint(&store, batch).is_ok_and(|own| own == undo.fingerprint);
            let batch = store.batch(undo.batch).ok().filter(is_meant);
            let batch = batch
                .ok_or_else(|| Error::refused("Nothing was undone: this store has no such batch", Fix::SeeHistory))?;
            let take_back = || session.project.undo(batch.id, session.reviewer());
            match &batch.supplier {
                Some(name) => session
                    .with_supplier(name, |supplier| take_back().and_then(|_| supplier.follow_undo(&store, batch.id))),
                None => take_back().map(drop),
            }?;
            Ok(Json(Done { message: format!("Undone: {}.", batch.summary), ..Done::default() }))
        })
        .await
}

#[derive(Deserialize)]
pub(super) struct TakingBack {
    supplier: String,
    fingerprint: String,
}

pub(super) async fn undo_list(State(shared): State<Shared>, Json(request): Json<TakingBack>) -> Response {
    shared
        .serve_long("Taking the list back", move |session, _| {
            let store = session.project.store()?;
            if store.lists(store.supplier(&request.supplier)?.id)?.first().map(list_fingerprint)
                != Some(request.fingerprint)
            {
                return Err(changed_meanwhile("this list"));
            }
            let file = session.project.undo_list(&request.supplier, session.reviewer())?;
            Ok(Json(Done { message: format!("Took back {file}."), ..Done::default() }))
        })
        .await
}
