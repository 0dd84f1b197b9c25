use glam::Vec3;
use hindbrain_model::{
    Aabb, Blocked, Feature, Flat, Goal, KeyedRandom, Level, LinkKind, Overlay, Route, RouteOutcome,
    RouteQuery, Walker,
};

use super::{cluttered, cuboid, level_of};
use crate::{
    BakeError, Carved, NavMesh, Obstacles, Planner, Scene, Search, bake, nav::QueryFilter,
};

struct Ground {
    scene: Scene,
    mesh: NavMesh,
    obstacles: Obstacles,
}

impl Ground {
    fn new(level: &Level) -> Self {
        let scene = Scene::new(level);
        let baked = bake(level, &scene, Walker::default(), &|_| {}).unwrap();
        assert_eq!(baked.flaws, []);
        Self { obstacles: Obstacles::new(&scene, &Default::default()), scene, mesh: baked.mesh }
    }

    fn ask(&self, query: &RouteQuery) -> Route {
        Planner {
            scene: &self.scene,
            obstacles: &self.obstacles,
            team: 0,
            mesh: &self.mesh,
            search: &mut Search::default(),
        }
        .route(query)
    }

    fn route(&self, from: impl Into<Vec3>, to: impl Into<Vec3>) -> Route {
        self.ask(&RouteQuery {
            from: from.into(),
            goal: Goal::Point(to.into()),
            may_strand: true,
            ..RouteQuery::default()
        })
    }

    /// Routes between random points of the main region, with a point every 10 cm of their walks
    /// and how far from the mesh it may be.
    fn walks(&self, seed: u64) -> impl Iterator<Item = Vec<(Vec3, f32)>> {
        let (mut random, region) = (
            KeyedRandom::new(seed),
            self.mesh.home_of(self.mesh.nearest(Vec3::ZERO, 50.0, None, |_| true).unwrap().polygon),
        );
        (0..150).map(move |_| {
            let spots =
                std::iter::repeat_with(|| self.mesh.random_spot(region, random.roll()).unwrap());
            let mut open = spots.filter(|spot| self.mesh.gates_of(spot.polygon).is_empty());
            let [from, to] = [(); 2].map(|()| open.next().unwrap().at);
            let route = self.route(from, to);
            assert_eq!(route.outcome, RouteOutcome::Complete, "seed {seed}: {from} to {to}");
            assert!(route.corners.last().unwrap().at.flat_distance(to) < 0.01);
            let legs = route.corners.windows(2).filter(|pair| pair[0].passage.is_none());
            let steps = |from: Vec3, to: Vec3| {
                (0..(from.distance(to) * 10.0) as u32)
                    .map(move |step| from.move_towards(to, step as f32 / 10.0))
            };
            // Over narrow ground a route follows the triangles, which are more exact than the mesh.
            let is_narrow = route
                .stretches
                .iter()
                .any(|it| matches!(it.feature, Feature::Tight | Feature::Ledge));
            let slack = if is_narrow { self.mesh.walker.radius } else { 0.03 };
            legs.flat_map(|pair| steps(pair[0].at, pair[1].at))
                .map(|point| (point, slack))
                .collect()
        })
    }

    fn assert_on_mesh(&self, (point, slack): (Vec3, f32)) {
        // A straight leg over steps is not level with every one of them.
        let is_on =
            |rise: f32| self.mesh.nearest(point + Vec3::Y * rise, slack, None, |_| true).is_some();
        assert!([0.0, -0.6, 0.6].into_iter().any(is_on), "{point} is off the mesh");
    }
}

#[test]
fn every_path_stays_on_the_mesh() {
    for seed in 0..4 {
        let ground = Ground::new(&cluttered(seed));
        ground.walks(seed).flatten().for_each(|point| ground.assert_on_mesh(point));
    }
}

#[test]
fn every_path_keeps_out_of_blocked_areas() {
    let mut ground = Ground::new(&cluttered(9));
    let area = |x: f32, z: f32| Blocked {
        bounds: Aabb::around(Vec3::new(x, 0.0, z), Vec3::new(4.0, 9.0, 2.5)),
        solid: false,
    };
    let overlay = Overlay {
        blocked: vec![area(10.0, 0.0), area(12.0, 3.0), area(-15.0, -8.0)],
        ..Overlay::default()
    };
    let is_blocked = |point: &Vec3| overlay.blocked.iter().any(|area| area.bounds.contains(*point));
    assert!(ground.walks(9).flatten().any(|(point, _)| is_blocked(&point)));

    ground.obstacles.update(&ground.scene, &overlay.clone().into());
    let mut carved = None;
    Carved::update(&mut carved, &ground.mesh, &[], &ground.scene, &ground.obstacles);
    ground.mesh = carved.unwrap().mesh().clone();
    for (point, slack) in ground.walks(9).flatten() {
        ground.assert_on_mesh((point, slack));
        assert!(!is_blocked(&point), "{point}");
    }
}

#[test]
fn a_path_across_open_ground_is_straight() {
    let ground = Ground::new(&level_of(cuboid([-60.0, -1.0, -60.0], [60.0, 0.0, 60.0])));
    let mut random = KeyedRandom::new(3);
    for _ in 0..200 {
        let [from, to] = [(); 2].map(|()| ground.mesh.random_spot(0, random.roll()).unwrap().at);
        let length = ground.route(from, to).length;
        assert!(length <= 1.01 * from.distance(to) + 0.01, "{from} to {to} took {length} m");
    }
}

fn two_platforms(gap: f32) -> Ground {
    Ground::new(&level_of(
        cuboid([-10.0, -1.0, -5.0], [0.0, 0.0, 5.0])
            .chain(cuboid([gap, -1.0, -5.0], [gap + 10.0, 0.0, 5.0])),
    ))
}

#[test]
fn a_path_that_falls_short_is_called_partial_and_ends_at_the_nearest_edge() {
    let ground = two_platforms(8.0);
    let route = ground.route([-8.0, 0.0, 0.0], [12.0, 0.0, 2.0]);
    assert_eq!((route.outcome, ground.mesh.island_count()), (RouteOutcome::Partial, 2));
    assert!(
        route.corners.last().unwrap().at.distance(Vec3::new(-0.4, 0.0, 2.0)) < 0.3,
        "{route:?}"
    );
}

#[test]
fn a_gap_that_can_be_jumped_is() {
    let route = two_platforms(2.5).route([-8.0, 0.0, 0.0], [10.0, 0.0, 0.0]);
    let links: Vec<_> =
        route.corners.iter().filter_map(|corner| Some(corner.passage.as_ref()?.kind)).collect();
    assert_eq!((route.outcome, links), (RouteOutcome::Complete, vec![LinkKind::Jump]));
}

#[test]
fn a_search_gives_up_at_its_length_limit() {
    let ground = Ground::new(&level_of(
        cuboid([-30.0, -1.0, -9.0], [30.0, 0.0, 9.0])
            .chain(cuboid([-30.0, 0.0, 0.0], [20.0, 3.0, 0.3])),
    ));
    let within = |limit| {
        let (from, goal) = (Vec3::NEG_Z * 2.0, Goal::Point(Vec3::Z * 2.0));
        ground
            .ask(&RouteQuery { from, goal, max_length: Some(limit), ..RouteQuery::default() })
            .outcome
    };
    assert_eq!((within(40.0), within(43.0)), (RouteOutcome::NotFound, RouteOutcome::Complete));
}

#[test]
fn a_pit_with_no_way_out_is_entered_only_on_purpose() {
    let ground = Ground::new(&level_of(
        cuboid([-20.0, -1.0, -10.0], [0.0, 0.0, 10.0])
            .chain(cuboid([0.0, -4.0, -3.0], [6.0, -3.0, 3.0])),
    ));
    let query = RouteQuery {
        from: Vec3::NEG_X * 9.0,
        goal: Goal::Point(Vec3::new(4.0, -3.0, 0.0)),
        ..RouteQuery::default()
    };
    assert_eq!(ground.ask(&query).outcome, RouteOutcome::Partial);
    assert_eq!(
        ground.ask(&RouteQuery { may_strand: true, ..query }).outcome,
        RouteOutcome::Complete
    );
}

#[test]
fn ground_that_no_spawn_point_reaches_is_pruned() {
    let roof = cuboid([-5.0, 4.0, -5.0], [5.0, 4.3, 5.0]);
    let level = level_of(cuboid([-10.0, -1.0, -10.0], [10.0, 0.0, 10.0]).chain(roof));
    assert_eq!(Ground::new(&level).mesh.island_count(), 2);
    assert_eq!(Ground::new(&Level { spawns: vec![Vec3::Y], ..level }).mesh.island_count(), 1);
}

#[test]
fn a_games_own_navmesh_is_joined_at_t_junctions_and_used_as_it_is() {
    let quad = |x0, z0, x1, z1| {
        vec![
            Vec3::new(x0, 0.0, z0),
            Vec3::new(x1, 0.0, z0),
            Vec3::new(x1, 0.0, z1),
            Vec3::new(x0, 0.0, z1),
        ]
    };
    let navmesh =
        vec![quad(0.0, 0.0, 10.0, 2.0), quad(8.0, 2.0, 9.0, 10.0), quad(0.0, 12.0, 10.0, 10.0)];
    let walls = cuboid([-5.0, -1.0, -5.0], [15.0, 0.0, 15.0])
        .chain(cuboid([-5.0, 0.0, 5.0], [7.0, 3.0, 6.0]));
    let route =
        Ground::new(&Level { navmesh, ..level_of(walls) }).route([1.0, 0.0, 1.0], [1.0, 0.0, 11.0]);
    let corners: Vec<_> = route.corners.iter().map(|corner| (corner.at.x, corner.at.z)).collect();
    assert_eq!(corners, [(1.0, 1.0), (8.0, 2.0), (8.0, 10.0), (1.0, 11.0)]);
}

#[test]
fn a_hazard_is_cut_out_of_a_games_own_navmesh() {
    let navmesh = vec![
        [[-9.0, -9.0], [9.0, -9.0], [9.0, 9.0], [-9.0, 9.0]]
            .map(|[x, z]| Vec3::new(x, 0.0, z))
            .into(),
    ];
    let lava = hindbrain_model::Area {
        bounds: Aabb::around(Vec3::Z, Vec3::new(2.0, 1.0, 3.0)),
        cost: 1.0,
        hazard: true,
    };
    let level = Level {
        navmesh,
        areas: vec![lava],
        ..level_of(cuboid([-10.0, -1.0, -10.0], [10.0, 0.0, 10.0]))
    };
    let route = Ground::new(&level).route([-8.0, 0.0, 0.0], [8.0, 0.0, 0.0]);
    let expected =
        [(-8.0, 0.0), (-2.4, -2.4), (2.4, -2.4), (8.0, 0.0)].map(|(x, z)| Vec3::new(x, 0.0, z));
    assert_eq!(route.corners.len(), expected.len());
    assert!(
        route.corners.iter().zip(expected).all(|(corner, at)| corner.at.distance(at) < 1e-3),
        "{route:?}"
    );
}

#[test]
fn a_level_with_nowhere_to_stand_says_so() {
    let level = level_of(cuboid([0.0, 0.0, 0.0], [0.3, 50.0, 40.0]));
    assert!(matches!(
        bake(&level, &Scene::new(&level), Walker::default(), &|_| {}),
        Err(BakeError::NoGround { .. })
    ));
}

#[test]
fn a_search_that_skips_dead_ends_finds_all_that_a_flood_does() {
    let Ground { mesh, .. } = Ground::new(&cluttered(6));
    let (mut flood, mut search, fearless) =
        (Search::default(), Search::default(), QueryFilter::within(f32::MAX));
    let polygons = || mesh.polygons().map(|polygon| mesh.centre_of(polygon));
    for start in polygons().step_by(23) {
        flood.flood(&mesh, start, fearless, |_, _| false);
        for goal in polygons() {
            let is_reached = flood.reached(&mesh, goal.polygon).is_some();
            assert_eq!(
                search.find(&mesh, start, goal, fearless),
                is_reached,
                "{start:?} to {goal:?}"
            );
        }
    }
}
