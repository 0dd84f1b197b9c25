//! The ways into a fight, and out of one.

use super::{Engage, Pursue, Search};
use crate::toolkit::{Agent, Outcome, Reason, Start, Track, Vec3};

/// The target, if the bot has one and may fire.
pub(super) fn opponent(bot: &Agent) -> Option<Track> {
    bot.target().filter(|_| bot.may_fire())
}

/// The same, if it is being perceived now.
pub(super) fn contact(bot: &Agent) -> Option<Track> {
    opponent(bot).filter(|target| target.is_perceived(bot))
}

/// About where an enemy sees and shoots from.
pub(super) fn eye_of(enemy: &Track) -> Vec3 {
    enemy.shape.feet + Vec3::Y * (0.85 * enemy.shape.height)
}

/// What a fight comes to when there is no opponent.
pub(super) fn over(bot: &Agent) -> Outcome {
    Outcome::done(if bot.target().is_some() { Reason::HoldingFire } else { Reason::TargetGone })
}

pub(super) fn on_contact(bot: &mut Agent) -> Option<Start> {
    contact(bot).map(|target| begin(bot, &target, target.noticed_by.reason()))
}

/// A search goes on until an enemy is in sight.
pub(super) fn on_sighting(bot: &mut Agent) -> Option<Start> {
    let target = contact(bot).filter(Track::is_visible)?;
    let reason = if bot.is_target_new() { target.noticed_by.reason() } else { Reason::SawAgain };
    Some(begin(bot, &target, reason))
}

fn begin(bot: &Agent, target: &Track, reason: Reason) -> Start {
    if !target.is_visible() {
        Start::new(Search::new(bot, target), reason)
    } else if bot.may_go_after(target.shape.feet) && !is_defenceless_traveller(bot) {
        Start::new(Pursue::new(bot), reason)
    } else {
        Start::new(Engage::default(), reason)
    }
}

/// A bot with somewhere to be and nothing to shoot with has no business in a fight.
pub(super) fn is_defenceless_traveller(bot: &Agent) -> bool {
    bot.order.task.travels() && !bot.is_armed()
}
