//! The ways into a fight, and out of one.

use super::{Engage, Pursue, Search};
use crate::toolkit::{Agent, Carried, Outcome, Reason, Sighting, Start, Task, Track, Vec3};

/// The target, if the bot has one and may fire.
pub fn opponent(bot: &Agent) -> Option<Track> {
    bot.target().filter(|_| bot.may_fire())
}

/// The same, if it is being perceived now.
pub fn contact(bot: &Agent) -> Option<Track> {
    opponent(bot).filter(|target| target.is_perceived(bot))
}

/// About where an enemy sees and shoots from.
pub fn eye_of(enemy: &Track) -> Vec3 {
    enemy.sighting().eye()
}

/// How far off the bot can count on hitting, though both move a little. `None` if it is unarmed.
pub fn sure_reach(bot: &Agent) -> Option<f32> {
    bot.reach().map(|reach| 0.9 * reach)
}

/// Whether the odds are good enough to close in, and its squad is at hand. One with orders to attack has no choice.
pub fn dares(bot: &Agent) -> bool {
    let is_bound = bot.order.task != Task::Roam || bot.is_melee() || !bot.profile.retreats;
    is_bound || !bot.is_isolated() && bot.odds().is_none_or(|odds| odds >= bot.tuning.odds_stall)
}

/// An enemy that is out of sight and seems to be staying where it is: the bot's target, or one that
/// its squad has reported.
pub fn camper(bot: &Agent) -> Option<Sighting> {
    let own = opponent(bot).map(|target| target.sighting());
    let enemy = own.or(bot.known_enemies().first().copied()).filter(|_| bot.may_fire())?;
    // Only in a running fight is one that ran out of sight likely to have run on.
    let stays = enemy.speed < 0.3 * bot.walker.run_speed || bot.order.task != Task::Roam;
    let is_fresh = bot.since(enemy.at) < bot.tuning.rumour_s;
    (bot.visible_enemies() == 0 && is_fresh && (stays || bot.haunt().is_some())).then_some(enemy)
}

/// Ends a fight or a search whose target has been lost for too long to take it up again.
pub fn end_if_stale(bot: &mut Agent) -> Option<Outcome> {
    bot.target()
        .filter(|it| it.is_lost(bot) && bot.since(it.perceived_at) > bot.tuning.rumour_s)?;
    bot.give_up_target();
    Some(Outcome::done(Reason::LostSight))
}

/// Whether the bot has an opponent, and cannot see it.
pub fn is_out_of_sight(bot: &Agent) -> bool {
    opponent(bot).is_some_and(|target| !target.is_visible())
}

/// What a fight comes to when there is no opponent.
pub fn over(bot: &Agent) -> Outcome {
    Outcome::done(if bot.target().is_some() { Reason::HoldingFire } else { Reason::TargetGone })
}

/// Starts a fight with an enemy that is perceived, or a search if it is not in sight.
pub fn on_contact(bot: &mut Agent) -> Option<Start> {
    contact(bot).map(|target| begin(bot, &target, target.noticed_by.reason()))
}

/// A search goes on until an enemy is in sight.
pub fn on_sighting(bot: &mut Agent) -> Option<Start> {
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

/// Whether it has weapons, and nothing left to hurt anyone with.
pub fn has_run_dry(bot: &Agent) -> bool {
    let is_harmless = |carried: &Carried| {
        !carried.is_loaded()
            || bot.rules.weapons.get(&carried.weapon).is_some_and(|it| it.damage == 0.0)
    };
    !bot.me.weapons.is_empty() && bot.me.weapons.iter().all(is_harmless)
}

/// A bot with somewhere to be and nothing to shoot with has no business in a fight.
pub fn is_defenceless_traveller(bot: &Agent) -> bool {
    bot.order.task.travels() && !bot.is_armed()
}
