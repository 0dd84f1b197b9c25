//! Keeping a match open: through the loss of a replica, and away from one that is draining.

use std::{
    hash::{BuildHasher, RandomState},
    net::SocketAddr,
    pin::pin,
    sync::Arc,
    time::{Duration, Instant},
};

use tokio::time::{sleep, timeout};
use tonic::{Code, transport::Channel};

use crate::{
    Error, Event, Setup,
    connection::{Connection, Purpose, explain},
    dial::{self, Replica},
    mailbox::{Mailbox, Parting, SILENCE, State},
    pb::{self, play_response::Message},
    saved,
};

const FIRST_WAIT: Duration = Duration::from_millis(20);
const LONGEST_WAIT: Duration = Duration::from_secs(2);
const LOCKSTEP_PATIENCE: Duration = Duration::from_secs(30);
/// A setup that has opened once may be rejected by one replica, or one proxy, during an upgrade.
const REJECTIONS: u32 = 10;
/// If it was the game that stalled, the answers are already in the socket.
const SECOND_LOOK: Duration = Duration::from_millis(20);
const LOCKSTEP_LOOK: Duration = Duration::from_millis(250);
/// A match shorter than this is not worth a bake on a second replica.
const STANDBY_AFTER: Duration = Duration::from_secs(2);
/// How long the service has to end the stream once the game has.
const GOODBYE: Duration = Duration::from_millis(250);

pub(crate) struct Keeper {
    pub address: String,
    pub setup: Setup,
    pub mailbox: Arc<Mailbox>,
    /// Whether a service that is not there at first is waited for.
    pub waits_for_service: bool,
    /// Orders the replicas that the match would flee to.
    pub preference: RandomState,
}

/// How a connection ended.
enum End {
    Closed,
    Lost(Error),
    /// The service took the match to have been abandoned.
    Freed(Error),
    /// For another, which has the level ready.
    Left(Replica, Channel),
}

impl Keeper {
    /// Runs until the match is closed.
    pub async fn run(self) {
        if let Err(error) = self.keep().await {
            self.mailbox.close(error);
        }
    }

    async fn keep(&self) -> Result<(), Error> {
        let mut connection = match self.unless_closed(self.open_any(None, Purpose::Play)).await {
            Err(error) if self.waits_for_service => self.recover(error, None).await?,
            outcome => outcome?,
        };
        if self.setup.saved.is_some() && !connection.opened.resumed {
            return Err(saved::unreadable());
        }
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
                End::Lost(error) => self.recover(error, Some(last)).await?,
                End::Freed(error) => {
                    self.lose(&error);
                    self.unless_closed(
                        self.mailbox.watch(|state| state.outbox.has_tick().then_some(Ok(()))),
                    )
                    .await?;
                    self.recover(error, None).await?
                }
                End::Left(replica, channel) => {
                    let opening = Connection::open(
                        replica,
                        channel,
                        &self.setup,
                        &self.mailbox,
                        Purpose::Play,
                    );
                    match self.unless_closed(opening).await {
                        Err(error) => self.recover(error, Some(last)).await?,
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
        purpose: Purpose,
    ) -> Result<Connection, Error> {
        let mut replicas = dial::find(&self.address).await?;
        replicas.sort_by_key(|replica| Some(replica.socket) == avoided);
        self.open_first_of(replicas, purpose).await
    }

    async fn open_first_of(
        &self,
        replicas: Vec<Replica>,
        purpose: Purpose,
    ) -> Result<Connection, Error> {
        let mut worst = None;
        for replica in replicas {
            let attempt = async {
                let channel = replica.connect(&self.setup.security).await?;
                Connection::open(replica, channel, &self.setup, &self.mailbox, purpose).await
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
                let purpose =
                    if rejections > REJECTIONS / 2 { Purpose::PlayAfresh } else { Purpose::Play };
                self.open_any(avoided, purpose).await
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
            state.baked = 1.0;
            if !std::mem::replace(&mut state.is_connected, state.closed.is_none()) {
                state.announce(if is_first { Event::Opened } else { Event::Back });
            }
        });
        connection.opening = None;

        let (mut is_draining, mut successor) = (false, None);
        let mut search = pin!(self.find_successor(connection.replica.socket));
        let mut hang = pin!(self.hang_or_close());
        let mut refuge = Box::pin(self.find_refuge(connection.replica.socket));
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
                (replica, channel) = &mut refuge => {
                    self.lose(&connection.replica.unreachable("it has gone silent".to_owned()));
                    return End::Left(replica, channel);
                }
                is_closed = &mut hang => {
                    if !is_closed {
                        return End::Lost(connection.replica.unreachable(format!("it has not answered for {SILENCE:?}")));
                    }
                    let _ = timeout(GOODBYE, async { while let Ok(Some(_)) = connection.replies.message().await {} }).await;
                    return End::Closed;
                }
            };
            match reply {
                Ok(Some(pb::PlayResponse { message, checkpoint })) => {
                    let is_handed_over = self.mailbox.change(|state| {
                        state.heard_at = Some(Instant::now());
                        match message {
                            Some(Message::Intents(intents)) => {
                                state.receive(intents, checkpoint.as_ref())
                            }
                            Some(Message::Refused(refused)) => {
                                state.outbox.refused(&refused);
                                state.refuse(refused.cause);
                            }
                            Some(Message::Saved(saved)) => state.deliver_save(saved.state),
                            Some(Message::Draining(_)) => is_draining = true,
                            Some(Message::Handover(handover)) => {
                                state.outbox.settle_all();
                                state.outbox.resumption.note_handover(handover.state);
                                return true;
                            }
                            _ => {}
                        }
                        false
                    });
                    if let Some((replica, channel)) = successor.take_if(|_| is_handed_over) {
                        return End::Left(replica, channel);
                    }
                }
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
        let is_silent = |state: &mut State| !state.outbox.lockstep && state.silence() > SILENCE;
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
            if is_silent(&mut self.mailbox.lock()) {
                return false;
            }
        }
    }

    /// Another replica that has the level ready, once the one in use has been silent too long.
    /// Until then it keeps one's bake warm for a real-time match.
    async fn find_refuge(&self, in_use: SocketAddr) -> (Replica, Channel) {
        let others = async |purpose| {
            let mut replicas = dial::find(&self.address).await?;
            replicas.retain(|replica| replica.socket != in_use);
            // Always in the same order, so that the first is the one that was kept warm.
            replicas.sort_by_key(|replica| self.preference.hash_one(replica.socket));
            self.open_first_of(replicas, purpose).await
        };
        let keep_warm = async {
            let idle_s = self.mailbox.service.get().and_then(|it| it.limits).map(|it| it.idle_s);
            let every =
                Duration::try_from_secs_f32(idle_s.unwrap_or(600.0) / 2.0).unwrap_or_default();
            sleep(STANDBY_AFTER).await;
            loop {
                drop(others(Purpose::Standby).await);
                sleep(every.max(STANDBY_AFTER)).await;
            }
        };
        let flee = async {
            let mut wait = Duration::ZERO;
            loop {
                while !self.mailbox.lock().is_suspicious() {
                    wait = Duration::ZERO;
                    self.next_look().await;
                }
                sleep(SECOND_LOOK).await;
                back_off(&mut wait).await;
                if self.mailbox.lock().is_suspicious()
                    && let Ok(other) = others(Purpose::Rehearsal).await
                    && self.mailbox.lock().is_suspicious()
                {
                    return (other.replica, other.channel);
                }
            }
        };
        tokio::select! {
            refuge = flee => refuge,
            never = keep_warm, if !self.setup.settings.lockstep => never,
        }
    }

    /// In real time each tick that is sent serves as a timer.
    async fn next_look(&self) {
        match self.setup.settings.lockstep {
            true => sleep(LOCKSTEP_LOOK).await,
            false => self.mailbox.watch(|state| state.is_suspicious().then_some(())).await,
        }
    }

    /// A connection to a replica that has the level ready. Behind a load balancer, that may be at
    /// the same address as the one being left.
    async fn find_successor(&self, leaving: SocketAddr) -> (Replica, Channel) {
        let mut wait = Duration::ZERO;
        loop {
            back_off(&mut wait).await;
            if let Ok(connection) = self.open_any(Some(leaving), Purpose::Rehearsal).await {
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
