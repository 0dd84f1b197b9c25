//! Brushes, patches and liquids of Quake III maps.

use std::collections::HashMap;

use glam::Vec3;
use hindbrain_level::{Area, read_bsp};

use crate::fixtures::bsp::{Bsp, LAVA, SOLID, WATER, arch, box_planes, prism_planes};
use crate::fixtures::{area, assert_refused, bounds, triangles};

#[test]
fn a_brush_becomes_its_faces_in_metres_with_y_up() {
    let level = Bsp::empty().block(SOLID, [0.0; 3], [32.0, 64.0, 96.0]).level();
    assert_eq!(level.bounds(), Some(bounds([0.0, 0.0, -2.0], [1.0, 3.0, 0.0])));
    assert_eq!((level.triangle_count(), area(&level)), (12, 22.0));
}

#[test]
fn the_faces_of_a_brush_meet_exactly_despite_repeated_and_grazing_planes() {
    let mut planes = prism_planes(7, 100.0);
    planes.push(planes[0]);
    planes.push((Vec3::new(1.0, 0.0, 1.0).normalize(), 164.0 / 2.0_f32.sqrt()));
    let level = Bsp::empty().brush(SOLID, &planes).level();
    let mut uses = HashMap::new();
    for &[a, b, c] in &level.meshes[0].triangles {
        for (from, to) in [(a, b), (b, c), (c, a)] {
            *uses.entry((from.min(to), from.max(to))).or_insert(0) += 1;
        }
    }
    assert_eq!(level.meshes[0].vertices.len(), 14);
    assert!(uses.values().all(|&count| count == 2), "{uses:?}");
}

#[test]
fn clip_blocks_only_movement_and_fog_blocks_nothing() {
    let level = [0x1_0000, 0x40_0000, 64]
        .into_iter()
        .fold(Bsp::floor(), |map, contents| map.block(contents, [0.0; 3], [32.0; 3]))
        .level();
    let found: Vec<_> = (level.meshes.iter().map(|mesh| (mesh.surface, mesh.triangles.len())))
        .map(|(it, count)| (it.blocks_sight, it.blocks_shots, it.blocks_movement, count))
        .collect();
    assert_eq!(found, [(true, true, true, 12), (false, false, true, 24)]);
}

#[test]
fn a_patch_gets_just_enough_triangles_to_stay_within_four_units() {
    assert_eq!(Bsp::empty().patch(SOLID, 3, &arch(0.0)).level().triangle_count(), 2);
    assert_eq!(Bsp::floor().patch(0, 3, &arch(256.0)).level().triangle_count(), 12);
    let mut level = Bsp::empty().patch(SOLID, 3, &arch(256.0)).level();
    level.meshes.retain(|mesh| mesh.surface.blocks_movement);
    assert_eq!(level.triangle_count(), 12);
    for [a, b, c] in triangles(&level) {
        for point in [a, a.midpoint(b), a.midpoint(c)] {
            let along = point.x / 8.0;
            let curve = 16.0 * along * (1.0 - along);
            assert!((point.y - curve).abs() <= 4.0 / 32.0, "{point} is off {curve}");
        }
    }
}

#[test]
fn sight_and_shots_also_stop_at_the_coarser_shape_that_the_game_traces() {
    // The arch bulges by half of the height of its middle points.
    for (height, steps) in [(30.0, 1), (100.0, 2), (256.0, 4)] {
        let level = Bsp::empty().patch(SOLID, 3, &arch(height)).level();
        let traced = level.meshes.iter().find(|mesh| !mesh.surface.blocks_movement).unwrap();
        assert!(traced.surface.blocks_sight && traced.surface.blocks_shots);
        assert_eq!(traced.triangles.len(), 2 * steps);
    }
}

#[test]
fn lava_and_slime_hurt_and_water_is_swum() {
    let level = [LAVA, 16, WATER]
        .into_iter()
        .fold(Bsp::floor(), |map, contents| map.block(contents, [0.0; 3], [32.0; 3]))
        .level();
    let bounds = bounds([0.0, 0.0, -1.0], [1.0, 1.0, 0.0]);
    let hazard = Area { bounds, cost: 1.0, hazard: true };
    assert_eq!(level.areas, [hazard, hazard]);
    assert_eq!(level.water, [bounds]);
    // Besides the floor, only the two that nobody can see through have sides.
    assert_eq!(level.triangle_count(), 3 * 12);
}

#[test]
fn a_triangular_pool_is_covered_without_swallowing_the_ground_beside_it() {
    let mut planes = box_planes([0.0; 3], [256.0, 256.0, 32.0]);
    planes.push((Vec3::new(1.0, 1.0, 0.0).normalize(), 256.0 / 2.0_f32.sqrt()));
    let level = Bsp::floor().brush(LAVA, &planes).level();
    for (x, y) in (0..32).flat_map(|x| (0..32).map(move |y| (x as f32 / 4.0, y as f32 / 4.0))) {
        let point = Vec3::new(x, 0.5, -y);
        let holds = |area: &Area| point.clamp(area.bounds.min, area.bounds.max) == point;
        let is_covered = level.areas.iter().any(holds);
        assert!(if is_covered { x + y < 8.75 } else { x + y > 8.0 }, "{point}");
    }
}

#[test]
fn a_damaged_map_is_refused_with_the_fault() {
    let refusal = |map: Bsp| read_bsp(&map.bytes(), "yard");
    assert_refused(read_bsp(&Bsp::floor().bytes()[..200], "yard"), &["\"yard\"", "cut short"]);
    assert_refused(refusal(Bsp::empty()), &["no triangles"]);
    assert_refused(refusal(Bsp::floor().block(SOLID, [f32::NAN; 3], [1.0; 3])), &["finite"]);
    assert_refused(refusal(Bsp::floor().entity("light", "origin=0 inf 0")), &["line 3", "finite"]);
    assert_refused(refusal(Bsp::floor().entity("func_door", "model=*9")), &["model 9"]);
    assert_refused(refusal(Bsp::floor().patch(SOLID, 2, &arch(0.0))), &["patch 0"]);
}
