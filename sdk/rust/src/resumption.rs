//! All that another replica needs to carry a match on.
//!
//! That is the declarations, the newest checkpoint, and what has happened since. In lockstep that
//! is a journal of messages to send again, which makes the match exactly what it was. In real time
//! it is the last intents and the events, so that what has been done stays done.

use std::collections::VecDeque;

use bytes::Bytes;

use crate::{
    ledger::{self, Outcomes},
    pb::{self, play_request::Message},
};

/// Far more than come between two checkpoints. Past this, lockstep resumes as real time does.
const MAX_STEPS: usize = 8192;
const MAX_EVENTS: usize = 4096;
const MAX_CHECKPOINT_BYTES: usize = 4 << 20;

#[derive(Default)]
pub(crate) struct Resumption {
    /// All but what is in the journal.
    pub declared: pb::Declarations,
    pub checkpoint: Bytes,
    /// The next, and the tick that it was made after.
    arriving: (u64, Vec<u8>),
    journal: Option<VecDeque<Step>>,
    /// The journal does not reach back to the checkpoint.
    has_gap: bool,
    /// Without what is only about moving and aiming.
    last: Option<pb::Intents>,
    /// Since the checkpoint, each with its tick. `None` if there are no checkpoints.
    events: Option<VecDeque<(u64, pb::BotEvent)>>,
}

pub(crate) enum Step {
    Declare(Box<pb::Declarations>),
    Tick(Box<pb::Tick>),
    /// Of the tick before.
    Outcomes(Outcomes),
}

impl Resumption {
    pub fn new(declared: pb::Declarations, checkpoint: Bytes) -> Self {
        Self { declared, checkpoint, ..Self::default() }
    }

    pub fn expect_checkpoints(&mut self, lockstep: bool) {
        self.journal = lockstep.then(VecDeque::new);
        self.events = Some(VecDeque::new());
    }

    /// Takes in something that the service has accepted.
    pub fn note(&mut self, step: Step) {
        let Some(journal) = &mut self.journal else { return step.apply(&mut self.declared) };
        journal.push_back(step);
        if journal.len() > MAX_STEPS {
            self.fold(usize::MAX);
            self.has_gap = true;
        }
    }

    pub fn note_outcomes(&mut self, intents: &pb::Intents) {
        if let Some(outcomes) = Outcomes::of(intents) {
            self.note(Step::Outcomes(outcomes));
        }
    }

    /// False if the game has had these already, and they have come of sending the journal again.
    pub fn note_intents(&mut self, intents: &pb::Intents) -> bool {
        if self.last.as_ref().is_some_and(|last| intents.tick <= last.tick) {
            return false;
        }
        let last = self.last.get_or_insert_default();
        if let Some(events) = &mut self.events {
            if last.round != intents.round {
                // These are all that outlasts a round.
                for (_, event) in events.iter_mut() {
                    *event = pb::BotEvent {
                        number: event.number,
                        command: event.command,
                        ..Default::default()
                    };
                }
            }
            events.extend(intents.events.iter().map(|event| (intents.tick, *event)));
            events.drain(..events.len().saturating_sub(MAX_EVENTS));
        }
        (last.tick, last.time_s, last.round) = (intents.tick, intents.time_s, intents.round);
        last.intents.clear();
        last.intents.extend(intents.intents.iter().map(|intent| pb::Intent {
            bot: intent.bot,
            life: intent.life,
            actions: intent.actions,
            game_actions: intent.game_actions.clone(),
            status: intent.status,
            using: intent.using,
            ..pb::Intent::default()
        }));
        true
    }

    pub fn note_part(&mut self, part: &pb::CheckpointPart) {
        let (tick, bytes) = &mut self.arriving;
        if std::mem::replace(tick, part.tick) != part.tick {
            bytes.clear();
        }
        if bytes.len() < MAX_CHECKPOINT_BYTES {
            bytes.extend_from_slice(&part.data);
        }
        if !part.last {
            return;
        }
        let checkpoint = std::mem::take(bytes).into();
        if let Some(journal) = &self.journal {
            let is_its = |step: &Step| matches!(step, Step::Tick(it) if it.number == part.tick);
            let Some(at) = journal.iter().position(is_its) else { return };
            self.fold(at + 1 + usize::from(matches!(journal.get(at + 1), Some(Step::Outcomes(_)))));
            self.has_gap = false;
        }
        self.checkpoint = checkpoint;
        self.events.iter_mut().for_each(|events| events.retain(|&(tick, _)| tick > part.tick));
    }

    /// Takes a checkpoint that is of the match as it is now.
    pub fn note_handover(&mut self, checkpoint: Bytes) {
        self.fold(usize::MAX);
        self.has_gap = false;
        self.checkpoint = checkpoint;
        self.events.iter_mut().for_each(VecDeque::clear);
    }

    fn fold(&mut self, steps: usize) {
        if let Some(journal) = &mut self.journal {
            journal
                .drain(..steps.min(journal.len()))
                .for_each(|step| step.apply(&mut self.declared));
        }
    }

    /// All that has been declared, the journal included.
    pub fn declared_by_now(&self) -> pb::Declarations {
        let mut declared = self.declared.clone();
        for step in self.journal.iter().flatten() {
            match step {
                Step::Declare(later) => ledger::merge(&mut declared, (**later).clone()),
                Step::Outcomes(outcomes) => outcomes.close(&mut declared),
                Step::Tick(_) => {}
            }
        }
        declared
    }

    /// For `Open.last_intents`.
    pub fn recap(&self) -> Option<pb::Intents> {
        let last = self.last.clone().filter(|_| self.journal.is_none() || self.has_gap)?;
        let events = self.events.iter().flatten().map(|&(_, event)| event);
        Some(pb::Intents { events: events.collect(), ..last })
    }

    /// The connection has ended. Gives what the next must be sent first.
    pub fn rewind(&mut self) -> Vec<Message> {
        self.arriving.1.clear();
        if self.has_gap {
            self.fold(usize::MAX);
        }
        // Together the pieces may be more than one message holds.
        let pieces = self.declared.pieces.drain(..).map(|piece| {
            Message::Declare(pb::Declarations { pieces: vec![piece], ..Default::default() })
        });
        let journal = self.journal.iter_mut().flat_map(|journal| journal.drain(..));
        let journal = journal.filter_map(|step| match step {
            Step::Declare(declarations) => Some(Message::Declare(*declarations)),
            Step::Tick(tick) => Some(Message::Tick(*tick)),
            Step::Outcomes(_) => None,
        });
        pieces.chain(journal).collect()
    }
}

impl Step {
    fn apply(self, declared: &mut pb::Declarations) {
        match self {
            Self::Declare(later) => ledger::merge(declared, *later),
            Self::Outcomes(outcomes) => outcomes.close(declared),
            Self::Tick(_) => {}
        }
    }
}
