//! The pages around the queue.

use super::{Shared, desk::Desk, queue::Marked, render};
use crate::{
    error::{Error, Result},
    output::Format,
    product::{Candidate, Record},
    workflow::{
        Blockers, CategoryMapping, DuplicateGroup, Export, Progress, Scope, Supplier, find_duplicates, shop_categories,
    },
};
use askama::Template;
use axum::{
    extract::{Path, Query, State},
    http::header,
    response::Response,
};
use serde::Deserialize;

/// A table to skim holds this many rows at a time.
pub(super) const PAGE: usize = 200;

/// What the bar at the top of every page shows.
#[derive(Default)]
pub(super) struct Frame {
    pub page: &'static str,
    /// Its supplier is empty on a page about no supplier.
    pub progress: Progress,
    pub suppliers: Vec<String>,
}

impl Frame {
    pub fn of(page: &'static str, supplier: &Supplier) -> Frame {
        Frame { page, progress: supplier.progress(), suppliers: Vec::new() }
    }

    pub fn among(self, suppliers: Vec<String>) -> Frame {
        Frame { suppliers, ..self }
    }
}

#[derive(Template)]
#[template(path = "suppliers.html")]
struct Suppliers {
    frame: Frame,
    suppliers: Vec<(Progress, Blockers)>,
}

pub(super) async fn suppliers(State(shared): State<Shared>) -> Response {
    shared
        .at_desk(|desk| {
            let names = desk.store.supplier_names()?;
            let suppliers = names
                .iter()
                .map(|name| desk.supplier(name).map(|(supplier, ..)| (supplier.progress(), supplier.blockers())))
                .collect::<Result<_>>()?;
            render(&Suppliers { frame: Frame { page: "suppliers", ..Frame::default() }, suppliers })
        })
        .await
}

#[derive(Template)]
#[template(path = "approve.html")]
struct Approval<'a> {
    frame: Frame,
    /// Of the rows on this page, and of all.
    stamps: [String; 2],
    rows: Vec<Proposed<'a>>,
}

struct Proposed<'a> {
    key: &'a str,
    row: &'a Record,
    item: &'a Candidate,
    names: [Marked; 2],
    reason: &'a str,
}

pub(super) async fn approval(State(shared): State<Shared>, Path(name): Path<String>) -> Response {
    shared
        .at_desk(move |desk| {
            let names = desk.store.supplier_names()?;
            let (supplier, ..) = desk.supplier(&name)?;
            let (all, run) = (supplier.awaiting_approval(), supplier.run());
            let shown = &all[..all.len().min(PAGE)];
            let propose = |&at: &usize| {
                let (row, item) = (&run.rows[at], run.verdicts[at].item()?);
                let names = [Marked::of(&row.full_name(), &item.name), Marked::of(&item.name, &row.full_name())];
                Some(Proposed { key: &run.keys[at], row, item, names, reason: &run.verdicts[at].reason })
            };
            let stamps = [shown, &all].map(|rows| supplier.stamp_of(rows));
            render(&Approval {
                frame: Frame::of("approve", supplier).among(names),
                stamps,
                rows: shown.iter().filter_map(propose).collect(),
            })
        })
        .await
}

#[derive(Template)]
#[template(path = "categories.html")]
struct Categories<'a> {
    frame: Frame,
    categories: Vec<CategoryMapping>,
    ours: Vec<&'a str>,
}

pub(super) async fn categories(State(shared): State<Shared>, Path(name): Path<String>) -> Response {
    shared
        .at_desk(move |desk| {
            let names = desk.store.supplier_names()?;
            let (supplier, _, index) = desk.supplier(&name)?;
            render(&Categories {
                frame: Frame::of("categories", supplier).among(names),
                categories: supplier.categories(index),
                ours: shop_categories(index),
            })
        })
        .await
}

#[derive(Template)]
#[template(path = "duplicates.html")]
struct Duplicates<'a> {
    frame: Frame,
    total: usize,
    groups: &'a [DuplicateGroup],
}

/// Whose duplicates: a supplier's, or else the catalog's.
#[derive(Deserialize)]
pub(super) struct Whose {
    pub supplier: Option<String>,
}

impl Desk {
    /// The newest batch about the catalog.
    pub(super) fn catalog_revision(&self) -> Result<i64> {
        Ok(self.store.history(None)?.iter().find(|batch| batch.supplier.is_none()).map_or(0, |batch| batch.id))
    }
}

pub(super) async fn duplicates(State(shared): State<Shared>, Query(whose): Query<Whose>) -> Response {
    let page = |frame, groups: &[DuplicateGroup]| {
        render(&Duplicates { frame, total: groups.len(), groups: &groups[..groups.len().min(PAGE)] })
    };
    shared
        .at_desk(move |desk| {
            if let Some(name) = whose.supplier {
                let names = desk.store.supplier_names()?;
                let (supplier, store, _) = desk.supplier(&name)?;
                return page(
                    Frame::of("duplicates", supplier).among(names),
                    &find_duplicates(Scope::List(supplier), Some(store))?,
                );
            }
            let revision = desk.catalog_revision()?;
            let known = desk.duplicates.take().filter(|(found_at, _)| *found_at == revision).map(|(_, groups)| groups);
            let groups = known.map_or_else(|| find_duplicates(Scope::Catalog(&desk.index), Some(&desk.store)), Ok)?;
            page(Frame { page: "duplicates", ..Frame::default() }, &desk.duplicates.insert((revision, groups)).1)
        })
        .await
}

pub(super) async fn export(State(shared): State<Shared>, Path((name, file)): Path<(String, String)>) -> Response {
    shared
        .at_desk(move |desk| {
            let parsed = file
                .split_once('.')
                .and_then(|(what, format)| Some((what.parse::<Export>().ok()?, format.parse::<Format>().ok()?)));
            let (what, format) =
                parsed.ok_or_else(|| Error::refused("there is no such export", "Choose one on the first page"))?;
            let (supplier, _, index) = desk.supplier(&name)?;
            let mut content = Vec::new();
            what.table(&[&*supplier], index)?
                .write_as(format, &mut content)
                .map_err(|error| Error::unwritable(file.as_ref(), error))?;
            Ok(([(header::CONTENT_DISPOSITION, format!("attachment; filename=\"{file}\""))], content))
        })
        .await
}
