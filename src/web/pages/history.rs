//! Who decided what, and taking it back.

use crate::{
    error::Result,
    project::{Decided, Undo},
    store::Batch,
    web::{
        frame::{Frame, local_time, render},
        paging::{PAGE, Paging, Place},
        replies::Done,
        session::{Session, Shared},
    },
};
use askama::Template;
use axum::{
    Json,
    extract::{Path, Query, State},
    response::Response,
};

/// So many batches make a page.
const BATCHES: usize = 50;

#[derive(Template)]
#[template(path = "history.html")]
struct Page {
    frame: Frame,
    text: String,
    paging: Paging,
    batches: Vec<Entry>,
}

struct Entry {
    batch: Batch,
    first: Option<Decided>,
    /// The request that undoes it.
    undo: String,
}

impl Entry {
    fn of(session: &Session, batch: &Batch) -> Result<Entry> {
        let (project, batch) = (&session.project, batch.clone());
        let (first, undo) = (project.decided(batch.id, 0..1)?.pop(), serde_json::json!(project.undo_of(&batch)?));
        Ok(Entry { batch, first, undo: undo.to_string() })
    }
}

pub(super) async fn page(State(shared): State<Shared>, Query(Place { skip, text }): Query<Place>) -> Response {
    let show = move |session: &Session| {
        let all = session.project.search_history(&text)?;
        let paging = Paging::new("skip", skip, BATCHES, all.len());
        let batches = paging.of(&all).iter().map(|batch| Entry::of(session, batch)).collect::<Result<_>>()?;
        render(&Page { frame: session.frame("history"), text, paging, batches })
    };
    shared.serve(show).await
}

#[derive(Template)]
#[template(path = "batch.html")]
struct Opened {
    frame: Frame,
    entry: Entry,
    paging: Paging,
    decided: Vec<Decided>,
}

pub(super) async fn batch(State(shared): State<Shared>, Path(id): Path<i64>, Query(place): Query<Place>) -> Response {
    let show = move |session: &Session| {
        let entry = Entry::of(session, &session.project.batch(id)?)?;
        let paging = Paging::new("skip", place.skip, PAGE, entry.batch.decisions as usize);
        let decided = session.project.decided(id, paging.skip..paging.end())?;
        render(&Opened { frame: session.frame("history"), entry, paging, decided })
    };
    shared.serve(show).await
}

pub(super) async fn undo(State(shared): State<Shared>, Json(undo): Json<Undo>) -> Response {
    let take_back = move |session: &Session| {
        let (project, batch) = (&session.project, session.project.batch_of(&undo)?);
        match &batch.supplier {
            Some(name) => session.with_supplier(name, |supplier| supplier.undo(batch.id, session.reviewer()))?,
            None => project.undo(batch.id, session.reviewer())?,
        };
        Ok(Done::saying(format!("Undone: {}.", batch.summary)))
    };
    shared.serve(take_back).await
}
