//! Bringing files in, and the files that have come.

use super::supplier::RecentFiles;
use crate::{
    error::{Error, Result},
    input::check_size,
    project::file_name,
    web::{
        failure::Failure,
        frame::{Frame, render},
        session::{Session, Shared},
    },
};
use askama::Template;
use axum::{
    Json,
    body::Body,
    extract::{Query, State},
    http::{HeaderMap, header},
    response::{IntoResponse, Response},
};
use serde::Deserialize;
use std::time::{Duration, UNIX_EPOCH};

#[derive(Template)]
#[template(path = "files.html")]
struct Page {
    frame: Frame,
    /// The names of the shop's exports.
    exports: Vec<String>,
    is_connected: bool,
    has_named_files: bool,
    suppliers: Vec<RecentFiles>,
}

pub(super) async fn page(State(shared): State<Shared>) -> Response {
    let show = |session: &Session| {
        let project = &session.project;
        let exports = project.catalog_files().into_iter().flatten().chain(project.inventory_file());
        let suppliers =
            project.supplier_names()?.iter().map(|name| RecentFiles::of(project, name)).collect::<Result<_>>()?;
        let has_named_files = project.config().suppliers.values().any(|supplier| !supplier.list.is_empty());
        render(&Page {
            is_connected: session.is_connected(),
            has_named_files,
            frame: session.frame("files"),
            exports: exports.map(|file| file_name(&[file])).collect(),
            suppliers,
        })
    };
    shared.serve(show).await
}

#[derive(Deserialize)]
pub(super) struct Uploading {
    /// The upload that this is a further file of.
    upload: Option<String>,
    name: String,
    /// When the file was last modified, in milliseconds.
    modified: Option<u64>,
}

/// Answers with the name of the upload.
pub(super) async fn upload(
    State(shared): State<Shared>,
    Query(file): Query<Uploading>,
    headers: HeaderMap,
    body: Body,
) -> Response {
    let size =
        headers.get(header::CONTENT_LENGTH).and_then(|size| size.to_str().ok()?.parse().ok()).unwrap_or(u64::MAX);
    let content = match check_size(file.name.as_ref(), size) {
        Ok(()) => axum::body::to_bytes(body, size as usize)
            .await
            .map_err(|error| Error::unreadable(file.name.as_ref(), error)),
        Err(error) => Err(error),
    };
    let date = file.modified.and_then(|time| UNIX_EPOCH.checked_add(Duration::from_millis(time)));
    match content {
        Ok(content) => {
            shared
                .serve(move |session| {
                    session.project.keep_upload(file.upload.as_deref(), &file.name, &content, date).map(Json)
                })
                .await
        }
        Err(error) => Failure::from(error).into_response(),
    }
}
