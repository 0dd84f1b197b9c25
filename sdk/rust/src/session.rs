//! A game's handle on one match.

use std::{future::poll_fn, sync::Arc, thread};

use futures::executor::block_on;

use crate::{
    Error, LevelData,
    connection::Connection,
    mailbox::{Mailbox, Reply},
    pb::{self, play_request::Message},
};

/// What a match starts with.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Setup {
    pub level: LevelData,
    pub settings: pb::MatchSettings,
    pub declarations: pb::Declarations,
}

impl Setup {
    /// A real-time match on `level`, in metres with Y up, with nothing declared yet.
    pub fn new(level: LevelData) -> Self {
        Self { level, settings: Default::default(), declarations: Default::default() }
    }
}

/// One open match. Dropping it closes the match.
///
/// In real time use [`send`](Self::send) and [`poll`](Self::poll), which never wait. In lockstep
/// use [`step`](Self::step) or [`step_blocking`](Self::step_blocking).
pub struct Match {
    mailbox: Arc<Mailbox>,
    service: pb::Opened,
    lockstep: bool,
    last_tick: Option<u64>,
}

impl Match {
    /// Opens a match at `host:port` on the current tokio runtime, once its level is baked.
    pub async fn open(address: &str, setup: Setup) -> Result<Self, Error> {
        let (game, connection) = Self::connect(address, setup).await?;
        tokio::spawn(connection.run());
        Ok(game)
    }

    /// The same for a game without a runtime. The connection gets a thread of its own, named
    /// `hindbrain-sdk`.
    pub fn open_blocking(address: &str, setup: Setup) -> Result<Self, Error> {
        let failed = |error: std::io::Error| {
            Error::NotOpened(format!("cannot start the connection's thread: {error}"))
        };
        let runtime =
            tokio::runtime::Builder::new_current_thread().enable_all().build().map_err(failed)?;
        let (game, connection) = runtime.block_on(Self::connect(address, setup))?;
        thread::Builder::new()
            .name("hindbrain-sdk".to_owned())
            .spawn(move || runtime.block_on(connection.run()))
            .map_err(failed)?;
        Ok(game)
    }

    async fn connect(address: &str, setup: Setup) -> Result<(Self, Connection), Error> {
        // Built first, so that dropping it ends the request stream if opening fails.
        let mut game = Self {
            mailbox: Arc::default(),
            service: pb::Opened::default(),
            lockstep: setup.settings.lockstep,
            last_tick: None,
        };
        let (connection, service) =
            Connection::open(address, setup, Arc::clone(&game.mailbox)).await?;
        game.service = service;
        Ok((game, connection))
    }

    /// The service's version, profiles and limits.
    pub fn service(&self) -> &pb::Opened {
        &self.service
    }

    /// Adds or changes bots, orders, kinds and so on, before the next tick. A refusal comes back
    /// from a later `poll`, `receive` or `step`.
    pub fn declare(&mut self, declarations: pb::Declarations) {
        self.mailbox.post(Message::Declare(declarations));
    }

    /// Sends a tick without waiting. If the connection has stalled, a real-time tick replaces the
    /// one before it and takes over its sounds and damage.
    pub fn send(&mut self, tick: pb::Tick) {
        self.last_tick = self.last_tick.max(Some(tick.number));
        if self.lockstep {
            self.mailbox.post(Message::Tick(tick));
        } else {
            self.mailbox.post_newest(tick);
        }
    }

    /// The newest intents, if any have come since the last call.
    pub fn poll(&mut self) -> Result<Option<pb::Intents>, Error> {
        self.mailbox.take_reply()?.map(into_intents).transpose()
    }

    /// Waits for the next intents.
    pub async fn receive(&mut self) -> Result<pb::Intents, Error> {
        into_intents(poll_fn(|context| self.mailbox.poll_reply(context)).await?)
    }

    /// Sends a tick and waits for its answer. If earlier declarations were refused, that is the
    /// error, and [`receive`](Self::receive) still gives the answer.
    pub async fn step(&mut self, tick: pb::Tick) -> Result<pb::Intents, Error> {
        let number = tick.number;
        if let Some(last) = self.last_tick.filter(|&last| number <= last) {
            return Err(Error::Refused(format!(
                "tick {number} follows tick {last}; numbers must rise"
            )));
        }
        self.send(tick);
        loop {
            let intents = self.receive().await?;
            if intents.tick == number {
                return Ok(intents);
            }
        }
    }

    /// [`step`](Self::step) for a match from [`open_blocking`](Self::open_blocking).
    pub fn step_blocking(&mut self, tick: pb::Tick) -> Result<pb::Intents, Error> {
        block_on(self.step(tick))
    }
}

impl Drop for Match {
    fn drop(&mut self) {
        self.mailbox.close(Error::Closed("the game closed the match".to_owned()));
    }
}

fn into_intents(reply: Reply) -> Result<pb::Intents, Error> {
    match reply {
        Reply::Intents(intents) => Ok(intents),
        Reply::Refused(refused) => Err(Error::Refused(refused.cause)),
    }
}
