//! Finding the keys that give a wanted velocity, by running the game's movement rules backwards.
//!
//! Each frame the game takes friction off a player's velocity. It then pushes along the keys'
//! direction, by at most a share of the keys' speed, and not past that speed in that direction.

use glam::{Vec2, Vec3};

use crate::engine::records::Player;

/// The share of speed that the ground takes off in a second.
const FRICTION: f32 = 6.0;
/// Friction treats a slower player as if it had this speed.
const STOP_SPEED: f32 = 100.0;
/// How many times the keys' speed can be gained in a second.
const GROUND_PUSH: f32 = 10.0;
const AIR_PUSH: f32 = 1.0;
const FULL_KEY: f32 = 127.0;
/// The lightest press that jumps. A harder one would weaken the other keys.
const JUMP_KEY: i8 = 10;

/// The forward, right and up keys that come nearest to `wanted` in one frame, looking along `yaw`.
pub fn run(me: &Player, yaw: f32, wanted: Vec2, jump: bool, frame_s: f32) -> [i8; 3] {
    let velocity = me.velocity.truncate();
    let (coasting, push) = if me.airborne || me.skidding || jump {
        (velocity, AIR_PUSH * frame_s)
    } else {
        (after_friction(velocity, frame_s), GROUND_PUSH * frame_s)
    };
    let (direction, change) = (wanted - coasting).normalize_and_length();
    let key_speed = (change / push).max(coasting.dot(direction) + change);
    let effort = if change > 0.0 { (key_speed / me.top_speed.max(1.0)).min(1.0) } else { 0.0 };
    let [forward, right, _] = keys(ahead_and_right(direction, yaw).extend(0.0), effort);
    [forward, right, if jump { JUMP_KEY } else { 0 }]
}

/// The keys for swimming along `wanted`, whose length is the effort, from 0 to 1.
pub fn swim(yaw: f32, elevation: f32, wanted: Vec3) -> [i8; 3] {
    // Under water the forward key follows the view up and down too.
    let level = ahead_and_right(wanted.truncate(), yaw);
    let (rise, run) = libm::sincosf(elevation);
    let forward = level.x / run.max(0.1);
    keys(Vec3::new(forward, level.y, wanted.z - forward * rise), wanted.length().min(1.0))
}

fn after_friction(velocity: Vec2, frame_s: f32) -> Vec2 {
    velocity.move_towards(Vec2::ZERO, velocity.length().max(STOP_SPEED) * FRICTION * frame_s)
}

fn heading(yaw: f32) -> Vec2 {
    let (sin, cos) = libm::sincosf(yaw);
    Vec2::new(cos, sin)
}

fn ahead_and_right(vector: Vec2, yaw: f32) -> Vec2 {
    let ahead = heading(yaw);
    Vec2::new(vector.dot(ahead), -vector.dot(ahead.perp()))
}

/// The game takes the speed from the hardest-pressed key alone.
fn keys(direction: Vec3, effort: f32) -> [i8; 3] {
    let scale = FULL_KEY * effort / direction.abs().max_element().max(1e-6);
    (direction * scale).round().to_array().map(|key| key as i8)
}

#[cfg(test)]
mod tests {
    use super::*;

    const FRAME_S: f32 = 0.05;
    const YAW: f32 = 0.7;

    /// The velocity after some frames of asking for `wanted`.
    fn after(frames: usize, airborne: bool, from: [f32; 2], wanted: Vec2) -> Vec2 {
        let mut me = Player::default();
        me.top_speed = 320.0;
        me.airborne = airborne;
        me.velocity = Vec2::from(from).extend(0.0);
        for _ in 0..frames {
            let [forward, right, _] = run(&me, YAW, wanted, false, FRAME_S).map(f32::from);
            let direction = heading(YAW).rotate(Vec2::new(forward, -right)).normalize_or_zero();
            let speed = me.top_speed * forward.abs().max(right.abs()) / FULL_KEY;
            let (velocity, push) = match airborne {
                true => (me.velocity.truncate(), AIR_PUSH),
                false => (after_friction(me.velocity.truncate(), FRAME_S), GROUND_PUSH),
            };
            let gain = (speed - velocity.dot(direction)).clamp(0.0, push * FRAME_S * speed);
            me.velocity = (velocity + direction * gain).extend(0.0);
        }
        me.velocity.truncate()
    }

    #[test]
    fn starts_creeps_stops_and_sharp_turns_come_out_as_asked() {
        for (frames, from, wanted) in [
            (3, [0.0, 0.0], [320.0, 0.0]),
            (9, [0.0, 0.0], [0.0, 20.0]),
            (2, [320.0, 0.0], [0.0, 0.0]),
            (4, [320.0, 0.0], [0.0, 320.0]),
            (4, [320.0, 0.0], [-320.0, 0.0]),
        ] {
            let reached = after(frames, false, from, wanted.into());
            assert!(reached.distance(wanted.into()) < 3.0, "{from:?} to {wanted:?} gave {reached}");
        }
    }

    #[test]
    fn a_body_in_the_air_coasts_or_brakes_as_asked() {
        let flight = Vec2::new(600.0, 0.0);
        assert_eq!(after(5, true, flight.into(), flight), flight);
        assert!(after(10, true, flight.into(), Vec2::ZERO).distance(Vec2::new(440.0, 0.0)) < 2.0);
    }

    #[test]
    fn a_swimmer_who_looks_down_still_swims_level() {
        assert_eq!(swim(0.0, -30_f32.to_radians(), Vec3::X), [127, 0, 64]);
    }
}
