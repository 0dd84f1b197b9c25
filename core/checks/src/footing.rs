//! Do bots stand on the level's ground?

use glam::Vec3;
use hindbrain_model::{Inquiry, Notice, NoticeKind, Questions, SurfaceMove, Tick, Time, Trace};
use serde::{Deserialize, Serialize};

use crate::evidence::{median, notice, share};

const EVERY_S: Time = 0.25;
const ROUNDS: u32 = 10;
const BOTS_A_ROUND: usize = 4;
/// The floor is looked for from this far above the feet to this far below.
const PROBE_M: (f32, f32) = (0.3, 3.0);
const HOVERING_M: f32 = 0.5;

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Footing {
    rounds: u32,
    asked_at: Option<Time>,
    samples: Vec<Sample>,
}

#[derive(Serialize, Deserialize)]
struct Sample {
    feet: Vec3,
    is_on_mesh: bool,
    above_floor: Option<f32>,
}

impl Footing {
    pub fn questions(&mut self, tick: &Tick) -> Vec<Inquiry> {
        let now = tick.moment.time;
        if self.rounds >= ROUNDS || self.asked_at.is_some_and(|then| (now - then).abs() < EVERY_S) {
            return Vec::new();
        }
        self.asked_at = Some(now);
        // The game may close the ground that a bot stands on.
        let is_barred = |feet| {
            tick.overlay.blocked.iter().any(|area| area.bounds.grown(Vec3::ONE).contains(feet))
        };
        let standing = || {
            (tick.bots.iter())
                .filter(|me| !me.airborne && me.velocity.y.abs() < 1.0 && !is_barred(me.shape.feet))
                .filter(|me| !me.swimming && me.riding.is_none())
        };
        let first = self.rounds as usize * BOTS_A_ROUND % standing().count().max(1);
        let inquire = |me: &hindbrain_model::OwnBody| {
            let from = me.shape.feet;
            let questions = Questions {
                body: me.kind,
                traces: vec![Trace {
                    from: from + Vec3::Y * PROBE_M.0,
                    to: from - Vec3::Y * PROBE_M.1,
                    radius: 0.0,
                }],
                // Off the mesh, no surface move gets anywhere.
                surface_moves: [Vec3::ONE, Vec3::NEG_ONE, Vec3::X - Vec3::Z, Vec3::Z - Vec3::X]
                    .map(|step| SurfaceMove { from, to: from + step.with_y(0.0) })
                    .into(),
                ..Questions::default()
            };
            Inquiry { questions, ..Inquiry::default() }
        };
        standing().skip(first).take(BOTS_A_ROUND).map(inquire).collect()
    }

    pub fn examine(&mut self, answered: &[Inquiry]) -> Option<Notice> {
        let before = self.samples.len();
        for Inquiry { questions, answers } in
            answered.iter().filter(|inquiry| !inquiry.answers.surface_moves.is_empty())
        {
            let (feet, reach) = (
                questions.surface_moves[0].from,
                answers.traces.first().filter(|&&reach| reach < 1.0),
            );
            let above_floor = reach.map(|reach| reach * (PROBE_M.0 + PROBE_M.1) - PROBE_M.0);
            self.samples.push(Sample {
                feet,
                is_on_mesh: answers.surface_moves.iter().any(|&end| end != feet),
                above_floor,
            });
        }
        self.rounds += u32::from(self.samples.len() > before);
        if self.rounds < ROUNDS || self.samples.is_empty() {
            return None;
        }
        let samples = std::mem::take(&mut self.samples);
        let is_hovering = |sample: &Sample| sample.above_floor > Some(HOVERING_M);
        let is_on_floor = |sample: &Sample| sample.above_floor.is_some_and(|gap| gap.abs() < 0.15);
        let text = if share(&samples, is_hovering) > 0.8 {
            let height = median(samples.iter().filter_map(|sample| sample.above_floor));
            format!(
                "bots stand {height:.1} m above the floor; a body's position is its feet, not its middle or its eye"
            )
        } else if share(&samples, |sample| !sample.is_on_mesh && is_on_floor(sample)) > 0.45 {
            "bots stand on ground that is too narrow, steep or low for their bodies, so they cannot walk; check the body's radius and height, and metres_per_unit".to_owned()
        } else if share(&samples, |sample| !sample.is_on_mesh) > 0.45 {
            "bots stand where the level has no walkable ground; check that the level and the ticks have the same axes, scale and origin, and that the level has its floors".to_owned()
        } else {
            return None;
        };
        let place = samples
            .iter()
            .find(|sample| !sample.is_on_mesh || is_hovering(sample))
            .map(|sample| sample.feet);
        Some(Notice { place, ..notice(NoticeKind::OffMesh, text) })
    }
}
