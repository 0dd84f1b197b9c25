//! The commands that are under way, and how each ends.

use std::collections::{BTreeMap, BTreeSet};

use glam::Vec3;
use hindbrain_model::{
    BotEvent, BotEventKind as Kind, Command, CommandId, CommandResult, Directive, EntityId,
    Percept, Requests, Tick, TickBatch, Time,
};
use serde::{Deserialize, Serialize};

/// How long a command with no time of its own has to be achieved.
const PATIENCE_S: f32 = 15.0;
const BURST_S: f32 = 3.0;

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Commands {
    /// Each bot's. No list is empty.
    running: BTreeMap<EntityId, Vec<Running>>,
    /// Those whose events are still to be given.
    ended: Vec<(Command, CommandResult)>,
}

#[derive(Serialize, Deserialize)]
struct Running {
    command: Command,
    /// `None` until the next tick.
    begun: Option<Begun>,
    is_achieved: bool,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
struct Begun {
    at: Time,
    life: u32,
}

impl Commands {
    pub fn declare(&mut self, Requests { cancelled, commands, .. }: &Requests) {
        if cancelled.is_empty() && commands.is_empty() {
            return;
        }
        let cancelled = BTreeSet::from_iter(cancelled);
        self.end(|it| cancelled.contains(&it.command.id).then_some(CommandResult::Cancelled));
        let running = self.running.values().flatten().map(|it| it.command.id);
        let mut known: BTreeSet<_> = running.chain(self.ended.iter().map(|it| it.0.id)).collect();
        // An id is free again in the message that cancels it.
        known.retain(|id| !cancelled.contains(id));
        for &command in commands.iter().filter(|command| known.insert(command.id)) {
            let own = self.running.entry(command.bot).or_default();
            let faculty = command.directive.faculty();
            let replaced = own.extract_if(.., |old| old.command.directive.faculty() == faculty);
            self.ended.extend(replaced.map(|old| (old.command, CommandResult::Cancelled)));
            own.push(Running { command, begun: None, is_achieved: false });
        }
    }

    /// Forgets the oldest with each of these ids.
    pub fn forget(&mut self, ids: impl Iterator<Item = CommandId>) {
        let mut running = BTreeSet::new();
        for id in ids {
            match self.ended.iter().position(|(command, _)| command.id == id) {
                Some(index) => drop(self.ended.remove(index)),
                None => drop(running.insert(id)),
            }
        }
        self.running.retain(|_, own| {
            own.retain(|it| !running.contains(&it.command.id));
            !own.is_empty()
        });
    }

    /// Forgets those that the game has had the end of.
    pub fn retain(&mut self, unfinished: &[Command]) {
        let ids: BTreeSet<CommandId> = unfinished.iter().map(|command| command.id).collect();
        self.running.retain(|_, own| {
            own.retain(|it| ids.contains(&it.command.id));
            !own.is_empty()
        });
        self.ended.retain(|(command, _)| ids.contains(&command.id));
    }

    pub fn begin_round(&mut self) {
        self.end(|it| it.begun.map(|_| CommandResult::BotAbsent));
    }

    pub fn begin(&mut self, tick: &mut Tick, clock: Time) {
        self.end(|running| {
            let Running { command, begun, .. } = running;
            let index = tick.bots.binary_search_by_key(&command.bot, |me| me.id);
            let Ok(life) = index.map(|index| tick.bots[index].life) else {
                return Some(CommandResult::BotAbsent);
            };
            if begun.is_none()
                && let Some(entity) = command.entity
            {
                let Some(index) = tick.index_of(entity) else {
                    return Some(CommandResult::NoTarget);
                };
                command.place = Some(tick.entities[index].shape.centre());
            }
            let begun = begun.get_or_insert(Begun { at: clock, life });
            (begun.life != life).then_some(CommandResult::BotAbsent)
        });
        tick.commanded.clear();
        tick.commanded.extend(
            (self.running.iter())
                .map(|(&bot, own)| (bot, own.iter().find_map(|it| it.command.quarry()))),
        );
    }

    pub fn brief(&mut self, percept: &mut Percept) {
        for Running { command, .. } in self.running.get_mut(&percept.me.id).into_iter().flatten() {
            let seen = command.entity.and_then(|entity| percept.contact(entity));
            command.place = seen.map(|it| it.shape.centre()).or(command.place);
            percept.brief.commands.push(*command);
        }
    }

    /// `events` has what else has happened in this tick.
    pub fn finish(&mut self, batch: &TickBatch, clock: Time, events: &mut Vec<BotEvent>) {
        let index_of = |bot| batch.percepts.binary_search_by_key(&bot, |it| it.me.id).ok();
        self.end(|running| {
            let index = index_of(running.command.bot)?;
            let reports = &batch.decisions[index].report.commands;
            let report = reports.iter().find(|(id, _)| *id == running.command.id).map(|it| it.1);
            let is_gone = |entity| batch.percepts[index].gone.contains(&entity);
            running.judge(report, running.command.entity.is_some_and(is_gone), clock, events)
        });
        events.extend(self.ended.drain(..).map(|(command, result)| {
            let feet = index_of(command.bot).map(|index| batch.percepts[index].me.shape.feet);
            BotEvent {
                kind: Kind::CommandEnded,
                bot: command.bot,
                subject: command.entity,
                place: command.place.or(feet).unwrap_or(Vec3::ZERO),
                command: Some((command.id, result)),
                ..BotEvent::default()
            }
        }));
    }

    /// Takes in an event that the game has had, and that this has no record of.
    pub fn recall(&mut self, event: &BotEvent) {
        for running in self.running.get_mut(&event.bot).into_iter().flatten() {
            running.is_achieved |= running.is_achieved_by(event);
        }
    }

    fn end(&mut self, mut result: impl FnMut(&mut Running) -> Option<CommandResult>) {
        self.running.retain(|_, own| {
            own.retain_mut(|running| {
                let result = result(running);
                self.ended.extend(result.map(|result| (running.command, result)));
                result.is_none()
            });
            !own.is_empty()
        });
    }
}

impl Running {
    fn is_achieved_by(&self, event: &BotEvent) -> bool {
        event.bot == self.command.bot
            && match self.command.directive {
                Directive::ThrowAt { .. } => event.kind == Kind::GrenadeOut,
                Directive::UseAbility(id) => {
                    (event.kind, event.ability) == (Kind::AbilityUsed, Some(id))
                }
                _ => false,
            }
    }

    /// `report` is what the mind says of it, and `is_gone` whether it has seen the entity go.
    fn judge(
        &mut self,
        report: Option<CommandResult>,
        is_gone: bool,
        clock: Time,
        events: &[BotEvent],
    ) -> Option<CommandResult> {
        use {CommandResult::*, Directive::*};
        let Command { directive, seconds, .. } = self.command;
        let is_one_deed = matches!(directive, ThrowAt { .. } | UseAbility(_));
        let is_standing = matches!(directive, KeepPace { .. } | Prefer);
        self.is_achieved |= report == Some(Succeeded)
            || is_one_deed && events.iter().any(|event| self.is_achieved_by(event));
        let limit_s = seconds.unwrap_or(match directive {
            FireAt => BURST_S,
            _ if is_standing => f32::MAX,
            _ => PATIENCE_S,
        });
        let is_late = clock - self.begun?.at + 1e-4 >= Time::from(limit_s);
        let is_over = match directive {
            ThrowAt { .. } => true,
            // It reports the end of the use, or that it has no more to do.
            UseAbility(_) => report.is_some(),
            FireAt | KeepPace { .. } | Prefer => false,
            LookAt | TakeCoverFrom | FleeFrom { .. } => seconds.is_none(),
        };
        match report {
            Some(Refused) => Some(Refused),
            _ if self.is_achieved && (is_over || is_late && !is_one_deed) => Some(Succeeded),
            _ if is_gone && !is_one_deed => Some(Succeeded),
            Some(failure) if failure != Succeeded => Some(failure),
            _ => (is_late && !self.is_achieved).then_some(TimedOut),
        }
    }
}
