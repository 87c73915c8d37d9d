//! Writing an update, saying whether it was imported, and the updates so far.

use crate::{
    error::Result,
    project::{Project, UpdateOptions},
    update::{Fate, PastUpdate},
    web::{
        frame::{Frame, encoded, local_time, render},
        job::Job,
        paging::Paging,
        replies::{Done, changed_meanwhile},
        session::{Session, Shared},
    },
};
use askama::Template;
use axum::{
    Json,
    extract::{Query, State},
    response::Response,
};
use serde::Deserialize;

/// So many past updates make a page.
const UPDATES: usize = 20;

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Place {
    /// The name of an update's folder.
    written: Option<String>,
    text: String,
    updates: usize,
}

#[derive(Template)]
#[template(path = "update.html")]
struct Page {
    frame: Frame,
    place: Place,
}

pub(super) async fn page(State(shared): State<Shared>, Query(place): Query<Place>) -> Response {
    shared.serve(|session| render(&Page { frame: session.frame("update"), place })).await
}

/// Where an update's files can be downloaded, the name of its folder.
fn folder_name(update: &PastUpdate, names: &[String]) -> Option<String> {
    names.iter().find(|name| update.folder.ends_with(format!("updates/{name}"))).cloned()
}

#[derive(Template)]
#[template(path = "written.html")]
struct Written {
    folder: String,
    files: Vec<String>,
    update: Option<PastUpdate>,
    /// It is pending, and an update that was made now would be the same.
    is_current: bool,
}

pub(super) async fn written(State(shared): State<Shared>, Query(place): Query<Place>) -> Response {
    let show = move |session: &Session, job: &Job| {
        let (project, folder) = (&session.project, place.written.unwrap_or_default());
        let files = project.update_files(&folder)?;
        let files = files.iter().filter_map(|file| Some(file.file_name()?.to_str()?.to_owned())).collect();
        let plan = session.plan(job).ok();
        let updates = plan.as_ref().map_or_else(|| project.updates(), |plan| Ok(plan.past_updates()))?;
        let update = updates.into_iter().find(|update| folder_name(update, std::slice::from_ref(&folder)).is_some());
        let is_pending = update.as_ref().is_some_and(|update| update.fate == Fate::Pending);
        let is_current = is_pending && plan.is_some_and(|plan| plan.state_after().fingerprint == plan.fingerprint());
        render(&Written { folder, files, update, is_current })
    };
    shared.serve_long("Checking the update", show).await
}

#[derive(Template)]
#[template(path = "past-updates.html")]
struct Past<'a> {
    paging: Paging,
    updates: &'a [(Option<PastUpdate>, Option<String>)],
}

/// The updates that the store knows, and then the folders of those from before it kept them.
fn past_updates(project: &Project) -> Result<Vec<(Option<PastUpdate>, Option<String>)>> {
    let names = project.past_updates();
    let mut all: Vec<_> =
        project.updates()?.into_iter().map(|update| (Some(update.clone()), folder_name(&update, &names))).collect();
    for name in names {
        if all.iter().all(|(_, known)| known.as_ref() != Some(&name)) && project.update_files(&name)?.len() > 1 {
            all.push((None, Some(name)));
        }
    }
    Ok(all)
}

pub(super) async fn past(State(shared): State<Shared>, Query(place): Query<Place>) -> Response {
    let show = move |session: &Session| {
        let all = past_updates(&session.project)?;
        let paging = Paging::new("updates", place.updates, UPDATES, all.len());
        render(&Past { paging, updates: paging.of(&all) })
    };
    shared.serve(show).await
}

/// Writes the plan with this fingerprint, and no other.
pub(super) async fn write(State(shared): State<Shared>, Json(seen): Json<String>) -> Response {
    let write = move |session: &Session, _: &_| {
        let update = session.project.update_as_seen(&seen, &UpdateOptions::default())?;
        let folder = encoded(&update.folder.file_name().unwrap_or_default().to_string_lossy());
        let (message, go_to) =
            ("The update is ready to download.".to_owned(), Some(format!("/update?written={folder}")));
        Ok(Json(Done { message, undo: None, go_to }))
    };
    shared.serve_long("Writing the update", write).await
}

/// Whether the update that was made at this time, and is the last one, is in the shop.
pub(super) async fn imported(
    State(shared): State<Shared>,
    Json((made_at, is_in_shop)): Json<(jiff::Timestamp, bool)>,
) -> Response {
    let note = move |session: &Session| {
        let project = &session.project;
        if project.updates()?.first().is_none_or(|last| last.made_at != made_at) {
            return Err(changed_meanwhile("the last update"));
        }
        Ok(Done::saying(match is_in_shop {
            true => project.note_imported().map(|_| "Noted: the update is in the shop.")?,
            false => project.note_not_imported().map(|_| "Noted: the shop is as its export shows it.")?,
        }))
    };
    shared.serve(note).await
}
