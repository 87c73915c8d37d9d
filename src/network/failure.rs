//! Why a server gave no whole reply.

use crate::error::{Error, Fix};
use std::fmt::Display;
use url::Url;

/// A connection that failed. It names the host alone, and never a secret.
#[derive(Debug, thiserror::Error)]
#[error("{host} {cause}")]
pub(crate) struct Failure {
    pub host: String,
    pub cause: Cause,
}

#[derive(Debug, thiserror::Error)]
pub(crate) enum Cause {
    #[cfg(not(feature = "network"))]
    #[error("cannot be reached, since this build of skumatch has no network")]
    NoNetwork,
    /// Nothing was sent.
    #[error("cannot be reached: {0}")]
    Unreachable(String),
    #[error("could not prove who it is: {0}")]
    Untrusted(String),
    #[error("would get private data over a connection that others can read")]
    NotEncrypted,
    #[error("cannot be asked: the address, a key or a password holds a character that cannot be sent")]
    Unsendable,
    #[error("did not answer in time")]
    TimedOut,
    #[error("broke its reply off: {0}")]
    BrokenOff(String),
    #[error("sends more than {} MB", .0 >> 20)]
    TooLarge(u64),
    #[error("redirects {0}")]
    BadRedirect(&'static str),
    #[error("refuses the login")]
    LoginRefused,
    /// The server's own words.
    #[error("says: {0}")]
    Refuses(String),
    #[error("shows the host key {0}, which is not known")]
    UnknownHostKey(String),
    #[error("shows the host key {0}, which is not the one that is known for it")]
    OtherHostKey(String),
    #[error("needs a key, which cannot be read from {0}")]
    UnusableKey(String),
}

impl Failure {
    pub fn new(url: &Url, cause: Cause) -> Failure {
        Failure { host: super::host_and_port(url), cause }
    }

    pub fn fix(&self) -> Fix {
        Fix::from(match self.cause {
            #[cfg(not(feature = "network"))]
            Cause::NoNetwork => "Build it with the feature `network`",
            Cause::Unreachable(_) => "Check the address and the network, or try again later",
            Cause::Untrusted(_) => "Check the address and this computer's clock and certificates",
            Cause::NotEncrypted => "Write the address with https://",
            Cause::Unsendable => "Enter it again",
            Cause::TimedOut | Cause::BrokenOff(_) => "Try again later",
            Cause::TooLarge(_) | Cause::BadRedirect(_) | Cause::Refuses(_) => "Check the address",
            Cause::LoginRefused => "Check the user and the password",
            Cause::UnknownHostKey(_) | Cause::OtherHostKey(_) => "Ask whether that is the server's key",
            Cause::UnusableKey(_) => "Check key_file, and give its passphrase as the supplier's password",
        })
    }

    /// The error, after words that say what was being done.
    pub fn during(&self, task: impl Display) -> Error {
        Error::refused(format!("{task}: {self}"), self.fix())
    }
}

impl From<Failure> for Error {
    fn from(failure: Failure) -> Error {
        Error::refused(&failure, failure.fix())
    }
}
