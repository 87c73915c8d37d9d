//! Brings the files at an address onto this computer, where they are deliveries like any other.

mod file;
mod folder;
#[cfg(feature = "network")]
mod ftp;
mod login;
mod server;
#[cfg(feature = "network")]
mod sftp;
mod web;

pub(crate) use file::{Download, Seen, Wanted};
pub(crate) use folder::Folder;
pub(crate) use login::Login;

use crate::{
    config::{Address, Protocol},
    error::Result,
    network::Cause,
};
use server::Server;

/// Hands each file that was not `seen` to `take`, the newest first, for as long as that wants more.
pub(crate) fn download(
    address: &Address,
    login: &Login,
    seen: &mut Seen,
    take: &mut dyn FnMut(Download) -> Result<Wanted>,
) -> Result<()> {
    match address.protocol {
        Protocol::Http => web::download(address, login, seen)?.into_iter().try_for_each(|file| take(file).map(drop)),
        _ => server::download(address, (&|| connect(address, login), login), seen, take),
    }
}

#[cfg(feature = "network")]
fn connect(address: &Address, login: &Login) -> Result<Box<dyn Server>, Cause> {
    match address.protocol {
        Protocol::Sftp => Ok(Box::new(sftp::Sftp::connect(address, login)?)),
        _ => Ok(Box::new(ftp::Ftp::connect(address, login)?)),
    }
}

#[cfg(not(feature = "network"))]
fn connect(_: &Address, _: &Login) -> Result<Box<dyn Server>, Cause> {
    Err(Cause::NoNetwork)
}
