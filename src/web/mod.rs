//! The page: HTML rendered on the server, and a few small scripts that send decisions and swap parts of it.

mod candidates;
mod failure;
mod filter;
mod form;
mod frame;
mod guard;
mod job;
mod pages;
mod paging;
mod replies;
mod session;

use crate::{
    error::{Error, Result},
    project::Project,
};
use axum::{
    extract::{DefaultBodyLimit, Path},
    http::{StatusCode, header},
    middleware::{from_fn, from_fn_with_state},
    response::{IntoResponse, Response},
    routing::get,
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
        let routes = pages::routes()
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
