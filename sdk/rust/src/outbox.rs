//! What the game has said: waiting to be sent, sent and not yet answered, or accepted.

use std::{
    collections::VecDeque,
    time::{Duration, Instant},
};

use crate::{
    pb::{self, play_request::Message},
    resumption::{Resumption, Step},
};

/// Messages that may wait to be sent before a new real-time tick replaces the last.
const BACKLOG: usize = 4;
/// Messages that may wait at all. Declarations cannot be dropped, so past this the match ends.
pub(crate) const MAX_WAITING: usize = 16_384;
/// How many sounds, hits, notices or refusals are carried over from what was skipped.
pub(crate) const MAX_CARRIED: usize = 256;

#[derive(Default)]
pub(crate) struct Outbox {
    pub lockstep: bool,
    waiting: VecDeque<Message>,
    unanswered: VecDeque<Sent>,
    /// On the present connection.
    declarations_sent: u64,
    newest_sent: Option<u64>,
    awaited: Option<u64>,
    /// The hits in real-time ticks that have had no answer, each with its tick and round.
    hits: VecDeque<(u64, u32, pb::Damage)>,
    /// A connection has been lost with those, so the next tick takes them over.
    are_hits_lost: bool,
    pub resumption: Resumption,
}

enum Sent {
    /// With its number on this connection.
    Declarations(u64, Box<pb::Declarations>),
    /// If the game is waiting for the answer it is kept, to be sent again.
    Tick(u64, Instant, Option<Box<pb::Tick>>),
    Save,
}

impl Outbox {
    pub fn is_full(&self) -> bool {
        self.waiting.len() >= MAX_WAITING
    }

    /// While there is no connection, orders replace the waiting ones that they outdate.
    pub fn declare(&mut self, declarations: pb::Declarations, is_connected: bool) {
        let only_orders = |all: &pb::Declarations| {
            *all == pb::Declarations { orders: all.orders.clone(), ..Default::default() }
        };
        if !is_connected && !self.lockstep && only_orders(&declarations) {
            let is_outdated =
                |old: &pb::Order| declarations.orders.iter().any(|order| order.bot == old.bot);
            self.waiting.retain(|old| !matches!(old, Message::Declare(old) if old.orders.iter().all(is_outdated) && only_orders(old)));
        }
        self.waiting.push_back(Message::Declare(declarations));
    }

    /// In real time it takes the place of the last if the connection is behind, or there is none.
    pub fn tick(&mut self, mut tick: pb::Tick, is_connected: bool) {
        if !self.lockstep
            && (self.waiting.len() >= BACKLOG || !is_connected)
            && let Some(last) =
                self.waiting.iter().rposition(|message| matches!(message, Message::Tick(_)))
            && let Some(Message::Tick(mut skipped)) = self.waiting.remove(last)
            && skipped.round == tick.round
        {
            for sound in &mut skipped.sounds {
                sound.time_s.get_or_insert(skipped.time_s);
            }
            for hit in &mut skipped.damage {
                hit.time_s.get_or_insert(skipped.time_s);
            }
            carry_over(skipped.sounds, &mut tick.sounds);
            carry_over(skipped.damage, &mut tick.damage);
            carry_over(skipped.marks, &mut tick.marks);
            skipped.reveals.retain(|reveal| !tick.reveals.contains(reveal));
            carry_over(skipped.reveals, &mut tick.reveals);
        }
        self.waiting.push_back(Message::Tick(tick));
    }

    /// A tick whose answer the game will wait for, and so which must be sent again if it is lost.
    pub fn awaited_tick(&mut self, tick: pb::Tick, is_connected: bool) {
        self.awaited = Some(tick.number);
        self.tick(tick, is_connected);
    }

    pub fn save(&mut self) {
        self.waiting.push_back(Message::Save(pb::HandOver {}));
    }

    pub fn has_tick(&self) -> bool {
        self.waiting.iter().any(|message| matches!(message, Message::Tick(_)))
    }

    #[cfg(feature = "embedded")]
    pub fn has_message(&self) -> bool {
        !self.waiting.is_empty()
    }

    pub fn pop(&mut self) -> Option<Message> {
        let mut message = self.waiting.pop_front()?;
        if let Message::Tick(tick) = &mut message
            && std::mem::take(&mut self.are_hits_lost)
        {
            let hits = self.hits.drain(..).filter(|(_, round, _)| *round == tick.round);
            carry_over(hits.map(|(.., hit)| hit).collect(), &mut tick.damage);
        }
        Some(message)
    }

    pub fn note_sent(&mut self, message: &Message) {
        match message {
            Message::Declare(declarations) => {
                self.declarations_sent += 1;
                self.unanswered.push_back(Sent::Declarations(
                    self.declarations_sent,
                    Box::new(declarations.clone()),
                ));
            }
            // In real time an old tick gets no answer.
            Message::Tick(tick) if self.lockstep || self.newest_sent < Some(tick.number) => {
                self.newest_sent = self.newest_sent.max(Some(tick.number));
                let copy = (self.lockstep || self.awaited == Some(tick.number))
                    .then(|| Box::new(tick.clone()));
                if copy.is_none() {
                    let timed = |hit: &pb::Damage| pb::Damage {
                        time_s: hit.time_s.or(Some(tick.time_s)),
                        ..*hit
                    };
                    self.hits.extend(
                        tick.damage.iter().map(|hit| (tick.number, tick.round, timed(hit))),
                    );
                    self.hits.drain(..self.hits.len().saturating_sub(MAX_CARRIED));
                }
                self.unanswered.push_back(Sent::Tick(tick.number, Instant::now(), copy));
            }
            Message::Save(_) => self.unanswered.push_back(Sent::Save),
            _ => {}
        }
        self.settle(self.unanswered.len().saturating_sub(MAX_WAITING));
    }

    /// The service has dealt with this tick, and so with all that went before it.
    pub fn answered(&mut self, tick: u64) {
        self.hits.retain(|(number, ..)| *number > tick);
        self.settle(self.position_of(tick).map_or(0, |position| position + 1));
    }

    fn position_of(&self, tick: u64) -> Option<usize> {
        self.unanswered
            .iter()
            .position(|sent| matches!(sent, Sent::Tick(number, ..) if *number == tick))
    }

    /// The same, of the oldest `save`.
    pub fn saved(&mut self) {
        let position = self.unanswered.iter().position(|sent| matches!(sent, Sent::Save));
        self.settle(position.map_or(0, |position| position + 1));
    }

    pub fn refused(&mut self, refused: &pb::Refused) {
        if let Some(tick) = refused.tick {
            self.hits.retain(|(number, ..)| *number != tick);
            if let Some(position) = self.position_of(tick) {
                self.unanswered.remove(position);
                self.settle(position);
            }
            // The service does not count a tick that it refused, so the next may have a lower number.
            self.newest_sent = None;
        }
        self.unanswered.retain(|sent| !matches!(sent, Sent::Declarations(number, _) if Some(*number) == refused.declarations));
    }

    /// The service has dealt with everything.
    pub fn settle_all(&mut self) {
        self.hits.clear();
        self.settle(self.unanswered.len());
    }

    fn settle(&mut self, count: usize) {
        for sent in self.unanswered.drain(..count) {
            match sent {
                Sent::Declarations(_, declarations) => {
                    self.resumption.note(Step::Declare(declarations))
                }
                Sent::Tick(_, _, Some(tick)) => self.resumption.note(Step::Tick(tick)),
                Sent::Tick(..) | Sent::Save => {}
            }
        }
    }

    /// How long the oldest unanswered tick has been out.
    pub fn silence(&self) -> Duration {
        let sent_at = self
            .unanswered
            .iter()
            .find_map(|sent| if let Sent::Tick(_, when, _) = sent { Some(when) } else { None });
        sent_at.map_or(Duration::ZERO, Instant::elapsed)
    }

    /// The connection has ended, so whatever it did not answer goes out again.
    pub fn rewind(&mut self) {
        (self.declarations_sent, self.newest_sent, self.are_hits_lost) = (0, None, true);
        for sent in self.unanswered.drain(..).rev() {
            match sent {
                Sent::Declarations(_, declarations) => {
                    self.waiting.push_front(Message::Declare(*declarations))
                }
                Sent::Tick(_, _, Some(tick)) => self.waiting.push_front(Message::Tick(*tick)),
                Sent::Save => self.waiting.push_front(Message::Save(pb::HandOver {})),
                Sent::Tick(..) => {}
            }
        }
        self.resumption.rewind().into_iter().rev().for_each(|it| self.waiting.push_front(it));
    }
}

/// Puts the newest of `earlier` before `later`, as far as there is room.
pub(crate) fn carry_over<T>(mut earlier: Vec<T>, later: &mut Vec<T>) {
    let room = MAX_CARRIED.saturating_sub(later.len());
    later.splice(..0, earlier.drain(earlier.len().saturating_sub(room)..));
}

#[cfg(test)]
mod tests {
    use super::*;

    fn tick(number: u64) -> pb::Tick {
        pb::Tick { number, sounds: vec![pb::Sound::default()], ..Default::default() }
    }

    fn adding(id: u64) -> pb::Declarations {
        pb::Declarations { bots: vec![pb::Bot { id, ..Default::default() }], ..Default::default() }
    }

    #[test]
    fn a_stalled_connection_keeps_the_newest_tick_every_declaration_and_the_skipped_sounds() {
        let mut outbox = Outbox::default();
        for number in 0..100 {
            outbox.tick(tick(number), true);
            if number == 50 {
                outbox.declare(adding(1), true);
            }
        }
        let summary = |message: &Message| {
            if let Message::Tick(tick) = message {
                Some((tick.number, tick.sounds.len()))
            } else {
                None
            }
        };
        assert_eq!(
            outbox.waiting.iter().map(summary).collect::<Vec<_>>(),
            [Some((0, 1)), Some((1, 1)), Some((2, 1)), None, Some((99, 97))]
        );
    }

    #[test]
    fn what_was_accepted_is_kept_what_was_refused_is_not_and_the_rest_is_sent_again() {
        let mut outbox = Outbox { lockstep: true, ..Outbox::default() };
        let unanswered = [Message::Declare(adding(3)), Message::Tick(tick(2))];
        let answered =
            [Message::Declare(adding(1)), Message::Declare(adding(2)), Message::Tick(tick(1))];
        answered.iter().chain(&unanswered).for_each(|message| outbox.note_sent(message));
        outbox.refused(&pb::Refused { declarations: Some(2), ..Default::default() });
        outbox.answered(1);
        outbox.rewind();
        assert_eq!(outbox.resumption.declared, adding(1));
        assert_eq!(outbox.waiting, unanswered);
    }

    #[test]
    fn a_long_outage_keeps_one_tick_and_each_bots_last_order() {
        let mut outbox = Outbox::default();
        for number in 0..1000 {
            let orders = vec![pb::Order { bot: number % 2, ..Default::default() }];
            outbox.declare(pb::Declarations { orders, ..Default::default() }, false);
            outbox.tick(tick(number), false);
        }
        assert_eq!(outbox.waiting.len(), 3);
    }

    #[test]
    fn the_hits_in_a_tick_that_was_lost_go_with_the_next() {
        let (mut outbox, hit) =
            (Outbox::default(), |victim| pb::Damage { victim, ..Default::default() });
        for number in 1..=3 {
            let tick = pb::Tick {
                number,
                time_s: number as f64,
                damage: vec![hit(number)],
                ..Default::default()
            };
            outbox.note_sent(&Message::Tick(tick));
        }
        outbox.answered(1);
        outbox.rewind();
        outbox.tick(pb::Tick { number: 4, ..Default::default() }, false);
        let damage = [2, 3].map(|it| pb::Damage { time_s: Some(it as f64), ..hit(it) }).into();
        assert_eq!(
            outbox.pop(),
            Some(Message::Tick(pb::Tick { number: 4, damage, ..Default::default() }))
        );
    }
}
