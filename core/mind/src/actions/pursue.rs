//! Closing on a target until it is as near as the weapon wants.

use serde::{Deserialize, Serialize};

use super::{Engage, Search, Shelter, surround};
use crate::toolkit::{
    Action, Agent, Flat, Goal, Outcome, Progress, Reason, Start, Time, Track, Vec3, fight,
};

#[derive(Serialize, Deserialize)]
pub struct Pursue {
    began: Time,
    /// A place a little way back from which the target could be seen.
    last_view_from: Vec3,
    falls_short: bool,
}

impl Pursue {
    pub fn new(bot: &Agent) -> Self {
        Self { began: bot.now, last_view_from: bot.feet(), falls_short: false }
    }

    fn on_losing(&self, bot: &Agent, target: &Track) -> Outcome {
        // Walking up under a ledge hides a target that has not moved. Go back and watch it.
        if self.falls_short
            && target.velocity.length() < 1.0
            && self.last_view_from.distance(bot.feet()) > 1.0
        {
            return no_way_closer(bot, target, Some(self.last_view_from));
        }
        Search::after_losing(bot, target)
    }

    fn on_arriving(&self, bot: &Agent) -> Outcome {
        // Passing straight through pursuit should not hide what started the fight.
        if self.began == bot.now {
            return Outcome::Change(Start::for_same_reason(Engage::default()));
        }
        Outcome::change(Engage::default(), Reason::InRange)
    }
}

impl Action for Pursue {
    const NAME: &str = "pursue";

    fn update(&mut self, bot: &mut Agent) -> Outcome {
        let Some(target) = fight::opponent(bot) else { return fight::over(bot) };
        if target.is_lost(bot) {
            return self.on_losing(bot, &target);
        }
        if !bot.may_go_after(target.shape.feet) {
            return no_way_closer(bot, &target, None);
        }
        let gap = bot.gap_to(&target.shape);
        let is_near_enough =
            gap <= bot.stand_off() || !fight::dares(bot) && fight::sure_reach(bot) > Some(gap);
        if target.is_visible() && (is_near_enough || surround::is_at_grips(bot, &target)) {
            return self.on_arriving(bot);
        }
        if target.is_visible() && !bot.has_no_line() {
            self.last_view_from = bot.feet().move_towards(self.last_view_from, 2.0);
        }

        // It keeps to cover only while it cannot answer.
        if bot.reach().is_none_or(|reach| gap < reach)
            || bot.is_melee()
            || !target.is_attacking(bot)
        {
            bot.be_bold();
        }
        let progress = bot.move_to(Goal::Point(target.shape.feet));
        if let Progress::Walking { complete } = progress {
            self.falls_short = !complete;
        }
        if self.falls_short
            && bot.reach().is_some_and(|reach| gap - bot.route_left() > reach)
            && let Some(shelter) = Shelter::from(bot, &target)
        {
            return Outcome::change(shelter, Reason::Outranged);
        }
        if progress.is_over() || progress != Progress::Planning && is_needless_detour(bot, &target)
        {
            return no_way_closer(bot, &target, None);
        }
        if gap > bot.tuning.weave_beyond_m {
            bot.weave(&target);
        }
        surround::fan_out(bot, &target);
        Outcome::Continue
    }

    fn resume(&mut self, bot: &mut Agent) -> Outcome {
        if let Some(end) = fight::end_if_stale(bot) {
            return end;
        }
        if fight::is_out_of_sight(bot) {
            let engage = Engage::going_back(bot, self.last_view_from);
            return Outcome::Change(Start::for_same_reason(engage));
        }
        *self = Self::new(bot);
        self.update(bot)
    }
}

/// Whether the way is long, and the bot could hit from where it is.
fn is_needless_detour(bot: &Agent, target: &Track) -> bool {
    let can_hit = fight::sure_reach(bot).is_some_and(|reach| bot.gap_to(&target.shape) < reach)
        && !bot.has_no_line();
    let straight = bot.feet().flat_distance(target.shape.feet);
    can_hit && bot.route_left() > bot.tuning.pursue_detour * straight + bot.tuning.pursue_detour_m
}

fn no_way_closer(bot: &Agent, target: &Track, back_to: Option<Vec3>) -> Outcome {
    let is_leashed = bot.leash().is_some_and(|leash| !leash.allows(target.shape.feet));
    let reason = if is_leashed { Reason::BeyondLeash } else { Reason::NoWayCloser };
    Outcome::change(Engage::kept_from(bot, target, back_to), reason)
}
