//! Running a service: threads, health, logs and shutdown.

mod call;
mod logs;
mod server;
mod workers;

pub use call::{Call, Replies, ReplyStream, connect};
pub use logs::start_logging;
pub use server::Server;
pub use workers::Workers;
