//! Decisions, as the game receives them.

use hindbrain_model::{Decision, EntityId, Flaw, Intent, Tick};
use hindbrain_proto::v1 as pb;
use serde::{Deserialize, Serialize};

use crate::{Declared, Space};

/// Intents outlast this many ticks, or this long if that is more, so a hiccup does not stop the bots.
const LIFETIME_TICKS: f32 = 3.0;
const MIN_LIFETIME_S: f32 = 0.25;

/// Writes each tick's intents, and keeps the one-shot actions' counters between them.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct IntentWriter {
    /// For last tick's bots, in order of id: the life, and the actions so far in it.
    counters: Vec<(EntityId, u32, pb::Actions)>,
}

impl IntentWriter {
    /// `decisions` has one entry for each of the tick's bots.
    pub fn write(
        &mut self,
        declared: &Declared,
        tick: &Tick,
        decisions: &[Decision],
    ) -> pb::Intents {
        let (space, moment) = (declared.space, tick.moment);
        let lifetime = (LIFETIME_TICKS / declared.rules.tick_hz).max(MIN_LIFETIME_S);
        let mut reply = pb::Intents {
            tick: moment.number,
            expires_s: moment.time + f64::from(moment.delay + lifetime),
            intents: Vec::with_capacity(decisions.len()),
            ..pb::Intents::default()
        };
        for (me, decision) in tick.bots.iter().zip(decisions) {
            let Some(bot) = declared.bot(me.id) else { continue };
            let before =
                self.counters.binary_search_by_key(&(me.id, me.life), |&(id, life, _)| (id, life));
            let mut actions =
                before.map_or_else(|_| pb::Actions::default(), |index| self.counters[index].2);
            actions.presses = actions.presses.wrapping_add(decision.intent.press.into());
            actions.jumps = actions.jumps.wrapping_add(decision.intent.jump.into());
            let intent = write_intent(space, &decision.intent, bot.order.revision);
            reply.intents.push(pb::Intent {
                bot: me.id,
                life: me.life,
                actions: Some(actions),
                ..intent
            });
            reply.notices.extend(decision.notices.iter().map(|notice| pb::Notice {
                kind: notice.kind as i32,
                bot: Some(me.id),
                text: format!("bot {:?} {}", bot.name, notice.text),
                place: notice.place.map(|place| space.vector_out(place)),
            }));
        }
        self.counters.clear();
        self.counters.extend(
            reply
                .intents
                .iter()
                .map(|intent| (intent.bot, intent.life, intent.actions.unwrap_or_default())),
        );
        reply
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

fn write_intent(space: Space, intent: &Intent, order_revision: u32) -> pb::Intent {
    let speed = intent.velocity.length();
    pb::Intent {
        r#move: Some(pb::Move {
            direction: Some(if speed > 0.0 {
                space.direction_out(intent.velocity / speed)
            } else {
                pb::Vec3::default()
            }),
            speed: space.length_out(speed),
            corners: intent.corners.iter().map(|&corner| space.vector_out(corner)).collect(),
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
        }),
        status: Some(pb::Status {
            state: intent.state as i32,
            reason: intent.reason.map_or(0, |reason| reason as i32),
            withheld_shot: intent.withheld_shot.map_or(0, |reason| reason as i32),
            ignored_sound: intent.ignored_sound.map_or(0, |reason| reason as i32),
            order_revision,
            order_status: intent.order_status.map_or(0, |status| status as i32),
        }),
        ..pb::Intent::default()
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
                    assert_eq!(format!("{:?}", pb::$name::try_from(value as i32).unwrap()), format!("{value:?}"));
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
            Relation
        );
    }
}
