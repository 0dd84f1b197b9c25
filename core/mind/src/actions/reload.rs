//! Stepping out of sight to reload, when the magazine runs out under fire.

use serde::{Deserialize, Serialize};

use super::{fight, lookout::Lookout};
use crate::toolkit::{Action, Agent, Goal, Note, Objection, Outcome, Reason, Start, State, Vec3};

#[derive(Serialize, Deserialize)]
pub struct Reload {
    spot: Vec3,
    threat: Vec3,
}

#[derive(Default, Serialize, Deserialize)]
struct LastLook(Lookout);

impl Note for LastLook {
    const NAME: &str = "reload_lookout";
}

impl Reload {
    /// Asks for a hiding place, and gives the action in the next tick if there is one near enough.
    pub(super) fn if_exposed(bot: &mut Agent) -> Option<Start> {
        let is_exposed = bot.objection() == Some(Objection::Reloading) && bot.is_under_fire();
        if !(is_exposed && bot.profile.takes_cover && bot.is_free()) {
            return None;
        }
        let threat = fight::eye_of(&fight::opponent(bot)?);
        let lookout = bot.note::<LastLook>().0;
        if lookout.is_due(bot) {
            // A place is worth the run only if half of the reload is left on getting there.
            let run_m = 0.5 * bot.weapon()?.magazine?.reload_s * bot.me.top_speed;
            let within_m = run_m.min(bot.tuning.cover_max_m);
            *bot.note() = LastLook(Lookout::ask(bot, Goal::CoverFrom(threat), within_m));
        }
        Some(Start::new(Self { spot: lookout.found(bot)?, threat }, Reason::Reloading))
    }
}

impl Action for Reload {
    const NAME: &str = "reload";

    fn update(&mut self, bot: &mut Agent) -> Outcome {
        if !bot.is_out_of_action() {
            return Outcome::done(Reason::Recovered);
        }
        bot.move_to(Goal::Point(self.spot));
        bot.look_at(self.threat);
        Outcome::Continue
    }

    fn state(&self, _: &Agent) -> Option<State> {
        Some(State::Retreat)
    }
}
