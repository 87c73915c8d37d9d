//! The groups of duplicates in the catalog or in a list.

use super::{
    fingerprint,
    frame::Frame,
    render,
    session::{Session, Shared, changed_meanwhile},
    table::PAGE,
};
use crate::{error::Result, product::Record, project::DuplicateGroup, store::Batch};
use askama::Template;
use axum::{
    Json,
    extract::{Query, State},
    response::Response,
};
use serde::{Deserialize, Serialize};
use std::sync::Arc;

#[derive(Template)]
#[template(path = "duplicates.html")]
struct Page {
    frame: Frame,
}

#[derive(Template)]
#[template(path = "groups.html")]
struct Groups<'a> {
    total: usize,
    groups: &'a [DuplicateGroup],
}

/// Whose duplicates: a supplier's, or else the catalog's.
#[derive(Deserialize)]
pub(super) struct Whose {
    supplier: Option<String>,
}

/// The members of a group, each by its id and with a fingerprint of its name.
#[derive(Serialize, Deserialize)]
pub(super) struct Members(Vec<(String, String)>);

impl Members {
    fn json(members: &[Record]) -> String {
        let members = members.iter().map(|member| (member.id.clone(), fingerprint(&member.name)));
        serde_json::to_string(&Members(members.collect())).unwrap_or_default()
    }

    fn ids(&self, name_now: impl Fn(&str) -> Option<String>, prefix: &str) -> Result<Vec<String>> {
        let id = |(id, seen): &(String, String)| {
            name_now(id).filter(|name| fingerprint(name) == *seen).map(|_| format!("{prefix}{id}"))
        };
        self.0.iter().map(id).collect::<Option<_>>().ok_or_else(|| changed_meanwhile("this group"))
    }
}

pub(super) async fn page(State(shared): State<Shared>, Query(whose): Query<Whose>) -> Response {
    shared
        .serve(move |session| {
            let frame = match whose.supplier {
                Some(name) => {
                    session.with_supplier(&name, |supplier| Frame::of_supplier("duplicates", session, supplier))?
                }
                None => Frame::of("duplicates", session),
            };
            render(&Page { frame })
        })
        .await
}

/// What the catalog's duplicates hold for.
fn basis(session: &Session) -> Result<(String, i64)> {
    let revision = session.project.store_if_there()?.map(|store| store.catalog_revision()).transpose()?;
    Ok((session.project.index()?.build_id().to_owned(), revision.unwrap_or(0)))
}

pub(super) async fn groups(State(shared): State<Shared>, Query(whose): Query<Whose>) -> Response {
    shared
        .serve_long("Comparing", move |session, _| {
            let (project, basis) = (&session.project, basis(session)?);
            let known = session.duplicates().clone().filter(|(found_for, _)| *found_for == basis);
            let groups = match (whose.supplier, known) {
                (Some(name), _) => Arc::new(project.duplicates(Some(&project.supplier(&name)?))?),
                (None, Some((_, groups))) => groups,
                (None, None) => {
                    let groups = Arc::new(project.duplicates(None)?);
                    session.duplicates().insert((basis, groups)).1.clone()
                }
            };
            render(&Groups { total: groups.len(), groups: &groups[..groups.len().min(PAGE)] })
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
                    session.project.keep_apart(Some(supplier), &members.ids(name_now, "")?, session.reviewer())
                }),
                None => keep_items_apart(session, &members),
            }?)
        })
        .await
}

fn keep_items_apart(session: &Session, members: &Members) -> Result<Batch> {
    let (index, before) = (session.project.index()?, basis(session)?);
    let ids = members.ids(|id| Some(index.get(id)?.name.to_owned()), "id:")?;
    let batch = session.project.keep_apart(None, &ids, session.reviewer())?;
    // The other groups still hold, so the whole catalog need not be compared again.
    if let Some((found_for, groups)) = session.duplicates().as_mut().filter(|(found_for, _)| *found_for == before) {
        Arc::make_mut(groups)
            .retain(|group| !group.members.iter().map(|member| &member.id).eq(members.0.iter().map(|(id, _)| id)));
        found_for.1 = batch.id;
    }
    Ok(batch)
}
