//! What the game's thread and the connection share. Every queue in it is bounded.

use std::{
    collections::VecDeque,
    future::poll_fn,
    sync::{Mutex, MutexGuard, OnceLock, PoisonError},
    task::{Context, Poll},
    time::{Duration, Instant},
};

use futures::task::AtomicWaker;

use crate::{
    Error, Event,
    outbox::{MAX_CARRIED, MAX_WAITING, Outbox, carry_over},
    pb::{self, play_request::Message},
    saved,
};

/// A real-time tick that has had no answer for this long means that the service has hung.
pub(crate) const SILENCE: Duration = Duration::from_secs(2);
/// A working replica says something every 80 ms. After this long another is sought, and the match
/// moves if the silence lasts until that is ready. A lockstep game is in less of a hurry.
const SUSPICIOUS: Duration = Duration::from_millis(200);
const SUSPICIOUS_IN_LOCKSTEP: Duration = Duration::from_secs(1);
const MAX_EVENTS: usize = 64;
/// Bots' events, and answers, that wait for a game that has stopped polling.
const MAX_UNREAD: usize = 65_536;

#[derive(Default)]
pub(crate) struct Mailbox {
    state: Mutex<State>,
    /// What the service said when the match first opened.
    pub service: OnceLock<pb::Opened>,
    sender: AtomicWaker,
    game: AtomicWaker,
    keeper: AtomicWaker,
}

#[derive(Default)]
pub(crate) struct State {
    pub outbox: Outbox,
    /// The number of the stream that may take from the outbox.
    pub stream: Option<u64>,
    /// That stream's next message is `hand_over`, or it has sent that and sends no more.
    pub parting: Option<Parting>,
    pub is_connected: bool,
    pub closed: Option<Error>,
    pub token: Option<String>,
    /// The share of the level that is baked.
    pub baked: f32,
    /// When the service last said anything.
    pub heard_at: Option<Instant>,
    /// How many saves have been asked for and not yet made, and the last that was.
    pub saves_due: usize,
    pub saved: Option<Vec<u8>>,
    intents: Option<pb::Intents>,
    refusals: VecDeque<String>,
    events: VecDeque<Event>,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Parting {
    Wanted,
    Sent,
}

impl State {
    pub fn refuse(&mut self, cause: String) {
        if self.refusals.len() < MAX_CARRIED {
            self.refusals.push_back(cause);
        }
    }

    /// For how long a tick has waited with no word from the service.
    pub fn silence(&self) -> Duration {
        self.outbox.silence().min(self.heard_at.map_or(Duration::MAX, |when| when.elapsed()))
    }

    pub fn is_suspicious(&self) -> bool {
        self.silence() > if self.outbox.lockstep { SUSPICIOUS_IN_LOCKSTEP } else { SUSPICIOUS }
    }

    pub fn deliver_save(&mut self, state: bytes::Bytes) {
        self.outbox.saved();
        self.saves_due = self.saves_due.saturating_sub(1);
        self.saved = Some(saved::write(&self.outbox.resumption.declared_by_now(), state));
    }

    /// Takes in a service's answer, and passes it on unless the game has had it before.
    pub fn receive(&mut self, intents: pb::Intents, part: Option<&pb::CheckpointPart>) {
        self.outbox.answered(intents.tick);
        let resumption = &mut self.outbox.resumption;
        resumption.note_outcomes(&intents);
        let is_new = resumption.note_intents(&intents);
        part.into_iter().for_each(|part| resumption.note_part(part));
        if is_new {
            self.deliver(intents);
        }
    }

    pub fn deliver(&mut self, mut intents: pb::Intents) {
        if let Some(unread) = self.intents.take() {
            inherit(unread, &mut intents);
        }
        self.intents = Some(intents);
    }

    pub fn announce(&mut self, event: Event) {
        if self.events.len() == MAX_EVENTS {
            self.events.pop_front();
        }
        self.events.push_back(event);
    }

    pub fn take_event(&mut self) -> Option<Event> {
        self.events.pop_front()
    }

    pub fn take_intents(&mut self) -> Result<Option<pb::Intents>, Error> {
        self.take_intents_from(0)
    }

    /// Leaves the intents of any earlier tick for these to inherit.
    pub fn take_intents_from(&mut self, tick: u64) -> Result<Option<pb::Intents>, Error> {
        if let Some(cause) = self.refusals.pop_front() {
            return Err(Error::Refused(cause));
        }
        match (self.intents.take_if(|intents| intents.tick >= tick), &self.closed) {
            (None, Some(error)) => Err(error.clone()),
            (intents, _) => Ok(intents),
        }
    }
}

/// Takes over what only comes once from intents that the game will not see.
fn inherit(unread: pb::Intents, intents: &mut pb::Intents) {
    fn append<T>(mut earlier: Vec<T>, later: &mut Vec<T>) {
        earlier.append(later);
        earlier.drain(..earlier.len().saturating_sub(MAX_UNREAD));
        *later = earlier;
    }
    carry_over(unread.notices, &mut intents.notices);
    append(unread.events, &mut intents.events);
    append(unread.answers, &mut intents.answers);
}

impl Mailbox {
    pub fn lock(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// For the connection: changes the state, and wakes whoever is waiting on it.
    pub fn change<T>(&self, change: impl FnOnce(&mut State) -> T) -> T {
        let result = change(&mut self.lock());
        self.game.wake();
        result
    }

    /// Has the stream look at the state again.
    pub fn nudge_sender(&self) {
        self.sender.wake();
    }

    /// For the game: adds to the outbox.
    pub fn post(&self, add: impl FnOnce(&mut Outbox, bool)) {
        let mut state = self.lock();
        if state.outbox.is_full() {
            drop(state);
            return self
                .close(Error::Closed(format!("{MAX_WAITING} messages are waiting to be sent")));
        }
        let is_connected = state.is_connected;
        add(&mut state.outbox, is_connected);
        // Checking here spares the connection's thread a timer.
        let needs_keeper = !is_connected || state.is_suspicious();
        drop(state);
        self.sender.wake();
        if needs_keeper {
            self.keeper.wake();
        }
    }

    /// The next message for stream number `stream`.
    pub fn poll_outgoing(&self, stream: u64, context: &mut Context<'_>) -> Poll<Option<Message>> {
        let mut state = self.lock();
        if state.closed.is_some() || state.stream != Some(stream) {
            return Poll::Ready(None);
        }
        self.sender.register(context.waker());
        match state.parting {
            Some(Parting::Wanted) => {
                state.parting = Some(Parting::Sent);
                return Poll::Ready(Some(Message::HandOver(pb::HandOver {})));
            }
            Some(Parting::Sent) => return Poll::Pending,
            None => {}
        }
        let limit = self
            .service
            .get()
            .and_then(|opened| opened.limits)
            .map_or(usize::MAX, |limits| limits.message_bytes as usize);
        while let Some(message) = state.outbox.pop() {
            // The service would have to end the stream over it.
            let bytes = message.encoded_len();
            if bytes <= limit {
                state.outbox.note_sent(&message);
                return Poll::Ready(Some(message));
            }
            state.refuse(format!("a message is {bytes} bytes, and the limit is {limit}"));
            self.game.wake();
        }
        Poll::Pending
    }

    /// For an embedded match's worker: waits for a message, or for the match to close.
    #[cfg(feature = "embedded")]
    pub async fn wait_for_post(&self) -> Result<(), Error> {
        let check = |state: &mut State| match &state.closed {
            Some(error) => Some(Err(error.clone())),
            None => state.outbox.has_message().then_some(Ok(())),
        };
        self.until(&self.sender, check).await
    }

    /// For the game: waits until `check` finds something.
    pub async fn wait<T>(&self, check: impl FnMut(&mut State) -> Option<T>) -> T {
        self.until(&self.game, check).await
    }

    /// The same for the task that keeps the connection. It is woken when the match closes, when
    /// the service has been silent too long, and by the game while there is no connection.
    pub async fn watch<T>(&self, check: impl FnMut(&mut State) -> Option<T>) -> T {
        self.until(&self.keeper, check).await
    }

    async fn until<T>(
        &self,
        waker: &AtomicWaker,
        mut check: impl FnMut(&mut State) -> Option<T>,
    ) -> T {
        poll_fn(|context| {
            waker.register(context.waker());
            check(&mut self.lock()).map_or(Poll::Pending, Poll::Ready)
        })
        .await
    }

    pub fn close(&self, error: Error) {
        self.change(|state| {
            state.is_connected = false;
            state.closed.get_or_insert(error);
        });
        self.sender.wake();
        self.keeper.wake();
    }
}
