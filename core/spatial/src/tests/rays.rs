use glam::Vec3;
use hindbrain_model::{Aabb, Capsule, KeyedRandom, Outline, Part, Parts, Trace, Viewer};
use parry3d::{
    query::{PointQuery, Ray, RayCast},
    shape::TriMesh,
};

use super::{cluttered, cuboid, level_of, point_in};
use crate::{Bvh, Obstacles, Scene};

const AIR: Aabb = Aabb { min: Vec3::new(-40.0, -2.0, -30.0), max: Vec3::new(40.0, 6.0, 30.0) };

fn oracle(triangles: &[[Vec3; 3]]) -> TriMesh {
    let indices =
        (0..triangles.len() as u32).map(|index| [0, 1, 2].map(|corner| 3 * index + corner));
    TriMesh::new(triangles.as_flattened().to_vec(), indices.collect()).unwrap()
}

#[test]
fn a_ray_stops_where_parry_says_it_does() {
    for seed in 0..4 {
        let triangles = cluttered(seed).meshes.remove(0).triangles;
        let (ours, theirs, mut random) =
            (Bvh::new(triangles.clone()), oracle(&triangles), KeyedRandom::new(seed));
        let (mut hits, mut skimming) = (0, 0);
        for index in 0..20_000 {
            let (from, mut to) = (point_in(AIR, &mut random), point_in(AIR, &mut random));
            // Some run along a plane of the axes, where a direction has no inverse.
            if index % 4 < 3 {
                to[index % 4] = from[index % 4];
            }
            let expected = theirs.cast_local_ray(&Ray::new(from, to - from), 1.0, false);
            let found = ours.first_hit(from, to);
            hits += usize::from(found.is_some());
            let (found, expected) = (found.unwrap_or(1.0), expected.unwrap_or(1.0));
            // The allowance that makes ours watertight also stops the odd ray that skims along a
            // triangle's plane just beyond its edge. It never lets one through.
            let skims = found < expected - 1e-3
                && theirs.distance_to_local_point(from.lerp(to, found), false) < 0.3;
            skimming += usize::from(skims);
            assert!(
                (found - expected).abs() < 1e-3 || skims,
                "seed {seed}: {from} to {to}: {found}, not {expected}"
            );
        }
        assert!(skimming < 20, "seed {seed}: {skimming} of 20,000 rays were stopped early");
        assert!((5_000..18_000).contains(&hits), "{hits} hits leave one answer untested");
    }
}

#[test]
fn a_bundle_sees_what_its_rays_see_one_by_one_whichever_blocker_it_tries_first() {
    let triangles = cluttered(7).meshes.remove(0).triangles;
    let (tree, mut random, mut partly_hidden) = (Bvh::new(triangles), KeyedRandom::new(7), 0);
    for _ in 0..20_000 {
        let viewer = Viewer { eye: point_in(AIR, &mut random).with_y(1.6), axis: Vec3::X };
        let feet =
            viewer.eye.lerp(point_in(AIR, &mut random), random.roll().unit().powi(2)).with_y(0.0);
        let outline = Outline::new(&viewer, &Capsule { feet, radius: 0.4, height: 1.8 });
        let exposed =
            tree.exposed(viewer.eye, &outline, Parts::ALL, &mut (random.roll().below(1200) as u32));
        for part in Part::ALL {
            assert_eq!(
                exposed.has(part),
                tree.is_clear(viewer.eye, viewer.eye + outline.to(part)),
                "{part:?} of {feet} from {}",
                viewer.eye
            );
        }
        partly_hidden += usize::from(exposed.any() && exposed != Parts::ALL);
    }
    assert!(partly_hidden > 500);
}

#[test]
fn no_ray_leaks_through_a_shared_edge_or_corner() {
    for (seed, centre) in [(1, Vec3::ZERO), (2, Vec3::new(900.0, -70.0, -2000.0))] {
        // A closed, crumpled ball.
        let vertex = |ring: u64, step: u64| {
            let step = if ring.is_multiple_of(24) { 0 } else { step % 40 };
            let view = hindbrain_model::View {
                yaw: step as f32 * std::f32::consts::TAU / 40.0,
                elevation: (ring as f32 / 24.0 - 0.5) * std::f32::consts::PI,
            };
            centre
                + view.direction()
                    * KeyedRandom::new(seed).with(ring).with(step).between(30.0, 31.0)
        };
        let quads = (0..24).flat_map(|ring| {
            (0..40).map(move |step| {
                [(0, 0), (0, 1), (1, 1), (1, 0)].map(|(up, on)| vertex(ring + up, step + on))
            })
        });
        let triangles: Vec<_> = quads.flat_map(|[a, b, c, d]| [[a, b, c], [a, c, d]]).collect();
        let (tree, mut random) = (Bvh::new(triangles.clone()), KeyedRandom::new(seed));
        for index in 0..200_000 {
            let corners = triangles[random.roll().below(triangles.len())];
            let seam = corners[index % 3].lerp(
                corners[(index + 1) % 3],
                if index % 5 == 0 { 0.0 } else { random.roll().unit() },
            );
            let eye = point_in(Aabb::around(centre, Vec3::splat(10.0)), &mut random);
            let along = (seam - eye) * 2.0;
            assert!(!tree.is_clear(eye, eye + along), "a ray from {eye} leaked at {seam}");
            let outline = Outline { x: [along.x; 8], y: [along.y; 8], z: [along.z; 8] };
            assert_eq!(
                tree.exposed(eye, &outline, Parts::ALL, &mut 0),
                Parts::NONE,
                "a bundle from {eye} leaked at {seam}"
            );
        }
    }
}

#[test]
fn a_pile_of_identical_triangles_and_no_triangles_at_all_both_make_a_tree() {
    let triangle = [Vec3::ZERO, Vec3::X, Vec3::Y];
    let (from, to) = (Vec3::new(0.2, 0.2, 1.0), Vec3::new(0.2, 0.2, -1.0));
    assert_eq!(Bvh::new(vec![triangle; 50_000]).first_hit(from, to), Some(0.5));
    assert_eq!(Bvh::new([]).first_hit(from, to), None);
}

#[test]
fn a_wide_shot_is_stopped_by_a_slit_that_a_thin_one_passes() {
    let scene = Scene::new(&level_of(
        cuboid([-5.0, 0.0, 5.0], [-0.1, 3.0, 5.2]).chain(cuboid([0.1, 0.0, 5.0], [5.0, 3.0, 5.2])),
    ));
    let reach = |radius| {
        scene.trace(
            &Obstacles::default(),
            &Trace { from: Vec3::Y, to: Vec3::new(0.0, 1.0, 10.0), radius },
        )
    };
    assert_eq!((reach(0.0), reach(0.08)), (1.0, 1.0));
    assert!((reach(0.3) - (5.0 - 0.08_f32.sqrt()) / 10.0).abs() < 2e-3, "{}", reach(0.3));
}

#[test]
fn a_ball_goes_on_until_it_touches_and_no_further() {
    let level = cluttered(5);
    let (scene, theirs) = (Scene::new(&level), oracle(&level.meshes[0].triangles));
    let (mut random, mut stopped) = (KeyedRandom::new(5), 0);
    for _ in 0..3_000 {
        let (from, to) = (point_in(AIR, &mut random), point_in(AIR, &mut random));
        let radius = random.roll().between(0.05, 1.0);
        let gap = |share| theirs.distance_to_local_point(from.lerp(to, share), false) - radius;
        if gap(0.0) <= 0.0 {
            continue;
        }
        let reach = scene.trace(&Obstacles::default(), &Trace { from, to, radius });
        let least = (0..=40).map(|step| gap(reach * step as f32 / 40.0)).fold(f32::MAX, f32::min);
        assert!(least > -1e-3, "{from} to {to}: a ball of {radius} sank by {least}");
        assert!(reach == 1.0 || gap(reach) < 1e-3, "{from} to {to}: {radius} stopped in the air");
        stopped += usize::from(reach < 1.0);
    }
    assert!(stopped > 500);
}

#[test]
fn a_ball_that_starts_against_a_wall_may_leave_it_or_roll_along_it() {
    let scene = Scene::new(&level_of(cuboid([-9.0, -9.0, 0.0], [9.0, 9.0, 1.0])));
    let reach = |from: Vec3, along: Vec3| {
        scene.trace(&Obstacles::default(), &Trace { from, to: from + along, radius: 0.3 })
    };
    let (by_face, by_edge) = (Vec3::new(-2.0, 0.0, -0.2), Vec3::new(9.1, 0.0, -0.1));
    for from in [by_face, by_edge] {
        assert_eq!(
            [Vec3::NEG_Z, Vec3::Y * 5.0, Vec3::Z].map(|way| reach(from, way)),
            [1.0, 1.0, 0.0]
        );
    }
}

#[test]
fn a_tiled_wall_has_no_leaks_and_its_window_stays_open() {
    let corner = |x: u32, y: u32| Vec3::new(x as f32 * 0.7, y as f32 * 0.7, x as f32 * 0.25);
    let is_window = |x: u32, y: u32| (x, y) == (5, 3);
    let tiles = || (0..12).flat_map(|x| (0..8).map(move |y| (x, y)));
    let tree = Bvh::new(tiles().filter(|&(x, y)| !is_window(x, y)).flat_map(|(x, y)| {
        let [a, b, c, d] = [(0, 0), (1, 0), (1, 1), (0, 1)].map(|(on, up)| corner(x + on, y + up));
        [[a, b, c], [a, d, c]]
    }));
    let mut random = KeyedRandom::new(4);
    for (x, y) in tiles().filter(|&(x, y)| x > 0 && y > 0).cycle().take(20_000) {
        let eye = point_in(Aabb::around(Vec3::new(4.0, 3.0, 12.0), Vec3::splat(6.0)), &mut random);
        let passes = |point: Vec3| tree.is_clear(eye, eye.lerp(point, 2.0));
        assert_eq!(passes(corner(x, y).midpoint(corner(x + 1, y + 1))), is_window(x, y));
        assert!(!passes(corner(x, y)), "a ray from {eye} leaked at {}", corner(x, y));
    }
}
