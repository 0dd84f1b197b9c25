//! A game's handle on one match.

use std::{
    hash::RandomState,
    mem,
    sync::Arc,
    thread::{self, JoinHandle},
    time::Duration,
};

#[cfg(feature = "embedded")]
use crate::{Embedding, engine::Engine};
use crate::{
    Error, Setup,
    blocking::{block_for, block_on},
    keeper::Keeper,
    mailbox::Mailbox,
    outbox::Outbox,
    pb,
    resumption::Resumption,
    saved,
};

/// A change in whether the service is there.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Event {
    /// The match has opened for the first time.
    Opened,
    /// The service cannot be reached. Keep sending ticks: the match is being opened again, and
    /// meanwhile the intents in force expire.
    #[non_exhaustive]
    Lost { cause: String },
    /// The match is open again, with all that was declared. The bots have forgotten about the last
    /// second, or in lockstep nothing.
    Back,
}

/// One match. Dropping it closes the match, and waits for its thread if it has one.
///
/// In real time use [`send`](Self::send) and [`poll`](Self::poll), which never wait. In lockstep
/// use [`step`](Self::step) or [`step_blocking`](Self::step_blocking).
///
/// An address is `host:port`, or several with commas between. Every address that a host resolves
/// to is a replica. If the one in use fails or shuts down, the match moves to another by itself.
pub struct Match {
    mailbox: Arc<Mailbox>,
    last_tick: Option<u64>,
    thread: Option<JoinHandle<()>>,
    /// Never locked: the mutex only lets a match be shared between threads, as minds cannot.
    #[cfg(feature = "embedded")]
    engine: std::sync::Mutex<Option<Engine>>,
}

impl Match {
    /// Opens a match on the current tokio runtime, once its level is baked.
    pub async fn open(address: &str, setup: Setup) -> Result<Self, Error> {
        let (game, keeper) = Self::new(address, setup, false)?;
        tokio::spawn(keeper.run());
        game.once_open().await
    }

    /// The same for a game without a runtime. The connection gets a thread of its own, named
    /// `hindbrain-sdk`.
    pub fn open_blocking(address: &str, setup: Setup) -> Result<Self, Error> {
        block_on(Self::on_thread(address, setup, false)?.once_open())
    }

    /// As [`open_blocking`](Self::open_blocking), but returns at once, and keeps trying if the
    /// service is not there. Play as usual: intents come after [`Event::Opened`]. If the service
    /// finds fault with the setup, [`poll`](Self::poll) says so.
    pub fn open_in_background(address: &str, setup: Setup) -> Result<Self, Error> {
        Self::on_thread(address, setup, true)
    }

    /// Opens a match in this process, with no socket and no service, once its level is baked. It
    /// takes the same calls as any other, and in lockstep gives the same intents.
    #[cfg(feature = "embedded")]
    pub fn open_embedded(embedding: &Embedding, mut setup: Setup) -> Result<Self, Error> {
        if embedding.has_worker {
            return block_on(Self::open_embedded_in_background(embedding, setup)?.once_open());
        }
        let mut game = Self::unopened(&mut setup)?;
        game.engine = Some(Engine::on_caller(setup, embedding.resources()?, &game.mailbox)?).into();
        // The opening is no news to a caller that has waited for it.
        game.take_event();
        Ok(game)
    }

    /// The same, but always on a worker, and it returns at once. Play as usual: intents come after
    /// [`Event::Opened`]. If the setup is at fault, [`poll`](Self::poll) says so.
    #[cfg(feature = "embedded")]
    pub fn open_embedded_in_background(
        embedding: &Embedding,
        mut setup: Setup,
    ) -> Result<Self, Error> {
        let mut game = Self::unopened(&mut setup)?;
        let mailbox = Arc::clone(&game.mailbox);
        game.engine = Some(Engine::on_worker(setup, embedding.resources()?, mailbox)?).into();
        Ok(game)
    }

    fn unopened(setup: &mut Setup) -> Result<Self, Error> {
        let first = (mem::take(&mut setup.declarations), Default::default());
        let (declared, checkpoint) = setup.saved.as_deref().map_or(Ok(first), saved::read)?;
        let mailbox = Arc::new(Mailbox::default());
        mailbox.change(|state| {
            state.outbox.lockstep = setup.settings.lockstep;
            state.outbox.resumption = Resumption::new(declared, checkpoint);
            state.token = setup.security.token.take();
        });
        Ok(Self {
            mailbox,
            last_tick: None,
            thread: None,
            #[cfg(feature = "embedded")]
            engine: None.into(),
        })
    }

    fn post(&mut self, add: impl FnOnce(&mut Outbox, bool)) {
        self.mailbox.post(add);
        #[cfg(feature = "embedded")]
        if let Ok(Some(engine)) = self.engine.get_mut() {
            engine.run(&self.mailbox);
        }
    }

    fn new(
        address: &str,
        mut setup: Setup,
        waits_for_service: bool,
    ) -> Result<(Self, Keeper), Error> {
        let game = Self::unopened(&mut setup)?;
        game.mailbox.change(|state| {
            if setup.wants_checkpoints {
                state.outbox.resumption.expect_checkpoints(setup.settings.lockstep);
            }
            if setup.saved.is_some() {
                state.outbox.rewind();
            }
        });
        let keeper = Keeper {
            address: address.to_owned(),
            setup,
            mailbox: Arc::clone(&game.mailbox),
            waits_for_service,
            preference: RandomState::new(),
        };
        Ok((game, keeper))
    }

    fn on_thread(address: &str, setup: Setup, waits_for_service: bool) -> Result<Self, Error> {
        let failed = |error: std::io::Error| {
            Error::NotOpened(format!("cannot start the connection's thread: {error}"))
        };
        let (mut game, keeper) = Self::new(address, setup, waits_for_service)?;
        // The runtime is made there too, since it leaves things in a thread's local storage.
        let run = move || match tokio::runtime::Builder::new_current_thread().enable_all().build() {
            Ok(runtime) => runtime.block_on(keeper.run()),
            Err(error) => keeper.mailbox.close(failed(error)),
        };
        game.thread = Some(
            thread::Builder::new().name("hindbrain-sdk".to_owned()).spawn(run).map_err(failed)?,
        );
        Ok(game)
    }

    async fn once_open(self) -> Result<Self, Error> {
        // The first event is always the opening.
        let opened = self
            .mailbox
            .wait(|state| state.take_event().map(Ok).or_else(|| state.closed.clone().map(Err)));
        opened.await.map(|_| self)
    }

    /// The service's version, profiles and limits, and what it found wrong with the level.
    /// `None` only until a match from [`open_in_background`](Self::open_in_background) has opened.
    pub fn service(&self) -> Option<&pb::Opened> {
        self.mailbox.service.get()
    }

    /// Whether the match is open on a service just now.
    pub fn is_connected(&self) -> bool {
        self.mailbox.lock().is_connected
    }

    /// How much of the level has been baked, from 0 to 1: for a loading screen.
    pub fn baked(&self) -> f32 {
        self.mailbox.lock().baked
    }

    /// Replaces the bearer token, for whenever the match next has to open.
    pub fn set_token(&mut self, token: Option<String>) {
        self.mailbox.lock().token = token;
    }

    /// The match as it is after all that has been sent, for a saved game: see [`Setup::saved`].
    /// While the service is lost, a real-time match gives [`Error::Busy`], and a lockstep one waits.
    pub async fn save(&mut self) -> Result<Vec<u8>, Error> {
        self.mailbox.lock().saves_due += 1;
        self.post(|outbox, _| outbox.save());
        let lost = || Error::Busy("the match cannot be saved until it is open".to_owned());
        let outcome = self.mailbox.wait(|state| match &state.closed {
            _ if state.saves_due == 0 => state.saved.take().map(Ok),
            Some(error) => Some(Err(error.clone())),
            None => (!state.is_connected && !state.outbox.lockstep).then(|| Err(lost())),
        });
        outcome.await
    }

    /// [`save`](Self::save) for a game without a runtime.
    pub fn save_blocking(&mut self) -> Result<Vec<u8>, Error> {
        block_on(self.save())
    }

    /// The oldest change in that which has not been taken. Only the last 64 are kept.
    pub fn take_event(&mut self) -> Option<Event> {
        self.mailbox.lock().take_event()
    }

    /// Adds or changes bots, orders, kinds and so on, before the next tick. A refusal comes back
    /// from a later `poll`, `receive` or `step`.
    pub fn declare(&mut self, declarations: pb::Declarations) {
        self.post(|outbox, is_connected| outbox.declare(declarations, is_connected));
    }

    /// Sends a tick without waiting. If the connection has stalled or is lost, a real-time tick
    /// replaces the one before it and takes over its sounds and damage.
    pub fn send(&mut self, tick: pb::Tick) {
        self.last_tick = self.last_tick.max(Some(tick.number));
        self.post(|outbox, is_connected| outbox.tick(tick, is_connected));
    }

    /// The newest intents, if any have come since the last call. After any error but
    /// [`Error::Refused`] the match is over.
    pub fn poll(&mut self) -> Result<Option<pb::Intents>, Error> {
        self.mailbox.lock().take_intents()
    }

    /// Waits for the next intents.
    pub async fn receive(&mut self) -> Result<pb::Intents, Error> {
        self.mailbox.wait(|state| state.take_intents().transpose()).await
    }

    /// [`receive`](Self::receive) for a game without a runtime.
    pub fn receive_blocking(&mut self) -> Result<pb::Intents, Error> {
        block_on(self.receive())
    }

    /// The same, but `None` if none have come in time.
    pub fn receive_within(&mut self, timeout: Duration) -> Result<Option<pb::Intents>, Error> {
        block_for(timeout, self.receive()).transpose()
    }

    /// Sends a tick and waits for its answer, through any reconnection. If earlier declarations
    /// were refused, that is the error, and [`receive`](Self::receive) still gives the answer.
    pub async fn step(&mut self, tick: pb::Tick) -> Result<pb::Intents, Error> {
        let number = tick.number;
        if let Some(last) = self.last_tick.filter(|&last| number <= last) {
            return Err(Error::Refused(format!(
                "tick {number} follows tick {last}; numbers must rise"
            )));
        }
        self.last_tick = Some(number);
        self.post(|outbox, is_connected| outbox.awaited_tick(tick, is_connected));
        self.mailbox.wait(|state| state.take_intents_from(number).transpose()).await
    }

    /// [`step`](Self::step) for a game without a runtime.
    pub fn step_blocking(&mut self, tick: pb::Tick) -> Result<pb::Intents, Error> {
        block_on(self.step(tick))
    }
}

impl Drop for Match {
    fn drop(&mut self) {
        self.mailbox.close(Error::Closed("the game closed the match".to_owned()));
        #[cfg(feature = "embedded")]
        if let Some(engine) = self.engine.get_mut().ok().and_then(Option::take) {
            engine.stop();
        }
        if let Some(thread) = self.thread.take() {
            let _ = thread.join();
        }
    }
}
