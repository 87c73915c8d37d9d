//! Passwords and keys: from the environment, or from a file beside the settings that only its owner can read.

use crate::error::{Error, Result};
use std::{
    collections::BTreeMap,
    fmt,
    io::{self, Write},
    path::{Path, PathBuf},
};

/// What a secret is for.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SecretName {
    /// Shopify's client id, or WooCommerce's consumer key.
    ShopKey,
    /// Shopify's client secret, or WooCommerce's consumer secret.
    ShopSecret,
    /// A Shopify access token.
    ShopToken,
    /// The key of the server that gives second opinions.
    ModelKey,
    /// The address that is told when a person is needed, where the settings should not hold it.
    NotifyUrl,
    /// For the user in this supplier's addresses, or for its SSH key.
    Password(String),
    /// What this supplier's server wants in a header or in its address.
    Token(String),
}

impl SecretName {
    /// Its environment variable, such as `SKUMATCH_PASSWORD_ACME_TOOLS`. That is also its name in the file.
    pub fn variable(&self) -> String {
        let of_supplier = |kind: &str, name: &str| {
            let name = deunicode::deunicode(name).to_ascii_uppercase();
            let words = name.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
            words.fold(format!("SKUMATCH_{kind}"), |variable, word| variable + "_" + word)
        };
        match self {
            SecretName::ShopKey => "SKUMATCH_SHOP_KEY".into(),
            SecretName::ShopSecret => "SKUMATCH_SHOP_SECRET".into(),
            SecretName::ShopToken => "SKUMATCH_SHOP_TOKEN".into(),
            SecretName::ModelKey => "SKUMATCH_MODEL_KEY".into(),
            SecretName::NotifyUrl => "SKUMATCH_NOTIFY_URL".into(),
            SecretName::Password(supplier) => of_supplier("PASSWORD", supplier),
            SecretName::Token(supplier) => of_supplier("TOKEN", supplier),
        }
    }
}

/// Text that cannot be printed or stored by mistake.
#[derive(Clone)]
pub(crate) struct Secret(String);

impl Secret {
    pub fn new(text: impl Into<String>) -> Secret {
        Secret(text.into())
    }

    pub fn expose(&self) -> &str {
        &self.0
    }

    /// A server's words, fit for a message: on one line, short, and without this secret.
    pub fn quote(&self, words: &str) -> String {
        quote(words, std::slice::from_ref(self))
    }
}

impl fmt::Debug for Secret {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("Secret(…)")
    }
}

pub(super) fn quote(words: &str, secrets: &[Secret]) -> String {
    const LONGEST: usize = 300;
    let secrets = secrets.iter().filter(|secret| !secret.0.is_empty());
    let words = secrets.fold(words.to_owned(), |words, secret| words.replace(&secret.0, "…"));
    words.trim().chars().take(LONGEST).map(|c| if c.is_control() { ' ' } else { c }).collect()
}

/// A project's secrets. The environment comes before the file.
pub(crate) struct Secrets {
    file: PathBuf,
}

impl Secrets {
    /// Those of the project whose settings lie in `folder`.
    pub fn in_folder(folder: &Path) -> Secrets {
        Secrets { file: folder.join("skumatch.secrets") }
    }

    pub fn file(&self) -> &Path {
        &self.file
    }

    pub fn get(&self, name: &SecretName) -> Result<Option<Secret>> {
        match std::env::var(name.variable()) {
            Ok(text) if !text.is_empty() => Ok(Some(Secret(text.trim_end_matches(['\r', '\n']).to_owned()))),
            _ => {
                self.require_private_file()?;
                Ok(self.read()?.remove(&name.variable()).filter(|text| !text.is_empty()).map(Secret))
            }
        }
    }

    pub fn require(&self, name: &SecretName) -> Result<Secret> {
        let fix = format!("Set it in the environment, or in {}", self.file.display());
        self.get(name)?.ok_or_else(|| Error::refused(format!("{} is not set", name.variable()), fix))
    }

    /// Writes a secret to the file, or removes it if it is empty.
    pub fn save(&self, name: &SecretName, text: &str) -> Result<()> {
        let mut all = self.read()?;
        all.insert(name.variable(), text.to_owned());
        all.retain(|_, text| !text.is_empty());
        let write = || -> io::Result<()> {
            // A temporary file is its owner's alone from the start.
            let mut file = tempfile::NamedTempFile::new_in(crate::output::folder_of(&self.file))?;
            file.write_all(toml_edit::ser::to_string(&all).map_err(io::Error::other)?.as_bytes())?;
            file.as_file().sync_all()?;
            file.persist(&self.file).map(drop).map_err(|failure| failure.error)
        };
        write().map_err(|error| Error::unwritable(&self.file, error))
    }

    fn read(&self) -> Result<BTreeMap<String, String>> {
        let text = match std::fs::read_to_string(&self.file) {
            Err(error) if error.kind() != io::ErrorKind::NotFound => return Err(Error::unreadable(&self.file, error)),
            text => text.unwrap_or_default(),
        };
        // The parser's own message would quote the line.
        toml_edit::de::from_str(&text).map_err(|error| {
            let before = error.span().and_then(|span| text.get(..span.start)).unwrap_or_default();
            let cause = format!("line {} cannot be read", before.matches('\n').count() + 1);
            Error::file(&self.file, cause, "Write each line as NAME = 'secret'")
        })
    }

    fn require_private_file(&self) -> Result<()> {
        #[cfg(unix)]
        if self.file.metadata().is_ok_and(|file| std::os::unix::fs::MetadataExt::mode(&file) & 0o077 != 0) {
            let fix = format!("Run chmod 600 {}", self.file.display());
            return Err(Error::file(&self.file, "others may read or change the secrets in it", fix));
        }
        Ok(())
    }
}
