//! SFTP. No password or key is offered before the server has shown a host key that is known.

use super::{
    file::Entry,
    login::Login,
    server::{Server, folder_and_name},
};
use crate::{
    config::Address,
    network::{Cause, Limits, Secret, TIME_TO_CONNECT},
};
use jiff::Timestamp;
use russh::{
    client::{self, Handle, KeyboardInteractiveAuthResponse},
    keys::{self, HashAlg, PrivateKeyWithHashAlg, PublicKeyOrCertificate},
};
use russh_sftp::client::{SftpSession, error::Error as SftpError, fs::Metadata};
use std::{path::Path, sync::Arc, time::Duration};
use tokio::{io::AsyncReadExt, runtime::Runtime, time::timeout};

const PORT: u16 = 22;

pub(super) struct Sftp {
    files: SftpSession,
    folder: String,
    password: Secret,
    _session: Handle<HostCheck>,
    runtime: Runtime,
}

struct HostCheck {
    host: String,
    port: u16,
    /// The fingerprint in the settings.
    expected: Option<String>,
}

impl client::Handler for HostCheck {
    type Error = Cause;

    async fn check_server_key(&mut self, shown: &PublicKeyOrCertificate) -> Result<bool, Cause> {
        let key = shown.public_key();
        let fingerprint = key.fingerprint(HashAlg::Sha256).to_string();
        let digest = |text: &str| text.trim().trim_start_matches("SHA256:").trim_end_matches('=').to_owned();
        match &self.expected {
            Some(expected) if digest(expected) == digest(&fingerprint) => Ok(true),
            Some(_) => Err(Cause::OtherHostKey(fingerprint)),
            None => match keys::check_known_hosts(&self.host, self.port, &key) {
                Ok(true) => Ok(true),
                Err(keys::Error::KeyChanged { .. }) => Err(Cause::OtherHostKey(fingerprint)),
                _ => Err(Cause::UnknownHostKey(fingerprint)),
            },
        }
    }
}

impl Sftp {
    pub fn connect(address: &Address, login: &Login) -> Result<Sftp, Cause> {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        let host = address.url.host_str().unwrap_or_default().trim_matches(['[', ']']);
        let port = address.url.port().unwrap_or(PORT);
        let check = HostCheck { host: host.to_owned(), port, expected: login.settings.host_key.clone() };
        let password = login.password.clone().unwrap_or(Secret::new(""));
        let socket = within(&runtime, TIME_TO_CONNECT, async {
            tokio::net::TcpStream::connect((host, port)).await.map_err(|error| Cause::Unreachable(error.to_string()))
        })?;
        let (session, files) = within(&runtime, Limits::default().silence, async {
            socket.set_nodelay(true)?;
            let mut session = client::connect_stream(Arc::default(), socket, check).await?;
            let user = address.user().unwrap_or_default();
            let is_in = match &login.key_file {
                Some(file) => log_in_with_key(&mut session, &user, file, login.password.as_ref()).await?,
                None => log_in_with_password(&mut session, &user, &password).await?,
            };
            if !is_in {
                return Err(Cause::LoginRefused);
            }
            let channel = session.channel_open_session().await?;
            channel.request_subsystem(true, "sftp").await?;
            Ok((session, SftpSession::new(channel.into_stream()).await.map_err(|error| cause(error, &password))?))
        })?;
        files.set_timeout(Limits::default().silence.as_secs());
        let (folder, _) = folder_and_name(address);
        let folder = folder.strip_prefix("/~/").map_or(folder.clone(), |below_home| format!("./{below_home}"));
        Ok(Sftp { files, folder, password, _session: session, runtime })
    }

    fn run<T>(&self, work: impl Future<Output = Result<T, SftpError>>) -> Result<T, Cause> {
        within(&self.runtime, Limits::default().time, async {
            work.await.map_err(|error| cause(error, &self.password))
        })
    }
}

impl Server for Sftp {
    fn list(&mut self, fits: &dyn Fn(&str) -> bool) -> Result<Vec<Entry>, Cause> {
        let mut entries = Vec::new();
        for found in self.run(self.files.read_dir(&self.folder))?.filter(|found| fits(&found.file_name())) {
            if found.file_type().is_symlink() {
                entries.push(self.describe(&found.file_name())?);
            } else if !found.file_type().is_dir() {
                entries.push(entry(&found.file_name(), &found.metadata()));
            }
        }
        Ok(entries)
    }

    fn describe(&mut self, name: &str) -> Result<Entry, Cause> {
        Ok(entry(name, &self.run(self.files.metadata(self.folder.clone() + name))?))
    }

    fn read(&mut self, name: &str) -> Result<Vec<u8>, Cause> {
        let (mut bytes, most) = (Vec::new(), Limits::default().bytes);
        let size = self.run(async {
            let file = self.files.open(self.folder.clone() + name).await?;
            Ok(file.take(most + 1).read_to_end(&mut bytes).await?)
        })?;
        if size as u64 > most { Err(Cause::TooLarge(most)) } else { Ok(bytes) }
    }
}

fn within<T>(runtime: &Runtime, time: Duration, work: impl Future<Output = Result<T, Cause>>) -> Result<T, Cause> {
    runtime.block_on(async { timeout(time, work).await.unwrap_or(Err(Cause::TimedOut)) })
}

fn entry(name: &str, metadata: &Metadata) -> Entry {
    let modified = metadata.mtime.and_then(|seconds| Timestamp::from_second(seconds.into()).ok());
    Entry { modified, name: name.to_owned(), size: metadata.size }
}

async fn log_in_with_key(
    session: &mut Handle<HostCheck>,
    user: &str,
    file: &Path,
    passphrase: Option<&Secret>,
) -> Result<bool, Cause> {
    let key = match keys::load_secret_key(file, None) {
        Err(_) if passphrase.is_some() => keys::load_secret_key(file, passphrase.map(Secret::expose)),
        key => key,
    };
    let key = key.map_err(|error| Cause::UnusableKey(format!("{}: {error}", file.display())))?;
    let hash = session.best_supported_rsa_hash().await?.unwrap_or(Some(HashAlg::Sha256));
    Ok(session.authenticate_publickey(user, PrivateKeyWithHashAlg::new(Arc::new(key), hash)).await?.success())
}

/// Some servers take a password only as the answer to a prompt.
async fn log_in_with_password(session: &mut Handle<HostCheck>, user: &str, password: &Secret) -> Result<bool, Cause> {
    let client::AuthResult::Failure { remaining_methods, .. } = session.authenticate_none(user).await? else {
        return Ok(true);
    };
    if remaining_methods.contains(&russh::MethodKind::Password) {
        return Ok(session.authenticate_password(user, password.expose()).await?.success());
    }
    let mut answers = vec![password.expose().to_owned()];
    let mut reply = session.authenticate_keyboard_interactive_start(user, None).await?;
    loop {
        let given = match reply {
            KeyboardInteractiveAuthResponse::InfoRequest { prompts, .. } if prompts.is_empty() => Vec::new(),
            KeyboardInteractiveAuthResponse::InfoRequest { prompts, .. } if prompts.len() == answers.len() => {
                std::mem::take(&mut answers)
            }
            last => return Ok(matches!(last, KeyboardInteractiveAuthResponse::Success)),
        };
        reply = session.authenticate_keyboard_interactive_respond(given).await?;
    }
}

impl From<russh::Error> for Cause {
    fn from(error: russh::Error) -> Cause {
        match error {
            russh::Error::IO(error) => error.into(),
            russh::Error::NoCommonAlgo { .. } => Cause::Untrusted("it offers only outdated encryption".into()),
            other => Cause::BrokenOff(other.to_string()),
        }
    }
}

fn cause(error: SftpError, password: &Secret) -> Cause {
    match error {
        SftpError::Status(status) => Cause::Refuses(password.quote(&status.error_message)),
        SftpError::Timeout => Cause::TimedOut,
        other => Cause::BrokenOff(password.quote(&other.to_string())),
    }
}
