//! Coming at a target from a side of its own, and circling while others hold the attack tokens.

use std::f32::consts::TAU;

use serde::{Deserialize, Serialize};

use super::Pursue;
use crate::toolkit::{
    Action, Agent, Flat, Outcome, Reason, Start, Track, Vec3, View, fight, wrap_angle,
};

/// Those who wait keep this much room between them.
const ELBOW_ROOM_M: f32 = 0.4;
/// A bot joins the ring from this far outside it, and finds a route again from twice as far.
const JOIN_M: f32 = 2.0;

#[derive(Serialize, Deserialize)]
pub struct Surround;

impl Surround {
    pub fn if_waiting(bot: &mut Agent) -> Option<Start> {
        let target = fight::opponent(bot).filter(|target| bot.must_wait_for_token(target.id))?;
        let is_due = bot.is_free()
            && !bot.is_dragged()
            && target.is_visible()
            && outside_ring(bot, &target)? < JOIN_M;
        is_due.then(|| Start::new(Self, Reason::InCompany))
    }
}

impl Action for Surround {
    const NAME: &str = "surround";

    fn update(&mut self, bot: &mut Agent) -> Outcome {
        let Some(target) = fight::opponent(bot) else { return fight::over(bot) };
        let pursue = |reason| Outcome::change(Pursue::new(bot), reason);
        let Some(outside) = outside_ring(bot, &target).filter(|&outside| outside < 2.0 * JOIN_M)
        else {
            return pursue(Reason::TargetFar);
        };
        if target.is_lost(bot) {
            return pursue(Reason::LostSight);
        }
        if target.is_visible() && !bot.must_wait_for_token(target.id) {
            return pursue(Reason::ItsTurn);
        }
        bot.look_at(target.shape.centre());
        // Near enough is left alone, or the ring would never be still.
        let slack = |error: Vec3| error.move_towards(Vec3::ZERO, 0.4);
        let wanted =
            2.0 * (slack(inwards(bot, &target) * outside) + slack(to_own_side(bot, &target)));
        bot.step(wanted.clamp_length_max(0.8 * bot.me.top_speed));
        Outcome::Continue
    }

    fn resume(&mut self, bot: &mut Agent) -> Outcome {
        fight::end_if_stale(bot).unwrap_or_else(|| self.update(bot))
    }
}

/// Bends a charge towards the bot's own side.
pub fn fan_out(bot: &mut Agent, target: &Track) {
    let gap = bot.gap_to(&target.shape);
    if bot.percept.flank.is_some()
        && target.is_visible()
        && gap < bot.tuning.surround_fan_m
        && !bot.was_hemmed_in()
    {
        let sideways = to_own_side(bot, target).move_towards(Vec3::ZERO, 0.5) / gap.max(1.5);
        bot.step(sideways.clamp_length_max(1.3) * bot.me.top_speed);
    }
}

/// Whether the bot is one of a pack, and near enough to strike.
pub fn is_at_grips(bot: &Agent, target: &Track) -> bool {
    bot.percept.flank.is_some() && bot.gap_to(&target.shape) <= 0.8 * bot.reach().unwrap_or(0.0)
}

/// Keeps to its own side as it strikes, which leaves the others theirs. False if it has no side.
pub fn keep_side(bot: &mut Agent, target: &Track) -> bool {
    if bot.percept.flank.is_none() {
        return false;
    }
    let too_far = bot.gap_to(&target.shape) - bot.stand_off();
    let error = inwards(bot, target) * too_far + to_own_side(bot, target);
    bot.step(target.velocity.flat() + 3.0 * error.move_towards(Vec3::ZERO, 0.2));
    true
}

fn inwards(bot: &Agent, target: &Track) -> Vec3 {
    (target.shape.feet - bot.feet()).flat().normalize_or_zero()
}

/// Along the circle round the target, as long as the arc to go.
fn to_own_side(bot: &Agent, target: &Track) -> Vec3 {
    let outwards = (bot.feet() - target.shape.feet).flat();
    bot.percept.flank.map_or(Vec3::ZERO, |flank| {
        -outwards.rightward() * wrap_angle(flank.bearing - View::towards(outwards).yaw)
    })
}

/// `None` unless the bot fights hand to hand, on the target's own storey.
fn outside_ring(bot: &Agent, target: &Track) -> Option<f32> {
    let reach = bot.reach().filter(|_| bot.is_melee())?;
    let radius = bot.me.shape.radius;
    let company = bot.percept.flank.map_or(1, |flank| flank.company);
    let ring = (target.shape.radius + radius + reach + bot.tuning.surround_berth_m)
        .max(company as f32 * (2.0 * radius + ELBOW_ROOM_M) / TAU);
    let offset = target.shape.feet - bot.feet();
    (offset.y.abs() < 1.0 + 0.5 * offset.flat().length()).then_some(offset.flat().length() - ring)
}
