//! Running one match's actors.
//!
//! An actor is polled as soon as it has a message. Left to the scheduler, all the matches that were
//! due would advance a step at a time, and push each other out of the cache.

use std::{
    collections::BTreeMap,
    pin::Pin,
    task::{self, Waker},
};

use actix::{Addr, Context, Handler, Message, dev::ContextFut};
use hindbrain_model::{EntityId, Footprint, prefetch};
use tonic::Status;

use crate::actor::BotActor;

#[derive(Default)]
pub(crate) struct Runner {
    actors: BTreeMap<EntityId, Running>,
}

struct Running {
    address: Addr<BotActor>,
    task: Box<ContextFut<BotActor, Context<BotActor>>>,
    footprint: Footprint,
}

impl Runner {
    pub fn start(&mut self, id: EntityId, actor: BotActor) {
        let task = Box::new(Context::new().into_future(actor));
        self.actors
            .insert(id, Running { address: task.address(), task, footprint: Footprint::default() });
    }

    pub fn stop(&mut self, id: EntityId) {
        self.actors.remove(&id);
    }

    pub fn has(&self, id: EntityId) -> bool {
        self.actors.contains_key(&id)
    }

    pub fn ids(&self) -> Vec<EntityId> {
        self.actors.keys().copied().collect()
    }

    pub fn note_footprint(&mut self, id: EntityId, footprint: &Footprint) {
        self.actors.entry(id).and_modify(|running| running.footprint = *footprint);
    }

    /// Call it a little before a bot is sent its percept.
    pub fn prefetch(&self, id: EntityId) {
        if let Some(Running { task, footprint, .. }) = self.actors.get(&id) {
            prefetch(&**task);
            footprint.prefetch();
        }
    }

    /// Puts a message in a bot's mailbox, and gives the reply.
    pub async fn send<M>(&mut self, id: EntityId, message: M) -> Result<M::Result, Status>
    where
        M: Message<Result: Send> + Send + 'static,
        BotActor: Handler<M>,
    {
        let Some(Running { address, task, .. }) = self.actors.get_mut(&id) else {
            return Err(Status::failed_precondition("a percept is for a bot that has no actor"));
        };
        let reply = address.send(message);
        // An actor waits for nothing but messages, so it needs no waking.
        let _ = Pin::new(&mut **task).poll(&mut task::Context::from_waker(Waker::noop()));
        reply.await.map_err(|error| Status::internal(format!("a bot's actor stopped: {error}")))
    }
}
