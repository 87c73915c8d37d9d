//! Approval by a spot check: the sample one row at a time, and then what it found.

use crate::{
    error::Result,
    product::Record,
    supplier::{Extent, Sampled, SpotCheck, Supplier},
    web::{
        candidates::{Offered, item_fingerprint},
        frame::{Frame, fingerprint, render},
        replies::{Done, changed_meanwhile},
        session::{Session, Shared},
    },
};
use askama::Template;
use axum::{
    Json,
    extract::{Path, State},
    response::Response,
};
use serde::{Deserialize, Serialize};

#[derive(Template)]
#[template(path = "check.html")]
struct Page<'a> {
    frame: Frame,
    to_approve: usize,
    check: Option<SpotCheck>,
    question: Option<(&'a Record, Offered)>,
    seen: String,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) enum Step {
    Start,
    Right,
    Wrong,
    ConfirmAll,
    ConfirmSupported,
    Drop,
}

impl Page<'_> {
    fn facts(row: &Record) -> [&str; 4] {
        [&row.sku, &row.barcode, &row.brand, &row.category]
    }

    fn request(&self, step: Step) -> String {
        serde_json::json!((step, &self.seen)).to_string()
    }
}

fn next_question(check: &Option<SpotCheck>) -> Option<&Sampled> {
    check.as_ref()?.open().next()
}

/// The question on the screen, or else the result.
fn seen(supplier: &Supplier, check: &Option<SpotCheck>) -> Result<String> {
    let Some(sampled) = next_question(check) else { return Ok(fingerprint(check)) };
    let item = supplier.index().with_id(&sampled.item).map(|item| item_fingerprint(supplier.index(), item));
    Ok(fingerprint(&(supplier.row_fingerprint(supplier.find(&sampled.key)?), item)))
}

pub(super) async fn page(State(shared): State<Shared>, Path(name): Path<String>) -> Response {
    let show = |session: &Session, supplier: &mut Supplier| {
        let check = supplier.spot_check()?;
        let question = next_question(&check).and_then(|sampled| {
            let (at, item) = (supplier.find(&sampled.key).ok()?, supplier.index().with_id(&sampled.item)?);
            Some((&supplier.run().rows[at], Offered::of(supplier, at, item, None)))
        });
        let (frame, seen) = (session.supplier_frame("check", supplier)?, seen(supplier, &check)?);
        render(&Page { frame, to_approve: supplier.progress().to_approve, check, question, seen })
    };
    shared.serve_supplier(name, show).await
}

pub(super) async fn step(
    State(shared): State<Shared>,
    Path(name): Path<String>,
    Json((step, shown)): Json<(Step, String)>,
) -> Response {
    let take = move |session: &Session, supplier: &mut Supplier| {
        let (check, by) = (supplier.spot_check()?, session.reviewer());
        if seen(supplier, &check)? != shown {
            return Err(changed_meanwhile("the spot check"));
        }
        let batch = match (step, next_question(&check)) {
            (Step::Start, _) => return supplier.start_spot_check().map(|_| Done::saying("The sample is drawn.")),
            (Step::Drop, _) => return supplier.drop_spot_check().map(|()| Done::saying("The spot check is ended.")),
            (Step::Right, Some(sampled)) => Some(supplier.answer_sampled(sampled, true, by)?),
            (Step::Wrong, Some(sampled)) => Some(supplier.answer_sampled(sampled, false, by)?),
            (Step::Right | Step::Wrong, None) => None,
            (Step::ConfirmAll, _) => supplier.finish_spot_check(Extent::All, by)?,
            (Step::ConfirmSupported, _) => supplier.finish_spot_check(Extent::Supported, by)?,
        };
        batch.map_or(Ok(Done::saying("Nothing more was confirmed.")), |batch| session.saved(batch))
    };
    shared.serve_supplier(name, take).await
}
