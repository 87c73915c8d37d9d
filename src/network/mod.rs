//! What every connection shares: one HTTP client, the secrets, and the ways in which a connection fails.

mod failure;
mod http;
mod limits;
mod parallel;
mod request;
mod secrets;
#[cfg_attr(not(feature = "network"), path = "no_transport.rs")]
mod transport;

pub(crate) use failure::{Cause, Failure};
pub(crate) use http::{Client, Reply};
pub(crate) use limits::{Limits, TIME_TO_CONNECT};
pub(crate) use parallel::each_at_once;
pub(crate) use request::Request;
pub use secrets::SecretName;
pub(crate) use secrets::{Secret, Secrets};
#[cfg(feature = "network")]
pub(crate) use transport::crypto;

use url::{Host, Url};

/// Whether what is sent to this address stays on this computer.
pub(crate) fn is_this_computer(url: &Url) -> bool {
    match url.host() {
        Some(Host::Domain(name)) => name == "localhost",
        Some(Host::Ipv4(address)) => address.is_loopback(),
        Some(Host::Ipv6(address)) => address.is_loopback(),
        None => false,
    }
}

/// Whether others cannot read what is sent to this address.
pub(crate) fn is_private(url: &Url) -> bool {
    url.scheme() == "https" || (url.scheme() == "http" && is_this_computer(url))
}

/// The part of an address that a message may show. Its path and query often hold a token.
pub(crate) fn host_and_port(url: &Url) -> String {
    let host = url.host_str().unwrap_or_default();
    url.port().map_or_else(|| host.to_owned(), |port| format!("{host}:{port}"))
}
