//! Throwing a grenade at an enemy's cover, or smoke between the two.

use serde::{Deserialize, Serialize};

use crate::toolkit::{
    Action, Agent, BotEventKind, CommandId, CommandResult, Contact, Directive, Faculty, Lob, Note,
    Outcome, Pending, Reason, Relation, Start, Task, ThrowQuery, Time, Vec3, Weapon, WeaponId,
    fight,
};

/// How long a throw may take to line up, beyond the change of weapon.
const PATIENCE_S: f32 = 3.0;
/// A burst must be within this share of its radius of the place.
const NEAR_ENOUGH: f32 = 0.5;
/// No friend may be within this of the blast, or be heading there.
const CLEARANCE_M: f32 = 1.0;
/// It looks again after this long, or after the second if there was no arc at all.
const RETRY_S: f32 = 1.0;
const NO_ARC_S: f32 = 2.5;

#[derive(Serialize, Deserialize)]
pub struct Throw {
    weapon: WeaponId,
    place: Vec3,
    lob: Lob,
    /// Where it stood when the throw was worked out.
    from: Vec3,
    asked: Option<(Pending<ThrowQuery>, Vec3)>,
    began: Time,
    warned_at: Option<Time>,
    released_at: Option<Time>,
    #[serde(default)]
    command: Option<CommandId>,
}

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
struct Plan {
    asked: Option<(Pending<ThrowQuery>, WeaponId, Vec3)>,
    not_before: Option<Time>,
}

impl Note for Plan {
    const NAME: &str = "throw";
}

/// The throw that it has asked about for a command.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
struct Commanded(Option<(CommandId, Pending<ThrowQuery>)>);

impl Note for Commanded {
    const NAME: &str = "commanded_throw";
}

impl Throw {
    /// For an enemy that stays where no gun reaches it, or any enemy if the bot has no gun.
    pub fn if_behind_cover(bot: &mut Agent) -> Option<Start> {
        let weapon = carried(bot, |weapon| weapon.blast_fuse_s().is_some())?;
        let has_no_gun = bot.weapon().is_none_or(|weapon| !weapon.is_gun());
        let in_sight = fight::opponent(bot).filter(|target| {
            target.is_visible() && target.is_reacted_to(bot) && (has_no_gun || bot.has_no_line())
        });
        let hidden = fight::camper(bot).filter(|it| bot.since(it.at) >= bot.tuning.grenade_after_s);
        let heard = bot.hidden_shot().filter(|&(_, when)| {
            bot.since(when) < 1.0 && bot.visible_enemies() == 0 && bot.order.task != Task::Roam
        });
        let middle = (in_sight.map(|it| it.shape).or(hidden.map(|it| it.shape)))
            .map(|shape| shape.feet + Vec3::Y * (0.25 * shape.height));
        Self::plan(bot, weapon, middle.or(heard.map(|(place, _)| place))?, Reason::HoledUp)
    }

    /// For a bot that is trying to get out of an enemy's sight, and is still in it.
    pub fn if_pinned(bot: &mut Agent) -> Option<Start> {
        let weapon = carried(bot, |weapon| smoke_radius(weapon) > 0.0)?;
        let enemy =
            bot.target().filter(|target| target.is_visible() && target.is_attacking(bot))?;
        let radius = smoke_radius(bot.rules.weapons.get(&weapon)?);
        let is_far = bot.route_left() > 1.5 * bot.me.top_speed || bot.route_left() == 0.0;
        let place = bot.me.shape.centre().move_towards(enemy.shape.centre(), 1.25 * radius);
        (is_far && bot.gap_to(&enemy.shape) > 3.0 * radius).then_some(())?;
        Self::plan(bot, weapon, place, Reason::Outranged)
    }

    pub fn if_commanded(bot: &mut Agent) -> Option<Start> {
        let command = bot.command(Faculty::Weapon)?;
        let Directive::ThrowAt { weapon: named } = command.directive else { return None };
        let is_grenade = |id: &WeaponId| {
            named.is_none_or(|named| named == *id)
                && bot.rules.weapons.get(id).is_some_and(|it| it.grenade.is_some())
        };
        let loaded = bot.me.weapons.iter().filter(|it| it.is_loaded());
        let Some((weapon, place)) = loaded.map(|it| it.weapon).find(is_grenade).zip(command.place)
        else {
            bot.report(command.id, CommandResult::NotReady);
            return None;
        };
        let asked = bot.note::<Commanded>().0.filter(|&(id, _)| id == command.id);
        let lob = match asked.and_then(|(_, asked)| bot.answer(asked)) {
            Some(found) => found.clone().filter(|lob| is_safe(bot, weapon, lob)),
            None => match query(bot, weapon, place) {
                Some(query) => {
                    bot.note::<Commanded>().0 = Some((command.id, bot.ask(query)));
                    return None;
                }
                None => None,
            },
        };
        let Some(lob) = lob else {
            bot.report(command.id, CommandResult::NoWay);
            return None;
        };
        bot.note::<Commanded>().0 = None;
        let throw = Self { command: Some(command.id), ..Self::new(bot, weapon, place, lob) };
        Some(Start::new(throw, Reason::Commanded))
    }

    fn new(bot: &Agent, weapon: WeaponId, place: Vec3, lob: Lob) -> Self {
        Self {
            weapon,
            place,
            lob,
            from: bot.feet(),
            asked: None,
            began: bot.now,
            warned_at: None,
            released_at: None,
            command: None,
        }
    }

    /// Asks for a throw, and gives the action in the next tick if there is a safe one.
    fn plan(bot: &mut Agent, weapon: WeaponId, place: Vec3, reason: Reason) -> Option<Start> {
        let Plan { asked, not_before } = *bot.note();
        if let Some((asked, weapon, place)) = asked
            && let Some(found) = bot.answer(asked).cloned()
        {
            let not_before = if found.is_some() { not_before } else { Some(bot.after(NO_ARC_S)) };
            *bot.note() = Plan { asked: None, not_before };
            let lob = found.filter(|lob| is_safe(bot, weapon, lob))?;
            return Some(Start::new(Self::new(bot, weapon, place, lob), reason));
        }
        let is_taken = bot.blasts().any(|blast| blast.at.distance(place) < blast.radius);
        let has_rested = not_before.is_none_or(|time| bot.now >= time)
            && !bot.is_within(bot.tuning.grenade_gap_s, bot.percept.brief.deeds.threw_at);
        if has_rested && !is_taken && bot.may_fire() {
            let asked = query(bot, weapon, place).map(|query| (bot.ask(query), weapon, place));
            *bot.note() = Plan { asked, not_before: Some(bot.after(RETRY_S)) };
        }
        None
    }

    fn end(&self, bot: &mut Agent) -> Outcome {
        let rest_s = if self.released_at.is_some() { bot.tuning.grenade_gap_s } else { RETRY_S };
        bot.note::<Plan>().not_before = Some(bot.after(rest_s));
        Outcome::done(Reason::Thrown)
    }

    /// How long its allies need to hear of it, if any could get there in time to be hurt.
    fn notice_s(&self, bot: &Agent, weapon: &Weapon) -> f32 {
        let run_m = weapon.blast_fuse_s().map_or(f32::MIN, |fuse_s| fuse_s * bot.walker.run_speed);
        let could_get_there = |friend: &Contact| {
            friend.shape.distance_to(self.lob.bursts[0]) < weapon.splash_radius + run_m
        };
        let is_needed = bot.rules.friendly_fire && friends(bot).any(could_get_there);
        if is_needed { bot.profile.callout_delay_s } else { 0.0 }
    }
}

fn smoke_radius(weapon: &Weapon) -> f32 {
    weapon.grenade.map_or(0.0, |grenade| grenade.smoke_radius)
}

fn carried(bot: &Agent, suits: impl Fn(&Weapon) -> bool) -> Option<WeaponId> {
    let loaded = bot.me.weapons.iter().filter(|it| bot.profile.throws_grenades && it.is_loaded());
    loaded.map(|it| it.weapon).find(|id| bot.rules.weapons.get(id).is_some_and(&suits))
}

fn query(bot: &Agent, weapon: WeaponId, to: Vec3) -> Option<ThrowQuery> {
    let weapon = bot.rules.weapons.get(&weapon)?;
    let grenade = weapon.grenade?;
    (to.distance(bot.eye()) < grenade.fuse_s * weapon.projectile_speed).then(|| ThrowQuery {
        eye: bot.eye(),
        muzzle: bot.me.muzzle,
        to,
        speed: weapon.projectile_speed,
        gravity: weapon.projectile_gravity,
        loft: weapon.loft,
        radius: weapon.projectile_radius,
        bounce: grenade.bounce,
        fuse_s: grenade.fuse_s,
        scatter: bot.throw_scatter(weapon),
        within_m: NEAR_ENOUGH * weapon.splash_radius.max(grenade.smoke_radius),
    })
}

fn friends<'a>(bot: &'a Agent) -> impl Iterator<Item = &'a Contact> {
    bot.bodies().filter(|body| body.relation != Relation::Enemy)
}

/// However it goes astray, and whether each friend stops or runs on.
fn is_safe(bot: &Agent, weapon: WeaponId, lob: &Lob) -> bool {
    let Some(weapon) = bot.rules.weapons.get(&weapon) else { return false };
    let Some(fuse_s) = weapon.blast_fuse_s() else { return true };
    let radius = weapon.splash_radius + CLEARANCE_M;
    lob.bursts.iter().all(|&burst| {
        let is_clear = |friend: &Contact| {
            friend.shape.missed_by(burst, burst - friend.velocity * (fuse_s + weapon.wind_up_s))
                > radius
        };
        bot.me.shape.distance_to(burst) > radius
            && (!bot.rules.friendly_fire || friends(bot).all(is_clear))
    })
}

impl Action for Throw {
    const NAME: &str = "throw";

    fn update(&mut self, bot: &mut Agent) -> Outcome {
        let rules = bot.rules;
        let Some(weapon) = rules.weapons.get(&self.weapon) else { return self.end(bot) };
        if self.released_at.is_none() && bot.percept.brief.deeds.threw_at >= Some(self.began) {
            self.released_at = Some(bot.now);
            if weapon.blast_fuse_s().is_some() {
                bot.warn(weapon, self.lob.bursts[0], weapon.wind_up_s + bot.moment.delay);
            }
        }
        if let Some(released_at) = self.released_at {
            let flown_s = bot.since(released_at) - weapon.wind_up_s - bot.moment.delay - bot.tick;
            // There is nowhere to hide until a cloud has formed.
            let forming_s =
                weapon.grenade.filter(|it| it.smoke_radius > 0.0).map_or(0.0, |it| it.fuse_s);
            if flown_s <= 0.0 {
                // The arm follows through.
                bot.throw(self.weapon, self.lob.view, false);
            } else if flown_s > forming_s {
                return self.end(bot);
            } else if let Some(enemy) = bot.target() {
                bot.weave(&enemy);
            }
            return Outcome::Continue;
        }

        let has_gun =
            bot.me.weapons.iter().any(|it| {
                it.is_loaded() && rules.weapons.get(&it.weapon).is_some_and(Weapon::is_gun)
            });
        let is_caught = weapon.blast_fuse_s().is_some()
            && has_gun
            && bot
                .target()
                .is_some_and(|it| it.is_visible() && it.shape.feet.distance(self.place) > 2.0);
        if let Some((asked, from)) = self.asked.take()
            && let Some(found) = bot.answer(asked)
        {
            let Some(lob) = found.clone() else { return self.end(bot) };
            (self.lob, self.from) = (lob, from);
        }
        let is_late =
            bot.since(self.began) > PATIENCE_S + weapon.switch_s + bot.profile.callout_delay_s;
        let is_wanted = match self.command {
            Some(id) => bot.command(Faculty::Weapon).is_some_and(|command| command.id == id),
            None => !is_caught && bot.may_fire(),
        };
        if is_late || !is_wanted {
            return self.end(bot);
        }
        let is_still = bot.me.velocity.length() < 0.3;
        let is_placed = is_still && self.from.distance(bot.feet()) < 0.05;
        if is_still && !is_placed {
            self.asked = query(bot, self.weapon, self.place).map(|it| (bot.ask(it), bot.feet()));
        }
        bot.announce(BotEventKind::GrenadeOut, self.lob.bursts[0]);
        let notice_s = self.notice_s(bot, weapon);
        if notice_s > 0.0 && self.warned_at.is_none() {
            self.warned_at = Some(bot.now);
            bot.warn(weapon, self.lob.bursts[0], notice_s + weapon.wind_up_s);
        }
        let have_heard = self.warned_at.is_none_or(|at| bot.since(at) >= notice_s);
        bot.throw(
            self.weapon,
            self.lob.view,
            is_placed && have_heard && is_safe(bot, self.weapon, &self.lob),
        );
        Outcome::Continue
    }
}
