//! The service that holds levels and answers spatial questions.
//!
//! It knows nothing of matches, teams or bots. A `Library` does the work, [`Service`] offers it over
//! gRPC, and [`Remote`] is the other end of that.

mod line;
mod remote;
mod service;
mod session;

use std::{cell::Cell, sync::Arc};

use hindbrain_model::{Flaw, Inquiry, KindId, Overlay, SightAnswers, SightBatch, Walker};
use hindbrain_ops::Booking;
use hindbrain_wire::LevelSource;
use tonic::Status;

pub use remote::Remote;
pub use service::{SERVICE_NAME, Service, keep_tidy};

/// Geometry, in this process or another.
pub trait Geometry: Clone + Send + Sync + 'static {
    type Session: GeometrySession;

    /// Returns once the level is ready for rays.
    fn open(
        &self,
        level: &LevelSource,
        booking: Booking,
    ) -> impl Future<Output = Result<Self::Session, Status>>;
}

/// One match's questions about one level.
pub trait GeometrySession: 'static {
    /// Says which bodies will be asked about. Unless told to `wait` for their navmeshes, it leaves
    /// questions that need one unanswered until that is baked. If it waits, it keeps the share
    /// done in `baked`, and says what baking found wrong.
    fn prepare(
        &mut self,
        walkers: &[(KindId, Walker)],
        wait: bool,
        baked: &Cell<f32>,
    ) -> impl Future<Output = Result<Vec<Flaw>, Status>>;

    fn look(
        &mut self,
        overlay: &Arc<Overlay>,
        batch: &SightBatch,
        answers: &mut SightAnswers,
    ) -> impl Future<Output = Result<(), Status>>;

    fn answer(
        &mut self,
        overlay: &Arc<Overlay>,
        inquiries: &mut [Inquiry],
    ) -> impl Future<Output = Result<(), Status>>;

    /// Called on a tick with no questions, so that the session keeps up with the replicas.
    fn tend(&mut self) -> impl Future<Output = ()> {
        async {}
    }
}
