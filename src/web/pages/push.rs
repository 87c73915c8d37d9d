//! Writing to a connected shop: the push, its rollback and drafts, with each item's result.

use super::drafts::Chosen;
use crate::{
    error::Result,
    project::PushedDrafts,
    shop::Creation,
    update::{ItemChange, Outcome, Pushed, Rollback},
    web::{
        failure::sentence,
        frame::{Frame, fingerprint, local_time, render},
        job::Job,
        paging::{PAGE, Paging},
        replies::{Done, Report, ReportLine, changed_meanwhile},
        session::{Session, Shared},
    },
};
use askama::Template;
use axum::{
    Json,
    extract::{Path, Query, State},
    response::Response,
};
use serde::Deserialize;
use std::sync::Arc;

impl Report {
    fn of(what: &str, pushed: &Pushed) -> Report {
        let line = |(ItemChange { label, change, .. }, outcome): &(ItemChange, Outcome)| ReportLine {
            item: label.clone(),
            change: change.to_string(),
            outcome: outcome.to_string(),
            is_done: *outcome == Outcome::Done,
        };
        Report::new(what, pushed.results.iter().map(line).collect(), pushed.failure.as_ref().map(sentence))
    }

    fn of_drafts(pushed: &PushedDrafts) -> Report {
        let line = |(title, creation): &(String, Creation)| ReportLine {
            item: title.clone(),
            change: "a new draft".to_owned(),
            outcome: creation.to_string(),
            is_done: !matches!(creation, Creation::Refused(_)),
        };
        Report::new("The drafts", pushed.results.iter().map(line).collect(), pushed.failure.as_ref().map(sentence))
    }

    /// What went wrong comes first.
    fn new(what: &str, mut lines: Vec<ReportLine>, failure: Option<String>) -> Report {
        lines.sort_by_key(|line| line.is_done);
        let done = lines.iter().filter(|line| line.is_done).count();
        Report { heading: format!("{what}: the shop took {done} of {}", lines.len()), lines, failure }
    }

    fn show_next(self, session: &Session) -> Json<Done> {
        let message = format!("{}.", self.heading);
        *session.report() = Arc::new(self);
        Json(Done { message, undo: None, go_to: Some("/push".to_owned()) })
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Place {
    /// The number of an earlier push, in place of what this page wrote last.
    push: Option<i64>,
    skip: usize,
}

#[derive(Template)]
#[template(path = "report.html")]
struct Results<'a> {
    frame: Frame,
    report: &'a Report,
    paging: Paging,
}

pub(super) async fn results(State(shared): State<Shared>, Query(place): Query<Place>) -> Response {
    let show = move |session: &Session| {
        let report = match place.push {
            Some(push) => Arc::new(Report::of("The push", &session.project.push_results(push)?)),
            None => session.report().clone(),
        };
        let paging = Paging::new("skip", place.skip, PAGE, report.lines.len());
        render(&Results { frame: session.frame("update"), report: &report, paging })
    };
    shared.serve(show).await
}

/// Pushes the plan with this fingerprint, and no other.
pub(super) async fn push(State(shared): State<Shared>, Json(seen): Json<String>) -> Response {
    let push = move |session: &Session, job: &Job| {
        let week = session.project.push(|plan| plan.require_as_seen(&seen), &|now| job.follow(now));
        session.forget_reading();
        Ok(Report::of("The push", &week?.pushed.unwrap_or_default()).show_next(session))
    };
    shared.serve_long("Reading the shop", push).await
}

pub(super) async fn read_again(State(shared): State<Shared>) -> Response {
    let read = |session: &Session, job: &Job| {
        session.forget_reading();
        session.last_reading(job).map(|_| Done::saying("The shop is read."))
    };
    shared.serve_long("Reading the shop", read).await
}

#[derive(Template)]
#[template(path = "rollback.html")]
struct RollbackPage {
    frame: Frame,
}

pub(super) async fn rollback_page(State(shared): State<Shared>) -> Response {
    shared.serve(|session| render(&RollbackPage { frame: session.frame("update") })).await
}

#[derive(Template)]
#[template(path = "rollback-plan.html")]
struct RollbackPlan {
    rollback: Rollback,
    paging: Paging,
}

pub(super) async fn rollback_plan(State(shared): State<Shared>, Query(place): Query<Place>) -> Response {
    let show = move |session: &Session, job: &Job| {
        let rollback = session.project.plan_rollback(&|now| job.follow(now))?;
        let paging = Paging::new("skip", place.skip, PAGE, rollback.changes.len());
        render(&RollbackPlan { rollback, paging })
    };
    shared.serve_long("Reading the shop", show).await
}

pub(super) async fn rollback(State(shared): State<Shared>, Json(seen): Json<String>) -> Response {
    let take_back = move |session: &Session, job: &Job| {
        let pushed = session.project.rollback(|now| now.require_as_seen(&seen), &|now| job.follow(now));
        session.forget_reading();
        Ok(Report::of("The rollback", &pushed?).show_next(session))
    };
    shared.serve_long("Reading the shop", take_back).await
}

/// Creates the drafts with this fingerprint, and no others.
pub(super) async fn drafts(
    State(shared): State<Shared>,
    Path(supplier): Path<String>,
    Query(chosen): Query<Chosen>,
    Json(seen): Json<String>,
) -> Response {
    let create = move |session: &Session, job: &Job| -> Result<_> {
        let drafts = session.project.drafts_to_push(chosen.of(&supplier))?;
        if fingerprint(&drafts) != seen {
            return Err(changed_meanwhile("the list of new products"));
        }
        let pushed = session.project.push_drafts(&drafts, &|now| job.follow(now));
        session.forget_reading();
        Ok(Report::of_drafts(&pushed?).show_next(session))
    };
    shared.serve_long("Reading the shop", create).await
}
