//! The page: HTML rendered on the server, and a few small scripts that send decisions and swap parts of it.
//!
//! One file a page. Each handler is a thin caller of a [`Project`] operation, through the `session`.

mod candidates;
mod categories;
mod check;
mod connections;
mod downloads;
mod drafts;
mod duplicates;
mod failure;
mod files;
mod filter;
mod form;
mod frame;
mod guard;
mod history;
mod items;
mod paging;
mod plan;
mod preview;
mod push;
mod queue;
mod session;
mod settings;
mod supplier;
mod table;
mod update;
mod week;

use crate::{
    error::{Error, Result},
    project::Project,
};
use axum::{
    Router,
    extract::{DefaultBodyLimit, Path},
    http::{StatusCode, header},
    middleware::{from_fn, from_fn_with_state},
    response::{IntoResponse, Response},
    routing::{get, post},
};
use guard::Guard;
use session::Shared;
use std::net::{Ipv4Addr, TcpListener};

/// Room for the keys of the longest list that a person could tick.
const LARGEST_REQUEST: usize = 64 << 20;

/// The page, bound to a port of this computer alone.
pub struct Server {
    listener: TcpListener,
    guard: Guard,
    shared: Shared,
}

impl Server {
    /// Takes `port`, or any free one for 0. `reviewer` signs the decisions. The project may still be empty.
    pub fn bind(project: Project, port: u16, reviewer: &str) -> Result<Server> {
        project.store_if_there()?;
        let unavailable =
            |error| Error::refused(format!("port {port} cannot be used ({error})"), "Choose another, or none");
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).map_err(unavailable)?;
        let guard = Guard::new(listener.local_addr().map_err(unavailable)?.port())?;
        Ok(Server { listener, guard, shared: Shared::new(project, reviewer)? })
    }

    /// The address to open. It holds the token without which nothing is served.
    pub fn address(&self) -> String {
        self.guard.address()
    }

    /// Serves until the process ends.
    pub fn run(self) -> Result<()> {
        let routes = Router::new()
            .route("/", get(week::page))
            .route("/week/update", get(week::update_tasks))
            .route("/files", get(files::page).post(files::upload))
            .route("/files/preview", get(preview::page).post(preview::take))
            .route("/review/{supplier}", get(queue::page))
            .route("/review/{supplier}/row", get(queue::row).post(queue::row))
            .route("/review/{supplier}/search", get(queue::search))
            .route("/review/{supplier}/decide", post(queue::decide))
            .route("/approve/{supplier}", get(table::page).post(table::decide))
            .route("/check/{supplier}", get(check::page).post(check::step))
            .route("/supplier/{supplier}", get(supplier::page).post(supplier::change))
            .route("/items", get(items::page))
            .route("/items/questions", get(items::questions))
            .route("/categories/{supplier}", get(categories::page).post(categories::map))
            .route("/duplicates", get(duplicates::page).post(duplicates::keep_apart))
            .route("/duplicates/groups", get(duplicates::groups))
            .route("/settings", get(settings::page).post(settings::save))
            .route("/settings/faults", post(settings::faults))
            .route("/settings/fits", post(settings::fits))
            .route("/settings/example", post(settings::example))
            .route("/connections", get(connections::page).post(connections::save))
            .route("/connections/faults", post(connections::faults))
            .route("/connections/test", post(connections::test))
            .route("/fetch", post(connections::fetch))
            .route("/update", get(update::page).post(update::write))
            .route("/update/plan", get(plan::part))
            .route("/update/written", get(update::written))
            .route("/update/read", post(push::read_again))
            .route("/push", get(push::results).post(push::push))
            .route("/rollback", get(push::rollback_page).post(push::rollback))
            .route("/rollback/plan", get(push::rollback_plan))
            .route("/update/past", get(update::past))
            .route("/update/imported", post(update::imported))
            .route("/drafts/{supplier}", get(drafts::page).post(push::drafts))
            .route("/drafts/{supplier}/download", get(drafts::download))
            .route("/update/items", post(plan::set_rule))
            .route("/updates/{folder}/{file}", get(downloads::update))
            .route("/export/{supplier}/{file}", get(downloads::export))
            .route("/history", get(history::page))
            .route("/history/{batch}", get(history::batch))
            .route("/undo", post(history::undo))
            .route("/progress", get(session::progress))
            .route("/assets/{name}", get(asset))
            .route("/favicon.ico", get(StatusCode::NO_CONTENT))
            .layer(DefaultBodyLimit::max(LARGEST_REQUEST))
            .layer(from_fn_with_state(self.shared.clone(), session::refuse_other_project))
            .layer(from_fn(failure::explain))
            .layer(from_fn_with_state(self.guard, guard::admit))
            .with_state(self.shared);
        let serve = || {
            self.listener.set_nonblocking(true)?;
            let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
            runtime.block_on(async { axum::serve(tokio::net::TcpListener::from_std(self.listener)?, routes).await })
        };
        serve().map_err(|error: std::io::Error| {
            Error::refused(format!("the page cannot be served ({error})"), "Start it again")
        })
    }
}

async fn asset(Path(name): Path<String>) -> Response {
    macro_rules! embedded {
        ($($name:literal),*) => { [$(($name, include_str!(concat!("assets/", $name)))),*] };
    }
    let assets = embedded!(
        "style.css",
        "server.js",
        "actions.js",
        "undo.js",
        "page.js",
        "review.js",
        "approve.js",
        "categories.js",
        "files.js",
        "settings.js"
    );
    let kind = if name.ends_with(".css") { "text/css; charset=utf-8" } else { "text/javascript; charset=utf-8" };
    match assets.into_iter().find(|(known, _)| *known == name) {
        Some((_, content)) => ([(header::CONTENT_TYPE, kind)], content).into_response(),
        None => StatusCode::NOT_FOUND.into_response(),
    }
}
