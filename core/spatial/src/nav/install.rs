//! Putting tiles into a mesh. Only they, their neighbours and those with links into them change.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use glam::Vec3;

use super::{INDEX_BITS, NavMesh, SIDES, Slot, Tile, TileKey, join::TOLERANCE};

/// How far ground that is baked again may move from under a link's end.
const LINK_SLACK_M: f32 = 0.3;
/// The limits on a level and its pieces keep a mesh well short of this.
const MAX_TILES: usize = (1 << (32 - INDEX_BITS)) - 1;

impl NavMesh {
    /// Adds, replaces or removes tiles, and says which it has copied. If their zones or links are
    /// new, call [`Self::find_reach`] next.
    pub(crate) fn install(
        &mut self,
        changes: &BTreeMap<TileKey, Option<Arc<Tile>>>,
    ) -> BTreeSet<TileKey> {
        self.slots.retain(|slot| !changes.contains_key(&slot.key));
        for (&key, tile) in changes {
            let tile = tile.clone().filter(|tile| !tile.is_empty() && self.slots.len() < MAX_TILES);
            let slot =
                |tile| Slot { key, tile, first_polygon: 0, first_zone: 0, around: [None; 5] };
            self.slots.extend(tile.map(slot));
        }
        self.slots.sort_by_key(|slot| slot.key);
        self.number_slots();

        let mut touched = BTreeSet::new();
        for number in 0..self.slots.len() {
            if let Some(tile) = self.refitted(&self.slots[number], |key| changes.contains_key(&key))
            {
                self.slots[number].tile = Arc::new(tile);
                touched.insert(self.slots[number].key);
            }
        }
        touched
    }

    fn number_slots(&mut self) {
        let (mut polygons, mut zones) = (0, 0);
        for number in 0..self.slots.len() {
            let (row, column) = self.slots[number].key;
            let [a, b, c, d] = SIDES.map(|(z, x)| self.find_slot((row + z, column + x)));
            let slot = &mut self.slots[number];
            slot.around = [Some(number), a, b, c, d].map(|it| it.map(|number| number as u16));
            slot.first_polygon = polygons;
            slot.first_zone = zones;
            polygons += slot.tile.polygons.len() as u32;
            zones += slot.tile.zone_count();
        }
    }

    /// A copy that is joined and linked to what has changed. `None` if nothing of the kind has.
    fn refitted(&self, slot: &Slot, has_changed: impl Fn(TileKey) -> bool) -> Option<Tile> {
        let is_new = has_changed(slot.key);
        let beside = SIDES.map(|(z, x)| (slot.key.0 + z, slot.key.1 + x));
        let changed = beside.into_iter().filter(|&key| is_new || has_changed(key));
        let seams: Vec<_> = changed
            .map(|key| self.tiling.square(key).grown(Vec3::splat(2.0 * TOLERANCE)))
            .collect();
        if seams.is_empty() && !slot.tile.leads_to.iter().any(|&key| has_changed(key)) {
            return None;
        }
        let mut tile = Tile::clone(&slot.tile);
        let around = beside.map(|key| self.tile(key).map(|tile| &**tile));
        tile.join(&around, &self.walker, |bounds| seams.iter().any(|seam| seam.overlaps(bounds)));
        for link in &mut tile.links {
            if is_new {
                link.from = slot.tile.locate(link.passage.from, LINK_SLACK_M);
            }
            if is_new || has_changed(link.to_tile) {
                link.to =
                    self.tile(link.to_tile).and_then(|it| it.locate(link.passage.to, LINK_SLACK_M));
            }
        }
        tile.finish();
        Some(tile)
    }

    /// Gives up its own copy of any of these tiles that is the same as the source's.
    pub(crate) fn share_with(&mut self, source: &Self, keys: &BTreeSet<TileKey>) {
        for slot in self.slots.iter_mut().filter(|slot| keys.contains(&slot.key)) {
            if let Some(shared) = source.tile(slot.key).filter(|&shared| *shared == slot.tile) {
                slot.tile = Arc::clone(shared);
            }
        }
    }

    /// Removes whole islands.
    pub(crate) fn retain_islands(&mut self, keep: &[bool]) {
        let kept = |slot: &Slot| {
            let keeps =
                |zone: u32| keep[self.reach.island_of[(slot.first_zone + zone) as usize] as usize];
            (slot.key, Some(Arc::new(slot.tile.keeping(keeps, &self.walker))))
        };
        self.install(&self.slots.iter().map(kept).collect());
        self.find_reach();
    }
}
