//! Looking for a target that has slipped out of sight: where it was, and then where it may be.

use serde::{Deserialize, Serialize};

use crate::toolkit::{
    Action, Agent, Belief, Flat, Goal, Interest, Outcome, Progress, Reason, Time, Track, Visit,
    fight,
};

#[derive(Serialize, Deserialize)]
pub struct Search {
    visit: Visit,
    belief: Option<Belief>,
    /// When it began on the places that the target may have gone to.
    swept_since: Option<Time>,
}

impl Search {
    pub fn new(bot: &Agent, target: &Track) -> Self {
        let watched = target.shape.centre() + target.velocity.flat() * bot.tuning.search_lead_s;
        let belief = bot.profile.keeps_beliefs.then(|| Belief::new(bot, target.shape.feet));
        Self { visit: Visit::new(bot, target.shape.feet, watched), belief, swept_since: None }
    }

    /// What a fight comes to when its target is lost.
    pub fn after_losing(bot: &Agent, target: &Track) -> Outcome {
        Outcome::change(Self::new(bot, target), Reason::LostSight)
    }

    /// False once there is nowhere left, or no time.
    fn sweep(&mut self, bot: &mut Agent) -> bool {
        let Some(belief) = &mut self.belief else { return false };
        belief.update(bot);
        let spent_s = bot.since(*self.swept_since.get_or_insert(bot.now));
        if belief.is_spent() || spent_s > bot.profile.sweep_s {
            return false;
        }
        bot.be_bold();
        if let Some(next) = belief.next() {
            bot.explain(Reason::Sweeping);
            bot.claim(next);
            let progress = bot.move_to(Goal::Point(next));
            if progress.is_over() || progress == (Progress::Walking { complete: false }) {
                belief.rule_out(next);
            }
        }
        if let Some(unfaced) = belief.in_line() {
            bot.look_at(unfaced);
        }
        true
    }
}

impl Action for Search {
    const NAME: &str = "search";

    fn update(&mut self, bot: &mut Agent) -> Outcome {
        let Some(target) = bot.target() else {
            return Outcome::done(Reason::TargetGone);
        };
        // The radar may find it again, through a wall.
        if target.is_perceived(bot) && !target.is_visible() && !self.visit.is_to(target.shape.feet)
        {
            *self = Self::new(bot, &target);
        }
        if self.swept_since.is_none()
            && bot.is_free()
            && (!fight::dares(bot) || fight::has_run_dry(bot))
        {
            bot.give_up_target();
            return Outcome::done(Reason::BadOdds);
        }
        let may_sweep = self.visit.has_walked() && bot.is_free() && bot.profile.investigates;
        if may_sweep && self.sweep(bot) {
            return Outcome::Continue;
        }
        if may_sweep {
            self.belief = None;
        }
        if !self.visit.update(bot, Interest::Shots) {
            bot.give_up_target();
            return Outcome::done(Reason::SearchTimedOut);
        }
        Outcome::Continue
    }

    fn resume(&mut self, bot: &mut Agent) -> Outcome {
        if self.swept_since.is_some() && self.belief.is_some() {
            return self.update(bot);
        }
        if let Some(end) = fight::end_if_stale(bot) {
            return end;
        }
        if let Some(target) = bot.target() {
            let is_same = self.visit.is_to(target.shape.feet);
            if self.visit.is_stale(bot) && is_same {
                bot.give_up_target();
                return Outcome::done(Reason::SearchTimedOut);
            }
            // The walk starts from somewhere else now, and needs its time afresh.
            let belief = self.belief.take().filter(|_| is_same);
            *self = Self::new(bot, &target);
            self.belief = belief.or(self.belief.take());
        }
        self.update(bot)
    }
}
