//! Stepping out of sight to reload, when the magazine runs out under fire.

use serde::{Deserialize, Serialize};

use crate::toolkit::{
    Action, Agent, BotEventKind, Goal, Lookout, Note, Objection, Outcome, Pending, Progress,
    Reason, Start, State, Trace, Track, Vec3, fight,
};

#[derive(Serialize, Deserialize)]
pub struct Reload {
    spot: Vec3,
    /// The line from the enemy to the spot, as last asked about.
    line: Option<Pending<Trace>>,
}

#[derive(Default, Serialize, Deserialize)]
struct LastLook(Lookout);

impl Note for LastLook {
    const NAME: &str = "reload_lookout";
}

impl Reload {
    /// Asks for a hiding place, and gives the action in the next tick if there is one near enough.
    pub fn if_exposed(bot: &mut Agent) -> Option<Start> {
        let is_exposed = must_reload(bot) && bot.is_under_fire();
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
        let spot = lookout.found(bot)?;
        // A place that fails at once is not tried again in the same tick.
        *bot.note() = LastLook(Lookout::postponed(bot));
        Some(Start::new(Self { spot, line: None }, Reason::Reloading))
    }

    /// Whether the enemy, from where it was last perceived, has a clear line to the spot.
    fn is_overlooked(&mut self, bot: &mut Agent, enemy: &Track) -> bool {
        let is_clear = self.line.and_then(|line| bot.answer(line)).is_some_and(|&way| way >= 1.0);
        let to = self.spot + Vec3::Y * (0.5 * bot.me.shape.height);
        self.line = Some(bot.ask(Trace { from: fight::eye_of(enemy), to, radius: 0.0 }));
        is_clear
    }
}

/// True from when the magazine runs out until it is full, through any refusals.
fn must_reload(bot: &Agent) -> bool {
    bot.objection() == Some(Objection::Reloading)
}

impl Action for Reload {
    const NAME: &str = "reload";

    fn update(&mut self, bot: &mut Agent) -> Outcome {
        bot.announce(BotEventKind::TakingCover, self.spot);
        let Some(enemy) = fight::opponent(bot) else { return fight::over(bot) };
        if !must_reload(bot) {
            return Outcome::done(Reason::Recovered);
        }
        // The game may refuse for ever.
        if !bot.me.reloading
            && let Some(end) = fight::end_if_stale(bot)
        {
            return end;
        }
        let progress = bot.move_to(Goal::Point(self.spot));
        if progress.is_over() && progress != Progress::Arrived || self.is_overlooked(bot, &enemy) {
            return Outcome::done(Reason::CoverLost);
        }
        bot.look_at(fight::eye_of(&enemy));
        Outcome::Continue
    }

    fn state(&self, _: &Agent) -> Option<State> {
        Some(State::Retreat)
    }
}
