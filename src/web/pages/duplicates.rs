//! The groups of duplicates in the catalog or in a list.

use crate::{
    error::Result,
    product::Record,
    project::{DuplicateGroup, Project},
    store::Batch,
    supplier::Supplier,
    web::{
        frame::{Frame, fingerprint, render},
        paging::{PAGE, Paging},
        replies::changed_meanwhile,
        session::{Session, Shared},
    },
};
use askama::Template;
use axum::{
    Json,
    extract::{Query, State},
    response::Response,
};
use serde::{Deserialize, Serialize};
use std::sync::Arc;

/// So many groups make a page.
const GROUPS: usize = 50;
/// In a larger group, members are not offered one by one.
const MOST_LEAVING: usize = 30;

#[derive(Template)]
#[template(path = "duplicates.html")]
struct Page {
    frame: Frame,
}

#[derive(Template)]
#[template(path = "groups.html")]
struct Groups<'a> {
    paging: Paging,
    groups: &'a [DuplicateGroup],
}

/// Whose duplicates: a supplier's, or else the catalog's.
#[derive(Deserialize)]
pub(super) struct Whose {
    supplier: Option<String>,
    #[serde(default)]
    skip: usize,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Members {
    /// Each by its id, and with a fingerprint of its name.
    all: Vec<(String, String)>,
    /// Only the first is another product.
    is_about_one: bool,
}

impl Members {
    fn json(members: &[Record], one: Option<usize>) -> String {
        let mut all: Vec<_> = members.iter().map(|member| (member.id.clone(), fingerprint(&member.name))).collect();
        all.swap(0, one.unwrap_or(0));
        serde_json::to_string(&Members { all, is_about_one: one.is_some() }).unwrap_or_default()
    }

    fn keep_apart(&self, session: &Session, supplier: Option<&Supplier>, ids: &[String]) -> Result<Batch> {
        let decide = if self.is_about_one { Project::set_apart } else { Project::keep_apart };
        decide(&session.project, supplier, ids, session.reviewer())
    }

    fn ids(&self, name_now: impl Fn(&str) -> Option<String>, prefix: &str) -> Result<Vec<String>> {
        let id = |(id, seen): &(String, String)| {
            name_now(id).filter(|name| fingerprint(name) == *seen).map(|_| format!("{prefix}{id}"))
        };
        self.all.iter().map(id).collect::<Option<_>>().ok_or_else(|| changed_meanwhile("this group"))
    }
}

pub(super) async fn page(State(shared): State<Shared>, Query(whose): Query<Whose>) -> Response {
    shared
        .serve(move |session| {
            let frame = match whose.supplier {
                Some(name) => {
                    session.with_supplier(&name, |supplier| session.supplier_frame("duplicates", supplier))?
                }
                None => session.frame("duplicates"),
            };
            render(&Page { frame })
        })
        .await
}

pub(super) async fn groups(State(shared): State<Shared>, Query(whose): Query<Whose>) -> Response {
    shared
        .serve_long("Comparing", move |session, _| {
            let (project, basis) = (&session.project, session.project.catalog_revision()?);
            let known = session.duplicates().clone().filter(|(found_for, _)| *found_for == basis);
            let groups = match (whose.supplier, known) {
                (Some(name), _) => Arc::new(project.duplicates(Some(&project.supplier(&name)?))?),
                (None, Some((_, groups))) => groups,
                (None, None) => {
                    let groups = Arc::new(project.duplicates(None)?);
                    session.duplicates().insert((basis, groups)).1.clone()
                }
            };
            let paging = Paging::new("skip", whose.skip, GROUPS, groups.len());
            render(&Groups { paging, groups: paging.of(&groups) })
        })
        .await
}

pub(super) async fn keep_apart(
    State(shared): State<Shared>,
    Query(whose): Query<Whose>,
    Json(members): Json<Members>,
) -> Response {
    shared
        .serve(move |session| {
            session.saved(match whose.supplier {
                Some(name) => session.with_supplier(&name, |supplier| {
                    let name_now =
                        |key: &str| Some(supplier.run().rows[supplier.position(key).ok()??].full_name().into_owned());
                    members.keep_apart(session, Some(supplier), &members.ids(name_now, "")?)
                }),
                None => keep_items_apart(session, &members),
            }?)
        })
        .await
}

fn keep_items_apart(session: &Session, members: &Members) -> Result<Batch> {
    let (index, before) = (session.project.index()?, session.project.catalog_revision()?);
    let ids = members.ids(|id| Some(index.get(id)?.name.to_owned()), "id:")?;
    let batch = members.keep_apart(session, None, &ids)?;
    // The other groups still hold, so the whole catalog need not be compared again.
    if let Some((found_for, groups)) = session.duplicates().as_mut().filter(|(found_for, _)| *found_for == before) {
        let leaving = &members.all[..if members.is_about_one { 1 } else { members.all.len() }];
        let groups = Arc::make_mut(groups);
        for group in groups.iter_mut() {
            group.members.retain(|member| leaving.iter().all(|(id, _)| *id != member.id));
        }
        groups.retain(|group| group.members.len() > 1);
        found_for.1 = batch.id;
    }
    Ok(batch)
}
