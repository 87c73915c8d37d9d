//! What the page is told of a request that was to change something.

use crate::{error::Error, project::Undo};
use axum::Json;
use serde::Serialize;

/// The answer to a request that changed something.
#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Done {
    pub message: String,
    pub undo: Option<Undo>,
    /// The page to show next.
    pub go_to: Option<String>,
}

impl Done {
    pub fn saying(message: impl Into<String>) -> Json<Done> {
        Json(Done { message: message.into(), ..Done::default() })
    }
}

pub(super) fn changed_meanwhile(what: &str) -> Error {
    Error::refused(
        format!("Nothing was saved: {what} changed after you saw it, in another tab or by a new file"),
        "Please look again",
    )
}

/// What came of the last writing to the shop.
#[derive(Default)]
pub(super) struct Report {
    pub heading: String,
    pub lines: Vec<ReportLine>,
    pub failure: Option<String>,
}

pub(super) struct ReportLine {
    pub item: String,
    pub change: String,
    pub outcome: String,
    pub is_done: bool,
}
