//! Recording what a real match sends on every hop, for the floor to send again.

use std::{
    cell::Cell,
    num::NonZero,
    sync::{Arc, Mutex},
};

use anyhow::Result;
use hindbrain_arena::Deathmatch;
use hindbrain_brain::{Brain, BrainSession, Local};
use hindbrain_geometry::{Geometry, GeometrySession};
use hindbrain_library::{Cache, Library};
use hindbrain_model::{
    Changes, Flaw, Inquiry, KindId, Overlay, SightAnswers, SightBatch, Snapshots, TickBatch, Walker,
};
use hindbrain_ops::{Booking, Listener, Server};
use hindbrain_proto::v1 as pb;
use hindbrain_sdk::Match;
use hindbrain_sim::Minds;
use hindbrain_wire::{LevelName, LevelSource, cluster};
use hindbrain_world::World;
use prost::{Message, bytes::Bytes};
use tempfile::TempPath;
use tonic::Status;

use super::load::WARM_UP_S;
use crate::arguments::ANY_LOCAL_PORT;

const TICKS: usize = 100;

#[derive(Message)]
pub(super) struct Tape {
    #[prost(message, repeated, tag = "1")]
    pub ticks: Vec<Traffic>,
}

/// One tick's messages. A tick with no questions has no `ask` and no `answered`.
#[derive(Message)]
pub(super) struct Traffic {
    #[prost(bytes = "bytes", tag = "1")]
    pub look: Bytes,
    #[prost(bytes = "bytes", tag = "2")]
    pub seen: Bytes,
    #[prost(bytes = "bytes", tag = "3")]
    pub percepts: Bytes,
    #[prost(bytes = "bytes", optional, tag = "4")]
    pub ask: Option<Bytes>,
    #[prost(bytes = "bytes", optional, tag = "5")]
    pub answered: Option<Bytes>,
    #[prost(bytes = "bytes", tag = "6")]
    pub decisions: Bytes,
    #[prost(message, required, tag = "7")]
    pub intents: pb::Intents,
}

/// Plays one match in this process, and writes its traffic to a file that lasts until dropped.
pub(super) fn record(mut game: Deathmatch, hz: f32, cache: &Cache) -> Result<TempPath> {
    let tap = Tap::default();
    let geometry = Tapped(Library::new(cache.clone()), tap.clone());
    let world = World::new(
        geometry.clone(),
        Tapped(Local { geometry, minds: Minds::default() }, tap.clone()),
    );
    let server = Server::start(
        Listener::new(ANY_LOCAL_PORT, NonZero::<usize>::MIN),
        hindbrain_world::SERVICE_NAME,
        move |workers| world.routes(workers),
    )?;
    let mut service = Match::open_blocking(&server.address().to_string(), game.setup(true))?;

    let mut tape = Tape::default();
    for _ in 0..(WARM_UP_S * hz) as usize + TICKS {
        game.take_declarations().into_iter().for_each(|declarations| service.declare(declarations));
        let intents = service.step_blocking(game.tick())?;
        tape.ticks.push(Traffic { intents: intents.clone(), ..tap.with(std::mem::take) });
        game.accept(intents);
        game.advance();
    }
    tape.ticks.drain(..tape.ticks.len() - TICKS);
    let path = tempfile::NamedTempFile::new()?.into_temp_path();
    std::fs::write(&path, tape.encode_to_vec())?;
    Ok(path)
}

/// The tick in progress.
#[derive(Clone, Default)]
struct Tap(Arc<Mutex<Traffic>>);

impl Tap {
    fn with<T>(&self, change: impl FnOnce(&mut Traffic) -> T) -> T {
        change(&mut hindbrain_ops::lock(&self.0))
    }
}

/// A service or a session, with what would cross its hop written down.
#[derive(Clone)]
struct Tapped<T>(T, Tap);

impl<G: Geometry> Geometry for Tapped<G> {
    type Session = Tapped<G::Session>;

    async fn open(&self, level: &LevelSource, booking: Booking) -> Result<Self::Session, Status> {
        Ok(Tapped(self.0.open(level, booking).await?, self.1.clone()))
    }
}

impl<S: GeometrySession> GeometrySession for Tapped<S> {
    async fn prepare(
        &mut self,
        walkers: &[(KindId, Walker)],
        wait: bool,
        baked: &Cell<f32>,
    ) -> Result<Vec<Flaw>, Status> {
        self.0.prepare(walkers, wait, baked).await
    }

    async fn look(
        &mut self,
        overlay: &Arc<Overlay>,
        batch: &SightBatch,
        answers: &mut SightAnswers,
    ) -> Result<(), Status> {
        self.0.look(overlay, batch, answers).await?;
        self.1.with(|tick| {
            (tick.look, tick.seen) = (
                cluster::write_sight(&mut Default::default(), overlay, batch),
                cluster::write_sight_answers(answers),
            )
        });
        Ok(())
    }

    async fn answer(
        &mut self,
        overlay: &Arc<Overlay>,
        inquiries: &mut [Inquiry],
    ) -> Result<(), Status> {
        self.0.answer(overlay, inquiries).await?;
        self.1.with(|tick| {
            (tick.ask, tick.answered) = (
                Some(cluster::write_questions(&mut Default::default(), overlay, inquiries)),
                Some(cluster::write_answers(inquiries)),
            )
        });
        Ok(())
    }
}

impl<B: Brain> Brain for Tapped<B> {
    type Session = Tapped<B::Session>;

    async fn open(
        &self,
        match_name: &str,
        level: &LevelName,
        booking: Booking,
    ) -> Result<Self::Session, Status> {
        Ok(Tapped(self.0.open(match_name, level, booking).await?, self.1.clone()))
    }
}

impl<S: BrainSession> BrainSession for Tapped<S> {
    fn minds(&self) -> &[String] {
        self.0.minds()
    }

    async fn change(&mut self, changes: Changes) -> Result<(), Status> {
        self.0.change(changes).await
    }

    async fn save(&mut self) -> Result<Snapshots, Status> {
        self.0.save().await
    }

    async fn restore(&mut self, snapshots: Snapshots) {
        self.0.restore(snapshots).await;
    }

    async fn think(&mut self, batch: &mut TickBatch) -> Result<(), Status> {
        self.0.think(batch).await?;
        self.1.with(|tick| {
            (tick.percepts, tick.decisions) = (
                cluster::write_percepts(&mut Default::default(), batch),
                cluster::write_decisions(batch),
            )
        });
        Ok(())
    }
}
