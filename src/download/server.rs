//! The files that a pattern names on a file server, whatever its protocol.

use super::{
    file::{Download, Entry, Seen, Wanted},
    login::Login,
};
use crate::{
    config::{Address, Protocol},
    error::{Error, Result, excerpt},
    network::{Cause, Failure},
};
use std::time::Duration;

const ATTEMPTS: u32 = 3;
const WAIT: Duration = Duration::from_secs(1);

/// A connection that has logged in, and stands in the address's folder.
pub(super) trait Server {
    /// The files whose names fit.
    fn list(&mut self, fits: &dyn Fn(&str) -> bool) -> Result<Vec<Entry>, Cause>;
    fn describe(&mut self, name: &str) -> Result<Entry, Cause>;
    fn read(&mut self, name: &str) -> Result<Vec<u8>, Cause>;
}

type Connect<'a> = &'a dyn Fn() -> Result<Box<dyn Server>, Cause>;

/// Connects when it is first needed, and again after a break.
struct Connection<'a> {
    connect: Connect<'a>,
    server: Option<Box<dyn Server>>,
}

impl Connection<'_> {
    fn attempt<T>(&mut self, work: impl Fn(&mut dyn Server) -> Result<T, Cause>) -> Result<T, Cause> {
        let mut once = || {
            let mut server = self.server.take().map_or_else(self.connect, Ok)?;
            work(&mut *server).inspect(|_| self.server = Some(server))
        };
        for attempt in 1..ATTEMPTS {
            match once() {
                Err(Cause::Unreachable(_) | Cause::TimedOut | Cause::BrokenOff(_)) => {
                    std::thread::sleep(WAIT * attempt)
                }
                outcome => return outcome,
            }
        }
        once()
    }
}

/// The folder that an address names, and the name or pattern in it.
pub(super) fn folder_and_name(address: &Address) -> (String, String) {
    let path = address.path();
    let (folder, name) = path.rsplit_once('/').unwrap_or_default();
    (format!("{folder}/"), name.to_owned())
}

pub(super) fn download(
    address: &Address,
    (connect, login): (Connect, &Login),
    seen: &mut Seen,
    take: &mut dyn FnMut(Download) -> Result<Wanted>,
) -> Result<()> {
    if address.user().is_some() && !(address.protocol == Protocol::Sftp && login.key_file.is_some()) {
        login.require(&login.password_name())?;
    }
    let failed = |cause| login.explain(Failure::new(&address.url, cause));
    let (mut connection, (_, name)) = (Connection { connect, server: None }, folder_and_name(address));
    let mut files = connection.attempt(|server| files_named(server, &name)).map_err(failed)?;
    if files.is_empty() && !login.settings.partial {
        let cause = format!("{} has no file named {}", crate::network::host_and_port(&address.url), excerpt(&name));
        return Err(Error::refused(cause, "Check the address"));
    }
    files.sort();
    let mut wanted = if login.settings.partial { Wanted::All } else { Wanted::EarlierFiles };
    for (back, file) in files.iter().rev().enumerate() {
        // Without a date, the newest may have changed under its name.
        let is_known = seen.files.binary_search(file).is_ok() && (file.modified.is_some() || back > 0);
        match wanted {
            Wanted::All if is_known => continue,
            Wanted::EarlierFiles if is_known => break,
            Wanted::NoMore => break,
            _ => wanted = take(connection.attempt(|server| read_whole(server, &file.name)).map_err(failed)?)?,
        }
    }
    seen.files = files;
    Ok(())
}

fn files_named(server: &mut dyn Server, name: &str) -> Result<Vec<Entry>, Cause> {
    match glob::Pattern::new(name) {
        Ok(pattern) if name.contains(['*', '?', '[']) => {
            let options = glob::MatchOptions {
                case_sensitive: false,
                require_literal_separator: true,
                require_literal_leading_dot: true,
            };
            server.list(&|name| pattern.matches_with(name, options) && !name.starts_with("~$"))
        }
        _ => Ok(vec![server.describe(name)?]),
    }
}

fn read_whole(server: &mut dyn Server, name: &str) -> Result<Download, Cause> {
    let (before, bytes, after) = (server.describe(name)?, server.read(name)?, server.describe(name)?);
    if before != after || after.size.is_some_and(|size| size != bytes.len() as u64) {
        return Err(Cause::BrokenOff("the file changed while it was read".into()));
    }
    Ok(Download { name: after.name, bytes, modified: after.modified, is_called_page: false })
}
