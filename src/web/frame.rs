//! What the bars at the top of every page show.

use super::session::Session;
use crate::{
    error::Result,
    supplier::{Progress, Supplier},
};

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
    pub fn of(page: &'static str, session: &Session) -> Frame {
        Frame { page, project: session.project_id(), ..Frame::default() }
    }

    pub fn of_supplier(page: &'static str, session: &Session, supplier: &Supplier) -> Result<Frame> {
        Ok(Frame {
            progress: Some(supplier.progress()),
            suppliers: session.project.supplier_names()?,
            ..Frame::of(page, session)
        })
    }

    pub fn supplier(&self) -> &str {
        self.progress.as_ref().map_or("", |progress| &progress.supplier)
    }

    /// The pages without a script of their own have only what all share.
    pub fn script(&self) -> &str {
        if matches!(self.page, "review" | "approve" | "categories" | "files" | "settings") { self.page } else { "page" }
    }

    /// This page, or another, for a supplier.
    pub fn address(page: &str, supplier: &str) -> String {
        format!("/{page}{}{}", if page == "duplicates" { "?supplier=" } else { "/" }, super::encoded(supplier))
    }
}
