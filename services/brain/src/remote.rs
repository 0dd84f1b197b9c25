//! Brain in other processes.
//!
//! A session keeps all that another replica would need: what has been declared, and a copy of the
//! minds. If its replica fails, the same tick is put to another.

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use hindbrain_model::{Changes, Snapshots, TickBatch, limits};
use hindbrain_ops::{AdaptiveTimeout, Arrival, Booking, Call, Peer, Replica, Replicas, trace};
use hindbrain_proto::cluster::v1::{
    OpenMatch, Percepts, Save, ThinkRequest, ThinkResponse,
    brain_service_client::BrainServiceClient, think_request::Message as Request,
    think_response::Message as Reply,
};
use hindbrain_wire::{LevelName, cluster};
use tonic::Status;

use crate::{
    Brain, BrainSession,
    backup::{Backup, Step},
};

const TIMEOUT: Duration = Duration::from_millis(300);
/// How long a match waits for any replica to take it. Then it ends, and the game opens it again.
const SEARCH_FOR: Duration = Duration::from_secs(5);
const SEARCH_EVERY: Duration = Duration::from_millis(100);
/// One tick that is the end of this many replicas would be the end of them all.
const MAX_CASUALTIES: usize = 3;

type Thinking = Call<ThinkRequest, ThinkResponse>;

#[derive(Clone)]
pub struct Remote(pub Replicas);

pub struct RemoteSession {
    replicas: Replicas,
    name: String,
    level: LevelName,
    booking: Booking,
    minds: Vec<String>,
    call: Thinking,
    overlays: cluster::OverlayStream,
    replica: Arc<Replica>,
    timeout: AdaptiveTimeout,
    /// When next to try leaving a replica that is draining.
    leave_at: Option<Instant>,
    backup: Backup,
    /// The minds have gone on from an older copy, and the game has yet to be told.
    was_rewound: bool,
}

impl Brain for Remote {
    type Session = RemoteSession;

    async fn open(
        &self,
        match_name: &str,
        level: &LevelName,
        booking: Booking,
    ) -> Result<RemoteSession, Status> {
        let open = opening(match_name, level, booking);
        let ((call, minds), replica) =
            self.0.place(booking, None, async |peer| dial(peer, &open).await).await?;
        Ok(RemoteSession {
            replicas: self.0.clone(),
            name: match_name.to_owned(),
            level: level.clone(),
            booking,
            minds,
            call,
            overlays: cluster::OverlayStream::default(),
            replica,
            timeout: AdaptiveTimeout::new(TIMEOUT, booking),
            leave_at: None,
            backup: Backup::new(booking.lockstep),
            was_rewound: false,
        })
    }
}

fn request(message: Request) -> ThinkRequest {
    ThinkRequest { message: Some(message) }
}

fn opening(name: &str, level: &LevelName, booking: Booking) -> ThinkRequest {
    request(Request::Open(OpenMatch {
        name: name.to_owned(),
        level: Some(level.to_proto()),
        booking: booking.write(),
    }))
}

/// Also gives the names of the replica's custom minds.
async fn dial(peer: &Peer, open: &ThinkRequest) -> Result<(Thinking, Vec<String>), Status> {
    let mut call = Call::start(peer, async |channel, requests| {
        BrainServiceClient::new(channel)
            .max_decoding_message_size(limits::HOP_BYTES)
            .think(requests)
            .await
    })
    .await?;
    match call.exchange(open.clone()).await?.message {
        Some(Reply::Opened(opened)) => Ok((call, opened.minds)),
        _ => Err(call.confused()),
    }
}

async fn bring_up_to_date(
    call: &mut Thinking,
    backup: &Backup,
) -> Result<cluster::OverlayStream, Status> {
    let mut overlays = cluster::OverlayStream::default();
    call.send(request(Request::Changes(cluster::write(&backup.everything())))).await;
    call.send(request(Request::Restore(cluster::write(&backup.copy)))).await;
    for step in backup.journal.iter().flatten() {
        match step {
            Step::Change(changes) => {
                call.send(request(Request::Changes(cluster::write(changes)))).await
            }
            Step::Think(batch) => {
                let batch = cluster::write_percepts(&mut overlays, batch);
                let percepts = Percepts { batch, traceparent: String::new() };
                call.send(request(Request::Percepts(percepts))).await;
                while call.receive().await?.message.is_none() {}
            }
        }
    }
    Ok(overlays)
}

impl RemoteSession {
    /// Also says whether a copy came with the reply.
    async fn exchange(&mut self, message: Request) -> Result<(Reply, bool), Status> {
        let Self { call, backup, leave_at, .. } = self;
        self.timeout
            .wait(async {
                call.send(request(message)).await;
                let mut copy = Vec::new();
                loop {
                    let response = call.receive().await?;
                    copy.extend_from_slice(&response.part);
                    if let Some(rest) = &response.snapshots {
                        copy.extend_from_slice(rest);
                        backup.note_copy(cluster::read(&copy)?);
                        copy.clear();
                    }
                    if response.draining {
                        leave_at.get_or_insert_with(Instant::now);
                    }
                    if let Some(reply) = response.message {
                        return Ok((reply, response.snapshots.is_some()));
                    }
                }
            })
            .await
    }

    async fn move_elsewhere(&mut self, is_leaving: bool) -> Result<(), Status> {
        let booking = Booking {
            arrival: Arrival::Moving,
            bots: self.backup.bots.len() as u32,
            ..self.booking
        };
        let open = opening(&self.name, &self.level, booking);
        let attempt = async |peer: &Peer| {
            let (mut call, minds) = dial(peer, &open).await?;
            let mut wanted = self.backup.bots.values().map(|bot| &bot.mind);
            if let Some(mind) = wanted.find(|mind| !mind.is_empty() && !minds.contains(mind)) {
                return Err(Status::unavailable(format!(
                    "brain at {} has no mind {mind:?}",
                    peer.address
                )));
            }
            let overlays = bring_up_to_date(&mut call, &self.backup).await?;
            Ok((call, overlays))
        };
        ((self.call, self.overlays), self.replica) =
            self.replicas.place(booking, is_leaving.then_some(&self.replica), attempt).await?;
        self.leave_at = None;
        self.was_rewound |= self.backup.is_behind && !self.booking.lockstep;
        tracing::info!(address = %self.replica.peer.address, "moved to another brain");
        Ok(())
    }

    /// A draining replica goes on serving the match until another will.
    async fn leave_if_draining(&mut self) {
        if self.leave_at.is_some_and(|when| Instant::now() >= when) {
            match self.move_elsewhere(true).await {
                Ok(()) => drop(self.replicas.metrics().handovers.inc()),
                Err(_) => self.leave_at = Some(Instant::now() + SEARCH_EVERY),
            }
        }
    }

    async fn fail_over(&mut self, status: &Status) -> Result<(), Status> {
        tracing::warn!(address = %self.replica.peer.address, cause = status.message(), "lost brain");
        self.replica.suspect();
        let started = Instant::now();
        while let Err(status) = self.move_elsewhere(false).await {
            if started.elapsed() > SEARCH_FOR {
                return Err(Status::unavailable(status.message()));
            }
            tokio::time::sleep(SEARCH_EVERY).await;
        }
        self.replicas.metrics().failovers.inc();
        Ok(())
    }
}

impl BrainSession for RemoteSession {
    fn minds(&self) -> &[String] {
        &self.minds
    }

    async fn change(&mut self, changes: Changes) -> Result<(), Status> {
        // A replica that has hung stops reading. The next tick finds that out.
        let sent = async {
            self.call.send(request(Request::Changes(cluster::write(&changes)))).await;
            Ok(())
        };
        let outcome = self.timeout.wait(sent).await;
        self.backup.note_change(changes);
        match outcome {
            Ok(()) => Ok(()),
            Err(status) => self.fail_over(&status).await,
        }
    }

    async fn think(&mut self, batch: &mut TickBatch) -> Result<(), Status> {
        self.leave_if_draining().await;

        for _ in 0..MAX_CASUALTIES {
            let percepts = Request::Percepts(Percepts {
                batch: cluster::write_percepts(&mut self.overlays, batch),
                traceparent: trace::traceparent(),
            });
            let status = match self.exchange(percepts).await {
                Ok((Reply::Decisions(decisions), has_copy)) => {
                    if !has_copy {
                        self.backup.note_tick(batch);
                    }
                    batch.was_rewound = std::mem::take(&mut self.was_rewound);
                    return Ok(cluster::read_decisions(&decisions, batch)?);
                }
                Ok(_) => self.call.confused(),
                Err(status) => status,
            };

            self.fail_over(&status).await?;
        }
        Err(Status::failed_precondition(format!(
            "tick {} was put to {MAX_CASUALTIES} brains and none answered, so the match has been ended to spare the rest",
            batch.moment.number
        )))
    }

    async fn save(&mut self) -> Result<Snapshots, Status> {
        for _ in 0..MAX_CASUALTIES {
            if self.backup.is_behind
                && let Err(status) = self.exchange(Request::Save(Save {})).await
            {
                self.fail_over(&status).await?;
            } else {
                return Ok(self.backup.copy.clone());
            }
        }
        Err(Status::unavailable("no brain would give a copy of the minds"))
    }

    async fn restore(&mut self, snapshots: Snapshots) {
        self.call.send(request(Request::Restore(cluster::write(&snapshots)))).await;
        self.backup.note_copy(snapshots);
    }
}
