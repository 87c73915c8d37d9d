//! Where a supplier's files come from: this computer, or an address.

use super::Pattern;
use crate::product::fold_name;
use percent_encoding::percent_decode_str;
use serde::{Deserialize, Deserializer, de};
use std::{borrow::Cow, fmt};
use url::Url;

/// The folder beside the settings that downloads go to.
pub(super) const DOWNLOADS: &str = "downloads";

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Place {
    Files(Pattern),
    Online(Address),
}

/// An address without a password.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[serde(try_from = "String")]
pub(crate) struct Address {
    pub url: Url,
    pub protocol: Protocol,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Protocol {
    Http,
    Sftp,
    Ftp,
    Ftps,
}

impl TryFrom<String> for Address {
    type Error = String;

    fn try_from(text: String) -> Result<Address, String> {
        let url = Url::parse(text.trim()).map_err(|error| format!("it is no address ({error})"))?;
        let protocol = match url.scheme() {
            "http" | "https" => Protocol::Http,
            "sftp" => Protocol::Sftp,
            "ftp" => Protocol::Ftp,
            "ftps" | "ftpes" => Protocol::Ftps,
            _ => return Err("an address starts with https://, http://, sftp://, ftps:// or ftp://".into()),
        };
        let address = Address { url, protocol };
        let (path, user) = (address.path(), address.user().unwrap_or_default());
        let (folder, name) = path.rsplit_once('/').unwrap_or_default();
        let fault = match protocol {
            _ if address.url.password().is_some() => "a password belongs with the secrets, and not in the settings",
            _ if address.url.host().is_none() => "the address names no host",
            Protocol::Http => return Ok(address),
            _ if path.contains(char::is_control) || user.contains(char::is_control) => "it holds a control character",
            Protocol::Sftp if user.is_empty() => "name the user, as in sftp://user@host/prices.csv",
            _ if name.is_empty() => "name the file too, or a pattern such as prices-*.csv",
            _ if folder.contains('*') || glob::Pattern::new(name).is_err() => "only the file's name may be a pattern",
            _ => return Ok(address),
        };
        Err(fault.into())
    }
}

impl Address {
    pub fn user(&self) -> Option<Cow<'_, str>> {
        Some(percent_decode_str(self.url.username()).decode_utf8_lossy()).filter(|user| !user.is_empty())
    }

    /// On a file server a question mark belongs to the pattern.
    pub fn path(&self) -> String {
        let path = match self.protocol {
            Protocol::Http => self.url.path(),
            _ => &self.url[url::Position::BeforePath..],
        };
        percent_decode_str(path).decode_utf8_lossy().into_owned()
    }

    /// The folder of its downloads, relative to the settings. Two suppliers may get different files at one address.
    pub fn folder(&self, supplier: &str) -> String {
        const LONGEST_NAME: usize = 40;
        let name = fold_name(supplier);
        let hash = xxhash_rust::xxh3::xxh3_64(format!("{name} {}", self.url).as_bytes()) as u32;
        let letters = deunicode::deunicode(&name);
        let letters: String = letters.chars().filter(char::is_ascii_alphanumeric).take(LONGEST_NAME).collect();
        format!("{DOWNLOADS}/{letters}-{hash:08x}")
    }
}

impl Place {
    fn parse(text: &str) -> Result<Place, String> {
        if text.contains("://") {
            Address::try_from(text.to_owned()).map(Place::Online)
        } else {
            Pattern::try_from(text.to_owned()).map(Place::Files).map_err(|error| error.to_string())
        }
    }

    pub fn address(&self) -> Option<&Address> {
        match self {
            Place::Files(_) => None,
            Place::Online(address) => Some(address),
        }
    }

    /// Its files on this computer.
    pub fn pattern(&self, supplier: &str) -> Pattern {
        match self {
            Place::Files(pattern) => pattern.clone(),
            Place::Online(address) => Pattern(format!("{}/*/*", address.folder(supplier))),
        }
    }
}

pub(super) fn one_or_more<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<Place>, D::Error> {
    struct Places;
    impl<'de> de::Visitor<'de> for Places {
        type Value = Vec<Place>;

        fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
            out.write_str("a file's name or an address in quotes, or a list of them")
        }

        fn visit_str<E: de::Error>(self, text: &str) -> Result<Vec<Place>, E> {
            Ok(vec![Place::parse(text).map_err(E::custom)?])
        }

        fn visit_seq<A: de::SeqAccess<'de>>(self, texts: A) -> Result<Vec<Place>, A::Error> {
            let texts = Vec::<String>::deserialize(de::value::SeqAccessDeserializer::new(texts))?;
            texts.iter().map(|text| Place::parse(text).map_err(de::Error::custom)).collect()
        }
    }
    deserializer.deserialize_any(Places)
}

/// A line of the settings up to its first address, which may hold a password or a token.
pub(super) fn up_to_address(line: &str) -> String {
    line.split_once("://").map_or_else(|| line.to_owned(), |(before, _)| format!("{before}://…"))
}
