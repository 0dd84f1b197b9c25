use std::sync::Arc;

use glam::Vec3;
use hindbrain_model::{
    Aabb, Blocked, Goal, KeyedRandom, Level, Overlay, Piece, RouteOutcome, RouteQuery, Walker,
};

use super::{cuboid, level_of, point_in};
use crate::{Baked, Carved, NavMesh, Obstacles, Planner, Scene, Search, bake, rebake};

/// Five tiles by five.
const FLOOR: Aabb = Aabb { min: Vec3::new(0.0, -1.0, 0.0), max: Vec3::new(170.0, 0.0, 170.0) };

fn baked(level: &Level) -> (Scene, Baked) {
    let scene = Scene::new(level);
    let baked = bake(level, &scene, Walker::default(), &|_| {}).unwrap();
    (scene, baked)
}

fn piece(id: u32, triangles: impl IntoIterator<Item = [Vec3; 3]>) -> Piece {
    let level = Arc::new(level_of(triangles));
    Piece { id, digest: id.into(), bounds: level.bounds(), leaving: false, level }
}

fn are_alike(a: &NavMesh, b: &NavMesh) -> bool {
    a.tiles().eq(b.tiles())
}

fn outcome(scene: &Scene, mesh: &NavMesh, from: [f32; 3], to: [f32; 3]) -> RouteOutcome {
    let (obstacles, search) = (&Obstacles::default(), &mut Search::default());
    let query =
        RouteQuery { from: from.into(), goal: Goal::Point(to.into()), ..RouteQuery::default() };
    Planner { scene, obstacles, mesh, search, team: 0 }.route(&query).outcome
}

#[test]
fn blocked_areas_own_only_their_tiles_whatever_came_before() {
    let (scene, Baked { mesh, .. }) = baked(&level_of(cuboid(FLOOR.min, FLOOR.max)));
    let carve = |carved: &mut Option<Carved>, blocked: &[Blocked]| {
        let overlay = Arc::new(Overlay { blocked: blocked.to_vec(), ..Overlay::default() });
        Carved::update(carved, &mesh, &[], &scene, &Obstacles::new(&scene, &overlay));
    };
    let (mut random, mut kept, mut blocked) = (KeyedRandom::new(1), None, Vec::new());
    for round in 0..40 {
        let bounds = Aabb::around(
            point_in(FLOOR, &mut random),
            Vec3::splat(random.roll().between(1.0, 9.0)),
        );
        blocked.push(Blocked { bounds, solid: round % 2 == 0 });
        blocked.drain(..blocked.len().saturating_sub(3));
        let mut fresh = None;
        carve(&mut kept, &blocked);
        carve(&mut fresh, &blocked);
        assert!(are_alike(kept.as_ref().unwrap().mesh(), fresh.unwrap().mesh()), "round {round}");
    }
    let bounds = Aabb::around(Vec3::new(85.0, 0.0, 85.0), Vec3::ONE);
    carve(&mut kept, &[Blocked { bounds, solid: true }]);
    assert!((1..=5).contains(&kept.as_ref().unwrap().mesh().tiles_not_in(&mesh)));
    carve(&mut kept, &[]);
    assert!(kept.is_none());
}

#[test]
fn a_rebake_owns_only_the_tiles_round_its_pieces_whatever_came_before() {
    let level = level_of(cuboid(FLOOR.min, FLOOR.max));
    let pieces = [(1, 85.0), (2, 101.0), (3, 20.0)]
        .map(|(id, x)| piece(id, cuboid([x, 0.0, 84.0], [x + 3.0, 1.0, 87.0])));
    let (scene, base) = baked(&level);
    let one = rebake(&level, &scene, &base, &pieces[..1], &|| ());
    assert!((1..=5).contains(&one.mesh.tiles_not_in(&base.mesh)));
    assert_eq!(
        outcome(&scene, &one.mesh, [5.0, 0.0, 5.0], [86.5, 1.0, 85.5]),
        RouteOutcome::Complete
    );

    let all = rebake(&level, &scene, &base, &pieces, &|| ());
    let later = rebake(&level, &scene, &base, &pieces[1..], &|| ());
    drop((one, all));
    let (scene, base) = baked(&level);
    assert!(are_alike(&later.mesh, &rebake(&level, &scene, &base, &pieces[1..], &|| ()).mesh));
}

#[test]
fn a_roof_that_was_left_out_comes_back_whole_when_stairs_reach_it() {
    let floor = cuboid([0.0, -1.0, 0.0], [170.0, 0.0, 20.0]);
    let mut level = level_of(floor.chain(cuboid([20.0, 0.0, 0.0], [170.0, 3.0, 10.0])));
    level.spawns.push(Vec3::new(2.0, 0.0, 15.0));
    let (scene, base) = baked(&level);
    let step = |n: u8| cuboid([14.0 + f32::from(n), 0.0, 2.0], [20.0, 0.5 * f32::from(n + 1), 6.0]);
    let built = rebake(&level, &scene, &base, &[piece(1, (0..6).flat_map(step))], &|| ());
    let to_far_end = |mesh| outcome(&scene, mesh, [2.0, 0.0, 15.0], [165.0, 3.0, 5.0]);
    assert_eq!(to_far_end(&base.mesh), RouteOutcome::Partial);
    assert_eq!(to_far_end(&built.mesh), RouteOutcome::Complete);
}
