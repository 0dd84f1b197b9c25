//! Firing at where an enemy is believed to be: behind the cover that it ducked to, or in the smoke.

use serde::{Deserialize, Serialize};

use super::Shelter;
use crate::toolkit::{
    Action, Agent, BotEventKind, Note, Objection, Outcome, Reason, Start, Time, Track, Vec3, fight,
};

/// A squad's base of fire keeps it up this many times as long as a lone bot.
const IN_SQUAD: f32 = 3.0;
/// It fires blind only with this many seconds of fire to spare.
const SPARE_S: f32 = 4.0;
/// A shot and a hit this close together in time, and in angle by its cosine, are one.
const SAME_S: f32 = 0.6;
const SAME_WAY: f32 = 0.9;
/// It gives up on a place that it has had no line to for this long.
const BLOCKED_S: f32 = 0.2;

#[derive(Serialize, Deserialize)]
pub struct Suppress {
    place: Vec3,
    began: Time,
    until: Time,
    blocked_s: f32,
    /// It is answering fire from somebody that it has not seen.
    is_answer: bool,
}

#[derive(Default, Serialize, Deserialize)]
struct Last {
    /// When it last perceived the last enemy that it fired after.
    lost_at: Option<Time>,
    /// When it last found no line to a hidden shooter.
    failed_at: Option<Time>,
}

impl Note for Last {
    const NAME: &str = "suppress";
}

impl Suppress {
    fn new(bot: &Agent, place: Vec3, seconds: f32, is_answer: bool) -> Self {
        Self { place, began: bot.now, until: bot.after(seconds), blocked_s: 0.0, is_answer }
    }

    /// For an enemy that was shooting, and has got down and not away.
    pub fn if_ducked(bot: &mut Agent) -> Option<Start> {
        let target = fight::opponent(bot).filter(|it| has_ducked(bot, it) && can_spare(bot))?;
        if bot.note::<Last>().lost_at.replace(target.perceived_at) == Some(target.perceived_at) {
            return None;
        }
        // Every other one of those at hand is the base of fire, and the rest go round.
        let near = |feet: Vec3| feet.distance(bot.feet()) < bot.tuning.squad_support_m;
        let mates = bot.mates().filter(|mate| near(mate.shape.feet));
        let rank = mates.clone().filter(|mate| mate.id < bot.me.id).count();
        let seconds = match mates.count() {
            0 => bot.tuning.suppress_s,
            _ if rank % 2 == 0 => IN_SQUAD * bot.tuning.suppress_s,
            _ => return None,
        };
        let head = fight::eye_of(&target);
        let place = bot.haunt().unwrap_or(head);
        Some(Start::new(Self::new(bot, place, seconds, false), Reason::HoledUp))
    }

    /// For a hit from smoke or darkness.
    pub fn if_fired_on(bot: &mut Agent) -> Option<Start> {
        let placed = source_of_fire(bot);
        let place = placed
            .or_else(|| way_of_fire(bot))
            .filter(|_| bot.profile.keeps_beliefs && bot.may_fire())?;
        let failed_at = bot.note::<Last>().failed_at;
        if bot.is_within(bot.tuning.under_fire_s, failed_at) {
            return None;
        }
        if bot.reach() < Some(place.distance(bot.eye())) || !bot.is_armed() {
            return Some(Start::new(Shelter::from_place(bot, place)?, Reason::Outranged));
        }
        if placed.is_none() {
            // It is a guess, so if the hits go on the bot tries something else.
            bot.note::<Last>().failed_at = Some(bot.after(2.0 * bot.tuning.suppress_s));
        }
        let seconds = bot.profile.reaction_s + 2.0 * bot.tuning.suppress_s;
        Some(Start::new(Self::new(bot, place, seconds, true), Reason::UnseenFire))
    }
}

fn has_ducked(bot: &Agent, target: &Track) -> bool {
    let is_slow = target.velocity.length() < 0.3 * bot.walker.run_speed;
    bot.profile.keeps_beliefs
        && bot.is_under_fire()
        && bot.since(target.perceived_at) < 1.0
        && (is_slow || bot.haunt().is_some())
}

fn can_spare(bot: &Agent) -> bool {
    bot.weapon_in_hand().is_some_and(|(carried, weapon)| {
        !bot.is_melee()
            && weapon.is_gun()
            && (weapon.interval_s <= 0.5 || weapon.splash_radius > 0.0)
            && carried.ammo.is_none_or(|ammo| ammo as f32 * weapon.interval_s > SPARE_S)
    })
}

/// A hit gives the direction, and a shot's sound the distance.
fn source_of_fire(bot: &Agent) -> Option<Vec3> {
    let unseen = fight::opponent(bot).filter(|it| !it.is_visible() && it.is_attacking(bot));
    let flashed = unseen.filter(|it| {
        bot.since(it.perceived_at) < SAME_S && it.noticed_by.reason() == Reason::HeardShot
    });
    let felt = || {
        let direction = bot.unexplained_hit()?;
        let (heard, _) = bot.hidden_shot().filter(|&(_, when)| bot.since(when) < SAME_S)?;
        let (towards, distance) = (heard - bot.me.shape.centre()).normalize_and_length();
        (towards.dot(direction) > SAME_WAY).then(|| bot.me.shape.centre() + direction * distance)
    };
    let flashed = flashed.filter(|_| bot.was_hurt_within(SAME_S));
    // The last shot of one that it has just seen die needs no answer.
    let is_unexplained = bot.visible_enemies() == 0 && !bot.saw_death_within(SAME_S);
    felt().or(flashed.map(|it| it.shape.centre())).filter(|_| is_unexplained)
}

/// A place on the line of a hit that came from straight ahead, where the bot sees nobody.
fn way_of_fire(bot: &Agent) -> Option<Vec3> {
    let is_ahead = |direction: &Vec3| direction.dot(bot.me.view.direction()) > SAME_WAY;
    let direction = bot.unexplained_hit().filter(is_ahead)?;
    let distance = bot.tuning.weapon_usual_m.min(fight::sure_reach(bot)?);
    let is_unexplained =
        bot.visible_enemies() == 0 && !bot.saw_death_within(bot.tuning.under_fire_s);
    (is_unexplained && !bot.is_melee()).then(|| bot.me.shape.centre() + direction * distance)
}

impl Action for Suppress {
    const NAME: &str = "suppress";

    fn update(&mut self, bot: &mut Agent) -> Outcome {
        bot.announce(BotEventKind::Suppressing, self.place);
        if self.is_answer
            && let Some(place) = source_of_fire(bot)
        {
            self.place = self.place.lerp(place, 0.5);
            self.until = self.until.max(bot.after(bot.tuning.suppress_s));
        }
        // An invisible enemy shows for a moment at each shot.
        let is_seen =
            |target: &Track| target.is_visible() && bot.percept.contact(target.id).is_some();
        if bot.target().as_ref().is_some_and(is_seen) {
            return Outcome::done(Reason::SawAgain);
        }
        let is_blocked = matches!(
            bot.objection(),
            Some(Objection::LineBlocked | Objection::OutOfRange | Objection::NoAmmo)
        );
        self.blocked_s = if is_blocked { self.blocked_s + bot.elapsed } else { 0.0 };
        if self.blocked_s > BLOCKED_S {
            bot.note::<Last>().failed_at = Some(bot.now);
        }
        if self.blocked_s > BLOCKED_S || bot.now >= self.until || !bot.may_fire() {
            return Outcome::done(Reason::LostSight);
        }
        if !bot.is_free() {
            bot.follow_order();
        }
        bot.look_at(self.place);
        if !self.is_answer || bot.since(self.began) >= bot.profile.reaction_s {
            bot.fire_at(self.place);
        }
        Outcome::Continue
    }
}
