//! Errors as sentences, with what the page offers as a way on.

use super::frame::Frame;
use crate::error::{Error, Fix};
use askama::Template;
use axum::{
    extract::Request,
    http::{StatusCode, header},
    middleware::Next,
    response::{Html, IntoResponse, Response},
};

pub(super) fn advice(fix: &Fix) -> String {
    match fix {
        Fix::NameColumn { field, .. } => format!("Choose \"{field}\" from the list above its column"),
        Fix::IndexCatalog => "Add the shop's export under Files".to_owned(),
        Fix::AddSupplier(_) => "Add a supplier's list under Files".to_owned(),
        Fix::ReplaceCatalog | Fix::ForceList => {
            "Check the file. If it is right, tick \"It really is this different\"".to_owned()
        }
        Fix::Trust(_) | Fix::NameColumnOrTrust { .. } | Fix::IgnoreRowsOrTrust(_) | Fix::RestoreOrRetire(_) => {
            "This week leads you to it".to_owned()
        }
        Fix::TrustHostKey { supplier, fingerprint } => {
            format!("If {supplier} confirms it, enter {fingerprint} as the SFTP server's key")
        }
        Fix::WriteSettings => "Set that under Settings or Connections, or add the file under Files".to_owned(),
        other => other.to_string(),
    }
}

/// With a capital and a full stop. A file is called by its name alone, since the page chose its folder.
pub(super) fn sentence(error: &Error) -> String {
    let text = match error {
        Error::File { path, row, cause, fix } => {
            let path = path.file_name().map_or(path.clone(), Into::into);
            return Error::File { path, row: *row, cause: cause.clone(), fix: fix.clone() }.with_advice(advice) + ".";
        }
        other => other.with_advice(advice),
    };
    capitalized(&text) + "."
}

pub(super) fn capitalized(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

#[derive(Clone)]
pub(super) struct Failure(StatusCode, String);

impl From<Error> for Failure {
    fn from(error: Error) -> Failure {
        Failure(
            if matches!(error, Error::Store { .. }) { StatusCode::INTERNAL_SERVER_ERROR } else { StatusCode::CONFLICT },
            sentence(&error),
        )
    }
}

impl IntoResponse for Failure {
    fn into_response(self) -> Response {
        (self.0, axum::Extension(self.clone()), self.1).into_response()
    }
}

#[derive(Template)]
#[template(path = "failure.html")]
struct Page {
    frame: Frame,
    message: String,
}

/// Puts every failure in words, and in a page of its own where the browser asked for a page.
pub(super) async fn explain(request: Request, next: Next) -> Response {
    let wants_page =
        request.headers().get(header::ACCEPT).is_some_and(|accept| accept.as_bytes().starts_with(b"text/html"));
    let response = next.run(request).await;
    let (status, known) = (response.status(), response.extensions().get::<Failure>().cloned());
    let message = match known {
        Some(Failure(_, message)) => message,
        None if status == StatusCode::NOT_FOUND => "There is no such page.".to_owned(),
        None if status.is_client_error() => "skumatch did not understand this request. Load the page again.".to_owned(),
        None => return response,
    };
    match wants_page.then(|| Page { frame: Frame::default(), message: message.clone() }.render()) {
        Some(Ok(page)) => (status, Html(page)).into_response(),
        _ => (status, message).into_response(),
    }
}
