//! Questions on their way to geometry, and answers on their way back.

use std::sync::Arc;

use glam::Vec3;
use hindbrain_model::{
    self as model, Capsule, Goal, Inquiry, Look, Overlay, Parts, SightAnswers, SightBatch, Viewer,
};
use hindbrain_proto::cluster::v1::{self as pb, goal};

use super::{Mirror, OverlayStream, mirror_required, mirror_structs};
use crate::invalid::{Checked, invalid};

mirror_structs! {
    Line { from, to, walls }
    Questions { body, team, traces, surface_moves, routes, surveys, tactical }
    Trace { from, to, radius }
    SurfaceMove { from, to }
    Survey { from, points, avoid_links }
    RouteQuery { from, goal, bounds, max_length, may_strand, avoid_links, avoid_places, avoid_doors, finds_lanes, trails, threats }
    Answers { traces, surface_moves, routes, surveys, tactical }
    Distances { metres }
    Route { outcome, corners, length, stretches, awaited, is_provisional }
    Corner { at, perilous, passage }
    Passage { id, kind, from, takeoff, jump, speed, spring, to, seconds, way }
    Spring { at, launch, coast_s }
}

impl Mirror<pb::Goal> for Goal {
    fn write(&self) -> pb::Goal {
        let goal = match *self {
            Self::Point(point) => goal::Goal::Point(point.write()),
            Self::Aside => goal::Goal::Aside(true),
            Self::Refuge => goal::Goal::Refuge(true),
            Self::Anywhere(roll) => goal::Goal::Anywhere(roll),
            Self::CoverFrom(threat) => goal::Goal::CoverFrom(threat.write()),
            Self::LowCover { threat, low, high } => {
                goal::Goal::LowCover(pb::LowCover { threat: threat.write(), low, high })
            }
            Self::Vantage { target, range, height } => {
                goal::Goal::Vantage(pb::Vantage { target: target.write(), range, height })
            }
        };
        pb::Goal { goal: Some(goal) }
    }

    fn read(wire: &pb::Goal) -> Checked<Self> {
        Ok(match &wire.goal {
            None => Self::default(),
            Some(goal::Goal::Aside(_)) => Self::Aside,
            Some(goal::Goal::Refuge(_)) => Self::Refuge,
            Some(goal::Goal::Point(point)) => Self::Point(Mirror::read(point)?),
            Some(goal::Goal::Anywhere(roll)) => Self::Anywhere(*roll),
            Some(goal::Goal::CoverFrom(threat)) => Self::CoverFrom(Mirror::read(threat)?),
            Some(goal::Goal::LowCover(pb::LowCover { threat, low, high })) => Self::LowCover {
                threat: Mirror::read(threat)?,
                low: Mirror::read(low)?,
                high: Mirror::read(high)?,
            },
            Some(goal::Goal::Vantage(pb::Vantage { target, range, height })) => Self::Vantage {
                target: Mirror::read(target)?,
                range: Mirror::read(range)?,
                height: Mirror::read(height)?,
            },
        })
    }
}
mirror_required!(Goal, pb::Goal);

pub fn write_sight(
    overlays: &mut OverlayStream,
    overlay: &Arc<Overlay>,
    batch: &SightBatch,
) -> pb::SightBatch {
    let pack = |look: &Look| {
        u64::from(look.viewer) << 40
            | u64::from(look.body) << 24
            | u64::from(look.hint) << 8
            | u64::from(look.parts.0)
    };
    pb::SightBatch {
        overlay: overlays.write(overlay),
        viewers: batch
            .viewers
            .iter()
            .flat_map(|Viewer { eye, axis }| [eye.x, eye.y, eye.z, axis.x, axis.y, axis.z])
            .collect(),
        bodies: batch
            .bodies
            .iter()
            .flat_map(|&Capsule { feet, radius, height }| [feet.x, feet.y, feet.z, radius, height])
            .collect(),
        looks: batch.looks.iter().map(pack).collect(),
        lines: batch.lines.write(),
    }
}

pub fn read_sight(
    wire: &pb::SightBatch,
    overlays: &mut OverlayStream,
    batch: &mut SightBatch,
) -> Checked<()> {
    wire.viewers.iter().chain(&wire.bodies).try_for_each(|number| f32::read(number).map(drop))?;
    let viewer = |&[x, y, z, dx, dy, dz]: &[f32; 6]| Viewer {
        eye: Vec3::new(x, y, z),
        axis: Vec3::new(dx, dy, dz),
    };
    let body = |&[x, y, z, radius, height]: &[f32; 5]| Capsule {
        feet: Vec3::new(x, y, z),
        radius,
        height,
    };
    let look = |&bits: &u64| Look {
        viewer: (bits >> 40) as u16,
        body: (bits >> 24) as u16,
        hint: (bits >> 8) as u16,
        parts: Parts(bits as u8),
    };
    *batch = SightBatch {
        viewers: wire.viewers.as_chunks().0.iter().map(viewer).collect(),
        bodies: wire.bodies.as_chunks().0.iter().map(body).collect(),
        looks: wire.looks.iter().map(look).collect(),
        lines: Mirror::read(&wire.lines)?,
    };
    overlays.read(&wire.overlay)
}

pub fn write_sight_answers(answers: &SightAnswers) -> pb::SightAnswers {
    pb::SightAnswers {
        looks: answers.looks.iter().map(|parts| parts.0).collect(),
        lines: answers.lines.clone(),
    }
}

pub fn read_sight_answers(wire: &pb::SightAnswers) -> Checked<SightAnswers> {
    Ok(SightAnswers {
        looks: wire.looks.iter().copied().map(Parts).collect(),
        lines: Mirror::read(&wire.lines)?,
    })
}

pub fn write_questions(
    overlays: &mut OverlayStream,
    overlay: &Arc<Overlay>,
    inquiries: &[Inquiry],
) -> pb::QuestionBatch {
    pb::QuestionBatch {
        overlay: overlays.write(overlay),
        bots: inquiries.iter().map(|inquiry| inquiry.questions.write()).collect(),
    }
}

pub fn read_questions(
    wire: &pb::QuestionBatch,
    overlays: &mut OverlayStream,
) -> Checked<Vec<Inquiry>> {
    overlays.read(&wire.overlay)?;
    wire.bots
        .iter()
        .map(|questions| Ok(Inquiry { questions: Mirror::read(questions)?, ..Inquiry::default() }))
        .collect()
}

pub fn write_answers(inquiries: &[Inquiry]) -> pb::AnswerBatch {
    pb::AnswerBatch { bots: inquiries.iter().map(|inquiry| inquiry.answers.write()).collect() }
}

pub fn read_answers(wire: &pb::AnswerBatch, inquiries: &mut [Inquiry]) -> Checked<()> {
    if wire.bots.len() != inquiries.len() {
        return Err(invalid!("geometry answered {} bots of {}", wire.bots.len(), inquiries.len()));
    }
    for (inquiry, answers) in inquiries.iter_mut().zip(&wire.bots) {
        inquiry.answers = Mirror::read(answers)?;
    }
    Ok(())
}
