//! A connected shop on loopback.

use super::{
    model::{Item, items},
    shopify, woocommerce,
};
use crate::server::{Reply, Request, Server};
use serde_json::Value;
use skumatch::shop::Platform;
use std::sync::{Arc, Mutex, MutexGuard};

pub const KEY: &str = "key_of_the_mock";
pub const SECRET: &str = "secret_of_the_mock";

pub struct State {
    pub platform: Platform,
    pub items: Vec<Item>,
    /// The places of the items that take no write.
    pub refused: Vec<usize>,
    /// The input of each product and variation that was created.
    pub created: Vec<Value>,
    /// The nonces that are spent, or the idempotency keys with their replies.
    pub seen: Vec<(String, Value)>,
    pub url: String,
}

pub struct Mock {
    pub server: Server,
    state: Arc<Mutex<State>>,
}

pub fn json(status: u16, value: &Value) -> Reply {
    Reply::new(status, value.to_string()).with("Content-Type", "application/json")
}

pub fn is_write(request: &Request) -> bool {
    ["mutation Products", "mutation Stock", "mutation Create"].iter().any(|start| request.body.contains(start))
        || (request.path.starts_with("/wp-json") && !request.body.is_empty())
}

impl State {
    pub fn answer(&mut self, request: &Request) -> Reply {
        match self.platform {
            Platform::Shopify => shopify::answer(self, request),
            Platform::WooCommerce => woocommerce::answer(self, request),
        }
    }
}

impl Mock {
    pub fn new(platform: Platform) -> Mock {
        let server = Server::always(Reply::new(500, ""));
        let (refused, created, seen) = Default::default();
        let state = State { platform, items: items(), refused, created, seen, url: server.url.clone() };
        let mock = Mock { server, state: Arc::new(Mutex::new(state)) };
        mock.mend();
        mock
    }

    pub fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap()
    }

    pub fn answer_with(&self, mut fault: impl FnMut(&Request, &mut State) -> Reply + Send + 'static) {
        let state = self.state.clone();
        self.server.respond(move |request| fault(request, &mut state.lock().unwrap()));
    }

    pub fn mend(&self) {
        self.answer_with(|request, state| state.answer(request));
    }

    /// The writes among the requests since the last call.
    pub fn writes(&self) -> usize {
        self.server.requests().iter().filter(|request| is_write(request)).count()
    }

    /// The lines under `[shop]`.
    pub fn settings(&self) -> String {
        format!("platform = '{}'\nurl = '{}'\n", self.state().platform, self.server.url)
    }
}
