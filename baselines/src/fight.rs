//! Replaying a recorded fight, and keeping everything that it asks of geometry.

use std::{
    mem,
    path::Path,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
};

use hindbrain_ops::{Booking};
use anyhow::{Context, Result, bail};
use hindbrain_brain::{Local, Minds};
use hindbrain_geometry::{Geometry, GeometrySession, Library};
use hindbrain_model::{
    Flaw, Inquiry, KindId, Level, Overlay, SightAnswers, SightBatch, Walker,
};
use hindbrain_proto::{recording::v1::record::Event, v1::MatchSettings};
use hindbrain_recording::Reader;
use hindbrain_wire::{Declared, LevelName, LevelSource, Upload, read_level};
use hindbrain_world::World;
use tonic::Status;

#[derive(Default)]
pub struct Fight {
    pub level: Level,
    pub walkers: Vec<(KindId, Walker)>,
    /// One for each tick.
    pub sight: Vec<SightBatch>,
    /// With their answers.
    pub inquiries: Vec<Inquiry>,
}

impl Fight {
    pub fn read(recording: &Path) -> Result<Self> {
        let mut events = Reader::open(recording)?.filter_map(|record| {
            record.map(|record| record.event).map_err(anyhow::Error::from).transpose()
        });
        let Some(Event::Start(start)) = events.next().transpose()? else {
            bail!("it does not start with the opening of a match");
        };
        let open = start.open.unwrap_or_default();
        let settings = MatchSettings { lockstep: true, ..open.settings.unwrap_or_default() };
        let declared = Declared::new(&settings)?;
        let mut upload = Upload::new(LevelName::new(&open.level, declared.space())?, |_| None);
        while !upload.is_complete() {
            if let Event::Chunk(chunk) =
                events.next().context("it ends before its level does")??
            {
                upload.add(&chunk)?;
            }
        }
        let source = upload.finish();

        let tap = Tap { inner: Library::default(), fight: Arc::default() };
        let world =
            World::new(tap.clone(), Local { geometry: tap.clone(), minds: Minds::default() });
        actix::System::new().block_on(async {
            let first = open.declarations.unwrap_or_default();
            let mut game = world.open(&source, &settings.name, declared, &first).await?;
            for event in events {
                match event? {
                    Event::Declared(declarations) => game.declare(&declarations).await??,
                    Event::Answered(answered) => {
                        answered.ticks.iter().try_for_each(|tick| game.accept(tick).map(drop))?;
                        game.answer(None).await?;
                    }
                    _ => {}
                }
            }
            anyhow::Ok(())
        })?;
        Ok(Self { level: read_level(&source)?, ..mem::take(&mut *tap.fight()) })
    }
}

/// Geometry, or one of its sessions, with a copy kept of what passes through.
#[derive(Clone)]
struct Tap<T> {
    inner: T,
    fight: Arc<Mutex<Fight>>,
}

impl<T> Tap<T> {
    fn fight(&self) -> MutexGuard<'_, Fight> {
        self.fight.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl<G: Geometry> Geometry for Tap<G> {
    type Session = Tap<G::Session>;

    async fn open(&self, level: &LevelSource, booking: Booking) -> Result<Self::Session, Status> {
        Ok(Tap { inner: self.inner.open(level, booking).await?, fight: Arc::clone(&self.fight) })
    }
}

impl<S: GeometrySession> GeometrySession for Tap<S> {
    async fn prepare(
        &mut self,
        walkers: &[(KindId, Walker)],
        wait: bool,
    ) -> Result<Vec<Flaw>, Status> {
        self.fight().walkers = walkers.to_vec();
        self.inner.prepare(walkers, wait).await
    }

    async fn look(
        &mut self,
        overlay: &Arc<Overlay>,
        batch: &SightBatch,
        answers: &mut SightAnswers,
    ) -> Result<(), Status> {
        self.fight().sight.push(batch.clone());
        self.inner.look(overlay, batch, answers).await
    }

    async fn answer(
        &mut self,
        overlay: &Arc<Overlay>,
        inquiries: &mut [Inquiry],
    ) -> Result<(), Status> {
        self.inner.answer(overlay, inquiries).await?;
        self.fight().inquiries.extend_from_slice(inquiries);
        Ok(())
    }
}
