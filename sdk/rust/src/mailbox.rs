//! The bounded queues between the game's thread and the connection.

use std::{
    collections::VecDeque,
    sync::{Mutex, MutexGuard, PoisonError},
    task::{Context, Poll},
};

use futures::task::AtomicWaker;

use crate::{
    Error,
    pb::{self, play_request::Message},
};

/// Messages that may wait to be sent before a new real-time tick replaces the last.
const BACKLOG: usize = 4;
/// Messages that may wait at all. Declarations cannot be dropped, so past this the match ends.
const MAX_WAITING: usize = 4096;
/// How many sounds, hits, notices or refusals are carried over from what was skipped.
const MAX_CARRIED: usize = 256;

#[derive(Default)]
pub(crate) struct Mailbox {
    queues: Mutex<Queues>,
    sender: AtomicWaker,
    receiver: AtomicWaker,
}

#[derive(Default)]
struct Queues {
    outgoing: VecDeque<Message>,
    intents: Option<pb::Intents>,
    refusals: VecDeque<pb::Refused>,
    closed: Option<Error>,
}

/// What the service said.
pub(crate) enum Reply {
    Intents(pb::Intents),
    Refused(pb::Refused),
}

impl Mailbox {
    fn lock(&self) -> MutexGuard<'_, Queues> {
        self.queues.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn post(&self, message: Message) {
        let mut queues = self.lock();
        if queues.outgoing.len() >= MAX_WAITING {
            drop(queues);
            return self
                .close(Error::Closed(format!("{MAX_WAITING} messages are waiting to be sent")));
        }
        queues.outgoing.push_back(message);
        drop(queues);
        self.sender.wake();
    }

    /// Posts a tick in place of the last one if the connection has fallen behind.
    pub fn post_newest(&self, mut tick: pb::Tick) {
        let mut queues = self.lock();
        if queues.outgoing.len() >= BACKLOG
            && let Some(last) =
                queues.outgoing.iter().rposition(|message| matches!(message, Message::Tick(_)))
            && let Some(Message::Tick(mut skipped)) = queues.outgoing.remove(last)
        {
            for sound in &mut skipped.sounds {
                sound.time_s.get_or_insert(skipped.time_s);
            }
            for hit in &mut skipped.damage {
                hit.time_s.get_or_insert(skipped.time_s);
            }
            if skipped.round == tick.round {
                carry_over(skipped.sounds, &mut tick.sounds);
                carry_over(skipped.damage, &mut tick.damage);
            }
        }
        drop(queues);
        self.post(Message::Tick(tick));
    }

    pub fn poll_outgoing(&self, context: &mut Context<'_>) -> Poll<Option<pb::PlayRequest>> {
        self.sender.register(context.waker());
        let mut queues = self.lock();
        match queues.outgoing.pop_front() {
            _ if queues.closed.is_some() => Poll::Ready(None),
            None => Poll::Pending,
            message => Poll::Ready(Some(pb::PlayRequest { message })),
        }
    }

    pub fn deliver(&self, reply: Reply) {
        let mut queues = self.lock();
        match reply {
            Reply::Intents(mut intents) => {
                if let Some(unread) = queues.intents.take() {
                    carry_over(unread.notices, &mut intents.notices);
                }
                queues.intents = Some(intents);
            }
            Reply::Refused(refused) if queues.refusals.len() < MAX_CARRIED => {
                queues.refusals.push_back(refused)
            }
            Reply::Refused(_) => {}
        }
        drop(queues);
        self.receiver.wake();
    }

    pub fn take_reply(&self) -> Result<Option<Reply>, Error> {
        let mut queues = self.lock();
        let refusal = queues.refusals.pop_front().map(Reply::Refused);
        match (refusal.or_else(|| queues.intents.take().map(Reply::Intents)), &queues.closed) {
            (None, Some(error)) => Err(error.clone()),
            (reply, _) => Ok(reply),
        }
    }

    pub fn poll_reply(&self, context: &mut Context<'_>) -> Poll<Result<Reply, Error>> {
        self.receiver.register(context.waker());
        self.take_reply().transpose().map_or(Poll::Pending, Poll::Ready)
    }

    pub fn close(&self, error: Error) {
        self.lock().closed.get_or_insert(error);
        self.sender.wake();
        self.receiver.wake();
    }
}

/// Puts the newest of `earlier` before `later`, as far as there is room.
fn carry_over<T>(mut earlier: Vec<T>, later: &mut Vec<T>) {
    let room = MAX_CARRIED.saturating_sub(later.len());
    later.splice(..0, earlier.drain(earlier.len().saturating_sub(room)..));
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stalled_connection_keeps_the_newest_tick_every_declaration_and_the_skipped_sounds() {
        let mailbox = Mailbox::default();
        for number in 0..100 {
            mailbox.post_newest(pb::Tick {
                number,
                sounds: vec![pb::Sound::default()],
                ..Default::default()
            });
            if number == 50 {
                mailbox.post(Message::Declare(pb::Declarations::default()));
            }
        }
        let outgoing = &mailbox.lock().outgoing;
        let ticks: Vec<_> = outgoing
            .iter()
            .filter_map(|message| match message {
                Message::Tick(tick) => Some((tick.number, tick.sounds.len())),
                _ => None,
            })
            .collect();
        assert_eq!(ticks, [(0, 1), (1, 1), (2, 1), (99, 97)]);
        assert!(matches!(outgoing[3], Message::Declare(_)));
    }
}
