//! Catching up with what the game was told after a checkpoint was made.

use hindbrain_model::{
    BotEvent, BotEventKind as Kind, Changes, CommandId, EntityId, Moment, OrderStatus, Rules, Task,
    Time,
};

use crate::{Direction, Queries, record::Spotted};

/// The last intents that a game had, and the events since the checkpoint, each with its time.
#[derive(Default)]
pub struct Recap {
    pub moment: Option<Moment>,
    /// In order of id.
    pub bots: Vec<Recollection>,
    pub events: Vec<(BotEvent, Time)>,
    /// These two take in earlier rounds too. Each command is with the number of its event.
    pub last_event: u64,
    pub ended_commands: Vec<(u64, CommandId)>,
}

/// What one of those intents says.
pub struct Recollection {
    pub bot: EntityId,
    pub life: u32,
    pub order_revision: u32,
    pub order_status: Option<OrderStatus>,
    pub order_progress: f32,
    pub using: bool,
    /// How often it has asked for each of the game's actions.
    pub attempts: Vec<(u32, u32)>,
}

impl Direction {
    /// Carries on from a checkpoint. `everything` is what the game has declared as of the recap.
    /// Gives the bots that have since been removed and added again, whose minds are not theirs.
    pub fn resume(&mut self, rules: &Rules, everything: &Changes, recap: &Recap) -> Vec<EntityId> {
        // Nothing else undoes an order that was done.
        let is_another = |bot: &&Recollection| {
            self.records.get(&bot.bot).is_some_and(|record| {
                record.deeds.is_order_done
                    && record.order.revision == bot.order_revision
                    && bot.order_status.is_some_and(|status| status != OrderStatus::Done)
                    && everything
                        .bots
                        .binary_search_by_key(&bot.bot, |it| it.id)
                        .is_ok_and(|at| everything.bots[at].order.task == record.order.task)
                    && recap
                        .moment
                        .zip(self.last)
                        .is_some_and(|(now, then)| !now.starts_afresh_after(&then))
            })
        };
        let others: Vec<_> = recap.bots.iter().filter(is_another).map(|it| it.bot).collect();
        self.records.retain(|id, _| others.binary_search(id).is_err());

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
        // The id of one that has ended may have been used again.
        let ended = recap.ended_commands.iter().filter(|(number, _)| *number > known);
        self.commands.forget(ended.map(|&(_, id)| id));
        self.events = known.max(recap.last_event);
        self.commands.retain(&everything.requests.commands);
        self.queries.retain(&everything.requests.queries);
        if let Some(moment) = recap.moment {
            // So may that of a query, and any can be asked again.
            self.queries = Queries::default();
            self.pass_to(moment);
        }
        self.change(everything);

        for (event, time, is_ambiguous) in news {
            self.recall(rules, &event, time, is_ambiguous);
        }
        for bot in &recap.bots {
            let Some(record) = self.records.get_mut(&bot.bot) else { continue };
            record.take_up_life(bot.life);
            record.uses.await_answers(&bot.attempts);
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
        others
    }

    fn recall(&mut self, rules: &Rules, event: &BotEvent, time: Time, is_ambiguous: bool) {
        self.commands.recall(event);
        let clock = self.clock;
        let Some(record) = self.records.get_mut(&event.bot) else { return };
        event.life.into_iter().for_each(|life| record.take_up_life(life));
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
