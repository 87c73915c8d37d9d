//! The review page: pages rendered on the server, and one small script that swaps parts of them.

mod actions;
mod desk;
mod guard;
mod pages;
mod queue;

use crate::error::{Error, Result};
use axum::{
    Router,
    http::{StatusCode, header},
    response::{IntoResponse, Response},
    routing::{get, post},
};
use desk::Desk;
use guard::Guard;
use std::{
    net::{Ipv4Addr, TcpListener},
    path::Path,
    sync::{Arc, Mutex, PoisonError},
};

/// The review page, bound to a port of this computer alone.
pub struct Server {
    listener: TcpListener,
    guard: Guard,
    desk: Desk,
}

impl Server {
    /// Opens the store and the index, and takes `port`, or any free one for 0. `reviewer` signs the decisions.
    pub fn bind(port: u16, store: &Path, index: &Path, reviewer: &str) -> Result<Server> {
        let desk = Desk::open(store, index, reviewer)?;
        let unavailable =
            |error| Error::refused(format!("port {port} cannot be used ({error})"), "Pass another --port, or none");
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).map_err(unavailable)?;
        let guard = Guard::new(listener.local_addr().map_err(unavailable)?.port())?;
        Ok(Server { listener, guard, desk })
    }

    /// The address to open. It holds the token without which nothing is served.
    pub fn address(&self) -> String {
        self.guard.address()
    }

    /// Serves until the process ends.
    pub fn run(self) -> Result<()> {
        let asset = |kind, content: &'static str| get(move || async move { ([(header::CONTENT_TYPE, kind)], content) });
        let routes = Router::new()
            .route("/", get(pages::suppliers))
            .route("/review/{supplier}", get(queue::page))
            .route("/review/{supplier}/row", get(queue::row))
            .route("/review/{supplier}/search", get(queue::search))
            .route("/review/{supplier}/decide", post(actions::decide))
            .route("/review/{supplier}/undo", post(actions::undo))
            .route("/approve/{supplier}", get(pages::approval).post(actions::approve))
            .route("/categories/{supplier}", get(pages::categories).post(actions::map_categories))
            .route("/duplicates", get(pages::duplicates).post(actions::keep_apart))
            .route("/export/{supplier}/{what}", get(pages::export))
            .route("/style.css", asset("text/css; charset=utf-8", include_str!("assets/style.css")))
            .route("/script.js", asset("text/javascript; charset=utf-8", include_str!("assets/script.js")))
            .route("/favicon.ico", get(StatusCode::NO_CONTENT))
            .fallback((StatusCode::NOT_FOUND, "There is no such page."))
            .layer(axum::middleware::from_fn_with_state(self.guard, guard::admit))
            .with_state(Shared(Arc::new(Mutex::new(self.desk))));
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

#[derive(Clone)]
struct Shared(Arc<Mutex<Desk>>);

impl Shared {
    /// Does one request's work, on today's catalog. A failure becomes its message, which the page shows.
    async fn at_desk<T: IntoResponse>(self, work: impl FnOnce(&mut Desk) -> Result<T> + Send + 'static) -> Response {
        let respond = move || {
            let mut desk = self.0.lock().unwrap_or_else(PoisonError::into_inner);
            match desk.follow_index().and_then(|()| work(&mut desk)) {
                Ok(response) => response.into_response(),
                Err(error @ Error::Refused { .. }) => (StatusCode::CONFLICT, format!("{error}.")).into_response(),
                Err(error) => (StatusCode::INTERNAL_SERVER_ERROR, error.to_string()).into_response(),
            }
        };
        tokio::task::spawn_blocking(respond).await.unwrap_or_else(|_| StatusCode::INTERNAL_SERVER_ERROR.into_response())
    }
}

fn render(template: &impl askama::Template) -> Result<axum::response::Html<String>> {
    template
        .render()
        .map(axum::response::Html)
        .map_err(|error| Error::refused(format!("the page cannot be drawn ({error})"), "Load it again"))
}
