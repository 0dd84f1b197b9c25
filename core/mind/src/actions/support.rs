//! Going to join a squad mate's fight.

use serde::{Deserialize, Serialize};

use crate::toolkit::{Action, Agent, Goal, Note, Outcome, Reason, Start, Task, Time, Vec3};

/// A report older than this, beyond the time that it takes to come, is of a fight that is over.
const FRESH_S: f32 = 1.5;
/// After finding nobody there, or no way, it does not go again for this long.
const REST_S: f32 = 2.0;

#[derive(Serialize, Deserialize)]
pub struct Support;

#[derive(Default, Serialize, Deserialize)]
struct Ended(Option<Time>);

impl Note for Ended {
    const NAME: &str = "support";
}

impl Support {
    pub fn if_needed(bot: &mut Agent) -> Option<Start> {
        Self::fight(bot)?;
        let ended_at = bot.note::<Ended>().0;
        (!bot.is_within(REST_S, ended_at)).then(|| Start::new(Self, Reason::MateFighting))
    }

    /// Where the enemy is in the nearest fight that the bot could be of use in.
    pub fn fight(bot: &Agent) -> Option<Vec3> {
        let hunts = matches!(bot.order.task, Task::Roam | Task::Attack { .. });
        let is_fit = bot.is_armed() && bot.vigour() > bot.profile.retreat_health;
        let reports = bot.mates().filter_map(|mate| mate.news?.enemy);
        let distance = |feet: &Vec3| feet.distance(bot.feet());
        (reports.filter(|enemy| bot.since(enemy.at) < FRESH_S + bot.profile.callout_delay_s))
            .map(|enemy| enemy.shape.feet)
            .filter(|feet| distance(feet) < bot.tuning.squad_support_m && bot.may_go_after(*feet))
            .min_by(|a, b| distance(a).total_cmp(&distance(b)))
            .filter(|_| hunts && is_fit && bot.may_fire())
    }
}

impl Action for Support {
    const NAME: &str = "support";

    fn update(&mut self, bot: &mut Agent) -> Outcome {
        let Some(place) = Self::fight(bot) else { return Outcome::done(Reason::FoundNothing) };
        bot.be_bold();
        let is_too_far = |bot: &Agent| bot.route_left() > 1.5 * bot.tuning.squad_support_m;
        if bot.move_to(Goal::Point(place)).is_over() || is_too_far(bot) {
            bot.note::<Ended>().0 = Some(bot.now);
            return Outcome::done(Reason::FoundNothing);
        }
        bot.watch_corner();
        Outcome::Continue
    }
}
