//! The transport of a build without the feature `network`.

use super::{Cause, Limits};
use http::{Request, Response};

#[derive(Clone)]
pub(super) struct Transport;

impl Transport {
    pub fn new(_: Limits) -> Transport {
        Transport
    }

    pub fn exchange(&self, _: Request<()>, _: Option<&[u8]>, _: bool) -> Result<Response<Vec<u8>>, Cause> {
        Err(Cause::NoNetwork)
    }
}
