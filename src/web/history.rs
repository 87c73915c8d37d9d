//! Who decided what, and taking it back.

use super::{
    frame::Frame,
    render,
    session::{Done, Shared, Undo},
    table::PAGE,
};
use crate::{
    error::{Error, Fix, Result},
    project::{Project, RecentFile},
    store::Batch,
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
    /// Each supplier's recent files, with the request that takes it back.
    lists: Vec<(String, RecentFile, String)>,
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

pub(super) async fn page(State(shared): State<Shared>, Query(Place { skip }): Query<Place>) -> Response {
    shared
        .serve(move |session| {
            let mut page =
                Page { frame: Frame::of("history", session), lists: Vec::new(), batches: Vec::new(), skip, total: 0 };
            let Some(store) = session.project.store_if_there()? else { return render(&page) };
            for supplier in session.project.supplier_names()? {
                for file in session.project.recent_files(&supplier)? {
                    let request = serde_json::json!({"supplier": supplier, "file": file.id}).to_string();
                    page.lists.push((supplier.clone(), file, request));
                }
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
    file: i64,
}

pub(super) async fn undo_list(State(shared): State<Shared>, Json(request): Json<TakingBack>) -> Response {
    shared
        .serve_long("Taking the list back", move |session, _| {
            let file = session.project.undo_file(&request.supplier, request.file, session.reviewer())?;
            Ok(Json(Done { message: format!("Took back {file}."), ..Done::default() }))
        })
        .await
}
