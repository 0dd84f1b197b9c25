//! Running one actor.
//!
//! The session polls its actors itself, straight after giving one a message. Through the scheduler,
//! waking an actor would cost a good part of what its thinking does.

use std::{
    cell::RefCell,
    pin::Pin,
    rc::Rc,
    task::{self, Poll, Waker},
};

use actix::{Addr, AsyncContext, Context, Handler, MailboxError, Message, dev::ContextFut};

use crate::{
    actor::BotActor,
    table::{Cue, Table},
};

pub(crate) struct Seat {
    actor: Box<ContextFut<BotActor, Context<BotActor>>>,
    address: Addr<BotActor>,
    /// The last tick that listed the bot in this round, and its life then.
    pub seen: Option<(u64, u32)>,
}

impl Seat {
    pub fn new(actor: BotActor, table: Rc<RefCell<Table>>) -> Self {
        let mut context = Context::new();
        context.add_stream(futures::stream::poll_fn(move |_| {
            table.borrow_mut().cue.take().map_or(Poll::Pending, |cue| Poll::Ready(Some(cue)))
        }));
        let actor = Box::new(context.into_future(actor));
        Self { address: actor.address(), actor, seen: None }
    }

    /// Returns once the actor has dealt with it. Unlike the mailbox, this takes no allocation.
    pub fn prompt(&mut self, table: &RefCell<Table>, cue: Cue) {
        table.borrow_mut().cue = Some(cue);
        self.run();
    }

    pub async fn ask<M>(&mut self, message: M) -> Result<M::Result, MailboxError>
    where
        M: Message<Result: Send> + Send + 'static,
        BotActor: Handler<M>,
    {
        let reply = self.address.send(message);
        self.run();
        reply.await
    }

    /// An actor waits for nothing but messages and never stops itself, so it needs no waking.
    fn run(&mut self) {
        let _ = Pin::new(&mut *self.actor).poll(&mut task::Context::from_waker(Waker::noop()));
    }
}
