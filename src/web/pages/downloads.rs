//! Files to take away, named by their supplier or subject and their date.

use crate::{
    error::{Error, Result},
    output::Format,
    project::Export,
    web::{frame::encoded, session::Shared},
};
use axum::{
    extract::{Path, State},
    http::header,
    response::{IntoResponse, Response},
};
use std::{io::Write, path::PathBuf};

pub(super) fn download(name: &str, content: Vec<u8>) -> Response {
    let plain = deunicode::deunicode(name).replace(|c: char| !c.is_ascii_alphanumeric() && !"._".contains(c), "-");
    let whole = encoded(&name.replace(['/', '\\'], "-"));
    ([(header::CONTENT_DISPOSITION, format!("attachment; filename=\"{plain}\"; filename*=UTF-8''{whole}"))], content)
        .into_response()
}

pub(super) fn read(file: &PathBuf) -> Result<Vec<u8>> {
    std::fs::read(file).map_err(|error| Error::unreadable(file, error))
}

pub(super) fn zipped(files: &[PathBuf]) -> Result<Vec<u8>> {
    let mut archive = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    let failed = |error: std::io::Error| Error::unwritable("the archive".as_ref(), error);
    for file in files {
        let name = file.file_name().unwrap_or_default().to_string_lossy();
        archive.start_file(name, zip::write::SimpleFileOptions::default()).map_err(|error| failed(error.into()))?;
        archive.write_all(&read(file)?).map_err(failed)?;
    }
    archive.finish().map(std::io::Cursor::into_inner).map_err(|error| failed(error.into()))
}

fn no_such_file() -> Error {
    Error::refused("there is no such download", "Choose one from the page")
}

pub(super) fn dated(supplier: &str, what: &str) -> String {
    format!("{supplier}-{what}-{}", jiff::Timestamp::now().to_zoned_datetime(jiff::tz::TimeZone::system()).date())
}

/// `file` is `offers.xlsx` and the like.
pub(super) async fn export(State(shared): State<Shared>, Path((supplier, file)): Path<(String, String)>) -> Response {
    shared
        .serve_long("Exporting", move |session, _| {
            let (project, (what, format)) = (&session.project, file.split_once('.').ok_or_else(no_such_file)?);
            let names = project.chosen_suppliers(Some(&supplier))?;
            let stem = dated(&names.concat(), what);
            let (what, format): (Export, Format) =
                what.parse().ok().zip(format.parse().ok()).ok_or_else(no_such_file)?;
            let mut content = Vec::new();
            let failed = |error: std::io::Error| {
                error.downcast().unwrap_or_else(|error| Error::unwritable(file.as_ref(), error))
            };
            project.write_export(what, &names, format, &mut content).map_err(failed)?;
            Ok(download(&format!("{stem}.{format}"), content))
        })
        .await
}

/// One file of an update, or `all.zip`.
pub(super) async fn update(State(shared): State<Shared>, Path((folder, file)): Path<(String, String)>) -> Response {
    shared
        .serve(move |session| {
            let files = session.project.update_files(&folder)?;
            if file == "all.zip" {
                return Ok(download(&format!("update-{folder}.zip"), zipped(&files)?));
            }
            let found = files
                .iter()
                .find(|path| path.file_name().is_some_and(|name| *name == *file))
                .ok_or_else(no_such_file)?;
            Ok(download(&format!("{folder}-{file}"), read(found)?))
        })
        .await
}
