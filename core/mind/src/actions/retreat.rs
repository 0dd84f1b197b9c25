//! Leaving a fight that the bot is losing, and waiting out of sight.

use serde::{Deserialize, Serialize};

use super::Engage;
use crate::toolkit::{
    Action, Agent, Goal, Note, Outcome, Progress, Reason, Start, Time, Track, Vec3, fight,
};

#[derive(Serialize, Deserialize)]
pub struct Retreat {
    threat: Vec3,
    began: Time,
    hidden_since: Option<Time>,
}

/// When the last retreat began.
#[derive(Default, Serialize, Deserialize)]
struct LastRetreat(Option<Time>);

impl Note for LastRetreat {
    const NAME: &str = "last_retreat";
}

impl Retreat {
    pub fn new(bot: &Agent, enemy: &Track) -> Self {
        Self { threat: fight::eye_of(enemy), began: bot.now, hidden_since: None }
    }

    pub fn if_losing(bot: &mut Agent) -> Option<Start> {
        let tuning = bot.tuning;
        let target = fight::opponent(bot).filter(|_| bot.was_hurt_within(tuning.retreat_hurt_s))?;
        let odds = (bot.visible_enemies() as f32).clamp(1.0, tuning.retreat_odds);
        let enemy_vigour = 1.0 - target.damage_taken / bot.body.full_health;
        let is_losing = bot.vigour() < bot.profile.retreat_health.min(enemy_vigour) * odds;
        let may_leave =
            bot.profile.retreats && bot.ground().is_none() && bot.order.lets_bot_leave();
        if !is_losing || !may_leave || bot.gap_to(&target.shape) < tuning.retreat_too_near_m {
            return None;
        }
        let last = bot.note::<LastRetreat>().0;
        if bot.is_within(tuning.retreat_resolve_s, last) {
            return None;
        }
        bot.note::<LastRetreat>().0 = Some(bot.now);
        Some(Start::new(Self::new(bot, &target), Reason::Losing))
    }
}

impl Action for Retreat {
    const NAME: &str = "retreat";

    fn update(&mut self, bot: &mut Agent) -> Outcome {
        let Some(target) = bot.target() else {
            return Outcome::done(Reason::TargetGone);
        };
        bot.look_at(target.shape.centre());
        let is_cornered = match self.hidden_since {
            Some(_) if target.is_visible() => true,
            Some(since) if bot.since(since) >= bot.tuning.retreat_hide_s => {
                bot.give_up_target();
                return Outcome::done(Reason::Recovered);
            }
            Some(_) => false,
            None => match bot.move_to(Goal::CoverFrom(self.threat)) {
                Progress::Arrived => {
                    self.hidden_since = Some(bot.now);
                    false
                }
                progress => progress.is_over() || bot.since(self.began) > bot.tuning.retreat_run_s,
            },
        };
        if is_cornered {
            return Outcome::change(Engage::kept_from(bot, &target, None), Reason::Cornered);
        }
        Outcome::Continue
    }
}
