//! Running a service: threads, health, logs, traces, metrics and shutdown.

mod admin;
mod call;
mod http;
mod logs;
pub mod metrics;
mod server;
pub mod trace;
mod workers;

pub use call::{Call, Replies, ReplyStream, connect};
pub use http::HttpServer;
pub use logs::Telemetry;
pub use server::Server;
pub use workers::Workers;
