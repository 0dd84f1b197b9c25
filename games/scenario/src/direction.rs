//! A script's commands and queries, and the director.

use glam::Vec3;
use hindbrain_arena::{Actor, ActorId, Arena, EventKind, Weapon};
use hindbrain_sdk::{
    Director,
    pb::{self, command::Deed, query::Question},
};
use serde::Deserialize;

use crate::{
    cast::Cast,
    values::{Length, Place, Point, Rating, Share, Speed, WorkTime},
};

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct CommandEntry {
    look_at: Option<Place>,
    fire_at: Option<Place>,
    throw_at: Option<Place>,
    take_cover_from: Option<Place>,
    flee_from: Option<Place>,
    keep_pace: Option<Speed>,
    prefer: Option<String>,
    use_ability: Option<String>,
    on: Option<Place>,
    #[serde(default)]
    crouch: bool,
    seconds: Option<WorkTime>,
    distance: Option<Length>,
    weapon: Option<Weapon>,
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub(crate) enum QueryEntry {
    PathTo(Place),
    LineOfSightTo(Place),
    NearestPointTo(Point),
    RandomPoint,
    CoverFrom(Vec<Place>),
    SpawnPointHiddenFrom(Vec<Place>),
    Knowledge,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct DirectorEntry {
    pub player: String,
    rating: Rating,
    target_share: Option<Share>,
}

/// The name of the profile that the director moves.
const DIRECTED: &str = "directed";

/// An id says whose step it came from.
pub(crate) fn request_id(actor: ActorId, step: usize) -> u64 {
    (step as u64) << 32 | actor
}

pub(crate) fn asker(id: u64) -> ActorId {
    id & u64::from(u32::MAX)
}

impl CommandEntry {
    /// `write` puts a point in the match's space, of which `units` make a metre.
    pub fn build(
        &self,
        cast: &Cast,
        units: f32,
        write: impl Fn(Vec3) -> pb::Vec3,
    ) -> Result<pb::Command, String> {
        let subject = |place: &Option<Place>| -> Result<_, String> {
            Ok(match place {
                Some(Place::Point(at)) => {
                    Some(pb::Subject { point: Some(write(*at)), entity: None })
                }
                Some(Place::Actor(name)) => {
                    Some(pb::Subject { point: None, entity: Some(cast.find(name)?.spec.id) })
                }
                None => None,
            })
        };
        let speed = self.keep_pace.map(|speed| speed.0 * units);
        let preferred = self.prefer.as_ref().map(|name| cast.find(name)).transpose()?;
        let ability = self.use_ability.as_ref().map(|name| cast.ability(name)).transpose()?;
        let on = subject(&self.on)?;
        let deeds = [
            subject(&self.look_at)?.map(Deed::LookAt),
            subject(&self.fire_at)?.map(Deed::FireAt),
            subject(&self.throw_at)?.map(Deed::ThrowAt),
            subject(&self.take_cover_from)?.map(Deed::TakeCoverFrom),
            subject(&self.flee_from)?.map(Deed::FleeFrom),
            (speed.is_some() || self.crouch)
                .then_some(Deed::KeepPace(pb::Pace { speed, crouch: self.crouch })),
            preferred.map(|role| Deed::Prefer(role.spec.id)),
            ability.map(|id| Deed::UseAbility(pb::UseAbility { id, on })),
        ];
        let strays = [
            (on.is_some() && ability.is_none(), "`on` goes with `use_ability`"),
            (
                self.distance.is_some() && self.flee_from.is_none(),
                "`distance` goes with `flee_from`",
            ),
            (self.weapon.is_some() && self.throw_at.is_none(), "`weapon` goes with `throw_at`"),
            (deeds.iter().flatten().count() != 1, "a command does one thing; give each a step"),
        ];
        if let Some((_, fault)) = strays.into_iter().find(|&(found, _)| found) {
            return Err(fault.to_owned());
        }
        Ok(pb::Command {
            deed: deeds.into_iter().flatten().next(),
            seconds: self.seconds.map(|it| it.0),
            distance: self.distance.map(|it| it.0 * units),
            weapon: self.weapon.map(Weapon::id),
            ..Default::default()
        })
    }
}

impl QueryEntry {
    pub fn places(&self) -> &[Place] {
        match self {
            Self::PathTo(place) | Self::LineOfSightTo(place) => std::slice::from_ref(place),
            Self::CoverFrom(places) | Self::SpawnPointHiddenFrom(places) => places,
            _ => &[],
        }
    }

    /// As asked from where `me` is.
    pub fn build(&self, cast: &Cast, arena: &Arena, me: &Actor) -> pb::Query {
        let locate = |place: &Place, part: fn(&Actor) -> Vec3| {
            arena.write_point(match place {
                Place::Point(point) => *point,
                Place::Actor(name) => cast.find(name).map_or(Vec3::ZERO, |role| {
                    arena.actor(role.spec.id).map_or(role.spec.feet, part)
                }),
            })
        };
        let eyes = |places: &[Place]| places.iter().map(|it| locate(it, Actor::eye)).collect();
        let start = Some(arena.write_point(me.feet()));
        let question = match self {
            Self::PathTo(to) => {
                Question::Path(pb::Segment { start, end: Some(locate(to, Actor::feet)) })
            }
            Self::LineOfSightTo(to) => Question::LineOfSight(pb::Segment {
                start: Some(arena.write_point(me.eye())),
                end: Some(locate(to, Actor::middle)),
            }),
            Self::NearestPointTo(point) => Question::NearestPoint(pb::NearestPoint {
                point: Some(arena.write_point(point.0)),
                start,
            }),
            Self::RandomPoint => Question::RandomPoint(pb::RandomPoint { start, bounds: None }),
            Self::CoverFrom(threats) => {
                Question::Cover(pb::CoverPoint { start, threats: eyes(threats), within: None })
            }
            Self::SpawnPointHiddenFrom(places) => {
                Question::SpawnPoint(pb::SpawnPoint { eyes: eyes(places), ..Default::default() })
            }
            Self::Knowledge => Question::Knowledge(me.id()),
        };
        pb::Query { id: 0, kind: me.kind(), team: me.spec().team, question: Some(question) }
    }
}

/// The director in one run.
pub(crate) struct Directing {
    player: ActorId,
    director: Director,
}

impl Directing {
    pub fn start(entry: &DirectorEntry, player: ActorId, arena: &mut Arena) -> Self {
        let director = Director::new(entry.rating.0, entry.target_share.map_or(0.5, |it| it.0));
        declare(director.rating, arena);
        Self { player, director }
    }

    /// Gives the new rating, if the player has killed or been killed.
    pub fn observe(&mut self, event: &EventKind, arena: &mut Arena) -> Option<f32> {
        let &EventKind::Death { by: Some(by), on, .. } = event else { return None };
        let is_duel = (by == self.player) != (on == self.player);
        let rating = is_duel.then(|| self.director.record(by == self.player))?;
        declare(rating, arena);
        Some(rating)
    }
}

fn declare(rating: f32, arena: &mut Arena) {
    let name = DIRECTED.to_owned();
    arena.add_profile(pb::Profile { name, rating: Some(rating), ..Default::default() });
}
