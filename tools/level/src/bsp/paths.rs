//! The timetables of Quake III's movers.

use std::f64::consts::TAU;

use glam::{DQuat, DVec3, Quat};

use super::entities::Entity;
use super::map::{Body, Map};
use super::units::metres;
use crate::error::Fault;
use crate::{Axes, Stop};

/// A swing or a turn is followed by this many straight moves.
const STOPS_A_ROUND: u8 = 12;
/// The protocol's limit.
const MAX_STOPS: usize = 64;
const BOBS_ALONG_X: u32 = 1;
const BOBS_ALONG_Y: u32 = 2;
const TURNS_ABOUT_X: u32 = 4;
const TURNS_ABOUT_Y: u32 = 8;

/// With no `wait_s` it stays until it is set off.
pub(super) fn stop(origin: DVec3, wait_s: Option<f64>, travel_s: f64) -> Stop {
    let seconds = |seconds: f64| seconds.clamp(0.0, 3600.0) as f32;
    Stop {
        position: metres(origin),
        wait_s: wait_s.map(seconds),
        travel_s: seconds(travel_s),
        ..Stop::default()
    }
}

/// Out from where it rests when it is set off, and back after `wait_s`. A negative wait is for ever.
pub(super) fn there_and_back(rest: DVec3, travel: DVec3, speed: f64, wait_s: f64) -> Vec<Stop> {
    let travel_s = travel.length() / speed;
    let wait_s = (wait_s >= 0.0).then_some(wait_s);
    vec![stop(rest, None, travel_s), stop(rest + travel, wait_s, travel_s)]
}

/// How far a bobbing brush swings to each side, in units.
pub(super) fn swing(entity: &Entity) -> f64 {
    entity.number("height").unwrap_or(32.0)
}

pub(super) fn bobbing(entity: &Entity) -> Vec<Stop> {
    let axis = match [BOBS_ALONG_X, BOBS_ALONG_Y].map(|flag| entity.has_flag(flag)) {
        [true, _] => DVec3::X,
        [_, true] => DVec3::Y,
        _ => DVec3::Z,
    };
    round(entity.speed_or(4.0), |angle| {
        (entity.origin() + axis * swing(entity) * libm::sin(angle), DQuat::IDENTITY)
    })
}

pub(super) fn rotating(entity: &Entity) -> Vec<Stop> {
    let axis = match [TURNS_ABOUT_X, TURNS_ABOUT_Y].map(|flag| entity.has_flag(flag)) {
        [true, _] => DVec3::X,
        [_, true] => DVec3::Y,
        _ => DVec3::Z,
    };
    let way = entity.number("speed").unwrap_or(1.0).signum();
    round(360.0 / entity.speed_or(100.0), |angle| (entity.origin(), turn(axis, way * angle)))
}

/// It swings as a rod would that hangs from its origin.
pub(super) fn pendulum(map: &Map, entity: &Entity, body: &Body) -> Vec<Stop> {
    let length = body.model.min.z.abs().max(8.0);
    let facing = turn(DVec3::Z, libm::atan2(entity.facing().y, entity.facing().x));
    let widest = entity.speed_or(30.0).to_radians();
    round(TAU * (3.0 * length / map.gravity).sqrt(), |angle| {
        (entity.origin(), facing * turn(DVec3::X, widest * libm::sin(angle)))
    })
}

/// The corners that it goes round for ever, or else the one at which it comes to rest.
pub(super) fn train(map: &Map, entity: &Entity) -> Result<Vec<Stop>, Fault> {
    let after = |entity: &Entity| {
        Ok::<_, Fault>(
            map.targets(entity)?.into_iter().find(|target| target.class() == "path_corner"),
        )
    };
    let (mut corners, mut next) = (Vec::<&Entity>::new(), after(entity)?);
    while let Some(corner) = next.filter(|_| corners.len() <= MAX_STOPS) {
        if let Some(first) = corners.iter().position(|&seen| std::ptr::eq(seen, corner)) {
            let round = &corners[first..];
            let leg = |(from, to): (&&Entity, &&Entity)| {
                let speed = from.speed_or(entity.speed_or(100.0));
                let travel_s = from.origin().distance(to.origin()) / speed;
                stop(from.origin(), Some(from.number("wait").unwrap_or(0.0)), travel_s)
            };
            return Ok(round.iter().zip(round.iter().cycle().skip(1)).map(leg).collect());
        }
        corners.push(corner);
        next = after(corner)?;
    }
    Ok(vec![stop(corners.last().unwrap_or(&entity).origin(), None, 0.0)])
}

/// `pose` is given how far through the round it is, as an angle.
fn round(period_s: f64, pose: impl Fn(f64) -> (DVec3, DQuat)) -> Vec<Stop> {
    let share = 1.0 / f64::from(STOPS_A_ROUND);
    let at = |step: u8| {
        let (origin, rotation) = pose(f64::from(step) * share * TAU);
        let axis = Axes::Quake.to_y_up(rotation.xyz().as_vec3());
        let rotation = Quat::from_vec4(axis.extend(rotation.w as f32));
        Stop { rotation, ..stop(origin, Some(0.0), period_s * share) }
    };
    (0..STOPS_A_ROUND).map(at).collect()
}

fn turn(axis: DVec3, angle: f64) -> DQuat {
    let (sin, cos) = libm::sincos(angle / 2.0);
    DQuat::from_vec4((axis * sin).extend(cos))
}
