//! The navmesh: convex polygons that cover everywhere the middle of one body may stand.
//!
//! It is a grid of tiles, each of which any number of meshes may share. A mesh depends only on its
//! tiles, and never on the order in which they were changed, so every replica plans the same routes.

mod access;
mod cut;
mod frontier;
mod funnel;
mod grid;
mod install;
mod join;
mod locate;
mod outline;
mod places;
mod portals;
mod reach;
mod samples;
mod search;
mod stretches;
mod tile;
mod walk;

use std::{ops::Range, sync::Arc};

use glam::{Vec2, Vec3, Vec3A};
use hindbrain_model::{Aabb, Passage, Walker};
use serde::{Deserialize, Serialize};

pub(crate) use access::{Access, Gate};
pub(crate) use cut::Volume;
pub use locate::Spot;
pub(crate) use outline::Outline;
use reach::Reach;
pub(crate) use search::QueryFilter;
pub use search::Search;
pub use tile::NavLink;
use tile::Polygon;
pub(crate) use tile::{Edge, Patch, Tile};

/// A polygon's id is its tile's slot above this many bits of its index there.
const INDEX_BITS: u32 = 19;
const NO_POLYGON: u32 = u32::MAX;

/// A tile's row along Z and its column along X.
pub(crate) type TileKey = (i32, i32);
/// From a tile's key to those of its four neighbours.
pub(crate) const SIDES: [TileKey; 4] = [(0, -1), (0, 1), (-1, 0), (1, 0)];

/// Where the tiles lie.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Tiling {
    pub origin: Vec2,
    pub size: f32,
}

impl Tiling {
    #[inline]
    pub fn key_of(&self, point: Vec3) -> TileKey {
        let from_origin = Vec3A::new(point.x - self.origin.x, point.z - self.origin.y, 0.0);
        let tile = (from_origin / self.size).floor().as_ivec3();
        (tile.y, tile.x)
    }

    pub fn keys_under(&self, bounds: Aabb) -> impl Iterator<Item = TileKey> + use<> {
        let (low, high) = (self.key_of(bounds.min), self.key_of(bounds.max));
        (low.0..=high.0).flat_map(move |row| (low.1..=high.1).map(move |column| (row, column)))
    }

    /// All the space over and under a tile.
    pub fn square(&self, (row, column): TileKey) -> Aabb {
        let corner = |step: i32, y: f32| {
            let at =
                self.origin + Vec2::new((column + step) as f32, (row + step) as f32) * self.size;
            Vec3::new(at.x, y, at.y)
        };
        Aabb { min: corner(0, -1e9), max: corner(1, 1e9) }
    }
}

/// Cloning one copies no tile.
#[derive(Clone, Serialize, Deserialize)]
pub struct NavMesh {
    pub(crate) walker: Walker,
    pub(crate) tiling: Tiling,
    /// In order of key.
    slots: Vec<Slot>,
    /// Where bodies enter the level.
    pub(crate) spawns: Vec<Vec3>,
    reach: Arc<Reach>,
}

#[derive(Clone, Serialize, Deserialize)]
struct Slot {
    key: TileKey,
    tile: Arc<Tile>,
    /// How many polygons and zones the slots before it have.
    first_polygon: u32,
    first_zone: u32,
    /// Its own number, and then its neighbours'.
    around: [Option<u16>; 5],
}

impl Slot {
    /// The id of the polygon that one of its edges leads to.
    #[inline(always)]
    fn across(&self, neighbour: u32) -> u32 {
        let slot = self.around[(neighbour >> INDEX_BITS) as usize].unwrap_or_default();
        id(slot.into(), index_of(neighbour))
    }
}

#[inline(always)]
fn id(slot: usize, index: u32) -> u32 {
    (slot as u32) << INDEX_BITS | index
}

#[inline(always)]
fn index_of(polygon: u32) -> u32 {
    polygon & ((1 << INDEX_BITS) - 1)
}

impl NavMesh {
    /// With no tiles yet.
    pub(crate) fn new(walker: Walker, tiling: Tiling) -> Self {
        Self { walker, tiling, slots: Vec::new(), spawns: Vec::new(), reach: Arc::default() }
    }

    pub fn walker(&self) -> &Walker {
        &self.walker
    }

    pub fn polygon_count(&self) -> usize {
        self.slots.last().map_or(0, |last| last.first_polygon as usize + last.tile.polygons.len())
    }

    /// Every polygon's id.
    pub fn polygons(&self) -> impl Iterator<Item = u32> + Clone {
        (0..self.slots.len()).flat_map(|slot| self.polygons_of(slot))
    }

    fn polygons_of(&self, slot: usize) -> Range<u32> {
        id(slot, 0)..id(slot, self.slots[slot].tile.polygons.len() as u32)
    }

    /// A polygon's place in [`Self::polygons`].
    #[inline(always)]
    pub fn number_of(&self, polygon: u32) -> usize {
        (self.slot(polygon).first_polygon + index_of(polygon)) as usize
    }

    pub fn links(&self) -> impl Iterator<Item = &NavLink> {
        self.slots.iter().flat_map(|slot| &slot.tile.links).filter(|link| link.is_usable())
    }

    /// What a metre of a polygon costs, in metres of ordinary ground.
    pub fn cost_of(&self, polygon: u32) -> f32 {
        self.polygon(polygon).cost
    }

    /// A polygon's corners, clockwise from above.
    pub fn corners_of(&self, polygon: u32) -> impl Iterator<Item = Vec3> {
        self.edges_of(polygon).iter().map(|edge| edge.from)
    }

    /// The polygon across each of its edges, in the order of its corners.
    pub fn neighbours_of(&self, polygon: u32) -> impl Iterator<Item = Option<u32>> {
        let slot = self.slot(polygon);
        self.edges_of(polygon)
            .iter()
            .map(|edge| (!edge.is_open()).then(|| slot.across(edge.neighbour)))
    }

    /// How many of its tiles are not also `other`'s.
    pub fn tiles_not_in(&self, other: &Self) -> usize {
        let is_shared =
            |slot: &&Slot| other.tile(slot.key).is_some_and(|tile| Arc::ptr_eq(tile, &slot.tile));
        self.slots.len() - self.slots.iter().filter(is_shared).count()
    }

    #[inline(always)]
    fn slot(&self, polygon: u32) -> &Slot {
        &self.slots[(polygon >> INDEX_BITS) as usize]
    }

    #[inline(always)]
    fn polygon(&self, polygon: u32) -> &Polygon {
        &self.slot(polygon).tile.polygons[index_of(polygon) as usize]
    }

    fn find_slot(&self, key: TileKey) -> Option<usize> {
        self.slots.binary_search_by_key(&key, |slot| slot.key).ok()
    }

    pub(crate) fn tile(&self, key: TileKey) -> Option<&Arc<Tile>> {
        Some(&self.slots[self.find_slot(key)?].tile)
    }

    pub(crate) fn tiles(&self) -> impl Iterator<Item = (TileKey, &Arc<Tile>)> {
        self.slots.iter().map(|slot| (slot.key, &slot.tile))
    }

    pub(crate) fn polygons_in_tile(&self, key: TileKey) -> Range<u32> {
        self.find_slot(key).map_or(0..0, |slot| self.polygons_of(slot))
    }

    /// The slots over or under a box.
    #[inline]
    fn slots_near(&self, bounds: Aabb) -> impl Iterator<Item = (usize, &Slot)> {
        // A tile's own corners are rounded a little differently.
        let bounds = bounds.grown(Vec3::splat(0.01));
        let (low, high) = (self.tiling.key_of(bounds.min), self.tiling.key_of(bounds.max));
        let first = self.slots.partition_point(|slot| slot.key < low);
        let rows =
            (first..).zip(&self.slots[first..]).take_while(move |(_, slot)| slot.key <= high);
        rows.filter(move |(_, slot)| (low.1..=high.1).contains(&slot.key.1))
    }

    pub(crate) fn keys_near(&self, bounds: Aabb) -> impl Iterator<Item = TileKey> {
        self.slots_near(bounds).map(|(_, slot)| slot.key)
    }

    /// Lists the polygons whose bounds overlap a box, once each and in order.
    pub(crate) fn polygons_in(&self, bounds: Aabb, found: &mut Vec<u32>) {
        found.clear();
        for (number, slot) in self.slots_near(bounds) {
            found.extend(slot.tile.polygons_in(bounds).into_iter().map(|index| id(number, index)));
        }
    }

    #[inline]
    pub(crate) fn edges_of(&self, polygon: u32) -> &[Edge] {
        self.slot(polygon).tile.edges_of(index_of(polygon))
    }

    #[inline]
    pub(crate) fn gates_of(&self, polygon: u32) -> &[Gate] {
        self.slot(polygon).tile.gates_of(index_of(polygon))
    }

    pub(crate) fn area_of(&self, polygon: u32) -> f32 {
        self.slot(polygon).tile.outline_of(index_of(polygon)).area()
    }

    pub(crate) fn bounds_of(&self, polygon: u32) -> Aabb {
        self.polygon(polygon).bounds
    }

    pub(crate) fn is_water(&self, polygon: u32) -> bool {
        self.gates_of(polygon).contains(&Gate::Water)
    }

    pub(crate) fn centre_of(&self, polygon: u32) -> Spot {
        let sum: Vec3 = self.corners_of(polygon).sum();
        self.spot_on(polygon, sum / self.edges_of(polygon).len().max(1) as f32)
    }

    /// The polygon that a link ends on.
    #[inline]
    fn end_of(&self, link: &NavLink) -> Option<u32> {
        Some(id(self.find_slot(link.to_tile)?, link.to?))
    }

    /// Call [`Self::find_reach`] once all are added.
    pub(crate) fn add_link(&mut self, passage: Passage, from: u32, to: u32, cost: f32) {
        let link = NavLink::new(passage, cost, index_of(from), self.slot(to).key, index_of(to));
        if let Some(shortcut) = link.shortcut() {
            Arc::make_mut(&mut self.reach).shortcuts.push(shortcut);
        }
        Arc::make_mut(&mut self.slots[(from >> INDEX_BITS) as usize].tile).add_link(link);
    }
}

#[inline]
fn span(range: &Range<u32>) -> Range<usize> {
    range.start as usize..range.end as usize
}
