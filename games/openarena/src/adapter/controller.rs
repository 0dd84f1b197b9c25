//! Turning one bot's controls into the game's player input.

use glam::Vec3;
use hindbrain_sdk::Control;

use super::steering;
use crate::engine::{
    Engine, contents,
    records::{Input, Player},
};

/// The game has no use key: its buttons are walked into, which takes this long at this speed.
const PUSH_MS: i32 = 400;
const PUSH_SPEED: f32 = 200.0;

/// The coming frame, for one bot.
#[derive(Clone, Copy)]
pub struct Frame {
    pub now_ms: i32,
    pub seconds: f32,
    pub is_swimming: bool,
}

#[derive(Default)]
pub struct Controller {
    jump_is_down: bool,
    jump_is_queued: bool,
    /// Until when it leans on a button.
    pushing_until_ms: i32,
}

impl Controller {
    pub fn input(
        &mut self,
        engine: Engine,
        frame: Frame,
        me: &Player,
        control: Option<Control>,
    ) -> Input {
        let mut input = Input { time_ms: frame.now_ms, ..resting(me) };
        if !me.alive {
            *self = Self::default();
            return Input { fire: me.awaits_respawn, ..input };
        }
        let (yaw, elevation) = control.map_or((me.yaw, me.elevation), |it| (it.yaw, it.elevation));
        let control = control.unwrap_or_default();
        input.angles = me.input_angles(yaw, elevation);
        input.fire = control.trigger && !me.just_spawned;
        input.weapon = control.weapon.unwrap_or(me.weapon) as u8;

        if control.use_press {
            self.pushing_until_ms = frame.now_ms + PUSH_MS;
        }
        let wanted = match frame.now_ms < self.pushing_until_ms {
            true => me.facing().with_z(0.0).normalize_or_zero() * PUSH_SPEED,
            false => Vec3::from(control.velocity),
        };
        let jump = self.press_jump(control.jump);
        input.keys = if frame.is_swimming {
            // Swimming is at half speed.
            let effort = (wanted * 2.0 / me.top_speed.max(1.0)).clamp_length_max(1.0);
            // A player sinks unless it treads water, and the level's lava is no water to a bot.
            let is_burning = engine.contents(me.origin) & contents::HARMFUL != 0;
            let is_afloat = effort.z == 0.0 && engine.contents(me.eye()) & contents::LIQUID == 0;
            let climb = if is_burning || jump || is_afloat { 1.0 } else { effort.z };
            steering::swim(yaw, elevation, effort.with_z(climb))
        } else {
            steering::run(me, yaw, wanted.truncate(), jump, frame.seconds)
        };
        input
    }

    /// The game ignores a jump unless the key has been up since the last.
    fn press_jump(&mut self, asked: bool) -> bool {
        let wanted = asked || self.jump_is_queued;
        let was_down = self.jump_is_down;
        self.jump_is_down = wanted && !was_down;
        self.jump_is_queued = wanted && was_down;
        self.jump_is_down
    }
}

/// The game repeats a player's last input until it is given another.
pub fn release_keys(engine: Engine, slot: usize) {
    if let Some(me) = engine.player(slot) {
        engine.submit(slot, &resting(&me));
    }
}

fn resting(me: &Player) -> Input {
    Input {
        angles: me.input_angles(me.yaw, me.elevation),
        weapon: me.weapon as u8,
        ..Input::default()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_key_comes_up_between_two_jumps_and_neither_is_lost() {
        let mut controller = Controller::default();
        let presses = [true, true, false, false].map(|asked| controller.press_jump(asked));
        assert_eq!(presses, [true, false, true, false]);
    }
}
