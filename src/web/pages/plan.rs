//! The update before it is written: before and after, the price moves, the holds, and any item's rule.

use crate::{
    error::{Error, Result},
    index::Index,
    product::Record,
    store::{Batch, ItemRule},
    update::{Figures, Line, Plan},
    web::{
        candidates::item_fingerprint,
        form::{Kind, number},
        frame::{fingerprint, local_time, render},
        job::Job,
        paging::Paging,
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
use rust_decimal::{Decimal, prelude::ToPrimitive};
use serde::{Deserialize, Serialize};
use std::{cmp::Reverse, sync::Arc};

/// The bounds in percent between the bars of the chart.
const BOUNDS: [i32; 7] = [-25, -10, -5, 0, 5, 10, 25];
const BAR_HEIGHT: usize = 70;
/// So many lines of each section make a page, and a search finds no more.
const LINES: usize = 100;
const FOUND: usize = 20;

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Place {
    text: String,
    held: usize,
    changes: usize,
    rules: usize,
}

#[derive(Template)]
#[template(path = "plan.html")]
struct Preview<'a> {
    plan: &'a Plan,
    index: Arc<Index>,
    asks_for_updates: bool,
    is_connected: bool,
    figures: Figures,
    bars: Vec<Bar>,
    sections: Vec<Section<'a>>,
    /// Where a person is searching, the items that were found and have no line.
    without_offer: Option<Vec<(Record, Option<ItemRule>)>>,
}

struct Section<'a> {
    heading: &'static str,
    paging: Paging,
    lines: Vec<&'a Line>,
}

struct Bar {
    label: String,
    count: usize,
    held: usize,
    heights: [usize; 2],
}

fn bars(plan: &Plan) -> Vec<Bar> {
    let mut counts = [[0, 0]; BOUNDS.len() + 1];
    for line in plan.lines().iter().filter(|line| line.written.price.or(line.held.price).is_some()) {
        let Some(percent) = line.price_move().and_then(|percent| percent.to_f64()) else { continue };
        let bar = &mut counts[BOUNDS.partition_point(|bound| f64::from(*bound) <= percent)];
        *bar = [bar[0] + 1, bar[1] + usize::from(line.held.price.is_some())];
    }
    let most @ 1.. = counts.iter().map(|[count, _]| *count).max().unwrap_or(0) else { return Vec::new() };
    let bar = |(at, [count, held]): (usize, [usize; 2])| {
        let label = match (BOUNDS.get(at.wrapping_sub(1)), BOUNDS.get(at)) {
            (Some(from), Some(to)) => format!("{from} to {to}"),
            (Some(from), None) => format!("over {from}"),
            (None, to) => format!("under {}", to.unwrap_or(&0)),
        };
        Bar { label, count, held, heights: [count, held].map(|part| (part * BAR_HEIGHT).div_ceil(most)) }
    };
    counts.into_iter().enumerate().map(bar).collect()
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
enum Action {
    Release,
    Pin,
    PriceOnly,
    LeaveAlone,
    Follow,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Instruction {
    action: Action,
    /// By their ids, each with a fingerprint: of its line for a release, and else of the item.
    items: Vec<(String, String)>,
    /// For a pin. Without it the price stays what it is.
    #[serde(default)]
    price: String,
}

fn line_fingerprint(plan: &Plan, line: &Line) -> String {
    fingerprint(&(plan.item(line).name, line.old.price, line.new, &line.holds, line.rule))
}

/// A value before and after, with whether the latter is held.
type Move = (String, Option<String>, bool);

impl Preview<'_> {
    fn release(&self, lines: &[&Line]) -> String {
        let lines = lines.iter().filter(|line| line.release().is_some());
        let items = lines.map(|line| (self.plan.item(line).id.to_owned(), line_fingerprint(self.plan, line))).collect();
        serde_json::json!(Instruction { action: Action::Release, items, price: String::new() }).to_string()
    }

    fn releasable(lines: &[&Line]) -> usize {
        lines.iter().filter(|line| line.release().is_some()).count()
    }

    fn request(&self, action: Action, id: &str) -> String {
        let items = self.index.with_id(id).map(|item| (id.to_owned(), item_fingerprint(&self.index, item)));
        serde_json::json!(Instruction { action, items: Vec::from_iter(items), price: String::new() }).to_string()
    }

    fn moves(line: &Line) -> [Move; 4] {
        fn of<T: ToString + PartialEq>(old: Option<T>, written: Option<T>, held: Option<T>) -> Move {
            let is_held = held.is_some();
            let new = written.or(held).filter(|new| Some(new) != old.as_ref());
            (old.map_or("–".to_owned(), |old| old.to_string()), new.map(|new| new.to_string()), is_held)
        }
        let Line { old, new, written, held, margins, .. } = line;
        let percent = |margin: Option<Decimal>| margin.map(|margin| format!("{margin}%"));
        [
            of(old.cost, if held.cost.is_some() { None } else { new.cost }, held.cost),
            of(old.price, written.price, held.price),
            of(percent(margins[0]), percent(margins[1]), None),
            of(old.stock, written.stock, held.stock),
        ]
    }
}

fn sections<'a>(plan: &'a Plan, place: &Place) -> Vec<Section<'a>> {
    let mut lines: Vec<&Line> = plan.lines().iter().collect();
    lines.sort_by_cached_key(|line| {
        Reverse((line.margin_lost(), line.sells_out(), line.price_move().map(|percent| percent.abs())))
    });
    let section = |heading, (name, skip), passes: fn(&Line) -> bool| {
        let all: Vec<&Line> = lines.iter().copied().filter(|line| passes(line)).collect();
        let paging = Paging::new(name, skip, LINES, all.len());
        Section { heading, paging, lines: paging.of(&all).to_vec() }
    };
    vec![
        section("Held", ("held", place.held), |line| !line.holds.is_empty()),
        section("Changes", ("changes", place.changes), |line| line.holds.is_empty() && !line.changes.is_empty()),
        section("Pinned or left alone", ("rules", place.rules), |line| {
            line.holds.is_empty() && line.changes.is_empty() && line.rule.is_some()
        }),
    ]
}

pub(super) async fn part(State(shared): State<Shared>, Query(place): Query<Place>) -> Response {
    let show = move |session: &Session, job: &Job| {
        let (project, plan) = (&session.project, session.plan(job)?);
        let mut page = Preview {
            plan: &plan,
            index: project.index()?,
            asks_for_updates: project.config().asks_for_updates(),
            is_connected: session.is_connected(),
            figures: plan.figures(),
            bars: bars(&plan),
            sections: sections(&plan, &place),
            without_offer: None,
        };
        if !place.text.trim().is_empty() {
            let (mut lines, mut others) = (Vec::new(), Vec::new());
            for id in project.find_items(&place.text, FOUND)? {
                match plan.line(&format!("id:{id}")) {
                    Ok(line) => lines.push(line),
                    Err(_) => others.push(id),
                }
            }
            page.sections =
                vec![Section { heading: "Found", paging: Paging::new("found", 0, FOUND, lines.len()), lines }];
            page.without_offer = Some(project.items_with_rules(&others)?);
        }
        render(&page)
    };
    shared.serve_long("Working out the update", show).await
}

impl Instruction {
    fn release(&self, session: &Session, job: &Job) -> Result<Batch> {
        let plan = session.plan(job)?;
        let line = |(id, seen): &(String, String)| {
            plan.line(&format!("id:{id}")).ok().filter(|line| line_fingerprint(&plan, line) == *seen)
        };
        let lines: Option<Vec<&Line>> = self.items.iter().map(line).collect();
        session.project.release(&plan, lines.ok_or_else(|| changed_meanwhile("the update"))?, session.reviewer())
    }

    fn set(&self, session: &Session, rule: ItemRule) -> Result<Batch> {
        let index = session.project.index()?;
        let as_seen = |(id, seen): &(String, String)| {
            (item_fingerprint(&index, index.with_id(id)?) == *seen).then(|| format!("id:{id}"))
        };
        let ids: Option<Vec<String>> = self.items.iter().map(as_seen).collect();
        session.project.set_item_rule(&ids.ok_or_else(|| changed_meanwhile("this item"))?, rule, session.reviewer())
    }

    fn price(&self) -> Result<Option<Decimal>> {
        match self.price.trim() {
            "" => Ok(None),
            typed => number(typed, Kind::Number).map(Some).map_err(|fault| Error::refused("nothing was pinned", fault)),
        }
    }
}

pub(super) async fn set_rule(State(shared): State<Shared>, Json(request): Json<Instruction>) -> Response {
    let set = move |session: &Session, job: &Job| {
        session.saved(match request.action {
            Action::Release => request.release(session, job),
            Action::Pin => request.set(session, ItemRule::Pin(request.price()?)),
            Action::PriceOnly => request.set(session, ItemRule::PriceOnly),
            Action::LeaveAlone => request.set(session, ItemRule::LeaveAlone),
            Action::Follow => request.set(session, ItemRule::Follow),
        }?)
    };
    shared.serve_long("Saving", set).await
}
