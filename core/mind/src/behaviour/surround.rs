//! Coming at a target from a side of its own, and circling while others have their turn.

use std::f32::consts::TAU;

use glam::Vec3;
use hindbrain_model::{Flat, Reason, View, wrap_angle};

use super::{Behaviour, Faculties, Pursue, Transition};
use crate::{memory::Track, situation::Situation, weapons};

/// Those who wait keep this far beyond their reach, and this much room between them.
const BERTH_M: f32 = 2.0;
const ELBOW_ROOM_M: f32 = 0.4;
/// A bot joins the ring from this far outside it, and finds a route again from twice as far.
const JOIN_M: f32 = 2.0;
/// A pack starts to fan out at this distance.
const FAN_M: f32 = 14.0;

pub(super) fn if_waiting(
    situation: &Situation,
    bot: &Faculties,
    target: &Track,
) -> Option<Transition> {
    let is_due = situation.must_wait_for_token(target.id)
        && bot.is_free(situation)
        && target.is_visible()
        && outside_ring(situation, bot, target)? < JOIN_M;
    is_due.then_some(Transition::To(Behaviour::Surround, Reason::InCompany))
}

pub(super) fn step(situation: &Situation, bot: &mut Faculties) -> Transition {
    let target = match bot.keep_fighting(situation) {
        Ok(target) => target,
        Err(transition) => return transition,
    };
    let pursue = |reason| Transition::To(Behaviour::Pursue(Pursue::new(situation)), reason);
    let Some(outside) =
        outside_ring(situation, bot, &target).filter(|&outside| outside < 2.0 * JOIN_M)
    else {
        return pursue(Reason::TargetFar);
    };
    if target.is_lost(situation) {
        return pursue(Reason::LostSight);
    }
    if target.is_visible() && !situation.must_wait_for_token(target.id) {
        return pursue(Reason::ItsTurn);
    }
    bot.look_at(situation, target.shape.centre());
    let inwards = (target.shape.feet - situation.feet()).flat().normalize_or_zero();
    // Near enough is left alone, or the ring would never be still.
    let slack = |error: Vec3| error.move_towards(Vec3::ZERO, 0.4);
    let wanted = 2.0 * (slack(inwards * outside) + slack(to_own_side(situation, &target)));
    bot.locomotion.step(wanted.clamp_length_max(0.8 * situation.me.top_speed));
    Transition::Stay
}

/// Bends a charge towards the bot's own side.
pub(super) fn fan_out(situation: &Situation, bot: &mut Faculties, target: &Track) {
    let gap = situation.gap_to(&target.shape);
    if situation.percept.flank.is_some()
        && target.is_visible()
        && gap < FAN_M
        && !bot.locomotion.was_hemmed_in()
    {
        let sideways = to_own_side(situation, target).move_towards(Vec3::ZERO, 0.5) / gap.max(1.5);
        bot.locomotion.step(sideways.clamp_length_max(1.3) * situation.me.top_speed);
    }
}

/// Whether the bot is one of a pack, and near enough to strike.
pub(super) fn is_at_grips(situation: &Situation, bot: &Faculties, target: &Track) -> bool {
    let reach = bot.weapons.weapon(situation).map_or(0.0, weapons::reach);
    situation.percept.flank.is_some() && situation.gap_to(&target.shape) <= 0.8 * reach
}

/// Keeps to its own side as it strikes, which leaves the others theirs. False if it has no side.
pub(super) fn keep_side(situation: &Situation, bot: &mut Faculties, target: &Track) -> bool {
    if situation.percept.flank.is_none() {
        return false;
    }
    let inwards = (target.shape.feet - situation.feet()).flat().normalize_or_zero();
    let too_far = situation.gap_to(&target.shape) - bot.stand_off(situation);
    let error = inwards * too_far + to_own_side(situation, target);
    bot.locomotion.step(target.velocity.flat() + 3.0 * error.move_towards(Vec3::ZERO, 0.2));
    true
}

/// Along the circle round the target, as long as the arc to go.
fn to_own_side(situation: &Situation, target: &Track) -> Vec3 {
    let outwards = (situation.feet() - target.shape.feet).flat();
    situation.percept.flank.map_or(Vec3::ZERO, |flank| {
        -outwards.rightward() * wrap_angle(flank.bearing - View::towards(outwards).yaw)
    })
}

/// `None` unless the bot fights hand to hand, on the target's own storey.
fn outside_ring(situation: &Situation, bot: &Faculties, target: &Track) -> Option<f32> {
    let weapon = bot.weapons.weapon(situation).filter(|weapon| weapons::is_melee(weapon))?;
    let (radius, company) =
        (situation.me.shape.radius, situation.percept.flank.map_or(1, |flank| flank.company));
    let ring = (target.shape.radius + radius + weapons::reach(weapon) + BERTH_M)
        .max(company as f32 * (2.0 * radius + ELBOW_ROOM_M) / TAU);
    let offset = target.shape.feet - situation.feet();
    (offset.y.abs() < 1.0 + 0.5 * offset.flat().length()).then_some(offset.flat().length() - ring)
}
