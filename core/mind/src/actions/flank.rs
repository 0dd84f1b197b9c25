//! Taking an enemy that has holed up from more than one side, all at once.
//!
//! Every member asks for the ways in from the same place, so all get the same answer, and each takes
//! its own by rank. They wait out of sight until they can see that the rest are ready.

use serde::{Deserialize, Serialize};

use crate::toolkit::{
    Action, Agent, BotEventKind, Flat, Goal, Mate, Note, Outcome, Pending, Progress, Reason, Start,
    Task, Threat, Time, Track, Vec3, WayIn, WaysIn, fight,
};

/// How hard each way keeps out of the enemy's sight.
const SHYNESS: f32 = 3.0;
/// A mate this near to a way in is ready.
const READY_M: f32 = 3.0;
/// A place this near to one that it has tried, this lately, is not tried again.
const SAME_M: f32 = 4.0;
const AGAIN_S: f32 = 20.0;
/// An enemy this near is fought, whatever the plan.
const TOO_NEAR_M: f32 = 4.0;
/// The longest between two bulletins.
const WORD_S: f32 = 0.5;
const RUSH_S: f32 = 3.0;

#[derive(Serialize, Deserialize)]
pub struct Flank {
    eye: Vec3,
    ways: Vec<WayIn>,
    own: WayIn,
    began: Time,
    /// When it goes in, whoever is ready.
    latest: Time,
    /// When it saw that all were ready, and when it went.
    ready_at: Option<Time>,
    went_at: Option<Time>,
}

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
struct Plan {
    /// The enemy's eye, and when it asked.
    tried: Option<(Vec3, Time)>,
    asked: Option<Pending<WaysIn>>,
    has_tried_order: bool,
}

impl Note for Plan {
    const NAME: &str = "flank";
}

/// The mates that are near enough to take part.
fn party<'a>(bot: &'a Agent) -> impl Iterator<Item = Mate<'a>> + Clone {
    bot.mates().filter(|mate| mate.shape.feet.distance(bot.feet()) < bot.tuning.squad_support_m)
}

impl Flank {
    /// Asks for the ways in, and gives the action in the next tick if there is more than one.
    pub fn if_holed_up(bot: &mut Agent) -> Option<Start> {
        let first = party(bot).next().filter(|_| {
            bot.is_free() && !bot.is_melee() && bot.is_armed() && bot.profile.calls_out
        })?;
        // In a running fight, only an enemy that keeps to one corner is worth the time.
        (bot.order.task != Task::Roam || bot.haunt().is_some()).then_some(())?;
        let from = if first.id < bot.me.id { first.shape.feet } else { bot.me.shape.feet };
        let Plan { tried, asked, has_tried_order } = *bot.note();
        if let Some(ways) = asked.and_then(|asked| bot.answer(asked)).cloned() {
            bot.note::<Plan>().asked = None;
            return Self::new(bot, tried?.0, ways).map(|it| Start::new(it, Reason::HoledUp));
        }
        let ordered = match bot.order.task {
            Task::Attack { last_known, .. } if !has_tried_order && bot.may_fire() => last_known,
            _ => None,
        };
        let is_near = |eye: &Vec3| eye.distance(from) < bot.tuning.squad_support_m;
        let ordered = ordered.map(|feet| feet + Vec3::Y * bot.body.eye_height);
        let eye = fight::camper(bot).map(|enemy| enemy.eye()).or(ordered).filter(is_near)?;
        // One that is off its leash stays where it is, and so does its squad.
        bot.may_go_after(eye - Vec3::Y * bot.body.eye_height).then_some(())?;
        if tried.is_some_and(|(old, when)| old.distance(eye) < SAME_M && bot.since(when) < AGAIN_S)
        {
            return None;
        }
        let watcher = Threat { eye, range: 1e6, cost: SHYNESS };
        let asked = bot.ask(WaysIn { from, watcher, most: 2, detour_m: bot.tuning.flank_detour_m });
        *bot.note() =
            Plan { tried: Some((eye, bot.now)), asked: Some(asked), has_tried_order: true };
        None
    }

    fn new(bot: &Agent, eye: Vec3, ways: Vec<WayIn>) -> Option<Self> {
        let rank = party(bot).filter(|mate| mate.id < bot.me.id).count();
        let own = *ways.get(rank % ways.len().max(1)).filter(|_| ways.len() > 1)?;
        let longest_m = ways.iter().map(|way| way.metres).fold(0.0, f32::max);
        let latest = bot.after(longest_m / bot.walker.run_speed.max(0.1) + bot.tuning.flank_wait_s);
        Some(Self { eye, ways, own, began: bot.now, latest, ready_at: None, went_at: None })
    }

    /// Whether every mate that is coming is at a way in, or has gone past it.
    fn are_all_ready(&self, bot: &Agent) -> bool {
        let is_ready = |mate: Mate| {
            let near = |place: Vec3| place.distance(mate.shape.feet) < READY_M;
            self.ways.iter().any(|way| near(way.staging) || near(way.inside))
        };
        // By now it would have heard if a mate were coming. Its own word has to get there first.
        let has_heard = bot.since(self.began) > 2.0 * (bot.profile.callout_delay_s + WORD_S);
        let is_coming = |mate: &Mate| {
            let claim = mate.news.and_then(|news| news.claim);
            claim.is_some_and(|it| self.ways.iter().any(|way| way.staging.distance(it) < SAME_M))
        };
        party(bot).filter(|mate| !has_heard || is_coming(mate)).all(is_ready)
    }
}

impl Action for Flank {
    const NAME: &str = "flank";

    fn update(&mut self, bot: &mut Agent) -> Outcome {
        bot.announce(BotEventKind::Flanking, self.eye);
        let seen = fight::contact(bot).filter(|enemy| enemy.is_visible());
        if !bot.percept.gone.is_empty() && seen.is_none() {
            return Outcome::done(Reason::TargetGone);
        }
        let is_elsewhere = |enemy: &Track| {
            fight::eye_of(enemy).distance(self.eye) > SAME_M
                || bot.gap_to(&enemy.shape) < TOO_NEAR_M
        };
        if let Some(enemy) = seen.filter(|it| is_elsewhere(it) || bot.mates().next().is_none()) {
            return Outcome::done(enemy.noticed_by.reason());
        }
        bot.look_at(self.eye);
        bot.claim(self.own.staging);
        if let Some(went_at) = self.went_at {
            // It keeps going, so as to clear the door for whoever is behind.
            bot.be_bold();
            let is_in = bot.move_to(Goal::Point(self.own.inside)).is_over()
                || bot.feet().flat_distance(self.own.inside) < 0.8;
            let is_over = is_in || bot.since(went_at) > RUSH_S;
            return if is_over { Outcome::done(Reason::GoingIn) } else { Outcome::Continue };
        }
        bot.shun_sight_of(Threat { eye: self.eye, range: 1e6, cost: SHYNESS });
        let progress = bot.move_to(Goal::Point(self.own.staging));
        if matches!(progress, Progress::Impossible) {
            return Outcome::done(Reason::NoWayCloser);
        }
        let is_there = progress.is_over() || bot.feet().distance(self.own.staging) < READY_M;
        if !is_there && let Some(ahead) = bot.route_ahead() {
            bot.look_at(ahead + Vec3::Y * bot.body.eye_height);
        }
        if is_there && (self.are_all_ready(bot) || bot.now > self.latest) {
            self.ready_at.get_or_insert(bot.now);
        }
        // Nobody walks in on a grenade.
        let is_clear =
            bot.blasts().all(|blast| blast.at.distance(self.own.inside) > blast.radius + READY_M);
        if is_clear && self.ready_at.is_some_and(|at| bot.since(at) >= bot.profile.reaction_s) {
            self.went_at = Some(bot.now);
            bot.explain(Reason::GoingIn);
        } else if bot.now > self.latest + Time::from(2.0 * bot.tuning.flank_wait_s) {
            return Outcome::done(Reason::SearchTimedOut);
        }
        Outcome::Continue
    }
}
