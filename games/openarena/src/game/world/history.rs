//! One player's state in this frame and the last, and its recent velocities.

use std::collections::VecDeque;

use glam::Vec3;

use crate::engine::records::Player;

/// No bot that is meant to seem human follows a change of direction sooner than this.
const NOTICE_MS: i32 = 200;

#[derive(Clone, Default)]
pub struct PlayerHistory {
    pub now: Player,
    pub before: Player,
    pub teleports: u32,
    /// Known only of the module's own bots.
    pub is_swimming: bool,
    /// Its recent velocities and their times, oldest first.
    pub(super) trail: VecDeque<(i32, Vec3)>,
}

impl PlayerHistory {
    /// Whether it has come to be where it is by moving, and not by spawning or teleporting.
    pub fn is_continuous(&self) -> bool {
        let (before, now) = (&self.before, &self.now);
        before.alive && before.life == now.life && before.teleport_toggle == now.teleport_toggle
    }

    /// Its velocity one reaction time ago, which is the newest that a person could act on.
    pub fn noticed_velocity(&self) -> Vec3 {
        self.trail.front().map_or(Vec3::ZERO, |&(_, velocity)| velocity)
    }

    pub(super) fn update(&mut self, player: Player, now_ms: i32) {
        self.before = std::mem::replace(&mut self.now, player);
        let teleported = self.before.teleport_toggle != player.teleport_toggle;
        // After a spawn or teleport it is in the air, though the game still names its old ground.
        self.now.airborne |= teleported;
        self.teleports = self.teleports.wrapping_add(teleported.into());
        if !self.is_continuous() {
            self.trail.clear();
        }
        self.trail.push_back((now_ms, player.velocity));
        while self.trail.get(1).is_some_and(|&(then_ms, _)| now_ms - then_ms >= NOTICE_MS) {
            self.trail.pop_front();
        }
    }
}
