//! A supplier's categories beside the shop's.

use crate::{
    supplier::{CategoryMapping, Supplier, shop_categories},
    web::{
        frame::{Frame, render},
        replies::changed_meanwhile,
        session::{Session, Shared},
    },
};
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
    let show = |session: &Session, supplier: &mut Supplier| {
        let frame = session.supplier_frame("categories", supplier)?;
        render(&Page { frame, categories: supplier.categories(), ours: shop_categories(supplier.index()) })
    };
    shared.serve_supplier(name, show).await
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
    let map = move |session: &Session, supplier: &mut Supplier| {
        let is_stale =
            |mapping: &&Mapping| supplier.shop_category(&mapping.theirs).unwrap_or_default() != mapping.saved;
        if let Some(stale) = mappings.iter().find(is_stale) {
            return Err(changed_meanwhile(&format!("the mapping of {}", stale.theirs)));
        }
        let pairs: Vec<_> = mappings.into_iter().map(|mapping| (mapping.theirs, mapping.ours)).collect();
        session.saved(supplier.map_categories(&pairs, session.reviewer())?)
    };
    shared.serve_supplier(name, map).await
}
