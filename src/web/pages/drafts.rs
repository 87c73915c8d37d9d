//! The new products as an import for the shop, with what it leaves out.

use super::downloads::{dated, download as attachment, read, zipped};
use crate::{
    drafts::{Draft, DraftChoice},
    error::{Error, Result},
    output::Destination,
    project::{DraftImport, Project},
    shop::{Platform, part_path},
    web::{
        frame::{Frame, encoded, fingerprint, render},
        job::lock,
        session::{Session, Shared},
    },
};
use askama::Template;
use axum::{
    extract::{Path, Query, State},
    response::Response,
};
use serde::Deserialize;
use std::path::PathBuf;

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Chosen {
    platform: String,
    category: String,
    brand: String,
    in_stock: bool,
    marked: bool,
}

impl Chosen {
    fn platform(&self) -> Platform {
        self.platform.parse().unwrap_or(Platform::Shopify)
    }

    pub fn of(&self, supplier: &str) -> DraftChoice {
        let given = |text: &str| (!text.trim().is_empty()).then(|| text.trim().to_owned());
        let (supplier, category, brand) = (given(supplier), given(&self.category), given(&self.brand));
        DraftChoice { supplier, category, brand, in_stock: self.in_stock, marked: self.marked }
    }

    fn query(&self) -> String {
        let Chosen { category, brand, in_stock, marked, .. } = self;
        let (platform, category, brand) = (self.platform(), encoded(category), encoded(brand));
        format!("platform={platform}&category={category}&brand={brand}&in_stock={in_stock}&marked={marked}")
    }

    fn write<T>(
        &self,
        project: &Project,
        supplier: &str,
        take: impl FnOnce(DraftImport, Vec<PathBuf>) -> Result<T>,
    ) -> Result<T> {
        let folder = tempfile::tempdir().map_err(|error| Error::unwritable(&std::env::temp_dir(), error))?;
        let first = folder.path().join(format!("{}.csv", self.platform()));
        let import = project.write_drafts(self.of(supplier), self.platform(), &Destination::file(&first, &[])?)?;
        let files = if import.files == 1 {
            vec![first]
        } else {
            (1..=import.files).map(|part| part_path(&first, part)).collect()
        };
        take(import, files)
    }
}

#[derive(Template)]
#[template(path = "drafts.html")]
struct Page {
    frame: Frame,
    supplier: String,
    chosen: Chosen,
    import: DraftImport,
    notes: Vec<String>,
    /// For a connected shop.
    to_push: Vec<Draft>,
}

pub(super) async fn page(
    State(shared): State<Shared>,
    Path(supplier): Path<String>,
    Query(chosen): Query<Chosen>,
) -> Response {
    let show = move |session: &Session, _: &_| {
        let (project, heard) = session.listening();
        let import = chosen.write(&project, &supplier, |import, _| Ok(import))?;
        let notes = lock(&heard).clone();
        let to_push = if session.is_connected() { project.drafts_to_push(chosen.of(&supplier))? } else { Vec::new() };
        render(&Page { frame: session.frame("drafts"), supplier, chosen, import, notes, to_push })
    };
    shared.serve_long("Making the drafts", show).await
}

pub(super) async fn download(
    State(shared): State<Shared>,
    Path(supplier): Path<String>,
    Query(chosen): Query<Chosen>,
) -> Response {
    let send = move |session: &Session, _: &_| {
        let stem = dated(&session.project.chosen_suppliers(Some(&supplier))?.concat(), &chosen.platform().to_string());
        chosen.write(&session.project, &supplier, |_, files| match &files[..] {
            [file] => Ok(attachment(&format!("{stem}.csv"), read(file)?)),
            _ => Ok(attachment(&format!("{stem}.zip"), zipped(&files)?)),
        })
    };
    shared.serve_long("Exporting", send).await
}
