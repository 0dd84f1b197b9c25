//! Decisions, as the game receives them.

use hindbrain_model::{Attempt, EntityId, Flaw, Intent, Notice, Tick, TickBatch};
use hindbrain_proto::v1 as pb;

use crate::{Declared, Space, percept::write_percept};

/// Writes each tick's intents, and keeps the one-shot actions' counters between them.
#[derive(Default)]
pub struct IntentWriter {
    /// For last tick's bots, in order of id.
    counters: Vec<Counters>,

    spare: Vec<Counters>,
}

/// One bot's actions so far in one life.
#[derive(Default)]
struct Counters {
    bot: EntityId,
    life: u32,
    actions: pb::Actions,
    game_actions: Vec<pb::GameActionCount>,
}

impl Counters {
    fn add(&mut self, space: Space, intent: &Intent) {
        let pb::Actions { presses, jumps, reloads, uses } = &mut self.actions;
        for (counter, is_due) in [
            (presses, intent.press),
            (jumps, intent.jump),
            (reloads, intent.reload),
            (uses, intent.use_press),
        ] {
            *counter = counter.wrapping_add(is_due.into());
        }
        if let Some(Attempt { action, target, place }) = intent.game_action {
            let counter =
                match self.game_actions.binary_search_by_key(&action, |counter| counter.action) {
                    Ok(at) => &mut self.game_actions[at],
                    Err(at) => self.game_actions.insert_mut(at, pb::GameActionCount::default()),
                };
            *counter = pb::GameActionCount {
                action,
                count: counter.count.wrapping_add(1),
                target,
                place: place.map(|it| space.vector_out(it)),
            };
        }
    }
}

impl IntentWriter {
    /// One that carries on from these.
    pub(crate) fn after(last: &pb::Intents) -> Self {
        let counters = |it: &pb::Intent| {
            (it.bot, it.life, it.actions.unwrap_or_default(), it.game_actions.clone())
        };
        Self::with(last.intents.iter().map(counters).collect())
    }

    pub(crate) fn with(counters: hindbrain_unpack::Counters) -> Self {
        let read =
            |(bot, life, actions, game_actions)| Counters { bot, life, actions, game_actions };
        Self { counters: counters.into_iter().map(read).collect(), spare: Vec::new() }
    }

    pub(crate) fn counters(&self) -> hindbrain_unpack::Counters {
        self.counters
            .iter()
            .map(|it| (it.bot, it.life, it.actions, it.game_actions.clone()))
            .collect()
    }

    pub fn write(&mut self, declared: &Declared, tick: &Tick, batch: &TickBatch) -> pb::Intents {
        let (space, moment) = (declared.space, tick.moment);
        let lifetime = declared.rules.intent_lifetime_s();
        let mut reply = pb::Intents {
            tick: moment.number,
            time_s: moment.time,
            round: moment.round,
            expires_s: moment.time + f64::from(moment.delay + lifetime),
            intents: Vec::with_capacity(batch.decisions.len()),
            dormant: tick.dormant.clone(),
            ..pb::Intents::default()
        };
        std::mem::swap(&mut self.counters, &mut self.spare);
        let mut before = self.spare.drain(..).peekable();
        for (percept, decision) in batch.percepts.iter().zip(&batch.decisions) {
            let (id, life) = (percept.me.id, percept.me.life);
            let Some(bot) = declared.bot(id) else { continue };
            while before.next_if(|old| old.bot < id).is_some() {}
            let kept = before.next_if(|old| (old.bot, old.life) == (id, life));
            let counters = self.counters.push_mut(kept.unwrap_or(Counters {
                bot: id,
                life,
                ..Counters::default()
            }));
            counters.add(space, &decision.intent);
            reply.intents.push(write_intent(
                declared,
                &decision.intent,
                counters,
                bot.order.revision,
                percept.suspicion,
            ));
            reply.percepts.extend(declared.sends_percepts.then(|| write_percept(space, percept)));
            reply.notices.extend(decision.notices.iter().map(|notice| pb::Notice {
                bot: Some(id),
                text: format!("bot {:?} {}", bot.name, notice.text),
                ..write_notice(space, notice)
            }));
        }
        reply
    }
}

pub fn write_notice(space: Space, notice: &Notice) -> pb::Notice {
    pb::Notice {
        kind: notice.kind as i32,
        bot: None,
        text: notice.text.clone(),
        place: notice.place.map(|place| space.vector_out(place)),
    }
}

pub fn write_flaw(space: Space, flaw: &Flaw) -> pb::Notice {
    pb::Notice {
        kind: pb::NoticeKind::LevelFlaw.into(),
        bot: None,
        text: flaw.text.clone(),
        place: flaw.place.map(|place| space.vector_out(place)),
    }
}

fn write_intent(
    declared: &Declared,
    intent: &Intent,
    counters: &Counters,
    order_revision: u32,
    suspicion: f32,
) -> pb::Intent {
    let space = declared.space;
    let speed = intent.velocity.length();
    let corners = intent.corners.iter().take(declared.corners_sent);
    pb::Intent {
        r#move: Some(pb::Move {
            direction: Some(if speed > 0.0 {
                space.direction_out(intent.velocity / speed)
            } else {
                pb::Vec3::default()
            }),
            speed: space.length_out(speed),
            stance: intent.stance.map_or(0, |stance| stance as i32),
            corners: corners.map(|&corner| space.vector_out(corner)).collect(),
            link: intent.link.map(|link| pb::LinkTaken {
                id: link.id,
                kind: link.kind as i32,
                to: Some(space.vector_out(link.to)),
            }),
        }),
        look: Some(pb::Look {
            yaw: space.yaw_out(intent.view.yaw),
            elevation: intent.view.elevation,
            point: intent.aim_point.map(|point| space.vector_out(point)),
        }),
        fire: Some(pb::Fire {
            trigger: intent.trigger,
            weapon: intent.weapon,
            target: intent.target,
            sights: intent.sights,
        }),
        status: Some(pb::Status {
            state: intent.state as i32,
            reason: intent.reason.map_or(0, |reason| reason as i32),
            withheld_shot: intent.withheld_shot.map_or(0, |reason| reason as i32),
            ignored_sound: intent.ignored_sound.map_or(0, |reason| reason as i32),
            order_revision,
            order_progress: intent.order_progress,
            suspicion,
            order_status: intent.order_status.map_or(0, |status| status as i32),
        }),
        bot: counters.bot,
        life: counters.life,
        actions: Some(counters.actions),
        using: intent.using,
        state_name: String::from(&*intent.state_name),
        reason_name: String::from(&*intent.reason_name),
        withheld_shot_name: String::from(&*intent.withheld_shot_name),
        game_actions: counters.game_actions.clone(),
        ability: intent.ability.map(|it| pb::AbilityUse {
            id: it.id,
            winding_up: it.winding_up,
            target: it.target,
            place: Some(space.vector_out(it.place)),
        }),
    }
}

#[cfg(test)]
mod tests {
    use hindbrain_model as model;

    use super::*;

    #[test]
    fn the_model_and_the_protocol_give_each_code_the_same_name() {
        macro_rules! compare {
            ($($name:ident),*) => {$(
                for &value in model::$name::ALL {
                    let theirs = pb::$name::try_from(value as i32).unwrap();
                    assert_eq!(format!("{theirs:?}"), format!("{value:?}"));
                    assert!(theirs.as_str_name().to_lowercase().ends_with(&value.name()));
                }
                assert_eq!((1..1000).filter(|&code| pb::$name::is_valid(code)).count(), model::$name::ALL.len());
            )*};
        }
        compare!(
            State,
            Reason,
            OrderStatus,
            NoticeKind,
            LinkKind,
            Engagement,
            TriggerKind,
            Stance,
            BotEventKind,
            CommandResult,
            AnswerStatus,
            Relation
        );
    }
}
