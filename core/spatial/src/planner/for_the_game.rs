//! Answering a game's own queries about the ground.

use glam::Vec3;
use hindbrain_model::{
    Corner, Goal, GroundQuery, KeyedRandom, PositionQuery, Route, RouteOutcome, RouteQuery, Threat,
    View, Weights,
};

use super::{Planner, WIDENING_M};

/// How many places on the ground are tried for a spawn point.
const TRIES: usize = 96;
/// Half of them are within this of an eye, where the query sets no limit.
const AROUND_M: f32 = 40.0;
const SNAP_M: f32 = 4.0;

fn threat(eye: Vec3) -> Threat {
    Threat { eye, range: 1e6, cost: 1e6 }
}

impl Planner<'_> {
    pub fn ground(&mut self, query: &GroundQuery) -> Route {
        let to = |from, point| RouteQuery {
            from,
            goal: Goal::Point(point),
            may_strand: true,
            ..RouteQuery::default()
        };
        let point = match *query {
            GroundQuery::Path { from, to: point } => return self.route(&to(from, point)),
            GroundQuery::Nearest { point, from: Some(from) } => self.route(&to(from, point)).end(),
            GroundQuery::Nearest { point, from: None } => self.nearest_ground(point),
            GroundQuery::Random { from, bounds, roll } => {
                let goal = Goal::Anywhere(roll);
                self.route(&RouteQuery { from, goal, bounds, ..RouteQuery::default() }).end()
            }
            GroundQuery::Cover { from, ref threats, within_m } => {
                self.cover(from, threats, within_m)
            }
            GroundQuery::Spawn { ref eyes, ref candidates, nearest_m, furthest_m, roll } => {
                self.spawn_point(eyes, candidates, [nearest_m, furthest_m], KeyedRandom::new(roll))
            }
        };
        point.map_or_else(Route::default, |at| Route {
            outcome: RouteOutcome::Complete,
            corners: vec![Corner { at, ..Corner::default() }],
            ..Route::default()
        })
    }

    fn nearest_ground(&self, point: Vec3) -> Option<Vec3> {
        let access = self.access();
        let within = |radius| self.mesh.nearest(point, radius, None, |it| access.may_stay(it));
        self.ground_at(point).or_else(|| WIDENING_M.into_iter().find_map(within)).map(|it| it.at)
    }

    fn is_hidden(&self, at: Vec3, eyes: &[Vec3]) -> bool {
        eyes.iter().all(|&eye| !self.is_exposed(0, &threat(eye), at))
    }

    fn cover(&mut self, from: Vec3, eyes: &[Vec3], within_m: f32) -> Option<Vec3> {
        let found = self.position(&PositionQuery {
            from,
            within_m,
            threats: eyes.iter().copied().map(threat).collect(),
            weights: Weights { travel: 1.0, ..Weights::default() },
            ..PositionQuery::default()
        });
        found.map(|it| it.at).filter(|&at| self.is_hidden(at, eyes))
    }

    fn spawn_point(
        &self,
        eyes: &[Vec3],
        candidates: &[Vec3],
        [nearest_m, furthest_m]: [f32; 2],
        mut random: KeyedRandom,
    ) -> Option<Vec3> {
        let (mesh, access) = (self.mesh, self.access());
        let suits = |&at: &Vec3| {
            let away = eyes.iter().map(|eye| eye.distance(at)).fold(f32::MAX, f32::min);
            (nearest_m..=furthest_m).contains(&away) && self.is_hidden(at, eyes)
        };
        let mut listed = if candidates.is_empty() { &mesh.spawns } else { candidates }.to_vec();
        listed.sort_by_cached_key(|_| random.roll().bits());
        let is_ground = |&at: &Vec3| !candidates.is_empty() || self.ground_at(at).is_some();
        let listed = listed.into_iter().filter(is_ground).find(suits);
        if listed.is_some() || !candidates.is_empty() {
            return listed;
        }
        let starts: Vec<_> = eyes.iter().filter_map(|&eye| self.start(eye)).collect();
        let anywhere = |turn: usize| {
            let start = starts.get(random.roll().below(starts.len()))?;
            let home = mesh.home_of(start.polygon);
            let is_usable = |polygon| access.may_stay(polygon) && mesh.home_of(polygon) == home;
            if turn % 2 == 1 {
                return mesh.random_spot(home, random.roll()).filter(|it| is_usable(it.polygon));
            }
            let metres = random.roll().between(nearest_m, furthest_m.min(nearest_m + AROUND_M));
            let way = View::level(random.roll().unit() * std::f32::consts::TAU).direction();
            mesh.nearest(start.at + way * metres, SNAP_M, None, is_usable)
        };
        (0..TRIES).filter_map(anywhere).map(|spot| spot.at).find(suits)
    }
}
