//! Catching up with what the game was told after a checkpoint was made.

use hindbrain_model::{
    BotEvent, BotEventKind as Kind, Changes, EntityId, Moment, OrderStatus, Rules, Task, Time,
};

use crate::{Direction, record::Spotted};

/// The last intents that a game had, and the events since the checkpoint, each with its time.
#[derive(Default)]
pub struct Recap {
    pub moment: Option<Moment>,
    /// In order of id.
    pub bots: Vec<Recollection>,
    pub events: Vec<(BotEvent, Time)>,
}

/// What one of those intents says.
pub struct Recollection {
    pub bot: EntityId,
    pub life: u32,
    pub order_revision: u32,
    pub order_status: Option<OrderStatus>,
    pub order_progress: f32,
    pub using: bool,
}

impl Direction {
    /// Carries on from a checkpoint. `everything` is what the game has declared as of the recap.
    pub fn resume(&mut self, rules: &Rules, everything: &Changes, recap: &Recap) {
        // An event cannot tell apart two orders that the game gave one revision.
        let is_ambiguous = |id: EntityId| {
            let bot = everything.bots.binary_search_by_key(&id, |bot| bot.id);
            bot.ok().zip(self.records.get(&id)).is_some_and(|(index, record)| {
                let order = &everything.bots[index].order;
                order.revision == record.order.revision && order.task != record.order.task
            })
        };
        let known = self.events;
        let news = recap.events.iter().filter(|(event, _)| event.number > known);
        let news: Vec<_> =
            news.map(|&(event, time)| (event, time, is_ambiguous(event.bot))).collect();
        self.records.retain(|id, _| everything.bots.binary_search_by_key(id, |it| it.id).is_ok());
        self.commands.retain(&everything.requests.commands);
        self.queries.retain(&everything.requests.queries);
        if let Some(moment) = recap.moment {
            self.pass_to(moment);
        }
        self.change(everything);

        for bot in &recap.bots {
            self.records.entry(bot.bot).and_modify(|record| record.take_up_life(bot.life));
        }
        for (event, time, is_ambiguous) in news {
            self.recall(rules, &event, time, is_ambiguous);
        }
        for bot in &recap.bots {
            let Some(record) = self.records.get_mut(&bot.bot) else { continue };
            if let Some(status) = bot.order_status
                && bot.order_revision == record.order.revision
            {
                let has_arrived = status == OrderStatus::Arrived;
                record.deeds.is_order_done = status == OrderStatus::Done;
                record.deeds.order_progress = bot.order_progress;
                record.deeds.is_working = bot.using && has_arrived;
                record.has_told_of_order |= record.deeds.is_order_done
                    || has_arrived && matches!(record.order.task, Task::GoTo(_));
            }
        }
    }

    fn recall(&mut self, rules: &Rules, event: &BotEvent, time: Time, is_ambiguous: bool) {
        self.events = self.events.max(event.number);
        self.commands.recall(event);
        let clock = self.clock;
        let Some(record) = self.records.get_mut(&event.bot) else { return };
        record.note(event, clock);
        record.keep_up(event.kind, clock, 0.0);
        record.uses.recall(rules, event, time, clock);
        match (event.kind, event.subject) {
            (Kind::Spotted, Some(id)) => {
                record.spotted.retain(|enemy| enemy.id != id);
                record.spotted.push(Spotted {
                    id,
                    place: event.place,
                    seen_at: clock,
                    is_told: true,
                });
            }
            (Kind::Lost | Kind::EnemyDown, Some(id)) => {
                for member in record.mates.clone().into_iter().chain([event.bot]) {
                    let spotted = self.records.get_mut(&member).map(|it| &mut it.spotted);
                    spotted.into_iter().for_each(|it| it.retain(|enemy| enemy.id != id));
                }
            }
            (Kind::AllyDown, Some(id)) => self.standing.retain(|body| body.id != id),
            (Kind::GrenadeOut, _) => record.deeds.threw_at = Some(time),
            (Kind::OrderDone, _)
                if !is_ambiguous && event.order_revision == record.order.revision =>
            {
                record.has_told_of_order = true;
                record.deeds.is_order_done = !matches!(record.order.task, Task::GoTo(_));
            }
            _ => {}
        }
    }
}
