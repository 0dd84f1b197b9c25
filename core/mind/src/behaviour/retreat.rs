//! Leaving a fight that the bot is losing, and waiting in cover.

use glam::Vec3;
use hindbrain_model::{Goal, Reason, Time};
use serde::{Deserialize, Serialize};

use super::{Behaviour, Collect, Engage, Faculties, Transition};
use crate::{locomotion::Progress, memory::Track, situation::Situation};

/// A bot that has tried to retreat fights it out for this long afterwards.
const RESOLVE_S: f32 = 12.0;
/// How long it lies low, and the longest that it runs.
const HIDE_S: f32 = 2.0;
const RUN_S: f32 = 5.0;
/// An enemy this near cannot be outrun.
const TOO_NEAR_M: f32 = 5.0;

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Retreat {
    threat: Vec3,
    began: Time,
    hidden_since: Option<Time>,
}

impl Retreat {
    pub fn if_losing(
        situation: &Situation,
        bot: &mut Faculties,
        target: &Track,
    ) -> Option<Transition> {
        let odds = bot.memory.visible_enemies().clamp(1, 2) as f32;
        let enemy_vigour = 1.0 - target.damage_taken / situation.body.full_health;
        let is_losing = situation.vigour() < situation.profile.retreat_health * odds
            && situation.vigour() < enemy_vigour * odds
            && bot.memory.was_hurt_within(1.0, situation);
        if !is_losing
            || !situation.profile.retreats
            || situation.ground().is_some()
            || !situation.order.lets_bot_leave()
            || situation.is_within(RESOLVE_S, *bot.retreated_at)
            || situation.gap_to(&target.shape) < TOO_NEAR_M
        {
            return None;
        }
        *bot.retreated_at = Some(situation.now);
        let threat = target.shape.feet + Vec3::Y * (0.85 * target.shape.height);
        Some(Transition::To(
            Behaviour::Retreat(Self { threat, began: situation.now, hidden_since: None }),
            Reason::Losing,
        ))
    }

    pub fn step(&mut self, situation: &Situation, bot: &mut Faculties) -> Transition {
        let Some(target) = bot.memory.target().cloned() else {
            return Transition::resume_order(Reason::TargetGone);
        };
        let cornered = Transition::To(
            Behaviour::Engage(Engage::kept_from(situation, &target, None)),
            Reason::Cornered,
        );
        bot.look_at(situation, target.shape.centre());
        if target.is_lost(situation)
            && let Some(transition) = Collect::if_worthwhile(situation, bot)
        {
            return transition;
        }
        if let Some(since) = self.hidden_since {
            if target.is_visible() {
                return cornered;
            }
            if situation.since(since) >= HIDE_S {
                bot.memory.give_up_target();
                return Transition::resume_order(Reason::Recovered);
            }
            return Transition::Stay;
        }
        match bot.stray_to(situation, Goal::CoverFrom(self.threat)) {
            Progress::Arrived => self.hidden_since = Some(situation.now),
            Progress::Short | Progress::Impossible => return cornered,
            _ if situation.since(self.began) > RUN_S => return cornered,
            _ => {}
        }
        Transition::Stay
    }
}
