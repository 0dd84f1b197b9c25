//! Baking again the tiles under a match's pieces, and the links round them.
//!
//! The result depends only on the level and the pieces. Each tile's ground and leaps are remembered
//! by the pieces that can affect them, so only those near a change are worked out again.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use glam::Vec3;
use hindbrain_model::{Aabb, FIRST_FOUND_LINK, KeyedRandom, Level, LinkKind, Passage, Piece, Way};
use rayon::prelude::*;

use super::{
    Baked,
    flight::{Part, World},
    ground,
    leaps::MAX_LEAP_M,
    links::{self, Work},
};
use crate::{
    NavLink, NavMesh, Scene,
    memo::Memo,
    nav::{SIDES, Tile, TileKey},
};

/// Where unreachable ground has been left out, it is brought back this far round a piece.
const REVIVED_M: f32 = 4.0;

#[derive(Default)]
pub(super) struct Memos {
    ground: Memo<(TileKey, Vec<u128>), Tile>,
    /// Also by which of the nine tiles have been baked again.
    leaps: Memo<(TileKey, Vec<u128>, Vec<TileKey>), Vec<NavLink>>,
}

/// A navmesh that shares with the level's every tile that its pieces leave alone.
pub struct Rebaked {
    pub mesh: NavMesh,
    /// Held so that the next rebake, or another match's, finds them.
    _ground: BTreeMap<TileKey, Arc<Tile>>,
    _leaps: BTreeMap<TileKey, Arc<Vec<NavLink>>>,
    _scenes: Vec<Arc<Scene>>,
}

/// `check` is called often, from any thread, and may unwind to stop the work.
pub fn rebake(
    level: &Level,
    scene: &Scene,
    base: &Baked,
    pieces: &[Piece],
    check: &(dyn Fn() + Sync),
) -> Rebaked {
    let scenes: Vec<_> = pieces.iter().map(|piece| scene.of_piece(piece)).collect();
    let site = Site { base, level: Part { level, scene }, pieces, scenes: &scenes, check };
    let is_pruned = !base.mesh.spawns.is_empty();
    let margin = base.grid.margin() + Vec3::splat(if is_pruned { REVIVED_M } else { 0.0 });
    let mut keys: BTreeSet<_> =
        pieces.iter().flat_map(|it| base.mesh.tiling.keys_under(it.bounds.grown(margin))).collect();
    let (mut ground, mut _earlier) = (BTreeMap::new(), None);
    loop {
        ground.extend(site.bake_ground(&keys));
        let (mesh, leaps) = site.assemble(&ground);
        keys = if is_pruned { cut_off(&mesh, &ground) } else { BTreeSet::new() };
        if keys.is_empty() {
            return Rebaked { mesh, _ground: ground, _leaps: leaps, _scenes: scenes };
        }
        _earlier = Some(leaps);
    }
}

/// The tiles into which ground that can now be reached runs on, and in which it was left out.
fn cut_off(mesh: &NavMesh, ground: &BTreeMap<TileKey, Arc<Tile>>) -> BTreeSet<TileKey> {
    let starts = mesh.spawns.iter().filter_map(|&spawn| mesh.locate(spawn, 1.0));
    let starts: BTreeMap<_, _> =
        starts.map(|it| (mesh.region_of(it.polygon), it.polygon)).collect();
    let reaches: Vec<_> = starts.values().map(|&start| mesh.reachable_from(start, true)).collect();
    let polygons = ground.keys().flat_map(|&key| mesh.polygons_in_tile(key));
    let reached = polygons.filter(|&polygon| reaches.iter().any(|reaches| reaches(polygon)));
    let open = reached.flat_map(|polygon| mesh.edges_of(polygon)).filter(|edge| edge.is_open());
    let beyond =
        open.map(|edge| mesh.tiling.key_of(edge.from.midpoint(edge.to) + edge.outward() * 0.02));
    beyond.filter(|key| !ground.contains_key(key)).collect()
}

struct Site<'a> {
    base: &'a Baked,
    level: Part<'a>,
    pieces: &'a [Piece],
    scenes: &'a [Arc<Scene>],
    check: &'a (dyn Fn() + Sync),
}

impl Site<'_> {
    fn digests(&self, within: Aabb) -> Vec<u128> {
        let near = self.pieces.iter().filter(|piece| piece.bounds.overlaps(within));
        near.map(|piece| piece.digest).collect()
    }

    /// Runs `work` among the level and the pieces that are `within` a box, or all of them.
    fn among<T>(&self, within: Option<Aabb>, work: impl FnOnce(&World) -> T) -> T {
        (self.check)();
        let near = (self.pieces.iter().zip(self.scenes))
            .filter(|(piece, _)| within.is_none_or(|within| piece.bounds.overlaps(within)))
            .map(|(piece, scene)| Part { level: &piece.level, scene });
        let parts: Vec<_> = [self.level].into_iter().chain(near).collect();
        let walker = self.base.mesh.walker;
        let surfaces = World::water_surfaces(&parts, &walker, within);
        work(&World::new(parts, walker, &surfaces, within))
    }

    fn bake_ground(&self, keys: &BTreeSet<TileKey>) -> Vec<(TileKey, Arc<Tile>)> {
        let (grid, walker) = (&self.base.grid, &self.base.mesh.walker);
        let bake = |&key: &TileKey| {
            let square = grid.tiling().square(key);
            // Ledges are looked for a little further out than the voxels go.
            let within = square.grown(grid.margin() + Vec3::splat(2.0 * walker.radius + 0.5));
            let tile = self.base.rebakes.ground.get((key, self.digests(within)), || {
                self.among(Some(within), |world| {
                    match ground::divide(world, grid, |other| other == key).get(&key) {
                        Some(contents) => {
                            contents
                                .bake(world, &grid.at_heights_of(contents.heights(world)), key)
                                .0
                        }
                        None => Tile::new(square, walker, Vec::new(), |_| false),
                    }
                })
            });
            (key, tile)
        };
        side_by_side(keys, bake)
    }

    fn assemble(
        &self,
        ground: &BTreeMap<TileKey, Arc<Tile>>,
    ) -> (NavMesh, BTreeMap<TileKey, Arc<Vec<NavLink>>>) {
        let base = &self.base.mesh;
        // The level's links, in each tile that loses any or is baked again.
        let mut kept = BTreeMap::new();
        self.among(None, |world| {
            for (key, tile) in base.tiles() {
                let stands = |link: &&NavLink| self.still_stands(world, &link.passage);
                let links: Vec<_> = tile.links.iter().filter(stands).cloned().collect();
                if links.len() < tile.links.len() || ground.contains_key(&key) {
                    kept.insert(key, links);
                }
            }
        });
        let links_of = |key| kept.get(&key).or(base.tile(key).map(|tile| &tile.links));
        let tile_of = |key| ground.get(&key).or(base.tile(key)).filter(|tile| !tile.is_empty());

        let reach = Vec3::splat(MAX_LEAP_M);
        let near = self.pieces.iter().flat_map(|it| base.tiling.keys_under(it.bounds.grown(reach)));
        let keys: BTreeSet<_> =
            near.chain(ground.keys().copied()).filter(|&it| tile_of(it).is_some()).collect();
        let leap = |&key: &TileKey| {
            let own = links_of(key).map_or(&[][..], Vec::as_slice);
            (key, self.find_leaps(key, own, &tile_of, ground))
        };
        let leaps: BTreeMap<_, _> = side_by_side(&keys, leap);

        let found = leaps.iter().filter(|(_, links)| !links.is_empty()).map(|(key, _)| key);
        let changes = ground.keys().chain(kept.keys()).chain(found).map(|&key| {
            let links = links_of(key).into_iter().chain(leaps.get(&key).map(|it| &**it)).flatten();
            (key, tile_of(key).map(|tile| Arc::new(tile.with_links(links.cloned().collect()))))
        });
        let mut mesh = base.clone();
        mesh.install(&changes.collect());
        mesh.find_reach();
        self.add_far_links(&mut mesh, ground);
        (mesh, leaps)
    }

    /// Whether one of the level's own links can be taken with the pieces there.
    fn still_stands(&self, world: &World, passage: &Passage) -> bool {
        let walker = &world.walker;
        let via = match passage.way.as_deref() {
            Some(Way::Dive(corners)) => corners.as_slice(),
            _ => &[],
        };
        let corners = || [passage.from].into_iter().chain(via.iter().copied()).chain([passage.to]);
        let height = if passage.spring.is_some() {
            1e3
        } else {
            walker.height + walker.jump_height + walker.double_jump_height
        };
        let bounds = Aabb::of(corners()).grown(Vec3::new(1.0, height, 1.0));
        if self.pieces.iter().all(|piece| !piece.bounds.overlaps(bounds)) {
            return true;
        }
        match passage.kind {
            LinkKind::Swim => passage.jump || world.diver().is_clear(&Vec::from_iter(corners())),
            // It is found again.
            LinkKind::Ride => false,
            _ if passage.id < FIRST_FOUND_LINK && passage.spring.is_none() => true,
            _ => world.prove(passage, f32::MAX).is_some(),
        }
    }

    /// The new leaps and swims from one tile, which can reach only the eight round it.
    fn find_leaps<'a>(
        &self,
        key @ (row, column): TileKey,
        own: &[NavLink],
        tile_of: &impl Fn(TileKey) -> Option<&'a Arc<Tile>>,
        ground: &BTreeMap<TileKey, Arc<Tile>>,
    ) -> Arc<Vec<NavLink>> {
        let base = &self.base.mesh;
        let corners = [(-1, -1), (-1, 1), (1, -1), (1, 1), (0, 0)];
        let nine: Vec<_> =
            SIDES.iter().chain(&corners).map(|(z, x)| (row + z, column + x)).collect();
        let square = base.tiling.square(key);
        let within = square.grown(Vec3::splat(base.tiling.size + MAX_LEAP_M));
        let rebaked = nine.iter().copied().filter(|key| ground.contains_key(key)).collect();
        self.base.rebakes.leaps.get((key, self.digests(within), rebaked), || {
            let is_leap =
                |link: &&NavLink| matches!(link.passage.kind, LinkKind::Jump | LinkKind::Drop);
            let own: Vec<_> = own.iter().filter(is_leap).cloned().collect();
            let links_of = |other| if other == key { own.clone() } else { Vec::new() };
            let tiles = nine
                .iter()
                .map(|&it| (it, tile_of(it).map(|tile| Arc::new(tile.with_links(links_of(it))))));
            let mut mesh = NavMesh::new(base.walker, base.tiling);
            mesh.install(&tiles.collect());
            mesh.find_reach();

            let is_new = |&polygon: &u32| {
                let bounds = mesh.bounds_of(polygon);
                self.pieces
                    .iter()
                    .any(|it| it.bounds.grown(Vec3::splat(MAX_LEAP_M / 2.0)).overlaps(bounds))
                    || base.locate(mesh.centre_of(polygon).at, 0.0).is_none()
            };
            let polygons = mesh.polygons_in_tile(key).filter(is_new).collect();
            let work = Work { polygons, first_id: first_id(key), ..Work::default() };
            self.among(Some(within), |world| {
                links::add_links(&mut mesh, world, &work, &[], &|_| (self.check)())
            });
            mesh.tile(key).map_or(Vec::new(), |tile| tile.links[own.len()..].to_vec())
        })
    }

    /// Pads, teleporters, lifts and rides, which may end anywhere.
    fn add_far_links(&self, mesh: &mut NavMesh, ground: &BTreeMap<TileKey, Arc<Tile>>) {
        self.among(None, |world| {
            let declared: Vec<_> = world.parts.iter().flat_map(|part| &part.level.links).collect();
            let is_near = |bounds: Aabb| {
                mesh.keys_near(bounds.grown(Vec3::splat(REVIVED_M)))
                    .any(|key| ground.contains_key(&key))
            };
            let movers = world.parts.iter().flat_map(|part| part.movers());
            let work = Work {
                polygons: Vec::new(),
                links: links::unused(mesh, &declared).collect(),
                movers: movers.filter(|(mover, _)| mover.timetable.sweeps().any(is_near)).collect(),
                first_id: first_id((i32::MAX, i32::MAX)),
            };
            if !work.links.is_empty() || !work.movers.is_empty() {
                let before = mesh.clone();
                links::add_links(mesh, world, &work, &[], &|_| (self.check)());
                // Installing a tile settles its links' ends as any later change to it would.
                let is_changed = |&(key, tile): &(_, &Arc<Tile>)| {
                    before.tile(key).is_none_or(|it| !Arc::ptr_eq(it, tile))
                };
                let changed = mesh
                    .tiles()
                    .filter(is_changed)
                    .map(|(key, tile)| (key, Some(Arc::clone(tile))));
                mesh.install(&changed.collect());
                mesh.find_reach();
            }
        });
    }
}

/// Each tile's links have a range of ids that is above the level's, and very likely its own.
fn first_id((row, column): TileKey) -> u32 {
    let key = KeyedRandom::new(row as u64).with(column as u64).bits() as u32;
    FIRST_FOUND_LINK | 1 << 30 | key & 0x1fff_f000
}

/// On the caller's pool of threads, if it is in one. Rayon's own would outlive every match.
fn side_by_side<T: Ord + Sync, R: Send, C: FromIterator<R> + FromParallelIterator<R>>(
    items: &BTreeSet<T>,
    work: impl Fn(&T) -> R + Sync + Send,
) -> C {
    match rayon::current_thread_index() {
        Some(_) => items.par_iter().map(work).panic_fuse().collect(),
        None => items.iter().map(work).collect(),
    }
}
