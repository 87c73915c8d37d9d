//! How long a connection may take, and how much it may bring.

use std::time::Duration;

pub(crate) const TIME_TO_CONNECT: Duration = Duration::from_secs(20);

#[derive(Clone, Copy)]
pub(crate) struct Limits {
    /// For one attempt.
    pub time: Duration,
    /// How long the server may say nothing.
    pub silence: Duration,
    /// Of a reply, unpacked.
    pub bytes: u64,
    pub attempts: u32,
}

impl Default for Limits {
    fn default() -> Limits {
        Limits { time: Duration::from_secs(900), silence: Duration::from_secs(120), bytes: 1 << 30, attempts: 4 }
    }
}
