//! Keeping a match open: through the loss of a replica, and away from one that is draining.

use std::{
    hash::{BuildHasher, RandomState},
    net::SocketAddr,
    pin::pin,
    sync::Arc,
    time::{Duration, Instant},
};

use bytes::Bytes;
use tokio::time::{sleep, timeout};
use tonic::{Code, transport::Channel};

use crate::{
    Error, Event, Setup,
    connection::{Connection, Purpose, explain},
    dial::{self, Replica},
    mailbox::{Mailbox, Parting, SILENCE},
    pb::play_response::Message,
};

const FIRST_WAIT: Duration = Duration::from_millis(20);
const LONGEST_WAIT: Duration = Duration::from_secs(2);
const LOCKSTEP_PATIENCE: Duration = Duration::from_secs(30);
/// A setup that has opened once may be rejected by one replica, or one proxy, during an upgrade.
const REJECTIONS: u32 = 10;
/// If it was the game that stalled, the answers are already in the socket.
const SECOND_LOOK: Duration = Duration::from_millis(100);
/// How long the service has to end the stream once the game has.
const GOODBYE: Duration = Duration::from_secs(1);

pub(crate) struct Keeper {
    pub address: String,
    pub setup: Setup,
    pub mailbox: Arc<Mailbox>,
    /// Whether a service that is not there at first is waited for.
    pub waits_for_service: bool,
}

/// How a connection ended.
enum End {
    Closed,
    Lost(Error),
    /// The service took the match to have been abandoned.
    Freed(Error),
    HandedOver(Bytes, Replica, Channel),
}

impl Keeper {
    /// Runs until the match is closed.
    pub async fn run(self) {
        if let Err(error) = self.keep().await {
            self.mailbox.close(error);
        }
    }

    async fn keep(&self) -> Result<(), Error> {
        let mut connection =
            match self.unless_closed(self.open_any(None, &Purpose::default())).await {
                Err(error) if self.waits_for_service => {
                    self.recover(error, None, &Purpose::default()).await?
                }
                outcome => outcome?,
            };
        loop {
            let last = connection.replica.socket;
            let end = self.play(connection).await;
            self.mailbox.change(|state| {
                (state.stream, state.parting) = (None, None);
                state.outbox.rewind();
            });
            self.mailbox.nudge_sender();
            connection = match end {
                End::Closed => return Ok(()),
                End::Lost(Error::NotOpened(cause)) => return Err(Error::Closed(cause)),
                End::Lost(error) => self.recover(error, Some(last), &Purpose::default()).await?,
                End::Freed(error) => {
                    self.lose(&error);
                    self.unless_closed(
                        self.mailbox.watch(|state| state.outbox.has_tick().then_some(Ok(()))),
                    )
                    .await?;
                    self.recover(error, None, &Purpose::default()).await?
                }
                End::HandedOver(handover, replica, channel) => {
                    let purpose = Purpose { handover, rehearsal: false };
                    let opening = Connection::open(
                        replica,
                        channel,
                        &self.setup,
                        &self.mailbox,
                        purpose.clone(),
                    );
                    match self.unless_closed(opening).await {
                        Err(error) => self.recover(error, Some(last), &purpose).await?,
                        Ok(connection) => connection,
                    }
                }
            };
        }
    }

    async fn unless_closed<T>(
        &self,
        work: impl Future<Output = Result<T, Error>>,
    ) -> Result<T, Error> {
        tokio::select! {
            biased;
            error = self.mailbox.watch(|state| state.closed.clone()) => Err(error),
            outcome = work => outcome,
        }
    }

    /// Tries each replica once, and `avoided` last.
    async fn open_any(
        &self,
        avoided: Option<SocketAddr>,
        purpose: &Purpose,
    ) -> Result<Connection, Error> {
        let mut replicas = dial::find(&self.address).await?;
        replicas.sort_by_key(|replica| Some(replica.socket) == avoided);
        let mut worst = None;
        for replica in replicas {
            let attempt = async {
                let channel = replica.connect(&self.setup.security).await?;
                Connection::open(replica, channel, &self.setup, &self.mailbox, purpose.clone())
                    .await
            };
            match attempt.await {
                Err(error @ Error::Unreachable { .. }) => worst = worst.or(Some(error)),
                // What a replica said tells more than the absence of another.
                Err(error @ (Error::Busy(_) | Error::Denied(_))) => worst = Some(error),
                // Some replica took this setup before, so the next one may.
                Err(error @ Error::NotOpened(_)) if self.mailbox.service.get().is_some() => {
                    worst = Some(error);
                }
                outcome => return outcome,
            }
        }
        Err(worst.unwrap_or_else(|| Error::Closed("there is no address".to_owned())))
    }

    fn lose(&self, error: &Error) {
        self.mailbox.change(|state| {
            if std::mem::take(&mut state.is_connected) || self.mailbox.service.get().is_none() {
                state.announce(Event::Lost { cause: error.to_string() });
            }
        });
    }

    async fn recover(
        &self,
        mut error: Error,
        avoided: Option<SocketAddr>,
        purpose: &Purpose,
    ) -> Result<Connection, Error> {
        let patience =
            self.setup.give_up_after.or(self.setup.settings.lockstep.then_some(LOCKSTEP_PATIENCE));
        let (lost_at, mut wait, mut is_first) = (Instant::now(), Duration::ZERO, true);
        let mut rejections = 0;
        loop {
            rejections += u32::from(matches!(error, Error::NotOpened(_)));
            match error {
                Error::Closed(_) => return Err(error),
                Error::NotOpened(_) if self.mailbox.service.get().is_none() => return Err(error),
                Error::NotOpened(cause) if rejections > REJECTIONS => {
                    return Err(Error::Closed(cause));
                }
                _ if patience.is_some_and(|patience| lost_at.elapsed() >= patience) => {
                    return Err(Error::Closed(error.to_string()));
                }
                _ if std::mem::take(&mut is_first) => self.lose(&error),
                _ => {}
            }
            let attempt = async {
                back_off(&mut wait).await;
                // It may be the handover that was too much.
                let afresh = Purpose::default();
                self.open_any(avoided, if rejections > 0 { &afresh } else { purpose }).await
            };
            match self.unless_closed(attempt).await {
                Ok(connection) => return Ok(connection),
                Err(latest) => error = latest,
            }
        }
    }

    /// Passes replies to the mailbox until the stream ends.
    async fn play(&self, mut connection: Connection) -> End {
        let is_first = self.mailbox.service.set(connection.opened.clone()).is_ok();
        self.mailbox.change(|state| {
            state.stream = Some(connection.number);
            if !std::mem::replace(&mut state.is_connected, state.closed.is_none()) {
                state.announce(if is_first { Event::Opened } else { Event::Back });
            }
        });
        connection.opening = None;

        let (mut is_draining, mut successor) = (false, None);
        let mut search = pin!(self.find_successor(connection.replica.socket));
        let mut hang = pin!(self.hang_or_close());
        loop {
            let reply = tokio::select! {
                biased;
                reply = connection.replies.message() => reply,
                found = &mut search, if is_draining && successor.is_none() => {
                    successor = Some(found);
                    self.mailbox.lock().parting = Some(Parting::Wanted);
                    self.mailbox.nudge_sender();
                    continue;
                }
                is_closed = &mut hang => {
                    if !is_closed {
                        return End::Lost(connection.replica.unreachable(format!("it has not answered for {SILENCE:?}")));
                    }
                    let _ = timeout(GOODBYE, async { while let Ok(Some(_)) = connection.replies.message().await {} }).await;
                    return End::Closed;
                }
            };
            match reply.map(|reply| reply.map(|reply| reply.message)) {
                Ok(Some(Some(Message::Intents(intents)))) => {
                    self.mailbox.change(|state| state.deliver(intents))
                }
                Ok(Some(Some(Message::Refused(refused)))) => self.mailbox.change(|state| {
                    state.outbox.refused(&refused);
                    state.refuse(refused.cause);
                }),
                Ok(Some(Some(Message::Draining(_)))) => is_draining = true,
                Ok(Some(Some(Message::Handover(handover)))) => {
                    if let Some((replica, channel)) = successor.take() {
                        self.mailbox.lock().outbox.settle_all();
                        return End::HandedOver(handover.state, replica, channel);
                    }
                }
                Ok(Some(_)) => {}
                Ok(None) if self.mailbox.lock().closed.is_some() => return End::Closed,
                Ok(None) => {
                    return End::Lost(connection.replica.unreachable("it hung up".to_owned()));
                }
                Err(status) if status.code() == Code::Aborted => {
                    return End::Freed(explain(&connection.replica, &status));
                }
                Err(status) => return End::Lost(explain(&connection.replica, &status)),
            }
        }
    }

    /// True if the game has closed the match, and false if the service has hung.
    async fn hang_or_close(&self) -> bool {
        let is_silent = |state: &crate::mailbox::State| {
            !state.outbox.lockstep && state.outbox.silence() > SILENCE
        };
        loop {
            let is_closed = self
                .mailbox
                .watch(|state| {
                    (state.closed.is_some() || is_silent(state)).then_some(state.closed.is_some())
                })
                .await;
            if is_closed {
                return true;
            }
            sleep(SECOND_LOOK).await;
            if is_silent(&self.mailbox.lock()) {
                return false;
            }
        }
    }

    /// A connection to a replica that has the level ready. Behind a load balancer, that may be at
    /// the same address as the one being left.
    async fn find_successor(&self, leaving: SocketAddr) -> (Replica, Channel) {
        let (rehearsal, mut wait) =
            (Purpose { rehearsal: true, ..Purpose::default() }, Duration::ZERO);
        loop {
            back_off(&mut wait).await;
            if let Ok(connection) = self.open_any(Some(leaving), &rehearsal).await {
                return (connection.replica, connection.channel);
            }
        }
    }
}

impl Drop for Keeper {
    // So that a game waiting on another thread wakes if the runtime is shut down.
    fn drop(&mut self) {
        self.mailbox.close(Error::Closed("its runtime stopped".to_owned()));
    }
}

/// Waits about this long, so that games that lost one replica do not return in step, and doubles it.
async fn back_off(wait: &mut Duration) {
    if !wait.is_zero() {
        let chance = RandomState::new().hash_one(()) as f32 / u64::MAX as f32;
        sleep(wait.mul_f32(0.5 + chance / 2.0)).await;
    }
    *wait = (*wait * 2).clamp(FIRST_WAIT, LONGEST_WAIT);
}
