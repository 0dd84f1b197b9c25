//! The last intents that a game had, as it shows them when it opens a match again.

use hindbrain_model::{BotEvent, BotEventKind, Moment, OrderStatus, Time, limits};
use hindbrain_proto::v1 as pb;
use hindbrain_sim::{Recap, Recollection};

use crate::{
    Space,
    invalid::{Checked, at_most, in_range, time},
};

pub(crate) fn read_recap(last: &pb::Intents, space: Space) -> Checked<Recap> {
    at_most("intents", last.intents.len(), limits::BOTS)?;
    at_most("events", last.events.len(), limits::REQUESTS)?;
    let mut bots: Vec<_> = last.intents.iter().map(read_intent).collect::<Checked<_>>()?;
    bots.sort_unstable_by_key(|it| it.bot);
    let events = last.events.iter().filter_map(|event| read_event(event, space).transpose());
    Ok(Recap {
        moment: Some(Moment {
            number: last.tick,
            time: time(last.time_s)?,
            round: last.round,
            delay: 0.0,
        }),
        bots,
        events: events.collect::<Checked<_>>()?,
        last_event: last.events.iter().map(|event| event.number).max().unwrap_or(0),
        ended_commands: last
            .events
            .iter()
            .filter_map(|it| Some((it.number, it.command?)))
            .collect(),
    })
}

fn read_intent(intent: &pb::Intent) -> Checked<Recollection> {
    at_most("game actions", intent.game_actions.len(), limits::DECLARED)?;
    let status = intent.status.unwrap_or_default();
    Ok(Recollection {
        bot: intent.bot,
        life: intent.life,
        order_revision: status.order_revision,
        order_status: OrderStatus::from_code(status.order_status),
        order_progress: in_range("order_progress", status.order_progress, 0.0..=1.0)?,
        using: intent.using,
        attempts: intent.game_actions.iter().map(|it| (it.action, it.count)).collect(),
    })
}

/// `None` for a kind that this version lacks.
fn read_event(event: &pb::BotEvent, space: Space) -> Checked<Option<(BotEvent, Time)>> {
    let Some(kind) = BotEventKind::from_code(event.kind) else { return Ok(None) };
    let &pb::BotEvent { number, bot, subject, speaks, ability, order_revision, life, .. } = event;
    // A bot may have placed a sound beyond any level.
    let place = space.optional("place", event.place).ok().flatten().unwrap_or_default();
    let read = BotEvent {
        number,
        kind,
        bot,
        subject,
        place,
        speaks,
        command: None,
        ability,
        order_revision,
        life,
    };
    Ok(Some((read, time(event.time_s)?)))
}
