//! Running a service: threads, security, replicas, health, logs, traces, metrics and shutdown.

mod admin;
mod admission;
mod booking;
mod call;
mod certificate;
mod collector;
mod connection;
mod credentials;
mod gate;
mod host_header;
mod http;
mod interleave;
mod logs;
mod meter;
mod otlp;
mod pool;
mod replicas;
mod report;
mod secrets;
mod server;
mod socket;
mod stderr;
mod timeout;
pub mod trace;
mod trunk;
mod workers;

use std::sync::{Mutex, MutexGuard, PoisonError};

pub use admission::{Admission, Capacity, Ticket};
pub use booking::{Arrival, Booking};
pub use call::{Call, Replies, ReplyStream};
pub use credentials::{Credentials, Peer};
pub use gate::{Caller, CallerId, Gate, Standing};
pub use hindbrain_metrics as metrics;
pub use host_header::is_own_host;
pub use http::HttpServer;
pub use interleave::{BOTS_AT_A_STRETCH, interleave};
pub use logs::Telemetry;
pub use meter::Meter;
pub use pool::Pool;
pub use replicas::{Replica, Replicas};
pub use secrets::{Identity, read_tokens};
pub use server::{Listener, Server};
pub use stderr::print_line;
pub use timeout::AdaptiveTimeout;
pub use workers::Workers;

/// A panic elsewhere leaves what these locks guard usable, so it must not spread.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
