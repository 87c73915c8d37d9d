//! Setting secrets from an interface, which is never shown one.

use super::Project;
use crate::{
    error::Result,
    network::{SecretName, Secrets},
};

impl Project {
    pub(crate) fn secrets(&self) -> Secrets {
        Secrets::in_folder(self.config.folder())
    }

    /// Whether the environment or the file of secrets gives this one.
    pub fn has_secret(&self, name: &SecretName) -> Result<bool> {
        Ok(self.secrets().get(name)?.is_some())
    }

    /// Keeps a secret in a file beside the settings that only its owner can read. Empty text removes it.
    pub fn save_secret(&self, name: &SecretName, secret: &str) -> Result<()> {
        self.secrets().save(name, secret)
    }
}
