//! The service that runs one actor for each bot.
//!
//! It knows nothing that a bot did not perceive. [`Local`] does the work, [`Service`] offers it over
//! gRPC, and [`Remote`] is the other end of that.

mod actor;
mod backup;
mod remote;
mod runner;
mod service;
mod session;

use hindbrain_model::{Changes, Snapshots, TickBatch};
use hindbrain_ops::Booking;
use hindbrain_wire::LevelName;
use tonic::Status;

pub use remote::Remote;
pub use service::{SERVICE_NAME, Service};
pub use session::Local;

/// Brain, in this process or another.
pub trait Brain: Clone + Send + Sync + 'static {
    type Session: BrainSession;

    /// Geometry must already have the level.
    fn open(
        &self,
        match_name: &str,
        level: &LevelName,
        booking: Booking,
    ) -> impl Future<Output = Result<Self::Session, Status>>;
}

/// One match's bots.
pub trait BrainSession: 'static {
    /// The names of the custom minds that it can run.
    fn minds(&self) -> &[String];

    fn change(&mut self, changes: Changes) -> impl Future<Output = Result<(), Status>>;

    /// Fills in a decision for each percept.
    fn think(&mut self, batch: &mut TickBatch) -> impl Future<Output = Result<(), Status>>;

    /// A copy of every mind.
    fn save(&mut self) -> impl Future<Output = Result<Snapshots, Status>>;

    /// Carries on from a copy. The bots must have been declared.
    fn restore(&mut self, snapshots: Snapshots) -> impl Future<Output = ()>;
}
