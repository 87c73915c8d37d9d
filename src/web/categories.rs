//! A supplier's categories beside the shop's.

use super::{
    frame::Frame,
    render,
    session::{Shared, changed_meanwhile},
};
use crate::supplier::{CategoryMapping, Supplier, shop_categories};
use askama::Template;
use axum::{
    Json,
    extract::{Path, State},
    response::Response,
};
use serde::Deserialize;

#[derive(Template)]
#[template(path = "categories.html")]
struct Page<'a> {
    frame: Frame,
    categories: Vec<CategoryMapping>,
    ours: Vec<&'a str>,
}

pub(super) async fn page(State(shared): State<Shared>, Path(name): Path<String>) -> Response {
    shared
        .serve(move |session| {
            session.with_supplier(&name, |supplier| {
                let frame = Frame::of_supplier("categories", session, supplier)?;
                render(&Page { frame, categories: supplier.categories(), ours: shop_categories(supplier.index()) })
            })
        })
        .await
}

#[derive(Deserialize)]
pub(super) struct Mapping {
    theirs: String,
    ours: String,
    /// What the page showed as saved.
    saved: String,
}

pub(super) async fn map(
    State(shared): State<Shared>,
    Path(name): Path<String>,
    Json(mappings): Json<Vec<Mapping>>,
) -> Response {
    let map = move |supplier: &mut Supplier, by: &str| {
        if let Some(stale) =
            mappings.iter().find(|mapping| supplier.shop_category(&mapping.theirs).unwrap_or_default() != mapping.saved)
        {
            return Err(changed_meanwhile(&format!("the mapping of {}", stale.theirs)));
        }
        supplier
            .map_categories(&mappings.into_iter().map(|mapping| (mapping.theirs, mapping.ours)).collect::<Vec<_>>(), by)
    };
    shared
        .serve(move |session| {
            session.saved(session.with_supplier(&name, |supplier| map(supplier, session.reviewer()))?)
        })
        .await
}
