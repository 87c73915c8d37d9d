//! The update before it is written: before and after, the price moves, and the holds.

use super::{
    encoded, fingerprint,
    frame::Frame,
    history::Place,
    render,
    session::{Done, Shared, changed_meanwhile},
    table::PAGE,
};
use crate::{
    project::UpdateOptions,
    store::ItemRule,
    update::{Figures, Line, Plan},
};
use askama::Template;
use axum::{
    Json,
    extract::{Query, State},
    response::Response,
};
use rust_decimal::{Decimal, prelude::ToPrimitive};
use serde::{Deserialize, Serialize};
use std::{cmp::Reverse, collections::HashMap};

/// The bounds in percent between the bars of the chart.
const BOUNDS: [i32; 7] = [-25, -10, -5, 0, 5, 10, 25];
const BAR_HEIGHT: usize = 70;
/// So many earlier updates are listed.
const EARLIER: usize = 8;

#[derive(Template)]
#[template(path = "update.html")]
struct Page {
    frame: Frame,
    /// The folder of the update that was just written.
    written: Option<(String, Vec<String>)>,
    earlier: Vec<String>,
}

#[derive(Deserialize)]
pub(super) struct Written {
    written: Option<String>,
}

pub(super) async fn page(State(shared): State<Shared>, Query(Written { written }): Query<Written>) -> Response {
    shared
        .serve(move |session| {
            let mut earlier = session.project.past_updates();
            let written =
                written.map(|folder| session.project.update_files(&folder).map(|files| (folder, files))).transpose()?;
            let written = written.map(|(folder, files)| {
                (folder, files.iter().filter_map(|file| Some(file.file_name()?.to_str()?.to_owned())).collect())
            });
            earlier.truncate(EARLIER);
            render(&Page { frame: Frame::of("update", session), written, earlier })
        })
        .await
}

#[derive(Template)]
#[template(path = "plan.html")]
struct Preview<'a> {
    plan: &'a Plan,
    asks_for_updates: bool,
    figures: Figures,
    bars: Vec<Bar>,
    /// A heading, how many lines it has, and those on this page.
    sections: [(&'static str, usize, Vec<&'a Line>); 3],
    skip: usize,
}

struct Bar {
    label: String,
    count: usize,
    held: usize,
    heights: [usize; 2],
}

fn bars(plan: &Plan) -> Vec<Bar> {
    let mut counts = [[0, 0]; BOUNDS.len() + 1];
    for line in plan.lines().iter().filter(|line| line.new.price != line.old.price) {
        let Some(percent) = line.price_move().and_then(|percent| percent.to_f64()) else { continue };
        let bar = &mut counts[BOUNDS.partition_point(|bound| f64::from(*bound) <= percent)];
        *bar = [bar[0] + 1, bar[1] + usize::from(line.written.price.is_none())];
    }
    let most = counts.iter().map(|[count, _]| *count).max().unwrap_or(0);
    let bar = |(at, [count, held]): (usize, [usize; 2])| {
        let label = match (BOUNDS.get(at.wrapping_sub(1)), BOUNDS.get(at)) {
            (Some(from), Some(to)) => format!("{from} to {to}"),
            (Some(from), None) => format!("over {from}"),
            (None, to) => format!("under {}", to.unwrap_or(&0)),
        };
        Bar { label, count, held, heights: [count, held].map(|part| (part * BAR_HEIGHT).div_ceil(most)) }
    };
    counts.into_iter().enumerate().filter(|_| most > 0).map(bar).collect()
}

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
enum Action {
    Release,
    Pin,
    LeaveAlone,
    Follow,
}

/// The items by their ids, each with a fingerprint of its line.
#[derive(Serialize, Deserialize)]
pub(super) struct Instruction {
    action: Action,
    items: Vec<(String, String)>,
}

fn line_fingerprint(plan: &Plan, line: &Line) -> String {
    fingerprint(&(plan.item(line).name, line.old.price, line.new, &line.holds, line.rule))
}

impl Preview<'_> {
    fn request(&self, action: Action, lines: &[&Line]) -> String {
        let lines = lines.iter().filter(|line| !matches!(action, Action::Release) || line.release().is_some());
        let items = lines.map(|line| (self.plan.item(line).id.to_owned(), line_fingerprint(self.plan, line))).collect();
        serde_json::json!(Instruction { action, items }).to_string()
    }

    /// The buttons of a line, each with its request.
    fn actions(&self, line: &Line) -> Vec<(&'static str, String)> {
        let actions = [
            (line.release().is_some(), "Release", Action::Release),
            (line.rule.is_none() && line.new.price.is_some(), "Pin price", Action::Pin),
            (line.rule.is_none(), "Leave alone", Action::LeaveAlone),
            (line.rule.is_some(), "Follow offers", Action::Follow),
        ];
        actions
            .into_iter()
            .filter(|(fits, ..)| *fits)
            .map(|(_, label, action)| (label, self.request(action, &[line])))
            .collect()
    }

    fn releasable(lines: &[&Line]) -> usize {
        lines.iter().filter(|line| line.release().is_some()).count()
    }

    /// Each value before and after, with whether it is held.
    fn changes(line: &Line) -> [(String, Option<String>, bool); 4] {
        fn pair<T: ToString + PartialEq>(
            old: Option<T>,
            new: Option<T>,
            is_held: bool,
        ) -> (String, Option<String>, bool) {
            let new = new.filter(|new| Some(new) != old.as_ref());
            (old.map_or("–".to_owned(), |old| old.to_string()), new.map(|new| new.to_string()), is_held)
        }
        let Line { old, new, held, margins, .. } = line;
        let percent = |margin: Option<Decimal>| margin.map(|margin| format!("{margin}%"));
        [
            pair(old.cost, new.cost, held.cost.is_some()),
            pair(old.price, new.price, held.price.is_some()),
            pair(percent(margins[0]), percent(margins[1]), false),
            pair(old.stock, new.stock, held.stock.is_some()),
        ]
    }
}

pub(super) async fn plan(State(shared): State<Shared>, Query(Place { skip }): Query<Place>) -> Response {
    shared
        .serve_long("Working out the update", move |session, _| {
            let plan = session.project.plan()?;
            let mut lines: Vec<&Line> = plan.lines().iter().collect();
            lines.sort_by_cached_key(|line| {
                Reverse((line.margin_lost(), line.sells_out(), line.price_move().map(|percent| percent.abs())))
            });
            let section = |heading, passes: fn(&Line) -> bool| {
                let all: Vec<&Line> = lines.iter().copied().filter(|line| passes(line)).collect();
                (heading, all.len(), all.into_iter().skip(skip).take(PAGE).collect())
            };
            let sections = [
                section("Held", |line| !line.holds.is_empty()),
                section("Changes", |line| line.holds.is_empty() && !line.changes.is_empty()),
                section("Pinned or left alone", |line| {
                    line.holds.is_empty() && line.changes.is_empty() && line.rule.is_some()
                }),
            ];
            let asks_for_updates = session.project.config().asks_for_updates();
            render(&Preview {
                plan: &plan,
                asks_for_updates,
                figures: plan.figures(),
                bars: bars(&plan),
                sections,
                skip,
            })
        })
        .await
}

pub(super) async fn set_rule(State(shared): State<Shared>, Json(request): Json<Instruction>) -> Response {
    shared
        .serve_long("Saving", move |session, _| {
            let (project, plan) = (&session.project, session.project.plan()?);
            let by_id: HashMap<&str, &Line> = plan.lines().iter().map(|line| (plan.item(line).id, line)).collect();
            let line = |(id, seen): &(String, String)| {
                by_id.get(id.as_str()).copied().filter(|line| line_fingerprint(&plan, line) == *seen)
            };
            let lines: Vec<&Line> =
                request.items.iter().map(line).collect::<Option<_>>().ok_or_else(|| changed_meanwhile("the update"))?;
            let ids: Vec<String> = request.items.iter().map(|(id, _)| format!("id:{id}")).collect();
            session.saved(match request.action {
                Action::Release => project.release(&plan, lines, session.reviewer()),
                Action::Pin => project.set_item_rule(&ids, ItemRule::Pin(None), session.reviewer()),
                Action::LeaveAlone => project.set_item_rule(&ids, ItemRule::LeaveAlone, session.reviewer()),
                Action::Follow => project.set_item_rule(&ids, ItemRule::Follow, session.reviewer()),
            }?)
        })
        .await
}

/// Writes the plan with this fingerprint, and no other.
pub(super) async fn write(State(shared): State<Shared>, Json(seen): Json<String>) -> Response {
    shared
        .serve_long("Writing the update", move |session, _| {
            let update = session.project.update_as_seen(&seen, &UpdateOptions::default())?;
            let folder = encoded(&update.folder.file_name().unwrap_or_default().to_string_lossy());
            Ok(Json(Done {
                message: "The update is ready to download.".to_owned(),
                undo: None,
                go_to: Some(format!("/update?written={folder}")),
            }))
        })
        .await
}
