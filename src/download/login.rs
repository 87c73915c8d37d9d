//! What a supplier's server asks of its customer, and what is asked of the server.

use crate::{
    config::SupplierSettings,
    error::{Error, Fix, Result},
    network::{Cause, Failure, Secret, SecretName, Secrets},
};
use std::path::{Path, PathBuf};

pub(crate) struct Login<'a> {
    supplier: &'a str,
    secrets: Secrets,
    pub(super) settings: &'a SupplierSettings,
    pub(super) key_file: Option<PathBuf>,
    pub(super) password: Option<Secret>,
    pub(super) token: Option<Secret>,
}

impl<'a> Login<'a> {
    /// `folder` is that of the settings.
    pub fn of(supplier: &'a str, settings: &'a SupplierSettings, folder: &Path) -> Result<Login<'a>> {
        let secrets = Secrets::in_folder(folder);
        let password = secrets.get(&SecretName::Password(supplier.into()))?;
        let token = secrets.get(&SecretName::Token(supplier.into()))?;
        let key_file = settings.key_file.as_ref().map(|file| match (file.strip_prefix("~"), std::env::home_dir()) {
            (Ok(rest), Some(home)) => home.join(rest),
            _ => folder.join(file),
        });
        Ok(Login { supplier, secrets, settings, key_file, password, token })
    }

    pub(super) fn password_name(&self) -> SecretName {
        SecretName::Password(self.supplier.into())
    }

    pub(super) fn token_name(&self) -> SecretName {
        SecretName::Token(self.supplier.into())
    }

    pub(super) fn require(&self, name: &SecretName) -> Result<Secret> {
        self.secrets.require(name)
    }

    /// The error, with a fix that names this supplier's settings.
    pub(super) fn explain(&self, failure: Failure) -> Error {
        let fix = match &failure.cause {
            Cause::LoginRefused if self.key_file.is_some() => "Check the user, and that the server has the key".into(),
            Cause::LoginRefused => format!("Check the user, and {}", self.password_name().variable()).into(),
            Cause::UnknownHostKey(key) | Cause::OtherHostKey(key) => {
                Fix::TrustHostKey { supplier: self.supplier.into(), fingerprint: key.clone() }
            }
            _ => failure.fix(),
        };
        Error::refused(failure, fix)
    }
}
