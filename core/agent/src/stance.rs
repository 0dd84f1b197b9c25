//! Crouching, sprinting, and slowing to aim down the sights.

use hindbrain_model::{Intent, Stance};

use crate::{
    locomotion::Locomotion,
    memory::Memory,
    situation::Situation,
    weapons::{self, WeaponHandling},
};

/// A sprint ends this long before the bot arrives, or comes within range.
const EASE_OFF_S: f32 = 0.5;
/// An enemy heard of this near, this lately, may be round the next corner.
const WARY_M: f32 = 15.0;
const WARY_S: f32 = 3.0;

/// Finishes an intent whose velocity and trigger have been decided.
pub(crate) fn carry(
    situation: &Situation,
    crouches: bool,
    memory: &Memory,
    weapons: &WeaponHandling,
    locomotion: &Locomotion,
    intent: &mut Intent,
) {
    let run_speed = situation.walker.run_speed;
    if let Some(sights) =
        weapons.weapon(situation).and_then(|weapon| weapon.sights).filter(|_| intent.sights)
    {
        // A jump was proved at full speed.
        intent.sights = intent.link.is_none();
        if intent.sights {
            intent.velocity = intent.velocity.clamp_length_max(run_speed * sights.speed);
        }
    }
    if crouches {
        intent.stance = Some(Stance::Crouch);
    } else if let Some(speed) = situation.body.sprint_speed
        && intent.velocity.length() > 0.95 * run_speed
        && !(intent.trigger || intent.sights || intent.reload || situation.me.reloading)
        && locomotion.remaining(situation) > speed * EASE_OFF_S + 1.0
        && locomotion.is_cruising(situation)
        && !may_need_to_shoot(
            situation,
            memory,
            weapons,
            speed * (EASE_OFF_S + situation.moment.delay),
        )
    {
        (intent.stance, intent.velocity) =
            (Some(Stance::Sprint), intent.velocity.normalize() * speed);
    }
}

fn may_need_to_shoot(
    situation: &Situation,
    memory: &Memory,
    weapons: &WeaponHandling,
    margin: f32,
) -> bool {
    let Some(weapon) = weapons.weapon(situation).filter(|_| memory.may_fire(situation)) else {
        return false;
    };
    let reach = weapons::reach(weapon) + margin;
    let is_near = |(place, when): (glam::Vec3, _)| {
        situation.since(when) < WARY_S && place.distance(situation.feet()) < WARY_M.min(reach)
    };
    let is_in_reach = |target: &crate::memory::Track| {
        situation.gap_to(&target.shape)
            < if target.is_lost(situation) { reach.min(WARY_M) } else { reach }
    };
    memory.target().is_some_and(is_in_reach) || memory.rumour.is_some_and(is_near)
}
