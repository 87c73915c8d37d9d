//! The queue by the shop's items.

use crate::{
    error::Result,
    index::Index,
    product::title::fold,
    project::{ItemQuestion, LikelyRow},
    web::{
        candidates::{Marked, item_fingerprint},
        frame::{Frame, encoded, render},
        paging::{Paging, Place},
        session::{Session, Shared},
    },
};
use askama::Template;
use axum::{
    extract::{Query, State},
    response::Response,
};
use std::sync::Arc;

/// So many items make a page.
const ITEMS: usize = 20;

#[derive(Template)]
#[template(path = "items.html")]
struct Page {
    frame: Frame,
    text: String,
}

pub(super) async fn page(State(shared): State<Shared>, Query(Place { text, .. }): Query<Place>) -> Response {
    shared.serve(|session| render(&Page { frame: session.frame("items"), text })).await
}

#[derive(Template)]
#[template(path = "item-questions.html")]
struct Questions<'a> {
    index: &'a Index,
    paging: Paging,
    questions: &'a [&'a ItemQuestion],
}

impl Questions<'_> {
    /// The same request as the queue of the row's supplier makes.
    fn request(&self, choice: &str, question: &ItemQuestion, row: &LikelyRow) -> String {
        let id = &question.item.id;
        let seen = self.index.with_id(id).map(|item| item_fingerprint(self.index, item));
        let request = serde_json::json!({
            "choice": choice, "key": row.key, "fingerprint": row.fingerprint,
            "item": format!("id:{id}"), "itemFingerprint": seen, "pack": row.pack,
        });
        request.to_string()
    }
}

/// Gathering them loads every list, so they are kept until something changes.
fn all_questions(session: &Session) -> Result<Arc<Vec<ItemQuestion>>> {
    let (project, known) = (&session.project, session.items().clone());
    if let Some((found_for, questions)) = known
        && found_for == project.suppliers_revision()?
    {
        return Ok(questions);
    }
    let questions = Arc::new(project.item_questions()?);
    *session.items() = Some((project.suppliers_revision()?, questions.clone()));
    Ok(questions)
}

pub(super) async fn questions(State(shared): State<Shared>, Query(place): Query<Place>) -> Response {
    let show = move |session: &Session, _: &_| {
        let (all, text) = (all_questions(session)?, fold(&place.text));
        let has_text = |question: &&ItemQuestion| {
            let own =
                fold(&[&question.item.name, &question.item.sku, &question.item.category].map(String::as_str).join(" "));
            text.split_whitespace().all(|word| own.contains(word))
        };
        let found: Vec<&ItemQuestion> = all.iter().filter(has_text).collect();
        let paging = Paging::new("skip", place.skip, ITEMS, found.len());
        render(&Questions { index: &*session.project.index()?, paging, questions: paging.of(&found) })
    };
    shared.serve_long("Gathering the suppliers' rows", show).await
}
