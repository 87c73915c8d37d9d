//! What the bars at the top of every page show, and what all pages share.

use crate::{
    error::{Error, Result},
    supplier::Progress,
};
use axum::response::Html;

#[derive(Default)]
pub(super) struct Frame {
    /// The first part of the page's address.
    pub page: &'static str,
    pub project: String,
    /// On a page about one supplier.
    pub progress: Option<Progress>,
    pub suppliers: Vec<String>,
}

impl Frame {
    pub fn supplier(&self) -> &str {
        self.progress.as_ref().map_or("", |progress| &progress.supplier)
    }

    /// The pages without a script of their own have only what all share.
    pub fn script(&self) -> &str {
        match self.page {
            "review" | "approve" | "categories" | "files" | "settings" => self.page,
            "connections" => "settings",
            _ => "page",
        }
    }

    /// This page, or another, for a supplier.
    pub fn address(page: &str, supplier: &str) -> String {
        format!("/{page}{}{}", if page == "duplicates" { "?supplier=" } else { "/" }, encoded(supplier))
    }
}

pub(super) fn render(template: &impl askama::Template) -> Result<Html<String>> {
    let undrawn = |error| Error::refused(format!("the page cannot be drawn ({error})"), "Load it again");
    template.render().map(Html).map_err(undrawn)
}

/// Equal for two things that look alike on the page, so that a decision on an old view can be refused.
pub(super) fn fingerprint(seen: &impl std::fmt::Debug) -> String {
    format!("{:016x}", xxhash_rust::xxh3::xxh3_64(format!("{seen:?}").as_bytes()))
}

/// Text as a part of an address.
pub(super) fn encoded(text: &str) -> String {
    percent_encoding::utf8_percent_encode(text, percent_encoding::NON_ALPHANUMERIC).to_string()
}

/// A stored time, to the minute and on this computer's clock.
pub(super) fn local_time(stored: &str) -> String {
    let local = |time: jiff::Timestamp| {
        time.to_zoned_datetime(jiff::tz::TimeZone::system()).strftime("%Y-%m-%d %H:%M").to_string()
    };
    stored.parse().map_or_else(|_| stored.to_owned(), local)
}
