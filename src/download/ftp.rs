//! FTP, and FTP inside TLS.

use super::{
    file::Entry,
    login::Login,
    server::{Server, folder_and_name},
};
use crate::{
    config::{Address, Protocol},
    network::{Cause, Limits, Secret, TIME_TO_CONNECT, crypto},
};
use rustls::ClientConfig;
use rustls_platform_verifier::BuilderVerifierExt;
use std::{
    io::{self, Read},
    net::{SocketAddr, TcpStream},
    sync::Arc,
    time::Instant,
};
use suppaftp::{FtpError, Mode, RustlsConnector, RustlsFtpStream, Status, types::FileType};

const PORT: u16 = 21;
/// There, TLS starts before the first word.
const IMPLICIT_TLS_PORT: u16 = 990;
const LARGEST_LISTING: u64 = 16 << 20;

pub(super) struct Ftp {
    stream: RustlsFtpStream,
    password: Secret,
}

impl Ftp {
    pub fn connect(address: &Address, login: &Login) -> Result<Ftp, Cause> {
        let (user, password) = match (address.user(), &login.password) {
            (Some(user), Some(password)) => (user, password.clone()),
            _ => ("anonymous".into(), Secret::new("anonymous@")),
        };
        if password.expose().contains(['\r', '\n']) {
            return Err(Cause::Unsendable);
        }
        let places = address.url.socket_addrs(|| Some(PORT)).map_err(|error| Cause::Unreachable(error.to_string()))?;
        let unknown = Err(io::ErrorKind::HostUnreachable.into());
        let socket = places.iter().fold(unknown, |socket, place| socket.or_else(|_| open(place)))?;
        let failed = |error| cause(error, &password);
        let mode = if socket.peer_addr()?.is_ipv6() { Mode::ExtendedPassive } else { Mode::Passive };
        let mut stream = greet(socket, address).map_err(failed)?;
        // The data comes from this host, whichever the server names.
        stream.set_passive_nat_workaround(true);
        stream.set_mode(mode);
        let mut stream = stream.passive_stream_builder(|place| open(&place).map_err(FtpError::Io));
        match stream.login(&*user, password.expose()) {
            Err(FtpError::UnexpectedResponse(reply)) if reply.status == Status::NotLoggedIn => {
                return Err(Cause::LoginRefused);
            }
            outcome => outcome.map_err(failed)?,
        }
        stream.transfer_type(FileType::Binary).map_err(failed)?;
        // As in a browser, the path starts where the login leads, and at the root after two slashes.
        let (folder, _) = folder_and_name(address);
        if folder.len() > 1 {
            stream.cwd(&folder[1..]).map_err(failed)?;
        }
        Ok(Ftp { stream, password })
    }

    fn transfer(&mut self, command: &str, most: u64) -> Result<Vec<u8>, Cause> {
        let failed = |error| cause(error, &self.password);
        let (_, mut data) =
            self.stream.custom_data_command(command, &[Status::AboutToSend, Status::AlreadyOpen]).map_err(failed)?;
        let (mut bytes, mut part, start) = (Vec::new(), vec![0; 1 << 16], Instant::now());
        loop {
            match data.read(&mut part) {
                Ok(0) => break,
                // Many servers end TLS without a last word. That all has come is said on the other connection.
                Err(error) if error.kind() == io::ErrorKind::UnexpectedEof => break,
                size => bytes.extend(&part[..size?]),
            }
            if bytes.len() as u64 > most {
                return Err(Cause::TooLarge(most));
            } else if start.elapsed() > Limits::default().time {
                return Err(Cause::TimedOut);
            }
        }
        data.finish().map(|()| bytes).map_err(failed)
    }

    /// `None` if the server does not know the command, or has no such file.
    fn optional<T>(&self, outcome: Result<T, FtpError>) -> Result<Option<T>, Cause> {
        match outcome.map_err(|error| cause(error, &self.password)) {
            Err(Cause::Refuses(_)) => Ok(None),
            outcome => outcome.map(Some),
        }
    }
}

impl Server for Ftp {
    fn list(&mut self, fits: &dyn Fn(&str) -> bool) -> Result<Vec<Entry>, Cause> {
        let names = self.transfer("NLST", LARGEST_LISTING)?;
        let names = String::from_utf8_lossy(&names);
        let names = names.lines().map(|name| name.trim_start_matches("./"));
        names.filter(|name| fits(name) && !name.contains(char::is_control)).map(|name| self.describe(name)).collect()
    }

    fn describe(&mut self, name: &str) -> Result<Entry, Cause> {
        let (modified, size) = (self.stream.mdtm(name), self.stream.size(name));
        let modified = self.optional(modified)?.and_then(|time| jiff::tz::Offset::UTC.to_timestamp(time).ok());
        Ok(Entry { modified, name: name.to_owned(), size: self.optional(size)?.map(|size| size as u64) })
    }

    fn read(&mut self, name: &str) -> Result<Vec<u8>, Cause> {
        self.transfer(&format!("RETR {name}"), Limits::default().bytes)
    }
}

fn open(place: &SocketAddr) -> io::Result<TcpStream> {
    let socket = TcpStream::connect_timeout(place, TIME_TO_CONNECT)?;
    socket.set_read_timeout(Some(Limits::default().silence))?;
    socket.set_write_timeout(Some(Limits::default().silence))?;
    Ok(socket)
}

fn greet(socket: TcpStream, address: &Address) -> Result<RustlsFtpStream, FtpError> {
    if address.protocol == Protocol::Ftp {
        return RustlsFtpStream::connect_with_stream(socket);
    }
    let builder = ClientConfig::builder_with_provider(crypto()).with_safe_default_protocol_versions();
    let tls = builder.and_then(|builder| builder.with_platform_verifier());
    let tls = tls.map_err(|error| FtpError::Io(io::Error::other(error)))?.with_no_client_auth();
    let tls = RustlsConnector::from(Arc::new(tls));
    let host = address.url.host_str().unwrap_or_default().trim_matches(['[', ']']);
    if address.url.port() != Some(IMPLICIT_TLS_PORT) {
        return RustlsFtpStream::connect_with_stream(socket)?.into_secure(tls, host);
    }
    let mut stream = RustlsFtpStream::connect_secure_implicit_with_stream(socket, tls, host)?;
    for command in ["PBSZ 0", "PROT P"] {
        stream.custom_command(command, &[Status::CommandOk])?;
    }
    Ok(stream)
}

fn cause(error: FtpError, password: &Secret) -> Cause {
    match error {
        FtpError::Io(error) => error.into(),
        FtpError::UnexpectedResponse(reply) => {
            let words = password.quote(&String::from_utf8_lossy(&reply.body));
            let says_try_again = (400..500).contains(&reply.status.code());
            if says_try_again { Cause::BrokenOff(words) } else { Cause::Refuses(words) }
        }
        other => Cause::Refuses(password.quote(&other.to_string())),
    }
}
