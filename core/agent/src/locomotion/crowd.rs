//! Stepping round other bodies in the open, and out of their way.
//!
//! It samples velocities and penalises each by its time to collision (van den Berg and others, 2008).

use glam::Vec3;
use hindbrain_model::{Contact, Flat, Relation, squared};
use smallvec::{SmallVec, smallvec};

use super::Choice;
use crate::situation::Situation;

/// A collision further off than this is ignored.
const FORESIGHT_S: f32 = 0.6;
const ELBOW_ROOM_M: f32 = 0.15;
/// The turns tried to each side, in radians.
const TURNS: [f32; 5] = [0.35, 0.7, 1.1, 1.57, 2.2];

fn neighbours<'a>(situation: &'a Situation) -> impl Iterator<Item = &'a Contact> {
    let reach = 2.0 * situation.me.top_speed * FORESIGHT_S + situation.me.shape.radius;
    situation.bodies().filter(move |other| {
        let offset = other.shape.feet - situation.feet();
        offset.length_squared() < squared(reach + other.shape.radius)
            && offset.y < situation.me.shape.height
            && -offset.y < other.shape.height
    })
}

/// How soon the bot would touch another body at this velocity, if it would.
fn time_to_touch(situation: &Situation, other: &Contact, velocity: Vec3) -> Option<f32> {
    let offset =
        (other.shape.feet + other.velocity * situation.moment.delay - situation.feet()).flat();
    let closing = (velocity - other.velocity).flat();
    let room = situation.me.shape.radius + other.shape.radius + ELBOW_ROOM_M;
    let (approach, clear) = (offset.dot(closing), offset.length_squared() - room * room);
    let discriminant = approach * approach - closing.length_squared() * clear;
    if approach <= 0.0 || discriminant < 0.0 {
        return None;
    }
    Some((clear / (approach + discriminant.sqrt())).max(0.0)).filter(|&time| time < FORESIGHT_S)
}

/// The best way past on each side. Empty if nobody is in the way.
pub(super) fn ways_round(situation: &Situation, wanted: Vec3) -> SmallVec<[Choice; 2]> {
    // Whoever is running into the bot's back has to go round it.
    let ahead: SmallVec<[_; 8]> = neighbours(situation)
        .filter(|other| (other.shape.feet - situation.feet()).dot(wanted) > 0.0)
        .collect();
    let danger = |velocity: Vec3| {
        let soonest = ahead
            .iter()
            .filter_map(|other| time_to_touch(situation, other, velocity))
            .reduce(f32::min);
        soonest.map_or(0.0, |time| 0.5 + 2.0 * (1.0 - time / FORESIGHT_S))
    };
    if danger(wanted) == 0.0 {
        return SmallVec::new();
    }
    // Everyone prefers their own right, so that two who meet head on part.
    let side = |(sign, bias): (f32, f32)| {
        let choice = |turn: f32| {
            let velocity = wanted.turned(sign * turn);
            let swerve = 0.15
                * (1.0
                    - velocity
                        .normalize_or_zero()
                        .dot(situation.ahead.velocity.normalize_or_zero()));
            Choice { velocity, penalty: danger(velocity) + 0.6 * turn + swerve + bias }
        };
        TURNS.map(choice).into_iter().min_by(|a, b| a.penalty.total_cmp(&b.penalty))
    };
    [(-1.0, 0.0), (1.0, 0.1)].into_iter().filter_map(side).collect()
}

/// Slows to the pace of a body that is just ahead and going the same way.
pub(super) fn keep_behind(situation: &Situation, wanted: Vec3) -> Vec3 {
    let (heading, speed) = wanted.normalize_and_length();
    let pace = |other: &Contact| {
        let room = situation.me.shape.radius + other.shape.radius + 2.0 * ELBOW_ROOM_M;
        let gap = (other.shape.feet + other.velocity * situation.moment.delay)
            .flat_distance(situation.feet())
            - room;
        let away = Some(other.velocity.dot(heading)).filter(|&away| away > 0.3)?;
        time_to_touch(situation, other, wanted).map(|_| (away + 3.0 * gap).max(0.3 * speed))
    };
    heading * neighbours(situation).filter_map(pace).fold(speed, f32::min)
}

/// The ways for a standing bot to get out of the path of a friend. Empty if none is coming.
pub(super) fn make_way(situation: &Situation) -> SmallVec<[Choice; 2]> {
    let is_coming = |other: &&Contact| {
        other.relation != Relation::Enemy
            && other.velocity.flat().length() > 1.0
            && time_to_touch(situation, other, Vec3::ZERO).is_some()
    };
    let Some(other) = neighbours(situation).find(is_coming) else { return SmallVec::new() };
    let (path, speed) = (other.velocity.flat().normalize_or_zero(), situation.me.top_speed);
    let aside = path.rightward() * path.flat_cross(situation.feet() - other.shape.feet).signum();
    // Going a little its way too lets the bot give ground where there is no room to either side.
    let choice =
        |side: Vec3, penalty| Choice { velocity: (side + path * 0.5).normalize() * speed, penalty };
    smallvec![choice(aside, 0.0), choice(-aside, 0.8)]
}
