//! Fighting from where the bot is: holding its range, side-stepping, and finding a clear line.

use serde::{Deserialize, Serialize};

use super::{Pursue, Search, Shelter, ground::Manoeuvre, surround};
use crate::toolkit::{
    Action, Agent, Flat, Goal, Objection, Outcome, Part, Progress, Reason, Task, Time, Track, Vec3,
    fight,
};

/// A target that could not be got at is tried again once it has moved this far.
const MOVED_M: f32 = 3.0;
/// After a walk that found no line, it circles the target for one for this long.
const CIRCLE_S: f32 = 1.0;

#[derive(Default, Serialize, Deserialize)]
pub struct Engage {
    /// Where the target was when the bot could get no nearer, and what was closed then.
    kept_from: Option<(Vec3, u64)>,
    /// For how long it has had no shot at such a target.
    futile_s: f32,
    reposition: Option<Reposition>,
    /// Where the bot last had a line of fire.
    line_from: Option<Vec3>,
    /// When a walk last ended with no line.
    failed_at: Option<Time>,
    manoeuvre: Manoeuvre,
}

/// A short walk for a line of fire.
#[derive(Clone, Copy, Serialize, Deserialize)]
struct Reposition {
    goal: Goal,
    began: Time,
    /// It is going back to where it could see from, and does not stop at a first glimpse.
    backtracks: bool,
}

impl Action for Engage {
    const NAME: &str = "engage";

    fn update(&mut self, bot: &mut Agent) -> Outcome {
        let Some(target) = fight::opponent(bot) else { return fight::over(bot) };
        let is_futile = self.is_futile(bot, &target);
        if target.is_lost(bot) && is_futile {
            return Outcome::done(Reason::LostSight);
        }
        let has_stood = target.velocity.length() < 0.3 * bot.walker.run_speed && bot.is_free();
        let stepped_from = |place: &mut Vec3| has_stood && place.distance(bot.feet()) > 0.4;
        if target.is_lost(bot)
            && self.reposition.is_none()
            && let Some(post) = self.manoeuvre.post(bot).or(self.line_from.take_if(stepped_from))
        {
            // It has stepped behind its own cover.
            (self.reposition, self.manoeuvre) =
                (Some(Reposition::back_to(bot, post)), Manoeuvre::default());
        }
        let backtracks =
            self.reposition.is_some_and(|walk| walk.backtracks && !walk.is_overdue(bot));
        if target.is_lost(bot) && !backtracks {
            return Search::after_losing(bot, &target);
        }
        if target.is_visible() && !bot.has_no_line() {
            // A little way back, and not at the very edge of the line.
            self.line_from =
                Some(bot.feet().move_towards(self.line_from.unwrap_or(bot.feet()), 0.5));
        }
        bot.look_at(target.shape.centre());
        bot.be_bold();
        if !bot.is_free() || is_futile || bot.is_dragged() {
            let view = bot.follow_order();
            // An enemy that it cannot hurt is no reason to stop work.
            if (is_futile || is_out_of_reach(bot, &target))
                && bot.work()
                && let Some(view) = view
            {
                bot.look(view);
            }
            return Outcome::Continue;
        }
        let may_close = bot.may_go_after(target.shape.feet);
        if may_close && !target.is_lost(bot) && self.should_chase(bot, &target) {
            return Outcome::change(Pursue::new(bot), Reason::TargetFar);
        }
        let is_kept = self.kept_from.is_some() || !may_close;
        if is_kept
            && bot.gap_to(&target.shape) > reach(bot)
            && let Some(shelter) = Shelter::from(bot, &target)
        {
            return Outcome::change(shelter, Reason::Outranged);
        }
        let may_walk = !bot.is_within(CIRCLE_S, self.failed_at);
        let walk =
            self.reposition.or_else(|| Reposition::if_blocked(bot, &target).filter(|_| may_walk));
        self.reposition = walk.and_then(|walk| walk.update(bot, &target));
        if walk.is_some() && self.reposition.is_none() && bot.has_no_line() {
            self.failed_at = Some(bot.now);
        }
        if self.reposition.is_none() && !(may_close && surround::keep_side(bot, &target)) {
            let range = self.range(bot, &target, may_close && fight::dares(bot));
            if !self.manoeuvre.update(bot, &target, bot.tuning.duel_range * range) {
                bot.duel(&target, range);
            }
        }
        Outcome::Continue
    }

    fn resume(&mut self, bot: &mut Agent) -> Outcome {
        // The bot broke the line itself, so the target is probably where it was.
        let back_to = self.line_from.filter(|_| fight::is_out_of_sight(bot));
        self.reposition = back_to.map(|place| Reposition::back_to(bot, place));
        fight::end_if_stale(bot).unwrap_or_else(|| self.update(bot))
    }
}

impl Engage {
    /// Goes back to a place from which the target could be seen, and searches only if it is gone.
    pub fn going_back(bot: &Agent, place: Vec3) -> Self {
        let reposition = Some(Reposition::back_to(bot, place));
        Self { reposition, line_from: Some(place), ..Self::default() }
    }

    /// For a target that the bot can get no nearer to. It goes `back_to` a place first, if given.
    pub fn kept_from(bot: &Agent, target: &Track, back_to: Option<Vec3>) -> Self {
        let engage = back_to.map_or_else(Self::default, |place| Self::going_back(bot, place));
        Self { kept_from: Some((target.shape.feet, bot.closures())), ..engage }
    }

    /// Whether a bot with somewhere to be should get on with it.
    fn is_futile(&mut self, bot: &Agent, target: &Track) -> bool {
        let has_business = matches!(bot.order.task, Task::Interact(_))
            || self.kept_from.is_some() && bot.order.task.travels();
        match bot.objection() {
            None => self.futile_s = 0.0,
            Some(Objection::Working) if target.is_visible() && !is_out_of_reach(bot, target) => {
                self.futile_s = 0.0
            }
            Some(
                Objection::OutOfRange
                | Objection::LineBlocked
                | Objection::Unarmed
                | Objection::NoAmmo,
            ) if has_business => self.futile_s += bot.elapsed,
            Some(_) => {}
        }
        self.futile_s > bot.tuning.futile_s || fight::is_defenceless_traveller(bot)
    }

    fn should_chase(&self, bot: &Agent, target: &Track) -> bool {
        let (reach, stand_off) = (reach(bot), bot.stand_off());
        let is_still_kept = self.kept_from.is_some_and(|(place, closures)| {
            place.distance(target.shape.feet) < MOVED_M.min(reach) && closures == bot.closures()
        });
        let sure_reach = fight::sure_reach(bot).unwrap_or(f32::INFINITY);
        let furthest = (bot.tuning.pursue_slack * stand_off + 1.0).min(sure_reach).max(stand_off);
        let furthest = if fight::dares(bot) { furthest } else { sure_reach };
        bot.gap_to(&target.shape) > furthest && !is_still_kept
    }

    /// The range to fight at.
    fn range(&self, bot: &Agent, target: &Track, may_close: bool) -> f32 {
        let gap = bot.gap_to(&target.shape);
        match may_close {
            // Coming abreast of a fellow defender clears the line for good.
            false if bot.objection() == Some(Objection::AllyInLine) => 0.5 * gap,
            false => gap / bot.tuning.duel_range,
            true if self.kept_from.is_some() => gap.min(bot.stand_off()),
            true => bot.stand_off(),
        }
    }
}

fn reach(bot: &Agent) -> f32 {
    // Further than any level is wide, and still a number that can be sent to geometry.
    bot.reach().unwrap_or(1e6)
}

fn is_out_of_reach(bot: &Agent, target: &Track) -> bool {
    bot.gap_to(&target.shape) > reach(bot) || bot.has_no_line()
}

impl Reposition {
    fn to(bot: &Agent, goal: Goal) -> Self {
        Self { goal, began: bot.now, backtracks: false }
    }

    fn back_to(bot: &Agent, place: Vec3) -> Self {
        Self { backtracks: true, ..Self::to(bot, Goal::Point(place)) }
    }

    fn is_overdue(&self, bot: &Agent) -> bool {
        bot.since(self.began) > bot.tuning.reposition_s
    }

    fn if_blocked(bot: &Agent, target: &Track) -> Option<Self> {
        let body = target.shape;
        if bot.has_no_line() {
            let head = body.feet + Vec3::Y * (body.height - 0.6 * body.cap());
            let mark = if target.exposed.has(Part::Centre) { body.centre() } else { head };
            let height = bot.body.eye_height + bot.me.muzzle.y;
            return Some(Self::to(bot, Goal::Vantage { target: mark, range: reach(bot), height }));
        }
        // With no room to shoot round an ally, go past it.
        let is_boxed_in = bot.is_cramped() && bot.objection() == Some(Objection::AllyInLine);
        is_boxed_in.then(|| Self::to(bot, Goal::Point(body.feet)))
    }

    /// `None` once the walk is over.
    fn update(self, bot: &mut Agent, target: &Track) -> Option<Self> {
        let has_line = !self.backtracks
            && target.is_visible()
            && !bot.has_no_line()
            && bot.objection() != Some(Objection::AllyInLine);
        let progress = bot.move_to(self.goal);
        let has_no_vantage =
            progress == Progress::Impossible && matches!(self.goal, Goal::Vantage { .. });
        if has_no_vantage && bot.feet().flat_distance(target.shape.feet) > 2.0 {
            // No place near has a line, but one may open on the way to the target.
            return Some(Self::to(bot, Goal::Point(target.shape.feet)));
        }
        if has_line || has_no_vantage || progress == Progress::Arrived || self.is_overdue(bot) {
            bot.stop();
            return None;
        }
        Some(self)
    }
}
