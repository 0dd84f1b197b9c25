//! Never hurting a friend, or itself.

use glam::Vec3;
use hindbrain_model::{Contact, Relation, View, Weapon};

use super::{Objection, ballistics::Solution};
use crate::situation::Situation;

/// The least by which a shot must miss a friend.
const CLEARANCE_M: f32 = 0.12;

/// `impact` is where the shot is expected to land.
pub(super) fn check(
    situation: &Situation,
    weapon: &Weapon,
    solution: &Solution,
    view: View,
    impact: Vec3,
) -> Result<(), Objection> {
    if is_friend_in_line(situation, weapon, view, solution.muzzle.distance(solution.point)) {
        return Err(Objection::AllyInLine);
    }
    if weapon.splash_radius == 0.0 {
        return Ok(());
    }
    // It may burst early on any enemy near its path, as that enemy really stands and moves.
    let length = solution.muzzle.distance(solution.point).max(0.01);
    let flight_to =
        |point: Vec3| solution.flight_s * (solution.muzzle.distance(point) / length).min(1.0);
    let early =
        situation.bodies().filter(|other| other.relation == Relation::Enemy).filter_map(|enemy| {
            let then = enemy.shape.moved(
                enemy.velocity * (situation.moment.delay + 0.7 * flight_to(enemy.shape.centre())),
            );
            let (on_spine, on_path) = then.nearest_approach(solution.muzzle, impact);
            let is_in_path =
                on_spine.distance(on_path) < enemy.shape.radius + weapon.projectile_radius + 0.5;
            is_in_path.then(|| on_path.move_towards(solution.muzzle, enemy.shape.radius))
        });
    // Whoever is near may stop or keep going.
    let margin = weapon.projectile_radius + 0.3;
    let blast = weapon.splash_radius + margin;
    for burst in early.chain([impact]) {
        let flight_s = flight_to(burst);
        if situation.shape().missed_by(burst, burst - situation.ahead.velocity * flight_s.min(0.5))
            < weapon.safe_distance() + margin
        {
            return Err(Objection::SelfInSplash);
        }
        let is_caught = |friend: &Contact| {
            friend
                .shape
                .missed_by(burst, burst - friend.velocity * (situation.moment.delay + flight_s))
                < blast
        };
        if situation.rules.friendly_fire && friends(situation).any(is_caught) {
            return Err(Objection::AllyInSplash);
        }
    }
    Ok(())
}

/// Whether a shot along `view` at something `distance` away could hit an ally or a neutral.
pub(super) fn is_friend_in_line(
    situation: &Situation,
    weapon: &Weapon,
    view: View,
    distance: f32,
) -> bool {
    let mut friends = friends(situation).peekable();
    if friends.peek().is_none() {
        return false;
    }
    let from = situation.firing_eye() + view.to_world(situation.me.muzzle);
    let (view, spread) = (
        situation.me.recoil.map_or(view, |recoil| view.plus(recoil)),
        widest_spread(situation, weapon),
    );
    let direction = View { elevation: view.elevation + weapon.loft, ..view }.direction();
    // A shot that may miss carries on to whoever is behind.
    let may_miss =
        situation.profile.aim_noise_deg > 0.0 || spread > 0.0 || weapon.projectile_speed > 0.0;
    let length = if may_miss { (2.0 * distance + 10.0).min(weapon.range) } else { distance };
    friends.any(|friend| {
        let ahead = (friend.shape.centre() - from).dot(direction);
        if ahead < -friend.shape.reach() - situation.me.muzzle.length()
            || ahead > length + friend.shape.reach()
        {
            return false;
        }
        let flight_s = if weapon.projectile_speed > 0.0 {
            ahead.max(0.0) / weapon.projectile_speed
        } else {
            0.0
        };
        let margin = CLEARANCE_M + weapon.projectile_radius + spread * ahead.max(0.0);
        // Raising the friend by the shot's drop straightens the arc.
        let raised =
            friend.shape.moved(Vec3::Y * (weapon.projectile_gravity * flight_s * flight_s / 2.0));
        // It may stop, or run on for as long as this intent lasts.
        let travel = friend.velocity * (situation.moment.delay + situation.tick + flight_s);
        let aside = (raised.centre() - from).reject_from_normalized(direction).length();
        if aside > raised.reach() + raised.radius + travel.length() + margin {
            return false;
        }
        let steps = (travel.length() / friend.shape.radius.max(0.1)).ceil().clamp(1.0, 16.0);
        (0..=steps as u32).any(|step| {
            raised.moved(travel * (step as f32 / steps)).missed_by(from, from + direction * length)
                < margin
        })
    })
}

/// By the time that this intent has run out.
fn widest_spread(situation: &Situation, weapon: &Weapon) -> f32 {
    let shots = || ((situation.moment.delay + situation.tick) / weapon.interval_s.max(0.01)).ceil();
    let growth =
        weapon.kick.map_or(0.0, |kick| shots() * (kick.spread_per_shot + kick.recoil_per_shot));
    situation.me.spread.unwrap_or(weapon.spread) + growth
}

fn friends<'a>(situation: &'a Situation) -> impl Iterator<Item = &'a Contact> {
    situation.bodies().filter(|contact| contact.relation != Relation::Enemy)
}
