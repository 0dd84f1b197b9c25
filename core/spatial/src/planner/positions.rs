//! Position queries: gather places, score them by what is cheap, and cast rays for only the best.

use glam::Vec3;
use hindbrain_model::{Aabb, Candidate, Flat, Mark, Position, PositionQuery, Threat};

use super::Planner;
use crate::{
    Spot,
    cells::{Met, cell_key},
    nav::QueryFilter,
};

const SPACING_M: f32 = 1.5;
const MOST_PLACES: usize = 900;
const MOST_TESTED: usize = 200;
/// Allies nearer together than this get in each other's way, and share a splash.
const ELBOW_ROOM_M: f32 = 3.0;
const HIGHEST_M: f32 = 3.0;
/// Cover is partial if it is within this of a body's knees, or hides it after a step this long.
const COVER_NEAR_M: f32 = 2.0;
const STEP_M: f32 = 1.2;
/// An explanation has this many places, this far apart.
const MOST_SHOWN: usize = 8;
const SHOWN_APART_M: f32 = 2.5;

impl Planner<'_> {
    pub fn position(&mut self, query: &PositionQuery) -> Option<Position> {
        let start = self.start(query.from)?;
        let mut places: Vec<_> = (self.places(start, query).into_iter())
            .map(|(at, metres)| (plain_score(query, at, metres), at))
            .collect();
        places.sort_by(|a, b| b.0.total_cmp(&a.0));
        let staying = self
            .sight_score(query, start.at, f32::MIN)
            .map(|score| score + plain_score(query, start.at, 0.0));
        let mut best = staying.map(|score| (score, start.at));
        // The only hiding place may be the furthest, and each costs few rays.
        let most = if query.mark.is_some() { MOST_TESTED } else { places.len() };
        for (plain, at) in places.into_iter().take(most) {
            let most_gained = query.mark.map_or(0.0, |_| query.weights.partial_cover);
            if best.is_some_and(|(score, _)| plain + most_gained <= score) {
                break;
            }
            let to_beat = best.map_or(f32::MIN, |(score, _)| score - plain);
            let score = self.sight_score(query, at, to_beat).map(|score| score + plain);
            if score > best.map(|(score, _)| score) {
                best = score.map(|score| (score, at));
            }
        }
        best.map(|(score, at)| Position {
            at,
            gain: staying.map_or(f32::MAX, |staying| score - staying),
            is_hidden: query.threats.first().is_none_or(|threat| !self.is_exposed(0, threat, at)),
        })
    }

    /// The `best` that [`Self::position`] found, where the bot is, and a spread of the runners-up.
    pub fn candidates(&mut self, query: &PositionQuery, best: Option<Vec3>) -> Vec<Candidate> {
        let Some(start) = self.start(query.from) else { return Vec::new() };
        let mut places = self.places(start, query);
        let plain = |&(at, metres): &(Vec3, f32)| plain_score(query, at, metres);
        places.sort_by(|a, b| plain(b).total_cmp(&plain(a)));
        if query.mark.is_some() {
            places.truncate(MOST_TESTED);
        }
        let elsewhere = places.iter().find(|(at, _)| Some(*at) == best && *at != start.at);
        let mut shown: Vec<_> = elsewhere.copied().into_iter().chain([(start.at, 0.0)]).collect();
        for (at, metres) in places {
            let is_apart = shown.iter().all(|(other, _)| other.distance(at) >= SHOWN_APART_M);
            if is_apart && shown.len() < MOST_SHOWN {
                shown.push((at, metres));
            }
        }
        let explain = |(at, metres)| {
            let [travel, range, height, spacing, company, distance] =
                plain_parts(query, at, metres);
            let sight = self.sight_parts(query, at, f32::MIN);
            let [cover, exposure] = sight.unwrap_or_default();
            Candidate {
                at,
                parts: [travel, range, height, spacing, company, distance, cover, exposure],
                is_ruled_out: sight.is_none(),
                is_here: at == start.at,
            }
        };
        let mut candidates: Vec<_> = shown.into_iter().map(explain).collect();
        let rank = |it: &Candidate| (Some(it.at) != best, it.is_ruled_out);
        let score = |it: &Candidate| it.parts.iter().sum::<f32>();
        candidates.sort_by(|a, b| rank(a).cmp(&rank(b)).then(score(b).total_cmp(&score(a))));
        candidates
    }

    /// Each with the length of the walk.
    fn places(&mut self, start: Spot, query: &PositionQuery) -> Vec<(Vec3, f32)> {
        let (mesh, access) = (self.mesh, self.access());
        let near = Aabb::around(start.at, Vec3::splat(query.within_m));
        let filter = QueryFilter { access: Some(access), ..QueryFilter::within(query.within_m) };
        let (mut places, mut taken) = (Vec::with_capacity(256), Met::none());
        let is_allowed = |at: Vec3| {
            query.bounds.is_none_or(|bounds| bounds.grown(Vec3::Y).contains(at))
                && query.leash.is_none_or(|(anchor, length)| anchor.flat_distance(at) <= length)
        };
        self.search.flood(mesh, start, filter, |polygon, node| {
            if access.may_stay(polygon)
                && !mesh.is_water(polygon)
                && mesh.home_of(polygon) == mesh.home_of(start.polygon)
            {
                mesh.sample(polygon, near, SPACING_M, |Spot { at, .. }| {
                    let metres = node.cost + node.at.distance(at);
                    let cell = cell_key(at + 0.25 * SPACING_M, 0.5 * SPACING_M);
                    if metres <= query.within_m && is_allowed(at) && taken.is_new(cell) {
                        places.push((at, metres));
                    }
                });
            }
            places.len() >= MOST_PLACES
        });
        places
    }

    /// `None` if the place has no line of fire to the mark, or is found not to beat a score.
    fn sight_score(&self, query: &PositionQuery, at: Vec3, to_beat: f32) -> Option<f32> {
        self.sight_parts(query, at, to_beat).map(|[cover, exposure]| cover + exposure)
    }

    fn sight_parts(&self, query: &PositionQuery, at: Vec3, to_beat: f32) -> Option<[f32; 2]> {
        let mut cover = 0.0;
        if let Some(Mark { at: mark, reach_m, .. }) = query.mark {
            // The muzzle may be to either side, and the bot will not stop on the very spot.
            let muzzle = at + Vec3::Y * query.muzzle_height;
            let right = (mark - muzzle).rightward().normalize_or_zero();
            let sides = [-1.0, 1.0].map(|side| right * side);
            let has_line =
                |side: Vec3| self.can_shoot(muzzle + side * self.mesh.walker.radius, mark);
            (muzzle.distance(mark) <= reach_m && sides.into_iter().all(has_line)).then_some(())?;
            let knees = at + Vec3::Y * (0.4 * self.mesh.walker.height);
            let is_behind =
                |point: Vec3| !self.can_shoot(point, point.move_towards(mark, COVER_NEAR_M));
            let has_corner = |side: Vec3| {
                let step = muzzle + side * STEP_M;
                is_behind(step) && self.can_shoot(muzzle, step)
            };
            if is_behind(knees) || sides.into_iter().any(has_corner) {
                cover += query.weights.partial_cover;
            }
        }
        let mut exposure = 0.0;
        for (index, threat) in query.threats.iter().enumerate() {
            (cover + exposure > to_beat).then_some(())?;
            if self.is_exposed(index, threat, at) {
                exposure -= threat.cost;
            }
        }
        Some([cover, exposure])
    }

    /// With a margin, since neither will keep still.
    pub(super) fn is_exposed(&self, index: usize, threat: &Threat, at: Vec3) -> bool {
        let (walker, exposure) = (&self.mesh.walker, self.exposure(&[]));
        let head = at + Vec3::Y * (0.95 * walker.height);
        let across = (head - threat.eye).rightward().normalize_or_zero() * (2.0 * walker.radius);
        let waist = at + Vec3::Y * (0.4 * walker.height);
        [head - across, head + across, waist]
            .into_iter()
            .any(|it| exposure.covers(threat, it, self.search.screens.of(index)))
    }
}

/// The part of a score that needs no ray.
fn plain_score(query: &PositionQuery, at: Vec3, metres: f32) -> f32 {
    let [travel, range, height, spacing, company, distance] = plain_parts(query, at, metres);
    (height + range) + (spacing + company) + distance + travel
}

fn plain_parts(query: &PositionQuery, at: Vec3, metres: f32) -> [f32; 6] {
    let weights = query.weights;
    let nearest = |points: &mut dyn Iterator<Item = Vec3>| {
        points.map(|point| point.distance(at)).reduce(f32::min)
    };
    let [range, height] = query.mark.map_or([0.0; 2], |mark| {
        let range = libm::log2f(at.distance(mark.at).max(0.5) / mark.best_m.max(0.5)).abs();
        let above = (at.y + query.muzzle_height - mark.at.y).clamp(-HIGHEST_M, HIGHEST_M);
        [-weights.range * range, weights.height * above]
    });
    let [spacing, company] = nearest(&mut query.allies.iter().copied()).map_or([0.0; 2], |apart| {
        [-weights.spacing * (1.0 - apart / ELBOW_ROOM_M).max(0.0), -weights.company * apart]
    });
    let of_threats = nearest(&mut query.threats.iter().map(|threat| threat.eye));
    let distance = weights.distance * of_threats.unwrap_or(0.0);
    [-weights.travel * metres, range, height, spacing, company, distance]
}
