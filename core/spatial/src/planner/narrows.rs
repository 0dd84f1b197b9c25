//! Fitting a route to narrow ground, and finding where it is single file.

use glam::Vec3;
use hindbrain_model::{Corner, Feature, Flat, Lane, LinkKind, Route, Stretch};

use smallvec::SmallVec;

use super::Planner;
use crate::Spot;

/// Between the points of a lane.
const SPACING_M: f32 = 0.5;
/// In points: how far a lane reaches before and after its narrow part, and the least open ground
/// that makes two lanes.
const LEAD_IN: usize = 3;
const LEAD_OUT: usize = 5;
const LEAST_GAP: usize = 8;
/// Two need this much to spare to pass at a run.
const ELBOW_ROOM_M: f32 = 0.25;

type Samples = SmallVec<[Sample; 128]>;

struct Sample {
    at: Vec3,
    along_m: f32,
    is_narrow: bool,
}

impl Planner<'_> {
    /// A taut route touches the very side of a strip, and a strip may lie within a wall's reach.
    pub(super) fn centre_corners(&self, route: &mut Route) {
        let is_narrow = |it: &&Stretch| matches!(it.feature, Feature::Tight | Feature::Ledge);
        let (walker, mut along_m) = (&self.mesh.walker, 0.0);
        let taut: Vec<_> = match route.stretches.iter().find(is_narrow) {
            Some(_) => route.corners.iter().map(|corner| corner.at).collect(),
            None => return,
        };
        for (index, corner) in route.corners.iter_mut().enumerate().skip(1) {
            along_m += taut[index - 1].distance(taut[index]);
            let is_on = |it: &Stretch| (it.start_m - 0.3..it.end_m + 0.3).contains(&along_m);
            if corner.passage.is_some() || !route.stretches.iter().filter(is_narrow).any(is_on) {
                continue;
            }
            let from = |other: Vec3| (corner.at - other).flat().normalize_or_zero();
            let outward = taut.get(index + 1).map(|&next| from(next) + from(taut[index - 1]));
            if let Some(outward) = outward.and_then(Vec3::try_normalize)
                && let Some(spot) = self.mesh.locate(corner.at + outward * 0.02, 0.3)
            {
                corner.at += outward * (self.room(spot, outward, 1.2 * walker.radius) / 2.0);
                corner.at = self.foothold(corner.at, outward);
            }
            corner.at = self.clear_of_walls(corner.at);
        }
    }

    /// The mesh is only as exact as its cells, which may be as wide as a plank. So the route is
    /// moved over the plank's own triangles.
    pub(super) fn follow_ledges(&self, route: &mut Route) {
        let ledges: Vec<_> = (route.stretches.iter().filter(|it| it.feature == Feature::Ledge))
            .map(|it| it.start_m - 0.3..it.end_m + 0.3)
            .collect();
        let (Some(last), false) = (route.corners.last().cloned(), ledges.is_empty()) else {
            return;
        };
        let (mut corners, mut along_m) = (Vec::<Corner>::new(), 0.0);
        for pair in route.corners.windows(2) {
            let (from, to) = (pair[0].at, pair[1].at);
            let (right, mut height) = ((to - from).rightward().normalize_or_zero(), from.y);
            corners.push(pair[0].clone());
            let end_m = along_m + from.distance(to);
            let has_ledge = pair[0].passage.is_none()
                && ledges.iter().any(|it| it.start < end_m && it.end > along_m);
            let mut spot = None;
            for point in evenly(from, to).skip(1).take_while(|_| has_ledge) {
                spot = self.follow_ground(spot, point.with_y(height));
                height = spot.map_or(point.y, |it| it.at.y);
                if ledges.iter().any(|ledge| ledge.contains(&(along_m + from.distance(point)))) {
                    let at = self.clear_of_walls(self.foothold(point.with_y(height), right));
                    corners.push(Corner { at, perilous: true, passage: None });
                }
            }
            along_m = end_m;
        }
        corners.push(last);
        route.corners = corners;
    }

    /// The nearest place to one side or the other that is well in from the edges of the floor.
    fn foothold(&self, point: Vec3, right: Vec3) -> Vec3 {
        const PROBES: i8 = 8;
        let walker = &self.mesh.walker;
        let (walls, knee) =
            (self.walls_near(point, 2.0 * walker.radius), 0.25 + walker.step_height / 2.0);
        let spacing = 1.2 * walker.radius / f32::from(PROBES);
        let holds = |&probe: &i8| {
            let floor = walls.floor_under(
                point + right * (spacing * f32::from(probe)) + Vec3::Y * knee,
                2.0 * knee,
            );
            floor.is_some_and(|(floor, _)| {
                !self.obstacles.hurts(self.scene, floor, 0.0, walker.height)
            })
        };
        let Some(nearest) = (0..=PROBES).flat_map(|it| [it, -it]).find(holds) else { return point };
        // The last probe that holds, towards one side. Halving finds an edge in three or four rays.
        let edge = |mut beyond: i8| {
            let mut inside = nearest;
            while (beyond - inside).abs() > 1 {
                let middle = inside + (beyond - inside) / 2;
                *(if holds(&middle) { &mut inside } else { &mut beyond }) = middle;
            }
            inside
        };
        let (low, high) = (edge(-PROBES - 1), edge(PROBES + 1));
        let [low, high] = [low, high].map(|probe| spacing * f32::from(probe));
        let margin = ((high - low) / 2.0).min(0.6 * walker.radius);
        point + right * 0.0_f32.max(low + margin).min(high - margin)
    }

    fn clear_of_walls(&self, feet: Vec3) -> Vec3 {
        let walker = &self.mesh.walker;
        let knee = walker.most_rise(1.5 * walker.radius) + 0.1;
        let head = walker.crouch_height.unwrap_or(walker.height) - 0.2;
        let walls = self.walls_near(feet, 2.0 * walker.radius);
        let walls = walls.slice(feet, 2.0 * walker.radius, knee.min(0.9 * head)..head);
        walls.make_room(feet, walker.radius, None).unwrap_or(feet)
    }

    /// The ground at the next point of a walk. It need not rise evenly from corner to corner.
    fn follow_ground(&self, last: Option<Spot>, point: Vec3) -> Option<Spot> {
        let next = last.and_then(|last| self.mesh.step_to(last.polygon, point));
        next.map(|it| self.mesh.spot_on(it, point)).or_else(|| self.mesh.locate(point, 1.0))
    }

    /// How far a body can go in one direction, up to `most`.
    fn room(&self, spot: Spot, direction: Vec3, most: f32) -> f32 {
        let access = self.access();
        let (end, _) =
            self.mesh.walk_where(spot, spot.at + direction * most, |it| access.may_stand(it));
        end.at.flat_distance(spot.at)
    }

    pub(super) fn mark_lanes(&self, route: &mut Route) {
        let (mut samples, mut along_m) = (Samples::new(), 0.0);
        for pair in route.corners.windows(2) {
            let (from, to) = (&pair[0], pair[1].at);
            match from.passage.as_deref() {
                None => self.sample_walk(from, to, along_m, &mut samples),
                Some(passage) if matches!(passage.kind, LinkKind::Ladder | LinkKind::Lift) => {
                    let is_descent = passage.kind == LinkKind::Ladder && to.y < from.at.y;
                    let shaft = if is_descent { to } else { passage.takeoff };
                    for leg in [from.at, shaft.with_y(from.at.y), shaft.with_y(to.y), to].windows(2)
                    {
                        let points = evenly(leg[0], leg[1]);
                        let along_m = |at: Vec3| along_m + (at.y - from.at.y).abs();
                        samples.extend(points.map(|at| Sample {
                            at,
                            along_m: along_m(at),
                            is_narrow: leg[0].y != leg[1].y,
                        }));
                    }
                }
                Some(_) => {
                    route.stretches.extend(lanes(&samples));
                    samples.clear();
                }
            }
            along_m += from.at.distance(to);
        }
        samples.extend(route.end().map(|at| Sample { at, along_m, is_narrow: false }));
        route.stretches.extend(lanes(&samples));
        route.stretches.sort_by(|a, b| a.start_m.total_cmp(&b.start_m));
    }

    fn sample_walk(&self, from: &Corner, to: Vec3, along_m: f32, samples: &mut Samples) {
        let needed = 2.0 * self.mesh.walker.radius + ELBOW_ROOM_M;
        let (right, mut height) = ((to - from.at).rightward().normalize_or_zero(), from.at.y);
        let mut spot = None;
        for point in evenly(from.at, to) {
            spot = self.follow_ground(spot, point.with_y(height));
            height = spot.map_or(point.y, |spot| spot.at.y);
            let is_narrow = spot.is_some_and(|spot| {
                let (least, [own_right, own_left]) = (needed - 0.02, self.mesh.chord(spot, right));
                own_right + own_left < least && {
                    let room = self.room(spot, right, needed);
                    room + own_left < least && room + self.room(spot, -right, needed) < least
                }
            });
            let along_m = along_m + from.at.distance(point);
            samples.push(Sample {
                at: point.with_y(height),
                along_m,
                is_narrow: is_narrow && right != Vec3::ZERO,
            });
        }
    }
}

/// From one point up to another.
fn evenly(from: Vec3, to: Vec3) -> impl Iterator<Item = Vec3> {
    let count = (from.distance(to) / SPACING_M).ceil();
    (0..count as usize).map(move |index| from.lerp(to, index as f32 / count))
}

fn lanes(samples: &[Sample]) -> Vec<Stretch> {
    let narrow: SmallVec<[_; 64]> =
        (0..samples.len()).filter(|&index| samples[index].is_narrow).collect();
    let lane = |run: &[usize]| {
        let (first, last) = (run[0], run[run.len() - 1]);
        let start = first.saturating_sub(LEAD_IN);
        let points = samples[start..].iter().take(last + 1 + LEAD_OUT - start).map(|it| it.at);
        let lane = Lane { points: points.collect(), narrow: first - start..last + 1 - start };
        let (start_m, end_m) = (samples[first].along_m, samples[last].along_m + 1.0);
        Stretch { feature: Feature::SingleFile(lane), start_m, end_m }
    };
    narrow.chunk_by(|a, b| b - a <= LEAST_GAP).map(lane).collect()
}
