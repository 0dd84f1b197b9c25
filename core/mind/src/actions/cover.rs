//! Fighting from behind low cover: rising to fire, and ducking to reload or when it gets too hot.

use serde::{Deserialize, Serialize};

use super::{Engage, Search};
use crate::toolkit::{
    Action, Agent, BotEventKind, Flat, Goal, Lookout, Note, Objection, OrderStatus, Outcome,
    Progress, Reason, Start, Time, Track, Vec3, fight,
};

/// The time that a body takes to get down, or up.
const MOVE_S: f32 = 0.4;
/// The cosine of how far round the enemy may get before the cover faces the wrong way.
const FLANKED: f32 = 0.75;
/// A bot that may not leave its place still ducks, if the cover is this near.
const ON_THE_SPOT_M: f32 = 0.7;
/// A bot that is pushed this far from its cover has none.
const DISLODGED_M: f32 = 1.5;

#[derive(Serialize, Deserialize)]
pub struct Cover {
    spot: Vec3,
    facing: Vec3,
    phase: Phase,
    since: Time,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
enum Phase {
    Running,
    Up,
    Down,
}

/// The last look for cover, or the last time that cover failed.
#[derive(Default, Serialize, Deserialize)]
struct LastLook(Lookout);

impl Note for LastLook {
    const NAME: &str = "cover_lookout";
}

impl Cover {
    /// Looks for cover now and then, and gives the action in the tick after some is found.
    pub fn if_found(bot: &mut Agent) -> Option<Start> {
        let crouch_height = bot.body.walker.crouch_height.filter(|_| bot.profile.takes_cover)?;
        let target = fight::opponent(bot)?;
        let lookout = bot.note::<LastLook>().0;
        if lookout.is_due(bot) && is_worth_a_look(bot, &target) {
            let goal = low_cover(bot, &target, crouch_height);
            *bot.note() = LastLook(Lookout::ask(bot, goal, bot.tuning.cover_max_m));
        }
        let spot = lookout.found(bot)?;
        let is_there = spot.flat_distance(bot.feet()) < ON_THE_SPOT_M
            && bot.order_status() == OrderStatus::Arrived;
        let is_usable = (bot.is_free() || is_there)
            && target.shape.distance_to(spot) > bot.tuning.cover_too_near_m;
        let cover = Self {
            spot,
            facing: (target.shape.feet - spot).flat().normalize_or_zero(),
            phase: if bot.is_free() { Phase::Running } else { Phase::Up },
            since: bot.now,
        };
        is_usable.then(|| Start::new(cover, Reason::FoundCover))
    }

    /// The phase to be in after `spent_s` in this one. `None` if the cover has failed.
    fn next_phase(&self, bot: &mut Agent, target: &Track, spent_s: f32) -> Option<Phase> {
        let tuning = bot.tuning;
        match self.phase {
            Phase::Running => match bot.move_to(Goal::Point(self.spot)) {
                progress if progress != Progress::Arrived && progress.is_over() => None,
                _ if spent_s > tuning.cover_run_s => None,
                Progress::Arrived => Some(Phase::Up),
                _ => Some(Phase::Running),
            },
            _ if bot.feet().flat_distance(self.spot) > DISLODGED_M => None,
            Phase::Up
                if spent_s > 2.0 * MOVE_S
                    && (bot.has_no_line() || bot.objection() == Some(Objection::OutOfRange)) =>
            {
                None
            }
            Phase::Up => {
                let fired_s = spent_s - bot.profile.reaction_s;
                let is_too_hot = fired_s > tuning.cover_stand_min_s && bot.was_hurt_within(0.3)
                    || fired_s > tuning.cover_stand_max_s && target.is_attacking(bot);
                Some(if is_too_hot || bot.is_out_of_action() { Phase::Down } else { Phase::Up })
            }
            Phase::Down if spent_s > MOVE_S && bot.was_hurt_within(0.5 * bot.tick) => None,
            Phase::Down => {
                let random = bot.random.named("duck").with(self.since.to_bits());
                let stay_s = random.between(tuning.cover_duck_min_s, tuning.cover_duck_max_s);
                Some(if spent_s > stay_s && !bot.is_out_of_action() {
                    Phase::Up
                } else {
                    Phase::Down
                })
            }
        }
    }
}

impl Action for Cover {
    const NAME: &str = "cover";

    fn update(&mut self, bot: &mut Agent) -> Outcome {
        bot.announce(BotEventKind::TakingCover, self.spot);
        let Some(target) = fight::opponent(bot) else { return fight::over(bot) };
        let spent_s = bot.since(self.since) - bot.moment.delay;
        if self.phase == Phase::Up && target.is_lost(bot) && spent_s > 2.0 * MOVE_S {
            return Search::after_losing(bot, &target);
        }
        let (towards, distance) = (target.shape.feet - self.spot).flat().normalize_and_length();
        let is_flanked =
            towards.dot(self.facing) < FLANKED || distance < bot.tuning.cover_too_near_m;
        let Some(phase) = self.next_phase(bot, &target, spent_s).filter(|_| !is_flanked) else {
            // Cover that has just failed is not gone back to at once.
            *bot.note() = LastLook(Lookout::postponed(bot));
            return Outcome::change(Engage::default(), Reason::CoverLost);
        };
        if std::mem::replace(&mut self.phase, phase) != phase {
            self.since = bot.now;
        }
        bot.look_at(target.shape.centre());
        if phase == Phase::Down {
            bot.duck();
        }
        Outcome::Continue
    }

    fn resume(&mut self, bot: &mut Agent) -> Outcome {
        fight::end_if_stale(bot).unwrap_or_else(|| self.update(bot))
    }
}

fn is_worth_a_look(bot: &Agent, target: &Track) -> bool {
    let gaps = bot.tuning.cover_too_near_m + 1.0..fight::sure_reach(bot).unwrap_or(0.0);
    bot.is_under_fire() && target.is_visible() && gaps.contains(&bot.gap_to(&target.shape))
}

fn low_cover(bot: &Agent, target: &Track, crouch_height: f32) -> Goal {
    Goal::LowCover {
        threat: target.shape.feet + Vec3::Y * (0.8 * target.shape.height),
        low: 0.95 * crouch_height,
        high: bot.body.eye_height + bot.me.muzzle.y,
    }
}
