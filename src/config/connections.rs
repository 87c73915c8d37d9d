//! The settings of the services that are called: the hook, and the model that gives second opinions.

use crate::network::is_private;
use serde::Deserialize;
use std::num::NonZeroU32;
use url::Url;

/// `[notify]`.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct NotifySettings {
    pub url: Option<PrivateUrl>,
}

/// `[second_opinion]`.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct OpinionSettings {
    pub url: WebUrl,
    pub model: String,
    /// One command asks about no more.
    #[serde(default = "usual_max_rows")]
    pub max_rows: usize,
    /// In seconds, for one request.
    #[serde(default = "usual_timeout")]
    pub timeout: NonZeroU32,
}

fn usual_timeout() -> NonZeroU32 {
    const { NonZeroU32::new(300).unwrap() }
}

fn usual_max_rows() -> usize {
    5000
}

/// An http or https address with no password in it.
#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "String")]
pub(crate) struct WebUrl(pub Url);

impl TryFrom<String> for WebUrl {
    type Error = &'static str;

    fn try_from(text: String) -> Result<WebUrl, &'static str> {
        match Url::parse(text.trim()) {
            Ok(url) if url.password().is_some() => Err("a password belongs with the secrets, and not in the settings"),
            Ok(url) if matches!(url.scheme(), "http" | "https") => Ok(WebUrl(url)),
            _ => Err("it is no address that starts with https:// or http://"),
        }
    }
}

/// An address that is itself a secret, so that others must not be able to read the request.
#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "String")]
pub(crate) struct PrivateUrl(pub Url);

impl TryFrom<String> for PrivateUrl {
    type Error = &'static str;

    fn try_from(text: String) -> Result<PrivateUrl, &'static str> {
        let WebUrl(url) = text.try_into()?;
        if is_private(&url) { Ok(PrivateUrl(url)) } else { Err("plain http is only for this computer; write https://") }
    }
}
