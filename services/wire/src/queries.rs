//! A game's own queries, and their answers.

use hindbrain_model::{GameAnswer, GameQuery, GroundQuery, KeyedRandom, Question, Rules, limits};
use hindbrain_proto::v1::{self as pb, query::Question as Asked};

use crate::{
    Space,
    invalid::{Checked, at_most, invalid},
};

const COVER_WITHIN_M: f32 = 15.0;

pub(crate) fn read_query(query: &pb::Query, space: Space, rules: &Rules) -> Checked<GameQuery> {
    if rules.body(query.kind).is_none() {
        return Err(invalid!("kind {} has not been declared as a body", query.kind));
    }
    let roll = KeyedRandom::new(rules.seed).named("query").with(query.id).bits();
    let points = |name, points: &[pb::Vec3], most| {
        at_most(name, points.len(), most)?;
        points.iter().map(|&point| space.vector(name, point)).collect::<Checked<Vec<_>>>()
    };
    let eyes = |name, eyes: &[pb::Vec3]| match eyes {
        [] => Err(invalid!("it has no {name}")),
        _ => points(name, eyes, limits::EYES),
    };
    let ends = |it: &pb::Segment| -> Checked<_> {
        Ok((space.required("start", it.start)?, space.required("end", it.end)?))
    };
    let question = match &query.question {
        Some(Asked::Knowledge(bot)) => Question::Knowledge(*bot),
        Some(Asked::LineOfSight(it)) => ends(it).map(|(from, to)| Question::Sight { from, to })?,
        Some(Asked::Path(it)) => {
            ends(it).map(|(from, to)| Question::Ground(GroundQuery::Path { from, to }))?
        }
        Some(Asked::NearestPoint(it)) => Question::Ground(GroundQuery::Nearest {
            point: space.required("point", it.point)?,
            from: space.optional("start", it.start)?,
        }),
        Some(Asked::RandomPoint(it)) => Question::Ground(GroundQuery::Random {
            from: space.required("start", it.start)?,
            bounds: it.bounds.map(|bounds| space.bounds("bounds", Some(bounds))).transpose()?,
            roll,
        }),
        Some(Asked::Cover(it)) => Question::Ground(GroundQuery::Cover {
            from: space.required("start", it.start)?,
            threats: eyes("threats", &it.threats)?,
            within_m: space.length_or("within", it.within, COVER_WITHIN_M, 0.0..=1000.0)?,
        }),
        Some(Asked::SpawnPoint(it)) => Question::Ground(GroundQuery::Spawn {
            eyes: eyes("eyes", &it.eyes)?,
            candidates: points("candidates", &it.candidates, limits::PATROL_POINTS)?,
            nearest_m: space.length("min_distance", it.min_distance, 0.0..=1e5)?,
            furthest_m: space.length_or("max_distance", it.max_distance, 1e6, 0.0..=1e6)?,
            roll,
        }),
        _ => return Err(invalid!("it does not say what to find")),
    };
    Ok(GameQuery { id: query.id, body: query.kind, team: query.team, question })
}

pub(crate) fn write_answer(space: Space, answer: &GameAnswer) -> pb::Answer {
    let contacts = answer.enemies.iter().map(|enemy| pb::KnownEnemy {
        entity: enemy.id,
        how: enemy.how.map_or(pb::ContactKind::Callout.into(), |sense| sense as i32),
        perceived_s: enemy.perceived_at,
        position: Some(space.vector_out(enemy.position)),
        likeliest: Some(space.vector_out(enemy.likeliest)),
        visible: enemy.is_visible,
        is_target: enemy.is_target,
    });
    pb::Answer {
        id: answer.id,
        status: answer.status as i32,
        point: answer.point.map(|point| space.vector_out(point)),
        corners: answer.corners.iter().map(|&corner| space.vector_out(corner)).collect(),
        length: space.length_out(answer.length),
        contacts: contacts.collect(),
    }
}
