//! One match's view of a navmesh: the same tiles, but its own copies of those under its blocked
//! areas, its parked movers and its pieces that are going.

use std::{collections::BTreeSet, sync::Arc};

use hindbrain_model::Piece;

use crate::{
    NavMesh, Obstacles, Scene,
    nav::{Gate, Volume},
};

pub struct Carved {
    mesh: NavMesh,
    volumes: Vec<Volume>,
}

impl Carved {
    /// Brings `carved` up to date, and leaves none if nothing is closed. `ground` is the pieces that
    /// `source` was baked with. Start afresh with a new `source`.
    pub fn update(
        carved: &mut Option<Self>,
        source: &NavMesh,
        ground: &[Piece],
        scene: &Scene,
        obstacles: &Obstacles,
    ) {
        let (overlay, walker) = (&obstacles.overlay, source.walker());
        let blocked = overlay.blocked.iter().map(|area| {
            Volume::touching(
                area.bounds,
                walker,
                if area.solid { Gate::Solid } else { Gate::Closed },
            )
        });
        let parked = obstacles.movers.all().iter().filter(|mover| {
            mover.state.is_still() && !mover.shape.timetable.has_path() && mover.shape.is_solid
        });
        let parked = parked
            .map(|mover| Volume::parked(&mover.state.pose, mover.shape.timetable.bounds, walker));
        let going = ground.iter().filter(|piece| overlay.pieces.is_closed(piece)).map(|piece| {
            Volume::resting_on(
                Arc::clone(&scene.of_piece(piece).layers.walls),
                piece.bounds,
                walker,
            )
        });
        let volumes: Vec<_> = blocked.chain(parked).chain(going).collect();
        if volumes.is_empty() {
            *carved = None;
        } else {
            let fresh = || Self { mesh: source.clone(), volumes: Vec::new() };
            carved.get_or_insert_with(fresh).change_to(volumes, source);
        }
    }

    pub fn mesh(&self) -> &NavMesh {
        &self.mesh
    }

    fn change_to(&mut self, volumes: Vec<Volume>, source: &NavMesh) {
        if volumes == self.volumes {
            return;
        }
        let before = std::mem::replace(&mut self.volumes, volumes);
        let under = |volumes: &[Volume], square| -> Vec<Volume> {
            volumes.iter().filter(|volume| volume.bounds.overlaps(square)).cloned().collect()
        };
        let all = before.iter().chain(&self.volumes);
        let keys: BTreeSet<_> = all.flat_map(|volume| source.keys_near(volume.bounds)).collect();
        let changes = keys.into_iter().filter_map(|key| {
            let tile = source.tile(key)?;
            let volumes = under(&self.volumes, tile.square);
            (volumes != under(&before, tile.square))
                .then(|| (key, Some(Arc::new(tile.cut(&volumes, source.walker())))))
        });
        let touched = self.mesh.install(&changes.collect());
        self.mesh.share_with(source, &touched);
    }
}
