//! Keeping an area: a post of its own in it, and an eye on the ways in.

use std::f32::consts::TAU;

use glam::Vec3;
use hindbrain_model::{
    Answers, Flat, Goal, Ground, Handle, OrderStatus, Questions, Relation, SurfaceMove, Time,
    Trace, View,
};
use serde::{Deserialize, Serialize};

use crate::{
    locomotion::{Destination, Locomotion, Progress},
    memory::Memory,
    situation::Situation,
};

const SECTORS: usize = 12;
/// Posts are this share of the way from the centre to the edge.
const POST_AT: f32 = 0.6;
/// The ground is followed this far past the edge, to learn where an enemy could come from.
const APPROACH_M: f32 = 12.0;
/// Ground within this height of the centre is on its storey.
const LEVEL_M: f32 = 2.0;
const REVIEW_S: f32 = 1.0;
/// How long it watches one approach, and the way that a sound came from.
const WATCH_S: f64 = 2.5;
const ALERT_S: f32 = 5.0;

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Defend {
    sectors: Vec<Sector>,
    /// What was closed when they were surveyed.
    closures: u64,
    survey: Option<Handle<SurfaceMove>>,
    own: Option<usize>,
    reviewed_at: Option<Time>,
    /// A floor lies between it and the centre, or may. The trace is to tell, and says if it is above.
    is_on_other_storey: bool,
    storey_question: Option<(Handle<Trace>, bool)>,
    /// It has got well inside, and has not been out since.
    pub is_posted: bool,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
struct Sector {
    post: Vec3,
    /// As far out as the ground goes on this side, and how likely that makes it a way in.
    approach: Vec3,
    openness: f32,
}

fn outwards(sector: usize) -> Vec3 {
    View::level(sector as f32 * TAU / SECTORS as f32).direction()
}

/// Whether it is so far above or below the centre that only a slope would keep it in the area.
fn is_off_level(situation: &Situation, ground: Ground) -> bool {
    ground.height.is_none() && (situation.me.shape.feet.y - ground.centre.y).abs() > LEVEL_M
}

impl Defend {
    pub fn is_inside(&self, situation: &Situation, ground: Ground) -> bool {
        ground.contains(situation.me.shape.feet)
            && !(self.is_on_other_storey && is_off_level(situation, ground))
    }

    /// Says how the order stands, and where to look if not along the route.
    pub fn step(
        &mut self,
        situation: &Situation,
        ground: Ground,
        locomotion: &mut Locomotion,
        memory: &Memory,
    ) -> (OrderStatus, Option<View>) {
        self.review(situation, ground);
        let post = self.own.map_or(ground.centre, |own| self.sectors[own].post);
        let progress = locomotion
            .go(situation, Destination { is_ordered: true, ..Destination::new(Goal::Point(post)) });
        let is_inside = self.is_inside(situation, ground);
        self.is_posted |= is_inside
            && (progress.is_over()
                || ground.centre.flat_distance(situation.feet()) < POST_AT * ground.radius);
        let status = match progress {
            Progress::Walking { complete: false } | Progress::Short | Progress::Impossible => {
                OrderStatus::Unreachable
            }
            _ => OrderStatus::Active,
        };
        (status, progress.is_over().then(|| self.watch(situation, ground, memory)))
    }

    /// Takes a post, and moves to another if an ally is standing too near.
    fn review(&mut self, situation: &Situation, ground: Ground) {
        if self.sectors.is_empty()
            || self.own.is_some() && situation.is_within(REVIEW_S, self.reviewed_at)
        {
            return;
        }
        // Not all at once, or two would choose the same new post.
        self.reviewed_at = Some(situation.after(REVIEW_S * situation.roll("review").unit()));
        let fellows = || {
            situation.bodies().filter(|other| {
                other.relation == Relation::Ally && ground.contains(other.shape.feet)
            })
        };
        let merit = |index: usize| {
            let Sector { post, openness, .. } = self.sectors[index];
            let next_place =
                |other: &hindbrain_model::Contact| other.shape.feet + other.velocity * 0.3;
            let room = fellows()
                .map(|other| next_place(other).flat_distance(post) / ground.radius)
                .fold(POST_AT * 1.3, f32::min);
            let taste = situation.random.named("post").with(index as u64).unit();
            room + 0.15 * openness + 0.15 * taste + if self.own == Some(index) { 0.2 } else { 0.0 }
        };
        let is_on_the_way = self.own.is_some()
            && (situation.me.velocity.length() > 1.0 || !self.is_inside(situation, ground));
        if !is_on_the_way {
            self.own = (0..SECTORS).max_by(|&a, &b| merit(a).total_cmp(&merit(b)));
        }
    }

    fn watch(&self, situation: &Situation, ground: Ground, memory: &Memory) -> View {
        let towards = |place: Vec3| View::level(View::towards(place - situation.feet()).yaw);
        if let Some((place, _)) = memory.rumour.filter(|&(_, when)| situation.since(when) < ALERT_S)
        {
            return towards(place);
        }
        let random = situation.random.named("watch");
        let random =
            random.with((situation.now / WATCH_S + f64::from(random.unit())).floor() as i64 as u64);
        // Each of several watches its own side. One alone has to watch them all.
        let is_alone = situation
            .bodies()
            .all(|other| other.relation != Relation::Ally || !ground.contains(other.shape.feet));
        let own = self.own.filter(|_| !is_alone).map_or(Vec3::ZERO, outwards);
        let merit = |index: usize| {
            self.sectors[index].openness
                * (1.6 + own.dot(outwards(index)))
                * random.with(index as u64).between(0.5, 1.0)
        };
        let watched = (0..self.sectors.len()).max_by(|&a, &b| merit(a).total_cmp(&merit(b)));
        situation
            .order
            .facing
            .map(View::level)
            .or(watched.map(|index| towards(self.sectors[index].approach)))
            .unwrap_or(View::level(situation.me.view.yaw))
    }

    pub fn ask(&mut self, situation: &Situation, ground: Ground, questions: &mut Questions) {
        let is_due = self.sectors.is_empty() || self.closures != situation.closures();
        let outward = |sector, length: f32| SurfaceMove {
            from: ground.centre,
            to: ground.centre + outwards(sector) * length,
        };
        let lengths = [POST_AT * ground.radius, ground.radius + APPROACH_M];
        let moves = (0..SECTORS).flat_map(|sector| lengths.map(|length| outward(sector, length)));
        self.survey = is_due.then(|| questions.ask_all(moves));

        // Down a slope there is no ceiling in between, and up one there is no room underneath.
        let (feet, waist) = (situation.me.shape.feet, Vec3::Y * (situation.me.shape.height / 2.0));
        let is_above = feet.y > ground.centre.y;
        let from = if is_above { ground.centre } else { feet } + waist;
        let trace = Trace { from, to: feet.with_y(ground.centre.y) + waist, radius: 0.0 };
        let is_in_doubt = is_off_level(situation, ground) && ground.contains(feet);
        self.storey_question = is_in_doubt.then(|| (questions.ask(trace), is_above));
    }

    pub fn accept(&mut self, situation: &Situation, ground: Ground, answers: &Answers) {
        self.is_on_other_storey = self.storey_question.is_none_or(|(trace, is_above)| {
            answers.get(trace).is_none_or(|&reach| (reach >= 1.0) == is_above)
        });
        let Some(ends) = self.survey.and_then(|survey| answers.get_all(survey)) else { return };
        // With something standing on the centre, the ground cannot be followed from there.
        let is_known = ends.iter().any(|&end| end != ground.centre);
        let sector = |(index, &[post, approach]): (usize, &[Vec3; 2])| match is_known {
            true => {
                // Sliding along a wall into a corner covers ground, but leads nowhere.
                let beyond = (approach - ground.centre).dot(outwards(index)) - ground.radius;
                let share = (beyond / APPROACH_M).clamp(0.1, 1.0);
                Sector { post, approach, openness: share * share * share }
            }
            false => {
                let at = |length: f32| ground.centre + outwards(index) * length;
                Sector {
                    post: at(POST_AT * ground.radius),
                    approach: at(ground.radius + APPROACH_M),
                    openness: 1.0,
                }
            }
        };
        (self.sectors, self.closures) =
            (ends.as_chunks().0.iter().enumerate().map(sector).collect(), situation.closures());
    }
}
