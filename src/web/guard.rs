//! Keeps other sites and other users of this computer away from the page.

use crate::error::{Error, Result};
use axum::{
    extract::{Request, State},
    http::{HeaderValue, StatusCode, header},
    middleware::Next,
    response::{IntoResponse, Response},
};

/// Images may come from suppliers, but the page adds one only when the user asks.
const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; img-src 'self' https: http:; \
                      base-uri 'none'; form-action 'self'; frame-ancestors 'none'";

#[derive(Clone)]
pub(super) struct Guard {
    port: u16,
    token: String,
}

impl Guard {
    pub fn new(port: u16) -> Result<Guard> {
        let mut token = [0; 16];
        getrandom::fill(&mut token)
            .map_err(|error| Error::refused(format!("the system gave no random token ({error})"), "Try again"))?;
        Ok(Guard { port, token: hex::encode(token) })
    }

    pub fn address(&self) -> String {
        format!("http://127.0.0.1:{}/?token={}", self.port, self.token)
    }

    fn is_token(&self, text: &str) -> bool {
        // Hashes compare in constant time.
        blake3::hash(text.as_bytes()) == blake3::hash(self.token.as_bytes())
    }

    fn is_own_host(&self, host: &str) -> bool {
        let (name, port) = host.split_once(':').unwrap_or((host, "80"));
        matches!(name, "127.0.0.1" | "localhost") && port.parse() == Ok(self.port)
    }

    /// Cookies do not tell ports apart, so the name does.
    fn cookie_prefix(&self) -> String {
        format!("skumatch-{}=", self.port)
    }

    fn refusal(&self, request: &Request) -> Option<&'static str> {
        let text = |name| request.headers().get(name).map(|value: &HeaderValue| value.to_str().unwrap_or_default());
        let is_own_origin = |origin: &str| origin.strip_prefix("http://").is_some_and(|host| self.is_own_host(host));
        if !text(header::HOST).is_some_and(|host| self.is_own_host(host))
            || !text(header::ORIGIN).is_none_or(is_own_origin)
        {
            return Some("This page answers only to its own address.");
        }
        let prefix = self.cookie_prefix();
        let in_address =
            request.uri().query().unwrap_or_default().split('&').filter_map(|pair| pair.strip_prefix("token="));
        let in_cookie =
            text(header::COOKIE).unwrap_or_default().split("; ").filter_map(|pair| pair.strip_prefix(&prefix));
        (!in_address.chain(in_cookie).any(|token| self.is_token(token)))
            .then_some("Open the whole address that `skumatch review` printed, with its token.")
    }
}

pub(super) async fn admit(State(guard): State<Guard>, request: Request, next: Next) -> Response {
    let mut response = match guard.refusal(&request) {
        Some(refusal) => (StatusCode::FORBIDDEN, refusal).into_response(),
        None => (
            [(
                header::SET_COOKIE,
                format!("{}{}; Path=/; HttpOnly; SameSite=Strict", guard.cookie_prefix(), guard.token),
            )],
            next.run(request).await,
        )
            .into_response(),
    };
    let headers = [
        (header::CONTENT_SECURITY_POLICY, POLICY),
        (header::REFERRER_POLICY, "same-origin"),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::CACHE_CONTROL, "no-store"),
    ];
    response.headers_mut().extend(headers.map(|(name, value)| (name, HeaderValue::from_static(value))));
    response
}
