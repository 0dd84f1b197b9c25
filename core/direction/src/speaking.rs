//! Which member of a squad tells its news, and which events are worth a bark.

use std::collections::BTreeMap;

use hindbrain_model::{BotEvent, BotEventKind as Kind, EntityId, TickBatch, Time};

use crate::record::{Record, Said};

/// A squad does not say the same thing twice in this long.
const REPEAT_S: Time = 10.0;
/// How long a line takes to say.
const LINE_S: Time = 1.5;
/// Mates who learn something within this long of each other have learned the same thing.
const SAME_NEWS_S: Time = 3.0;

/// Drops the news that a mate has told, and sets `speaks` on the rest.
pub(crate) fn choose_speakers(
    records: &mut BTreeMap<EntityId, Record>,
    batch: &TickBatch,
    clock: Time,
    events: &mut Vec<BotEvent>,
) {
    let percept_of = |bot| {
        let index = batch.percepts.binary_search_by_key(&bot, |percept| percept.me.id);
        Some(&batch.percepts[index.ok()?])
    };
    // Whoever is nearest gets the line. A bot's own events keep their order.
    events.sort_by_cached_key(|event| {
        let away = percept_of(event.bot).map(|it| it.me.shape.feet.distance(event.place));
        away.filter(|_| is_news(event.kind)).map_or(u32::MAX, f32::to_bits)
    });
    events.retain_mut(|event| {
        let Some(record) = records.get(&event.bot) else { return true };
        let mates = record.mates.iter().filter_map(|mate| records.get(mate));
        let is_stale = is_stale(event, mates.clone(), clock);
        event.speaks = is_worth_a_bark(event, mates.chain([record]), clock);
        if let Some(record) = records.get_mut(&event.bot) {
            let spotted = record.spotted.iter_mut().filter(|it| Some(it.id) == event.subject);
            spotted.for_each(|enemy| enemy.is_told |= event.kind == Kind::Spotted);
            if !is_stale {
                record.note(event, clock);
            }
        }
        !is_stale
    });
}

impl Record {
    pub fn note(&mut self, event: &BotEvent, clock: Time) {
        // Only the last of a kind matters, unless it was said aloud or is about another.
        self.said.retain(|said| {
            let is_same = (said.kind, said.subject) == (event.kind, event.subject);
            clock - said.at < if said.aloud { REPEAT_S } else { SAME_NEWS_S }
                && (said.aloud || !is_same)
        });
        let &BotEvent { kind, subject, speaks: aloud, .. } = event;
        self.said.push(Said { kind, subject, at: clock, aloud });
    }
}

fn is_news(kind: Kind) -> bool {
    use Kind::*;
    matches!(
        kind,
        Spotted | Lost | HeardSomething | Suspicious | GaveUp | GrenadeNear | AllyDown | EnemyDown
    )
}

fn is_stale<'a>(
    event: &BotEvent,
    mut mates: impl Iterator<Item = &'a Record>,
    clock: Time,
) -> bool {
    let has_in_sight =
        |mate: &Record| mate.spotted.iter().any(|it| it.is_told && Some(it.id) == event.subject);
    let has_told = |mate: &Record, within_s: Time| {
        let mut said = mate.said.iter().filter(|said| clock - said.at <= within_s);
        said.any(|said| (said.kind, said.subject) == (event.kind, event.subject))
    };
    mates.any(|mate| match event.kind {
        Kind::Spotted => has_in_sight(mate),
        Kind::Lost => has_in_sight(mate) || has_told(mate, 0.0),
        Kind::EnemyDown | Kind::AllyDown => has_told(mate, 0.0),
        // The last to give up tells of it.
        Kind::GaveUp if mate.is_searching => true,
        kind => is_news(kind) && mate.has_said(kind, clock - SAME_NEWS_S),
    })
}

fn is_worth_a_bark<'a>(
    event: &BotEvent,
    squad: impl Iterator<Item = &'a Record>,
    clock: Time,
) -> bool {
    let is_urgent = matches!(event.kind, Kind::GrenadeOut | Kind::GrenadeNear);
    let is_a_line = !matches!(
        event.kind,
        Kind::CommandEnded | Kind::AbilityUsed | Kind::AbilityRefused | Kind::Stuck
    );
    let mut lines = squad.flat_map(|member| &member.said).filter(|said| said.aloud);
    is_a_line
        && lines.all(|said| {
            let wait_s = match said.kind == event.kind {
                true if is_urgent => LINE_S,
                true => REPEAT_S,
                false if is_urgent => 0.0,
                false => LINE_S,
            };
            clock - said.at >= wait_s
        })
}
