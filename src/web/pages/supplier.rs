//! A supplier as a whole: its recent files, the doubts about them, and retiring it.

use crate::{
    error::Result,
    opinion::Exam,
    project::{Project, RecentFile},
    store::{Cause, Doubt},
    supplier::{DoubtedRow, Supplier},
    web::{
        frame::{Frame, encoded, fingerprint, local_time, render},
        job::Job,
        paging::{Paging, Place},
        replies::{Done, changed_meanwhile},
        session::{Session, Shared},
    },
};
use askama::Template;
use axum::{
    Json,
    extract::{Path, Query, State},
    response::Response,
};
use serde::{Deserialize, Serialize};

/// So many of the rows in doubt make a page.
const ROWS: usize = 20;

#[derive(Template)]
#[template(path = "supplier.html")]
struct Page {
    frame: Frame,
    is_retired: bool,
    has_failed: bool,
    doubts: Vec<Doubt>,
    paging: Paging,
    rows: Vec<DoubtedRow>,
    files: RecentFiles,
    seen: String,
    /// The model of the settings, with its exam so far.
    model: Option<(String, Option<Exam>)>,
}

#[derive(Template)]
#[template(path = "recent-files.html")]
pub(super) struct RecentFiles {
    pub supplier: String,
    files: Vec<RecentFile>,
}

impl RecentFiles {
    pub fn of(project: &Project, supplier: &str) -> Result<RecentFiles> {
        Ok(RecentFiles { supplier: supplier.to_owned(), files: project.recent_files(supplier)? })
    }

    /// Only the newest file can be read again in its own place.
    fn newest_if_named(&self, name: &str) -> Option<&RecentFile> {
        self.files.first().filter(|file| file.name == name)
    }

    fn request(file: &RecentFile) -> String {
        serde_json::json!(Request::TakeBack(file.id)).to_string()
    }
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) enum Request {
    /// With a fingerprint of the doubts that were shown.
    Trust(String),
    Retire,
    TakeBack(i64),
    Ask,
    DropOpinions,
}

impl Page {
    fn request(request: Request) -> String {
        serde_json::json!(request).to_string()
    }

    fn can_be_trusted(&self) -> bool {
        self.doubts.iter().any(|doubt| doubt.cause != Cause::SettingsGone)
    }
}

fn seen(project: &Project, supplier: &Supplier) -> Result<String> {
    Ok(fingerprint(&(supplier.doubts(), project.recent_files(supplier.name())?)))
}

pub(super) async fn page(
    State(shared): State<Shared>,
    Path(name): Path<String>,
    Query(place): Query<Place>,
) -> Response {
    let show = move |session: &Session, supplier: &mut Supplier| {
        let rows = supplier.doubted_rows();
        let paging = Paging::new("skip", place.skip, ROWS, rows.len());
        render(&Page {
            frame: session.supplier_frame("supplier", supplier)?,
            has_failed: supplier.has_failed(),
            is_retired: supplier.is_retired(),
            doubts: supplier.doubts(),
            paging,
            rows: paging.of(&rows).to_vec(),
            files: RecentFiles::of(&session.project, supplier.name())?,
            seen: seen(&session.project, supplier)?,
            model: session
                .project
                .config()
                .second_opinion
                .as_ref()
                .map(|settings| settings.model.clone())
                .zip(Some(session.project.exam()?)),
        })
    };
    shared.serve_supplier(name, show).await
}

pub(super) async fn change(
    State(shared): State<Shared>,
    Path(name): Path<String>,
    Json(request): Json<Request>,
) -> Response {
    let doing = if matches!(request, Request::Ask) { "Asking the model" } else { "Saving" };
    let change = move |session: &Session, job: &Job| {
        let (project, by) = (&session.project, session.reviewer());
        match request {
            Request::TakeBack(file) => {
                let message = format!("Took back {}.", project.undo_file(&name, file, by)?);
                Ok(Json(Done { message, undo: None, go_to: Some("/files".to_owned()) }))
            }
            Request::Ask => {
                let asked = project.ask(&name, &|asking| job.count(asking.answered, asking.questions))?;
                let done = Done::saying(asked.to_string());
                asked.failure.map_or(Ok(done), Err)
            }
            Request::DropOpinions => {
                Ok(Done::saying(format!("Dropped {} opinions.", project.drop_opinions(Some(&name))?)))
            }
            Request::Retire => session.saved(project.supplier(&name)?.retire(by)?),
            Request::Trust(shown) => {
                let supplier = project.supplier(&name)?;
                if seen(project, &supplier)? != shown {
                    return Err(changed_meanwhile("this list"));
                }
                session.saved(supplier.trust(by)?)
            }
        }
    };
    shared.serve_long(doing, change).await
}
