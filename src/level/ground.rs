//! Choosing the ground that a player would take to be the level, when no spawn point says.
//!
//! A navmesh also covers roofs, the insides of solids and the bottom of an outer shell, and those
//! are often its largest regions. So each region is judged by what a player standing there sees.

use std::collections::{BTreeMap, BTreeSet};

use glam::Vec3;
use hindbrain_model::{Aabb, KeyedRandom, Level};
use hindbrain_spatial::{Bvh, NavMesh};

/// Less is a ledge or a cupboard, unless the whole level is tiny.
const ROOM_M2: f32 = 50.0;
/// These bound the work.
const MOST_REGIONS: usize = 256;
const SAMPLES: usize = 48;
const MOST_PROBES: usize = 16_384;
const MOST_SURFACES: usize = 64;
/// In a maze, most places are hidden from each other.
const MAZE_COVER: f32 = 0.5;
/// Each metre across bare ground is worth this much furnished ground, in m².
const BARE_WORTH: f32 = 0.1;
/// Ground is half way from bare to furnished when this share of it has something to hide behind.
const SPARSE: f32 = 0.02;
/// The distances at which a fight is had round an obstacle.
const RANGES_M: [f32; 3] = [5.0, 10.0, 20.0];
/// A ceiling higher than this many bodies is the lid of a shell or a sky box.
const HALL_HEIGHTS: f32 = 10.0;
/// What the seeming inside of a solid is worth. It may be a room whose faces are wound backwards.
const SOLID_WORTH: f32 = 0.25;
/// What ground over a room is worth. Under a sky box, the room's roof has walls too.
const OVER_ROOM_WORTH: f32 = 0.1;
/// Surfaces nearer together than this are one.
const TOUCHING_M: f32 = 0.02;
/// Level, and askew so that none runs along a wall that follows the axes.
const HEADINGS: [[f32; 2]; 8] =
    [[5., 2.], [2., 5.], [-2., 5.], [-5., 2.], [-5., -2.], [-2., -5.], [2., -5.], [5., -2.]];

/// The region to play in.
pub(super) fn choose_region(level: &Level, mesh: &NavMesh) -> u32 {
    let mut areas = BTreeMap::<u32, f32>::new();
    let mut islands = BTreeSet::new();
    for polygon in mesh.polygons() {
        let island = mesh.island_of(polygon);
        if islands.insert(island) {
            *areas.entry(mesh.region_of(polygon)).or_default() += mesh.island_area(island);
        }
    }
    let mut areas = Vec::from_iter(areas);
    areas.sort_by(|a, b| b.1.total_cmp(&a.1));
    let (largest, largest_m2) = areas.first().copied().unwrap_or_default();
    areas.retain(|&(_, area)| area >= ROOM_M2.min(largest_m2 / 4.0));
    areas.truncate(MOST_REGIONS);
    if areas.len() < 2 {
        return largest;
    }
    let surfaces = Surfaces::new(level);
    let regions = areas.iter().map(|&(id, area)| Region::new(id, area, mesh, &surfaces));
    best(regions.collect()).unwrap_or(largest)
}

fn best(mut regions: Vec<Region>) -> Option<u32> {
    // Insides of solids go if a real room shows that the winding can be trusted. A maze stays
    // whatever its winding, since solids are seldom so intricate.
    let has_room = regions.iter().any(|region| region.is_walled() && region.faces_player);
    regions.retain(|region| !(region.is_in_solid && has_room && region.cover < MAZE_COVER));

    let credits: Vec<_> = regions.iter().map(|region| credit(region, &regions)).collect();
    let worth = |&(region, credit): &(&Region, &f32)| {
        // Over other ground, it is a storey as far as it has walls, and otherwise a roof.
        let (mut over_ground, mut over_room) = (0.0_f32, 0.0_f32);
        for (lower, &credit) in regions.iter().zip(&credits).filter(|it| it.0.is_under(region)) {
            over_ground = over_ground.max(credit);
            if lower.is_roofed_by(region) {
                over_room = 1.0;
            } else if lower.is_walled() {
                over_room = over_room.max(credit * lower.furnishing());
            }
        }
        let winding = if region.is_in_solid { SOLID_WORTH } else { 1.0 };
        region.worth()
            * credit
            * winding
            * discount(region.enclosure * region.enclosure, over_ground)
            * discount(OVER_ROOM_WORTH, over_room)
    };
    let best = regions.iter().zip(&credits).max_by(|a, b| worth(a).total_cmp(&worth(b)));
    best.map(|(region, _)| region.id)
}

/// How far a region is meant to be stood on, from 0 to 1. The inside of a solid is so only as far
/// as it is furnished. The same goes for ground under anything but a plain roof, which may be a
/// kill plane or the bottom of a shell.
fn credit(region: &Region, regions: &[Region]) -> f32 {
    let overshadows = |upper: &Region| match upper.is_walled() {
        true => 1.0,
        false => upper.furnished_m2 / (upper.furnished_m2 + region.worth()),
    };
    let uppers = regions.iter().filter(|it| region.is_under(it) && !region.is_roofed_by(it));
    let doubt = if region.is_in_solid { 1.0 } else { uppers.map(overshadows).fold(0.0, f32::max) };
    // Never nothing, so that the best of a bad lot is still chosen.
    discount(region.furnishing(), doubt).max(1e-3)
}

/// 1 when `weight` is 0, and `factor` when it is 1.
fn discount(factor: f32, weight: f32) -> f32 {
    1.0 + (factor - 1.0) * weight
}

/// Ground within which everywhere reaches everywhere, as seen from samples of it.
struct Region {
    id: u32,
    area_m2: f32,
    /// Its area, times the chance that something hides a place from another near it. Outer walls
    /// hide nothing, and one rock adds no more to a wide plain than to a small one.
    furnished_m2: f32,
    /// The share of pairs of places that cannot see each other.
    cover: f32,
    /// The share of level sight lines that end at a wall.
    enclosure: f32,
    /// By their winding, floor and ceiling show a player their backs, as from within a solid.
    is_in_solid: bool,
    /// They show their fronts.
    faces_player: bool,
    /// It has a ceiling at the height of a building's.
    is_indoors: bool,
    /// The regions that were found straight above it, and below.
    above: BTreeSet<u32>,
    below: BTreeSet<u32>,
}

impl Region {
    fn new(id: u32, area_m2: f32, mesh: &NavMesh, surfaces: &Surfaces) -> Self {
        let (mut random, rise) =
            (KeyedRandom::new(id.into()), Vec3::Y * (0.8 * mesh.walker().height));
        let spots = (0..SAMPLES).filter_map(|_| mesh.random_spot(id, random.roll()));
        let eyes: Vec<_> = spots.map(|spot| spot.at + rise).collect();
        let pairs = (0..eyes.len()).flat_map(|a| (0..a).map(move |b| (a, b)));
        let sight_lines = eyes.iter().flat_map(|&eye| {
            HEADINGS.map(|[x, z]| surfaces.first(eye, Vec3::new(x, 0.0, z).normalize()))
        });
        let mostly = |test: &dyn Fn(Vec3) -> bool| share(eyes.iter().map(|&eye| test(eye))) > 0.5;
        let regions_towards = |way| {
            let points = eyes.iter().flat_map(|&eye| surfaces.all(eye, way));
            let spots = points.filter_map(|point| mesh.locate(point, 0.3));
            spots.map(|spot| mesh.region_of(spot.polygon)).filter(|&other| other != id).collect()
        };
        let probes = ((2.0 * area_m2) as usize).clamp(512, MOST_PROBES);
        let ways = HEADINGS.iter().cycle().zip(RANGES_M.iter().cycle()).take(probes);
        let hidden = ways.filter_map(|(&[x, z], &range)| {
            let eye = mesh.random_spot(id, random.roll())?.at + rise;
            let other = eye + Vec3::new(x, 0.0, z).normalize() * range;
            let ground = || mesh.locate(surfaces.first(other, Vec3::NEG_Y)?, 0.3);
            let is_here = || ground().is_some_and(|spot| mesh.region_of(spot.polygon) == id);
            Some(!surfaces.is_clear(eye, other) && is_here())
        });
        Self {
            id,
            area_m2,
            furnished_m2: area_m2 * share(hidden),
            is_indoors: mostly(&|eye| {
                !surfaces.is_clear(eye, eye + Vec3::Y * (HALL_HEIGHTS * mesh.walker().height))
            }),
            cover: share(pairs.map(|(a, b)| !surfaces.is_clear(eyes[a], eyes[b]))),
            enclosure: share(sight_lines.map(|wall| wall.is_some())),
            is_in_solid: mostly(&|eye| {
                let sky = eye.with_y(surfaces.bounds.max.y + 1.0);
                !surfaces.faces_up(eye, Vec3::NEG_Y)
                    && surfaces.faces_up(eye, Vec3::Y)
                    && surfaces.faces_up(sky, Vec3::NEG_Y)
            }),
            faces_player: mostly(&|eye| {
                surfaces.faces_up(eye, Vec3::NEG_Y) && !surfaces.faces_up(eye, Vec3::Y)
            }),
            above: regions_towards(Vec3::Y),
            below: regions_towards(Vec3::NEG_Y),
        }
    }

    fn worth(&self) -> f32 {
        self.furnished_m2 + BARE_WORTH * self.area_m2.sqrt()
    }

    /// From 0 for bare ground to 1.
    fn furnishing(&self) -> f32 {
        let density = self.furnished_m2 / self.area_m2 / SPARSE;
        density * density / (density * density + 1.0)
    }

    /// Whether this is a hall, however empty, and `upper` is little more than its roof.
    fn is_roofed_by(&self, upper: &Self) -> bool {
        let is_hall = self.is_walled() && self.is_indoors && self.faces_player;
        is_hall && upper.faces_player && upper.area_m2 < 2.0 * self.area_m2
    }

    fn is_walled(&self) -> bool {
        self.enclosure >= 0.5
    }

    /// The samples of a wide region may all miss a small one, so both are asked.
    fn is_under(&self, other: &Self) -> bool {
        self.above.contains(&other.id) || other.below.contains(&self.id)
    }
}

fn share(tests: impl Iterator<Item = bool>) -> f32 {
    let (passed, all) =
        tests.fold((0_u32, 0_u32), |(passed, all), test| (passed + u32::from(test), all + 1));
    passed as f32 / all.max(1) as f32
}

/// The triangles that block movement. Rays ignore winding, so those that face up are kept apart.
struct Surfaces {
    upward: Bvh,
    others: Bvh,
    bounds: Aabb,
}

impl Surfaces {
    fn new(level: &Level) -> Self {
        let solid = level.meshes.iter().filter(|mesh| mesh.blocks_movement);
        let triangles = solid.flat_map(|mesh| mesh.triangles.iter().copied());
        let is_upward = |&[a, b, c]: &[Vec3; 3]| (b - a).cross(c - a).y > 0.0;
        Self {
            upward: Bvh::new(triangles.clone().filter(is_upward)),
            others: Bvh::new(triangles.clone().filter(|triangle| !is_upward(triangle))),
            bounds: Aabb::of(triangles.flatten()),
        }
    }

    fn is_clear(&self, from: Vec3, to: Vec3) -> bool {
        self.upward.is_clear(from, to) && self.others.is_clear(from, to)
    }

    /// Metres to the first upward surface, and to the first other one. Infinite if there is none.
    fn distances(&self, from: Vec3, way: Vec3) -> [f32; 2] {
        let reach = self.bounds.size().length() + 2.0;
        [&self.upward, &self.others].map(|tree| {
            tree.first_hit(from, from + way * reach).map_or(f32::INFINITY, |share| share * reach)
        })
    }

    fn first(&self, from: Vec3, way: Vec3) -> Option<Vec3> {
        let [upward, other] = self.distances(from, way);
        Some(upward.min(other))
            .filter(|metres| metres.is_finite())
            .map(|metres| from + way * metres)
    }

    fn all(&self, from: Vec3, way: Vec3) -> impl Iterator<Item = Vec3> {
        let next = move |&point: &Vec3| self.first(point + way * TOUCHING_M, way);
        std::iter::successors(self.first(from, way), next).take(MOST_SURFACES)
    }

    /// Whether the first surface that way faces up, with none back to back with it.
    fn faces_up(&self, from: Vec3, way: Vec3) -> bool {
        let [upward, other] = self.distances(from, way);
        upward + TOUCHING_M < other
    }
}
