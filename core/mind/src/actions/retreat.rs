//! Leaving a fight that the bot is losing, and waiting out of sight.

use serde::{Deserialize, Serialize};

use super::{Engage, ground::Hiding};
use crate::toolkit::{
    Action, Agent, BotEventKind, Flat, Note, Outcome, Progress, Reason, Start, Time, Track, Vec3,
    fight,
};

const RUN_S: f32 = 1.0;

#[derive(Serialize, Deserialize)]
pub struct Retreat {
    threat: Vec3,
    began: Time,
    hiding: Hiding,
    hidden_since: Option<Time>,
    /// With nowhere to hide and nothing to fight with, it runs until then and looks again.
    runs_until: Option<Time>,
}

/// When the last retreat began.
#[derive(Default, Serialize, Deserialize)]
struct LastRetreat(Option<Time>);

impl Note for LastRetreat {
    const NAME: &str = "last_retreat";
}

impl Retreat {
    pub fn new(bot: &Agent, enemy: &Track) -> Self {
        Self {
            threat: fight::eye_of(enemy),
            began: bot.now,
            hiding: Hiding::default(),
            hidden_since: None,
            runs_until: None,
        }
    }

    pub fn if_losing(bot: &mut Agent) -> Option<Start> {
        let tuning = bot.tuning;
        let target = fight::opponent(bot)?;
        let numbers = (bot.visible_enemies() as f32).clamp(1.0, tuning.retreat_odds);
        let enemy_vigour =
            target.health_left() / bot.body.full_health.min(target.full_health).max(1.0);
        let is_hurt = bot.was_hurt_within(tuning.retreat_hurt_s);
        let has_run_dry = fight::has_run_dry(bot) && bot.is_under_fire();
        let reason =
            if is_hurt && bot.vigour() < bot.profile.retreat_health.min(enemy_vigour) * numbers {
                Reason::Losing
            } else if has_run_dry && bot.profile.retreat_health > 0.0 {
                Reason::OutOfAmmo
            } else if bot.is_under_fire()
                && !bot.is_melee()
                && bot.odds().is_some_and(|odds| odds < tuning.odds_leave)
            {
                Reason::BadOdds
            } else {
                return None;
            };
        let may_leave =
            bot.profile.retreats && bot.ground().is_none() && bot.order.lets_bot_leave();
        if !may_leave || bot.gap_to(&target.shape) < tuning.retreat_too_near_m && !has_run_dry {
            return None;
        }
        let last = bot.note::<LastRetreat>().0;
        if bot.is_within(if has_run_dry { RUN_S } else { tuning.retreat_resolve_s }, last) {
            return None;
        }
        bot.note::<LastRetreat>().0 = Some(bot.now);
        Some(Start::new(Self::new(bot, &target), reason))
    }
}

impl Action for Retreat {
    const NAME: &str = "retreat";

    fn update(&mut self, bot: &mut Agent) -> Outcome {
        bot.announce(BotEventKind::Retreating, bot.feet());
        let Some(target) = bot.target() else {
            return Outcome::done(Reason::TargetGone);
        };
        bot.look_at(target.shape.centre());
        bot.watch_corner();
        if self.runs_until.is_some_and(|until| bot.now < until) {
            let away = (bot.feet() - target.shape.feet).flat().normalize_or(Vec3::X);
            bot.step(away * bot.me.top_speed);
            return Outcome::Continue;
        }
        if self.runs_until.is_some() {
            *self = Self::new(bot, &target);
        }
        let is_cornered = match self.hidden_since {
            Some(_) if target.is_visible() => true,
            Some(_) if fight::has_run_dry(bot) && bot.is_under_fire() => false,
            Some(since) if bot.since(since) >= bot.tuning.retreat_hide_s => {
                bot.give_up_target();
                return Outcome::done(Reason::Recovered);
            }
            Some(_) => false,
            None => match self.hiding.go(bot, self.threat) {
                Progress::Arrived => {
                    self.hidden_since = Some(bot.now);
                    false
                }
                progress => progress.is_over() || bot.since(self.began) > bot.tuning.retreat_run_s,
            },
        };
        if is_cornered && fight::has_run_dry(bot) && target.is_visible() {
            self.runs_until = Some(bot.after(RUN_S));
        } else if is_cornered {
            return Outcome::change(Engage::kept_from(bot, &target, None), Reason::Cornered);
        }
        Outcome::Continue
    }
}
