//! An actor's input.

use glam::Vec3;

use crate::{ActorId, Stance, Weapon};

/// What an actor does in one tick.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Command {
    /// The velocity wanted. With `None` it stops on the ground and does not steer in the air.
    pub velocity: Option<Vec3>,
    pub weapon: Option<Weapon>,
    pub trigger: bool,
    /// Pulls a press-per-shot trigger once.
    pub press: bool,
    /// Fires one shot at once, fully charged, whatever the trigger and cooldown.
    pub shoot: bool,
    pub jump: bool,
    /// Its footsteps make no sound.
    pub quiet: bool,
    pub stance: Stance,
    pub sights: bool,
    pub reload: bool,
    pub use_press: bool,
    /// The use key is down.
    pub using: bool,
    /// The id of a [`GameAction`](crate::GameAction), and whom it is for.
    pub action: Option<(u32, Option<ActorId>)>,
    /// Where that is for, if it is an ability.
    pub action_place: Option<Vec3>,
}
