//! One player's state in this frame and the last.

use crate::engine::records::Player;

#[derive(Clone, Default)]
pub struct PlayerHistory {
    pub now: Player,
    pub before: Player,
    pub teleports: u32,
    /// Known only of the module's own bots.
    pub is_swimming: bool,
}

impl PlayerHistory {
    /// Whether it has come to be where it is by moving, and not by spawning or teleporting.
    pub fn is_continuous(&self) -> bool {
        let (before, now) = (&self.before, &self.now);
        before.alive && before.life == now.life && before.teleport_toggle == now.teleport_toggle
    }

    pub(super) fn update(&mut self, player: Player) {
        self.before = std::mem::replace(&mut self.now, player);
        let teleported = self.before.teleport_toggle != player.teleport_toggle;
        // After a spawn or teleport it is in the air, though the game still names its old ground.
        self.now.airborne |= teleported;
        self.teleports = self.teleports.wrapping_add(teleported.into());
    }
}
