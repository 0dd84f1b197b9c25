//! Answering the mailbox from a match in this process.

use std::{
    panic::{AssertUnwindSafe, catch_unwind},
    pin::pin,
    sync::Arc,
    thread::{self, JoinHandle},
};

use futures::future::{self, Either};
use hindbrain_embedded::{EmbeddedMatch, Resources};
use hindbrain_wire::{Invalid, LevelName, LevelSource, Space, checkpoint::Counters};

use crate::{
    Error, Event, Setup,
    blocking::block_on,
    mailbox::Mailbox,
    pb::{self, play_request::Message},
    resumption::Step,
    saved,
};

/// A game that floods a worker with ticks still gets an answer after this many.
const MAX_SKIPPED: usize = 64;

/// What runs an embedded match.
pub(crate) enum Engine {
    OnCaller(Box<EmbeddedMatch>),
    OnWorker(JoinHandle<()>),
}

impl Engine {
    /// Waits until the level is baked.
    pub fn on_caller(setup: Setup, resources: Resources, mailbox: &Mailbox) -> Result<Self, Error> {
        Ok(Self::OnCaller(Box::new(open(setup, resources, mailbox)?)))
    }

    /// Returns at once. The mailbox tells how the opening went.
    pub fn on_worker(
        setup: Setup,
        resources: Resources,
        mailbox: Arc<Mailbox>,
    ) -> Result<Self, Error> {
        let work = move || {
            contain(&mailbox, || {
                let mut game = open(setup, resources, &mailbox)?;
                loop {
                    let closed = block_on(mailbox.wait_for_post());
                    // What was sent before the close is still played, so a recording lacks nothing.
                    while pump(&mut game, &mailbox) {}
                    closed?;
                }
            });
        };
        let thread = thread::Builder::new().name("hindbrain-embedded".to_owned()).spawn(work);
        let failed = |error| Error::NotOpened(format!("cannot start the match's thread: {error}"));
        thread.map(Self::OnWorker).map_err(failed)
    }

    /// Deals with whatever the game has just posted, unless a worker will.
    pub fn run(&mut self, mailbox: &Mailbox) {
        if let Self::OnCaller(game) = self
            && mailbox.lock().closed.is_none()
        {
            contain(mailbox, || {
                while pump(game, mailbox) {}
                Ok(())
            });
        }
    }

    /// Call it once the mailbox is closed.
    pub fn stop(self) {
        if let Self::OnWorker(thread) = self {
            let _ = thread.join();
        }
    }
}

/// An error or a panic ends the match, and not the game.
fn contain(mailbox: &Mailbox, work: impl FnOnce() -> Result<(), Error>) {
    let panicked = |_| Err(Error::Closed("the embedded match failed".to_owned()));
    if let Err(error) = catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(panicked) {
        mailbox.close(error);
    }
}

fn open(setup: Setup, resources: Resources, mailbox: &Mailbox) -> Result<EmbeddedMatch, Error> {
    let refused = |invalid: Invalid| Error::NotOpened(invalid.0);
    let space = Space::read(setup.settings.space).map_err(refused)?;
    let name = LevelName::new(setup.level.hashes(), space).map_err(refused)?;
    let chunks =
        name.chunks.iter().map(|hash| setup.level.chunk(hash).cloned()).collect::<Option<_>>();
    let chunks = chunks.ok_or_else(|| {
        Error::NotOpened("an embedded match needs the level itself, not only its hashes".to_owned())
    })?;
    let open = mailbox.change(|state| pb::Open {
        client: crate::CLIENT.to_owned(),
        level: setup.level.hashes().to_vec(),
        settings: Some(setup.settings),
        declarations: Some(state.outbox.resumption.declared.clone()),
        handover: std::mem::take(&mut state.outbox.resumption.checkpoint),
        ..pb::Open::default()
    });
    let progress = |baked| mailbox.lock().baked = baked;
    let opening =
        pin!(EmbeddedMatch::opening(open, LevelSource { name, chunks }, resources, progress));
    let closing = pin!(mailbox.watch(|state| state.closed.clone()));
    let (game, opened) = match block_on(future::select(opening, closing)) {
        Either::Left((opened, _)) => {
            opened.map_err(|status| Error::NotOpened(status.message().to_owned()))?
        }
        Either::Right((closed, _)) => return Err(closed),
    };
    if setup.saved.is_some() && !opened.resumed {
        return Err(saved::unreadable());
    }
    let _ = mailbox.service.set(opened);
    mailbox.change(|state| {
        state.is_connected = state.closed.is_none();
        state.baked = 1.0;
        state.announce(Event::Opened);
    });
    Ok(game)
}

/// Takes in what is waiting and answers it, as world would. True if there may be more.
fn pump(game: &mut EmbeddedMatch, mailbox: &Mailbox) -> bool {
    let answer = |game: &mut EmbeddedMatch| {
        if let Some(intents) = game.answer() {
            mailbox.change(|state| {
                state.outbox.resumption.note_outcomes(&intents);
                state.deliver(intents);
            });
            game.answer_queries();
        }
    };
    let most = if game.declared().rules().lockstep { 1 } else { MAX_SKIPPED };
    let mut taken = 0;
    while let Some(message) = (taken < most).then(|| mailbox.lock().outbox.pop()).flatten() {
        taken += 1;
        let outcome = match message {
            Message::Tick(tick) => game.accept(tick),
            Message::Declare(declarations) => {
                // The tick that came first was read against the declarations as they were.
                answer(game);
                let step = Step::Declare(Box::new(declarations.clone()));
                game.declare(declarations).map(|()| mailbox.lock().outbox.resumption.note(step))
            }
            Message::Save(_) => {
                answer(game);
                let checkpoint = game.checkpoint(Counters::Drop);
                mailbox.change(|state| state.deliver_save(checkpoint.into()));
                Ok(())
            }
            _ => Ok(()),
        };
        if let Err(Invalid(cause)) = outcome {
            mailbox.change(|state| state.refuse(cause));
        }
    }
    answer(game);
    taken == most
}
