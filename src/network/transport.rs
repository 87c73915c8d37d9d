//! One request and its reply, with the system's certificates and proxy.

use super::{Cause, Limits, limits::TIME_TO_CONNECT};
use http::{Request, Response};
use rustls::crypto::CryptoProvider;
use std::{
    io::{self, Read},
    sync::Arc,
};
use ureq::{
    Agent, AsSendBody, Body,
    tls::{RootCerts, TlsConfig},
};

#[derive(Clone)]
pub(super) struct Transport {
    agent: Agent,
    most_bytes: u64,
}

#[expect(deprecated, reason = "the provider with post-quantum key exchange takes minutes longer to build")]
pub(crate) fn crypto() -> Arc<CryptoProvider> {
    Arc::new(rustls::crypto::ring::default_provider())
}

impl Transport {
    pub fn new(limits: Limits) -> Transport {
        let tls = TlsConfig::builder().root_certs(RootCerts::PlatformVerifier);
        let config = Agent::config_builder()
            .tls_config(tls.unversioned_rustls_crypto_provider(crypto()).build())
            .user_agent(concat!("skumatch/", env!("CARGO_PKG_VERSION")))
            .http_status_as_error(false)
            .max_redirects(0)
            .timeout_resolve(Some(TIME_TO_CONNECT))
            .timeout_connect(Some(TIME_TO_CONNECT))
            .timeout_per_read(Some(limits.silence))
            .timeout_per_write(Some(limits.silence))
            .timeout_global(Some(limits.time))
            .max_idle_connections_per_host(8);
        Transport { agent: config.build().new_agent(), most_bytes: limits.bytes }
    }

    pub fn exchange(
        &self,
        head: Request<()>,
        body: Option<&[u8]>,
        skips_proxy: bool,
    ) -> Result<Response<Vec<u8>>, Cause> {
        let reply = match body {
            Some(body) => self.run(head.map(|()| body), skips_proxy)?,
            None => self.run(head, skips_proxy)?,
        };
        let (head, body) = reply.into_parts();
        if body.content_length() > Some(self.most_bytes) {
            return Err(Cause::TooLarge(self.most_bytes));
        }
        let mut bytes = Vec::new();
        let size = body.into_reader().take(self.most_bytes + 1).read_to_end(&mut bytes).map_err(ureq::Error::from)?;
        if size as u64 > self.most_bytes {
            Err(Cause::TooLarge(self.most_bytes))
        } else {
            Ok(Response::from_parts(head, bytes))
        }
    }

    fn run(&self, request: Request<impl AsSendBody>, skips_proxy: bool) -> Result<Response<Body>, ureq::Error> {
        let request = self.agent.configure_request(request);
        self.agent.run(if skips_proxy { request.proxy(None) } else { request }.build())
    }
}

impl From<io::Error> for Cause {
    fn from(error: io::Error) -> Cause {
        use io::ErrorKind::*;
        if let Some(tls @ rustls::Error::InvalidCertificate(_)) = error.get_ref().and_then(|inner| inner.downcast_ref())
        {
            return Cause::Untrusted(tls.to_string());
        }
        match error.kind() {
            ConnectionRefused | HostUnreachable | NetworkUnreachable | NetworkDown | AddrNotAvailable => {
                Cause::Unreachable(error.kind().to_string())
            }
            TimedOut | WouldBlock => Cause::TimedOut,
            _ => Cause::BrokenOff(error.to_string()),
        }
    }
}

impl From<ureq::Error> for Cause {
    fn from(error: ureq::Error) -> Cause {
        use ureq::{Error::*, Timeout};
        match error {
            Io(error) => error.into(),
            Timeout(Timeout::Resolve | Timeout::Connect) => Cause::Unreachable("it did not answer in time".into()),
            Timeout(_) => Cause::TimedOut,
            HostNotFound | ConnectionFailed | ConnectProxyFailed(_) | InvalidProxyUrl => {
                Cause::Unreachable(error.to_string())
            }
            Rustls(_) | Tls(_) => Cause::Untrusted(error.to_string()),
            Http(_) | BadUri(_) => Cause::Unsendable,
            other => Cause::BrokenOff(other.to_string()),
        }
    }
}
