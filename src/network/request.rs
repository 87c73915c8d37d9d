//! A request, which knows what in it is secret.

use super::Secret;
use base64::{Engine, prelude::BASE64_STANDARD};
use http::Method;
use url::Url;

pub(crate) struct Request {
    pub(super) method: Method,
    pub(super) url: Url,
    pub(super) body: Option<Vec<u8>>,
    pub(super) headers: Vec<(String, String)>,
    /// These go to the address's own host and port alone.
    pub(super) secret_headers: Vec<(String, String)>,
    /// In each form in which the server could quote them.
    pub(super) secrets: Vec<Secret>,
    pub(super) is_repeatable: bool,
}

impl Request {
    /// A user named in the address is not sent: see [`Request::basic`].
    pub fn get(url: &Url) -> Request {
        let mut url = url.clone();
        remove_user(&mut url);
        let (headers, secret_headers, secrets) = Default::default();
        Request { method: Method::GET, url, body: None, headers, secret_headers, secrets, is_repeatable: true }
    }

    /// It follows no redirect, and is sent again only if the server cannot have acted on it.
    pub fn post(url: &Url, json: &serde_json::Value) -> Request {
        let body = Some(json.to_string().into_bytes());
        Request { method: Method::POST, body, is_repeatable: false, ..Request::get(url) }
            .header("Content-Type", "application/json")
    }

    /// Says that no harm is done if the server acts on it twice, as with a query or an idempotency key.
    pub fn repeatable(self) -> Request {
        Request { is_repeatable: true, ..self }
    }

    pub fn header(mut self, name: &str, value: &str) -> Request {
        self.headers.push((name.to_owned(), value.to_owned()));
        self
    }

    pub fn secret_header(mut self, name: &str, value: &Secret) -> Request {
        self.secret_headers.push((name.to_owned(), value.expose().to_owned()));
        self.holding(value)
    }

    pub fn bearer(self, token: &Secret) -> Request {
        self.secret_header("Authorization", &Secret::new(format!("Bearer {}", token.expose()))).holding(token)
    }

    pub fn basic(self, user: &str, password: &Secret) -> Request {
        let both = Secret::new(BASE64_STANDARD.encode(format!("{user}:{}", password.expose())));
        let header = Secret::new(format!("Basic {}", both.expose()));
        self.secret_header("Authorization", &header).holding(&both).holding(password)
    }

    /// Says that the body or the address holds a secret.
    pub fn holding(mut self, secret: &Secret) -> Request {
        self.secrets.push(secret.clone());
        self
    }
}

pub(super) fn remove_user(url: &mut Url) {
    // These fail only for an address that cannot have a user.
    url.set_username("").ok();
    url.set_password(None).ok();
}
