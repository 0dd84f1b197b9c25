//! Events, as the game receives them.

use hindbrain_model::{BotEvent, Time};
use hindbrain_proto::v1 as pb;

use crate::Space;

pub(crate) fn write_event(space: Space, time_s: Time, event: &BotEvent) -> pb::BotEvent {
    pb::BotEvent {
        number: event.number,
        time_s,
        kind: event.kind as i32,
        bot: event.bot,
        subject: event.subject,
        place: Some(space.vector_out(event.place)),
        speaks: event.speaks,
        command: event.command.map(|(id, _)| id),
        result: event.command.map_or(0, |(_, result)| result as i32),
        ability: event.ability,
        order_revision: event.order_revision,
        life: event.life,
    }
}
