//! The HTTP client: redirects, further attempts, and where a secret may go.

use super::{
    Cause, Failure, Limits, Request, Secret, host_and_port, is_private, is_this_computer, request::remove_user,
    transport::Transport,
};
use http::{HeaderMap, Method, StatusCode};
use jiff::Timestamp;
use std::{borrow::Borrow, time::Duration};
use url::Url;

const REDIRECTS: usize = 10;
/// It doubles with each attempt.
const FIRST_WAIT: Duration = Duration::from_millis(500);
/// A server that asks for more patience is not asked again.
const LONGEST_WAIT: Duration = Duration::from_secs(120);

/// Keeps its connections, and may be shared between threads.
#[derive(Clone)]
pub(crate) struct Client {
    transport: Transport,
    limits: Limits,
}

/// A whole reply, of any status.
pub(crate) struct Reply {
    pub status: u16,
    pub body: Vec<u8>,
    /// Where it came from, after redirects.
    pub url: Url,
    headers: HeaderMap,
    secrets: Vec<Secret>,
}

impl Client {
    pub fn new(limits: Limits) -> Client {
        Client { transport: Transport::new(limits), limits }
    }

    /// Tries again, after the wait that the server asks for, while that may help and can do no harm.
    pub fn send(&self, request: &Request) -> Result<Reply, Failure> {
        self.send_each(|| request)
    }

    /// The same, with a request that is made anew for each attempt.
    pub fn send_each<R: Borrow<Request>>(&self, make: impl Fn() -> R) -> Result<Reply, Failure> {
        for attempt in 1..self.limits.attempts {
            let request = make();
            let outcome = self.follow(request.borrow());
            let asked = outcome.as_ref().ok().and_then(Reply::retry_after);
            if !is_worth_repeating(request.borrow(), &outcome) || asked > Some(LONGEST_WAIT) {
                return outcome;
            }
            std::thread::sleep(asked.unwrap_or((FIRST_WAIT * 2u32.saturating_pow(attempt - 1)).min(LONGEST_WAIT)));
        }
        self.follow(make().borrow())
    }

    fn follow(&self, request: &Request) -> Result<Reply, Failure> {
        if !request.secrets.is_empty() && !is_private(&request.url) {
            return Err(Failure::new(&request.url, Cause::NotEncrypted));
        }
        let mut url = request.url.clone();
        for _ in 0..=REDIRECTS {
            let reply = self.exchange(request, &url).map_err(|cause| Failure::new(&url, cause))?;
            let is_followed = request.method == Method::GET && matches!(reply.status, 301..=303 | 307 | 308);
            match reply.header("Location") {
                Some(location) if is_followed => {
                    url = redirected(&url, location).map_err(|cause| Failure::new(&url, cause))?;
                }
                _ => return Ok(reply),
            }
        }
        Err(Failure::new(&request.url, Cause::BadRedirect("without end")))
    }

    fn exchange(&self, request: &Request, url: &Url) -> Result<Reply, Cause> {
        let secret_headers = if url.origin() == request.url.origin() { &request.secret_headers[..] } else { &[] };
        let mut head = http::Request::builder().method(&request.method).uri(url.as_str());
        for (name, value) in request.headers.iter().chain(secret_headers) {
            head = head.header(name, value);
        }
        let head = head.body(()).map_err(|_| Cause::Unsendable)?;
        // Through a proxy, plain HTTP to this computer would leave it.
        let (head, body) = self.transport.exchange(head, request.body.as_deref(), is_this_computer(url))?.into_parts();
        let (status, secrets) = (head.status.as_u16(), request.secrets.clone());
        Ok(Reply { status, body, url: url.clone(), headers: head.headers, secrets })
    }
}

fn redirected(from: &Url, location: &str) -> Result<Url, Cause> {
    let mut to = from.join(location).map_err(|_| Cause::BadRedirect("to something that is no address"))?;
    remove_user(&mut to);
    if !matches!(to.scheme(), "http" | "https") {
        Err(Cause::BadRedirect("to something that is no web address"))
    } else if is_private(from) && !is_private(&to) {
        Err(Cause::BadRedirect("to an address without encryption"))
    } else if is_this_computer(&to) && !is_this_computer(from) {
        Err(Cause::BadRedirect("to this computer"))
    } else {
        Ok(to)
    }
}

fn is_worth_repeating(request: &Request, outcome: &Result<Reply, Failure>) -> bool {
    match outcome.as_ref().map(|reply| reply.status).map_err(|failure| &failure.cause) {
        Ok(429) | Err(Cause::Unreachable(_)) => true,
        Ok(408 | 500 | 502..=504) | Err(Cause::TimedOut | Cause::BrokenOff(_)) => request.is_repeatable,
        _ => false,
    }
}

impl Reply {
    pub fn is_success(&self) -> bool {
        (200..300).contains(&self.status)
    }

    pub fn header(&self, name: &str) -> Option<&str> {
        std::str::from_utf8(self.headers.get(name)?.as_bytes()).ok()
    }

    pub fn date(&self, header: &str) -> Option<Timestamp> {
        jiff::fmt::rfc2822::DateTimeParser::new().relaxed_weekday(true).parse_timestamp(self.header(header)?).ok()
    }

    /// Some servers give seconds with a fraction.
    fn retry_after(&self) -> Option<Duration> {
        match self.header("Retry-After")?.trim().parse() {
            Ok(seconds) => Duration::try_from_secs_f64(seconds).ok(),
            Err(_) => Some(self.date("Retry-After")?.duration_since(Timestamp::now()).try_into().unwrap_or_default()),
        }
    }

    /// Such as "acme.example answers 404 Not Found".
    pub fn describe(&self) -> String {
        let reason = StatusCode::from_u16(self.status).ok().and_then(|status| status.canonical_reason());
        format!("{} answers {} {}", host_and_port(&self.url), self.status, reason.unwrap_or_default()).trim_end().into()
    }

    /// Words from this reply, fit for a message or the store: on one line, short, and without the request's secrets.
    pub fn quote(&self, words: &str) -> String {
        super::secrets::quote(words, &self.secrets)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_redirect_keeps_its_encryption_and_does_not_lead_here() {
        let leads = |from: &str, to| redirected(&from.parse().unwrap(), to).ok().map(String::from);
        assert_eq!(leads("https://a.example/x/1", "2").unwrap(), "https://a.example/x/2");
        assert_eq!(leads("http://a.example/", "https://me:pw@b.example/").unwrap(), "https://b.example/");
        assert_eq!(leads("https://a.example/", "http://a.example/"), None);
        assert_eq!(leads("https://a.example/", "https://localhost/"), None);
    }

    #[test]
    fn plain_http_is_private_only_on_this_computer() {
        let private = ["https://a.example", "http://localhost:1", "http://127.0.0.2", "http://[::1]"];
        assert!(private.iter().all(|url| is_private(&url.parse().unwrap())));
        let open = ["http://a.example", "http://localhost.example", "http://localhost@a.example", "ftp://localhost"];
        assert!(!open.iter().any(|url| is_private(&url.parse().unwrap())));
    }
}
